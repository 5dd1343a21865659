"""Each slot cut out of the picture, seen from above and upright, in a standard light."""

from functools import cache
from typing import NamedTuple

import cv2
import numpy as np

from ...arrays import Array, quantile
from ..crop import Crop
from ..reading import DISC_RADIUS, on_floor
from .light import Light
from .network import Content

TILE_SIZE = 36
# A tile's pixel is this many disc radii wide. The tile then takes in both edges of the band.
TILE_STEP = 0.088
# Above this grey level, green has reached the camera's ceiling, give or take the noise.
CEILING = 238
# Below this grey level, a pixel is black and an edge is not seen.
_BLACK = 3
# A slot with this share of black has no disc, though the player may stand on it.
_ALL_BLACK = 0.8
# Less of a disc than this cannot be read, nor be seen to be missing.
_LEAST_SHOWN = 0.5


class Tiles(NamedTuple):
    pixels: Array
    """(tiles, size, size, 3): BGR with no cast, from 0 for the band to 1 for the highlights."""
    shown: Array
    """(tiles,): the share of each disc that is in the picture. The rest has the band's colour."""
    burnt: Array
    """(tiles,): the share of each disc that the camera has burnt out."""
    crushed: Array
    """(tiles,): the share of each disc that is black, if the picture has lost all of its floor."""

    def known(self, chances: Array) -> Array:
        """The network's chances, but for the tiles that it cannot judge alone."""
        certain = np.eye(chances.shape[1])
        # Where the floor is lost in crushed blacks, nothing tells a bare slot from a cover.
        chances = np.where(self.crushed[:, None] > _ALL_BLACK, certain[Content.BARE], chances)
        return np.where(self.shown[:, None] < _LEAST_SHOWN, certain[Content.OTHER], chances)


def cut_tiles(
    crop: Crop, floor: Array, light: Light, bearings: Array, size: int = TILE_SIZE
) -> Tiles:
    """The tiles at these bearings, whether or not a disc is there."""
    top_tile, in_disc = _top_tile(size)
    points = top_tile @ tile_axes(bearings)
    levels = np.column_stack([np.diag(light.gains), np.full(3, -light.band)]) / light.contrast
    seen, shown = crop.as_shown(crop.colour, floor, points)
    pixels = cv2.transform(seen, levels)
    if not shown.all():
        pixels[~shown] = 0
    black = (seen[..., 1] < _BLACK) & (quantile(light.steps, 0.7) < _BLACK)
    shares = (each @ in_disc for each in (shown, seen[..., 1] > CEILING, black))
    return Tiles(pixels.reshape(-1, size, size, 3), *shares)


@cache
def _top_tile(size: int) -> tuple[Array, Array]:
    """Each pixel's place on the floor in slot A's tile, and its share of the disc."""
    steps = (np.arange(size, dtype=np.float32) - (size - 1) / 2) * TILE_STEP
    square = np.stack(np.meshgrid(steps, steps), axis=-1).reshape(-1, 2)
    in_disc = (np.hypot(*square.T) < 1).astype(np.float32)
    return square * DISC_RADIUS - np.array([0, 1], np.float32), in_disc / in_disc.sum()


def tile_axes(bearings: Array) -> Array:
    """(tiles, 2, 2): the directions on the floor of each tile's x and y."""
    axes = np.stack([on_floor(bearings + np.pi / 2), -on_floor(bearings)], axis=1)
    return axes.astype(np.float32)
