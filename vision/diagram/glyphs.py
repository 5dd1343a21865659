"""Cut a slot's number out of the picture, as ink on nothing, at one size."""

from dataclasses import dataclass

import cv2
import numpy as np

from ..arrays import Array, Image

# A patch is scaled so that its mark is HEIGHT pixels tall; it has room for two digits and a margin.
HEIGHT = 40
_PATCH = 3 * HEIGHT, 2 * HEIGHT
# JPEG blurs colour more than brightness, so colour counts for less. The order is Y, Cr, Cb.
_CHANNEL_WEIGHTS = np.array([1, 0.5, 0.5], np.float32)
# Ink nearer to the paper than this, out of 255, is noise.
_LEAST_CONTRAST = 20
# A pixel is ink from this darkness. It is below a half, so that a serif face keeps its hairlines.
INK = 0.42
# Ink may reach this many patch pixels out of its mark's box.
_SLACK = 5
# Other ink this near, in patch pixels, and on one side only, may be a digit of the same number.
_BESIDE = 0.4 * HEIGHT
# A circle's edge keeps within this many patch pixels of a smooth curve.
_SMOOTH = 1.5
# In renders, 99% of pairs of one number are less unlike than 0.03, and no other pair is below 0.05.
TWINS = 0.035


@dataclass(frozen=True, eq=False)
class Glyph:
    ink: Array
    """From 0 to 1, cropped to the number and HEIGHT pixels tall."""
    crowded: bool
    """Something else is so close that the number may be incomplete."""


def cut_glyph(image: Image, box: Array) -> Glyph | None:
    """The ink that lies wholly in this box of the image, if it is about as tall as the box."""
    patch, inside = _patch(image, box)
    ink = _ink(patch, inside)
    if ink is None:
        return None
    _, labels, stats, _ = cv2.connectedComponentsWithStats((ink > INK).astype(np.uint8))
    room = cv2.dilate(inside.astype(np.uint8), np.ones((2 * _SLACK + 1,) * 2, np.uint8))
    is_own = np.bincount(labels[room == 0], minlength=len(stats)) == 0
    is_own &= np.bincount(labels[inside], minlength=len(stats)) > _SLACK
    own = is_own[labels].astype(np.uint8)
    left, top, width, height = cv2.boundingRect(own)
    if height < 0.6 * HEIGHT:
        return None
    other = (labels > 0) & (own == 0) & (stats[:, cv2.CC_STAT_AREA] > HEIGHT)[labels.astype(int)]
    ink = (ink * cv2.dilate(own, np.ones((3, 3), np.uint8)))[top : top + height, left:][:, :width]
    ink = cv2.resize(ink, (max(round(width * HEIGHT / height), 1), HEIGHT))
    return Glyph(ink, _is_crowded(other[top + height // 8 : top + height * 7 // 8], left, width))


def box_within_circle(image: Image, box: Array) -> Array | None:
    """The box of whatever stands inside the circle that fills this box."""
    patch, inside = _patch(image, box)
    left, top, width, height = cv2.boundingRect(inside.astype(np.uint8))
    ys, xs = np.indices(inside.shape) + 0.5
    reach = np.hypot(2 * (xs - left) / max(width, 1) - 1, 2 * (ys - top) / max(height, 1) - 1)
    within, margin = reach < 0.85, (reach > 0.5) & (reach < 0.72)
    if not margin.any():
        return None
    distance = np.linalg.norm(patch - np.median(patch[margin], axis=0), axis=2)
    level = max(distance[reach < 0.5].max(initial=0) * 0.6, _LEAST_CONTRAST)
    count, labels = cv2.connectedComponents((distance > level).astype(np.uint8))
    is_within = np.bincount(labels[~within], minlength=count) == 0
    x, y, wide, tall = cv2.boundingRect((is_within[labels] & (labels > 0)).astype(np.uint8))
    if tall < 0.25 * height:
        return None
    corners = np.array([[x - 1, y - 1], [x + wide + 1, y + tall + 1]]) - (left, top)
    return (box[:2] + corners * (box[2:] - box[:2]) / (width, height)).ravel()


def is_digit_like(glyph: Glyph) -> bool:
    """Whether it is made of strokes: not a solid shape, nor a circle or a box."""
    solid = np.pad(glyph.ink > INK, 1).astype(np.uint8)
    if cv2.distanceTransform(solid, cv2.DIST_L2, 3).max() > 0.22 * HEIGHT:
        return False
    outlines, _ = cv2.findContours(solid, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    outline = max(outlines, key=cv2.contourArea)
    convex = cv2.contourArea(outline) > 0.93 * cv2.contourArea(cv2.convexHull(outline))
    return not (convex and cv2.boundingRect(outline)[2] > 0.9 * solid.shape[1] > 0.75 * HEIGHT)


def unlikeness(first: Glyph, second: Glyph) -> float:
    """0 for the same shape, about 1 for unrelated ones."""
    one, other = [cv2.GaussianBlur(_centred(glyph), (0, 0), 1.5) for glyph in (first, second)]
    return 1 - float(cv2.matchTemplate(one, other, cv2.TM_CCOEFF_NORMED)[0, 0])


def _centred(glyph: Glyph) -> Array:
    shift = np.array([[1, 0, (_PATCH[0] - glyph.ink.shape[1]) / 2], [0, 1, 4]])
    return cv2.warpAffine(glyph.ink, shift, (_PATCH[0], HEIGHT + 8))


def _patch(image: Image, box: Array) -> tuple[Array, Array]:
    """The box and its surroundings in weighted YCrCb, and a mask of the box in that patch."""
    left, top, right, bottom = box
    scale = HEIGHT / (bottom - top)
    size = round(_PATCH[0] / scale), round(_PATCH[1] / scale)
    centre = np.clip([(left + right) / 2, (top + bottom) / 2], 1, image.shape[1::-1])
    # Starting on a whole pixel spares small print one round of blurring.
    corner = np.round(centre - np.array(size) / 2)
    crop = cv2.getRectSubPix(image, size, (corner + (np.array(size) - 1) / 2).tolist())
    patch = cv2.resize(crop, _PATCH, interpolation=cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC)
    start, end = np.round((box.reshape(2, 2) - corner) * _PATCH / size).astype(int).clip(0)
    inside = np.zeros(_PATCH[::-1], bool)
    inside[start[1] : end[1], start[0] : end[0]] = True
    return cv2.cvtColor(patch, cv2.COLOR_BGR2YCrCb) * _CHANNEL_WEIGHTS, inside


def _ink(patch: Array, inside: Array) -> Array | None:
    """How far each pixel is from the paper's colour towards the ink's, from 0 to 1."""
    if not inside.any():
        return None
    rim = cv2.dilate(inside.astype(np.uint8), np.ones((5, 5), np.uint8)) > inside
    change = patch - np.median(patch[rim], axis=0)
    distance = np.linalg.norm(change, axis=2) * inside
    if distance.max() < _LEAST_CONTRAST:
        return None
    # The middle of a stroke has the ink's own colour, not that of an outline or a shadow.
    depth = cv2.distanceTransform((distance > distance.max() / 3).astype(np.uint8), cv2.DIST_L2, 3)
    core = depth >= 0.7 * depth.max()
    ink = change @ np.median(change[core], axis=0)
    full = np.percentile(ink[core], 75)
    return np.clip(ink / full, 0, 1).astype(np.float32) if full > 0 else None


def _is_crowded(other: Array, left: int, width: int) -> bool:
    """Whether the other ink beside a number could be a digit of it that touches its frame."""
    columns, middle = np.arange(other.shape[1]), left + width // 2
    before = np.where(other, left - columns, HEIGHT)[:, :middle].min(axis=1, initial=HEIGHT)
    after = np.where(other, columns - left - width, HEIGHT)[:, middle:].min(axis=1, initial=HEIGHT)
    waist = np.s_[len(other) // 6 : len(other) * 5 // 6]
    if all(gaps[waist].min() >= _BESIDE or _is_circle(gaps) for gaps in (before, after)):
        return False
    # A frame of any other shape is as near on one side as on the other, row by row.
    nearer = abs(before[waist].min() - after[waist].min())
    return bool(max(nearer, np.ptp(np.quantile(before - after, (0.1, 0.9)))) > _BESIDE / 2)


def _is_circle(gaps: Array) -> bool:
    """Whether ink at these distances, row by row, curves smoothly round the number."""
    rows = np.linspace(-1, 1, len(gaps))
    curve = np.polyfit(rows, gaps, 2)
    return bool(curve[0] < -1 and np.abs(np.polyval(curve, rows) - gaps).max() < _SMOOTH)
