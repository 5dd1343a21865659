"""`solve`, `frogs` and `lcd` on files, as a user runs them."""

import json
import shutil
import sys
from pathlib import Path

import cv2
import pytest

import tokivision
from support import SAMPLES, run
from tokivision.commands import inputs
from tokivision.commands.files import solved_name
from tokivision.parse.corrections import parse_settings
from tokivision.vision.picture import load

CLOCK = SAMPLES / "clocks" / "clean-10.jpg"
CALCULATOR = SAMPLES / "lcd" / "front.jpg"


def test_solve_prints_the_order_and_writes_the_picture():
    shutil.copy(CLOCK, "時計 1.JPG")
    done = run("solve", "時計 1.JPG")
    order = " ".join(tokivision.solve_image(CLOCK).labels)
    assert (done.returncode, done.stdout.splitlines()[:2]) == (0, ["Found", order])
    assert load("時計 1.solved.JPG").shape >= (540, 960, 3)


def test_json_from_standard_input_is_the_library_s_result():
    done = run("solve", "-", "--json", "--out", "a/b.png", stdin=CLOCK.read_bytes())
    expected = tokivision.solve_image(CLOCK).to_dict()
    assert json.loads(done.stdout) == expected | {"source": "-", "image": str(Path("a/b.png"))}
    assert Path("a/b.png").read_bytes().startswith(b"\x89PNG")


def test_bad_files_get_one_line_each_and_do_not_stop_the_rest():
    Path("empty.png").touch()
    Path("notes.png").write_text("hello")
    done = run("solve", "gone.png", "empty.png", "notes.png", CLOCK, "--json", "--no-image")
    results = [json.loads(line) for line in done.stdout.splitlines()]
    assert [result["status"] for result in results] == ["bad_input"] * 3 + ["solved"]
    names = [line.partition(":")[0] for line in done.stderr.splitlines()]
    assert (done.returncode, names) == (2, ["gone.png", "empty.png", "notes.png"])
    assert not list(Path().glob("*.solved.*"))


def test_the_answer_is_printed_where_the_picture_cannot_be_written():
    shutil.copy(CLOCK, "shot.jpg")
    done = run("solve", "shot.jpg", "--out", "shot.jpg/under-a-file.png")
    assert (done.returncode, done.stdout[:5], done.stderr[:15]) == (0, "Found", "Could not write")
    assert Path("shot.jpg").read_bytes() == CLOCK.read_bytes()


def test_two_inputs_of_one_name_each_keep_their_picture():
    Path("other").mkdir()
    twin = shutil.copy(CLOCK, "other")
    assert run("solve", CLOCK, twin, "--out", "one.png").returncode == 2
    assert run("solve", CLOCK, twin, "--out", "out/").returncode == 0
    names = sorted(path.name for path in Path("out").iterdir())
    assert names == ["clean-10.2.solved.jpg", "clean-10.solved.jpg"]


def test_unsure_exits_3_with_a_picture_and_set_settles_it():
    result = tokivision.solve_image(CLOCK)
    centre = round(result.slots[2].x), round(result.slots[2].y)
    cv2.imwrite("shot.png", cv2.circle(cv2.imread(str(CLOCK)), centre, 55, (0, 0, 0), cv2.FILLED))
    done = run("solve", "shot.png", "--debug", "stages")
    assert (done.returncode, done.stdout) == (3, "")
    assert "Unsure about slot C" in done.stderr
    assert Path("shot.solved.png").exists()
    assert len(list(Path("stages").glob("shot.*.png"))) == 4
    done = run("solve", "shot.png", "--set", f"C={result.digits[2]}")
    assert done.stdout.splitlines()[1] == " ".join(result.labels)


def test_frogs_and_lcd_read_a_photo():
    result = json.loads(run("frogs", CALCULATOR, "--json").stdout)
    expected = tokivision.solve_frogs_photo(CALCULATOR).to_dict()
    assert (result, result["board"]) == (expected | {"image": "front.solved.jpg"}, "BAABAB_BA")
    assert run("lcd", CALCULATOR).stdout == "123456789h\nBAABABCBAh\n"


@pytest.mark.parametrize(
    ("command", "picture", "other"), [("solve", CALCULATOR, "frogs"), ("frogs", CLOCK, "solve")]
)
def test_the_other_puzzle_s_picture_points_to_the_other_command(command, picture, other):
    done = run(command, picture)
    assert (done.returncode, f"`tokivision {other}`" in done.stderr) == (3, True)


def test_a_missing_libgl_says_what_to_install(tmp_path):
    (tmp_path / "cv2.py").write_text("raise ImportError('libGL.so.1: cannot open')")
    done = run("solve", CLOCK, env={"PYTHONPATH": str(tmp_path)})
    assert (done.returncode, "apt install libgl1" in done.stderr) == (4, True)


@pytest.mark.parametrize(
    ("name", "solved"), [("a.b.webp", "a.b.solved.webp"), ("a.HEIC", "a.solved.png")]
)
def test_the_picture_keeps_its_format_where_that_can_be_written(name, solved):
    assert solved_name(Path(name)) == solved


@pytest.mark.parametrize("typed", ["C=4 D=cleared", "C = 4, D=-", "Ｃ＝４、Ｄ＝０", "C:4;D:x"])
def test_corrections_as_people_type_them(typed):
    assert parse_settings([typed]) == (("C", 4), ("D", None))


@pytest.mark.parametrize("typed", ["C", "C=", "=4", "C=four", "C=-1", "C=4.5"])
def test_a_correction_that_cannot_be_read_is_quoted(typed):
    with pytest.raises(tokivision.BadInputError, match=f'"{typed}"'):
        parse_settings([typed])


@pytest.mark.parametrize(
    ("arguments", "key"),
    [([CLOCK], "order"), ([CALCULATOR], "moves"), (["--style", "steps", CLOCK], "order")],
)
def test_a_picture_needs_no_command(arguments, key):
    record = json.loads(run(*arguments, "--json").stdout)
    assert (record["status"], bool(record[key])) == ("solved", True)
    assert Path(record["image"]).is_file()


def test_a_mistyped_command_is_not_taken_for_a_picture():
    done = run("slove", CLOCK)
    assert (done.returncode, "No such command" in done.stderr) == (2, True)


@pytest.mark.parametrize(
    ("command", "text", "second_line"),
    [("solve", "\ufeff2354224132\r\n", "A I F D J B E C H G"), ("frogs", "B_A\n", "1 3 2")],
)
def test_a_typed_puzzle_can_be_piped_in(command, text, second_line):
    assert run(command, "-", stdin=text).stdout.splitlines()[1] == second_line
    assert not list(Path().iterdir())


def test_a_photo_s_move_is_given_as_the_calculator_s_keys():
    move = tokivision.solve_frogs_photo(CALCULATOR).moves[0]
    assert f"Press {move}, then R/S." in run("frogs", CALCULATOR, "--no-image").stdout


def test_shortest_reaches_the_solver():
    digits = "2 3 5 4 2 2 4 1 3 2"
    shortest = tokivision.solve_digits(digits, shortest=True).labels
    assert shortest != tokivision.solve_digits(digits).labels
    assert run("solve", digits, "--shortest").stdout.splitlines()[1] == " ".join(shortest)


@pytest.mark.parametrize(
    ("piped", "cause"),
    [
        ("2 2 1 1 3 2\r\n".encode("utf-16"), "not UTF-8"),
        ("２、２、１、１、３、２".encode("shift_jis"), "not UTF-8"),
        (b"12 " * 30_000, "the limit"),
    ],
    ids=["UTF-16", "Shift JIS", "30,000 numbers"],
)
def test_piped_text_that_cannot_be_taken_is_not_called_a_bad_picture(piped, cause):
    done = run("solve", "-", stdin=piped)
    assert (done.returncode, cause in done.stderr) == (2, True)


def test_a_video_is_sent_to_watch():
    Path("Game.MP4").write_bytes(b"\0\0\0\x18ftypmp42")
    done = run("solve", "Game.MP4")
    assert (done.returncode, "tokivision watch" in done.stderr) == (2, True)


@pytest.mark.parametrize(
    ("system", "name", "command", "advice"),
    [
        ("linux", "digits.txt", "solve", "`tokivision solve - < digits.txt`"),
        ("linux", "a b; c", "frogs", "`tokivision frogs - < FILE`"),
        ("win32", "digits.txt", "solve", "`type digits.txt | tokivision solve -`"),
    ],
)
def test_a_file_of_text_is_sent_through_a_pipe(system, name, command, advice, monkeypatch):
    Path(name).write_text("2 2 1 1 3 2\n")
    with monkeypatch.context() as patch, pytest.raises(tokivision.BadInputError) as refusal:
        patch.setattr(sys, "platform", system)
        inputs.load(name, command)
    assert advice in str(refusal.value)


def test_a_picture_is_read_whatever_its_suffix():
    assert inputs.load(shutil.copy(CLOCK, "shot.txt"), "solve").shape == load(CLOCK).shape


def test_a_correction_in_python_may_name_a_label_of_several_words():
    labels = [f"disc {number}, left" for number in range(10)]
    result = tokivision.solve_image(CLOCK, labels=labels, corrections={labels[2]: None})
    assert result.digits[2] is None
