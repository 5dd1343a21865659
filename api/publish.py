"""From a verdict to its public result, with the message for whoever will read it."""

from dataclasses import replace
from typing import TYPE_CHECKING, TypeVar, cast, overload

from ..errors import BadInputError
from ..game.verdicts import (
    BoardInDoubt,
    ClockVerdict,
    DisplayText,
    FrogsVerdict,
    GameEvent,
    NoBoard,
    NoClock,
    Outcome,
    PhotoVerdict,
    Shown,
    Verdict,
)
from ..text import clock, frogs
from ..text.audience import Audience
from .results import (
    Cause,
    ClockResult,
    Event,
    EventName,
    FrogsResult,
    LcdResult,
    Result,
    Slot,
    Status,
)

if TYPE_CHECKING:
    from ..vision.clock.reading import ClockReading

ResultT = TypeVar("ResultT", bound=Result)

_STATUSES = {
    Outcome.WINS: Status.SOLVED,
    Outcome.LOST: Status.UNSOLVABLE,
    Outcome.IN_DOUBT: Status.UNSURE,
    Outcome.MOVES_IN_DOUBT: Status.UNSURE,
    Outcome.OVER_BUDGET: Status.UNSURE,
}


@overload
def result_of(
    verdict: ClockVerdict | NoClock, audience: Audience, source: str | None = None
) -> ClockResult: ...
@overload
def result_of(
    verdict: PhotoVerdict, audience: Audience, source: str | None = None
) -> FrogsResult: ...
@overload
def result_of(verdict: DisplayText, audience: Audience, source: str | None = None) -> LcdResult: ...
@overload
def result_of(verdict: Verdict, audience: Audience, source: str | None = None) -> Result: ...
def result_of(verdict: Verdict, audience: Audience, source: str | None = None) -> Result:
    match verdict:
        case ClockVerdict():
            result = _clock_result(verdict, audience)
        case NoClock():
            message = clock.no_clock_message(verdict, source, audience)
            result = ClockResult(status=Status.NOT_FOUND, message=message)
        case FrogsVerdict(board=board, moves_to_tell=moves):
            status = Status.UNSOLVABLE if moves is None else Status.SOLVED
            message = frogs.frogs_message(verdict)
            result = FrogsResult(status=status, message=message, board=board, moves=moves)
        case BoardInDoubt():
            message = frogs.board_doubt_message(verdict, audience)
            result = FrogsResult(status=Status.UNSURE, message=message)
        case NoBoard(shown):
            status = Status.UNSURE if shown is Shown.ILLEGIBLE else Status.NOT_FOUND
            message = frogs.no_board_message(verdict, source, audience)
            result = FrogsResult(status=status, message=message)
        case DisplayText(lines, sure):
            read = Status.SOLVED if sure else Status.UNSURE
            status = read if any(lines or ()) else Status.NOT_FOUND
            result = LcdResult(
                status=status, message=frogs.display_message(verdict, audience), lines=lines
            )
    return _keeping(replace(result, source=source), verdict)


def verdict_of(result: object) -> Verdict:
    """What a result was made from, which is what is drawn."""
    if not (isinstance(result, Result) and "_verdict" in vars(result)):
        raise BadInputError("Only a result that tokivision returned, unchanged, can be drawn.")
    return vars(result)["_verdict"]


def _keeping(result: ResultT, verdict: Verdict) -> ResultT:
    """The verdict is no field: it stays out of the JSON, and out of a copy that was changed."""
    vars(result)["_verdict"] = verdict
    return result


def event_of(event: GameEvent, source: str | None = None) -> Event:
    from ..text import events  # A typed clock need not wait for it.

    verdict = event.verdict
    # Once a clock is followed, its status is as for a typed one.
    followed = verdict if verdict.outcome is Outcome.IN_DOUBT else replace(verdict, reading=None)
    result = result_of(followed, Audience.COMMAND, source)
    if verdict.outcome is Outcome.HANDS_NEEDED:
        result = replace(result, order=None, labels=None)
    result = replace(result, message=events.event_message(event), slots=_slots(verdict.reading))
    name, seconds = cast("EventName", event.name), round(event.seconds, 3)
    return Event(name, event.frame, _keeping(result, verdict), event.removed, seconds, event.clock)


def _clock_result(verdict: ClockVerdict, audience: Audience) -> ClockResult:
    position, reading, found = verdict.position, verdict.reading, verdict.all_orders
    # Scripts rely on a typed clock that needs its hands being `solved`, with the first of its
    # orders, and on a picture of one being `unsure`.
    status = _STATUSES.get(verdict.outcome, Status.UNSURE if reading else Status.SOLVED)
    order = verdict.orders[0] if status is Status.SOLVED else None
    lost_whatever_the_hands = verdict.outcome is Outcome.LOST and position.hands_unknown
    return ClockResult(
        status=status,
        message=clock.clock_message(verdict, audience),
        digits=position.digits,
        order=order,
        labels=None if order is None else tuple(verdict.labels[slot] for slot in order),
        slot_labels=verdict.labels,
        slots=_slots(reading),
        hands=position.hands,
        doubtful=reading and reading.doubtful,
        cause=cast("Cause | None", reading and reading.cause),
        guessed=verdict.guessed or None,
        winning_next=verdict.winning_next or (() if lost_whatever_the_hands else None),
        solutions=found and found.items,
        solutions_complete=found and not found.stopped_by,
        explanation=_explanation(verdict),
    )


def _slots(reading: "ClockReading | None") -> tuple[Slot, ...] | None:
    if not reading:
        return None
    return tuple(
        Slot(round(x, 1), round(y, 1), round(slot.confidence, 3))
        for (x, y), slot in zip(reading.ring.centres().tolist(), reading.slots, strict=True)
    )


def _explanation(verdict: ClockVerdict) -> tuple[str, ...] | None:
    if not verdict.explanation:
        return None
    from ..text.explain import explanation  # It is slow to load, and seldom wanted.

    return tuple(explanation(verdict))
