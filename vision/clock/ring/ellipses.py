"""Dark ellipses of any size in a thumbnail.

Only the direction of an edge counts, not its contrast, so no threshold depends on the exposure.
"""

from functools import cache
from typing import NamedTuple

import cv2
import numpy as np

from ...arrays import Array
from ...geometry import turn
from .votes import FULL_VOTE, VOTERS, VoteMaps, ellipse_voters

# Each is an ellipse's height over its width, and its roll in radians.
Shapes = tuple[tuple[float, float], ...]

# These half widths, in pixels, are sought at each level of a pyramid that halves at every step.
_RADII = (7.0, 8.3, 9.9, 11.8)
# An edge weaker than this is mostly noise, and votes less. A step of one grey level gives 4.
_FAINT_EDGE = 5.0
# Small ellipses arise by chance more often, so each doubling of size adds this to a score.
_SIZE_BONUS = 0.05
_GUTTER = 4


class Ellipses(NamedTuple):
    """The best first."""

    scores: Array
    centres: Array
    axes: Array
    """Each is 2x2, and makes the ellipse of a unit circle."""


def find_dark_ellipses(grey: Array, shapes: Shapes, least_score: float, most: int) -> Ellipses:
    """A perfect ellipse scores 1."""
    atlas, corners, level_at = _pyramid_atlas(grey)
    vote_maps, (axes, outlines) = _edge_votes(atlas), _outlines(shapes)
    best = vote_maps.best(outlines)
    peaks = best == cv2.dilate(best, np.ones((5, 5), np.uint8))
    peaks &= best >= round(least_score * VOTERS * FULL_VOTE)
    y, x = np.divmod(np.flatnonzero(peaks), best.shape[1])
    scores = best[y, x] / (VOTERS * FULL_VOTE) + _SIZE_BONUS * level_at[y, x]
    kept = np.argsort(-scores)[:most]
    x, y = x[kept], y[kept]
    levels = level_at[y, x]
    scales = 2.0 ** levels[:, None]
    centres = (np.column_stack([x, y]) - corners[levels]) * scales
    winners = vote_maps.winners(outlines, x, y)
    return Ellipses(scores[kept], centres, axes[winners] * scales[..., None])


@cache
def _outlines(shapes: Shapes) -> tuple[Array, Array]:
    """The axes and the voters of each shape at each radius."""
    units = [turn(roll)[:2, :2] * (1, tall) for tall, roll in shapes]
    axes = np.multiply.outer(_RADII, units).reshape(-1, 2, 2)
    return axes, ellipse_voters(axes)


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


def _edge_votes(grey: Array) -> VoteMaps:
    dx, dy = cv2.spatialGradient(grey)
    strength = cv2.magnitude(dx.astype(np.float32), dy.astype(np.float32)) + _FAINT_EDGE
    facing = [
        cv2.divide(along, strength, scale=FULL_VOTE * unit, dtype=cv2.CV_8S)
        for along, unit in ((dx, 1), (dx + dy, 0.707), (dy, 1), (dy - dx, 0.707))
    ]
    return VoteMaps(facing + [-votes for votes in facing], round(_RADII[-1]))
