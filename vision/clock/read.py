"""From a picture of the game to a reading of its clock."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ...solver.rules import COUNTS
from ..arrays import Array, Image
from .crop import Crop
from .legibility import false_rims, fits_well, is_a_clock, legibility
from .reading import ClockReading, largest_of
from .ring.candidates import Candidate, find_candidates
from .ring.fit import Fit, fit_floor, hold_to_slots, is_floor
from .ring.layout import DECISIVE, Layout, Marks, likely_layouts, rule_breaking
from .ring.numerals import MANY_RIMS, find_numerals, shows_a_band
from .ring.top import top_prior
from .slots.hands import find_hands
from .slots.light import Light, measure_light
from .slots.read import read_ring
from .trace import Attempt, Trace

# No digit floats this many disc radii from the middle of its slot.
_FAR_OFF = 0.55
# A tile shows a digit where the network gives that this chance.
_A_DIGIT = 0.9


def read_clock(
    image: Image, count: int | None = None, *, trace: Trace | None = None
) -> ClockReading | None:
    """The largest of the game's clocks in the picture, or None. `count` is its number of slots."""
    readings = [attempt.reading for attempt in find_clocks(image, count, trace=trace)]
    return largest_of(readings) if readings else None


def find_clock(image: Image, count: int | None = None, *, quick: bool = False) -> Attempt | None:
    """The first of `find_clocks`."""
    return next(iter(find_clocks(image, count, quick=quick)), None)


def find_clocks(
    image: Image, count: int | None = None, *, quick: bool = False, trace: Trace | None = None
) -> list[Attempt]:
    """Every clock in the picture, the largest first.

    `quick` is for a stream of frames, most of which have no clock: it gives up sooner.
    """
    trace = trace or Trace()
    clocks: list[Attempt] = []
    known: list[Array] = []
    for candidate in find_candidates(image, quick=quick, known=known):
        trace.candidates.append(candidate.floor)
        if attempt := _try(image, candidate, [count] if count else COUNTS):
            clocks = _with_attempt(clocks, attempt)
            if fits_well(attempt):
                known.append(attempt.fit.floor)
    clocks.sort(key=lambda clock: -clock.reading.ring.size)
    trace.used = clocks[0] if clocks else None
    return clocks


def _with_attempt(clocks: list[Attempt], attempt: Attempt) -> list[Attempt]:
    """The best attempt at each clock, once this one has been made."""
    ring = attempt.reading.ring
    earlier = [clock for clock in clocks if clock.reading.ring.is_same_place(ring)]
    # A later fit must be better by a whole digit, since near misses differ by chance.
    if all(legibility(attempt) > legibility(clock) + 1 for clock in earlier):
        return [*(clock for clock in clocks if clock not in earlier), attempt]
    return clocks


def _try(image: Image, candidate: Candidate, counts: Sequence[int]) -> Attempt | None:
    if not is_floor(candidate.floor):
        return None
    crop = Crop(image, candidate.floor)
    fit = fit_floor(crop, candidate.floor, has_hole=candidate.has_hole)
    if fit is None:
        return None
    light = measure_light(crop, fit.floor)
    if not shows_a_band(crop, fit.floor, light, fit.bearings):
        return None
    numerals, chances = find_numerals(crop, fit.floor, light, fit.bearings)
    marks = Marks(fit.bearings, numerals, chances, find_hands(crop, fit.floor, light))
    return _read_the_likeliest(crop, fit, light, marks, counts)


def _read_the_likeliest(
    crop: Crop, fit: Fit, light: Light, marks: Marks, counts: Sequence[int]
) -> Attempt | None:
    """A reading can only make its layout less likely, so most layouts need not be read."""
    read: list[tuple[float, Attempt]] = []
    for layout in likely_layouts(marks, top_prior(crop, fit.floor), counts):
        if read and layout.likelihood < max(score for score, _ in read) - DECISIVE:
            break
        held = hold_to_slots(crop, fit, layout, marks.numerals)
        attempt = _with_top(read_ring(crop, held, layout.count, light), layout)
        # A player who gives the count vouches for the clock, so any plain reading of it will do.
        is_plain = any(attempt.reading.digits) and not attempt.reading.doubtful
        if not (read or is_a_clock(attempt) or (len(counts) == 1 and is_plain)):
            return None
        read.append(
            (layout.likelihood + rule_breaking(attempt.reading, false_rims(attempt)), attempt)
        )
    score, best = max(read, key=lambda each: each[0])
    likely = {each.reading.ring.count for its, each in read if its > score - DECISIVE}
    if _is_strained(best):
        likely |= {best.reading.ring.count + step for step in (-1, 1)} & {*counts}
    rivals = tuple(sorted(likely - {best.reading.ring.count}))
    return replace(best, reading=replace(best.reading, rival_counts=rivals))


def _is_strained(attempt: Attempt) -> bool:
    """Whether a digit stands well off its slot, on a floor that too few rims hold in place.

    The perspective may then be so far out that a slot too many or too few fits best.
    """
    outputs, doubtful = attempt.outputs, list(attempt.reading.doubtful)
    is_off = (np.linalg.norm(outputs.offsets, axis=1) > _FAR_OFF) & (outputs.has_digit > _A_DIGIT)
    return len(attempt.fit.bearings) < MANY_RIMS and bool(is_off[doubtful].any())


def _with_top(attempt: Attempt, layout: Layout) -> Attempt:
    top_in_doubt = layout.top_in_doubt and not attempt.reading.is_new_deal
    reading = replace(attempt.reading, top_in_doubt=top_in_doubt)
    return replace(attempt, reading=reading)
