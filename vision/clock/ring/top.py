"""Which way slot A lies, before any disc is seen. The picture may be any way up.

The camera looks across the floor at A, so the perspective and the picture's own edges point at
it, unless the camera has moved round. The walkway marks it wherever the camera is.
"""

from functools import cache

import numpy as np

from ...arrays import Array, quantile
from ...geometry import project
from ..crop import Crop
from ..reading import bearing_of, on_floor, slot_bearings, wrapped

_BEARINGS = slot_bearings(180)
# The floor's far side is this far from where the camera looks, when a TV is seen at an angle.
_SKEW = np.radians(9)
# Each of these mixtures is pairs of a spread in degrees and a weight. The picture's top is this
# far from where the camera looks: in a screenshot, in a photo, and in one at any angle.
_ROLL = ((3, 1), (14, 0.2), (1000, 0.005))
# The camera looks this far from A: as in real frames, following the player, and moving round.
_ORBIT = ((4, 1), (8, 0.03), (60, 0.0003))
# These are the picture's top, right, bottom and left.
_EDGES = on_floor(slot_bearings(4))
# These are the odds that each is the true top.
_EDGE_ODDS = np.array([1, 0.05, 0.02, 0.05])
# A plain view of the walkway adds this to the log chance of the bearing that it leaves from.
_WALKWAY_WORTH = 6.0
# The walkway is probed at these radii, and these steps of bearing: left of it, on it, and right.
_WALKWAY_RADII = np.array([1.36, 1.44, 1.52, 1.6])
_ACROSS = np.array([-9, -7]), np.array([-2, 0, 2]), np.array([7, 9])
# It is plain if its log brightness stands out by this much. The real one's does by 0.7.
_PLAIN_STEP = 0.2
# The walkway is as grey as the band is at this radius.
_BARE_BAND = 1.2
# A beam or a nebula differs from that by more than this log brightness.
_UNLIKE_THE_BAND = 0.45


def top_prior(crop: Crop, floor: Array) -> Array:
    """The log chance, less a constant, that slot A is at each of many even bearings."""
    edges = bearing_of(project(np.linalg.inv(floor), floor[:2, 2] / floor[2, 2] + _EDGES))
    far = bearing_of(floor[2, :2] / floor[2, 2])
    gaze = _EDGE_ODDS @ _mixture(_BEARINGS - edges[:, None], _ROLL)
    gaze *= np.exp(-0.5 * (wrapped(_BEARINGS - far) / _SKEW) ** 2)
    return np.log(_orbits() @ gaze) + _WALKWAY_WORTH * _walkway(crop, floor)


def _mixture(angles: Array, parts: tuple[tuple[float, float], ...]) -> Array:
    degrees, (spreads, weights) = np.degrees(wrapped(angles))[..., None], np.transpose(parts)
    return np.exp(-0.5 * (degrees / spreads) ** 2) @ weights


@cache
def _orbits() -> Array:
    """The chance of each bearing for A, for each bearing that the camera looks along."""
    steps = np.arange(len(_BEARINGS))
    return _mixture(_BEARINGS, _ORBIT)[steps[:, None] - steps]


def _walkway(crop: Crop, floor: Array) -> Array:
    """From 0 to 1: how much a grey path, with space on both sides, leaves at each bearing."""
    points = on_floor(_BEARINGS[:, None], _WALKWAY_RADII)
    shade, shown = crop.as_shown(crop.shade, floor, points)
    shade[~shown] = np.nan
    left, inside, right = (
        shade[(np.arange(len(shade)) + steps[:, None]) % len(shade)] for steps in _ACROSS
    )
    ridges = inside.min(axis=0) - np.maximum(left.mean(axis=0), right.mean(axis=0))
    band = quantile(crop.at(crop.shade, floor, on_floor(_BEARINGS, _BARE_BAND)), 0.5)
    grey = np.abs(inside.mean(axis=0) - band) < _UNLIKE_THE_BAND
    plain = np.where(grey, np.clip(ridges / _PLAIN_STEP, 0, 1), 0)
    # The picture's edge may cut the walkway short. What is outside it is NaN.
    return np.nansum(plain, axis=1) / np.maximum(np.isfinite(ridges).sum(axis=1), 2)
