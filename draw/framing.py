"""How much of the player's picture a drawing shows, and which way up."""

import math
from collections.abc import Iterable, Sequence

from .marks import Placement, Size, Tag
from .shapes import Point, box

# Unless the player says otherwise, a picture is cropped where the puzzle has less than this share
# of its width.
_SMALL_PUZZLE = 0.5
# The paper that is left round a tag, as a share of its height.
_TAG_MARGIN = 0.3


def upright_turn(up: Point) -> complex:
    """The quarter turns, as a factor, that bring this direction nearest to straight up."""
    return min((1, 1j, -1, -1j), key=lambda turn: (turn * up).imag)


def is_cropped(crop: bool | None, puzzle: Sequence[Point], size: Size, turn: complex) -> bool:
    """`puzzle` is its outline on a picture of this size, which `turn` brings upright."""
    if crop is not None:
        return crop
    width = bounds(turn * point for point in puzzle)[1][0]
    return width < _SMALL_PUZZLE * abs((turn * complex(*size)).real)


def room_for(tags: Iterable[Tag]) -> list[Point]:
    """The points that a drawing must hold to show these tags."""
    reaches = ((tag.centre, tag.half_size + _TAG_MARGIN * tag.height * (1 + 1j)) for tag in tags)
    return [corner for centre, reach in reaches for corner in box(centre, reach)]


def framed(
    size: Size, factor: complex, shown: Iterable[Point], held: Iterable[Point] = ()
) -> tuple[Placement, Size]:
    """A picture's place in a drawing, and that drawing's size.

    The picture is shown within the box round some points. The drawing also holds others, on paper
    if they lie beyond that. All are on the picture as it is once `factor` has zoomed and turned it.
    """
    first, extent = bounds(shown)
    corners = first, first + complex(*extent)
    origin, frame = bounds([*corners, *held])
    corner, (width, height) = bounds(each / factor for each in corners)
    left, top = int(corner.real), int(corner.imag)
    part = max(left, 0), max(top, 0), min(left + width, size[0]), min(top + height, size[1])
    return Placement(size, factor, -origin, part), frame


def bounds(points: Iterable[Point]) -> tuple[Point, Size]:
    """The top left corner and the size of the box round the points.

    Both are in whole pixels, so that a picture which is only moved need not be resampled.
    """
    xs, ys = zip(*((round(point.real, 3), round(point.imag, 3)) for point in points), strict=True)
    left, top = math.floor(min(xs)), math.floor(min(ys))
    return complex(left, top), (math.ceil(max(xs)) - left, math.ceil(max(ys)) - top)
