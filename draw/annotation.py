"""From a verdict and its picture to the annotated picture: as pixels, or as a file's bytes."""

from dataclasses import replace

import numpy as np

from ..game.verdicts import ClockVerdict, FrogsVerdict, Verdict
from ..i18n import speaking
from ..parse.labels import slot_labels
from ..parse.styles import SVG, PictureOptions, Style
from ..text.clock import caption
from ..vision import picture
from ..vision.arrays import Image
from ..vision.crops import around, around_ring
from ..vision.geometry import place
from . import frogs, raster, styles
from .floor import floor_of
from .lettering import can_draw, drawn_language
from .marks import Drawing

# --crop keeps this many disc radii more than a report does, which is room for most tags.
_TAG_ROOM = 1.2
# It keeps this share of a board's length on every side of it.
_CASE = 0.6


def annotated(
    verdict: Verdict, image: Image | None, style: Style = Style.FULL, *, crop: bool = False
) -> Image | None:
    return still(verdict, image, PictureOptions(style, crop=crop))


def still(verdict: Verdict, image: Image | None, options: PictureOptions) -> Image | None:
    """None where there is nothing to draw. A typed puzzle has no image, and gets its diagram."""
    style, crop = options.style, options.crop
    if crop and image is not None:
        verdict, image = _cropped(verdict, image)
    if isinstance(verdict, ClockVerdict):
        verdict = with_drawable_labels(verdict)
    with speaking(drawn_language()):
        drawing = drawing_of(verdict, style, image)
    return drawing and raster.paint(drawing, image)


def annotated_file(
    verdict: Verdict, image: Image | None, options: PictureOptions, suffix: str
) -> bytes | None:
    """The same in the format of `suffix`. An SVG file holds the picture, so it stands alone."""
    style, crop, suffix = options.style, options.crop, suffix.lower()
    if suffix != SVG:
        pixels = still(verdict, image, options)
        return None if pixels is None else picture.encode(pixels, suffix)
    from . import svg  # It is slow to load, and seldom wanted.

    if crop and image is not None:
        verdict, image = _cropped(verdict, image)
    if not (drawing := drawing_of(verdict, style, image)):
        return None
    held = drawing.picture and image is not None and picture.encode(image, ".jpg")
    return svg.paint(drawing, svg.jpeg_url(held) if held else None).encode()


def drawing_of(verdict: Verdict, style: Style, image: Image | None = None) -> Drawing | None:
    size = None if image is None or style is Style.DIAGRAM else (image.shape[1], image.shape[0])
    if isinstance(verdict, ClockVerdict):
        if not (size and verdict.reading):
            return styles.with_strip(styles.diagram(verdict, stepping=False), caption(verdict))
        layout = styles.steps if style is Style.STEPS else styles.full
        return layout(verdict, floor_of(verdict.reading.ring), size)
    if isinstance(verdict, FrogsVerdict):
        if not (size and verdict.cells):
            return frogs.diagram(verdict)
        if verdict.moves is not None:
            return (frogs.steps if style is Style.STEPS else frogs.full)(verdict, size)
    return None


def with_drawable_labels(verdict: ClockVerdict) -> ClockVerdict:
    """If no font has one of them, they all give way to letters."""
    if all(map(can_draw, verdict.labels)):
        return verdict
    return replace(verdict, labels=slot_labels(len(verdict.labels)))


def _cropped(verdict: Verdict, image: Image) -> tuple[Verdict, Image]:
    """The puzzle and a margin, with the verdict's places moved to suit."""
    if isinstance(verdict, ClockVerdict) and (reading := verdict.reading):
        left, top, right, bottom = around_ring(reading.ring, image, _TAG_ROOM)
        ring = replace(reading.ring, to_image=place(-left, -top) @ reading.ring.to_image)
        return replace(verdict, reading=replace(reading, ring=ring)), image[top:bottom, left:right]
    if isinstance(verdict, FrogsVerdict) and verdict.cells:
        corners = np.array(verdict.cells).view(float).reshape(-1, 2)
        left, top, right, bottom = around(corners, image, _CASE)
        cells = tuple(tuple(at - complex(left, top) for at in cell) for cell in verdict.cells)
        return replace(verdict, cells=cells), image[top:bottom, left:right]
    return verdict, image
