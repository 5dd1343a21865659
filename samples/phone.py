"""A phone's camera in front of a television.

A phone meters the whole view, so it raises a dark game by 4 to 16 times in linear light. The lens
spreads the highlights, and the sensor clips while its three colours still overlap. Digits come out
white and thick, with their hue only at the edges of their strokes.
"""

from dataclasses import dataclass, replace
from typing import Self

import cv2
import numpy as np
from numpy.random import Generator

from tokivision.vision.arrays import Array, Image

from .paint import fading

GAMMA = 2.2
_TO_LINEAR = (np.arange(256, dtype=np.float32) / 255) ** GAMMA
# A phone brings the mean of its view to this linear light, as measured on a real live view.
_METERED = 0.17
_MOST_GAIN = 16


@dataclass(frozen=True, eq=False)
class Phone:
    """Lengths are in pixels of the picture that it takes."""

    blur: float
    bloom: float
    """The share of each highlight that the lens spreads."""
    bloom_spread: float
    black: Array
    """The linear BGR light of the screen's black, with the room that it reflects."""
    balance: Array
    """The gains of blue, green and red."""
    overlap: float
    """How much of the other two colours each of the sensor's takes in."""
    restored: float
    """The share of the lost saturation that is put back after the clipping."""
    shoulder: float
    """From 0 for a hard clip, to 1 for highlights that roll off gently."""
    moire: float
    """The depth of fine bands, as a share of the linear light."""
    grain: float
    """In grey levels."""
    sharpening: float
    fringes: float = 0
    """The depth of broad coloured moire, as a share of the linear light."""
    tone_mapping: float = 0
    """From 0 to 1: how far each part of the view is given an exposure of its own."""
    clarity: float = 0
    """How much the contrast within each part is then raised."""

    @classmethod
    def random(cls, rng: Generator) -> Self:
        warmth = rng.uniform(-0.3, 0.2)
        return cls(
            blur=rng.uniform(0.4, 1.1),
            bloom=rng.uniform(0.03, 0.25),
            bloom_spread=rng.uniform(2, 9),
            black=rng.uniform(0, 0.003) * rng.uniform((0.8, 0.5, 0.7), (1.8, 1, 1.3)),
            balance=np.array([1 - warmth, rng.uniform(0.92, 1.08), 1 + warmth]),
            overlap=rng.uniform(0.1, 0.5),
            restored=float(np.clip(rng.uniform(-0.4, 1.4), 0, 1)),
            shoulder=max(rng.uniform(-1.5, 1), 0),
            moire=max(rng.uniform(-0.1, 0.2), 0),
            grain=rng.uniform(1, 7),
            sharpening=max(rng.uniform(-0.8, 0.8), 0),
        )

    def with_fringes(self, rng: Generator) -> Self:
        """Focused so well that its sensor resolves the screen's red, green and blue stripes."""
        return replace(self, fringes=rng.uniform(0.2, 0.7))

    def with_tone_mapping(self, rng: Generator) -> Self:
        """As it takes a still: shadows lifted, highlights held back, and every edge sharpened."""
        return replace(
            self,
            tone_mapping=rng.uniform(0.2, 0.7),
            clarity=max(rng.uniform(-0.3, 0.8), 0),
            sharpening=rng.uniform(0.5, 1.8),
        )

    def local_gain(self, around: Array) -> Array:
        """What tone mapping multiplies the light by, in a part that has this mean linear light."""
        return (around / _METERED + 1 / 8) ** -self.tone_mapping

    def exposed(self, rng: Generator, view: Image, gain: float) -> Image:
        """What it makes of a view, with the linear light raised `gain` times."""
        height, width = view.shape[:2]
        light = cv2.GaussianBlur(cv2.LUT(view, _TO_LINEAR), (0, 0), self.blur)
        coarse = cv2.resize(light, (width // 3, height // 3), interpolation=cv2.INTER_AREA)
        bloom = cv2.resize(cv2.GaussianBlur(coarse, (0, 0), self.bloom_spread / 3), (width, height))
        light = cv2.addWeighted(light, 1, bloom, self.bloom, 0)
        if self.moire:
            light = cv2.multiply(light, _bands(rng, width, height, self.moire))
        if self.fringes:
            light = cv2.multiply(light, fringes(rng, width, height, self.fringes))
        if self.tone_mapping:
            light = cv2.multiply(light, self.local_gain(gain * _surroundings(rng, light)))
        sensor = gain * self.balance[:, None] * fading(1 - self.overlap)
        light = cv2.transform(light, np.column_stack([sensor, gain * self.black]))
        light = np.minimum(light / (1 + np.float32(0.6 * self.shoulder) * light), 1)
        light = cv2.transform(light, fading(1 / (1 - self.overlap * self.restored)))
        photo = cv2.pow(np.maximum(light, 0), 1 / GAMMA) * 255
        photo = photo + _grain(rng, width, height) * np.float32(self.grain)
        if self.clarity:
            photo += np.float32(self.clarity) * (photo - _surroundings(rng, photo))
        soft = cv2.GaussianBlur(photo, (5, 5), 1.2)
        return cv2.addWeighted(photo, 1 + self.sharpening, soft, -self.sharpening, 0, dtype=0)


def metered_gain(view: Image) -> float:
    return min(_METERED / (float(_TO_LINEAR[view[::8, ::8]].mean()) + 1e-6), _MOST_GAIN)


def fringes(rng: Generator, width: int, height: int, depth: float) -> Array:
    """BGR gains: curved bands of colour, from a part of a disc to several discs wide."""
    x, y = np.meshgrid(
        *(np.arange(0, side, 4, dtype=np.float32) / width for side in (width, height))
    )
    waves = np.zeros((*x.shape, 3), np.float32)
    # The screen's columns beat against the sensor's, and so may its rows.
    for share in (1, rng.choice([0, rng.random()])):
        angle, cycles, bend = rng.uniform(0, 7), 2 * 20 ** rng.random(), rng.normal(0, 0.3, 3)
        along = np.cos(angle) * x + np.sin(angle) * y + np.dstack([x * x, x * y, y * y]) @ bend
        lags = (rng.permutation(3) * 2.1, np.array([0, np.pi, 0]), rng.uniform(0, 7, 3))
        phases = 2 * np.pi * cycles * along[..., None] + lags[rng.integers(3)] + rng.uniform(0, 7)
        waves += share * np.sin(phases.astype(np.float32))
    return cv2.resize(1 + np.float32(depth / np.abs(waves).max()) * waves, (width, height))


def _surroundings(rng: Generator, light: Array) -> Array:
    """The mean brightness round each pixel, out to about a disc's width, in all three channels."""
    height, width = light.shape[:2]
    coarse = cv2.resize(light[::2, ::2], (width // 8, height // 8), interpolation=cv2.INTER_AREA)
    spread = rng.uniform(0.01, 0.06) * width / 8
    blurred = cv2.GaussianBlur(cv2.transform(coarse, fading(0)), (0, 0), spread)
    return cv2.resize(blurred, (width, height))


def _bands(rng: Generator, width: int, height: int, depth: float) -> Array:
    """The screen's pixels beat against the sensor's, a little out of step in each colour."""
    x, y = np.meshgrid(*(np.arange(0, side, 3, dtype=np.float32) for side in (width, height)))
    across, down, curve, lag = rng.uniform((-0.5, -0.5, -3e-4, 0), (0.5, 0.5, 3e-4, 1.5)).tolist()
    phase = across * x + down * y + curve * x * y
    waves = cv2.merge([1 + depth * np.sin(phase + channel * lag) for channel in range(3)])
    return cv2.resize(waves, (width, height))


def _grain(rng: Generator, width: int, height: int) -> Array:
    """One patch of noise is repeated, since drawing each pixel's would take most of the time."""
    patch = rng.standard_normal((131, 173, 3), np.float32)
    return np.tile(patch, (height // 131 + 1, width // 173 + 1, 1))[:height, :width]
