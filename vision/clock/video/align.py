"""Keep hold of a floor from frame to frame, by matching each to an earlier picture of it.

Nothing here knows what a disc looks like. Whatever has stayed the same holds the floor in
place, and whatever has changed is given no weight.
"""

from functools import cache
from typing import NamedTuple

import cv2
import numpy as np

from ...arrays import Array, Image, row_products
from ...geometry import place, project, rescaling, sample, shrink, turn
from ..crop import Crop
from ..reading import HOLE_RADIUS, on_floor, slot_bearings

# Pixels to a ring radius in a close-up, where the farthest digit is still a dozen pixels tall.
_CLOSE_UP_SCALE = 80
# In ring radii: a close-up leaves room for the camera to have moved.
_CLOSE_UP_EXTENT = 1.65
# The floor is matched from this many ring radii, which is beyond the hands' tips.
_INNERMOST = 0.58
# It is matched out to this many, which is beyond its outer edge.
_OUTERMOST = 1.52
# Pixels to a ring radius at each level of detail, seen from above. Each reaches twice as far.
_SCALES = (40, 20, 10)
# A level is matched in at most this many steps.
_MOST_STEPS = 6
# It is done once a step is this short, in its pixels.
_SETTLED = 0.08
# Each step is held back as if this share of a perfect picture said that nothing had moved.
_DAMPING = 0.003
# Texture weaker than this share of the picture's usual is noise, and is not amplified.
_NOISE = 0.35
# The side of the window, in pixels, over which two pictures are found to agree or not.
_WINDOW = (7, 7)
# A match that keeps this share of the last one's likeness needs no wider search.
_AS_GOOD = 0.88
# The same floor correlates by 0.5 or more, whatever its discs do, and other scenes by under 0.2.
_SAME_FLOOR = 0.3

_TURNS = slot_bearings(120)
_POLAR = on_floor(_TURNS, np.linspace(HOLE_RADIUS, _OUTERMOST, 20)[:, None])


class CloseUp(Crop):
    """A crop with room for the camera to have moved, whose texture can be matched."""

    def __init__(self, image: Image, floor: Array) -> None:
        super().__init__(image, floor, _CLOSE_UP_SCALE, _CLOSE_UP_EXTENT)
        self._grey = cv2.cvtColor(self.colour, cv2.COLOR_BGR2GRAY)
        self._textures: dict[int, tuple[Array, Array]] = {}

    def from_above(self, floor: Array, level: int) -> Array:
        """The floor's texture at one level of detail. It is zero outside the frame."""
        if level not in self._textures:
            small, to_close_up = shrink(self._grey, max(max(self._grey.shape) >> (level + 1), 1))
            self._textures[level] = _texture(small), np.linalg.inv(to_close_up) @ self.from_image
        texture, from_image = self._textures[level]
        grid = _grid(level)
        to_texture = from_image @ floor @ grid.to_floor
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        return cv2.warpPerspective(texture, to_texture, grid.matched.shape, flags=flags)


class Alignment(NamedTuple):
    """Where the floor is in one frame."""

    close_up: CloseUp
    floor: Array
    """The homography from floor to image."""
    likeness: float
    """The correlation with the earlier picture."""


class Aligner:
    """Finds one floor in each new frame."""

    def __init__(self, image: Image, floor: Array) -> None:
        self.latest = Alignment(CloseUp(image, floor), floor, 1)
        self._size = image.shape[1::-1]
        self.remember()

    def remember(self) -> None:
        """Match later frames to the latest. Doing this seldom keeps errors from adding up."""
        close_up, floor = self.latest.close_up, self.latest.floor
        self._levels = [
            _Template(close_up.from_above(floor, level), level) for level in range(len(_SCALES))
        ]

    def find(self, image: Image, near: Array | None = None) -> Alignment | None:
        """The floor, sought `near` a rough one of any rotation, or else where it last was."""
        (width, height), (old_width, old_height) = image.shape[1::-1], self._size
        start = rescaling(width / old_width, height / old_height) @ self.latest.floor
        start = start if near is None else near
        close_up = CloseUp(image, start)
        found = self._matched(close_up, start, coarsest=0)
        if near is not None or found.likeness < _AS_GOOD * self.latest.likeness:
            shifted = self._matched(close_up, self._shifted(close_up, start), coarsest=2)
            found = max(found, shifted, key=lambda each: each.likeness)
            if angle := self._best_turn(found):
                turned = self._matched(close_up, found.floor @ turn(angle), coarsest=1)
                found = max(found, turned, key=lambda each: each.likeness)
        if found.likeness < _SAME_FLOOR:
            return None
        self.latest, self._size = found, (width, height)
        return found

    def _matched(self, close_up: CloseUp, floor: Array, coarsest: int) -> Alignment:
        for template in self._levels[coarsest::-1]:
            floor = template.fitted(close_up, floor)
        return Alignment(close_up, floor, self._levels[0].likeness(close_up.from_above(floor, 0)))

    def _shifted(self, close_up: CloseUp, floor: Array) -> Array:
        """The floor slid to where it matches best, up to half a ring radius away."""
        template, reach = self._levels[-1], _SCALES[-1] // 2
        now = np.pad(close_up.from_above(floor, template.level), reach)
        scores = cv2.matchTemplate(now, template.texture, cv2.TM_CCORR)
        y, x = (np.array(np.unravel_index(scores.argmax(), scores.shape)) - reach) / _SCALES[-1]
        # A camera that pans slides the picture, and leaves its perspective as it was.
        here, there = project(floor, np.array([(0, 0), (x, y)]))
        return place(*(there - here)) @ floor

    def _best_turn(self, found: Alignment) -> float:
        """A ring fits itself at every slot, so all turns are tried against the digits."""
        points = project(np.linalg.inv(_grid(0).to_floor), _POLAR)
        textures = found.close_up.from_above(found.floor, 0), self._levels[0].texture
        now, before = (np.fft.rfft(sample(texture, points)) for texture in textures)
        return float(_TURNS[np.fft.irfft((now * before.conj()).sum(axis=0)).argmax()])


class _Template:
    """The earlier picture at one level of detail, and how a small homography would change it."""

    def __init__(self, texture: Array, level: int) -> None:
        grid = _grid(level)
        self.level, self.texture = level, texture * grid.matched
        self._energy = cv2.blur(texture**2, _WINDOW)
        self._pixels = np.flatnonzero(grid.matched)
        dy, dx = (slope.take(self._pixels) * _SCALES[level] for slope in np.gradient(texture))
        x, y = grid.points.reshape(-1, 2)[self._pixels].T
        outward = dx * x + dy * y
        self._slopes = np.stack(
            [dx * x, dx * y, dx, dy * x, dy * y, dy, -outward * x, -outward * y]
        )
        self._damping = np.eye(8) * (_DAMPING * float(dx @ dx + dy @ dy) + 1e-6)

    def fitted(self, close_up: CloseUp, floor: Array) -> Array:
        """Gauss-Newton steps, in which each pixel counts as far as its surroundings agree."""
        for _ in range(_MOST_STEPS):
            now = close_up.from_above(floor, self.level)
            shared, energy = cv2.blur(now * self.texture, _WINDOW), cv2.blur(now**2, _WINDOW)
            agreement = np.maximum(shared, 0) ** 2 / (energy * self._energy + 0.01)
            weighted = self._slopes * agreement.take(self._pixels)
            errors = (self.texture - now).take(self._pixels)
            curvature = row_products(weighted, self._slopes) + self._damping
            step = np.linalg.solve(curvature, row_products(weighted, errors[None]))
            floor = floor @ (np.eye(3) + np.append(step, 0).reshape(3, 3))
            if np.abs(step).max() * _SCALES[self.level] < _SETTLED:
                break
        return floor / floor[2, 2]

    def likeness(self, now: Array) -> float:
        now, before = now.take(self._pixels), self.texture.take(self._pixels)
        return float(now @ before / np.sqrt((now @ now) * (before @ before) + 1e-6))


class _Grid(NamedTuple):
    """The pixels of a floor seen from above."""

    to_floor: Array
    points: Array
    matched: Array


@cache
def _grid(level: int) -> _Grid:
    scale = _SCALES[level]
    half = round(_OUTERMOST * scale)
    steps = np.arange(-half, half + 1, dtype=np.float32) / scale
    points = np.stack(np.meshgrid(steps, steps), axis=-1)
    radii = np.linalg.norm(points, axis=-1)
    matched = (radii > _INNERMOST) & (radii < _OUTERMOST)
    return _Grid(place(-half / scale, -half / scale, 1 / scale), points, matched)


def _texture(grey: Array) -> Array:
    """Detail of about equal strength everywhere, so that a glow counts no more than an edge."""
    tone = np.sqrt(grey.astype(np.float32))
    detail = cv2.GaussianBlur(tone, (5, 5), 0.9) - cv2.blur(tone, _WINDOW)
    energy = cv2.blur(detail**2, (9, 9))
    return detail / np.sqrt(energy + (_NOISE**2 * float(energy.mean()) + 1e-4))
