"""Where a clock might be, anywhere in a picture and at any size. There are two signs of one.

The dark hole in the middle of the floor is there whatever discs are left. But a camera that
exposes for the discs can lose the floor, and then what remains is a necklace of bright beads.
"""

from collections.abc import Iterator
from functools import cache
from itertools import combinations
from typing import NamedTuple

import cv2
import numpy as np

from ..arrays import Array, Image, quantile
from ..geometry import sample
from .ellipses import Ellipses, Sought, Thumbnail
from .reading import DISC_RADIUS, HOLE_RADIUS, on_floor, slot_bearings

# How much further the camera is from the far side of the ring than from its centre.
_RECESSION = 0.27

# As the game draws it, rolled each way, stretched wide, and squeezed. Real holes score 0.75 up.
_HOLES = Sought(
    radii=(7.0, 8.3, 9.9, 11.8),
    shapes=((0.68, 0), (0.68, -0.3), (0.68, 0.3), (0.52, 0), (0.9, 0)),
    bright=False,
    least_score=0.6,
    most=48,
)
# Added to a hole's score for each factor of e by which its surroundings stand out from it.
_CONTRAST_BONUS = 0.05
# With bonuses, a clock's hole scores about 1.5, or 1.2 in a poor photo; scenery about 1.1. The
# best ellipse is nearly always the clock, if there is one, so the next two have to earn a look.
_WORTH_A_LOOK = (1.14, 1.2, 1.2)
_CONVINCING = 1.3
# Homogeneous floor points: three circles each over the hands, the bare hole and the band.
_PROBE_RADII = np.array([0.15, 0.25, 0.35, 0.42, 0.49, 0.56, 0.85, 1, 1.15])
_PROBES = np.insert(on_floor(slot_bearings(28), _PROBE_RADII[:, None]).reshape(-1, 2), 2, 1, axis=1)

# Far discs are flat, and near ones round.
_BEADS = Sought(
    radii=(6.0, 7.6, 9.5), shapes=((0.6, 0), (0.9, 0)), bright=True, least_score=0.72, most=24
)
# Rings are tried through every three of this many of the best beads, at each height over width.
_ANCHORS, _SQUASHES = 10, np.array([0.62, 0.72, 0.92])
# With its glow, a disc is this much wider than its rim.
_GLOW = 1.25
# How far a bead may be off the ring, in ring radii, and off its due size, as a log ratio.
_OFF_RING, _OFF_SIZE = 0.09, 0.3
# Three beads make some ring in any picture. A fourth that fits, or the hub, seldom does.
_MIN_BEADS = 3.3


class Candidate(NamedTuple):
    floor: Array
    """A rough homography from floor to image."""
    has_hole: bool
    convincing: bool
    """Whether it is beyond what scenery ever scores."""


def find_candidates(image: Image) -> Iterator[Candidate]:
    """The likeliest first."""
    thumbnail = Thumbnail(image)
    yield from _around_holes(thumbnail.find(_HOLES), image)
    yield from _through_beads(thumbnail.find(_BEADS))


def _around_holes(holes: Ellipses, image: Image) -> Iterator[Candidate]:
    if not len(holes.scores):
        return
    floors = _floors_around(holes.centres, holes.axes, HOLE_RADIUS)
    scores, widths = holes.scores + _CONTRAST_BONUS * _contrast(image, floors), holes.widths
    for least in _WORTH_A_LOOK:
        if scores[best := scores.argmax()] < least:
            return
        yield Candidate(floors[best], has_hole=True, convincing=bool(scores[best] > _CONVINCING))
        near = np.hypot(*(holes.centres - holes.centres[best]).T) < 0.3 * widths[best]
        scores[near & (np.abs(np.log(widths / widths[best])) < 0.3)] = 0


def _through_beads(beads: Ellipses) -> Iterator[Candidate]:
    """The ring, if any, that the most beads lie on at the size that perspective gives them."""
    points, widths = beads.centres @ (1, 1j), beads.widths
    # One disc is often found at two neighbouring sizes.
    distinct = ~np.tril(np.abs(points[:, None] - points) < 0.7 * widths, -1).any(axis=1)
    points, widths = points[distinct], widths[distinct]
    if len(points) < _MIN_BEADS:
        return
    # Stretched upright, each ring is a circle. The axes below: squash, trio, bead.
    upright = points.real + 1j * points.imag / _SQUASHES[:, None]
    a, b, c = upright[:, _trios(min(len(points), _ANCHORS))].transpose(2, 0, 1)
    turn = (c - a) / (b - a)
    centres = a + (b - a) * (turn - np.abs(turn) ** 2) / (2j * turn.imag + 1e-9)
    radii = np.abs(a - centres)[..., None] + 1e-9
    seen = (upright[:, None] - centres[..., None]) / radii
    due = _GLOW * DISC_RADIUS * radii * np.maximum(1 + _RECESSION * seen.imag, 0.1)
    off_ring = np.minimum(np.abs(np.abs(seen) - 1), np.abs(seen + 1j * _RECESSION)) / _OFF_RING
    votes = np.maximum(1 - off_ring**2, 0) * (np.abs(np.log(widths / due)) < _OFF_SIZE)
    squash, trio = np.unravel_index(votes.sum(axis=-1).argmax(), centres.shape)
    if votes[squash, trio].sum() >= _MIN_BEADS:
        centre, stretch = centres[squash, trio], np.array([1, _SQUASHES[squash]])
        middle = np.array([[centre.real, centre.imag]]) * stretch
        floors = _floors_around(middle, np.diag(radii[squash, trio] * stretch)[None], 1)
        yield Candidate(floors[0], has_hole=False, convincing=False)


@cache
def _trios(count: int) -> Array:
    return np.array(list(combinations(range(count), 3)))


def _floors_around(centres: Array, axes: Array, radius: float) -> Array:
    """The floors whose circles of this radius the game's camera would show as these ellipses."""
    lean = _RECESSION * radius
    # This keeps the unit circle in place, and moves its centre away as perspective does.
    recede = np.array([[np.sqrt(1 - lean**2), 0, 0], [0, 1, -lean], [0, -lean, 1]])
    ellipses = np.tile(np.eye(3), (len(centres), 1, 1))
    ellipses[:, :2, :2], ellipses[:, :2, 2] = axes, centres
    return ellipses @ recede @ np.diag([1 / radius, 1 / radius, 1])


def _contrast(image: Image, floors: Array) -> Array:
    """The sum of three logs, each of a step in brightness over the hole's own unevenness.

    In a clock, the band is above the hole, the discs are above the band, and a hand is in the hole.
    """
    seen = _PROBES @ floors.swapaxes(1, 2)
    levels = cv2.cvtColor(sample(image, seen[..., :2] / seen[..., 2:]), cv2.COLOR_BGR2GRAY)
    # The axes: floor, circle, bearing.
    middle, hole, band = levels.reshape(len(floors), 3, 3, -1).astype(np.float32).swapaxes(0, 1)

    def level(values: Array, share: float) -> Array:
        return quantile(values.reshape(len(floors), -1), share)

    # Only nearby probes are compared, so that glare across the picture does not count.
    unevenness = (
        level(np.abs(hole - np.roll(hole, 2, axis=-1)), 0.6)
        + level(np.abs(hole[:, 0] - hole[:, 2]), 0.6)
    ) / 2
    steps = (
        level(quantile(band, 0.5, axis=1) - hole[:, 1], 0.5),
        level(band, 0.96) - level(band, 0.5),
        level(middle, 0.99) - level(hole, 0.5),
    )
    return np.log(np.maximum(steps, 1) / (unevenness + 2)).sum(axis=0)
