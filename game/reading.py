"""From a clock's reading to its verdict, with the player's corrections."""

from collections.abc import Sequence
from dataclasses import replace

from ..errors import BadInputError
from ..parse.corrections import NO_CORRECTIONS, Corrections
from ..parse.labels import find_slot, slot_labels
from ..solver.rules import Position, largest_digit
from ..vision.clock.checks import checked
from ..vision.clock.reading import ClockReading, SlotReading
from ..vision.doubts import Doubt, Kind
from .clock import NO_OPTIONS, ClockOptions, decide_position, with_hand
from .verdicts import ClockVerdict, Outcome

# The game deals no clock without a solution, and "retry" costs the attempt. So before either is
# said, every slot must have this confidence.
_SURE_ENOUGH_TO_LOSE = 0.98


def decide_reading(
    reading: ClockReading,
    corrections: Corrections = NO_CORRECTIONS,
    options: ClockOptions = NO_OPTIONS,
) -> ClockVerdict:
    """Solve it, unless it is in doubt. No digit is ever changed to make a clock solvable."""
    labels = slot_labels(reading.ring.count, options.labels)
    reading = _corrected(reading, corrections, labels)
    verdict = _decided(checked(reading), labels, corrections, options)
    if corrections.as_read and (guesses := verdict.best_guesses):
        for index, digit in guesses.items():
            confidence = reading.slots[index].confidence
            reading = reading.with_slot(index, SlotReading(digit, confidence, stated=True))
        as_read = _decided(checked(reading), labels, corrections, options)
        # A guess is good enough to play on, but not to give up on.
        if as_read.outcome is not Outcome.LOST:
            return replace(as_read, guessed=tuple(guesses))
    return verdict


def _decided(
    reading: ClockReading, labels: tuple[str, ...], corrections: Corrections, options: ClockOptions
) -> ClockVerdict:
    position = with_hand(Position(reading.digits, reading.hands), corrections, labels)
    if reading.is_settled:
        verdict = replace(decide_position(position, options), reading=reading)
        # A move that the player names as the losing one explains the loss well enough.
        if verdict.outcome is Outcome.LOST and reading.in_game and not verdict.losing_move:
            reading = _weak_slots_doubted(reading)
        if reading.is_settled:
            return verdict
    return ClockVerdict(outcome=Outcome.IN_DOUBT, position=position, labels=labels, reading=reading)


def weak_slots(reading: ClockReading) -> list[int]:
    """Those that are read well enough to play on, but not to give up on."""
    return [at for at, slot in enumerate(reading.slots) if slot.confidence < _SURE_ENOUGH_TO_LOSE]


def _weak_slots_doubted(reading: ClockReading) -> ClockReading:
    for index in weak_slots(reading):
        reading = reading.doubting(index, Doubt(Kind.UNWINNABLE, (reading.slots[index].digit,)))
    return reading


def _corrected(
    reading: ClockReading, corrections: Corrections, labels: Sequence[str]
) -> ClockReading:
    count, largest = reading.ring.count, largest_digit(reading.ring.count)
    if (given := corrections.count) not in (None, count):
        raise BadInputError(
            "The count is given as {given}: the diagram has {count}.", given=given, count=count
        )
    for label, digit in corrections.digits:
        if reading.in_game and (digit or 0) > largest:
            raise BadInputError(
                "{label}={digit}: {count} slots have values up to {largest}. If the clock has"
                " more slots, give their count too.",
                label=label,
                digit=digit,
                count=count,
                largest=largest,
            )
        reading = reading.with_slot(find_slot(label, labels), SlotReading(digit, 1, stated=True))
    return reading
