"""--record: the annotated video."""

import shutil
import sys
from collections import deque
from concurrent.futures import Future, ThreadPoolExecutor
from contextvars import copy_context
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np

from ....draw.marks import Size
from ....errors import BadInputError, UnavailableError
from ....i18n import cause_of, listed
from ....report.covers import CoverFinder
from ....report.cutout import cut_out
from ....sources.frames import Source, for_ffmpeg
from ....sources.screen import Screen
from ....vision.arrays import Image
from ....vision.crops import around
from ....vision.geometry import place
from ... import terminal
from ..scene import Outlet, Scene
from .encoders import CODECS, Encoder, open_encoder

# VP8 takes a whole core at 30 frames a second, so a live game is recorded in it at this rate.
_LIVE_WEBM_RATE = 15
# At most this many frames wait for the encoder. Then a live source's are dropped, and a file waits.
_BACKLOG = 8
# A live source says "No signal" now and then, so a gap of more seconds is a computer's sleep.
_LONGEST_LIVE_GAP = 10.0
# While the screen shows no clock, its recording goes on for at most this many seconds.
_LONGEST_SCREEN_GAP = 0.5
# The screen's clock is recorded with this share of its width in black all round it, for the tags.
_TAG_ROOM = 0.08
# An MP4 does not play without the index at its end. So recording stops while this much room is left
# for FFmpeg's buffer and a few large frames.
_SPARE_BYTES = 4_000_000
# The index needs this much more for each frame.
_INDEX_BYTES = 32


class Recorder(Outlet):
    """The caller has checked that `path` may be replaced."""

    shows_video = True

    def __init__(self, path: Path, source: Source) -> None:
        if path.suffix.lower() not in CODECS:
            suffixes = listed(CODECS, "or")
            raise BadInputError(
                "--record {path}: the name must end in {suffixes}.", path=path, suffixes=suffixes
            )
        self._live, self._rate = source.live, source.rate
        if source.live and path.suffix.lower() == ".webm":
            self._rate = min(source.rate, _LIVE_WEBM_RATE)
        self._clock_alone = _ClockAlone() if isinstance(source, Screen) else None
        self._longest_gap = _LONGEST_LIVE_GAP if source.live else np.inf
        if self._clock_alone:
            self._longest_gap, self.shows_video = _LONGEST_SCREEN_GAP, False
        self._file = _VideoFile(path, self._rate)
        # Encoding must not hold up the guide.
        self._thread, self._waiting = ThreadPoolExecutor(1), deque[Future[None]]()
        self._written_to: float | None = None

    def show(self, scene: Scene) -> None:
        """A video has one rate, so a frame is repeated or left out to keep the source's time."""
        while self._waiting and (self._waiting[0].done() or (not self._live and self._is_behind)):
            self._waiting.popleft().result()
        seconds, step = scene.frame.seconds, 1 / self._rate
        written_to = seconds - step if self._written_to is None else self._written_to
        written_to = max(written_to, seconds - self._longest_gap)
        owed = round((seconds - written_to) / step)
        if owed < 1 or scene.frame.number < 0 or self._is_behind or self._file.is_full:
            return
        if (image := self._picture(scene)) is None:
            return
        self._waiting.append(self._thread.submit(copy_context().run, self._file.add, image, owed))
        if self._written_to is None:
            self._waiting.pop().result()  # A file that cannot be opened ends the watch at once.
        self._written_to = written_to + owed * step

    def close(self) -> None:
        """Finish the file. It is an error if it holds less than it was given."""
        with self._thread:
            self._waiting.append(self._thread.submit(copy_context().run, self._file.close))
        for each in self._waiting:
            each.result()
        if self._clock_alone and self._written_to is None:
            terminal.warn("No clock was seen, so {path} was not written.", path=self._file.path)

    @property
    def _is_behind(self) -> bool:
        return len(self._waiting) >= _BACKLOG

    def _picture(self, scene: Scene) -> Image | None:
        if self._clock_alone:
            return self._clock_alone.picture(scene)
        return scene.annotated if self._live else scene.annotated_within(max(scene.size))


class _ClockAlone:
    """The screen may show anything, so only its clock is recorded, as it is in a report."""

    def __init__(self) -> None:
        self._finder: CoverFinder | None = None
        self._clock_number: int | None = None

    def picture(self, scene: Scene) -> Image | None:
        """None unless this very frame was found to show the clock."""
        image, ring, reading = (
            scene.frame.image,
            scene.ring,
            scene.verdict and scene.verdict.reading,
        )
        if not (scene.is_sharp and ring and reading and scene.clock_number):
            return None
        if not self._finder or scene.clock_number != self._clock_number:
            self._finder = CoverFinder.of_reading(image, replace(reading, ring=ring))
            self._clock_number = scene.clock_number
        covers = self._finder.covers(image, ring, scene.covered)
        pixels, box, _is_blanked = cut_out(image, ring, covers, max(scene.size))
        left, top, right, bottom = around(np.reshape(box, (2, 2)), image, _TAG_ROOM)
        alone = np.zeros((bottom - top, right - left, 3), np.uint8)
        alone[box[1] - top : box[3] - top, box[0] - left : box[2] - left] = pixels
        moved = replace(ring, to_image=place(-left, -top) @ ring.to_image)
        return replace(scene, frame=replace(scene.frame, image=alone), ring=moved).annotated


class _VideoFile:
    """It is opened by its first frame, whose size it keeps."""

    def __init__(self, path: Path, rate: float) -> None:
        self.path, self._name, self._rate = path, for_ffmpeg(path), rate
        self.is_full = False
        self._encoder: Encoder | None = None
        self._last: Image = np.zeros((0, 0, 3), np.uint8)
        self._frames = 0

    def add(self, image: Image, frames: int) -> None:
        """Add so many frames: this one last, and the one before it until then."""
        if not self._encoder:
            # Encoders want even sides.
            self._last = image[: image.shape[0] // 2 * 2, : image.shape[1] // 2 * 2]
            self._encoder = self._opened(_size_of(self._last))
        for left in reversed(range(frames)):
            if self.is_full:
                return
            if not left:
                self._last = _fitted(image, _size_of(self._last))
            self._encoder.write(self._last)
            self._frames += 1
            if _room_after(self.path) < _SPARE_BYTES + _INDEX_BYTES * self._frames:
                self.is_full = True
                self._encoder.release()
                terminal.warn(
                    "There is no room for more of {path}. Watching goes on.", path=self.path
                )

    def close(self) -> None:
        if not self._encoder:
            return
        self._encoder.release()
        # OpenCV 4 does not report a write that fails, so the file is read back. Its length
        # is the last thing to be written.
        written = cv2.VideoCapture(self._name, cv2.CAP_FFMPEG)
        whole = written.get(cv2.CAP_PROP_FRAME_COUNT) > 0
        written.release()
        if not whole:
            raise UnavailableError(
                "--record {path}: writing failed, and it may not play. Is the disk full?",
                path=self.path,
            )
        if self.is_full:
            raise UnavailableError(
                "--record {path}: there was room for only the first {seconds:.1f} s. Is the"
                " disk full?",
                path=self.path,
                seconds=self._frames / self._rate,
            )
        terminal.warn("Wrote {path}", path=self.path)

    def _opened(self, size: Size) -> Encoder:
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            self.path.write_bytes(b"")  # OpenCV would not say what the trouble is.
            return open_encoder(self.path, self._rate, size)
        except OSError as error:
            raise BadInputError(
                "{name}: {cause}.", name=f"--record {self.path}", cause=cause_of(error)
            ) from error


def _size_of(image: Image) -> Size:
    return image.shape[1], image.shape[0]


def _fitted(image: Image, size: Size) -> Image:
    """A signal can come back at another size, and an encoder drops such frames in silence."""
    (width, height), (own_width, own_height) = size, _size_of(image)
    if own_width - width in (0, 1) and own_height - height in (0, 1):
        return np.ascontiguousarray(image[:height, :width])
    return cv2.resize(image, size)


def _room_after(path: Path) -> int:
    """The bytes that the file may still grow by, on its disk and under `ulimit -f`."""
    try:
        room, size = shutil.disk_usage(path.absolute().parent).free, path.stat().st_size
    except OSError:  # The drive has been pulled out, or the file deleted.
        return 0
    if sys.platform != "win32":
        import resource

        limit = resource.getrlimit(resource.RLIMIT_FSIZE)[0]
        if limit != resource.RLIM_INFINITY:
            return min(room, limit - size)
    return room
