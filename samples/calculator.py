"""Seeded photos of a calculator that shows a Leapfrogs board, or any other text.

The window, the margins, the dots' proportions and the colours vary well beyond the device's, so
that a reader cannot come to depend on one photo's.
"""

import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator

from tokivision.vision.arrays import Array, Image
from tokivision.vision.geometry import place, project, turn
from tokivision.vision.lcd.font import CELLS, CHARACTERS, DOT_COLUMNS, DOT_ROWS, GLYPHS

from .lettering import put_text
from .paint import clouds, colour, fill, stroke, to_bytes

CONDITIONS = (
    "front",
    "close",
    "tilted",
    "sideways",
    "glare",
    "dim",
    "soft",
    "reflection",
    "cropped",
    "emulator",
    "on-print",
    "dusty",
    "recessed",
    "pale-case",
)
_SAMPLES = {"front": 1, "sideways": 2, "reflection": 3, "dim": 4, "cropped": 5}
_RULER = "123456789h"
_KEYS = "R/S GTO XEQ MODE RCL SIN COS TAN EQN 7 8 9 4 5 6 1 2 3 C 0".split()  # noqa: SIM905
# The calculator's face and its window's centre, in the pixels that they are drawn in.
_FACE_WIDTH = 720
_FACE_HEIGHT = 1100
_CENTRE = (360, 235)
_PHOTO = (900, 1050)
_SQUARE = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) / 2


@dataclass(frozen=True)
class Sample:
    image: Image
    board: str
    """Written with `_` for the gap."""
    lines: tuple[str, str]


def render(seed: int, condition: str) -> Sample:
    rng = np.random.default_rng([seed, CONDITIONS.index(condition)])
    letters = "".join(rng.permutation(list("AAAABBBBC")))
    board = f"{letters}h"
    # Most show the ruler; some have none, and in some a move is being typed.
    screens = [(_RULER, board)] * 8 + [("", board), (board, f"{rng.integers(1, 10)}_")]
    lines = screens[rng.integers(len(screens))]
    align = str.rjust if rng.random() < 0.4 else str.ljust
    image = photograph((align(lines[0], CELLS), align(lines[1], CELLS)), seed, condition)
    return Sample(image, letters.replace("C", "_"), lines)


def photograph(lines: tuple[str, str], seed: int, condition: str) -> Image:
    """A calculator that shows these lines. A # is a cell under a smudge, and a ~ one whited out."""
    rng = np.random.default_rng([seed, CONDITIONS.index(condition), 1])
    is_photo = condition != "emulator"
    window = _window(rng, lines, is_photo)
    if condition == "reflection" or (is_photo and rng.random() < 0.3):
        window = _reflected(rng, window)
    if condition == "dusty":
        window = _dusty(rng, window)
    if condition == "recessed":
        window = _recessed(rng, window, on_the_left=lines[1].startswith(" "))
    face = _face(rng, window, is_pale=condition == "pale-case")
    if condition in ("glare", "on-print"):
        face = _glared(rng, face)
    image = _framed(rng, face, window.shape[:2], condition)
    return _exposed(rng, image, condition) if is_photo else image


def redraw(folder: Path) -> None:
    """Write the committed pictures and their answers."""
    folder.mkdir(parents=True, exist_ok=True)
    truth = []
    for condition, seed in _SAMPLES.items():
        sample, name = render(seed, condition), f"{condition}.jpg"
        (folder / name).write_bytes(_jpeg(sample.image, 60).tobytes())
        truth.append(json.dumps({"file": name, "board": sample.board, "lines": sample.lines}))
    (folder / "truth.jsonl").write_text("\n".join(truth) + "\n", encoding="utf-8", newline="\n")


def _window(rng: Generator, lines: tuple[str, str], is_photo: bool) -> Image:
    """The glass, with its text, unlit cells and annunciators."""
    aspect, pitch, line_pitch = rng.uniform((1.7, 7.4, 8.0), (2.1, 8.2, 8.8))
    if not is_photo:
        aspect, pitch, line_pitch = rng.uniform((1.3, 6.8, 8.0), (2.0, 8.2, 10))
    left, right, top, bottom = rng.uniform((2.5, 4, 3, 0.7), (10, 12, 5.5, 3))
    columns = left + (CELLS - 1) * pitch + DOT_COLUMNS + right
    dot = rng.uniform(520, 590) / columns
    width, height = round(columns * dot), round((top + line_pitch + 7 + bottom) * aspect * dot)
    filled = rng.uniform(0.8, 1)
    across = _coverage(width, dot, left + pitch * np.arange(CELLS), DOT_COLUMNS, filled)
    down = _coverage(height, dot * aspect, top + line_pitch * np.arange(2), DOT_ROWS, filled**0.5)
    lit = np.block([[_glyph(rng, character) for character in line.ljust(CELLS)] for line in lines])
    unlit = rng.uniform(0, 0.12) if any(lines) else 0
    ink = (down @ np.maximum(lit, unlit) @ across.T).astype(np.float32)
    if is_photo:
        # The dots cast a shadow on the reflector behind them.
        shadow = np.roll(cv2.blur(ink, (5, 5)), rng.integers(-3, 4, 2), axis=(0, 1))
        ink = np.maximum(ink, rng.uniform(0, 0.25) * shadow)

    light = 1 - rng.uniform(0, 0.35 * is_photo) * clouds(rng, width, height, 4)
    light[: rng.integers(0, 1 + 14 * is_photo)] *= rng.uniform(0.4, 0.9)
    darkness = rng.uniform(0.5, 0.9)
    glass = colour(*rng.uniform((60, 0.05, 0.5), (160, 0.35, 0.88)))
    window = to_bytes(cv2.merge([light * (1 - darkness * ink) * channel for channel in glass]))
    for name, x in (("RPN", 0.22), ("HEX", 0.72)) if any(lines) else ():
        tone = round((1 - darkness) * glass[1])
        put_text(window, name, (x * width, (top - 1.6) * aspect * dot), 11, (tone, tone, tone))
    for line, cell in np.argwhere(np.array([list(each.ljust(CELLS)) for each in lines]) == "~"):
        middle = left + pitch * cell + DOT_COLUMNS / 2, (top + line_pitch * line + 3.5) * aspect
        fill(window, dot * (middle + _SQUARE * (pitch, 8 * aspect)), (rng.uniform(235, 255),) * 3)
    return window


def _glyph(rng: Generator, character: str) -> Array:
    if character in " #~":
        return rng.random((DOT_ROWS, DOT_COLUMNS)) * (character == "#")
    return GLYPHS[rng.choice([at for at, name in enumerate(CHARACTERS) if name == character])]


def _coverage(pixels: int, dot: float, starts: Array, dots: int, filled: float) -> Array:
    """How much of each pixel each dot covers, along one axis."""
    centres = ((starts[:, None] + np.arange(dots) + 0.5) * dot).ravel()
    return np.clip(filled * dot / 2 + 0.5 - np.abs(np.arange(pixels)[:, None] - centres), 0, 1)


def _reflected(rng: Generator, window: Image) -> Image:
    """The sky, mirrored in one side of the glass or in a band across it."""
    height, width = window.shape[:2]
    y, x = np.indices((height, width), np.float32)
    angle, through_x, through_y, softness = rng.uniform((0, 0.25, 0.3, 1), (6.3, 0.75, 0.7, 25))
    past = (x - through_x * width) * np.cos(angle) + (y - through_y * height) * np.sin(angle)
    if rng.random() < 0.4:
        past = rng.uniform(20, 110) - np.abs(past)
    share = (np.clip(0.5 + past / softness, 0, 1) * rng.uniform(0.25, 0.65)).astype(np.float32)
    sky = np.empty_like(window)
    sky[:] = colour(*rng.uniform((195, 0.15, 0.55), (235, 0.55, 1)))
    return cv2.blendLinear(sky, window, share, 1 - share)


def _dusty(rng: Generator, window: Image) -> Image:
    """Specks, and faint hairs and scratches about as long as a character is tall."""
    marks = np.zeros(window.shape[:2], np.uint8)
    for start in rng.uniform(0, window.shape[1::-1], (rng.integers(10, 50), 2)):
        reach = rng.normal(0, (8, 45)) * rng.choice([0.05, 1])
        stroke(marks, [start, start + reach], (rng.uniform(15, 50),), rng.uniform(1, 4))
    return to_bytes(window * (1 - marks[..., None] / 255))


def _recessed(rng: Generator, window: Image, *, on_the_left: bool) -> Image:
    """Seen from one side, the case hides the blank end of the lines."""
    hidden = round(rng.uniform(0.05, 0.2) * window.shape[1])
    window[:, np.s_[:hidden] if on_the_left else np.s_[-hidden:]] = rng.uniform(10, 70)
    return window


def _face(rng: Generator, window: Image, *, is_pale: bool) -> Image:
    """A pale one is an emulator's skin, with its print close to the window."""
    face = cv2.convertScaleAbs(_blank_face(), beta=rng.uniform(-15, 25))
    height, width = window.shape[:2]
    for border, tone in ((44, 8), (38, rng.uniform(30, 90)), (rng.uniform(8, 30), 14)):
        fill(face, _CENTRE + _SQUARE * (width + border, height + border), (tone,) * 3)
    left, top = _CENTRE[0] - width // 2, _CENTRE[1] - height // 2
    if is_pale:
        fill(face, _CENTRE + _SQUARE * (_FACE_WIDTH, height + 200), (rng.uniform(150, 235),) * 3)
        fill(face, _CENTRE + _SQUARE * (width + 16, height + 16), (14,) * 3)
        for x in (left - rng.uniform(28, 45), left + width + rng.uniform(28, 45)):
            for y in top + height * np.array([0.05, 0.5, 0.95]):
                put_text(face, str(rng.integers(10)), (x, y), rng.uniform(35, 50), (20,) * 3)
    face[top : top + height, left : left + width] = window
    return face


@cache
def _blank_face() -> Image:
    face = np.full((_FACE_HEIGHT, _FACE_WIDTH, 3), 36, np.uint8)
    face[:, 16:23] = face[:, -23:-16] = 190
    put_text(face, "Scientific Calculator", (80, 62), 22, (215, 215, 215), align=0)
    fill(face, (590, 58) + _SQUARE * (96, 58), (180, 175, 175))
    for index in range(35):
        row, column = divmod(index, 5)
        x, y = 112 + 124 * column, 470 + 94 * row
        tone = {25: (70, 190, 240), 30: (225, 180, 80)}.get(index, (62, 60, 60))
        fill(face, (x, y) + _SQUARE * (92, 46), tone)
        put_text(face, _KEYS[index % len(_KEYS)], (x, y), 17, (230, 230, 230))
        put_text(face, _KEYS[index * 3 % len(_KEYS)], (x, y - 40), 14, (80, 180, 220))
    return face


def _glared(rng: Generator, face: Image) -> Image:
    """A lamp, mirrored in the glass and the case around it."""
    x, y, wide, tall, peak = rng.uniform((120, 150, 40, 30, 0.4), (600, 320, 150, 90, 0.85))
    down = np.exp(-(((np.arange(_FACE_HEIGHT) - y) / tall) ** 2) / 2)
    across = np.exp(-(((np.arange(_FACE_WIDTH) - x) / wide) ** 2) / 2)
    share = np.outer((peak * down).astype(np.float32), across.astype(np.float32))
    return cv2.blendLinear(np.full_like(face, 255), face, share, 1 - share)


def _framed(rng: Generator, face: Image, window: tuple[int, ...], condition: str) -> Image:
    """The face on a table, as the camera frames it."""
    zooms = {"close": (1.1, 1.4), "cropped": (0.6, 1.4), "soft": (0.65, 1)}
    zoom = rng.uniform(*zooms.get(condition, (0.45, 1)))
    roll, lean = {"tilted": (40, 7e-4), "emulator": (0, 0), "cropped": (2, 1e-4)}.get(
        condition, (7, 2e-4)
    )
    degrees = rng.uniform(-roll, roll) + (90 * rng.integers(1, 4) if condition == "sideways" else 0)
    tilt = np.eye(3)
    tilt[2, :2] = rng.uniform(-lean, lean, 2)
    squeeze = place(0, 0, *(zoom * (1 - rng.uniform(0, 450 * lean, 2))))
    moved = turn(np.radians(degrees)) @ squeeze @ tilt @ place(-_CENTRE[0], -_CENTRE[1])
    size, centre = _PHOTO, _PHOTO * rng.uniform((0.47, 0.32), (0.53, 0.45))
    if condition == "cropped":
        corners = project(moved, _CENTRE + _SQUARE * window[::-1])
        size = (np.ptp(corners, axis=0) + rng.uniform(-8, 40)).astype(int).tolist()
        centre = np.divide(size, 2)
    table = colour(*rng.uniform((0, 0, 0.1), (200, 0.5, 0.95)))
    smooth = cv2.GaussianBlur(face, (3, 3), 0.45 / zoom)
    if condition != "on-print":
        return cv2.warpPerspective(smooth, place(*centre) @ moved, size, borderValue=table)
    page = _printed_page(rng)
    return cv2.warpPerspective(
        smooth, place(*centre) @ moved, size, page, borderMode=cv2.BORDER_TRANSPARENT
    )


def _printed_page(rng: Generator) -> Image:
    """A long number, a bar code and hatching: rows of dark marks that are no display."""
    page = np.full((*_PHOTO[::-1], 3), rng.integers(170, 245), np.uint8)
    number = "".join(rng.choice(list("0235689"), 24))
    put_text(page, number, (_PHOTO[0] / 2, 40), rng.uniform(18, 34), (25,) * 3)
    for y in range(100, _PHOTO[1] - 100, 17):
        fill(page, (40, y) + _SQUARE * (24, 8), (25,) * 3)
    for x in np.arange(20, _PHOTO[0], 22):
        for y in _PHOTO[1] - np.array([25, 65]):
            stroke(page, [(x, y - 10), (x + 20, y + 10)], (25,) * 3, 5)
    return page


def _exposed(rng: Generator, image: Image, condition: str) -> Image:
    blur = rng.uniform(1.6, 2.8) if condition == "soft" else rng.uniform(0.4, 1.1)
    gain = rng.uniform(0.2, 0.45) if condition == "dim" else rng.uniform(0.8, 1.1)
    warmth = rng.uniform(-0.12, 0.12)
    image = cv2.GaussianBlur(image, (0, 0), blur)
    image = cv2.transform(image, gain * np.diag([1 - warmth, 1, 1 + warmth]))
    grain = rng.normal(0, rng.uniform(1, 6), (210, 300, 3)).round().astype(np.int8)
    grain = np.tile(grain, (5, 3, 1))[: image.shape[0], : image.shape[1]]
    noisy = cv2.add(image, grain, dtype=cv2.CV_8U)
    return np.asarray(cv2.imdecode(_jpeg(noisy, int(rng.integers(60, 93))), cv2.IMREAD_COLOR))


def _jpeg(image: Image, quality: int) -> Array:
    return cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, quality])[1]
