"""Things on a disc that the game did not draw, and a camera's fringes, which are no such thing."""

import json
from dataclasses import replace

import cv2
import numpy as np
import pytest

from benchmarks.clock_cases import PICTURES, rendered_with_a_mark, verdict
from samples import conditions, marks
from samples.clock import render, render_marked
from samples.looks import LOOKS, Appearance, Look
from samples.paint import fill, to_bytes
from samples.phone import fringes
from samples.stage import Stage
from support import ROOT, needs_shared
from tokivision import solve_image
from tokivision.vision.clock.crop import Crop
from tokivision.vision.clock.reading import on_floor, slot_bearings
from tokivision.vision.clock.ring.fit import Fit
from tokivision.vision.clock.slots.discs import slot_readings
from tokivision.vision.clock.slots.read import read_ring
from tokivision.vision.clock.slots.templates import misfits
from tokivision.vision.doubts import Kind
from tokivision.vision.geometry import project

DIGITS = (2, 4, 1, 3, 4, 3, 5, 2, 1, 4)
ORDER = (4, 0, 8, 7, 9, 5, 2, 3, 6, 1)
YELLOW, BLUE = (0, 215, 255), (255, 120, 0)


def stage_of(digits=DIGITS, look=LOOKS["plain"]):
    return Stage(np.random.default_rng(7), digits, (800, 450), look)


def drawn_on(stage, frame, slot, kind, ink, radius=35, width=0.25):
    kind(np.random.default_rng(0), marks.Pen(frame, stage.centres()[slot], radius, ink, width))
    return frame


def patched(stage, frame, slot, ink):
    outline = on_floor(slot_bearings(len(DIGITS))[slot]) + on_floor(slot_bearings(32), 0.25)
    fill(frame, project(stage.camera, outline), ink)
    return frame


def attempt_on(stage, frame):
    return read_ring(Crop(frame, stage.camera), Fit(stage.camera), len(stage.digits))


def test_training_draws_none_of_the_marks_that_it_is_judged_on():
    sources = [path.read_text("utf-8") for path in (ROOT / "training").glob("*.py")]
    imports = [line for text in sources for line in text.splitlines() if " import " in line]
    assert imports
    assert not [line for line in imports if "marks" in line or "render_marked" in line]


@needs_shared
def test_the_recomposed_frames_with_a_mark_are_read_or_doubt_that_disc_alone():
    lines = (PICTURES / "marked" / "truth.jsonl").read_text("utf-8").splitlines()
    for truth in map(json.loads, lines):
        result = solve_image(PICTURES / "marked" / truth["file"])
        assert verdict(result, truth["digits"]) == "right" or len(result.doubtful) == 1


@pytest.mark.slow
def test_no_mark_of_a_held_out_kind_gives_a_wrong_answer_and_many_are_read_through():
    seeds = range(3 * len(marks.HELD_OUT_KINDS))
    verdicts = [rendered_with_a_mark(seed, held_out=True)[2] for seed in seeds]
    assert "wrong" not in verdicts
    assert verdicts.count("right") >= len(verdicts) / 3


def test_a_digit_that_is_plain_beside_a_mark_is_read():
    stage = stage_of()
    frame = drawn_on(stage, stage.frame(), 5, marks.tick, BLUE, radius=22, width=0.2)
    assert verdict(solve_image(frame), DIGITS) == "right"


@pytest.mark.parametrize("kind", [marks.cross, marks.star, marks.spiral, marks.handwriting])
def test_a_template_leaves_most_over_of_the_disc_with_the_mark(kind):
    stage = stage_of()
    tiles = attempt_on(stage, drawn_on(stage, stage.frame(), 3, kind, BLUE)).tiles.pixels
    misfit = misfits(tiles, np.subtract(DIGITS, 1), np.full(len(DIGITS), True))
    assert misfit[3] > 2 * np.delete(misfit, 3).max()
    assert np.median(misfit) == pytest.approx(1, abs=0.2)


def test_the_template_doubts_a_digit_that_the_network_is_wrongly_sure_of():
    stage = stage_of()
    plain = attempt_on(stage, stage.frame())
    crossed = attempt_on(stage, drawn_on(stage, stage.frame(), 2, marks.cross, YELLOW))
    # The network's part is made up: it sees no mark, and is 99% sure that the 1 is a 2.
    contents = plain.outputs.contents.copy()
    contents[2] = np.log([0.01, 0.99, *[1e-6] * 7])
    fooled = plain.outputs._replace(contents=contents)
    assert slot_readings(fooled, crossed.tiles, (0,))[2].doubt.kind is Kind.HALF_HIDDEN


def test_a_disc_with_a_mark_on_it_is_never_the_grounds_for_a_retry():
    stage = stage_of((2, 2, 2, 2, 2, 2))
    assert solve_image(stage.frame()).status == "unsolvable"
    result = solve_image(drawn_on(stage, stage.frame(), 3, marks.tick, BLUE, radius=30))
    assert (result.status, result.doubtful) == ("unsure", (3,))


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("played", [(), ORDER[:3]], ids=["new", "under way"])
def test_a_pale_picture_under_coloured_fringes_is_read(played, seed):
    rng = np.random.default_rng(seed)
    pale = 0.7 * stage_of().frame(played) + 55
    photo = conditions.compressed(to_bytes(pale * fringes(rng, 800, 450, 0.3)), 85)
    assert verdict(solve_image(photo), DIGITS, played) == "right"


@pytest.mark.slow
@pytest.mark.parametrize(("condition", "least"), [("moire", 13), ("tone-mapped-looks", 11)])
def test_photos_with_moire_or_mapped_tones_are_read(condition, least):
    samples = [render(seed, condition) for seed in range(15)]
    verdicts = [verdict(solve_image(each.image), each.digits, each.played) for each in samples]
    assert "wrong" not in verdicts
    assert verdicts.count("right") >= least


def test_a_dark_patch_is_no_stain_while_another_cleared_slot_is_bare():
    stage = stage_of()
    frame = stage.frame(ORDER[:3])
    for slot in (ORDER[2], 5):
        dark = (0.5 * frame[tuple(stage.centres()[ORDER[0]].astype(int)[::-1])]).tolist()
        patched(stage, frame, slot, dark)
    result = solve_image(frame)
    assert (result.status, 5 in result.doubtful) == ("unsure", True)


@pytest.mark.parametrize("strength", [0.25, 0.35, 0.45])
def test_traces_are_not_taken_for_dimmed_discs_while_the_last_move_is_hidden(strength):
    stage = stage_of(look=Look(cleared=Appearance(rim=strength, digit=strength)))
    result = solve_image(patched(stage, stage.frame(ORDER[:-1]), ORDER[-2], (140, 90, 60)))
    assert result.status == "unsure" or verdict(result, DIGITS, ORDER[:-1]) == "right"
    assert result.digits[ORDER[-1]] == DIGITS[ORDER[-1]]


@pytest.mark.parametrize("look", ["plain", "rimless"])
@pytest.mark.parametrize(("slot", "moves"), [(0, 2), (0, 4), (5, 6), (5, 7)])
def test_the_player_who_stands_along_a_cleared_slot_is_no_1(slot, moves, look):
    stage = stage_of(look=LOOKS[look])
    moment = stage.moment(ORDER[:moves], standing_on=slot)
    frame = stage.draw(replace(moment, feet=np.add(moment.feet, (0, 0.12))))
    result = solve_image(cv2.GaussianBlur(frame, (0, 0), 0.8))
    assert result.doubtful == (slot,) or verdict(result, DIGITS, ORDER[:moves]) == "right"


@pytest.mark.parametrize(("seed", "kind"), [(31_000_108, "glint"), (31_000_501, "smiley")])
def test_a_mark_that_only_faintly_alarms_both_tests_is_doubted(seed, kind):
    result = solve_image(render_marked(seed, kind).image)
    assert (result.status, len(result.doubtful)) == ("unsure", 1)


def test_the_rules_make_no_sure_digit_of_a_line_that_ends_in_an_empty_rim():
    result = solve_image(render_marked(32_000_450, "route").image)
    assert (result.status, 0 in result.doubtful) == ("unsure", True)


def test_a_disc_whose_strokes_are_as_bright_as_any_is_no_trace():
    # Both hands on A would also follow a move from the 4 at the bottom, which seems the weaker.
    sample = render(31_000_066, "tone-mapped")
    assert solve_image(sample.image).digits == sample.digits


def test_a_sticker_that_fits_no_template_is_no_digit_however_sure_the_network_is():
    sample = render_marked(33_000_100, "smiley")
    assert solve_image(sample.image).status == "unsure"


def test_doubt_about_dimmed_discs_does_not_double_the_number_of_slots():
    sample = render_marked(34_000_449, "handwriting")
    assert len(solve_image(sample.image).digits) == len(sample.digits)
