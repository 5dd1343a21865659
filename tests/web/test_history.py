"""Corrections, marks and Undo on the page, and games that earlier releases stored."""

import gzip
import json

import pytest
from playwright.sync_api import expect

from browsing import button, enter, expect_order, expect_step
from support import ROOT, SHARED, needs_program, needs_shared
from tokivision.game.game import Game
from tokivision.report.archive import truth_of
from tokivision.solver.rules import Position
from tokivision.vision.picture import load
from tokivision.web import requests
from tokivision.web.live import live_view
from tokivision.web.stored import Stored

# The digits of pc-10.jpg. Their order is E A I H J F C D G B.
TEN = "2 4 1 3 4 3 5 2 1 4"
KINDS = ["typed", "picture", "board", "camera"]


@pytest.fixture(scope="module", params=["typed", pytest.param("pc-10.jpg", marks=needs_shared)])
def opened(request):
    if request.param == "typed":
        return requests.typed({}, TEN)
    return requests.picture({}, load(SHARED / "clock/real" / request.param))


def then(view, *taps):
    """A number is so many taps on Next, and text is a tap on a disc's keypad."""
    for tap in taps:
        changes = [{"step": 1}] * tap if isinstance(tap, int) else [tap]
        for change in changes:
            sent = {"set": [change]} if isinstance(change, str) else change
            view = requests.typed({"game": view["game"], **sent}, "")
    return view


def step_of(view):
    return view["step"]["words"]["key"], view["step"]["words"]["count"]


def looks_of(view):
    return {name: view[name] for name in ("headline", "note", "step", "order", "at", "slots")}


def test_a_digit_that_is_changed_and_changed_back_loses_no_move(opened):
    conflict = then(opened, 6, "A=3")
    assert (step_of(conflict), conflict["headline"]) == (("", ""), "Unsure about the digits")
    assert conflict["message"].startswith("With these digits, no hand pointed at I at step 3.")
    assert [answer["text"] for answer in conflict["answers"]] == ["Back to step 3"]
    assert looks_of(then(conflict, "A=2")) == looks_of(then(opened, 6))


def test_cleared_out_of_turn_asks_for_the_moves_and_the_digit_takes_it_back(opened):
    asked = then(opened, 3, "F=cleared")
    assert asked["headline"] == "Unsure about your moves"
    assert "RETRY" not in asked["step"]["svg"]
    assert step_of(then(asked, asked["answers"][0]["change"])) == ("C", "Step 7 of 10")
    assert looks_of(then(asked, "F=3")) == looks_of(then(opened, 3))


def test_confirming_the_digit_of_the_last_move_changes_nothing(opened):
    assert looks_of(then(opened, 3, "I=1")) == looks_of(then(opened, 3))


def test_discs_that_are_marked_in_the_wrong_order_are_moves_and_no_correction(opened):
    view = then(opened, 7, "G=cleared")
    assert (step_of(view), view["note"]) == (("B", "Step 10 of 10"), "You must have cleared D too.")
    view = then(view, "D=cleared")
    assert (step_of(view), view["note"]) == (("B", "Step 10 of 10"), "")
    assert truth_of(Stored.from_text(view["game"]).game) == {}


def test_undo_removes_a_correction_and_not_the_move_before_it(opened):
    wrong = then(opened, 3, "G=2")
    assert (wrong["undo"], opened["undo"]) == ("Undo G=2", "")
    assert "RETRY" not in wrong["step"]["svg"]
    assert then(wrong, {"undo": 1}) == then(opened, 3)


def test_a_lost_game_offers_the_last_step_that_wins(opened):
    lost = then(opened, 3, "H=cleared", "F=cleared")
    [way_back] = lost["answers"]
    assert (lost["headline"], way_back["text"]) == ("Retry", "Back to step 5")
    assert looks_of(then(lost, way_back["change"])) == looks_of(then(opened, 4))


def test_the_word_on_unknown_hands_stands_on_the_first_step_only():
    view = requests.typed({}, "2 _ 1 3 4 3 5 2 1 4")
    notes = [then(view, steps)["note"] for steps in range(10)]
    assert notes == ["If no hand points at E, retry.", *[""] * 9]


def followed(moves):
    digits = (2, 2, 1, 1, 3, 2)
    return Game.begin(Position(digits)).observe(moves, digits, is_sure=True)


def test_a_live_game_is_stored_at_the_moves_that_were_made():
    reloaded = then(live_view(followed((0, 4)).preview(99), 1, stopped=True), {})
    assert step_of(reloaded) == ("B", "Step 3 of 6")
    assert step_of(then(reloaded, {"step": -1})) == ("E", "Step 2 of 6")


def stored_by(release):
    """What that release left in Chromium's storage for each kind of game, and what it showed."""
    return json.loads(
        gzip.decompress((ROOT / f"tests/data/browser/{release}.json.gz").read_bytes())
    )


@pytest.mark.parametrize("kind", KINDS)
def test_a_game_of_version_2_opens_at_its_step(kind):
    stored = stored_by("5d5b339")[kind]
    [puzzle] = json.loads(stored["localStorage"]["tokivision 2 puzzles"])
    view, shown = then(puzzle, {}), stored["shown"]
    assert (*step_of(view), view["order"]) == (shown["key"], shown["count"], shown["order"])
    assert ("<image" in view["step"]["svg"]) == (kind == "picture")
    assert then(view, {"step": -1})["at"] == view["at"] - 1


RESTORE = """async (stored) => {
    const revived = (_, value) => {
        if (value?.$blob) return new Blob([new Uint8Array(value.$blob)]);
        return value?.$bytes ? new Uint8Array(value.$bytes).buffer : value;
    };
    const { localStorage: items, indexedDB: records } = JSON.parse(stored, revived);
    Object.assign(localStorage, items);
    const opening = indexedDB.open("tokivision");
    opening.onupgradeneeded = () => opening.result.createObjectStore("puzzles");
    await new Promise((resolve) => (opening.onsuccess = resolve));
    const writing = opening.result.transaction("puzzles", "readwrite");
    for (const key in records) writing.objectStore("puzzles").put(records[key], key);
    await new Promise((resolve) => (writing.oncomplete = resolve));
}"""


@needs_program("chromium")
@pytest.mark.slow
@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("release", ["516facb", "5d5b339"])
def test_what_a_release_stored_opens_at_its_step_and_again_after_a_reload(page, release, kind):
    stored = stored_by(release)[kind]
    page.evaluate(RESTORE, json.dumps(stored))
    page.reload()
    button(page, "Back to the last puzzle").click()
    for _ in range(2):
        expect(page.locator("#step-count")).to_have_text(stored["shown"]["count"])
        expect_order(page, stored["shown"]["order"])
        expect(page.locator("#marks image")).to_have_count(int(kind == "picture"))
        page.reload()
    assert page.evaluate("JSON.parse(localStorage['tokivision 3 puzzles']).length") == 1


def tap_disc(page, slot, key=None):
    page.locator(f'#marks .patch[data-slot="{slot}"]').last.click()
    if key:
        page.locator("#correction").get_by_role("button", name=key, exact=True).click()


@needs_program("chromium")
@pytest.mark.slow
def test_a_question_is_answered_and_undone_across_a_reload(page):
    enter(page, TEN)
    page.locator("#order button").nth(3).click()
    expect_step(page, 4)
    tap_disc(page, 5, "Cleared")
    button(page, "H J F").click()
    expect_step(page, 7)
    page.reload()
    button(page, "Undo").click()
    expect(page.get_by_role("status")).to_contain_text("Which moves did you make?")
    page.keyboard.press("z")
    expect_step(page, 4)


SHOW_LIVE = """async (view) => {
    const guide = await import("./page/guide.js");
    if (!window.isLive) guide.attach({ live: true, change: async () => {} });
    window.isLive = true;
    guide.show(view);
}"""


def show_live(page, moves, *, stopped=False):
    page.evaluate(SHOW_LIVE, live_view(followed(moves), 1, stopped=stopped))


@needs_program("chromium")
@pytest.mark.slow
def test_the_keypad_closes_at_the_next_move(page):
    enter(page, TEN)
    expect_step(page, 1)
    show_live(page, (0,))
    tap_disc(page, 2)
    show_live(page, (0,), stopped=True)
    expect(page.locator("#correction")).to_be_visible()
    show_live(page, (0, 4))
    expect(page.locator("#step-key")).to_be_visible()


@needs_program("chromium")
@pytest.mark.slow
@pytest.mark.parametrize(("moves", "last"), [(5, "Lost sight of it."), (6, "Cleared!")])
def test_a_clock_that_goes_after_its_win_is_not_said_to_be_lost(page, moves, last):
    page.clock.install()
    enter(page, TEN)
    page.evaluate("window.said = []; void (speechSynthesis.speak = ({ text }) => said.push(text))")
    page.click("#speak")
    show_live(page, ())
    for stopped in (False, True):
        show_live(page, (0, 4, 1, 5, 3, 2)[:moves], stopped=stopped)
    page.clock.run_for(5000)
    assert page.evaluate("said.at(-1)") == last
