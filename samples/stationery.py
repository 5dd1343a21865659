"""The fonts, colours and small shapes that diagrams are drawn with.

The system's fonts are used where they are found, so a seed's look differs between machines.
"""

import colorsys
import re
from functools import cache
from pathlib import Path
from random import Random

import cv2
import numpy as np
import PIL.Image
import PIL.ImageDraw
import PIL.ImageFont

from tokivision.vision.arrays import Array
from tokivision.vision.clock.reading import on_floor, slot_bearings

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
SHAPES = ("dot", "circle", "triangle", "square", "star", "cross")


@cache
def fonts() -> tuple[Font, ...]:
    files = (file for folder in _FONT_FOLDERS for file in Path(folder).rglob("*.[ot]tf"))
    return (*_BUILT_IN, *sorted(file for file in files if file.name.lower().startswith(_FAMILIES)))


def italic_fonts() -> tuple[Font, ...]:
    files = [font for font in fonts() if isinstance(font, Path)]
    slanted = (file for file in files if re.search("italic|oblique", file.name, re.IGNORECASE))
    return (cv2.FONT_HERSHEY_COMPLEX | cv2.FONT_ITALIC, *slanted)


def random_colour(random: Random, light: bool, saturation: float) -> Colour:
    lightness = random.uniform(0.72, 1) if light else random.uniform(0, 0.3)
    red, green, blue = colorsys.hls_to_rgb(random.random(), lightness, saturation)
    return round(255 * red), round(255 * green), round(255 * blue)


def write(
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


def draw_shape(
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
