"""From Python: drawing a result that is already there, and following a video by its path."""

import dataclasses
import json
import pickle
import subprocess
import sys
from functools import cache
from pathlib import Path
from typing import get_args
from xml.etree import ElementTree

import cv2
import numpy as np
import pytest

import tokivision
from support import ROOT, SAMPLES
from tokivision import BadInputError
from tokivision.api.results import Cause, EventName
from tokivision.parse.styles import Style, StyleName, Theme, ThemeName
from tokivision.text import doubts
from watching import stills

CLOCK = SAMPLES / "clocks" / "midgame-12.jpg"
CALCULATOR = SAMPLES / "lcd" / "front.jpg"


@cache
def clock():
    return tokivision.solve_image(CLOCK)


def words_in(svg):
    return [each.text for each in ElementTree.fromstring(svg).iter() if each.tag.endswith("text")]


@pytest.mark.parametrize(
    ("picture", "solve"),
    [(CLOCK, tokivision.solve_image), (CALCULATOR, tokivision.solve_frogs_photo)],
)
def test_a_result_is_drawn_as_its_picture_is_without_a_second_reading(picture, solve, monkeypatch):
    result = pickle.loads(pickle.dumps(solve(picture)))
    full, diagram = (tokivision.annotate(picture, style=style) for style in ("full", "diagram"))
    monkeypatch.setattr("tokivision.game.picture.decide_any_picture", None)
    assert np.array_equal(tokivision.annotate(picture, result=result), full)
    assert np.array_equal(tokivision.annotate(result), diagram)


def test_a_result_keeps_its_own_order_and_takes_new_labels():
    result = tokivision.solve_digits("2354224132", shortest=True)
    assert words_in(tokivision.to_svg(result))[-1].split()[1:] == list(result.labels)
    lower = words_in(tokivision.to_svg(result, labels="abcdefghij"))[-1]
    assert lower.split()[1:] == [label.lower() for label in result.labels]
    assert all(map(str.isdecimal, words_in(tokivision.to_svg(result, labels="none"))))
    assert 'fill="#ffffff"/>' in tokivision.to_svg(result, theme="light").splitlines()[1]


def test_a_notebook_shows_the_diagram_where_there_is_one():
    assert clock()._repr_svg_() == tokivision.to_svg(clock())
    assert tokivision.solve_image(np.zeros((90, 160, 3), np.uint8))._repr_svg_() is None


def test_a_typed_clock_is_drawn_as_svg_without_opencv():
    program = (
        "import sys; sys.modules.update(PIL=None, cv2=None, numpy=None); import tokivision as t;"
        "print(t.to_svg(t.solve_digits('221132')), t.to_svg(t.solve_frogs('BB_AA')))"
    )
    assert subprocess.check_output([sys.executable, "-c", program]).count(b"<svg") == 2


def test_a_result_is_still_only_its_fields():
    assert json.loads(json.dumps(dataclasses.asdict(clock()))) | {"schema": 1} == clock().to_dict()
    assert dataclasses.replace(clock()) == clock()


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (
            lambda: tokivision.annotate(CLOCK, result=tokivision.solve_digits("111")),
            "not read from",
        ),
        (lambda: tokivision.annotate(CLOCK, result=tokivision.solve_frogs("B_A")), "not read from"),
        (lambda: tokivision.annotate(np.zeros((9, 9), np.uint8), result=clock()), "not read from"),
        (lambda: tokivision.annotate(clock(), shortest=True), "when you solve"),
        (lambda: tokivision.annotate(dataclasses.replace(clock(), order=(0,))), "unchanged"),
        (lambda: tokivision.annotate(clock(), style="animated"), "call animate"),
        (lambda: tokivision.to_svg(clock().to_dict()), "tokivision returned"),
        (lambda: tokivision.to_svg(clock(), theme="blue"), "dark or light"),
        (lambda: tokivision.animate(clock(), format="png"), "gif or .webp"),
    ],
)
def test_what_cannot_be_drawn_is_refused_with_the_cause(call, cause):
    with pytest.raises(BadInputError, match=cause):
        call()


@pytest.mark.slow
def test_a_video_is_followed_at_its_own_rate_and_its_events_can_be_drawn():
    frames = [stills()[scene] for scene in ["new"] * 8 + ["moved"] * 12]
    video = cv2.VideoWriter("game.avi", cv2.VideoWriter.fourcc(*"FFV1"), 5, (640, 360))
    for frame in frames:
        video.write(frame)
    video.release()
    events = list(tokivision.follow(Path("game.avi")))
    assert [(each.event, each.frame, each.seconds) for each in events] == [
        (each.event, each.frame, each.seconds) for each in tokivision.follow(frames, rate=5)
    ]
    move = events[1]
    assert (move.event, move.seconds, move.result.source) == ("move", move.frame / 5, "game.avi")
    assert "NEXT" in words_in(tokivision.to_svg(move.result))
    assert tokivision.annotate(frames[move.frame], result=move.result).shape[1] >= 640


def test_the_types_that_an_editor_completes_list_every_value():
    assert set(get_args(StyleName)) == set(Style) - {Style.ANIMATED}
    assert set(get_args(ThemeName)) == set(Theme)
    assert set(get_args(Cause)) == set(doubts._CAUSES)
    manual = Path(ROOT, "docs", "scripting.md").read_text("utf-8")
    assert all(f"`{name}`" in manual for name in (*get_args(Cause), *get_args(EventName)))
