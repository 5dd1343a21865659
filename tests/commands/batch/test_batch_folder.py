"""What a batch keeps, replaces and shows in its output folder, over several runs."""

import json
import os
import re
import shlex
import shutil
import tempfile
from contextlib import chdir, nullcontext, suppress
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
from samples import calculator
from support import HEIC, ROOT, run
from tokivision.api.results import ClockResult, Status
from tokivision.commands.batch import cards, command, job, ledger, reports
from tokivision.commands.batch.job import Annotated
from tokivision.commands.files import write_whole
from tokivision.errors import BadInputError
from tokivision.parse.styles import Format, PictureOptions, Style, Theme
from tokivision.vision import picture
from tokivision.vision.lcd.board import find_boards
from tokivision.vision.lcd.read import read_display

# `batch shots --out out`, as version 0.1.0 left it. The pictures are from samples/.
FIRST_FORMAT = ROOT / "tests/data/batch-0.1.0"
# `batch shots --out out --style steps` of 0.2.0, after `solve` had corrected covered.jpg.
SECOND_FORMAT = ROOT / "tests/data/batch-0.2.0"
# 0.3.0 ran `batch shots`, the same correction, and then `batch shots photos`, so it holds two
# copies of some pictures. In each release's folder, the pictures had the time 1e9.
THIRD_FORMAT = ROOT / "tests/data/batch-0.3.0"
COVERED = THIRD_FORMAT / "shots/ps3/covered.jpg"
CLOCK = FIRST_FORMAT / "shots/a.jpg"
DIGITS = [2, 4, 5, 4, 2, 1, 1, 4, 4, 5, 2]


def batch(path, out="out", *, force=False, prune=False, stop_after=None, work=None, **look):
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
        paths = [path] if isinstance(path, str) else path
        command.run_batch(paths, Path(out), PictureOptions(**look), force=force, prune=prune)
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


def text_of(file):
    """Without tokivision's signature."""
    return Path(file).read_text("latin-1").partition("<!--")[0]


def copies(out="out"):
    files = Path(out).rglob("*.solved.*")
    return {file.relative_to(out).as_posix(): text_of(file) for file in files}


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


@pytest.mark.parametrize("argument", ["~/shots", "{home}/shots", "{home}/shots/*.png"])
def test_nothing_above_the_folders_that_were_given_is_published(argument, monkeypatch):
    put({"serah/shots/empty.png": "", "noel/photos/b.png": "no picture"})
    PIL.Image.open(COVERED).save("serah/shots/a.png")
    home = Path("serah").resolve()
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(home))
    others = [str(Path("noel/photos").resolve()), str(home / "typo")]
    batch([argument.format(home=home), *others], out := home / "site")
    assert len(stored(out)) == 4
    assert_it_can_be_published(out, pictures=2)
    assert not re.search("serah|noel", str(everything(out)))
    assert "add that to the command" in Gallery(out / "index.html").text


def test_a_picture_has_one_copy_however_the_arguments_change():
    put({"shots/ps3/a.png": "a", "photos/b.png": "b"})
    assert batch("shots", work=quoting) == ["a.png"]
    assert batch(["shots", "photos"], work=quoting) == ["b.png"]
    assert copies() == {"shots/ps3/a.solved.png": "solved a", "photos/b.solved.png": "solved b"}
    Path("shots/ps3/a.png").rename("shots/c.png")
    assert batch("shots") == []
    assert copies() == {"c.solved.png": "solved a", "photos/b.solved.png": "solved b"}
    assert_it_can_be_published("out", pictures=4)


def test_twins_under_two_names_each_keep_a_copy():
    put({"day1/a.png": "twin", "day2/b.png": "twin"})
    batch("day1", work=quoting)
    batch("day2", work=quoting)
    assert sorted(copies()) == ["a.solved.png", "b.solved.png"]


@pytest.mark.parametrize("paths", [["typo"], ["empty"], ["photos", "typo"], ["photos", "empty"]])
def test_nothing_is_pruned_after_a_slip(paths, capsys):
    put({"shots/a.png": "a", "photos/b.png": "b", "empty/notes.txt": ""})
    batch(["shots", "photos"], work=quoting)
    put({f"out/.tokivision/{'0' * 64}.correction": "{}"})
    before = len(everything())
    with pytest.raises(BadInputError) if len(paths) == 1 else nullcontext():
        batch(paths, prune=True, work=quoting)
        assert "Nothing was pruned" in capsys.readouterr().err
    assert (len(everything()), sorted(copies().values())) == (before, ["solved a", "solved b"])


def test_a_correction_is_taken_while_a_batch_holds_the_folder():
    shutil.copy(COVERED, "a.jpg")
    with ledger.opened(Path("out")):
        with pytest.raises(BadInputError, match="already writing in out"):
            batch("a.jpg")
        corrected = run("solve", "a.jpg", "--set", "C=5", "--out", "out")
    assert (corrected.returncode, "already writing" in corrected.stderr, copies()) == (0, True, {})
    batch("a.jpg")
    assert stored()["a.jpg"]["digits"] == DIGITS


def test_prune_removes_only_what_was_written_for_absent_pictures(capsys):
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
    assert re.findall(r"(\w+).solved.png was kept", capsys.readouterr().err) == ["edited"]


def test_prune_leaves_a_copy_that_a_moved_picture_still_has():
    put({"old/a.png": "a"})
    batch("old", work=quoting)
    shutil.copytree("old", "new")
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

    with monkeypatch.context() as patch:
        for module in (ledger, reports):
            patch.setattr(module, "write_whole", write)
        batch("in", force=force, work=quoting)
    assert len(states) > 6
    for number, files in enumerate(states):
        page = files["index.html"].decode()
        shown = re.findall(r'src="(.*?)".*?<p>\((.*?)\)</p>', page, re.DOTALL)
        assert [files[preview].decode() for preview, _ in shown] == [text for _, text in shown]
        assert len(shown) == 3 or "unfinished" in page
        put({f"{number}/{name}": data.decode() for name, data in files.items()})
        batch("in", str(number), work=quoting)
        assert everything(str(number)).keys() == before.keys()


def test_running_out_of_memory_is_a_refusal(monkeypatch):
    # No system can give this much, and OpenCV says so with an error of its own.
    huge = 1 << 24
    monkeypatch.setattr(
        job,
        "annotation_of",
        lambda _, image, __: cv2.copyMakeBorder(image, 0, huge, 0, huge, cv2.BORDER_CONSTANT),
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


def test_another_days_pictures_of_the_same_names_take_other_names():
    put({"day1/a.png": "one", "day1/b.png": "one", "day2/a.png": "two", "day2/b.png": ""})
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


def test_a_forced_run_that_is_stopped_keeps_the_old_copies_and_goes_on_without_force():
    put({f"in/{number}.png": str(number) for number in range(3)})
    batch("in", work=quoting)
    before = copies()
    assert batch("in", force=True, stop_after=1, work=quoting) == ["0.png"]
    assert (copies(), len(stored())) == (before, 1)
    assert "unfinished" in Gallery("out/index.html").text
    assert batch("in", work=quoting) == ["1.png", "2.png"]


def test_a_picture_that_fails_keeps_its_copy_only_while_the_options_stay():
    put({"a.png": "no picture, so the real reader fails"})
    batch("a.png", work=quoting)
    batch("a.png", force=True)
    assert_it_can_be_published("out", pictures=2)
    batch("a.png", crop=True, prune=True)
    assert_it_can_be_published("out", pictures=0)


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

    moved = Path("in").rename("renamed") / name
    moved = moved.rename(moved.with_stem("c"))
    os.utime(moved, (1e9, 1e9))
    batch("renamed", "out", prune=True, force=True)
    assert stored()["c.png"]["digits"] == DIGITS

    save(f"in/{name}", image[:-2])
    batch("in")
    assert stored()["a.png"]["status"] == "unsure"


@pytest.mark.skipif(os.name != "posix", reason="needs a POSIX shell's quoting")
def test_a_doubtful_card_has_a_picture_to_check_and_a_command_that_corrects_it():
    Path("-in").mkdir()
    shutil.copy(COVERED, "-in/it's `$a`.jpg")
    photo = calculator.render(1, "front")
    cell = np.int32(find_boards(read_display(photo.image))[0].cells[2].corners)
    save("-in/frogs.png", cv2.fillConvexPoly(photo.image, cell, (255, 255, 255)))
    batch("-in", "my site", labels="numbers")
    gallery = Gallery("my site/index.html")
    assert [record["status"] for record in stored("my site").values()] == ["unsure"] * 2
    assert len(gallery.pictures) == 2
    assert "`tokivision" not in gallery.text
    frogs, clock = map(shlex.split, gallery.commands)
    assert frogs == ["tokivision", "frogs", f"{photo.board[:2]}?{photo.board[3:]}"]
    assert run(*(re.sub("^3=.*", "3=5", word) for word in clock[1:])).returncode == 0
    batch("-in", "my site", labels="numbers")
    assert stored("my site")["it's `$a`.jpg"]["digits"] == DIGITS


def test_a_name_stays_text_in_a_command_for_windows(monkeypatch):
    monkeypatch.setattr(cards.sys, "platform", "win32")
    remedy = ("solve", cards.PICTURE, "C=4", cards.OUT)
    card = cards.Card(Status.UNSURE, "in\\$(calc) & %x%.jpg", "", "", "", remedy)
    assert card.command(Path("out")) == 'solve "in\\?(calc) & ?x?.jpg" C=4 out'


def test_a_batch_draws_as_solve_does_in_every_format():
    shutil.copy(CLOCK, "a.jpg")
    batch("a.jpg", style=Style.DIAGRAM, theme=Theme.LIGHT)
    assert np.median(picture.load("out/a.solved.jpg")) > 200
    batch("a.jpg", style=Style.DIAGRAM, format=Format.SVG)
    assert ">K<" in copies()["a.solved.svg"]
    batch("a.jpg", style=Style.DIAGRAM, format=Format.SVG, labels="none")
    assert ">K<" not in copies()["a.solved.svg"]
    batch("a.jpg", style=Style.ANIMATED)
    assert list(copies()) == ["a.solved.gif"]
    with PIL.Image.open("out/a.solved.gif") as animation:
        assert animation.n_frames >= len(DIGITS)
    with pytest.raises(BadInputError, match="An animation is saved as"):
        batch("a.jpg", style=Style.ANIMATED, format=Format.SVG)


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
    for crop in (False, None, True):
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
    later = json.dumps(json.loads(file.read_text()) | {"format": 99})
    put({file: later, "in/a.png": "changed"})
    batch("in", work=quoting)
    assert file.read_text() == later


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


@pytest.mark.parametrize("since", ["nothing", "new times", "a new name", "both"])
def test_a_folder_of_the_third_format_opens_whole_and_loses_its_second_copies(since):
    out = old_folder(THIRD_FORMAT, moved=True)
    old, shots = stored(out), Path("shots")
    if since in ("new times", "both"):
        os.utime("shots/ps3/covered.jpg")
    if since in ("a new name", "both"):
        shots = shots.rename("renamed")
    batch([str(shots), "photos"], out, crop=True)
    facts = ("status", "digits", "order", "board", "moves")
    assert {name: list(map(r.get, facts)) for name, r in stored(out).items()} == {
        name: list(map(r.get, facts)) for name, r in old.items()
    }
    assert sorted(copies(out)) == [
        "photos/蛙.solved.jpg",
        f"{shots}/a.solved.jpg",
        f"{shots}/ps3/covered.solved.jpg",
    ]
    assert not list(out.glob("*.2.*"))
    assert_it_can_be_published(out, pictures=6)


def test_an_old_correction_is_not_given_to_another_picture():
    out = old_folder(THIRD_FORMAT, moved=True)
    save("shots/ps3/covered.jpg", picture.load(COVERED)[:-2])
    batch("shots/ps3", out)
    assert stored(out)["covered.jpg"]["status"] == "unsure"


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
                        assert text_of(record["image"]) == f"solved {source}"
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
