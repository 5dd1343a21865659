"""A frame's clock and nothing else, for a report of a game or a recording of the screen."""

from collections.abc import Iterable
from typing import NamedTuple

import cv2
import numpy as np

from ..vision.arrays import Array, Image
from ..vision.clock.reading import Ring
from ..vision.crops import Box, around_ring
from ..vision.geometry import place, project, shrink
from .covers import RIM_RADIUS

# A cover is painted in this grey, which the tracker takes for a cover too.
_BLANK = 128
# The walkway shows which slot is A. It is kept this far to either side, in ring radii.
_WALKWAY = 0.4
# A map of the floor, which is 1 in all three channels where the floor is kept.
_MAP_TO_FLOOR = place(-2, -2, 1 / 64)
_Y, _X = np.mgrid[:256, :256] / 64 - 2
_IS_KEPT = (np.hypot(_X, _Y) < RIM_RADIUS) | ((_Y < 0) & (abs(_X) < _WALKWAY))
_MAP = np.dstack([_IS_KEPT.astype(np.uint8)] * 3)


class CutOut(NamedTuple):
    pixels: Image
    """The part of the frame in `box`, which may be shrunk."""
    box: Box
    is_blanked: bool


def cut_out(image: Image, ring: Ring, covers: Iterable[Array], longest_side: int) -> CutOut:
    """Black beyond the floor, and grey in each of `covers`, as a `CoverFinder` gives them."""
    box = left, top, right, bottom = around_ring(ring, image)
    part, to_part = shrink(image[top:bottom, left:right], longest_side)
    from_image = np.linalg.inv(place(left, top) @ to_part)
    from_map = from_image @ ring.to_image @ _MAP_TO_FLOOR
    is_kept = cv2.warpPerspective(_MAP, from_map, part.shape[1::-1], flags=cv2.INTER_NEAREST)
    pixels, is_blanked = part * is_kept, False
    for corners in covers:
        (x, y), (end_x, end_y) = np.maximum(project(from_image, corners), 0).astype(int)
        pixels[y:end_y, x:end_x] = _BLANK * is_kept[y:end_y, x:end_x]
        is_blanked |= bool(is_kept[y:end_y, x:end_x].any())
    return CutOut(pixels, box, is_blanked)
