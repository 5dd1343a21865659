"""Leapfrogs: its rules, and the fewest moves to the goal.

A board is a string of A, B and one gap. A move is the 1-based cell of the frog that goes into
the gap. The goal has every A left of the gap and every B right of it.
"""

from enum import StrEnum

GAP = "_"

Moves = tuple[int, ...]


class Rules(StrEnum):
    HP35S = "hp35s"
    """A frog goes either way, and jumps either kind."""
    CLASSIC = "classic"
    """B goes only right and A only left, and each jumps only the other kind."""


def goal(board: str) -> str:
    return "A" * board.count("A") + GAP + "B" * board.count("B")


def is_opening(board: str) -> bool:
    return "A" in board and "B" in board and board == goal(board)[::-1]


def legal_moves(board: str, rules: Rules) -> Moves:
    gap = board.index(GAP)
    near = [at for at in (gap - 2, gap - 1, gap + 1, gap + 2) if 0 <= at < len(board)]
    if rules is Rules.CLASSIC:
        near = [at for at in near if board[min(at, gap) : max(at, gap) + 1] in _CLASSIC_MOVES]
    return tuple(at + 1 for at in near)


_CLASSIC_MOVES = ("B_", "BA_", "_A", "_BA")


def after(board: str, move: int) -> str:
    cells = list(board)
    cells[board.index(GAP)], cells[move - 1] = board[move - 1], GAP
    return "".join(cells)


def fewest_moves(board: str, rules: Rules) -> Moves | None:
    """A shortest win, taking the lowest cell wherever there is a choice. None if there is none."""
    if is_opening(board):
        return _from_opening(board.count("B"), board.count("A"))
    return _classic_search(board) if rules is Rules.CLASSIC else _hp35s_search(board)


def _from_opening(left: int, right: int) -> Moves:
    """The known shortest win, of left * right + left + right moves, under either rules.

    The gap sweeps right and left by turns, each sweep one step and then a run of jumps. In sweep
    k, the i-th B from the middle passes the j-th A, for every i + j = k + 1.
    """
    moves: list[int] = []
    for sweep in range(1, left + right):
        innermost, outermost = max(1, sweep + 1 - right), min(left, sweep)
        cells = range(left + sweep - 2 * outermost + 1, left + sweep - 2 * innermost + 4, 2)
        moves += cells if sweep % 2 else reversed(cells)
    return (*moves, right + 1)


def _classic_search(board: str) -> Moves | None:
    """Depth first: frogs that never turn back make every win from a board equally long."""
    target, seen = goal(board), set[str]()

    def win_from(board: str) -> Moves | None:
        if board == target:
            return ()
        seen.add(board)
        for move in legal_moves(board, Rules.CLASSIC):
            moved = after(board, move)
            if moved not in seen and (rest := win_from(moved)) is not None:
                return (move, *rest)
        return None

    return win_from(board)


# A set of boards is one big integer for each place of the gap. A board's bit in it is its frogs,
# without the gap, read as a binary number. One integer operation then moves every board at once.
_Boards = list[int]


def _hp35s_search(board: str) -> Moves | None:
    """Breadth first from the goal, then downhill from the board."""
    swaps = [_ab_pairs(len(board) - 1, at) for at in range(len(board) - 2)]
    # Moves can be taken back, so neighbours' distances differ by at most 1, and the distance
    # modulo 3 is enough to tell which of them is nearer the goal.
    by_distance = [[0] * len(board) for _ in range(3)]
    target, distance = goal(board), 0
    frontier = [0] * len(board)
    frontier[target.index(GAP)] = 1 << _bit(target)
    seen = frontier
    while any(frontier):
        by_distance[distance % 3] = _union(by_distance[distance % 3], frontier)
        if _holds(frontier, board):
            return _downhill(board, distance, by_distance)
        reached = _union(seen, _one_move_from(frontier, swaps))
        frontier = [now ^ before for now, before in zip(reached, seen, strict=True)]
        seen, distance = reached, distance + 1
    return None


def _downhill(board: str, distance: int, by_distance: list[_Boards]) -> Moves:
    moves = []
    for nearer in reversed(range(distance)):
        options = legal_moves(board, Rules.HP35S)
        moves.append(next(m for m in options if _holds(by_distance[nearer % 3], after(board, m))))
        board = after(board, moves[-1])
    return tuple(moves)


def _one_move_from(boards: _Boards, swaps: list[int]) -> _Boards:
    """A step only moves the gap. A jump also swaps the two frogs that the gap passes."""
    moved = _union([0, *boards[:-1]], [*boards[1:], 0])
    for at, pairs in enumerate(swaps):
        for gap, new_gap in ((at, at + 2), (at + 2, at)):
            differing = (boards[gap] ^ boards[gap] >> (1 << at)) & pairs
            moved[new_gap] |= boards[gap] ^ differing ^ differing << (1 << at)
    return moved


def _ab_pairs(frogs: int, at: int) -> int:
    """The set of all rows of frogs with A at index `at` and B after it.

    Swapping those two adds 2 ** at to a row's bit.
    """
    run = 1 << at
    period = "0" * 2 * run + "1" * run + "0" * run
    return int(period * (1 << frogs - at - 2), 2)


def _bit(board: str) -> int:
    return sum(1 << at for at, frog in enumerate(board.replace(GAP, "")) if frog == "A")


def _holds(boards: _Boards, board: str) -> bool:
    return bool(boards[board.index(GAP)] >> _bit(board) & 1)


def _union(some: _Boards, others: _Boards) -> _Boards:
    return [one | other for one, other in zip(some, others, strict=True)]
