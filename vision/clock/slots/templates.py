"""Whether a digit accounts for what is in its tile, by a test that does not use the network.

Each digit has a template: its mean picture, and the few ways in which its pictures mostly differ.
Whatever a template cannot reproduce is left over. A mark leaves far more than the clock's other
discs do. `python -m training.templates` fits the templates.
"""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from ...arrays import Array, quantile

TEMPLATES = Path(__file__).with_name("templates.npz")
# The middle of a tile, this many pixels across, lies within the rim. It is compared this coarsely.
_MIDDLE = 18
_SIDE = 12
_ROUND = np.hypot(*(np.indices((_SIDE, _SIDE)) - (_SIDE - 1) / 2)) < _SIDE / 2
# The other discs set the standard only within these multiples of what a lit one usually leaves.
# They may all be dimmed, or all be marked.
_STANDARDS = (0.7, 3)


class Templates(NamedTuple):
    means: Array
    """(digits, values)"""
    variations: Array
    """(digits, variations, values), each of length 1 and at right angles to the others."""
    usual: Array
    """(digits, 2): what `left_over` gives for a lit disc, as a median."""


def misfits(tiles: Array, digits: Array, are_discs: Array) -> Array:
    """How many times more is left over of each tile than of the discs. `digits` count from 0."""
    templates = _packaged_templates()
    left = left_over(middles(tiles), digits, templates) / templates.usual[digits]
    standard = quantile(left[are_discs], 0.45, axis=0) if are_discs.any() else 1
    return (left / np.clip(standard, *_STANDARDS)).max(axis=1)


def middles(tiles: Array) -> Array:
    """(tiles, values): the part of each tile that is compared."""
    edge = (tiles.shape[1] - _MIDDLE) // 2
    column = tiles[:, edge:-edge, edge:-edge].reshape(-1, _MIDDLE, 3).astype(np.float32)
    coarse = cv2.resize(column, (_SIDE, _SIDE * len(tiles)), interpolation=cv2.INTER_AREA)
    return coarse.reshape(-1, _SIDE, _SIDE, 3)[:, _ROUND].reshape(len(tiles), -1)


def left_over(values: Array, digits: Array, templates: Templates) -> Array:
    """(tiles, 2): the mean square of what is not reproduced, in brightness and in colour."""
    rest, variations = (values - templates.means[digits])[:, None], templates.variations[digits]
    rest = (rest - rest @ variations.swapaxes(1, 2) @ variations).reshape(len(values), -1, 3)
    brightness = (rest @ np.full(3, 1 / 3, np.float32)) ** 2
    squares = brightness.mean(axis=1)
    return np.column_stack([squares, (rest**2).mean(axis=(1, 2)) - squares])


@cache
def _packaged_templates() -> Templates:
    with np.load(TEMPLATES) as stored:
        return Templates(**{name: stored[name].astype(np.float32) for name in stored.files})
