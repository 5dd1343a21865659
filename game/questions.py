"""The searches behind a game's questions: what could explain a mark, or undo a loss."""

from collections.abc import Iterator, Mapping

from ..solver.clock import Order
from ..solver.rules import COUNTS, Position, largest_digit
from .clock import decide_position
from .verdicts import ClockVerdict, Outcome


def explanations(position: Position, marks: tuple[int, ...]) -> list[Order]:
    """The runs of moves that clear every marked disc and end on one, the shortest first."""
    if len(position.digits) > COUNTS[-1]:
        # A long typed clock has too many futures to list.
        return [marks] if position.legal_start(marks) == marks else []
    return [run for run in position.futures().values() if run[-1] in marks and {*marks} <= {*run}]


def only_explanation(runs: list[Order], marks: tuple[int, ...]) -> Order | None:
    """A run of the marked discs alone is preferred, since the player has named each of them."""
    candidates = [run for run in runs if len(run) == len(marks)] or runs
    return candidates[0] if len(candidates) == 1 else None


def shaky_slots(start: ClockVerdict, moves: Order, disputed: dict[int, int | None]) -> Order:
    """For a game that these moves lose, the slots whose other possible digits would save it.

    `disputed` has the first digit of each slot that the player changed.
    """
    shaky: set[int] = set()
    for other in _other_digits(start, disputed):
        digits = (other.get(slot, digit) for slot, digit in enumerate(start.position.digits))
        opening = Position(tuple(digits), start.position.hands)
        if opening.legal_start(moves) != moves:
            # The player may have changed a digit by mistake, and then have been led astray.
            shaky |= other.keys() & disputed.keys()
        elif decide_position(opening.after(*moves)).outcome is not Outcome.LOST:
            shaky |= other.keys()
    return tuple(sorted(shaky))


def _other_digits(
    start: ClockVerdict, disputed: dict[int, int | None]
) -> Iterator[Mapping[int, int | None]]:
    if disputed:
        yield disputed
    if start.reading and start.in_game:
        from .reading import weak_slots  # A typed clock must not load OpenCV.

        digits = range(1, largest_digit(len(start.labels)) + 1)
        live = (slot for slot in weak_slots(start.reading) if start.position.digits[slot])
        yield from ({slot: digit} for slot in live for digit in digits)
