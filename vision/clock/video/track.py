"""Follow a game through its frames: a state machine that needs no camera and no solver.

It searches whole frames until a few agree on a clock, and locks on to that. A filter then follows
it. It searches again when it is at a loss, and keeps the game until it has plainly found another.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

from ....solver.rules import Position
from ...arrays import Image
from ...blank import is_blank
from ...doubts import Kind
from ..checks import checked
from ..identity import Bystanders, is_another_clock
from ..read import find_clocks
from ..reading import ClockReading, Ring
from ..trace import Attempt
from .filter import Moves
from .lock import Lock
from .sightings import Sightings

# A locked clock is observed every so many seconds. This and the next two are each a little under a
# whole number of frames at 30 a second.
_FOLLOWING = 0.09
# A search for a clock is made every so many seconds.
_SEARCHING = 0.19
# A clock that has just been sighted is observed every so many seconds.
_CONFIRMING = 0.06
# Following has stopped after this many seconds with no sharp frame.
_GLITCH = 0.4
# It has also stopped after this many with hands that no move explains. They swing in less.
_SWING = 2.5
# A clock that fills the picture would be checked for a rival every so many seconds, and a smaller
# one is checked as much more often as it is smaller.
_RIVALS = 10.0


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

    slots: Moves
    undone: int = 0
    """How many of the moves that were reported before were wrong. These come in their place."""


Change = Locked | InDoubt | HandsFound | Moved


class Tracker:
    """Feed it frames in order. `check` raises the doubts that keep a reading from being locked."""

    def __init__(self, check: Callable[[ClockReading], ClockReading] = checked) -> None:
        self._check = check
        self._lock: Lock | None = None
        self._sightings, self._bystanders = Sightings(check), Bystanders()
        self._now = self._looked = self._searched = self._sharp = self._explained = -math.inf

    @property
    def ring(self) -> Ring | None:
        """Where the locked clock is. None while a move would not be seen."""
        return self._lock.ring if self._lock and self._following else None

    @property
    def saw_sharply(self) -> bool:
        """Whether the latest frame was looked at, and is a good picture of the locked clock."""
        return self._sharp == self._explained == self._now and not self.newcomer

    @property
    def is_sure(self) -> bool:
        """Whether the latest frame shows the position after the moves that were reported."""
        lock = self._lock
        return bool(lock and lock.is_explained and lock.filter.is_sure and not self.newcomer)

    @property
    def histories(self) -> tuple[Moves, ...]:
        """The runs of further moves between which it cannot choose. Usually there are none."""
        return self._lock.filter.histories if self._lock and self._lock.is_in_view else ()

    @property
    def covered(self) -> tuple[int, ...]:
        """The slots of the locked clock that lay under a cover in the latest frame."""
        return self._lock.covered if self._lock else ()

    @property
    def newcomer(self) -> Ring | None:
        """Where a clock that is not yet locked on to is."""
        return self._sightings.latest and self._sightings.latest.ring

    @property
    def whereabouts(self) -> Ring | None:
        """Where any clock was in the latest frame, even one that cannot be read or followed."""
        return self.newcomer or (self._lock.ring if self._lock and self._lock.seen else None)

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
        return not 0 <= seconds - self._looked < self._wait

    def feed(self, image: Image, seconds: float) -> Change | None:
        """`seconds` is the frame's time, from any origin. Frames may be left out."""
        self._now = seconds
        # Some sources send every other frame black, so the frames after a blank one are tried too.
        may_wait = 0 <= seconds - self._looked < 2 * self._wait
        if not self.is_due(seconds) or (may_wait and is_blank(image)):
            return None
        self._looked = seconds
        if not (lock := self._lock):
            return self._sighted(self._search(image), image)
        lock.see(image, seconds)
        if self._should_search(lock, image) and (change := self._searched_again(lock, image)):
            return change
        if self.newcomer:
            return None
        before, after = lock.filter.moves, lock.commit()
        self._sharp = seconds if lock.is_in_view else self._sharp
        self._explained = seconds if lock.is_explained else self._explained
        kept = max(done for done in range(len(before) + 1) if before[:done] == after[:done])
        return Moved(after[kept:], len(before) - kept) if after != before else None

    def correct(self, digits: tuple[int | None, ...]) -> None:
        """Take these digits for the opening. It goes on from the last move that is still legal."""
        if self._lock:
            self._lock.reopen(replace(self._lock.opening, digits=digits))

    def lock_on(self, reading: ClockReading, image: Image) -> None:
        """Follow the clock that this picture shows."""
        self._lock = Lock(reading, image)
        self._sightings.clear()

    @property
    def _following(self) -> bool:
        return self._looked - self._sharp <= _GLITCH and self._looked - self._explained <= _SWING

    @property
    def _confirming(self) -> bool:
        return bool(self.newcomer) and not self._sightings.lasting

    @property
    def _wait(self) -> float:
        in_sight = self._following or (self._lock and self._lock.is_legible)
        return _CONFIRMING if self._confirming else _FOLLOWING if in_sight else _SEARCHING

    def _is_at_a_loss(self, lock: Lock) -> bool:
        return lock.shows_something_else or not self._following or lock.position.hands_unknown

    def _should_search(self, lock: Lock, image: Image) -> bool:
        wait = _SEARCHING
        if not self.newcomer and not self._is_at_a_loss(lock):
            share = math.pi * lock.ring.size**2 / (image.shape[0] * image.shape[1])
            wait = math.inf if lock.filter.moves else max(_RIVALS * share, wait)
        return self._confirming or not 0 <= self._now - self._searched < wait

    def _search(self, image: Image) -> Attempt | None:
        self._searched = self._now
        lock, attempts = self._lock, find_clocks(image, quick=True)
        in_sight, moved = bool(lock and lock.seen), bool(lock and lock.filter.moves)
        return self._bystanders.choose(attempts, lock and lock.ring, in_sight, moved)

    def _searched_again(self, lock: Lock, image: Image) -> Change | None:
        if not (attempt := self._search(image)):
            return self._sightings.clear()
        reading = attempt.reading
        if lock.is_explained and not reading.ring.is_same_place(lock.ring):
            return self._sighted(attempt, image)
        if not lock.is_explained:
            # The camera may have jumped.
            lock.see(image, self._now, near=reading.ring.to_image)
        # A search takes a whole ring of traces for a new deal, so the lock has to agree.
        is_restarted = reading.is_new_deal and lock.is_refilled
        if self._is_at_a_loss(lock) and (is_restarted or is_another_clock(reading, lock.reading)):
            return self._sighted(attempt, image)
        self._sightings.clear()
        # The network can read through a pause's blur, but that is no picture to follow a game in.
        is_clear = reading.is_settled and reading.hands and reading.flaw is not Kind.BLURRED
        if is_clear and not lock.is_legible and not self._following:
            lock.accept_picture()
        is_joined = lock.position.hands_unknown and reading.digits == lock.opening.digits
        if is_joined and (hands := self._check(reading).hands):
            lock.reopen(Position(reading.digits, hands))
            return HandsFound(hands)
        return None

    def _sighted(self, attempt: Attempt | None, image: Image) -> Change | None:
        if not (agreed := self._sightings.add(attempt, self._now)):
            return None
        if not agreed.is_settled:
            return InDoubt(agreed)
        if self._lock and self._lock.seen and not agreed.ring.is_same_place(self._lock.ring):
            self._bystanders.add(self._lock.reading)
        self.lock_on(agreed, image)
        self._sharp = self._explained = self._now
        return Locked(agreed)
