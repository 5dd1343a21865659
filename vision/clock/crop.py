"""The part of a picture that holds a clock, at the one scale that the later stages work at."""

from functools import cached_property

import cv2
import numpy as np

from ..arrays import Array, Image
from ..geometry import place, project, sample, shrink
from .reading import on_floor, size_of, slot_bearings

# A ring radius at the hub spans this many pixels, as a mean of all directions. The farthest disc
# is then still 20 pixels tall, and more gains little.
_SCALE = 115
# The crop reaches this many ring radii, which is past the rim and onto the walkway.
_EXTENT = 1.55
# A rough floor may be out by this share of that width and height.
_MARGIN = 0.05


class Crop:
    """Samples a picture at floor points. Homographies given to it lead to the whole image."""

    def __init__(
        self, image: Image, floor: Array, scale: float = _SCALE, extent: float = _EXTENT
    ) -> None:
        outline = project(floor, on_floor(slot_bearings(16), extent))
        last = np.array(image.shape[1::-1]) - 1
        margin = _MARGIN * np.ptp(outline, axis=0)
        left, top = np.clip(outline.min(axis=0) - margin, 0, last).astype(int)
        right, bottom = np.clip(outline.max(axis=0) + margin, 0, last).astype(int)
        part = image[top : bottom + 1, left : right + 1]
        radius = float(size_of(floor))
        self.colour, to_part = shrink(part, max(round(max(part.shape[:2]) * scale / radius), 1))
        self.from_image = np.linalg.inv(to_part) @ place(-left, -top)

    @cached_property
    def glow(self) -> Array:
        """The blue channel: bright on the discs' rims, and dim on their yellow sparks."""
        return cv2.extractChannel(self.colour, 0)

    @cached_property
    def shade(self) -> Array:
        """Log brightness with the thin bright lines taken out, which leaves the floor itself."""
        grey = cv2.blur(cv2.cvtColor(self.colour, cv2.COLOR_BGR2GRAY), (3, 3))
        floor = cv2.morphologyEx(grey, cv2.MORPH_OPEN, np.ones((5, 5), np.uint8))
        return cv2.LUT(floor, np.log(np.arange(256, dtype=np.float32) + 10))

    def at(self, plane: Array, floor: Array, points: Array) -> Array:
        """One of this crop's planes at floor points (..., columns, 2), as float32."""
        return sample(plane, project(self.from_image @ floor, points)).astype(
            np.float32, copy=False
        )

    def shows(self, floor: Array, points: Array) -> Array:
        """Whether each floor point is in the picture."""
        return self._holds(project(self.from_image @ floor, points))

    def as_shown(self, plane: Array, floor: Array, points: Array) -> tuple[Array, Array]:
        """What `at` and `shows` give, for less work."""
        seen = project(self.from_image @ floor, points)
        return sample(plane, seen).astype(np.float32, copy=False), self._holds(seen)

    def _holds(self, seen: Array) -> Array:
        height, width = self.colour.shape[:2]
        x, y = seen[..., 0], seen[..., 1]
        return (x > -1) & (x < width) & (y > -1) & (y < height)
