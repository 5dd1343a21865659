"""From a picture of a clock to its result: the one path that every front end takes."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from ..errors import BadInputError
from ..vision.arrays import Image
from ..vision.clock.checks import checked
from ..vision.clock.draw import Guidance, annotate
from ..vision.clock.read import read_clock
from ..vision.clock.reading import ClockReading
from .clock import ClockOptions, solve_clock
from .corrections import Corrections
from .labels import slot_labels
from .results import ClockResult, Slot, Status
from .wording import listed

# The game deals no clock without a solution, and "retry" costs the attempt, so either takes this.
_SURE_ENOUGH_TO_LOSE = 0.98


@dataclass(frozen=True)
class SeenClock:
    result: ClockResult
    guidance: Guidance | None = None
    """What to draw, if a clock was found."""

    @property
    def in_game(self) -> bool:
        return bool(self.guidance and self.guidance.reading and self.guidance.reading.in_game)

    def drawer(self, image: Image) -> Callable[[], Image] | None:
        guidance = self.guidance
        return guidance and (lambda: annotate(image, guidance).image)


def examine(
    image: Image,
    source: str | None = None,
    corrections: Corrections | None = None,
    options: ClockOptions | None = None,
) -> SeenClock:
    """Read the game's clock or a diagram of one, and solve it unless the reading is in doubt."""
    corrections, options = corrections or Corrections(), options or ClockOptions()
    reading = read_clock(image, corrections.count) or _read_diagram(image)
    if reading is None:
        message = f"No clock was found in {source or 'the picture'}."
        return SeenClock(ClockResult(status=Status.NOT_FOUND, source=source, message=message))
    if corrections.count not in (None, reading.ring.count):
        raise BadInputError(f"--count {corrections.count}: the diagram has {reading.ring.count}.")

    labels = slot_labels(reading.ring.count, options.labels)
    reading = checked(corrections.applied(reading, labels))
    result = _refusal(reading, labels) or _solution(reading, labels, options)
    if result.status is Status.UNSOLVABLE and reading.in_game and not options.played:
        reading = weak_slots_doubted(reading)
        result = _refusal(reading, labels) or result
    slots = tuple(
        Slot(round(x, 1), round(y, 1), round(slot.confidence, 3))
        for (x, y), slot in zip(reading.ring.centres().tolist(), reading.slots, strict=True)
    )
    result = replace(result, source=source, slots=slots, doubtful=reading.doubtful)
    # With the hands unknown, one order would be a guess.
    order = () if result.winning_next else result.order or ()
    steps_done = (result.digits or ()).count(None)
    return SeenClock(result, Guidance(_caption(result), reading, order, labels, steps_done))


def _read_diagram(image: Image) -> ClockReading | None:
    from ..vision.diagram.read import read_diagram  # A frame of the game need not wait for this.

    return read_diagram(image)


def weak_slots_doubted(reading: ClockReading) -> ClockReading:
    """A clock that cannot be won may well have been misread, so the bar is raised."""
    for index, slot in enumerate(reading.slots):
        if slot.digit and slot.confidence < _SURE_ENOUGH_TO_LOSE:
            doubt = f"may not be {slot.digit}, since the clock as read cannot be won"
            reading = reading.doubting(index, doubt)
    return reading


def _refusal(reading: ClockReading, labels: Sequence[str]) -> ClockResult | None:
    if reading.rival_counts:
        count = reading.ring.count
        counts = listed(map(str, sorted((count, *reading.rival_counts))), "or")
        message = f"Unsure whether the clock has {counts} slots. Settle it as in --count {count}."
    elif reading.top_in_doubt:
        message = "Unsure which slot is at the top. Take the picture level, with the walkway in it."
    elif reading.doubtful:
        message = _doubts(reading, labels)
    else:
        return None
    return ClockResult(
        status=Status.UNSURE,
        message=message,
        digits=reading.digits,
        hands=reading.hands,
        slot_labels=tuple(labels),
    )


def _doubts(reading: ClockReading, labels: Sequence[str]) -> str:
    doubtful = [(labels[index], reading.slots[index]) for index in reading.doubtful]
    names = listed(label for label, _ in doubtful)
    reasons = "; ".join(f"{label} {slot.doubt}" for label, slot in doubtful)
    example = " ".join(f"--set {label}={slot.digit or 'DIGIT'}" for label, slot in doubtful)
    return (
        f"Unsure about slot{'s' * (len(doubtful) > 1)} {names}: {reasons}."
        f" Look, then confirm or correct: {example} (or =cleared)."
    )


def _solution(reading: ClockReading, labels: Sequence[str], options: ClockOptions) -> ClockResult:
    result = solve_clock(reading.digits, reading.hands, options)
    notes = [result.message]
    if cleared := [labels[index] for index, slot in enumerate(reading.slots) if slot.cleared]:
        notes.append(f"Read as cleared: {listed(cleared)}.")
    for label, slot in zip(labels, reading.slots, strict=True):
        if slot.hidden:
            notes.append(f"{label} is covered, but the hands have spread from it.")
    return replace(result, message=" ".join(notes))


def _caption(result: ClockResult) -> str:
    if result.status is Status.UNSOLVABLE:
        return "No win is left: RETRY" if None in (result.digits or ()) else "No solution"
    spelled = "  ".join(result.labels or ())
    if result.status is Status.UNSURE or result.winning_next or not spelled:
        return result.message.split(":")[0]
    return f"Order:  {spelled}" if spelled.isascii() else "Follow the arrows"
