"""Files of every format, and PIL images, to arrays of upright pixels, by way of Pillow."""

import io
import re
import struct
import sys
import warnings
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import cv2
import numpy as np
import PIL.ExifTags
import PIL.Image
import PIL.ImageOps

from ...errors import BadInputError, UnavailableError
from ...i18n import _, cause_of, sentences
from ..arrays import Array
from .limits import check_pixel_count, is_out_of_memory, too_many_pixels
from .pixels import bands

# Naming the formats keeps Pillow from handing a file to Ghostscript.
_FORMATS = ("PNG", "JPEG", "BMP", "GIF", "WEBP", "TIFF", "AVIF")
_JXR_START = b"II\xbc"
# JPEG XL comes as a bare stream, or in a container.
_JXL_STARTS = (b"\xff\x0a", b"\0\0\0\x0cJXL \r\n\x87\n")
_HEIC_BRANDS = (b"heic", b"heix", b"heim", b"heis", b"hevc", b"hevx")
_JPEG_START = b"\xff\xd8"
_JPEG_SCAN = b"\xff\xda"
_JPEG_END = b"\xff\xd9"
_JPEG_RESTART = re.compile(b"\xff[\xd0-\xd7]")


def decode(data: bytes, name: str) -> Array:
    if data.startswith(_JXR_START):
        raise BadInputError(
            "{name}: an HDR screenshot in JPEG XR (JXR) format. Use the PNG saved beside it.",
            name=name,
        )
    if data.startswith(_JXL_STARTS):
        raise BadInputError(
            "{name}: a picture in JPEG XL (JXL) format, which cannot be read. Save it as a PNG or"
            " a JPEG.",
            name=name,
        )
    with decoding(name):
        if data.startswith(_JPEG_START) and data.rfind(_JPEG_END) < data.rfind(_JPEG_SCAN):
            return _decode_unended_jpeg(data, name)
        return _decode(data, name)


def from_pillow(picture: object, name: str) -> Array:
    """The caller's image is left as it is."""
    if not isinstance(picture, PIL.Image.Image):
        raise BadInputError(
            "Expected a path, bytes, a binary file, a PIL image or a BGR array, "
            f"not {type(picture).__name__}."
        )
    check_pixel_count(picture.width * picture.height, name)
    if 0 in picture.size:
        raise BadInputError(f"{name}: the image has no pixels.")
    if getattr(picture, "tile", None) and getattr(picture, "fp", None) is None:
        raise BadInputError(f"{name}: the image's file was closed before it was loaded.")
    with decoding(name):
        return _upright_pixels(picture.copy())


@contextmanager
def decoding(name: str) -> Iterator[None]:
    """Turn whatever Pillow makes of a bad picture into a BadInputError that names it."""
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except PIL.Image.DecompressionBombError as error:
        raise too_many_pixels(name) from error
    except PIL.UnidentifiedImageError as error:
        raise BadInputError(
            "{name}: not a picture (PNG, JPEG, WebP, AVIF, HEIC, BMP, GIF or TIFF).", name=name
        ) from error
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError) as error:
        if is_out_of_memory(error):
            raise MemoryError from error
        raise BadInputError(
            "{name}: the picture is damaged ({cause}).", name=name, cause=cause_of(error)
        ) from error


def _decode(data: bytes, name: str) -> Array:
    formats = _heic_format(name) if _is_heic(data) else _FORMATS
    picture = PIL.Image.open(io.BytesIO(data), formats=formats)
    check_pixel_count(picture.width * picture.height, name)
    # Pillow holds a WebP four times over as it decodes: 1.9 GB at the limit. OpenCV holds it once.
    if picture.format == "WEBP" and _is_an_upright_still(picture):
        if (pixels := cv2.imdecode(np.frombuffer(data, np.uint8), cv2.IMREAD_UNCHANGED)) is None:
            raise ValueError(_("it cannot be decoded"))
        return pixels
    return _upright_pixels(picture)


def _is_an_upright_still(picture: PIL.Image.Image) -> bool:
    orientation = picture.getexif().get(PIL.ExifTags.Base.Orientation, 1)
    return orientation == 1 and not getattr(picture, "is_animated", False)


def _decode_unended_jpeg(data: bytes, name: str) -> Array:
    """A JPEG lacks only its end mark if no pixel depends on what follows its last byte.

    Given the mark, the decoder would paint the rest of a truncated one grey, without a word.
    """
    data = data.removesuffix(_JPEG_END[:1])
    # The decoder may be waiting for the next of the eight restart marks, which come in turn.
    restarts = len(_JPEG_RESTART.findall(data, data.rfind(_JPEG_SCAN)))
    filler = b"\xa5" * 64 + bytes([0xFF, 0xD0 + restarts % 8]) + b"\xa5" * 64
    with_filler = zlib.crc32(_decode(data + filler + _JPEG_END, name).data)
    pixels = _decode(data + _JPEG_END, name)
    if zlib.crc32(pixels.data) != with_filler:
        raise EOFError(_("the file is cut short"))
    return pixels


def _is_heic(data: bytes) -> bool:
    """The file's first box lists the brands that it conforms to."""
    first_box = data[: int.from_bytes(data[:4])] if data[4:8] == b"ftyp" else b""
    return any(brand in first_box for brand in _HEIC_BRANDS)


def _heic_format(name: str) -> tuple[str]:
    try:
        import pillow_heif
    except ImportError:
        said = _("{name}: no HEIC decoder is installed. Save the picture as a JPEG.", name=name)
        # Nothing can be installed into the download for Windows.
        is_download = getattr(sys, "frozen", False)
        remedy = None if is_download else _("Or install the Python package pillow-heif.")
        raise UnavailableError(sentences(said, remedy)) from None
    pillow_heif.register_heif_opener()
    return ("HEIF",)


def _upright_pixels(picture: PIL.Image.Image) -> Array:
    picture.load()
    # Pillow turns the pixels and then rewrites the tags, which fails if any of them is damaged.
    with suppress(struct.error, TypeError):
        PIL.ImageOps.exif_transpose(picture, in_place=True)
    width, height = picture.size
    # Pillow's own conversion clips deep greys to white, so they are scaled here.
    deep = picture.mode.startswith(("I", "F"))
    white = _deep_white(picture) if deep else 255
    mode, order = ("RGBA", "BGRA") if picture.has_transparency_data else ("RGB", "BGR")
    pixels = np.empty((height, width, 1 if deep else len(order)), np.uint8)
    for rows in bands(height, width):
        band = picture.crop((0, rows.start, width, rows.stop))
        if deep:
            values = np.nan_to_num(np.asarray(band) * (255 / white)).clip(0, 255).round()
        else:
            band = band if band.mode == mode else band.convert(mode)
            values = np.frombuffer(band.tobytes("raw", order), np.uint8)
        pixels[rows] = values.reshape(band.height, width, -1)
    return pixels


def _deep_white(picture: PIL.Image.Image) -> float:
    """32-bit greys have no agreed white, so their brightest pixel is taken for it."""
    if picture.mode.startswith("I;16"):
        return 65535
    return max(1, float(np.max(picture.getextrema())))
