"""Finds what lies over a clock, such as a chat window, so that it can be blanked.

A frame is compared with the one in which the clock was read. The game changes that picture only
by its hands and by things no wider than a disc: a rim, a beam of light, the player. So whatever
is new and wider than that is a cover.
"""

from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from ..vision.arrays import Array, Image, quantile
from ..vision.clock.reading import (
    BAND_RADIUS,
    HOLE_RADIUS,
    ClockReading,
    Ring,
    SlotReading,
    on_floor,
    slot_bearings,
    wrapped,
)
from ..vision.crops import around
from ..vision.doubts import Kind
from ..vision.geometry import place, project, sample, shrink

# The floor ends this many ring radii from the hub, with its ornate rim.
RIM_RADIUS = 1.42
# Frames are compared this far from the hub, in ring radii. A window shows its width out there
# while it covers only a sliver of the clock.
_EXTENT = 1.9
# That part is shrunk to this many pixels, at which a line of text is still a smudge.
_SIDE = 256
# The camera's place is known to within this many of those pixels.
_SLACK = 2
# A pixel is new if it is brighter or darker than before by this factor and this many grey levels.
_FACTOR = 1.25
_LEVELS = 8
# A camera's exposure may change the whole picture by a factor in this range.
_GAINS = (0.2, 2.0)
# A change of exposure darkens more than this share of the band, and a dark window less.
_DIMMED = 0.85
# At least this share of the band is bare. Discs and most covers are brighter.
_BARE = 0.25
# The following are shares of the widest disc's width. Gaps this wide lie between words.
_WORD_GAP = 0.3
# What is new over this width is a cover.
_COVER_WIDTH = 1.3
# Whatever else is new within this distance of a cover is a part of it, such as a short line.
_LINE_GAP = 0.35
# This much more is blanked on every side.
_MARGIN = 0.08
# Round a slot that was covered when it was read, this many ring radii are not taken on trust.
_COVER_REACH = 0.8
# With its glow, a disc is this many times as wide.
_DISC_REACH = 1.2
# The bright rings round the hub reach this many ring radii.
_HUB = 0.3
# A hand is gold, with at least this many times the red of the bare band.
_HAND_LIGHT = 2
# It is new at this share of these distances from the hub, in ring radii.
_WHOLE_HAND = 0.5
_HAND_SPAN = np.linspace(0.14, 0.44, 7)
# It reaches this far from the hub, and this far to either side of its middle, with its glow.
_HAND_LENGTH = 0.64
_HAND_WIDTH = 0.1
_HAND_BEARINGS = slot_bearings(120)
_HANDS = 2

_CIRCLE = on_floor(slot_bearings(16))
_NEAR = np.ones((2 * _SLACK + 1,) * 2, np.uint8)
_BAND = on_floor(slot_bearings(48), np.linspace(HOLE_RADIUS + 0.06, BAND_RADIUS - 0.06, 4)[:, None])


class _View(NamedTuple):
    """The clock and what is round it, shrunk."""

    pixels: Image
    floor: Array
    """The homography from the floor to `pixels`."""
    to_image: Array

    @classmethod
    def of(cls, image: Image, ring: Ring) -> "_View":
        outline = project(ring.to_image, on_floor(slot_bearings(32), _EXTENT))
        left, top, right, bottom = around(outline, image)
        # In two steps, every pixel of a thin letter counts.
        large, to_part = shrink(image[top:bottom, left:right], 2 * _SIDE)
        pixels, to_large = shrink(large, _SIDE)
        to_image = place(left, top) @ to_part @ to_large
        return cls(pixels, np.linalg.inv(to_image) @ ring.to_image, to_image)

    def at(self, plane: Array, points: Array) -> Array:
        """The values of a picture of this size, at floor points."""
        return sample(plane, project(self.floor, points))

    def floor_points(self) -> Array:
        """Where each pixel is on the floor."""
        height, width = self.pixels.shape[:2]
        grid = np.stack(np.meshgrid(np.arange(width), np.arange(height)), axis=-1)
        return project(np.linalg.inv(self.floor), grid.astype(np.float32))


class CoverFinder:
    """For one clock. `covered` are the slots that something lay over when it was read."""

    def __init__(self, image: Image, ring: Ring, covered: Sequence[int] = ()) -> None:
        self._view = view = _View.of(image, ring)
        points, expected = view.floor_points(), view.pixels.copy()
        radii = np.linalg.norm(points, axis=-1)
        band = quantile(view.at(view.pixels, _BAND).reshape(-1, 3), _BARE, axis=0).astype(np.uint8)
        x, y = (points[..., None, :] - on_floor(slot_bearings(ring.count))).transpose(3, 0, 1, 2)
        distances = np.sqrt(x * x + y * y)
        is_on_disc = distances < _DISC_REACH * ring.disc_radius
        if covered:
            # A cover may reach from its slot as far as the discs on either side.
            is_near = distances[..., covered].min(axis=-1) < _COVER_REACH
            expected[is_near & ~np.delete(is_on_disc, covered, axis=-1).any(axis=-1)] = band
        # Whatever is brighter than that in the hole is a hand, the player or a cover.
        in_hole = (radii > _HUB) & (radii < HOLE_RADIUS)
        expected[in_hole] = np.minimum(expected[in_hole], band)
        # A disc may go, and leave the bare band. Beyond the rim, only new light counts.
        lasting = np.where(is_on_disc.any(axis=-1)[..., None], np.minimum(expected, band), expected)
        lasting[radii > RIM_RADIUS] = 0
        self._lasting, self._brightest = lasting, cv2.dilate(expected, _NEAR)
        self._band = view.at(expected, _BAND) + 1.0

    @classmethod
    def of_reading(cls, image: Image, reading: ClockReading) -> "CoverFinder":
        unseen = [index for index, slot in enumerate(reading.slots) if _is_unseen(slot)]
        return cls(image, reading.ring, unseen)

    def covers(self, image: Image, ring: Ring, covered: Sequence[int] = ()) -> list[Array]:
        """Each cover's top left and bottom right corners in the image.

        `covered` are the slots that are known to be under something, however narrow or dark.
        """
        view = _View.of(image, ring)
        rims = on_floor(slot_bearings(ring.count))[:, None] + _CIRCLE * ring.disc_radius
        rims = project(view.floor, rims)
        disc = float(np.ptp(rims[..., 0], axis=1).max())
        new = self._new_in(view)
        # Erasing the hands takes time, and few frames have anything wide even with them.
        seeds = _wide_parts(new, disc)
        if seeds.any():
            seeds = _wide_parts(_without_hands(new, view), disc)
        for slot in covered:
            left, top, right, bottom = around(rims[slot], new)
            new[top:bottom, left:right] = seeds[top:bottom, left:right] = 1
        if not seeds.any():
            return []
        joined = cv2.morphologyEx(new, cv2.MORPH_CLOSE, _kernel(_LINE_GAP * disc, _LINE_GAP * disc))
        boxes = []
        for contour in cv2.findContours(joined, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
            x, y, width, height = cv2.boundingRect(contour)
            if seeds[y : y + height, x : x + width].any():
                margin = _MARGIN * disc + _SLACK
                corners = np.array(
                    [(x - margin, y - margin), (x + width + margin, y + height + margin)]
                )
                boxes.append(project(view.to_image, corners))
        return boxes

    def _new_in(self, view: _View) -> Array:
        """1 for each pixel that the clock as it was read does not account for."""
        size, moved = view.pixels.shape[1::-1], view.floor @ np.linalg.inv(self._view.floor)
        lasting = cv2.warpPerspective(self._lasting, moved, size)
        brightest = cv2.warpPerspective(self._brightest, moved, size, borderValue=(255, 255, 255))
        ratios = ((view.at(view.pixels, _BAND) + 1.0) / self._band).reshape(-1, 3)
        up, down = (np.clip(quantile(ratios, share, axis=0), *_GAINS) for share in (0.5, _DIMMED))
        levels = np.arange(256, dtype=np.float32)[:, None, None]
        above = np.minimum(levels * np.maximum(up, 1) * _FACTOR + _LEVELS, 255)
        below = np.maximum(levels * np.minimum(down, 1) / _FACTOR - _LEVELS, 0)
        brighter = view.pixels > cv2.LUT(brightest, above.astype(np.uint8))
        darker = cv2.dilate(view.pixels, _NEAR) < cv2.LUT(lasting, below.astype(np.uint8))
        is_brighter = brighter[..., 0] | brighter[..., 1] | brighter[..., 2]
        return (is_brighter | (darker[..., 0] & darker[..., 1] & darker[..., 2])).view(np.uint8)


def _is_unseen(slot: SlotReading) -> bool:
    """A digit that the player had to give may have been under something."""
    if slot.doubt:
        return not slot.digit or slot.doubt.kind in (Kind.COVERED, Kind.HALF_HIDDEN)
    return slot.hidden or slot.stated


def _wide_parts(new: Array, disc: float) -> Array:
    lines = cv2.morphologyEx(new, cv2.MORPH_CLOSE, _kernel(_WORD_GAP * disc, 1))
    # Without a border, OpenCV would take what touches the picture's edge to go on beyond it.
    wide = cv2.morphologyEx(np.pad(lines, 1), cv2.MORPH_OPEN, _kernel(_COVER_WIDTH * disc, 1))
    return wide[1:-1, 1:-1]


def _without_hands(new: Array, view: _View) -> Array:
    rays = on_floor(_HAND_BEARINGS, _HAND_SPAN[:, None])
    red = cv2.extractChannel(view.pixels, 2)
    is_lit = red > _HAND_LIGHT * float(quantile(view.at(red, _BAND).ravel(), _BARE))
    strengths = view.at((new & is_lit).astype(np.float32), rays).mean(axis=0)
    points = view.floor_points()
    for _ in range(_HANDS):
        if strengths.max() < _WHOLE_HAND:
            break
        bearing = _HAND_BEARINGS[strengths.argmax()]
        along, across = points @ on_floor(bearing), points @ on_floor(bearing + np.pi / 2)
        new = new * ((along < -_HAND_WIDTH) | (along > _HAND_LENGTH) | (abs(across) > _HAND_WIDTH))
        strengths[np.abs(wrapped(_HAND_BEARINGS - bearing)) < _HAND_WIDTH / _HUB] = 0
    return new


def _kernel(width: float, height: float) -> Array:
    return np.ones((round(height) | 1, round(width) | 1), np.uint8)
