"""From a picture of the game to a reading of its clock."""

from dataclasses import replace

import numpy as np

from ..arrays import Array, Image
from ..geometry import turn
from .discs import read_discs
from .evidence import weigh
from .fit import Fit, refine
from .hands import find_hands
from .holes import find_holes
from .layout import COUNTS, Layout, Sighting, likely_layouts
from .reading import ClockReading, Ring, slot_bearings
from .rims import find_rims
from .tiles import cut_tiles
from .view import View

# The game's discs correlate with their digits by about 0.7, and other signs by 0.4.
_MIN_RESEMBLANCE = 0.5


def read_clock(image: Image, count: int | None = None) -> ClockReading | None:
    """None where the game's clock is not in the picture. `count` settles the number of slots."""
    for floor in find_holes(image):
        view = View(image, floor)
        if (fit := fit_floor(view, floor)) and (reading := _read(view, fit, count)):
            return reading
    return None


def fit_floor(view: View, rough: Array) -> Fit | None:
    """From a rough hole to a floor with discs on it, each step searching less widely."""
    fit = refine(view, refine(view, Fit(rough), reach=0.2), reach=0.08)
    for slack in (0.2, 0.1):
        if not _is_floor(fit) or not len(rims := find_rims(view, fit.floor, slack)):
            return None
        fit = refine(view, fit, reach=0.06, centres=rims)
    return refine(view, fit, reach=0.04)


def read_slots(view: View, fit: Fit, count: int) -> ClockReading:
    """Read a floor whose slot A is at bearing 0."""
    tiles = cut_tiles(view, fit, slot_bearings(count))
    hands, layout = find_hands(view, fit.floor, tiles), Layout(count, 0, 0)
    readable = len(hands) and layout.on_slots(hands).all()
    return ClockReading(
        Ring(fit.floor, count, fit.disc_radius),
        tuple(read_discs(tiles, weigh(tiles), count // 2)),
        tuple(sorted(set(layout.slots_at(hands).tolist()))) if readable else None,
    )


def _is_floor(fit: Fit) -> bool:
    """Whether a camera could show a floor so: all in front of it, and not edge on."""
    floor = fit.floor
    long, short = np.linalg.svd(floor[:2, :2] - np.outer(floor[:2, 2], floor[2, :2]))[1]
    return bool(np.hypot(*floor[2, :2]) < 0.55 and short > 0.3 * long)


def _read(view: View, fit: Fit, count: int | None) -> ClockReading | None:
    tiles = cut_tiles(view, fit, fit.bearings)
    evidence = weigh(tiles)
    discs = read_discs(tiles, evidence)
    clear = [disc.clear_digit for disc in discs]
    seen = Sighting(fit.bearings, clear, find_hands(view, fit.floor, tiles))
    occupied = [not disc.cleared for disc in discs]
    if not _are_digits(evidence.shape.max(axis=1)[occupied], seen):
        return None
    best, *rivals = likely_layouts(view, fit.floor, seen, [count] if count else COUNTS)
    slots = best.slots_at(fit.bearings[best.on_slots(fit.bearings)])
    fit = replace(fit, floor=fit.floor @ turn(best.top), bearings=slot_bearings(best.count)[slots])
    return replace(
        read_slots(view, refine(view, fit, reach=0.04, slide=False), best.count),
        rival_counts=tuple(sorted({rival.count for rival in rivals} - {best.count})),
        top_in_doubt=any(rival.count == best.count for rival in rivals),
    )


def _are_digits(resemblances: Array, seen: Sighting) -> bool:
    """Whether these are the game's discs. With few left, a clear digit and a hand must agree."""
    vouched = len(resemblances) >= COUNTS[0] or (any(seen.digits) and len(seen.hands) > 0)
    vouched |= sum(map(bool, seen.digits)) >= 3
    return vouched and bool(np.median(resemblances) > _MIN_RESEMBLANCE)
