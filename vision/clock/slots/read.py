"""Read every slot of a ring whose place and count are known."""

from dataclasses import replace

import numpy as np

from ..crop import Crop
from ..reading import ClockReading, Ring, SlotReading, slot_bearings
from ..ring.fit import Fit
from ..ring.layout import Layout
from ..trace import Attempt
from .discs import slot_readings
from .flaws import flaw_of
from .hands import find_hands
from .light import Light, measure_light
from .network import Outputs, looked_at_again
from .oddities import in_true_colours, is_mirrored, put_right
from .tiles import Tiles, cut_tiles

_MIRROR = np.diag([-1.0, 1, 1])
# A closer look may settle this many doubts. With more, the picture or the fit is at fault.
_FEW_DOUBTS = 3
# A digit with less confidence than this gets that look too: chance may have made it sure.
_PLAIN = 0.99


def read_ring(crop: Crop, fit: Fit, count: int, light: Light | None = None) -> Attempt:
    """Slot A of the fitted floor is at bearing 0. A mirror image is read as the game drew it."""
    light = light or measure_light(crop, fit.floor)
    attempt = _read_floor(crop, fit, count, light)
    if is_mirrored(attempt.outputs):
        flipped = replace(fit, floor=fit.floor @ _MIRROR, bearings=-fit.bearings)
        return _read_floor(crop, flipped, count, light)
    return attempt


def read_tiles(fit: Fit, tiles: Tiles, hands: tuple[int, ...] | None) -> Attempt:
    colours, outputs = in_true_colours(tiles.pixels)
    ring = Ring(fit.floor, len(tiles.pixels), fit.disc_radius)
    true_tiles = tiles._replace(pixels=put_right(tiles.pixels, colours))
    outputs, slots = _read_closely(outputs, true_tiles, hands)
    reading = ClockReading(ring, slots, hands, colours=colours, flaw=flaw_of(ring, tiles))
    return Attempt(fit, tiles, outputs, reading)


def _read_closely(
    outputs: Outputs, tiles: Tiles, hands: tuple[int, ...] | None
) -> tuple[Outputs, tuple[SlotReading, ...]]:
    """A closer look may settle a doubt. A digit that was barely sure can only lose by it."""
    first = slot_readings(outputs, tiles, hands)
    doubtful = [at for at, slot in enumerate(first) if slot.doubt]
    barely_sure = [
        at for at, slot in enumerate(first) if slot.clear_digit and slot.confidence < _PLAIN
    ]
    if len(doubtful) > _FEW_DOUBTS or not (doubtful or barely_sure):
        return outputs, first
    outputs = looked_at_again(outputs, tiles.pixels, doubtful + barely_sure)
    slots = list(slot_readings(outputs, tiles, hands))
    for at in barely_sure:
        if slots[at].digit == first[at].digit and slots[at].confidence > first[at].confidence:
            slots[at] = first[at]
    return outputs, tuple(slots)


def _read_floor(crop: Crop, fit: Fit, count: int, light: Light) -> Attempt:
    hands = Layout(count, 0).pointed_at(find_hands(crop, fit.floor, light))
    return read_tiles(fit, cut_tiles(crop, fit.floor, light, slot_bearings(count)), hands)
