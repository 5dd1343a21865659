"""Find each tag a place beside its disc, where it hides no disc and no other tag."""

import cmath
import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import product

from .floor import DrawnFloor
from .marks import Role, Size, Tag
from .shapes import Point

# A tag keeps this far from a disc's centre, in disc radii.
_CLEARANCE = 1.12
# The next disc has a broad halo, so its tag keeps this far.
_NEXT_CLEARANCE = 1.38
# Where there is no room for that, it may cover the disc's rim, down to this. The digit is inside.
_OVER_THE_RIM = 0.75

# A tag is best straight out from its disc, touching it, and at full size. These are the ways to
# depart from that, each with its cost: a turn in degrees, a gap in tag heights, and a scale.
_TURNS = {0: 0, 20: 0.3, 40: 0.7, 60: 1.2, 80: 1.6, 110: 2.4, 140: 2.4, 160: 2.3, 180: 2.2}
# A gap of None covers the rim.
_GAPS = {step / 4: step / 4 for step in range(8)} | {None: 0.9}
_SCALES = {1: 0, 0.8: 0.8, 0.62: 1.6}
_TRIES = [
    (side * turn, gap, scale)
    for turn, gap, scale in sorted(
        product(_TURNS, _GAPS, _SCALES),
        key=lambda way: _TURNS[way[0]] + _GAPS[way[1]] + _SCALES[way[2]],
    )
    for side in ((-1, 1) if turn % 180 else (1,))
]


def placed(
    tags: Iterable[Tag],
    floor: DrawnFloor,
    avoided: Sequence[Point] = (),
    within: Size | None = None,
) -> list[Tag]:
    """The earlier tags get the better places. With `within`, none leaves a drawing of that size."""
    rims = [floor.outline(slot, _CLEARANCE, 24) for slot in range(floor.count)]
    centres = [floor.centre(slot) for slot in range(floor.count)]
    done: list[Tag] = []
    for tag in tags:
        assert tag.slot is not None
        neighbours = {(tag.slot + step) % floor.count for step in (-2, -1, 1, 2)} - {tag.slot}
        points = [*avoided, *(point for slot in neighbours for point in rims[slot])]
        good = (
            each
            for each in _candidates(tag, tag.slot, floor)
            if each.centre == _centre_inside(each, within)
            and _nearest(centres, each.centre) == tag.slot
            and _hides_nothing(each, points, done)
        )
        best = next(good, None) or next(_candidates(tag, tag.slot, floor))
        done.append(replace(best, centre=_centre_inside(best, within)))
    return done


def _nearest(centres: Sequence[Point], point: Point) -> int:
    distances = [abs(point - centre) for centre in centres]
    return distances.index(min(distances))


def _candidates(tag: Tag, slot: int, floor: DrawnFloor) -> Iterator[Tag]:
    """The tag at each place that is clear of its own digit, the best first."""
    centre, half_size = floor.centre(slot), tag.half_size
    clearance = _NEXT_CLEARANCE if tag.role is Role.NEXT else _CLEARANCE
    outward = cmath.phase(floor.at(1.2 * floor.slot_point(slot)) - centre)
    rim = cache(lambda size: floor.outline(slot, size, 24))

    @cache
    def clear_from(size: float, way: Point, scale: float) -> float:
        return _distance_past(rim(size), centre, scale * half_size, way)

    for turn, gap, scale in _TRIES:
        if scale < 1 and tag.role is Role.NEXT:
            continue
        way = cmath.rect(1, outward + math.radians(turn))
        size = _OVER_THE_RIM if gap is None else clearance
        distance = clear_from(size, way, scale) + (gap or 0) * tag.height
        yield replace(tag, centre=centre + distance * way, height=scale * tag.height)


def _distance_past(points: Sequence[Point], start: Point, half_size: Point, way: Point) -> float:
    """How far a box must go from the start, that way, to leave every point behind."""
    # Nothing may be divided by 0, though the way may be straight up or across.
    across, down = way.real or 1e-12, way.imag or 1e-12
    x = math.copysign(half_size.real, across) - start.real
    y = math.copysign(half_size.imag, down) - start.imag
    return max([min((point.real + x) / across, (point.imag + y) / down) for point in points])


def _hides_nothing(tag: Tag, points: Iterable[Point], others: Iterable[Tag]) -> bool:
    def has_any(points: Iterable[Point], reach: Point) -> bool:
        (left, top), (right, bottom) = (
            (p.real, p.imag) for p in (tag.centre - reach, tag.centre + reach)
        )
        return any(left < point.real < right and top < point.imag < bottom for point in points)

    half_size = tag.half_size
    return not has_any(points, half_size) and not any(
        has_any([other.centre], 1.05 * (half_size + other.half_size)) for other in others
    )


def _centre_inside(tag: Tag, size: Size | None) -> Point:
    if size is None:
        return tag.centre
    half = tag.half_size
    x = min(max(tag.centre.real, half.real), size[0] - half.real)
    return complex(x, min(max(tag.centre.imag, half.imag), size[1] - half.imag))
