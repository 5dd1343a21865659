"""A picture with more than one clock in it, as when a guide is open beside the game."""

from functools import cache

import cv2
import numpy as np
import pytest

from benchmarks.clock_cases import PICTURES, verdict
from samples.stage import Stage
from support import needs_shared
from tokivision import solve_image
from tokivision.game.game import Game
from tokivision.game.reading import decide_reading
from tokivision.text.page import clock_advice, clock_headline, clock_note
from tokivision.vision.clock.read import find_clocks, read_clock
from tokivision.vision.clock.trace import Trace

GAME = (2, 4, 1, 3, 4, 3, 5, 2, 1, 4)
PLAYED = (4, 0, 8, 7, 9, 5)
GUIDE = (2, 2, 1, 1, 3, 2)
ANOTHER = "The picture shows another clock too. The larger one was read."


@cache
def frame(digits, played=()):
    return Stage(np.random.default_rng(len(digits)), digits).frame(played)


def scaled(image, scale):
    return cv2.resize(image, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)


def beside(*images):
    return np.hstack([np.pad(each, ((0, 720 - len(each)), (0, 0), (0, 0))) for each in images])


def in_the_corner(image, inset):
    image = image.copy()
    image[-len(inset) :, -inset.shape[1] :] = inset
    return image


@pytest.mark.parametrize("played", [(), PLAYED], ids=["new", "mid-game"])
@pytest.mark.parametrize(
    ("arrange", "scale"), [(beside, 0.25), (beside, 0.6), (in_the_corner, 0.3)]
)
def test_the_larger_clock_is_read_and_the_other_is_mentioned(arrange, scale, played):
    result = solve_image(arrange(frame(GAME, played), scaled(frame(GUIDE), scale)))
    assert verdict(result, GAME, played) == "right"
    assert ANOTHER in result.message


def test_a_larger_clock_that_only_a_thorough_search_finds_is_not_passed_over():
    game = cv2.resize(frame(GAME, PLAYED), (960, 540), interpolation=cv2.INTER_AREA)
    turned = cv2.warpAffine(game, cv2.getRotationMatrix2D((480, 270), 60, 0.8), (960, 720))
    image = beside(scaled(frame(GUIDE), 0.3), turned)
    assert [clock.reading.digits for clock in find_clocks(image, quick=True)] == [GUIDE]
    assert verdict(solve_image(image), GAME, PLAYED) == "right"


def test_clocks_of_like_size_are_unsure_even_if_guesses_are_allowed():
    result = solve_image(beside(frame(GAME), scaled(frame(GUIDE), 0.95)), as_read=True)
    assert (result.status, result.cause, result.order) == ("unsure", "several_clocks", None)
    assert result.message.startswith("Unsure which clock to read. The picture shows more than one")


def test_the_same_clock_twice_is_no_doubt():
    assert verdict(solve_image(beside(frame(GAME), frame(GAME))), GAME) == "right"


def test_the_page_says_the_same():
    small = read_clock(beside(frame(GAME), scaled(frame(GUIDE), 0.4)))
    alike = decide_reading(read_clock(beside(frame(GAME), frame(GUIDE))))
    assert clock_note(Game.begin(small)) == ANOTHER
    assert clock_headline(alike) == "Unsure which clock to read"
    assert "Crop it" in clock_advice(alike)


def test_a_frame_of_video_gives_every_clock_with_the_largest_first():
    image = beside(scaled(frame(GUIDE), 0.4), frame(GAME), scaled(frame(GAME), 0.6))
    clocks = find_clocks(image, quick=True)
    assert [clock.reading.digits for clock in clocks] == [GAME, GAME, GUIDE]


def test_a_lone_clock_is_fitted_once_and_no_other_is_mentioned():
    trace = Trace()
    assert read_clock(frame(GAME), trace=trace).other_clocks == 0
    assert len(trace.candidates) == 1


@needs_shared
def test_the_game_is_read_beside_a_guide_s_small_picture():
    result = solve_image(PICTURES / "faults" / "second-clock.jpg")
    assert result.digits == (3, None, 2, 1, 1, 1, 1)
    assert ANOTHER in result.message


@needs_shared
def test_a_clock_that_is_cut_off_is_said_to_be_so_once():
    result = solve_image(PICTURES / "faults" / "cut-off.jpg")
    assert result.message == (
        "Unsure about slots C, D and E. The clock is cut off: get the whole clock in view."
    )
