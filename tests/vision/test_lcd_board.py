"""From a photo to a board, its moves and the annotated picture."""

import json
from collections import Counter

import cv2
import numpy as np
import pytest

from benchmarks.calculator_cases import outcomes
from samples.calculator import CONDITIONS, photograph, redraw, render
from support import SAMPLES, SHARED, needs_shared
from tokivision import annotate, solve_frogs, solve_frogs_photo
from tokivision.api.results import Status
from tokivision.errors import BadInputError
from tokivision.vision.lcd.read import read_display
from tokivision.vision.picture import load

RULER = "123456789h"


def examined(top, bottom, **options):
    return solve_frogs_photo(photograph((top, bottom), 1, "front"), **options)


@needs_shared
def test_composed_boards_are_read():
    verdicts = Counter(verdict for kind, _, verdict in outcomes(0, 0) if kind == "composed")
    assert verdicts == {"right": 35}


@needs_shared
def test_no_game_picture_has_a_display():
    paths = sorted((SHARED / "clock").glob("*/*.*g"))
    assert len(paths) > 80
    for path in paths:
        result = solve_frogs_photo(path)
        assert result.status is Status.NOT_FOUND, path
        assert result.message.startswith("No HP 35s display"), path


@pytest.mark.parametrize("condition", CONDITIONS)
def test_rendered_boards_are_read(condition):
    sample = render(0, condition)
    assert solve_frogs_photo(sample.image).board == sample.board


def test_rows_of_print_and_hatching_do_not_use_up_the_search():
    sample = render(13, "on-print")
    assert solve_frogs_photo(sample.image).board == sample.board


def test_committed_samples_are_read_and_are_what_the_renderer_draws(tmp_path):
    redraw(tmp_path)
    truth = (SAMPLES / "lcd/truth.jsonl").read_text("utf-8")
    assert (tmp_path / "truth.jsonl").read_text("utf-8") == truth
    for case in map(json.loads, truth.splitlines()):
        assert solve_frogs_photo(load(SAMPLES / "lcd" / case["file"])).board == case["board"]


def test_ruined_photos_are_mostly_read_and_never_wrong():
    verdicts = Counter()
    for seed in range(20):
        sample, rng = render(seed, CONDITIONS[seed % len(CONDITIONS)]), np.random.default_rng(seed)
        image, blur = sample.image.copy(), 1 + seed % 3
        for ends in rng.integers(0, image.shape[1::-1], (4, 2, 2)).tolist():
            cv2.line(image, *ends, (int(rng.integers(256)),) * 3, 3)
        board = solve_frogs_photo(cv2.blur(image, (2 * blur, blur))).board
        verdicts["refused" if board is None else "right" if board == sample.board else "wrong"] += 1
    assert verdicts["wrong"] == 0
    assert verdicts["right"] >= 10


@pytest.mark.parametrize(
    "lines",
    [
        (RULER, "BBBBCAAAAh"),
        (RULER.rjust(14), "BBBBCAAAAh".rjust(14)),
        ("", "BBBBCAAAAh"),
        ("", "BBBBCAAAA_"),
        ("BBBBCAAAAh", "4_"),
    ],
)
def test_the_board_may_be_anywhere_on_the_display(lines):
    result = examined(*lines)
    assert result.to_dict() == solve_frogs("BBBB_AAAA").to_dict()


def test_a_crop_of_the_board_alone_is_read():
    image = photograph((RULER, "ABBACBABAh"), 1, "emulator")
    corners = np.array([cell.corners for cell in read_display(image).lines[1][:10]], np.float32)
    left, top, width, height = cv2.boundingRect(corners.reshape(-1, 2))
    crop = image[top - 4 : top + height + 4, left - 6 : left + width + 6]
    assert solve_frogs_photo(crop).board == "ABBA_BABA"


@pytest.mark.parametrize(
    ("top", "bottom", "status", "words"),
    [
        (RULER, "BB#BCAAAAh", Status.UNSURE, "Read BB?B_AAAA, but cell 3 is doubtful"),
        (RULER, " BBBCAAA#h", Status.UNSURE, "cells 1 and 9 are doubtful"),
        (RULER, "BBBBCA~AAh", Status.UNSURE, "Read BBBB_A?AA, but cell 7 is doubtful"),
        (RULER, "8BBBCAAAAh", Status.UNSURE, 'solve_frogs("?BBB_AAAA")'),
        (RULER, "BBBBCAAABh", Status.UNSURE, "four A, four B and one gap"),
        ("BBBBCAAAAh", "BBBCBAAAAh", Status.UNSURE, "two boards"),
        ("C=", "12", Status.NOT_FOUND, "count of tries"),
        ("CLEAR !", "24", Status.NOT_FOUND, "the game is won"),
        ("", "", Status.NOT_FOUND, "blank"),
        ("0.0000", "3.1416", Status.NOT_FOUND, '"0.0000" over "3.1416", which is not'),
        ("", "8888CAAAAh", Status.NOT_FOUND, "not a Leapfrogs board"),
        ("", "ABBBBCAAAAh", Status.NOT_FOUND, "not a Leapfrogs board"),
        ("", "1BBBBCAAAAh", Status.NOT_FOUND, "not a Leapfrogs board"),
    ],
)
def test_what_is_not_plainly_a_board_is_refused_with_its_reason(top, bottom, status, words):
    result = examined(top, bottom)
    assert (result.status, result.board, result.moves) == (status, None, None)
    assert words in result.message


def test_a_mirrored_photo_gives_no_board():
    image = photograph((RULER, "BBBBCAAAAh"), 1, "front")
    assert [solve_frogs_photo(cv2.flip(image, axis)).board for axis in (0, 1)] == [None, None]


def test_rules_and_hint_reach_the_solver():
    assert len(examined(RULER, "BBBBCAAAAh", hint=True).moves) == 1
    lost = examined(RULER, "CBBBBAAAAh", rules="classic")
    assert (lost.status, lost.board) == (Status.UNSOLVABLE, "_BBBBAAAA")
    with pytest.raises(BadInputError):
        examined("", "", rules="chess")


@pytest.mark.parametrize("quarter_turns", [0, 1])
def test_the_mark_surrounds_the_next_frog_and_the_list_is_beside_the_upright_photo(quarter_turns):
    image = photograph((RULER, "ABBACBABAh"), 1, "front")
    turned = np.rot90(image, quarter_turns).copy()
    result = solve_frogs_photo(image)
    sheet = annotate(turned, crop=False)
    assert np.array_equal(turned, np.rot90(image, quarter_turns))
    assert sheet.shape[0] == image.shape[0]
    assert sheet[:, image.shape[1] :].std() > 20

    changed = (sheet[:, : image.shape[1]] != image).any(axis=2).astype(np.uint8)
    (outline,), _ = cv2.findContours(changed, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    centres = [cell.corners.mean(axis=0).tolist() for cell in read_display(image).lines[1]]
    inside = [
        at for at, xy in enumerate(centres, 1) if cv2.pointPolygonTest(outline, xy, False) > 0
    ]
    assert inside == [result.moves[0]]


def test_a_won_board_is_drawn_with_no_mark():
    image = photograph((RULER, "AAAACBBBBh"), 1, "front")
    result = solve_frogs_photo(image)
    assert result.moves == ()
    assert np.array_equal(annotate(image, crop=False)[:, : image.shape[1]], image)
