"""The box round a puzzle: what a report keeps."""

import numpy as np

from .arrays import Array, Image
from .clock.reading import Ring, on_floor, slot_bearings
from .geometry import project
from .lcd.reading import Display

# A clock is kept to this many disc radii past its discs' centres. The game's window may end there.
_REACH = 1.15
# This floor point, on the walkway that shows which slot is A, is kept too.
_WALKWAY = (0, -1.45)
# A display is kept with this share of its text's length on every side, which shows its case.
_CASE = 0.2

Box = tuple[int, int, int, int]


def around_ring(ring: Ring, image: Image) -> Box:
    edge = on_floor(slot_bearings(32), 1 + _REACH * ring.disc_radius)
    return around(project(ring.to_image, np.vstack([edge, _WALKWAY])), image)


def around_display(display: Display, image: Image) -> Box | None:
    """None for a display with no text, whose place is not known."""
    corners = [cell.corners for line in display.lines for cell in line]
    return around(np.concatenate(corners), image, _CASE) if corners else None


def around(points: Array, image: Image, room: float = 0) -> Box:
    """`room` is left on every side, as a share of the points' longer extent."""
    margin, last = room * np.ptp(points, axis=0).max(), np.array(image.shape[1::-1]) - 1
    left, top = np.clip(points.min(axis=0) - margin, 0, last).astype(int).tolist()
    right, bottom = np.clip(points.max(axis=0) + margin, 0, last).astype(int).tolist()
    return left, top, right + 1, bottom + 1
