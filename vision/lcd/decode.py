"""Tiles to characters: each tile is compared with the whole font, as blurred as the photo is."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from ..arrays import Array
from .font import CHARACTERS, DOT_COLUMNS, DOT_ROWS, GLYPHS
from .grid import TILE_ACROSS, TILE_DOWN
from .layout import DOT_ASPECT

# Glyphs are blurred by this many dot widths, from a sharp photo to one that can barely be read.
_BLURS = (0.35, 0.5, 0.65, 0.8, 1.0, 1.25)
_CODES = np.array([ord(character) for character in CHARACTERS])


@dataclass(frozen=True)
class Match:
    """One row for each tile."""

    glyph: Array
    """The index of the best glyph."""
    fit: Array
    """Its correlation with the tile."""
    darkness: Array
    """How much ink it takes: 1 for an average character in pure black."""
    shade: Array
    """How much darker the whole cell is than the paper around it, in arbitrary units."""
    errors: Array
    """The tile less that glyph."""
    correlations: Array
    """With every glyph."""
    templates: Array
    blur: int
    """The index of the blur that suits the photo."""


def match(tiles: Array) -> Match:
    templates, norms, backgrounds = _font()
    behind = tiles @ backgrounds
    tiles = tiles - behind @ backgrounds.T
    products = templates @ tiles.T
    blur = (products.max(axis=1) ** 2).sum(axis=1).argmax()
    glyph, strength = products[blur].argmax(axis=0), products[blur].max(axis=0)
    energy = np.linalg.norm(tiles, axis=1) + 1e-6
    return Match(
        glyph=glyph,
        fit=strength / energy,
        darkness=strength / norms[blur].mean(),
        shade=np.abs(behind[:, -1]),
        errors=tiles - strength[:, None] * templates[blur, glyph],
        correlations=(products[blur] / energy).T,
        templates=templates[blur],
        blur=int(blur),
    )


def leads(found: Match) -> Array:
    """How far each tile is from each rival glyph, shape (tiles, glyphs).

    Only the dots in which the two differ count: 1 when they are all as in the best glyph, 0 when
    they are halfway to the rival. A rival that is the same character has a lead of 1.
    """
    difference = 1 - found.templates[found.glyph] @ found.templates.T
    lead = 1 - found.correlations / np.maximum(found.fit, 1e-6)[:, None]
    same = _CODES[found.glyph, None] == _CODES
    return np.where(same, 1, lead / np.maximum(difference, 1e-6)).clip(0, 1)


def worst_dots(found: Match) -> Array:
    """How far each tile's least fitting dot is from its glyph: 1 for a whole dot on or off."""
    _, norms, backgrounds = _font()
    each_dot = np.eye(DOT_ROWS * DOT_COLUMNS).reshape(-1, DOT_ROWS, DOT_COLUMNS)
    dots = _blurred(each_dot, _BLURS[found.blur])
    dots -= dots @ backgrounds @ backgrounds.T
    misfits = np.abs(found.errors @ dots.T) / (dots**2).sum(axis=1)
    ink = found.darkness * norms[found.blur].mean() / norms[found.blur, found.glyph]
    return misfits.max(axis=1) / np.maximum(ink, 1e-6)


@cache
def _font() -> tuple[Array, Array, Array]:
    """Unit templates (blur, glyph, sample), their former lengths, and the backgrounds' basis.

    The backgrounds are what a tile may hold besides its character: an even level, a slope each
    way, and the faint block of an unlit cell. Templates and tiles alike are cleared of them.
    """
    across, down = np.meshgrid(TILE_ACROSS, TILE_DOWN)
    block = _blurred(np.ones((1, DOT_ROWS, DOT_COLUMNS)), _BLURS[1])[0]
    shapes = np.c_[np.ones(across.size), across.ravel(), down.ravel(), block]
    backgrounds = np.linalg.qr(shapes)[0].astype(np.float32)
    templates = np.array([_blurred(GLYPHS, blur) for blur in _BLURS], np.float32)
    templates -= templates @ backgrounds @ backgrounds.T
    norms = np.linalg.norm(templates, axis=2)
    return templates / norms[..., None], norms, backgrounds


def _blurred(glyphs: Array, blur: float) -> Array:
    rows = _spread(TILE_DOWN, DOT_ROWS, blur / DOT_ASPECT)
    columns = _spread(TILE_ACROSS, DOT_COLUMNS, blur)
    return (rows @ glyphs @ columns.T).reshape(len(glyphs), -1)


def _spread(samples: Array, dots: int, blur: float) -> Array:
    """How much of each dot reaches each sample."""
    edges = np.arange(dots + 1) - dots / 2
    # A logistic curve of this steepness is within 1% of the Gaussian's integral.
    covered = 1 / (1 + np.exp(-1.7 * (edges - samples[:, None]) / blur))
    return np.diff(covered, axis=1)
