"""What a digit looks like in any font: a check on tesseract that shares nothing with it."""

import cv2
import numpy as np

from ..arrays import Array
from .glyphs import HEIGHT, INK, Glyph

# Closed loops in each digit. A 4 may be open, and a 0 slashed.
_LOOPS = {"0": (1, 2), "4": (0, 1), "6": (1, 1), "8": (2, 2), "9": (1, 1)}
# Blur closes gaps and hairlines break, so a shape is judged at faint, middling and heavy ink.
_INK_LEVELS = (0.25, INK, 0.65)
# Strokes of more than this half-width, in pixels, run together, and are also judged thinned.
_BOLD = 4


def shape_allows(glyph: Glyph, number: int) -> bool:
    """False for tesseract's usual slips: 1/7, 1/4, 3/5, 3/8, 5/6, a lost or doubled digit."""
    views = [glyph.ink > level for level in _INK_LEVELS]
    depth = cv2.distanceTransform(np.pad(views[-1], 1).astype(np.uint8), cv2.DIST_L2, 3)
    if depth.max() > _BOLD:
        views.append(depth > _BOLD / 2)
    return any(_parts_allow(_parts(view), str(number)) for view in views)


def _parts(solid: Array) -> list[Array]:
    """The pieces tall enough to be a digit, from left to right, each cropped."""
    _, labels, stats, _ = cv2.connectedComponentsWithStats(solid.astype(np.uint8))
    return [
        labels[top : top + height, left : left + width] == label
        for (left, top, width, height, _), label in sorted(
            (box, label) for label, box in enumerate(stats.tolist())
        )
        if label and height > 0.6 * HEIGHT
    ]


def _parts_allow(parts: list[Array], digits: str) -> bool:
    if len(parts) == len(digits):
        return all(
            part.shape[1] < 1.25 * len(part)
            and _has_loops_of(part, digit)
            and _has_strokes_of(part, digit)
            for part, digit in zip(parts, digits, strict=True)
        )
    touching = len(parts) == 1 and parts[0].shape[1] > HEIGHT
    return touching and _has_loops_of(parts[0], digits)


def _has_loops_of(part: Array, digits: str) -> bool:
    paper = np.pad(~part, 1, constant_values=True).astype(np.uint8)
    areas = cv2.connectedComponentsWithStats(paper, connectivity=4)[2][2:, cv2.CC_STAT_AREA]
    fewest, most = np.sum([_LOOPS.get(digit, (0, 0)) for digit in digits], axis=0)
    return bool(fewest <= np.count_nonzero(areas > 4) <= most)


def _has_strokes_of(part: Array, digit: str) -> bool:
    match digit:
        case "1":
            return not _has_roof(part) and not _has_crossbar(part)
        case "2":
            return _foot(part) > 0.6
        case "3" | "5":
            return _hangs_from_left(part) == (digit == "5")
        case "4":
            return _has_crossbar(part) and _foot(part) < 0.85
        case "7":
            return _has_roof(part)
    return True


def _has_crossbar(part: Array) -> bool:
    """Whether a long level stroke lies below the middle and clear of the foot, as in a 4."""
    height, width = part.shape
    longest = part[height // 2 : height * 3 // 4].sum(axis=1).max()
    return bool(longest > max(0.42 * height, 0.75 * width))


def _hangs_from_left(part: Array) -> bool:
    """Whether the stroke under the top is on the left, as in a 5, not on the right, as in a 3."""
    height = len(part)
    span = np.nonzero(part[: height // 2].any(axis=0))[0]
    _, columns = np.nonzero(part[height // 4 : height // 3])
    return bool(columns.mean() < (span[0] + span[-1]) / 2 - 0.05 * height)


def _foot(part: Array) -> float:
    """The share of the width that the bottom spans: most in a 2, little in a 4 or a "?"."""
    height, width = part.shape
    return float(np.count_nonzero(part[-height // 8 :].any(axis=0)) / width)


def _has_roof(part: Array) -> bool:
    """Whether a long level stroke spans the top, as in a 7 and in no 1."""
    height, width = part.shape
    roof = np.count_nonzero(part[: height // 8].any(axis=0))
    return bool(roof > max(0.42 * height, 0.75 * width))
