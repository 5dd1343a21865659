"""Which slots are cleared, whatever the game looks like after the first move.

A cleared slot may be bare or keep a trace of its digit, and a live one may be dimmed or lose its
rim. So no slot is judged alone. Each set of slots that could be the cleared ones is weighed by how
well it explains the tiles, and by whether legal moves could have cleared it.
"""

from functools import cache
from itertools import combinations_with_replacement

import numpy as np

from ....solver.legality import could_be_played, last_moves
from ....solver.rules import spread_from
from ...arrays import Array
from .looks import LIGHT, log_likelihoods, measured, packaged_tables
from .network import Content, Outputs

# Only this many of the sets that look best are held against the rules.
_SETS_TRIED = 24
# These are the odds that a set breaks the rules all the same, because a hand or a digit is misread.
_MISREAD = 1e-3
# A new clock is this much likelier than any one game under way.
_NEW_CLOCK = 30
# A digit binds the rules only if it is read this surely.
_LEGIBLE = 0.99
# Over this range of the strongest digit's strength, a digit ceases to be believed to be a trace.
_TRACE_OR_DISC = (0.6, 0.8)
# The same, for the plain light of its strokes, which a camera evens out.
_TRACE_OR_DISC_LIGHT = (0.92, 0.98)
# These are the odds that a stronger one is a trace all the same. It is then a doubt.
_STRONG_TRACE = 0.05
# The strongest digit is taken to have at least this strength, since it may be a trace itself.
_LIT = 0.8
# This is the least chance that what may be a cover on an empty slot hides a live disc.
_HIDES_A_DISC = 0.25


def live_or_cleared(
    chances: Array, outputs: Outputs, tiles: Array, hands: tuple[int, ...] | None
) -> tuple[Array, Array]:
    """Each slot's chance of showing a live disc, and of being cleared. The rest is a cover's."""
    tables, count = packaged_tables(), len(chances)
    digits, (bare, stain, other) = chances[:, : Content.BARE], chances[:, Content.BARE :].T
    digit, is_legible = digits.sum(axis=1), digits.max(axis=1) > _LEGIBLE * (1 - other / 2)
    legible = [
        int(row.argmax()) + 1 if ok else None for row, ok in zip(digits, is_legible, strict=True)
    ]
    if hands and hands != (0,) and not spread_from(count, hands):
        hands = None  # One hand is hidden, or both are on the move.
    origins = last_moves(legible, hands) if hands else []
    # A stain is a cover, unless the slot that was cleared last has one and no slot is plainly bare.
    is_stained = hands != (0,) and stain[origins].max(initial=0) > 0.5 and bare.max() < _LEGIBLE
    kinds = np.column_stack([digit, bare + stain * is_stained, other + stain * (not is_stained)])
    shows_its_digit = digit * tables.live[0] / (kinds @ tables.live)
    if hands == (0,) and not origins:
        # On a new clock, a thin 1 is hardly the player on a bare slot. Plain floor stays bare.
        cleared = np.where(digit > bare, bare / _NEW_CLOCK, bare)
        return (1 - cleared) * shows_its_digit, cleared

    under_a_hand = np.isin(np.arange(count), hands or ())
    strengths = outputs.strengths[:, 0]
    measures = measured(outputs, tiles)
    light = np.exp(measures.levels[:, LIGHT])
    is_faint = np.interp(strengths / (strengths * digit).max(initial=_LIT), _TRACE_OR_DISC, (1, 0))
    is_faint *= np.interp(light / (light * digit).max(initial=_LIT), _TRACE_OR_DISC_LIGHT, (1, 0))
    # Where the last move is hidden, nothing shows how strong a trace is.
    is_hidden = kinds[origins, -1].max(initial=0) > 0.5
    may_be_traces = np.maximum(is_faint, 1 if is_hidden else _STRONG_TRACE)
    faintness = digit * (outputs.strengths[:, :2].sum(axis=1) + light)
    sets = _ranked_sets(count)[:, faintness.argsort().argsort()]
    scores = log_likelihoods(sets, kinds, measures, under_a_hand, may_be_traces)
    odds = np.exp(scores - scores.max()).sum(axis=0)
    best = np.argsort(-odds)[:_SETS_TRIED]
    # Less likely sets could not matter, even if they alone were legal.
    best = best[odds[best] > _MISREAD**2]
    sets, odds = sets[best], odds[best]
    legal = np.array([could_be_played(legible, np.flatnonzero(s).tolist(), hands) for s in sets])
    odds *= np.where(legal, np.where(sets.any(axis=1), 1, _NEW_CLOCK), _MISREAD)
    odds /= odds.sum()

    # Only a faint digit may be a trace, and only a legal last move vouches for one.
    believed = sets * (1 - digit * (1 - np.outer(legal & bool(hands), is_faint)) / 2)
    live, cleared = odds @ (1 - sets) * shows_its_digit, odds @ believed
    # A slot that may be covered is never called cleared on the word of the others.
    return live, np.minimum(cleared, 1 - kinds[:, -1] * np.maximum(kinds[:, -1], _HIDES_A_DISC))


@cache
def _ranked_sets(count: int) -> Array:
    """(sets, ranks): 1 for the faintest few slots, with up to two exceptions anywhere."""
    exceptions = [0, *(1 << rank for rank in range(count))]
    sets = {
        ((1 << faintest) - 1) ^ one ^ another
        for faintest in range(count + 1)
        for one, another in combinations_with_replacement(exceptions, 2)
    }
    return (np.array(sorted(sets))[:, None] >> np.arange(count) & 1).astype(float)
