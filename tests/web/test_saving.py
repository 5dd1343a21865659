"""The picture that the page saves is the one that the command would write."""

import numpy as np
import pytest

import tokivision
from browsing import (
    as_a_phone_saves,
    enter,
    expect_alike,
    expect_step,
    jpeg,
    on_a_desktop,
    saved_picture,
    switch,
    upload,
)
from samples import calculator, clock
from support import needs_program

pytestmark = [pytest.mark.slow, needs_program("chromium")]


def test_a_photo_is_saved_upright_and_cropped_with_the_whole_order(page):
    sample = clock.render(3, "clean", 10)
    photo = as_a_phone_saves(on_a_desktop(sample.image))
    upload(page, photo)
    page.click("#next")
    expect_step(page, 2)
    name, saved = saved_picture(page)
    assert name == "clock.solved.jpg"
    expect_alike(saved, tokivision.annotate(photo))
    # The desktop has a green window, far from the clock.
    assert np.mean(np.abs(saved - np.array([0, 255, 0])).max(axis=2) < 30) < 1e-3

    switch(page, "Diagram").click()
    name, saved = saved_picture(page, once="#marks:not(:has(image))")
    assert name == "clock.solved.png"
    expect_alike(saved, tokivision.annotate(photo, style="diagram"))


def test_a_board_is_saved_on_its_photo_or_as_a_diagram(page):
    photo = jpeg(calculator.photograph(("123456789h", "BBBBCAAAAh"), 1, "front"))
    upload(page, photo)
    name, saved = saved_picture(page)
    assert name == "leapfrogs.solved.jpg"
    expect_alike(saved, tokivision.annotate(photo))

    enter(page, "BB_AA")
    name, saved = saved_picture(page)
    assert name == "leapfrogs.solved.png"
    expect_alike(saved, tokivision.annotate(tokivision.solve_frogs("BB_AA")))
