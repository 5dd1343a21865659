"""Whether a slot has been cleared, as against covered by something that is not the floor."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from ..arrays import Array, quantile
from .evidence import Evidence, brightest
from .reading import on_floor, slot_bearings
from .tiles import FLAT, TILE_RADII, TILE_REACH, TILE_SIZE, Tiles

# Shares of the picture's contrast. Bare floor stays within the first, a rim exceeds the second,
# and the third is mere noise.
_BARE = 0.13
_LIT = 0.16
_NOISE = 0.03
# Every digit crosses the middle of its disc, with at least this share of the contrast.
_MIN_INK = 0.085
# Neighbours light up to a third of an empty slot's rim; a real one is lit nearly all round.
_MIN_RIM = 0.55
# The player hides up to a third of a slot.
_MIN_BARE = 0.62
# Below this correlation, not even a faint digit is there.
_NO_SHAPE = 0.34
# Of the contrast: how far the floor's tint varies from one place to the next.
_OFF_TINT = 0.11
# The floor is mottled, and a menu or a pop-up is not, unless compression has flattened more than
# this share of the band as well.
_MOTTLED_BAND = 0.12

_CORE = TILE_RADII < 0.37
_DISC = TILE_RADII < 0.95


@dataclass(frozen=True, eq=False)
class Vacancy:
    """Each is a boolean for each tile."""

    has_rim: Array
    empty: Array
    """The whole disc is gone, or its rim stays and its digit is gone."""
    mostly_bare: Array
    """The middle is mostly floor."""


def judge_vacancy(tiles: Tiles, evidence: Evidence) -> Vacancy:
    light = brightest(tiles.pixels - tiles.floors[:, None, None]) / tiles.contrast
    glare = np.maximum(quantile(light[:, _DISC], 0.05), 0)
    rims = _lit_rims(light - glare[:, None, None], tiles.shown) > _MIN_RIM
    mostly_bare = _bare(light, tiles, _CORE)
    # The HUD's text may cross a rim that has lost its digit.
    digit_gone = _blank(light, tiles) | (mostly_bare & _no_trace(evidence))
    empty = np.where(rims, digit_gone, _bare(light, tiles, _DISC)) & ~_overlaid(tiles)
    return Vacancy(rims, empty, mostly_bare)


def _overlaid(tiles: Tiles) -> Array:
    """Whether each slot is unlike the floor in tint or in texture, though as dark."""
    offsets = quantile(tiles.pixels[:, _DISC], 0.25, axis=1) - tiles.floors
    tinted = np.ptp(offsets, axis=1) > _OFF_TINT * tiles.contrast
    # A flat cover is one colour wherever it has no lettering, so its darker pixels all agree.
    low, high = (quantile(tiles.pixels[:, _DISC], share, axis=1) for share in (0.02, 0.4))
    flat = (high - low).max(axis=1) < FLAT
    return tinted | (flat & (tiles.flatness < _MOTTLED_BAND))


def _lit_rims(light: Array, shown: Array) -> Array:
    """The share of each rim, as far as the picture shows it, that is brighter than the floor."""
    x, y = _rim_pixels()
    seen = shown[:, y, x].all(axis=1)
    lit = (light[:, y, x].max(axis=1) > _LIT) & seen
    return lit.sum(axis=1) / np.maximum(seen.sum(axis=1), 1)


def _blank(light: Array, tiles: Tiles) -> Array:
    """Whether the middle of each disc is even, and about as dark as the floor."""
    low, high = (quantile(light[:, _CORE], share) for share in (0.15, 0.92))
    uncovered = _as_light_as_band(tiles, _CORE, slack=0.8).mean(axis=1) > _MIN_BARE
    return (high - low < _MIN_INK) & (high < 2 * _BARE) & uncovered


def _no_trace(evidence: Evidence) -> Array:
    """Whether there is no digit's shape, and no digit's hue but the 2's, which sparks share."""
    hues = np.delete(evidence.colour, 1, axis=1)
    return (evidence.shape.max(axis=1) < _NO_SHAPE) & (hues.max(axis=1) < 0.5)


def _bare(light: Array, tiles: Tiles, part: Array) -> Array:
    """Whether this part of each tile is mostly the band's grey."""
    grey = (light[:, part] < _BARE) & _as_light_as_band(tiles, part, slack=0.5)
    return grey.mean(axis=1) > _MIN_BARE


def _as_light_as_band(tiles: Tiles, part: Array, slack: float) -> Array:
    """For each pixel. `slack` is a share of the way down to the hole; a dark cover is beyond."""
    band = quantile(tiles.floors[:, 1], 0.5)
    below = max(slack * (band - tiles.hole[1]), _NOISE * tiles.contrast)
    return tiles.pixels[..., 1][:, part] > band - below


@cache
def _rim_pixels() -> tuple[Array, Array]:
    """Tile columns and rows, (radii, rays)."""
    points = on_floor(slot_bearings(32), np.array([[0.92], [0.98], [1.04], [1.1]]))
    pixels = ((points / TILE_REACH + 1) * TILE_SIZE / 2).astype(int)
    return pixels[..., 0], pixels[..., 1]
