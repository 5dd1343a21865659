"""Seeded pictures of clocks in ordinary fonts, and of rings that are no clock.

The system's fonts are used where they are found, so a seed's look differs between machines.
"""

import colorsys
import string
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from random import Random

import cv2
import numpy as np
import PIL.Image
import PIL.ImageDraw
import PIL.ImageFont

from tokivision.vision.arrays import Array, Image
from tokivision.vision.clock.reading import on_floor, slot_bearings

CONDITIONS: tuple[str, ...] = (
    "light",
    "dark",
    "coloured",
    "labelled",
    "hand-placed",
    "desktop",
    "tiny",
    "4k",
    "jpeg",
)

Colour = tuple[int, int, int]
# A font file, one of OpenCV's faces, or None for Pillow's own.
Font = Path | int | None

_FONT_FOLDERS = ("/usr/share/fonts", "C:/Windows/Fonts", "/System/Library/Fonts")
# Text families only: symbol fonts draw other things in place of digits.
_FAMILIES = (
    *("arial", "c059", "calibri", "comic", "consola", "dejavusans", "dejavuserif", "georgia"),
    *("liberation", "nimbus", "notosansmono", "p052", "segoeui", "times", "urw", "verdana"),
)
_BUILT_IN: tuple[Font, ...] = (None, cv2.FONT_HERSHEY_SIMPLEX, cv2.FONT_HERSHEY_COMPLEX)
_WORDS = ("Hands", "of", "Time", "clock", "puzzle", "Solve", "a", "Reset", "step", "2", "is", "13")
_SHAPES = ("dot", "circle", "triangle", "square", "star", "cross")
_DECOYS = ("lower", "upper", "alphabet", "signs", "face", "roman", "icons", *_SHAPES)
_ROMAN = ("XII", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX", "X", "XI")


@dataclass(frozen=True, eq=False)
class Diagram:
    image: Image
    digits: tuple[int, ...]
    """Clockwise from the top. Empty for a decoy."""
    centres: Array
    """Each slot's centre in the image, (count, 2)."""


def render(seed: int, condition: str) -> Diagram:
    """A clock of 4 to 20 slots, in one of CONDITIONS."""
    random = Random(f"{condition} {seed}")
    count = random.randint(4, 13 if condition == "tiny" or random.random() < 0.6 else 20)
    highest = 99 if random.random() < 0.05 else count // 2
    digits = tuple(random.randint(1, highest) for _ in range(count))
    image, centres = draw([str(digit) for digit in digits], condition, random)
    return Diagram(image, digits, centres)


def render_decoy(seed: int) -> Diagram:
    """A ring of letters, signs, shapes or icons, or an ordinary clock's face."""
    random = Random(f"decoy {seed}")
    kind, count = _DECOYS[seed % len(_DECOYS)], random.randint(4, 16)
    contents = {
        "lower": random.choices(string.ascii_lowercase, k=count),
        "upper": random.choices(string.ascii_uppercase, k=count),
        "alphabet": string.ascii_uppercase[:count],
        "signs": random.choices("?#%&@$+x", k=count),
        "face": [str(hour or 12) for hour in range(0, 12, random.choice((1, 1, 3)))],
        "roman": _ROMAN,
        "icons": random.choices(_SHAPES, k=count),
    }.get(kind, [kind] * count)
    image, centres = draw(contents, random.choice(("light", "dark", "coloured", "jpeg")), random)
    return Diagram(image, (), centres)


def draw(contents: Sequence[str], condition: str, random: Random) -> tuple[Image, Array]:
    """A ring of these texts or shapes, and their centres. An empty text leaves its slot blank."""
    if condition not in CONDITIONS:
        raise ValueError(f"Unknown condition {condition!r}.")
    side = {"tiny": 200, "4k": 2160}.get(condition, random.randint(380, 900))
    # Pillow does not smooth circles and lines, so small pictures are drawn large and reduced.
    zoom = 1 if condition == "4k" else 2
    width = {"tiny": side, "4k": 3840}.get(condition, round(side * random.uniform(1, 1.5)))
    page, centres = _draw_page(contents, condition, (width * zoom, side * zoom), random)
    page, centres = page.reduce(zoom), (centres + 0.5) / zoom - 0.5
    if condition == "desktop":
        page, corner = _on_desktop(page, random)
        centres += corner
    image = cv2.cvtColor(np.asarray(page), cv2.COLOR_RGB2BGR)
    if condition == "jpeg":
        _, data = cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, random.randint(25, 70)])
        image = np.asarray(cv2.imdecode(data, cv2.IMREAD_COLOR))
    return image, centres


def _draw_page(
    contents: Sequence[str], condition: str, size: tuple[int, int], random: Random
) -> tuple[PIL.Image.Image, Array]:
    dark = condition == "dark" or (condition != "light" and random.random() < 0.35)
    coloured = condition == "coloured" or random.random() < 0.25
    paper, ink = _colour(random, not dark, 0.5 * coloured), _colour(random, dark, 0.3)
    page = PIL.Image.new("RGB", size, paper)
    pen, font = PIL.ImageDraw.Draw(page), random.choice(_fonts())

    middle = np.array(size) / 2
    radius = size[1] * (0.39 if condition == "tiny" else random.uniform(0.27, 0.35))
    step = 2 * radius * np.sin(np.pi / len(contents))
    disc = min(step * random.uniform(0.36, 0.48), radius * random.uniform(0.17, 0.26))
    height = disc * random.uniform(0.7, 1.15 if max(map(len, contents)) == 1 else 0.9)
    line = max(round(disc * random.uniform(0.03, 0.1)), 1)
    spokes = on_floor(slot_bearings(len(contents)), radius)
    if condition == "hand-placed":
        spokes *= (random.uniform(0.88, 1.2), 1)
        spokes += [[random.uniform(-0.05, 0.05) * min(step, radius) for _ in "xy"] for _ in spokes]
    centres = middle + spokes

    circles = random.choice(("none", "outlined", "filled"))
    if condition != "hand-placed" and random.random() < 0.35:
        pen.circle(tuple(middle), radius + 1.25 * disc, outline=ink, width=line)
    if circles != "none" and random.random() < 0.25:
        pen.polygon([tuple(centre) for centre in centres], outline=ink, width=line)
    for spoke in random.sample(list(spokes), random.choice((0, 0, 1, 2))):
        tip = middle + spoke * random.uniform(0.4, 1 - 1.3 * disc / radius)
        pen.line([tuple(middle), tuple(tip)], _colour(random, dark, 1), 2 * line)
        pen.regular_polygon((*tip, disc / 4), 3, random.randrange(120), ink)
    if condition != "tiny" and random.random() < 0.5:
        _write(page, _sentence(random, 4), (middle[0], size[1] * 0.03), size[1] * 0.028, font, ink)

    light_discs = random.random() < 0.5 if circles == "filled" else not dark
    colours = {
        text: (_colour(random, light_discs, 0.6), _colour(random, not light_discs, coloured))
        for text in sorted(set(contents))
    }
    for text, centre in zip(contents, centres, strict=True):
        fill, text_ink = colours[text if coloured else contents[0]]
        if circles == "outlined":
            pen.circle(tuple(centre), disc, paper, ink, line)
        elif circles == "filled":
            pen.circle(tuple(centre), disc, fill)
        if text in _SHAPES:
            _draw_shape(pen, text, centre, height / 2, text_ink)
        elif text:
            _write(page, text, centre, height, font, text_ink)
    if condition == "labelled":
        numbers = [str(slot + 1) for slot in range(len(contents))]
        labels = random.choice((string.ascii_lowercase, string.ascii_uppercase, numbers))
        places = random.choice([centres + spokes * (side * disc / radius) for side in (-1.7, 1.8)])
        label_height, label_ink = height * random.uniform(0.5, 1), _colour(random, dark, 1)
        for label, place in zip(labels, places, strict=False):
            _write(page, label, place, label_height, font, label_ink)
    return page, centres


@cache
def _fonts() -> tuple[Font, ...]:
    files = (file for folder in _FONT_FOLDERS for file in Path(folder).rglob("*.[ot]tf"))
    return (*_BUILT_IN, *sorted(file for file in files if file.name.lower().startswith(_FAMILIES)))


def _colour(random: Random, light: bool, saturation: float) -> Colour:
    lightness = random.uniform(0.72, 1) if light else random.uniform(0, 0.3)
    red, green, blue = colorsys.hls_to_rgb(random.random(), lightness, saturation)
    return round(255 * red), round(255 * green), round(255 * blue)


def _sentence(random: Random, length: int) -> str:
    return " ".join(random.choices(_WORDS, k=length))


def _write(
    page: PIL.Image.Image,
    text: str,
    centre: Array | tuple[float, float],
    height: float,
    font: Font,
    colour: Colour,
) -> None:
    """Text with digits about `height` tall, its ink centred on `centre`."""
    size = round(height * (len(text) + 2) * 1.3), round(height * 3)
    start = round(height), round(height * 2)
    if isinstance(font, int):
        canvas, weight = np.zeros(size[::-1], np.uint8), max(round(height / 12), 1)
        scale = cv2.getFontScaleFromHeight(font, round(height), weight)
        cv2.putText(canvas, text, start, font, scale, (255,), weight, cv2.LINE_AA)
        mask = PIL.Image.fromarray(canvas)
    else:
        points = height / 0.7
        face = PIL.ImageFont.truetype(font, points) if font else PIL.ImageFont.load_default(points)
        mask = PIL.Image.new("L", size)
        PIL.ImageDraw.Draw(mask).text(start, text, 255, face, anchor="ls")
    mask = mask.crop(mask.getbbox())
    corner = round(centre[0] - mask.width / 2), round(centre[1] - mask.height / 2)
    page.paste(colour, corner, mask)


def _draw_shape(
    pen: PIL.ImageDraw.ImageDraw, shape: str, centre: Array, radius: float, colour: Colour
) -> None:
    if shape == "dot":
        pen.circle(tuple(centre), radius, colour)
    elif shape == "circle":
        pen.circle(tuple(centre), radius, outline=colour, width=max(round(radius / 5), 1))
    else:
        reaches = {"triangle": [1] * 3, "square": [1] * 4, "star": [1, 0.4] * 5}
        reach = np.array(reaches.get(shape, [1, 0.25] * 4)) * radius
        corners = centre + on_floor(slot_bearings(len(reach)), reach)
        pen.polygon([tuple(corner) for corner in corners], colour)


def _on_desktop(page: PIL.Image.Image, random: Random) -> tuple[PIL.Image.Image, tuple[int, int]]:
    """The page as a window among icons and text, and the page's corner."""
    desktop = PIL.Image.new("RGB", (1920, 1080), _colour(random, False, 0.6))
    pen, font = PIL.ImageDraw.Draw(desktop), random.choice(_fonts())
    for y in range(50, 1000, 100):
        for x in (50, 140):
            shape, colour = random.choice(_SHAPES), _colour(random, True, 1)
            _draw_shape(pen, shape, np.array([x, y]), 22, colour)
            _write(desktop, _sentence(random, 1), (x, y + 40), 10, font, (255, 255, 255))
    pen.rectangle((1000, 60, 1880, 1000), (250, 250, 250))
    for y in range(90, 980, 26):
        _write(desktop, _sentence(random, 16), (1440, y), 11, font, (20, 20, 20))
    left, top = random.randint(0, 1920 - page.width), random.randint(30, 1080 - page.height)
    pen.rectangle((left - 1, top - 30, left + page.width, top + page.height), (200, 205, 215))
    _write(desktop, "Clock solver", (left + 70, top - 15), 11, font, (0, 0, 0))
    desktop.paste(page, (left, top))
    return desktop, (left, top)
