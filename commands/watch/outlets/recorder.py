"""--record: the annotated video."""

import shutil
import sys
from pathlib import Path

import cv2

from ....errors import BadInputError, UnavailableError
from ....i18n import cause_of, listed
from ....sources.frames import Source, for_ffmpeg
from ....vision.arrays import Image
from ... import terminal
from ...files import is_same_file
from ..scene import Outlet, Scene

# The encoders that every OpenCV wheel has.
_CODECS = {".mp4": "mp4v", ".mkv": "mp4v", ".mov": "mp4v", ".avi": "MJPG"}
# Copies of a frame that stand in for dropped ones. A longer gap is cut, or a slow machine would
# fall ever further behind.
_MOST_COPIES = 4
# An MP4 does not play without the index at its end. So recording stops while this much room is left
# for FFmpeg's buffer and a few large frames.
_SPARE_BYTES = 4_000_000
# The index needs this much more for each frame.
_INDEX_BYTES = 32


class Recorder(Outlet):
    shows_video = True

    def __init__(self, path: Path, source: Source) -> None:
        if path.suffix.lower() not in _CODECS:
            suffixes = listed(_CODECS, "or")
            raise BadInputError(
                "--record {path}: the name must end in {suffixes}.", path=path, suffixes=suffixes
            )
        if is_same_file(path, source.name):
            raise BadInputError(
                "--record {path}: that would overwrite the video being watched.", path=path
            )
        self._path, self._name, self._rate = path, for_ffmpeg(path), source.rate
        self._live, self._last_number = source.live, -1
        self._video: cv2.VideoWriter | None = None
        self._size = (0, 0)
        self._written_to = 0.0
        self._frames = 0
        self._out_of_room = False

    def show(self, scene: Scene) -> None:
        """A file keeps its size. Nothing is recorded while no new frame comes."""
        if scene.frame.number > self._last_number and not self._out_of_room:
            self._last_number = scene.frame.number
            image = scene.annotated if self._live else scene.annotated_within(max(scene.size))
            self._write(image, scene.frame.seconds)

    def _write(self, image: Image, seconds: float) -> None:
        """Add a frame, as many times as keeps the video in step with the game."""
        if self._video is None:
            # Encoders want even sides.
            self._size = (image.shape[1] // 2 * 2, image.shape[0] // 2 * 2)
            self._video, self._written_to = self._opened(), seconds - 1 / self._rate
        width, height = self._size
        # A signal can come back at another size, and the encoder drops such frames in silence.
        if image.shape[1] - width not in (0, 1) or image.shape[0] - height not in (0, 1):
            image = cv2.resize(image, self._size)
        owed = round((seconds - self._written_to) * self._rate)
        self._written_to += owed / self._rate
        for _copy in range(min(owed, _MOST_COPIES)):
            self._video.write(image[:height, :width])
            self._frames += 1
        if _room_after(self._path) < _SPARE_BYTES + _INDEX_BYTES * self._frames:
            self._out_of_room = True
            self._video.release()
            terminal.warn("There is no room for more of {path}. Watching goes on.", path=self._path)

    def close(self) -> None:
        """Finish the file. It is an error if it holds less than it was given."""
        if self._video is None:
            return
        self._video.release()
        # OpenCV 4 does not report a write that fails, so the file is read back. Its length
        # is the last thing to be written.
        written = cv2.VideoCapture(self._name, cv2.CAP_FFMPEG)
        whole = written.get(cv2.CAP_PROP_FRAME_COUNT) > 0
        written.release()
        if not whole:
            raise UnavailableError(
                "--record {path}: writing failed, and it may not play. Is the disk full?",
                path=self._path,
            )
        if self._out_of_room:
            raise UnavailableError(
                "--record {path}: there was room for only the first {seconds:.1f} s. Is the"
                " disk full?",
                path=self._path,
                seconds=self._frames / self._rate,
            )
        terminal.warn("Wrote {path}", path=self._path)

    def _opened(self) -> cv2.VideoWriter:
        try:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            self._path.write_bytes(b"")  # OpenCV would not say what the trouble is.
        except OSError as error:
            raise BadInputError(
                "{name}: {cause}.", name=f"--record {self._path}", cause=cause_of(error)
            ) from error
        codec = cv2.VideoWriter.fourcc(*_CODECS[self._path.suffix.lower()])
        video = cv2.VideoWriter(self._name, cv2.CAP_FFMPEG, codec, self._rate, self._size)
        if not video.isOpened():
            raise UnavailableError(
                "--record {path}: OpenCV has no encoder for it.", path=self._path
            )
        return video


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
