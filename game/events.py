"""What a change to a game that is being followed is reported as."""

from .game import Game
from .history import begins_with, shared_start
from .verdicts import GameEvent, Outcome


def events(before: Game | None, after: Game, frame: int) -> list[GameEvent]:
    """The moves of both games are known. With no `before`, the clock is new."""
    # The answer to a question about a loss may repeat a correction, and so change none.
    is_answered = before and before.question and not after.question and before.moves == after.moves
    if not before or is_answered or before.corrections != after.corrections:
        return _with_ending(GameEvent("clock", frame, after.now))
    if before.account.hands != after.account.hands:
        return _with_ending(GameEvent("hands", frame, after.now))
    kept, found, earlier = shared_start(before.moves, after.moves), [], before.now
    if not begins_with(after.moves, before.moves):
        # No event takes a move back, so the clock is given again as it was before that move.
        earlier = after.verdict_at(kept)
        found = _with_ending(GameEvent("clock", frame, earlier))
    for step, slot in enumerate(after.moves[kept:], kept + 1):
        verdict = after.verdict_at(step)
        replanned = bool(earlier.order and earlier.order[0] != slot and verdict.order)
        move = GameEvent("move", frame, verdict, slot, replanned)
        found += [move] if earlier.outcome is Outcome.LOST else _with_ending(move)
        earlier = verdict
    return found


def _with_ending(event: GameEvent) -> list[GameEvent]:
    if event.verdict.outcome is Outcome.LOST:
        return [event, GameEvent("stuck", event.frame, event.verdict)]
    if event.verdict.position.is_won:
        return [event, GameEvent("cleared", event.frame, event.verdict)]
    return [event]
