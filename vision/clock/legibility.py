"""How much a whole reading looks like the game's discs, which tells a good fit from a poor one."""

import numpy as np

from ..arrays import Array
from ..doubts import Kind
from .reading import SlotReading
from .ring.layout import Layout
from .slots.discs import SURE
from .slots.network import Content
from .trace import Attempt

# Over this range of disc radii from its slot, a disc goes from counting in full to not at all.
_OFF_ITS_SLOT = (0.25, 0.6)
# A tile shows a disc where it counts for more than this.
_A_DISC = 0.7
# A rim that the network finds fainter than this, as a share of a lit one, is not there.
_FAINTEST_RIM = 0.1
# Scenery or another game's signs may pass for fewer discs than this.
_ENOUGH_DISCS = 3


def legibility(attempt: Attempt) -> float:
    """About how many digits stand in their slots. The traces of cleared digits count too."""
    return float(_discs(attempt).sum())


def is_a_clock(attempt: Attempt) -> bool:
    """Whether these are the game's discs. With few left, it takes a clear digit and a hand."""
    reading, occupied = attempt.reading, _occupied(attempt)
    discs = np.flatnonzero(occupied & (_discs(attempt) > _A_DISC))
    clear = sum(bool(reading.slots[index].clear_digit) for index in discs)
    if reading.hands and clear >= _ENOUGH_DISCS:
        return True
    # A diagram's balls pass for burnt discs, but few for clear ones, and no hand points at A.
    many = len(discs) >= _ENOUGH_DISCS and (clear >= _ENOUGH_DISCS or reading.is_new_deal)
    vouched = many or (clear and reading.hands)
    return bool(vouched and len(discs) >= occupied.sum() / 2)


def fits_well(attempt: Attempt) -> bool:
    """Whether no other candidate need be tried.

    A poor fit misses discs. Their slots are then illegible, or seem cleared while the hands point
    at no slot, or leave the count in doubt.
    """
    reading, occupied = attempt.reading, _occupied(attempt)
    illegible = (
        _discs(attempt) + attempt.tiles.known(attempt.outputs.chances)[:, Content.BARE] < _A_DISC
    )
    illegible &= occupied
    return bool((reading.hands or occupied.all()) and reading.is_placed and illegible.sum() <= 1)


def false_rims(attempt: Attempt) -> int:
    """How many of the fit's rims are no disc's, or may be circles that someone has drawn."""
    reading, outputs = attempt.reading, attempt.outputs
    slots = Layout(reading.ring.count, 0).slots_at(attempt.fit.bearings)
    is_empty = outputs.strengths[:, 2] < _FAINTEST_RIM
    is_empty &= outputs.chances[:, Content.BARE] > _A_DISC
    is_foreign = np.array(list(map(_may_be_foreign, reading.slots, outputs.chances)))
    # Where most rims hold nothing legible, the picture is at fault and they are the game's.
    is_foreign &= 2 * is_foreign[slots].sum() <= len(slots)
    return int((is_empty | is_foreign)[slots].sum())


def _may_be_foreign(slot: SlotReading, chances: Array) -> bool:
    """A plain digit is the game's own, even where it may be only the trace of a cleared disc."""
    if slot.doubt and slot.doubt.kind in (Kind.UNCLEAR, Kind.AMBIGUOUS):
        return bool(chances[: Content.BARE].max() < SURE)
    return bool(slot.doubt)


def _discs(attempt: Attempt) -> Array:
    """From 0 to 1 for each slot: whether some digit stands in its middle."""
    distances = np.linalg.norm(attempt.outputs.offsets, axis=1)
    return attempt.outputs.has_digit * np.interp(distances, _OFF_ITS_SLOT, (1, 0))


def _occupied(attempt: Attempt) -> Array:
    return np.array([not slot.cleared for slot in attempt.reading.slots])
