"""A clock's digits, as people type them or a program passes them."""

import operator
import re
from collections.abc import Iterable, Sequence
from itertools import islice

from ..errors import BadInputError
from ..i18n import _, quoted, sentences
from ..solver.rules import COUNTS, largest_digit
from .boards import looks_like_a_board
from .rows import slot_words

MAX_SLOTS = 200
# Values wrap round the ring, so a longer number is a slip of the keyboard.
_MAX_NUMBER_LENGTH = 18
_CLEARED = ("-", "_")


def parse_digits(text: str) -> list[int | None]:
    """Numbers with any usual separator and brackets, or single digits run together.

    A dash or an underscore that stands alone is a cleared slot, and comes back as None.
    Text that a person could read in two ways is refused, with the cause.
    """
    words = _without_separating_dashes(slot_words(text))
    if len(words) == 1 and not any(map(str.isdecimal, words[0])):
        if looks_like_a_board(words[0]):
            raise BadInputError(
                "{word} is a Leapfrogs board: solve it as frogs.", word=quoted(words[0])
            )
        raise BadInputError(
            "{word} is not a clock. Type digits, as 2 2 1 1 3 2.", word=quoted(words[0])
        )
    digits = [_value(position, word) for position, word in enumerate(words, 1)]
    _refuse_groups(words)
    return digits


def _without_separating_dashes(words: list[str]) -> list[str]:
    """Dashes separate only if one stands between every two numbers."""
    row = " ".join(words)
    if not re.fullmatch(r"\d(-\d)+|\d+(- \d+)+-?|\d+( - \d+)+", row):
        return words
    numbers = re.findall(r"\d+", row)
    with_cleared = len(numbers) + row.count("-")
    if _could_be_dealt(numbers, with_cleared) and not _could_be_dealt(numbers, len(numbers)):
        raise BadInputError(
            "{text} could be {few} slots, or {many} with every other one"
            " cleared: leave the dashes out, or write _ for a cleared slot.",
            text=quoted(row),
            few=len(numbers),
            many=with_cleared,
        )
    return numbers


def _value(position: int, word: str) -> int | None:
    if word in _CLEARED:
        return None
    if re.fullmatch(r"[\d_]*-[\d_-]*", word):
        raise BadInputError(
            "A dash in {word} could be a cleared slot, or not: put a space between every two"
            " slots, and write _ for a cleared one.",
            word=quoted(word),
        )
    if not word.isdecimal():
        raise _not_a_digit(position, quoted(word))
    if len(word) > _MAX_NUMBER_LENGTH:
        raise BadInputError(
            "Number {position}, {word}, is longer than the limit of {limit} digits.",
            position=position,
            word=quoted(word),
            limit=_MAX_NUMBER_LENGTH,
        )
    return int(word)


def _refuse_groups(words: Sequence[str]) -> None:
    """As in 23542 24132. A large number here and there is taken as it stands, and wraps."""
    lengths, apart = [len(word) for word in words], "".join(words)
    has_few_numbers = 1 < len(words) < min(COUNTS)
    starts_with_runs = has_few_numbers and min(lengths[:2]) > 2
    is_grouped = (len(words) > 1 and min(lengths[:-1]) > 1) or (
        has_few_numbers and max(lengths) > 2
    )
    if starts_with_runs or (is_grouped and _could_be_dealt(re.findall(r"\d", apart), len(apart))):
        raise BadInputError(
            "{text} could be {count} large numbers, or digits in groups: put a space between"
            " every two slots, or none at all.",
            text=quoted(" ".join(words)),
            count=len(words),
        )


def _could_be_dealt(numbers: Sequence[str], count: int) -> bool:
    return count in COUNTS and all(
        len(number) == 1 and 1 <= int(number) <= largest_digit(count) for number in numbers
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
