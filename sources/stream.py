"""A device or a stream, read by a thread so that the newest frame is always the one handed over."""

import contextvars
import threading
import time
from collections.abc import Callable, Generator
from contextlib import suppress
from dataclasses import dataclass
from queue import Empty, SimpleQueue

import cv2

from ..errors import UnavailableError
from ..i18n import _, sentences
from . import notices
from .frames import POLL_SECONDS, USUAL_RATE, Frame, Wanted, announce_mode

# After this many seconds without a frame, the signal counts as lost.
_SILENCE = 2.0
# A source that has dropped is opened again after this many seconds.
_REOPEN_PAUSE = 0.3
# A grab that takes this many seconds to fail has only timed out: drivers wait 1 s or more.
_TIMED_OUT = 0.5


@dataclass(frozen=True)
class Patience:
    """How long a first frame is waited for, and what to suggest when it does not come."""

    seconds: float
    if_unopened: str
    if_silent: str


class Stream:
    """`connect` may block for ever, as it does on a FIFO with no writer: only the thread waits.

    Once a first frame has come, a lost signal is waited for however long it takes.
    """

    live = True
    rate = USUAL_RATE

    def __init__(
        self,
        name: str,
        connect: Callable[[], cv2.VideoCapture],
        patience: Patience,
        *,
        grab_waits: bool = True,
    ) -> None:
        self.name, self._connect, self._patience = name, connect, patience
        self._grab_waits = grab_waits
        self._handed: SimpleQueue[Frame] = SimpleQueue()
        self._asked, self._closing = threading.Event(), threading.Event()
        self._count, self._began = 0, 0.0
        self._delivered = self._lost = False

    def frames(self, wanted: Wanted) -> Generator[Frame | None]:
        notices.warn("Opening {name}...", name=self.name)
        self._began, in_language = time.monotonic(), contextvars.copy_context().run
        reader = threading.Thread(
            target=in_language, args=[self._keep_reading, wanted], daemon=True
        )
        self._asked.set()
        reader.start()
        try:
            asked = time.monotonic()
            while True:
                try:
                    frame = self._handed.get(timeout=POLL_SECONDS)
                except Empty:
                    self._waited(time.monotonic() - asked, gave_up=not reader.is_alive())
                    yield None
                else:
                    self._delivered, self._lost = True, False
                    yield frame
                    asked = time.monotonic()
                    self._asked.set()
        finally:
            self._closing.set()
            # A thread that comes back from OpenCV while Python is exiting aborts the process.
            reader.join(timeout=1.5)

    def _waited(self, seconds: float, *, gave_up: bool) -> None:
        patience = self._patience
        if gave_up:
            fault = _("Could not open {name}.", name=self.name)
            raise UnavailableError(sentences(fault, _(patience.if_unopened)))
        if not self._delivered and seconds > patience.seconds:
            fault = _(
                "No picture came from {name} in {wait:g} seconds.",
                name=self.name,
                wait=patience.seconds,
            )
            raise UnavailableError(sentences(fault, _(patience.if_silent)))
        if self._delivered and seconds > _SILENCE and not self._lost:
            self._lost = True
            notices.warn(
                "The signal from {name} is lost. Waiting for it to return.", name=self.name
            )

    def _keep_reading(self, wanted: Wanted) -> None:
        ever_opened = False
        while not self._closing.is_set():
            # Some drivers raise, where others return False, as the console is switched on or off.
            with suppress(cv2.error):
                capture = self._connect()
                try:
                    ever_opened |= capture.isOpened()
                    self._read_until_it_drops(capture, wanted)
                finally:
                    capture.release()
            if not ever_opened:
                return
            self._closing.wait(_REOPEN_PAUSE)

    def _read_until_it_drops(self, capture: cv2.VideoCapture, wanted: Wanted) -> None:
        """Every frame is taken from the driver, so that none grows stale, but few are converted.

        A driver that times out is not reopened at once: a slow card would only start over.
        """
        announced, last_frame = False, time.monotonic()
        while not self._closing.is_set():
            began = time.monotonic()
            if began - last_frame > self._patience.seconds:
                return
            if not capture.grab():
                if time.monotonic() - began < _TIMED_OUT:
                    return
                continue
            image, due = None, self._asked.is_set() and wanted(time.monotonic() - self._began)
            if due or not self._grab_waits:
                retrieved, image = capture.retrieve()
                if not retrieved:
                    continue
            last_frame = time.monotonic()
            if due and image is not None:
                if not announced:
                    announce_mode(self.name, image, capture)
                announced = True
                if image.ndim == 2:  # DirectShow gives a grey format one channel.
                    image = cv2.cvtColor(image, cv2.COLOR_GRAY2BGR)
                self._asked.clear()
                self._handed.put(Frame(image, self._count, last_frame - self._began))
            self._count += 1
