"""Diagrams as people's own solvers, plotting libraries and slides draw them.

Each style makes one feature certain. Any diagram may have a few of the others too.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

import cv2
import numpy as np
import PIL.Image
import PIL.ImageDraw

from tokivision.vision.arrays import Array, Image
from tokivision.vision.clock.reading import on_floor, slot_bearings

from .stationery import Colour, fonts, italic_fonts, random_colour, write

STYLES = (
    "large-discs",
    "double-outline",
    "touching",
    "arrows",
    "boxes",
    "faint-circles",
    "shaded",
    "italic",
    "squared-paper",
    "beside-a-photo",
)
# This is the chance of each feature in a diagram of another style.
_BY_CHANCE = 0.08
_BLACK, _WHITE = (0, 0, 0), (255, 255, 255)


@dataclass(frozen=True)
class _Discs:
    """Lengths are in pixels."""

    radius: float
    line: int
    outline: Colour | None
    features: frozenset[str]


def draw(contents: Sequence[str], style: str, random: Random) -> tuple[Image, Array]:
    """A ring of these texts, and their centres."""
    features = frozenset(each for each in STYLES if random.random() < _BY_CHANCE)
    features = features - {"beside-a-photo"} | {style}
    # Many programs do not smooth their lines. The others are drawn large and reduced.
    zoom = random.choice((1, 2, 2))
    side = zoom * random.randint(300, 1000)
    is_dark = random.random() < 0.2
    plain = _BLACK if is_dark else _WHITE
    paper = random.choice((plain, plain, random_colour(random, not is_dark, 0.3)))
    ink = random.choice((_WHITE if is_dark else _BLACK, random_colour(random, is_dark, 0.8)))
    page = PIL.Image.new("RGB", (round(side * random.uniform(1, 1.4)), side), paper)
    if "squared-paper" in features:
        _rule(page, _mixed(paper, ink, random.uniform(0.08, 0.25)), zoom, random)

    share = _disc_share(len(contents), features, random)
    radius = side * random.uniform(0.4, 0.49) / (1 + share)
    centres = np.array(page.size) / 2 + on_floor(slot_bearings(len(contents)), radius)
    line = max(round(share * radius * random.uniform(0.01, 0.09)), 1)
    outline = random.choice((ink, ink, ink, None))
    if "faint-circles" in features:
        outline, line = _mixed(paper, ink, random.uniform(0.15, 0.4)), random.choice((1, zoom))
    discs = _Discs(share * radius, line, outline, features)
    if "arrows" in features:
        _draw_moves(page, contents, centres, discs, random.choice((ink, (220, 30, 30))), random)

    font = random.choice(italic_fonts() if "italic" in features else fonts())
    tallest = 0.55 if "large-discs" in features else 1.1
    height = max(discs.radius * random.uniform(0.3 * tallest, tallest), 9 * zoom)
    is_light = random.random() < 0.7
    fills = {text: random_colour(random, is_light, 1) for text in sorted(set(contents))}
    fill = random.choice((None, fills[contents[0]], fills[contents[0]], paper))
    if fill == paper or "faint-circles" in features:
        fill, is_light = paper, not is_dark
    for text, centre in zip(contents, centres, strict=True):
        _draw_disc(page, centre, discs, fill or fills[text])
    # Text is often placed by its corner or its baseline, and so is off centre.
    nudge = np.array([random.uniform(-0.1, 0.1) * discs.radius for _ in "xy"])
    for text, centre in zip(contents, centres, strict=True):
        tall = height if len(text) < 2 else min(height, 0.8 * discs.radius)
        write(page, text, centre + nudge, tall, font, _BLACK if is_light else _WHITE)

    image = cv2.cvtColor(np.asarray(page.reduce(zoom)), cv2.COLOR_RGB2BGR)
    if "beside-a-photo" in features:
        image = np.hstack([image, _texture(len(image), random)])
    return image, (centres + nudge + 0.5) / zoom - 0.5


def _disc_share(count: int, features: frozenset[str], random: Random) -> float:
    """A disc's radius in ring radii."""
    touching = np.sin(np.pi / count)
    if "touching" in features:
        return touching * random.uniform(0.97, 1.04)
    if "large-discs" in features:
        return touching * random.uniform(0.5, 0.95)
    return min(touching * random.uniform(0.4, 0.9), random.uniform(0.12, 0.35))


def _mixed(one: Colour, other: Colour, share: float) -> Colour:
    red, green, blue = (round(a + share * (b - a)) for a, b in zip(one, other, strict=True))
    return red, green, blue


def _rule(page: PIL.Image.Image, colour: Colour, width: int, random: Random) -> None:
    pen = PIL.ImageDraw.Draw(page)
    for at in range(0, page.width, round(page.height / random.uniform(8, 30))):
        pen.line([(at, 0), (at, page.height)], colour, width)
        pen.line([(0, at), (page.width, at)], colour, width)


def _draw_moves(
    page: PIL.Image.Image,
    contents: Sequence[str],
    centres: Array,
    discs: _Discs,
    colour: Colour,
    random: Random,
) -> None:
    """An arrow for each move that the digits allow, or for one of each two."""
    pen, points = PIL.ImageDraw.Draw(page), centres @ (1, 1j)
    ways, head = random.choice(((1,), (1, -1))), discs.radius * random.uniform(0.2, 0.5)
    gap = discs.radius * random.choice((1, 1.25))
    for slot, text in enumerate(contents):
        for way in ways:
            start, end = points[slot], points[(slot + way * int(text or 0)) % len(points)]
            if abs(end - start) > 2 * gap + head:
                along = (end - start) / abs(end - start)
                tail, tip = start + along * gap, end - along * gap
                barbs = [tip, *(tip - along * head * np.array([1 + 0.4j, 1 - 0.4j]))]
                pen.line([(each.real, each.imag) for each in (tail, tip)], colour, discs.line)
                pen.polygon([(each.real, each.imag) for each in barbs], colour)


def _draw_disc(page: PIL.Image.Image, centre: Array, discs: _Discs, fill: Colour) -> None:
    pen, radius = PIL.ImageDraw.Draw(page), discs.radius

    def shape(middle: Array, size: float, inside: Colour | None, outline: Colour | None) -> None:
        if "boxes" in discs.features:
            corners = [*(middle - 0.8 * size), *(middle + 0.8 * size)]
            pen.rounded_rectangle(corners, round(size / 8), inside, outline, discs.line)
        else:
            pen.circle(tuple(middle), size, inside, outline, discs.line)

    if "shaded" in discs.features:
        shape(centre + 0.08 * radius, radius, (110, 110, 110), None)
        for step in np.linspace(0, 0.95, 40):
            lit = _mixed(_mixed(fill, _BLACK, 0.3), _mixed(fill, _WHITE, 0.3), step)
            shape(centre - 0.3 * step * radius, (1 - step) * radius, lit, None)
    shape(centre, radius, None if "shaded" in discs.features else fill, discs.outline)
    if "double-outline" in discs.features:
        shape(centre, 0.92 * radius - discs.line, None, discs.outline)


def _texture(side: int, random: Random) -> Image:
    """Blotches of many sizes, as in a photo of leaves or gravel."""
    rng = np.random.default_rng(random.getrandbits(32))
    blotches = cv2.resize(rng.random((side // random.randint(5, 12),) * 2), (side, side))
    grain = cv2.resize(rng.normal(0, 8, (side // 2, side // 2, 3)), (side, side))
    shade = cv2.resize(rng.uniform(30, 140, (side // 30, side // 30, 3)), (side, side))
    return cv2.convertScaleAbs(shade + grain + 100 * np.clip(8 * blotches - 5, 0, 1)[..., None])
