"""The ways to lay out a clock's guide: on the player's picture, or as a diagram."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

from ..game.verdicts import ClockVerdict
from ..i18n import _
from ..parse.styles import DEFAULT_PICTURE, PictureOptions
from ..text.clock import caption, next_step
from ..text.places import is_coloured
from .clock import guide_marks, line_marks, tag_marks
from .floor import ROOMY_COUNT, DrawnFloor
from .framing import bounds, framed, is_cropped, room_for
from .marks import Drawing, Mark, Placement, Role, Size, Tag
from .palettes import DARK, PALETTES, Palette
from .shapes import BLACK, Point, Shape, box, circle, fitted

# A smaller picture is enlarged to this, so that the lettering is sharp. An animation is this size.
_MIN_SIDE = 960
# The strip's height, as a share of the drawing's width.
_STRIP_HEIGHT = 0.115
# A diagram's ring has this radius in pixels, and so has that of a cropped picture, at the least.
_RING_RADIUS = 280
# A crowded diagram grows up to this.
_LARGEST_RING = 1800
# Half the width and height, in floor units, that leaves room for any tag beyond the ring.
_TAG_ROOM = 0.8 + 0.66j
# A bare number needs only this much.
_NUMBER_ROOM = 0.66 + 0.66j
# A crop keeps this many disc radii beyond the discs' centres. The game's window may end there, so
# a tag that reaches further stands on paper.
_CROP_REACH = 1.05
# These floor points are kept too, since the window always has room beside the clock and above it.
_SIDES_AND_WALKWAY = (-1.5, 1.5, -1.45j)
# In an animation, a disc that has been cleared is covered with black of this opacity.
_SHADE = 0.75


def full(
    verdict: ClockVerdict, floor: DrawnFloor, size: Size, options: PictureOptions = DEFAULT_PICTURE
) -> Drawing:
    """The picture upright, with any margin that the tags need, over a strip of what was read."""
    kept, labelled = _Kept.of(floor, size, options), _is_labelled(verdict, options)
    factor = max(kept.zoom, 1) * floor.upright_turn
    tags = tag_marks(verdict, floor.moved(factor), labelled=labelled)
    picture, frame = kept.framed(factor, tags)
    lines = line_marks(verdict, floor.moved(factor, picture.offset), stepping=False)
    drawing = Drawing(frame, (*lines, *_moved(tags, picture)), picture, PALETTES[options.theme])
    if labelled:
        return with_strip(drawing, caption(verdict), verdict)
    return _with_condition(drawing, verdict)


def steps(
    verdict: ClockVerdict, floor: DrawnFloor, size: Size, options: PictureOptions = DEFAULT_PICTURE
) -> Drawing:
    """Only the tags. The picture keeps its size, unless it is cropped or cuts a disc off."""
    kept, labelled = _Kept.of(floor, size, options), _is_labelled(verdict, options)
    centres = map(floor.centre, range(floor.count))
    if not kept.cropped and all(0 < at.real < size[0] and 0 < at.imag < size[1] for at in centres):
        tags = tag_marks(verdict, floor, size, labelled=labelled, lines=False)
        return Drawing(size, tuple(tags), Placement(size))
    tags = tag_marks(verdict, floor, labelled=labelled, lines=False)
    picture, frame = kept.framed(1, tags)
    return Drawing(frame, tuple(_moved(tags, picture)), picture, PALETTES[options.theme])


def frames_on_picture(
    verdict: ClockVerdict, floor: DrawnFloor, size: Size, options: PictureOptions
) -> list[Drawing]:
    """For an animation. A picture cannot lose its discs, so each is shaded once it is cleared."""
    kept, labelled = _Kept.of(floor, size, options), options.shows_labels
    factor, moments = kept.zoom * floor.upright_turn, list(_before_each_step(verdict))
    tags = [
        tag_marks(now, floor.moved(factor), stepping=True, labelled=labelled) for now in moments
    ]
    picture, frame = kept.framed(factor, (tag for each in tags for tag in each))
    floor, frames = floor.moved(factor, picture.offset), []
    for done, now in enumerate(moments):
        cleared = (verdict.order or ())[:done]
        shades = (Shape(floor.outline(slot, 1.12), BLACK, opacity=_SHADE) for slot in cleared)
        marks = *shades, *line_marks(now, floor, stepping=True), *_moved(tags[done], picture)
        drawing = Drawing(frame, marks, picture, PALETTES[options.theme])
        frames.append(_as_frame(drawing, verdict, now, options))
    return frames


def diagram_frames(verdict: ClockVerdict, options: PictureOptions) -> list[Drawing]:
    return [
        _as_frame(_diagram(now, options, _RING_RADIUS, stepping=True), verdict, now, options)
        for now in _before_each_step(verdict)
    ]


def overlay(verdict: ClockVerdict, floor: DrawnFloor, size: Size) -> Drawing:
    """The whole guide at the picture's own size, to lay over a live picture."""
    return Drawing(size, tuple(guide_marks(verdict, floor, size, stepping=True)), Placement(size))


def close_up(verdict: ClockVerdict, floor: DrawnFloor, size: Size) -> Drawing:
    """The clock alone and upright, for a small screen. Its size is the same at every step."""
    factor = _RING_RADIUS / floor.unit * floor.upright_turn
    turned = floor.moved(factor)
    around = map(turned.at, circle(0, 1, 16))
    corners = [corner for point in around for corner in box(point, 0.66 * turned.unit * (1 + 0.8j))]
    picture, frame = framed(size, factor, corners)
    marks = guide_marks(verdict, turned.moved(offset=picture.offset), frame, stepping=True)
    # A page fills the space round the drawing with the rest of the picture.
    return Drawing(frame, tuple(marks), replace(picture, part=None))


def diagram(
    verdict: ClockVerdict, options: PictureOptions = DEFAULT_PICTURE, *, stepping: bool
) -> Drawing:
    """A clean ring, with no picture. Its size is the same at every step."""
    radius = min(_RING_RADIUS * max(len(verdict.labels) / ROOMY_COUNT, 1), _LARGEST_RING)
    return _diagram(verdict, options, radius, stepping=stepping)


def captioned_diagram(verdict: ClockVerdict, options: PictureOptions) -> Drawing:
    drawing = diagram(verdict, options, stepping=False)
    if _is_labelled(verdict, options):
        return with_strip(drawing, caption(verdict))
    return _with_condition(drawing, verdict)


def small_ring(verdict: ClockVerdict, side: int) -> Drawing:
    """The diagram for a corner of a screen, with tags that hold only the steps' numbers."""
    floor = _flat_floor(len(verdict.labels), 0.3 * side).moved(offset=side * (0.5 + 0.5j))
    tags = tag_marks(verdict, floor, (side, side), labelled=not verdict.order, scale=1.4)
    marks = *_discs(verdict, floor, DARK), *line_marks(verdict, floor, stepping=True), *tags
    return Drawing((side, side), marks)


def bare(size: Size) -> Drawing:
    """The picture with no marks."""
    return Drawing(size, (), Placement(size))


def with_strip(drawing: Drawing, words: str, read: ClockVerdict | None = None) -> Drawing:
    """The drawing over a strip with the words, and with each digit as it was read, if given."""
    (width, top), palette = drawing.size, drawing.palette
    height = round(_STRIP_HEIGHT * width)
    middle = complex(width / 2, top + (0.2 if read else 0.5) * height)
    half_size = complex(width, height) / 2
    paper = Shape(box(1j * top + half_size, half_size), palette.paper)
    line = fitted(words, middle, 0.2 * height, palette.ink, 0.96 * width)
    digits = _digits_as_read(read, width, top, height, palette) if read else ()
    return replace(
        drawing, size=(width, top + height), marks=(*drawing.marks, paper, line, *digits)
    )


class _Kept(NamedTuple):
    """What is kept of a picture: the clock, or the whole."""

    size: Size
    outline: tuple[Point, ...]
    cropped: bool
    zoom: float
    """This brings it to the least size at which it is drawn."""

    @classmethod
    def of(cls, floor: DrawnFloor, size: Size, options: PictureOptions) -> "_Kept":
        if is_cropped(options.crop, floor.around(1), size, floor.upright_turn):
            outline = *floor.around(_CROP_REACH), *map(floor.at, _SIDES_AND_WALKWAY)
            return cls(size, outline, True, _RING_RADIUS / floor.unit)
        return cls(size, (0, complex(*size)), False, _MIN_SIDE / max(size))

    def framed(self, factor: complex, tags: Iterable[Tag]) -> tuple[Placement, Size]:
        outline = (factor * point for point in self.outline)
        return framed(self.size, factor, outline, room_for(tags))


def _moved(tags: Iterable[Tag], picture: Placement) -> Iterator[Tag]:
    return (replace(tag, centre=tag.centre + picture.offset) for tag in tags)


def _is_labelled(verdict: ClockVerdict, options: PictureOptions) -> bool:
    """With no order to draw, the message names discs by their labels, so they are always shown."""
    return options.shows_labels or not verdict.order


def _with_condition(drawing: Drawing, verdict: ClockVerdict) -> Drawing:
    """Even with no labels, a picture must say that its order depends on hands it did not show."""
    if not verdict.winning_next:
        return drawing
    return with_strip(drawing, _("Take the ringed disc if a hand points there; if not, retry"))


def _before_each_step(verdict: ClockVerdict) -> Iterator[ClockVerdict]:
    while order := verdict.order:
        yield verdict
        position = verdict.position.after(order[0])
        verdict = replace(verdict, position=position, orders=(order[1:],), previous=order[0])


def _as_frame(
    drawing: Drawing, start: ClockVerdict, now: ClockVerdict, options: PictureOptions
) -> Drawing:
    """Every frame of an animation has a strip, or none has."""
    if options.shows_labels:
        return with_strip(drawing, next_step(now))
    if start.winning_next and not now.winning_next:
        return with_strip(drawing, "")
    return _with_condition(drawing, now)


def _diagram(
    verdict: ClockVerdict, options: PictureOptions, radius: float, *, stepping: bool
) -> Drawing:
    floor, palette = _flat_floor(len(verdict.labels), radius), PALETTES[options.theme]
    labelled = _is_labelled(verdict, options)
    middle = radius * (1 + 1j) + floor.unit * (_TAG_ROOM if labelled else _NUMBER_ROOM)
    floor, size = floor.moved(offset=middle), bounds((0, 2 * middle))[1]
    guide = guide_marks(verdict, floor, size, stepping=stepping, labelled=labelled)
    return Drawing(size, (*_discs(verdict, floor, palette), *guide), palette=palette)


def _flat_floor(count: int, radius: float) -> DrawnFloor:
    disc_radius = min(0.25, 0.82 * math.sin(math.pi / count))
    return DrawnFloor(((radius, 0, 0), (0, radius, 0), (0, 0, 1)), count, disc_radius)


def _discs(verdict: ClockVerdict, floor: DrawnFloor, palette: Palette) -> Iterator[Mark]:
    radius = abs(floor.at(floor.disc_radius) - floor.at(0))
    for slot, digit in enumerate(verdict.position.digits):
        present, outline = digit is not None or slot in verdict.doubtful, floor.outline(slot)
        yield Shape(outline, palette.disc, opacity=1 if present else 0.3, slot=slot)
        yield Shape((*outline, outline[0]), palette.rim, radius / 25, 1 if present else 0.5)
        if present:
            colour = palette.digits[digit - 1] if digit and is_coloured(verdict) else palette.ink
            yield fitted(str(digit or "?"), floor.centre(slot), radius, colour, 1.6 * radius, slot)


def _digits_as_read(
    verdict: ClockVerdict, width: int, top: int, height: int, palette: Palette
) -> Iterator[Mark]:
    """Each slot's label over its digit."""
    count = len(verdict.labels)
    pitch = min(0.6 * height, 0.96 * width / (count + 2))
    size = min(0.26 * height, 0.5 * pitch)
    first = complex(width / 2 - pitch * (count - 3) / 2, top + 0.77 * height)
    yield fitted(_("Read as"), first - 1.5 * pitch, size / 2, palette.faint, 1.9 * pitch)
    for slot, digit in enumerate(verdict.position.digits):
        at, label = first + slot * pitch, verdict.labels[slot]
        yield fitted(label, at - 0.3j * height, 0.45 * size, palette.faint, 0.9 * pitch, slot)
        if slot in verdict.doubtful:
            yield Tag(slot, Role.DOUBT, f"{digit or ''}?", 0.8 * size, at)
        else:
            yield fitted(str(digit or "-"), at, size, palette.ink, 0.9 * pitch, slot)
