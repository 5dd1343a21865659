"""From a verdict and its picture to the annotated picture: as pixels, or as a file's bytes."""

from dataclasses import dataclass, replace
from functools import cached_property

from ..game.verdicts import ClockVerdict, DisplayText, NoBoard, NoClock, Verdict
from ..i18n import speaking
from ..parse.labels import slot_labels
from ..parse.styles import SVG, PictureOptions, Style
from ..vision import picture
from ..vision.arrays import Image
from . import layout, raster
from .lettering import can_draw, drawn_language
from .marks import Drawing, Size

# An animation shows each step for this long, and the last for twice as long.
_STEP_MILLISECONDS = 1200


@dataclass(frozen=True, eq=False)
class Annotation:
    verdict: Verdict
    image: Image | None
    """A typed puzzle has none, and gets its diagram."""
    options: PictureOptions

    @cached_property
    def pixels(self) -> Image:
        """The still picture. For an animation, it is the picture of the full style."""
        with speaking(drawn_language()):
            return raster.paint(self._drawing(self._drawable), self.image)

    def file(self, suffix: str) -> bytes:
        """The bytes of a file in the format of `suffix`, such as ".png". A GIF is an animation."""
        suffix = suffix.lower()
        if suffix == SVG:
            return self._svg().encode()
        if suffix == ".gif" or self.options.style == Style.ANIMATED:
            return self._animation(suffix)
        return picture.encode(self.pixels, suffix)

    def _svg(self) -> str:
        """It stands alone, so it holds the picture: only the part that it shows."""
        from . import svg  # It is slow to load, and seldom wanted.

        drawing = self._drawing(self.verdict)
        if not drawing.picture or self.image is None:
            return svg.paint(drawing)
        part, placement = raster.shown_part(self.image, drawing.picture)
        url = svg.jpeg_url(picture.encode(part, ".jpg"))
        return svg.paint(replace(drawing, picture=placement), url)

    def _animation(self, suffix: str) -> bytes:
        from . import animation

        with speaking(drawn_language()):
            drawings = layout.frames_of(self._drawable, self._size, self.options)
        frames = raster.paint_frames(drawings, self.image) if drawings else [self.pixels]
        times = [*[_STEP_MILLISECONDS] * (len(frames) - 1), 2 * _STEP_MILLISECONDS]
        return animation.encode(frames, suffix, times)

    def _drawing(self, verdict: Verdict) -> Drawing:
        drawing = layout.drawing_of(verdict, self._size, self.options)
        assert drawing
        return drawing

    @property
    def _size(self) -> Size | None:
        return None if self.image is None else (self.image.shape[1], self.image.shape[0])

    @property
    def _drawable(self) -> Verdict:
        verdict = self.verdict
        return with_drawable_labels(verdict) if isinstance(verdict, ClockVerdict) else verdict


def annotation_of(
    verdict: Verdict, image: Image | None, options: PictureOptions
) -> Annotation | None:
    """None where no puzzle was found, so that there is nothing to draw."""
    is_empty = isinstance(verdict, NoClock | NoBoard | DisplayText)
    return None if is_empty else Annotation(verdict, image, options)


def with_drawable_labels(verdict: ClockVerdict) -> ClockVerdict:
    """If no font has one of them, they all give way to letters."""
    if all(map(can_draw, verdict.labels)):
        return verdict
    return replace(verdict, labels=slot_labels(len(verdict.labels)))
