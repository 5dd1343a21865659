"""Any source of a picture to an upright 8-bit BGR image, and an image back to a file's bytes.

Pillow is imported only for a source that needs it. An array never does: the browser has no Pillow.
"""

import io
import os
from pathlib import Path
from typing import IO, TYPE_CHECKING, TypeAlias, cast

import cv2
import numpy as np

from ...errors import BadInputError
from ...i18n import _, cause_of
from ..arrays import Array, Image
from .limits import MAX_BYTES, check_byte_count, enough_memory
from .pixels import as_image

if TYPE_CHECKING:
    import PIL.Image

Source: TypeAlias = (
    "str | os.PathLike[str] | bytes | bytearray | memoryview | IO[bytes] | Array | PIL.Image.Image"
)

SUFFIXES = frozenset(
    {".png", ".jpg", ".jpeg", ".jpe", ".jfif", ".bmp", ".gif", ".webp", ".tif", ".tiff", ".avif"}
    | {".heic", ".heif", ".jxr", ".jxl"}
)
# OpenCV's WebP is otherwise lossless, which takes several times the time and memory.
_WEBP_QUALITY = 90
_BYTES_A_READ = 1 << 20


def source_name(source: Source) -> str | None:
    """The path as given, or that of an open file or a PIL image. None where there is none."""
    if isinstance(source, str | os.PathLike):
        return os.fspath(source)
    name = getattr(source, "name", None) or getattr(source, "filename", None)
    return name if name and isinstance(name, str) else None


def load(source: Source, name: str | None = None) -> Image:
    """Any source as an image. An error calls it `name`, or else by its path."""
    name = name or source_name(source) or _("the picture")
    with enough_memory(name):
        return as_image(_pixels(source, name), name)


def encode(image: Image, suffix: str, jpeg_quality: int | None = None) -> bytes:
    """The bytes of a file in the format of `suffix`, such as ".png"."""
    options = [cv2.IMWRITE_WEBP_QUALITY, _WEBP_QUALITY] if suffix == ".webp" else []
    options += [cv2.IMWRITE_JPEG_QUALITY, jpeg_quality] if jpeg_quality else []
    encoded, data = cv2.imencode(suffix, image, options)
    if not encoded:
        raise BadInputError("The picture cannot be stored as {suffix}.", suffix=suffix)
    return data.tobytes()


def _pixels(source: Source, name: str) -> Array:
    if isinstance(source, np.ndarray):
        return source
    if isinstance(source, bytes | bytearray | memoryview):
        return _decode(bytes(source), name)
    if isinstance(source, str | os.PathLike) or hasattr(source, "read"):
        return _decode(_read(cast("str | IO[bytes]", source), name), name)
    from . import formats

    return formats.from_pillow(source, name)


def _decode(data: bytes, name: str) -> Array:
    check_byte_count(len(data), name)
    if not data:
        raise BadInputError("{name}: the file is empty.", name=name)
    from . import formats

    return formats.decode(data, name)


def _read(source: str | os.PathLike[str] | IO[bytes], name: str) -> bytes:
    if isinstance(source, io.TextIOBase):
        raise BadInputError(f'{name}: the file is open as text. Open it with "rb".')
    try:
        if not isinstance(source, str | os.PathLike):
            return _whole(source)
        path = Path(source)
        if path.is_dir():
            raise BadInputError("{name}: a folder, not a picture.", name=name)
        with path.open("rb") as file:
            check_byte_count(path.stat().st_size, name)
            return _whole(file)
    except (OSError, ValueError) as error:
        raise BadInputError("{name}: {cause}.", name=name, cause=cause_of(error)) from error


def _whole(file: IO[bytes]) -> bytes:
    """From the file's start, as Pillow reads one, to its end or just past the limit."""
    if hasattr(file, "seekable") and file.seekable():
        file.seek(0)
    data = io.BytesIO()
    while data.tell() <= MAX_BYTES and (piece := file.read(_BYTES_A_READ)):
        data.write(piece)
    return data.getvalue()
