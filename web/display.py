"""The part of a calculator's photo that the page shows: its display, the right way up."""

import cmath
import math
from typing import TYPE_CHECKING

from ..draw.frogs import board_under
from ..draw.marks import Drawing, Size
from ..game.verdicts import BoardInDoubt, FrogsVerdict

if TYPE_CHECKING:
    from ..vision.lcd.reading import Display

# The left, top, right and bottom in the photo once it is turned about its top left corner, and then
# that turn in degrees clockwise. A game that was stored under version 2 has no turn.
Part = tuple[int, ...]

# This share of a line's length is shown on each side of it, which takes in the display's frame.
_MARGIN = 0.12


def upright_part(display: "Display") -> Part:
    """The display must have text on it."""
    cells = [[complex(*at) for at in cell.corners] for line in display.lines for cell in line]
    along_the_text = sum(corners[1] - corners[0] for corners in cells)
    degrees = round(-math.degrees(cmath.phase(along_the_text)))
    turned = [corner * _turn(degrees) for corners in cells for corner in corners]
    xs, ys = [corner.real for corner in turned], [corner.imag for corner in turned]
    margin = _MARGIN * (max(xs) - min(xs))
    edges = min(xs) - margin, min(ys) - margin, max(xs) + margin, max(ys) + margin
    return *map(round, edges), degrees


def board_under_display(verdict: FrogsVerdict | BoardInDoubt, size: Size, part: Part) -> Drawing:
    left, top, right, bottom, *degrees = part
    return board_under(verdict, size, (left, top, right, bottom), _turn(*degrees))


def _turn(degrees: int = 0) -> complex:
    return cmath.rect(1, math.radians(degrees))
