"""Paint a drawing as pixels."""

from collections.abc import Sequence

import cv2
import numpy as np

from ..vision.arrays import Image
from .lettering import put_text
from .marks import Drawing, Placement
from .shapes import Shape, Text

_SUBPIXEL_BITS = 3
# A drawing counts from the first pixel's corner, and OpenCV from its centre.
_HALF_PIXEL = 0.5 + 0.5j


def paint(drawing: Drawing, picture: Image | None = None) -> Image:
    """A new image. `picture` is the input that the drawing was made for."""
    return _with_marks(_ground(drawing, picture), drawing)


def paint_frames(drawings: Sequence[Drawing], picture: Image | None) -> list[Image]:
    """The same for drawings that differ only in their marks."""
    ground = _ground(drawings[0], picture)
    return [_with_marks(ground.copy(), drawing) for drawing in drawings]


def shown_part(picture: Image, placement: Placement) -> tuple[Image, Placement]:
    """The part of the picture that a drawing shows, and where that part goes."""
    left, top, right, bottom = placement.part or (0, 0, *placement.size)
    size, offset = (right - left, bottom - top), placement(complex(left, top))
    return picture[top:bottom, left:right], Placement(size, placement.factor, offset)


def _ground(drawing: Drawing, picture: Image | None) -> Image:
    """The paper, with the picture in its place."""
    size, paper = drawing.size, drawing.palette.paper[::-1]
    if not drawing.picture or picture is None:
        return np.full((*size[::-1], 3), paper, np.uint8)
    picture, placement = shown_part(picture, drawing.picture)
    factor, offset = placement.factor, placement.offset
    if (zoom := abs(factor)) < 1:
        # A warp skips pixels, which would turn a photo of a screen into moire.
        picture = cv2.resize(picture, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA)
        factor /= zoom
    offset += factor * _HALF_PIXEL - _HALF_PIXEL
    left, top = round(offset.real), round(offset.imag)
    right, bottom = size[0] - left - picture.shape[1], size[1] - top - picture.shape[0]
    # A plain border takes a twentieth of the time of a warp.
    if factor == 1 and min(left, top, right, bottom) >= 0:
        return cv2.copyMakeBorder(
            picture, top, bottom, left, right, cv2.BORDER_CONSTANT, value=paper
        )
    affine = [[factor.real, -factor.imag, offset.real], [factor.imag, factor.real, offset.imag]]
    return cv2.warpAffine(picture, np.array(affine, float), size, borderValue=paper)


def _with_marks(canvas: Image, drawing: Drawing) -> Image:
    for mark in drawing.marks:
        for shape in drawing.shapes_of(mark):
            if isinstance(shape, Text):
                at = shape.centre.real, shape.centre.imag
                put_text(canvas, shape.text, at, shape.height, shape.colour[::-1])
            elif shape.opacity > 0:
                _paint_shape(canvas, shape)
    return canvas


def _paint_shape(canvas: Image, shape: Shape) -> None:
    points = (np.array(shape.points, complex) - _HALF_PIXEL).view(float).reshape(-1, 2)
    reach = (shape.width or 0) + 2
    left, top = np.maximum(points.min(axis=0) - reach, 0).astype(int)
    right, bottom = np.maximum(points.max(axis=0) + reach, 0).astype(int)
    region = canvas[top:bottom, left:right]
    if not region.size:
        return
    under = region.copy() if shape.opacity < 1 else None
    fixed = [np.rint((points - (left, top)) * 2**_SUBPIXEL_BITS).astype(np.int32)]
    if shape.width is None:
        cv2.fillPoly(region, fixed, shape.colour[::-1], cv2.LINE_AA, _SUBPIXEL_BITS)
    else:
        # OpenCV's smooth lines come out a pixel wider than they are asked to be.
        width = max(round(shape.width) - 1, 1)
        cv2.polylines(region, fixed, False, shape.colour[::-1], width, cv2.LINE_AA, _SUBPIXEL_BITS)
    if under is not None:
        region[:] = cv2.addWeighted(region, shape.opacity, under, 1 - shape.opacity, 0)
