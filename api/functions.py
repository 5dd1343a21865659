"""The public functions that solve. Only those that take a picture load OpenCV."""

import math
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from numbers import Real
from typing import TYPE_CHECKING

from ..errors import BadInputError
from ..game.clock import ClockOptions, decide_digits
from ..game.frogs import decide_board
from ..game.verdicts import NoClock
from ..i18n import speaking
from ..parse.corrections import corrections_of
from ..parse.styles import parse_language
from ..text.audience import Audience
from .publish import event_of, result_of
from .results import ClockResult, Event, FrogsResult, LcdResult

if TYPE_CHECKING:
    from ..vision.arrays import Image
    from ..vision.picture import Source


def solve_digits(
    digits: str | Iterable[int | None],
    *,
    all_orders: bool = False,
    played: str | Sequence[str] = (),
    labels: str | Sequence[str] | None = None,
    explain: bool = False,
    shortest: bool = False,
    lang: str = "en",
) -> ClockResult:
    """Solve a clock from its digits, clockwise from the top: a list, or text as people type it.

    `all_orders` fills `solutions`, and `explain` fills `explanation`. `played` gives the labels
    of the slots already cleared, in order. `labels` names the slots in place of A, B, C...
    `shortest` picks the order with the least walking. `lang` is the language of `message`,
    `explanation` and any error, here and in every other function.
    """
    options = ClockOptions(
        all_orders=all_orders, played=played, labels=labels, explain=explain, shortest=shortest
    )
    with speaking(parse_language(lang)):
        return result_of(decide_digits(digits, options), Audience.PYTHON)


def solve_image(
    source: "Source",
    *,
    count: int | None = None,
    corrections: Mapping[str, int | None] | None = None,
    as_read: bool = False,
    all_orders: bool = False,
    played: str | Sequence[str] = (),
    labels: str | Sequence[str] | None = None,
    explain: bool = False,
    shortest: bool = False,
    lang: str = "en",
) -> ClockResult:
    """Read and solve a clock from a path, bytes, an open file, a PIL image or a BGR array.

    `count` settles the number of slots. `corrections` gives digits by label, as in {"C": 4},
    with None for a cleared slot. `as_read` takes each doubtful slot's best guess. The rest are as
    for `solve_digits`.
    """
    from ..game.picture import read_any_clock
    from ..game.reading import decide_reading
    from ..vision import picture

    options = ClockOptions(
        all_orders=all_orders, played=played, labels=labels, explain=explain, shortest=shortest
    )
    with speaking(parse_language(lang)):
        told = corrections_of(corrections, count, as_read=as_read)
        reading = read_any_clock(picture.load(source), count)
        verdict = decide_reading(reading, told, options) if reading else NoClock()
        return result_of(verdict, Audience.PYTHON, picture.source_name(source))


def follow(
    frames: "str | os.PathLike[str] | Iterable[Image]",
    rate: float = 30,
    *,
    shortest: bool = False,
    labels: str | None = None,
    lang: str = "en",
) -> Iterator[Event]:
    """The events of `tokivision watch` for a video file, or for BGR arrays, `rate` to a second.

    A video goes by its own frame rate. Frames are taken only as events are asked for, so they may
    come from a live source.
    """
    # This comes first, since it quietens OpenCV before that loads.
    from ..sources.frames import Frame, VideoFile

    # isort: split
    from ..game.follow import Follower
    from ..vision import picture

    if not (isinstance(rate, Real) and 0 < rate < math.inf):
        raise BadInputError(f"The rate is {rate!r}: it must be a number of frames a second.")
    follower, lang, name = Follower(shortest=shortest, labels=labels), parse_language(lang), None
    if isinstance(frames, str | os.PathLike):
        if not os.path.isfile(name := os.fspath(frames)):  # noqa: PTH113 (never raises)
            with speaking(lang):
                raise BadInputError("{name}: there is no such video file.", name=name)
        due = filter(None, VideoFile(name).frames(follower.is_due))
    elif isinstance(frames, Iterable) and not isinstance(frames, bytes):
        every = (Frame(image, number, number / rate) for number, image in enumerate(frames))
        due = (frame for frame in every if follower.is_due(frame.seconds))
    else:
        raise BadInputError("The frames must be a video's path, or BGR arrays one after another.")

    def next_events() -> list[Event] | None:
        """The language is set for each frame, so that it never holds while the caller runs."""
        with speaking(lang):
            if not (frame := next(due, None)):
                return None
            image = picture.load(frame.image, f"frame {frame.number}")
            seen = follower.see(image, frame.number, frame.seconds)
            return [event_of(event, name) for event in seen]

    return (event for events in iter(next_events, None) for event in events)


def solve_frogs(
    board: str, *, rules: str = "hp35s", hint: bool = False, lang: str = "en"
) -> FrogsResult:
    """Find the fewest moves that win from a board such as "BBBB_AAAA".

    `rules` is "hp35s" or "classic". With `hint`, `moves` holds only the next move.
    """
    with speaking(parse_language(lang)):
        return result_of(decide_board(board, rules=rules, hint=hint), Audience.PYTHON)


def solve_frogs_photo(
    source: "Source", *, rules: str = "hp35s", hint: bool = False, lang: str = "en"
) -> FrogsResult:
    """Read and solve Leapfrogs from a photo of an HP 35s, given as for `solve_image`."""
    from ..game.calculator import decide_calculator_photo
    from ..vision import picture

    with speaking(parse_language(lang)):
        verdict = decide_calculator_photo(picture.load(source), rules=rules, hint=hint)
        return result_of(verdict, Audience.PYTHON, picture.source_name(source))


def read_lcd(source: "Source", *, lang: str = "en") -> LcdResult:
    """The two lines of an HP 35s display, from a photo given as for `solve_image`."""
    from ..game.calculator import decide_display_text
    from ..vision import picture

    with speaking(parse_language(lang)):
        verdict = decide_display_text(picture.load(source))
        return result_of(verdict, Audience.PYTHON, picture.source_name(source))
