"""What was seen of a clock. Data only: solving and drawing are elsewhere.

Three coordinate frames are in use:

- image: pixels, y down.
- floor: the clock seen from above, in ring radii from its centre, with slot A at (0, -1).
  A bearing is an angle on the floor, in radians clockwise from slot A.
- tile: one disc seen from above and turned upright, in disc radii from its centre, y down.
"""

from dataclasses import dataclass

import numpy as np

from ..arrays import Array
from ..geometry import project

# In ring radii, measured on real frames.
DISC_RADIUS = 0.21


def on_floor(bearings: Array | float, radius: Array | float = 1.0) -> Array:
    """Floor points (..., 2) at these bearings and distances from the centre."""
    return np.stack([radius * np.sin(bearings), -radius * np.cos(bearings)], axis=-1)


def slot_bearings(count: int) -> Array:
    return np.arange(count) * (2 * np.pi / count)


@dataclass(frozen=True, eq=False)
class Ring:
    """Where the slots are."""

    to_image: Array
    """The homography from floor to image."""
    count: int
    disc_radius: float = DISC_RADIUS

    def centres(self) -> Array:
        """Each slot's centre in the image, (count, 2)."""
        return project(self.to_image, on_floor(slot_bearings(self.count)))


@dataclass(frozen=True)
class SlotReading:
    digit: int | None
    """The best guess. None for a cleared slot or, with a doubt, for no guess at all."""
    confidence: float
    doubt: str | None = None
    """Why not to trust it, to follow the slot's label: "could be 1 or 2", "is covered"."""


@dataclass(frozen=True)
class ClockReading:
    ring: Ring
    slots: tuple[SlotReading, ...]
    hands: tuple[int, ...] | None = None
    """The one or two slots pointed at, or None where no hand could be read."""
    rival_counts: tuple[int, ...] = ()
    """Other numbers of slots that fit the picture about as well."""
    in_game: bool = True
    """False for a diagram, where colours mean nothing and values have no upper limit."""

    @property
    def digits(self) -> tuple[int | None, ...]:
        return tuple(slot.digit for slot in self.slots)
