import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import tokivision
from support import COMMAND, run
from tokivision.commands.arguments import inputs_of, with_a_command
from tokivision.parse.arguments import named_files

DIGITS = [2, 3, 5, 4, 2, 2, 4, 1, 3, 2]


def test_solve_prints_the_two_fixed_lines_first():
    done = run("solve", *DIGITS)
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout.startswith("Found\nA I F D J B E C H G\n")


def test_json_is_the_library_s_result():
    done = run("solve", *DIGITS, "--json", "--all", "--explain", "--played", "1", "--labels", "1")
    expected = tokivision.solve_digits(
        DIGITS, all_orders=True, explain=True, played="1", labels="1"
    )
    assert json.loads(done.stdout) == expected.to_dict()


@pytest.mark.parametrize(
    ("arguments", "code", "status", "key"),
    [
        ("solve 2 2 2 2", 1, "unsolvable", "order"),
        ("solve 2 -3 1", 2, "bad_input", "order"),
        ("solve", 2, "bad_input", "order"),
        ("frogs BBAA_ --rules classic", 1, "unsolvable", "moves"),
        ("frogs B_A --rules modern", 2, "bad_input", "moves"),
    ],
)
def test_every_failure_is_one_line_of_json(arguments, code, status, key):
    done = run(*arguments.split(), "--json")
    record = json.loads(done.stdout)
    assert (done.returncode, done.stdout.count("\n")) == (code, 1)
    assert (record["schema"], record["status"], record[key]) == (1, status, None)


@pytest.mark.parametrize(
    ("arguments", "named"),
    [("solve shot.png", "shot.png: no such file"), ("solve 1 1 --jsno", "No such option: --jsno")],
)
def test_bad_input_is_one_line_on_standard_error(arguments, named):
    done = run(*arguments.split())
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert named.lower() in done.stderr.lower()


@pytest.mark.parametrize(("words", "board"), [(["-BBAAh"], "_BBAA"), (["BB", "AA"], "BB_AA")])
def test_a_board_survives_the_shell(words, board):
    assert json.loads(run("frogs", *words, "--json").stdout)["board"] == board


def test_play_from_a_pipe():
    done = run("play", "B_A", "--hex", stdin=b"\xff\r\n1\r\n3\r\n2\r\n")
    assert done.returncode == 0
    assert done.stdout.endswith("123h\nACBh\nCLEAR !\n4 tries; the best possible is 3.\n")


def test_labels_that_the_terminal_cannot_show_are_escaped():
    done = run("solve", "1", "1", "--labels", "あ\x1b", env={"PYTHONIOENCODING": "cp1252"})
    assert done.stdout.splitlines()[1] == r"\u3042 \x1b"


def test_version_help_and_completion():
    assert run("--version").stdout == f"tokivision {tokivision.__version__}\n"
    assert "tokivision 2 3 5" in run("--help").stdout
    asking = {
        "_TOKIVISION_COMPLETE": "complete_bash",
        "COMP_WORDS": "tokivision fr",
        "COMP_CWORD": "1",
    }
    assert run(env=asking).stdout.split() == ["frogs"]


@pytest.mark.parametrize("arguments", [["solve", "1", "1"], ["frogs", "B_A"], ["play"]])
def test_typed_input_imports_nothing_heavy(arguments):
    done = run(*arguments, env={"PYTHONPROFILEIMPORTTIME": "1"})
    imported = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert "typer" in imported
    assert not imported & {"cv2", "numpy", "PIL", "rich"}


def test_a_closed_pipe_ends_quietly():
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([*COMMAND, "frogs", "B_A"], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, b"")


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot send Ctrl-C to one process")
def test_ctrl_c_exits_130_quietly():
    with subprocess.Popen(
        [*COMMAND, "play"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
    ) as game:
        game.stdout.readline()
        game.send_signal(signal.SIGINT)
        assert (game.wait(timeout=30), game.stderr.read()) == (130, b"")


@pytest.mark.parametrize(
    "name", ["-", "shot.png", "2354.JPG", "pics/shot", r"D:\pics\1", "写真.heic"]
)
def test_what_looks_like_a_path_is_a_file_even_if_missing(name):
    assert named_files([name]) == [name]


@pytest.mark.parametrize(
    "text",
    ["2354", "2/3/5", "2 x 1", "1 2.55", "BB.AA", "bxb.aah", "B" * 999],
    ids=lambda text: text[:9],
)
def test_what_looks_like_a_puzzle_is_typed(text):
    assert named_files(text.split()) == []


def test_an_existing_file_is_a_file_whatever_its_name():
    for name in ("2354", "2", "my shot"):
        Path(name).touch()
    assert named_files(["2354"]) == ["2354"]
    assert named_files(["my", "shot"]) == ["my shot"]
    assert named_files(["2", "3", "1"]) == []


@pytest.mark.parametrize(
    ("typed", "command"),
    [
        ("2 3 5 4", "solve"),
        ("2,3,5,4 --played AB", "solve"),
        ("_ _ 3 2 1 3", "solve"),
        ("２、３、５、４", "solve"),
        ("2 x 1", "solve"),
        ("--lang ja --played AB 2354", "solve"),
        ("--clipboard", "solve"),
        ("abba.png", "solve"),
        ("BBBB_AAAA", "frogs"),
        ("-BBAAh --rules classic", "frogs"),
        ("bbbbcaaaah", "frogs"),
        ("BB AA", "frogs"),
        ("BB8B_AAAA", "frogs"),
        ("--out board.png B_A", "frogs"),
    ],
)
def test_a_typed_puzzle_implies_its_command(typed, command):
    assert with_a_command(typed.split(), {"solve", "batch"})[0] == command


@pytest.mark.parametrize(
    "typed", ["", "-h", "--lang ja", "bach", "bath a.png", "slove 2 3", "--lang ja batch 2"]
)
def test_anything_else_is_left_as_it_was_typed(typed):
    assert with_a_command(typed.split(), {"solve", "batch"}) == typed.split()


@pytest.mark.parametrize(
    ("typed", "piped", "answer"),
    [(DIGITS, "", "A I F D J B E C H G"), (["B_A"], "", "1 3 2"), (["-"], "B_A", "1 3 2")],
)
def test_a_typed_puzzle_needs_no_command(typed, piped, answer):
    assert run(*typed, stdin=piped).stdout.splitlines()[:2] == ["Found", answer]


def test_a_file_s_name_may_lack_its_quotes_or_its_suffix():
    for name in ("Screenshot 1.jpg", "shot.png", "shot.solved.jpg", "2354.png"):
        Path(name).touch()
    for typed in (["Screenshot", "1.jpg"], ["shot"]):
        assert with_a_command(typed, {"solve"})[0] == "solve"
    assert inputs_of(["Screenshot", "1.jpg"], clipboard=False) == ["Screenshot 1.jpg"]
    assert inputs_of(["2354"], clipboard=False) == "2354"
    with pytest.raises(tokivision.BadInputError, match=r"no such file. Did you mean shot\.png"):
        inputs_of(["shot"], clipboard=False)


def test_the_word_help_asks_for_help():
    assert with_a_command(["help"], {"solve"}) == ["--help"]
    assert with_a_command(["help", "solve"], {"solve"}) == ["solve", "--help"]


@pytest.mark.parametrize("puzzle", ["2354224132", "shot.png"])
def test_moves_without_quotes_are_shown_with_them(puzzle):
    done = run(puzzle, "--played", "A", "I", "F")
    assert (done.returncode, '--played "A I F"' in done.stderr) == (2, True)


def test_the_language_may_come_before_the_command():
    before, after = run("--lang", "ja", "solve", "1", "1"), run("solve", "1", "1", "--lang", "ja")
    assert before.stdout == after.stdout
    assert "マス" in before.stdout
