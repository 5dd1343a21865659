"""Where the ring is, how many slots it has and which is A, in pictures that make that hard."""

import json
from dataclasses import replace

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.clock_cases import PICTURES, verdict
from samples import conditions
from samples.clock import render
from samples.lettering import WHITE, put_text
from samples.looks import LOOKS, Appearance, Look
from samples.paint import arc, fill, stroke
from samples.stage import Stage
from support import needs_shared
from tokivision import solve_image
from tokivision.draw.stages import stage_pictures
from tokivision.vision.clock import read
from tokivision.vision.clock.read import find_clock, read_clock
from tokivision.vision.clock.reading import bearing_of, on_floor, slot_bearings
from tokivision.vision.clock.ring import fit
from tokivision.vision.clock.ring.rims import find_rims
from tokivision.vision.clock.slots.read import read_ring
from tokivision.vision.clock.trace import Trace
from tokivision.vision.doubts import Doubt, Kind
from tokivision.vision.geometry import project, turn

DIGITS = (2, 4, 1, 3, 4, 3, 5, 2, 1, 4)
ORDER = (4, 0, 8, 7, 9, 5, 2, 3, 6, 1)


def stage_of(digits=DIGITS, look=LOOKS["plain"]):
    return Stage(np.random.default_rng(7), digits, look=look)


def assert_placed(reading, centres):
    """The count and the top are settled, and each slot is within a fifth of a disc's radius."""
    assert (reading.is_placed, reading.ring.count) == (True, len(centres))
    errors = np.linalg.norm(reading.ring.centres() - centres, axis=1)
    assert errors.max() < 0.02 * np.ptp(centres, axis=0).max()


@pytest.mark.parametrize("count", [5, 13])
@pytest.mark.parametrize(
    "condition", ["low-view", "askew", "sideways", "bright-room", "dimmed", "web-page"]
)
def test_the_ring_is_found_in_a_hard_picture(condition, count):
    sample = render(count, condition, count)
    assert_placed(read_clock(sample.image), sample.centres)


@pytest.mark.parametrize("quarters", [1, 2, 3])
@pytest.mark.parametrize("played", [(), ORDER[:3]], ids=["new", "mid-game"])
def test_any_way_up_gives_the_same_answer_in_the_input_s_pixels(quarters, played):
    stage = stage_of()
    frame, centres = stage.frame(played), stage.centres()
    for _ in range(quarters):
        centres = np.column_stack([len(frame) - 1 - centres[:, 1], centres[:, 0]])
        frame = cv2.rotate(frame, cv2.ROTATE_90_CLOCKWISE)
    result = solve_image(frame)
    assert verdict(result, DIGITS, played) == "right"
    assert np.array([(slot.x, slot.y) for slot in result.slots]) == pytest.approx(centres, abs=5)


@pytest.mark.parametrize("digits", [DIGITS, (1, 1, 2, 1, 1)], ids=["ten", "one lopsided digit"])
def test_a_mirror_image_is_read_as_the_game_drew_it(digits):
    stage = stage_of(digits)
    image, moved = conditions.mirrored(np.random.default_rng(0), stage.frame())
    reading = read_clock(image)
    assert (reading.ring.mirrored, reading.digits) == (True, digits)
    assert_placed(reading, project(moved, stage.centres()))
    assert not read_clock(stage.frame()).ring.mirrored


@pytest.mark.parametrize("name", ["rimless", "dull", "beams", "faded", "mixed"])
def test_the_ring_is_placed_in_each_look(name):
    stage, played = stage_of(look=LOOKS[name]), ORDER[:6]
    frame = stage.frame(played, standing_on=played[-1])
    assert_placed(read_clock(frame), stage.centres(played[-1]))


def test_digits_alone_place_a_ring_with_no_rim_at_all():
    bare_digit = Appearance(rim=0)
    stage = stage_of(look=Look(offered=bare_digit, waiting=bare_digit))
    assert_placed(read_clock(stage.frame(ORDER[:3])), stage.centres())


def test_a_digit_too_large_for_five_slots_means_ten():
    digits = (2, 1, 4, 1, 4, 1, 5, 1, 4, 2)
    stage = stage_of(digits)
    assert_placed(find_clock(stage.frame((1, 3, 5, 7, 9)), quick=True).reading, stage.centres())


def test_a_false_rim_between_two_slots_does_not_double_the_count(monkeypatch):
    def with_a_false_rim(crop, floor):
        rims, hub = find_rims(crop, floor)
        between = bearing_of(rims[0]) + np.pi / 6
        return np.vstack([rims, on_floor(between), on_floor(between + np.pi)]), hub

    monkeypatch.setattr(fit, "find_rims", with_a_false_rim)
    assert read_clock(stage_of((3, 1, 3, 2, 3, 1)).frame((0,))).ring.count == 6


@pytest.mark.parametrize("seed", range(3))
def test_numbered_circles_that_are_drawn_between_the_discs_do_not_double_the_count(seed):
    stage = Stage(np.random.default_rng(seed), (1, 2, 1, 1, 2))
    frame = stage.frame((0,))
    for step, bearing in enumerate(slot_bearings(10)[1:7:2], 1):
        circle = project(stage.camera, arc(on_floor(bearing), 0.2))
        stroke(frame, circle, WHITE, 4)
        put_text(frame, str(step + 6), circle.mean(axis=0), 36, WHITE)
    reading = read_clock(frame)
    assert 5 in reading.possible_counts
    assert reading.ring.count == 5 or not reading.is_placed


@pytest.mark.parametrize(("rim", "counts"), [(0, [9, 10, 11]), (1, [10])])
def test_a_digit_off_its_slot_puts_the_count_in_doubt_unless_rims_hold_it(monkeypatch, rim, counts):
    def with_a_digit_off_its_slot(*arguments):
        attempt = read_ring(*arguments)
        attempt.outputs.offsets[1] = (0.7, 0)
        return replace(attempt, reading=attempt.reading.doubting(1, Doubt(Kind.UNCLEAR, (4,))))

    monkeypatch.setattr(read, "read_ring", with_a_digit_off_its_slot)
    disc = Appearance(rim=rim)
    frame = stage_of(look=Look(offered=disc, waiting=disc)).frame(ORDER[:3])
    assert read_clock(frame).possible_counts == counts


def test_the_walkway_marks_slot_a_and_without_it_the_top_is_in_doubt():
    stage = stage_of()
    stage.camera = stage.camera @ turn(np.pi / len(DIGITS) - 0.06)
    frame = stage.frame(ORDER[:1])
    assert_placed(read_clock(frame), stage.centres())
    walkway = np.array([(-0.3, -1.27), (0.3, -1.27), (0.3, -1.9), (-0.3, -1.9)])
    fill(frame, project(stage.camera, walkway), (0, 0, 0))
    assert read_clock(frame).top_in_doubt
    assert solve_image(frame).status == "unsure"


def test_the_quick_search_gives_up_where_the_thorough_one_goes_on():
    screen = np.zeros((2160, 5120, 3), np.uint8)
    screen[900:1170, 3000:3480] = cv2.resize(stage_of().frame(), (480, 270), interpolation=3)
    assert find_clock(screen, quick=True) is None
    assert read_clock(screen).digits == DIGITS


def test_the_trace_holds_the_run_that_gave_the_reading():
    frame, trace = stage_of().frame(), Trace()
    reading = read_clock(frame, trace=trace)
    assert trace.used.reading is reading
    assert np.array_equal(trace.used.fit.floor, reading.ring.to_image)
    assert len(list(stage_pictures(frame, trace))) == 4


def test_the_trace_of_a_picture_with_no_clock_ends_at_the_candidates():
    blank, trace = np.zeros((90, 160, 3), np.uint8), Trace()
    assert read_clock(blank, trace=trace) is None
    assert [name for name, _ in stage_pictures(blank, trace)] == ["1-candidates"]


@needs_shared
@pytest.mark.parametrize("name", ["gameplay", "landscape", "other-game"])
def test_busy_scenery_is_no_clock_at_another_size_or_on_its_side(name):
    scene = cv2.imread(str(PICTURES / "none" / f"{name}.jpg"))
    assert read_clock(cv2.resize(scene, (1920, 1080), interpolation=cv2.INTER_CUBIC)) is None
    assert read_clock(cv2.rotate(scene, cv2.ROTATE_90_CLOCKWISE)) is None


@needs_shared
@pytest.mark.parametrize("folder", ["looks", "hard"])
def test_every_recomposed_ring_has_its_count_and_its_top(folder):
    for line in (PICTURES / folder / "truth.jsonl").read_text("utf-8").splitlines():
        truth = json.loads(line)
        reading = read_clock(cv2.imread(str(PICTURES / folder / truth["file"])))
        assert (reading.is_placed, reading.ring.count) == (True, len(truth["digits"])), truth
        for slot, digit in enumerate(truth["digits"]):
            if slot not in truth.get("played", ()):
                assert reading.slots[slot].clear_digit in (None, digit), truth


@given(st.lists(st.tuples(st.integers(0, 7), st.integers(0, 3), st.integers(8, 28)), max_size=12))
def test_circles_in_rows_are_no_clock(circles):
    image = np.zeros((270, 480, 3), np.uint8)
    for column, row, radius in circles:
        cv2.circle(image, (30 + 60 * column, 45 + 60 * row), radius, (255, 255, 255), 2)
    assert read_clock(image) is None
