"""How an answer is to be given: the style of its picture, and its language."""

from enum import StrEnum

from ..errors import BadInputError
from ..i18n import best_language, languages, listed


class Style(StrEnum):
    FULL = "full"
    STEPS = "steps"
    DIAGRAM = "diagram"


def parse_style(name: str) -> Style:
    try:
        return Style(str(name).lower())
    except ValueError:
        raise BadInputError(f"The style is full, steps or diagram, not {name!r}.") from None


def parse_language(tag: str) -> str:
    if code := best_language([str(tag)], default=""):
        return code
    raise BadInputError(f"The language is {listed(languages(), 'or')}, not {tag!r}.")
