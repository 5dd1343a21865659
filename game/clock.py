"""From a position to its verdict: the one decision that every front end uses."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

from ..errors import BadInputError
from ..i18n import listed
from ..parse.corrections import Corrections
from ..parse.digits import checked_digits, parse_digits
from ..parse.labels import find_slot, find_slots, slot_labels
from ..solver import clock
from ..solver.clock import Order, OverBudgetError
from ..solver.rules import Position, spread_from
from .verdicts import ClockVerdict, Item, Limit, Listing, LosingMove, Outcome

# Far more than a clock of the game's size has. A long typed clock can have billions.
MAX_ORDERS = 10_000


@dataclass(frozen=True, kw_only=True)
class ClockOptions:
    """--all, --played, --labels, --explain and --shortest."""

    all_orders: bool = False
    played: str | Sequence[str] = ()
    labels: str | Sequence[str] | None = None
    explain: bool = False
    shortest: bool = False


NO_OPTIONS = ClockOptions()


def decide_digits(
    digits: str | Iterable[int | None], options: ClockOptions = NO_OPTIONS
) -> ClockVerdict:
    """For a clock as it is typed, or as a list with None for a cleared slot."""
    values = checked_digits(parse_digits(digits) if isinstance(digits, str) else digits)
    return decide_position(Position(values), options)


def decide_position(position: Position, options: ClockOptions = NO_OPTIONS) -> ClockVerdict:
    labels = slot_labels(len(position.digits), options.labels)
    played = find_slots(options.played, labels)
    history = [position]
    for slot in played:
        _check_legal(history[-1], slot, labels)
        history.append(history[-1].after(slot))
    now = history[-1]
    verdict = ClockVerdict(
        outcome=Outcome.OVER_BUDGET,
        position=now,
        labels=labels,
        played=played,
        previous=played[-1] if played else _cleared_last(now),
    )
    try:
        orders = _winning_orders(now, shortest=options.shortest)
        losing_move = None if orders else _losing_move(history, played)
    except OverBudgetError:
        return verdict
    if options.all_orders:
        found = _listing(clock.all_orders(now.digits, now.hands), MAX_ORDERS)
        verdict = replace(verdict, all_orders=found)
    if options.explain:
        from ..solver.reasoning import deductions  # It is slow to load, and seldom wanted.

        verdict = replace(verdict, explanation=_listing(deductions(now.digits, now.hands)))
    outcome = {0: Outcome.LOST, 1: Outcome.WINS}.get(len(orders), Outcome.HANDS_NEEDED)
    return replace(verdict, outcome=outcome, orders=orders, losing_move=losing_move)


def decide_typed(
    position: Position, corrections: Corrections, options: ClockOptions
) -> ClockVerdict:
    """For a typed clock that the player has since corrected."""
    digits, labels = list(position.digits), slot_labels(len(position.digits), options.labels)
    for label, digit in corrections.digits:
        digits[find_slot(label, labels)] = digit
    return decide_position(
        with_hand(Position(tuple(digits), position.hands), corrections, labels), options
    )


def with_hand(position: Position, corrections: Corrections, labels: Sequence[str]) -> Position:
    """The player's word on where a hand points counts only where the hands are unknown."""
    if corrections.hand and position.hands_unknown:
        return replace(position, hands=(find_slot(corrections.hand, labels),))
    return position


def _winning_orders(position: Position, *, shortest: bool) -> tuple[Order, ...]:
    """One order at most, except that unknown hands call for one from each disc that would win."""
    search = clock.shortest_order if shortest else clock.first_order
    starts = [position.hands]
    if position.hands_unknown and position.legal_moves:
        starts = [(slot,) for slot in clock.winning_next(position.digits)]
    orders = (search(position.digits, hands) for hands in starts)
    return tuple(order for order in orders if order is not None)


def _check_legal(position: Position, slot: int, labels: Sequence[str]) -> None:
    label = labels[slot]
    if position.digits[slot] is None:
        raise BadInputError("{label} is an illegal move: it is already cleared.", label=label)
    if slot not in position.legal_moves:
        slots = listed(labels[hand] for hand in position.hands or ())
        raise BadInputError(
            "{label} is an illegal move: the hands point at {slots}.", label=label, slots=slots
        )


def _cleared_last(position: Position) -> int | None:
    midway = spread_from(len(position.digits), position.hands) if position.hands else ()
    cleared = [slot for slot in midway if position.digits[slot] is None]
    return cleared[0] if len(cleared) == 1 else None


def _losing_move(history: Sequence[Position], played: Order) -> LosingMove | None:
    """The move that threw the game away, if one did."""
    for index in reversed(range(len(played))):
        if better := clock.winning_next(history[index].digits, history[index].hands):
            return LosingMove(index + 1, played[index], better)
    return None


def _listing(search: Iterator[Item], most: int | None = None) -> Listing[Item]:
    items: list[Item] = []
    try:
        items.extend(islice(search, most))
        return Listing(tuple(items), None if next(search, None) is None else Limit.LENGTH)
    except OverBudgetError:
        return Listing(tuple(items), Limit.BUDGET)
