"""Fit the floor's homography to the ring as a whole: the hole's edge, the hub and every rim."""

from dataclasses import dataclass, field, replace

import cv2
import numpy as np

from ..arrays import Array
from .reading import DISC_RADIUS, HOLE_RADIUS, bearing_of, on_floor, slot_bearings
from .view import View

_RIM_RAYS = on_floor(slot_bearings(20))
_HOLE_RAYS = on_floor(slot_bearings(48))
# Along a ray, in ring radii: the step between samples, about a pixel and a half of the view.
_STEP = 0.0105
# A step in log brightness that is surely the hole's edge. Where the floor is lost, none is.
_CLEAR_EDGE = 0.12
# Further from a rim than this are the disc's other rings.
_MAX_RIM_REACH = 0.065
# In ring radii: how far a good point lies from its circle. Further ones count less and less.
_SCATTER = 0.012
# How much each unknown may change in one round before that costs as much as one bad point:
# the homography's six affine terms and two of perspective, the discs' radius and the hole's.
_FREEDOM = np.array([0.3, 0.3, 0.3, 0.3, 0.3, 0.3, 0.01, 0.01, 0.003, 0.003])


@dataclass(frozen=True, eq=False)
class Fit:
    floor: Array
    """The homography from floor to image."""
    bearings: Array = field(default_factory=lambda: np.empty(0))
    """Of the discs that are seen."""
    disc_radius: float = DISC_RADIUS
    hole_radius: float = HOLE_RADIUS


def refine(
    view: View, fit: Fit, *, reach: float, centres: Array | None = None, slide: bool = True
) -> Fit:
    """Look for each edge within `reach` ring radii of where it should be, and fit to them all.

    `centres` are floor points to look for the rims around, in place of the fit's own discs.
    With `slide`, each disc may move along the ring; without, the bearings are known.
    """
    if centres is None:
        centres = on_floor(fit.bearings)
    hole, hole_weights = _hole_edge(view, fit, _offsets(reach))
    # The hub's brightest ring is the size of a disc's, and pins down the perspective.
    circles = np.concatenate([centres, [(0, 0)]])
    rims, rim_weights = _rim_points(view, fit, circles, _offsets(min(reach, _MAX_RIM_REACH)))
    points = np.concatenate([hole, rims])
    weights = np.concatenate([hole_weights, rim_weights]) * view.shows(fit.floor, points)
    return _fitted(replace(fit, bearings=bearing_of(centres)), points, weights, slide=slide)


def _offsets(reach: float) -> Array:
    """Along a ray, with two samples to spare at each end for the edge filters."""
    half = round(reach / _STEP) + 2
    return np.arange(-half, half + 1) * _STEP


def _hole_edge(view: View, fit: Fit, offsets: Array) -> tuple[Array, Array]:
    """Where each ray from the centre steps from dark to grey, and how much to trust that."""
    rays = _HOLE_RAYS[:, None] * (fit.hole_radius + offsets)[:, None]
    # A disc may touch the hole, so the first step up wins over a greater one beyond it.
    shade = np.minimum.accumulate(view.at(view.shade, fit.floor, rays)[:, ::-1], axis=1)[:, ::-1]
    found, strength = _peaks(shade[:, 4:] - shade[:, :-4], offsets[2:-2])
    return _HOLE_RAYS * (fit.hole_radius + found)[:, None], np.minimum(
        strength / _CLEAR_EDGE, 1
    ) ** 2


def _rim_points(view: View, fit: Fit, centres: Array, offsets: Array) -> tuple[Array, Array]:
    """Where each ray from each centre crosses its bright rim, and how much to trust that."""
    rays = centres[:, None, None] + _RIM_RAYS[:, None] * (fit.disc_radius + offsets)[:, None]
    glow = view.at(view.glow, fit.floor, rays).reshape(-1, len(offsets))
    glow = cv2.GaussianBlur(glow, (3, 1), 0)
    found, strength = _peaks(glow[:, 2:-2] - (glow[:, 4:] + glow[:, :-4]) / 2, offsets[2:-2])
    points = centres[:, None] + _RIM_RAYS * (fit.disc_radius + found).reshape(len(centres), -1, 1)
    return points.reshape(-1, 2), _trust(strength.reshape(len(centres), -1)).ravel()


def _peaks(profiles: Array, offsets: Array) -> tuple[Array, Array]:
    """Each row's peak, with a lean towards the middle: its offset and its height."""
    favoured = np.maximum(profiles, 0) * (1 - 0.5 * (offsets / offsets[-1]) ** 2)
    around = np.clip(favoured.argmax(axis=1), 1, len(offsets) - 2) + np.arange(-1, 2)[:, None]
    before, peak, after = heights = favoured[np.arange(len(favoured)), around]
    shift = _STEP * (after - before) / (before + peak + after + 1e-6)
    return offsets[around[1]] + shift, heights.max(axis=0)


def _trust(strength: Array) -> Array:
    """From 0 to 1: an edge as strong as usual for its circle counts in full, a flare no more."""
    usual = strength.sum(axis=-1, keepdims=True) / strength.shape[-1]
    return np.minimum(strength / (usual + 1e-6), 1)


def _fitted(fit: Fit, points: Array, weights: Array, *, slide: bool) -> Fit:
    """Move the floor so that its points lie on their circles: the hole's, each rim's, the hub's.

    The distances are linearised once, and solved a few times with outliers counting ever less.
    """
    count = len(fit.bearings)
    disc = np.repeat(np.arange(-1, count + 1), [len(_HOLE_RAYS)] + [len(_RIM_RAYS)] * (count + 1))
    on_hole = disc < 0
    centres = np.concatenate([on_floor(fit.bearings), [(0, 0)]])[disc]
    distances = np.hypot(*(points - centres).T) + 1e-9
    errors = distances - np.where(on_hole, fit.hole_radius, fit.disc_radius)

    (x, y), (nx, ny) = points.T, (points - centres).T / distances
    outward = nx * x + ny * y
    homography = [nx * x, nx * y, nx, ny * x, ny * y, ny, -outward * x, -outward * y]
    along_ring = (nx * centres[:, 1] - ny * centres[:, 0]) * slide
    sliding = along_ring * (disc == np.arange(count)[:, None])
    slopes = np.concatenate([homography, [on_hole - 1.0, -1.0 * on_hole], sliding])

    stiffness = (_SCATTER / np.concatenate([_FREEDOM, np.full(count, _FREEDOM[0])])) ** 2
    strain, change = np.zeros((2, len(stiffness)))
    strain[8:10] = fit.disc_radius - DISC_RADIUS, fit.hole_radius - HOLE_RADIUS
    springs, pull = np.diag(stiffness), stiffness * strain
    for scatter in (5 * _SCATTER, 2 * _SCATTER, _SCATTER):
        weighted = slopes * (weights / (1 + ((errors + change @ slopes) / scatter) ** 2))
        change = -np.linalg.solve(weighted @ slopes.T + springs, weighted @ errors + pull)
    floor = fit.floor @ np.linalg.inv(np.eye(3) + np.append(change[:8], 0).reshape(3, 3))
    radii = fit.disc_radius + change[8], fit.hole_radius + change[9]
    return Fit(floor / floor[2, 2], fit.bearings + change[10:], *radii)
