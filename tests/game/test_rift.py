"""Clock after clock: their numbers, their endings, and the events on how the following goes."""

from dataclasses import replace

import numpy as np
import pytest

import tokivision
from samples import effects
from tokivision.api.publish import event_of
from tokivision.game.follow import Follower
from tokivision.game.game import Game
from tokivision.game.rift import Rift
from tokivision.parse.changes import Change
from tokivision.text.events import summary
from tokivision.vision.clock.read import read_clock
from tokivision.vision.clock.reading import SlotReading
from watching import stills

RATE = 5


def held(*names):
    """Each still for a second."""
    return [stills()[name] for name in names for _ in range(RATE)]


def test_a_game_that_goes_out_of_sight_and_is_retried():
    events = list(tokivision.follow(held("new", "none", "moved", "none", "new", "new"), RATE))
    assert [(event.event, event.clock) for event in events] == [
        *[("clock", 1), ("stopped", 1), ("resumed", 1), ("move", 1)],
        *[("stopped", 1), ("abandoned", 1), ("clock", 2)],
    ]
    assert [event.to_dict()["seconds"] for event in events] == [e.frame / RATE for e in events]
    assert events[-2].result.digits == (None, 2, 1, 1, 3, 2)
    centres = read_clock(stills()["new"]).ring.centres()
    for event in events:
        assert np.abs([(slot.x, slot.y) for slot in event.result.slots] - centres).max() < 4


@pytest.mark.parametrize(("seconds", "names"), [(4, ["unsure", "clock"]), (1.3, ["clock"])])
def test_a_doubt_is_told_once_and_only_if_it_stays(seconds, names):
    over_d = effects.panel((0.38, 0.68, 0.62, 1), (230, 230, 230), opacity=1)
    frames = [over_d(stills()["new"].copy(), 0)] * round(seconds * RATE) + held("new", "new")
    events = list(tokivision.follow(frames, RATE))
    assert [event.event for event in events] == names
    for unsure in events[:-1]:
        assert (unsure.clock, unsure.result.doubtful, unsure.result.order) == (None, (3,), None)


def test_a_clock_that_is_read_again_or_corrected_keeps_its_number():
    follower, names = Follower(labels="numbers"), []
    for number, image in enumerate(held("new", "new")):
        if number == RATE:
            follower.change(Change(again=True))
            assert follower.clock_number is None
        names += [event.name for event in follower.see(image, number, number / RATE)]
    corrected = follower.change(Change(settings=("6=1",)))[0]
    assert (names, corrected.name, corrected.clock) == (["clock"] * 2, "clock", 1)
    assert (corrected.verdict.position.digits[5], follower.clock_number) == (1, 1)


def test_a_clock_that_its_hands_put_in_doubt_may_still_go_out_of_sight():
    slots = tuple(SlotReading(digit, 0.95) for digit in (None, None, 3, 2, 1, 3))
    reading, rift = replace(read_clock(stills()["new"]), slots=slots, hands=None), Rift()
    rift.begin(game := Game.begin(reading), reading.ring)
    rift.update(game.with_hands((3, 5)))
    [stopped] = map(event_of, rift.sight(None))
    assert (game.in_doubt, stopped.event, stopped.result.status) == (False, "stopped", "unsure")


def test_each_ending_and_its_time():
    rift, names = Rift(), []
    for moves in [(0, 4, 1, 5, 3, 2), (2, 1), (0,), ()]:
        reading = read_clock(stills()["new"])
        events = rift.begin(game := Game.begin(reading), reading.ring)
        for done in range(1, len(moves) + 1):
            rift.seconds += 2
            game = game.observe(moves[:done], reading.digits, is_sure=True)
            events += rift.sight(reading.ring) + rift.update(game)
        rift.seconds += 30
        events += rift.sight(None)
        names += [event.name for event in events if event.name != "move"]
    assert " ".join(names) == "clock cleared clock stuck clock stopped abandoned clock stopped"
    assert [summary(number, clock) for number, clock in enumerate(rift.clocks, 1)] == [
        "Clock 1: 2 2 1 1 3 2, cleared in 12 s.",
        "Clock 2: 2 2 1 1 3 2, no win left after 2 s.",
        "Clock 3: 2 2 1 1 3 2, abandoned after 2 s.",
        "Clock 4: 2 2 1 1 3 2, unfinished after 0 s.",
    ]


@pytest.mark.parametrize("tenths_lost", range(18, 28))
def test_following_resumes_once_when_a_move_was_made_out_of_sight(tenths_lost):
    scenes = ["new"] * 5 + ["none"] * tenths_lost + ["moved"] * 15
    events = tokivision.follow((stills()[scene] for scene in scenes), rate=10)
    assert [event.event for event in events] == ["clock", "stopped", "resumed", "move"]
