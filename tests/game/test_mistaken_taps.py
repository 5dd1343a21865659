"""A player's slips in a game that the camera follows."""

from itertools import islice

import cv2
import pytest

from support import SHARED, needs_shared
from tokivision.api.publish import event_of
from tokivision.game.follow import Follower
from tokivision.parse.changes import Change
from tokivision.text.events import live_caption
from tokivision.web.live import live_view
from watching import stills

UNDO = Change(undo=True)


def cleared(label):
    return Change(settings=(f"{label}=cleared",))


def step_of(follower):
    words = live_view(follower.game, 1, stopped=follower.stopped)["step"]["words"]
    return words["key"], words["count"]


class Video:
    """A video of ../shared, played into a follower a part at a time."""

    def __init__(self, name):
        self.capture = cv2.VideoCapture(str(SHARED / "clock" / f"{name}.mp4"))
        self.follower, self.frame = Follower(), 0

    def play_to(self, end):
        events, rate = [], self.capture.get(cv2.CAP_PROP_FPS)
        while self.frame < end and self.capture.grab():
            if self.follower.is_due(self.frame / rate):
                image = self.capture.retrieve()[1]
                events += self.follower.see(image, self.frame, self.frame / rate)
            self.frame += 1
        return [(event.name, event.removed) for event in events]


class Stills:
    """A drawn clock of 2 2 1 1 3 2, whose order is A E B F D C."""

    def __init__(self, *scenes):
        self.follower, self.frames = Follower(), iter(range(10_000))
        self.show(*scenes)

    def show(self, *scenes):
        """Each for a second."""
        return [
            event.name
            for scene in scenes
            for frame in islice(self.frames, 6)
            for event in self.follower.see(stills()[scene], frame, frame / 6)
        ]


@needs_shared
@pytest.mark.slow
@pytest.mark.parametrize("label", ["A", "I"])
def test_cleared_on_a_disc_that_the_camera_still_sees_changes_nothing(label):
    video = Video("looks/beams")
    video.play_to(70)
    assert video.follower.change(cleared(label)) == []
    assert step_of(video.follower) == ("A", "Step 2 of 9")
    assert video.play_to(215) == [("move", 0), ("move", 3), ("move", 6)]
    assert step_of(video.follower) == ("C", "Step 5 of 9")


@needs_shared
@pytest.mark.slow
def test_a_mistaken_tap_on_the_last_disc_does_not_end_the_game():
    video = Video("looks/plain")
    video.play_to(303)
    assert video.follower.change(cleared("G")) == []
    assert step_of(video.follower)[0] == "G"
    assert video.play_to(999) == [("move", 6), ("cleared", None)]


@needs_shared
@pytest.mark.slow
def test_moves_behind_a_black_picture_are_the_true_ones_or_none():
    video = Video("faults/strong-traces")
    events = [event for event in video.play_to(9999) if event[0] in ("move", "stuck")]
    moves = [("move", slot) for slot in (10, 7, 2, 6)]
    assert events in (moves, moves[:1])


@pytest.mark.parametrize("label", "EC")
def test_the_player_is_told_why_a_tap_changed_nothing(label):
    sitting = Stills("new", "moved", "moved")
    assert sitting.follower.change(cleared(label)) == []
    view = live_view(sitting.follower.game, 1, stopped=False)
    assert (view["step"]["words"]["key"], view["note"]) == ("E", f"The camera still sees {label}.")


def test_a_tap_out_of_sight_counts_until_the_camera_sees_otherwise():
    sitting = Stills("new", "none")
    assert [event.name for event in sitting.follower.change(cleared("D"))] == ["move", "stuck"]
    assert [name for name in sitting.show("moved", "moved") if name != "resumed"] == [
        "clock",
        "move",
    ]
    assert step_of(sitting.follower) == ("E", "Step 2 of 6")


def test_a_win_that_was_only_tapped_stays_up_to_be_undone():
    sitting = Stills("new", "none")
    for label in "AEBFDC":
        sitting.follower.change(cleared(label))
    sitting.show(*["none"] * 4)
    sitting.follower.change(UNDO)
    assert step_of(sitting.follower) == ("C", "Step 6 of 6")


def test_a_question_is_told_once_with_its_keys_and_undo_ends_it():
    sitting = Stills("new", "moved", "none")
    [unsure] = map(event_of, sitting.follower.change(cleared("F")))
    assert (unsure.event, unsure.result.status, unsure.result.order) == ("unsure", "unsure", None)
    assert "Press 1: E B F." in unsure.result.message
    game = sitting.follower.game
    assert live_caption(game, game.verdict, stopped=True) == unsure.result.message
    assert (sitting.show("none"), sitting.follower.stopped) == ([], True)
    assert [event.name for event in sitting.follower.change(UNDO)] == ["resumed"]


def test_reading_again_can_be_undone_until_another_clock_is_read():
    sitting = Stills("new", "moved", "none")
    sitting.follower.change(Change(again=True))
    sitting.show("none")
    sitting.follower.change(UNDO)
    assert step_of(sitting.follower) == ("E", "Step 2 of 6")
