import pytest
from hypothesis import given
from hypothesis import strategies as st
from plain_clock import clocks, plain_orders

from tokivision import BadInputError, Status, solve_digits
from tokivision.game import clock as app_clock
from tokivision.game.clock import decide_digits, decide_position
from tokivision.game.verdicts import Outcome
from tokivision.parse.labels import find_slot, slot_labels
from tokivision.solver import clock
from tokivision.solver.rules import Position
from tokivision.text.account import clock_account
from tokivision.text.places import place_on_dial

DIGITS = (2, 3, 5, 4, 2, 2, 4, 1, 3, 2)
AFTER_A = (None, *DIGITS[1:])


@pytest.mark.parametrize(
    "text",
    [
        "2354224132",
        "[2, 3, 5, 4, 2, 2, 4, 1, 3, 2]",
        "(2,3,5,4,2,2,4,1,3,2,)",
        "２３５４２２４１３２",
        "２、３、５、４、２、２、４、１、３、２。",
        "２\u3000３\u3000５\u3000４，２，２，４，１，３，２",
        "\ufeff2\t3\t5\t4\t2\t2\xa04 1 3 2.\r\n",
        "\n\t2 3 5 4 2 2 4 1 3 2\t\n\n",
        "2,3,5,4,2,2,4,1,3,2\n,,,,,,,,,\n",
        "2, 3, 5, 4, 2, 2, 4, 1, 3, 2,",
        "2.0,3.0,5.0,4.0,2.0,2.0,4.0,1.0,3.0,2.0",
        "```csv\n2,3,5,4,2,2,4,1,3,2\n```\n",
        "`2354224132`",
        "2,\t3,\t5,\t4,\t2,\t2,\t4,\t1,\t3,\t2",
        "| 2 | 3 | 5 | 4 | 2 | 2 | 4 | 1 | 3 | 2 |",
        "\r\n".join("2354224132"),
        "\n\n".join("2354224132"),
        "[\n  2, 3, 5, 4, 2,\n  2, 4, 1, 3, 2\n]\n",
        "\u200e2354224132\u200f",
        "2-3-5-4-2-2-4-1-3-2",
        "2 - 3 - 5 - 4 - 2 - 2 - 4 - 1 - 3 - 2",
        "2– 3– 5– 4– 2– 2– 4– 1– 3– 2",
        "2.3.5.4.2.2.4.1.3.2.",
        "'2 3 5 4 2 2 4 1 3 2'",
    ],
)
def test_digits_as_people_type_them(text):
    assert solve_digits(text).digits == DIGITS


@pytest.mark.parametrize(
    "text", ["2 - 1 1 3 2", "2,-,1,1,3,2", "2_1132", "2 – 1 1 3 2", "2 _ 1 1 3 2"]
)
def test_a_lone_dash_is_a_cleared_slot(text):
    assert solve_digits(text).digits == (2, None, 1, 1, 3, 2)


@given(st.lists(st.none() | st.integers(1, 2), min_size=5, max_size=13))
def test_what_watch_writes_is_read_back_or_its_two_meanings_are_named(digits):
    text = " ".join(str(digit or "-") for digit in digits)
    try:
        assert solve_digits(text).digits == tuple(digits)
    except BadInputError as error:
        assert "every other one cleared" in str(error)


@pytest.mark.parametrize(
    ("digits", "named"),
    [
        ("2 0 1", "Number 2 is zero"),
        ("2304", "Number 3 is zero"),
        ("2 x 1", 'Number 2 is "x"'),
        ("23x41", 'Number 3 is "x"'),
        ("2 -3 1", '"-3"'),
        ("2 1.5 1", '"1.5"'),
        ("7", "7 is one lone number"),
        ("12", "12 is one lone number"),
        ("", "No digits"),
        ("23542 24132", "digits in groups"),
        ("1 33213", "digits in groups"),
        ("23 54 22 41 32", "digits in groups"),
        ("2,,1,1,3,2", "Number 2 is missing"),
        ('"2","","1","1","3","2"', "Number 2 is missing"),
        (",2,1,1,3,2", "Number 1 is missing"),
        ("2,1,1,3,2,\r\n", "Number 6 is missing"),
        ("2\t1\t1\t3\t2\t\r\n", "Number 6 is missing"),
        ("2\n1\n\n1\n3\n2", "Number 3 is missing"),
        ("1-3213", 'A dash in "1-3213"'),
        ("2- 1 1 3 2", 'A dash in "2-"'),
        ("2 1-1 3 2", 'A dash in "1-1"'),
        ("2 2 1 1 3 2\n1 3 3 2 1 3", "2 lines"),
        ("221132\n133213\n", "2 lines"),
        ("2 2 1 1 3 2; 1 3 3 2 1 3", "one clock or 2"),
        ("[2, 2, 1, 1, 3, 2], [1, 3, 3, 2, 1, 3]", "one clock or 2"),
        ("1-2-1", "3 slots, or 5 with every other one cleared"),
        ("1 - 2 - 1", "3 slots, or 5 with every other one cleared"),
        ("BBBB_AAAA", "is a Leapfrogs board"),
        ("1 " + "9" * 5000, "limit of 18"),
        ("1" * 201, "limit is 200"),
        ([1, 2.5, 1], "2.5"),
        ([1, True, 1], "True"),
        (5, "not int"),
    ],
    ids=lambda value: ascii(value)[:20],
)
def test_bad_digits_are_named(digits, named):
    with pytest.raises(BadInputError, match=named):
        solve_digits(digits)


@given(
    st.lists(st.none() | st.integers(1, 2), min_size=5, max_size=13).filter(lambda row: row[-1]),
    st.sampled_from(["", "-", "_"]),
    st.sampled_from([",", ", ", ";", "\t", "、"]),
)
def test_a_row_never_loses_a_slot(digits, cleared, delimiter):
    text = delimiter.join(str(digit or cleared) for digit in digits)
    try:
        assert solve_digits(text).digits == tuple(digits)
    except BadInputError as error:
        assert ("every other one cleared" if cleared else "is missing") in str(error)
        assert None in digits


@given(clocks, st.sampled_from([" ", ",", ", ", "、", ";"]))
def test_text_and_lists_agree(digits, separator):
    text, apart = separator.join(map(str, digits)), "".join(map(str, digits))
    could_be_dealt = 5 <= len(apart) <= 13 and set(apart) <= set("123456"[: len(apart) // 2])
    if min(digits[:-1]) > 9 and could_be_dealt:
        with pytest.raises(BadInputError, match="digits in groups"):
            solve_digits(text)
    else:
        assert solve_digits(text) == solve_digits(digits)


@given(st.text("0123456789１²٣ ,.-、[x\n\x00", max_size=12))
def test_any_text_is_a_clock_or_is_refused(text):
    try:
        assert len(solve_digits(text).digits) >= 2
    except BadInputError as error:
        assert str(error).endswith(".")


def test_a_digit_that_is_too_large_for_the_count_suggests_a_missing_slot():
    assert "of 9 slots never has a 5" in solve_digits(DIGITS[:-1]).message
    assert "missing" not in solve_digits("2 2 2 2 2 2").message


@pytest.mark.parametrize("played", ["A I", "a,i", "AI", "Ａ　Ｉ", "A -> I", ["A", "I"]])
def test_played_moves_are_continued(played):
    result = solve_digits(DIGITS, played=played)
    assert (result.labels, result.hands) == (tuple("FDJBECHG"), (5, 1))
    assert result.digits == (None, 3, 5, 4, 2, 2, 4, 1, None, 2)


@pytest.mark.parametrize(
    ("played", "named"),
    [("A B", "B is an illegal move: the hands point at I and C"), ("A A", "already"), ("Z", '"Z"')],
)
def test_an_illegal_move_is_named(played, named):
    with pytest.raises(BadInputError, match=named):
        solve_digits(DIGITS, played=played)


def test_the_losing_move_is_named_even_after_later_moves():
    result = solve_digits(DIGITS, played="A I B E")
    assert result.status is Status.UNSOLVABLE
    assert result.message.startswith("Move 3, B, was the losing move: F would have won.")


def test_a_finished_game():
    result = solve_digits(DIGITS, played="AIFDJBECHG", explain=True)
    assert (result.status, result.order) == (Status.SOLVED, ())


@pytest.mark.parametrize(
    ("labels", "order"),
    [
        ("あいうえおかきくけこ", "あ い う お え"),
        ("numbers", "1 2 3 5 4"),
        ("1-5", "1 2 3 5 4"),
        ("0", "0 1 2 4 3"),
        ("1,2,3,4,5", "1 2 3 5 4"),
        ("top ne se sw nw", "top ne se nw sw"),
    ],
)
def test_labels(labels, order):
    assert solve_digits([1, 1, 2, 2, 1], labels=labels, played=order.split()[:2]).labels == tuple(
        order.split()[2:]
    )


@pytest.mark.parametrize(("labels", "named"), [("abc", "only 3 labels"), ("abcda", '"a"')])
def test_bad_labels(labels, named):
    with pytest.raises(BadInputError, match=named):
        solve_digits([1, 1, 3, 2, 1], labels=labels)


def test_labels_go_on_past_z():
    labels = slot_labels(200)
    assert (labels[25:28], labels[-1], len(set(labels))) == (("Z", "AA", "AB"), "GR", 200)
    assert find_slot("ａｂ", labels) == 27


def test_all_orders_says_when_it_is_cut_short(monkeypatch):
    monkeypatch.setattr(app_clock, "MAX_ORDERS", 23)
    assert solve_digits(DIGITS, all_orders=True).solutions_complete
    monkeypatch.setattr(app_clock, "MAX_ORDERS", 22)
    result = solve_digits(DIGITS, all_orders=True)
    assert (len(result.solutions), result.solutions_complete) == (22, False)
    assert "limit of 22" in result.message


def test_a_search_past_its_budget_is_unsure_never_unsolvable(monkeypatch):
    monkeypatch.setattr(clock, "BUDGET", 1)
    result = solve_digits(DIGITS)
    assert (result.status, result.order) == (Status.UNSURE, None)
    assert "budget of 1 " in result.message


def test_an_order_survives_extras_that_pass_the_budget(monkeypatch):
    monkeypatch.setattr(clock, "BUDGET", 5)
    result = solve_digits(DIGITS, all_orders=True, explain=True)
    assert (result.status, result.solutions_complete) == (Status.SOLVED, False)
    assert "budget of 5 " in result.message
    assert "budget of 5 " in result.explanation[-1]


def test_mid_game_follows_the_hands():
    assert decide_position(Position(AFTER_A, (2, 8))).order[0] == 2
    lost = decide_position(Position((None, None, 3, 2, 1, 3), (3,)))
    assert lost.outcome is Outcome.LOST
    assert "retry" in "".join(clock_account(lost))


def test_mid_game_without_hands_gives_an_order_for_each_winning_slot():
    result = solve_digits((None, 3, 3, 2, 1, 3))
    assert set(result.winning_next) == {order[0] for order in plain_orders(result.digits)} != set()
    headings = [
        line for line in clock_account(decide_digits(result.digits)) if line.startswith("If a hand")
    ]
    assert headings == [f"If a hand points at {'ABCDEF'[slot]}:" for slot in result.winning_next]


def test_the_account_tells_each_step():
    lines = list(clock_account(decide_digits(DIGITS)))
    assert lines[:2] == ["Found", "A I F D J B E C H G"]
    assert " ".join(lines[9].split()) == "4 D about 4 o'clock 4 cyan 4 counter-clockwise to J"
    assert lines[10].endswith(" 2 clockwise to B")
    assert lines[13].endswith("5 either way to H")


def test_colours_are_left_out_where_they_mean_nothing():
    assert "red" in "".join(clock_account(decide_digits([1, 1, 1, 1, 1])))
    assert "red" not in "".join(clock_account(decide_digits([1, 1, 1, 1, 7])))


def test_a_missing_space_is_pointed_out():
    assert "Is a space missing?" in "".join(clock_account(decide_digits("2 3 5 4 22 4 1 3 2")))


def test_no_two_slots_share_a_place():
    assert [place_on_dial(slot, 4) for slot in (0, 1)] == ["12 o'clock", "3 o'clock"]
    assert [place_on_dial(slot, 13) for slot in (5, 6, 7)] == [
        "about 5 o'clock",
        "just before 6 o'clock",
        "just after 6 o'clock",
    ]
    for count in range(2, 201):
        places = {place_on_dial(slot, count) for slot in range(count)}
        assert (len(places), ":" in "".join(places)) == (count, False)
