"""Where a clock might be: dark ellipses, like the hole in the middle of its floor.

The hole is there at every size, whatever discs are left, and shows in a thumbnail. Only the
direction of its edge counts, not the contrast, so no threshold depends on the exposure.
"""

from functools import cache

import cv2
import numpy as np

from ..arrays import Array, Image
from ..geometry import sample, shrink, turn
from .reading import on_floor, slot_bearings
from .votes import FULL_VOTE, VOTERS, Ballot, Voter, ellipse_voters

# In ring radii, measured on real frames.
HOLE_RADIUS = 0.72
# How much further the camera is from the far side of the ring than from its centre.
RECESSION = 0.27

# With the radii below, this finds a ring down to a twentieth of the picture's width.
_THUMBNAIL = 320
# Half widths, in pixels, sought at each level of a pyramid that halves at every step.
_RADII = (7.0, 8.3, 9.9, 11.8)
# Height over width, and roll: as the game draws it, rolled, stretched wide, and squeezed.
_SHAPES = ((0.68, 0.0), (0.68, -0.3), (0.68, 0.3), (0.52, 0.0), (0.9, 0.0))
# Sobel units: a step of two grey levels. A weaker edge is mostly noise, and votes less.
_FAINT_EDGE = 8.0
# Of a perfect ellipse's score. Real holes reach 0.75.
_MIN_SCORE = 0.6
# Small ellipses arise by chance more often, so each doubling of size is worth this much.
_SIZE_BONUS = 0.05
# The same for each factor of e by which the surroundings stand out from the hole.
_CONTRAST_BONUS = 0.05
_SHORTLIST = 60


def find_holes(image: Image, most: int) -> list[Array]:
    """Rough homographies from floor to image, likeliest first."""
    thumbnail, to_image = shrink(image, _THUMBNAIL)
    grey = cv2.cvtColor(thumbnail, cv2.COLOR_BGR2GRAY)
    scores, centres, axes = _over_pyramid(grey)
    if not len(scores):
        return []
    widths = np.linalg.norm(axes[..., 0], axis=-1)
    scores = scores + _SIZE_BONUS * np.log2(widths)
    shortlist = np.argsort(-scores)[:_SHORTLIST]
    centres, widths = centres[shortlist], widths[shortlist]
    floors = _floors_around(centres, axes[shortlist])
    scores = scores[shortlist] + _CONTRAST_BONUS * _contrast(grey, floors)

    holes = []
    while len(holes) < most and scores.max() > 0:
        best = scores.argmax()
        holes.append(to_image @ floors[best])
        near = np.linalg.norm(centres - centres[best], axis=1) < 0.3 * widths[best]
        scores[near & (np.abs(np.log(widths / widths[best])) < 0.3)] = 0
    return holes


def _over_pyramid(grey: Array) -> tuple[Array, Array, Array]:
    scores, centres, axes = _dark_ellipses(grey)
    if min(grey.shape) < 3 * _RADII[0]:
        return scores, centres, axes
    more_scores, more_centres, more_axes = _over_pyramid(cv2.pyrDown(grey))
    return np.r_[scores, more_scores], np.r_[centres, 2 * more_centres], np.r_[axes, 2 * more_axes]


def _dark_ellipses(grey: Array) -> tuple[Array, Array, Array]:
    """The score, centre and 2x2 axes of each, at one level of the pyramid."""
    dx, dy = cv2.Sobel(grey, cv2.CV_32F, 1, 0), cv2.Sobel(grey, cv2.CV_32F, 0, 1)
    strength = cv2.magnitude(dx, dy) + _FAINT_EDGE
    facing = [
        cv2.divide(along, strength, scale=FULL_VOTE, dtype=cv2.CV_8S)
        for along in (dx, (dx + dy) * 0.707, dy, (dy - dx) * 0.707)
    ]
    axes, outlines = _ellipses()
    totals = Ballot(facing + [-votes for votes in facing], round(_RADII[-1])).count(outlines)
    best = np.maximum(totals.max(axis=0), 0).view(np.uint8)
    peaks = best == cv2.dilate(best, np.ones((5, 5), np.uint8))
    y, x = np.nonzero(peaks & (best >= _MIN_SCORE * VOTERS * FULL_VOTE))
    scores = best[y, x] / (VOTERS * FULL_VOTE)
    return scores, np.column_stack([x, y]), axes[totals[:, y, x].argmax(axis=0)]


@cache
def _ellipses() -> tuple[Array, list[list[Voter]]]:
    axes = [turn(roll)[:2, :2] * (size, size * tall) for size in _RADII for tall, roll in _SHAPES]
    return np.array(axes), [ellipse_voters(one) for one in axes]


def _floors_around(centres: Array, axes: Array) -> Array:
    """The floors whose holes the game's camera would show as these ellipses."""
    lean = RECESSION * HOLE_RADIUS
    # This keeps the unit circle in place, and moves its centre away as perspective does.
    recede = np.array([[np.sqrt(1 - lean**2), 0, 0], [0, 1, -lean], [0, -lean, 1]])
    ellipses = np.tile(np.eye(3), (len(centres), 1, 1))
    ellipses[:, :2, :2], ellipses[:, :2, 2] = axes, centres
    return ellipses @ recede @ np.diag([1 / HOLE_RADIUS, 1 / HOLE_RADIUS, 1])


def _contrast(grey: Array, floors: Array) -> Array:
    """Log of how far the band is above each hole, and the discs above the band, in hole noise."""
    probes = on_floor(slot_bearings(24), np.array([[0.4], [0.48], [0.56], [0.85], [1], [1.15]]))
    seen = np.column_stack([probes.reshape(-1, 2), np.ones(probes.size // 2)]) @ floors.swapaxes(
        1, 2
    )
    levels = sample(grey, seen[..., :2] / seen[..., 2:]).reshape(len(floors), 2, -1)
    hole, band = np.sort(levels).astype(float).transpose(1, 2, 0)
    quarter = len(hole) // 4
    noise = hole[3 * quarter] - hole[quarter] + 2
    steps = band[2 * quarter] - hole[2 * quarter], band[-4] - band[2 * quarter]
    return np.log(np.maximum(steps, 1) / noise).sum(axis=0)
