"""Files, bytes and arrays to upright 8-bit BGR images, and images back to a file's bytes."""

import io
import os
import struct
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import cv2
import numpy as np
import pi_heif
import PIL.Image
import PIL.ImageOps

from ..errors import BadInputError
from .arrays import Array, Image

Source = str | os.PathLike[str] | bytes | bytearray | memoryview | Array

MAX_BYTES = 200_000_000
MAX_PIXELS = 120_000_000
# Naming the formats keeps Pillow from handing a file to Ghostscript.
FORMATS = ("PNG", "JPEG", "BMP", "GIF", "WEBP", "TIFF", "AVIF", "HEIF")
SUFFIXES = frozenset(
    ".png .jpg .jpeg .jpe .jfif .bmp .gif .webp .tif .tiff .avif .heic .heif .jxr".split()  # noqa: SIM905
)
WRITABLE_SUFFIXES = frozenset({".png", ".jpg", ".jpeg", ".bmp", ".webp", ".tif", ".tiff"})
_JXR_SIGNATURE = b"II\xbc"
# The share of hidden pixels that differ from their neighbour: none under an editor's transparency,
# 0.1 once lossy WebP has smeared it, and above 0.7 where a game has left its whole frame.
_MOST_HIDDEN_DETAIL = 0.25
# Ink brighter than this, out of 255, was meant for a dark page.
_LIGHT_INK = 200

pi_heif.register_heif_opener()


def source_name(source: Source) -> str | None:
    """The path as given, or None for bytes and arrays."""
    return os.fspath(source) if isinstance(source, str | os.PathLike) else None


def load(source: Source, name: str | None = None) -> Image:
    """Any source as an image. `name` is what an error calls a source that has no path."""
    name = source_name(source) or name or "the picture"
    if isinstance(source, np.ndarray):
        return _from_array(source, name)
    if isinstance(source, str | os.PathLike):
        return _decode(_read(Path(source), name), name)
    if isinstance(source, bytes | bytearray | memoryview):
        return _decode(bytes(source), name)
    raise BadInputError(f"Expected a path, bytes or a BGR array, not {type(source).__name__}.")


def encode(image: Image, suffix: str) -> bytes:
    """The bytes of a file in the format of `suffix`, one of WRITABLE_SUFFIXES."""
    encoded, data = cv2.imencode(suffix, image)
    if not encoded:
        raise BadInputError(f"The picture cannot be stored as {suffix}.")
    return data.tobytes()


def check_byte_count(count: int, name: str) -> None:
    if count > MAX_BYTES:
        raise BadInputError(f"{name}: larger than the limit of {MAX_BYTES // 10**6} MB.")


def from_pillow(picture: PIL.Image.Image, name: str = "the picture") -> Image:
    """Decode a picture that Pillow has opened, unless it is past the limit."""
    if picture.width * picture.height > MAX_PIXELS:
        raise _too_many_pixels(name)
    picture.load()
    # Pillow turns the pixels and then rewrites the tags, which fails if any of them is damaged.
    with suppress(struct.error, TypeError):
        PIL.ImageOps.exif_transpose(picture, in_place=True)
    # Pillow's own conversion clips deep greys to white.
    if picture.mode.startswith("I;16"):
        return _from_array(np.asarray(picture).astype(np.uint16), name)
    if picture.mode in ("I", "F"):
        grey = np.nan_to_num(np.asarray(picture, np.float32)).clip(0)
        return _from_array(grey / max(grey.max(), 1), name)
    if picture.has_transparency_data:
        return _flatten(cv2.cvtColor(np.asarray(picture.convert("RGBA")), cv2.COLOR_RGBA2BGRA))
    rgb = picture if picture.mode == "RGB" else picture.convert("RGB")
    return cv2.cvtColor(np.asarray(rgb), cv2.COLOR_RGB2BGR)


@contextmanager
def decoding(name: str) -> Iterator[None]:
    """Turn whatever Pillow makes of a bad picture into a BadInputError that names it."""
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except PIL.Image.DecompressionBombError as error:
        raise _too_many_pixels(name) from error
    except PIL.UnidentifiedImageError as error:
        raise BadInputError(
            f"{name}: not a picture (PNG, JPEG, WebP, AVIF, HEIC, BMP, GIF or TIFF)."
        ) from error
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError) as error:
        cause = " ".join(str(error).split())
        raise BadInputError(f"{name}: the picture is damaged ({cause}).") from error


def _too_many_pixels(name: str) -> BadInputError:
    return BadInputError(f"{name}: larger than the limit of {MAX_PIXELS // 10**6} megapixels.")


def _read(path: Path, name: str) -> bytes:
    try:
        if path.is_dir():
            raise BadInputError(f"{name}: a folder, not a picture. `tokivision batch` takes one.")
        check_byte_count(path.stat().st_size, name)
        with path.open("rb") as file:
            return file.read(MAX_BYTES + 1)
    except (OSError, ValueError) as error:
        raise BadInputError(f"{name}: {getattr(error, 'strerror', None) or error}.") from error


def _decode(data: bytes, name: str) -> Image:
    check_byte_count(len(data), name)
    if not data:
        raise BadInputError(f"{name}: the file is empty.")
    if data.startswith(_JXR_SIGNATURE):
        raise BadInputError(
            f"{name}: an HDR screenshot in JPEG XR (JXR) format. Use the PNG saved beside it."
        )
    with decoding(name):
        return from_pillow(PIL.Image.open(io.BytesIO(data), formats=FORMATS), name)


def _from_array(array: Array, name: str) -> Image:
    channels = array.shape[2] if array.ndim == 3 else 1
    if array.ndim not in (2, 3) or channels not in (1, 3, 4) or array.size == 0:
        raise BadInputError(f"{name}: an array of shape {array.shape} is not a BGR image.")
    if array.shape[0] * array.shape[1] > MAX_PIXELS:
        raise _too_many_pixels(name)
    if array.dtype == np.uint16:
        array = (array >> 8).astype(np.uint8)
    elif array.dtype.kind == "f" and array.min() >= 0 and array.max() <= 1:
        array = (array * 255).round().astype(np.uint8)
    elif array.dtype != np.uint8:
        raise BadInputError(f"{name}: pixels must be uint8, uint16, or floats from 0 to 1.")
    array = np.ascontiguousarray(array)
    if channels == 1:
        return cv2.cvtColor(array, cv2.COLOR_GRAY2BGR)
    return _flatten(array) if channels == 4 else array


def _flatten(bgra: Array) -> Image:
    """Drop a game's junk alpha; lay a diagram's ink on paper that contrasts with it."""
    colour = cv2.cvtColor(bgra, cv2.COLOR_BGRA2BGR)
    alpha = cv2.extractChannel(bgra, 3)
    hidden = alpha < 128
    if alpha.min() > 0 or alpha.max() == 0:
        return colour
    grey = cv2.cvtColor(colour, cv2.COLOR_BGR2GRAY)
    both_hidden = hidden[:, 1:] & hidden[:, :-1]
    detailed = both_hidden & (grey[:, 1:] != grey[:, :-1])
    if np.count_nonzero(detailed) > _MOST_HIDDEN_DETAIL * np.count_nonzero(both_hidden):
        return colour
    # Only ink that borders on the paper has to stand out from it.
    border = cv2.dilate(hidden.view(np.uint8), np.ones((3, 3), np.uint8)) * alpha
    paper = 255 if cv2.mean(grey, mask=border)[0] < _LIGHT_INK else 0
    opacity = alpha.astype(np.float32) / 255
    return cv2.blendLinear(colour, np.full_like(colour, paper), opacity, 1 - opacity)
