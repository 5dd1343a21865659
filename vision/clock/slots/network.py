"""The small network that reads a tile. `python -m training.network` trains it, on renders alone."""

from enum import IntEnum
from functools import cache
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from ...arrays import Array, row_products

WEIGHTS = Path(__file__).with_name("weights.npz")
# Each layer is a convolution with no padding: its kernel's side, its stride and its channels.
HIDDEN_LAYERS = ((4, 2, 32), (3, 1, 32), (3, 2, 48), (3, 1, 48), (3, 1, 72), (3, 1, 128))
# These are the numbers of outputs for each field of `Outputs`.
OUTPUT_SIZES = (9, 3, 2, 3, 3, 1)
# This is added to each amount in a look before its logarithm is taken, so that 0 has one.
LOOK_FLOOR = 0.1
# The windows of this many tiles fit a processor's cache, and more at once are slower.
_BATCH = 5
# From BGR to brightness, two colour differences, and brightness again. The last is then clipped,
# which brings out the floor's texture and the faint traces of digits.
_PLANES = np.array([[0.7, 0.7, 0.7], [0, -4, 4], [4, -2, -2], [6, 6, 6]], np.float32)


class Content(IntEnum):
    """What a tile shows. The values 0 to 5 are the digits 1 to 6, and their traces."""

    BARE = 6
    """The floor, perhaps with an empty rim, the player or the HUD's text on it."""
    STAIN = 7
    """A plain dark patch the size of a disc."""
    OTHER = 8
    """A cover, another sign, or no slot at all."""


class Oddity(IntEnum):
    """How a digit differs from the game's."""

    MIRRORED = 0
    SWAPPED = 1
    """Red and blue are exchanged."""
    MISCOLOURED = 2
    """Its hue is not its own, as judged against the floor and the rim round it."""


class Outputs(NamedTuple):
    """Each has a row for each tile."""

    contents: Array
    """The log odds of each digit and each other `Content`."""
    oddities: Array
    """The log of how much likelier the tile is with each `Oddity` than without."""
    offsets: Array
    """Where the disc's centre is in the tile, in disc radii."""
    looks: Array
    """The log strengths of the digit if there is one, its colour, and the rim.

    A lit disc in a screenshot has 1. An overexposed one has what it would if nothing clipped.
    """
    log_errors: Array
    """The log of the error to expect in each of those."""
    marks: Array
    """The log odds that something which the game did not draw lies where the digit belongs."""

    @property
    def chances(self) -> Array:
        odds = np.exp(self.contents - self.contents.max(axis=1, keepdims=True))
        return odds / odds.sum(axis=1, keepdims=True)

    @property
    def strengths(self) -> Array:
        return np.maximum(np.exp(self.looks) - LOOK_FLOOR, 0)

    @property
    def has_digit(self) -> Array:
        """The chance that each tile shows some digit, even if it is not plain which."""
        return self.chances[:, : Content.BARE].sum(axis=1)


def run_network(tiles: Array) -> Outputs:
    batches = [_forward(tiles[at : at + _BATCH]) for at in range(0, len(tiles), _BATCH)]
    outputs = np.concatenate(batches, dtype=float)
    return Outputs(*np.split(outputs, np.cumsum(OUTPUT_SIZES)[:-1], axis=1))


def looked_at_again(outputs: Outputs, tiles: Array, which: list[int]) -> Outputs:
    """With these tiles' outputs averaged over small shifts, which evens out chance errors."""
    size, padded = tiles.shape[1], np.pad(tiles[which], ((0,), (1,), (1,), (0,)), "edge")
    shifted = [padded[:, y : y + size, x : x + size] for x in (0, 2) for y in (0, 2)]
    fields = [field.copy() for field in outputs]
    for field, again in zip(fields, run_network(np.concatenate(shifted)), strict=True):
        field[which] = np.mean([field[which], *np.split(again, len(shifted))], axis=0)
    return Outputs(*fields)


def _forward(tiles: Array) -> Array:
    layer = input_planes(tiles)
    *hidden, (last_weights, last_biases) = _packaged_layers()
    for (side, stride, _), (weights, biases) in zip(HIDDEN_LAYERS, hidden, strict=True):
        windows = _windows(layer, side, stride)
        sums = row_products(windows.reshape(-1, weights.shape[1]), weights)
        sums += biases
        layer = np.maximum(sums, 0, out=sums).reshape(*windows.shape[:3], -1)
    return layer.reshape(len(tiles), -1) @ last_weights.T + last_biases


def _windows(layer: Array, side: int, stride: int) -> Array:
    """(tiles, y, x, side, side * channels): a view of each square that a convolution takes in.

    On a few small tiles, `sliding_window_view` spends a third of the network's time on its checks.
    """
    (count, size, _, channels), (tile, row, pixel, value) = layer.shape, layer.strides
    places = (size - side) // stride + 1
    shape = count, places, places, side, side * channels
    strides = tile, stride * row, stride * pixel, row, value
    return np.ndarray(shape, layer.dtype, layer, strides=strides)


def input_planes(tiles: Array) -> Array:
    """(tiles, size, size, 4), from the pixels of `Tiles`."""
    planes = cv2.transform(tiles.reshape(len(tiles), -1, 3), _PLANES).reshape(*tiles.shape[:3], -1)
    planes[..., 3] = np.clip(planes[..., 3], -1, 1)
    return planes


@cache
def _packaged_layers() -> list[tuple[Array, Array]]:
    """Each layer is stored as one matrix, with a row for each output and the bias last."""
    with np.load(WEIGHTS) as stored:
        layers = [stored[name].astype(np.float32) for name in stored.files]
    return [(layer[:, :-1].copy(), layer[:, -1].copy()) for layer in layers]
