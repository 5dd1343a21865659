"""The page's words: a headline, one step at a time, and a step to be spoken."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from ..game.game import Game
from ..game.verdicts import ClockVerdict, FrogsVerdict, Outcome
from ..i18n import N_, _, sentences
from .audience import Audience
from .clock import caption, clock_message, missing_space
from .frogs import frogs_caption
from .history import history_notes, question_text
from .places import coloured_digit, disc_name, place_on_dial

if TYPE_CHECKING:
    from ..vision.clock.reading import ClockReading

# By a result's status.
HEADLINES = {
    "solved": N_("Solved"),
    "unsolvable": N_("No solution"),
    "unsure": N_("Unsure"),
    "not_found": N_("Not found"),
}


@dataclass(frozen=True)
class StepWords:
    key: str = ""
    """The disc's label or the frog's cell. It is empty where there is no step to take."""
    count: str = ""
    text: str = ""
    speech: str = ""


def clock_headline(verdict: ClockVerdict) -> str:
    if verdict.outcome in (Outcome.IN_DOUBT, Outcome.MOVES_IN_DOUBT):
        return caption(verdict)
    if verdict.outcome is Outcome.HANDS_NEEDED:
        return _("Where do the hands point?")
    if verdict.outcome is Outcome.LOST:
        return _("Retry") if verdict.position.steps_done else _("No solution")
    return _("Solved") if verdict.outcome is Outcome.WINS else _("Unsure")


def clock_advice(verdict: ClockVerdict) -> str:
    """What stands under the headline where there is no step to take."""
    if verdict.question:
        return question_text(verdict)
    if verdict.outcome is Outcome.HANDS_NEEDED:
        return _("Tap a marked disc that a hand points at. If they point at none of those, retry.")
    if verdict.outcome is Outcome.IN_DOUBT:
        from .doubts import doubt_advice  # A typed clock must not load OpenCV.

        return doubt_advice(verdict, Audience.PAGE)
    return sentences(missing_space(verdict), clock_message(verdict, Audience.PAGE))


def clock_note(game: Game) -> str:
    """What a player who is taking the steps should know as well."""
    verdict = game.start
    notes = [history_notes(game), missing_space(verdict)]
    if winners := game.verdict.winning_next:
        label = verdict.labels[winners[0]]
        notes.append(_("If no hand points at {label}, retry.", label=label))
    if verdict.reading:
        from .doubts import reading_notes

        notes += reading_notes(verdict.reading, verdict.labels)
    return sentences(*notes)


def clock_step(verdict: ClockVerdict) -> StepWords:
    digits = verdict.position.digits
    if verdict.order is None:
        return StepWords(speech=clock_headline(verdict))
    if not verdict.order:
        return _all_done(len(digits))
    slot = verdict.order[0]
    # A step takes a few seconds, so the voice leaves out every word that it can.
    place = place_on_dial(slot, len(digits), briefly=True)
    return StepWords(
        verdict.labels[slot],
        _("Step {step} of {steps}", step=verdict.position.steps_done + 1, steps=len(digits)),
        _("Go to {disc}", disc=disc_name(verdict, slot)),
        _("{disc}, {place}", disc=coloured_digit(verdict, slot), place=place),
    )


def frogs_step(verdict: FrogsVerdict, done: int) -> StepWords:
    """`verdict` is on the board after `done` moves."""
    if verdict.moves is None:
        return StepWords(speech=_("No solution"))
    if not verdict.moves:
        return _all_done(done)
    key = str(verdict.moves[0])
    count = _("Move {move:,} of {moves:,}", move=done + 1, moves=done + len(verdict.moves))
    return StepWords(key, count, frogs_caption(verdict), key)


def _all_done(steps: int) -> StepWords:
    count = _("All {steps:,} done", steps=steps) if steps else ""
    # The keypad's "Cleared" is of one disc, which is another word in Japanese.
    return StepWords("✓", count, _("Cleared!"), _("Cleared!"))


def sight(game: Game, *, stopped: bool) -> str:
    """Whether the step that is shown is the one that the camera sees."""
    if game.at > game.made:
        return _("Out of sight: looking ahead")
    if game.in_doubt or not any(game.now.orders):
        return ""
    return _("Out of sight: tap Next") if stopped else _("Following")


def while_aiming(sighting: "ClockReading | None", *, too_bright: bool) -> tuple[str, str]:
    """A headline, and what to do."""
    from .doubts import cause_advice

    if sighting:
        return _("Reading…"), cause_advice(sighting, Audience.PAGE) or _("Hold still.")
    if too_bright:
        return _("Looking for a clock"), _("Too bright: turn a light on, or step back.")
    how = _("Get the whole clock in view. Once it is read, you can put the phone down.")
    return _("Looking for a clock"), how


def nothing_found(*, diagrams: bool) -> str:
    """`diagrams` is False where they cannot be read."""
    return sentences(
        _("No clock or calculator was found. For a clock, get all of it in view."),
        _("For a calculator, take its display from close by, in focus and without glare."),
        None if diagrams else _("A diagram in an ordinary font needs the installed program."),
        Audience.PAGE.how_to_report,
    )
