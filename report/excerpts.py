"""The part of a picture that a report keeps, and the picture that it stands for in a replay."""

import struct
import zlib
from typing import NamedTuple

import cv2
import numpy as np

from ..parse.changes import Change
from ..vision import picture
from ..vision.arrays import Image
from ..vision.crops import Box
from ..vision.geometry import shrink


class Excerpt(NamedTuple):
    """One frame of a clip, or a still."""

    size: tuple[int, int]
    """The whole picture's width and height."""
    box: Box | None
    """The left, top, right and bottom of the part that is kept. None for all of it."""
    data: bytes | bytearray
    """That part as a PNG or a JPEG, which may be shrunk. Empty where nothing is kept."""
    frame: int = 0
    seconds: float = 0
    changes: tuple[Change, ...] = ()
    """What the player asked for before the next one."""
    blanked: bool = False
    """True where something that lay over the clock has been painted out."""

    def restored(self, part: Image | None = None) -> Image:
        """The part at its place in a black picture, so that a search goes as it first did.

        Given the part's pixels, it decodes nothing. The browser has no decoder.
        """
        image = np.zeros((*self.size[::-1], 3), np.uint8)
        left, top, right, bottom = self.box or (0, 0, *self.size)
        if self.data:
            part = picture.load(self.data) if part is None else part
            image[top:bottom, left:right] = cv2.resize(part, (right - left, bottom - top))
        return image


def cut(image: Image, box: Box | None, longest_side: int) -> Image:
    left, top, right, bottom = box or (0, 0, None, None)
    return shrink(image[top:bottom, left:right], longest_side)[0]


def png(image: Image) -> bytes:
    """The pixels and nothing else. OpenCV has no encoder in the browser."""
    height, width = image.shape[:2]
    # Each row starts with a 2, which says that it is given as its difference from the row above.
    rows = np.diff(image[..., ::-1].reshape(height, -1), axis=0, prepend=np.uint8(0))
    chunks = (
        b"IHDR" + struct.pack(">2I5B", width, height, 8, 2, 0, 0, 0),
        b"IDAT" + zlib.compress(np.insert(rows, 0, 2, axis=1).tobytes()),
        b"IEND",
    )
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        (len(chunk) - 4).to_bytes(4) + chunk + zlib.crc32(chunk).to_bytes(4) for chunk in chunks
    )
