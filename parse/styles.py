"""How an answer is to be given: the look of its picture, and its language."""

from enum import StrEnum
from typing import Literal, NamedTuple, TypeVar

from ..errors import BadInputError
from ..i18n import best_language, languages, listed
from .labels import means_no_labels

SVG = ".svg"
STILL_SUFFIXES = (".png", ".jpg", ".jpeg", ".bmp", ".webp", ".tif", ".tiff")
ANIMATION_SUFFIXES = (".gif", ".webp")
WRITABLE_SUFFIXES = frozenset({SVG, *STILL_SUFFIXES, *ANIMATION_SUFFIXES})

Choice = TypeVar("Choice", bound=StrEnum)

# The same names as in the classes below, in the form that an editor completes in a program.
StyleName = Literal["full", "steps", "diagram"]
ThemeName = Literal["dark", "light"]


class Style(StrEnum):
    FULL = "full"
    STEPS = "steps"
    DIAGRAM = "diagram"
    ANIMATED = "animated"


class Theme(StrEnum):
    DARK = "dark"
    LIGHT = "light"


class Format(StrEnum):
    PNG = "png"
    JPG = "jpg"
    WEBP = "webp"
    GIF = "gif"
    SVG = "svg"


class PictureOptions(NamedTuple):
    """What an annotated picture looks like. Every field is plain JSON."""

    style: Style = Style.FULL
    labels: str | None = None
    """As for --labels. With "none", the picture shows only the steps' numbers."""
    theme: Theme = Theme.DARK
    crop: bool | None = None
    """With None, a picture is cropped if the puzzle is a small part of it."""
    format: Format | None = None
    """With None, a picture keeps its own format where that can be written."""

    @property
    def shows_labels(self) -> bool:
        return not means_no_labels(self.labels)

    def suffix_for(self, input_suffix: str) -> str:
        """The suffix of the annotated copy of a file."""
        if self.format:
            return f".{self.format}"
        if self.style == Style.ANIMATED:
            return ".gif"
        return input_suffix if input_suffix.lower() in STILL_SUFFIXES else ".png"

    def check(self, suffix: str | None = None) -> None:
        """Refuse a format that cannot hold the style. `suffix` is that of a name that was given."""
        suffix = suffix or self.suffix_for("")
        if self.style == Style.ANIMATED and suffix.lower() not in ANIMATION_SUFFIXES:
            raise BadInputError(
                "An animation is saved as .gif or .webp, not as {suffix}.", suffix=suffix
            )


DEFAULT_PICTURE = PictureOptions()


def parse_choice(kind: type[Choice], name: str) -> Choice:
    try:
        return kind(str(name).lower())
    except ValueError:
        choices = listed(kind, "or")
        raise BadInputError(f"The {kind.__name__.lower()} is {choices}, not {name!r}.") from None


def parse_language(tag: str) -> str:
    if code := best_language([str(tag)], default=""):
        return code
    raise BadInputError(f"The language is {listed(languages(), 'or')}, not {tag!r}.")
