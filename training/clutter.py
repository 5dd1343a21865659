"""What may lie on a slot in a training picture: lettering, the player, a sign or a cover.

Each `to_image` is the homography from one slot's tile to the frame.
"""

from string import ascii_letters

import cv2
import numpy as np
from numpy.random import Generator

from samples.disc import HUES
from samples.lettering import put_text
from samples.paint import arc, clouds, colour, fading, fill, stroke, to_bytes
from tokivision.vision.arrays import Array, Image
from tokivision.vision.clock.reading import on_floor, slot_bearings
from tokivision.vision.clock.slots.network import Content
from tokivision.vision.geometry import project, sample

# A slot counts as covered where more than this share of its digit is.
HIDDEN = 0.7
_OVER_A_DIGIT = on_floor(slot_bearings(12), np.array([[0.25], [0.6]]))
_UNLIKE_DIGITS = "BCDEFGOPQUVY0789?#%&@"


def strew(rng: Generator, frame: Image, slots: list[Array], contents: Array, covers: int) -> Array:
    """Draw on the frame, and change the `contents` of the slots that then show something else.

    It returns the share of each slot's digit that is under a cover.
    """
    count, shares = len(slots), np.zeros(len(slots))
    for slot in rng.choice(count, rng.integers(0, 3), replace=False):
        _letter(rng, frame, slots[slot])
    # The player looks most like a 1 where she stands along one, on the top or the bottom slot.
    for slot in {0, count // 2, int(rng.integers(count))}:
        if rng.random() < (0.3 if contents[slot] >= Content.BARE else 0.04):
            _stand(rng, frame, slots[slot])
    if contents[slot := int(rng.integers(count))] == Content.BARE and rng.random() < 0.7:
        _sign(rng, frame, slots[slot])
        contents[slot] = Content.OTHER
    for _ in range(covers):
        hidden, content = _cover(rng, frame, slots[rng.integers(count)])
        for slot, to_image in enumerate(slots):
            share = sample(hidden, project(to_image, _OVER_A_DIGIT)).mean()
            shares[slot] = max(shares[slot], share)
            if share > HIDDEN:
                contents[slot] = content
    return shares


def _radius(to_image: Array) -> float:
    return float(np.ptp(project(to_image, arc((0, 0), 1))[:, 0]) / 2)


def _letter(rng: Generator, frame: Image, to_image: Array) -> None:
    """A line of the HUD, with its shadow."""
    text = "".join(rng.choice([*ascii_letters, *"   0123456789+"], rng.integers(2, 12)))
    x, y = project(to_image, rng.uniform(-1.1, 1.1, 2))
    height, align = rng.uniform(7, 13), rng.choice([0, 0.5, 1])
    put_text(frame, text, (x + 1, y + 1), height, (0, 0, 0), align=align)
    put_text(frame, text, (x, y), height, (int(rng.integers(150, 256)),) * 3, align=align)


def _stand(rng: Generator, frame: Image, to_image: Array) -> None:
    """Another player on this disc, of any size and build, as a blur of skin, clothes and boots."""
    feet = project(to_image, rng.uniform(-0.5, 0.5, 2) * (1, 2))
    # In the real frame she is 1.1 disc radii tall, and a quarter as wide as that with her arms.
    height, stride = _radius(to_image) * rng.uniform(0.7, 1.5), rng.uniform(0.02, 0.1)
    parts = [((side * stride, 0), (side * 0.04, -0.5), 0.07) for side in (-1, 1)]
    parts += [((side * stride, 0), (side * stride, -0.08), 0.08) for side in (-1, 1)]
    parts += [((side * 0.09, -0.76), (side * 0.16, -0.45), 0.05) for side in (-1, 1)]
    parts += [((0, -0.5), (0, -0.76), rng.uniform(0.15, 0.26)), ((0, -0.86), (0, -0.94), 0.14)]
    for start, end, width in parts:
        ink = colour(rng.uniform(-25, 30), rng.uniform(0.1, 0.6), rng.uniform(0.3, 0.85))
        stroke(frame, feet + height * np.array([start, end]), ink, width * height)


def _sign(rng: Generator, frame: Image, to_image: Array) -> None:
    """No digit, though it has a digit's wide strokes and may have its colour."""
    hue = rng.choice([rng.uniform(0, 360), rng.choice(HUES)])
    ink = colour(hue, rng.uniform(0, 0.8), rng.uniform(0.5, 1))
    if rng.random() < 0.25:
        at, height = (
            project(to_image, rng.normal(0, 0.1, 2)),
            rng.uniform(0.7, 1.4) * _radius(to_image),
        )
        put_text(frame, rng.choice(list(_UNLIKE_DIGITS)), tuple(at), height, tuple(map(int, ink)))
        return
    corners = rng.choice([2, 3, 4, 5, 24])
    figure = on_floor(np.arange(corners + 1) * 2 * np.pi / corners + rng.uniform(0.6, 2.5))
    lines = [figure * rng.uniform(0.4, 0.8)]
    if rng.random() < 0.6:
        lines = rng.uniform(-0.75, 0.75, (rng.integers(1, 3), rng.integers(3, 5), 2))
    for line in lines:
        stroke(frame, project(to_image, line), ink, rng.uniform(0.12, 0.24) * _radius(to_image))


def _cover(rng: Generator, frame: Image, to_image: Array) -> tuple[Array, Content]:
    """Lay a patch on this disc, or a panel on it and its neighbours. The mask is 1 under it."""
    height, width = frame.shape[:2]
    reach, shape = rng.uniform(0.55, 1.5), rng.choice(["disc", "ball", "panel", "panel"])
    outline = project(to_image, arc(rng.normal(0, 0.08, 2), reach))
    if shape == "ball":
        outline = arc(outline.mean(axis=0), reach * _radius(to_image))
    elif shape == "panel":
        low = outline.min(axis=0) - rng.uniform(0, 0.67, 2) ** 3 * height
        high = outline.max(axis=0) + rng.uniform(0, 0.67, 2) ** 3 * height
        outline = np.array([low, (high[0], low[1]), high, (low[0], high[1])])
    hidden = np.zeros((height, width), np.uint8)
    fill(hidden, outline, (1,))

    beside = project(to_image, np.array([(-1, -1.1), (1, -1.1), (-1.2, 1), (1.2, 1)]))
    floor = np.median(sample(frame, beside), axis=0)
    ink = colour(rng.uniform(0, 360), rng.random() ** 2, min(1.2 * rng.random() ** 2, 1))
    if rng.random() < 0.4:
        ink = tuple(floor * rng.uniform(0.6, 1.6) + rng.normal(0, 4, 3))
    if rng.random() < 0.6:
        cv2.copyTo(_patterned(rng, frame, to_image, ink), hidden, frame)
        return hidden, Content.OTHER
    fill(frame, outline, ink)
    like_a_stain = shape == "disc" and abs(reach - 1) < 0.12 and (ink < 0.8 * floor).all()
    return hidden, Content.STAIN if like_a_stain else Content.OTHER


def _patterned(rng: Generator, frame: Image, to_image: Array, ink: tuple[float, ...]) -> Image:
    """A sheet of this colour. It may have mottle, shapes and lettering, or be see-through."""
    height, width = frame.shape[:2]
    mottle = clouds(rng, width, height, round(10 * 50 ** rng.random()), 3) - 0.5
    depth = rng.choice([0, 30, 60, 200]) * fading(rng.choice([0, 0.3, 1]))
    sheet = to_bytes(cv2.transform(mottle, np.column_stack([depth, ink])))
    for _ in range(rng.choice([0, 0, 3, 12])):
        shade = np.multiply(ink, rng.uniform(0.3, 2)) + rng.uniform(0, 40) * rng.random(3)
        corners = project(to_image, rng.uniform(-1.5, 1.5, 2) + rng.normal(0, 0.6, (3, 2)))
        fill(sheet, corners, tuple(shade))
    for _ in range(rng.choice([0, 0, 2, 6])):
        _letter(rng, sheet, to_image)
    through = max(rng.uniform(-0.3, 0.15), 0)
    return cv2.addWeighted(sheet, 1 - through, frame, through, 0)
