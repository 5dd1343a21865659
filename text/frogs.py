"""The words for Leapfrogs, and for the calculator's display."""

from collections.abc import Iterator

from ..game.verdicts import BoardInDoubt, DisplayText, FrogsVerdict, NoBoard, Shown
from ..i18n import N_, _, chained, ended, listed, ngettext, quoted, sentences
from ..solver import frogs
from .audience import Audience

# With its move beside it, a longer board would not fit an 80-column terminal.
MOST_CELLS_DRAWN = 61

_INSTEAD_OF_A_BOARD = {
    Shown.NO_DISPLAY: N_(
        "No HP 35s display was found. Take the photo closer, with all of the display in view."
    ),
    Shown.A_CLOCK: N_("{source} shows a clock. Give it to `tokivision solve`."),
    Shown.BLANK: N_(
        "The display is blank. Switch the calculator on, and keep glare off the display."
    ),
    Shown.ILLEGIBLE: N_(
        "The display cannot be read: take the photo again, closer and without glare."
    ),
    Shown.GAME_WON: N_("The display shows CLEAR !: the game is won, so there is no board."),
    Shown.COUNT_OF_TRIES: N_(
        "The display shows C=, the count of tries. Photograph the board that comes next."
    ),
    Shown.OTHER_TEXT: N_("The display shows {lines}, which is not a Leapfrogs board."),
}


def frogs_message(verdict: FrogsVerdict) -> str:
    board, moves, rules = verdict.board, verdict.moves, verdict.rules
    if moves is None:
        return _("{board} cannot be won under the {rules} rules.", board=board, rules=rules)
    if not moves:
        return _("The board is already solved.")
    if verdict.hint:
        return _("Next move: {cell} ({distance}).", cell=moves[0], distance=distance(len(moves)))
    return ngettext(
        "Solved in {count} move, the fewest possible.",
        "Solved in {count:,} moves, the fewest possible.",
        len(moves),
    )


def distance(moves: int) -> str:
    return ngettext("{count} move from the goal", "{count:,} moves from the goal", moves)


def frogs_caption(verdict: FrogsVerdict) -> str:
    """What to do now, with no full stop. A photo's move is given as the calculator's keys."""
    if not verdict.moves:
        return _("No solution") if verdict.moves is None else _("No move to make")
    said = N_("Press {cell}, then R/S") if verdict.cells else N_("Move the frog in cell {cell}")
    return _(said, cell=verdict.moves[0])


def board_doubt_message(doubt: BoardInDoubt, audience: Audience) -> str:
    board, cells, rival = doubt.board, doubt.doubtful, doubt.rival
    if rival:
        fault = _("The display shows two boards, {rival} over {board}.", rival=rival, board=board)
    elif cells:
        fault = ngettext(
            "Read {board}, but cell {cells} is doubtful.",
            "Read {board}, but cells {cells} are doubtful.",
            len(cells),
            board=board,
            cells=listed(cells),
        )
    else:
        fault = _("Read {board}, but a board has four A, four B and one gap.", board=board)
    call = f'solve_frogs("{board}")' if audience is Audience.PYTHON else f"tokivision frogs {board}"
    if audience is Audience.PAGE:
        remedy = N_("Type the one to solve.") if rival else N_("Tap a cell to correct it.")
    else:
        remedy = (
            N_("Pass the one to solve as a string: `{call}`.")
            if rival
            else N_("Correct it and run `{call}`.")
        )
    return sentences(fault, _(remedy, call=call), audience.how_to_report)


def no_board_message(verdict: NoBoard, source: str | None, audience: Audience) -> str:
    said = [_(_INSTEAD_OF_A_BOARD[verdict.shown], source=source, lines=_shown(verdict.lines))]
    if verdict.shown is Shown.ILLEGIBLE:
        type_it = audience.say(
            command=N_("Or type the board, as in `tokivision frogs BBBB_AAAA`."),
            python=N_("Or pass the board to solve_frogs."),
            page=N_("Or type the board."),
        )
        said.append(type_it)
    return sentences(*said, None if verdict.shown is Shown.A_CLOCK else audience.how_to_report)


def display_message(display: DisplayText, audience: Audience) -> str:
    if not any(lines := display.lines or ("", "")):
        shown = Shown.BLANK if display.lines else Shown.NO_DISPLAY
        return no_board_message(NoBoard(shown), None, audience)
    if display.sure:
        return _("Read {lines}.", lines=_shown(lines))
    said = N_(
        "Read {lines}, with ? for each doubtful cell: take the photo again, closer and without"
        " glare."
    )
    return sentences(_(said, lines=_shown(lines)), audience.how_to_report)


def frogs_account(verdict: FrogsVerdict) -> Iterator[str]:
    """The lines for a terminal."""
    board, moves = verdict.board, verdict.moves
    if moves is None:
        yield "No solution"
    elif not verdict.hint:
        yield from ("Found", " ".join(map(str, moves)), "")
    yield sentences(
        frogs_message(verdict), ended(frogs_caption(verdict)) if moves and verdict.cells else ""
    )
    if verdict.hint or not moves or len(board) > MOST_CELLS_DRAWN:
        return
    *tens, units = ruler(len(board))
    yield ""
    yield from (f"{'':13}{row}" for row in tens)
    yield _("Move  Enter  {cells}", cells=units)
    yield f"{'':13}{board}"
    for number, move in enumerate(moves, 1):
        board = frogs.after(board, move)
        yield f"{number:4}  {move:5}  {board}"


def ruler(cells: int) -> list[str]:
    """Each cell's number, to stand over a board: a row of tens if needed, then the units."""
    numbers = range(1, cells + 1)
    units = "".join(str(number % 10) for number in numbers)
    tens = "".join(str(number // 10 or " ") for number in numbers)
    return [tens, units] if cells > 9 else [units]


def _shown(lines: tuple[str, str]) -> str:
    return chained(N_("{first} over {second}"), map(quoted, filter(None, lines)))
