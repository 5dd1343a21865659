"""`watch screen`: the desktop as a source, and the small ring in its corner."""

import os
import subprocess
import sys
from contextlib import nullcontext
from itertools import islice
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import MagicMock

import cv2
import mss
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from support import needs_program
from tokivision.commands.watch.corners import clear_corner
from tokivision.commands.watch.scene import Scene
from tokivision.draw.floor import DrawnFloor
from tokivision.errors import UnavailableError
from tokivision.game.follow import Snapshot
from tokivision.game.game import Game
from tokivision.solver.rules import Position
from tokivision.sources import screen
from tokivision.sources.blanks import blank_advice
from tokivision.sources.frames import Frame
from tokivision.sources.screen import Box
from tokivision.vision.clock.reading import Ring
from watching import (
    DIGITS,
    events,
    highlighted,
    needs_posix,
    running,
    stills,
    wait_for,
    wait_for_text,
    watching,
    x_display,
    xdotool,
)


class Desktop:
    """mss on two white monitors, of which the second is the primary."""

    monitors = ({}, {"width": 8, "height": 6}, {"width": 16, "height": 9, "is_primary": True})
    primary_monitor = mss.MSS.primary_monitor
    locked = False

    def grab(self, area):
        if self.locked:
            raise mss.ScreenShotError("BitBlt failed")
        return np.full((area["height"], area["width"], 4), 255, np.uint8)


@pytest.fixture
def desktop(monkeypatch):
    desktop = Desktop()
    monkeypatch.setattr(mss, "MSS", lambda: nullcontext(desktop))
    return desktop


def frames_of(name):
    return screen.named_screen(name).frames(lambda seconds: True)


def test_the_screen_is_the_primary_monitor_unless_a_number_is_given(desktop):
    assert next(frames_of("screen")).image.shape == (9, 16, 3)
    assert screen.named_screen("screen").name == "screen:2"
    assert next(frames_of("screen:1")).image.shape == (6, 8, 3)
    with pytest.raises(UnavailableError, match="no screen:3, only 2 monitors"):
        next(frames_of("screen:3"))


@pytest.mark.parametrize("session", ["wayland", "x11"])
def test_where_the_game_cannot_be_seen_screenshots_are_offered(desktop, monkeypatch, session):
    monkeypatch.setenv("XDG_SESSION_TYPE", session)
    monkeypatch.delenv("WAYLAND_DISPLAY", raising=False)
    advice = blank_advice(screen.Screen(1))
    assert "tokivision watch steam" in advice
    assert ("borderless" in advice, "Wayland" in advice) == (session == "x11", session == "wayland")
    desktop.locked = True
    with pytest.raises(UnavailableError) as refusal:
        next(frames_of("screen"))
    assert ("tokivision watch steam" in str(refusal.value)) == (session == "wayland")


def test_a_locked_screen_is_waited_for(desktop, capsys):
    frames = frames_of("screen")
    first = next(frames)
    desktop.locked = True
    assert not any(islice(frames, 6))
    desktop.locked = False
    assert next(filter(None, frames)).seconds >= first.seconds + 0.2
    assert capsys.readouterr().err.count("Is it locked?") == 1


def test_the_ring_is_blacked_out_of_every_frame_until_it_has_faded(desktop, monkeypatch):
    source = screen.Screen(2)
    frames = filter(None, source.frames(lambda seconds: True))

    def black_pixels():
        return np.count_nonzero(next(frames).image[..., 0] == 0)

    monkeypatch.setattr(screen, "_FADES", 600)
    source.ignore(Box(0, 0, 3))
    assert black_pixels() == 9
    source.ignore(Box(14, 7, 2))
    assert black_pixels() == 9 + 4
    monkeypatch.setattr(screen, "_FADES", 0)
    assert black_pixels() == 4


def oblique_clock(x, y, radius):
    return DrawnFloor(((radius, 0, x), (0, 0.7 * radius, y), (0, 0, 1)), 13, 0.21)


@given(st.integers(0, 1280), st.integers(0, 800), st.integers(100, 600))
def test_the_ring_covers_no_disc_wherever_the_clock_is(x, y, radius):
    clock = oblique_clock(x, y, radius)
    box = clear_corner(clock, (1280, 800), None)
    assert box or radius > 400
    for point in (point for slot in range(13) for point in clock.outline(slot) if box):
        assert not (
            0 <= point.real - box.left <= box.side and 0 <= point.imag - box.top <= box.side
        )


def test_the_ring_shrinks_for_a_large_clock_and_moves_only_when_it_must():
    def corner(x, radius, now=None):
        return clear_corner(oblique_clock(x, 400, radius), (1280, 800), now)

    right, left = Box(1008, 0, 272), Box(0, 0, 272)
    assert corner(640, 200) == right
    assert corner(1000, 200, right) == Box(1104, 0, 176)
    assert corner(1100, 300, right) == left
    assert corner(640, 200, left) == left
    assert corner(640, 420).side < right.side
    assert corner(640, 700) is None


def scene_at(seconds, *, paused=False, x=640, radius=250):
    ring = Ring(np.array(oblique_clock(x, 400, radius).homography), 6)
    frame = Frame(np.zeros((800, 1280, 3), np.uint8), 0, seconds)
    seen = (None, Snapshot(frame.image, ring)) if paused else (ring, None)
    return Scene(frame, "", Game.begin(Position(tuple(DIGITS))), *seen)


@pytest.fixture
def inset():
    return pytest.importorskip("tokivision.commands.watch.outlets.inset", exc_type=ImportError)


def test_the_ring_outlasts_a_pause_but_not_the_puzzle(inset, monkeypatch):
    monkeypatch.setattr(inset.Inset, "_redraw", lambda self: None)
    boxes = []
    ring = inset.Inset(SimpleNamespace(ignore=boxes.append))
    ring.show(scene_at(0))
    ring.show(scene_at(50, paused=True))
    assert boxes == [Box(1008, 0, 272)]
    ring.show(scene_at(70, paused=True))
    ring.show(scene_at(80))
    assert boxes[1:] == [None, Box(1008, 0, 272)]


def test_clock_after_clock_the_ring_keeps_its_corner_and_regains_its_size(inset, monkeypatch):
    monkeypatch.setattr(inset.Inset, "_redraw", lambda self: None)
    boxes = []
    ring = inset.Inset(SimpleNamespace(ignore=boxes.append))
    for x, radius in [(1100, 300), (640, 200), (280, 200), (640, 200)]:
        ring.show(scene_at(0, x=x, radius=radius))
        ring.show(Scene(scene_at(1).frame, ""))
    assert boxes[::2] == [Box(0, 0, side) for side in (272, 272, 176, 272)]
    assert boxes[1::2] == [None] * 4


class AquaTk(MagicMock):
    """Tk on macOS activates its program as it starts (tkMacOSXInit.c), and in XMapWindow."""

    def activations(self):
        return self.call_count + self.return_value.deiconify.call_count


def test_on_macos_the_focus_is_taken_only_before_the_game_is_watched(inset, monkeypatch):
    monkeypatch.setattr(inset, "sys", SimpleNamespace(platform="darwin"))
    monkeypatch.setattr(inset.tkinter, "Tk", tk := AquaTk())
    monkeypatch.setattr(inset.tkinter, "Label", MagicMock())
    ring = inset.Inset(SimpleNamespace(ignore=lambda box: None, area={"left": 0, "top": 0}))
    at_the_start, opacities = tk.activations(), [tk.return_value.attributes.call_args.args]
    for seconds in (0, 70, 80):
        ring.show(scene_at(seconds, paused=seconds == 70))
        opacities.append(tk.return_value.attributes.call_args.args)
    assert tk.activations() == at_the_start == 2
    assert opacities == [("-alpha", opacity) for opacity in (0, 1, 0, 1)]
    tk.return_value.withdraw.assert_called_once()


def test_a_broken_tk_costs_only_the_ring(inset, monkeypatch, capsys):
    def broken(**_):
        raise inset.tkinter.TclError("Can't find a usable init.tcl")

    monkeypatch.setattr(inset.tkinter, "Tk", broken)
    ring = inset.Inset(screen.Screen(1))
    for seconds in (0, 70, 80):
        ring.show(scene_at(seconds, paused=seconds == 70))
    assert capsys.readouterr().err.count("init.tcl") == 1


# A stand-in for the game: a 1280x720 window that shows whichever picture shown.txt names.
GAME = """
import pathlib, tkinter
root = tkinter.Tk(className="game")
root.geometry("1280x720+0+0")
pictures = {path.stem: tkinter.PhotoImage(file=path) for path in pathlib.Path().glob("*.ppm")}
label = tkinter.Label(root, borderwidth=0)
label.pack()
def show():
    label["image"] = pictures.get(pathlib.Path("shown.txt").read_text(), label["image"])
    root.after(200, show)
show()
root.mainloop()
"""


@pytest.mark.slow
@needs_posix
@needs_program("Xvfb")
@needs_program("xdotool")
@needs_program("openbox")
def test_a_game_that_fills_the_screen_is_solved_and_keeps_the_focus():
    for name, image in stills((1280, 720)).items():
        cv2.imwrite(f"{name}.ppm", image)
    shown = Path("shown.txt")
    shown.write_text("none")
    with x_display() as display:
        env = os.environ | {"DISPLAY": display}

        def focused():
            return xdotool(display, "getwindowfocus", "getwindowname").strip()

        with (
            running("openbox", env=env, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL),
            running(sys.executable, "-c", GAME, env=env),
            watching("screen", "--json", env=env),
        ):
            wait_for(lambda: focused() == "game")
            wait_for_text("err.txt", "Watching screen:1: 1280x800")
            assert highlighted(display).sum() < 50

            shown.write_text("new")
            wait_for(lambda: highlighted(display).sum() > 300)
            on_a = highlighted(display)
            shown.write_text("moved")
            wait_for(lambda: (highlighted(display) & ~on_a).sum() > 300)
            assert focused() == "game"

            rows, columns = np.nonzero(highlighted(display))
            assert max(np.ptp(rows), np.ptp(columns)) < 272
            xdotool(display, "mousemove", str(columns[0]), str(rows[0]), "click", "1")
            assert focused() == "game"
    assert [(event["event"], event["digits"]) for event in events()] == [
        ("clock", DIGITS),
        ("move", [None, *DIGITS[1:]]),
    ]
