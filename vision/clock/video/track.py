"""Follow a game through its frames: a state machine that needs no camera and no solver.

It searches whole frames until a few agree on a clock, and locks on to that. From then on only a
legal move, nothing, or a new deal can happen. It searches again only when it cannot account for
what it sees, and keeps the game until it has plainly found another.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass

from ....solver.rules import Position
from ...arrays import Image
from ...doubts import Kind
from ..checks import checked
from ..read import find_clock
from ..reading import ClockReading, Ring
from ..trace import Attempt
from .lock import Lock
from .sightings import Sightings

# A locked clock is looked at every so many seconds. This and the next two are each a little under a
# whole number of frames at 30 a second.
_FOLLOWING = 0.09
# A search for a clock is made every so many seconds.
_SEARCHING = 0.19
# A clock that has just been sighted is looked at every so many seconds.
_CONFIRMING = 0.06
# Following has stopped after this many seconds with no sharp frame.
_GLITCH = 0.4
# It has also stopped after this many with hands that no move explains. They swing in less.
_SWING = 2.5


@dataclass(frozen=True)
class Locked:
    """A new clock, or a game already under way."""

    reading: ClockReading


@dataclass(frozen=True)
class InDoubt:
    """A new clock is showing, and frame after frame has failed to settle it."""

    reading: ClockReading


@dataclass(frozen=True)
class HandsFound:
    """The hands of a game that was joined without them."""

    hands: tuple[int, ...]


@dataclass(frozen=True)
class Moved:
    """Legal moves, in order: more than one if the clock was hidden for a while."""

    slots: tuple[int, ...]
    undone: int = 0
    """How many of the moves that were reported before were wrong. These come in their place."""


Change = Locked | InDoubt | HandsFound | Moved


class Tracker:
    """Feed it frames in order. `check` raises the doubts that keep a reading from being locked."""

    def __init__(self, check: Callable[[ClockReading], ClockReading] = checked) -> None:
        self._check = check
        self._lock: Lock | None = None
        self._sightings = Sightings(check)
        self._now = self._looked = self._searched = self._sharp = self._explained = -math.inf

    @property
    def ring(self) -> Ring | None:
        """Where the locked clock is. None while a move would not be seen."""
        return self._lock.ring if self._lock and self._following else None

    @property
    def saw_sharply(self) -> bool:
        """Whether the latest frame was looked at, and is a good picture of the locked clock."""
        return self._sharp == self._explained == self._now and not self._sightings

    @property
    def is_sure(self) -> bool:
        """Whether the latest frame shows the position after the moves that were reported."""
        return bool(self._lock and self._explained == self._looked and not self._sightings)

    @property
    def histories(self) -> tuple[tuple[int, ...], ...]:
        """The runs of further moves between which it cannot choose. Usually there are none."""
        return ()

    @property
    def newcomer(self) -> Ring | None:
        """Where a clock that is not yet locked on to is."""
        return self._sightings.ring

    @property
    def whereabouts(self) -> Ring | None:
        """Where any clock was at the latest look, even one that cannot be read or followed."""
        return self.newcomer or (self._lock.ring if self._lock and self._lock.is_found else None)

    @property
    def sighting(self) -> ClockReading | None:
        """What has been made out so far of a clock that is not yet locked on to."""
        return self._sightings.reading

    @property
    def idle(self) -> bool:
        """True while there is nothing to follow or to confirm."""
        return not self.ring and not self._confirming

    def is_due(self, seconds: float) -> bool:
        """Whether a frame at this time would be looked at. Others need not even be decoded."""
        in_sight = self._following or (self._lock and self._lock.is_legible)
        wait = _CONFIRMING if self._confirming else _FOLLOWING if in_sight else _SEARCHING
        return not 0 <= seconds - self._looked < wait

    def feed(self, image: Image, seconds: float) -> Change | None:
        """`seconds` is the frame's time, from any origin. Frames may be left out."""
        self._now = seconds
        if not self.is_due(seconds):
            return None
        self._looked = seconds
        if not (lock := self._lock):
            return self._sighted(self._search(image), image)
        lock.look(image)
        if self._should_search(lock) and (change := self._searched_again(lock, image)):
            return change
        if self._sightings:
            return None
        moves = lock.moves(seconds)
        self._sharp = seconds if lock.is_in_view else self._sharp
        self._explained = seconds if lock.is_explained else self._explained
        return Moved(moves) if moves else None

    def assume(self, position: Position) -> None:
        """Follow the locked clock from this position, as when the player corrects a digit."""
        if self._lock:
            self._lock.assume(position)

    def correct(self, digits: tuple[int | None, ...]) -> None:
        """Take the player's word for the digits of the locked clock's opening."""
        if self._lock:
            self._lock.correct(digits)

    def lock_on(self, reading: ClockReading, image: Image) -> None:
        """Follow the clock that this picture shows."""
        self._lock = Lock(reading, image)
        self._sightings.clear()

    @property
    def _following(self) -> bool:
        return self._looked - self._sharp <= _GLITCH and self._looked - self._explained <= _SWING

    @property
    def _confirming(self) -> bool:
        return bool(self._sightings) and not self._sightings.lasting

    def _should_search(self, lock: Lock) -> bool:
        at_a_loss = lock.shows_something_else or not self._following or lock.position.hands_unknown
        rested = not 0 <= self._now - self._searched < _SEARCHING
        return self._confirming or (rested and (at_a_loss or bool(self._sightings)))

    def _search(self, image: Image) -> Attempt | None:
        self._searched = self._now
        return find_clock(image, quick=True)

    def _searched_again(self, lock: Lock, image: Image) -> Change | None:
        attempt = self._search(image)
        reading = attempt and attempt.reading
        if reading and not lock.is_explained:
            # The camera may have jumped.
            lock.look(image, near=reading.ring.to_image)
        if reading and lock.is_another(reading):
            return self._sighted(attempt, image)
        self._sightings.clear()
        if not reading or not reading.hands or reading.digits != lock.position.digits:
            return None
        # The network can read through a pause's blur, but that is no picture to follow a game in.
        if not lock.is_in_view and reading.is_settled and reading.flaw is not Kind.BLURRED:
            lock.accept_picture()
        if lock.position.hands_unknown and (hands := self._check(reading).hands):
            lock.assume(Position(reading.digits, hands))
            return HandsFound(hands)
        return None

    def _sighted(self, attempt: Attempt | None, image: Image) -> Change | None:
        if not (agreed := self._sightings.add(attempt, self._now)):
            return None
        if not agreed.is_settled:
            return InDoubt(agreed)
        self.lock_on(agreed, image)
        self._sharp = self._explained = self._now
        return Locked(agreed)
