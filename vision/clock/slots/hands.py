"""Which way the gold hands point."""

import cv2
import numpy as np

from ...arrays import Array, quantile
from ..crop import Crop
from ..reading import on_floor, slot_bearings, wrapped
from .light import Light

HAND_BEARINGS = slot_bearings(144)
# A hand runs from the pivot to 0.53 ring radii. The player may burn as white, but is not as long.
_RADII = np.linspace(0.04, 0.46, 16)
# The pivot may be this many ring radii from where it was fitted, so each ray has two twins.
_SLACK = 0.018
_RAYS = on_floor(
    HAND_BEARINGS[:, None] + np.multiply.outer([0, -1, 1], _SLACK / _RADII)[:, None], _RADII
).astype(np.float32)
# Light that spans this many bearings, a sixth of a turn, is a reflection or a beam and no hand.
_WIDER_THAN_A_HAND = 25
# Over this range of the hole's own colour, as a share of the contrast, colour ceases to count.
_FRINGES = (0.02, 0.06)
# A hand is pierced, so only this share of its length has to be gold.
_SOLID = 0.8
# A hand is at least this much brighter than the hole, as a share of the picture's contrast.
_MIN_GOLD = 0.13
# A streak is a second hand if it has this share of the brightest one's gold.
_SURELY_A_HAND = 0.55
# It is nothing if it has less than this share.
_SURELY_NOT = 0.36
# This angle is more than a hand's half width, and less than that between two of thirteen slots.
_HAND_SPREAD = np.radians(17)


def find_hands(crop: Crop, floor: Array, light: Light) -> Array:
    """The bearings of the hands: two, one where they coincide, or none if they are unclear."""
    gold = _gold(crop, floor, light)
    solid = _solid(gold)
    # The broad head gives the truest bearing, being furthest from the pivot.
    head = gold[0][:, _RADII > 0.3].mean(axis=1)
    first = _middle_of_head(head, HAND_BEARINGS.item(solid.argmax()))
    others = solid * (np.abs(wrapped(HAND_BEARINGS - first)) > _HAND_SPREAD)
    share = others.max() / max(solid.max(), 1e-6)
    if solid.max() < _MIN_GOLD or _SURELY_NOT < share < _SURELY_A_HAND:
        return np.empty(0)
    if share <= _SURELY_NOT:
        return np.array([first])
    return np.array([first, _middle_of_head(head, HAND_BEARINGS.item(others.argmax()))])


def hand_strengths(crop: Crop, floor: Array, light: Light) -> Array:
    """How bright a hand lies along each of `HAND_BEARINGS`, as a share of the contrast."""
    return _solid(_gold(crop, floor, light))


def _solid(gold: Array) -> Array:
    return quantile(gold.max(axis=0), 1 - _SOLID)


def _gold(crop: Crop, floor: Array, light: Light) -> Array:
    """The rays' gold above any veil on them, as a share of the picture's contrast."""
    rays = np.moveaxis(crop.at(crop.colour, floor, _RAYS), -1, 0)
    blue, green, red = map(np.multiply, rays, (light.gains / light.contrast).tolist())
    # Moire paints the hole in bands of which some are gold, but leaves its brightness even.
    tints = (red - green)[0, ::2, ::2].ravel()
    fringes = quantile(np.abs(tints - quantile(tints, 0.5)), 0.5)
    if paling := float(np.interp(fringes, _FRINGES, (0, 1))):
        grey = (blue + green + red) / 3
        blue, green, red = (each + paling * (grey - each) for each in (blue, green, red))
    # Red and blue are treated alike, since they may be swapped. Yellow counts in full, the grey
    # of a picture with no colour by half, and the player's pink and brown hardly at all.
    more, less = np.maximum(red, blue), np.minimum(red, blue)
    gold = np.minimum(more, 1.5 * green - 0.5 * more) - 0.5 * less
    margin = _WIDER_THAN_A_HAND
    around = np.concatenate([gold[0, -margin:], gold[0], gold[0, :margin]])
    veil = cv2.morphologyEx(around, cv2.MORPH_OPEN, np.ones((margin, 1), np.uint8))
    # The hands meet near the pivot and are wide there, so the veil is taken from further out.
    veil = np.minimum(
        veil[margin:-margin], veil[margin:-margin, _RADII > 0.25].max(axis=1)[:, None]
    )
    return np.maximum(gold - veil, 0)


def _middle_of_head(head: Array, bearing: float) -> float:
    for _ in range(3):
        offsets = wrapped(HAND_BEARINGS - bearing)
        weights = head**2 * (np.abs(offsets) < 0.75 * _HAND_SPREAD) + 1e-9
        bearing += weights @ offsets / weights.sum()
    return bearing
