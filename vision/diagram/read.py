"""Read a clock that is drawn in an ordinary font."""

from dataclasses import dataclass, replace
from itertools import combinations, pairwise

import cv2
import numpy as np

from ..arrays import Array, Image
from ..clock.reading import ClockReading, Ring, SlotReading, is_part_of, largest_of
from ..doubts import Doubt, Kind
from .glyphs import TWINS, Glyph, box_within_circle, cut_glyph, is_digit_like, unlikeness
from .marks import Marks, centres, find_marks, heights
from .numbers import GlyphText, are_digits, judge, read_glyphs
from .rings import MarkRing, find_rings

# This allows for a clock, its labels, and a second pair of them.
_MOST_RINGS = 4
# This share of a ring's slots must look like numbers, and then be read as numbers.
_MOSTLY = 0.75
# A step of this many levels in brightness or colour counts as a drawn circle's edge.
_CIRCLE_STEP = 8
_NO_NUMBER = SlotReading(None, 0, Doubt(Kind.NO_NUMBER))


@dataclass(frozen=True, eq=False)
class _Candidate:
    ring: Ring
    boxes: Array
    glyphs: list[Glyph | None]
    strays: dict[Glyph, int]
    """Other glyphs of the same size about the ring, each with its nearest slot."""


def read_diagram(image: Image) -> ClockReading | None:
    """The clock in a diagram, or None if there is none.

    Tesseract is run at most once, and only for a ring of digit-like marks. UnavailableError is
    raised if it is then missing.
    """
    candidates = _candidates(image, find_marks(image))
    if not candidates:
        return None
    texts = read_glyphs(
        [glyph for one in candidates for glyph in (*one.glyphs, *one.strays) if glyph]
    )
    clocks = [(one, slots) for one in candidates if (slots := _read_slots(one, texts))]
    if not clocks:
        return None
    readings: list[ClockReading] = []
    for one, slots in sorted(clocks, key=lambda clock: -np.median(heights(clock[0].boxes))):
        around = [at for at, other in enumerate(readings) if _is_concentric(one.ring, other.ring)]
        if not around:
            readings.append(_reading(image, one, slots))
        elif readings[around[0]].digits != tuple(slot.digit for slot in slots):
            # Either ring may be the clock and the other its labels, whichever is larger.
            readings[around[0]] = readings[around[0]].doubting(0, Doubt(Kind.SEVERAL_RINGS))
    return largest_of(readings)


def _is_concentric(one: Ring, other: Ring) -> bool:
    return bool(is_part_of(one.to_image, other.to_image) | is_part_of(other.to_image, one.to_image))


def _reading(image: Image, one: _Candidate, slots: list[SlotReading]) -> ClockReading:
    ring = replace(one.ring, disc_radius=_disc_radius(image, one))
    if _has_circles_between(image, ring):
        slots = [each for slot in slots for each in (slot, _NO_NUMBER)]
        ring = replace(ring, count=2 * ring.count)
    return ClockReading(ring, tuple(slots), in_game=False)


def _has_circles_between(image: Image, ring: Ring) -> bool:
    """Whether these numbers are every other slot of a ring, whose rest are blank or pale."""
    if ring.disc_radius > 1.1 * np.sin(np.pi / (2 * ring.count)):
        return False
    size = ring.disc_radius * ring.size
    between = replace(ring, count=2 * ring.count).centres()[1::2] @ (1, 1j)
    circles = [_outermost_circle(image, centre, 1.2 * size) for centre in between]
    return bool(np.median(circles) > 0.8 * size)


def _candidates(image: Image, marks: Marks) -> list[_Candidate]:
    """Rings of digit-like glyphs. The numbers and their circles are one ring, found twice."""
    candidates: list[_Candidate] = []
    # Numbers are smaller than their circles, and so come first.
    for found in sorted(find_rings(marks), key=lambda ring: ring.height):
        places = Ring(found.to_image, len(found.members)).centres()
        repeated = any(
            other.ring.count == len(places)
            and np.abs(other.ring.centres() - places).max() < found.height / 4
            for other in candidates
        )
        if not repeated and (candidate := _candidate(image, marks.boxes, found)):
            candidates.append(candidate)
    return candidates[-_MOST_RINGS:]


def _candidate(image: Image, marks: Array, found: MarkRing) -> _Candidate | None:
    """The ring with its glyphs cut out, if they look like a clock's numbers."""
    ring = Ring(found.to_image, len(found.members))
    # Where no mark was found, whatever stands at the slot's place is tried.
    reach = (marks[found.found, 2:] - marks[found.found, :2]).max(axis=0) / 2 + found.height / 10
    gaps = np.hstack([ring.centres() - reach, ring.centres() + reach])
    boxes = np.where(found.members[:, None] >= 0, marks[found.members], gaps)
    if found.is_plain and not _digit_like(image, boxes[0]):
        # The marks may be circles, drawn so tightly that their numbers made no marks of their own.
        within = ((box_within_circle(image, box), box) for box in boxes)
        boxes = np.array([box if inner is None else inner for inner, box in within])
    glyphs = [_digit_like(image, box) for box in boxes]
    cut = [glyph for glyph in glyphs if glyph]
    if len(cut) < _MOSTLY * ring.count:
        return None
    # Chance rings abound in photos and text, but there no two glyphs are the same.
    if not found.is_plain and all(unlikeness(*pair) >= TWINS for pair in combinations(cut, 2)):
        return None
    strays = {
        glyph: int(np.abs(centres(boxes) - centres(box[None])).argmin())
        for box in marks[list(found.strays)]
        if (glyph := _digit_like(image, box))
    }
    return _Candidate(ring, boxes, glyphs, strays)


def _digit_like(image: Image, box: Array) -> Glyph | None:
    glyph = cut_glyph(image, box)
    return glyph if glyph and is_digit_like(glyph) else None


def _read_slots(one: _Candidate, texts: dict[Glyph, GlyphText]) -> list[SlotReading] | None:
    """The ring's slots, or None for letters, signs, a mere numbering or part of a table."""
    seen = [texts[glyph] for glyph in one.glyphs if glyph]
    slots = [judge(texts[glyph], seen) if glyph else _NO_NUMBER for glyph in one.glyphs]
    numbers = [slot.digit for slot in slots if slot.digit is not None]
    if len(numbers) < _MOSTLY * len(slots) or not are_digits(seen) or _is_numbering(numbers):
        return None
    beside = [(slot, texts[glyph]) for glyph, slot in one.strays.items() if texts[glyph].is_number]
    if 2 * len(beside) >= len(slots):
        # Labels and a solution's steps do not repeat, as the numbers of a table do.
        return slots if len({text.alone for _, text in beside}) > _MOSTLY * len(beside) else None
    for slot, _ in beside:
        slots[slot] = _doubted(slots[slot], Kind.STRAY_NUMBER)
    return slots


def _is_numbering(numbers: list[int]) -> bool:
    """Whether they count up evenly, in any order: hours, minutes, slot labels or a solution."""
    steps = [second - first for first, second in pairwise(sorted(numbers))]
    usual = max(steps, key=steps.count)
    # A few may be misread or unread, but a puzzle repeats at least half of its values.
    return usual > 0 and steps.count(usual) > len(steps) / 2 and steps.count(0) < len(steps) / 4


def _doubted(slot: SlotReading, kind: Kind) -> SlotReading:
    return slot if slot.doubt else SlotReading(slot.digit, slot.confidence / 2, Doubt(kind))


def _disc_radius(image: Image, one: _Candidate) -> float:
    """In ring radii: the circles round the numbers or, without any, the numbers' own reach."""
    radius = one.ring.size
    reaches = np.hypot(one.boxes[:, 2] - one.boxes[:, 0], heights(one.boxes)) / 2
    limit = min(1.1 * radius * np.sin(np.pi / one.ring.count), 5 * np.median(reaches))
    circles = [_outermost_circle(image, centre, limit) for centre in centres(one.boxes)]
    return float(max(1.2 * np.percentile(reaches, 80), 1.05 * np.median(circles)) / radius)


def _outermost_circle(image: Image, centre: complex, limit: float) -> float:
    """The furthest distance within the limit at which the colour changes in most directions."""
    steps, directions = 32, 48
    distances = np.linspace(0, limit, steps)
    rays = centre + np.outer(np.exp(2j * np.pi * np.arange(directions) / directions), distances)
    xs, ys = rays.real.astype(np.float32), rays.imag.astype(np.float32)
    colours = cv2.remap(image, xs, ys, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    edges = cv2.absdiff(colours[:, 1:], colours[:, :-1]).max(axis=2) > _CIRCLE_STEP
    # A number is seldom at its circle's very centre, so edges count for their neighbours too.
    near_edge = cv2.dilate(edges.astype(np.uint8), np.ones((1, 3), np.uint8))
    return float(distances[1:][near_edge.mean(axis=0) > 0.6].max(initial=0))
