"""Seeded pictures of clocks in ordinary fonts, and of rings that are no clock."""

import string
from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

import cv2
import numpy as np
import PIL.Image
import PIL.ImageDraw
import PIL.ImageFont

from tokivision.vision.arrays import Array, Image
from tokivision.vision.clock.reading import on_floor, slot_bearings

from . import diagram_styles
from .stationery import SHAPES, draw_shape, fonts, random_colour, write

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
    *diagram_styles.STYLES,
)

_WORDS = ("Hands", "of", "Time", "clock", "puzzle", "Solve", "a", "Reset", "step", "2", "is", "13")
_DECOYS = ("lower", "upper", "alphabet", "signs", "face", "roman", "icons", *SHAPES)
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
    if condition in diagram_styles.STYLES:
        # Programs that draw a player's clock keep to the game's sizes, and examples are small.
        count = min(random.randint(5, 13), random.randint(4, 16))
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
        "icons": random.choices(SHAPES, k=count),
    }.get(kind, [kind] * count)
    image, centres = draw(contents, random.choice(("light", "dark", "coloured", "jpeg")), random)
    return Diagram(image, (), centres)


def draw(contents: Sequence[str], condition: str, random: Random) -> tuple[Image, Array]:
    """A ring of these texts or shapes, and their centres. An empty text leaves its slot blank."""
    if condition not in CONDITIONS:
        raise ValueError(f"Unknown condition {condition!r}.")
    if condition in diagram_styles.STYLES:
        return diagram_styles.draw(contents, condition, random)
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
    paper, ink = random_colour(random, not dark, 0.5 * coloured), random_colour(random, dark, 0.3)
    page = PIL.Image.new("RGB", size, paper)
    pen, font = PIL.ImageDraw.Draw(page), random.choice(fonts())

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
        pen.line([tuple(middle), tuple(tip)], random_colour(random, dark, 1), 2 * line)
        pen.regular_polygon((*tip, disc / 4), 3, random.randrange(120), ink)
    if condition != "tiny" and random.random() < 0.5:
        write(page, _sentence(random, 4), (middle[0], size[1] * 0.03), size[1] * 0.028, font, ink)

    light_discs = random.random() < 0.5 if circles == "filled" else not dark
    colours = {
        text: (
            random_colour(random, light_discs, 0.6),
            random_colour(random, not light_discs, coloured),
        )
        for text in sorted(set(contents))
    }
    for text, centre in zip(contents, centres, strict=True):
        fill, text_ink = colours[text if coloured else contents[0]]
        if circles == "outlined":
            pen.circle(tuple(centre), disc, paper, ink, line)
        elif circles == "filled":
            pen.circle(tuple(centre), disc, fill)
        if text in SHAPES:
            draw_shape(pen, text, centre, height / 2, text_ink)
        elif text:
            write(page, text, centre, height, font, text_ink)
    if condition == "labelled":
        numbers = [str(slot + 1) for slot in range(len(contents))]
        labels = random.choice((string.ascii_lowercase, string.ascii_uppercase, numbers))
        places = random.choice([centres + spokes * (side * disc / radius) for side in (-1.7, 1.8)])
        label_height, label_ink = height * random.uniform(0.5, 1), random_colour(random, dark, 1)
        for label, place in zip(labels, places, strict=False):
            write(page, label, place, label_height, font, label_ink)
    return page, centres


def _sentence(random: Random, length: int) -> str:
    return " ".join(random.choices(_WORDS, k=length))


def _on_desktop(page: PIL.Image.Image, random: Random) -> tuple[PIL.Image.Image, tuple[int, int]]:
    """The page as a window among icons and text, and the page's corner."""
    desktop = PIL.Image.new("RGB", (1920, 1080), random_colour(random, False, 0.6))
    pen, font = PIL.ImageDraw.Draw(desktop), random.choice(fonts())
    for y in range(50, 1000, 100):
        for x in (50, 140):
            shape, colour = random.choice(SHAPES), random_colour(random, True, 1)
            draw_shape(pen, shape, np.array([x, y]), 22, colour)
            write(desktop, _sentence(random, 1), (x, y + 40), 10, font, (255, 255, 255))
    pen.rectangle((1000, 60, 1880, 1000), (250, 250, 250))
    for y in range(90, 980, 26):
        write(desktop, _sentence(random, 16), (1440, y), 11, font, (20, 20, 20))
    left, top = random.randint(0, 1920 - page.width), random.randint(30, 1080 - page.height)
    pen.rectangle((left - 1, top - 30, left + page.width, top + page.height), (200, 205, 215))
    write(desktop, "Clock solver", (left + 70, top - 15), 11, font, (0, 0, 0))
    desktop.paste(page, (left, top))
    return desktop, (left, top)
