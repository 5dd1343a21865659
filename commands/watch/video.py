"""The loop over a source's frames, and its pace."""

import time
from contextlib import closing

import numpy as np

from ...i18n import N_
from ...sources.blanks import Blanks, blank_advice
from ...sources.frames import Frame, Source
from ...text.events import LOOKING
from .. import terminal
from .session import NO_PICTURE, Session

# While no clock shows, a live source is left alone until the process has used only this share of a
# core.
_IDLE_SHARE = 0.2
# It is left for at most this many seconds, which a player does not notice.
_LONGEST_REST = 0.8
# After this many seconds without a frame, the last one is no longer taken for the present.
_STALE_SECONDS = 1.5


def watch_video(source: Source, session: Session, *, may_rest: bool = True) -> None:
    """Until the source ends or the player quits."""
    pace, blanks = _Pace(source, session, may_rest), Blanks()
    last, stale_at = NO_PICTURE, time.monotonic() + _STALE_SECONDS
    with closing(source.frames(pace.wants)) as frames:
        for frame in frames:
            if frame:
                pace.take(frame.seconds - last.seconds)
                if blanks.just_became_lasting(frame) and source.live:
                    terminal.warn(blank_advice(source))
                session.see(frame, N_("Blank frames") if blanks.lasting else LOOKING)
                last = frame
            elif time.monotonic() > stale_at:
                black = Frame(np.zeros_like(last.image), last.number, last.seconds + pace.waited)
                session.see(black, N_("No signal"))
                stale_at = time.monotonic() + _STALE_SECONDS
            session.obey()
            if session.quit:
                return
            # Only waiting counts. A slow window, or saving a report, is no lost signal.
            stale_at = time.monotonic() + _STALE_SECONDS if frame else stale_at
    if blanks.always:
        terminal.warn("{name}: {message}", name=source.name, message=blank_advice(source))
    elif not session.saw_clock:
        terminal.warn("No clock was found in {source}.", source=source.name)


class _Pace:
    """Decides which frames are worth their cost, and plays a video at its own speed."""

    def __init__(self, source: Source, session: Session, may_rest: bool) -> None:
        self._follower = session.follower
        self._rests = source.live and may_rest
        self._plays = not source.live and any(each.has_viewer for each in session.outlets)
        self._every_frame = any(each.shows_video for each in session.outlets)
        self._taken, self._cpu = time.monotonic(), time.process_time()

    @property
    def waited(self) -> float:
        """The seconds since the last frame."""
        return time.monotonic() - self._taken

    def wants(self, seconds: float) -> bool:
        if self._rests and self._follower.tracker.idle:
            rest = (time.process_time() - self._cpu) / _IDLE_SHARE
            if self.waited < min(rest, _LONGEST_REST):
                return False
        return self._every_frame or self._follower.is_due(seconds)

    def take(self, gap: float) -> None:
        """For a frame that comes `gap` seconds after the last."""
        if self._plays:
            time.sleep(max(min(gap, _LONGEST_REST) - self.waited, 0))
        self._taken, self._cpu = time.monotonic(), time.process_time()
