"""Animations, as a viewer plays them."""

import io
import json
from functools import cache
from pathlib import Path

import cv2
import numpy as np
import PIL.Image
import PIL.ImageSequence
import pytest

import tokivision
from support import SAMPLES, run
from tokivision.draw import layout
from tokivision.draw.marks import Halo, Role, Tag
from tokivision.draw.shapes import YELLOW, Text
from tokivision.game.calculator import decide_calculator_photo
from tokivision.game.clock import ClockOptions, decide_digits
from tokivision.game.frogs import decide_board
from tokivision.parse.styles import DEFAULT_PICTURE
from tokivision.vision.picture import load

THIRTEEN = SAMPLES / "clocks" / "clean-13.jpg"


def frames_in(data):
    with PIL.Image.open(io.BytesIO(data)) as opened:
        return [np.array(frame.convert("RGB")) for frame in PIL.ImageSequence.Iterator(opened)]


@cache
def thirteen():
    return tokivision.solve_image(THIRTEEN)


@pytest.mark.parametrize("kind", ["gif", pytest.param("webp", marks=pytest.mark.slow)])
def test_thirteen_slots_on_a_grainy_picture_take_under_two_megabytes(kind):
    image = load(THIRTEEN)
    grain = np.random.default_rng(0).integers(0, 30, image.shape, np.uint8)
    data = tokivision.animate(thirteen(), cv2.add(image, grain), format=kind)
    assert PIL.Image.open(io.BytesIO(data)).format == kind.upper()
    assert (len(frames_in(data)), len(data) < 2_000_000) == (13, True)


def test_each_frame_rings_its_step_and_keeps_the_paper_white():
    verdict = decide_digits("2354224132", ClockOptions(played="A I F D J"))
    drawings = layout.frames_of(verdict, None, DEFAULT_PICTURE)
    result = tokivision.solve_digits("2354224132", played="A I F D J")
    frames = frames_in(tokivision.animate(result, theme="light"))
    for step, (slot, drawing, frame) in enumerate(zip(result.order, drawings, frames, strict=True)):
        halo, tag = (mark for mark in drawing.marks if is_next(mark))
        assert (halo.slot, tag.slot, tag.word) == (slot, slot, str(6 + step))
        on_halo = [frame[int(at.imag), int(at.real)] for at in halo.outline]
        assert tuple(np.median(on_halo, axis=0)) == YELLOW
        assert (frame[0] == 255).all()


def is_next(mark):
    return isinstance(mark, Halo | Tag) and mark.role is Role.NEXT


def frogs_shown(drawing):
    texts = (mark for mark in drawing.marks if isinstance(mark, Text) and mark.slot is not None)
    frogs = {text.slot: text.text for text in texts if text.text.isalpha()}
    return "".join(frogs.get(cell, "_") for cell in range(len(frogs) + 1))


def test_the_frogs_move_from_frame_to_frame():
    frames = layout.frames_of(decide_board("B_A"), None, DEFAULT_PICTURE)
    assert list(map(frogs_shown, frames)) == ["B_A", "_BA", "AB_"]


def test_a_long_list_of_moves_turns_its_page():
    verdict = decide_board("BBBBB_AAAAA")
    frames = layout.frames_of(verdict, None, DEFAULT_PICTURE)
    marked = [int(mark.word) for frame in frames for mark in frame.marks if is_next(mark)]
    assert (marked, len({frame.size for frame in frames})) == (list(verdict.moves), 1)
    assert len(marked) > 25


@pytest.mark.slow
def test_on_a_sideways_photo_each_frame_is_upright_and_frames_its_frog():
    image = load(SAMPLES / "lcd" / "sideways.jpg")
    verdict = decide_calculator_photo(image)
    frames = layout.frames_of(verdict, image.shape[1::-1], DEFAULT_PICTURE)
    halos = [mark for frame in frames for mark in frame.marks if isinstance(mark, Halo)]
    assert [halo.slot + 1 for halo in halos] == list(verdict.moves)
    places = [np.mean(halo.outline).real for halo in sorted(halos, key=lambda halo: halo.slot)]
    assert places == sorted(places)
    assert places[-1] - places[0] > frames[0].size[0] / 5


@pytest.mark.parametrize(
    ("arguments", "name", "frames"),
    [
        (["solve", SAMPLES / "clocks" / "clean-05.jpg", "--out", "x.gif"], "x.gif", 5),
        (["frogs", "B_A", "--style", "animated", "--out", "x.webp"], "x.webp", 3),
        (["solve", "2222", "--style", "animated"], "typed.solved.gif", 1),
    ],
)
def test_the_command_writes_a_frame_for_each_step(arguments, name, frames):
    assert json.loads(run(*arguments, "--json").stdout)["image"] == name
    assert len(frames_in(Path(name).read_bytes())) == frames


def test_a_format_that_cannot_move_is_refused():
    done = run("solve", "221132", "--style", "animated", "--out", "x.png")
    assert (done.returncode, done.stdout, ".gif or .webp" in done.stderr) == (2, "", True)


def test_too_many_steps_cost_the_animation_and_not_the_answer():
    done = run("frogs", "B" * 30 + "_" + "A" * 30, "--out", "x.gif")
    assert (done.stdout[:5], "limited to 120" in done.stderr) == ("Found", True)
    assert not Path("x.gif").exists()
