"""`tokivision batch`, as it is run."""

import os
import re
import shutil
import signal
import subprocess
import sys
from pathlib import Path
from unittest.mock import patch
from urllib.parse import unquote

import pytest
from batches import Gallery, by_name, save, stored

import tokivision
from samples import calculator, clock
from support import COMMAND, run
from tokivision.commands.batch import command
from tokivision.commands.batch.job import annotate_file
from tokivision.errors import BadInputError
from tokivision.parse.styles import PictureOptions
from tokivision.vision import picture

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and terminals")


@pytest.fixture(scope="module")
def clocks():
    return [clock.render(seed, "clean", 6) for seed in (1, 2)]


def written(out="out"):
    return {path.name: path.stat().st_mtime_ns for path in Path(out).rglob("*.solved.*")}


def batch(path, out="out", *, force=False):
    """In this process, which saves a start-up. The exit code."""
    with patch.dict(os.environ):
        return command.run_batch([path], Path(out), PictureOptions(), jobs=1, force=force)


def test_a_mixed_folder(clocks):
    awkward = "a #1 %41 &lt; 時計" + "<b>\"'?" * (os.name == "posix") + ".jpg"
    photo = calculator.render(1, "front")
    save(f"in/clocks/{awkward}", clocks[0].image)
    save("in/photo.jpg", photo.image)
    save("in/wall.png", clocks[0].image[:80, :80])
    Path("in/zero.png").touch()
    Path("in/notes.txt").touch()

    done = run("batch", "in", "gone.png", "--out", "out", "--jobs", "2", "--json")
    records = stored()
    assert done.returncode == 3
    assert by_name(done.stdout) == records
    assert "5 pictures: 2 solved, 1 not found, 2 bad input." in done.stderr.splitlines()[-1]
    assert records[awkward] == tokivision.solve_image(Path("in/clocks", awkward)).to_dict() | {
        "image": str(Path("out/clocks", awkward).with_suffix(".solved.jpg")),
        "digits": list(clocks[0].digits),
    }
    assert records["photo.jpg"]["board"] == photo.board
    assert picture.load(records["photo.jpg"]["image"]).shape[1] > photo.image.shape[1]
    assert records["zero.png"]["message"].endswith("zero.png: the file is empty.")
    assert records["gone.png"].keys() == records[awkward].keys()

    gallery = Gallery("out/index.html")
    places = [gallery.text.index(name) for name in ("wall.png", "zero.png", awkward, "photo.jpg")]
    assert places == sorted(places)
    assert " ".join(records[awkward]["labels"]) in gallery.text
    files = [link for link in gallery.links if not link.startswith("#")]
    assert len(files) == 4
    assert all(Path("out", unquote(re.split("[?#]", link)[0])).is_file() for link in files)


def test_a_second_run_does_only_what_changed_and_reports_everything(clocks):
    for name in ("same", "changed", "deleted", "spoilt"):
        save(f"in/{name}.jpg", clocks[0].image)
    assert batch("in", "in/out") == 0
    before = written("in/out")
    save("in/changed.jpg", clocks[1].image)
    Path("in/out/deleted.solved.jpg").unlink()
    Path("in/spoilt.jpg").write_text("no longer a picture")

    again = run("batch", Path("in").resolve(), "--out", "in/out", "--jobs", "1")
    after, records = written("in/out"), stored("in/out")
    assert again.returncode == 2
    assert again.stdout.splitlines()[-1].startswith("4 pictures: 3 solved, 1 bad input.")
    assert f"same.jpg: {' '.join(records['same.jpg']['labels'])}\n" in again.stdout
    assert records["same.jpg"]["source"] == str(Path("in/same.jpg"))
    assert again.stdout.startswith(str(Path("in/same.jpg").resolve()))
    assert records["changed.jpg"]["digits"] == list(clocks[1].digits)
    assert {name: time == before[name] for name, time in after.items()} == {
        "same.solved.jpg": True,
        "changed.solved.jpg": False,
        "deleted.solved.jpg": False,
    }

    assert batch("in/same.jpg", "in/out", force=True) == 0
    assert written("in/out")["same.solved.jpg"] != before["same.solved.jpg"]


@posix_only
def test_ctrl_c_leaves_whole_files_and_the_next_run_goes_on(clocks):
    save("in/0.jpg", clocks[0].image)
    for number in range(1, 16):
        shutil.copy("in/0.jpg", f"in/{number}.jpg")
    arguments = ["batch", "in", "--out", "out", "--jobs", "2", "--json"]
    with subprocess.Popen(
        [*COMMAND, *arguments], stdout=subprocess.PIPE, stderr=subprocess.PIPE, process_group=0
    ) as process:
        process.stdout.readline()
        os.killpg(process.pid, signal.SIGINT)  # As a terminal does: to the workers too.
        errors = process.communicate(timeout=60)[1].decode()
    assert process.returncode == 130
    assert "Traceback" not in errors
    assert not list(Path("out").rglob("*.part"))
    finished = {Path(record["image"]).name for record in stored().values()}
    assert 0 < len(finished) < 16
    assert f"{len(finished)} of 16 pictures" in errors
    assert f"{len(finished)} of 16 pictures" in Gallery("out/index.html").text
    before = written()

    assert len(by_name(run(*arguments).stdout)) == len(stored()) == len(written()) == 16
    assert all(written()[name] == before[name] for name in finished)


@posix_only
@pytest.mark.slow
def test_a_second_batch_is_refused_until_the_first_has_ended_or_is_killed(clocks):
    save("in/0.jpg", clocks[0].image)
    for number in range(1, 6):
        shutil.copy("in/0.jpg", f"in/{number}.jpg")
    arguments = ["batch", "in", "--out", "out", "--jobs", "1", "--no-crop"]
    with subprocess.Popen([*COMMAND, *arguments], stdout=subprocess.PIPE) as first:
        first.stdout.readline()
        first.send_signal(signal.SIGSTOP)
        try:
            with pytest.raises(BadInputError, match="A batch is already writing in out"):
                batch("in")
        finally:
            first.kill()
        # The pipe ends only when the worker, which shares it, has gone too.
        first.communicate(timeout=60)
    assert run(*arguments[:-1], "--crop", "--prune").returncode == 0
    assert len(written()) == len(list(Path("out/previews").iterdir())) == 6


@pytest.mark.slow
def test_the_gallery_and_the_terminal_are_in_japanese_and_the_json_is_not(clocks):
    save("in/a.jpg", clocks[0].image)
    save("in/wall.png", clocks[0].image[:80, :80])
    Path("in/zero.png").touch()
    batch("in")
    english = stored()
    for _ in range(2):
        done = run("batch", "in", "--out", "out", "--lang", "ja", "--jobs", "1")
        page = Path("out/index.html").read_text("utf-8")
        assert stored() == english
        assert '<html lang="ja">' in page
        assert "画像3枚" in page
        assert "画像3枚" in done.stdout
        for record in english.values():
            assert record["message"] not in Gallery("out/index.html").text + done.stdout


def unreliable(recipe, task):
    """Stands in for a decoder that crashes, and for a fault in a reader."""
    import cv2

    assert cv2.getNumThreads() == 1
    if "dies" in task.job.source:
        os._exit(9)
    if "raises" in task.job.source:
        raise ZeroDivisionError("a fault")
    return annotate_file(recipe, task)


def test_a_dead_worker_costs_only_its_file(clocks):
    for name in ("a", "b-dies", "c-raises", "d"):
        save(f"in/{name}.jpg", clocks[0].image)
    with patch.object(command, "annotate_file", unreliable):
        assert batch("in") == 2
    records = stored()
    assert [record["status"] == "solved" for record in records.values()] == [1, 0, 0, 1]
    assert "died with code 9" in records["b-dies.jpg"]["message"]
    assert "ZeroDivisionError: a fault" in records["c-raises.jpg"]["message"]
    assert batch("in") == 0


def test_a_copy_that_cannot_be_written_fails_but_keeps_its_answer(clocks):
    save("in/ps3/a.jpg", clocks[0].image)
    Path("out").mkdir()
    Path("out/ps3").touch()
    assert batch("in") == 2
    assert "Could not write" in stored()["a.jpg"]["message"]
    assert stored()["a.jpg"]["digits"] == list(clocks[0].digits)


@pytest.mark.parametrize(
    ("path", "out", "cause"),
    [
        ("*.jpg", "out", "*.jpg: no such file"),
        ("notes.txt", "out", "No pictures in notes.txt"),
        ("", "out", "no such file"),
        ("game.mp4", "out", "game.mp4 is a video. Give it to `tokivision watch`."),
        ("a.png", "notes.txt", "Could not write in notes.txt"),
    ],
)
def test_a_run_that_cannot_start_says_why_and_writes_nothing(path, out, cause):
    Path("notes.txt").touch()
    Path("a.png").touch()
    Path("game.mp4").touch()
    with pytest.raises(BadInputError, match=re.escape(cause)):
        batch(path, out)
    assert sorted(os.listdir()) == ["a.png", "game.mp4", "notes.txt"]  # noqa: PTH208


@pytest.mark.skipif(sys.platform != "linux", reason="needs a file name that is not UTF-8")
def test_a_terminal_gets_a_bar_and_the_pipe_gets_only_json():
    Path(os.fsdecode(b"\xff[red].png")).touch()
    os.mkfifo("pipe.png")
    screen, device = os.openpty()
    done = subprocess.run(
        [*COMMAND, "batch", ".", "--out", "out", "--json", "--jobs", "1"],
        stdout=subprocess.PIPE,
        stderr=device,
        env=os.environ | {"TERM": "xterm"},
        timeout=60,
    )
    shown = os.read(screen, 1 << 16).decode()
    os.close(device)
    os.close(screen)
    assert "2/2" in shown
    assert "[red].png: the file is empty." in shown
    assert by_name(done.stdout)["pipe.png"]["message"] == "pipe.png: not an ordinary file."
    assert "[red].png" in Gallery("out/index.html").text
