"""How to name a disc so that a player finds it at a glance: by its colour, digit and place."""

from ..game.verdicts import ClockVerdict
from ..i18n import N_, _

# The game draws each value, from 1, in a colour of its own.
_COLOURS = (N_("red"), N_("orange"), N_("green"), N_("cyan"), N_("violet"), N_("pink"))
# Up to this many slots, no more than one is on each side of an hour.
_MOST_SLOTS_BY_HOUR = 24


def is_coloured(verdict: ClockVerdict) -> bool:
    """Whether these are the game's discs, as far as can be told."""
    digits = filter(None, verdict.position.digits)
    return verdict.in_game and all(digit <= len(_COLOURS) for digit in digits)


def coloured_digit(verdict: ClockVerdict, slot: int, words: str = N_("{colour} {digit}")) -> str:
    """As in "green 3", or the digit alone where colours mean nothing."""
    digit = verdict.position.digits[slot]
    assert digit
    return (
        _(words, colour=_(_COLOURS[digit - 1]), digit=digit) if is_coloured(verdict) else str(digit)
    )


def disc_name(verdict: ClockVerdict, slot: int) -> str:
    place = place_on_dial(slot, len(verdict.labels))
    return _("the {disc} at {place}", disc=coloured_digit(verdict, slot), place=place)


def place_on_dial(slot: int, count: int, *, briefly: bool = False) -> str:
    """Where a slot is, as the hour hand of a real clock would show it. No two share a place."""
    if count > _MOST_SLOTS_BY_HOUR:
        return _("{slots} past the top", slots=slot) if slot else _("the top")
    hours = [12 * each / count for each in range(count)]
    hour = round(hours[slot])
    shared = sum((round(other) - hour) % 12 == 0 for other in hours) > 1
    if hours[slot] == hour or (briefly and not shared):
        return _("{hour} o'clock", hour=hour or 12)
    if not shared:
        return _("about {hour} o'clock", hour=hour or 12)
    if hours[slot] < hour:
        return _("just before {hour} o'clock", hour=hour or 12)
    return _("just after {hour} o'clock", hour=hour or 12)
