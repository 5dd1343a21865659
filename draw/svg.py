"""Paint a drawing as SVG.

Each mark is a group. Its class is its kind and its role, and `data-slot` is its slot, so that a
page can make it a button. There is no inline style, which a page's security policy would block.
"""

import base64
import cmath
import math
import re
from collections.abc import Iterable
from html import escape

from .marks import Arrow, Box, Drawing, Halo, Mark, Placement, Tag
from .shapes import CAPITAL_HEIGHT, Colour, Shape, Text

# XML has no way to hold these characters.
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
# Style sheets for released SVG know the marks by these names.
_KINDS = {Shape: "patch", Text: "caption", Halo: "ring", Arrow: "arrow", Tag: "tag"}
_DEFAULTS = (
    'font-family="Arial, Helvetica, sans-serif" font-weight="bold" text-anchor="middle"'
    ' stroke-linecap="round" stroke-linejoin="round" xml:space="preserve"'
)


def paint(drawing: Drawing, picture_url: str | None = None, *, paper: bool = True) -> str:
    """`picture_url` is the input picture. Without it and without paper, the rest is transparent."""
    width, height = drawing.size
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}"'
        f' viewBox="0 0 {width} {height}" {_DEFAULTS}>'
    ]
    if paper:
        parts.append(
            f'<rect width="{width}" height="{height}" fill="{_hex(drawing.palette.paper)}"/>'
        )
    if drawing.picture and picture_url is not None:
        parts.append(_picture(drawing.picture, picture_url))
        if drawing.picture.part:
            parts.append(_mount(drawing, drawing.picture, drawing.picture.part))
    groups = (_group(mark, drawing.shapes_of(mark)) for mark in drawing.marks)
    return "\n".join([*parts, *groups, "</svg>\n"])


def jpeg_url(data: bytes) -> str:
    return f"data:image/jpeg;base64,{base64.b64encode(data).decode()}"


def _picture(placement: Placement, url: str) -> str:
    (zoom, turn), offset = cmath.polar(placement.factor), placement.offset
    moves = f"translate({offset.real:g} {offset.imag:g}) rotate({math.degrees(turn):g})"
    return (
        f'<image width="{placement.size[0]}" height="{placement.size[1]}"'
        f' transform="{moves} scale({zoom:g})" preserveAspectRatio="none" href="{escape(url)}"/>'
    )


def _mount(drawing: Drawing, placement: Placement, part: Box) -> str:
    """Paper with a hole in it, which covers all of the picture but the part that is shown."""
    first, last = placement(complex(*part[:2])), placement(complex(*part[2:]))
    sheet = "M0 0H{}V{}H0Z".format(*drawing.size)
    hole = f"M{first.real:.1f} {first.imag:.1f}H{last.real:.1f}V{last.imag:.1f}H{first.real:.1f}Z"
    return f'<path d="{sheet}{hole}" fill-rule="evenodd" fill="{_hex(drawing.palette.paper)}"/>'


def _group(mark: Mark, shapes: Iterable[Shape | Text]) -> str:
    classes = f"{_KINDS[type(mark)]} {getattr(mark, 'role', '')}".strip()
    slot = "" if mark.slot is None else f' data-slot="{mark.slot}"'
    inside = (_text(one) if isinstance(one, Text) else _shape(one) for one in shapes)
    return f'<g class="{classes}"{slot}>{"".join(inside)}</g>'


def _shape(shape: Shape) -> str:
    points = " ".join([f"{point.real:.1f},{point.imag:.1f}" for point in shape.points])
    opacity = f' opacity="{shape.opacity:.2f}"' if shape.opacity < 1 else ""
    if shape.width is None:
        return f'<polygon points="{points}" fill="{_hex(shape.colour)}"{opacity}/>'
    line = f'fill="none" stroke="{_hex(shape.colour)}" stroke-width="{shape.width:.1f}"'
    return f'<polyline points="{points}" {line}{opacity}/>'


def _text(text: Text) -> str:
    x, baseline = text.centre.real, text.centre.imag + text.height / 2
    return (
        f'<text x="{x:.1f}" y="{baseline:.1f}" font-size="{text.height / CAPITAL_HEIGHT:.1f}"'
        f' fill="{_hex(text.colour)}">{escape(_NOT_XML.sub("?", text.text))}</text>'
    )


def _hex(colour: Colour) -> str:
    return f"#{bytes(colour).hex()}"
