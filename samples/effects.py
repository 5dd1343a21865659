"""What can come between the game and the tracker. An effect takes a frame and its time."""

from collections.abc import Callable

import cv2
import numpy as np
from numpy.random import Generator

from tokivision.vision.arrays import Array, Image
from tokivision.vision.geometry import place, turn

from . import conditions
from .lettering import WHITE, put_text
from .paint import colour, fading
from .phone import Phone, metered_gain

Effect = Callable[[Image, float], Image]


def unchanged(image: Image, seconds: float) -> Image:
    return image


def black(image: Image, seconds: float) -> Image:
    return np.zeros_like(image)


def dimmed(light: float) -> Effect:
    return lambda image, seconds: cv2.convertScaleAbs(image, alpha=light)


def paused(spread: float = 0.012, light: float = 1) -> Effect:
    """The pause screen. `spread` is its blur, as a share of the picture's height."""

    def effect(image: Image, seconds: float) -> Image:
        height, width = image.shape[:2]
        small = cv2.resize(image, (width // 2, height // 2), interpolation=cv2.INTER_AREA)
        small = cv2.GaussianBlur(small, (0, 0), spread * height / 2)
        image = cv2.resize(cv2.convertScaleAbs(small, alpha=light), (width, height))
        put_text(image, "PAUSE", (width / 2, height / 2), height / 14, WHITE)
        return image

    return effect


def panel(
    box: tuple[float, float, float, float], ink: tuple[float, ...], opacity: float = 0.9
) -> Effect:
    """A plain panel. `box` is its left, top, right and bottom, as shares of the picture."""

    def effect(image: Image, seconds: float) -> Image:
        left, top, right, bottom = np.rint(np.multiply(box, image.shape[1::-1] * 2)).astype(int)
        area = image[top:bottom, left:right]
        area[:] = (1 - opacity) * area + opacity * np.array(ink)
        return image

    return effect


def random_panel(rng: Generator) -> Effect:
    """About as dark as the floor, over one side of the picture or in its middle."""
    edge = rng.uniform(0.25, 0.45)
    boxes = [(0, 0, edge, 1), (1 - edge, 0, 1, 1), (0, 1 - edge, 1, 1), (0, 0, 1, edge)]
    boxes.append((0.3, 0.25, 0.7, 0.7))
    ink = colour(rng.uniform(200, 260), rng.uniform(0, 0.6), rng.uniform(0, 0.3))
    return panel(boxes[rng.integers(len(boxes))], ink, rng.uniform(0.8, 1))


def blot(rng: Generator) -> Effect:
    """A round thing that drifts across the picture, as a hand or a head does before a camera."""
    centre, radius, phase = rng.uniform(0.25, 0.75, 2), rng.uniform(0.08, 0.25), rng.uniform(0, 7)
    ink = colour(rng.uniform(0, 360), rng.uniform(0, 0.5), rng.uniform(0.05, 0.7))

    def effect(image: Image, seconds: float) -> Image:
        x, y = (centre + 0.1 * np.sin(seconds + phase)) * image.shape[1::-1]
        return cv2.circle(image, (round(x), round(y)), round(radius * len(image)), ink, cv2.FILLED)

    return effect


def captions(rng: Generator) -> Effect:
    """Lines of text on a strip that can be seen through."""
    top = rng.uniform(0, 0.75)
    strip = panel((0, top, 1, top + 0.25), (0, 0, 0), rng.uniform(0.4, 0.8))

    def effect(image: Image, seconds: float) -> Image:
        height, width = strip(image, seconds).shape[:2]
        for down in (top + 0.08, top + 0.17):
            text = "Step on a number, and the hands will move that far."
            put_text(image, text, (width / 2, down * height), height / 20, WHITE)
        return image

    return effect


def vignette(radius: float) -> Effect:
    """Darkness that closes in from the edges, to this share of the picture's size."""

    def effect(image: Image, seconds: float) -> Image:
        y, x = np.indices((18, 32), np.float32)
        light = np.exp(-((np.hypot(x / 31 - 0.5, y / 17 - 0.5) / radius) ** 4))
        return (image * cv2.resize(light, image.shape[1::-1])[..., None]).astype(np.uint8)

    return effect


def torn(down: float, shift: float) -> Effect:
    """Below this share of its height, the picture has slipped by that share of its width."""

    def effect(image: Image, seconds: float) -> Image:
        row = round(down * len(image))
        image[row:] = np.roll(image[row:], round(shift * image.shape[1]), axis=1)
        return image

    return effect


def blocky(side: int) -> Effect:
    """A stream that has run short of bits."""

    def effect(image: Image, seconds: float) -> Image:
        small = cv2.resize(image, None, fx=1 / side, fy=1 / side, interpolation=cv2.INTER_AREA)
        return cv2.resize(small, image.shape[1::-1], interpolation=cv2.INTER_NEAREST)

    return effect


def tinted(gains: Array) -> Effect:
    return lambda image, seconds: cv2.transform(image, np.diag(gains))


def wipe(shown: float) -> Effect:
    """Black below this share of the picture's height."""
    return panel((0, shown, 1, 1), (0, 0, 0), 1)


def resized(size: tuple[int, int]) -> Effect:
    return lambda image, seconds: cv2.resize(image, size)


def soft(rng: Generator) -> Effect:
    """A console through a cheap card: blurred, greyish and compressed."""
    blur, saturation, lift = rng.uniform((0.5, 0.7, 10), (0.9, 0.9, 28))
    mixing = 0.85 * fading(saturation)
    mixing = np.column_stack([mixing, np.full(3, lift)])
    quality = [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(60, 90))]

    def effect(image: Image, seconds: float) -> Image:
        image = cv2.transform(cv2.GaussianBlur(image, (5, 5), blur), mixing)
        return np.asarray(cv2.imdecode(cv2.imencode(".jpg", image, quality)[1], cv2.IMREAD_COLOR))

    return effect


def hand_held(rng: Generator) -> Effect:
    """A camera pointed at the screen: it drifts, shakes and rolls, and its exposure wanders."""
    room, wavering = colour(rng.uniform(0, 60), 0.3, rng.uniform(0.1, 0.6)), _wavering(rng)

    def effect(image: Image, seconds: float) -> Image:
        size = image.shape[1::-1]
        moved, exposure = wavering(size, 0.85, seconds)
        filmed = cv2.warpPerspective(image, moved, size, borderValue=room)
        return cv2.convertScaleAbs(filmed, alpha=1 + exposure, beta=8)

    return effect


def through_a_phone(rng: Generator, size: tuple[int, int]) -> Effect:
    """A hand-held phone in a room. It meters each frame, and hunts by up to a stop either way."""
    phone, wavering = Phone.random(rng), _wavering(rng)
    room, hung = conditions.in_a_room(rng, size)

    def effect(image: Image, seconds: float) -> Image:
        moved, exposure = wavering(room.shape[1::-1], 1, seconds)
        view = conditions.on_the_wall(image, moved @ hung, room)
        grain = np.random.default_rng(round(1000 * seconds))
        photo = phone.exposed(grain, view, metered_gain(view) * 2 ** (exposure / 0.15))
        return conditions.compressed(photo, 80)

    return effect


def _wavering(rng: Generator) -> Callable[[tuple[int, int], float, float], tuple[Array, float]]:
    """From a picture's size, its usual zoom and the time, to its movement and its exposure."""
    # One slow and one quick wave for each of: x, y, zoom, roll, two tilts and the exposure.
    sizes = np.array([[0.04, 0.04, 0.05, 0.12, 0.1, 0.1, 0.15], [0.005] * 7])
    speeds = rng.uniform([[0.4], [6]], [[1.6], [14]], sizes.shape)
    phases = rng.uniform(0, 2 * np.pi, sizes.shape)

    def at(size: tuple[int, int], usual_zoom: float, seconds: float) -> tuple[Array, float]:
        x, y, zoom, roll, *tilts, exposure = (sizes * np.sin(speeds * seconds + phases)).sum(axis=0)
        width, height = size
        tilt = np.eye(3)
        tilt[2, :2] = np.array(tilts) / width
        moved = place(width * (0.5 + x), height * (0.5 + y), usual_zoom + zoom) @ turn(roll) @ tilt
        return moved @ place(-width / 2, -height / 2), float(exposure)

    return at
