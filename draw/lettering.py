"""Bold text on pixels: ASCII in OpenCV's font, which is quick to load, and the rest by Pillow."""

import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from functools import cache, lru_cache
from typing import TYPE_CHECKING

import cv2
import numpy as np

from ..i18n import ENGLISH, _, language
from ..vision.arrays import Array, Image
from .shapes import CAPITAL_HEIGHT, text_width

if TYPE_CHECKING:
    from PIL.ImageFont import FreeTypeFont

_FONT = cv2.FONT_HERSHEY_SIMPLEX
WHITE = (255, 255, 255)
# Pillow seeks these in the system's folders. Text is drawn in the first that has all of it.
SYSTEM_FONTS = (
    *("YuGothB.ttc", "meiryob.ttc", "msgothic.ttc", "arialbd.ttf", "malgunbd.ttf", "msyhbd.ttc"),
    *("ヒラギノ角ゴシック W6.ttc", "Hiragino Sans GB.ttc", "Arial Unicode.ttf"),
    *("NotoSansCJK-Bold.ttc", "NotoSansCJK-Regular.ttc", "NotoSansCJK-VF.ttc", "ipagp.ttf"),
    *("ipaexg.ttf", "DroidSansFallbackFull.ttf", "DejaVuSans-Bold.ttf"),
)
# No font has a glyph for this character, so it shows how each draws one that it lacks.
_NO_CHARACTER = "\uffff"


def can_draw(text: str) -> bool:
    return text.isprintable() and (text.isascii() or _font_for(text) is not None)


def drawn_language() -> str:
    """The reader's, unless the system has no font for it."""
    return language() if can_draw(_("Read as")) else ENGLISH


def font_notice(labels: Iterable[str]) -> str | None:
    """What to tell the player if pictures must differ from the terminal."""
    if drawn_language() == language() and all(map(can_draw, labels)):
        return None
    return _(
        "A font is missing, so pictures fall back to English, and to A, B, C... clockwise from"
        " the top. Install one such as Noto Sans CJK."
    )


def put_text(
    image: Image, text: str, at: tuple[float, float], height: float, colour: tuple[int, ...]
) -> None:
    """Draw in place, centred on `at`, with capitals `height` pixels tall."""
    if not text.isascii() and _font_for(text):
        _blend(image, _ink(text, height), at, colour)
        return
    # OpenCV 4 draws strokes of this thickness. OpenCV 5 takes any above 1 to mean bold.
    scale, thickness = height / _capital_height(), max(round(height / 7), 1)
    width = cv2.getTextSize(text, _FONT, scale, thickness)[0][0]
    # The layout left only this much room.
    shrinking = min(height * text_width(text) / max(width, 1), 1)
    origin = round(at[0] - shrinking * width / 2), round(at[1] + shrinking * height / 2)
    cv2.putText(image, text, origin, _FONT, shrinking * scale, colour, thickness, cv2.LINE_AA)


@cache
def _capital_height() -> float:
    """In pixels, at scale 1. It is measured, because OpenCV 4 and 5 have different fonts."""
    sheet, scale = np.zeros((150, 150), np.uint8), 3
    cv2.putText(sheet, "H", (10, 130), _FONT, scale, (255,), 6)
    return np.count_nonzero(sheet.any(axis=1)) / scale


@cache
def _system_font(name: str) -> "FreeTypeFont | None":
    from PIL import ImageFont

    # Pillow compares names code by code, and macOS stores a ギ as a キ and its mark.
    for spelling in dict.fromkeys([name, unicodedata.normalize("NFD", name)]):
        with suppress(OSError):
            return ImageFont.truetype(spelling, 16)
    return None


@lru_cache(maxsize=256)
def _font_for(text: str) -> "FreeTypeFont | None":
    for font in filter(None, map(_system_font, SYSTEM_FONTS)):
        lacking = np.array(font.getmask(_NO_CHARACTER))
        glyphs = (np.array(font.getmask(char)) for char in "".join(text.split()))
        if not any(np.array_equal(glyph, lacking) for glyph in glyphs):
            return font
    return None


# A live view has the same words in every frame.
@lru_cache(maxsize=64)
def _ink(text: str, height: float) -> Array:
    """How far the text covers each pixel, from 0 to 1."""
    font = _font_for(text)
    assert font
    size = min(
        height / CAPITAL_HEIGHT, font.size * height * text_width(text) / font.getlength(text)
    )
    mask = font.font_variant(size=max(size, 1)).getmask(text, "L")
    return np.array(mask, np.float32).reshape(*mask.size[::-1], 1) / 255


def _blend(image: Image, ink: Array, at: tuple[float, float], colour: tuple[int, ...]) -> None:
    left, top = round(at[0] - ink.shape[1] / 2), round(at[1] - ink.shape[0] / 2)
    ink = ink[max(-top, 0) :, max(-left, 0) :]
    region = image[max(top, 0) :, max(left, 0) :][: ink.shape[0], : ink.shape[1]]
    ink = ink[: region.shape[0], : region.shape[1]]
    region[:] = region * (1 - ink) + ink * colour
