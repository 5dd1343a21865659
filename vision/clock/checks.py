"""Hold a reading against the game's rules. A conflict raises a doubt; it never changes a digit."""

from dataclasses import replace

from ...solver.rules import largest_digit, spread_from
from ..doubts import Doubt, Kind
from .reading import ClockReading, SlotReading
from .slots.discs import SURE

# The player is a red bar much like a 1, but she is seldom read as one this surely.
_SURELY_NOT_THE_PLAYER = 0.99
# This is the confidence in a covered slot that only the hands show to be cleared.
_BY_THE_HANDS = 0.99


def checked(reading: ClockReading) -> ClockReading:
    """The reading with its conflicts marked. It keeps `hands` only if they limit the next move."""
    if not reading.in_game:
        return reading
    count = reading.ring.count
    for index, slot in enumerate(reading.slots):
        if slot.digit and slot.digit > largest_digit(count):
            reading = reading.doubting(index, Doubt(Kind.TOO_LARGE, (slot.digit,)))
    if reading.hands is None:
        return reading

    midway = spread_from(count, reading.hands)
    hands, reading = reading.hands, _doubting_the_player(reading, midway)
    # While a hand is on A and no slot is cleared, the other may be an arrow drawn on a new clock.
    is_under_way = 0 not in hands or any(slot.cleared for slot in reading.slots)
    if is_under_way and hands != (0,):
        reading = _under_the_player(reading, midway)
    if any(reading.slots[index].cleared for index in midway):
        return _after_a_first_move_to_a(reading)
    if reading.hands == (0,):
        return _at_rest(reading)
    under_way = any(slot.cleared for slot in reading.slots)
    if not midway or (len(reading.hands or ()) == 1 and under_way):
        # The other hand is hidden, or both are on the move.
        return replace(reading, hands=None)
    for index in midway:
        reading = reading.doubting(index, Doubt(Kind.HANDS_SAY_CLEARED))
    return reading


def _after_a_first_move_to_a(reading: ClockReading) -> ClockReading:
    """Both hands on A and the bottom slot bare is also a new clock with that one hidden."""
    cleared = [index for index, slot in enumerate(reading.slots) if slot.cleared]
    if reading.hands != (0,) or len(cleared) > 1 or (slot := reading.slots[cleared[0]]).stated:
        return reading
    return reading.with_slot(cleared[0], replace(slot, confidence=SURE))


def _at_rest(reading: ClockReading) -> ClockReading:
    """The hands have not moved, so a slot that looks cleared is hidden."""
    for index, slot in enumerate(reading.slots):
        if slot.cleared:
            reading = reading.doubting(index, Doubt(Kind.HANDS_SAY_PRESENT))
    return replace(reading, hands=None)


def _doubting_the_player(reading: ClockReading, midway: list[int]) -> ClockReading:
    """The hands spread from the slot just cleared, and the player is often still standing on it."""
    for index in midway:
        slot = reading.slots[index]
        if slot.digit == 1 and slot.confidence < _SURELY_NOT_THE_PLAYER:
            reading = reading.doubting(index, Doubt(Kind.MAYBE_PLAYER, (1, None)))
    return reading


def _under_the_player(reading: ClockReading, midway: list[int]) -> ClockReading:
    """With an even count two slots are midway. A doubtful one is cleared if the other is live.

    One that is likelier to be a digit stays in doubt, since the player may have passed for a hand.
    """
    open_slots = [index for index in midway if not reading.slots[index].clear_digit]
    # A lone hand may have a hidden twin, and then any other open slot could be the one.
    all_open = sum(not slot.clear_digit for slot in reading.slots)
    if len(open_slots) == 1 and (len(reading.hands or ()) == 2 or all_open == 1):
        doubt = reading.slots[open_slots[0]].doubt
        if doubt and not any(doubt.guesses[:1]):
            return reading.with_slot(open_slots[0], SlotReading(None, _BY_THE_HANDS, hidden=True))
    return reading
