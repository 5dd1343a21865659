"""Find marks of one height that stand evenly round a ring.

Points are complex numbers here, x + iy in the image's pixels.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Array
from ..clock.reading import on_floor, slot_bearings
from .marks import centres, heights

FEWEST_SLOTS, MOST_SLOTS = 4, 20
# The greatest ratio of heights on one ring. Old-style figures differ by 1.4.
_HEIGHT_RATIO = 1.45
# Digits of one font and size differ in height by less than this share.
_SAME_PRINT = 0.15
# A ring's radius, in its marks' heights.
_SMALLEST_RADIUS, _LARGEST_RADIUS = 1.4, 22
# Width over height of the rings that are tried, and the most that a fitted one may be stretched.
_ASPECTS, _MOST_STRETCH = (0.84, 1.0, 1.19), 1.4
# How far a mark may be from its place, in steps between slots: when tried, and when fitted.
# A slot too few or too many puts some mark half a step out.
_ROUGH_MISS, _FITTED_MISS = 0.4, 0.16
# Any four or five marks are nearly a ring, so they must fit this closely, in radii.
_FEW, _FEW_MISS, _FEW_STRETCH = 5, 0.07, 1.25
# At most one slot in this many may lack a mark: a hand touches it, or it is blank.
_SLOTS_PER_GAP = 6
# Print within this ratio of the marks' height is clutter. Each slot may have a label besides.
_CLUTTER_RATIO, _MOST_CLUTTER = 1.7, 3
# A hub, a counter or a few labels may stand within half a radius; a grid of things puts more.
_MOST_INSIDE = 3
# These bound the search on a busy picture.
_MOST_DIAMETERS, _TRIES_PER_COUNT = 150, 6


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
    strays: tuple[tuple[int, int], ...] = ()
    """Marks like the members on the ring's line but in no ring, each with the slot before it."""


def find_rings(marks: Array, print_boxes: Array) -> list[MarkRing]:
    """Rings that share no mark, the fullest first. The arguments are those of `find_marks`."""
    if len(marks) < FEWEST_SLOTS:
        return []
    points, sizes = centres(marks), heights(marks)
    alike = np.abs(np.log(sizes / sizes[:, None])) <= np.log(_HEIGHT_RATIO)
    fitted = (_fit(members, marks, print_boxes) for members in _proposals(points, sizes, alike))
    rings: list[MarkRing] = []
    taken: set[int] = set()
    for ring in sorted(filter(None, fitted), key=_rank):
        members = set(ring.members.tolist()) - {-1}
        if not members & taken:
            rings.append(ring)
            taken |= members
    free = np.setdiff1d(np.arange(len(marks)), list(taken))
    return [
        replace(ring, strays=_strays(ring, marks, free))
        for ring in rings
        if not _is_in_grid(ring, rings, marks)
    ]


def _is_in_grid(ring: MarkRing, rings: list[MarkRing], marks: Array) -> bool:
    """Whether many marks like its own stand about it that are no labels, as in a table."""
    labels = [
        other.members[other.members >= 0]
        for other in rings
        if len(other.members) == len(ring.members)
    ]
    others = np.delete(marks, np.concatenate(labels), axis=0)
    near = np.abs(_on_floor(ring.to_image, others)) < 1.6
    alike = np.abs(heights(others) / ring.height - 1) < _SAME_PRINT
    return int(np.count_nonzero(near & alike)) >= len(ring.members) // 2


def _on_floor(to_image: Array, boxes: Array) -> Array:
    """The boxes' centres on the floor, turned so that the angle of each is its bearing."""
    points = centres(boxes)
    x, y, _ = np.linalg.solve(
        to_image, np.array([np.real(points), np.imag(points), np.ones(len(points))])
    )
    return 1j * x - y


def _strays(ring: MarkRing, marks: Array, free: Array) -> tuple[tuple[int, int], ...]:
    places = _on_floor(ring.to_image, marks[free])
    slots = np.angle(places) / (2 * np.pi) % 1 * len(ring.members)
    stray = (
        (np.abs(np.abs(places) - 1) < 0.15)
        & (np.abs(slots % 1 - 0.5) < 0.3)
        & (np.abs(heights(marks[free]) / ring.height - 1) < _SAME_PRINT)
    )
    return tuple(zip(free[stray].tolist(), slots[stray].astype(int).tolist(), strict=True))


def _clutter(to_image: Array, members: Array, print_boxes: Array) -> int:
    """How much print of the members' size lies about the ring."""
    height = np.median(heights(members))
    others = print_boxes[np.abs(np.log(heights(print_boxes) / height)) < np.log(_CLUTTER_RATIO)]
    others = others[np.abs(np.abs(_on_floor(to_image, others)) - 0.9) < 0.35]
    distances = np.abs(centres(others)[:, None] - centres(members)).min(axis=1)
    return int(np.count_nonzero(distances > height))


def _rank(ring: MarkRing) -> tuple[int, float]:
    return -np.sign(ring.members + 0.5).sum(), ring.miss


def _step(count: int) -> float:
    """The distance between neighbours in ring radii, but at most 1."""
    return min(2 * np.sin(np.pi / count), 1)


def _diameters(points: Array, sizes: Array, alike: Array) -> tuple[Array, Array, Array]:
    """Marks that may be a ring's top and bottom, and how many like them lie on that circle."""
    down = points - points[:, None]
    radii = np.abs(down) / (2 * sizes[:, None])
    top, bottom = np.nonzero(
        alike
        & (np.abs(np.real(down)) < 0.6 * np.imag(down))
        & (radii > _SMALLEST_RADIUS)
        & (radii < _LARGEST_RADIUS)
    )
    # The top is then at -1 and the bottom at 1.
    seen = (2 * points - (points[top] + points[bottom])[:, None]) / down[top, bottom, None]
    reach = np.where(alike[top], np.abs(seen), np.inf)
    # The band is wide because an odd ring has no slot opposite its top.
    on_ring = (reach > 0.55) & (reach < 1.55)
    left, right = ((on_ring & (side * np.imag(seen) > 0.55)).any(axis=1) for side in (-1, 1))
    hollow = (reach < 0.45).sum(axis=1) <= _MOST_INSIDE
    counts = np.where(left & right & hollow, on_ring.sum(axis=1), 0)
    off_ring = (reach < 2).sum(axis=1) - counts
    best = np.argsort(off_ring - counts, kind="stable")
    best = best[counts[best] >= FEWEST_SLOTS][:_MOST_DIAMETERS]
    return top[best], bottom[best], counts[best]


def _proposals(points: Array, sizes: Array, alike: Array) -> Iterator[Array]:
    """For each number of slots, the sets of marks that lie nearest to such a ring's places."""
    tops, bottoms, on_ring = _diameters(points, sizes, alike)
    for count in range(FEWEST_SLOTS, MOST_SLOTS + 1):
        needed = count - count // _SLOTS_PER_GAP
        # A ring may have labels beside it, but it does not stand in a crowd.
        enough = (on_ring >= needed) & (on_ring <= 2 * count + 2)
        if not enough.any():
            continue
        top, bottom = tops[enough], bottoms[enough]
        bearings = slot_bearings(count)
        shapes = np.outer(_ASPECTS, np.sin(bearings)) + 1j * (1 - np.cos(bearings))
        scale = (points[bottom] - points[top])[:, None] / shapes[:, count // 2]
        places = points[top, None, None] + scale[..., None] * shapes
        candidates = np.where(alike[top], points, np.inf).astype(np.complex64)
        distances = np.abs(places.astype(np.complex64)[..., None] - candidates[:, None, None])
        misses = distances.min(axis=-1) / (np.abs(scale)[..., None] * _step(count))
        members = np.where(misses < _ROUGH_MISS, distances.argmin(axis=-1), -1).reshape(-1, count)
        costs = np.minimum(misses, _ROUGH_MISS).sum(axis=-1).ravel()
        members = members[np.argsort(costs)]
        distinct = {frozenset(row): row for row in members[(members >= 0).sum(axis=1) >= needed]}
        yield from list(distinct.values())[:_TRIES_PER_COUNT]


def _fit(members: Array, marks: Array, print_boxes: Array) -> MarkRing | None:
    """The ring through these marks, if they are evenly spaced on something near a circle."""
    count, found = len(members), members >= 0
    floor = np.column_stack([on_floor(slot_bearings(count)), np.ones(count)])
    boxes = marks[members[found]]
    seen, sizes = centres(boxes), heights(boxes)
    across, down, centre = fit = np.linalg.lstsq(floor[found], seen)[0]
    longest, shortest = np.linalg.svd([np.real(fit[:2]), np.imag(fit[:2])], compute_uv=False)
    misses = np.abs(floor[found] @ fit - seen) / longest
    few = len(boxes) <= _FEW
    if (
        misses.max() > (_FEW_MISS if few else _FITTED_MISS * _step(count))
        or longest > shortest * (_FEW_STRETCH if few else _MOST_STRETCH)
        or sizes.max() > sizes.min() * _HEIGHT_RATIO
    ):
        return None
    # Where two slots straddle the top, the nudge makes the right-hand one slot A.
    bearings = np.angle(1j * (floor @ fit - centre))
    first = int(np.abs(bearings - 0.2 / count).argmin())
    turn = slot_bearings(count)[first]
    cos, sin = np.cos(turn), np.sin(turn)
    axes = np.array([across * cos + down * sin, down * cos - across * sin, centre])
    to_image = np.array([np.real(axes), np.imag(axes), [0, 0, 1]])
    clutter = _clutter(to_image, boxes, print_boxes)
    if clutter > 1.5 * count + _MOST_CLUTTER:
        return None
    is_plain = bool(
        found.all()
        and not clutter
        and misses.max() < _FEW_MISS
        and (not few or misses.max() < _FEW_MISS / 2)
        and sizes.max() < 1.25 * sizes.min()
    )
    return MarkRing(
        to_image, np.roll(members, -first), float(np.median(sizes)), float(misses.mean()), is_plain
    )
