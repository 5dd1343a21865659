"""Typing a puzzle on the page, with a keyboard or with its keypad."""

import pytest
from playwright.sync_api import expect

import tokivision
from browsing import button, disc, enter, expect_order, expect_step, jpeg, key, paste, upload
from samples import calculator
from samples.playthrough import Playthrough
from support import needs_program

pytestmark = needs_program("chromium")

CLOCK, ORDER = "2354224132", "AIFDJBECHG"
SPACED = "2 4 1 3 4 3 5 2 1 4"


@pytest.mark.parametrize("page", ["desktop", "phone"], indirect=True)
def test_what_is_typed_without_clicking_the_box_is_solved_whole(page):
    button(page, "Type it").click()
    page.keyboard.type(SPACED)
    expect(page.locator("#text")).to_have_value(SPACED)
    page.keyboard.press("Enter")
    expect_order(page, tokivision.solve_digits(SPACED).labels)

    button(page, "New").click()
    button(page, "Type it").click()
    page.keyboard.type("BBBB_AAAA\n")
    expect_order(page, tokivision.solve_frogs("BBBB_AAAA").moves)


@pytest.mark.slow
@pytest.mark.parametrize("page", ["desktop"], indirect=True)
def test_typing_may_begin_on_the_first_screen_or_after_a_click_on_the_keypad(page):
    expect(page.locator("#home")).to_be_visible()
    page.keyboard.type("2 4")
    button(page, "1").click()
    page.locator("#typing .stage").click()
    page.keyboard.type(" 3 4")
    button(page, "3").click()
    page.keyboard.type(" 5 2 1 4\n")
    expect_order(page, tokivision.solve_digits(SPACED).labels)


@pytest.mark.slow
def test_a_board_has_its_own_heading_and_stage_and_one_sign_for_the_gap(page):
    button(page, "Type it").click()
    for typed in ("BBCA", "BB A", "bb_a"):
        page.fill("#text", typed)
        expect(page.locator("#cells span")).to_have_text([*"BB_A", ""])
    expect(page.locator("#direction")).to_have_text("From left to right")
    expect(page.locator("#dial")).to_be_hidden()
    page.fill("#text", "BB ")
    button(page, "Erase").click()
    expect(page.locator("#text")).to_have_value("BB")
    page.fill("#text", "2 3")
    expect(page.locator("#direction")).to_have_text("Clockwise from the top")


@pytest.mark.slow
def test_a_picture_with_no_solution_is_offered_for_editing(page):
    # With a 2 on each of six discs, only every other one can be reached.
    game = Playthrough(1, (960, 540))
    game.deal([2, 2, 2, 2, 2, 1])
    game.hold(1)
    upload(page, jpeg(game.frame(0)))
    disc(page, 5).click()
    key(page, 2).click()
    button(page, "Yes, F=2").click()
    expect(page.locator("#headline")).to_have_text("No solution")
    page.click("#retype")
    expect(page.locator("#text")).to_have_value("2 2 2 2 2 2")


@pytest.mark.slow
def test_a_photo_of_two_boards_is_offered_for_editing(page):
    upload(page, jpeg(calculator.photograph(("BBBBCAAAAh", "BBBCBAAAAh"), 1, "front")))
    expect(page.locator("#slots button")).to_have_text(
        [f"{cell}{frog}" for cell, frog in enumerate("BBB_BAAAA", 1)]
    )
    page.click("#retype")
    expect(page.locator("#text")).to_have_value("BBB_BAAAA")


def test_the_keypad_fills_a_ring_and_the_box_starts_empty(page):
    button(page, "Type it").click()
    for name in (*CLOCK, "6", "Erase"):
        button(page, name).click()
    expect(page.locator("#dial span")).to_have_text([*CLOCK, ""])
    button(page, "Solve").click()
    expect_order(page, ORDER)
    page.get_by_role("switch", name="Shortest walk").click()
    expect_order(page, tokivision.solve_digits(CLOCK, shortest=True).labels)

    button(page, "New").click()
    button(page, "Type it").click()
    expect(page.locator("#text")).to_have_value("")
    enter(page, "<b>1</b>x 2")
    expect(page.get_by_role("alert")).to_contain_text('"<b>1<"')
    enter(page, "1" * 200)
    page.locator("#order button").nth(150).click()
    expect_step(page, 151, 200)


@pytest.mark.parametrize(
    ("typed", "keys", "text", "count"),
    [
        ("", "2 Cleared 2 Cleared 2 Cleared 2 Cleared 2", "2_2_2_2_2", 9),
        ("2, 2, 1, 1", "3 2", "2, 2, 1, 1 3 2", 6),
        ("２２１１", "3 2", "２２１１32", 6),
        ("10 2", "Erase 1 1", "10 1 1", 3),
        ("bb", "Gap A A", "bb_AA", 5),
    ],
)
@pytest.mark.slow
def test_a_key_adds_to_what_was_typed(page, typed, keys, text, count):
    button(page, "Type it").click()
    page.fill("#text", typed)
    for name in keys.split():
        button(page, name).click()
    expect(page.locator("#text")).to_have_value(text)
    button(page, "Solve").click()
    expect(page.locator(f'#marks .patch[data-slot="{count - 1}"]').last).to_be_attached()
    expect(page.locator(f'#marks .patch[data-slot="{count}"]')).to_have_count(0)


@pytest.mark.slow
def test_a_pasted_board_keeps_a_gap_at_its_start(page):
    paste(page, "data.setData('text', ' BABA')")
    expect_order(page, tokivision.solve_frogs("_BABA").moves)
