"""The camera's side of a game's history: it writes down what the tracker reports.

The tracker never hears of a move that the player entered. It is given only corrected digits.
"""

from ..solver.clock import Order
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
            game = game.stop_looking()
        if self._is_sure:
            game = game.observe(self._moves, self._digits, is_sure=True)
        if not game.in_doubt:
            self._follow_with(self._digits_to_try(game))
        return game

    def _digits_to_try(self, game: Game) -> Digits:
        """The player's or, for a moment when those do not fit the picture, the ones read."""
        is_trial = 0 < self._now - self._fitted_at - _SUSPECTED < _TRIED
        read = dict(game.disputed) if is_trial else {}
        return tuple(map(read.get, game.start.labels, game.start.position.digits))

    def _follow_with(self, digits: Digits) -> None:
        if digits != self._digits:
            self._digits, self._is_sure = digits, False
            self._tracker.correct(digits)
