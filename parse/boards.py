"""A Leapfrogs board and its rules, as people type them."""

import re

from ..errors import BadInputError
from ..i18n import listed, quoted
from ..solver.frogs import GAP, Rules
from .typed import filled_lines, plain

OPENING = "BBBB_AAAA"

# A Japanese keyboard's full stop is 。.
_GAP_MARKS = re.compile("[Cc.。_-]")


def looks_like_a_board(text: str) -> bool:
    """For text that may be either puzzle. One slip, as in BB8B_AAAA, still leaves a board."""
    upper = plain(text).upper()
    return 2 * len(re.findall("[AB]", upper)) > len(re.findall(r"[^\W_CH]", upper))


def parse_rules(name: str) -> Rules:
    try:
        return Rules(str(name).lower())
    except ValueError:
        raise BadInputError(f"The rules are hp35s or classic, not {name!r}.") from None


def parse_board(text: str) -> str:
    """A board as people type it, rewritten with A, B and one `_`."""
    if not isinstance(text, str):
        raise BadInputError(f"A board is a string such as {OPENING}, not {type(text).__name__}.")
    cells, board = _cells(plain(text)), quoted(text.strip())
    if stray := re.search("[^ABab_]", cells):
        raise BadInputError(
            "Cell {cell} of {board} is {mark}: a board has only A, B and one gap, as in BBBB_AAAA.",
            cell=stray.start() + 1,
            board=board,
            mark=quoted(stray[0]),
        )
    gaps = [cell for cell, mark in enumerate(cells, 1) if mark == GAP]
    if not cells.strip(GAP):
        raise BadInputError(
            "The board {board} has no frogs: type one such as BBBB_AAAA.", board=board
        )
    if not gaps:
        raise BadInputError(
            "The board {board} has no gap: mark it with _ as in BBBB_AAAA.", board=board
        )
    if len(gaps) > 1:
        raise BadInputError(
            "The board {board} has {count} gaps, where it needs one: cells {cells} are both empty.",
            board=board,
            count=len(gaps),
            cells=listed(gaps[:2]),
        )
    return cells.upper()


def _cells(text: str) -> str:
    lines = filled_lines(text)
    if len(lines) > 1 and any(len(line.strip()) > 1 for line in lines):
        raise BadInputError(
            "There are {count} lines, which could be one board or several:"
            " give one board, on one line.",
            count=len(lines),
        )
    typed = _without_full_stop(" ".join(lines)).strip("'\"‘’“”")
    cells = _GAP_MARKS.sub(GAP, re.sub(r"[hH]\s*$", "", typed))
    if GAP in cells:
        return "".join(cells.split())
    # Spaces at the ends are the gap only when nothing else can be.
    return re.sub(r"\s+", GAP, cells.strip() if len(cells.split()) > 1 else cells)


def _without_full_stop(row: str) -> str:
    """A last full stop is the gap only when nothing else can be. Otherwise it ends a sentence."""
    if not row.rstrip().endswith((".", "。")):
        return row
    before = row.rstrip().rstrip(".。").rstrip()
    is_spaced_out = all(len(word) == 1 for word in row.split())
    has_a_gap = _GAP_MARKS.search(before) or (len(before.split()) > 1 and not is_spaced_out)
    return before if has_a_gap else row
