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
_SHORTLIST = 48
# With bonuses, a clock's hole scores about 1.5, or 1.05 in a poor photo; scenery up to 1.2. The
# best ellipse is nearly always the clock, if there is one, so the next two have to earn a look.
_WORTH_A_LOOK = (0.93, 1.1, 1.1)
_GUTTER = 4
# Homogeneous floor points: three circles each over the hands, the bare hole and the band.
_PROBE_RADII = np.array([0.15, 0.25, 0.35, 0.42, 0.49, 0.56, 0.85, 1, 1.15])
_PROBES = np.insert(on_floor(slot_bearings(28), _PROBE_RADII[:, None]).reshape(-1, 2), 2, 1, axis=1)


def find_holes(image: Image) -> list[Array]:
    """Rough homographies from floor to image, likeliest first."""
    thumbnail, to_image = shrink(image, _THUMBNAIL)
    scores, centres, axes = _dark_ellipses(cv2.cvtColor(thumbnail, cv2.COLOR_BGR2GRAY))
    if not len(scores):
        return []
    widths = np.hypot(*axes[..., 0].T)
    floors = to_image @ _floors_around(centres, axes)
    scores += _CONTRAST_BONUS * _contrast(image, floors)
    holes = []
    for least in _WORTH_A_LOOK:
        if scores[best := scores.argmax()] < least:
            break
        holes.append(floors[best])
        near = np.hypot(*(centres - centres[best]).T) < 0.3 * widths[best]
        scores[near & (np.abs(np.log(widths / widths[best])) < 0.3)] = 0
    return holes


def _dark_ellipses(grey: Array) -> tuple[Array, Array, Array]:
    """A shortlist of the best at every size: the score, centre and 2x2 axes of each."""
    atlas, corners, level_at = _pyramid_atlas(grey)
    ballot, (axes, outlines) = _edge_votes(atlas), _ellipses()
    best = ballot.best(outlines)
    peaks = best == cv2.dilate(best, np.ones((5, 5), np.uint8))
    peaks &= best >= round(_MIN_SCORE * VOTERS * FULL_VOTE)
    y, x = np.divmod(np.flatnonzero(peaks), atlas.shape[1])
    scores = best[y, x] / (VOTERS * FULL_VOTE) + _SIZE_BONUS * level_at[y, x]
    shortlist = np.argsort(-scores)[:_SHORTLIST]
    x, y = x[shortlist], y[shortlist]
    scales = 2.0 ** level_at[y, x][:, None]
    centres = (np.column_stack([x, y]) - corners[level_at[y, x]]) * scales
    return scores[shortlist], centres, axes[ballot.winners(outlines, x, y)] * scales[..., None]


def _pyramid_atlas(grey: Array) -> tuple[Array, Array, Array]:
    """The picture, with its half, its quarter and so on stacked beside it.

    One search of this costs far fewer calls than a search of each. Also returned: each level's
    top left corner, and the level at each pixel.
    """
    height, width = grey.shape
    atlas = np.zeros((height, width + (width + 1) // 2 + _GUTTER), np.uint8)
    level_at, corners = np.zeros_like(atlas), [(0, 0)]
    while True:
        left, top = corners[-1]
        rest = atlas[top:, left:]
        spare_rows, spare_columns = np.subtract(rest.shape, grey.shape).tolist()
        rest[:] = cv2.copyMakeBorder(grey, 0, spare_rows, 0, spare_columns, cv2.BORDER_REPLICATE)
        level_at[top:, left:] = len(corners) - 1
        corner = (left, top + len(grey) + 1) if left else (width + _GUTTER, 0)
        grey = cv2.pyrDown(grey)
        if min(grey.shape) < 1.5 * _RADII[0] or corner[1] + len(grey) > height:
            return atlas, np.array(corners), level_at
        corners.append(corner)


def _edge_votes(grey: Array) -> Ballot:
    dx, dy = cv2.spatialGradient(grey)
    strength = cv2.magnitude(dx.astype(np.float32), dy.astype(np.float32)) + _FAINT_EDGE
    facing = [
        cv2.divide(along, strength, scale=FULL_VOTE * unit, dtype=cv2.CV_8S)
        for along, unit in ((dx, 1), (dx + dy, 0.707), (dy, 1), (dy - dx, 0.707))
    ]
    return Ballot(facing + [-votes for votes in facing], round(_RADII[-1]))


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


def _contrast(image: Image, floors: Array) -> Array:
    """The sum of three logs, each of a step in brightness over the hole's own unevenness.

    In a clock, the band is above the hole, the discs are above the band, and a hand is in the hole.
    """
    seen = _PROBES @ floors.swapaxes(1, 2)
    levels = cv2.cvtColor(sample(image, seen[..., :2] / seen[..., 2:]), cv2.COLOR_BGR2GRAY)
    middle, hole, band = (
        np.sort(levels.reshape(len(floors), 3, -1)).astype(float).transpose(1, 2, 0)
    )
    quarter = len(hole) // 4
    dark, grey = hole[2 * quarter], band[2 * quarter]
    steps = grey - dark, band[-4] - grey, middle[-2] - dark
    return np.log(np.maximum(steps, 1) / (hole[3 * quarter] - hole[quarter] + 2)).sum(axis=0)
