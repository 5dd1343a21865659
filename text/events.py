"""The words for a game that is being followed."""

from collections.abc import Iterable

from ..game.game import Game
from ..game.rift import PlayedClock
from ..game.verdicts import Asking, ClockVerdict, GameEvent, Outcome
from ..i18n import N_, _, ended, listed, sentences
from .clock import next_step, spelled
from .doubts import cause_advice, headline, reasons
from .history import answers, history_notes, question_text

LOOKING = N_("Looking for a clock")

_FIXED = {
    "stuck": N_("No win is left: retry."),
    "cleared": N_("The clock is cleared."),
    "stopped": N_("Following has stopped, but the order holds. Space steps on, and B steps back."),
    "resumed": N_("Following again."),
    "abandoned": N_("A new clock has come before this one was finished."),
}
_SUMMARIES = {
    "cleared": N_("Clock {number}: {digits}, cleared in {seconds:.0f} s."),
    "stuck": N_("Clock {number}: {digits}, no win left after {seconds:.0f} s."),
    "abandoned": N_("Clock {number}: {digits}, abandoned after {seconds:.0f} s."),
    None: N_("Clock {number}: {digits}, unfinished after {seconds:.0f} s."),
}


def event_message(event: GameEvent) -> str:
    verdict = event.verdict
    if event.name in _FIXED:
        return _(_FIXED[event.name])
    if event.name == "unsure":
        return question_notice(verdict) if verdict.question else doubt_notice(verdict)
    if verdict.outcome is Outcome.LOST or verdict.order == ():
        return _news(event)
    later = () if verdict.winning_next else (verdict.order or ())[1:]
    then = _("Then {order}.", order=spelled(verdict, later)) if later else ""
    return sentences(_news(event), ended(next_step(verdict)), then)


def summary(number: int, clock: PlayedClock) -> str:
    digits, seconds = digit_row(clock.game.start.position.digits), clock.last_seen - clock.began
    return _(_SUMMARIES[clock.ending], number=number, digits=digits, seconds=seconds)


def live_caption(game: Game, verdict: ClockVerdict, *, stopped: bool) -> str:
    """`verdict` is the game's, with the labels that are drawn."""
    if verdict.question:
        return question_notice(verdict)
    if game.at > game.made:
        return sentences(_("Looking ahead."), next_step(verdict))
    sight = _("Following has stopped.") if stopped else ""
    return sentences(sight, history_notes(game), next_step(verdict))


def question_notice(verdict: ClockVerdict) -> str:
    """The question, with the key for each answer."""
    keys = (
        _("Press {key}: {answer}.", key=key, answer=answer)
        for key, answer in enumerate(answers(verdict), 1)
    )
    is_the_cameras = verdict.question and verdict.question.about is Asking.MISSED_MOVES
    return sentences(question_text(verdict), *keys, "" if is_the_cameras else _("Z undoes."))


def digit_row(digits: Iterable[int | None]) -> str:
    return " ".join(str(digit or "-") for digit in digits)


def doubt_notice(verdict: ClockVerdict) -> str:
    """For a clock that frame after frame has failed to settle."""
    assert verdict.reading
    advice = cause_advice(verdict.reading)
    if not verdict.reading.is_placed:
        advice = advice or _("Too few discs show, or the picture is tilted.")
        return sentences(_("Unsure where the clock's slots are."), advice)
    return sentences(
        _("{headline}: {reasons}", headline=headline(verdict), reasons=reasons(verdict)),
        advice or _("Step off the discs."),
        _(
            "If it lasts, correct it on the page that --page serves, or type the digits into"
            " `tokivision solve`."
        ),
    )


def _news(event: GameEvent) -> str:
    labels, position = event.verdict.labels, event.verdict.position
    if event.removed is not None:
        replanned = _("That wins too, by another order.") if event.replanned else ""
        return sentences(_("{label} cleared.", label=labels[event.removed]), replanned)
    if event.name == "hands":
        hands = listed(labels[slot] for slot in position.hands or ())
        return _("The hands point at {slots}.", slots=hands)
    said = N_("Game under way: {digits}.") if position.steps_done else N_("Clock: {digits}.")
    return _(said, digits=digit_row(position.digits))
