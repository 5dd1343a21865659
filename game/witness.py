"""The camera's side of a game's history: it writes down what the tracker reports.

The tracker never hears of a move that the player entered. It is given only corrected digits.
"""

from ..solver.clock import Order
from ..solver.rules import Position
from ..vision.clock.video.track import Change, HandsFound, Moved, Tracker
from .game import Game

Digits = tuple[int | None, ...]

# A disputed digit is suspected once the picture has not fitted for this many seconds. The hands
# swing in less.
_SUSPECTED = 1.2
# The digit that was read is then tried for this many. The tracker needs longer to believe a move
# without its hands, so only the hands can prove that digit.
_TRIED = 0.6


class Witness:
    """For one clock, from when the tracker locked on to it with these digits."""

    def __init__(self, tracker: Tracker, digits: Digits) -> None:
        self._tracker, self._digits = tracker, digits
        self._moves: Order = ()
        self._is_sure = False
        self._fitted_at = self._now = 0.0

    def after_frame(self, game: Game, change: Change | None, seconds: float) -> Game:
        """The game with what the tracker made of a frame that it looked at."""
        tracker = self._tracker
        self._is_sure, self._now = tracker.is_sure, seconds
        if tracker.is_sure or tracker.histories or change or not tracker.ring:
            self._fitted_at = seconds
        match change:
            case Moved(slots, undone):
                self._moves = self._moves[: len(self._moves) - undone] + slots
                game = game.observe(self._moves, self._digits, is_sure=self._is_sure)
            case HandsFound(hands):
                game = game.with_hands(hands)
        return self.after_tap(game.waver(tracker.histories))

    def after_tap(self, game: Game) -> Game:
        """The game without whatever the latest frame contradicts."""
        if self._tracker.ring:
            game = game.without_previews()
        if self._is_sure:
            game = game.observe(self._moves, self._digits, is_sure=True)
        if not game.in_doubt:
            self._follow_with(self._opening_to_try(game))
        return game

    def _opening_to_try(self, game: Game) -> Position:
        """With the player's digits or, for a moment when those do not fit, with the ones read."""
        told = game.start.position
        if not 0 < self._now - self._fitted_at - _SUSPECTED < _TRIED:
            return told
        digits = tuple(map(dict(game.disputed).get, game.start.labels, told.digits))
        as_read = Position(digits, told.hands)
        return as_read if as_read.legal_start(self._moves) == self._moves else told

    def _follow_with(self, opening: Position) -> None:
        if opening.digits != self._digits:
            self._digits, self._is_sure = opening.digits, False
            # The tracker goes back to its last move that is still legal. The game keeps the rest,
            # as a conflict, until the tracker reports again.
            self._moves = Position(opening.digits).legal_start(self._moves)
            self._tracker.correct(opening.digits)
