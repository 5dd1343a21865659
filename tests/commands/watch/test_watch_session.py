"""The session and its pace, with no device, window or server."""

import time
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

from samples import effects
from tokivision.commands.watch import folder, video
from tokivision.commands.watch.keys import BACK, NEXT, QUIT, keys_in
from tokivision.commands.watch.scene import Command, Outlet
from tokivision.commands.watch.session import Session
from tokivision.commands.watch.video import watch_video
from tokivision.parse.changes import Change
from tokivision.report.clip import ClipFollower
from tokivision.sources.frames import Frame
from watching import stills

READ_AGAIN = Command(Change(again=True))


class Player(Outlet):
    def __init__(self):
        self.events, self.scenes, self.keys = [], [], []

    def tell(self, event):
        self.events.append(event.event)

    def show(self, scene):
        self.scenes.append(scene)

    def commands(self):
        keys, self.keys = self.keys, []
        return keys


@pytest.fixture
def player():
    return Player()


@pytest.fixture
def session(player):
    return Session("card", ClipFollower(), [player])


def play(session, image, start, seconds=1):
    for number in range(10 * start, 10 * (start + seconds)):
        session.see(Frame(image, number, number / 10), "Waiting")
        session.obey()


def test_a_pause_keeps_the_last_sharp_picture_and_the_player_steps_by_key(session, player, capsys):
    sharp = stills()["new"]
    blurred = effects.paused()(sharp, 1)
    play(session, sharp, 0)
    assert player.scenes[-1].held is None
    play(session, blurred, 1, 2)
    paused = player.scenes[-1]
    assert paused.held.image is sharp
    assert paused.guide.order == (0, 4, 1, 5, 3, 2)
    assert (paused.for_player[:360] == sharp).mean() > 0.8
    assert np.array_equal(paused.annotated[:350], blurred[:350])
    assert capsys.readouterr().err.count("Following has stopped") == 1

    player.keys = [NEXT, NEXT, BACK]
    session.obey()
    assert player.scenes[-1].guide.order == (4, 1, 5, 3, 2)
    said = capsys.readouterr().err.splitlines()
    assert [line[:7] for line in said] == ["Next: E", "Next: B", "Next: E"]

    play(session, stills()["moved"], 3, 2)
    assert player.scenes[-1].held is None
    assert capsys.readouterr().err == "Following again.\n"
    assert player.events == ["clock", "stopped", "resumed", "move"]


def test_reading_again_takes_the_held_picture_down(session, player):
    play(session, stills()["new"], 0)
    play(session, stills()["none"], 1)
    player.keys = [READ_AGAIN]
    session.obey()
    assert (player.scenes[-2].held is None, player.scenes[-1].held is None) == (False, True)


@pytest.mark.parametrize(
    ("typed", "keys"),
    [
        (" nNbx", [NEXT, NEXT, NEXT, BACK]),
        ("\x1b", [QUIT]),
        ("\x1b[C\xe0M\x1b[D\xe0K", [NEXT, NEXT, BACK, BACK]),
        # Down, F2 and F4 in a POSIX terminal, and Page Down and Delete in Windows' console.
        ("\x1b[B\x1bOQ\x1b[1;2S\xe0Q\x00Sr", [READ_AGAIN]),
    ],
)
def test_a_key_of_several_characters_is_not_taken_for_its_letters(typed, keys):
    assert keys_in(typed) == keys


def test_a_frame_that_cannot_be_saved_does_not_end_the_watch(session, player, monkeypatch, capsys):
    def full_disk(*_):
        raise OSError("The disk is full")

    monkeypatch.setattr(Path, "write_bytes", full_disk)
    player.keys = keys_in("sq")
    session.obey()
    assert "Could not write tokivision-001.png: The disk is full" in capsys.readouterr().err
    assert session.quit


def test_a_screenshot_with_more_slots_than_labels_is_passed_over(player, monkeypatch, capsys):
    shots = ((Path(f"{name}.png"), stills()[name]) for name in ("new", "none"))
    monkeypatch.setattr(folder, "new_screenshots", lambda _: shots)
    follower = ClipFollower(labels="abcde")
    folder.watch_folder(Path(), Session("shots", follower, [player], of_screenshots=True))
    assert "new.png: The clock has 6 slots" in capsys.readouterr().err
    assert player.events == ["not_found"]


def source_of(frames, *, live):
    def wanted_frames(wanted):
        return (frame for frame in frames if wanted(frame.seconds))

    return SimpleNamespace(name="card", live=live, rate=30, frames=wanted_frames)


@pytest.mark.parametrize(("noise", "blank"), [(1, True), (200, False)])
def test_blank_frames_are_told_from_no_clock(session, capsys, noise, blank):
    image = np.random.default_rng(1).integers(16, 16 + noise, (90, 160, 3), np.uint8)

    def frames():
        yield from (Frame(image, second, second) for second in range(5))
        assert capsys.readouterr().err.count("HDCP") == blank

    watch_video(source_of(frames(), live=True), session, may_rest=False)
    said = capsys.readouterr().err
    assert ("blank frames" in said, "No clock" in said) == (blank, not blank)


@pytest.mark.parametrize("shows_video", [False, True])
def test_only_an_outlet_that_shows_video_gets_every_frame(session, player, shows_video):
    player.shows_video = shows_video
    frames = (Frame(stills()["new"], number, number / 60) for number in range(60))
    watch_video(source_of(frames, live=False), session)
    assert player.events == ["clock"]
    assert len(player.scenes) == 60 if shows_video else len(player.scenes) < 15


def test_a_video_plays_at_its_own_speed_for_a_viewer(session, player):
    player.has_viewer, start = True, time.monotonic()
    frames = (Frame(np.zeros((9, 16, 3), np.uint8), number, number / 4) for number in range(3))
    watch_video(source_of(frames, live=False), session)
    assert time.monotonic() - start >= 0.5


def test_time_that_the_watch_itself_takes_is_no_lost_signal(session, player, monkeypatch):
    now = [0.0]
    monkeypatch.setattr(video.time, "monotonic", lambda: now[0])

    def slow_window():
        now[0] += 2 * (len(player.scenes) == 8 and now[0] < 2)
        return []

    def frames(wanted):
        for number in range(10):
            yield from (Frame(stills()["new"], number, number / 10 + now[0]), None)

    player.commands = slow_window
    watch_video(SimpleNamespace(name="card", live=True, frames=frames), session)
    assert (player.events, now[0]) == (["clock"], 2)
