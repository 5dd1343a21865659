"""The clocks of one sitting: their numbers, how each ended, and whether it is in sight."""

import math
from dataclasses import dataclass, replace

from ..vision.clock.identity import is_another_clock
from ..vision.clock.reading import Ring
from .events import events
from .game import Game
from .verdicts import Asking, GameEvent, Outcome

# A doubt is told of once it has lasted this many seconds. A clock that is being uncovered is often
# in doubt for less.
_DOUBT_STAYS = 0.5


@dataclass
class PlayedClock:
    game: Game
    ring: Ring
    """Where it was last seen."""
    began: float
    last_seen: float
    """In seconds, as `began` is. It stands still once the game is over."""
    abandoned: bool = False
    out_of_sight: bool = False
    announced: Game | None = None
    """The game as it was when the events last gave its moves."""

    @property
    def ending(self) -> str | None:
        """The name of the event that ended it."""
        if self.game.is_won:
            return "cleared"
        if self.game.now.outcome is Outcome.LOST:
            return "stuck"
        return "abandoned" if self.abandoned else None


class Rift:
    """Its events carry `frame` and `seconds`, which the follower keeps up to date."""

    def __init__(self) -> None:
        self.clocks: list[PlayedClock] = []
        self.frame, self.seconds = 0, 0.0
        self._unsure_at: float | None = None

    def begin(self, game: Game, ring: Ring) -> list[GameEvent]:
        """A clock that is read again or corrected keeps its number."""
        last, found = self.clocks[-1] if self.clocks else None, []
        if last and not _replaces(game, last.game):
            last.ring, last.announced = ring, None
            return self.update(game)
        if last and not last.ending:
            last.abandoned, found = True, self._notice("abandoned")
        self.clocks.append(PlayedClock(game, ring, self.seconds, self.seconds))
        return found + self.update(game)

    def update(self, game: Game) -> list[GameEvent]:
        """The events that lead to this game of the last clock."""
        clock = self.clocks[-1]
        before, clock.game = clock.game, game
        if game.in_doubt:
            return []
        is_new = before is game or _subject(game) != _subject(before)
        unsure = self._notice("unsure") if game.question and is_new else []
        # A doubt or a correction in between calls for the whole clock again.
        is_fresh = before is game or before.in_doubt or before.corrections != game.corrections
        if game.question and game.question.about is not Asking.SHAKY_LOSS:
            return self._notice("clock") * is_fresh + unsure
        found = events(None if is_fresh else clock.announced, game, self.frame)
        clock.announced = game
        if before.question and not (game.question or found):
            return self._notice("resumed")
        return [*map(self._placed, found), *unsure]

    def sight(self, ring: Ring | None) -> list[GameEvent]:
        """Where the last clock is now, if it can be followed."""
        clock = self.clocks[-1]
        clock.ring = ring or clock.ring
        if clock.ending:
            return []
        clock.last_seen = self.seconds if ring else clock.last_seen
        if clock.out_of_sight == (ring is None):
            return []
        clock.out_of_sight = ring is None
        return self._notice("resumed" if ring else "stopped")

    def doubt(self, game: Game | None) -> list[GameEvent]:
        """The clock that is in doubt now, if any. It has no number until it is settled."""
        if not game or self._unsure_at is None:
            self._unsure_at = game and self.seconds + _DOUBT_STAYS
            return []
        if self.seconds < self._unsure_at:
            return []
        self._unsure_at = math.inf
        return [GameEvent("unsure", self.frame, game.start, seconds=self.seconds)]

    def _notice(self, name: str) -> list[GameEvent]:
        return [self._placed(GameEvent(name, self.frame, self.clocks[-1].game.now))]

    def _placed(self, event: GameEvent) -> GameEvent:
        reading = (read := event.verdict.reading) and replace(read, ring=self.clocks[-1].ring)
        verdict = replace(event.verdict, reading=reading)
        return replace(event, verdict=verdict, seconds=self.seconds, clock=len(self.clocks))


def _subject(game: Game) -> object:
    """What its question is about. Playing on in a game that may be lost raises no new one."""
    return game.question and (game.question.about, game.question.slots, game.question.runs)


def _replaces(new: Game, old: Game) -> bool:
    """Whether it is another clock, or another attempt at the same one."""
    seen, known = new.start.reading, old.start.reading
    if new.opening is old.opening or not (seen and known):
        return False
    is_retry = old.is_won or (old.seen > 0 and all(seen.digits))
    return is_retry or is_another_clock(seen, known)
