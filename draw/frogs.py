"""The marks that guide a player through Leapfrogs. A mark's `slot` is its cell, from 0."""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import reduce

from ..game.verdicts import BoardInDoubt, FrogsVerdict
from ..i18n import _
from ..parse.styles import DEFAULT_PICTURE, PictureOptions
from ..solver.frogs import GAP, after
from ..text.frogs import frogs_caption
from .framing import bounds, framed, is_cropped, upright_turn
from .marks import Arrow, Box, Drawing, Halo, Mark, Placement, Role, Size, Tag
from .palettes import DARK, PALETTES, Palette
from .shapes import BLACK, YELLOW, Point, Shape, box, fitted

Board = FrogsVerdict | BoardInDoubt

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
# A crop is a square round the board, this many times as wide as the board is long.
_CROP_SIDE = 1.7


def board_alone(verdict: Board) -> Drawing:
    """The row of cells, with an arrow from the next frog to the gap."""
    size = _PANEL_WIDTH * _UNIT, math.ceil(_board_height(verdict.board) * _UNIT)
    return Drawing(size, tuple(_board(verdict, 0, _UNIT, DARK)))


def board_under(verdict: Board, size: Size, part: Box, turn: complex = 1) -> Drawing:
    """The same, under a part of a photo. The part is measured once `turn` has turned the photo."""
    corners = complex(*part[:2]), complex(*part[2:])
    width, height = board_alone(verdict).size
    zoom = width / bounds(corners)[1][0]
    picture, (_width, below) = framed(size, zoom * turn, (zoom * corner for corner in corners))
    # A page shows what lies beyond a drawing's edges, so this hides much more than the board needs.
    paper = Shape(box(1j * below + 4j * width, 4 * width * (1 + 1j)), DARK.paper)
    marks = paper, *_board(verdict, 1j * below, _UNIT, DARK)
    return Drawing((width, below + height), marks, replace(picture, part=None))


def diagram(verdict: Board, options: PictureOptions = DEFAULT_PICTURE, made: int = 0) -> Drawing:
    """The board as it is once `made` moves are made, over the list of moves."""
    rows = math.ceil(min(len(_moves(verdict)), _MOST_MOVES) / _MOVES_IN_A_ROW)
    height = math.ceil((_board_height(verdict.board) + 22 + 11.5 * rows) * _UNIT)
    palette = PALETTES[options.theme]
    marks = tuple(_panel(verdict, made, 0, _UNIT, palette))
    return Drawing((_PANEL_WIDTH * _UNIT, height), marks, palette=palette)


def steps(verdict: Board, size: Size, options: PictureOptions) -> Drawing:
    """The photo at its own scale, with the next frog framed."""
    picture, frame = framed(size, 1, _kept(verdict, size, options))
    return Drawing(frame, tuple(_pointer(verdict, picture, frame)), picture)


def full(verdict: Board, size: Size, options: PictureOptions, frame: int | None = None) -> Drawing:
    """The same, upright and beside the diagram. `frame` is its place in an animation, from 0."""
    turn, palette, made = _turn(verdict), PALETTES[options.theme], frame or 0
    kept = [turn * corner for corner in _kept(verdict, size, options)]
    width, height = bounds(kept)[1]
    zoom = min(_MIN_HEIGHT / height, 2 * _MIN_HEIGHT / width)
    # Only an animation is made smaller than its photo.
    zoom = max(zoom, 1) if frame is None else zoom
    picture, (width, below) = framed(size, zoom * turn, (zoom * corner for corner in kept))
    height = max(below, _MIN_HEIGHT)
    unit = min(height, 1.5 * width) / _PANEL_HEIGHT
    marks = (
        *_panel(verdict, made, width, unit, palette),
        *_pointer(_after(verdict, made), picture, (width, below)),
    )
    return Drawing((width + round(_PANEL_WIDTH * unit), height), marks, picture, palette)


def _turn(verdict: Board) -> complex:
    top_left, *_others, bottom_left = verdict.cells[0]
    return upright_turn(top_left - bottom_left)


def _kept(verdict: Board, size: Size, options: PictureOptions) -> tuple[Point, Point]:
    """Two opposite corners of what is kept of a photo."""
    corners = [corner for cell in verdict.cells for corner in cell]
    if not is_cropped(options.crop, corners, size, _turn(verdict)):
        return 0, complex(*size)
    origin, extent = bounds(corners)
    first, _second, last, _fourth = box(
        origin + complex(*extent) / 2, _CROP_SIDE / 2 * max(extent) * (1 + 1j)
    )
    return (
        complex(max(first.real, 0), max(first.imag, 0)),
        complex(min(last.real, size[0]), min(last.imag, size[1])),
    )


def _moves(verdict: Board) -> tuple[int, ...]:
    """Those to list. A hint has no list."""
    return () if isinstance(verdict, BoardInDoubt) or verdict.hint else verdict.moves or ()


def _after(verdict: Board, made: int) -> Board:
    if isinstance(verdict, BoardInDoubt) or not verdict.moves:
        return verdict
    board = reduce(after, verdict.moves[:made], verdict.board)
    return replace(verdict, board=board, moves=verdict.moves[made:])


def _marked(verdict: Board) -> tuple[int, ...]:
    """The doubtful cells, or that of the next frog to move."""
    return verdict.doubtful if isinstance(verdict, BoardInDoubt) else (verdict.moves or ())[:1]


def _pointer(verdict: Board, picture: Placement, size: Size) -> Iterator[Mark]:
    """A frame round each marked cell. The next frog also gets a tag with the key to press."""
    for cell in _marked(verdict):
        corners = [picture(corner) for corner in verdict.cells[cell - 1]]
        centre = sum(corners) / 4
        across = (corners[1] - corners[0] + corners[2] - corners[3]) / 2
        down = (corners[3] - corners[0] + corners[2] - corners[1]) / 2
        frame = (centre + 0.8 * across * at.real + 0.6 * down * at.imag for at in box(0, 1 + 1j))
        yield Halo(cell - 1, Role.NEXT, tuple(frame), 0.07 * abs(down))
        if isinstance(verdict, FrogsVerdict):
            yield from _key_to_press(cell, centre, down, size)


def _key_to_press(cell: int, centre: Point, down: Point, size: Size) -> Iterator[Mark]:
    """Below the cell or, if the picture ends there, above it. `down` is the cell's height."""
    height = max(0.7 * abs(down), min(size) / 26)
    tip, away = 0.66 * down, 2 * height * down / abs(down)
    far = centre + tip + 1.5 * away
    fits, middle = 0 < far.real < size[0] and 0 < far.imag < size[1], complex(*size) / 2
    if not fits and abs(centre - tip - middle) < abs(centre + tip - middle):
        tip, away = -tip, -away
    yield Arrow(cell - 1, Role.NEXT, (centre + tip + away, centre + tip), height / 6)
    yield Tag(cell - 1, Role.NEXT, str(cell), height, centre + tip + away)


def _panel(verdict: Board, made: int, left: float, unit: float, palette: Palette) -> Iterator[Mark]:
    moves, middle = _moves(verdict), left + _PANEL_WIDTH / 2 * unit
    top, room = 14 + _board_height(verdict.board), (_PANEL_WIDTH - 6) * unit
    now = _after(verdict, made)
    caption = frogs_caption(now) if isinstance(now, FrogsVerdict) else _("Unsure about this board")
    yield fitted(caption, middle + 7j * unit, 5 * unit, palette.ink, room)
    yield from _board(now, left + 11j * unit, unit, palette)
    first = made - made % _MOST_MOVES
    listed = moves[first : first + _MOST_MOVES]
    if listed:
        last = first + len(listed)
        some = _(
            "Moves {first} to {last} of {count:,}", first=first + 1, last=last, count=len(moves)
        )
        heading = some if len(moves) > _MOST_MOVES else _("Every move, row by row")
        yield fitted(heading, middle + 1j * top * unit, 2.6 * unit, palette.faint, room)
    for index, move in enumerate(listed):
        row, column = divmod(index, _MOVES_IN_A_ROW)
        at = left + complex(10 * (column + 1), top + 9 + 11.5 * row) * unit
        text = fitted(str(move), at, 5.5 * unit, palette.ink, 8.5 * unit)
        yield Tag(None, Role.NEXT, text.text, text.height, at) if first + index == made else text


def _pitch(board: str) -> float:
    """The units from one cell to the next."""
    return (_PANEL_WIDTH - 4) / min(max(len(board), 9), _CELLS_IN_A_ROW)


def _board_height(board: str) -> float:
    return 3.1 * _pitch(board) * math.ceil(len(board) / _CELLS_IN_A_ROW)


def _board(verdict: Board, origin: Point, unit: float, palette: Palette) -> Iterator[Mark]:
    board, marked = verdict.board, _marked(verdict)
    pitch, columns = _pitch(board) * unit, min(len(board), _CELLS_IN_A_ROW)

    def centre(index: int) -> Point:
        row, column = divmod(index, columns)
        across = _PANEL_WIDTH / 2 * unit + (column - (columns - 1) / 2) * pitch
        return origin + complex(across, (3.1 * row + 1.7) * pitch)

    for index, frog in enumerate(board):
        at = centre(index)
        paper, ink = (YELLOW, BLACK) if index + 1 in marked else (palette.disc, palette.ink)
        outline = box(at, (0.46 + 0.62j) * pitch)
        yield Shape(outline, paper, opacity=0.3 if frog == GAP else 1, slot=index)
        yield Shape((*outline, outline[0]), palette.rim, pitch / 40)
        if frog != GAP:
            yield fitted(frog, at, 0.62 * pitch, ink, pitch, index)
        yield fitted(str(index + 1), at + 1j * pitch, pitch / 3, palette.faint, 0.9 * pitch, index)
    if marked and isinstance(verdict, FrogsVerdict):
        gap = board.index(GAP)
        start, end = (centre(index) - 0.7j * pitch for index in (marked[0] - 1, gap))
        shares = [step / 15 for step in range(16)]
        leap = (start + t * (end - start) - 3j * pitch * t * (1 - t) for t in shares)
        yield Arrow(gap, Role.NEXT, tuple(leap), pitch / 14)
