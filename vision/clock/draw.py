"""The order, drawn on the player's picture. One routine serves the file, the window and the page.

Nothing depends on telling colours apart: the start differs in shape and in words, and step
numbers are ordinals on square tags outside the ring, where no digit of the game is.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import cv2
import numpy as np

from ..arrays import Array, Image
from ..geometry import place, project, rescaling
from ..lettering import BLACK, WHITE, Colour, fitted_height, put_text, text_width
from .reading import ClockReading, Ring, on_floor, slot_bearings

_HIGHLIGHT: Colour = (0, 225, 255)
_PANEL: Colour = (24, 20, 20)
_LABEL_INK: Colour = (50, 50, 50)
_DIM: Colour = (185, 185, 185)
# A smaller picture is enlarged, so that the lettering is sharp.
_MIN_SIDE = 960
# The height of a tag's number, in ring radii: thirteen tags just fit round the far side.
_TAG_HEIGHT = 0.135
# The first tag is this much larger. Any more would push its neighbours away from their discs.
_FIRST_TAG = 1.15
# Of the picture's width.
_STRIP_HEIGHT = 0.115
# Of the picture's height, above and below a live picture, whose size must never change.
_LIVE_MARGIN = 0.07
_SUBPIXEL_BITS = 3


@dataclass(frozen=True)
class Guidance:
    """What to tell the player. Text that is not ASCII is left out, for want of a font."""

    caption: str
    reading: ClockReading | None = None
    order: Sequence[int] = ()
    """The slots still to clear."""
    labels: Sequence[str] = ()
    steps_done: int = 0
    lost: bool = False


@dataclass(frozen=True, eq=False)
class Annotated:
    image: Image
    from_input: Array
    """The homography from the input's pixels to this image's."""


@dataclass(frozen=True, eq=False)
class _Tag:
    """A large word in a box, and beside it a small one over the slot's label."""

    large: str
    small: str
    height: float
    centre: Array
    urgent: bool
    label: str = ""

    def widths(self) -> tuple[int, int]:
        small = text_width(self.small, self.height / 2), text_width(self.label, self.height / 3)
        return text_width(self.large, self.height), max(small)

    def half_size(self) -> Array:
        return np.array([sum(self.widths()) / 2, self.height / 2]) + 0.2 * self.height


def annotate(image: Image, guidance: Guidance, *, live: bool = False) -> Annotated:
    """A new picture: the input, any margin that the tags need, and a strip with what was read."""
    zoom = max(_MIN_SIDE / max(image.shape[:2]), 1)
    if zoom > 1:
        image = cv2.resize(image, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_CUBIC)
    height, width = image.shape[:2]
    ring = guidance.reading and _moved(guidance.reading.ring, rescaling(zoom, zoom))
    tags = _tags(ring, guidance) if ring else []

    margins = np.array([(0, _LIVE_MARGIN * height)] * 2) if live else _margins(tags, width, height)
    (left, top), (right, bottom) = np.ceil(margins).astype(int).tolist()
    strip = round(_STRIP_HEIGHT * width)
    canvas = cv2.copyMakeBorder(
        image, top, bottom + strip, left, right, cv2.BORDER_CONSTANT, value=_PANEL
    )
    scene = canvas[:-strip]
    if ring:
        _draw_path(scene, _moved(ring, place(left, top)), guidance)
    for tag in reversed(tags):
        half = tag.half_size()
        centre = np.clip(tag.centre + np.array([left, top]), half, scene.shape[1::-1] - half)
        _draw_tag(scene, replace(tag, centre=centre))
    _draw_strip(canvas[-strip:], guidance)
    return Annotated(canvas, place(left, top) @ rescaling(zoom, zoom))


def _moved(ring: Ring, homography: Array) -> Ring:
    return replace(ring, to_image=homography @ ring.to_image)


def _unit(ring: Ring) -> float:
    """The ring's radius in pixels, less for a ring more crowded than the game's."""
    radius = (
        np.linalg.norm(np.diff(project(ring.to_image, np.array([(-1, 0), (1, 0)])), axis=0)) / 2
    )
    return float(radius) * min(1, 13 / ring.count)


def _outline(ring: Ring, slot: int, size: float) -> Array:
    centre = on_floor(slot_bearings(ring.count)[slot])
    return project(ring.to_image, centre + on_floor(slot_bearings(48), size * ring.disc_radius))


def _tags(ring: Ring, guidance: Guidance) -> list[_Tag]:
    """The most urgent first."""
    assert guidance.reading
    height = _TAG_HEIGHT * _unit(ring) * (1.2 if ring.count <= 10 else 1)
    origin = np.zeros(2)
    wanted = [
        (slot, _Tag(_label(guidance, slot), " ?", height, origin, urgent=True))
        for slot in guidance.reading.doubtful
    ]
    for step, slot in enumerate(guidance.order, guidance.steps_done + 1):
        is_first = slot == guidance.order[0]
        label = ("NEXT" if step > 1 else "START") if is_first else _label(guidance, slot)
        size = height * (_FIRST_TAG if is_first else 1)
        wanted.append((slot, _Tag(str(step), _ordinal_suffix(step), size, origin, is_first, label)))

    tags: list[_Tag] = []
    if guidance.lost:
        tags.append(_Tag("RETRY", "", 1.4 * height, project(ring.to_image, origin), urgent=True))
    for slot, tag in wanted:
        tags.append(_beside_disc(tag, ring, slot, tags))
    return tags


def _beside_disc(tag: _Tag, ring: Ring, slot: int, placed: Sequence[_Tag]) -> _Tag:
    """Move a tag straight out from its disc until it is clear of all discs and other tags."""
    centres = ring.centres()
    outward = centres[slot] - centres.mean(axis=0)
    outward /= np.linalg.norm(outward)
    spots = centres[slot] + outward * np.arange(60)[:, None] * tag.height / 8
    around = range(slot - 1, slot + 2)
    rims = np.vstack([_outline(ring, other % ring.count, 1.12) for other in around])
    half, (x, y) = tag.half_size(), spots.T[..., None]
    blocked = ((np.abs(x - rims[:, 0]) < half[0]) & (np.abs(y - rims[:, 1]) < half[1])).any(axis=1)
    for other in placed:
        blocked |= (np.abs(spots - other.centre) < 1.04 * (half + other.half_size())).all(axis=-1)
    last_blocked = np.flatnonzero(blocked[:-1]).max(initial=0)
    return replace(tag, centre=spots[last_blocked + 1])


def _margins(tags: Sequence[_Tag], width: int, height: int) -> Array:
    """((left, top), (right, bottom)): how far the tags run past the picture."""
    corners = [tag.centre + side * 1.15 * tag.half_size() for tag in tags for side in (-1, 1)]
    corners = np.array([(0, 0), (width, height), *corners])
    return np.array([-corners.min(axis=0), corners.max(axis=0) - (width, height)])


def _ordinal_suffix(number: int) -> str:
    return "th" if 10 < number < 14 else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")


def _label(guidance: Guidance, slot: int) -> str:
    label = guidance.labels[slot]
    return label[:4] if label.isascii() and label.isprintable() else ""


def _draw_path(scene: Image, ring: Ring, guidance: Guidance) -> None:
    assert guidance.reading
    line = _unit(ring) / 85
    moves = list(pairwise(guidance.order))
    for number, (source, target) in reversed(list(enumerate(moves))):
        colour, width = (WHITE, line) if number else (_HIGHLIGHT, 1.9 * line)
        _draw_arrow(scene, _curve(ring, source, target), colour, width, 5.5 * line + 1.5 * width)
    for slot in guidance.order[:1]:
        for size in (1.12, 1.3):
            _draw_lines(scene, [_closed(_outline(ring, slot, size))], _HIGHLIGHT, 1.5 * line)
    for slot in guidance.reading.doubtful:
        dashes = _outline(ring, slot, 1.2).reshape(-1, 4, 2)[:, :3]
        _draw_lines(scene, list(dashes), _HIGHLIGHT, 1.5 * line)


def _closed(points: Array) -> Array:
    return np.vstack([points, points[:1]])


def _curve(ring: Ring, source: int, target: int) -> Array:
    """From one disc's inner edge to another's, bowed inward so that neighbours get a clear arc."""
    start, end = slot_bearings(ring.count)[[source, target]]
    # Leave on the side nearer the target, so that the arrows in and out of a disc stay apart.
    aside = 0.05 * np.sign(np.sin(end - start))
    ends = on_floor(np.array([start + aside, end - aside]), max(1 - 1.2 * ring.disc_radius, 0.45))
    t = np.linspace(0, 1, 24)[:, None]
    bow = 0.45 * ends.mean(axis=0)
    return project(ring.to_image, (1 - t) ** 2 * ends[0] + 2 * t * (1 - t) * bow + t**2 * ends[1])


def _draw_arrow(scene: Image, curve: Array, colour: Colour, width: float, head: float) -> None:
    tip = curve[-1]
    shaft = curve[: max(int((np.linalg.norm(curve - tip, axis=1) > 0.8 * head).sum()), 2)]
    along = (tip - shaft[-1]) / np.linalg.norm(tip - shaft[-1]) * head
    across = 0.45 * np.array([-along[1], along[0]])
    point = np.array([tip, tip - along + across, tip - along - across])
    _draw_lines(scene, [shaft, _closed(point)], colour, width)
    cv2.fillPoly(scene, [_fixed(point)], colour, cv2.LINE_AA, _SUBPIXEL_BITS)


def _draw_lines(scene: Image, lines: Sequence[Array], colour: Colour, width: float) -> None:
    """With a black edge, to show on any background."""
    points = [_fixed(line) for line in lines]
    for ink, thickness in ((BLACK, 1.5 * width + 3), (colour, width)):
        cv2.polylines(
            scene, points, False, ink, max(round(thickness), 1), cv2.LINE_AA, _SUBPIXEL_BITS
        )


def _fixed(points: Array) -> Array:
    return np.rint(points * 2**_SUBPIXEL_BITS).astype(np.int32)


def _draw_tag(scene: Image, tag: _Tag) -> None:
    half, edge = tag.half_size(), 0.07 * tag.height + 1
    for reach, colour in ((half + edge, BLACK), (half, _HIGHLIGHT if tag.urgent else WHITE)):
        first, last = np.rint([tag.centre - reach, tag.centre + reach]).astype(int).tolist()
        cv2.rectangle(scene, first, last, colour, cv2.FILLED)
    (large, small), (x, y) = tag.widths(), tag.centre
    put_text(scene, tag.large, (x - small / 2, y), tag.height, BLACK)
    put_text(scene, tag.small, (x + large / 2, y - 0.26 * tag.height), tag.height / 2, BLACK)
    put_text(scene, tag.label, (x + large / 2, y + 0.36 * tag.height), tag.height / 3, _LABEL_INK)


def _draw_strip(strip: Image, guidance: Guidance) -> None:
    """The caption, then each slot's label over its digit as read."""
    height, width = strip.shape[:2]
    caption = guidance.caption.encode("ascii", "ignore").decode()
    size = fitted_height(caption, 0.17 * height, 0.96 * width)
    put_text(strip, caption, (width / 2, (0.2 if guidance.reading else 0.5) * height), size, WHITE)
    if not guidance.reading:
        return
    slots = guidance.reading.slots
    pitch = min(0.6 * height, 0.96 * width / (len(slots) + 2))
    first = width / 2 - pitch * (len(slots) - 3) / 2
    size = min(0.26 * height, 0.5 * pitch)
    put_text(strip, "Read as", (first - 0.6 * pitch, 0.77 * height), 0.5 * size, _DIM, align=1)
    for index, slot in enumerate(slots):
        x, label = first + index * pitch, _label(guidance, index)
        put_text(strip, label, (x, 0.47 * height), fitted_height(label, 0.45 * size, pitch), _DIM)
        if slot.doubt:
            centre = np.array([x, 0.77 * height])
            _draw_tag(strip, _Tag(str(slot.digit or ""), "?", size, centre, urgent=True))
        else:
            put_text(strip, str(slot.digit or "-"), (x, 0.77 * height), size, WHITE)
