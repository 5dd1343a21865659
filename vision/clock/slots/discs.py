"""From the network's chances to each slot's reading, with the reason for any doubt."""

import numpy as np

from ....solver.rules import largest_digit
from ...arrays import Array
from ...doubts import Doubt, Kind
from ..reading import SlotReading
from .floor import against_the_floor
from .network import Content, Oddity, Outputs
from .templates import misfits
from .tiles import Tiles
from .vacancy import live_or_cleared

# A reading that is less likely than this is a doubt.
SURE = 0.95
# A digit or a cleared slot that is less likely than this is not even offered as a guess.
_WORTH_A_GUESS = 0.1
# These odds against a value that the game never deals settle a close call, but no clear one.
_TOO_LARGE = 150
# What is left of a disc that has burnt out depends on details that no render has. So between these
# shares of it, the network's log odds come to count for only `_BURNT_TRUST`.
_BURNT = (0.5, 0.75)
_BURNT_TRUST = 0.75
# Where a digit's template leaves this many times more of its tile than of the other discs, the
# network's log odds count for these shares.
_MISFITS = (1.8, 3, 8, 16)
_MISFIT_TRUST = (1, 0.56, 0.45, 0.2)
# Over this range of the network's own log odds of a mark, they come to count for `_MARK_TRUST`.
_MARK_ODDS = (-2, 1.5)
_MARK_TRUST = 0.6
# A slot is taken to have a mark on it where they count for less than this.
_MARKED = 0.65
# Its confidence is then at most this, which is enough to play on, but not to give up on.
_MOST_UNDER_A_MARK = 0.97
# Whatever the rules and the other slots say, a digit keeps this share of its own tile's doubt.
_OWN_DOUBT = 0.3
# Once the hands have left A, no slot has more confidence than this. On hard renders, one in some
# hundreds of the surest is wrong, because a whole look has been mistaken.
_MOST_UNDER_WAY = 0.997
# A digit is doubted where its tile is likelier with another hue by these log odds.
_MISCOLOURED = 4.5
# A doubt about a disc that shows less than this is put down to the picture's edge.
_WHOLE = 0.8


def slot_readings(
    outputs: Outputs, tiles: Tiles, hands: tuple[int, ...] | None
) -> tuple[SlotReading, ...]:
    """For a whole ring in order, with its colours put right."""
    chances = tiles.known(against_the_floor(outputs.chances, tiles.pixels))
    # The network takes all six digits to be equally common.
    digits, largest = chances[:, : Content.BARE], largest_digit(len(chances))
    digits *= np.where(np.arange(6) < largest, 6 / largest, 1 / _TOO_LARGE)
    chances /= chances.sum(axis=1, keepdims=True)
    live, cleared = live_or_cleared(chances, outputs, tiles.pixels, hands)
    digits = digits / (digits.sum(axis=1, keepdims=True) + 1e-12) * live[:, None]
    miscoloured = outputs.oddities[:, Oddity.MISCOLOURED] > _MISCOLOURED
    mark_trust = _mark_trust(outputs, tiles)
    trust = mark_trust * np.interp(tiles.burnt, _BURNT, (1, _BURNT_TRUST))
    values = _discounted(np.column_stack([cleared, digits]), trust)
    values[:, 1:] = np.minimum(values[:, 1:], 1 - _OWN_DOUBT * (1 - chances[:, : Content.BARE]))
    if hands != (0,):
        values = np.minimum(values, _MOST_UNDER_WAY)
    marked = (mark_trust < _MARKED) | (chances[:, Content.OTHER] > 0.5)
    return tuple(map(_slot, values, miscoloured, marked, tiles.shown))


def _discounted(chances: Array, trust: Array) -> Array:
    """Each row's likeliest value keeps this share of its log odds, and the others gain."""
    rows, best = np.arange(len(chances)), chances.argmax(axis=1)
    sure = chances[rows, best].clip(0.5, 1 - 1e-12)
    lost = sure - 1 / (1 + (1 / sure - 1) ** trust)
    discounted = chances * (1 + lost / (1 - sure))[:, None]
    discounted[rows, best] = chances[rows, best] - lost
    return discounted


def _mark_trust(outputs: Outputs, tiles: Tiles) -> Array:
    """The share of each tile's log odds that counts, given what may be drawn on it.

    The network can be very sure of a thing that it has never seen. So if it or the digit's
    template finds a mark, the digit must be far plainer than usual to be read.
    """
    is_digit = outputs.has_digit > 0.5
    misfit = misfits(tiles.pixels, outputs.contents[:, : Content.BARE].argmax(axis=1), is_digit)
    by_template = np.interp(misfit * is_digit, _MISFITS, _MISFIT_TRUST)
    return np.minimum(by_template, np.interp(outputs.marks[:, 0], _MARK_ODDS, (1, _MARK_TRUST)))


def _slot(chances: Array, miscoloured: bool, marked: bool, shown: float) -> SlotReading:
    """`chances` are those of being cleared, and then of each digit."""
    likeliest = np.argsort(-chances)[:2].tolist()
    guesses = tuple(value or None for value in likeliest if chances[value] >= _WORTH_A_GUESS)
    confidence = min(chances.max().item(), _MOST_UNDER_A_MARK if marked else 1)
    slot = SlotReading(guesses[0] if guesses else None, confidence)
    if slot.digit and miscoloured:
        return slot.doubted(Doubt(Kind.WRONG_COLOUR, guesses[:1]))
    if slot.confidence >= SURE:
        return slot
    kind = (Kind.COVERED, Kind.UNCLEAR, Kind.AMBIGUOUS)[len(guesses)]
    if shown < _WHOLE:
        kind = Kind.CUT_OFF
    elif marked and guesses:
        kind = Kind.HALF_HIDDEN
    return SlotReading(slot.digit, slot.confidence, Doubt(kind, guesses))
