"""A clock's digits, as people type them or a program passes them."""

import operator
import re
import unicodedata
from collections.abc import Iterable, Sequence
from itertools import islice

from ..errors import BadInputError
from ..i18n import _, quoted, sentences
from ..solver.rules import COUNTS, largest_digit
from .boards import looks_like_a_board

MAX_SLOTS = 200
# Values wrap round the ring, so a longer number is a slip of the keyboard.
_MAX_NUMBER_LENGTH = 18

# A hyphen or a full stop separates only where it cannot be a minus sign or a decimal point.
_SEPARATORS = re.compile(
    r"""(?: [\s,;:/|、。・()\[\]{}「」【】'"‘’“”\ufeff\u200b]
          | (?<=\d)-(?=\d) | (?<=\d)\.(?!\d) )+""",
    re.VERBOSE,
)
# No number has two decimal points, so those in 2.2.1 separate.
_DOTTED = re.compile(r"\d+(?:\.\d+){2,}")
# Editors turn a hyphen into a dash, and a Japanese keyboard's key gives ー.
_DASHES = re.compile("[ー−‐–—]")
_CLEARED = ("-", "_")


def parse_digits(text: str) -> list[int | None]:
    """Numbers with any usual separator and brackets, or single digits run together.

    A dash or an underscore that stands alone is a cleared slot, and comes back as None.
    """
    words = _words(text)
    if len(words) == 1 and not any(map(str.isdecimal, words[0])):
        if looks_like_a_board(words[0]):
            raise BadInputError(
                "{word} is a Leapfrogs board: solve it as frogs.", word=quoted(words[0])
            )
        raise BadInputError(
            "{word} is not a clock. Type digits, as 2 2 1 1 3 2.", word=quoted(words[0])
        )
    for position, word in enumerate(words, 1):
        if not word.isdecimal() and word not in _CLEARED:
            raise _not_a_digit(position, quoted(word))
        if len(word) > _MAX_NUMBER_LENGTH:
            raise BadInputError(
                "Number {position}, {word}, is longer than the limit of {limit} digits.",
                position=position,
                word=quoted(word),
                limit=_MAX_NUMBER_LENGTH,
            )
    if 1 < len(words) <= 4 and all(len(word) > 2 for word in words[:2]):
        raise BadInputError(
            "{text} could be {count} large numbers, or digits in groups: put a space between"
            " every two slots, or none at all.",
            text=quoted(text),
            count=len(words),
        )
    return [None if word in _CLEARED else int(word) for word in words]


def _words(text: str) -> list[str]:
    plain = _DASHES.sub("-", unicodedata.normalize("NFKC", text))
    plain = _DOTTED.sub(lambda dotted: dotted[0].replace(".", " "), plain)
    words = [word for word in _SEPARATORS.split(plain) if word]
    if len(words) == 1 and len(words[0]) > 2 and re.fullmatch(r"[\d_]\w+", words[0]):
        return list(words[0]) if re.search(r"\d", words[0]) else words
    # As in 2- 3- 5, where each dash belongs to the number before it.
    words = [re.sub(r"(?<=\d)-$", "", word) for word in words]
    numbers, between = words[::2], words[1::2]
    if set(between) != {"-"} or len(words) % 2 == 0 or not all(map(str.isdecimal, numbers)):
        return words
    if _could_be_dealt(numbers, len(words)) and not _could_be_dealt(numbers, len(numbers)):
        raise BadInputError(
            "{text} could be {few} slots, or {many} with every other one"
            " cleared: leave the dashes out, or write _ for a cleared slot.",
            text=quoted(text),
            few=len(numbers),
            many=len(words),
        )
    return numbers


def _could_be_dealt(numbers: Sequence[str], count: int) -> bool:
    return count in COUNTS and all(
        len(number) == 1 and int(number) <= largest_digit(count) for number in numbers
    )


def checked_digits(values: Iterable[int | None]) -> tuple[int | None, ...]:
    """Refuse what is not a clock. None stands for a cleared slot."""
    if not isinstance(values, Iterable):
        raise BadInputError(f"A clock is a list of numbers, not {type(values).__name__}.")
    digits = tuple(
        None if value is None else _checked_digit(position, value)
        for position, value in enumerate(islice(values, MAX_SLOTS + 1), 1)
    )
    if len(digits) > MAX_SLOTS:
        raise BadInputError("The clock has too many slots. The limit is {limit}.", limit=MAX_SLOTS)
    if len(digits) < 2:
        given = _("{n} is one lone number.", n=digits[0]) if digits else _("No digits were given.")
        advice = _("Type every slot, clockwise from the top, as in 2 2 1 1 3 2.")
        raise BadInputError(sentences(given, advice))
    return digits


def _checked_digit(position: int, value: int) -> int:
    if isinstance(value, bool) or not hasattr(value, "__index__"):
        raise _not_a_digit(position, repr(value))
    if value < 1:
        raise _not_a_digit(position, _("zero (0)") if value == 0 else str(value))
    return operator.index(value)


def _not_a_digit(position: int, shown: str) -> BadInputError:
    return BadInputError(
        "Number {position} is {shown}, but every slot holds a whole number from 1 up.",
        position=position,
        shown=shown,
    )
