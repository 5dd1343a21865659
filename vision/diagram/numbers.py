"""From glyphs to numbers. Tesseract proposes; each glyph's shape and its look-alikes check it."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np
import PIL.Image
import PIL.ImageDraw
import PIL.ImageFont

from ..arrays import Array
from ..clock.reading import SlotReading
from ..doubts import Doubt, Kind
from .glyphs import HEIGHT, INK, TWINS, Glyph, unlikeness
from .shapes import shape_allows
from .tesseract import read_lines

# How each glyph is shown: the digits before and after it, the gap in pixels, and its stretch.
# Alone, it tells letters from digits; between known digits, it is seldom dropped or doubled.
_SHOWINGS = (("", "", 0, 1.0), ("5", "4", 9, 1.2), ("2", "5", 24, 1.0))
# Italics lean by up to 14 degrees.
_SLANTS = (0.0, 0.12, 0.24)
# A 1 that is a plain or slanted bar is taken for one of these.
_BARS = str.maketrans("lI|/]", "11111")
# A number needs this share of a glyph's and its twins' showings.
_AGREED = 0.6
# Another number with this share is a doubt.
_RIVAL = 0.2
# Two glyphs that are more unlike than this are not the same number in one font.
_STRANGERS = 0.1
# A digit of Pillow's built-in font is this share of the font's size.
_DIGIT_HEIGHT = 0.72


@dataclass(frozen=True, eq=False)
class GlyphText:
    """What tesseract made of one glyph."""

    glyph: Glyph
    votes: tuple[int | None, ...]
    """For each showing, the number read, if it was one and the glyph's shape allows it."""
    alone: str
    """The text read when it stood alone."""

    @property
    def is_number(self) -> bool:
        """Whether it was read as one unprompted, and its shape agrees."""
        return self.alone.isdecimal() and self.votes[0] is not None


def read_glyphs(glyphs: Sequence[Glyph]) -> dict[Glyph, GlyphText]:
    """Show every glyph to tesseract in each way, in one run."""
    # Among upright digits, an italic 1 reads as a 7. Print is narrowest when it stands upright.
    slant = min(_SLANTS, key=lambda slant: sum(_leaned(one.ink, slant).shape[1] for one in glyphs))
    texts = iter(read_lines([_line(glyph, slant, *way) for glyph in glyphs for way in _SHOWINGS]))
    glyph_texts = {}
    for glyph in glyphs:
        read = [next(texts) for _ in _SHOWINGS]
        votes = (_vote(glyph, text, *way[:2]) for text, way in zip(read, _SHOWINGS, strict=True))
        glyph_texts[glyph] = GlyphText(glyph, tuple(votes), read[0])
    return glyph_texts


def are_digits(ring: Sequence[GlyphText]) -> bool:
    """Whether most read as digits unprompted. Bars count, but a ring of bars alone does not."""
    digits = sum(one.alone.translate(_BARS).isdecimal() for one in ring)
    return 2 * digits >= len(ring) and any(one.alone.isdecimal() for one in ring)


def judge(own: GlyphText, ring: Sequence[GlyphText]) -> SlotReading:
    """One slot's reading, given what was read in all the ring's slots, its own among them."""
    apart = [unlikeness(own.glyph, other.glyph) for other in ring]
    twins = [other for other, gap in zip(ring, apart, strict=True) if gap < TWINS]
    votes = [vote for twin in twins for vote in twin.votes]
    ranked = Counter(vote for vote in votes if vote is not None).most_common(2)
    if not ranked:
        return SlotReading(None, 0, Doubt(Kind.NO_NUMBER))
    digit, share = ranked[0][0], ranked[0][1] / len(votes)
    namesakes = [
        gap for other, gap in zip(ring, apart, strict=True) if other.votes.count(digit) > 1
    ]

    if len(ranked) > 1 and ranked[1][1] >= _RIVAL * len(votes):
        doubt = Doubt(Kind.AMBIGUOUS, (digit, ranked[1][0]))
    elif share < _AGREED or digit not in own.votes:
        doubt = Doubt(Kind.UNCLEAR, (digit,))
    elif all(twin.alone.translate(_BARS).isalpha() for twin in twins):
        doubt = Doubt(Kind.MAYBE_LETTER, (digit,))
    elif 2 * sum(gap > _STRANGERS for gap in namesakes) >= max(len(namesakes), 1):
        doubt = Doubt(Kind.UNLIKE_ITS_TWINS, (digit,))
    elif own.glyph.crowded:
        doubt = Doubt(Kind.HALF_HIDDEN, (digit,))
    else:
        return SlotReading(digit, share)
    return SlotReading(digit, share / 2, doubt)


def _line(glyph: Glyph, slant: float, before: str, after: str, gap: int, stretch: float) -> Array:
    if not before:
        return glyph.ink
    ink = cv2.resize(_leaned(glyph.ink, slant), None, fx=stretch, fy=1)
    space = np.zeros((HEIGHT, gap), np.float32)
    return np.hstack([_printed(before), space, ink, space, _printed(after)])


def _leaned(ink: Array, slant: float) -> Array:
    size = ink.shape[1] + HEIGHT // 2, HEIGHT
    return _cropped(cv2.warpAffine(ink, np.array([[1, slant, 0], [0, 1, 0]]), size))


def _cropped(ink: Array) -> Array:
    left, top, width, height = cv2.boundingRect((ink > INK / 2).astype(np.uint8))
    return cv2.resize(ink[top : top + height, left : left + width], (width, HEIGHT))


@cache
def _printed(digit: str) -> Array:
    """In Pillow's built-in font, which is the same on every system."""
    sheet, font = (
        PIL.Image.new("L", (2 * HEIGHT, 2 * HEIGHT)),
        PIL.ImageFont.load_default(HEIGHT / _DIGIT_HEIGHT),
    )
    bold = HEIGHT / 22
    pen = PIL.ImageDraw.Draw(sheet)
    pen.text((bold + 1, 1.5 * HEIGHT), digit, 255, font, anchor="ls", stroke_width=bold)
    return _cropped(np.asarray(sheet, np.float32) / 255)


def _vote(glyph: Glyph, text: str, before: str, after: str) -> int | None:
    match = re.fullmatch(f"{before}([1-9][0-9]?){after}", text.translate(_BARS))
    return int(match[1]) if match and shape_allows(glyph, int(match[1])) else None
