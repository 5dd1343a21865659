"""Random marks for the network to read through: strokes, shapes, blots and letters, in any ink.

The family is wide so that the network learns what a digit is, and not what a few marks are.
`samples/marks.py` has other kinds, which are kept out of training to judge it on.
"""

from string import ascii_letters, digits, punctuation

import cv2
import numpy as np
from numpy.random import Generator

from samples.disc import HUES
from samples.lettering import put_text
from samples.paint import clouds, colour, fill, stroke, to_bytes
from tokivision.vision.arrays import Array
from tokivision.vision.clock.reading import on_floor, slot_bearings
from tokivision.vision.clock.slots.tiles import TILE_SIZE, TILE_STEP
from tokivision.vision.geometry import place, turn

# A doodle is drawn on a sheet that covers a tile, at twice the tile's resolution.
_SIDE = 2 * TILE_SIZE
_UNIT = 2 / TILE_STEP
_MIDDLE = (_SIDE - 1) / 2


def doodles(seed: int, count: int) -> Array:
    """(count, size, size, 4) bytes: the BGR light that each adds to a tile, and what it hides."""
    rng, size = np.random.default_rng([seed, 3]), (TILE_SIZE, TILE_SIZE)
    sheets = (cv2.resize(_doodle(rng), size, interpolation=cv2.INTER_AREA) for _ in range(count))
    return np.array([to_bytes(255 * sheet) for sheet in sheets])


def _doodle(rng: Generator) -> Array:
    sheet = np.zeros((_SIDE, _SIDE, 4), np.float32)
    centre = rng.normal(0, rng.choice([0.08, 0.25, 0.5]), 2)
    if rng.random() < 0.15:
        _paint(rng, sheet, _placed(rng, _plate(rng), centre))
    for _ in range(rng.choice([1, 1, 1, 1, 2, 3])):
        shape = _SHAPES[rng.integers(len(_SHAPES))](rng)
        mask = _placed(rng, shape, centre + rng.normal(0, 0.08, 2))
        if rng.random() < 0.3:
            _paint(rng, sheet, cv2.dilate(mask, np.ones(rng.integers(3, 7, 2), np.uint8)))
        _paint(rng, sheet, mask)
    if rng.random() < 0.25:
        sheet *= rng.uniform(0.35, 1)
    if rng.random() < 0.08:
        sheet[..., 3] *= rng.random()
    return cv2.GaussianBlur(sheet, (0, 0), 0.3 + 2.4 * rng.random() ** 2)


def _placed(rng: Generator, mask: Array, centre: Array) -> Array:
    """A mark is drawn on the picture, so the view from above stretches it."""
    size, angle = rng.uniform(0.65, 1.15), rng.uniform(0, 7)
    # A mark on the top or the bottom disc stands as its digit does, and is most like one.
    if rng.random() < 0.4:
        angle = rng.choice([0, 0, np.pi]) + rng.normal(0, 0.15)
    stretch = place(0, 0, size, size * rng.uniform(1, 1.8))
    moved = place(*(_MIDDLE + _UNIT * centre)) @ turn(angle) @ stretch @ place(-_MIDDLE, -_MIDDLE)
    return cv2.warpAffine(mask, moved[:2], (_SIDE, _SIDE))


def _paint(rng: Generator, sheet: Array, mask: Array) -> None:
    ink = _ink(rng)
    if rng.random() < 0.2:
        blend = clouds(rng, _SIDE, _SIDE, int(2 * 12 ** rng.random()))[..., None].clip(0, 1)
        ink = ink + blend * (_ink(rng) - ink)
    opacity = mask / np.float32(255)
    cv2.blendLinear(
        np.broadcast_to(ink, sheet.shape).astype(np.float32), sheet, opacity, 1 - opacity, sheet
    )


def _ink(rng: Generator) -> Array:
    """A pen's pure colour, a digit's, any other, or a grey."""
    hue, saturation, value = (
        (rng.uniform(0, 360), rng.uniform(0.8, 1), rng.uniform(0.75, 1)),
        (rng.choice(HUES) + rng.normal(0, 10), rng.uniform(0.5, 1), rng.uniform(0.7, 1)),
        (rng.uniform(0, 360), rng.random(), rng.uniform(0.2, 1)),
        (0, 0, np.clip(rng.uniform(-0.5, 1.7), 0, 1)),
    )[rng.integers(4)]
    return np.array([*colour(hue, saturation, value), 255], np.float32) / 255


def _blank() -> Array:
    return np.zeros((_SIDE, _SIDE), np.uint8)


def _drawn(rng: Generator, lines: Array) -> Array:
    mask, width = _blank(), rng.uniform(0.05, 0.34) * _UNIT
    for line in lines:
        stroke(mask, _MIDDLE + _UNIT * line, (255,), width - 1)
    return mask


def _filled(outline: Array) -> Array:
    fill(mask := _blank(), _MIDDLE + _UNIT * outline, (255,))
    return mask


def _polygon(rng: Generator) -> Array:
    corners = rng.choice([3, 4, 4, 6, 24, 24])
    bearings = (np.arange(corners + 1) + 0.5) * 2 * np.pi / corners
    return on_floor(bearings, rng.uniform(0.3, 1)) * (1, rng.uniform(0.6, 1))


def _plate(rng: Generator) -> Array:
    return _filled(_polygon(rng))


def _frame(rng: Generator) -> Array:
    return _drawn(rng, 1.25 * _polygon(rng)[None])


def _lines(rng: Generator) -> Array:
    reach = rng.choice([0.8, 0.8, 1.6])
    return _drawn(rng, rng.uniform(-reach, reach, (rng.integers(1, 3), rng.integers(2, 5), 2)))


def _curve(rng: Generator) -> Array:
    along = np.linspace(0, rng.uniform(2, 7), 40)[:, None, None]
    waves = np.sin(along * rng.uniform(0.5, 2.5, (3, 2)) + rng.uniform(0, 7, (3, 2)))
    return _drawn(rng, 0.33 * waves.sum(axis=1)[None])


def _spokes(rng: Generator) -> Array:
    bearings = slot_bearings(2 * rng.choice([1, 2, 2, 2, 3])) + rng.choice([0, 0.8, rng.random()])
    ends = on_floor(bearings, rng.uniform(0.45, 1.2))
    return _drawn(rng, np.stack([ends, np.zeros_like(ends)], axis=1))


def _shard(rng: Generator) -> Array:
    return _filled(rng.normal(0, 0.5, (rng.integers(3, 8), 2)))


def _blots(rng: Generator) -> Array:
    away = np.hypot(*(np.indices((_SIDE, _SIDE)) - _MIDDLE)) / _UNIT
    depth = clouds(rng, _SIDE, _SIDE, int(rng.integers(4, 24))) - rng.uniform(0.1, 0.7) * away**2
    return 255 * (depth > rng.uniform(0.3, 0.7)).astype(np.uint8)


def _letters(rng: Generator) -> Array:
    signs = digits if rng.random() < 0.6 else ascii_letters + punctuation
    text, mask = "".join(rng.choice(list(signs), rng.choice([1, 1, 1, 2, 4]))), _blank()
    put_text(mask, text, (_MIDDLE, _MIDDLE), rng.uniform(0.55, 1.6) * _UNIT, (255,))
    return cv2.dilate(mask, np.ones((rng.integers(1, 5),) * 2, np.uint8))


_SHAPES = (_plate, _frame, _lines, _lines, _curve, _spokes, _shard, _blots, *[_letters] * 3)
