"""The photo with the next frog marked, and the moves beside it. Nothing depends on colour."""

from collections.abc import Sequence

import cv2
import numpy as np

from ..arrays import Array, Image
from ..geometry import project, rescaling
from ..lettering import BLACK, WHITE, Colour, fitted_height, put_text
from .board import Board

_YELLOW: Colour = (0, 225, 255)
_GREY: Colour = (175, 175, 175)
_PANEL: Colour = (32, 30, 28)
_MIN_HEIGHT = 720  # a smaller photo is enlarged, so that the list can be read
# The panel is laid out on this many units, whatever its size in pixels.
_PANEL_WIDTH, _PANEL_HEIGHT = 60, 100
_MOVES_IN_A_ROW = 5


def annotate(image: Image, board: Board, moves: Sequence[int]) -> Image:
    height, width = image.shape[:2]
    zoom = max(1, min(_MIN_HEIGHT / height, 2 * _MIN_HEIGHT / width))
    photo = image if zoom == 1 else cv2.resize(image, (0, 0), fx=zoom, fy=zoom)
    height, width = max(len(photo), _MIN_HEIGHT), photo.shape[1]
    unit = min(height, 1.5 * width) / _PANEL_HEIGHT
    sheet = cv2.copyMakeBorder(
        photo,
        0,
        height - len(photo),
        0,
        round(_PANEL_WIDTH * unit),
        cv2.BORDER_CONSTANT,
        value=_PANEL,
    )
    if moves:
        corners = project(rescaling(zoom, zoom), board.cells[moves[0] - 1].corners)
        _mark_frog(sheet[:, :width], corners, str(moves[0]))
    _write_panel(sheet[:, width:], unit, board.letters, moves)
    return sheet


def _mark_frog(photo: Image, corners: Array, key: str) -> None:
    """A frame round the cell, and a pointer to it from a disc that holds the key to press."""
    centre = corners.mean(axis=0)
    across = (corners[1] - corners[0] + corners[2] - corners[3]) / 2
    down = (corners[3] - corners[0] + corners[2] - corners[1]) / 2
    cell_height = float(np.linalg.norm(down))
    frame = centre + np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) @ [0.8 * across, 0.6 * down]
    for colour, thickness in ((BLACK, 0.13), (_YELLOW, 0.07)):
        pixels = max(round(thickness * cell_height), 1)
        cv2.polylines(photo, [frame.round().astype(np.int32)], True, colour, pixels, cv2.LINE_AA)

    radius = max(0.6 * cell_height, min(photo.shape[:2]) / 30)
    farthest = centre + (0.68 + 3 * radius / cell_height) * down
    room_below = (farthest > 0).all() and (farthest < photo.shape[1::-1]).all()
    outward = down / cell_height * (1 if room_below else -1)
    tip = centre + 0.68 * cell_height * outward
    disc = tip + 2 * radius * outward
    sideways = 0.6 * radius * np.array([-outward[1], outward[0]])
    pointer = np.array([tip, disc + sideways, disc - sideways]).round().astype(np.int32)
    at, edge = tuple(disc.round().astype(int).tolist()), max(round(radius / 9), 1)
    cv2.polylines(photo, [pointer], True, BLACK, 2 * edge, cv2.LINE_AA)
    cv2.circle(photo, at, round(radius) + edge, BLACK, cv2.FILLED, cv2.LINE_AA)
    cv2.fillPoly(photo, [pointer], _YELLOW, cv2.LINE_AA)
    cv2.circle(photo, at, round(radius), _YELLOW, cv2.FILLED, cv2.LINE_AA)
    put_text(photo, key, (disc[0], disc[1]), 1.1 * radius, BLACK)


def _write_panel(panel: Image, unit: float, letters: str, moves: Sequence[int]) -> None:
    def write(text: str, x: float, y: float, size: float, colour: Colour = WHITE) -> None:
        height = fitted_height(text, size * unit, (_PANEL_WIDTH - 6) * unit)
        put_text(panel, text, (x * unit, y * unit), height, colour)

    def write_boxed(text: str, x: float, y: float, size: float, boxed: bool) -> None:
        if boxed:
            box = (np.array([(x, y)]) + size * np.array([(-0.7, -0.8), (0.7, 0.8)])) * unit
            first, second = box.round().astype(int).tolist()
            cv2.rectangle(panel, first, second, _YELLOW, cv2.FILLED)
        write(text, x, y, size, BLACK if boxed else WHITE)

    middle = _PANEL_WIDTH / 2
    write(f"Next: press {moves[0]}" if moves else "No move to make", middle, 8, 5)
    for cell, letter in enumerate(letters, 1):
        write(str(cell), 6 * cell, 17, 2.2, _GREY)
        write_boxed(letter, 6 * cell, 23, 4, cell in moves[:1])
    if moves:
        write("Every move, row by row", middle, 34, 2.6, _GREY)
    for index, move in enumerate(moves):
        row, column = divmod(index, _MOVES_IN_A_ROW)
        write_boxed(str(move), 10 * (column + 1), 44 + 11.5 * row, 5.5, index == 0)
