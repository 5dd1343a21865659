"""The marks that guide a player round a clock: rings, arrows and tags.

Steps' numbers stand on square tags outside the ring, so that none passes for a digit.
"""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise

from ..game.verdicts import ClockVerdict, Outcome
from ..i18n import N_, _
from .floor import DrawnFloor
from .marks import Arrow, Halo, Mark, Role, Size, Tag
from .shapes import BLACK, Point, Shape
from .tags import placed

# The height of a tag's number, in floor units: thirteen tags just fit round the far side.
_TAG_HEIGHT = 0.135
# The next disc's tag is this much larger in a still.
_NEXT_IN_A_STILL = 1.2
# It is this much larger while the player takes a step at a time.
_NEXT_IN_STEPS = 1.4
# The tag of a later step is then this much smaller.
_QUIET = 0.7
# In a still, the arrows narrow evenly between these widths, in hundredths of a floor unit. The
# last can still be followed at the width of a phone, and on paper.
_FIRST_WIDTH = 2.2
_LAST_WIDTH = 1.4
# An arrow meets a disc this many disc radii to one side of its middle.
_ASIDE = 0.22


def guide_marks(
    verdict: ClockVerdict, floor: DrawnFloor, within: Size, *, stepping: bool, labelled: bool = True
) -> list[Mark]:
    """Everything that is laid over a clock. A player who is `stepping` needs only the next step."""
    discs = (floor.outline(slot, 1.1, 24) for slot in range(floor.count))
    taps = (Shape(disc, BLACK, opacity=0, slot=slot) for slot, disc in enumerate(discs))
    lines = line_marks(verdict, floor, stepping=stepping)
    tags = tag_marks(verdict, floor, within, stepping=stepping, labelled=labelled)
    return [*taps, *lines, *tags]


def sighting_marks(digits: Sequence[int | None], floor: DrawnFloor) -> Iterator[Mark]:
    """A clock that is still being read: a broken halo on each slot, until its digit is sure."""
    for slot, digit in enumerate(digits):
        yield Halo(
            slot, Role.STEP if digit else Role.DOUBT, floor.outline(slot, 1.15), floor.unit / 70
        )
        if digit:
            inside = floor.at(0.6 * floor.slot_point(slot))
            yield Tag(slot, Role.QUIET, str(digit), 0.7 * _TAG_HEIGHT * floor.unit, inside)


def line_marks(verdict: ClockVerdict, floor: DrawnFloor, *, stepping: bool) -> list[Mark]:
    return [*reversed(list(_arrows(verdict, floor, stepping))), *_halos(verdict, floor, stepping)]


def tag_marks(
    verdict: ClockVerdict,
    floor: DrawnFloor,
    within: Size | None = None,
    *,
    stepping: bool = False,
    labelled: bool = True,
    lines: bool = True,
    scale: float = 1,
) -> list[Tag]:
    """Unless `labelled`, a step's tag holds only its number. `lines` are to be drawn too."""
    height = scale * _TAG_HEIGHT * floor.unit * (1.2 if floor.count <= 10 else 1)
    arrow = _bright_curve(verdict, floor) if lines else ()
    tags = placed(_tags(verdict, height, stepping, labelled), floor, arrow, within)
    return [*reversed(tags), *_retry_marks(verdict, floor)]


def _retry_marks(verdict: ClockVerdict, floor: DrawnFloor) -> Iterator[Tag]:
    # A new clock that was typed or drawn has been mistyped, and is nothing to retry.
    is_played = verdict.in_game and (verdict.reading or verdict.position.steps_done)
    if is_played and verdict.outcome is Outcome.LOST:
        yield Tag(None, Role.NEXT, _("RETRY"), 0.22 * floor.unit, floor.at(0))


def _tags(verdict: ClockVerdict, height: float, stepping: bool, labelled: bool) -> Iterator[Tag]:
    """The most urgent first."""
    labels, done = verdict.labels, verdict.position.steps_done
    for slot in verdict.doubtful:
        yield Tag(slot, Role.DOUBT, f"{labels[slot]}?", height)
    for slot in verdict.choices:
        yield Tag(slot, Role.CHOICE, labels[slot], height)
    if question := verdict.question:
        # The question and its answers name discs by their labels.
        for slot in dict.fromkeys(sum(question.runs, question.slots)):
            yield Tag(
                slot, Role.DOUBT if slot in question.slots else Role.STEP, labels[slot], height
            )
    for ahead, slot in enumerate(verdict.order or ()):
        step = done + ahead + 1
        role, size, note = Role.STEP, 1.0, _ordinal_suffix(step)
        if ahead == 0 and stepping:
            role, size = Role.NEXT, _NEXT_IN_STEPS
        elif ahead == 0:
            role, size, note = Role.NEXT, _NEXT_IN_A_STILL, _("NEXT") if done else _("START")
        elif stepping and ahead > 1:
            role, size = Role.QUIET, _QUIET
        word, label = str(step), labels[slot]
        if not labelled:
            note = label = ""
        elif label.isdecimal():
            # Of two bare numbers, either could be the step.
            word, note = f"{step}{_ordinal_suffix(step)}", _("slot")
        yield Tag(slot, role, word, size * height, note=note, label=label)


def _ordinal_suffix(number: int) -> str:
    last = 0 if 10 < number % 100 < 14 else number % 10
    return _({1: N_("st"), 2: N_("nd"), 3: N_("rd")}.get(last, N_("th")))


def _halos(verdict: ClockVerdict, floor: DrawnFloor, stepping: bool) -> Iterator[Halo]:
    line, order = floor.unit / 85, verdict.order or ()
    if stepping:
        for slot in order[1:2]:
            yield Halo(slot, Role.STEP, floor.outline(slot, 1.12), line)
    for slot in order[:1]:
        yield Halo(slot, Role.NEXT, floor.outline(slot, 1.22), (6 if stepping else 4) * line)
    for role, slots in ((Role.CHOICE, verdict.choices), (Role.DOUBT, verdict.doubtful)):
        yield from (Halo(slot, role, floor.outline(slot, 1.15), 1.8 * line) for slot in slots)


def _arrows(verdict: ClockVerdict, floor: DrawnFloor, stepping: bool) -> Iterator[Arrow]:
    line, order = floor.unit / 85, verdict.order or ()
    for slot in order[:1]:
        curve = _bright_curve(verdict, floor)
        length = sum(abs(after - before) for before, after in pairwise(curve))
        # A short arrow is thinner, or it would be all head.
        width = min((5.5 if stepping else 3.5) * line, length / 14)
        yield Arrow(slot, Role.NEXT, curve, width)
    if stepping:
        return
    for step, slot in enumerate(order[1:], 1):
        width = _FIRST_WIDTH + (_LAST_WIDTH - _FIRST_WIDTH) * step / (len(order) - 1)
        yield Arrow(slot, Role.STEP, _curve(verdict, floor, step, 1.05), width * floor.unit / 100)


def _bright_curve(verdict: ClockVerdict, floor: DrawnFloor) -> tuple[Point, ...]:
    return _curve(verdict, floor, 0, short_by=1.5) if verdict.order else ()


def _curve(
    verdict: ClockVerdict, floor: DrawnFloor, step: int, short_by: float
) -> tuple[Point, ...]:
    """The way to the disc of a step of the order, from the disc before it or else from the hub.

    It ends `short_by` disc radii from that disc's centre. Between neighbours it bows inward, to
    give a clear arc. A long one is nearly straight, or they would all meet at the hub.
    """
    before, source, target, after = (None, verdict.previous, *(verdict.order or ()), None)[step:][
        :4
    ]
    assert target is not None

    def edge(slot: int, towards: int | None, other: int | None, disc_radii: float) -> Point:
        """A disc's two arrows meet it side by side, each on the side that it comes from."""
        own, others = (
            floor.count / 2 if each is None else (each - slot) % floor.count
            for each in (towards, other)
        )
        side = 0 if towards is None else math.copysign(_ASIDE, others - own)
        inside = max(1 - disc_radii * floor.disc_radius, 0.45)
        return floor.slot_point(slot) * complex(inside, side * floor.disc_radius)

    end = edge(target, source, after, short_by)
    if source is None:
        start, bow = 0.15 * end, 0.6 * end
    else:
        start = edge(source, target, before, 1.05)
        bow = (start + end) / 2 * (1 - 0.5 / (1 + abs(end - start) ** 2))
    shares = [point / 23 for point in range(24)]
    return tuple(
        floor.at((1 - t) ** 2 * start + 2 * t * (1 - t) * bow + t**2 * end) for t in shares
    )
