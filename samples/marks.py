"""What players and guide writers draw on a picture of a clock, and what else gets onto a disc.

Training uses nothing here. These are for judging the reader on marks that it has never seen.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from tokivision.vision.arrays import Array, Image
from tokivision.vision.clock.reading import on_floor, slot_bearings
from tokivision.vision.geometry import place, project, turn

from .lettering import put_text
from .paint import arc, colour, fill, stroke

Ink = tuple[float, ...]

_BLACK, _WHITE = (0, 0, 0), (255, 255, 255)
# The hues of a paint program's palette. Several are a digit's own.
_PALETTE = (0, 0, 30, 50, 60, 100, 120, 180, 210, 240, 265, 300)
# A digit as a mouse or a finger writes it, in units of its half height.
_HANDWRITING = (
    ((-0.35, -0.6), (0.05, -1), (0, 1)),
    ((-0.5, -0.6), (-0.1, -1), (0.45, -0.75), (0.35, -0.15), (-0.55, 0.95), (0.6, 0.9)),
    ((-0.5, -0.85), (0.4, -0.8), (-0.1, -0.05), (0.5, 0.35), (0.25, 0.9), (-0.55, 0.85)),
    ((0.3, 1), (0.25, -1), (-0.6, 0.35), (0.65, 0.35)),
    ((0.5, -1), (-0.4, -0.95), (-0.45, -0.1), (0.45, 0.1), (0.4, 0.8), (-0.5, 0.9)),
    ((0.35, -1), (-0.4, -0.2), (-0.45, 0.7), (0.2, 1), (0.5, 0.3), (-0.4, 0.2)),
    ((-0.55, -0.95), (0.55, -0.95), (-0.15, 1)),
)


@dataclass(frozen=True, eq=False)
class Pen:
    """Draws on a picture round one disc. Its points are in units of the mark's radius, y down."""

    image: Image
    centre: Array
    radius: float
    ink: Ink
    width: float

    def at(self, points: ArrayLike) -> Array:
        return self.centre + self.radius * np.asarray(points)

    def line(self, points: ArrayLike, ink: Ink | None = None, weight: float = 1) -> None:
        stroke(self.image, self.at(points), ink or self.ink, weight * self.width * self.radius)

    def fill(self, points: ArrayLike, ink: Ink | None = None) -> None:
        fill(self.image, self.at(points), ink or self.ink)

    def write(self, text: str, height: float) -> None:
        ink = tuple(map(int, self.ink))
        put_text(self.image, text, tuple(self.centre), height * self.radius, ink)

    @property
    def patch(self) -> Image:
        """A view of the square round the mark."""
        (left, top), (right, bottom) = self.at([(-1, -1), (1, 1)]).clip(0).astype(int)
        return self.image[top:bottom, left:right]


def cross(rng: Generator, pen: Pen) -> None:
    height = rng.uniform(0.5, 0.8)
    for side in (-0.8, 0.8):
        pen.line([(side, -height), (-side, height)])


def number(rng: Generator, pen: Pen) -> None:
    pen.write(str(rng.integers(1, 14)), rng.uniform(0.8, 1.5))


def handwriting(rng: Generator, pen: Pen) -> None:
    points = np.array(_HANDWRITING[rng.integers(len(_HANDWRITING))])
    pen.line(0.75 * points + rng.normal(0, 0.04, points.shape))


def tick(rng: Generator, pen: Pen) -> None:
    pen.line([(-0.7, 0), (-0.2, 0.55), (0.8, rng.uniform(-0.9, -0.5))])


def arrow(rng: Generator, pen: Pen) -> None:
    _arrow(pen, on_floor(rng.uniform(0, 7), rng.uniform(1.5, 3)), rng.normal(0, 0.25, 2))


def star(rng: Generator, pen: Pen) -> None:
    pen.fill(on_floor(slot_bearings(10), np.tile([0.9, rng.uniform(0.3, 0.5)], 5)))


def heart(rng: Generator, pen: Pen) -> None:
    angles = np.linspace(0, 2 * np.pi, 60)
    down = np.cos(np.outer(angles, [1, 2, 3, 4])) @ np.array([-13, 5, 2, 1])
    outline = np.column_stack([16 * np.sin(angles) ** 3, down]) / 22
    (pen.fill if rng.random() < 0.5 else pen.line)(outline)


def pointer(rng: Generator, pen: Pen) -> None:
    """A mouse's."""
    outline = np.array([(0, 0), (0, 16), (4, 12), (7, 19), (9, 18), (7, 12), (12, 12), (0, 0)])
    outline = (outline - (5, 9)) / rng.uniform(10, 18)
    pen.fill(outline, _WHITE)
    pen.line(outline, _BLACK, 0.3)


def pin(rng: Generator, pen: Pen) -> None:
    """A map's."""
    pen.fill(np.vstack([arc((0, -0.4), 0.45, -2.1, 4.2), [(0, 0.7)]]))
    pen.fill(arc((0, -0.4), rng.uniform(0.1, 0.25)), _WHITE)


def smiley(rng: Generator, pen: Pen) -> None:
    face = rng.uniform(0.5, 0.85)
    pen.fill(arc((0, 0), face), colour(48, 0.85, 1))
    pen.line(face * arc((0, 0), 0.6, 2, 2.3), _BLACK, 0.4)
    for side in (-0.35, 0.35):
        pen.fill(face * arc((side, -0.25), 0.13), _BLACK)


def hatching(rng: Generator, pen: Pen) -> None:
    across = np.linspace(-0.7, 0.7, rng.integers(5, 12))
    zigzag = np.column_stack([across, 0.65 * (-1) ** np.arange(len(across))])
    pen.line(project(turn(rng.uniform(0, 7)), zigzag), weight=0.6)


def spiral(rng: Generator, pen: Pen) -> None:
    along = np.linspace(0, 1, 90)
    pen.line(on_floor(rng.uniform(0, 7) + along * rng.uniform(9, 20), 0.85 * along), weight=0.6)


def spray(rng: Generator, pen: Pen) -> None:
    for spot in rng.normal(0, 0.35, (rng.integers(40, 250), 2)):
        pen.fill(arc(spot, 0.025))


def highlighter(rng: Generator, pen: Pen) -> None:
    """A broad stroke that tints what is under it."""
    clean, slope = pen.image.copy(), rng.uniform(-0.6, 0.6)
    pen.line([(-1, -slope), (1, slope)], weight=rng.uniform(3, 7))
    opacity = rng.uniform(0.25, 0.6)
    cv2.addWeighted(pen.image, opacity, clean, 1 - opacity, 0, pen.image)


def mosaic(rng: Generator, pen: Pen) -> None:
    """As a guide hides a spoiler, or a video breaks up."""
    if (patch := pen.patch).size:
        blocks = cv2.resize(patch, (int(rng.integers(3, 8)),) * 2, interpolation=cv2.INTER_AREA)
        patch[:] = cv2.resize(blocks, patch.shape[1::-1], interpolation=cv2.INTER_NEAREST)


def glint(rng: Generator, pen: Pen) -> None:
    """A lamp's reflection, with its rays."""
    from_mark = np.linalg.inv(
        place(pen.centre[0], pen.centre[1], pen.radius) @ turn(rng.uniform(0, 7))
    )
    left, top = (pen.centre - 2 * pen.radius).clip(0).astype(int)
    area = pen.image[top : top + round(4 * pen.radius), left : left + round(4 * pen.radius)]
    x, y = np.abs(project(from_mark, np.add(np.indices(area.shape[1::-1]).T, (left, top)))).T
    light = 1.5 * np.exp(-(x**2 + y**2) / 0.15) + np.exp(-14 * np.minimum(x, y) - 1.5 * (x + y))
    area[:] = np.minimum(area + light.T[..., None] * np.add(pen.ink, 255) / 2, 255)


def segments(rng: Generator, pen: Pen) -> None:
    """A digit of a timer, made of up to seven bars."""
    corners = [(x, y) for y in (-0.7, 0, 0.7) for x in (-0.4, 0.4)]
    bars = ((0, 1), (2, 3), (4, 5), (0, 2), (1, 3), (2, 4), (3, 5))
    for index in rng.choice(["46", "04152", "04162", "3146", "03162", "031562", "046"]):
        pen.line([corners[end] for end in bars[int(index)]])


def numeral(rng: Generator, pen: Pen) -> None:
    """A Roman one, drawn with a brush."""
    bar, vee = [(0, -0.65), (0, 0.65)], [(-0.3, -0.65), (0, 0.65), (0.3, -0.65)]
    signs = ([bar], [bar, bar], [bar, bar, bar], [bar, vee], [vee], [vee, bar])[rng.integers(6)]
    for at, sign in enumerate(signs):
        pen.line(np.add(sign, (0.5 * (at - (len(signs) - 1) / 2), 0)))


def crosshair(rng: Generator, pen: Pen) -> None:
    pen.line(arc((0, 0), rng.uniform(0.4, 0.7)), weight=0.5)
    for bearing in slot_bearings(4):
        pen.line(on_floor(np.full(2, bearing), np.array([0.2, 1])), weight=0.5)


def footprints(rng: Generator, pen: Pen) -> None:
    facing = turn(rng.uniform(0, 7))
    for x, y in ((-0.3, 0.15), (0.3, -0.15)):
        pen.fill(project(facing @ place(x, y, 0.18, 0.38), arc((0, 0), 1)))
        pen.fill(project(facing, arc((x, y + 0.55), 0.14)))


def lightning(rng: Generator, pen: Pen) -> None:
    bolt = np.array([(3, -9), (-5, 1), (-1, 1), (-3, 9), (5, -2), (1, -2)]) / 10
    pen.fill(project(turn(rng.normal(0, 0.3)), bolt))


def negative(rng: Generator, pen: Pen) -> None:
    """As a selection or an old cursor inverts what is under it."""
    pen.patch[:] = 255 - pen.patch


def steps(rng: Generator, pens: Sequence[Pen]) -> None:
    """Each disc has the number of its step."""
    height = rng.uniform(0.7, 1.3)
    for step, pen in enumerate(pens, 1):
        pen.write(str(step), height)


def route(rng: Generator, pens: Sequence[Pen]) -> None:
    """An arrow leads from each disc to the next."""
    for pen, onward in pairwise(pens):
        _arrow(onward, (pen.centre - onward.centre) / onward.radius, rng.normal(0, 0.25, 2), 0.5)


def _arrow(pen: Pen, tail: Array, tip: Array, weight: float = 1) -> None:
    back = 0.6 * (tail - tip) / np.linalg.norm(tail - tip)
    barbs = [tip + project(turn(side), back) for side in (-0.55, 0.55)]
    pen.line([tail, tip, barbs[0], tip, barbs[1]], weight=weight)


_ON_ONE_DISC = (cross, number, handwriting, tick, arrow, star, heart, pointer, pin, smiley)
_ON_ONE_DISC += (hatching, spiral, spray, highlighter, mosaic, glint)
_ON_ONE_DISC += (segments, numeral, crosshair, footprints, lightning, negative)
_ONE: dict[str, Callable[[Generator, Pen], None]] = {each.__name__: each for each in _ON_ONE_DISC}
_ALL = {"steps": steps, "route": route}
KINDS = (*_ONE, *_ALL)
# The random doodles of training include crossed strokes and printed numbers.
FAMILIAR_KINDS = ("cross", "number", "steps")
HELD_OUT_KINDS = tuple(kind for kind in KINDS if kind not in FAMILIAR_KINDS)


def mark(rng: Generator, image: Image, kind: str, centres: Array, radii: Array) -> None:
    """Draw on one of these discs, or on them all in their order."""
    ink = colour(rng.choice(_PALETTE), rng.uniform(0.7, 1), rng.uniform(0.8, 1))
    ink = (ink, _WHITE, _BLACK)[rng.choice(3, p=(0.8, 0.13, 0.07))]
    size, width = rng.uniform(0.6, 1.1), rng.uniform(0.1, 0.28)
    pens = [
        Pen(image, centre + rng.normal(0, 0.1 * radius, 2), size * radius, ink, width)
        for centre, radius in zip(centres, radii, strict=True)
    ]
    if kind in _ALL:
        _ALL[kind](rng, pens)
    else:
        _ONE[kind](rng, pens[rng.integers(len(pens))])
