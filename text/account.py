"""A clock's verdict told in full for a terminal, with a table of its steps."""

import unicodedata
from collections.abc import Iterator, Sequence

from ..game.verdicts import ClockVerdict
from ..i18n import N_, _
from ..solver.clock import Order
from ..solver.rules import hands_after
from .audience import Audience
from .clock import clock_message, missing_space, spelled
from .places import coloured_digit, place_on_dial


def clock_account(verdict: ClockVerdict) -> Iterator[str]:
    """For a clock that was solved or proved lost. Scripts rely on the first two lines."""
    if verdict.orders:
        yield from ("Found", spelled(verdict, verdict.orders[0]), "")
    else:
        yield "No solution"
    yield clock_message(verdict, Audience.COMMAND)
    if warning := missing_space(verdict):
        yield warning
    for order in filter(None, verdict.orders):
        yield ""
        if verdict.winning_next:
            yield _("If a hand points at {label}:", label=verdict.labels[order[0]])
        yield from _steps(verdict, order)
    if (found := verdict.all_orders) and found.items:
        yield from ("", _("The first orders:") if found.stopped_by else _("Every order:"))
        yield from (spelled(verdict, order) for order in found.items)
    if verdict.explanation and verdict.explanation.items:
        from .explain import explanation

        yield from ("", _("By hand:"), *explanation(verdict))


def _steps(verdict: ClockVerdict, order: Order) -> Iterator[str]:
    digits, labels = verdict.position.digits, verdict.labels
    rows = [(_("Step"), _("Slot"), _("Place"), _("Digit"), _("Then"))]
    # Steps are numbered from the start of the game, as they are in the picture.
    done = verdict.position.steps_done
    for number, slot in enumerate(order, 1):
        then = _way(verdict, slot, order[number]) if number < len(order) else _("done")
        place = place_on_dial(slot, len(digits))
        shown = coloured_digit(verdict, slot, N_("{digit} {colour}"))
        rows.append((f"{done + number:4}", labels[slot], place, shown, then))
    return _table(rows)


def _way(verdict: ClockVerdict, slot: int, target: int) -> str:
    digit, label = verdict.position.digits[slot], verdict.labels[target]
    hands = hands_after(len(verdict.labels), slot, digit or 0)
    if len(hands) == 1:
        return _("{digit} either way to {label}", digit=digit, label=label)
    if target == hands[0]:
        return _("{digit} counter-clockwise to {label}", digit=digit, label=label)
    return _("{digit} clockwise to {label}", digit=digit, label=label)


def _table(rows: Sequence[Sequence[str]]) -> Iterator[str]:
    widths = [max(map(_width, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        cells = (
            cell + " " * (width - _width(cell)) for cell, width in zip(row, widths, strict=True)
        )
        yield "  ".join(cells).rstrip()


def _width(text: str) -> int:
    """In terminal columns, of which あ takes two."""
    return sum(2 if unicodedata.east_asian_width(char) in "WF" else 1 for char in text)
