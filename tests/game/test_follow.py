"""The follower, fed rendered and recomposed videos one frame at a time."""

import subprocess
import sys
from dataclasses import replace

import cv2
import numpy as np
import pytest

import tokivision
from benchmarks.following import (
    SHARED_CLOCKS,
    follow_script,
    joined,
    recomposed,
    rendered,
    rift,
    score,
)
from samples import effects
from samples.looks import LOOKS, Appearance, Look
from samples.paint import fill
from samples.playthrough import Playthrough, playthrough
from support import SAMPLES, needs_shared
from tokivision import BadInputError
from tokivision.game.follow import Follower
from tokivision.game.verdicts import Outcome
from tokivision.parse.changes import Change
from tokivision.vision.clock.read import read_clock
from tokivision.vision.clock.reading import SlotReading, on_floor, slot_bearings
from tokivision.vision.geometry import project

SIZE = (640, 360)
DIGITS = (2, 2, 1, 1, 3, 2)
ORDER = (0, 4, 1, 5, 3, 2)
# The first move, D, sends both hands back to A.
BACK_TO_A = (1, 2, 2, 3, 1, 3)
LOOK_VIDEOS = "beams dim dull faded following ghosts in-hand mixed plain rimless"
VIDEOS = [f"looks/{name}" for name in LOOK_VIDEOS.split()]
VIDEOS += ["faults/panel", "faults/roll", "faults/wipe"]


@pytest.fixture(autouse=True, scope="module")
def one_thread():
    cv2.setNumThreads(1)


def dealt(digits=DIGITS, played=(), look=LOOKS["plain"], rate=6):
    game = Playthrough(1, SIZE, rate)
    game.deal(digits, played, look)
    game.wait(1 if played else 0.5)
    return game


def play(game, moves, swing=0):
    for slot in moves:
        game.walk_to(slot, 0.2)
        game.clear(slot, swing)
        game.wait(0.5)


def followed(game, within=np.inf):
    """The follower after a game, all of whose events it must have given, and no others."""
    follower = Follower()
    events = follow_script(game, follower)
    result = score(events, game.events, game.rate)
    assert result.exact, [(event["frame"], event["message"]) for event in events]
    assert max(result.delays) <= within
    return follower


def moves_seen(follower, frame):
    """The moves that it finds in one frame that is held for several seconds."""
    events = [event for n in range(20, 50) for event in follower.see(frame, n, n / 6)]
    return [event for event in events if event.name == "move"]


def say(follower, setting):
    return follower.change(Change(settings=(setting,)))


def covering(game, slot, grey):
    centre = game.stage.centres()[slot].astype(int).tolist()
    return lambda image, seconds: cv2.circle(image, centre, 30, (grey,) * 3, cv2.FILLED)


@pytest.mark.parametrize("look", ["rimless", "dim", "faded", "mixed", "empty-rims"])
def test_a_game_is_followed_whatever_its_look(look):
    game = dealt(look=LOOKS[look])
    play(game, ORDER, swing=0.8)
    followed(game, within=1.6)


def test_a_look_in_which_waiting_discs_are_faint_is_followed():
    game = dealt(look=Look(waiting=Appearance(rim=0, digit=0.5, saturation=0.5)))
    play(game, ORDER)
    followed(game)


@pytest.mark.parametrize("rate", [6, 15, 60])
def test_time_is_counted_in_seconds(rate):
    game = dealt(rate=rate)
    play(game, ORDER[:2])
    followed(game, within=1 / 3)


@pytest.mark.parametrize("moves", [0, 5])
def test_a_hidden_picture_is_no_move_and_no_new_clock(moves):
    game = dealt()
    play(game, ORDER[:moves])
    for effect in (
        effects.paused(0.005),
        effects.paused(0.03),
        effects.dimmed(0.2),
        effects.panel((0.62, 0, 1, 1), (50, 40, 40)),
        effects.panel((0.3, 0.2, 0.7, 0.7), (20, 10, 10)),
        effects.resized((480, 360)),
    ):
        game.wait(1, effect)
        game.wait(0.2)
    followed(game)


def test_standing_on_a_disc_is_no_move():
    game = dealt()
    for slot in ORDER:
        game.walk_to(slot)
        game.wait(1)
        game.clear(slot)
        game.wait(0.4)
    followed(game)


def test_a_menu_over_the_hands_does_not_make_a_move_of_a_faint_disc():
    game = dealt()
    follower, moment = followed(game), game.stage.moment()
    # The player can take this much of a digit's ink.
    moment = replace(moment, slots=(Appearance(digit=0.3), *moment.slots[1:]))
    frame = game.stage.draw(moment)
    hole = project(game.stage.camera, on_floor(slot_bearings(32), 0.79))
    fill(frame, hole, (30, 25, 25))
    assert not moves_seen(follower, frame)


def test_a_cover_on_the_disc_that_would_leave_the_hands_on_a_is_no_move():
    game = dealt(BACK_TO_A)
    game.wait(2.5, covering(game, 3, 45))
    followed(game)


def test_one_hand_is_no_proof_of_a_move_on_a_hidden_disc():
    game = dealt()
    play(game, [0])
    follower = followed(game)
    # C would send the hands to B and D. Here C is hidden, and only the hand on D shows.
    moment = replace(game.stage.moment([0]), hands=(np.pi,))
    frame = covering(game, 2, 200)(game.stage.draw(moment), 0)
    events = [event for n in range(20, 60) for event in follower.see(frame, n, n / 6)]
    assert [event.name for event in events] == ["stopped"]


def test_a_first_move_is_seen_though_the_hands_swing_back_to_a():
    game = dealt(BACK_TO_A)
    play(game, [3], swing=0.8)
    followed(game, within=1.6)


@pytest.mark.parametrize("hidden", [ORDER[:3], ORDER[2:5], ORDER[5:]])
def test_moves_behind_a_pause_come_in_their_order(hidden):
    game = dealt(look=LOOKS["dim"])
    for slot in ORDER:
        game.cover = effects.black if slot in hidden else effects.unchanged
        play(game, [slot])
    game.cover = effects.unchanged
    game.wait(0.7)
    followed(game)


def test_a_picture_that_is_good_enough_to_weigh_may_be_too_poor_to_keep():
    game = dealt()
    sharp = len(game)
    game.hold(1, effects.paused(0.005))
    game.wait(1, effects.black)
    assert np.array_equal(followed(game).snapshot.image, game.frame(sharp - 1))


def test_the_answer_and_a_sharp_picture_outlast_a_pause():
    game = dealt()
    play(game, ORDER[:1])
    sharp = len(game)
    game.wait(5, effects.paused(0.02))
    follower = followed(game)
    assert follower.stopped
    assert follower.ring is None
    assert follower.game.verdict.order == ORDER[1:]
    assert np.array_equal(follower.snapshot.image, game.frame(sharp - 1))

    follower.change(Change(steps=2))
    assert follower.game.verdict.order == ORDER[3:]
    resumed = len(game)
    play(game, ORDER[1:2])
    assert [event["removed"] for event in follow_script(game, follower, resumed)] == [ORDER[1]]
    assert not follower.stopped
    assert follower.game.verdict.order == ORDER[2:]


def test_in_sight_a_step_by_hand_changes_nothing():
    game = dealt()
    play(game, ORDER[:1])
    follower = followed(game)
    follower.change(Change(steps=1))
    assert follower.game.verdict.order == ORDER[1:]


def test_looking_ahead_ends_when_sight_returns():
    game = dealt()
    game.wait(1, effects.black)
    follower, start = followed(game), len(game)
    assert follower.change(Change(steps=99)) == []
    assert (follower.game.verdict.order, follower.stopped) == ((), True)
    game.wait(0.5)
    assert follow_script(game, follower, start) == []
    assert (follower.game.verdict.order, follower.stopped) == (ORDER, False)


@pytest.mark.parametrize("undo", [Change(steps=-1), Change(settings=("E=3",))])
def test_a_move_entered_by_mistake_is_taken_back_and_the_following_goes_on(undo):
    game = dealt()
    play(game, ORDER[:1])
    follower, start = followed(game), len(game)
    say(follower, "E=cleared")
    follower.change(undo)
    play(game, ORDER[1:3])
    assert [event["removed"] for event in follow_script(game, follower, start)] == [4, 1]


@pytest.mark.parametrize(("slots", "stopped"), [((2,), False), ((2, 3), True)])
def test_the_following_goes_on_under_one_cover_but_not_under_two(slots, stopped):
    game = dealt()
    covers = [covering(game, slot, 200) for slot in slots]
    game.wait(1, lambda image, seconds: [cover(image, seconds) for cover in covers][-1])
    assert followed(game).stopped == stopped


def test_corrections_that_come_one_at_a_time_add_up():
    image, follower = dealt().frame(0), Follower()
    follower.adopt(image, read_clock(image), 0)
    say(follower, "C=3")
    assert say(follower, "D=2")[0].verdict.position.digits == (2, 2, 3, 2, 3, 2)


@needs_shared
@pytest.mark.parametrize(("name", "frame", "count"), [("rimless", 366, 9), ("following", 291, 7)])
def test_a_frame_with_few_discs_is_read_with_its_true_count(name, frame, count):
    video = cv2.VideoCapture(str(SHARED_CLOCKS / "looks" / f"{name}.mp4"))
    for _ in range(frame):
        video.grab()
    reading = read_clock(video.read()[1], count)
    assert (reading.ring.count, reading.doubtful) == (count, ())


@needs_shared
@pytest.mark.slow
@pytest.mark.parametrize("seed", range(2))
def test_recomposed_games_joined_with_no_gap_give_all_their_events(seed):
    names = np.random.default_rng(seed).permutation(LOOK_VIDEOS.split())
    result, clock_delays = joined([SHARED_CLOCKS / "looks" / f"{name}.mp4" for name in names])
    assert result.exact
    assert max(clock_delays) <= 1.5


@pytest.mark.slow
@pytest.mark.parametrize("seed", [3, 15, 11_000_025, 13_000_049])
def test_clock_after_clock_is_followed_exactly(seed):
    assert rift(seed).exact


def test_one_spoiled_frame_does_not_stop_the_following():
    game = dealt()
    game.hold(1, effects.black)
    assert not followed(game).stopped


def test_a_cleared_clock_is_taken_down_once_it_has_gone():
    game = dealt()
    play(game, ORDER)
    follower, end = followed(game), len(game)
    assert follower.game.verdict.order == ()
    game.wait(3.5, effects.black)
    assert follow_script(game, follower, end) == []
    assert follower.game is None


@pytest.mark.parametrize("again", [DIGITS, (2, 2, 1, 1, 3, 1), (1, 1, 1, 1, 1)])
def test_a_retry_is_a_new_game(again):
    game = dealt()
    play(game, [3])
    if again == DIGITS:
        game.restart()
    else:
        game.deal(again)
    game.wait(1)
    play(game, [0])
    followed(game)


def test_a_wipe_is_no_game_under_way():
    game = Playthrough(1, SIZE, 6)
    game.deal(BACK_TO_A)
    game.wipe_in(3)
    game.wait(0.5)
    followed(game)


def test_a_game_under_way_is_joined():
    game = dealt(played=ORDER[:2])
    play(game, ORDER[2:])
    followed(game)


def test_a_doubt_is_kept_through_a_pause_and_corrected_without_stopping():
    game = Playthrough(1, SIZE, 6)
    game.deal(DIGITS)
    game.wait(1.7, covering(game, 2, 200))
    game.wait(0.5, effects.black)
    follower = Follower()
    assert follow_script(game, follower) == []
    assert (follower.game.verdict.outcome, follower.game.verdict.doubtful) == (
        Outcome.IN_DOUBT,
        (2,),
    )

    [clock] = say(follower, "C=1")
    assert (clock.name, clock.verdict.order) == ("clock", ORDER)
    resumed = len(game)
    play(game, ORDER[:2])
    assert [event["removed"] for event in follow_script(game, follower, resumed)] == [0, 4]


def test_the_hands_disprove_a_digit_that_was_changed_by_mistake():
    game = dealt()
    play(game, ORDER[:1])
    follower, start = followed(game), len(game)
    assert say(follower, "E=1")[0].verdict.position.digits[4] == 1
    play(game, ORDER[1:2])
    game.wait(1.5)
    follow_script(game, follower, start)
    assert (follower.game.verdict.order, follower.game.refuted) == (ORDER[2:], (("E", 3),))


def test_a_digit_that_was_misread_and_corrected_is_followed():
    game, follower = dealt(), Follower()
    misread = read_clock(game.frame(0)).with_slot(4, SlotReading(1, 1))
    follower.adopt(game.frame(0), misread, 0)
    say(follower, "E=3")
    game.wait(2, effects.panel((0.4, 0.35, 0.6, 0.6), (20, 10, 10)))
    play(game, ORDER[:3])
    follow_script(game, follower)
    assert (follower.game.verdict.order, follower.game.refuted) == (ORDER[3:], ())


def test_a_disc_called_cleared_is_a_move_if_the_rules_allow_it():
    image, follower = dealt().frame(0), Follower()
    with pytest.raises(BadInputError, match="nothing to correct"):
        say(follower, "A=cleared")
    assert follower.adopt(image, read_clock(image), 7)[0].frame == 7
    assert [event.removed for event in say(follower, "A=cleared")] == [0]
    [unsure] = say(follower, "B=cleared")
    assert (unsure.name, unsure.clock, unsure.verdict.order) == ("unsure", 1, None)
    assert [event.removed for event in follower.change(Change(answer=0))] == [4, 1]


def test_the_number_of_slots_can_be_settled():
    image, follower = dealt().frame(0), Follower()
    assert follower.adopt(image, replace(read_clock(image), rival_counts=(12,)), 0) == []
    [clock] = follower.change(Change(count=6))
    assert clock.verdict.order == ORDER


def test_the_shortest_order_can_be_asked_for_later():
    digits = (2, 3, 5, 4, 2, 2, 4, 1, 3, 2)
    image, follower = dealt(digits).frame(0), Follower()
    follower.adopt(image, read_clock(image), 0)
    usual = follower.game.verdict.order
    follower.change(Change(shortest=True))
    assert (
        usual != follower.game.verdict.order == tokivision.solve_digits(digits, shortest=True).order
    )


def test_reading_again_announces_the_clock_anew():
    game = dealt()
    follower = followed(game)
    follower.change(Change(again=True))
    assert follower.game is None
    assert [event["digits"] for event in follow_script(game, follower)] == [list(DIGITS)]


def test_follow_gives_the_events_of_watch_as_the_frames_come():
    game = dealt()
    play(game, [3])
    frames = game.frames()
    events = tokivision.follow(frames, rate=6)
    assert next(events).to_dict()["order"] == list(ORDER)
    assert [(event.event, event.removed) for event in events] == [("move", 3), ("stuck", None)]
    assert next(frames, None) is None


@pytest.mark.parametrize(
    ("frames", "rate", "cause"),
    [
        ([], 0, "rate"),
        ([], "30", "rate"),
        ("game.mp4", 30, "game.mp4: there is no such video"),
        (b"game.mp4", 30, "arrays"),
        ([np.ones(3)], 30, "frame 0"),
    ],
)
def test_follow_names_bad_input(frames, rate, cause):
    with pytest.raises(BadInputError, match=cause):
        list(tokivision.follow(frames, rate))


def test_the_score_counts_false_early_and_missed_events():
    truth = [{"frame": 10 * slot, "event": "move", "removed": slot} for slot in (1, 2, 3)]
    events = [truth[0] | {"frame": 15}, truth[1] | {"frame": 19}, truth[2], truth[2]]
    result = score(events, truth, 10)
    assert (result.false_events, result.missed_events, result.delays) == (2, 1, (0.5, 0))


def test_the_command_that_renders_a_game_gives_help():
    command = [sys.executable, "-m", "samples.playthrough", "--help"]
    done = subprocess.run(command, cwd=SAMPLES.parent, capture_output=True, check=True)
    assert b"Usage" in done.stdout


@pytest.mark.slow
def test_a_whole_playthrough():
    game = playthrough(2, SIZE)
    assert {event["event"] for event in game.events} == {"clock", "move", "stuck", "cleared"}
    followed(game, within=1 / 3)


@pytest.mark.slow
@pytest.mark.parametrize("seed", [*range(5), 57, 124, 270, 355])
def test_random_games_are_followed_exactly(seed):
    assert rendered(seed).exact


@pytest.mark.slow
@pytest.mark.parametrize(
    "seed",
    [
        pytest.param(7_000_046, id="a new clock is wiped in over a lost one"),
        pytest.param(7_000_183, id="only traces are left, and the hands are on A"),
        pytest.param(20_277, id="the same digits are dealt in another typeface"),
        pytest.param(8_000_013, id="the same digits are dealt again, and dimmer"),
        pytest.param(20_089, id="a dimmer clock is dealt that differs in one digit"),
        pytest.param(20_472, id="the player hides the last digit"),
        pytest.param(8, id="a panel veils the last disc, and hides a hand"),
        pytest.param(39, id="the last move leaves a ring of strong traces"),
        pytest.param(10_000_012, id="a panel veils a disc under a hand, and the other hand"),
        pytest.param(10_000_137, id="dim discs were last read through a pause"),
        pytest.param(11_000_003, id="only a new digit shows that another clock has come"),
        pytest.param(11_000_024, id="a dimmed ring of traces has its hands on A"),
        pytest.param(11_000_134, id="a missed first move leaves a strong trace"),
        pytest.param(12_000_102, id="a dimmed disc could have been played before the first move"),
        pytest.param(12_000_185, id="a panel veils the disc that was not played"),
        pytest.param(13_000_090, id="a panel veils three discs and the hands"),
        pytest.param(14_000_008, id="a pause is too dark for the digits, but not for the hands"),
    ],
)
def test_a_game_that_could_be_mistaken_is_followed_exactly(seed):
    assert rendered(seed).exact


@needs_shared
@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "stride", "within"),
    [(name, 1, 1.3) for name in VIDEOS]
    + [(name, 5, 1.6) for name in VIDEOS]
    + [("recomposed/playthrough", 1, 1 / 3)],
)
def test_each_recomposed_video_gives_exactly_its_events_in_time(name, stride, within):
    result = recomposed(SHARED_CLOCKS / f"{name}.mp4", stride)
    assert result.exact
    assert max(result.delays) <= within


@needs_shared
@pytest.mark.slow
@pytest.mark.parametrize("name", ["mixed", "faded"])
def test_a_soft_grey_copy_of_a_recomposed_video_is_followed(name):
    soft = effects.soft(np.random.default_rng(1))

    def spoil(image, seconds):
        return soft(cv2.resize(image, (600, 350), interpolation=cv2.INTER_AREA), seconds)

    assert recomposed(SHARED_CLOCKS / "looks" / f"{name}.mp4", 5, spoil).exact
