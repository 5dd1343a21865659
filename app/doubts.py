"""A reading's doubts: when to have more of them, and how to put them to the player."""

from collections.abc import Sequence

from ..vision.clock.reading import ClockReading
from .wording import listed

# The game deals no clock without a solution, and "retry" costs the attempt, so either takes this.
_SURE_ENOUGH_TO_LOSE = 0.98


def weak_slots_doubted(reading: ClockReading) -> ClockReading:
    """A clock that cannot be won may well have been misread, so the bar is raised."""
    for index, slot in enumerate(reading.slots):
        if slot.confidence < _SURE_ENOUGH_TO_LOSE:
            doubt = f"may not be {slot.digit or 'cleared'}, since the clock as read cannot be won"
            reading = reading.doubting(index, doubt)
    return reading


def headline(reading: ClockReading, labels: Sequence[str]) -> str:
    """What is in doubt, as a sentence with no stop. Each front end adds its own remedy."""
    if reading.rival_counts:
        return f"Unsure whether the clock has {listed(reading.possible_counts, 'or')} slots"
    if reading.top_in_doubt:
        return "Unsure which slot is at the top"
    names = [labels[slot] for slot in reading.doubtful]
    return f"Unsure about slot{'s' * (len(names) > 1)} {listed(names)}"


def reasons(reading: ClockReading, labels: Sequence[str]) -> str:
    return "; ".join(f"{labels[slot]} {reading.slots[slot].doubt}" for slot in reading.doubtful)
