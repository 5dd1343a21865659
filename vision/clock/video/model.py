"""The filter's probabilities. `python -m training.following` counts them in rendered games."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ...arrays import Array
from .observe import Observation

TABLES = Path(__file__).with_name("tables.npz")
# A slot's likelihoods are counted for digits that keep about each of these shares of their ink.
LEVELS = np.array([0, 0.1, 0.2, 0.35, 0.5, 0.7, 1])
# Nobody has seen how the game draws cleared slots and waiting discs, so that is hidden state: a
# style is a level for each, and the disc's is the higher. In the last style they look the same.
STYLES = np.array([*((trace, disc) for disc in range(3, 7) for trace in range(disc)), (6, 6)])
# Ink is counted in ten even bins, and the strength of a hand in five. These are their edges.
INK_EDGES, HAND_EDGES = np.arange(1, 10) / 10, np.arange(1, 5) / 5
AT_REST, HIDDEN, SWINGING = range(3)


class Tables(NamedTuple):
    """In the first two, each row is the distribution of one measure over its bins."""

    ink: Array
    """A row for each of `LEVELS`, and one for a covered slot. The last column is for a cover."""
    hands: Array
    """For `AT_REST`, `HIDDEN` and `SWINGING`: a row for a slot with no hand, and one with."""
    rates: Array
    """How often in a second a move is made, a swing ends, a cover changes and a clock is dealt."""
    covers: Array
    """The chances that a cover hides (not the hands, the hands) and (no slot, some slots)."""


@cache
def fitted_tables() -> Tables:
    with np.load(TABLES) as stored:
        return Tables(**stored)


def bins_of(seen: Observation) -> tuple[Array, Array]:
    """Each slot's shares of the columns of the table of ink, and its column in that of hands."""
    bins, hidden = np.eye(len(INK_EDGES) + 2), seen.covered + seen.foreign
    ink = bins[INK_EDGES.searchsorted(seen.ink)] * (1 - seen.bare - hidden).clip(0)[:, None]
    ink += np.column_stack([seen.bare, hidden]) @ bins[[0, -1]]
    return ink, HAND_EDGES.searchsorted(seen.hands)
