"""One clock that has been read, followed from frame to frame."""

from dataclasses import replace

import numpy as np

from ....solver.rules import Position
from ...arrays import Array, Image
from ..reading import ClockReading
from .align import Aligner
from .filter import Filter, Moves
from .model import fitted_tables
from .observe import Observation, Observer

# A frame is weighed only if it has this share of the usual crispness, which no pause leaves.
_SHARP = 0.68
# It must also have this share of the usual exposure. Less is a fade, or a menu over the hole.
_BRIGHT = 0.4
# Cleared slots with this much ink on average have their discs back, since no trace is as strong.
_REFILLED = 0.75
# Each frame moves the lock's ring this share of the way. Less is steadier, and trails the camera.
_STEADYING = 0.7


def is_legible(seen: Observation, usual: Observation) -> bool:
    is_ours = np.count_nonzero(seen.foreign > 0.5) <= 1
    is_sharp = seen.crispness >= _SHARP * usual.crispness
    return bool(is_ours and is_sharp and seen.exposure >= _BRIGHT * usual.exposure)


class Lock:
    def __init__(self, reading: ClockReading, image: Image) -> None:
        self.reading, self.ring = reading, reading.ring
        self.opening = Position(reading.digits, reading.hands)
        self.filter = Filter(self.opening, fitted_tables())
        self._aligner = Aligner(image, reading.ring.to_image)
        self._observer = Observer(self._aligner.latest, reading)
        self._usual = self._observer.observe(self._aligner.latest)
        self.seen: Observation | None = self._usual
        """The latest frame, if the floor was found in it, however poor the picture."""

    @property
    def position(self) -> Position:
        return self.opening.after(*self.filter.moves)

    @property
    def is_legible(self) -> bool:
        return bool(self.seen and is_legible(self.seen, self._usual))

    @property
    def covered(self) -> tuple[int, ...]:
        return tuple(np.flatnonzero(self.seen.covered > 0.5).tolist()) if self.seen else ()

    @property
    def is_in_view(self) -> bool:
        """Whether the latest frame shows the discs. The HUD may drift over one of them."""
        return self.is_legible and sum(bool(self.position.digits[at]) for at in self.covered) <= 1

    @property
    def is_explained(self) -> bool:
        return self.is_legible and self.filter.is_likely

    @property
    def is_refilled(self) -> bool:
        """Whether the cleared discs are back. A brighter floor can make them measure as traces."""
        gone = [not digit for digit in self.position.digits]
        ink = self.seen.ink * self.seen.exposure if self.seen else np.ones(len(gone))
        return any(gone) and bool(self.filter.is_dealt_again or ink[gone].mean() > _REFILLED)

    @property
    def shows_something_else(self) -> bool:
        """Moves only take discs away, so this is a new disc, the old ones back, or no clock."""
        new = np.flatnonzero(self.seen.foreign > 0.5) if self.seen else ()
        has_new = any(self.reading.slots[slot].is_trusted for slot in new)
        return not self.seen or has_new or len(self.covered) > 1 or self.is_refilled

    def see(self, image: Image, seconds: float, near: Array | None = None) -> None:
        """Weigh a frame. The clock is sought `near` a floor, or else where it last was."""
        if found := self._aligner.find(image, near):
            share = _STEADYING if self.seen else 1
            to_image = (1 - share) * self.ring.to_image + share * found.floor
            self.ring = replace(self.ring, to_image=to_image)
        self.seen = found and self._observer.observe(found)
        if self.seen and self.is_legible:
            self.filter.see(self.seen, seconds)

    def commit(self) -> Moves:
        if self.is_legible and self.filter.commit():
            self._aligner.remember()
            self.accept_picture()
        return self.filter.moves

    def accept_picture(self) -> None:
        """The latest frame could be read, so it is the camera that has grown softer or darker."""
        self._usual = self.seen or self._usual

    def reopen(self, opening: Position) -> None:
        self.opening = opening
        self.filter = Filter(opening, fitted_tables(), opening.legal_start(self.filter.moves))
