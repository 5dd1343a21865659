"""The public functions. OpenCV is loaded only when one that takes a picture is called."""

import math
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from numbers import Real
from typing import TYPE_CHECKING

from ..errors import BadInputError
from ..game.clock import ClockOptions, decide_digits
from ..game.frogs import decide_board
from ..game.verdicts import NoClock
from ..i18n import speaking
from ..parse.corrections import Corrections, parse_setting
from ..parse.styles import PictureOptions, Style, parse_choice, parse_language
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
        told = _corrections(corrections, count, as_read=as_read)
        reading = read_any_clock(picture.load(source), count)
        verdict = decide_reading(reading, told, options) if reading else NoClock()
        return result_of(verdict, Audience.PYTHON, picture.source_name(source))


def annotate(
    source: "Source",
    *,
    style: str = "full",
    crop: bool = False,
    count: int | None = None,
    corrections: Mapping[str, int | None] | None = None,
    as_read: bool = False,
    all_orders: bool = False,
    played: str | Sequence[str] = (),
    labels: str | Sequence[str] | None = None,
    explain: bool = False,
    shortest: bool = False,
    lang: str = "en",
) -> "Image":
    """The annotated picture of a clock or a calculator, as a new BGR array.

    `style` is "full", "steps" or "diagram". `crop` keeps only the puzzle and a margin. The rest
    are as for `solve_image`, though `all_orders` and `explain` add nothing to a picture. With
    nothing to mark, it is a plain copy. It warns if the system has no font for the words.
    """
    from ..draw.annotation import still
    from ..draw.lettering import font_notice
    from ..game.picture import decide_any_picture
    from ..vision import picture

    options = ClockOptions(played=played, labels=labels, shortest=shortest)
    with speaking(parse_language(lang)):
        chosen, told = parse_choice(Style, style), _corrections(corrections, count, as_read=as_read)
        verdict = decide_any_picture(image := picture.load(source), told, options)
        drawn = still(verdict, image, PictureOptions(chosen, crop=crop))
        if notice := font_notice(getattr(verdict, "labels", ())):
            warnings.warn(notice, stacklevel=2)
    return image.copy() if drawn is None else drawn


def follow(
    frames: "Iterable[Image]",
    rate: float = 30,
    *,
    shortest: bool = False,
    labels: str | None = None,
    lang: str = "en",
) -> Iterator[Event]:
    """The events of `tokivision watch` for a game's frames: BGR arrays, `rate` to a second.

    Frames are taken only as events are asked for, so they may come from a live source.
    """
    from ..game.follow import Follower
    from ..vision import picture

    if not (isinstance(rate, Real) and 0 < rate < math.inf):
        raise BadInputError(f"The rate is {rate!r}: it must be a number of frames a second.")
    if isinstance(frames, str | bytes) or not isinstance(frames, Iterable):
        raise BadInputError("The frames must be BGR arrays, in a list or from an iterator.")
    follower, lang = Follower(shortest=shortest, labels=labels), parse_language(lang)

    def events_in(number: int, frame: "Image") -> list[Event]:
        with speaking(lang):
            image = picture.load(frame, f"frame {number}")
            return [event_of(event) for event in follower.see(image, number, number / rate)]

    due = (each for each in enumerate(frames) if follower.is_due(each[0] / rate))
    return (event for number, frame in due for event in events_in(number, frame))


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


def _corrections(
    digits: Mapping[str, int | None] | None, count: int | None, *, as_read: bool
) -> Corrections:
    settings = [f"{label}={digit or 0}" for label, digit in (digits or {}).items()]
    return Corrections(tuple(map(parse_setting, settings)), count, as_read=as_read)
