"""From the frames of a live game to its events, and to the game that should be showing.

A game, once found, is kept until another clock is. A pause, a menu or a frame that cannot be read
only stops the following, and the player can then look ahead through the order.
"""

from dataclasses import dataclass
from typing import NamedTuple

from ..errors import BadInputError
from ..i18n import _
from ..parse.changes import Change
from ..parse.corrections import NO_CORRECTIONS
from ..vision.arrays import Image
from ..vision.clock.identity import is_another_clock
from ..vision.clock.reading import ClockReading, Ring
from ..vision.clock.video.track import InDoubt, Locked, Tracker
from .game import Game
from .picture import recounted
from .reading import decide_reading
from .rift import Rift
from .verdicts import GameEvent
from .witness import Witness

# A cleared clock stays up for this many seconds once it is out of sight.
_CLEARED_STAYS = 3


@dataclass(frozen=True, eq=False)
class Snapshot:
    """A frame, and where the clock is in it."""

    image: Image
    ring: Ring


class _Read(NamedTuple):
    """A game, with the frame that its opening was read from."""

    game: Game
    image: Image

    @property
    def reading(self) -> ClockReading:
        reading = self.game.account.opening
        assert isinstance(reading, ClockReading)
        return reading


# All that Reread forgets, which is kept for Undo until another clock is read.
_SetAside = tuple[Tracker, Witness | None, _Read | None, _Read | None, Snapshot | None]


class Follower:
    """Give it frames in order. It keeps some of them, so they must not be drawn on afterwards."""

    def __init__(self, *, shortest: bool = False, labels: str | None = None) -> None:
        self._shortest, self._labels, self._followed_at = shortest, labels, 0.0
        self.rift = Rift()
        self._forget()

    @property
    def game(self) -> Game | None:
        """What to show: a clock in doubt, or else the game that is being followed."""
        read = self._doubted or self._followed
        return read and read.game

    @property
    def latest_game(self) -> Game | None:
        """That game or, once it has been taken down, the last one that was followed."""
        return self.game or (self.rift.clocks[-1].game if self.rift.clocks else None)

    @property
    def can_undo_reread(self) -> bool:
        return not self.game and self._set_aside is not None

    @property
    def clock_number(self) -> int | None:
        """That game's place in the rift, from 1. None while there is none, or it is in doubt."""
        return len(self.rift.clocks) if self.game and not self.game.in_doubt else None

    @property
    def ring(self) -> Ring | None:
        """Where that game's clock is in the latest frame. None while it is out of sight."""
        return self.tracker.newcomer if self._doubted else self.tracker.ring

    @property
    def snapshot(self) -> Snapshot | None:
        """The last sharp picture of that clock."""
        if self._doubted:
            return Snapshot(self._doubted.image, self._doubted.reading.ring)
        return self._followed and self._sharpest

    @property
    def stopped(self) -> bool:
        """True while the clock is out of sight, with a doubt to settle or an order to play."""
        if self.ring or not (game := self.game):
            return False
        return bool(game.in_doubt or game.question or any(game.now.orders))

    def is_due(self, seconds: float) -> bool:
        """Whether a frame at this time would be looked at. Others need not be converted."""
        return self.tracker.is_due(seconds)

    def see(self, image: Image, frame: int, seconds: float) -> list[GameEvent]:
        """`frame` is the number that events will carry, and `seconds` the frame's time."""
        tracker, rift, found = self.tracker, self.rift, []
        rift.frame, rift.seconds = frame, seconds
        is_due, change = tracker.is_due(seconds), tracker.feed(image, seconds)
        # A clock whose picture is not yet explained may be lost again, so it is not told as back.
        is_certain = change or tracker.saw_sharply or not tracker.ring
        if is_due and is_certain and self._followed and not isinstance(change, Locked):
            found += rift.sight(tracker.ring)
        match change:
            case Locked(reading):
                found += self._begin(self._read(reading, image), Witness(tracker, reading.digits))
            case InDoubt(reading) if self._improves_on_the_doubt(reading):
                self._doubted = self._read(reading, image)
        if is_due and self._followed and self._witness:
            found += self._update(self._witness.after_frame(self._followed.game, change, seconds))
        if tracker.ring and tracker.saw_sharply:
            self._sharpest, self._followed_at = Snapshot(image, tracker.ring), seconds
        self._forget_what_is_over(seconds)
        return found + rift.doubt(self.game if self.game and self.game.in_doubt else None)

    def adopt(
        self, image: Image, reading: ClockReading | None, frame: int, seconds: float = 0
    ) -> list[GameEvent]:
        """Start from one picture, such as a screenshot, and not from frames that agree."""
        self._forget()
        self.rift.frame, self.rift.seconds = frame, seconds
        return self._settle(self._read(reading, image)) if reading else []

    def change(self, change: Change) -> list[GameEvent]:
        """Do what the player asks."""
        if change.again:
            before = self.tracker, self._witness, self._followed, self._doubted, self._sharpest
            before = before if self.game else self._set_aside
            self._forget()
            self._set_aside = before
        if change.shortest is not None:
            self._shortest = change.shortest
        if not (read := self._doubted or self._followed):
            return self._change_without_a_game(change)
        game = read.game.with_shortest(self._shortest)
        if count := change.corrections.count:
            game = recounted(game, read.image, count)
        game = game.changed(change)
        if change.steps or change.at is not None:
            game = game.preview(change.step_from(game.at))
        is_same_reading = game.account.opening is read.game.account.opening
        if is_same_reading and self._witness and not self._doubted:
            return self._update(self._witness.after_tap(game))
        return self._settle(read._replace(game=game))

    def _change_without_a_game(self, change: Change) -> list[GameEvent]:
        if change.corrections != NO_CORRECTIONS:
            raise BadInputError(_("No clock has been read, so there is nothing to correct."))
        if change.undo and (before := self._set_aside):
            self.tracker, self._witness, self._followed, self._doubted, self._sharpest = before
            self._set_aside = None
        return []

    def _forget(self) -> None:
        self.tracker = Tracker(lambda reading: decide_reading(reading).reading or reading)
        self._witness: Witness | None = None
        self._followed: _Read | None = None
        self._doubted: _Read | None = None
        self._sharpest: Snapshot | None = None
        self._set_aside: _SetAside | None = None

    def _read(self, reading: ClockReading, image: Image) -> _Read:
        return _Read(Game.begin(reading, shortest=self._shortest, labels=self._labels), image)

    def _update(self, game: Game) -> list[GameEvent]:
        game = game.with_shortest(self._shortest)
        if not self._followed or game is self._followed.game:
            return []
        self._followed = self._followed._replace(game=game)
        return self.rift.update(game)

    def _settle(self, read: _Read) -> list[GameEvent]:
        """Follow this clock if it is beyond doubt, and otherwise show its doubts."""
        if read.game.in_doubt or not (reading := read.game.start.reading):
            self._doubted = read
            return []
        self.tracker.lock_on(reading, read.image)
        return self._begin(read, Witness(self.tracker, reading.digits))

    def _begin(self, read: _Read, witness: Witness) -> list[GameEvent]:
        self._followed, self._witness, self._doubted, self._set_aside = read, witness, None, None
        self._sharpest = Snapshot(read.image, read.reading.ring)
        return self.rift.begin(read.game, self.tracker.ring or read.reading.ring)

    def _improves_on_the_doubt(self, reading: ClockReading) -> bool:
        """Whether a doubtful reading should replace the one that the player may be correcting."""
        if not (shown := self._doubted) or is_another_clock(reading, shown.reading):
            return True
        as_good = reading.is_placed and len(reading.doubtful) <= len(shown.reading.doubtful)
        return shown.game.corrections == NO_CORRECTIONS and (as_good or not shown.reading.is_placed)

    def _forget_what_is_over(self, seconds: float) -> None:
        tracker, doubted = self.tracker, self._doubted
        # A doubt outlasts a pause, unless the old game is back or there is no ring to show.
        if (
            doubted
            and not tracker.newcomer
            and doubted.game.corrections == NO_CORRECTIONS
            and (tracker.saw_sharply or not doubted.reading.is_placed)
        ):
            self._doubted = None
        # A win that the player entered may be a mistake, so it stays up to be undone.
        game = self._followed and self._followed.game
        is_won = game and game.seen == game.made and game.is_won
        if is_won and seconds - self._followed_at > _CLEARED_STAYS:
            self._followed = None
