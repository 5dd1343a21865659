"""The ways to lay out a clock's guide: on the player's picture, or as a diagram."""

import math
from collections.abc import Iterator
from dataclasses import replace

from ..game.verdicts import ClockVerdict
from ..i18n import _
from ..text.clock import caption
from ..text.places import is_coloured
from .clock import guide_marks, line_marks, retry_marks, tag_marks
from .floor import ROOMY_COUNT, DrawnFloor
from .marks import Drawing, Mark, Placement, Role, Size, Tag
from .shapes import GREY, PAPER, SLATE, WHITE, Colour, Point, Shape, box, fitted

# A smaller picture is enlarged, so that the lettering is sharp.
_MIN_SIDE = 960
# The strip's height, as a share of the drawing's width.
_STRIP_HEIGHT = 0.115
# A diagram's ring has this radius in pixels.
_RING_RADIUS = 280
# A crowded one grows up to this.
_LARGEST_RING = 1800
# Half the width and height, in floor units, that leaves room for any tag beyond the ring.
_TAG_ROOM = 0.8 + 0.66j
# Near the game's own colours for 1 to 6, and light enough to read on a dark disc.
_DIGIT_COLOURS = {
    1: Colour(255, 105, 100),
    2: Colour(255, 175, 70),
    3: Colour(130, 230, 90),
    4: Colour(95, 230, 240),
    5: Colour(175, 150, 255),
    6: Colour(250, 130, 245),
}


def full(verdict: ClockVerdict, floor: DrawnFloor, size: Size) -> Drawing:
    """The picture upright, with any margin that the tags need, over a strip of what was read."""
    factor = max(_MIN_SIDE / max(size), 1) * floor.upright_turn
    corners = [factor * corner for corner in (0, complex(*size))]
    for tag in tag_marks(verdict, floor.moved(factor)):
        corners += box(tag.centre, 1.15 * tag.half_size)
    framed = _framed(verdict, floor, Placement(size, factor), corners, stepping=False)
    return with_strip(framed, caption(verdict), verdict)


def steps(verdict: ClockVerdict, floor: DrawnFloor, size: Size) -> Drawing:
    """Only the tags, at the picture's own size."""
    return Drawing(size, tuple(tag_marks(verdict, floor, size)), Placement(size))


def overlay(verdict: ClockVerdict, floor: DrawnFloor, size: Size) -> Drawing:
    """The whole guide at the picture's own size, to lay over a live picture."""
    return Drawing(size, tuple(guide_marks(verdict, floor, size, stepping=True)), Placement(size))


def close_up(verdict: ClockVerdict, floor: DrawnFloor, size: Size) -> Drawing:
    """The clock alone and upright, for a small screen. Its size is the same at every step."""
    factor = _RING_RADIUS / floor.unit * floor.upright_turn
    turned = floor.moved(factor)
    around = [turned.at(turned.slot_point(turned.count * step / 16)) for step in range(16)]
    corners = [corner for point in around for corner in box(point, 0.66 * turned.unit * (1 + 0.8j))]
    return _framed(verdict, floor, Placement(size, factor), corners, stepping=True)


def diagram(verdict: ClockVerdict, *, stepping: bool) -> Drawing:
    """A clean ring, with no picture. Its size depends only on the number of slots."""
    count = len(verdict.labels)
    radius = min(_RING_RADIUS * max(count / ROOMY_COUNT, 1), _LARGEST_RING)
    floor = _flat_floor(count, radius)
    middle = radius * (1 + 1j) + floor.unit * _TAG_ROOM
    floor, size = floor.moved(offset=middle), _size(2 * middle)
    marks = *_discs(verdict, floor), *guide_marks(verdict, floor, size, stepping=stepping)
    return Drawing(size, marks)


def small_ring(verdict: ClockVerdict, side: int) -> Drawing:
    """The diagram for a corner of a screen, where tags would be too small to read."""
    floor = _flat_floor(len(verdict.labels), 0.36 * side).moved(offset=side * (0.5 + 0.5j))
    marks = *_discs(verdict, floor), *line_marks(verdict, floor, stepping=True)
    return Drawing((side, side), (*marks, *retry_marks(verdict, floor)))


def bare(size: Size) -> Drawing:
    """The picture with no marks."""
    return Drawing(size, (), Placement(size))


def with_strip(drawing: Drawing, words: str, read: ClockVerdict | None = None) -> Drawing:
    """The drawing over a strip with the words, and with each digit as it was read, if given."""
    width, top = drawing.size
    height = round(_STRIP_HEIGHT * width)
    middle = complex(width / 2, top + (0.2 if read else 0.5) * height)
    half_size = complex(width, height) / 2
    paper = Shape(box(1j * top + half_size, half_size), PAPER)
    line = fitted(words, middle, 0.2 * height, WHITE, 0.96 * width)
    digits = _digits_as_read(read, width, top, height) if read else ()
    marks = *drawing.marks, paper, line, *digits
    return Drawing((width, top + height), marks, drawing.picture)


def _flat_floor(count: int, radius: float) -> DrawnFloor:
    disc_radius = min(0.25, 0.82 * math.sin(math.pi / count))
    return DrawnFloor(((radius, 0, 0), (0, radius, 0), (0, 0, 1)), count, disc_radius)


def _size(corner: Point) -> Size:
    return math.ceil(round(corner.real, 3)), math.ceil(round(corner.imag, 3))


def _framed(
    verdict: ClockVerdict, floor: DrawnFloor, picture: Placement, held: list[Point], stepping: bool
) -> Drawing:
    """The guide on the picture, in a drawing that just holds these points."""
    xs, ys = [point.real for point in held], [point.imag for point in held]
    # A whole number of pixels, so that the picture need not be resampled.
    origin = complex(math.floor(min(xs)), math.floor(min(ys)))
    size = _size(complex(max(xs), max(ys)) - origin)
    marks = guide_marks(verdict, floor.moved(picture.factor, -origin), size, stepping=stepping)
    return Drawing(size, tuple(marks), replace(picture, offset=-origin))


def _discs(verdict: ClockVerdict, floor: DrawnFloor) -> Iterator[Mark]:
    radius = abs(floor.at(floor.disc_radius) - floor.at(0))
    for slot, digit in enumerate(verdict.position.digits):
        present = digit is not None or slot in verdict.doubtful
        yield Shape(floor.outline(slot), SLATE, opacity=1 if present else 0.3, slot=slot)
        if present:
            colour = _DIGIT_COLOURS.get(digit or 0, WHITE) if is_coloured(verdict) else WHITE
            yield fitted(str(digit or "?"), floor.centre(slot), radius, colour, 1.6 * radius, slot)


def _digits_as_read(verdict: ClockVerdict, width: int, top: int, height: int) -> Iterator[Mark]:
    """Each slot's label over its digit."""
    count = len(verdict.labels)
    pitch = min(0.6 * height, 0.96 * width / (count + 2))
    size = min(0.26 * height, 0.5 * pitch)
    first = complex(width / 2 - pitch * (count - 3) / 2, top + 0.77 * height)
    yield fitted(_("Read as"), first - 1.5 * pitch, size / 2, GREY, 1.9 * pitch)
    for slot, digit in enumerate(verdict.position.digits):
        at, label = first + slot * pitch, verdict.labels[slot]
        yield fitted(label, at - 0.3j * height, 0.45 * size, GREY, 0.9 * pitch, slot)
        if slot in verdict.doubtful:
            yield Tag(slot, Role.DOUBT, f"{digit or ''}?", 0.8 * size, at)
        else:
            yield fitted(str(digit or "-"), at, size, WHITE, 0.9 * pitch, slot)
