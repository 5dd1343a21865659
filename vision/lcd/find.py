"""Places where a display may be, as four corners: clockwise, a long side first.

There are two kinds of evidence. A bright oblong works when there is little or no text. A row of
dark characters works when glare, a reflection or the picture's edge has broken the oblong.
"""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import cv2
import numpy as np

from ..arrays import Array, Image
from ..geometry import project, shrink
from .font import DOT_ROWS
from .layout import CELL_PITCH, UNIT_SQUARE, WINDOW_COLUMNS, WINDOW_ROWS

# Windows are sought in a thumbnail with this many pixels on its longer side.
_WINDOW_SEARCH = 480
# These grey levels are a fifth apart, so that one falls between case and glass in any light.
_LEVELS = np.geomspace(14, 215, 16)
# A window that is 6% of the picture long has this many thumbnail pixels.
_MIN_WINDOW_AREA = 250
# The display is 3 to 1, and has these proportions when it is seen from up to 55 degrees off.
_ASPECTS = (1.7, 5.5)
# A window fills this share of the box round it, which perspective and glare leave partly empty.
_MIN_FILL = 0.7
# Two oblongs are one window if they differ by less than this share of its height.
_SAME_WINDOW = 0.25
_MAX_WINDOWS = 3

# Text is sought at these sizes: for a whole calculator, and for a display that fills the picture.
_TEXT_SEARCHES = (800, 320)
# Ink is whatever is darker than its surroundings and thinner than this many thumbnail pixels.
_STROKE = 11
# Ink is darker than the paper by at least this share. Unlit cells and noise stay below it.
_MIN_INK = 0.07
# A character is at least this many thumbnail pixels tall.
_MIN_CHARACTER_HEIGHT = 9
# Height over width runs from that of an emulator's squat A to that of the device's 1.
_CHARACTER_ASPECTS = (1.25, 6.0)
# This bounds the all-pairs search on a textured picture.
_MAX_MARKS = 400
# Rows of fewer characters than this turn up by chance everywhere.
_MIN_ROW = 5
# This many rows are tried at each size, since the calculator may lie on a printed page.
_MAX_ROWS = 3


class _Oblong(NamedTuple):
    centre: Sequence[float]
    length: float
    width: float
    contour: Array


def bright_windows(image: Image) -> Iterator[Array]:
    """Bright oblongs: first those that are large and hold their shape over many grey levels."""
    grey, to_image = _thumbnail(image, _WINDOW_SEARCH)
    grey = cv2.GaussianBlur(grey, (3, 3), 0)
    groups: list[list[_Oblong]] = []
    for level in _LEVELS:
        for oblong in _oblongs(cv2.threshold(grey, level, 255, cv2.THRESH_BINARY)[1]):
            if group := next((group for group in groups if _same(group[-1], oblong)), None):
                group.append(oblong)
            else:
                groups.append([oblong])
    groups.sort(key=lambda group: -(len(group) ** 1.5) * group[0].length)
    for group in groups[:_MAX_WINDOWS]:
        oblong = group[len(group) // 2]
        # With less than a pixel to a dot there is nothing to read.
        legible = oblong.length * to_image[0, 0] > WINDOW_COLUMNS
        if legible and (corners := _four_corners(oblong.contour)) is not None:
            yield project(to_image, corners)


def text_windows(image: Image) -> Iterator[Array]:
    """Windows of the usual size around rows of characters, small print first."""
    for size in _TEXT_SEARCHES:
        grey, to_image = _thumbnail(image, size)
        for corners in _rows(_marks(grey)):
            yield project(to_image, corners)


def ink_and_paper(grey: Array, stroke: int) -> tuple[Array, Array]:
    """How much darker than the paper each pixel is, from 0 to 1, and the paper's grey level."""
    smooth = cv2.GaussianBlur(grey, (5, 5), 0.8)
    paper = cv2.morphologyEx(smooth, cv2.MORPH_CLOSE, np.ones((stroke, stroke), np.uint8))
    paper = paper.astype(np.float32)
    # The constant keeps the noise of a black case from counting as ink.
    return (paper - smooth) / (paper + 16), paper


def inked(ink: Array, reach: int) -> Array:
    """A mask of what is at least half as dark as the darkest ink nearby."""
    darkest = cv2.dilate(ink, np.ones((reach, reach), np.uint8))
    return (ink > np.maximum(0.45 * darkest, _MIN_INK)).view(np.uint8)


def outer_contours(mask: Array, min_area: float) -> list[Array]:
    """The outlines of a mask's regions, those inside another's hole too."""
    contours = cv2.findContours(mask, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]
    # A region's outline runs anticlockwise, and so has a negative area; a hole's is positive.
    return [contour for contour in contours if -cv2.contourArea(contour, True) > min_area]


def _thumbnail(image: Image, size: int) -> tuple[Array, Array]:
    small, to_image = shrink(image, size)
    return cv2.cvtColor(small, cv2.COLOR_BGR2GRAY), to_image


def _oblongs(mask: Array) -> Iterator[_Oblong]:
    for contour in outer_contours(mask, _MIN_WINDOW_AREA):
        centre, sides, _ = cv2.minAreaRect(contour)
        width, length = sorted(sides)
        filled = cv2.contourArea(contour) > _MIN_FILL * length * width
        if filled and _ASPECTS[0] < length / width < _ASPECTS[1]:
            yield _Oblong(centre, length, width, contour)


def _same(first: _Oblong, second: _Oblong) -> bool:
    apart = math.dist(first.centre, second.centre) + math.dist(first[1:3], second[1:3]) / 2
    return apart < _SAME_WINDOW * first.width


def _four_corners(contour: Array) -> Array | None:
    """Where the four longest sides meet, so that rounded corners and bulges do not count."""
    hull = cv2.convexHull(contour).astype(np.float32)
    polygon = cv2.approxPolyDP(hull, 0.004 * cv2.arcLength(hull, True), True)[:, 0]
    if len(polygon) < 4:
        return None
    ends = np.roll(polygon, -1, axis=0)
    # Each side belongs to the nearest of the four directions of the enclosing box.
    along, lengths = ends - polygon, np.linalg.norm(ends - polygon, axis=1)
    angles = np.degrees(np.arctan2(along[:, 1], along[:, 0])) - cv2.minAreaRect(hull)[2]
    direction = np.round(angles / 90) % 4
    if len(set(direction)) < 4:
        return None
    longest = [np.argmax(lengths * (direction == side)) for side in range(4)]
    first, second = (np.c_[points[longest], np.ones(4)] for points in (polygon, ends))
    sides = np.cross(first, second)
    meetings = np.cross(sides, np.roll(sides, 1, axis=0))
    if not meetings[:, 2].all():
        return None
    corners = (meetings[:, :2] / meetings[:, 2:]).astype(np.float32)
    lengths = np.linalg.norm(np.roll(corners, -1, axis=0) - corners, axis=1)
    if lengths[::2].sum() < lengths[1::2].sum():
        corners = np.roll(corners, 1, axis=0)
    return corners if cv2.isContourConvex(corners) else None


def _marks(grey: Array) -> Array:
    """Dark marks shaped like characters, as rows of x, y, height and the upright's angle."""
    mask = inked(ink_and_paper(grey, _STROKE)[0], _STROKE)
    marks = []
    for contour in outer_contours(mask, 2 * _MIN_CHARACTER_HEIGHT):
        centre, (width, height), angle = cv2.minAreaRect(contour)
        if width > height:
            width, height, angle = height, width, angle + 90
        fewest, most = _CHARACTER_ASPECTS
        if height >= _MIN_CHARACTER_HEIGHT and fewest * width < height < most * width:
            marks.append((*centre, height, np.radians(angle + 90)))
    return np.array(sorted(marks, key=lambda mark: -mark[2])[:_MAX_MARKS]).reshape(-1, 4)


def _rows(marks: Array) -> Iterator[Array]:
    """The windows around the longest rows of evenly spaced marks of one height."""
    if len(marks) < _MIN_ROW:
        return
    # Points as complex numbers: dividing by a step gives the place along and across it.
    centres, heights, uprights = marks[:, 0] + 1j * marks[:, 1], marks[:, 2], marks[:, 3]
    offsets = centres - centres[:, None]
    alike = np.abs(heights - heights[:, None]) < 0.2 * heights[:, None]
    alike &= np.abs(np.sin(uprights - uprights[:, None])) < 0.4
    apart = np.abs(offsets) / heights[:, None]
    starts, neighbours = np.nonzero(alike & (apart > 0.35) & (apart < 1.15))
    steps = offsets[starts, neighbours]
    places = offsets[starts] / steps[:, None]
    members = alike[starts] & (np.abs(places.real) < 7.5)
    members &= np.abs(places - places.real.round()) < 0.2 + 0.02 * np.abs(places.real)
    # Characters stand across their row. Dashes and hatching do not.
    members &= (np.abs(np.sin(np.angle(steps) - uprights[starts])) > 0.85)[:, None]
    for _ in range(_MAX_ROWS):
        counts = members.sum(axis=1)
        if counts.max(initial=0) < _MIN_ROW:
            return
        best = counts.argmax()
        row = members[best].copy()
        cells = places[best, row].real.round()
        step, middle = np.polyfit(cells - (cells.min() + cells.max()) / 2, centres[row], 1)
        down = np.sqrt(np.exp(2j * uprights[row]).mean())
        down *= np.sign((down / step).imag) / abs(down) * np.median(heights[row])
        across, down = step / CELL_PITCH * WINDOW_COLUMNS, down / DOT_ROWS * WINDOW_ROWS
        corners = middle + (UNIT_SQUARE - 0.5) @ np.array([across, down])
        yield np.c_[corners.real, corners.imag]
        # The row may be part of a longer one, which would otherwise take every try.
        members &= ~(alike[starts[best]] & (np.abs(places[best].imag) < 0.5))
