"""What was decided about a puzzle. This is data: words, JSON and drawings are made from it."""

from dataclasses import dataclass
from enum import Enum, auto
from math import inf
from typing import TYPE_CHECKING, Generic, NamedTuple, TypeVar

from ..solver.clock import Order
from ..solver.frogs import Rules
from ..solver.rules import Position, largest_digit

if TYPE_CHECKING:
    from ..solver.reasoning import Deduction
    from ..vision.clock.reading import ClockReading

Item = TypeVar("Item")


class Outcome(Enum):
    WINS = auto()
    """There is one order to follow. It is empty once the clock is cleared."""
    HANDS_NEEDED = auto()
    """The hands were not seen and several discs would win, so any one order would be a guess."""
    LOST = auto()
    IN_DOUBT = auto()
    """The reading says what is in doubt."""
    MOVES_IN_DOUBT = auto()
    """A game in progress has a question for the player, and no advice until it is answered."""
    OVER_BUDGET = auto()


class Limit(Enum):
    """Why a list stops short."""

    LENGTH = auto()
    BUDGET = auto()


class LosingMove(NamedTuple):
    number: int
    """Its place among the moves that were given, from 1."""
    slot: int
    better: tuple[int, ...]


class Asking(Enum):
    """What a game in progress asks the player about."""

    CONFLICT = auto()
    """With the digits as they are now, a move that was made is illegal."""
    OUT_OF_TURN = auto()
    """Discs were called cleared while no hand pointed at them."""
    MISSED_MOVES = auto()
    """Several runs of moves fit what the camera sees."""
    SHAKY_LOSS = auto()
    """No win is left, unless a digit that was changed, or was read weakly, is wrong."""


class Question(NamedTuple):
    about: Asking
    slots: tuple[int, ...] = ()
    """The discs in question."""
    step: int = 0
    """This many moves are not in question."""
    runs: tuple[Order, ...] = ()
    """The moves that may have come after those. The player can choose one run as the answer."""
    settings: tuple[tuple[str, int | None], ...] = ()
    """A correction that the player can choose as the answer. It is offered after the runs."""
    step_number: int = 0
    """For a conflict, the illegal step as the player counts it: from 1, and from a full clock."""


class Listing(NamedTuple, Generic[Item]):
    items: tuple[Item, ...]
    stopped_by: Limit | None = None


@dataclass(frozen=True, kw_only=True)
class ClockVerdict:
    outcome: Outcome
    position: Position
    """With a doubt, its digits are the best guesses."""
    labels: tuple[str, ...]
    orders: tuple[Order, ...] = ()
    """The order to follow or, while the hands are unknown, one from each disc that would win."""
    played: tuple[int, ...] = ()
    """The moves that the player gave, which `position` comes after."""
    previous: int | None = None
    """The slot that was cleared last, where that is known."""
    losing_move: LosingMove | None = None
    reading: "ClockReading | None" = None
    """The picture's reading. None for a clock that was typed."""
    guessed: tuple[int, ...] = ()
    """The doubtful slots that were taken as read, at the player's wish."""
    all_orders: Listing[Order] | None = None
    explanation: "Listing[Deduction] | None" = None
    question: Question | None = None

    @property
    def order(self) -> Order | None:
        return self.orders[0] if self.outcome is Outcome.WINS else None

    @property
    def winning_next(self) -> tuple[int, ...]:
        """The discs that would win if a hand points there. Empty unless the hands are unknown."""
        unknown = self.position.hands_unknown
        return tuple(order[0] for order in self.orders if order and unknown)

    @property
    def choices(self) -> tuple[int, ...]:
        """Those discs, where the player must say which of them a hand points at."""
        return self.winning_next if self.outcome is Outcome.HANDS_NEEDED else ()

    @property
    def doubtful(self) -> tuple[int, ...]:
        return self.reading.doubtful if self.reading else ()

    @property
    def best_guesses(self) -> dict[int, int | None]:
        """For each doubtful slot that has one, the likeliest digit, or None for cleared."""
        guesses: dict[int, int | None] = {}
        largest = largest_digit(len(self.labels)) if self.in_game else inf
        for index, slot in enumerate(self.reading.slots if self.reading else ()):
            if slot.doubt and slot.doubt.guesses[:1] == (None,):
                guesses[index] = None
            elif slot.doubt and slot.digit and slot.digit <= largest:
                guesses[index] = slot.digit
        return guesses

    @property
    def in_game(self) -> bool:
        """False for a diagram, whose colours mean nothing."""
        return self.reading is None or self.reading.in_game


# These events tell how the following goes, and change nothing in a game.
NOTICES = ("unsure", "stopped", "resumed", "abandoned")


@dataclass(frozen=True)
class GameEvent:
    """Something that happened in a game that is being followed."""

    name: str
    frame: int
    verdict: ClockVerdict
    """The game after it. Its reading is the opening's, with the ring where it is now."""
    removed: int | None = None
    replanned: bool = False
    """True for a move that wins, but is not the one that was advised."""
    seconds: float = 0
    clock: int | None = None
    """The clock's number in the rift, from 1."""


class NoClock(NamedTuple):
    shows_calculator: bool = False


@dataclass(frozen=True, kw_only=True)
class FrogsVerdict:
    board: str
    rules: Rules
    moves: tuple[int, ...] | None
    """The fewest that win, as 1-based cells. None where the board cannot be won."""
    hint: bool = False
    """True where the player wants only the next move."""
    cells: tuple[tuple[complex, ...], ...] = ()
    """For a photo, each cell's corners in its pixels, clockwise from the letter's top left."""

    @property
    def moves_to_tell(self) -> tuple[int, ...] | None:
        return self.moves[:1] if self.moves and self.hint else self.moves


class BoardInDoubt(NamedTuple):
    board: str
    """As it would be typed, with `?` for each doubtful cell."""
    doubtful: tuple[int, ...] = ()
    """Those cells, from 1. With none and no rival, the board has the wrong set of frogs."""
    rival: str | None = None
    """Another board, on the line above."""
    cells: tuple[tuple[complex, ...], ...] = ()
    """As for a verdict."""


class Shown(Enum):
    """What a photo shows in place of a board."""

    NO_DISPLAY = auto()
    A_CLOCK = auto()
    BLANK = auto()
    ILLEGIBLE = auto()
    GAME_WON = auto()
    COUNT_OF_TRIES = auto()
    OTHER_TEXT = auto()


class NoBoard(NamedTuple):
    shown: Shown
    lines: tuple[str, str] = ("", "")


class DisplayText(NamedTuple):
    lines: tuple[str, str] | None
    """None where no display was found."""
    sure: bool = True


PhotoVerdict = FrogsVerdict | BoardInDoubt | NoBoard
Verdict = ClockVerdict | NoClock | PhotoVerdict | DisplayText
