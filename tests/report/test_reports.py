"""Reports: what they hold, that they replay, and the refusal of a bad one."""

import io
import json
import shutil
import zipfile
from dataclasses import replace
from itertools import product
from pathlib import Path

import cv2
import numpy as np
import PIL.Image
import pytest
import typer
from chats import SECRET, chat_over, has_ink
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

import tokivision
from benchmarks.reports import judge, main, open_report, replay
from samples import calculator
from samples.playthrough import Playthrough
from support import ROOT, SHARED, needs_shared, run
from tokivision.commands.report import report
from tokivision.commands.watch import saving
from tokivision.commands.watch.keys import keys_in
from tokivision.commands.watch.scene import Outlet
from tokivision.commands.watch.session import Session
from tokivision.errors import BadInputError
from tokivision.parse.changes import Change
from tokivision.report import clip, excerpts
from tokivision.report.archive import gist, report_on_still
from tokivision.report.clip import ClipFollower
from tokivision.report.notes import report_notes
from tokivision.sources.frames import Frame
from tokivision.vision import crops, picture
from watching import DIGITS, stills

REPORTS = ROOT / "tests/reports"
STILL = REPORTS / "rendered-still.zip"


def make(name, *, digits=None, played="", note="", whole=False):
    """The command, in this process. Its exit code."""
    return report(str(name), "r.zip", digits=digits, played=played, note=note, whole=whole)


def files_of(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def shows_the_secret(data):
    return (np.abs(picture.load(data).astype(int) - SECRET).max(axis=-1) < 30).any()


def on_a_desktop(image, margin=24):
    """With writing on every side. The rendered clock overruns its frame, so it needs a margin."""
    desktop = np.full((720, 1280, 3), 235, np.uint8)
    for y in range(0, 730, 14):
        cv2.putText(desktop, "private " * 30, (0, y), cv2.FONT_HERSHEY_PLAIN, 1, SECRET, 2)
    desktop[200 - margin : 560 + margin, 400:1040] = 0
    desktop[200:560, 400:1040] = cv2.resize(image, (640, 360))
    return desktop


def play(follower, *scenes, start=0):
    """Each scene is a picture and its seconds. Gives the events' names."""
    images = [image for image, seconds in scenes for _ in range(round(10 * seconds))]
    return [
        e.name for at, image in enumerate(images, start) for e in follower.see(image, at, at / 10)
    ]


@pytest.mark.parametrize("path", sorted(REPORTS.glob("*.zip")), ids=lambda path: path.name)
def test_each_kept_report_is_right(path):
    word, reason = judge(path)
    assert word == "right", reason


@pytest.mark.parametrize("real", [False, pytest.param(True, marks=needs_shared)])
def test_a_desktop_s_text_place_and_path_stay_out(real):
    game = picture.load(SHARED / "clock/real/pc-10.jpg") if real else stills()["new"]
    tags = PIL.Image.Exif()
    tags[0x8825] = {1: "N", 2: (35.0, 39.0, 29.0)}
    tags[0x013B] = "Serah Farron"
    Path("serah").mkdir()
    source = Path("serah/desk.jpg").resolve()
    desktop = on_a_desktop(game, margin=0) if real else on_a_desktop(game)
    PIL.Image.fromarray(desktop[..., ::-1]).save(source, exif=tags, quality=95)
    assert shows_the_secret(source.read_bytes())

    assert make(source, note="C is a 1") == 0
    files, opened = files_of("r.zip"), open_report(Path("r.zip"))
    assert list(files) == ["0000.png", "report.json"]
    assert not shows_the_secret(files["0000.png"])
    assert PIL.Image.open(io.BytesIO(files["0000.png"])).info == {}
    assert not any(word in files["report.json"].lower() for word in (b"serah", b"desk", b"/"))
    assert (opened.note, opened.faithful, opened.read["outcome"]) == ("C is a 1", True, "wins")
    assert replay(opened) == opened.read


def test_a_calculator_is_cropped_to_its_display():
    photo = calculator.render(1, "front")
    cv2.imwrite("a.png", photo.image)
    make("a.png", digits=photo.board)
    assert picture.load(files_of("r.zip")["0000.png"]).size < photo.image.size / 2
    assert open_report(Path("r.zip")).truth == {"board": photo.board}
    assert judge(Path("r.zip")).word == "right"


def test_a_picture_with_no_puzzle_is_taken_only_when_asked():
    cv2.imwrite("a.png", stills()["none"])
    refused = run("report", "a.png", "--out", "r.zip")
    assert (refused.returncode, "--whole" in refused.stderr) == (3, True)
    assert not Path("r.zip").exists()
    assert make("a.png", whole=True) == 0
    assert np.array_equal(picture.load(files_of("r.zip")["0000.png"]), stills()["none"])
    assert "uncropped" in report_notes(open_report(Path("r.zip")))[0]


def test_a_crop_that_changes_the_result_is_told(monkeypatch, capsys):
    monkeypatch.setattr(crops, "_REACH", -1)
    cv2.imwrite("a.png", stills()["new"])
    make("a.png")
    assert "changed the result" in capsys.readouterr().err
    assert judge(Path("r.zip")).word == "refused"


@pytest.mark.parametrize("digits", [None, "2 4 5 4 2 1 1 4 4 5 2"])
def test_one_report_is_replayed_and_a_reading_in_doubt_is_refused(digits, capsys):
    make(ROOT / "tests/data/batch-0.3.0/shots/ps3/covered.jpg", digits=digits)
    with pytest.raises(typer.Exit) as stop:
        main(Path("r.zip"))
    printed = capsys.readouterr().out
    assert (stop.value.exit_code, printed.startswith("r.zip: refused. Nothing is read")) == (
        2,
        True,
    )


@pytest.mark.parametrize(
    ("name", "options", "cause"),
    [
        ("gone.mp4", {}, "gone.mp4"),
        ("notes.txt", {}, "not a video"),
        ("a.png", {"digits": "2 x 3"}, "Number 2"),
        ("a.png", {"played": "A"}, "needs --digits"),
        ("a.png", {"note": "x" * 2001}, "2,000"),
    ],
)
def test_bad_input_is_named(name, options, cause):
    Path("notes.txt").write_text("notes")
    with pytest.raises(BadInputError, match=cause):
        make(name, **options)


@given(arrays(np.uint8, st.tuples(st.integers(1, 9), st.integers(1, 9), st.just(3))))
def test_the_png_holds_exactly_the_pixels(image):
    assert np.array_equal(picture.load(excerpts.png(image)), image)


def test_text_that_is_not_unicode_does_not_cost_the_report():
    follower = ClipFollower(labels="uvwxy\udcff")
    play(follower, (stills()["new"], 0.6))
    follower.change(Change(hand="\ud800"))
    Path("r.zip").write_bytes(follower.report().pack().data)
    assert judge(Path("r.zip")).word == "right"


def test_the_preview_is_the_very_bytes_that_are_saved():
    packed = replace(report_on_still(stills()["new"]), note="時計 \ud800").pack()
    files = files_of(io.BytesIO(packed.data))
    assert files.pop("report.json").decode() == packed.text
    assert [packed.data[start:end] for start, end in packed.pictures] == list(files.values())


@needs_shared
@pytest.mark.parametrize("look", ["in-hand", "ghosts"])
@pytest.mark.slow
def test_a_game_replays_to_its_true_events(look):
    assert make(SHARED / f"clock/looks/{look}.mp4") == 0
    lines = (SHARED / f"clock/looks/{look}.jsonl").read_text().splitlines()
    true = [(event["event"], event.get("removed")) for event in map(json.loads, lines)]
    opened = open_report(Path("r.zip"))
    assert [(event["event"], event["removed"]) for event in gist(opened.replay())] == true
    assert opened.faithful


def test_a_clip_has_no_pixel_from_beside_the_game_or_from_a_frame_without_it():
    follower, desktop = ClipFollower(), {name: on_a_desktop(s) for name, s in stills().items()}
    play(follower, (desktop["none"], 0.3), (desktop["new"], 0.6), (desktop["none"], 0.4))
    pictures = [excerpt.data for excerpt in follower.report().excerpts]
    assert (bool(pictures[1]), bool(pictures[-1])) == (True, False)
    assert not any(map(shows_the_secret, filter(None, pictures)))
    assert shows_the_secret(follower.report(whole=True).excerpts[-1].data)


def leaks(made):
    return [
        excerpt.frame
        for excerpt in made.excerpts
        if excerpt.data and has_ink(picture.load(excerpt.data))
    ]


PAPERS = {"light": 245, "dark": (56, 51, 49), "black": 0}
WINDOWS = {
    "right": (0.6, 0.1, 1, 0.8),
    "left": (0, 0.3, 0.33, 1),
    "below": (0.3, 0.75, 0.8, 1),
    "middle": (0.33, 0.3, 0.7, 0.5),
}


@pytest.mark.parametrize(
    ("paper", "where"),
    [
        pytest.param(paper, where, marks=[pytest.mark.slow] * (at != 5))
        for at, (paper, where) in enumerate(product(PAPERS, WINDOWS))
    ],
)
def test_a_window_that_passes_over_the_clock_is_blanked_and_replays_as_a_cover(paper, where):
    follower, scenes = ClipFollower(), stills()
    covered = chat_over(scenes["new"], WINDOWS[where], PAPERS[paper])
    play(
        follower, (scenes["new"], 0.8), (covered, 1.5), (scenes["new"], 0.5), (scenes["moved"], 1.5)
    )
    made = follower.report().checked()
    assert has_ink(picture.load(picture.encode(covered, ".jpg", 80)))
    assert leaks(made) == []
    assert [event["event"] for event in gist(made.read)] == ["clock", "move"]
    assert made.faithful
    assert {excerpt.frame for excerpt in made.excerpts if excerpt.blanked} <= set(range(8, 23))
    assert "painted grey" in " ".join(report_notes(made))


@pytest.mark.parametrize("then", ["new", "covered", "elsewhere"])
def test_a_window_that_is_there_before_the_clock_is_read_is_blanked(then):
    follower, new = ClipFollower(), stills()["new"]
    covered = chat_over(new, (0.66, 0.2, 1, 0.6), 245)
    later = {"new": new, "covered": covered, "elsewhere": chat_over(new, (0, 0, 1, 1), 245)}
    play(follower, (covered, 0.6), (later[then], 0.7))
    assert leaks(follower.report()) == []


@pytest.mark.slow
def test_a_correction_is_still_the_truth_long_after_the_win():
    game = Playthrough(1, (640, 360))
    game.deal(DIGITS)
    game.hold(1)
    for slot in tokivision.solve_digits(DIGITS).order:
        game.clear(slot)
        game.hold(1)
    new, *moved = game.frames()
    spot = tokivision.solve_image(new).slots[2]
    smudged = cv2.circle(new.copy(), (round(spot.x), round(spot.y)), 36, (200, 200, 200), -1)
    follower = ClipFollower()
    assert play(follower, (smudged, 2)) == ["unsure"]
    follower.change(Change(settings=("C=1",)))
    scenes = (new, 0.5), *((image, 1.2) for image in moved), (stills()["none"], 6)
    assert "cleared" in play(follower, *scenes, start=20)
    assert (follower.game, follower.report().truth) == (None, {"digits": DIGITS})


def test_only_the_last_clock_is_kept():
    follower, other = ClipFollower(), picture.load(ROOT / "tests/data/batch-0.1.0/shots/a.jpg")
    assert play(follower, (stills()["new"], 0.5), (other, 1)).count("clock") == 2
    made = follower.report().checked()
    assert ([len(event["digits"]) for event in gist(made.read)], made.faithful) == ([11], True)


def test_a_long_game_keeps_within_the_limit_and_keeps_its_events(monkeypatch):
    monkeypatch.setattr(clip, "_MOST_BYTES", 1_200_000)
    monkeypatch.setattr(clip, "_LEAD_UP", 1)
    follower, scenes = ClipFollower(), stills()
    play(follower, (scenes["new"], 5), (scenes["moved"], 2), (scenes["none"], 1))
    made = follower.report(whole=True).checked()
    assert 1_100_000 < sum(len(excerpt.data) for excerpt in made.excerpts) <= 1_200_000
    assert ([event["event"] for event in gist(made.read)], made.faithful) == (
        ["clock", "move"],
        True,
    )


def test_a_correction_is_the_truth_and_a_browser_s_late_bytes_are_saved():
    late = []

    def encode(image):
        late.append((bytearray(), image))
        return late[-1][0]

    follower = ClipFollower(encode=encode, labels="uvwxyz")
    play(follower, (stills()["new"], 0.6))
    follower.change(Change(settings=("w=3",)))
    for data, image in late:
        data += picture.encode(image, ".jpg")
    Path("r.zip").write_bytes(follower.report().pack().data)
    opened = open_report(Path("r.zip"))
    assert opened.truth == {"digits": [2, 2, 3, 1, 3, 2]}
    assert gist(opened.replay()) == gist(opened.read)
    assert f"it gives {DIGITS}" in judge(Path("r.zip")).reason


@pytest.mark.parametrize(
    ("out", "written"), [("b.png", "b.png.zip"), ("new/", "new/tokivision-report-001.zip")]
)
def test_a_report_takes_the_place_of_no_picture_and_no_folder(out, written):
    Path("a.png").write_bytes(picture.encode(stills()["new"], ".png"))
    Path("b.png").write_text("mine")
    assert report("a.png", out, digits=None, played="", note="", whole=False) == 0
    assert open_report(Path(written)).is_cropped
    assert Path("b.png").read_text() == "mine"


def test_a_report_replaces_only_a_report_unless_it_is_forced():
    Path("a.png").write_bytes(picture.encode(stills()["new"], ".png"))
    with zipfile.ZipFile("r.zip", "w") as taxes:
        taxes.writestr("taxes.txt", "mine")
    given = {"digits": None, "played": "", "whole": False}
    # The input is missing, so this shows that the refusal comes before any work.
    with pytest.raises(BadInputError, match=r"r\.zip already exists.*--force"):
        report("gone.png", "r", note="", **given)
    with pytest.raises(BadInputError, match="is an input"):
        report("r.zip", "r", note="", force=True, **given)
    assert files_of("r.zip") == {"taxes.txt": b"mine"}
    assert report("a.png", "r", note="first", force=True, **given) == 0
    assert report("a.png", "r", note="second", **given) == 0
    assert open_report(Path("r.zip")).note == "second"


@pytest.mark.parametrize(
    ("scene", "key", "cropped"), [("new", "w", True), ("none", "w", None), ("none", "u", False)]
)
def test_the_keys_in_watch(scene, key, cropped, capsys):
    class Keys(Outlet):
        def commands(self):
            return keys_in(key)

    session = Session("card", ClipFollower(), [Keys()])
    for number in range(5):
        session.see(Frame(stills()[scene], number, number / 10), "")
    session.obey()
    saving._WRITER.submit(int).result()
    saved = [open_report(path) for path in Path().glob("*.zip")]
    assert [(each.is_cropped, each.faithful) for each in saved] == [(cropped, True)] * len(saved)
    assert ("Press U" in capsys.readouterr().err) == (cropped is None) == (not saved)


def rewritten(source=STILL, files=None, look=None, **fields):
    members = files_of(source) | (files or {})
    index = json.loads(members["report.json"]) | fields
    if look:
        index["looks"][0] |= look
    with zipfile.ZipFile("r.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in (members | {"report.json": json.dumps(index)}).items():
            archive.writestr(name, data)
    return Path("r.zip")


@pytest.mark.parametrize(
    ("moves", "word"), [([0], "right"), ([1], "wrong"), ([0, 4], "wrong"), (None, "right")]
)
def test_a_clip_is_held_to_its_true_moves(moves, word):
    truth = {"digits": [2, "?", 1, 1, 3, 2]} | ({"moves": moves} if moves else {})
    assert judge(rewritten(REPORTS / "rendered-clip.zip", truth=truth)).word == word


@pytest.mark.parametrize(
    ("spoilt", "cause"),
    [
        ({"files": {"../0001.png": b""}}, "outside"),
        ({"files": {"/0001.png": b""}}, "outside"),
        ({"files": {"C:\\0001.png": b""}}, "outside"),
        ({"look": {"file": "../../0000.png"}}, "outside"),
        ({"files": {"notes.txt": b""}}, "no report does"),
        ({"files": {"0001.png": 50_000_001}}, "50 MB"),
        ({"look": {"size": [20_000, 20_000]}}, "megapixels"),
        ({"looks": [{}] * 5001}, "5,000 frames"),
        ({"version": 2}, "version 2"),
        ({"files": {"0000.png": b"text"}}, "not a picture"),
        ({"look": {"file": "0001.png"}}, "damaged"),
        ({"look": {"box": [0, 0, 9000, 9]}}, "damaged"),
        ({"look": {"seconds": float("nan")}}, "damaged"),
        ({"truth": {"digits": 5}}, "damaged"),
        ({"read": [1]}, "damaged"),
    ],
)
def test_a_bad_report_is_refused(spoilt, cause):
    files = {name: bytes(data) for name, data in spoilt.get("files", {}).items()}
    word, reason = judge(rewritten(**spoilt | {"files": files}))
    assert (word, cause in reason) == ("refused", True), reason
    assert [path.name for path in Path().iterdir()] == ["r.zip"]


@given(st.integers(1, 900), st.integers(1, 255), st.booleans())
def test_damage_is_refused_or_harmless(from_end, flip, cut):
    data = bytearray(STILL.read_bytes())
    data[-from_end] ^= flip
    Path("r.zip").write_bytes(data[:-from_end] if cut else data)
    try:
        opened = open_report(Path("r.zip"))
    except BadInputError:
        return
    assert not cut
    assert opened == open_report(STILL)


@pytest.mark.parametrize(
    ("others", "code"), [("", 0), ("wrong", 1), ("damaged", 2), ("damaged wrong", 1)]
)
def test_the_benchmark_s_exit_code(others, code, capsys):
    shutil.copy(STILL, "a.zip")
    if "wrong" in others:
        rewritten(truth={"digits": [1] * 6})
    if "damaged" in others:
        Path("b.zip").write_text("text")
    with pytest.raises(typer.Exit) as stop:
        main(Path())
    assert stop.value.exit_code == code
    assert "a.zip: right" in capsys.readouterr().out
