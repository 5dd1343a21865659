"""The tiles that the network learns from, each with what it should say of them."""

from typing import NamedTuple

import cv2
import numpy as np
from numpy.random import Generator

from samples.paint import clouds, fading, to_bytes
from tokivision.vision.arrays import Array
from tokivision.vision.clock.crop import Crop
from tokivision.vision.clock.reading import DISC_RADIUS, on_floor, slot_bearings
from tokivision.vision.clock.slots.light import measure_light
from tokivision.vision.clock.slots.network import LOOK_FLOOR, Content, Oddity
from tokivision.vision.clock.slots.tiles import TILE_SIZE, cut_tiles, tile_axes
from tokivision.vision.geometry import place, project, turn

from .rings import Example, examples

# Tiles are cut this many pixels wider on each side, so that training can shift them.
MARGIN = 1
# A tile shows a slot whose centre is within this many disc radii of its own.
_ON_A_SLOT = 0.8
# Beyond this many it shows none. The tiles in between are left out.
_OFF_A_SLOT = 0.95
# Scenery that varies less than this is left out, since it could be a part of the bare band.
_PLAIN = 0.12
# A slot counts as marked where more than this share of its digit is under something.
MARKED = 0.04


class Labelled(NamedTuple):
    """Each has a row for each tile."""

    pixels: Array
    levels: Array
    """What the picture's black and its white are in the tile."""
    contents: Array
    oddities: Array
    offsets: Array
    looks: Array
    marked: Array

    def rows(self, which: Array | slice) -> "Labelled":
        return Labelled(*(field[which] for field in self))


def labelled_tiles(seed: int) -> Labelled:
    """From one stage: its slots, other places on its band, and a little scenery."""
    rng, parts = np.random.default_rng([seed, 2]), []
    for example in examples(range(seed, seed + 1), lawless=True):
        parts.append(_on_the_band(example, example.floor, slot_bearings(len(example.digits))))
        across, down, growth = rng.normal(0, 0.035, 3)
        rough = example.floor @ place(across, down, 1 + growth)
        parts.append(_on_the_band(example, rough, rng.uniform(0, 2 * np.pi, 3)))
        if rng.random() < 0.3:
            parts.append(_scenery(rng, example))
    return joined(parts)


def joined(parts: list[Labelled]) -> Labelled:
    return Labelled(*map(np.concatenate, zip(*parts, strict=True)))


def _cut(image: Array, floor: Array, bearings: Array) -> tuple[Array, Array]:
    """The tiles, and for each the levels that the picture's black and white have in it."""
    crop = Crop(image, floor)
    light = measure_light(crop, floor)
    tiles = cut_tiles(crop, floor, light, bearings, TILE_SIZE + 2 * MARGIN)
    levels = (np.array([0, 255], np.float32) - light.band) / light.contrast
    return tiles.pixels.astype(np.float16), np.tile(levels, (len(bearings), 1))


def _on_the_band(example: Example, floor: Array, bearings: Array) -> Labelled:
    slots = on_floor(slot_bearings(len(example.digits)))
    slots = project(np.linalg.inv(floor) @ example.true_floor, slots)
    offsets = (slots - on_floor(bearings)[:, None]) @ tile_axes(bearings).swapaxes(1, 2)
    nearest = np.linalg.norm(offsets, axis=-1).argmin(axis=1)
    offsets = offsets[np.arange(len(bearings)), nearest] / DISC_RADIUS
    distances, contents = np.linalg.norm(offsets, axis=1), example.contents[nearest]
    beside_a_digit = (distances > _OFF_A_SLOT) & (contents < Content.BARE)
    tiles = Labelled(
        *_cut(example.image, floor, bearings),
        np.where(beside_a_digit, Content.OTHER, contents),
        example.miscoloured[nearest, None] & (np.arange(len(Oddity)) == Oddity.MISCOLOURED),
        offsets,
        np.log(example.looks[nearest] + LOOK_FLOOR),
        example.covered[nearest] > MARKED,
    )
    return tiles.rows(beside_a_digit | (distances < _ON_A_SLOT))


def _scenery(rng: Generator, example: Example) -> Labelled:
    """Tiles of a floor that is not there: in noise, or at a wrong size in the clock's picture."""
    image, count = example.image, 6
    if rng.random() < 0.6:
        height, width = image.shape[:2]
        fine, coarse = (clouds(rng, 200, 120, cells, 3) for cells in rng.integers(8, 120, 2))
        noise = cv2.transform((fine * coarse) ** int(rng.integers(1, 4)), fading(rng.random()))
        image = cv2.resize(to_bytes(400 * noise), (width, height), interpolation=cv2.INTER_CUBIC)
    scale = rng.choice([rng.uniform(0.2, 0.45), rng.uniform(0.2, 0.45), rng.uniform(1.9, 2.4)])
    x, y = rng.uniform(-0.8, 0.8, 2)
    floor = example.floor @ place(x, y, scale) @ turn(rng.uniform(0, 7))
    pixels, levels = _cut(image, floor, slot_bearings(count))
    contents, nothing = np.full(count, Content.OTHER), np.zeros((count, 3))
    tiles = Labelled(
        pixels, levels, contents, nothing > 0, nothing[:, :2], nothing, nothing[:, 0] > 0
    )
    return tiles.rows(pixels.std(axis=(1, 2, 3), dtype=float) > _PLAIN)
