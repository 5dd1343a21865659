"""One clock that has been read, followed from frame to frame."""

from dataclasses import replace

import numpy as np

from ....solver.rules import Position
from ...arrays import Array, Image
from ..reading import ClockReading
from .align import Aligner
from .compare import Baseline, Observation
from .moves import STRONGEST_TRACE, Referee
from .sightings import is_another_clock

# A frame with less than this share of the usual crispness is not weighed. A blur of a sixtieth of
# the picture's height leaves less.
_LEGIBLE = 0.55
# One with less than this share is a poor picture to keep. Half of that blur leaves less.
_SHARP = 0.68
# A frame with less than this share of the usual exposure is dimmed, or has a menu over the hole.
_LEAST_EXPOSURE = 0.4
# Below this share, which is seven stops down, its digits are lost even if it shows a hand.
_DARKEST = 0.1
# The HUD may drift over one disc. More are covered by a menu.
_MOST_COVERED = 1
# Cleared slots with this much ink on average have their discs back, since no trace is as strong.
_REFILLED = 0.6
# How far each look moves the drawn ring. Less is steadier, and trails the camera more.
_STEADYING = 0.7


class Lock:
    def __init__(self, reading: ClockReading, image: Image) -> None:
        self.ring = reading.ring
        """Where the clock last was, steadied for drawing."""
        self._reading = reading
        self._aligner = Aligner(image, reading.ring.to_image)
        self._baseline = Baseline(self._aligner.latest, reading)
        self._usual = self._baseline.compare(self._aligner.latest)
        """The look that later ones are dimmer or softer than."""
        self._seen: Observation | None = self._usual
        self._referee = Referee(Position(reading.digits, reading.hands))
        self._played: tuple[int, ...] = ()
        self._trusted = np.array([slot.is_trusted for slot in reading.slots])

    @property
    def position(self) -> Position:
        return self._referee.position

    @property
    def is_found(self) -> bool:
        """Whether the latest look found the floor, however poor the picture."""
        return self._seen is not None

    @property
    def is_in_view(self) -> bool:
        """Whether the latest look was a sharp picture of the whole clock."""
        if self._is_dark or not (seen := self._seen_if(_SHARP)):
            return False
        return bool((seen.covered[self._live] > 0.5).sum() <= _MOST_COVERED)

    @property
    def is_legible(self) -> bool:
        return self._seen_if(_LEGIBLE) is not None

    @property
    def is_explained(self) -> bool:
        """Whether the latest look shows the position."""
        return self.is_legible and self._referee.explained

    @property
    def shows_something_else(self) -> bool:
        """Whether the latest look is neither this position nor one that moves could lead to.

        Moves only take discs away. So that is a new disc, the old ones back, or no clock at all.
        """
        if self._is_dark or not (seen := self._seen):
            return True
        is_refilled = seen.ink[~self._live].sum() > _REFILLED * (~self._live).sum()
        is_hidden = (seen.covered > 0.5).sum() > _MOST_COVERED
        return bool(is_refilled or is_hidden or (seen.strange * self._trusted > 0.5).any())

    def is_another(self, reading: ClockReading) -> bool:
        """Whether a search has found another clock, or this one dealt afresh."""
        is_restarted = reading.is_new_deal and not self._shows_traces
        return is_restarted or is_another_clock(reading, self._reading)

    def look(self, image: Image, near: Array | None = None) -> None:
        """Find the clock in a frame: `near` a floor that a search found, or where it last was."""
        found = self._aligner.find(image, near)
        if found:
            share = _STEADYING if self._seen else 1
            to_image = (1 - share) * self.ring.to_image + share * found.floor
            self.ring = replace(self.ring, to_image=to_image)
        self._seen = self._baseline.compare(found) if found else None

    def moves(self, seconds: float) -> tuple[int, ...]:
        """The moves that the latest look puts beyond doubt. They are played."""
        if not (seen := self._seen_if(_LEGIBLE)):
            self._referee.interrupt()
            return ()
        if moves := self._referee.weigh(seen, seconds):
            self._aligner.remember()
            self._usual = seen
            self._played += moves
        return moves

    def assume(self, position: Position) -> None:
        self._referee.assume(position)

    def correct(self, digits: tuple[int | None, ...]) -> None:
        self.assume(Position(digits, self._reading.hands).after(*self._played))

    def accept_picture(self) -> None:
        """The latest look could be read, so the camera is softer or darker, and it is no pause."""
        self._usual = self._seen or self._usual

    @property
    def _shows_traces(self) -> bool:
        """Whether the cleared slots, if there are any, still look cleared.

        A search takes a whole ring of traces for a new deal when the hands are on A.
        """
        cleared, seen = ~self._live, self._seen
        if not (seen and cleared.any()):
            return not cleared.any()
        return bool(seen.ink[cleared].mean() * max(seen.exposure, 1) < STRONGEST_TRACE)

    @property
    def _is_dark(self) -> bool:
        return not self._seen or self._seen.exposure < _LEAST_EXPOSURE * self._usual.exposure

    @property
    def _live(self) -> Array:
        return np.array([bool(digit) for digit in self.position.digits])

    def _seen_if(self, crispness: float) -> Observation | None:
        """The latest look, unless it is too dark, mostly illegible, or not this share as crisp."""
        seen = self._seen
        if not seen or seen.exposure < _DARKEST * self._usual.exposure:
            return None
        if np.mean(seen.legible > 0.5) <= 0.5 or (self._is_dark and seen.hands.max() < 0.5):
            return None
        return seen if seen.crispness >= crispness * self._usual.crispness else None
