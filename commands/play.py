"""The calculator's Leapfrogs game, in the terminal."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence

from ..errors import BadInputError
from ..game.frogs import MAX_CELLS, decide_board
from ..i18n import _, listed, ngettext, quoted, sentences
from ..parse.boards import parse_board
from ..solver import frogs
from ..solver.frogs import Rules
from ..text.frogs import distance, ruler


def play(
    typed_board: str, lines: Iterable[str], *, rules: str = "hp35s", hex_look: bool = False
) -> Iterator[str]:
    """The game's lines. A typed line is read only after those before it have been taken."""
    boards, tries = [parse_board(typed_board)], 0
    best, goal = _fewest_moves(boards[0], rules), frogs.goal(boards[0])
    how = _("Enter the cell of the frog to move, or hint, undo or quit.")
    yield sentences(_("Turn {board} into {goal}.", board=boards[0], goal=goal), how)
    # Windows editors and shells start piped text with a byte order mark.
    entries = (
        entry
        for line in lines
        for entry in re.findall(r"[^\s,、\ufeff]+", unicodedata.normalize("NFKC", line).lower())
    )
    while (board := boards[-1]) != goal:
        yield from ("", f"C={tries + 1}", *_display(board, hex_look=hex_look))
        match next(entries, "quit"):
            case "q" | "quit" | "exit":
                yield ngettext("Stopped after {count} try.", "Stopped after {count} tries.", tries)
                return
            case "h" | "hint" | "?":
                yield _hint(decide_board(board, rules=rules).moves)
            case "u" | "undo" if len(boards) == 1:
                yield _("There is nothing to undo.")
            case "u" | "undo":
                boards.pop()
                tries -= 1
                yield _("The last move is taken back, with its try.")
            case "help":
                yield how
            case entry:
                tries += 1  # As on the calculator, an illegal entry costs a try too.
                legal = frogs.legal_moves(board, Rules(rules))
                number = re.fullmatch(r"0*(\d{1,2})h?", entry)
                if number and int(number[1]) in legal:
                    boards.append(frogs.after(board, int(number[1])))
                else:
                    yield _illegal(entry, legal)
    yield from ("", *_display(board, hex_look=hex_look), "CLEAR !")
    yield _score(tries, best)


def _fewest_moves(board: str, rules: str) -> int:
    # A hint may be asked for from any position.
    if len(board) > MAX_CELLS:
        raise BadInputError(
            "The board has {count:,} cells. A game's limit is {limit}.",
            count=len(board),
            limit=MAX_CELLS,
        )
    if (moves := decide_board(board, rules=rules).moves) is None:
        raise BadInputError(
            "{board} cannot be won under the {rules} rules: try another board.",
            board=board,
            rules=rules,
        )
    return len(moves)


def _display(board: str, *, hex_look: bool) -> list[str]:
    *tens, units = ruler(len(board))
    if hex_look:
        return [*tens, f"{units}h", f"{board.replace(frogs.GAP, 'C')}h"]
    return [*tens, units, board]


def _hint(moves: Sequence[int] | None) -> str:
    if not moves:
        return _("No win is left from here: undo.")
    return _("Hint: {cell} ({distance}).", cell=moves[0], distance=distance(len(moves)))


def _illegal(entry: str, legal: Sequence[int]) -> str:
    return sentences(
        _("{entry} is not a legal move, and costs a try.", entry=quoted(entry)),
        _("Enter {cells}.", cells=listed(legal, "or")) if legal else _("No frog can move: undo."),
    )


def _score(tries: int, best: int) -> str:
    said = ngettext(
        "{count} try; the best possible is {best}.",
        "{count} tries; the best possible is {best}.",
        tries,
        best=best,
    )
    return sentences(said, _("A perfect game!") if tries == best else "")
