"""Find marks of one height that stand evenly round a ring.

Points are complex numbers here, x + iy in the image's pixels.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Array
from ..clock.reading import on_floor, slot_bearings
from .marks import Marks, centres, heights

FEWEST_SLOTS = 4
MOST_SLOTS = 20
# Heights on one ring differ by at most this ratio. Old-style figures differ by 1.4.
_HEIGHT_RATIO = 1.45
# Ordinary digits of one font and size differ in height by less than this share.
_SAME_PRINT = 0.15
# A ring's radius is at least this many times its marks' height.
_SMALLEST_RADIUS = 1.4
# It is at most this many times.
_LARGEST_RADIUS = 22
# Rings are tried at these widths over heights.
_ASPECTS = (0.84, 1.0, 1.19)
# A fitted one may be stretched this far.
_MOST_STRETCH = 1.4
# In a trial, a mark may miss its place by this share of the step between slots. A slot too few or
# too many puts some mark half a step out.
_ROUGH_MISS = 0.4
# In a fitted ring, it may miss by this share.
_FITTED_MISS = 0.16
# So few marks as this are always nearly a ring.
_FEW = 5
# They must therefore fit to within this many radii.
_CLOSE_MISS = 0.07
# Their ring may be stretched only this far.
_FEW_STRETCH = 1.25
# At most one slot in this many may lack a mark: a hand touches it, or it is blank.
_SLOTS_PER_GAP = 6
# A counter or a caption may stand within this many ring radii of the middle.
_HUB = 0.5
# Labels reach out to this many.
_OUTSKIRTS = 1.6
# This many marks in the hub, or about the ring besides a label for each slot, are let pass.
_SPARE = 3
# Diameters that lean by less than this tangent are tried first.
_UPRIGHT = 0.6
# Where a hand touches the top number of six, the next diameter leans by nearly this one.
_MOST_LEAN = 2.1
# Diameters are ranked by the marks near them, less this many for each mark on their ring. Over 1.7,
# an even texture would outrank a lone ring.
_ON_RING_WORTH = 1.5
# No more diameters than this are tried in a busy picture.
_MOST_DIAMETERS = 150
# No more rings than this are fitted for each number of slots.
_TRIES_PER_COUNT = 6


@dataclass(frozen=True, eq=False)
class MarkRing:
    to_image: Array
    """The homography from floor to image, with the slot nearest the top as slot A."""
    members: Array
    """For each slot, the index of its mark, or -1."""
    height: float
    """The marks' median height in pixels."""
    miss: float
    """The marks' mean distance from their places, in ring radii."""
    is_plain: bool
    """It is full, even and has nothing else near it, as chance would hardly have it."""
    strays: tuple[int, ...] = ()
    """Marks like the members that stand about the ring, but not as a whole ring of labels."""

    @property
    def found(self) -> Array:
        return self.members[self.members >= 0]


def find_rings(marks: Marks) -> list[MarkRing]:
    """Rings that share no mark, the fullest first."""
    boxes = marks.boxes
    # Marks on plain paper are searched by themselves too, so that no others can crowd them out.
    pools = {tuple(np.flatnonzero(marks.on_paper)), tuple(range(len(boxes)))}
    proposals = (
        np.array([*pool, -1])[members]
        for pool in sorted(pools, key=len)
        if len(pool) >= FEWEST_SLOTS
        for members in _proposals(boxes[list(pool)])
    )
    fitted = filter(None, (_fit(members, boxes, marks.print_boxes) for members in proposals))
    rings: list[MarkRing] = []
    taken = np.zeros(len(boxes), bool)
    for ring in sorted(fitted, key=lambda one: (len(one.members) - 2 * len(one.found), one.miss)):
        if not taken[ring.found].any():
            rings.append(ring)
            taken[ring.found] = True
    rings = [replace(ring, strays=_strays(ring, rings, boxes)) for ring in rings]
    return [ring for ring in rings if not _is_in_table(ring, marks)]


def _step(count: int) -> float:
    """The distance between neighbours in ring radii, but at most 1."""
    return min(2 * np.sin(np.pi / count), 1)


def _is_upright(down: Array) -> Array:
    return np.abs(np.real(down)) < _UPRIGHT * np.imag(down)


def _diameters(marks: Array) -> tuple[Array, Array, Array]:
    """Points that may be a ring's top and bottom, and for each pair a mask of its likely marks."""
    points, sizes = centres(marks).astype(np.complex64), heights(marks)
    alike = np.abs(np.log(sizes / sizes[:, None])) <= np.log(_HEIGHT_RATIO)
    down = points - points[:, None]
    radii = np.abs(down) / (2 * sizes[:, None])
    top, bottom = np.nonzero(
        alike
        & (np.abs(np.real(down)) < _MOST_LEAN * np.imag(down))
        & (radii > _SMALLEST_RADIUS)
        & (radii < _LARGEST_RADIUS)
    )
    # The top is then at -1 and the bottom at 1.
    seen = (2 * points - (points[top] + points[bottom])[:, None]) * (1 / down[top, bottom, None])
    reach = np.where(alike[top], np.abs(seen), np.inf)
    # The band is wide because an odd ring has no slot opposite its top.
    on_ring = (reach > _HUB) & (reach < _OUTSKIRTS)
    left, right = ((on_ring & (side * np.imag(seen) > _HUB)).any(axis=1) for side in (-1, 1))
    hollow = (reach < _HUB).sum(axis=1) <= _SPARE
    crowding = (reach < 2).sum(axis=1) - _ON_RING_WORTH * on_ring.sum(axis=1)
    best = np.lexsort((crowding, ~_is_upright(down[top, bottom])))
    best = best[(left & right & hollow)[best]][:_MOST_DIAMETERS]
    return points[top[best]], points[bottom[best]], on_ring[best]


def _proposals(marks: Array) -> Iterator[Array]:
    """For each number of slots, the sets of marks that lie nearest to such a ring's places."""
    tops, bottoms, on_ring = _diameters(marks)
    likely, order = on_ring.sum(axis=1), np.argsort(~on_ring, axis=1)
    points = centres(marks).astype(np.complex64)
    for count in range(FEWEST_SLOTS, MOST_SLOTS + 1):
        needed = count - count // _SLOTS_PER_GAP
        # A ring may have labels beside it, but it does not stand in a crowd.
        tried = (likely >= needed) & (likely <= 2 * count + _SPARE)
        # A ring with no gap has a mark at its top. Four cells of a table have none.
        tried &= _is_upright(bottoms - tops) | (needed < count)
        if not tried.any():
            continue
        bearings = slot_bearings(count)
        shapes = np.outer(_ASPECTS, np.sin(bearings)) + 1j * (1 - np.cos(bearings))
        # The axes below: diameter, aspect, slot, mark.
        scale = (bottoms - tops)[tried, None, None] / shapes[:, count // 2, None]
        places = (tops[tried, None, None] + scale * shapes).astype(np.complex64)
        choices = order[tried, None, : likely[tried].max()]
        nearest = np.abs(places[..., None] - points[choices][:, None]).argmin(axis=-1)
        members = np.take_along_axis(choices, nearest, axis=-1)
        misses = np.abs(places - points[members]) / (np.abs(scale) * _step(count))
        costs = np.minimum(misses, _ROUGH_MISS).sum(axis=-1).ravel()
        members = np.where(misses < _ROUGH_MISS, members, -1).reshape(-1, count)[np.argsort(costs)]
        full = members[(members >= 0).sum(axis=1) >= needed].tolist()
        yield from np.array(list({frozenset(row): row for row in full}.values())[:_TRIES_PER_COUNT])


def _fit(members: Array, marks: Array, print_boxes: Array) -> MarkRing | None:
    """The ring through these marks, if they are evenly spaced on something near a circle."""
    count, found = len(members), members >= 0
    boxes = marks[members[found]]
    seen, sizes = centres(boxes), heights(boxes)
    if sizes.max() > sizes.min() * _HEIGHT_RATIO:
        return None
    floor = np.column_stack([on_floor(slot_bearings(count)), np.ones(count)])
    across, down, centre = fit = np.linalg.lstsq(floor[found], seen, rcond=None)[0]
    longest, shortest = np.linalg.svd([np.real(fit[:2]), np.imag(fit[:2])], compute_uv=False)
    misses = np.abs(floor[found] @ fit - seen) / longest
    few = len(boxes) <= _FEW
    most_miss = _CLOSE_MISS if few else _FITTED_MISS * _step(count)
    if misses.max() > most_miss or longest > shortest * (_FEW_STRETCH if few else _MOST_STRETCH):
        return None

    # Where two slots straddle the top, the nudge makes the right-hand one slot A.
    first = int(np.abs(np.angle(1j * (floor @ fit - centre)) - 0.2 / count).argmin())
    cos, sin = np.cos(slot_bearings(count)[first]), np.sin(slot_bearings(count)[first])
    axes = np.array([across * cos + down * sin, down * cos - across * sin, centre])
    to_image = np.array([np.real(axes), np.imag(axes), [0, 0, 1]])

    is_even = misses.max() < _CLOSE_MISS / (2 if few else 1)
    is_uniform = np.abs(sizes / sizes.mean() - 1).max() < _SAME_PRINT
    is_regular = bool(found.all() and is_even and is_uniform)
    clutter = _clutter(to_image, boxes, print_boxes)
    # Amid more print than labels of two characters explain, only a regular ring is no accident.
    if clutter > 1.5 * count + _SPARE and (few or not is_regular):
        return None
    is_plain = is_regular and not clutter
    members = np.roll(members, -first)
    return MarkRing(to_image, members, float(np.median(sizes)), float(misses.mean()), is_plain)


def _reach(to_image: Array, boxes: Array) -> Array:
    """Each box's distance from the ring's centre, in ring radii."""
    points = centres(boxes)
    x, y, _ = np.linalg.solve(to_image, [np.real(points), np.imag(points), np.ones(len(points))])
    return np.hypot(x, y)


def _clutter(to_image: Array, members: Array, print_boxes: Array) -> int:
    """How much other print of about the members' size lies near the ring's line."""
    height = np.median(heights(members))
    others = print_boxes[np.abs(np.log2(heights(print_boxes) / height)) < 0.75]
    others = others[np.abs(_reach(to_image, others) - 0.9) < 0.35]
    distances = np.abs(centres(others)[:, None] - centres(members)).min(axis=1)
    return int(np.count_nonzero(distances > height))


def _strays(ring: MarkRing, rings: list[MarkRing], marks: Array) -> tuple[int, ...]:
    reach = _reach(ring.to_image, marks)
    alike = np.abs(heights(marks) / ring.height - 1) < _SAME_PRINT
    is_stray = alike & (reach > _HUB) & (reach < _OUTSKIRTS)
    for other in rings:
        if len(other.members) == len(ring.members) and is_stray[other.found].mean() > 0.75:
            is_stray[other.found] = False
    is_stray[ring.found] = False
    return tuple(np.nonzero(is_stray)[0].tolist())


def _is_in_table(ring: MarkRing, marks: Marks) -> bool:
    """A slot has at most one label, and that is clearly nearer to it than to the next slot."""
    points, strays = centres(marks.boxes), [each for each in ring.strays if marks.on_paper[each]]
    distances = np.sort(np.abs(points[strays, None] - points[ring.found]), axis=1)
    between = int(np.count_nonzero(distances[:, 0] > 0.8 * distances[:, 1]))
    return between >= len(ring.found) // 2 or len(strays) > len(ring.found) + 1
