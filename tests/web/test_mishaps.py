"""The page when its server is slow or gone, its screen is small, or the player is hasty."""

import cv2
import numpy as np
import pytest
from playwright.sync_api import expect

import tokivision
from browsing import (
    button,
    enter,
    expect_order,
    expect_step,
    jpeg,
    paste,
    switch,
    tab,
    upload,
)
from samples import calculator, clock
from support import needs_program
from tokivision.vision import picture
from tokivision.vision.lcd.read import read_display

pytestmark = [pytest.mark.slow, needs_program("chromium")]

CLOCK = "2354224132"
BOARD = ("123456789h", "BBBBCAAAAh")
NOTHING = jpeg(np.zeros((90, 160, 3), np.uint8))


@pytest.fixture(scope="module")
def sample():
    return clock.render(3, "clean", 10)


def hold_back(page, route):
    """The list that the next request to this route is put in, unanswered."""
    held = []
    page.route(f"**/page/{route}*", lambda route: held.append(route), times=1)
    return held


def requests_to(page, route):
    sent = []
    page.on("request", lambda each: sent.append(each) if f"/{route}" in each.url else None)
    return sent


def test_a_notice_covers_no_button_and_goes_at_the_next_success(page):
    enter(page, CLOCK)
    expect_step(page, 1)
    page.route("**/page/typed*", lambda route: route.abort(), times=1)
    button(page, "Next").click()
    expect(page.get_by_role("alert")).to_contain_text("cannot be reached")
    notice, header = (page.locator(each).bounding_box() for each in ("#notice", "#guide header"))
    assert notice["y"] + notice["height"] <= header["y"]
    button(page, "Next").click()
    expect_step(page, 2)
    expect(page.locator("#notice")).to_be_hidden()


def test_taps_behind_a_slow_answer_are_dropped_and_quick_ones_all_count(page):
    page.clock.install(time=0)
    enter(page, CLOCK)
    expect_step(page, 1)
    page.clock.pause_at(3600)
    for wait, step in ((5000, 2), (0, 5)):
        held = hold_back(page, "typed")
        for _ in range(3):
            page.keyboard.press("ArrowRight")
        page.clock.run_for(wait)
        expect(page.locator("body.waiting")).to_have_count(1 if wait else 0)
        while not held:
            page.wait_for_timeout(50)
        held.pop().continue_()
        # A switch waits its turn behind the taps, so they are all dealt with once it is answered.
        with page.expect_response("**/page/typed*shortest*"):
            switch(page, "Shortest walk").dispatch_event("click")
        expect_step(page, step)
        expect(page.locator("body.waiting")).to_have_count(0)


def test_a_double_tap_on_solve_makes_one_puzzle_and_keeps_the_saved_game(page):
    enter(page, CLOCK)
    button(page, "Next").click()
    expect_step(page, 2)
    held, sent = hold_back(page, "typed"), requests_to(page, "typed")
    enter(page, "221132")
    button(page, "Solving…").click()
    held.pop().continue_()
    expect_step(page, 1, 6)
    button(page, "New").click()
    button(page, "Back to the one before").click()
    expect_step(page, 2)
    assert len(sent) == 1


def test_the_sample_says_what_any_request_says_of_a_stopped_server(page):
    expect(page.locator("#home")).to_be_visible()
    page.context.set_offline(True)
    button(page, "Try a sample").click()
    expect(page.get_by_role("alert")).to_contain_text("The server cannot be reached")


def test_the_switch_for_the_ring_tells_what_each_puzzle_shows(page, sample):
    ring, photo = switch(page, "Diagram"), page.locator("#marks image")
    for _ in range(2):
        upload(page, jpeg(sample.image))
        expect_step(page, 1)
    ring.click()
    expect(photo).to_have_count(0)
    for way, is_ring in (("the one before", False), ("the last puzzle", True)):
        button(page, "New").click()
        button(page, f"Back to {way}").click()
        expect_step(page, 1)
        expect(photo).to_have_count(0 if is_ring else 1)
        expect(ring).to_be_checked(checked=is_ring)


def test_a_pasted_picture_closes_the_report_on_the_last_one(page, sample):
    upload(page, jpeg(sample.image))
    button(page, "Something wrong?").click()
    expect(button(page, "Save")).to_be_visible()
    paste(page, f"data.items.add(new File([new Uint8Array({list(NOTHING)})], 'a'))")
    expect(page.locator("#headline")).to_have_text("Not found")
    expect(page.locator("#report")).to_be_hidden()


@pytest.mark.parametrize("turns", [1, 2])
def test_a_display_on_its_side_is_shown_upright_and_large(browser, address, turns):
    photo = np.rot90(calculator.photograph(BOARD, 1, "front"), turns)
    with tab(browser, address, device_scale_factor=2) as page:
        upload(page, jpeg(np.ascontiguousarray(photo)))
        expect_order(page, tokivision.solve_frogs("BBBB_AAAA").moves)
        page.locator("#marks image").evaluate("(image) => image.decode()")
        shown = picture.load(page.locator("#stage").screenshot())
    display = read_display(cv2.copyMakeBorder(shown, *[40] * 4, cv2.BORDER_CONSTANT))
    first, *_, last = (cell.corners.mean(axis=0) for cell in display.lines[1])
    across, down = last - first
    assert across > 0.7 * shown.shape[1]
    assert abs(down) < 0.03 * across


def test_a_board_whose_photo_was_not_stored_in_time_comes_back_alone(page):
    asked = requests_to(page, "undefined")
    page.evaluate("void (IDBObjectStore.prototype.put = () => {})")
    upload(page, jpeg(calculator.photograph(BOARD, 1, "front")))
    expect(page.locator("#marks image")).to_be_attached()
    page.reload()
    expect(page.locator('#marks .patch[data-slot="8"]')).to_be_visible()
    expect(page.locator("#marks image")).to_have_count(0)
    assert not asked


@pytest.mark.parametrize("locale", ["en", "ja"])
def test_a_long_message_is_shown_whole_on_a_small_screen(browser, address, sample, locale):
    covered = sample.image.copy()
    for centre in sample.centres[[2, 5, 7]].round().astype(int).tolist():
        cv2.circle(covered, centre, covered.shape[1] // 30, (200, 200, 200), cv2.FILLED)
    with tab(browser, address, locale=locale) as page:
        for data in (NOTHING, jpeg(covered)):
            with page.expect_response("**/page/picture*"):
                page.set_input_files("#file-input", {"name": "a", "mimeType": "", "buffer": data})
            expect(page.locator("#message")).not_to_be_empty()
            for width, height in ((740, 340), (568, 320), (320, 568)):
                page.set_viewport_size({"width": width, "height": height})
                expect(page.locator("#message")).to_be_in_viewport(ratio=1)
                expect(page.locator("#actions")).to_be_in_viewport(ratio=1)
