"""Find marks: small things that stand alone, as a diagram's numbers do.

This runs on every picture that has no game clock, so it is one pass over a reduced copy.
"""

from typing import NamedTuple

import cv2
import numpy as np

from ..arrays import Array, Image
from ..geometry import shrink

# A picture with a longer side than this is halved, which keeps 11 px text on a desktop.
_WHOLE_SIDE = 960
# It is then held to this size.
_LONGEST_SIDE = 1920
# An edge is a step this large in any channel: above JPEG's ringing, below thin grey text.
_EDGE_STEP = 36
# A mark that is shorter than this many reduced pixels is a speck.
_LEAST_HEIGHT = 6
# A mark's width over its height is at least that of a bare 1.
_NARROWEST = 0.1
# It is at most that of two wide digits.
_WIDEST = 2.1
# A line whose steps are all under this may dip below an edge's step, and so break into arcs.
_FAINT_STEP = 3 * _EDGE_STEP
# A mark that has this share of the width and the height of one around it is the same outline.
_SAME_OUTLINE = 0.72
# The digits of a number are at most this many heights apart, as in "11" in a fixed-width font.
_DIGIT_GAP = 0.5
# Words are at most this many heights apart.
_WORD_GAP = 0.9
# Paper is plain if this many of eight points round a mark are alike. A shaded disc passes, and most
# of a photo's texture does not.
_PLAIN_POINTS = 6
# Points are alike if they differ by less than this share of the ink's contrast.
_PLAIN_SHARE = 0.25
# They are also alike within this many grey levels.
_NOISE = 4
# Shading cancels between opposite points, so this many of the four pairs must agree.
_EVEN_PAIRS = 3
# They must agree to this share.
_EVEN_SHARE = 0.05
# Paper is judged by brightness alone, because JPEG bleeds a digit's colour into it.
_BRIGHTNESS = np.array([0.11, 0.59, 0.3], np.float32)
# A picture with more blobs than this is busy, and only those on plain paper are searched.
_BUSY = 100
# More blobs than this are a table or a texture. The tallest are kept, to bound the search.
_MOST_BLOBS = 600
# The same holds for marks.
_MOST_MARKS = 160


class Marks(NamedTuple):
    """Boxes are (count, 4) in the image's pixels: left, top, right, bottom."""

    boxes: Array
    on_paper: Array
    """Whether each stands on plain paper, as a number nearly always does."""
    print_boxes: Array
    """All print, whether it stands alone or not."""


def find_marks(image: Image) -> Marks:
    side = min(max(_WHOLE_SIDE, max(image.shape[:2]) // 2), _LONGEST_SIDE)
    small, to_image = shrink(image, side)
    if min(small.shape[:2]) <= _LEAST_HEIGHT:
        return Marks(np.empty((0, 4)), np.empty(0, bool), np.empty((0, 4)))
    blobs = _blobs(small)
    lone = blobs[_is_number_shaped(blobs)]
    plain = _tallest(lone[_is_on_plain_paper(lone, small)], _MOST_BLOBS)
    marks = _tallest(_join_digits(plain if len(lone) > _BUSY else lone, blobs), _MOST_MARKS)
    marks = marks[~_is_inner_outline(marks)]
    # A number of two digits shares its left or its right side with each of them.
    on_paper = (_holds(marks, plain) & (marks[:, None, ::2] == plain[:, ::2]).any(axis=2)).any(1)
    # An edge pixel marks the step to the next pixel, half a pixel on.
    scale = np.tile(to_image.diagonal()[:2], 2)
    return Marks((marks + 0.5) * scale, on_paper, (blobs + 0.5) * scale)


def centres(boxes: Array) -> Array:
    """As complex numbers, x + iy."""
    return (boxes[:, 0] + boxes[:, 2] - 1 + 1j * (boxes[:, 1] + boxes[:, 3] - 1)) / 2


def heights(boxes: Array) -> Array:
    return boxes[:, 3] - boxes[:, 1]


def _tallest(boxes: Array, count: int) -> Array:
    return boxes[np.argsort(-heights(boxes), kind="stable")[:count]]


def _blobs(image: Image) -> Array:
    """The box of each connected run of edges. Edges treat every ink on every paper alike."""
    corner = image[:-1, :-1]
    step = cv2.max(cv2.absdiff(corner, image[1:, :-1]), cv2.absdiff(corner, image[:-1, 1:]))
    blue, green, red = cv2.split(step)
    step = cv2.max(cv2.max(blue, green), red)
    edges = cv2.threshold(step, _EDGE_STEP, 255, cv2.THRESH_BINARY)[1]
    contours, _ = cv2.findContours(edges, cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)
    long = [line for line in contours if len(line) >= 2 * _LEAST_HEIGHT]
    # An outer border runs anticlockwise, which OpenCV counts as negative area.
    outer = [line for line in long if -cv2.contourArea(line, True) >= _LEAST_HEIGHT / 2]
    boxes = np.array([cv2.boundingRect(line) for line in outer], np.int32).reshape(-1, 4)
    boxes = boxes[boxes[:, 3] >= _LEAST_HEIGHT]
    boxes[:, 2:] += boxes[:, :2]
    return boxes[[not _is_arc(step, *box) for box in boxes.tolist()]]


def _is_arc(step: Array, left: int, top: int, right: int, bottom: int) -> bool:
    """Whether this blob is a piece of a faint line, which goes on beyond its box."""
    strongest = step[top:bottom, left:right].max()
    if strongest >= _FAINT_STEP:
        return False
    around = step[max(top - 2, 0) : bottom + 2, max(left - 2, 0) : right + 2]
    beyond = max(around[[0, -1]].max(), around[:, [0, -1]].max())
    return bool(beyond > strongest / 3)


def _holds(boxes: Array, others: Array) -> Array:
    """(boxes, others): whether the other lies wholly in the box."""
    return np.logical_and.reduce((others - boxes[:, None]) * (1, 1, -1, -1) >= 0, axis=2)


def _is_inner_outline(boxes: Array) -> Array:
    """A thick or a double circle has several edges, and each would be a mark in the same place."""
    sizes = boxes[:, 2:] - boxes[:, :2]
    is_inner = _holds(boxes, boxes) & (sizes >= _SAME_OUTLINE * sizes[:, None]).all(axis=2)
    np.fill_diagonal(is_inner, False)
    return np.logical_or.reduce(is_inner)


def _is_number_shaped(boxes: Array) -> Array:
    aspect = (boxes[:, 2] - boxes[:, 0]) / heights(boxes)
    return (aspect >= _NARROWEST) & (aspect <= _WIDEST)


def _is_on_plain_paper(boxes: Array, image: Image) -> Array:
    left, top, right, bottom = boxes.T
    x, y = (left + right) // 2, (top + bottom) // 2
    xs = np.stack([left, x, right, right, right, x, left, left])
    ys = np.stack([top, top, top, y, bottom, bottom, bottom, y])
    around = image[ys, xs] @ _BRIGHTNESS
    paper = np.sort(around, axis=0)[len(around) // 2]
    along = np.linspace(0, 1, 20, endpoint=False)[:, None]
    across = (left + along * (right - left)).astype(int), (top + along * (bottom - top)).astype(int)
    within = np.vstack([image[y, across[0]], image[across[1], x]]) @ _BRIGHTNESS
    contrast = np.abs(within - paper).max(axis=0)
    plain = np.abs(around - paper) <= np.maximum(_PLAIN_SHARE * contrast, _NOISE)
    pairs = np.sort((around[:4] + around[4:]) / 2, axis=0)
    unevenness = (pairs[_EVEN_PAIRS - 1 :] - pairs[: 1 - _EVEN_PAIRS]).min(axis=0)
    is_even = unevenness <= np.maximum(_EVEN_SHARE * contrast, _NOISE)
    return (plain.sum(axis=0) >= _PLAIN_POINTS) & is_even


def _join_digits(lone: Array, blobs: Array) -> Array:
    """Join two digits into one box, and drop whatever is part of a longer run of text."""
    own, other = np.nonzero(_side_by_side(lone, blobs, _DIGIT_GAP))
    joined = lone.copy()
    np.minimum.at(joined[:, :2], own, blobs[other, :2])
    np.maximum.at(joined[:, 2:], own, blobs[other, 2:])
    is_number = _is_number_shaped(joined) & ~_side_by_side(joined, blobs, _DIGIT_GAP).any(axis=1)
    words = np.vstack([joined[~is_number], blobs[~_is_number_shaped(blobs)]])
    numbers = np.unique(joined[is_number], axis=0)
    return numbers[~_side_by_side(numbers, words, _WORD_GAP).any(axis=1)]


def _side_by_side(boxes: Array, others: Array, widest_gap: float) -> Array:
    """(boxes, others): whether the other is as tall, in line and within that many heights."""
    left, top, right, bottom = boxes.T[:, :, None]
    shared = np.minimum(bottom, others[:, 3]) - np.maximum(top, others[:, 1])
    near = 3 * shared > 2 * np.maximum(bottom - top, heights(others))
    own, other = np.nonzero(near)
    gap = np.maximum(others[other, 0] - right[own, 0], left[own, 0] - others[other, 2])
    beyond = (others[other, 0] < left[own, 0]) != (others[other, 2] > right[own, 0])
    near[own, other] = beyond & (gap <= widest_gap * heights(boxes)[own])
    return near
