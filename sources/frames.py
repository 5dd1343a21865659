"""Where frames come from: their one interface, and a video file."""

import os
import re
from collections.abc import Callable, Generator, Iterator
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Protocol

import cv2

from ..errors import BadInputError
from ..i18n import _, series
from ..vision.arrays import Image
from . import notices

# Frames a second: the game's own rate.
USUAL_RATE = 30.0
# A source waits no longer than this for a frame, so that keys and Ctrl-C are heard.
POLL_SECONDS = 0.05
# OpenCV fails alike on a damaged frame and at the end. This many failures in a row are the end.
_LONGEST_DAMAGE = 1000
# A whole video's picture may end this many seconds before its sound does.
_LENGTH_SLACK = 0.5


@dataclass(frozen=True, eq=False)
class Frame:
    image: Image
    number: int
    """From 0, counting the frames that a live source dropped."""
    seconds: float
    """When it was shown, since the source began. The gaps between frames are true ones."""


# Whether the frame of that time is worth converting. It may be asked from another thread.
Wanted = Callable[[float], bool]


class Source(Protocol):
    name: str
    live: bool
    """True if frames go by whether or not they are taken."""
    rate: float

    def frames(self, wanted: Wanted) -> Generator[Frame | None]:
        """Each frame that is wanted, when it is asked for; or None after a short wait in vain."""
        ...


class VideoFile:
    live = False

    def __init__(self, name: str, capture: cv2.VideoCapture | None = None) -> None:
        """With no capture, `name` is the file's path."""
        self.name = name
        self._capture = capture or cv2.VideoCapture(for_ffmpeg(Path(name)), cv2.CAP_FFMPEG)
        rate = self._capture.get(cv2.CAP_PROP_FPS)
        self.rate = rate if 1 <= rate <= 240 else USUAL_RATE

    def frames(self, wanted: Wanted) -> Generator[Frame | None]:
        announced = False
        self._mention_a_hidden_track()
        try:
            for number, seconds in self._grabs():
                if announced and not wanted(seconds):
                    continue
                retrieved, image = self._capture.retrieve()
                if not retrieved:
                    continue
                if not announced:
                    announce_mode(self.name, image, self._capture)
                announced = True
                yield Frame(image, number, seconds)
        finally:
            self._capture.release()

    def _mention_a_hidden_track(self) -> None:
        """OpenCV decodes only the first track, but picks the main one if it is not to decode."""
        first, main = _size_of(self._capture), _size_of(self._undecoded())
        if min(*first, *main) > 0 and sorted(first) != sorted(main):
            notices.warn(
                "{name} has more than one video track. Only the first can be read, and not its main"
                " one ({size}). If that one shows the game, copy it to a file of its own:"
                " ffmpeg -i VIDEO -c copy main.mkv",
                name=self.name,
                size="{}x{}".format(*main),
            )

    def _grabs(self) -> Iterator[tuple[int, float]]:
        """Decode each frame, and give its number and its time."""
        last, seconds = -1, -1 / self.rate
        for number in count():
            if not self._capture.grab():
                if number - last > _LONGEST_DAMAGE:
                    break
                continue
            stamp = self._capture.get(cv2.CAP_PROP_POS_MSEC) / 1000
            # A bare stream has no time stamps.
            seconds = stamp if stamp > seconds else seconds + 1 / self.rate
            if number > last + 1:
                notices.warn(
                    "{name} is damaged near {seconds:.1f} s. Reading on.",
                    name=self.name,
                    seconds=seconds,
                )
            last = number
            yield number, seconds
        self._check_end(last + 1, seconds)

    def _check_end(self, frames: int, seconds: float) -> None:
        if not frames:
            raise BadInputError("{name}: not a video, or a damaged one.", name=self.name)
        declared = self._capture.get(cv2.CAP_PROP_FRAME_COUNT)
        length = declared / self.rate
        if frames < declared and seconds < length - _LENGTH_SLACK and self._stored() < declared:
            notices.warn(
                "{name} may have been cut short: its picture ends at {seconds:.1f} s of"
                " {length:.1f} s.",
                name=self.name,
                seconds=seconds,
                length=length,
            )

    def _stored(self) -> int:
        """The frames in the file. One that was trimmed keeps, and hides, some before its start."""
        return sum(iter(self._undecoded().grab, False))

    def _undecoded(self) -> cv2.VideoCapture:
        """The file again, as packets. A video at an address is not fetched twice."""
        if not os.path.isfile(self.name):  # noqa: PTH113 (never raises)
            return cv2.VideoCapture()
        as_packets = [cv2.CAP_PROP_FORMAT, -1]
        return cv2.VideoCapture(for_ffmpeg(Path(self.name)), cv2.CAP_FFMPEG, as_packets)


def _size_of(capture: cv2.VideoCapture) -> tuple[int, int]:
    return int(capture.get(cv2.CAP_PROP_FRAME_WIDTH)), int(capture.get(cv2.CAP_PROP_FRAME_HEIGHT))


def announce_mode(name: str, image: Image, capture: cv2.VideoCapture) -> None:
    """The size is the frame's own: a driver may report whatever it was asked for."""
    details = [f"{image.shape[1]}x{image.shape[0]}"]
    code = (int(capture.get(cv2.CAP_PROP_FOURCC)) % 2**32).to_bytes(4, "little").strip()
    if code.isalnum():
        details.append(code.decode())
    if 1 <= (rate := capture.get(cv2.CAP_PROP_FPS)) <= 240:
        details.append(_("{rate:.4g} frames a second", rate=rate))
    notices.warn("Watching {name}: {mode}.", name=name, mode=series(details))


def for_ffmpeg(path: Path) -> str:
    """Absolute, so that FFmpeg does not take a name with a colon for an address."""
    name = str(path.absolute())
    if re.search("[\ud800-\udfff]", name):
        raise BadInputError(
            "{path}: OpenCV cannot open a path that is not valid Unicode.", path=path
        )
    return name
