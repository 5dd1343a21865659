"""How well a set of cleared slots explains the tiles, whatever the game looks like in mid-game.

The slots fall into three groups: the cleared ones, the discs under a hand, and the other discs,
which are waiting. The slots of a group are drawn alike, but how is not known. So the likelihood is
summed over every level that each group could have, in each of four parts of a look: the digit's
strength, its saturation, the rim's strength, and the light in the tile's middle.
`python -m training.looks` fits the tables.
"""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ...arrays import Array, quantile
from .network import LOOK_FLOOR, Outputs

TABLES = Path(__file__).with_name("looks.npz")
# (parts, levels): logarithms, from nothing at all to the most that a camera makes of a lit disc.
LEVELS = np.linspace((-1.9, -2.8, -2.3, -2.6), (2, 0.3, 2, 0.6), 24, axis=1)
RIM, LIGHT = 2, 3
# This share of a tile's middle is on the strokes of even a thin 1.
_STROKES = 0.07


class Measures(NamedTuple):
    """Each is (slots, parts)."""

    levels: Array
    variances: Array
    """What the network expects in each."""


class Tables(NamedTuple):
    """Contents are counted in three kinds: a digit, nothing, and a cover."""

    live: Array
    """(kinds,): how much commoner each is on a live slot than among the tiles of training."""
    cleared: Array
    """(2, kinds): the same for a cleared slot, if the game leaves traces and if it does not."""
    usual: Array
    """(parts, levels): the chance of each level, on any slot."""
    waiting: Array
    """(parts, levels): the same for the waiting discs."""
    offered: Array
    """(parts, levels, levels): for the discs under a hand, given the waiting discs' level."""
    traces: Array
    """(parts, levels, levels): for traces, given the same."""
    empty_rims: Array
    """(levels, levels): for the rims of cleared slots that have no trace, given the same."""
    scatter: Array
    """(parts, 3): within a group, a slot's least variance, the share of the network's own that
    adds to it, and the chance that the slot is unlike the rest."""


@cache
def packaged_tables() -> Tables:
    with np.load(TABLES) as stored:
        return Tables(**{name: stored[name].astype(float) for name in stored.files})


def measured(outputs: Outputs, tiles: Array) -> Measures:
    """The network allows for burnt highlights, but may take a faded disc for a pale lit one.

    The plain light of the strokes does neither, so each makes up for the other.
    """
    digit, colour, rim = outputs.looks.T
    middles = tiles[:, 11:25, 11:25].max(axis=-1).reshape(len(tiles), -1)
    light = np.log(quantile(middles, 1 - _STROKES).clip(0) + LOOK_FLOOR)
    levels = np.column_stack([digit, colour - digit, rim, light])
    variances = np.exp(2 * outputs.log_errors[:, [0, 1, 2, 0]])
    return Measures(levels.clip(LEVELS[:, 0], LEVELS[:, -1]), variances)


def log_likelihoods(
    sets: Array, kinds: Array, measures: Measures, under_a_hand: Array, may_be_traces: Array
) -> Array:
    """(2, sets): with traces and without. A set has 1 at each cleared slot."""
    tables = packaged_tables()
    live, cleared = kinds * tables.live, kinds * tables.cleared[:, None]
    cleared[0, :, 0] *= may_be_traces
    scores = np.log(cleared.sum(axis=-1)) @ sets.T + (1 - sets) @ np.log(live.sum(axis=-1))
    ratios = _likelihood_ratios(measures, tables)

    def alike(members: Array, shown: Array, kind: int = 0) -> Array:
        """(parts, sets, levels): the likelihood that all the members have each level."""
        weights = (1 - tables.scatter[:, 2:]) * shown[:, kind] / shown.sum(axis=1)
        # A hand may light the rim that it points at, whether or not the slot is cleared.
        weights[RIM, under_a_hand] = 0
        return np.exp(members @ np.log1p(weights[..., None] * (ratios - 1)))

    # From here on, the last axis is the level of the waiting discs.
    discs = alike((1 - sets) * ~under_a_hand, live) * tables.waiting[:, None]
    discs *= alike((1 - sets) * under_a_hand, live) @ tables.offered.swapaxes(1, 2)
    traces = alike(sets, cleared[0]) @ tables.traces.swapaxes(1, 2)
    scores[0] += np.log((discs * traces).sum(axis=-1)).sum(axis=0)
    discs[RIM] *= alike(sets, cleared[1], kind=1)[RIM] @ tables.empty_rims.T
    scores[1] += np.log(discs.sum(axis=-1)).sum(axis=0)
    return scores


def _likelihood_ratios(measures: Measures, tables: Tables) -> Array:
    """(parts, slots, levels): how much likelier each tile is with that level than with any."""
    levels, variances = measures
    least, share, _ = tables.scatter.T
    distances = (LEVELS[:, None] - levels.T[..., None]) ** 2
    closeness = np.exp(-0.5 * distances / (least + share * variances).T[..., None])
    return closeness / (closeness * tables.usual[:, None]).sum(axis=-1, keepdims=True)
