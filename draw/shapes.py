"""The two things that a painter has to paint: a shape and a line of text.

A point is a complex number, x + yj in pixels, with y down. Lengths are in pixels too.
"""

import cmath
import unicodedata
from functools import lru_cache
from typing import NamedTuple

Point = complex


class Colour(NamedTuple):
    red: int
    green: int
    blue: int


BLACK = Colour(0, 0, 0)
WHITE = Colour(255, 255, 255)
YELLOW = Colour(255, 225, 0)

# A font's capitals are about this share of its size.
CAPITAL_HEIGHT = 0.72


class Shape(NamedTuple):
    points: tuple[Point, ...]
    colour: Colour
    width: float | None = None
    """The width of a line through the points. With None, they are filled instead."""
    opacity: float = 1
    slot: int | None = None
    """Where it is a mark of its own: a diagram's disc or, when transparent, a place to tap."""


class Text(NamedTuple):
    text: str
    centre: Point
    height: float
    """The height of its capitals."""
    colour: Colour
    slot: int | None = None
    """Where it is a mark of its own: the slot whose label or digit it is."""


@lru_cache(maxsize=1024)
def text_width(text: str) -> float:
    """In capitals' heights. Common bold sans-serif fonts stay within it, so layout needs none."""
    return sum(map(_character_width, text))


def fitted(
    text: str, centre: Point, height: float, colour: Colour, room: float, slot: int | None = None
) -> Text:
    """The text, made smaller if it would be wider than `room`."""
    return Text(text, centre, min(height, room / max(text_width(text), 1e-6)), colour, slot)


def box(centre: Point, half_size: Point) -> tuple[Point, ...]:
    """Corners, clockwise from the top left."""
    mirrored = half_size.conjugate()
    return centre - half_size, centre + mirrored, centre + half_size, centre - mirrored


# A live view asks for the same circles of the floor in every frame.
@lru_cache(maxsize=128)
def circle(centre: Point, radius: float, points: int = 48) -> tuple[Point, ...]:
    return tuple(centre + cmath.rect(radius, cmath.tau * step / points) for step in range(points))


def _character_width(character: str) -> float:
    if unicodedata.east_asian_width(character) in "WF" or character in "MWmw":
        return 1.4
    if character in " .,:;!'Iijl":
        return 0.48
    return 1.02 if character.isupper() else 0.86
