"""The page in Chromium, as `tokivision serve` runs it. test_site.py has the static site."""

from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
import pytest
from playwright.sync_api import expect

import tokivision
from benchmarks.chromium import chromium, write_y4m
from benchmarks.reports import replay
from browsing import (
    SCREENS,
    as_a_phone_saves,
    button,
    disc,
    enter,
    expect_order,
    expect_step,
    jpeg,
    key,
    let_the_camera_run,
    paste,
    saved_report,
    settle,
    switch,
    upload,
    with_no_hands,
)
from samples import calculator, clock
from support import HEIC, needs_program
from tokivision.game import picture as deciding
from tokivision.solver.clock import winning_next
from tokivision.vision import picture

pytestmark = needs_program("chromium")

CLOCK, ORDER = "2354224132", "AIFDJBECHG"


@pytest.fixture(scope="module")
def sample():
    return clock.render(3, "clean", 10)


@pytest.fixture(scope="module")
def order(sample):
    return tokivision.solve_digits(sample.digits).labels


@pytest.fixture(scope="module")
def covered(sample):
    """The sample with slot C hidden."""
    image, centre = sample.image.copy(), sample.centres[2].round().astype(int).tolist()
    cv2.circle(image, centre, image.shape[1] // 30, (200, 200, 200), cv2.FILLED)
    return as_a_phone_saves(image)


@pytest.fixture(scope="module")
def browser(sample, tmp_path_factory):
    camera = tmp_path_factory.mktemp("camera") / "still.y4m"
    write_y4m(camera, [cv2.resize(sample.image, (960, 540), interpolation=cv2.INTER_AREA)], 5)
    with chromium(camera) as browser:
        yield browser


def test_a_doubt_is_settled_and_the_steps_are_taken(page, sample, order, covered):
    upload(page, covered)
    expect(page.get_by_role("status")).to_contain_text("Unsure about slot C")
    expect(page.locator("#stepper")).to_be_hidden()
    under = picture.load(disc(page, 2).screenshot())
    assert abs(np.median(under[len(under) // 2, under.shape[1] // 2]) - 200) < 12
    for way in ("#marks .tag.doubt", "#slots .doubtful", "#check"):
        page.click(way)
        expect(page.locator("#question")).to_have_text("What does disc C show?")
        key(page, "Cancel").click()
    disc(page, 2).dblclick()
    key(page, sample.digits[2]).dblclick()
    expect_order(page, order)
    expect_step(page, 1)

    button(page, "Next").click()
    expect_step(page, 2)
    page.locator("#stage").tap(position={"x": 12, "y": 12})
    expect_step(page, 3)
    page.keyboard.press("Space")
    expect_step(page, 4)
    button(page, "Back").click()
    expect(page.locator("#step-key")).to_have_text(order[2])
    page.locator("#order button").last.click()
    expect_step(page, 10)
    page.keyboard.press("ArrowRight")
    page.keyboard.press("ArrowRight")
    expect(page.locator("#step-text")).to_have_text("Cleared!")


def test_the_place_survives_a_reload_a_confirmed_digit_and_a_stray_paste(page, sample, order):
    upload(page, jpeg(sample.image))
    page.locator("#order button").nth(3).click()
    expect_step(page, 4)
    page.reload()
    expect_step(page, 4)
    expect(page.locator("#marks image")).to_be_visible()
    page.get_by_role("switch", name="Diagram").click()
    expect(page.locator("#marks image")).to_have_count(0)
    last = "ABCDEFGHIJ".index(order[-1])
    disc(page, last).click()
    key(page, sample.digits[last]).click()
    settle(page)
    paste(page, "data.setData('text', 'hello')")
    expect(page.get_by_role("alert")).to_contain_text("That is not a puzzle")
    expect_step(page, 4)

    page.click("#notice")
    button(page, "New").click()
    button(page, "Back to the last puzzle").click()
    expect_step(page, 4)
    expect_order(page, order)


def test_a_switch_and_a_correction_go_on_from_the_step_and_neither_is_lost(page):
    enter(page, CLOCK)
    page.locator("#order button").nth(3).click()
    expect_step(page, 4)
    held = []
    page.route("**/page/typed*", lambda route: held.append(route), times=1)
    disc(page, 6).click()
    key(page, 5).click()
    switch(page, "Shortest walk").click()
    held.pop().continue_()
    corrected = tokivision.solve_digits("2354225132", played="A I F", shortest=True)
    expect_order(page, [*"AIF", *corrected.labels])
    expect_step(page, 4)
    expect(page.locator("#slots button").nth(6)).to_have_text("G5")
    expect(switch(page, "Shortest walk")).to_be_checked()


def test_a_request_that_fails_moves_no_switch_and_no_step(page):
    enter(page, "B" * 9 + "_" + "A" * 9)
    expect(page.locator("#step-count")).to_have_text("Move 1 of 99")
    page.route("**/page/typed*", lambda route: route.abort(), times=1)
    button(page, "Next").click()
    page.click("#notice")
    button(page, "Next").click()
    expect(page.locator("#step-count")).to_have_text("Move 2 of 99")

    enter(page, CLOCK)
    expect_order(page, ORDER)
    page.route("**/page/typed*", lambda route: route.abort(), times=1)
    switch(page, "Shortest walk").click()
    expect(page.get_by_role("alert")).to_contain_text("cannot be reached")
    expect(switch(page, "Shortest walk")).not_to_be_checked()


def test_a_game_outlasts_a_picture_of_nothing_and_a_stray_number(page):
    enter(page, CLOCK)
    button(page, "Next").click()
    expect_step(page, 2)
    upload(page, jpeg(np.zeros((90, 160, 3), np.uint8)))
    expect(page.get_by_role("status")).to_contain_text("Not found")
    page.reload()
    button(page, "Back to the last puzzle").click()
    expect_step(page, 2)
    paste(page, "data.setData('text', '111')")
    expect_step(page, 1, 3)
    button(page, "New").click()
    button(page, "Back to the one before").click()
    expect_step(page, 2)


def test_each_tab_keeps_its_own_clock_and_step(page, address):
    enter(page, CLOCK)
    button(page, "Next").click()
    expect_step(page, 2)
    other = page.context.new_page()
    other.goto(address)
    enter(other, "221132")
    other.locator("#order button").nth(4).click()
    expect_step(other, 5, 6)
    page.reload()
    expect_step(page, 2)


def test_a_mistyped_clock_comes_back_to_the_box_and_a_losing_move_is_taken_back(page):
    enter(page, "222222")
    expect(page.get_by_role("status")).to_contain_text("Check the digits")
    page.click("#retype")
    expect(page.locator("#text")).to_have_value("222222")
    enter(page, "221132")
    disc(page, 3).click()
    key(page, "Cleared").click()
    expect(page.get_by_role("status")).to_contain_text("Retry")
    button(page, "Undo").click()
    expect_order(page, "AEBFDC")


@pytest.mark.slow
def test_everything_fits_on_each_screen_without_scrolling(page):
    def expect_in_view(*selectors):
        for screen in SCREENS.values():
            page.set_viewport_size(screen["viewport"])
            for selector in selectors:
                expect(page.locator(selector)).to_be_in_viewport(ratio=1)
            size = page.evaluate("[document.body.scrollWidth, document.body.scrollHeight]")
            assert size == list(screen["viewport"].values())

    expect_in_view("#use-camera", "#sample", "#hero h2")
    button(page, "Type it").click()
    expect_in_view("#dial", "#erase", "#solve", "#letters")
    for text in ("6212353134556", "B" * 30 + "_" + "A" * 30):
        enter(page, text)
        expect_in_view("#marks svg", "#step-text", "#next", "#guide header .take")
    enter(page, "6212353134556")
    for screen in SCREENS.values():
        page.set_viewport_size(screen["viewport"])
        step, text, strip, letter = (
            page.locator(each).first.bounding_box()
            for each in ("#stepper", "#step-text", "#order", "#order button")
        )
        assert step["y"] <= text["y"] <= strip["y"] - text["height"]
        assert min(letter["width"], letter["height"]) >= 38


@pytest.mark.parametrize("page", ["desktop"], indirect=True)
@pytest.mark.slow
def test_space_presses_the_control_that_has_the_focus(page):
    enter(page, CLOCK)
    expect_step(page, 1)
    page.keyboard.press("Space")
    expect_step(page, 2)
    switch(page, "Shortest walk").press("Space")
    expect(switch(page, "Shortest walk")).to_be_checked()
    expect_step(page, 2)
    button(page, "Back").press("Space")
    expect_step(page, 1)


@pytest.mark.slow
def test_a_store_that_fails_leaves_nothing_stale(page, sample, order):
    enter(page, "221132")
    expect_step(page, 1, 6)
    page.evaluate("void (IDBObjectStore.prototype.put = () => { throw new Error('Full') })")
    upload(page, jpeg(sample.image))
    expect_order(page, order)
    page.reload()
    expect_order(page, order)
    expect(page.locator("#marks image")).to_have_count(0)

    page.evaluate("void (Storage.prototype.setItem = () => { throw new Error('Full') })")
    button(page, "Next").click()
    expect_step(page, 2)
    page.reload()
    expect(page.locator("#home")).to_be_visible()
    expect(page.locator("#resume")).to_be_hidden()


@pytest.mark.slow
def test_a_report_shows_what_it_holds_and_takes_a_correction_as_the_truth(page, sample, covered):
    upload(page, covered)
    disc(page, 2).click()
    key(page, sample.digits[2]).click()
    expect_step(page, 1)
    button(page, "Something wrong?").click()
    page.fill("#report-note", "<b>C</b> 隠れた")
    report = saved_report(page)
    assert (report.note, report.truth) == ("<b>C</b> 隠れた", {"digits": list(sample.digits)})
    assert replay(report) == report.read
    assert report.read["doubtful"] == [2]
    width = picture.load(report.excerpts[0].data).shape[1]
    assert width < sample.image.shape[1]
    expect(page.locator("#report-picture")).to_have_js_property("naturalWidth", width)
    expect(page.locator("#report-text")).to_contain_text("<b>C</b>")
    # The whole picture cannot be saved before it has been shown.
    page.route("**/page/report?*", lambda route: None)
    page.check("#report-whole")
    assert page.is_hidden("#report-save")
    expect(page.locator("#report-notes")).to_be_empty()


@pytest.mark.slow
def test_a_report_keeps_a_picture_of_nothing_only_when_asked(page):
    upload(page, jpeg(np.zeros((90, 160, 3), np.uint8)))
    expect(page.locator("#message")).to_contain_text("For a calculator, take its display")
    button(page, "Something wrong?").click()
    expect(page.locator("#report-notes")).to_contain_text("No puzzle was found to crop to")
    expect(button(page, "Save")).to_be_hidden()
    page.check("#report-whole")
    assert not saved_report(page).is_cropped


@pytest.mark.parametrize("page", ["desktop"], indirect=True)
@pytest.mark.slow
def test_the_keyboard_alone_types_and_settles_a_doubt(page, sample, order, covered):
    page.keyboard.type(CLOCK + "\n")
    expect_order(page, ORDER)
    paste(page, f"data.items.add(new File([new Uint8Array({list(covered)})], 'a'))")
    expect(page.get_by_role("button", name="Slot C: unsure")).to_be_focused()
    expect(disc(page, 2)).to_have_css("outline-style", "solid")
    page.keyboard.type(f"\n{sample.digits[2]}")
    expect_order(page, order)


@pytest.mark.slow
def test_a_dropped_heic_is_shown_and_a_non_picture_takes_the_answer_away(page):
    drop = "new DragEvent('drop', {dataTransfer: data, bubbles: true})"
    paste(page, f"data.items.add(new File([new Uint8Array({list(HEIC)})], 'a.heic'))", drop)
    expect(page.get_by_role("status")).to_contain_text("No clock or calculator was found")
    expect(page.locator("#photo")).to_have_js_property("naturalWidth", picture.load(HEIC).shape[1])
    paste(page, "data.items.add(new File(['words'], 'a.txt'))", drop)
    expect(page.get_by_role("alert")).to_contain_text("could not be opened: not a picture")
    expect(page.locator("#home")).to_be_visible()


@pytest.mark.slow
def test_a_doubtful_cell_is_tapped_and_the_board_steps_to_the_goal(page):
    upload(page, jpeg(calculator.photograph(("123456789h", "BB#BCAAAAh"), 1, "front")))
    page.get_by_role("button", name="Slot 3: unsure").click(position={"x": 4, "y": 4})
    expect(page.locator("#keys button")).to_have_text(["A", "B", "_"])
    # The photo is enlarged until its display fills the width.
    assert page.locator("#marks image").bounding_box()["width"] > 1.5 * page.viewport_size["width"]
    key(page, "B").click()
    expect_order(page, tokivision.solve_frogs("BBBB_AAAA").moves)
    page.locator("#order button").last.click()
    button(page, "Next").click()
    expect(page.locator("#step-text")).to_have_text("Cleared!")
    letters = page.locator("#marks text").all_text_contents()
    assert "".join(filter(str.isalpha, letters)) == "AAAABBBB"


@pytest.mark.slow
def test_the_count_and_a_hand_are_chosen_and_can_be_chosen_again(page, sample, monkeypatch):
    begun = with_no_hands(deciding.read_clock(sample.image))
    monkeypatch.setattr(
        deciding,
        "read_clock",
        lambda _, count, **__: replace(begun, rival_counts=() if count else (11,)),
    )
    upload(page, jpeg(sample.image))
    button(page, "10 slots").click()
    expect(page.get_by_role("status")).to_contain_text("Where do the hands point?")
    hand = winning_next(begun.digits)[-1]
    disc(page, hand).click()
    expect_step(page, 2)
    expect(page.locator("#step-key")).to_have_text("ABCDEFGHIJ"[hand])
    expect(button(page, "11 slots")).to_be_visible()
    expect(button(page, "10 slots")).to_have_attribute("aria-pressed", "true")


@pytest.mark.slow
def test_a_file_that_is_overwritten_can_still_be_corrected(page, sample, order, covered):
    Path("shot.jpg").write_bytes(covered)
    page.set_input_files("#file-input", Path("shot.jpg").resolve())
    disc(page, 2).click()
    Path("shot.jpg").write_bytes(b"another")
    key(page, sample.digits[2]).click()
    expect_order(page, order)


@pytest.mark.slow
def test_a_server_that_hangs_is_given_up_on(page):
    page.evaluate("{ const soon = AbortSignal.timeout(50); AbortSignal.timeout = () => soon; } 0")
    page.route("**/page/picture*", lambda route: None)
    button(page, "Try a sample").click()
    expect(page.get_by_role("alert")).to_contain_text("The server has not answered in 20 seconds")
    expect(page.locator("#home")).to_be_visible()


@pytest.mark.slow
def test_the_camera_locks_on_and_the_answer_outlasts_it(page, order):
    page.context.grant_permissions(["camera"])
    button(page, "Use the camera").click()
    expect_order(page, order)
    expect(page.locator("#sight")).to_have_text("Following")
    expect(page.locator("#marks svg")).to_have_attribute("viewBox", "0 0 960 540")
    with page.expect_response("**/page/live?*step=1*"):
        page.locator("#stage").tap(position={"x": 12, "y": 200})
    let_the_camera_run(page)
    expect_step(page, 1)
    page.context.clear_permissions()
    page.evaluate("document.getElementById('video').srcObject.getTracks()[0].stop()")
    expect(page.locator("#sight")).to_have_text("The camera has stopped")
    expect(page.locator("#stage")).to_contain_class("put-down")
    chip, ring = (page.locator(each).bounding_box() for each in ("#sight", "#marks"))
    assert chip["y"] + chip["height"] <= ring["y"]
    button(page, "Next").click()
    expect_step(page, 2)
    # Looking ahead is not a move.
    page.reload()
    expect_step(page, 1)
    expect_order(page, order)


@pytest.mark.parametrize(
    ("secure", "advice"), [(True, "Permission was refused"), (False, "only to an HTTPS page")]
)
@pytest.mark.slow
def test_a_camera_that_cannot_be_had_says_what_to_do(page, secure, advice):
    page.context.grant_permissions([])
    page.evaluate("value => void Object.defineProperty(window, 'isSecureContext', {value})", secure)
    button(page, "Use the camera").click()
    expect(page.get_by_role("alert")).to_contain_text(advice)
    expect(page.get_by_role("alert")).to_contain_text("take a photo")
