"""The annotated picture that the page saves. page/saving.js paints it over the photo."""

from collections.abc import Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from ..draw import svg
from ..draw.layout import drawing_of
from ..game.verdicts import FrogsVerdict
from .stored import Stored

if TYPE_CHECKING:
    from ..vision.arrays import Image


def annotated(sent: Mapping[str, Any], photo: "Image | None") -> dict[str, str]:
    """What `solve` or `frogs` would draw for the game's opening, as SVG with no picture's address.

    Only a board needs its `photo`, since a stored game does not say where the cells are.
    """
    stored = Stored.from_text(str(sent.get("game")))
    verdict, size = stored.game.start, stored.size
    if isinstance(verdict, FrogsVerdict):
        cells = () if photo is None else _cells_in(photo)
        verdict, size = (replace(verdict, cells=cells), size) if cells else (verdict, None)
    elif stored.as_diagram:
        size = None
    drawing = drawing_of(verdict, size)
    assert drawing, "Every clock and every board has a drawing."
    return {"svg": svg.paint(drawing, picture_url="")}


def _cells_in(photo: "Image") -> tuple[tuple[complex, ...], ...]:
    from ..game.calculator import decide_calculator_photo

    return getattr(decide_calculator_photo(photo), "cells", ())
