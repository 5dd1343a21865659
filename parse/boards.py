"""A Leapfrogs board and its rules, as people type them."""

import re
import unicodedata

from ..errors import BadInputError
from ..i18n import listed, quoted
from ..solver.frogs import GAP, Rules

OPENING = "BBBB_AAAA"

# A Japanese keyboard's - and . keys give ー and 。, and editors turn - into a dash.
_GAP_MARKS = re.compile("[Cc.。ー−‐–—-]")


def looks_like_a_board(text: str) -> bool:
    """For text that may be either puzzle. One slip, as in BB8B_AAAA, still leaves a board."""
    plain = unicodedata.normalize("NFKC", text).upper()
    return 2 * len(re.findall("[AB]", plain)) > len(re.findall(r"[^\W_CH]", plain))


def parse_rules(name: str) -> Rules:
    try:
        return Rules(str(name).lower())
    except ValueError:
        raise BadInputError(f"The rules are hp35s or classic, not {name!r}.") from None


def parse_board(text: str) -> str:
    """A board as people type it, rewritten with A, B and one `_`."""
    if not isinstance(text, str):
        raise BadInputError(f"A board is a string such as {OPENING}, not {type(text).__name__}.")
    typed = unicodedata.normalize("NFKC", text).strip("\r\n\ufeff'\"")
    cells = _GAP_MARKS.sub(GAP, re.sub(r"[hH]\s*$", "", typed))
    if GAP in cells:
        cells = "".join(cells.split())
    else:
        # Spaces at the ends are the gap only when nothing else can be.
        cells = re.sub(r"\s+", GAP, cells.strip() if len(cells.split()) > 1 else cells)

    board = quoted(text)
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
