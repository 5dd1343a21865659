"""From a picture to its verdict: which reader sees it, and what becomes of the reading."""

from contextlib import suppress
from typing import TYPE_CHECKING

from ..errors import BadInputError, UnavailableError
from ..parse.corrections import NO_CORRECTIONS, Corrections
from ..vision.arrays import Image
from ..vision.clock.read import read_clock
from ..vision.clock.reading import ClockReading
from ..vision.clock.trace import Trace
from .clock import NO_OPTIONS, ClockOptions
from .reading import decide_reading
from .verdicts import ClockVerdict, NoBoard, NoClock, PhotoVerdict, Shown

if TYPE_CHECKING:
    from .game import Game


def read_any_clock(
    image: Image, count: int | None = None, trace: Trace | None = None, *, diagrams: bool = True
) -> ClockReading | None:
    """The game's clock or, unless `diagrams` is False, a diagram of one."""
    reading = read_clock(image, count, trace=trace)
    if not diagrams or (reading and _is_plainly_the_game(reading)):
        return reading
    from ..vision.diagram.read import read_diagram  # A frame of the game need not wait for this.

    if not reading:
        return read_diagram(image)
    # A diagram's coloured discs can pass for a doubtful clock of the game, and an arrow for a hand.
    with suppress(UnavailableError):
        if (diagram := read_diagram(image)) and diagram.is_settled:
            return diagram
    return reading


def _is_plainly_the_game(reading: ClockReading) -> bool:
    mostly_clear = 2 * len(reading.doubtful) < reading.ring.count
    return reading.is_settled or (bool(reading.hands) and mostly_clear)


def decide_any_picture(
    image: Image,
    corrections: Corrections = NO_CORRECTIONS,
    options: ClockOptions = NO_OPTIONS,
    trace: Trace | None = None,
) -> ClockVerdict | NoClock | PhotoVerdict:
    """For a clock or a calculator, where nobody has said which."""
    if reading := read_any_clock(image, corrections.count, trace):
        return decide_reading(reading, corrections, options)
    from .calculator import decide_calculator_photo

    photo = decide_calculator_photo(image)
    return NoClock() if photo == NoBoard(Shown.NO_DISPLAY) else photo


def recounted(game: "Game", image: Image, count: int) -> "Game":
    """The game on the picture, read with this many slots. Its letters may name other discs."""
    if not (reading := read_clock(image, count)):
        raise BadInputError("No clock of {count} slots fits the picture.", count=count)
    return game.recount(reading)
