"""A phone's whole way in, with nothing waved through: the warning, the camera, and a game."""

import pytest
from playwright.sync_api import expect

import tokivision
from benchmarks.chromium import RECORD_STEPS, chromium, pass_the_warning, write_y4m
from browsing import PATIENCE, SCREENS, button, expect_order
from fakes.network import served_in_network
from samples.playthrough import Playthrough
from support import needs_program

pytestmark = [pytest.mark.slow, needs_program("chromium")]

DIGITS = [2, 2, 1, 1, 3, 2]
RATE = 4


def test_a_phone_passes_the_warning_and_follows_a_whole_game(tmp_path):
    solved, game = tokivision.solve_digits(DIGITS), Playthrough(1, (640, 360), RATE)
    game.deal(DIGITS)
    # The player is slow, so that a busy machine still sees every move.
    game.wait(4)
    for slot in solved.order:
        game.walk_to(slot, 0.5)
        game.clear(slot, 0.5)
        game.wait(2)
    write_y4m(camera := tmp_path / "camera.y4m", game.frames(), RATE)

    with (
        served_in_network(lan=True) as (_, address),
        chromium(camera) as browser,
        browser.new_context(permissions=["camera"], **SCREENS["phone"]) as context,
    ):
        context.set_default_timeout(PATIENCE)
        page = context.new_page()
        assert pass_the_warning(page, address).upper() == "NET::ERR_CERT_AUTHORITY_INVALID"
        assert page.evaluate("[location.protocol, 'wakeLock' in navigator]") == ["https:", True]
        page.evaluate(RECORD_STEPS)
        button(page, "Use the camera").click()
        expect_order(page, solved.labels)
        expect(page.locator("#step-text")).to_have_text("Cleared!")
        steps = [f"Step {number} of 6" for number in range(1, 7)]
        assert page.evaluate("[...steps.keys()]") == [*steps, "All 6 done"]
