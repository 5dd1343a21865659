"""`solve`, `frogs` and `lcd`: take each input, decide, write its picture, and print."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from ..api.publish import result_of
from ..api.results import Status
from ..errors import BadInputError, TokivisionError
from ..game.clock import ClockOptions, decide_digits
from ..game.frogs import decide_board
from ..game.verdicts import (
    ClockVerdict,
    DisplayText,
    FrogsVerdict,
    NoBoard,
    NoClock,
    Shown,
    Verdict,
)
from ..i18n import _
from ..parse.boards import looks_like_a_board
from ..parse.corrections import Corrections
from ..parse.styles import PictureOptions
from ..text.account import clock_account
from ..text.audience import Audience
from ..text.frogs import frogs_account
from . import terminal
from .inputs import Inputs, load
from .output import Destination, PictureWriter, failure

if TYPE_CHECKING:
    from ..vision.arrays import Image

# From a picture or a typed puzzle, and the name of its source.
_Decide = Callable[["Image | str", str | None], Verdict]


def solve(
    inputs: Inputs,
    corrections: Corrections,
    options: ClockOptions,
    pictures: PictureOptions,
    destination: Destination,
    *,
    any_puzzle: bool,
    debug: Path | None,
    as_json: bool,
) -> int:
    writer = PictureWriter(destination, pictures, inputs, corrections)

    def decide(content: "Image | str", name: str | None) -> Verdict:
        if isinstance(content, str):
            if corrections.digits or corrections.count is not None:
                raise BadInputError(
                    _("--set and --count correct a picture. Type the digits as they are.")
                )
            if any_puzzle and looks_like_a_board(content):
                return decide_board(content)
            return decide_digits(content, options)
        from ..game.picture import decide_any_picture
        from ..vision.clock.trace import Trace

        trace = Trace() if debug else None
        verdict = decide_any_picture(content, corrections, options, trace)
        if debug and trace:
            from ..draw.stages import stage_pictures

            for stage, image in stage_pictures(content, trace):
                writer.write_stage(debug, name, stage, image)
        if any_puzzle or isinstance(verdict, ClockVerdict | NoClock):
            return verdict
        return NoClock(shows_calculator=True)

    return _answer_each("solve", inputs, decide, writer, as_json)


def frogs(
    inputs: Inputs,
    pictures: PictureOptions,
    destination: Destination,
    *,
    rules: str,
    hint: bool,
    as_json: bool,
) -> int:
    def decide(content: "Image | str", _name: str | None) -> Verdict:
        if isinstance(content, str):
            return decide_board(content, rules=rules, hint=hint)
        from ..game.calculator import decide_calculator_photo
        from ..vision.clock.read import read_clock

        verdict = decide_calculator_photo(content, rules=rules, hint=hint)
        if verdict == NoBoard(Shown.NO_DISPLAY) and read_clock(content):
            return NoBoard(Shown.A_CLOCK)
        return verdict

    writer = PictureWriter(destination, pictures, inputs)
    return _answer_each("frogs", inputs, decide, writer, as_json)


def lcd(name: str, *, as_json: bool) -> int:
    from ..game.calculator import decide_display_text

    def decide(content: "Image | str", _name: str | None) -> Verdict:
        if isinstance(content, str):
            raise BadInputError("{name}: text, not a picture.", name=name)
        return decide_display_text(content)

    writer = PictureWriter(Destination(skip=True), PictureOptions(), [name])
    return _answer_each("lcd", [name], decide, writer, as_json)


def _answer_each(
    command: str, inputs: Inputs, decide: _Decide, writer: PictureWriter, as_json: bool
) -> int:
    """Returns the highest exit code. One bad file does not stop the rest."""

    def answer(content: "Image | str", name: str | None) -> int:
        verdict, image = decide(content, name), None if isinstance(content, str) else content
        result = writer.deliver(result_of(verdict, Audience.COMMAND, name), verdict, image)
        answered = result.status in (Status.SOLVED, Status.UNSOLVABLE)
        return terminal.report(result, _account(verdict) if answered else (), as_json=as_json)

    if isinstance(inputs, str):
        return answer(inputs, None)
    codes = []
    for name in inputs:
        if len(inputs) > 1 and not as_json:
            terminal.warn(f"{name}:")
        try:
            from ..vision.picture import enough_memory

            with enough_memory(name):
                codes.append(answer(load(name, command), name))
        except TokivisionError as error:
            codes.append(terminal.report(failure(command, error, name), as_json=as_json))
    return max(codes)


def _account(verdict: Verdict) -> Iterable[str]:
    match verdict:
        case ClockVerdict():
            return clock_account(verdict)
        case FrogsVerdict():
            return frogs_account(verdict)
        case DisplayText(lines):
            return lines or ()
    return ()
