"""The tracker on pictures: where it looks, and the videos that once misled it."""

import cv2
import numpy as np
import pytest

from benchmarks.following import SHARED_CLOCKS, follow_script, recomposed, rendered, rift, score
from samples import effects
from samples.games import random_game, unusual_cover
from samples.looks import LOOKS
from samples.playthrough import Playthrough
from samples.stage import Stage
from support import needs_shared
from tokivision.game.follow import Follower
from tokivision.sources.blanks import Blanks
from tokivision.sources.frames import Frame
from tokivision.vision.clock.read import find_clocks, read_clock
from tokivision.vision.clock.video import track
from tokivision.vision.clock.video.lock import Lock
from tokivision.vision.clock.video.track import Locked, Moved, Tracker

SIZE = (640, 360)
DIGITS = (2, 2, 1, 1, 3, 2)
GUIDE = (1, 2, 2, 1, 3, 3, 1)


@pytest.fixture(autouse=True, scope="module")
def one_thread():
    cv2.setNumThreads(1)


def played(moves, rate=6, look="plain"):
    game = Playthrough(1, SIZE, rate)
    game.deal(DIGITS, look=LOOKS[look])
    game.wait(1)
    for slot in moves:
        game.walk_to(slot, 0.2)
        game.clear(slot)
        game.wait(0.6)
    return game


def changes(frames, rate, tracker=None):
    """`frames` are functions, so that only those that are due are drawn."""
    tracker = tracker or Tracker()
    due = ((draw, n / rate) for n, draw in enumerate(frames) if tracker.is_due(n / rate))
    found = (tracker.feed(draw(), seconds) for draw, seconds in due)
    return [each.reading.digits if isinstance(each, Locked) else each for each in found if each]


def frames_of(game, spoil=lambda image, number: image):
    return [lambda n=n: spoil(game.frame(n), n) for n in range(len(game))]


def video_frames(name):
    video = cv2.VideoCapture(str(SHARED_CLOCKS / f"{name}.mp4"))
    while video.grab():
        yield lambda: video.retrieve()[1]


def beside_a_guide(guide_size, game_size):
    guide = Stage(np.random.default_rng(2), GUIDE, SIZE, LOOKS["plain"]).frame()
    guide = cv2.resize(guide, guide_size, interpolation=cv2.INTER_AREA)

    def spoil(image, number):
        screen = np.zeros((SIZE[1], guide_size[0] + game_size[0], 3), np.uint8)
        screen[: game_size[1], : game_size[0]] = cv2.resize(image, game_size)
        screen[: guide_size[1], game_size[0] :] = guide
        return screen

    return spoil


@pytest.mark.slow
def test_a_game_that_has_begun_is_followed_without_searching(monkeypatch):
    searches = []
    monkeypatch.setattr(
        track, "find_clocks", lambda image, quick: searches.append(1) or find_clocks(image)
    )
    game, tracker = played([0]), Tracker()
    game.wait(4)
    assert changes(frames_of(game), 6, tracker) == [DIGITS, Moved((0,))]
    assert len(searches) == 2
    still = read_clock(game.frame(len(game) - 1))
    assert np.abs(tracker.ring.centres() - still.ring.centres()).max() < 4


def test_the_game_takes_over_from_a_small_picture_and_keeps_its_place_through_a_pause():
    game = Playthrough(1, SIZE, 6)
    game.wait(1, effects.black)
    game.deal(DIGITS, look=LOOKS["plain"])
    game.wait(1.7)
    for slot in (0, 4):
        game.clear(slot)
        game.wait(0.5)
        game.wait(1, effects.black)
    found = changes(frames_of(game, beside_a_guide((384, 216), SIZE)), 6)
    assert found == [GUIDE, DIGITS, Moved((0,)), Moved((4,))]


@pytest.mark.slow
def test_a_large_still_clock_is_left_for_a_small_one_that_is_played():
    game = played([0])
    game.wait(3)
    game.clear(4)
    game.wait(0.5)
    found = changes(frames_of(game, beside_a_guide(SIZE, (448, 252))), 6)
    assert found == [GUIDE, (None, *DIGITS[1:]), Moved((4,))]


@pytest.mark.parametrize(
    ("rate", "shown"), [(30, "10"), (30, "01"), (60, "10"), (60, "01"), (30, "001"), (10, "01")]
)
def test_a_regular_pattern_of_black_frames_hides_no_move(rate, shown):
    game, follower, blanks, events = played([0], rate), Follower(), Blanks(), []
    for number in filter(lambda number: follower.is_due(number / rate), range(len(game))):
        is_shown = shown[number % len(shown)] == "1"
        image = game.frame(number) if is_shown else np.zeros((*SIZE[::-1], 3), np.uint8)
        blanks.just_became_lasting(Frame(image, number, number / rate))
        events += follower.see(image, number, number / rate)
    assert [event.name for event in events] == ["clock", "move"]
    assert not blanks.always


def test_a_picture_that_stays_black_stops_the_following():
    game, tracker = played([], 30), Tracker()
    game.wait(0.7, effects.black)
    assert changes(frames_of(game), 30, tracker) == [DIGITS]
    assert tracker.ring is None


@pytest.mark.parametrize("cover", [effects.dimmed(0.25), effects.paused(0.006)])
def test_a_move_in_a_dark_or_blurred_picture_waits_for_a_better_one(cover):
    game = played([], 10)
    game.clear(0)
    game.wait(0.3, cover)
    assert changes(frames_of(game), 10) == [DIGITS]
    game.wait(0.3)
    assert changes(frames_of(game), 10) == [DIGITS, Moved((0,))]


@pytest.mark.slow
def test_a_ring_of_traces_that_a_search_takes_for_a_new_deal_is_no_restart(monkeypatch):
    game = played([0, 4, 1, 5, 3, 2], look="faded")
    new_deal = find_clocks(game.frame(0))
    monkeypatch.setattr(track, "find_clocks", lambda image, quick: new_deal)
    monkeypatch.setattr(Tracker, "_is_at_a_loss", lambda tracker, lock: True)
    assert changes(frames_of(game), 6).count(DIGITS) == 1


def test_a_corrected_digit_makes_no_move_and_leaves_it_unsure_until_it_has_looked():
    game, tracker = played([0]), Tracker()
    changes(frames_of(game), 6, tracker)
    last = game.frame(len(game) - 1)
    for second, (digits, is_sure) in enumerate([((1, *DIGITS[1:]), False), (DIGITS, True)], 2):
        tracker.correct(digits)
        assert not tracker.is_sure
        assert not any(tracker.feed(last, second + n / 10) for n in range(10))
        assert tracker.is_sure == is_sure


@needs_shared
def test_moves_with_strong_traces_that_were_made_in_the_dark_are_all_seen_or_told_as_unsure():
    tracker = Tracker()
    _, *moved = changes(video_frames("faults/strong-traces"), 6, tracker)
    moves = sum((each.slots for each in moved), ())
    assert moves == (10, 7, 2, 6) or (moves == (10,) and (7, 2, 6) in tracker.histories)


@needs_shared
@pytest.mark.slow
def test_the_game_is_followed_beside_a_guide_that_was_on_the_screen_first():
    guide, game, *moved = changes(video_frames("faults/second-clock"), 30)
    assert (len(guide), len(game)) == (10, 7)
    assert sorted(slot for each in moved for slot in each.slots) == list(range(7))
    assert not any(each.undone for each in moved)


@needs_shared
@pytest.mark.slow
@pytest.mark.parametrize("phase", [0, 1])
def test_a_recomposed_game_is_followed_through_alternate_black_frames(phase):
    def flicker(image, seconds):
        return image if round(30 * seconds) % 2 == phase else np.zeros_like(image)

    assert recomposed(SHARED_CLOCKS / "looks" / "plain.mp4", spoil=flicker).exact


@pytest.mark.parametrize("opacity", [0.6, 0.75])
def test_a_clock_that_was_read_through_a_panel_loses_no_ink_when_the_panel_goes(opacity):
    image = Stage(np.random.default_rng(2), GUIDE, SIZE, LOOKS["plain"]).frame()
    veiled = effects.panel((0, 0, 0.42, 1), (0, 0, 0), opacity)(image.copy(), 0)
    lock = Lock(read_clock(image), veiled)
    lock.see(image, 0)
    assert lock.seen.ink.min() > 0.8


@pytest.mark.slow
def test_a_veil_over_the_last_disc_is_no_win():
    assert rendered(905).exact


@pytest.mark.slow
def test_a_veil_over_three_discs_makes_no_first_move_of_the_middle_one():
    assert not rendered(21_000_266).false_events


@pytest.mark.slow
def test_a_dark_pause_makes_no_move_of_a_thin_digit():
    game = random_game(14_000_089)
    events = follow_script(game, Follower())
    assert not score(events, game.events, game.rate).false_events
    # That digit is read too weakly to say "retry" on, so `stuck` may be held back.
    others = [event for event in game.events if event["event"] != "stuck"]
    assert not score(events, others, game.rate).missed_events


@pytest.mark.slow
def test_a_clock_with_as_many_slots_on_a_much_brighter_floor_is_the_next_one():
    assert rift(131).exact


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(2))
def test_interruptions_that_nothing_was_fitted_on_make_no_false_event(seed):
    assert rendered(seed, covers=unusual_cover).exact
