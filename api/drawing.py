"""The public functions that draw."""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Literal

from ..errors import BadInputError
from ..game.clock import NO_OPTIONS, ClockOptions
from ..game.verdicts import ClockVerdict, Verdict
from ..i18n import speaking
from ..parse.corrections import NO_CORRECTIONS, corrections_of
from ..parse.labels import means_no_labels, slot_labels
from ..parse.styles import (
    Format,
    PictureOptions,
    Style,
    StyleName,
    Theme,
    ThemeName,
    parse_choice,
    parse_language,
)
from .publish import verdict_of
from .results import Result

if TYPE_CHECKING:
    from ..draw.annotation import Annotation
    from ..vision.arrays import Image
    from ..vision.picture import Source

Labels = str | Sequence[str] | None


def annotate(
    source: "Source | Result",
    *,
    result: Result | None = None,
    style: StyleName = "full",
    theme: ThemeName = "dark",
    crop: bool | None = None,
    count: int | None = None,
    corrections: Mapping[str, int | None] | None = None,
    as_read: bool = False,
    all_orders: bool = False,
    played: str | Sequence[str] = (),
    labels: Labels = None,
    explain: bool = False,
    shortest: bool = False,
    lang: str = "en",
) -> "Image":
    """The annotated picture of a clock or a calculator, as a new BGR array.

    Given a result in place of a picture, it draws the diagram. Given a picture and its `result`,
    it does not read the picture again. With nothing to mark, a picture is only copied.

    `crop` is True for the puzzle alone, and False for the whole picture. By default a picture is
    cropped if the puzzle is a small part of it. With `labels="none"` only the steps' numbers are
    drawn. The rest are as for `solve_image`, though `all_orders` and `explain` add nothing to a
    picture. It warns if the system has no font for the words.
    """
    from ..game.picture import decide_any_picture
    from ..vision import picture

    solving = ClockOptions(played=played or (), shortest=shortest)
    with speaking(parse_language(lang)):
        options = _options(parse_choice(Style, style), theme, labels, crop)
        if options.style is Style.ANIMATED:
            raise BadInputError("An array holds one picture. For an animation, call animate.")
        told = corrections_of(corrections, count, as_read=as_read)
        image = None if isinstance(source, Result) else picture.load(source)
        if image is not None and result is None:
            verdict = decide_any_picture(image, told, replace(solving, labels=labels))
        elif (told, solving) != (NO_CORRECTIONS, NO_OPTIONS):
            raise BadInputError("A result is drawn as it is. Pass those options when you solve.")
        else:
            verdict = _relabelled(source if isinstance(source, Result) else result, labels, image)
        if annotation := _annotation(verdict, image, options):
            return annotation.pixels
        if image is None:
            raise _nothing_to_draw()
        return image.copy()


def animate(
    result: Result,
    picture: "Source | None" = None,
    *,
    format: Literal["gif", "webp"] = "gif",
    theme: ThemeName = "dark",
    crop: bool | None = None,
    labels: Labels = None,
    lang: str = "en",
) -> bytes:
    """The bytes of an animation with a frame for each step, on a diagram or on the picture.

    `picture` is the one that the result was read from. The rest are as for `annotate`.
    """
    from ..vision.picture import load

    with speaking(parse_language(lang)):
        options = _options(Style.ANIMATED, theme, labels, crop)
        options.check(suffix := f".{parse_choice(Format, format)}")
        image = None if picture is None else load(picture)
        if not (annotation := _annotation(_relabelled(result, labels, image), image, options)):
            raise _nothing_to_draw()
        return annotation.file(suffix)


def to_svg(
    result: Result, *, theme: ThemeName = "dark", labels: Labels = None, lang: str = "en"
) -> str:
    """The diagram of a clock or a board, as the text of an SVG file."""
    from ..draw import layout, svg

    with speaking(parse_language(lang)):
        options = _options(Style.DIAGRAM, theme, labels)
        if not (drawing := layout.drawing_of(_relabelled(result, labels), None, options)):
            raise _nothing_to_draw()
        return svg.paint(drawing)


def _options(style: Style, theme: str, labels: Labels, crop: bool | None = None) -> PictureOptions:
    names = labels if isinstance(labels, str) else None
    return PictureOptions(style, names, parse_choice(Theme, theme), crop)


def _relabelled(result: Result | None, labels: Labels, image: "Image | None" = None) -> Verdict:
    """The result's verdict, once it is known to suit the image that it will be drawn on."""
    verdict = verdict_of(result)
    if image is not None:
        _check_on_picture(verdict, image)
    if isinstance(verdict, ClockVerdict) and labels is not None and not means_no_labels(labels):
        return replace(verdict, labels=slot_labels(len(verdict.labels), labels))
    return verdict


def _check_on_picture(verdict: Verdict, image: "Image") -> None:
    if isinstance(verdict, ClockVerdict):
        places = verdict.reading.ring.centres().tolist() if verdict.reading else []
    elif (cells := getattr(verdict, "cells", None)) is not None:
        places = [(cell[0].real, cell[0].imag) for cell in cells]
    else:
        return
    height, width = image.shape[:2]
    if not any(0 <= x < width and 0 <= y < height for x, y in places):
        raise BadInputError("The result was not read from this picture. Draw it as a diagram.")


def _annotation(
    verdict: Verdict, image: "Image | None", options: PictureOptions
) -> "Annotation | None":
    from ..draw.annotation import annotation_of
    from ..draw.lettering import font_notice

    if notice := font_notice(getattr(verdict, "labels", ())):
        warnings.warn(notice, stacklevel=3)
    return annotation_of(verdict, image, options)


def _nothing_to_draw() -> BadInputError:
    return BadInputError("The result holds no clock and no board, so there is nothing to draw.")
