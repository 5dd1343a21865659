"""Whether an empty slot shows the clock's floor, by a test that does not use the network.

The network sees one tile, and has learnt to pass over a tint or grain, since a camera adds both.
The rest of the band tells whether this picture has them.
"""

import numpy as np

from ...arrays import Array, quantile
from .network import Content

# These rows and columns of a tile are on the band, and clear of every disc.
_ROWS, _COLUMNS = np.array([[8, 8, 30, 30], [4, 31, 5, 30]])
# From BGR to brightness and two colour differences.
_COLOUR = np.array([[0.2, 1, 0], [0.2, -0.5, -0.87], [0.2, -0.5, 0.87]], np.float32)
# The band is taken to vary by at least this share of the picture's contrast.
_LEAST_VARIATION = 0.008
# A slot is compared if it has this chance of being bare or stained.
_MAY_BE_EMPTY = 0.25
# Over this range of misfit, the network's odds of a cover come back from `_ALIKE` to their own.
_LIKE_THE_FLOOR = (1, 2)
_ALIKE = 0.3
# Over this range, what the network took for floor comes to be taken for a cover.
_UNLIKE_THE_FLOOR = (3.5, 7)


def against_the_floor(chances: Array, tiles: Array) -> Array:
    """The network's chances, with a cover's raised or lowered on each slot that may be empty."""
    empty = chances[:, Content.BARE : Content.OTHER]
    are_empty = empty.sum(axis=1) > _MAY_BE_EMPTY
    if not are_empty.any():
        return chances
    are_stains = are_empty & (empty[:, 1] > empty[:, 0])
    misfit = _misfits(tiles, are_empty, are_stains)
    covered = are_empty * np.interp(misfit, _UNLIKE_THE_FLOOR, (0, 1))
    other = chances[:, Content.OTHER] + covered * empty.sum(axis=1)
    alike = np.interp(misfit, _LIKE_THE_FLOOR, (_ALIKE, 1))
    other *= np.where(are_empty & ~are_stains, alike, 1)
    return np.column_stack([chances[:, : Content.BARE], empty * (1 - covered[:, None]), other])


def _misfits(tiles: Array, are_empty: Array, are_stains: Array) -> Array:
    """How unlike the band each tile's middle is, or unlike another empty slot's if that is less.

    Medians are compared, which pass over the player and a line of the HUD. The unit is how much
    the band itself varies, which under moire is a great deal.
    """
    band = _traits(tiles[:, _ROWS, _COLUMNS], tiles[:, _ROWS + 1, _COLUMNS + 1]).reshape(-1, 4)
    usual = quantile(band, 0.5, axis=0)
    varies = quantile(np.abs(band - usual), 0.6, axis=0) + _LEAST_VARIATION
    inside = _traits(tiles[:, 11:25:2, 11:25:2], tiles[:, 12:26:2, 12:26:2])
    inside = (quantile(inside.reshape(len(tiles), -1, 4), 0.5, axis=1) - usual) / varies
    gaps = np.linalg.norm(inside[:, None] - inside, axis=-1)
    gaps[:, ~are_empty] = np.inf
    # A stain is darker than the band.
    inside[are_stains, 0] = 0
    np.fill_diagonal(gaps, np.linalg.norm(inside, axis=1))
    return gaps.min(axis=1)


def _traits(pixels: Array, neighbours: Array) -> Array:
    """(..., 4): brightness, two colour differences, and the step to each pixel's neighbour."""
    steps = np.abs(pixels - neighbours).mean(axis=-1, keepdims=True)
    return np.concatenate([pixels @ _COLOUR, steps], axis=-1)
