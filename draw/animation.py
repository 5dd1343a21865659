"""Frames to the bytes of an animated GIF or WebP that plays for ever."""

import io
from collections.abc import Sequence

import cv2
import numpy as np
import PIL.Image

from ..vision.arrays import Image
from .palettes import DARK, LIGHT
from .shapes import BLACK, YELLOW

# A GIF has 256 colours. Pillow needs a spare one, to leave out the pixels that do not change.
_GIF_COLOURS = 255
# These are kept exactly, since a tint would show on so large or plain an area.
_EXACT = np.array(
    [BLACK, YELLOW, DARK.paper, DARK.disc, *DARK.digits, LIGHT.paper, LIGHT.disc, *LIGHT.digits]
)
# Pillow rounds a pixel before it seeks the nearest colour, so no other may come this close to one.
_ROUNDING = 6
# The other colours are chosen from about this many of the frames.
_FRAMES_SAMPLED = 4
_WEBP_QUALITY = 80


def encode(
    frames: Sequence[Image], suffix: str, milliseconds: Sequence[int], colours: int = _GIF_COLOURS
) -> bytes:
    """`suffix` is ".gif" or ".webp", and `milliseconds` says how long each frame is shown."""
    images = map(_for_pillow, frames)
    if suffix == ".gif":
        # With one palette for every frame, what stands still stays the same and is stored once.
        palette = _palette_for(frames, colours)
        images = (each.quantize(palette=palette, dither=PIL.Image.Dither.NONE) for each in images)
    first, *rest = images
    first.save(
        stream := io.BytesIO(),
        suffix.removeprefix("."),
        save_all=True,
        append_images=rest,
        duration=list(milliseconds) if rest else milliseconds[0],
        loop=0,
        quality=_WEBP_QUALITY,
    )
    return stream.getvalue()


def _palette_for(frames: Sequence[Image], most: int) -> PIL.Image.Image:
    sample = np.vstack(frames[:: max(len(frames) // _FRAMES_SAMPLED, 1)])[::3, ::3]
    # Each colour counts once, or a dark floor would take them all and leave the digits none.
    packed = cv2.cvtColor(sample, cv2.COLOR_BGR2BGRA).view(np.uint32)
    colours = np.unique(packed).view(np.uint8).reshape(1, -1, 4)[..., :3]
    palette = _for_pillow(colours).quantize(most - len(_EXACT))
    found = np.reshape(palette.getpalette() or [], (-1, 3))
    is_apart = np.abs(found[:, None] - _EXACT).max(axis=2).min(axis=1) > _ROUNDING
    palette.putpalette(np.vstack([_EXACT, found[is_apart]]).astype(np.uint8).tobytes())
    return palette


def _for_pillow(image: Image) -> PIL.Image.Image:
    return PIL.Image.frombytes("RGB", image.shape[1::-1], image.tobytes(), "raw", "BGR")
