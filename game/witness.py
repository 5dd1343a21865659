"""The camera's side of a game's history: it writes down what the tracker reports.

The tracker never hears of a move that the player entered. It is given only corrected digits.
"""

from ..solver.clock import Order
from ..vision.clock.video.track import Change, HandsFound, Moved, Tracker
from .game import Game

Digits = tuple[int | None, ...]


class Witness:
    """For one clock, from when the tracker locked on to it with these digits."""

    def __init__(self, tracker: Tracker, digits: Digits) -> None:
        self._tracker, self._digits = tracker, digits
        self._moves: Order = ()
        self._is_sure = False

    def after_frame(self, game: Game, change: Change | None, seconds: float) -> Game:
        """The game with what the tracker made of a frame that it looked at."""
        self._is_sure = self._tracker.is_sure
        match change:
            case Moved(slots, undone):
                self._moves = self._moves[: len(self._moves) - undone] + slots
                game = game.observe(self._moves, self._digits, is_sure=self._is_sure)
            case HandsFound(hands):
                game = game.with_hands(hands)
        return self.after_tap(game.waver(self._tracker.histories))

    def after_tap(self, game: Game) -> Game:
        """The game without whatever the latest frame contradicts."""
        if self._tracker.ring:
            game = game.stop_looking()
        if self._is_sure:
            game = game.observe(self._moves, self._digits, is_sure=True)
        if not game.in_doubt:
            self._follow_with(game.start.position.digits)
        return game

    def _follow_with(self, digits: Digits) -> None:
        if digits != self._digits:
            self._digits, self._is_sure = digits, False
            self._tracker.correct(digits)
