"""Decide what each tile shows: a digit, a cleared slot, or something not to be trusted."""

from dataclasses import replace
from functools import cache

import numpy as np

from ..arrays import Array, quantile
from .evidence import Evidence, brightest
from .reading import SlotReading, on_floor, slot_bearings
from .tiles import TILE_RADII, TILE_REACH, TILE_SIZE, Tiles

# The confidence of a reading that only just passes every test. Anything less is a doubt.
_SURE = 0.9

# A digit's score is a log likelihood, with weights from a logistic fit to rendered discs. The
# offsets favour the 4, whose hue is the glow's, and the 5, whose top and foot lie out in it.
_SHAPE_WORTH, _COLOUR_WORTH = 16, 10
_OFFSETS = np.array([-0.7, -0.7, -0.7, 0.8, 2, 0])
# A 5 and a 6 are close in hue and share most strokes, so the one that differs counts apart:
# this much for a 6 at each closure.
_CLO_SURES, _CLO_SURE_WORTH = (0, 0.8), (-1.8, 3.4)
# Against a value that the game never deals: enough to settle a close call, not a clear reading.
_TOO_LARGE = 4
# Each test of a digit: the least that passes, and the further amount that is worth a factor of
# e in odds. Real discs pass all of them; scraps of scenery and the player fail one or more.
_SHAPE = 0.39, 0.05
_COLOUR = 0.15, 0.08
# The player's legs match half of a 1 or a 2, and in their colours, so those must show both halves.
_BALANCES = [(least, 0.03) for least in (0.19, 0.13, 0.04, 0.04, 0.04, 0.04)]
_LEAD = 3, 1
# Colour may settle a near tie between shapes, but not overrule a shape that is plainly better.
_SHAPE_LEAD = -4.5, 0.5
# Below this correlation, the best digit is not even offered as a guess.
_MIN_GUESS = 0.34
# The glow in an empty rim can correlate with a digit by up to this.
_MAX_CHANCE_SHAPE = 0.5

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
_MIN_SHOWN = 0.7

_CORE = TILE_RADII < 0.37
_DISC = TILE_RADII < 0.95


def read_discs(tiles: Tiles, evidence: Evidence, largest: int = 6) -> list[SlotReading]:
    """`largest` is the greatest value that a clock of this size has."""
    light = brightest(tiles.pixels - tiles.floors[:, None, None]) / tiles.contrast
    rims = _lit_rims(light, tiles.shown) > _MIN_RIM
    shown = tiles.shown[:, _DISC].mean(axis=1) > _MIN_SHOWN
    mostly_bare = _bare(light, tiles, _CORE)
    # The HUD's text may cross a rim that has lost its digit.
    digit_gone = _blank(light, tiles) | (mostly_bare & _no_trace(evidence))
    empty = np.where(rims, digit_gone, _bare(light, tiles, _DISC))

    by_shape = -_SHAPE_WORTH * np.log(1 - np.maximum(evidence.shape, 0) ** 2) + _OFFSETS
    by_shape[:, -1] += np.interp(evidence.closure, _CLO_SURES, _CLO_SURE_WORTH)
    by_shape[:, largest:] -= _TOO_LARGE
    slots = []
    for index, scores in enumerate(by_shape):
        slot = _digit(scores, evidence, index)
        if not shown[index]:
            slot = slot.doubted("is cut off by the picture's edge")
        elif empty[index] and (slot.doubt or evidence.shape[index].max() < _MAX_CHANCE_SHAPE):
            slot = SlotReading(None, 0.99)
        elif slot.digit and (empty[index] or not rims[index]):
            slot = slot.doubted(f"could be {slot.digit} or cleared")
        slots.append(replace(slot, mostly_bare=bool(mostly_bare[index])))
    return slots


def _digit(by_shape: Array, evidence: Evidence, disc: int) -> SlotReading:
    shape, colour, balance = evidence.shape[disc], evidence.colour[disc], evidence.balance[disc]
    scores = by_shape + _COLOUR_WORTH * colour
    best, second = np.argsort(-scores)[:2].tolist()
    if shape[best] < _MIN_GUESS:
        return SlotReading(None, 0.0, "is covered or unreadable")
    rival = next(digit for digit in np.argsort(-by_shape).tolist() if digit != best)
    tests = (
        (shape[best], _SHAPE, f"is unclear, perhaps {best + 1}"),
        (balance[best], _BALANCES[best], f"is half hidden, perhaps {best + 1}"),
        (colour[best], _COLOUR, f"has the shape of {best + 1} but not its colour"),
        (scores[best] - scores[second], _LEAD, f"could be {best + 1} or {second + 1}"),
        (by_shape[best] - by_shape[rival], _SHAPE_LEAD, f"could be {best + 1} or {rival + 1}"),
    )
    spare, doubt = min(((value - least) / unit, doubt) for value, (least, unit), doubt in tests)
    odds = _SURE / (1 - _SURE) * np.exp(spare)
    return SlotReading(best + 1, float(odds / (1 + odds)), doubt if spare < 0 else None)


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
    return (evidence.shape.max(axis=1) < _MIN_GUESS) & (hues.max(axis=1) < 0.5)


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
