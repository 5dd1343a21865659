"""The desktop as a source."""

import os
import re
import time
from collections.abc import Generator, Iterator
from typing import NamedTuple

import cv2
import mss
import numpy as np
from mss.models import Monitor

from ..errors import UnavailableError
from ..i18n import _, cause_of, ngettext, sentences
from ..vision.arrays import Image
from . import notices
from .frames import POLL_SECONDS, USUAL_RATE, Frame, Wanted

# mss lists the monitors once, and a game may change the resolution, so it is opened this often.
_SECONDS_OPEN = 5.0
# A window that has been moved or hidden may take this many seconds to fade from the screen.
_FADES = 1.0


class Box(NamedTuple):
    """A square, in a frame's pixels."""

    left: int
    top: int
    side: int


class Screen:
    """The monitor of that number, from 1."""

    live = True
    rate = USUAL_RATE

    def __init__(self, number: int) -> None:
        self.name, self._number = f"screen:{number}", number
        self.area: Monitor = {}
        """Where the monitor is on the desktop. It is known from the first frame on."""
        self._ignored: Box | None = None
        self._left_at: dict[Box, float] = {}

    def ignore(self, box: Box | None) -> None:
        """Black out the guide's own window from now on, so that it is never read as the game."""
        if self._ignored and box != self._ignored:
            self._left_at[self._ignored] = time.monotonic()
        self._ignored = box

    def frames(self, wanted: Wanted) -> Generator[Frame | None]:
        start, number, interrupted = time.monotonic(), -1, False
        while True:
            try:
                for desktop in self._desktops():
                    seconds = time.monotonic() - start
                    frame = None
                    if (tick := int(seconds * self.rate)) > number and wanted(seconds):
                        frame = Frame(self._grab(desktop), tick, seconds)
                        number, interrupted = tick, False
                    else:
                        time.sleep(1 / self.rate - seconds % (1 / self.rate))
                    yield frame
            except (mss.ScreenShotError, OSError) as error:
                if number < 0:
                    fault = _("The screen cannot be captured: {cause}.", cause=cause_of(error))
                    advice = capture_advice() if _on_wayland() else None
                    raise UnavailableError(sentences(fault, advice)) from error
                if not interrupted:
                    notices.warn(_("The screen cannot be captured now. Is it locked? Waiting."))
                interrupted = True
                time.sleep(POLL_SECONDS)
                yield None

    def _desktops(self) -> Iterator[mss.MSS]:
        """The open desktop, again and again, until it is time to open it afresh."""
        until = time.monotonic() + _SECONDS_OPEN
        with mss.MSS() as desktop:
            # The first entry is all the monitors together.
            if self._number >= len(desktop.monitors):
                there = ngettext("{count} monitor", "{count} monitors", len(desktop.monitors) - 1)
                raise mss.ScreenShotError(
                    _("there is no {name}, only {there}", name=self.name, there=there)
                )
            if (area := desktop.monitors[self._number]) != self.area:
                self.area, mode = area, f"{area['width']}x{area['height']}"
                notices.warn("Watching {name}: {mode}.", name=self.name, mode=mode)
            while time.monotonic() < until:
                yield desktop

    def _grab(self, desktop: mss.MSS) -> Image:
        image = cv2.cvtColor(np.asarray(desktop.grab(self.area)), cv2.COLOR_BGRA2BGR)
        fading = [box for box, at in self._left_at.items() if time.monotonic() - at < _FADES]
        for left, top, side in filter(None, [self._ignored, *fading]):
            image[top : top + side, left : left + side] = 0
        return image


def capture_advice() -> str:
    """What to do when the game cannot be seen on the screen."""
    if _on_wayland():
        cause = _("Wayland does not let other programs see the screen.")
    else:
        cause = _("A game in exclusive full screen cannot be seen. Try a borderless window.")
    remedy = _(
        "Screenshots always work: run `tokivision watch steam`, or give `watch` the folder of your"
        " screenshots, and take one of each clock."
    )
    return sentences(cause, remedy)


def _on_wayland() -> bool:
    session = os.environ.get("XDG_SESSION_TYPE")
    return session == "wayland" or bool(os.environ.get("WAYLAND_DISPLAY"))


def named_screen(name: str) -> Screen | None:
    """For `screen` or `screen:2`. Anything else gives None."""
    match = re.fullmatch(r"screen(?::([1-9]\d?))?", name.strip(), re.IGNORECASE)
    return match and Screen(int(match[1] or _primary_number()))


def _primary_number() -> int:
    try:
        with mss.MSS() as desktop:
            return desktop.monitors.index(desktop.primary_monitor, 1)
    except (mss.ScreenShotError, OSError):
        return 1  # The first grab fails in the same way, and says why.
