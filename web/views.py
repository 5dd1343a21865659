"""A game as the page shows it: words, the step's SVG, and what the player may change."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any

from ..api.publish import result_of
from ..draw import frogs as board_drawings
from ..draw import styles, svg
from ..draw.floor import floor_of
from ..draw.marks import Drawing, Size
from ..game.board import BoardGame
from ..game.game import Game
from ..game.verdicts import BoardInDoubt, ClockVerdict, Outcome
from ..i18n import _, sentences
from ..solver import frogs
from ..solver.rules import COUNTS, largest_digit
from ..text import page as words
from ..text.audience import Audience
from ..text.frogs import MOST_CELLS_DRAWN
from ..text.history import answers, back_to, history_notes, undo_text
from ..text.page import StepWords
from ..text.places import is_coloured
from .display import Part, board_under_display

Json = dict[str, Any]

# A board of 1,000 frogs a side takes a million moves.
_MOST_STEPS_LISTED = 200
# On a phone, more slots than this would be too small to read.
_MOST_SLOTS_DRAWN = 26
_CLEARED = "cleared"


@dataclass(frozen=True)
class Step:
    words: StepWords = field(default_factory=StepWords)
    svg: str | None = None
    """A diagram, or marks on a close-up of the picture, whose address the page fills in."""
    tappable: bool = False


@dataclass(frozen=True)
class Slot:
    """A disc or a cell. The page corrects it by sending "label=value"."""

    label: str
    value: str | None
    """As read, or the best guess. None where there is no guess."""
    doubtful: bool = False


@dataclass(frozen=True)
class Choice:
    """A button that sends `change` as a request's options."""

    text: str
    change: Json
    chosen: bool = False


@dataclass(frozen=True, kw_only=True)
class View:
    headline: str
    message: str
    note: str = ""
    """Shown beside the steps, where the headline and the message are not."""
    step: Step = Step()
    order: Sequence[str] = ()
    """Every step, with those that are done."""
    at: int = 0
    """The number of the step that is shown, from 0."""
    can_go_back: bool = False
    can_go_on: bool = False
    undo: str = ""
    """What Undo would do. It is empty where there is nothing to undo."""
    is_asking: bool = False
    """True while the game has a question for the player."""
    answers: Sequence[Choice] = ()
    """The answers to that question or, in a lost game, the way back to a win."""
    is_clock: bool = False
    slots: Sequence[Slot] = ()
    keys: Sequence[str] = ()
    """The values that a slot may be given."""
    any_number: bool = False
    as_read: Sequence[str] = ()
    """The corrections that confirm every doubtful slot. Empty if one of them has no guess."""
    hand_choices: Sequence[int] = ()
    """While the hands are unknown, the discs on which a tap says that a hand points there."""
    choices: Sequence[Choice] = ()
    shortest: bool = False

    def to_dict(self) -> Json:
        return asdict(self)


def view_of(game: Game | BoardGame, size: Size | None = None, display: Part | None = None) -> View:
    """`size` is that of the picture to draw on, if there is one."""
    view = _clock_view(game, size) if isinstance(game, Game) else _board_view(game, size, display)
    earliest = game.seen if isinstance(game, Game) else 0
    return replace(
        view, at=game.at, can_go_back=game.at > earliest, can_go_on=game.at < len(game.route)
    )


def painted(drawing: Drawing, picture_url: str | None = None) -> str:
    return svg.paint(drawing, picture_url, paper=False)


def _clock_view(game: Game, size: Size | None) -> View:
    # The game deals no clock that cannot be won, so such a one has a wrong digit. It is not lost.
    is_mistaken = game.start.outcome is Outcome.LOST and not game.question
    verdict = game.start if is_mistaken else game.verdict
    # The discs that the player has cleared keep their digits, so that one can still be corrected.
    count, slots = len(verdict.labels), _slots(game.start)
    # A clock of the game limits its digits, and no correction that would be refused is offered.
    is_limited = bool(verdict.reading and verdict.reading.in_game)
    like_the_game = (is_limited or is_coloured(verdict)) and count in COUNTS
    keys = [str(key + 1) for key in range(largest_digit(count if like_the_game else COUNTS[-1]))]
    guesses = [
        f"{slot.label}={slot.value}"
        for slot in slots
        if slot.doubtful and slot.value and (slot.value in (*keys, _CLEARED) or not is_limited)
    ]
    return View(
        headline=words.clock_headline(verdict),
        message=sentences(words.clock_advice(verdict), history_notes(game)),
        note=words.clock_note(game),
        step=_clock_step(verdict, size),
        order=[] if game.in_doubt else [verdict.labels[slot] for slot in game.route],
        undo=undo_text(game),
        is_asking=bool(game.question),
        answers=_answers(game),
        is_clock=True,
        slots=slots,
        keys=keys,
        any_number=not is_limited,
        as_read=guesses if len(guesses) == len(verdict.doubtful) else (),
        hand_choices=verdict.choices,
        choices=_choices(game),
        shortest=game.shortest,
    )


def _answers(game: Game) -> list[Choice]:
    if (step := game.last_chance) is not None:
        return [Choice(back_to(game.start.position.steps_done + step + 1), {"at": step})]
    return [Choice(text, {"answer": number}) for number, text in enumerate(answers(game.now))]


def _choices(game: Game) -> list[Choice]:
    """An answer to a question stays on offer, so that a wrong one can be changed."""
    told = game.corrections
    choices = [
        Choice(_("{count} slots", count=count), {"count": count}, count == told.count)
        for count in game.counts
    ]
    if told.hand:
        undo = _("Hand on {label}: undo", label=told.hand)
        choices.append(Choice(undo, {"hand": ""}, chosen=True))
    return choices


def _clock_step(verdict: ClockVerdict, size: Size | None) -> Step:
    step = Step(words.clock_step(verdict), tappable=True)
    if len(verdict.labels) > _MOST_SLOTS_DRAWN:
        return step
    if not (size and verdict.reading):
        return replace(step, svg=painted(styles.diagram(verdict, stepping=True)))
    close_up = styles.close_up(verdict, floor_of(verdict.reading.ring), size)
    return replace(step, svg=painted(close_up, picture_url=""))


def _slots(verdict: ClockVerdict) -> list[Slot]:
    slots = []
    for index, label in enumerate(verdict.labels):
        doubtful = index in verdict.doubtful
        known = verdict.best_guesses if doubtful else {index: verdict.position.digits[index]}
        value = str(known[index] or _CLEARED) if index in known else None
        slots.append(Slot(label, value, doubtful))
    return slots


def _board_view(game: BoardGame, size: Size | None, display: Part | None) -> View:
    verdict, doubtful = game.verdict, ()
    if isinstance(verdict, BoardInDoubt):
        doubtful = verdict.doubtful
        said = StepWords()
    else:
        said = words.frogs_step(verdict, game.at)
    diagram = None
    if size and display:
        diagram = painted(board_under_display(verdict, size, display), picture_url="")
    elif len(verdict.board) <= MOST_CELLS_DRAWN:
        diagram = painted(board_drawings.board_alone(verdict))
    # Only the board that was photographed can have been misread.
    shown = game.opening if game.from_photo else ""
    cells = [
        Slot(str(cell), None if cell in doubtful else frog, cell in doubtful)
        for cell, frog in enumerate(shown, 1)
    ]
    result = result_of(game.start, Audience.PAGE)
    return View(
        headline=_(words.HEADLINES[result.status]),
        message=result.message,
        step=Step(said, diagram, tappable=game.from_photo and game.at == 0),
        order=list(map(str, game.route)) if len(game.route) <= _MOST_STEPS_LISTED else [],
        slots=cells,
        keys=("A", "B", frogs.GAP),
    )
