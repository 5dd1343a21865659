"""A picture of each stage of the reader, for bug reports and for the docs."""

from collections.abc import Iterator

import cv2
import numpy as np

from ..vision.arrays import Array, Image
from ..vision.clock.reading import HOLE_RADIUS, ClockReading, on_floor, slot_bearings
from ..vision.clock.ring.fit import Fit
from ..vision.clock.slots.network import Content, Outputs
from ..vision.clock.slots.tiles import Tiles
from ..vision.clock.trace import Trace
from ..vision.crops import around_ring
from ..vision.geometry import place, project
from .lettering import WHITE, put_text

_MARK = (0, 225, 255)
# What lies round the clock may be private, so it is shrunk to this size and enlarged again.
_ILLEGIBLE_SIZE = (32, 18)
_FLOOR_SIZE = 720
_FLOOR_EXTENT = 1.6
_TILE_SIZE = 144
# These values of a tile are drawn black and white. Its hole is darker than the band's 0.
_TILE_LEVELS = (-0.25, 1)


def stage_pictures(image: Image, trace: Trace) -> Iterator[tuple[str, Image]]:
    """Names and pictures, as far as the reader got. Only the clock can be made out in them."""
    used, whole = trace.used, image
    tiny = cv2.resize(whole, _ILLEGIBLE_SIZE, interpolation=cv2.INTER_AREA)
    image = cv2.resize(tiny, whole.shape[1::-1])
    left, top, right, bottom = around_ring(used.reading.ring, whole) if used else (0, 0, 0, 0)
    clock = np.s_[top:bottom, left:right]
    image[clock] = whole[clock]
    yield "1-candidates", _candidates(image, trace.candidates)[clock if used else ...]
    if used:
        yield "2-rims", _rims(image, used.fit)[clock]
        yield "3-floor", _floor(image, used.reading)
        yield "4-discs", _discs(used.tiles, used.outputs)


def _circle(canvas: Image, to_canvas: Array, centre: Array, radius: float) -> None:
    outline = project(to_canvas, centre + on_floor(slot_bearings(64), radius))
    thickness = max(canvas.shape[1] // 500, 1)
    cv2.polylines(canvas, [outline.round().astype(np.int32)], True, _MARK, thickness, cv2.LINE_AA)


def _candidates(image: Image, floors: list[Array]) -> Image:
    canvas = image.copy()
    for rank, floor in enumerate(floors, 1):
        _circle(canvas, floor, np.zeros(2), HOLE_RADIUS)
        x, y = project(floor, np.array([0.4, 0]))
        put_text(canvas, str(rank), (x, y), image.shape[1] / 40, _MARK)
    return canvas


def _rims(image: Image, fit: Fit) -> Image:
    canvas = image.copy()
    for radius in (fit.hole_radius, fit.band_radius):
        _circle(canvas, fit.floor, np.zeros(2), radius)
    for centre in on_floor(fit.bearings):
        _circle(canvas, fit.floor, centre, fit.disc_radius)
    return canvas


def _floor(image: Image, reading: ClockReading) -> Image:
    ring = reading.ring
    to_canvas = place(_FLOOR_SIZE / 2, _FLOOR_SIZE / 2, _FLOOR_SIZE / 2 / _FLOOR_EXTENT)
    canvas = cv2.warpPerspective(
        image, to_canvas @ np.linalg.inv(ring.to_image), (_FLOOR_SIZE,) * 2
    )
    for slot, centre in enumerate(on_floor(slot_bearings(ring.count))):
        _circle(canvas, to_canvas, centre, ring.disc_radius)
        if slot in (reading.hands or ()):
            _circle(canvas, to_canvas, 0.62 * centre, 0.04)
    return canvas


def _discs(tiles: Tiles, outputs: Outputs) -> Image:
    """Each upright tile, over the two likeliest things that it shows."""
    names = [*"123456", *(content.name.lower() for content in Content)]
    cards = []
    for pixels, chances in zip(tiles.pixels, outputs.chances, strict=True):
        tile = np.interp(pixels, _TILE_LEVELS, (0, 255)).astype(np.uint8)
        tile = cv2.resize(tile, (_TILE_SIZE,) * 2, interpolation=cv2.INTER_CUBIC)
        card = cv2.copyMakeBorder(tile, 0, 44, 0, 0, cv2.BORDER_CONSTANT)
        for row, content in enumerate(np.argsort(-chances)[:2]):
            line = f"{names[content]}:  {chances[content]:.3f}"
            put_text(card, line, (_TILE_SIZE / 2, _TILE_SIZE + 12 + 18 * row), 11, WHITE)
        cards.append(card)
    cards += [np.zeros_like(cards[0])] * (len(cards) % 2)
    return np.vstack(
        [np.hstack(half) for half in (cards[: len(cards) // 2], cards[len(cards) // 2 :])]
    )
