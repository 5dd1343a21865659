"""What `watch --record` writes: its length, its codec, and of a screen only the clock."""

import subprocess
import threading
from contextlib import closing
from pathlib import Path
from types import SimpleNamespace

import cv2
import numpy as np
import pytest
from chats import chat_over, has_ink

from support import needs_program
from tokivision.commands.watch.command import watch
from tokivision.commands.watch.outlets import encoders, recorder
from tokivision.commands.watch.outlets.recorder import Recorder
from tokivision.commands.watch.scene import Scene
from tokivision.commands.watch.session import Session
from tokivision.errors import UnavailableError
from tokivision.report.clip import ClipFollower
from tokivision.sources.frames import Frame
from tokivision.sources.screen import Screen
from watching import stills

CARD = SimpleNamespace(name="card", rate=30, live=True)
FILE = SimpleNamespace(name="game.mp4", rate=30, live=False)


def scene(number, height=90, grey=0):
    image = np.full((height, 160, 3), grey, np.uint8)
    return Scene(Frame(image, number, 7 + number / 30), "Waiting")


def frames_in(name):
    capture = cv2.VideoCapture(name)
    return [capture.retrieve()[1] for _ in iter(capture.grab, False)]


def seconds_in(name):
    return len(frames_in(name)) / cv2.VideoCapture(name).get(cv2.CAP_PROP_FPS)


def test_a_recording_keeps_time_through_dropped_frames_and_a_change_of_size():
    with closing(Recorder(Path("new/out.mp4"), CARD)) as recording:
        for number, height, grey in ((0, 91, 0), (1, 91, 0), (4, 60, 200), (100, 91, 0)):
            recording.show(scene(number, height, grey))
    is_light = [frame[5, 80, 0] > 100 for frame in frames_in("new/out.mp4")]
    assert is_light == [False] * 4 + [True] * 96 + [False]


def test_the_time_that_a_computer_sleeps_is_cut():
    with closing(Recorder(Path("out.avi"), CARD)) as recording:
        for number in (0, 30 * 3600):
            recording.show(scene(number))
    assert seconds_in("out.avi") == pytest.approx(10, abs=0.1)


def test_a_slow_encoder_holds_up_no_live_game_and_costs_no_time(monkeypatch):
    free, written = threading.Event(), []

    def write(image):
        assert not written or free.wait(30)
        written.append(image)

    stalling = SimpleNamespace(write=write, release=lambda: None)
    monkeypatch.setattr(recorder, "open_encoder", lambda *_: stalling)
    recording = Recorder(Path("out.avi"), CARD)
    for number in range(60):
        recording.show(scene(number))
    assert len(written) == 1
    free.set()
    recording._waiting[-1].result()
    recording.show(scene(60))
    with pytest.raises(UnavailableError, match="writing failed"):
        recording.close()
    assert len(written) == 61


@needs_program("ffmpeg")
@pytest.mark.parametrize("name", ["out.mp4", "out.webm"])
def test_a_video_whose_rate_varies_keeps_its_length(name, capfd):
    still_for_a_while = "setpts='PTS+gte(N,15)*3/TB'"
    source = "-f", "lavfi", "-i", "color=gray:64x48:r=30:d=1", "-vf", still_for_a_while
    subprocess.run(["ffmpeg", "-v", "error", *source, "-vsync", "vfr", "in.mkv"], check=True)
    watch("in.mkv", record=Path(name))
    assert seconds_in(name) == pytest.approx(4, abs=0.15)
    assert "not supported" not in capfd.readouterr().err


@pytest.mark.slow
@needs_program("ffmpeg")
@needs_program("chromium")
def test_a_browser_plays_a_recording():
    from playwright.sync_api import sync_playwright

    for name in ("out.webm", "out.mp4"):
        with closing(Recorder(Path(name), FILE)) as recording:
            for number in range(30):
                recording.show(scene(number))
    Path("page.html").write_text(
        "<video src=out.webm muted></video><video src=out.mp4 muted></video>"
    )
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(
            executable_path=encoders.shutil.which("chromium")
        ).new_page()
        page.goto(Path("page.html").resolve().as_uri())
        played = page.evaluate(
            """Promise.all([...document.querySelectorAll("video")].map(
                (video) => video.play().then(() => [video.videoWidth, video.duration])))"""
        )
    assert played == [[160, pytest.approx(1, abs=0.05)]] * 2


def test_with_no_h264_an_mp4_is_still_written_and_the_player_is_told(monkeypatch, capsys):
    monkeypatch.setattr(encoders, "_SYSTEM_BACKENDS", {})
    monkeypatch.setattr(encoders.shutil, "which", lambda _: None)
    with closing(Recorder(Path("out.mp4"), FILE)) as recording:
        recording.show(scene(0))
    assert (len(frames_in("out.mp4")), ".webm" in capsys.readouterr().err) == (1, True)


@pytest.mark.parametrize("name", ["out.mp4", "out.webm", "out.mkv", "out.mov", "out.avi"])
def test_a_recording_is_finished_before_the_disk_fills(monkeypatch, capsys, name):
    rooms = iter([10**9] * 9 + [10**5])
    monkeypatch.setattr(recorder.shutil, "disk_usage", lambda _: SimpleNamespace(free=next(rooms)))
    recording = Recorder(Path(name), FILE)
    for number in range(20):
        recording.show(scene(number))
    with pytest.raises(UnavailableError, match=r"room for only the first 0\.3 s"):
        recording.close()
    assert len(frames_in(name)) == 10
    assert "Wrote" not in capsys.readouterr().err


def record_the_screen(*scenes):
    images = [image for image, seconds in scenes for _ in range(round(30 * seconds))]
    with closing(Recorder(Path("out.avi"), Screen(1))) as recording:
        session = Session("screen", ClipFollower(), [recording])
        for number, image in enumerate(images):
            session.see(Frame(image, number, number / 30), "Waiting")


def test_a_recording_of_the_screen_holds_only_the_clock_and_only_while_it_is_in_sight():
    other_window = chat_over(np.zeros((720, 1280, 3), np.uint8), (0, 0, 1, 1), 245)
    desktop = other_window.copy()
    desktop[176:584, 400:1040] = 0
    desktop[200:560, 400:1040] = stills()["new"]
    toast = chat_over(desktop, (0.46, 0.44, 0.66, 0.49), 245)
    record_the_screen(
        (other_window, 1), (desktop, 1), (toast, 0.5), (other_window, 3), (desktop, 1)
    )
    frames = frames_in("out.avi")
    assert 1.5 < len(frames) / 30 < 3.1
    assert frames[0].shape[1] < 700
    assert all(frame.max() > 200 for frame in frames)
    assert not any(map(has_ink, frames))


def test_a_screen_with_no_clock_is_not_recorded(capsys):
    record_the_screen((stills()["none"], 0.3))
    assert (Path("out.avi").exists(), "not written" in capsys.readouterr().err) == (False, True)
