"""Whole pictures of the game, through the public function."""

import json
from collections import Counter

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import tokivision
from benchmarks import clock_cases
from benchmarks.clock_cases import REAL_DIGITS, REAL_FRAME, verdict
from samples import disc
from samples.clock import EVERYDAY_CONDITIONS, render
from samples.looks import LOOKS
from samples.stage import Stage
from support import SAMPLES, needs_program, needs_shared
from tokivision import solve_image

DIGITS = (2, 4, 1, 3, 4, 3, 5, 2, 1, 4)
ORDER = (4, 0, 8, 7, 9, 5, 2, 3, 6, 1)
TRUTH = [json.loads(line) for line in (SAMPLES / "clocks/truth.jsonl").read_text().splitlines()]


def stage_of(digits=DIGITS, *, rims_remain=False, seed=7):
    stage = Stage(np.random.default_rng(seed), digits)
    stage.look = LOOKS["empty-rims" if rims_remain else "plain"]
    return stage


def covered(frame, centre, colour, radius=75):
    return cv2.circle(frame.copy(), centre.astype(int).tolist(), radius, colour, cv2.FILLED)


@pytest.mark.parametrize("truth", TRUTH, ids=lambda truth: truth["file"])
def test_the_committed_samples(truth):
    result = solve_image(SAMPLES / "clocks" / truth["file"])
    assert verdict(result, truth["digits"], truth["played"]) == "right"


@pytest.mark.slow
@needs_shared
@needs_program("tesseract")
def test_every_real_and_recomposed_picture():
    outcomes = Counter((kind, verdict) for kind, _, verdict in clock_cases.photographed())
    assert (outcomes["real", "right"], outcomes["recomposed, recomposed/", "right"]) == (12, 72)
    assert outcomes["recomposed, looks/", "right"] >= 44
    assert outcomes["recomposed, hard/", "right"] == 20
    assert not [kind for kind, outcome in outcomes if outcome == "wrong"]


@needs_shared
@pytest.mark.parametrize("width", [480, 1920, 3840])
def test_the_real_frame_at_any_size(width):
    frame = cv2.resize(cv2.imread(str(REAL_FRAME)), (width, width * 9 // 16), interpolation=3)
    assert solve_image(frame).digits == REAL_DIGITS


@pytest.mark.parametrize("condition", EVERYDAY_CONDITIONS)
def test_each_condition_is_read_and_its_slots_placed(condition):
    sample = render(20, condition)
    result = solve_image(sample.image)
    assert verdict(result, sample.digits, sample.played) == "right"
    errors = np.array([(slot.x, slot.y) for slot in result.slots]) - sample.centres
    assert np.abs(errors).max() < 0.015 * np.ptp(sample.centres[:, 0])


@pytest.mark.slow
def test_a_shrunken_render_is_read_while_it_is_legible_and_never_wrongly():
    verdicts = {}
    for seed, width in enumerate(np.geomspace(50, 330, 30).round().tolist()):
        sample = render(seed, ("soft", "jpeg", "midgame")[seed % 3])
        scale = width / np.ptp(sample.centres[:, 0])
        image = cv2.resize(sample.image, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
        verdicts[width] = verdict(solve_image(image), sample.digits, sample.played)
    assert "wrong" not in verdicts.values()
    assert [width for width in verdicts if width >= 210 and verdicts[width] != "right"] == []


@pytest.mark.parametrize("rims_remain", [False, True])
@pytest.mark.parametrize("moves", [1, 4, 7])
def test_mid_game_with_the_player_on_the_last_disc(moves, rims_remain):
    stage, played = stage_of(rims_remain=rims_remain), ORDER[:moves]
    result = solve_image(stage.frame(played, standing_on=played[-1]))
    assert verdict(result, DIGITS, played) == "right"
    assert set(result.hands) == set(stage.hands(played))


@pytest.mark.parametrize("played", [(), ORDER[:3]])
def test_a_floor_lost_in_crushed_blacks_is_found_from_its_discs(played):
    frame = cv2.subtract(stage_of().frame(played), (75, 75, 75, 0))
    assert verdict(solve_image(frame), DIGITS, played) == "right"


def test_a_lost_game_says_retry():
    result = solve_image(stage_of().frame((1,)))
    assert (result.status, "retry" in result.message) == ("unsolvable", True)


def test_with_the_hands_hidden_the_winning_discs_are_named():
    stage = stage_of()
    hub = stage.camera[:2, 2] / stage.camera[2, 2]
    frame = cv2.ellipse(stage.frame(ORDER[:2]), (hub, (330, 200), 0), (8, 8, 8), cv2.FILLED)
    result = solve_image(frame)
    assert result.hands is None
    assert ORDER[2] in result.winning_next
    assert "hands are not known" in result.message


@pytest.mark.parametrize("colour", [(0, 0, 0), (255, 255, 255), (60, 55, 55), (40, 40, 220)])
def test_a_covered_disc_is_named_and_can_be_set(colour):
    stage = stage_of()
    frame = covered(stage.frame(), stage.centres()[2], colour)
    result = solve_image(frame)
    assert (result.status, result.doubtful, result.order) == ("unsure", (2,), None)
    assert 'corrections={"C": ' in result.message
    assert solve_image(frame, corrections={"c": 1}).order == ORDER


@pytest.mark.parametrize("radius", [42, 75], ids=["the digit", "the whole disc"])
@pytest.mark.parametrize("colour", [(0, 0, 0), (140, 140, 140)])
def test_a_covered_disc_is_not_taken_for_a_cleared_one_in_mid_game(colour, radius):
    stage = stage_of()
    result = solve_image(covered(stage.frame(ORDER[:2]), stage.centres()[2], colour, radius))
    assert (result.status, result.doubtful) == ("unsure", (2,))


@pytest.mark.parametrize("tint", [(0, 0, 0), (40, 0, -20)], ids=["grey", "navy"])
def test_a_pop_up_as_dark_as_the_floor_is_not_taken_for_it(tint):
    stage = stage_of()
    frame, (x, y) = stage.frame(ORDER[:2]), stage.centres()[4].astype(int)
    colour = (frame[y, x] + np.array(tint)).clip(0).tolist()
    result = solve_image(covered(frame, stage.centres()[2], colour))
    assert (result.status, result.doubtful) == ("unsure", (2,))


def test_a_disc_outside_the_picture_is_still_placed():
    stage = stage_of()
    x, y = stage.centres()[5]
    result = solve_image(stage.frame()[: round(y) - 15])
    assert (result.status, 5 in result.doubtful) == ("unsure", True)
    assert (result.slots[5].x, result.slots[5].y) == pytest.approx((x, y), abs=8)


@pytest.mark.parametrize("degrees", range(20, 360, 40))
def test_shifted_hues_as_from_auto_hdr_are_read_by_shape(degrees):
    digits = (1, 5, 3, 4, 2, 6, 2, 2, 4, 5, 5, 5)
    hsv = cv2.cvtColor(stage_of(digits).frame(), cv2.COLOR_BGR2HSV_FULL)
    hsv[..., 0] += np.uint8(degrees * 256 // 360)
    result = solve_image(cv2.cvtColor(hsv, cv2.COLOR_HSV2BGR_FULL))
    assert verdict(result, digits) == "right"


def test_without_colour_the_shapes_decide_and_that_is_said():
    result = solve_image(cv2.cvtColor(stage_of().frame(), cv2.COLOR_BGR2GRAY))
    assert (result.status, result.digits) == ("solved", DIGITS)
    assert "read by shape" in result.message


def test_a_clear_reading_is_not_bent_to_make_it_solvable():
    result = solve_image(stage_of((2, 2, 2, 2, 2, 2)).frame())
    assert (result.status, result.digits) == ("unsolvable", (2, 2, 2, 2, 2, 2))


def test_an_ambiguous_count_is_said_and_can_be_settled():
    # One disc and both hands at six o'clock: any even count would show the same.
    frame = stage_of((4, 1, 1, 1, 2, 1, 1, 1)).frame((1, 2, 3, 5, 6, 7, 0))
    result = solve_image(frame)
    assert (result.status, "count=" in result.message) == ("unsure", True)
    assert solve_image(frame, count=8).order == (4,)


@pytest.mark.parametrize(
    "strokes",
    [
        [((-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5), (-0.5, -0.5))],
        [((0, -0.6), (0.55, 0.4), (-0.55, 0.4), (0, -0.6))],
        [((-0.6, 0), (0.6, 0))],
    ],
    ids=["squares", "triangles", "dashes"],
)
def test_the_game_s_floor_with_other_signs_is_no_clock(strokes, monkeypatch):
    monkeypatch.setattr(disc, "TYPEFACES", [dict.fromkeys(range(1, 7), strokes)] * 2)
    assert solve_image(stage_of().frame()).status == "not_found"


@settings(max_examples=25)
@given(st.integers(1, 400), st.integers(1, 400), st.integers(1, 12))
def test_noise_of_any_size_is_no_clock(width, height, grain):
    noise = np.random.default_rng(width).integers(0, 256, (height, width, 3), np.uint8)
    image = cv2.resize(noise[::grain, ::grain], (width, height), interpolation=cv2.INTER_CUBIC)
    assert solve_image(image).status == "not_found"


def test_a_path_its_bytes_and_its_array_read_alike_and_write_nothing(tmp_path):
    path = SAMPLES / "clocks" / "clean-10.jpg"
    results = [solve_image(source) for source in (path, path.read_bytes(), cv2.imread(str(path)))]
    assert len({(result.digits, result.order) for result in results}) == 1
    assert [result.source for result in results] == [str(path), None, None]
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    "options", [{"count": 4}, {"corrections": {"Z": 1}}, {"corrections": {"C": 6}}]
)
def test_an_impossible_correction_is_bad_input(options):
    with pytest.raises(tokivision.BadInputError):
        solve_image(SAMPLES / "clocks" / "clean-10.jpg", **options)
