"""A typed clock's lines, brackets and separators, which leave one word for each slot."""

import re

from ..errors import BadInputError
from ..i18n import quoted
from ..solver.rules import COUNTS
from .typed import filled_lines, plain

# What stands between two cells of a row. A tab counts only where none of the others is used.
_DELIMITERS = ",;|/、\t"
_OPENING, _CLOSING = "([{「【", ")]}」】"
_PUNCTUATION = f":。・`'\"‘’“”{_DELIMITERS}{_OPENING}{_CLOSING}"
# A full stop separates only where it cannot be a decimal point.
_SEPARATORS = re.compile(rf"(?:[\s{re.escape(_PUNCTUATION)}]|(?<=[\d_-])\.(?!\d))+")
# No number has two decimal points, so those in 2.2.1 separate.
_DOTTED = re.compile(r"(?<!\d)\d+(?:\.\d+){2,}")


def slot_words(text: str) -> list[str]:
    """Refuses text in which a slot could be lost, or two clocks be taken for one."""
    row = _one_row(plain(text))
    _refuse_empty_cells(row)
    _refuse_several_clocks(row)
    return _words(row)


def _one_row(text: str) -> str:
    """A column, or a list in one pair of brackets, may take many lines. Nothing else may."""
    lines = filled_lines(text)
    if len(lines) < 2:
        return "".join(lines)
    if sum(map(text.count, _OPENING)) == 1 and text.lstrip()[0] in _OPENING:
        return " ".join(lines)
    if any(len(_words(line)) > 1 for line in lines):
        raise BadInputError(
            "There are {count} lines, which could be one clock or several:"
            " give one clock, on one line.",
            count=len(lines),
        )
    column = [" ".join(_words(line)) for line in text.strip().splitlines()]
    is_double_spaced = not any(column[1::2])
    return ",".join(column[::2] if is_double_spaced else column)


def _refuse_empty_cells(row: str) -> None:
    """An empty cell may be a cleared slot, or a comma that was typed twice."""
    inside = row.strip(f" 。.{_OPENING}{_CLOSING}")
    delimiter = next((each for each in _DELIMITERS if each in inside.strip()), None)
    if delimiter is None:
        return
    if delimiter == "|" and inside[0] == inside[-1] == "|":
        inside = inside[1:]  # A table's row has a bar at each end.
    cells = [_words(cell) for cell in inside.split(delimiter)]
    # People may end a list with a comma. A spreadsheet, which writes no spaces or brackets,
    # does so only before an empty cell.
    is_from_a_spreadsheet = delimiter in ",;\t" and " " not in inside and inside == row.strip(" ")
    if not all(cells if is_from_a_spreadsheet else cells[:-1]):
        raise BadInputError(
            "Number {position} is missing: write _ for a cleared slot, or take out the empty cell.",
            position=sum(map(len, cells[: cells.index([])])) + 1,
        )


def _refuse_several_clocks(row: str) -> None:
    for separator in (" ", *_DELIMITERS, *_CLOSING):
        clocks = sum(len(_split(part)) >= min(COUNTS) for part in row.split(separator))
        if clocks > 1:
            raise BadInputError(
                "{text} could be one clock or {count}: give one clock, with the same mark"
                " between every two slots.",
                text=quoted(row),
                count=clocks,
            )


def _words(row: str) -> list[str]:
    words = _split(row)
    is_run_together = len(words) == 1 and re.fullmatch(r"(?=.*\d)[\d_]\w\w+", words[0])
    return list(words[0]) if is_run_together else words


def _split(row: str) -> list[str]:
    spaced = _DOTTED.sub(lambda dotted: dotted[0].replace(".", " "), row)
    # A table that has an empty cell is often saved with 2.0 for 2.
    return [word.removesuffix(".0") for word in _SEPARATORS.split(spaced) if word]
