"""The camera drivers behind OpenCV, and what each needs to give a good picture."""

import sys
from dataclasses import dataclass

import cv2

from ..errors import BadInputError
from ..i18n import listed

Size = tuple[int, int]

# Raw video fills a USB 2 cable at 10 frames a second.
_MJPG = cv2.VideoWriter.fourcc(*"MJPG")
_RATE = 30


@dataclass(frozen=True)
class Driver:
    api: int
    grab_waits: bool = True
    """False if `grab` returns at once, and only `retrieve` waits for a frame."""
    asks_permission: bool = False
    """True if opening fails until the player has answered a question from the system."""

    def open(self, index: int, size: Size) -> cv2.VideoCapture:
        """Open the device of that index, and ask it for that size."""
        if self.api == cv2.CAP_DSHOW:
            # Each `set` would restart the card, so the mode is given as it opens. A rate cannot be.
            mode = [cv2.CAP_PROP_FRAME_WIDTH, size[0], cv2.CAP_PROP_FRAME_HEIGHT, size[1]]
            return cv2.VideoCapture(index, self.api, [*mode, cv2.CAP_PROP_FOURCC, _MJPG])
        capture = cv2.VideoCapture(index, self.api)
        # The format comes first, since it decides which sizes and rates there are. Media Foundation
        # refuses to be told one, and picks the one that gives the size and the rate.
        if self.api == cv2.CAP_V4L2:
            capture.set(cv2.CAP_PROP_FOURCC, _MJPG)
        capture.set(cv2.CAP_PROP_FRAME_WIDTH, size[0])
        capture.set(cv2.CAP_PROP_FRAME_HEIGHT, size[1])
        capture.set(cv2.CAP_PROP_FPS, _RATE)
        return capture


DRIVERS = {
    "dshow": Driver(cv2.CAP_DSHOW, grab_waits=False),
    "msmf": Driver(cv2.CAP_MSMF),
    "avfoundation": Driver(cv2.CAP_AVFOUNDATION, asks_permission=True),
    "v4l2": Driver(cv2.CAP_V4L2),
}
# Each system's drivers, the default first. Only DirectShow sees OBS's virtual camera.
_ON_SYSTEM = {"win32": ("dshow", "msmf"), "darwin": ("avfoundation",)}


def choose_driver(name: str | None) -> Driver:
    """The one that --backend names, or this system's default."""
    names = _ON_SYSTEM.get(sys.platform, ("v4l2",))
    wanted = name.strip().lower() if name else names[0]
    if wanted not in names:
        raise BadInputError(
            "--backend {name}: this system has {names}.", name=name, names=listed(names)
        )
    return DRIVERS[wanted]
