"""What training does to a tile each time that it shows it: shifts, tints, fringes and marks."""

import cv2
import numpy as np
from numpy.random import Generator

from samples.colours import hue_turn
from samples.paint import fading
from tokivision.vision.arrays import Array
from tokivision.vision.clock.slots.network import Content, Oddity
from tokivision.vision.clock.slots.tiles import TILE_SIZE, TILE_STEP

from .clutter import HIDDEN
from .tiles import MARGIN, MARKED, Labelled

# These shares of the tiles are mirrored, have red and blue swapped, or have their hues turned.
_ODD = (0.07, 0.05, 0.035)
# This share has coloured fringes over it.
_FRINGED = 0.25
# This share has a doodle on it.
_DOODLED = 0.36
# A slot with no digit shows something else once a doodle hides this share of its middle.
_NO_LONGER_BARE = 0.12
_PLACES = (
    np.indices((TILE_SIZE, TILE_SIZE)).T.astype(np.float32) - TILE_SIZE / 2 + 0.5
) * TILE_STEP
# A digit's strokes lie within this part of a tile.
_MIDDLE = np.linalg.norm(_PLACES, axis=-1) < 0.8


def varied(rng: Generator, tiles: Labelled, doodles: Array) -> Labelled:
    """Each tile shifted, tinted and cropped to size, and some of them made odd or marked."""
    count = len(tiles.pixels)
    added = rng.random((count, len(Oddity))) < _ODD
    added[:, Oddity.SWAPPED] &= ~added[:, Oddity.MISCOLOURED]
    corners = rng.integers(0, 2 * MARGIN + 1, (count, 2))
    offsets = tiles.offsets - (corners - MARGIN) * TILE_STEP
    offsets[added[:, Oddity.MIRRORED], 0] *= -1
    pixels, hidden = np.empty((count, TILE_SIZE, TILE_SIZE, 3), np.float32), np.zeros(count)
    for row, ((x, y), (mirrored, swapped, miscoloured), (black, white)) in enumerate(
        zip(corners.tolist(), added.tolist(), tiles.levels.tolist(), strict=True)
    ):
        tile = tiles.pixels[row, y : y + TILE_SIZE, x : x + TILE_SIZE].astype(np.float32)
        # Turning the hues leaves the floor and the white of the rim as they were. Fringes do not.
        tint = hue_turn(rng.uniform(45, 315) if miscoloured else rng.normal(0, 5))
        tint = tint @ fading(rng.uniform(0.75, 1.2)) * rng.uniform(0.9, 1.1)
        tile = cv2.transform(tile, np.ascontiguousarray(tint[::-1] if swapped else tint))
        if rng.random() < _FRINGED:
            tile = np.clip(_fringed(rng, tile, black), black, 1.1 * white)
        if rng.random() < _DOODLED:
            # A mark that was on the screen before it was filmed is no brighter than the discs.
            ink_range = min(white, rng.uniform(0.9, 3)) - black
            doodle = doodles[rng.integers(len(doodles))] / np.float32(255)
            tile += (black - tile) * doodle[..., 3:] + ink_range * doodle[..., :3]
            hidden[row] = doodle[_MIDDLE, 3].mean()
        pixels[row] = cv2.flip(tile, 1) if mirrored else tile
    is_lost = hidden > np.where(tiles.contents < Content.BARE, HIDDEN, _NO_LONGER_BARE)
    return tiles._replace(
        pixels=pixels,
        contents=np.where(is_lost, Content.OTHER, tiles.contents),
        oddities=tiles.oddities | added,
        offsets=offsets,
        marked=tiles.marked | (hidden > MARKED),
    )


def _fringed(rng: Generator, tile: Array, black: float) -> Array:
    """Under bands of colour, from narrower than a digit to so wide that they are a plain tint."""
    angle, frequency = rng.uniform(0, 7), 9 * rng.random() ** 2
    phases = _PLACES @ np.array([np.cos(angle), np.sin(angle)], np.float32) * frequency
    lags = rng.uniform(0, 7) + (rng.uniform(0, 7, 3), rng.permutation(3) * 2.1)[rng.integers(2)]
    waves = np.sin(phases[..., None] + lags.astype(np.float32))
    # The bands scale the screen's light, and may lie on its glare too.
    glare = max(rng.uniform(-0.4, 0.4), 0)
    return tile + rng.uniform(0.04, 0.36) * waves * (tile - black + glare) / (1 + glare)
