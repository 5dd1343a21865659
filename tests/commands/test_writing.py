"""The rule for writing: no file of the player's is replaced unasked, and an input never is."""

import io
import json
import os
import shutil
import subprocess
import zipfile
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import PIL.Image
import PIL.ImageGrab
import pytest

from support import COMMAND, SAMPLES, run
from tokivision import BadInputError, solve_digits
from tokivision.commands.files import check_writable, free_name, numbered, save
from tokivision.commands.output import Destination, PictureWriter
from tokivision.game.clock import decide_digits
from tokivision.parse.arguments import CLIPBOARD
from tokivision.parse.styles import (
    DEFAULT_PICTURE,
    STILL_SUFFIXES,
    Format,
    PictureOptions,
    Style,
    Theme,
)
from tokivision.vision import picture

CLOCK = SAMPLES / "clocks" / "clean-05.jpg"
CALCULATOR = SAMPLES / "lcd" / "front.jpg"
PIXELS = np.random.default_rng(0).integers(0, 256, (20, 30, 3), np.uint8)


@pytest.mark.parametrize(
    ("command", "puzzle", "out"),
    [
        ("solve", CLOCK, "holiday.png"),
        ("frogs", CALCULATOR, "holiday.png"),
        ("solve", "221132", "holiday"),
    ],
)
def test_a_file_of_the_player_s_is_kept_and_force_is_offered(command, puzzle, out):
    Path("holiday.png").write_bytes(mine := picture.encode(PIXELS, ".png"))
    done = run(command, puzzle, "--out", out, "--json")
    result = json.loads(done.stdout)
    assert (done.returncode, result["status"]) == (2, "bad_input")
    assert result["message"].startswith("holiday.png") and "--force" in result["message"]
    assert Path("holiday.png").read_bytes() == mine


def test_force_replaces_it_and_after_that_the_same_command_needs_none():
    Path("a.svg").write_text("mine")
    assert run("frogs", "B_A", "--out", "a.svg", "--force").returncode == 0
    first = Path("a.svg").read_bytes()
    assert run("frogs", "BB_AA", "--out", "a.svg").returncode == 0
    assert Path("a.svg").read_bytes() != first
    assert ElementTree.parse("a.svg").getroot().tag.endswith("svg")


def test_a_pattern_after_out_does_not_cost_its_first_picture():
    names = [shutil.copy(CLOCK, name) for name in ("a.jpg", "b.jpg")]
    assert run("solve", "--out", *names).returncode == 2
    assert Path("a.jpg").read_bytes() == CLOCK.read_bytes()


@pytest.mark.parametrize("way", ["named", "redirected", "piped"])
def test_not_even_force_replaces_an_input(way):
    shutil.copy(CLOCK, "x.jpg")
    command = [*COMMAND, "solve", "./x.jpg" if way == "named" else "-", "--out", "x.jpg", "--force"]
    with Path("x.jpg").open("rb") as file:
        given = {"input": file.read()} if way == "piped" else {"stdin": file}
        done = subprocess.run(command, capture_output=True, **given)
    assert (done.returncode, done.stdout, b"is an input" in done.stderr) == (2, b"", True)
    assert Path("x.jpg").read_bytes() == CLOCK.read_bytes()


def test_an_earlier_copy_among_the_inputs_is_kept_and_the_answers_are_given():
    names = [shutil.copy(CLOCK, name) for name in ("a.jpg", "a.solved.jpg")]
    done = run("solve", *names)
    assert (done.returncode, done.stdout.count("Found")) == (0, 2)
    assert Path("a.solved.jpg").read_bytes() == CLOCK.read_bytes()


def test_an_input_is_known_by_any_of_its_names(monkeypatch):
    path = Path("my game.solved.mp4").resolve()
    path.write_text("mine")
    os.link(path, "link.mp4")
    monkeypatch.setattr(PIL.ImageGrab, "grabclipboard", lambda: [str(path)])
    for name in (path.as_uri(), f"file://{path}", f"file:{path.name}", "link.mp4", CLIPBOARD):
        with pytest.raises(BadInputError, match="is an input"):
            check_writable(path, [name], force=True)
    check_writable(path, ["another.mp4", "file:///another.mp4"])


@pytest.mark.parametrize(("name", "contents"), [("empty.png", ""), ("a.SOLVED.png", "anything")])
def test_an_empty_file_and_a_solved_copy_are_replaced(name, contents):
    Path(name).write_text(contents)
    save(Path(name), picture.encode(PIXELS, ".png"))
    assert np.array_equal(picture.load(name), PIXELS)


@pytest.mark.parametrize("suffix", STILL_SUFFIXES)
def test_a_saved_picture_opens_as_it_was_and_is_ours_until_it_is_changed(suffix):
    path, plain = Path(f"a{suffix}"), picture.encode(PIXELS, suffix)
    save(path, plain)
    check_writable(path)
    assert np.array_equal(picture.load(path), picture.load(plain))
    with PIL.Image.open(path) as opened:
        opened.verify()
    saved = path.read_bytes()
    for changed in (plain, saved[:40] + bytes([saved[40] ^ 1]) + saved[41:], saved + bytes(40)):
        path.write_bytes(changed)
        with pytest.raises(BadInputError, match="--force"):
            save(path, plain)
        assert path.read_bytes() == changed


def test_a_saved_zip_is_ours_until_the_player_adds_to_it():
    with zipfile.ZipFile(stream := io.BytesIO(), "w") as archive:
        archive.writestr("report.json", "{}")
    for _ in range(2):
        save(Path("a.zip"), stream.getvalue())
    with zipfile.ZipFile("a.zip", "a") as archive:
        assert archive.read("report.json") == b"{}"
        archive.writestr("notes.txt", "mine")
    with pytest.raises(BadInputError, match="--force"):
        check_writable(Path("a.zip"))


def test_a_free_name_is_the_first_that_is_not_taken():
    for _ in range(3):
        free_name(lambda number: numbered(Path("a.png"), number)).touch()
    assert sorted(path.name for path in Path().iterdir()) == ["a.2.png", "a.3.png", "a.png"]


def drawn(out, options=DEFAULT_PICTURE):
    writer = PictureWriter(Destination(out), options, "221132")
    return writer.deliver(solve_digits("221132"), decide_digits("221132"), None).image


@pytest.mark.parametrize(("out", "is_told"), [("a.pdf", True), ("clock 1.2", False), ("a", False)])
def test_a_kind_of_file_that_cannot_be_written_is_named(out, is_told, capsys):
    assert drawn(out) == f"{out}.png"
    assert ("cannot be saved as .pdf" in capsys.readouterr().err) == is_told


def test_a_name_and_a_format_must_agree():
    assert drawn("a.JPEG", PictureOptions(format=Format.JPG)) == "a.JPEG"
    with pytest.raises(BadInputError, match="different kinds"):
        drawn("a.png", PictureOptions(format=Format.SVG))


@pytest.mark.parametrize(
    ("options", "is_told"),
    [
        (PictureOptions(Style.DIAGRAM), True),
        (PictureOptions(theme=Theme.LIGHT), True),
        (PictureOptions(labels="none"), True),
        (PictureOptions(labels="abcdef"), False),
    ],
)
def test_a_typed_puzzle_with_a_picture_s_options_is_told_how_to_get_one(options, is_told, capsys):
    assert drawn(None, options) is None
    assert ("add --out" in capsys.readouterr().err) == is_told
