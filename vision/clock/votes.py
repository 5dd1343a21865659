"""Score an outline at every position of a picture at once, by adding shifted maps of votes."""

from collections.abc import Sequence

import numpy as np

from ..arrays import Array

# Which map votes, and where, in pixels from the outline's centre.
Voter = tuple[int, int, int]

VOTERS = 16
# Sixteen votes of this size at most fit a signed byte.
FULL_VOTE = 7


class Ballot:
    """Maps of int8 votes, one for each way that an edge can face, in steps of 45 degrees.

    Four maps serve where an edge and its opposite are alike.
    """

    def __init__(self, maps: Sequence[Array], reach: int) -> None:
        self._height, self._width = maps[0].shape
        self._stride = self._width + 2 * reach
        self._origin = reach * self._stride + reach
        # Padded and flat, so that a shifted map is one contiguous slice.
        padded = np.zeros((len(maps), self._height + 2 * reach + 1, self._stride), np.int8)
        padded[:, reach : reach + self._height, reach : reach + self._width] = maps
        self._maps = list(padded.reshape(len(maps), -1)) * (8 // len(maps))

    def count(self, outlines: Sequence[Sequence[Voter]]) -> Array:
        """Each outline's total at each position: (outlines, height, width), int8."""
        length = self._height * self._stride
        totals = np.zeros((len(outlines), length), np.int8)
        for total, outline in zip(totals, outlines, strict=True):
            for facing, x, y in outline:
                start = self._origin + y * self._stride + x
                total += self._maps[facing][start : start + length]
        return totals.reshape(-1, self._height, self._stride)[..., : self._width]


def ellipse_voters(axes: Array) -> list[Voter]:
    """Two voters for each facing, on the ellipse that the 2x2 `axes` makes of the unit circle."""
    voters = []
    for facing in range(8):
        normal = np.array([np.cos(facing * np.pi / 4), np.sin(facing * np.pi / 4)]) @ axes
        for angle in np.arctan2(normal[1], normal[0]) + np.array([-1, 1]) * np.pi / VOTERS:
            x, y = axes @ (np.cos(angle), np.sin(angle))
            voters.append((facing, round(x), round(y)))
    return voters
