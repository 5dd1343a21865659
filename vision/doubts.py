"""Why a slot's reading is not to be trusted. text/doubts.py has the words for each kind."""

from dataclasses import dataclass
from enum import StrEnum, auto


class Kind(StrEnum):
    # Nothing legible is there.
    COVERED = auto()
    CUT_OFF = auto()
    NO_NUMBER = auto()

    # Something is there, but it is not plain what.
    UNCLEAR = auto()
    HALF_HIDDEN = auto()
    AMBIGUOUS = auto()
    WRONG_COLOUR = auto()
    MAYBE_PLAYER = auto()
    UNSTEADY = auto()

    # The reading conflicts with the rules.
    TOO_LARGE = auto()
    HANDS_SAY_CLEARED = auto()
    HANDS_SAY_PRESENT = auto()
    UNWINNABLE = auto()

    # These are flaws of a whole picture, as CUT_OFF may be.
    TOO_BRIGHT = auto()
    TOO_SMALL = auto()
    BLURRED = auto()
    SEVERAL_CLOCKS = auto()

    # These arise only in a diagram.
    MAYBE_LETTER = auto()
    UNLIKE_ITS_TWINS = auto()
    STRAY_NUMBER = auto()
    SEVERAL_RINGS = auto()


@dataclass(frozen=True)
class Doubt:
    kind: Kind
    guesses: tuple[int | None, ...] = ()
    """What the slot may show, the likeliest first. None stands for a cleared slot."""


class Colours(StrEnum):
    """What a picture's colours were worth. This is said once, and not as a doubt on each slot."""

    TRUE = auto()
    """The digits have their own hues, once the picture's cast is taken out."""
    SWAPPED = auto()
    """They have them once red and blue are exchanged, which was done."""
    USELESS = auto()
    """The picture is grey, or its hues are not the game's, so the shapes alone were read."""
