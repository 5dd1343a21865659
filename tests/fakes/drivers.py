"""Stand-ins for `cv2.VideoCapture` on a capture card, each as OpenCV's source has its driver."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, field

import cv2
import numpy as np

from tokivision.vision.arrays import Image

_WIDTH = cv2.CAP_PROP_FRAME_WIDTH
_HEIGHT = cv2.CAP_PROP_FRAME_HEIGHT
_FORMAT = cv2.CAP_PROP_FOURCC
_RAW = cv2.VideoWriter.fourcc(*"YUY2")


@dataclass
class Card:
    """The hardware. Without a `picture` it sends 64x48 frames whose brightness is their number."""

    picture: Image | None = None
    rate: float = 60
    warm_up: float = 0
    """The seconds from each start to the first frame."""
    plugged: bool = True
    starts: int = 0
    taken: int = 0
    """How many frames the driver has been asked for and has got."""
    mode: dict[int, float] = field(default_factory=dict)
    refused: list[int] = field(default_factory=list)
    first_frame_at: float = 0

    def start(self, mode: dict[int, float]) -> None:
        self.mode = {_WIDTH: 640, _HEIGHT: 480, _FORMAT: _RAW} | mode
        self.starts += 1
        self.first_frame_at = time.monotonic() + self.warm_up

    def sent(self) -> int:
        """How many frames it has sent since its start."""
        seconds = time.monotonic() - self.first_frame_at
        return 0 if seconds < 0 else int(seconds * self.rate) + 1

    def wait_for(self, number: int, timeout: float) -> bool:
        wait = self.first_frame_at + number / self.rate - time.monotonic()
        comes = self.plugged and wait <= timeout
        time.sleep(max(wait, 0) if comes else timeout)
        self.taken += comes
        return comes

    def frame(self, number: int) -> Image:
        if self.picture is None:
            return np.full((48, 64, 3), number % 256, np.uint8)
        return self.picture.copy()


class V4L2:
    """cap_v4l.cpp: `grab` waits for a frame, and fails at once when the card has gone."""

    timeout = 10.0

    def __init__(self, card: Card, settings: Sequence[int] = ()) -> None:
        self.card, self._opened, self._next = card, card.plugged, 0
        if self._opened:
            card.start(dict(zip(settings[::2], settings[1::2], strict=True)))

    def isOpened(self) -> bool:  # noqa: N802
        return self._opened

    def get(self, key: int) -> float:
        return self.card.mode.get(key, 0)

    def set(self, key: int, value: float) -> bool:
        if self._opened:
            self.card.mode[key] = value
        return self._opened

    def grab(self) -> bool:
        if not (self._opened and self.card.plugged):
            return False
        came = self.card.wait_for(self._next, self.timeout)
        self._next += came
        return came

    def retrieve(self) -> tuple[bool, Image | None]:
        return True, self.card.frame(self._next - 1)

    def release(self) -> None:
        self._opened = False


class MediaFoundation(V4L2):
    """cap_msmf.cpp: the format is that of the output, so MJPG is refused."""

    def set(self, key: int, value: float) -> bool:
        if key == _FORMAT:
            self.card.refused.append(key)
            return False
        return super().set(key, value)


class AVFoundation(V4L2):
    """cap_avfoundation_mac.mm: `grab` gives up after a second."""

    timeout = 1.0


class DirectShow(V4L2):
    """cap_dshow.cpp: `grab` only asks for news of unplugging, and `retrieve` waits for a second.

    The driver holds the first frame after a `retrieve`, and drops the later ones.
    """

    timeout = 1.0
    _told_of_loss = False

    def set(self, key: int, value: float) -> bool:
        """A change restarts the card, and one of size or rate forgets the format."""
        self.card.start(self.card.mode | {_FORMAT: _RAW, key: value})
        self._next = 0
        return True

    def grab(self) -> bool:
        news = not self.card.plugged and not self._told_of_loss
        self._told_of_loss |= news
        return self._opened and not news

    def retrieve(self) -> tuple[bool, Image | None]:
        if not self.card.wait_for(self._next, self.timeout):
            return False, None
        held, self._next = self._next, max(self.card.sent(), self._next + 1)
        return True, self.card.frame(held)
