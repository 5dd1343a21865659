"""A follower that keeps the last clock's frames, for a report."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

from ..game.follow import Follower
from ..game.verdicts import GameEvent
from ..parse.changes import Change
from ..vision import picture
from ..vision.arrays import Image
from .archive import MAX_FRAMES, Facts, Report, event_facts, truth_of
from .covers import CoverFinder
from .cutout import cut_out
from .excerpts import Excerpt, cut

# A clock is shrunk to this many pixels, which is still more than the tracker uses.
_LONGEST_SIDE = 640
# A whole frame is shrunk to this many.
_LONGEST_WHOLE_SIDE = 1280
# At this JPEG quality, about a minute of a game fits in a report.
_QUALITY = 80
# The pictures have at most this many bytes, since an issue on GitHub takes a file of 25 MB.
_MOST_BYTES = 24_000_000
# An event follows from the frames of this many seconds before it.
_LEAD_UP = 2.0

Encoder = Callable[[Image], bytes | bytearray]


@dataclass(eq=False)
class _Kept:
    excerpt: Excerpt
    events: list[Facts] = field(default_factory=list)
    mattered: bool = False


def _jpeg(image: Image) -> bytes:
    return picture.encode(image, ".jpg", _QUALITY)


class ClipFollower(Follower):
    """The browser gives its own `encode`, which may return a bytearray and fill it in later."""

    def __init__(
        self,
        *,
        shortest: bool = False,
        labels: str | None = None,
        crop: bool = True,
        encode: Encoder = _jpeg,
    ) -> None:
        super().__init__(shortest=shortest, labels=labels)
        self._crop, self._encode = crop, encode
        self._kept: list[_Kept] = []
        self._sighted_at = 0.0
        self._locked: CoverFinder | None = None
        self._sighted: CoverFinder | None = None

    def see(self, image: Image, frame: int, seconds: float) -> list[GameEvent]:
        if not self.is_due(seconds):
            return super().see(image, frame, seconds)
        if not self.tracker.sighting:
            self._sighted_at = seconds
        newcomer = self.tracker.newcomer
        events = super().see(image, frame, seconds)
        if deal := next((event for event in events if event.name == "clock"), None):
            self._kept = [each for each in self._kept if each.excerpt.seconds >= self._sighted_at]
        excerpt = Excerpt((image.shape[1], image.shape[0]), None, b"", frame, seconds)
        ring = self.tracker.whereabouts
        # A clock that was sighted is remembered for a moment after it has gone.
        if self._crop and ring and ring is not newcomer and (finder := self._finder(image, deal)):
            covers = finder.covers(
                image, ring, () if self.tracker.newcomer else self.tracker.covered
            )
            pixels, box, is_blanked = cut_out(image, ring, covers, _LONGEST_SIDE)
            excerpt = excerpt._replace(box=box, blanked=is_blanked)
        else:
            pixels = cut(image, None, _LONGEST_WHOLE_SIDE)
        self._kept.append(_Kept(excerpt._replace(data=self._encode(pixels))))
        if events:
            self._note(events)
        self._make_room()
        return events

    def change(self, change: Change) -> list[GameEvent]:
        events = super().change(change)
        if any(event.name == "clock" for event in events):
            self._locked = self._sighted or self._locked
        if self._kept and change != Change():
            last = self._kept[-1]
            last.excerpt = last.excerpt._replace(changes=(*last.excerpt.changes, change))
            self._note(events)
        return events

    def report(self, *, whole: bool = False) -> Report | None:
        """A frame with no clock may show anything, so it is left black unless `whole` allows it.

        None where that leaves no picture.
        """
        self._make_room()
        kept = (each.excerpt for each in self._kept)
        excerpts = [
            excerpt if whole or excerpt.box else excerpt._replace(data=b"") for excerpt in kept
        ]
        if not any(excerpt.data for excerpt in excerpts):
            return None
        events = [event for each in self._kept for event in each.events]
        return Report(excerpts, events, truth_of(self.latest_game), labels=self._labels)

    def _finder(self, image: Image, deal: GameEvent | None) -> CoverFinder | None:
        """A clock that is not yet locked on to has no earlier picture to be compared with."""
        tracker = self.tracker
        if deal and deal.verdict.reading:
            self._locked, self._sighted = CoverFinder.of_reading(image, deal.verdict.reading), None
        elif tracker.newcomer and tracker.sighting:
            self._sighted = CoverFinder.of_reading(
                image, replace(tracker.sighting, ring=tracker.newcomer)
            )
            return self._sighted
        return self._locked

    def _note(self, events: list[GameEvent]) -> None:
        last = self._kept[-1]
        last.events += map(event_facts, events)
        for each in self._kept:
            each.mattered |= last.excerpt.seconds - each.excerpt.seconds <= _LEAD_UP

    def _make_room(self) -> None:
        """Frames with no clock go first, and then those that led to nothing, the oldest first."""
        kept = self._kept
        while len(kept) > MAX_FRAMES or sum(len(each.excerpt.data) for each in kept) > _MOST_BYTES:
            kept.remove(min(kept, key=lambda each: (each.mattered, bool(each.excerpt.box))))
