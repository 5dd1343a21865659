"""The colours of each theme."""

from typing import NamedTuple

from ..parse.styles import Theme
from .shapes import BLACK, WHITE, Colour


class Palette(NamedTuple):
    paper: Colour
    ink: Colour
    """Words, and the arrows of the later steps."""
    edge: Colour
    """It runs along both sides of such an arrow, to show which one is on top where two cross."""
    faint: Colour
    """Words that matter less."""
    disc: Colour
    rim: Colour
    digits: tuple[Colour, ...]
    """For 1 to 6. They are near the game's own colours, and can be read on a disc in grey too."""


DARK = Palette(
    paper=Colour(20, 20, 24),
    ink=WHITE,
    edge=BLACK,
    faint=Colour(190, 192, 200),
    disc=Colour(48, 52, 68),
    rim=Colour(84, 90, 112),
    digits=(
        Colour(255, 105, 100),
        Colour(255, 175, 70),
        Colour(130, 230, 90),
        Colour(95, 230, 240),
        Colour(175, 150, 255),
        Colour(250, 130, 245),
    ),
)
LIGHT = Palette(
    paper=WHITE,
    ink=Colour(20, 20, 24),
    edge=WHITE,
    faint=Colour(84, 88, 100),
    disc=Colour(236, 238, 244),
    rim=Colour(120, 124, 138),
    digits=(
        Colour(200, 20, 20),
        Colour(184, 84, 0),
        Colour(20, 120, 20),
        Colour(0, 116, 140),
        Colour(88, 48, 200),
        Colour(184, 16, 160),
    ),
)
PALETTES = {Theme.DARK: DARK, Theme.LIGHT: LIGHT}
