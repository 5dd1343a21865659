"""When several frames of a new clock are believed, and which clock is which."""

from functools import cache
from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from samples.looks import LOOKS
from samples.stage import Stage
from tokivision.vision.clock.checks import checked
from tokivision.vision.clock.identity import Bystanders, is_another_clock
from tokivision.vision.clock.read import find_clock
from tokivision.vision.clock.reading import ClockReading, Ring, SlotReading
from tokivision.vision.clock.video.sightings import Sightings
from tokivision.vision.doubts import Doubt, Kind
from tokivision.vision.geometry import place

DIGITS = (2, 2, 1, 1, 3, 2)


def reading(text, hands=None, x=0, size=1):
    """As in "22-?32": a dash is bare floor, and a question mark a covered slot."""
    marks = {"-": SlotReading(None, 1), "?": SlotReading(None, 0, Doubt(Kind.COVERED))}
    slots = tuple(marks.get(char) or SlotReading(int(char), 1) for char in text)
    return ClockReading(Ring(place(x, 0, size), len(text)), slots, hands)


@cache
def sighted(text, bottom=1):
    """As `reading` takes it, but from a drawn frame. `bottom` is the digit that D has or had."""
    digits = [int(char) if char.isdigit() else DIGITS[at] for at, char in enumerate(text)]
    digits[3] = bottom
    stage = Stage(np.random.default_rng(7), digits, (640, 360), LOOKS["plain"])
    frame = stage.frame([at for at, char in enumerate(text) if char == "-"])
    for centre in stage.centres()[[char == "?" for char in text]].astype(int):
        cv2.circle(frame, centre.tolist(), 30, (60, 60, 60), cv2.FILLED)
    return find_clock(frame)


def agreed(*texts, bottom=1):
    sightings = Sightings(checked)
    return [sightings.add(sighted(text, bottom), 0.2 * at) for at, text in enumerate(texts)][-1]


def test_slots_are_settled_across_frames_but_not_against_each_other():
    assert agreed("221132") is None
    assert agreed(*["?21132", "22113?"] * 2).digits == DIGITS
    assert agreed(*["221132", "211132"] * 4).doubtful == (1,)


def test_a_game_under_way_takes_longer_to_believe_unless_its_hands_have_left_a():
    assert agreed(*["-21132"] * 4).is_settled
    # The 3 at the bottom sends both hands back to A.
    assert sighted("221-32", bottom=3).reading.hands == (0,)
    assert agreed(*["221-32"] * 4, bottom=3) is None
    assert agreed(*["221-32"] * 9, bottom=3).is_settled


@pytest.mark.parametrize(
    ("text", "another"),
    [("-21132", False), ("121132", False), ("111132", True), ("11111", True), ("11---", False)],
)
def test_the_player_or_a_few_discs_make_no_other_clock(text, another):
    assert is_another_clock(reading(text), reading("221132")) == another


def test_a_slot_that_has_only_just_changed_is_not_settled():
    assert agreed("221132", "211132") is None
    assert agreed("221132", "211132", "211132").digits[1] == 1


@pytest.mark.parametrize(
    ("text", "hands", "another"),
    [("121132", (0,), True), ("121132", (2, 4), False), ("221132", (0,), False)],
)
def test_one_other_digit_makes_another_clock_only_in_a_new_deal(text, hands, another):
    assert is_another_clock(reading(text, hands), reading("221132")) == another


GAME = reading("221132", (0,), size=100)
SMALL, ALIKE, LARGE = (reading("11212", (0,), 900, size) for size in (30, 90, 200))


def chosen(bystanders, *readings, in_sight=True, has_moved=False):
    attempts = [SimpleNamespace(reading=each) for each in readings]
    attempt = bystanders.choose(attempts, GAME.ring, in_sight, has_moved)
    return attempt and attempt.reading


def test_a_larger_clock_takes_over_only_from_one_that_has_not_been_played():
    assert chosen(Bystanders(), LARGE, GAME) is LARGE
    assert chosen(Bystanders(), LARGE, GAME, has_moved=True) is GAME


@pytest.mark.parametrize("other", [SMALL, ALIKE, LARGE])
def test_a_clock_that_was_beside_the_game_does_not_take_over_in_a_pause(other):
    bystanders = Bystanders()
    assert chosen(bystanders, GAME, other, has_moved=True) is GAME
    assert chosen(bystanders, other, in_sight=False, has_moved=True) is None


def test_a_clock_that_appears_in_a_pause_takes_over_unless_it_is_much_smaller():
    assert chosen(Bystanders(), SMALL, in_sight=False, has_moved=True) is None
    assert chosen(Bystanders(), ALIKE, in_sight=False, has_moved=True) is ALIKE


def test_a_smaller_clock_takes_over_from_a_still_one_once_it_is_played():
    bystanders, played = Bystanders(), reading("-1212", (4, 1), 900, 30)
    assert chosen(bystanders, GAME, SMALL) is GAME
    assert chosen(bystanders, GAME, played, has_moved=True) is GAME
    assert chosen(bystanders, GAME, played) is played
