"""The marks that a drawing is made of. Each says what it stands for, and is made of shapes."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from .palettes import DARK, Palette
from .shapes import BLACK, WHITE, YELLOW, Colour, Point, Shape, Text, box, fitted, text_width


class Role(StrEnum):
    """Why a slot is marked."""

    NEXT = "next"
    STEP = "step"
    QUIET = "quiet"
    DOUBT = "doubt"
    CHOICE = "choice"


class Halo(NamedTuple):
    """A line round a disc or a cell. It is dashed for a doubt."""

    slot: int
    role: Role
    outline: tuple[Point, ...]
    width: float

    def shapes(self, palette: Palette) -> Iterator[Shape | Text]:
        colour, edge = _line_colours(self.role, palette)
        lines = [(*self.outline, self.outline[0])]
        if self.role is Role.DOUBT:
            lines = [self.outline[start : start + 3] for start in range(0, len(self.outline), 4)]
        yield from (Shape(line, edge, _edged(self.width)) for line in lines)
        yield from (Shape(line, colour, self.width) for line in lines)


class Arrow(NamedTuple):
    """It runs along the curve, and its head is at the curve's end, by `slot`."""

    slot: int
    role: Role
    curve: tuple[Point, ...]
    width: float

    def shapes(self, palette: Palette) -> Iterator[Shape | Text]:
        tip, length = self.curve[-1], 2.6 * self.width + 8
        outside = sum(abs(point - tip) > 0.9 * length for point in self.curve)
        shaft = self.curve[: max(outside, 1)]
        back = (shaft[-1] - tip) / abs(shaft[-1] - tip) * length
        shaft, head = (*shaft, tip + back), (tip, tip + back * (1 + 0.5j), tip + back * (1 - 0.5j))
        colour, edge = _line_colours(self.role, palette)
        yield Shape(shaft, edge, _edged(self.width))
        yield Shape((*head, tip), edge, _edged(self.width) - self.width)
        yield Shape(shaft, colour, self.width)
        yield Shape(head, colour)


@dataclass(frozen=True)
class Tag:
    """A box with a large word. Beside that, a small note stands over the slot's label."""

    slot: int | None
    role: Role
    word: str
    height: float
    centre: Point = 0
    note: str = ""
    label: str = ""

    @property
    def half_size(self) -> Point:
        return complex(sum(self._widths()), self.height) / 2 + (0.18 + 0.2j) * self.height

    def shapes(self, palette: Palette) -> Iterator[Shape | Text]:
        paper, ink, height = WHITE if self.role is Role.STEP else YELLOW, BLACK, self.height
        if self.role is Role.QUIET:
            paper, ink = palette.paper, palette.faint
        edge = (0.06 * height + 1) * (1 + 1j)
        yield Shape(box(self.centre, self.half_size + edge), BLACK)
        yield Shape(box(self.centre, self.half_size), paper)
        word_width, side_width = self._widths()
        yield Text(self.word, self.centre - side_width / 2, height, ink)
        side = self.centre + word_width / 2
        if self.note:
            yield fitted(self.note, side - 0.33j * height, 0.36 * height, ink, side_width)
        if self.label:
            yield fitted(self.label, side + 0.28j * height, 0.46 * height, ink, side_width)

    def _widths(self) -> tuple[float, float]:
        side = max(0.27 * text_width(self.note), min(0.46 * text_width(self.label), 1.8))
        return text_width(self.word) * self.height, (side + 0.1 if side else 0) * self.height


Mark = Shape | Text | Halo | Arrow | Tag
Size = tuple[int, int]
# Left, top, right and bottom.
Box = tuple[int, int, int, int]


@dataclass(frozen=True)
class Placement:
    """Where the input picture goes on a drawing: turned about its top left corner, then moved."""

    size: Size
    """The picture's own width and height."""
    factor: complex = 1
    """Its length is the zoom, and its angle is the clockwise turn."""
    offset: Point = 0
    part: Box | None = None
    """The pixels of the picture that are shown, if not all. No others may go into a file."""

    def __call__(self, point: Point) -> Point:
        return self.factor * point + self.offset


@dataclass(frozen=True)
class Drawing:
    size: Size
    marks: tuple[Mark, ...]
    """The last is painted on top."""
    picture: Placement | None = None
    palette: Palette = DARK

    def shapes_of(self, mark: Mark) -> Iterable[Shape | Text]:
        """Marks that lie on a picture look the same in every theme, since the picture does."""
        if isinstance(mark, Shape | Text):
            return [mark]
        return mark.shapes(DARK if self.picture else self.palette)


def _line_colours(role: Role, palette: Palette) -> tuple[Colour, Colour]:
    """A line's own colour, and that of its edges."""
    return (palette.ink, palette.edge) if role is Role.STEP else (YELLOW, BLACK)


def _edged(width: float) -> float:
    """The width of the line that is laid under a coloured one, which shows it on any background."""
    return 1.25 * width + 3
