"""Where a clock's discs lie on a drawing."""

import cmath
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from .framing import upright_turn
from .shapes import Point, circle

if TYPE_CHECKING:
    from ..vision.clock.reading import Ring

# Tags and lines are sized for a ring of this many slots, and shrink for a more crowded one.
ROOMY_COUNT = 13


@dataclass(frozen=True)
class DrawnFloor:
    """A floor point is in ring radii from the clock's centre, with the top slot at -1j."""

    homography: Sequence[Sequence[float]]
    """Three rows of three, from floor points to the input's pixels."""
    count: int
    disc_radius: float
    factor: complex = 1
    offset: Point = 0
    """With `factor`, it takes the input's pixels to the drawing's, as a `Placement` does."""

    def at(self, point: Point) -> Point:
        (a, b, c), (d, e, f), (g, h, i) = self.homography
        x, y = point.real, point.imag
        seen = complex(a * x + b * y + c, d * x + e * y + f) / (g * x + h * y + i)
        return self.factor * seen + self.offset

    def moved(self, factor: complex = 1, offset: Point = 0) -> "DrawnFloor":
        return replace(self, factor=factor * self.factor, offset=factor * self.offset + offset)

    def slot_point(self, slot: float) -> Point:
        return -1j * cmath.rect(1, cmath.tau * slot / self.count)

    def centre(self, slot: int) -> Point:
        return self.at(self.slot_point(slot))

    def outline(self, slot: int, size: float = 1, points: int = 48) -> tuple[Point, ...]:
        """The disc's rim, or a circle `size` times as large."""
        return tuple(map(self.at, circle(self.slot_point(slot), size * self.disc_radius, points)))

    def around(self, disc_radii: float) -> tuple[Point, ...]:
        """The circle round the whole clock that is this far beyond the discs' centres."""
        return tuple(map(self.at, circle(0, 1 + disc_radii * self.disc_radius, 32)))

    @property
    def unit(self) -> float:
        """The length in pixels that marks are sized by: the ring's radius, unless it is crowded."""
        return abs(self.at(1) - self.at(-1)) / 2 * min(1, ROOMY_COUNT / self.count)

    @property
    def upright_turn(self) -> complex:
        return upright_turn(self.at(-0.1j) - self.at(0))


def floor_of(ring: "Ring") -> DrawnFloor:
    # The reader counts from the first pixel's centre, and a drawing from its corner.
    return DrawnFloor(
        ring.to_image.tolist(), ring.count, float(ring.disc_radius), offset=0.5 + 0.5j
    )
