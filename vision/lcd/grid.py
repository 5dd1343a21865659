"""The grid of dots in a patch: a first guess from the characters' boxes, then a fit to the dots.

A grid is an 8x2 matrix that takes `terms` to patch pixels. It lets cell pitch, line pitch and dot
size differ from the device's, as an emulator's do, and absorbs what is left of the perspective.
"""

import cv2
import numpy as np

from ..arrays import Array
from . import find, layout
from .font import CELLS, DOT_COLUMNS, DOT_ROWS, LINES

# A tile is a cell and the paper around it, sampled twice a dot. These are dots from its centre.
TILE_ACROSS = np.arange(-3.5, 3.6, 0.5)
TILE_DOWN = np.arange(-4.0, 4.1, 0.5)

_PITCH = layout.WINDOW_WIDTH / layout.WINDOW_COLUMNS * layout.CELL_PITCH
_HEIGHT = layout.WINDOW_HEIGHT / layout.WINDOW_ROWS * DOT_ROWS
# A character is between these multiples of the usual height. An annunciator is a third of it.
_HEIGHTS = (0.6, 1.5)
_PITCHES = _PITCH * np.geomspace(0.72, 1.35, 160)
# Characters are sought between these corners, given as shares of the window.
_SEARCHED = np.array([(-0.03, 0), (1.03, 1)])
_SLOPES = np.array(sorted(np.linspace(-0.1, 0.1, 21), key=abs))
# The lines' centres are between these numbers of character heights apart.
_LINE_GAPS = (1.0, 1.8)
# The top line is less than this share of the way down the window. The lines are at 0.38 and 0.75,
# and a lone one in mid-window is the bottom one.
_TOP_LINE_LIMIT = 0.47
# This holds still whatever a few characters cannot tell, such as the second line's place.
_DAMPING = 0.02


def terms(cell: Array, line: Array, across: Array | float, down: Array | float) -> Array:
    """What a grid multiplies, shape (..., 8), for points given in dots from their cell's centre."""
    c, r, u, v = np.broadcast_arrays(cell - (CELLS - 1) / 2, line - 0.5, across, down)
    bend = c / CELLS
    return np.stack([np.ones_like(c), c, r, u, v, bend * c, bend * r, bend * v], axis=-1)


_LINE, _CELL = np.divmod(np.arange(LINES * CELLS)[:, None], CELLS)
_SAMPLES = [axis.ravel() for axis in np.meshgrid(TILE_ACROSS, TILE_DOWN)]
# Shape (8, cells, samples).
_TILE_TERMS = np.moveaxis(terms(_CELL, _LINE, *_SAMPLES), -1, 0).astype(np.float32, order="C")


def tiles(patch: Array, grid: Array) -> Array:
    """Every cell's tile as a flat row, the top line's first."""
    x, y = (grid.T.astype(np.float32) @ _TILE_TERMS.reshape(8, -1)).reshape(2, LINES * CELLS, -1)
    return cv2.remap(patch, x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)


def outlines(grid: Array) -> Array:
    """Each cell's corners, clockwise from the top left, shape (LINES * CELLS, 4, 2)."""
    across, down = ((layout.UNIT_SQUARE - 0.5) * (DOT_COLUMNS, DOT_ROWS)).T
    return terms(_CELL, _LINE, across, down) @ grid


def shifted(grid: Array, cells: int) -> Array:
    """The same grid, moved this many cells along its lines."""
    across, down = layout.UNIT_SQUARE.T
    here, there = (terms(_CELL + by, _LINE, across, down).reshape(-1, 8) for by in (0, cells))
    return np.linalg.lstsq(here, there @ grid, rcond=None)[0]


def improved(grid: Array, slopes: Array, errors: Array, weights: Array) -> Array:
    """One Gauss-Newton step. `slopes` are tiles of the ink's x and y gradients, `errors` tiles of
    the ink less the characters that were read, and `weights` say how much each cell counts.
    """
    jacobian = (_TILE_TERMS[:, None] * (slopes * weights[:, None])).reshape(grid.size, -1)
    normal = (jacobian @ jacobian.T).astype(np.float64)
    damping = _DAMPING * (normal[0, 0] + normal[1, 1]) / len(weights) + 1e-9
    pull = jacobian @ (errors * weights[:, None]).ravel()
    return grid - np.linalg.solve(normal + damping * np.eye(grid.size), pull).reshape(grid.shape)


def first_guesses(ink: Array) -> list[Array]:
    """The grids through the full-height characters, one for each way up; none if there are none."""
    boxes = _character_boxes(ink)
    if not len(boxes):
        return []
    far_corner = np.subtract(layout.PATCH_SIZE, 1)
    upside_down = -_through(np.c_[far_corner - boxes[:, :2], boxes[:, 2]])
    upside_down[0] += far_corner
    return [_through(boxes), upside_down]


def off_centre(grid: Array) -> float:
    """How far the text is above or below its usual place, as a share of the window."""
    way_up = np.sign(grid[2, 1])
    usual = layout.in_patch((0.5, 0.5 + way_up * (layout.TEXT_CENTRE[1] - 0.5)))
    return abs(grid[0, 1] - usual[1]) / layout.WINDOW_HEIGHT


def _through(boxes: Array) -> Array:
    x, y, heights = boxes.T
    slope, level, height = _longest_row(x, y, heights)
    below = (y - slope * x - level) / height
    alike = np.abs(heights - height) < 0.2 * height
    in_row = alike & (np.abs(below) < 0.15)
    in_other = alike & (np.abs(below) > _LINE_GAPS[0]) & (np.abs(below) < _LINE_GAPS[1])
    centre = layout.in_patch(layout.TEXT_CENTRE)
    if in_other.any():
        gap = np.quantile(below[in_other], 0.5, method="lower")
    else:
        above = layout.in_patch((0.5, _TOP_LINE_LIMIT))[1] - slope * centre[0] - level
        gap = np.copysign(layout.LINE_PITCH / DOT_ROWS, above)
    in_other &= np.abs(below - gap) < 0.15

    pitch, origin = _comb(x[in_row])
    cells = (x - origin) / pitch
    used = (in_row | in_other) & (np.abs(cells - cells.round()) < 0.3)
    first = _first_cell(cells[used].round(), (centre[0] - origin) / pitch)
    middle = origin + (first + (CELLS - 1) / 2) * pitch

    grid = np.zeros((8, 2))
    grid[0] = middle, level + slope * middle + gap * height / 2
    grid[1] = pitch, slope * pitch
    grid[2] = 0, abs(gap) * height
    known = terms(cells[used].round() - first, (in_other == (gap > 0))[used], 0.0, 0.0)
    misses = boxes[used, :2] - known @ grid
    grid += np.linalg.solve(known.T @ known + 0.5 * np.eye(8), known.T @ misses)
    grid[3] = grid[1] / layout.CELL_PITCH
    grid[4] = grid[2] * height / grid[2, 1] / DOT_ROWS
    return grid


def _character_boxes(ink: Array) -> Array:
    """Rows of x, y and height."""
    # Closing joins the dots of a stroke, but not one line to the next.
    mask = cv2.morphologyEx(find.inked(ink, 15), cv2.MORPH_CLOSE, np.ones((3, 3), np.uint8))
    boxes = [cv2.boundingRect(contour) for contour in find.outer_contours(mask, _HEIGHT / 2)]
    left, top, width, height = np.array(boxes).reshape(-1, 4).T
    fits = (height > _HEIGHTS[0] * _HEIGHT) & (height < _HEIGHTS[1] * _HEIGHT)
    fits &= (width > 0.25 * _PITCH) & (width < 1.2 * _PITCH)
    centres = np.c_[left + (width - 1) / 2, top + (height - 1) / 2]
    first, last = layout.in_patch(_SEARCHED)
    fits &= ((centres > first) & (centres < last)).all(axis=1)
    return np.c_[centres, height][fits]


def _longest_row(x: Array, y: Array, heights: Array) -> tuple[float, float, float]:
    """The slope, the y at x = 0, and the character height of the row that most boxes share."""
    levels = y - _SLOPES[:, None] * x
    misses = (levels[:, None, :] - levels[:, :, None]) ** 2 + (heights - heights[:, None]) ** 2 / 4
    agreement = np.exp(-misses / (0.1 * _HEIGHT) ** 2)
    # Lower-case letters count for less, since their boxes are not their cells'.
    votes = agreement @ np.minimum(heights / _HEIGHT, 1) ** 3 - np.abs(_SLOPES[:, None])
    slope, box = np.unravel_index(votes.argmax(), votes.shape)
    level, height = np.average([levels[slope], heights], axis=1, weights=agreement[slope, box])
    return float(_SLOPES[slope]), level, height


def _comb(x: Array) -> tuple[float, float]:
    """The pitch of the cells that these centres lie in, and the x of one cell."""
    waves = np.exp(2j * np.pi * x / _PITCHES[:, None]).sum(axis=1)
    # Two characters far apart fit several pitches: the usual one wins the tie.
    best = np.argmax(np.abs(waves) - 2 * np.log(_PITCHES / _PITCH) ** 2)
    return _PITCHES[best], np.angle(waves[best]) / (2 * np.pi) * _PITCHES[best]


def _first_cell(occupied: Array, centre: float) -> int:
    """The start of the run of cells that holds the most characters, nearest to the centre."""
    usual = centre - (CELLS - 1) / 2
    return max(
        range(round(usual) - 3, round(usual) + 4),
        key=lambda first: (
            np.sum((occupied >= first) & (occupied < first + CELLS)),
            -abs(first - usual),
        ),
    )
