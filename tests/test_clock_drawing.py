import cv2
import numpy as np
import pytest

from samples.clock import render
from tokivision.app.clock_picture import examine
from tokivision.vision.clock.draw import Guidance, annotate
from tokivision.vision.clock.reading import on_floor, slot_bearings
from tokivision.vision.geometry import project, sample


def seen_at(count, height):
    image = cv2.resize(render(2, "clean", count).image, (height * 16 // 9, height))
    return image, examine(image).guidance


@pytest.mark.parametrize("height", [288, 540, 2160])
@pytest.mark.parametrize("count", [5, 13])
def test_the_picture_is_no_smaller_and_no_digit_is_drawn_over(count, height):
    image, guidance = seen_at(count, height)
    drawn = annotate(np.full_like(image, 99), guidance)
    assert drawn.image.shape >= image.shape
    ring = guidance.reading.ring
    digits = on_floor(slot_bearings(count))[:, None] + on_floor(slot_bearings(24), 0.12)
    under = sample(drawn.image, project(drawn.from_input @ ring.to_image, digits))
    assert (under == 99).all()


def test_every_step_has_a_tag_and_the_start_a_different_one():
    image, guidance = seen_at(13, 720)
    drawn = annotate(np.zeros_like(image), guidance).image
    boxes = []
    for colour in ((255, 255, 255), (0, 225, 255)):
        stats = cv2.connectedComponentsWithStats(cv2.inRange(drawn, colour, colour))[2][1:]
        boxes.append(sum(area > 1000 and area > 0.5 * w * h for _, _, w, h, area in stats))
    assert boxes == [12, 1]


def test_a_live_picture_keeps_its_size_and_the_input_is_untouched():
    image, guidance = seen_at(13, 720)
    before = image.copy()
    sizes = {annotate(image, told, live=True).image.shape for told in (guidance, Guidance("Wait"))}
    assert len(sizes) == 1
    assert np.array_equal(image, before)
