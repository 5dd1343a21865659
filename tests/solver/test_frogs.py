from collections import deque
from itertools import permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tokivision import BadInputError, Status, solve_frogs
from tokivision.commands.play import play
from tokivision.game.frogs import decide_board
from tokivision.text.frogs import frogs_account, ruler


def neighbours(board, rules):
    """The rules written out again, sharing nothing with the solver: {move: new board}."""
    gap, found = board.index("_"), {}
    for at, frog in enumerate(board):
        forward = (gap > at) == (frog == "B")
        over_its_kind = abs(gap - at) == 2 and board[(gap + at) // 2] == frog
        if abs(gap - at) in (1, 2) and (rules == "hp35s" or (forward and not over_its_kind)):
            found[at + 1] = (
                board[:at] + "_" + board[at + 1 : gap] + frog + board[gap + 1 :]
                if at < gap
                else board[:gap] + frog + board[gap + 1 : at] + "_" + board[at + 1 :]
            )
    return found


def distances_from(board, rules):
    distances, queue = {board: 0}, deque([board])
    while queue:
        board = queue.popleft()
        for moved in neighbours(board, rules).values():
            if moved not in distances:
                distances[moved] = distances[board] + 1
                queue.append(moved)
    return distances


def replayed(board, moves, rules):
    for move in moves:
        board = neighbours(board, rules)[move]
    return board


def test_all_630_boards_are_won_in_the_fewest_moves():
    distances = distances_from("AAAA_BBBB", "hp35s")
    assert (len(distances), max(distances.values())) == (630, 25)
    for board, distance in distances.items():
        moves = solve_frogs(board).moves
        assert (len(moves), replayed(board, moves, "hp35s")) == (distance, "AAAA_BBBB")


def test_48_of_the_195_classic_boards_can_be_won():
    results = [solve_frogs(b, rules="classic") for b in distances_from("BBBB_AAAA", "classic")]
    assert (len(results), sum(result.status is Status.SOLVED for result in results)) == (195, 48)


@pytest.mark.parametrize("rules", ["hp35s", "classic"])
@pytest.mark.parametrize("cells", ["A_", "BB_", "AB_", "ABBB_", "AAABB_"])
def test_every_small_board_agrees_with_plain_search(cells, rules):
    goal = "A" * cells.count("A") + "_" + "B" * cells.count("B")
    for board in set(map("".join, permutations(cells))):
        moves = solve_frogs(board, rules=rules).moves
        assert (None if moves is None else len(moves)) == distances_from(board, rules).get(goal)


@given(st.integers(1, 5), st.integers(1, 6))
def test_the_opening_is_built_legally_and_is_shortest(left, right):
    board = "B" * left + "_" + "A" * right
    moves = solve_frogs(board).moves
    assert replayed(board, moves, "classic") == board[::-1]
    assert len(moves) == distances_from(board, "hp35s")[board[::-1]]


@pytest.mark.parametrize(("side", "count"), [(4, 24), (100, 10_200), (1000, 1_002_000)])
def test_long_openings(side, count):
    board = "B" * side + "_" + "A" * side
    moves = solve_frogs(board).moves
    assert len(moves) == count
    assert side > 100 or replayed(board, moves, "classic") == board[::-1]


def test_a_board_of_21_cells():
    board = "ABBABAAB_BABABBAABABA"
    assert replayed(board, solve_frogs(board).moves, "hp35s") == "A" * 10 + "_" + "B" * 10


@pytest.mark.parametrize(
    "text",
    [
        "BBBBCAAAAh",
        "bbbb-aaaa",
        "BBBB.AAAA",
        "BBBB AAAA",
        " BBBB  AAAA \r\n",
        "ＢＢＢＢ＿ＡＡＡＡ",
        "ＢＢＢＢ\u3000ＡＡＡＡｈ",
        "ｂｂｂｂーａａａａ",
        "B B B B _ A A A A",
        "BBBB AAAA.",
        "BBBB AAAAh .\n",
        "“BBBB_AAAA”.",
        "ＢＢＢＢ\u3000ＡＡＡＡ。",
        "BBBB.AAAA.",
        "\n".join("BBBB_AAAA"),
    ],
)
def test_boards_as_people_type_them(text):
    assert solve_frogs(text).board == "BBBB_AAAA"


@pytest.mark.parametrize("text", ["BBAA.", "B B A A .", "BBAA.h", "BBAA .\r\n"])
def test_a_last_full_stop_is_the_gap_where_nothing_else_can_be(text):
    assert solve_frogs(text).board == "BBAA_"


def test_a_space_at_the_end_can_be_the_gap():
    assert (solve_frogs(" BBAA").board, solve_frogs("BBAA \n").board) == ("_BBAA", "BBAA_")


@pytest.mark.parametrize(
    ("board", "named"),
    [
        ("BB_B_AAA", "2 gaps.*cells 3 and 5"),
        ("BBXB_AAAA", 'Cell 3 .* is "X"'),
        ("BBBBAAAA", "no gap"),
        ("", "no frogs"),
        ("BB_AA\nBBAA", "2 lines"),
        ("AB" * 11 + "_", "limit is 21"),
        ("B" * 1001 + "_A", "limit is 1,000"),
        (None, "not NoneType"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_bad_boards_are_named(board, named):
    with pytest.raises(BadInputError, match=named):
        solve_frogs(board)


def test_unknown_rules_are_refused():
    with pytest.raises(BadInputError, match="hp35s or classic"):
        solve_frogs("B_A", rules="modern")


def test_the_account_shows_each_board_under_the_ruler():
    assert list(frogs_account(decide_board("B_A"))) == [
        "Found",
        "1 3 2",
        "",
        "Solved in 3 moves, the fewest possible.",
        "",
        "Move  Enter  123",
        "             B_A",
        "   1      1  _BA",
        "   2      3  AB_",
        "   3      2  A_B",
    ]
    assert ruler(12) == ["         111", "123456789012"]


def test_a_hint_is_only_the_next_move():
    result = solve_frogs("BBBB_AAAA", hint=True)
    assert result.moves == (4,)
    assert list(frogs_account(decide_board("BBBB_AAAA", hint=True))) == [
        "Next move: 4 (24 moves from the goal)."
    ]


def test_a_perfect_game():
    lines = list(play("BBBB_AAAA", map(str, solve_frogs("BBBB_AAAA").moves)))
    assert lines[2:5] == ["C=1", "123456789", "BBBB_AAAA"]
    assert lines[-3:-1] == ["AAAA_BBBB", "CLEAR !"]
    assert lines[-1].startswith("24 tries; the best possible is 24.")


@pytest.mark.parametrize("entry", ["2", "9", "0", "-1", "x", "9" * 5000], ids=lambda text: text[:3])
def test_an_illegal_entry_costs_a_try(entry):
    assert list(play("B_A", [entry, "1", "3", "2"]))[-1].startswith("4 tries")


def test_hints_undo_and_blank_lines_cost_nothing():
    lines = list(play("B_A", ["\ufeffundo", "", "HINT", "3", "u", "１", "3h", " 2 "]))
    assert "Hint: 1 (3 moves from the goal)." in lines
    assert lines[-1].startswith("3 tries")


def test_a_lost_classic_game_says_so():
    lines = list(play("BB_AA", ["2", "1", "hint", "quit", "3"], rules="classic"))
    assert "No win is left from here: undo." in lines
    assert lines[-1] == "Stopped after 2 tries."


def test_the_calculator_s_look():
    lines = list(play("BBBB_AAAA", ["3"], hex_look=True))
    assert lines[-4:-1] == ["C=2", "123456789h", "BBCBBAAAAh"]
