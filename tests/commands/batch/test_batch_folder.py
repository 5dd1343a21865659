"""What a batch keeps, replaces and shows in its output folder, over several runs."""

import json
import os
import re
import shutil
import tempfile
from contextlib import chdir, suppress
from itertools import islice
from pathlib import Path
from urllib.parse import unquote

import cv2
import numpy as np
import PIL.Image
import pytest
from batches import Gallery, save, stored
from hypothesis import given, settings
from hypothesis import strategies as st

import tokivision
from support import HEIC, ROOT, run
from tokivision.api.results import ClockResult, Status
from tokivision.commands.batch import command, job, ledger
from tokivision.commands.batch.job import Annotated, Recipe
from tokivision.commands.files import write_whole
from tokivision.parse.styles import Style
from tokivision.vision import picture

# `batch shots --out out`, as version 0.1.0 left it. The pictures are from samples/.
FIRST_FORMAT = ROOT / "tests/data/batch-0.1.0"
# `batch shots --out out --style steps` of 0.2.0, after `solve` had corrected covered.jpg.
SECOND_FORMAT = ROOT / "tests/data/batch-0.2.0"
CLOCK = FIRST_FORMAT / "shots/a.jpg"
DIGITS = [2, 4, 5, 4, 2, 1, 1, 4, 4, 5, 2]


def batch(path, out="out", *, force=False, prune=False, stop_after=None, work=None, **recipe):
    """With no worker processes, which take longer to start than to work. Gives what was read."""
    read = []

    def run_all(annotate, tasks, count):
        for task in islice(tasks, stop_after):
            read.append(Path(task.job.source).name)
            yield task, (work or annotate)(task)
        if stop_after is not None:
            raise KeyboardInterrupt

    with pytest.MonkeyPatch.context() as patch, suppress(KeyboardInterrupt):
        patch.setattr(command, "run_all", run_all)
        command.batch(
            [path], Path(out), Recipe(**recipe), jobs=1, force=force, prune=prune, as_json=False
        )
    return read


def quoting(task):
    """Stands in for the reader: the copy of a text file is "solved" and its text."""
    text = Path(task.job.source).read_bytes()
    result = ClockResult(
        status=Status.SOLVED, source=task.job.source, message=f"({text.decode('latin-1')})"
    )
    return Annotated(result, b"solved " + text, text)


def put(files):
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text, newline="")


def copies(out="out"):
    files = Path(out).rglob("*.solved.*")
    return {file.relative_to(out).as_posix(): file.read_text("latin-1") for file in files}


def everything(out="out"):
    files = (file for file in Path(out).rglob("*") if file.is_file())
    return {file.relative_to(out).as_posix(): file.read_bytes() for file in files}


def assert_it_can_be_published(out, pictures):
    files = everything(out)
    assert len([name for name in files if Path(name).suffix in picture.SUFFIXES]) == pictures
    for private in (Path.cwd().name, "/pictures"):
        assert [name for name, data in files.items() if private.encode() in data] == []


def test_the_gallery_is_whole_without_the_hidden_folder_and_shows_only_puzzles():
    Path("in").mkdir()
    PIL.Image.open(CLOCK).resize((1280, 720)).save("in/clock.tiff")
    shutil.copy(CLOCK, "in")
    PIL.Image.new("RGB", (900, 1800), "teal").save("in/wall.tiff")
    Path("in/phone.heic").write_bytes(HEIC)
    Path("in/empty.png").touch()
    batch("in", style=Style.STEPS)
    assert_it_can_be_published("out", pictures=4)
    moved = Path(shutil.copytree("out", "far/away", ignore=shutil.ignore_patterns(".*")))

    gallery = Gallery(moved / "index.html")
    opened = [PIL.Image.open(moved / unquote(link)) for link in gallery.links if link[0] != "#"]
    assert [(one.format, one.width) for one in opened] == [
        ("JPEG", width) for width in (512, 512, 1280, 1280)
    ]
    assert "wall.tiff" in gallery.text


def test_a_path_that_was_typed_once_is_gone_after_the_next_run():
    put({"in/a.png": "a", "in/b.png": "b"})
    batch(str(Path("in").resolve()), Path("out").resolve(), work=quoting)
    batch(str(Path("in/b.png").resolve()), force=True)
    assert batch("in/a.png") == []
    assert_it_can_be_published("out", pictures=4)


def test_prune_removes_only_what_was_written_for_absent_pictures():
    put({f"in/{name}.png": name for name in ("stays", "edited", "sub/gone")})
    batch("in/stays.png", work=quoting)
    kept = everything().keys()
    batch("in", work=quoting)
    put({"out/edited.solved.png": "mine", "out/previews/mine.jpg": "mine"})
    shutil.rmtree("in/sub")
    Path("in/edited.png").unlink()
    batch("in", force=True, work=quoting)
    assert "sub/gone.solved.png" in copies()
    assert batch("in", prune=True) == []
    assert everything().keys() == kept | {"edited.solved.png", "previews/mine.jpg"}
    assert not Path("out/sub").exists()
    Path("in/stays.png").unlink()
    batch("in", prune=True)
    assert copies() == {"edited.solved.png": "mine"}


def test_prune_leaves_a_copy_that_a_moved_picture_still_has():
    put({"old/a.png": "a"})
    batch("old", work=quoting)
    Path("old").rename("new")
    batch("new", work=quoting)
    assert batch("new", prune=True) == []
    assert copies() == {"a.solved.png": "solved a"}


def test_an_entry_cannot_lead_outside_the_folder():
    put({"in/a.png": "a", "in/b.png": "b"})
    batch("in/a.png", work=quoting)
    (file,) = (file for file in Path("out/.tokivision").iterdir() if not file.suffix)
    put({file: file.read_text().replace("a.solved", "../a.solved"), "a.solved.png": "solved a"})
    batch("in/b.png", prune=True, work=quoting)
    assert Path("a.solved.png").exists()


@pytest.mark.parametrize("force", [False, True])
def test_the_gallery_is_true_at_every_moment_at_which_a_run_could_be_killed(force, monkeypatch):
    put({"in/a.png": "a", "in/b.png": "b", "in/c.png": "c"})
    batch("in", work=quoting)
    put({"in/a.png": "another", "in/b.png": "and another"})
    before, states = everything(), []

    def write(path, data):
        write_whole(path, data)
        states.append(everything())

    monkeypatch.setattr(ledger, "write_whole", write)
    batch("in", force=force, work=quoting)
    monkeypatch.setattr(ledger, "write_whole", write_whole)
    assert len(states) > 6
    for number, files in enumerate(states):
        page = files["index.html"].decode()
        cards = re.findall(r'src="(.*?)".*?<p>\((.*?)\)</p>', page, re.DOTALL)
        assert [files[preview].decode() for preview, _ in cards] == [text for _, text in cards]
        assert len(cards) == 3 or "unfinished" in page
        put({f"{number}/{name}": data.decode() for name, data in files.items()})
        batch("in", str(number), work=quoting)
        assert everything(str(number)).keys() == before.keys()


def test_running_out_of_memory_is_a_refusal(monkeypatch):
    # No system can give this much, and OpenCV says so with an error of its own.
    huge = 1 << 24
    monkeypatch.setattr(
        job,
        "annotated",
        lambda _, image, __, crop: cv2.copyMakeBorder(image, 0, huge, 0, huge, cv2.BORDER_CONSTANT),
    )
    batch(str(CLOCK))
    record = stored()["a.jpg"]
    assert (record["status"], "not enough memory" in record["message"]) == ("bad_input", True)


def test_files_of_ones_own_stay_and_the_batch_takes_other_names(capsys):
    own = {
        "site/index.html": "<title>tokivision: my clocks</title>",
        "site/results.jsonl": '{"schema": 1, "status": "solved"}\n',
        "site/a.solved.png": "drawn by hand",
    }
    put(own)
    for text in ("first", "second"):
        put({"site/a.png": text})
        batch("site", "site", work=quoting)
    assert {name: Path(name).read_text() for name in own} == own
    assert copies("site") == {"a.solved.png": "drawn by hand", "a.png.solved.png": "solved second"}
    assert stored("site", "results.2.jsonl")["a.png"]["image"] == str(Path("site/a.png.solved.png"))
    assert "a.png.solved.png" in Gallery("site/index.2.html").links
    assert not Path("site/index.3.html").exists()
    printed = capsys.readouterr()
    assert printed.out.endswith("index.2.html\n")
    assert "results.2.jsonl" in printed.err


def test_what_the_user_has_edited_is_theirs():
    put({"in/a.png": "a"})
    batch("in", work=quoting)
    edits = {"out/a.solved.png": "with notes", "out/results.jsonl": "sorted"}
    put(edits)
    batch("in", work=quoting)
    assert {name: Path(name).read_text() for name in edits} == edits
    assert copies()["a.png.solved.png"] == "solved a"


@pytest.mark.parametrize("at_first", ["two", "one"], ids=["different", "alike"])
def test_another_days_pictures_of_the_same_names_take_other_names(at_first):
    put({"day1/a.png": "one", "day1/b.png": "one", "day2/a.png": at_first, "day2/b.png": ""})
    batch("day1", work=quoting)
    batch("day2/a.png", work=quoting)
    put({"day2/a.png": "three"})
    batch("day2/a.png", work=quoting)
    batch("day2/b.png")
    assert copies() == {
        "a.solved.png": "solved one",
        "b.solved.png": "solved one",
        "a.png.solved.png": "solved three",
    }
    assert batch("day1") == batch("day2/a.png") == []


def test_a_forced_run_that_is_stopped_keeps_the_old_copies():
    put({f"in/{number}.png": str(number) for number in range(3)})
    batch("in", work=quoting)
    before = copies()
    assert batch("in", force=True, stop_after=1, work=quoting) == ["0.png"]
    assert (copies(), len(stored())) == (before, 3)
    # These are no pictures, so the real reader fails on each.
    batch("in", force=True)
    assert copies() == before


def test_the_gallery_of_a_stopped_run_says_so(capsys):
    put({f"in/{number}.png": str(number) for number in range(22)})
    batch("in", stop_after=5, work=quoting)
    text = Gallery("out/index.html").text
    assert "5 of 22 pictures: 5 solved." in text
    assert "unfinished" in text
    assert "5 of 22 pictures" in capsys.readouterr().err
    assert len(batch("in", work=quoting)) == 17
    assert "unfinished" not in Gallery("out/index.html").text


@pytest.mark.parametrize(("name", "other"), [("a.png", "b.png"), ("ps3/a.png", "a.png")])
def test_a_correction_that_solve_was_given_lasts_until_the_picture_changes(name, other):
    image, spot = picture.load(CLOCK), tokivision.solve_image(CLOCK).slots[2]
    cv2.circle(image, (round(spot.x), round(spot.y)), len(image) // 18, (200, 200, 200), -1)
    put({f"day1/{other}": "one"})
    batch("day1", work=quoting)
    others = copies()
    save(f"in/{name}", image)
    batch("in")
    assert stored()["a.png"]["status"] == "unsure"

    corrected = run("solve", f"in/{name}", "--labels", "numbers", "--set", "3=5", "--out", "out")
    assert corrected.returncode == 0
    for force in (False, True):
        batch("in", force=force)
        record = stored()["a.png"]
        assert (record["status"], record["digits"]) == ("solved", DIGITS)
        assert record["image"] == str(Path("out", name).with_suffix(".solved.png"))
        assert others.items() < copies().items()
        assert len(copies()) == 2
    for other_arguments in (".", f"in/{name}"):
        batch(other_arguments)
        results = map(json.loads, Path("out/results.jsonl").read_text().splitlines())
        assert DIGITS in [record["digits"] for record in results]

    save(f"in/{name}", image[:-2])
    batch("in")
    assert stored()["a.png"]["status"] == "unsure"


def test_other_options_do_a_picture_again_in_the_same_place():
    source = str(CLOCK)
    assert batch(source) == ["a.jpg"]
    assert batch(source, style=Style.STEPS) == ["a.jpg"]
    assert batch(source, style=Style.STEPS) == []
    assert list(copies()) == ["a.solved.jpg"]
    assert picture.load("out/a.solved.jpg").shape == picture.load(CLOCK).shape


def test_crop_leaves_the_desktop_out_of_the_copy_and_the_preview():
    magenta = (255, 0, 255)
    save("a.png", cv2.copyMakeBorder(picture.load(CLOCK), 200, 200, 400, 400, 0, value=magenta))
    shares = []
    for crop in (False, True):
        batch("a.png", style=Style.STEPS, crop=crop)
        for file in ("out/a.solved.png", *Path("out/previews").iterdir()):
            shares.append((abs(picture.load(file) - np.array(magenta)).max(axis=-1) < 20).mean())
    assert min(shares[:2]) > 0.8
    assert max(shares[2:]) < 0.3


@pytest.mark.parametrize("loss", ["the hidden folder", "its previews", "its entries"])
def test_what_is_lost_of_the_hidden_folder_is_made_again(loss):
    put({"in/a.png": "a"})
    batch("in", work=quoting)
    for file in [*Path("out/.tokivision").iterdir(), *Path("out/previews").iterdir()]:
        if loss == "the hidden folder" or (loss, file.suffix) == ("its previews", ".jpg"):
            file.unlink()
        elif (loss, file.suffix) == ("its entries", ""):
            file.write_text('{"format": 3, "stamp": 1, "amendment": null}')
    assert batch("in", work=quoting) == ["a.png"]
    assert sorted(path.name for path in Path("out").glob("[!.]*")) == [
        "a.solved.png",
        "index.html",
        "previews",
        "results.jsonl",
    ]


def test_an_entry_of_a_later_format_is_left_alone():
    put({"in/a.png": "a"})
    batch("in", work=quoting)
    (file,) = (file for file in Path("out/.tokivision").iterdir() if not file.suffix)
    later = json.dumps(json.loads(file.read_text()) | {"format": 4})
    put({file: later, "in/a.png": "changed"})
    batch("in", work=quoting)
    assert (file.read_text(), copies()["a.solved.png"]) == (later, "solved a")


def test_pictures_that_move_along_with_the_folder_are_still_done():
    put({"old/in/a.png": "a"})
    batch("old/in", "old/out", work=quoting)
    Path("old").rename("new")
    assert batch("new/in", "new/out") == []
    assert stored("new/out")["a.png"]["image"] == str(Path("new/out/a.solved.png"))


def old_folder(release, moved):
    shutil.copytree(release, ".", dirs_exist_ok=True)
    for file in Path().rglob("*"):
        os.utime(file, (1e9, 1e9))
    if moved:
        return Path("out")
    here = json.dumps(f"{Path('shots').resolve()}{os.sep}")[1:-1]
    for entry in Path("out/.tokivision").glob("?" * 32):
        entry.write_text(entry.read_text().replace("/pictures/shots/", here))
    # The way from it to the pictures is now another, so only their places can tell.
    Path("deeper").mkdir()
    return Path("out").rename("deeper/out")


@pytest.fixture(params=[False, True], ids=["where it was written", "copied elsewhere"])
def moved(request):
    return request.param


@pytest.fixture
def first_format(moved):
    return old_folder(FIRST_FORMAT, moved)


@pytest.mark.parametrize("first", ["shots", "shots/a.jpg"])
def test_a_folder_of_the_second_format_goes_on_with_its_correction(moved, first):
    out = old_folder(SECOND_FORMAT, moved)
    old_copies, old = copies(out), stored(out)
    batch(first, out)
    assert_it_can_be_published(out, pictures=4 if first == "shots" else 3)
    batch("shots", out)
    assert {name: (r["status"], r["digits"]) for name, r in stored(out).items()} == {
        name: (r["status"], r["digits"]) for name, r in old.items()
    }
    assert copies(out).keys() == old_copies.keys()
    assert all(copy != old_copies[name] for name, copy in copies(out).items())
    assert not list(out.glob("*.2.*"))
    batch("shots/a.jpg", out, prune=True)
    assert_it_can_be_published(out, pictures=2)


@pytest.mark.skipif(os.name != "posix", reason="the folder was written with POSIX paths")
def test_a_folder_of_the_first_format_goes_on(first_format):
    out = first_format
    old_copies, old = copies(out), stored(out)
    assert sorted(batch("shots", out)) == ["a.jpg", "empty.png", "蛙.jpg"]
    assert copies(out).keys() == old_copies.keys()
    assert not list(out.glob("*.2.*"))
    assert_it_can_be_published(out, pictures=4)
    assert all(copy != old_copies[name] for name, copy in copies(out).items())
    for name, record in stored(out).items():
        kept = old[name].keys() & {"status", "source", "digits", "order", "board", "moves"}
        assert {key: record[key] for key in kept} == {key: old[name][key] for key in kept}
    assert len(Gallery(out / "index.html").pictures) == 2
    assert batch("shots", out) == ["empty.png"]


@pytest.mark.skipif(os.name != "posix", reason="the folder was written with POSIX paths")
def test_a_folder_of_the_first_format_loses_nothing(first_format):
    out = first_format
    edited = out / "hp/蛙.solved.jpg"
    edited.write_text("with notes")
    os.utime(edited, (4e9, 4e9))
    before = copies(out)
    put({"day2/a.jpg": "two"})
    batch("day2", out, work=quoting)
    assert copies(out) == before | {"a.jpg.solved.jpg": "solved two"}
    batch("shots", out, work=quoting)
    assert edited.read_text() == "with notes"


FOLDERS = st.sampled_from(["x", "y"])
STEPS = st.one_of(
    st.tuples(st.just("batch"), FOLDERS, st.booleans(), st.sampled_from([None, 0, 1])),
    st.tuples(st.just("change"), FOLDERS, st.sampled_from(["a.png", "a.gif"])),
    st.tuples(st.just("edit"), st.sampled_from(["a.solved.png", "a.png.solved.png", "index.html"])),
)


@settings(max_examples=40)
@given(st.lists(STEPS, max_size=8))
def test_no_run_replaces_a_file_that_is_not_that_pictures(steps):
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        put({f"{day}/{name}": f"{day}/{name} " for day in "xy" for name in ("a.png", "a.gif")})
        edits, owners = {}, {}
        for number, step in enumerate(steps):
            match step:
                case ("batch", day, force, stop_after):
                    batch(day, force=force, stop_after=stop_after, work=quoting)
                    for record in stored().values():
                        source = Path(record["source"]).read_text()
                        assert Path(record["image"]).read_text() == f"solved {source}"
                case ("change", day, name):
                    put({f"{day}/{name}": f"{day}/{name} {'+' * (number + 1)}"})
                case ("edit", name):
                    edits[f"out/{name}"] = owners[name] = f"edit {number}"
                    put(edits)
            now = {name: " ".join(text.split()[:2]) for name, text in copies().items()}
            assert {name: Path(name).read_text() for name in edits} == edits
            assert all(now.get(name, owner) == owner for name, owner in owners.items())
            assert owners.keys() - {"index.html"} <= now.keys()
            owners |= now


@pytest.mark.parametrize("edited", [False, True])
def test_the_copy_of_a_picture_that_no_longer_has_an_answer_goes_only_if_it_is_intact(edited):
    put({"shots/a.png": "a clock"})
    batch("shots", work=quoting)
    put({"shots/a.png": "no clock at all"} | ({"out/a.solved.png": "mine"} if edited else {}))
    nothing = ClockResult(status=Status.NOT_FOUND, message="No clock.")
    batch("shots", work=lambda task: Annotated(nothing))
    assert not list(Path("out").glob("previews/*"))
    assert Path("out/a.solved.png").exists() == edited
