"""Hold a reading against the game's rules. A conflict raises a doubt; it never changes a digit."""

from dataclasses import replace

from .layout import last_played
from .reading import ClockReading, SlotReading


def checked(reading: ClockReading) -> ClockReading:
    """The reading with its conflicts marked. It keeps `hands` only if they limit the next move."""
    if not reading.in_game:
        return reading
    count = reading.ring.count
    for index, slot in enumerate(reading.slots):
        if slot.digit and slot.digit > count // 2:
            doubt = f"looks like {slot.digit}, which a clock of {count} slots never has"
            reading = reading.doubting(index, doubt)
    if reading.hands is None:
        return reading

    midway = last_played(count, reading.hands)
    if any(reading.slots[index].cleared for index in midway):
        return reading
    if reading.hands == (0,):
        return _at_rest(reading)
    if len(reading.hands) == 1:
        # The other hand is hidden, or both are on the move.
        return replace(reading, hands=None)
    return _find_last_played(reading, midway)


def _at_rest(reading: ClockReading) -> ClockReading:
    """The hands have not moved, so a slot that looks cleared is hidden."""
    for index, slot in enumerate(reading.slots):
        if slot.cleared:
            reading = reading.doubting(index, "shows no digit, though the hands have not moved")
    return replace(reading, hands=None)


def _find_last_played(reading: ClockReading, midway: list[int]) -> ClockReading:
    """The hands are apart, so a slot between them is cleared. The player is often still on it."""
    unread = [index for index in midway if reading.slots[index].doubt]
    if len(unread) == 1:
        return reading.with_slot(unread[0], SlotReading(None, 0.95, hidden=True))
    for index in midway:
        reading = reading.doubting(index, "may be cleared, going by the hands")
    return reading if midway else replace(reading, hands=None)
