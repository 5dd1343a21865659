"""The words for a game's history: its question, the answers, what Undo removes, and notes."""

from collections.abc import Iterable

from ..game.game import Game
from ..game.history import Chose, Corrected, Entered, Previewed, Recounted
from ..game.verdicts import Asking, ClockVerdict
from ..i18n import _, listed, sentences
from ..parse.corrections import Setting


def question_text(verdict: ClockVerdict) -> str:
    """Why there is no advice."""
    question = verdict.question
    assert question
    if question.about is Asking.MISSED_MOVES:
        return _("Several runs of moves fit the picture. Which did you make?")
    labels = _named(verdict, question.slots)
    if question.about is Asking.CONFLICT:
        return _(
            "With these digits, no hand pointed at {label} at step {step}.",
            label=labels,
            step=question.step_number,
        )
    if question.about is Asking.SHAKY_LOSS:
        return _("With these digits, you cannot win from here. Check {labels}.", labels=labels)
    if question.runs:
        return _("No hand pointed at {labels}. Which moves did you make?", labels=labels)
    return _("No hand pointed at {labels}, and no moves were found to lead there.", labels=labels)


def answers(verdict: ClockVerdict) -> list[str]:
    """In the order of `Game.answer`."""
    if not (question := verdict.question):
        return []
    if question.about is Asking.CONFLICT:
        return [back_to(question.step_number)] * len(question.runs)
    runs = [" ".join(verdict.labels[slot] for slot in run) or _("None") for run in question.runs]
    if not question.settings:
        return runs
    if question.about is Asking.SHAKY_LOSS:
        return [_("Yes, {settings}", settings=_spelled(question.settings))]
    return [*runs, _("It was gone already")]


def back_to(step_number: int) -> str:
    return _("Back to step {step}", step=step_number)


def undo_text(game: Game) -> str:
    """What Undo would do. It is empty where there is nothing to undo."""
    labels = game.start.labels
    match game.last_entry:
        case Entered(mark=int(slot)):
            return _("Undo {settings}", settings=_spelled([(labels[slot], None)]))
        case Entered() | Previewed():
            return _("Undo the last change of step")
        case Corrected(corrections) if corrections.digits:
            return _("Undo {settings}", settings=_spelled(corrections.digits))
        case Chose() | Corrected() | Recounted():
            return _("Undo the last answer")
        case None:
            return ""


def history_notes(game: Game) -> str:
    """Where the game does not go by the player's word alone, or goes against the picture."""
    if game.in_doubt:
        return ""
    account, start, told = game.account, game.start, dict(game.corrections.digits)
    notes = [
        _("The moves that were seen show that {label} was a {digit}.", label=label, digit=digit)
        for label, digit in game.refuted
    ]
    notes += [
        _(
            "Unsure about {label}: you changed it from {read} to {told}. Is it really a {told}?",
            label=label,
            read=read,
            told=told[label],
        )
        for label, read in game.disputed
        if start.reading
    ]
    if gone := account.overruled:
        notes.append(_("The camera still sees {labels}.", labels=_named(start, gone)))
    if supposed := [slot for slot in game.moves[len(account.moves) :] if slot not in account.marks]:
        notes.append(_("You must have cleared {labels} too.", labels=_named(start, supposed)))
    return sentences(*notes)


def _named(verdict: ClockVerdict, slots: Iterable[int]) -> str:
    return listed(verdict.labels[slot] for slot in slots)


def _spelled(settings: Iterable[Setting]) -> str:
    return listed(
        f"{label}={digit}" if digit else _("{label}=cleared", label=label)
        for label, digit in settings
    )
