"""Where on the screen the small ring can go without covering the clock."""

import cv2
import numpy as np

from ...draw.floor import DrawnFloor
from ...draw.marks import Size
from ...draw.shapes import circle
from ...sources.screen import Box
from ...vision.arrays import Array

# The ring's sizes to try, as shares of the screen's height. The last can just be read at 720p.
_SIDES = (0.34, 0.28, 0.22, 0.17)
# The discs end 1.21 ring radii from the clock's centre, and the band that they lie on at 1.28.
_CLOCK_REACH = 1.35


def clear_corner(
    clock: DrawnFloor, screen: Size, last: Box | None, *, is_showing: bool = True
) -> Box | None:
    """A box in a corner, as large as it can be, or None if each would cover the clock.

    A ring that moves is hard to use. So it shrinks before it leaves the corner where it was `last`,
    and it does not grow while it is showing.
    """
    boxes = [box for share in _SIDES for box in _in_corners(screen, round(share * min(screen)))]
    if last and last in boxes:
        corner = boxes[boxes.index(last) % 4 :: 4]
        boxes = ([last] if is_showing else []) + corner + boxes
    outline = np.array([clock.at(point) for point in circle(0, _CLOCK_REACH, 32)], np.complex64)
    hull = cv2.convexHull(outline.view(np.float32).reshape(-1, 2))
    return next((box for box in boxes if not _overlap(hull, box)), None)


def _in_corners(screen: Size, side: int) -> list[Box]:
    tops, lefts = (0, screen[1] - side), (screen[0] - side, 0)
    return [Box(left, top, side) for top in tops for left in lefts]


def _overlap(outline: Array, box: Box) -> bool:
    corners = np.array([(0, 0), (1, 0), (1, 1), (0, 1)]) * box.side + (box.left, box.top)
    return cv2.intersectConvexConvex(outline, corners.astype(np.float32))[0] > 0
