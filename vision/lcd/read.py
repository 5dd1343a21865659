"""A photo to a Display: read each place where one may be, and keep the most convincing."""

from collections.abc import Iterator

import cv2
import numpy as np

from ..arrays import Array, Image
from . import find, layout
from .cells import read_patch
from .reading import Display

# Fewer characters than this may be scratches, and prove nothing without the window.
_MIN_TEXT = 4
# Scenery and ordinary print reach this confidence in a cell or two at most.
_CLEAR = 0.6
# One stray mark in a full line lowers a display's worth to this share.
_NEARLY = 0.93
# This many characters, with none doubtful, end the search.
_WHOLE_TEXT = 9

# The rest make a window a display when it has no text to prove it.
# It is this share of the picture long. A whole calculator's display is 0.35, and a key 0.07.
_MIN_LENGTH = 0.15
# It is this many times as long as wide. The display is 3 to 1, and the widest television 2.33.
_MIN_ASPECT = 2.4
# The case is no brighter than this share of the glass.
_CASE = 0.6
# An edge is sought this many patch pixels each way: enough for soft focus, too few for a glow.
_EDGE = 16
# This share of each side steps from case to glass. Glare and round corners hide the rest.
_MIN_STEPPED = 0.7
# The glass's darker parts have this share of its light. A strong reflection leaves a half.
_EVEN = 0.45
# Glass only reflects, so little of it is this many times as bright as the rest, as a screen's is.
_HIGHLIGHTS = 2.5
# Its weakest colour has this share of its strongest: 0.65 on green glass, 0.4 on the shift keys.
_PALE = 0.52


def read_display(image: Image) -> Display | None:
    """None when the picture has no display."""
    displays = []
    for display in _displays(image):
        if display.sure and len(display.characters) >= _WHOLE_TEXT:
            return display
        displays.append(display)
    # The places come likeliest first, and a later one must show more than a stray mark more.
    enough = max(map(_worth, displays), default=0) * _NEARLY
    return next((display for display in displays if _worth(display) >= enough), None)


def _displays(image: Image) -> Iterator[Display]:
    for corners in find.bright_windows(image):
        patch, to_image = layout.cut_patch(image, corners)
        display = read_patch(patch, to_image)
        if _is_text(display):
            yield display
        elif _has_the_shape(corners, image) and _is_glass_in_case(patch):
            yield Display() if _is_dust(display) else display
    for corners in find.text_windows(image):
        display = read_patch(*layout.cut_patch(image, corners))
        if _is_text(display):
            yield display


def _is_text(display: Display) -> bool:
    """Whether it can only be dot-matrix print. A fence reads as one character over and over."""
    clear = [cell.character for cell in display.characters if cell.confidence > _CLEAR]
    return len(set(clear)) > 2 and len(clear) >= max(_MIN_TEXT, len(display.characters) / 3)


def _is_dust(display: Display) -> bool:
    """A scratch reads well as a "!" or a "/", so a short text needs a digit or a letter."""
    cells = display.characters
    return len(cells) < _MIN_TEXT and not any(cell.text.isalnum() for cell in cells)


def _worth(display: Display) -> float:
    """Nothing for mostly doubtful cells, so that among such the likeliest window wins."""
    legible = 2 * display.sure_count > len(display.characters) or _is_text(display)
    return legible * sum(cell.confidence for cell in display.characters)


def _has_the_shape(corners: Array, image: Image) -> bool:
    sides = np.linalg.norm(np.roll(corners, -1, axis=0) - corners, axis=1)
    length, width = sides[::2].mean(), sides[1::2].mean()
    return bool(length > _MIN_LENGTH * max(image.shape) and length > _MIN_ASPECT * width)


def _is_glass_in_case(patch: Image) -> bool:
    """Whether the window is pale, even, and steps down to a dark case along all four sides."""
    grey = cv2.cvtColor(patch, cv2.COLOR_BGR2GRAY)
    darker, brighter, brightest = np.percentile(grey[layout.WINDOW][::4, ::4], (25, 85, 99))
    colour = cv2.mean(patch[layout.WINDOW])[:3]
    rows, columns = layout.WINDOW
    top, left = grey[:, columns], grey[rows].T
    sides = (
        (top, rows.start),
        (top[::-1], rows.start),
        (left, columns.start),
        (left[::-1], columns.start),
    )
    return bool(
        darker > _EVEN * brighter
        and brightest < _HIGHLIGHTS * brighter
        and min(colour) > _PALE * max(colour)
        and all(_stepped_share(*side) > _MIN_STEPPED for side in sides)
    )


def _stepped_share(grey: Array, edge: int) -> float:
    """The share of the columns that go from case to glass near this row."""
    case = grey[edge - _EDGE : edge].min(axis=0)
    glass = grey[edge : edge + _EDGE].max(axis=0)
    return np.mean(case < _CASE * glass)
