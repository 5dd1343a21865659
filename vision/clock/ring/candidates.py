"""Where a clock might be: anywhere in a picture, at any size and any way up.

There are two signs of one. The dark hole in the middle of the floor is there whatever discs are
left. A dim screen or a reflection can lose the floor, but not the sparkle: the thin bright lines
of the discs, which stand apart like beads.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import cv2
import numpy as np

from ...arrays import Array, Image, quantile
from ...geometry import project, sample, shrink, turn
from ..reading import (
    ALIKE_IN_SIZE,
    BAND_RADIUS,
    HOLE_RADIUS,
    is_part_of,
    on_floor,
    size_of,
    slot_bearings,
)
from .beads import find_beads, floors_through
from .ellipses import Ellipses, Shapes, find_dark_ellipses

# The camera is this much further from the far side of the ring than from its centre.
_RECESSION = 0.27
# A line sparkles if it is narrower than this share of the picture, as rims and strokes are.
_THIN = 1 / 70
# Three beads make some floor in any picture, but seldom one on which all three are discs.
_LEAST_BEADS = 2.4
# This many give a closer floor than the hole does.
_MANY_BEADS = 4.2
# These homogeneous floor points are three circles each over the hands, the bare hole and the band.
_PROBE_RADII = np.array([0.1, 0.2, 0.3, 0.45, 0.52, 0.58, 0.87, 1, 1.13])
_PROBES = np.insert(on_floor(slot_bearings(32), _PROBE_RADII[:, None]).reshape(-1, 2), 2, 1, axis=1)
# A hole's promise is its ellipse's score, and these multiples of the log sparkle at those probes.
_SPARKLE_WORTH = (0.13, -0.13, 0.08)
_OUTLINE = on_floor(slot_bearings(16))


def _rolled(tall: float, steps: int) -> Shapes:
    return tuple((tall, np.pi * step / steps) for step in range(steps))


@dataclass(frozen=True)
class _Effort:
    thumbnail: int
    """Its longer side. A hole is found down to a half width of 7 of its pixels."""
    shapes: Shapes
    quarters: int
    """How many ends of an ellipse's axes, from its top, are tried as the floor's far side."""
    ellipses: int
    """How many of the best ellipses are probed."""
    least_score: float
    """A perfect ellipse scores 1, and the hole of a clock in plain view 0.75 or more."""
    least_promise: float
    """The holes of rendered clocks have 1.2 or more, and half of them over 1.6."""
    tries: int
    """How many holes are offered."""
    bead_levels: tuple[float, ...]
    beads: int
    least_size: float = 0
    """Once a clock is known, a rough floor is offered only if it has this share of its size."""


_QUICK = _Effort(
    thumbnail=256,
    # As the game draws it, rolled each way, stretched wide, and squeezed.
    shapes=((0.68, 0), (0.68, -0.3), (0.68, 0.3), (0.52, 0), (0.9, 0)),
    quarters=1,
    ellipses=32,
    least_score=0.55,
    least_promise=1.35,
    tries=2,
    bead_levels=(0.25,),
    beads=8,
)
# A small second clock is nearly always a screenshot, so it has the shape that the game draws.
_GLANCE = replace(_QUICK, shapes=_QUICK.shapes[:1], least_score=0.75, tries=1)
_THOROUGH = _Effort(
    thumbnail=480,
    # The flattest two are the view from the walkway, upright or on its side.
    shapes=_rolled(0.9, 2)
    + _rolled(0.7, 8)
    + _rolled(0.52, 10)
    + _rolled(0.4, 2)
    + _rolled(0.31, 2),
    quarters=4,
    ellipses=120,
    least_score=0.55,
    least_promise=1.22,
    tries=4,
    bead_levels=(0.12, 0.25, 0.5),
    beads=18,
    least_size=0.85 * ALIKE_IN_SIZE,
)
# A rival of a clock that the quick search found is large enough for the same thumbnail.
_FOR_A_RIVAL = replace(
    _THOROUGH,
    thumbnail=_QUICK.thumbnail,
    ellipses=_QUICK.ellipses,
    least_promise=_QUICK.least_promise,
    tries=_QUICK.tries,
    beads=12,
)


class Candidate(NamedTuple):
    floor: Array
    """A rough homography from floor to image."""
    has_hole: bool
    """Whether it was found by the edge of the floor's own hole."""


def find_candidates(
    image: Image, *, quick: bool = False, known: Sequence[Array] = ()
) -> Iterator[Candidate]:
    """Rough floors, by the cheapest signs first. Each sign is sought only when it is asked for.

    `known` holds the floors of the clocks that have been read well. The caller adds to it between
    candidates, and nothing on those clocks is offered again. After one clock, the search glances
    round for a smaller one. It looks harder only for a rival: a clock that is about as large, or
    larger, and so may be the one that is meant.
    """

    def may_hide_a_rival() -> bool:
        return all(_leaves_room(floor, image.shape) for floor in known)

    thumbnail = _Thumbnail(image, _QUICK, known)
    yield from thumbnail.through_beads(_MANY_BEADS)
    yield from thumbnail.around_holes(_QUICK if may_hide_a_rival() else _GLANCE)
    if not known:
        yield from thumbnail.through_beads(_LEAST_BEADS)
    if quick or not may_hide_a_rival():
        return
    effort = _FOR_A_RIVAL if known else _THOROUGH
    thumbnail = _Thumbnail(image, effort, known)
    yield from thumbnail.through_beads(_MANY_BEADS)
    yield from thumbnail.around_holes(effort)
    yield from thumbnail.through_beads(_LEAST_BEADS)


def _leaves_room(floor: Array, shape: tuple[int, ...]) -> bool:
    """Whether a picture of this shape could hold a second clock that is alike in size."""
    ring = project(floor, _OUTLINE)
    first, last = ring.min(axis=0), ring.max(axis=0)
    margins = np.maximum(first, shape[1::-1] - last)
    return bool((margins > ALIKE_IN_SIZE * (last - first)).any())


class _Thumbnail:
    def __init__(self, image: Image, effort: _Effort, known: Sequence[Array]) -> None:
        self._effort, self._known = effort, known
        small, self._to_image = shrink(image, effort.thumbnail)
        self._grey = cv2.cvtColor(small, cv2.COLOR_BGR2GRAY)
        thin = np.ones((round(_THIN * effort.thumbnail) | 1,) * 2, np.uint8)
        self._sparkle = cv2.morphologyEx(self._grey, cv2.MORPH_TOPHAT, thin)
        # The discs of a known clock would take the places of another's among the beads.
        for floor in known:
            outline = project(np.linalg.inv(self._to_image) @ floor, BAND_RADIUS * _OUTLINE)
            left, top = outline.min(axis=0).clip(0).astype(int)
            right, bottom = outline.max(axis=0).clip(0).astype(int)
            self._sparkle[top:bottom, left:right] = 0
        beads = find_beads(self._sparkle, effort.bead_levels, effort.beads)
        self._bead_floors, self._discs = floors_through(beads)

    def through_beads(self, least_discs: float) -> Iterator[Candidate]:
        """The best floor on which that many beads are discs, and the next while they are clocks."""
        floors = self._to_image @ self._bead_floors
        self._discs *= self._is_wanted(floors)
        while self._discs.max(initial=0) >= least_discs:
            best, clocks = self._discs.argmax(), len(self._known)
            yield Candidate(floors[best], has_hole=False)
            self._discs[best] = 0
            self._discs *= len(self._known) > clocks and self._is_wanted(floors)

    def around_holes(self, effort: _Effort) -> Iterator[Candidate]:
        """The most promising floors whose hole is a dark ellipse of the picture."""
        ellipses = find_dark_ellipses(
            self._grey, effort.shapes, effort.least_score, effort.ellipses
        )
        if self._known and len(ellipses.scores):
            # Most are then the known clock's own hole and discs, which need not be probed.
            is_wanted = self._is_wanted(self._to_image @ _floors_around(*ellipses[1:]))
            ellipses = Ellipses(*(column[is_wanted] for column in ellipses))
        scores, centres, axes = ellipses
        if not len(scores):
            return
        turns = [turn(quarter * np.pi / 2)[:2, :2] for quarter in range(effort.quarters)]
        floors = np.concatenate([_floors_around(centres, axes @ each) for each in turns])
        promise = np.resize(scores, len(floors)) + self._log_sparkle(floors) @ _SPARKLE_WORTH
        floors = self._to_image @ floors
        hubs, sizes = floors[:, :2, 2], np.sqrt(np.linalg.det(floors))
        for _ in range(effort.tries):
            promise *= self._is_wanted(floors)
            if promise[best := promise.argmax()] < effort.least_promise:
                return
            yield Candidate(floors[best], has_hole=True)
            # The same hole is found at neighbouring sizes and places.
            near = np.hypot(*(hubs - hubs[best]).T) < 0.15 * sizes[best]
            promise[near & (np.abs(np.log(sizes / sizes[best])) < 0.2)] = 0

    def _is_wanted(self, floors: Array) -> Array:
        is_wanted = np.ones(len(floors), bool)
        for clock in self._known:
            is_wanted &= ~is_part_of(floors, clock)
            is_wanted &= size_of(floors) > self._effort.least_size * size_of(clock)
        return is_wanted

    def _log_sparkle(self, floors: Array) -> Array:
        """(floors, 3): over the hands and the discs, which have much, and the hole between."""
        seen = _PROBES @ floors.swapaxes(1, 2)
        probed = sample(self._sparkle, seen[..., :2] / seen[..., 2:])
        hands, hole, band = probed.reshape(len(floors), 3, -1).swapaxes(0, 1)
        levels = np.column_stack([hands.mean(axis=1), quantile(hole, 0.8), quantile(band, 0.9)])
        return np.log(levels + 2)


def _floors_around(centres: Array, axes: Array) -> Array:
    """The floors whose holes the game's camera would show as these ellipses."""
    lean = _RECESSION * HOLE_RADIUS
    # This keeps the unit circle in place, and moves its centre away as perspective does.
    recede = np.array([[np.sqrt(1 - lean**2), 0, 0], [0, 1, -lean], [0, -lean, 1]])
    ellipses = np.tile(np.eye(3), (len(centres), 1, 1))
    ellipses[:, :2, :2], ellipses[:, :2, 2] = axes, centres
    return ellipses @ recede @ np.diag([1 / HOLE_RADIUS, 1 / HOLE_RADIUS, 1])
