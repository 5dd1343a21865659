"""The clock: its rules, and the search for an order that clears it.

Slots are numbered clockwise from the top, and each holds a digit, or None once it is cleared.
Clearing a slot moves the two hands that many slots from it, one each way, and the next slot
cleared must be under a hand. An order is a list of slots that clears them all.

`hands` is always the slots allowed next, in the order to try them. None allows any slot.
"""

from collections.abc import Iterator, Sequence

from ..errors import TokivisionError

Digits = Sequence[int | None]
Hands = Sequence[int] | None
Order = tuple[int, ...]

# Slots looked at in one search: a few seconds' work, and the same on every machine.
BUDGET = 5_000_000


class OverBudgetError(TokivisionError):
    """A search stopped early, so nothing is known of the orders that it had not reached."""


def hands_after(count: int, slot: int, digit: int) -> tuple[int, ...]:
    """Where the hands go: counter-clockwise first, and one entry where they coincide."""
    back, forward = (slot - digit) % count, (slot + digit) % count
    return (back,) if back == forward else (back, forward)


def pointers(digits: Digits) -> dict[int, tuple[int, ...]]:
    """For each slot still to clear, the other such slots that it points at."""
    return {
        slot: tuple(
            target
            for target in hands_after(len(digits), slot, digit)
            if target != slot and digits[target] is not None
        )
        for slot, digit in enumerate(digits)
        if digit is not None
    }


def all_orders(digits: Digits, hands: Hands = None) -> Iterator[Order]:
    """Every winning order: by first slot, then counter-clockwise before clockwise at each step."""
    return _Search(digits).orders(hands)


def first_order(digits: Digits, hands: Hands = None) -> Order | None:
    return next(all_orders(digits, hands), None)


def winning_next(digits: Digits, hands: Hands = None) -> tuple[int, ...]:
    """The slots that can be cleared next without losing."""
    search = _Search(digits)
    allowed = range(len(digits)) if hands is None else hands
    return tuple(slot for slot in allowed if next(search.orders([slot]), None))


class _Search:
    def __init__(self, digits: Digits) -> None:
        self.targets = pointers(digits)

    def orders(self, hands: Hands) -> Iterator[Order]:
        return self._extend((), frozenset(self.targets), self.targets if hands is None else hands)

    def _extend(self, order: Order, left: frozenset[int], hands) -> Iterator[Order]:  # noqa: ANN001
        if not left:
            yield order
        for slot in hands:
            if slot in left:
                yield from self._extend((*order, slot), left - {slot}, self.targets[slot])
