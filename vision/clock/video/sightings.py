"""What several frames of a new clock show together. One frame alone is never believed.

Each slot's tiles are averaged, and the network reads the mean. Grain, moire and sparks fade from
it. Whatever stays, such as the player on a disc, is in the mean as it is in each frame, so it
leaves the same doubt however long it is looked at.
"""

from collections import deque
from collections.abc import Callable

import numpy as np

from ...doubts import Doubt, Kind
from ..reading import ClockReading
from ..slots.read import read_tiles
from ..slots.tiles import Tiles
from ..trace import Attempt

# A slot is settled once it has looked the same for this many seconds.
_STEADY = 0.12
# A game under way takes this many seconds.
_UNDER_WAY = 0.4
# It takes this many if its hands are on A or unseen, since a wipe or a panel looks like that.
_WITHOUT_HANDS = 1.5
# A doubt is worth the player's attention once it has lasted this many seconds.
_LASTING = 1.0
# Frames are averaged over this many seconds.
_REMEMBERED = 1.8
# A poor picture loses the ring now and then. It is gone after this many seconds.
_GONE = 0.35


class Sightings:
    """Recent readings of one ring. `check` adds the doubts that the rules raise."""

    def __init__(self, check: Callable[[ClockReading], ClockReading]) -> None:
        self._check = check
        self._recent: deque[tuple[float, Attempt]] = deque()
        self._began = 0.0
        self._pooled: ClockReading | None = None
        self._changed = np.empty(0)
        """When each slot of the pooled reading last changed. Only later tiles are averaged."""

    @property
    def latest(self) -> ClockReading | None:
        return self._recent[-1][1].reading if self._recent else None

    @property
    def reading(self) -> ClockReading | None:
        """What has been made out so far."""
        return self._pooled or self.latest

    @property
    def lasting(self) -> bool:
        return bool(self._recent) and self._recent[-1][0] - self._began >= _LASTING

    def clear(self) -> None:
        self._recent.clear()
        self._pooled = None

    def add(self, attempt: Attempt | None, seconds: float) -> ClockReading | None:
        """The clock once it is settled, or with its doubts once they have lasted. Else None."""
        if not attempt:
            if self._recent and not 0 <= seconds - self._recent[-1][0] < _GONE:
                self.clear()
            return None
        if not self._recent:
            self._began = seconds
        self._recent.append((seconds, attempt))
        while len(self._recent) > 2 and not 0 <= seconds - self._recent[0][0] <= _REMEMBERED:
            self._recent.popleft()

        latest = attempt.reading
        if not latest.is_placed:
            placed = sum(each.reading.is_placed for _, each in self._recent)
            return latest if self.lasting and 2 * placed <= len(self._recent) else None
        pooled = self._check(self._pool(latest, seconds))
        for slot in np.flatnonzero(seconds - self._changed < _STEADY).tolist():
            pooled = pooled.doubting(slot, Doubt(Kind.UNSTEADY))
        if not pooled.is_settled:
            return pooled if self.lasting else None
        if all(pooled.digits):
            return pooled
        patience = _WITHOUT_HANDS if pooled.hands in (None, (0,)) else _UNDER_WAY
        return pooled if seconds - self._changed.max() >= patience else None

    def _pool(self, latest: ClockReading, seconds: float) -> ClockReading:
        before = self._pooled
        if not before or not _same_slots(latest, before):
            self._pooled, self._changed = latest, np.full(latest.ring.count, seconds)
            return latest
        for index, (now, mean) in enumerate(zip(latest.slots, before.slots, strict=True)):
            if not now.doubt and now.digit != mean.digit:
                self._changed[index] = seconds

        times, alike = zip(
            *(s for s in self._recent if _same_slots(s[1].reading, latest)), strict=True
        )
        counted = np.array(times)[:, None] >= np.minimum(self._changed, seconds)
        weights = (counted / counted.sum(axis=0)).astype(np.float32)
        fields = zip(*(each.tiles for each in alike), strict=True)
        tiles = Tiles(*(np.einsum("fs,fs...->s...", weights, np.array(field)) for field in fields))
        self._pooled = read_tiles(alike[-1].fit, tiles, latest.hands).reading
        return self._pooled


def _same_slots(one: ClockReading, other: ClockReading) -> bool:
    alike = (one.ring.count, one.ring.mirrored) == (other.ring.count, other.ring.mirrored)
    return alike and one.is_placed and other.is_placed
