"""Opens a video file for writing, with the best encoder that this computer has for its name."""

import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Protocol

import cv2

from ....draw.marks import Size
from ....errors import UnavailableError
from ....sources.frames import for_ffmpeg
from ....vision.arrays import Image
from ... import terminal

# Every OpenCV wheel has these encoders. Of them, browsers play only VP8, which MP4 cannot hold.
CODECS = {".webm": "VP80", ".mp4": "mp4v", ".mkv": "mp4v", ".mov": "mp4v", ".avi": "MJPG"}
# For browsers, an MP4 needs H.264. The wheels reach that only through the system's own encoder.
_SYSTEM_BACKENDS = {"win32": cv2.CAP_MSMF, "darwin": cv2.CAP_AVFOUNDATION}
_H264 = ("-c:v", "libx264", "-preset", "veryfast", "-pix_fmt", "yuv420p")
_STANDARD_ERROR = 2


class Encoder(Protocol):
    def write(self, image: Image) -> object: ...

    def release(self) -> None: ...


def open_encoder(path: Path, rate: float, size: Size) -> Encoder:
    """The file is replaced. Both sides of `size` must be even."""
    name, suffix = for_ffmpeg(path), path.suffix.lower()
    if suffix == ".mp4":
        if encoder := _system_h264(path, rate, size) or _Program.started(name, rate, size):
            return encoder
        terminal.warn(
            "Browsers will not play {path}, because this computer has no H.264 encoder."
            " For a browser, record to a name that ends in .webm.",
            path=path,
        )
    codec = cv2.VideoWriter.fourcc(*CODECS[suffix])
    with _silenced():
        video = cv2.VideoWriter(name, cv2.CAP_FFMPEG, codec, rate, size)
    if not video.isOpened():
        raise UnavailableError("--record {path}: OpenCV has no encoder for it.", path=path)
    return video


@contextmanager
def _silenced() -> Iterator[None]:
    """For WebM, OpenCV prints that the tag VP80 is not supported, and then writes it well."""
    errors = os.dup(_STANDARD_ERROR)
    try:
        with Path(os.devnull).open("wb") as nowhere:
            os.dup2(nowhere.fileno(), _STANDARD_ERROR)
        yield
    finally:
        os.dup2(errors, _STANDARD_ERROR)
        os.close(errors)


def _system_h264(path: Path, rate: float, size: Size) -> Encoder | None:
    name, backend = for_ffmpeg(path), _SYSTEM_BACKENDS.get(sys.platform)
    # On Windows, OpenCV passes the name on in the legacy code page, which would garble any other.
    if backend is None or (sys.platform == "win32" and not name.isascii()):
        return None
    path.unlink(missing_ok=True)  # macOS does not write over a file.
    video = cv2.VideoWriter(name, backend, cv2.VideoWriter.fourcc(*"avc1"), rate, size)
    return video if video.isOpened() else None


class _Program:
    """The `ffmpeg` program, fed through a pipe. A write that fails shows in the file's length."""

    def __init__(self, command: list[str]) -> None:
        # In a group of its own it does not hear Ctrl-C, so it goes on until it has every frame.
        self._process = subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )

    @classmethod
    def started(cls, name: str, rate: float, size: Size) -> "_Program | None":
        """None where it is not installed, or was built without H.264."""
        if not (program := shutil.which("ffmpeg")):
            return None
        listed = subprocess.run(
            [program, "-encoders"], stdin=subprocess.DEVNULL, capture_output=True
        )
        if b" libx264 " not in listed.stdout:
            return None
        frames = (
            "-f",
            "rawvideo",
            "-pix_fmt",
            "bgr24",
            "-s",
            "{}x{}".format(*size),
            "-r",
            str(rate),
        )
        return cls([program, "-y", *frames, "-i", "-", *_H264, "-f", "mp4", name])

    def write(self, image: Image) -> None:
        assert self._process.stdin
        with suppress(OSError):
            self._process.stdin.write(image.tobytes())

    def release(self) -> None:
        if self._process.returncode is None:
            self._process.communicate()
