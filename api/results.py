"""What every job returns. `to_dict()` is the JSON that scripts depend on, always in English."""

from contextlib import suppress
from dataclasses import dataclass, fields, is_dataclass
from enum import StrEnum
from typing import Any, Literal, Self

from ..errors import BadInputError, TokivisionError, UnavailableError
from ..i18n import english

SCHEMA = 1

Cause = Literal["too_bright", "too_small", "blurred", "cut_off", "several_clocks"]
EventName = Literal[
    "clock", "move", "stuck", "cleared", "hands", "unsure", "stopped", "resumed", "abandoned",
    "not_found",
]  # fmt: skip


class Status(StrEnum):
    SOLVED = "solved"
    UNSOLVABLE = "unsolvable"
    BAD_INPUT = "bad_input"
    NOT_FOUND = "not_found"
    UNSURE = "unsure"
    UNAVAILABLE = "unavailable"

    @property
    def exit_code(self) -> int:
        return _EXIT_CODES[self]


_EXIT_CODES = {
    Status.SOLVED: 0,
    Status.UNSOLVABLE: 1,
    Status.BAD_INPUT: 2,
    Status.NOT_FOUND: 3,
    Status.UNSURE: 3,
    Status.UNAVAILABLE: 4,
}


@dataclass(frozen=True, kw_only=True)
class Result:
    status: Status
    source: str | None = None
    message: str
    image: str | None = None
    """The annotated picture that was written, if any."""

    @classmethod
    def from_error(cls, error: TokivisionError, source: str | None = None) -> Self:
        status = Status.UNAVAILABLE if isinstance(error, UnavailableError) else Status.BAD_INPUT
        return cls(status=status, source=source, message=str(error))

    def to_dict(self) -> dict[str, Any]:
        return {"schema": SCHEMA} | _plain(self)

    def _repr_svg_(self) -> str | None:
        """A notebook shows this diagram in place of the text."""
        from .drawing import to_svg

        with suppress(BadInputError):
            return to_svg(self)


@dataclass(frozen=True)
class Slot:
    """Where a slot is, in the input's pixels, and how sure its reading is, from 0 to 1."""

    x: float
    y: float
    confidence: float


@dataclass(frozen=True, kw_only=True)
class ClockResult(Result):
    digits: tuple[int | None, ...] | None = None
    """Clockwise from the top slot; None for a cleared slot."""
    order: tuple[int, ...] | None = None
    """The 0-based slots still to clear."""
    labels: tuple[str, ...] | None = None
    """`order`, by label."""
    slot_labels: tuple[str, ...] | None = None
    """Every slot's label, clockwise from the top."""
    slots: tuple[Slot, ...] | None = None
    hands: tuple[int, ...] | None = None
    """The slots pointed at in mid-game."""
    doubtful: tuple[int, ...] | None = None
    """The slots of a picture that could not be read with confidence."""
    cause: Cause | None = None
    """Why they could not, if the picture is at fault."""
    guessed: tuple[int, ...] | None = None
    """The doubtful slots whose best guess was taken, if that was asked for."""
    winning_next: tuple[int, ...] | None = None
    """The slots that win if cleared next, when the hands are unknown in mid-game."""
    solutions: tuple[tuple[int, ...], ...] | None = None
    solutions_complete: bool | None = None
    """False where `solutions` was cut short by a limit."""
    explanation: tuple[str, ...] | None = None


@dataclass(frozen=True, kw_only=True)
class FrogsResult(Result):
    board: str | None = None
    """Written with `_` for the gap."""
    moves: tuple[int, ...] | None = None
    """The 1-based cells of the frogs to move."""


@dataclass(frozen=True, kw_only=True)
class LcdResult(Result):
    lines: tuple[str, str] | None = None


@dataclass(frozen=True)
class Event:
    """Something that happened in a game that is being followed."""

    event: EventName
    frame: int
    result: ClockResult
    """The game as it stands after the event, which its message describes."""
    removed: int | None = None
    seconds: float = 0
    """Since the source began."""
    clock: int | None = None
    """The clock's number, from 1. One that is in doubt has none."""

    def to_dict(self) -> dict[str, Any]:
        head = {"event": self.event, "frame": self.frame, "removed": self.removed}
        return head | {"seconds": self.seconds, "clock": self.clock} | self.result.to_dict()


def _plain(value: object) -> Any:  # noqa: ANN401
    """The value in JSON's own types, so that it equals what a script parses."""
    if is_dataclass(value):
        return {field.name: _plain(getattr(value, field.name)) for field in fields(value)}
    if isinstance(value, tuple):
        return [_plain(item) for item in value]
    return str(english(value)) if isinstance(value, str) else value
