"""Which way the gold hands point."""

import numpy as np

from ..arrays import Array, quantile
from .reading import on_floor, slot_bearings, wrapped
from .tiles import Tiles
from .view import View

_BEARINGS = slot_bearings(144)
# A hand runs from the pivot to 0.53 ring radii, and the player never covers the whole of that.
_RADII = np.linspace(0.1, 0.46, 16)
# In ring radii: the pivot is found only this exactly, so each ray has a twin on either side.
_SLACK = 0.018
_RAYS = on_floor(
    _BEARINGS[:, None] + np.multiply.outer([0, -1, 1], _SLACK / _RADII)[:, None], _RADII
)
# A hand is pierced, so only this share of its length has to be gold.
_SOLID = 0.7
# Of the picture's contrast.
_MIN_GOLD = 0.13
# A second streak is a hand above the first share of the brighter one, and nothing below the other.
_SURELY_A_HAND, _SURELY_NOT = 0.55, 0.36
# More than a hand's half width, less than the angle between two of thirteen slots.
_HAND_SPREAD = np.radians(17)


def find_hands(view: View, floor: Array, tiles: Tiles) -> Array:
    """The bearings of the hands: two, one where they coincide, or none if they are unclear."""
    blue, green, red = np.moveaxis(view.at(view.colour, floor, _RAYS) - tiles.hole, -1, 0)
    # Yellow counts, and the pink and brown of the player hardly do.
    gold = (
        np.maximum(np.minimum(red, 1.5 * green - 0.5 * red) - 0.5 * np.maximum(blue, 0), 0)
        / tiles.contrast
    )
    solid = quantile(gold.max(axis=0), 1 - _SOLID)
    # The broad head gives the truest bearing, being furthest from the pivot.
    head = gold[0][:, _RADII > 0.3].mean(axis=1)
    first = _middle_of_head(head, _BEARINGS.item(solid.argmax()))
    others = solid * (np.abs(wrapped(_BEARINGS - first)) > _HAND_SPREAD)
    share = others.max() / max(solid.max(), 1e-6)
    if solid.max() < _MIN_GOLD or _SURELY_NOT < share < _SURELY_A_HAND:
        return np.empty(0)
    if share <= _SURELY_NOT:
        return np.array([first])
    return np.array([first, _middle_of_head(head, _BEARINGS.item(others.argmax()))])


def _middle_of_head(head: Array, bearing: float) -> float:
    for _ in range(3):
        offsets = wrapped(_BEARINGS - bearing)
        weights = head**2 * (np.abs(offsets) < 0.75 * _HAND_SPREAD) + 1e-9
        bearing += weights @ offsets / weights.sum()
    return bearing
