"""The marks that guide a player through Leapfrogs. A mark's `slot` is its cell, from 0."""

import math
from collections.abc import Iterator

from ..game.verdicts import BoardInDoubt, FrogsVerdict
from ..i18n import _
from ..solver.frogs import GAP
from ..text.frogs import frogs_caption
from .marks import Arrow, Drawing, Halo, Mark, Placement, Role, Size, Tag
from .shapes import BLACK, GREY, PAPER, SLATE, WHITE, YELLOW, Point, Shape, box, fitted

# A smaller photo is enlarged, so that the panel beside it can be read.
_MIN_HEIGHT = 720
# The panel is laid out in units, and is this many wide.
_PANEL_WIDTH = 60
# It is as tall as its most moves make it.
_PANEL_HEIGHT = 100
_MOVES_IN_A_ROW = 5
_MOST_MOVES = 25
# A longer board goes on in further rows.
_CELLS_IN_A_ROW = 21
# The pixels to a unit in a diagram.
_UNIT = 12


def board_alone(verdict: FrogsVerdict | BoardInDoubt) -> Drawing:
    """The row of cells, with an arrow from the next frog to the gap."""
    size = _PANEL_WIDTH * _UNIT, math.ceil(_board_height(verdict.board) * _UNIT)
    return Drawing(size, tuple(_board(verdict, 0, _UNIT)))


def board_under(
    verdict: FrogsVerdict | BoardInDoubt, size: Size, part: tuple[int, int, int, int]
) -> Drawing:
    """The same, under the part of a photo that has this left, top, right and bottom."""
    left, top, right, bottom = part
    width, height = board_alone(verdict).size
    zoom = width / (right - left)
    below = round(zoom * (bottom - top))
    # A page shows what lies beyond a drawing's edges, so this hides much more than the board needs.
    paper = Shape(box(1j * below + 4j * width, 4 * width * (1 + 1j)), PAPER)
    marks = paper, *_board(verdict, 1j * below, _UNIT)
    return Drawing(
        (width, below + height), marks, Placement(size, zoom, -zoom * complex(left, top))
    )


def diagram(verdict: FrogsVerdict) -> Drawing:
    rows = math.ceil(min(len(verdict.moves_to_tell or ()), _MOST_MOVES) / _MOVES_IN_A_ROW)
    height = math.ceil((_board_height(verdict.board) + 22 + 11.5 * rows) * _UNIT)
    return Drawing((_PANEL_WIDTH * _UNIT, height), tuple(_panel(verdict, 0, _UNIT)))


def steps(verdict: FrogsVerdict, size: Size) -> Drawing:
    """The photo at its own size, with the next frog framed."""
    return Drawing(size, tuple(_pointer(verdict, 1, size)), Placement(size))


def full(verdict: FrogsVerdict, size: Size) -> Drawing:
    """The same, with the board and the moves beside it."""
    zoom = max(1, min(_MIN_HEIGHT / size[1], 2 * _MIN_HEIGHT / size[0]))
    width, height = round(zoom * size[0]), max(round(zoom * size[1]), _MIN_HEIGHT)
    unit = min(height, 1.5 * width) / _PANEL_HEIGHT
    pointer = _pointer(verdict, zoom, (width, round(zoom * size[1])))
    marks = *_panel(verdict, width, unit), *pointer
    return Drawing((width + round(_PANEL_WIDTH * unit), height), marks, Placement(size, zoom))


def _pointer(verdict: FrogsVerdict, zoom: float, size: Size) -> Iterator[Mark]:
    """A frame round the next frog, and an arrow to it from a tag with the key to press."""
    if not verdict.moves:
        return
    move = verdict.moves[0]
    corners = [zoom * corner for corner in verdict.cells[move - 1]]
    centre = sum(corners) / 4
    across = (corners[1] - corners[0] + corners[2] - corners[3]) / 2
    down = (corners[3] - corners[0] + corners[2] - corners[1]) / 2
    frame = (centre + 0.8 * across * at.real + 0.6 * down * at.imag for at in box(0, 1 + 1j))
    yield Halo(move - 1, Role.NEXT, tuple(frame), 0.07 * abs(down))

    height = max(0.7 * abs(down), min(size) / 26)
    tip, away = 0.66 * down, 2 * height * down / abs(down)
    far = centre + tip + 1.5 * away
    fits, middle = 0 < far.real < size[0] and 0 < far.imag < size[1], complex(*size) / 2
    if not fits and abs(centre - tip - middle) < abs(centre + tip - middle):
        tip, away = -tip, -away
    yield Arrow(move - 1, Role.NEXT, (centre + tip + away, centre + tip), height / 6)
    yield Tag(move - 1, Role.NEXT, str(move), height, centre + tip + away)


def _panel(verdict: FrogsVerdict, left: float, unit: float) -> Iterator[Mark]:
    moves, middle = verdict.moves_to_tell or (), left + _PANEL_WIDTH / 2 * unit
    top, room = 14 + _board_height(verdict.board), (_PANEL_WIDTH - 6) * unit
    yield fitted(frogs_caption(verdict), middle + 7j * unit, 5 * unit, WHITE, room)
    yield from _board(verdict, left + 11j * unit, unit)
    if moves:
        some = _("The first {few} of {count:,} moves", few=_MOST_MOVES, count=len(moves))
        heading = some if len(moves) > _MOST_MOVES else _("Every move, row by row")
        yield fitted(heading, middle + 1j * top * unit, 2.6 * unit, GREY, room)
    for index, move in enumerate(moves[:_MOST_MOVES]):
        row, column = divmod(index, _MOVES_IN_A_ROW)
        at = left + complex(10 * (column + 1), top + 9 + 11.5 * row) * unit
        text = fitted(str(move), at, 5.5 * unit, WHITE, 8.5 * unit)
        yield text if index else Tag(None, Role.NEXT, text.text, text.height, at)


def _pitch(board: str) -> float:
    """The units from one cell to the next."""
    return (_PANEL_WIDTH - 4) / min(max(len(board), 9), _CELLS_IN_A_ROW)


def _board_height(board: str) -> float:
    return 3.1 * _pitch(board) * math.ceil(len(board) / _CELLS_IN_A_ROW)


def _board(verdict: FrogsVerdict | BoardInDoubt, origin: Point, unit: float) -> Iterator[Mark]:
    board = verdict.board
    marked = verdict.doubtful if isinstance(verdict, BoardInDoubt) else (verdict.moves or ())[:1]
    pitch, columns = _pitch(board) * unit, min(len(board), _CELLS_IN_A_ROW)

    def centre(index: int) -> Point:
        row, column = divmod(index, columns)
        across = _PANEL_WIDTH / 2 * unit + (column - (columns - 1) / 2) * pitch
        return origin + complex(across, (3.1 * row + 1.7) * pitch)

    for index, frog in enumerate(board):
        at = centre(index)
        paper, ink = (YELLOW, BLACK) if index + 1 in marked else (SLATE, WHITE)
        outline = box(at, (0.46 + 0.62j) * pitch)
        yield Shape(outline, paper, opacity=0.3 if frog == GAP else 1, slot=index)
        if frog != GAP:
            yield fitted(frog, at, 0.62 * pitch, ink, pitch, index)
        yield fitted(str(index + 1), at + 1j * pitch, pitch / 3, GREY, 0.9 * pitch, index)
    if marked and isinstance(verdict, FrogsVerdict):
        gap = board.index(GAP)
        start, end = (centre(index) - 0.7j * pitch for index in (marked[0] - 1, gap))
        shares = [step / 15 for step in range(16)]
        leap = (start + t * (end - start) - 3j * pitch * t * (1 - t) for t in shares)
        yield Arrow(gap, Role.NEXT, tuple(leap), pitch / 14)
