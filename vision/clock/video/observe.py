"""What a frame shows of a known clock, measured against the frame that it was read in."""

from dataclasses import dataclass

import cv2
import numpy as np

from ...arrays import Array, quantile
from ..reading import ClockReading, slot_bearings, wrapped
from ..slots.hands import HAND_BEARINGS, hand_strengths
from ..slots.light import Light, measure_light
from ..slots.network import Content, run_network
from ..slots.oddities import put_right
from ..slots.tiles import cut_tiles
from .align import Alignment

# A digit that first had less than this share of the strongest one's light is no measure.
_FAINTEST_DIGIT = 0.5
# A tile is compared in this many patches a side, which grain and a slight shift hardly change.
_PATCHES = 4
# It has changed when one patch has, by this share of the range of its patches.
_CHANGED = 0.12
# That amount is held between these shares of the picture's contrast.
_CHANGES = (0.02, 0.07)
# A frame with this share of another's crispness is as good as that one.
_AS_CRISP = 0.8
# A hand at rest is measured to be within this of its slot.
_HAND_SLACK = np.radians(4)
# The brightest streak is taken to have at least this share of the picture's contrast.
_FAINTEST_HAND = 0.25
# The discs' glow leaves at least this share of the hole's edge alone.
_UNLIT = 0.3


@dataclass(frozen=True, eq=False)
class Observation:
    """Each array has one value for each slot."""

    ink: Array
    """How much of its digit is left: 1 as it was, and 0 for no trace."""
    hands: Array
    """The strength of a hand that points at it, as a share of the brightest hand's."""
    bare: Array
    """The network's chance that it has no digit. The next two are for a cover, and a new digit."""
    covered: Array
    foreign: Array
    exposure: float = 1
    crispness: float = 1


class Observer:
    """It keeps how a clock looked when it was read."""

    def __init__(self, seen: Alignment, reading: ClockReading) -> None:
        count, self._colours = reading.ring.count, reading.colours
        self._bearings = slot_bearings(count)
        self._others = [[it not in (None, at + 1) for at in range(6)] for it in reading.digits]
        self._pointing = np.abs(wrapped(HAND_BEARINGS - self._bearings[:, None])) < _HAND_SLACK
        self._patches = np.full((count, 3 * _PATCHES**2), np.inf)
        """Each tile in brief, as the network last saw it."""
        self._crispness, self._strengths = np.zeros(count), np.zeros(count)
        self._chances = np.zeros((count, Content.OTHER + 1))
        self._light = light = measure_light(seen.close_up, seen.floor)
        self._unlit = light.steps <= quantile(light.steps, _UNLIT)
        levels = self._read(seen, light)[1]
        strongest = max(levels.max(), _FAINTEST_DIGIT * light.contrast)
        self._levels = np.where(levels > _FAINTEST_DIGIT * strongest, levels, strongest)

    def observe(self, seen: Alignment) -> Observation:
        light = measure_light(seen.close_up, seen.floor)
        chances, levels = self._read(seen, light)
        digits, (bare, stain, covered) = chances[:, : Content.BARE], chances[:, Content.BARE :].T
        exposure = self._exposure(light)
        ink = np.minimum(levels / self._levels / exposure, 1)
        # A faint trace is easily taken for another digit, and is no less faint for that.
        foreign = (digits * self._others).sum(axis=1) * (ink * max(exposure, 1) > 0.5)
        streaks = hand_strengths(seen.close_up, seen.floor, light)
        hands = (self._pointing * streaks).max(axis=1) / max(streaks.max(), _FAINTEST_HAND)
        return Observation(ink, hands, bare + stain, covered, foreign, exposure, light.crispness)

    def _exposure(self, light: Light) -> float:
        """Exposure scales the band's edge as it would the digits, were those not clipped.

        It has risen only as far as most of the edge has. The part that seemed unlit may have lain
        under a see-through panel, and every disc would seem to fade when that panel goes.
        """
        gains = light.steps / self._light.steps
        return float(min(quantile(gains[self._unlit], 0.5), max(quantile(gains, 0.5), 1)))

    def _read(self, seen: Alignment, light: Light) -> tuple[Array, Array]:
        """The chances of what each slot shows, and the strength of any digit in grey levels."""
        tiles = cut_tiles(seen.close_up, seen.floor, light, self._bearings)
        # The network is most of a frame's cost, so it reads only the tiles that have changed.
        patches = cv2.resize(
            np.concatenate(tiles.pixels),
            (_PATCHES, _PATCHES * len(tiles.pixels)),
            interpolation=cv2.INTER_AREA,
        )
        patches = patches.reshape(len(tiles.pixels), -1)
        changed = np.abs(patches - self._patches).max(axis=1) > np.clip(
            _CHANGED * np.ptp(patches, axis=1), *_CHANGES
        )
        # Patches do not show blur, so what was read through it is read again.
        changed |= self._crispness < _AS_CRISP * light.crispness
        if changed.any():
            outputs = run_network(put_right(tiles.pixels[changed], self._colours))
            # A tile with a mark on it is that much likelier to be covered.
            outputs.contents[:, Content.OTHER] += np.maximum(outputs.marks[:, 0], 0)
            self._patches[changed], self._crispness[changed] = patches[changed], light.crispness
            self._chances[changed] = outputs.chances
            self._strengths[changed] = outputs.strengths[:, 0]
        chances = tiles.known(self._chances)
        return chances, self._strengths * light.contrast * chances[:, : Content.BARE].sum(axis=1)
