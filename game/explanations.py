"""Which legal moves could have cleared discs that the player marked out of turn."""

from ..solver.clock import Order
from ..solver.rules import COUNTS, Position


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
