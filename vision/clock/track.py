"""Follow a game through its frames: a state machine that needs no camera and no solver.

It searches whole frames until a few agree on a clock. From then on it only follows that floor.
When the floor is hidden it keeps the game and searches again, for the same clock or a new one.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

from ..arrays import Image
from .agreement import Game, Newcomer
from .checks import checked
from .fit import Fit
from .follow import Look, follow
from .read import read_clock
from .reading import ClockReading, Ring

# Frames from one look to the next while nothing is changing. A search costs four follows.
_SEARCH_STRIDE, _FOLLOW_STRIDE = 6, 3
# Frames in a row that are searched once something like a clock has come into view.
_EAGER_SEARCHES = 8
# Looks in a row that a glitch may spoil before the clock counts as out of sight.
_GLITCH = 2
# Of the usual crispness. Moves and video noise leave more; a blur that costs a digit leaves less.
_MIN_CRISPNESS = 0.65
# How far each look moves the usual crispness: too slowly for a fade to drag it down.
_ADAPTATION = 0.03
# How far each look moves the drawn ring. Less is steadier, and trails the camera more.
_STEADYING = 0.6


@dataclass(frozen=True)
class Locked:
    """A new clock, or a game already under way."""

    reading: ClockReading


@dataclass(frozen=True)
class InDoubt:
    """A clock is showing, and frame after frame has failed to settle it."""

    reading: ClockReading


@dataclass(frozen=True)
class Removed:
    """Discs have gone: more than one if the picture was hidden for a while."""

    slots: tuple[int, ...]
    hands: tuple[int, ...] | None
    obscured: tuple[int, ...]
    """Slots that cannot be seen, and so may have gone too."""


Change = Locked | InDoubt | Removed


@dataclass(eq=False)
class _Lock:
    game: Game
    fit: Fit
    crispness: float
    misses: int = 0
    """Looks in a row that have not shown the game."""

    def is_crisp(self, look: Look) -> bool:
        return look.crispness >= _MIN_CRISPNESS * self.crispness

    def shown_by(self, look: Look) -> bool:
        """Whether a look is of this game, and clear enough for a bare slot to mean a move."""
        unchanged = look.reading.digits == tuple(self.game.digits)
        return (unchanged or self.is_crisp(look)) and self.game.recognises(look.reading)


class Tracker:
    """Feed it frames in order. `check` raises the doubts that keep a reading from being locked."""

    def __init__(self, check: Callable[[ClockReading], ClockReading] = checked) -> None:
        self.ring: Ring | None = None
        """Where the locked clock is, steadied for drawing. None while it is out of sight."""
        self._check = check
        self._lock: _Lock | None = None
        self._newcomer = Newcomer()
        self._sightings = 0
        self._due = 0

    @property
    def idle(self) -> bool:
        """True while there is nothing to follow or to confirm, so that frames may be skipped."""
        return self.ring is None and not 0 < self._sightings < _EAGER_SEARCHES

    @property
    def sees_newcomer(self) -> bool:
        return self._sightings > 0

    @property
    def hands(self) -> tuple[int, ...] | None:
        return self._lock.game.hands if self._lock else None

    def feed(self, image: Image, frame: int) -> Change | None:
        """`frame` is the image's number. Numbers may be skipped."""
        if frame < self._due:
            return None
        if not (lock := self._lock):
            return self._sighted(read_clock(image), image, frame)
        look = follow(image, lock.fit, lock.game.digits)
        # Discs go one at a time, and in sight. Anything else could be a new clock on the old floor.
        expected = 0 if lock.misses else 1
        if lock.shown_by(look) and len(lock.game.missing(look.reading)) <= expected:
            return self._followed(lock, look, frame)
        return self._sought(lock, look, image, frame)

    def strike(self, slot: int) -> None:
        """Take a disc as gone, where the rules prove what the picture does not show."""
        if self._lock:
            self._lock.game.digits[slot] = None

    def _followed(self, lock: _Lock, look: Look, frame: int) -> Removed | None:
        game, reading = lock.game, look.reading
        lock.fit, lock.misses = look.fit, 0
        lock.crispness += _ADAPTATION * (look.crispness - lock.crispness)
        self.ring = _steadied(self.ring, reading.ring)
        self._forget_newcomer()
        self._due = frame + (1 if game.missing(reading) else _FOLLOW_STRIDE)
        if not (gone := game.weigh(reading)):
            return None
        if not any(game.digits):
            self._lock = self.ring = None
        return Removed(tuple(gone), reading.hands, tuple(game.obscured(reading)))

    def _sought(self, lock: _Lock, look: Look, image: Image, frame: int) -> Change | None:
        """Search a frame in which the locked game is not simply where it was."""
        reading, looks = read_clock(image), [look]
        if reading:
            # The camera may have jumped. With few discs left, only the lock knows their number.
            looks.append(follow(image, _fit_of(reading.ring), lock.game.digits))
        differs = bool(reading and reading.is_placed and lock.game.contradicted_by(reading))
        # A blurred picture loses discs and never gains any, so a full ring needs no crispness.
        dealt = bool(reading and differs and None not in reading.digits)
        if not dealt and (shown := next(filter(lock.shown_by, looks), None)):
            return self._followed(lock, shown, frame)
        lock.game.interrupt()
        lock.misses += 1
        if lock.misses > _GLITCH:
            self.ring = None
        another = dealt or (differs and lock.is_crisp(looks[-1]))
        return self._sighted(reading if another else None, image, frame)

    def _sighted(self, reading: ClockReading | None, image: Image, frame: int) -> Change | None:
        """Take in what a search found, if that is not the locked game."""
        if reading:
            self._sightings += 1
            self._newcomer.add(self._check(reading))
        else:
            self._forget_newcomer()
        self._due = frame + (_SEARCH_STRIDE if self.idle else 1)
        if not (verdict := self._newcomer.verdict()):
            return None
        if not verdict.is_settled:
            self._lock = None
            return InDoubt(verdict)
        look = follow(image, _fit_of(verdict.ring), verdict.digits)
        self._lock = _Lock(Game(verdict), look.fit, look.crispness)
        self.ring = verdict.ring
        self._forget_newcomer()
        return Locked(verdict)

    def _forget_newcomer(self) -> None:
        self._newcomer, self._sightings = Newcomer(), 0


def _fit_of(ring: Ring) -> Fit:
    return Fit(ring.to_image, disc_radius=ring.disc_radius)


def _steadied(drawn: Ring | None, seen: Ring) -> Ring:
    if drawn is None:
        return seen
    return replace(seen, to_image=drawn.to_image + _STEADYING * (seen.to_image - drawn.to_image))
