"""From the SOURCE that the player typed to something that gives frames."""

import os
import re
from functools import partial
from pathlib import Path
from urllib.parse import urlsplit

import cv2

from ..errors import BadInputError, UnavailableError
from ..i18n import N_
from ..parse.arguments import VIDEO_SUFFIXES
from ..vision import picture
from .devices import device_source
from .drivers import Driver, Size
from .frames import Source, VideoFile, for_ffmpeg
from .screen import named_screen
from .stream import Patience, Stream

# A stream's first frame is waited for this long.
_STREAM_SECONDS = 15
# A Windows named pipe, or a URL.
_STREAM = re.compile(r"\\\\\.\\pipe\\|[a-z][a-z0-9+]+://", re.IGNORECASE)
_LIKE_A_FILE = re.compile(r"[/\\]|\.[a-z][a-z0-9]{1,3}$", re.IGNORECASE)
_LIKE_A_DEVICE = ("/dev/", "\\\\?\\")


def choose_source(name: str | None, size: Size | None, driver: Driver) -> Source:
    if name and _STREAM.match(name):
        return _at_address(name)
    if name and os.path.exists(name) and not Path(name).is_char_device():  # noqa: PTH110 (never raises)
        return _in_file(name)
    if name and (screen := named_screen(name)):
        return screen
    try:
        return device_source(name, driver, size)
    except UnavailableError:
        if name and _LIKE_A_FILE.search(name) and not name.startswith(_LIKE_A_DEVICE):
            raise BadInputError("{name}: no such file or folder.", name=name) from None
        raise


def _in_file(name: str) -> Source:
    path = Path(name)
    if not os.access(name, os.R_OK):
        raise BadInputError("{name}: permission denied.", name=name)
    if path.is_fifo():
        return _stream(name, for_ffmpeg(path), N_("Is anything writing video to it?"))
    if path.suffix.lower() in picture.SUFFIXES - {".gif"}:
        raise BadInputError(
            "{name}: a picture, not a video. Give it to `tokivision solve`.", name=name
        )
    return VideoFile(name)


def _at_address(address: str) -> Source:
    # A password or a stream's key is kept out of the messages and the events.
    name = re.sub(r"(?<=://)[^/]*@|\?.*", "", address)
    try:
        parts = urlsplit(address)
    except ValueError as error:
        raise BadInputError("{name}: not a valid address.", name=name) from error
    if parts.scheme in ("file", "http", "https") and parts.path.lower().endswith(VIDEO_SUFFIXES):
        # A whole video, which has an end and must not be started again there.
        if not (capture := _open_stream(address)).isOpened():
            raise UnavailableError("Could not open {name}. Check the address.", name=name)
        return VideoFile(name, capture)
    return _stream(name, address, N_("Check the address, and that the stream has started."))


def _stream(name: str, address: str, hint: str) -> Stream:
    return Stream(name, partial(_open_stream, address), Patience(_STREAM_SECONDS, hint, hint))


def _open_stream(address: str) -> cv2.VideoCapture:
    milliseconds = 1000 * _STREAM_SECONDS
    settings = {
        cv2.CAP_PROP_OPEN_TIMEOUT_MSEC: milliseconds,
        cv2.CAP_PROP_READ_TIMEOUT_MSEC: milliseconds,
        # Each further decoding thread holds back one more frame.
        cv2.CAP_PROP_N_THREADS: 1,
    }
    return cv2.VideoCapture(address, cv2.CAP_FFMPEG, [n for pair in settings.items() for n in pair])
