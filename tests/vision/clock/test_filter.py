"""Which moves the filter commits to. It is given observations, so no pixel is drawn."""

import numpy as np
import pytest

from samples.clock import deal
from tokivision.solver.rules import Position, hands_after
from tokivision.vision.clock.video.filter import Filter
from tokivision.vision.clock.video.lock import is_legible
from tokivision.vision.clock.video.model import LEVELS, fitted_tables
from tokivision.vision.clock.video.observe import Observation
from training.following import TESTED, fit
from training.recordings import load

DIGITS = (2, 2, 1, 1, 3, 2)
ORDER = (0, 4, 1, 5, 3, 2)
# The first move, D, sends both hands back to A.
BACK_TO_A = (1, 2, 2, 3, 1, 3)
# After K the hands are on C and H. H leads to C, and C to G.
ELEVEN = (3, 4, 4, 5, 1, 4, 2, 5, 5, 2, 3)
COVERED = None


class Scene:
    """A filter, and a clock that it has watched for a moment. It gets ten frames a second."""

    def __init__(self, digits=DIGITS, played=(), trace=0, waiting=1, hands=None):
        self.opening, self.trace, self.waiting = Position(digits), trace, waiting
        self.filter, self.seconds = Filter(self.opening, fitted_tables()), 0
        for done in range(len(played) + 1):
            assert self.show(played[:done], 1, hands=hands) == played[:done]

    def show(self, played, seconds=3, inks=None, hands=None):
        """`inks` and `hands` replace what these moves leave. It returns the moves so far."""
        position = self.opening.after(*played)
        pointed = position.hands or (0,)
        ink = [
            self.trace if not digit else 1 if slot in pointed or not played else self.waiting
            for slot, digit in enumerate(position.digits)
        ]
        ink = [(inks or {}).get(slot, each) for slot, each in enumerate(ink)]
        seen = Observation(
            ink=np.array([each or 0.0 for each in ink]),
            hands=np.isin(np.arange(len(ink)), pointed if hands is None else hands) * 1.0,
            bare=np.array([each == 0 for each in ink], float),
            covered=np.array([each is COVERED for each in ink], float),
            foreign=np.zeros(len(ink)),
        )
        for _ in range(round(10 * seconds)):
            self.seconds += 0.1
            self.filter.see(seen, self.seconds)
            self.filter.commit()
        return self.filter.moves


@pytest.mark.parametrize(
    ("inks", "hands", "moves"),
    [
        pytest.param({1: 0}, (3, 5), (1,), id="slot and hands"),
        pytest.param({1: 0.5}, (3, 5), (1,), id="under the player"),
        pytest.param({1: 0}, (3,), (1,), id="one hand hidden"),
        pytest.param({1: 0}, (0,), (), id="the hands never left"),
        pytest.param({1: 0}, (), (), id="a veil over the slot and the hands"),
        pytest.param({}, (3, 5), (), id="the digit is still there"),
        pytest.param({1: 0}, (0, 2), (), id="hands on their way"),
        pytest.param({0: 0, 2: 0.5, 3: 0.5, 4: 0, 5: 0.5}, (1,), (0, 4), id="two, and dim discs"),
        pytest.param(dict.fromkeys(range(6), 0), (0,), (), id="all discs vanish"),
        pytest.param(dict.fromkeys(range(6), 0), (), (), id="all discs and the hands vanish"),
    ],
)
def test_the_first_move(inks, hands, moves):
    assert Scene().show((), 10, inks, hands) == moves


def test_a_plain_move_is_reported_within_two_frames():
    assert Scene(played=ORDER[:2]).show(ORDER[:3], 0.2) == ORDER[:3]


@pytest.mark.parametrize(("hands", "is_seen"), [((3, 5), True), ((3,), False), ((), False)])
def test_a_hidden_disc_is_a_move_only_if_both_hands_are_where_it_sends_them(hands, is_seen):
    assert len(Scene(played=ORDER[:2]).show(ORDER[:3], 10, {1: COVERED}, hands)) == 2 + is_seen


def test_a_game_whose_hands_never_show_is_followed_by_its_digits():
    scene = Scene(hands=())
    # One digit that goes could be under a veil, so the first move waits for the second.
    assert scene.show(ORDER[:1], 1, hands=()) == ()
    for done in range(2, 7):
        assert scene.show(ORDER[:done], 1, hands=()) == ORDER[:done]


def test_a_move_that_sends_the_hands_back_to_a_needs_them_to_be_seen_on_their_way():
    veiled, swung = Scene(BACK_TO_A), Scene(BACK_TO_A)
    assert veiled.show((3,), 10) == ()
    assert veiled.filter.histories == ((), (3,))
    for hands in ((3,), (2, 4), (1, 5)):
        swung.show((3,), 0.2, hands=hands)
    assert swung.show((3,), 1) == (3,)


@pytest.mark.parametrize("hands", [None, ()])
def test_a_veil_over_the_last_disc_is_no_win(hands):
    scene = Scene(played=ORDER[:5], trace=0.2)
    assert scene.show(ORDER[:5], 60, {2: 0.2}, hands) == ORDER[:5]
    assert scene.show(ORDER, 0.5) == ORDER


def test_the_hands_may_stop_anywhere_after_the_last_move():
    assert Scene(played=ORDER[:5]).show(ORDER, hands=(0,)) == ORDER


def test_a_digit_that_went_while_the_hands_stayed_is_no_move_until_the_veil_lifts():
    scene, veil = Scene(ELEVEN, (10,), trace=0.2), {7: 0.2, 8: 0.2}
    scene.show((10,), 1, veil)
    assert 7 not in scene.show((10, 2), 60, veil)
    assert scene.show((10, 2), 1) == (10, 2)


def test_strong_traces_among_missed_moves_are_not_taken_for_discs():
    scene = Scene(ELEVEN, (10,), trace=0.5)
    scene.seconds += 1
    assert scene.show((10, 7, 2, 6), 1) == (10, 7, 2, 6)


def test_two_histories_that_fit_are_both_told_and_neither_is_committed_to_in_time():
    scene = Scene(ELEVEN, (10,))
    scene.seconds += 1
    assert scene.show((10, 2), 1.5, {7: COVERED}) == (10,)
    assert {*scene.filter.histories} == {(2,), (7, 2)}
    assert not scene.filter.is_sure
    assert scene.show((10, 7, 2), 1) == (10, 7, 2)
    assert scene.filter.is_sure
    assert not scene.filter.histories


def test_a_still_picture_proves_no_more_in_a_minute_than_in_a_second():
    scene = Scene(ELEVEN, (10,), trace=0.45)
    scene.seconds += 1
    assert scene.show((10, 2), 60, {7: 0.75}) == (10,)


def test_a_slot_that_flickers_is_not_counted_in_full_in_every_frame():
    scene = Scene(ELEVEN, (10,), trace=0.45)
    scene.seconds += 1
    for _ in range(4):
        scene.show((10, 2), 0.1, {7: 0.75, 2: 0.35})
        scene.show((10, 2), 0.1, {7: 0.75, 2: 0.65})
    assert scene.filter.moves == (10,)


def test_two_first_moves_in_the_dark_are_not_taken_for_one_and_a_cover():
    scene = Scene((3, 1, 2, 2, 1, 2, 2))
    scene.seconds += 2
    assert scene.show((6, 1), 0.3) == (6, 1)
    scene.filter = Filter(scene.opening, fitted_tables())
    assert scene.show((6, 1), 0.3) == (6, 1)


@pytest.mark.parametrize("digit_goes_first", [False, True])
def test_slow_hands_that_pass_where_another_move_would_leave_them_make_no_move(digit_goes_first):
    digits, order = (2, 2, 3, 2, 4, 1, 4, 3), (1, 3, 5, 4, 0, 6)
    scene = Scene(digits, order[:5])
    for apart in range(digits[6] + 1):
        moves = scene.show(order[: 5 + digit_goes_first], 0.7, hands=hands_after(8, 6, apart))
        assert moves in (order[:5], order)
    assert scene.show(order, 0.3) == order


def test_a_move_that_brings_one_hand_to_the_other_is_seen_at_once():
    digits = (1, 1, 2, 1, 4, 1, 1, 1)
    assert Scene(digits, (2,)).show((2, 4), 0.2) == (2, 4)


def test_a_waiting_disc_as_faint_as_a_trace_is_not_taken_for_a_move_that_nobody_saw():
    scene = Scene((4, 2, 4, 4, 2, 3, 3, 2, 3), (1,), trace=0.2, waiting=0.4)
    for played in ((1, 8), (1, 8, 5), (1, 8, 5, 2)):
        assert 3 not in scene.show(played, 1, {3: 0.25})


@pytest.mark.parametrize(("foreign", "is_weighed"), [(1, True), (2, False)])
def test_a_frame_with_several_foreign_digits_is_not_weighed(foreign, is_weighed):
    seen = Observation(*np.zeros((4, 6)), foreign=1.0 * (np.arange(6) < foreign))
    assert is_legible(seen, seen) == is_weighed


def test_one_stray_streak_does_not_stop_a_move():
    scene = Scene(played=ORDER[:2])
    assert scene.show(ORDER[:3], hands=(0, 3, 5)) == ORDER[:3]


def test_a_move_that_was_a_mistake_is_taken_back():
    assert Scene(played=(0, 4)).show((0, 2), 2) == (0, 2)


def test_discs_that_come_back_are_a_new_deal_and_no_move():
    scene = Scene(played=ORDER[:3])
    assert not scene.filter.is_dealt_again
    assert scene.show((), 0.3) == ORDER[:3]
    assert scene.filter.is_dealt_again
    assert not scene.filter.is_sure


def test_a_ring_of_traces_with_its_hands_on_a_is_no_new_deal():
    scene = Scene(played=ORDER, trace=0.3)
    scene.show(ORDER, hands=(0,))
    assert not scene.filter.is_dealt_again


def test_it_is_not_sure_before_it_has_seen_a_frame_or_while_the_hands_are_elsewhere():
    assert not Filter(Position(DIGITS), fitted_tables()).is_sure
    scene = Scene(played=ORDER[:1])
    assert scene.filter.is_sure
    scene.show(ORDER[:1], hands=(1, 5))
    assert not scene.filter.is_sure


@pytest.mark.parametrize(
    ("exposure", "crispness", "is_weighed"), [(0.6, 0.8, True), (0.25, 1, False), (1, 0.55, False)]
)
def test_a_dark_or_blurred_frame_is_not_weighed(exposure, crispness, is_weighed):
    usual = Observation(*np.zeros((5, 1)), exposure=2, crispness=0.5)
    seen = Observation(*np.zeros((5, 1)), 2 * exposure, 0.5 * crispness)
    assert is_legible(seen, usual) == is_weighed


@pytest.mark.slow
def test_any_run_of_missed_moves_is_recovered_or_is_among_the_histories():
    rng, recovered = np.random.default_rng(0), 0
    for _ in range(30):
        digits, order = deal(rng, int(rng.integers(5, 14)))
        seen, done = np.sort(rng.choice(np.arange(2, len(order) + 1), 2, replace=False))
        scene = Scene(tuple(digits), (), rng.uniform(0, 0.3), rng.uniform(0.6, 1))
        for step in range(seen):
            scene.show(order[: step + 1], 0.3)
        scene.seconds += done - seen
        found, end = scene.show(order[:done], 1.5), scene.opening.after(*order[:done])
        runs = scene.filter.histories or [()]
        assert end in [scene.opening.after(*found, *run) for run in runs]
        recovered += scene.opening.after(*found) == end
    assert recovered >= 27


def test_whatever_is_seen_and_whenever_only_legal_moves_are_committed_to():
    rng, moved = np.random.default_rng(0), 0
    for count in (5, 8, 13):
        opening = Position(tuple(deal(rng, count)[0]))
        following = Filter(opening, fitted_tables())
        for _ in range(25):
            ink, hands = rng.random((2, count)) < [[rng.random()], [2 / count]]
            seen = Observation(1.0 * ink, 1.0 * hands, 1.0 * ~ink, *np.zeros((2, count)))
            for seconds in rng.choice([0, 0.1, 1e6], 3).cumsum():
                with np.errstate(divide="raise", invalid="raise"):
                    following.see(seen, float(seconds))
                moved += following.commit()
            assert opening.legal_start(following.moves) == following.moves
    assert moved


@pytest.mark.parametrize("seed", TESTED)
def test_a_recorded_game_that_once_misled_a_tracker_gives_only_true_moves(seed):
    for frames in load(TESTED[seed]):
        following = Filter(Position(frames[0].label.digits), fitted_tables())
        for seconds, label, seen in frames:
            following.see(seen, seconds)
            following.commit()
            assert following.moves == label.played[: len(following.moves)]
        assert following.moves == frames[-1].label.played


def test_fitting_counts_what_the_recordings_show():
    with np.errstate(invalid="ignore"):
        tables = fit(frames for path in TESTED.values() for frames in load(path))
    no_hand, hand = tables.hands[0]
    assert min(no_hand[0], hand[-1]) > 0.95
    assert tables.ink[0, 0] > 0.8 > 0.1 > tables.ink[len(LEVELS) - 1, 0]
    assert 0.3 < tables.rates[0] < 1
    assert [each.shape for each in tables] == [each.shape for each in fitted_tables()]
