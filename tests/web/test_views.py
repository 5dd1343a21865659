"""The page's requests and the views that answer them, with no browser."""

import subprocess
import sys
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import tokivision
from browsing import with_no_hands
from samples import calculator
from support import ROOT
from tokivision import BadInputError
from tokivision.game import picture as deciding
from tokivision.game.follow import Follower
from tokivision.parse.changes import Change
from tokivision.solver.clock import winning_next
from tokivision.vision.clock.read import read_clock
from tokivision.vision.clock.reading import SlotReading
from tokivision.vision.doubts import Colours, Doubt, Kind
from tokivision.vision.picture import load
from tokivision.web import requests
from tokivision.web.live import live_view

CLOCK = "2 3 5 4 2 2 4 1 3 2"


@pytest.fixture(scope="module")
def image():
    return load(ROOT / "web/page/sample.jpg")


@pytest.fixture(scope="module")
def reading(image):
    return read_clock(image)


@pytest.fixture
def view_as(image, monkeypatch):
    """The view of the sample picture, had it been read as given."""

    def view(reading, **options):
        monkeypatch.setattr(deciding, "read_clock", lambda *_, **__: reading)
        return requests.picture(options, image)

    return view


def then(view, image=None, **change):
    """The view after a change, asked for as the page's script asks."""
    sent = {"game": view["game"], **change}
    return requests.picture(sent, image)


def every_step(view):
    yield view["step"]
    while view["can_go_on"]:
        view = then(view, step=1)
        yield view["step"]


def words(view, name):
    return [step["words"][name] for step in every_step(view)]


def ringed(svg):
    groups = ElementTree.fromstring(svg)
    return [int(group.get("data-slot")) for group in groups if group.get("class") == "ring next"]


@given(st.lists(st.integers(1, 4), min_size=5, max_size=9), st.booleans())
def test_each_step_rings_and_names_the_disc_that_the_solver_gave(digits, shortest):
    result = tokivision.solve_digits(digits, shortest=shortest)
    view = requests.typed({"shortest": int(shortest)}, " ".join(map(str, digits)))
    order = result.order or ()
    assert [ringed(step["svg"]) for step in every_step(view)] == [*([slot] for slot in order), []]
    assert words(view, "key") == ([*result.labels, "✓"] if order else [""])


def test_a_spoken_step_is_a_few_words():
    spoken = words(requests.typed({}, CLOCK), "speech")
    assert spoken[:2] == ["orange 2, 12 o'clock", "green 3, 10 o'clock"]


def test_a_typed_puzzle_loads_no_part_of_vision():
    script = (
        "import sys; from tokivision.web.requests import typed;"
        " typed({}, '2 - 1 1 3 2'); typed({}, '1 1 1 3 3 3'); typed({}, 'BB_AA');"
        " assert not {'numpy', 'cv2', 'PIL'} & sys.modules.keys()"
    )
    subprocess.run([sys.executable, "-c", script], check=True)


def test_a_missing_space_is_asked_about():
    view = requests.typed({}, "1 3 3 21 3")
    assert view["order"]
    assert "Is a space missing?" in view["note"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [("hello", "not a puzzle"), ("", "not a puzzle"), ("BB8B_AAAA", "Cell 3"), ("2 0", "zero")],
)
def test_text_that_is_no_puzzle_gets_words_for_a_page(text, cause):
    with pytest.raises(BadInputError, match=cause):
        requests.typed({}, text)


@pytest.mark.parametrize(
    "options",
    [{"count": "x"}, {"at": None}, {"set": 3}, {"set": ["Z=1"]}, {"step": 1e999}]
    + [{"game": game} for game in ("x", "[]", "[{},1,2]", "[" * 9000)],
)
def test_bad_options_are_bad_input(options):
    with pytest.raises(BadInputError):
        requests.typed(options, CLOCK)


def test_a_long_answer_is_stepped_through_to_its_end():
    board = "B" * 9 + "_" + "A" * 9
    moves = [str(move) for move in tokivision.solve_frogs(board).moves]
    assert words(requests.typed({}, board), "key") == [*moves, "✓"]


@pytest.mark.parametrize("damage", ['"entered",0,[99]', '"entered",0,["A"]', '"x"', '"seen"'])
def test_a_damaged_entry_is_bad_input(damage):
    game = requests.typed({"step": 1}, CLOCK)["game"]
    with pytest.raises(BadInputError, match="cannot be opened"):
        requests.typed({"game": game.replace('"entered",0,[0]', damage)}, "")


def test_a_picture_is_read_once_and_its_game_goes_on_without_it(image, reading):
    view = then(requests.picture({}, image), step=3)
    ringed_slot = ringed(view["step"]["svg"])[0]
    moved = then(view, set=[f"{view['slots'][ringed_slot]['label']}=cleared"])
    assert (moved["at"], moved["order"]) == (4, view["order"])
    assert "<image" in moved["step"]["svg"]
    assert "<image" not in then(then(moved, plain=1), step=1)["step"]["svg"]


def test_a_new_clock_with_a_wrong_digit_is_not_told_to_retry():
    view = requests.typed({}, "2 2 2 2 2 2")
    assert "Check the digits" in view["message"]
    assert "RETRY" not in view["step"]["svg"]


def test_the_largest_board_is_neither_drawn_nor_listed():
    view = requests.typed({}, "B" * 1000 + "_" + "A" * 1000)
    assert (view["order"], view["step"]["svg"]) == ([], None)
    assert view["step"]["words"]["count"] == "Move 1 of 1,002,000"


def test_yes_as_read_confirms_every_doubt_that_has_a_guess(view_as, reading):
    doubted = reading.doubting(1, Doubt(Kind.UNCLEAR)).doubting(4, Doubt(Kind.UNCLEAR))
    view = view_as(doubted)
    assert view["as_read"] == [f"B={reading.digits[1]}", f"E={reading.digits[4]}"]
    assert view_as(doubted, set=view["as_read"])["order"] == view_as(reading)["order"] != []
    blank = replace(reading.slots[2], digit=None, doubt=Doubt(Kind.COVERED))
    assert not view_as(doubted.with_slot(2, blank))["as_read"]


def test_the_counts_stay_on_offer_after_one_is_chosen(view_as, reading, image, monkeypatch):
    view = view_as(replace(reading, rival_counts=(11,)))
    ten, eleven = view["choices"]
    monkeypatch.setattr(deciding, "read_clock", lambda _, count: reading if count == 10 else None)
    chosen = then(view, image, **ten["change"])
    assert list(chosen["choices"]) == [ten | {"chosen": True}, eleven]
    assert chosen["order"]
    with pytest.raises(BadInputError, match="No clock of 11 slots"):
        then(chosen, image, **eleven["change"])


def test_the_counts_stay_on_offer_in_a_live_game(image, reading):
    follower = Follower()
    follower.adopt(image, replace(reading, rival_counts=(11,)), 0)
    follower.change(Change(count=10))
    choices = live_view(follower.game, 1, stopped=False)["choices"]
    assert [(each["text"], each["chosen"]) for each in choices] == [
        ("10 slots", True),
        ("11 slots", False),
    ]


def test_a_hand_settles_the_order_and_can_be_undone(view_as, reading):
    begun = with_no_hands(reading)
    view, winners = view_as(begun), winning_next(begun.digits)
    assert (view["hand_choices"], view["order"]) == (winners, [])
    assert "From" not in view["message"]
    label = view["slots"][winners[-1]]["label"]
    view = then(view, hand=label)
    assert (view["result"]["status"], view["order"][0]) == ("solved", label)
    assert then(view, **view["choices"][0]["change"])["hand_choices"] == winners


def test_a_doubtful_cell_is_settled_by_its_number():
    photo = calculator.photograph(("123456789h", "BB#BCAAAAh"), 1, "front")
    view = requests.picture({}, photo)
    assert [slot["label"] for slot in view["slots"] if slot["doubtful"]] == ["3"]
    assert requests.picture({"set": ["3=A"]}, photo)["result"]["status"] == "unsure"
    view = requests.picture({"set": ["3=A", "3=B"]}, photo)
    assert view["result"]["moves"] == list(tokivision.solve_frogs("BBBB_AAAA").moves)
    assert words(view, "text")[0].endswith("then R/S")


def test_without_tesseract_a_picture_of_nothing_mentions_diagrams():
    blank = np.zeros((90, 160, 3), np.uint8)
    assert "installed program" in requests.picture({}, blank, diagrams=False)["message"]
    assert "installed program" not in requests.picture({}, blank)["message"]


def test_a_live_game_is_stepped_and_kept_while_out_of_sight(image, reading):
    def ask(frame=None, **options):
        return requests.live({"camera": "kept", **options}, frame)

    assert not ask()["order"]
    for look in range(8):
        view = ask(image, milliseconds=200 * look)
    result = tokivision.solve_digits(reading.digits)
    assert (view["order"], ringed(view["overlay"])) == (list(result.labels), [result.order[0]])
    for look in range(8, 16):
        view = ask(np.zeros_like(image), milliseconds=200 * look)
    assert (view["order"], view["overlay"]) == (list(result.labels), None)

    view = ask(step=2)
    assert (view["at"], view["sight"]) == (2, "Out of sight: looking ahead")
    assert requests.typed({"game": ask(step=99)["game"]}, "")["at"] == 0
    assert (ask(image, milliseconds=4000)["at"], ask()["sight"]) == (0, "Following")
    assert not requests.live({"camera": "another"}, None)["order"]


@pytest.mark.parametrize("colours", Colours)
def test_no_correction_is_offered_that_would_be_refused(view_as, reading, colours):
    too_large = SlotReading(6, 0.5, Doubt(Kind.TOO_LARGE, (6,)))
    view = view_as(replace(reading.with_slot(0, too_large), colours=colours))
    assert max(map(int, view["keys"])) == reading.ring.count // 2 < 6
    assert (view["any_number"], list(view["as_read"])) == (False, [])
