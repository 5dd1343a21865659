"""Videos and the folder as sources; and the recorder."""

import json
import os
import subprocess
import time
from contextlib import closing
from pathlib import Path

import cv2
import numpy as np
import pytest

from support import COMMAND, needs_program, run
from tokivision.commands.watch import folder
from tokivision.commands.watch.command import watch
from tokivision.commands.watch.outlets import window
from tokivision.errors import BadInputError
from tokivision.sources import devices
from tokivision.sources.choose import choose_source
from tokivision.sources.drivers import DRIVERS
from tokivision.vision import picture
from watching import stills


@pytest.fixture(autouse=True)
def no_devices(monkeypatch):
    monkeypatch.setattr(devices.cv2_enumerate_cameras, "cameras_generator", lambda api: [])


def frames_of(name):
    return choose_source(name, None, DRIVERS["v4l2"]).frames(lambda seconds: True)


def take(items):
    deadline = time.monotonic() + 30
    return next(item for item in items if item or time.monotonic() > deadline)


@pytest.mark.parametrize(
    ("source", "options", "cause"),
    [
        ("absent.mp4", {}, "no such file"),
        ("junk.mp4", {}, "not a video"),
        ("shot.png", {}, "tokivision solve"),
        ("junk.mp4", {"labels": "abcd"}, "only 4 labels"),
        ("junk.mp4", {"size": "big"}, "--size"),
        ("junk.mp4", {"backend": "other"}, "--backend"),
        ("junk.mp4", {"record": Path("junk.mp4")}, "is an input"),
        ("junk.mp4", {"record": Path("junk.mp4"), "force": True}, "is an input"),
        ("junk.mp4", {"record": Path("out.txt")}, "must end in"),
        (".", {"record": Path("out.mp4")}, "folder"),
    ],
)
def test_bad_input_names_its_cause(source, options, cause):
    for name in ("junk.mp4", "shot.png"):
        Path(name).write_bytes(b"junk")
    with pytest.raises(BadInputError, match=cause):
        watch(source, **options)
    assert Path("junk.mp4").read_bytes() == b"junk"


@pytest.mark.parametrize(
    ("labels", "shown"),
    [("vwxyz", "vwxyzF"), ("f g h i j", "fghijK"), ("nopqrstuvwxyz", "nopqrs")],
)
def test_a_clock_with_more_slots_than_labels_is_still_followed(labels, shown, capsys):
    video = cv2.VideoWriter("game.avi", cv2.VideoWriter.fourcc(*"MJPG"), 10, (640, 360))
    for name in ["new"] * 10 + ["moved"] * 15:
        video.write(stills()[name])
    video.release()
    watch("game.avi", labels=labels, as_json=True)
    printed = capsys.readouterr()
    events = [json.loads(line) for line in printed.out.splitlines()]
    assert [(each["event"], "".join(each["slot_labels"])) for each in events] == [
        ("clock", shown),
        ("move", shown),
    ]
    assert printed.err.count("labelled by letters") == (shown[-1] not in labels)


@pytest.mark.parametrize("command", [["watch", "game.mp4"], ["devices"]])
def test_an_opencv_that_cannot_load_is_named(tmp_path, command):
    Path("cv2.py").write_text("raise ImportError('libGL.so.1: cannot open shared object file')")
    done = run(*command, env={"PYTHONPATH": str(tmp_path)})
    assert done.returncode == 4
    assert "libgl1" in done.stderr


def test_the_headless_wheel_is_told_from_a_missing_display(monkeypatch):
    monkeypatch.setattr(cv2, "getBuildInformation", lambda: "  GUI:               NONE\n")
    assert "opencv-python-headless" in window.why_no_window()


def encode(name, *options):
    """Three seconds at 30 frames a second."""
    pattern = ["-f", "lavfi", "-i", "testsrc=s=160x90:r=30:d=3"]
    subprocess.run(["ffmpeg", "-v", "error", *pattern, *options, name], check=True)
    return Path(name)


def packet(video, number):
    listing = ["ffprobe", "-v", "error", "-show_packets", "-of", "json", video]
    found = json.loads(subprocess.check_output(listing))["packets"][number]
    return int(found["pos"]), int(found["size"])


@needs_program("ffmpeg")
@pytest.mark.parametrize("name", ["game.mp4", "game.avi"])
def test_a_damaged_video_is_read_on_and_a_cut_one_is_reported(capsys, name):
    video = encode(name, "-movflags", "faststart")
    whole, (start, size) = video.read_bytes(), packet(video, 40)
    assert len(list(frames_of(name))) == 90
    assert len(capsys.readouterr().err.splitlines()) == 1

    video.write_bytes(whole[:start] + bytes(size) + whole[start + size :])
    *_, last = frames_of(name)
    assert (last.number, last.seconds) == (89, pytest.approx(89 / 30, abs=0.04))
    assert "is damaged near 1." in capsys.readouterr().err

    video.write_bytes(whole[:start])
    assert len(list(frames_of(name))) == 40
    assert "cut short: its picture ends at 1." in capsys.readouterr().err


@needs_program("ffmpeg")
@pytest.mark.parametrize("name", ["game.mp4", "game.mkv"])
def test_a_video_of_varying_rate_carries_true_seconds(capsys, name):
    encode(name, "-vf", "select='lt(n,30)+not(mod(n,5))'", "-fps_mode", "vfr")
    wanted = [number / 30 for number in range(90) if number < 30 or number % 5 == 0]
    assert [frame.seconds for frame in frames_of(name)] == pytest.approx(wanted, abs=0.002)
    assert "cut short" not in capsys.readouterr().err


@needs_program("ffmpeg")
@pytest.mark.parametrize("name", ["trim.mov", "trim.mp4"])
def test_a_video_that_was_trimmed_without_encoding_is_not_cut_short(capsys, name):
    trim = "-ss", "1", "-i", encode("game.mp4", "-g", "90"), "-c", "copy", name
    subprocess.run(["ffmpeg", "-v", "error", *trim], check=True)
    assert len(list(frames_of(name))) == 60 < cv2.VideoCapture(name).get(cv2.CAP_PROP_FRAME_COUNT)
    assert "cut short" not in capsys.readouterr().err


@needs_program("ffmpeg")
@pytest.mark.parametrize("name", ["game.mp4", "game.mkv"])
@pytest.mark.parametrize("tracks", ["thumbnail, game", "game, thumbnail"])
def test_a_main_track_that_is_not_the_first_is_mentioned(capsys, name, tracks):
    game = tracks.split(", ").index("game")
    thumbnail = "-f", "lavfi", "-i", "color=s=32x18:d=0.04"
    flags = f"-disposition:v:{game}", "default", f"-disposition:v:{1 - game}", "0"
    encode(name, *thumbnail, "-map", str(game), "-map", str(1 - game), *flags)
    frames, said = list(frames_of(name)), capsys.readouterr().err
    assert (len(frames), "its main one (160x90)" in said) == [(90, False), (1, True)][game]
    assert "cut short" not in said
    if game:
        subprocess.run(["ffmpeg", "-v", "error", "-i", name, "-c", "copy", "main.mkv"], check=True)
        assert len(list(frames_of("main.mkv"))) == 90


@needs_program("ffmpeg")
def test_a_video_that_a_phone_filmed_upright_has_no_other_track(capsys):
    turn = "-i", encode("game.mp4"), "-c", "copy", "-metadata:s:v", "rotate=90", "turned.mp4"
    subprocess.run(["ffmpeg", "-v", "error", *turn], check=True)
    assert take(frames_of("turned.mp4"))
    assert "track" not in capsys.readouterr().err


def test_a_recording_replaces_a_file_only_by_force_and_never_its_source():
    video = cv2.VideoWriter("game.avi", cv2.VideoWriter.fourcc(*"MJPG"), 10, (640, 360))
    for _frame in range(10):
        video.write(stills()["new"])
    video.release()
    source, mine = Path("game.avi"), Path("mine.avi")
    filmed = source.read_bytes()
    mine.write_bytes(b"my own")
    with pytest.raises(BadInputError, match=r"mine\.avi already exists.*--force"):
        watch("game.avi", record=mine)
    with pytest.raises(BadInputError, match="is an input"):
        watch(source.absolute().as_uri(), record=source, force=True)
    assert (mine.read_bytes(), source.read_bytes()) == (b"my own", filmed)
    watch("game.avi", record=mine, force=True)
    assert cv2.VideoCapture("mine.avi").read()[0]
    with pytest.raises(BadInputError, match="already exists"):
        watch("game.avi", record=mine)


@needs_program("ffmpeg")
def test_a_video_with_no_time_stamps_is_timed_by_its_rate():
    encode("game.h264", "-r", "25")
    assert np.diff([frame.seconds for frame in frames_of("game.h264")]) == pytest.approx(0.04)


def test_a_screenshot_is_taken_once_when_it_is_whole(tmp_path):
    image = np.random.default_rng(1).integers(0, 255, (60, 80, 3), np.uint8)
    data = picture.encode(image, ".png")
    Path("old.png").write_bytes(data)
    with closing(folder.new_screenshots(folder.changes_in(tmp_path))) as shots:
        assert next(shots) is None
        Path("時計.solved.png").write_bytes(data)
        with Path("時計.png").open("wb", buffering=0) as file:
            file.write(data[: len(data) // 2])
            assert not any(next(shots) for _ in range(6))
            file.write(data[len(data) // 2 :])
        path, loaded = take(shots)
        assert path.name == "時計.png"
        assert np.array_equal(loaded, image)
        path.write_bytes(data)
        assert not any(next(shots) for _ in range(6))


def playable_frames(name):
    capture = cv2.VideoCapture(name)
    return len(list(iter(capture.grab, False)))


@pytest.mark.skipif(os.name != "posix", reason="needs ulimit")
@needs_program("ffmpeg")
@pytest.mark.parametrize(("blocks", "cause"), [(200, "room for only"), (1, "writing failed")])
def test_a_recording_past_the_size_limit_is_an_error(blocks, cause):
    encode("game.mp4", "-t", "0.3")
    command = [*COMMAND, "watch", "game.mp4", "--no-window", "--record", "out.mp4"]
    limited = ["sh", "-c", f'ulimit -f {blocks} && exec "$@"', "sh", *command]
    env = os.environ | {"PYTHONDONTWRITEBYTECODE": "1"}
    done = subprocess.run(limited, capture_output=True, text=True, env=env)
    assert (done.returncode, cause in done.stderr, "Wrote" in done.stderr) == (4, True, False)
    assert bool(playable_frames("out.mp4")) == (blocks == 200)
