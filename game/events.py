"""What a change to a game that is being followed is reported as."""

from .game import Game
from .history import begins_with, shared_start
from .verdicts import GameEvent, Outcome


def events(before: Game | None, after: Game, frame: int) -> list[GameEvent]:
    """Neither game is in doubt or has a question. With no `before`, the clock is new."""
    if not before or before.corrections != after.corrections:
        return _with_ending(GameEvent("clock", frame, after.now))
    if before.account.hands != after.account.hands:
        return _with_ending(GameEvent("hands", frame, after.now))
    kept, found = shared_start(before.moves, after.moves), []
    if not begins_with(after.moves, before.moves):
        # No event takes a move back, so the clock is given again as it was before that move.
        found = _with_ending(GameEvent("clock", frame, after.verdict_at(kept)))
    for step in range(kept, after.made):
        earlier, verdict, slot = (
            after.verdict_at(step),
            after.verdict_at(step + 1),
            after.moves[step],
        )
        replanned = bool(earlier.order and earlier.order[0] != slot and verdict.order)
        move = GameEvent("move", frame, verdict, slot, replanned)
        found += [move] if earlier.outcome is Outcome.LOST else _with_ending(move)
    return found


def _with_ending(event: GameEvent) -> list[GameEvent]:
    if event.verdict.outcome is Outcome.LOST:
        return [event, GameEvent("stuck", event.frame, event.verdict)]
    if event.verdict.position.is_won:
        return [event, GameEvent("cleared", event.frame, event.verdict)]
    return [event]
