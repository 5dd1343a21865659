"""Digits whose rim is missing or burnt out, and the traces of cleared ones.

The network looks at tiles all round the band, and says where in each it sees a disc.
"""

import numpy as np

from ...arrays import Array
from ..crop import Crop
from ..reading import DISC_RADIUS, LEAST_SPACING, on_floor, slot_bearings, spaced_out, wrapped
from ..slots.light import Light
from ..slots.network import Content, run_network
from ..slots.tiles import cut_tiles, tile_axes

# No disc is more than half of its radius from one of these bearings.
_BEARINGS = slot_bearings(30)
# A tile with a smaller chance than this of showing a digit is passed over.
_LEAST_CHANCE = 0.4
# These bearings are a golden angle apart, so they cannot all fall between the discs of a ring.
_FEW_BEARINGS = np.arange(5) * 2.4
# Scenery seldom shows as many rims as this.
MANY_RIMS = 3


def shows_a_band(crop: Crop, floor: Array, light: Light, rims: Array) -> bool:
    """Whether this could be the clock's floor. A few tiles spare most scenery the whole search."""
    if len(rims) >= MANY_RIMS:
        return True
    bearings = np.append(rims, _FEW_BEARINGS)[: len(_FEW_BEARINGS)]
    chances = run_network(cut_tiles(crop, floor, light, bearings).pixels).chances
    return bool(chances[:, Content.OTHER].min() < 1 - _LEAST_CHANCE)


def find_numerals(crop: Crop, floor: Array, light: Light, rims: Array) -> tuple[Array, Array]:
    """The floor points of digits away from the `rims`' bearings, and each one's chance."""
    free = _BEARINGS[(np.abs(wrapped(_BEARINGS[:, None] - rims)) > LEAST_SPACING).all(axis=1)]
    if not len(free):
        return np.empty((0, 2)), np.empty(0)
    outputs = run_network(cut_tiles(crop, floor, light, free).pixels)
    points = on_floor(free) + DISC_RADIUS * (outputs.offsets[:, None] @ tile_axes(free))[:, 0]
    # Two tiles often see one disc, and the nearer sees it better.
    chances = outputs.has_digit
    found = np.argsort(0.2 * np.linalg.norm(outputs.offsets, axis=1) - chances)
    found = found[chances[found] > _LEAST_CHANCE]
    kept = found[spaced_out(points[found])]
    return points[kept], chances[kept]
