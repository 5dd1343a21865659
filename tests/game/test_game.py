"""A game's advice and events, given its history."""

from itertools import pairwise, permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tokivision import BadInputError, solve_digits
from tokivision.api.publish import event_of
from tokivision.game.events import events
from tokivision.game.game import Game
from tokivision.game.rift import Rift
from tokivision.game.verdicts import Asking, Outcome
from tokivision.parse.changes import Change
from tokivision.solver.rules import Position
from tokivision.vision.clock.reading import ClockReading, Ring, SlotReading
from tokivision.vision.doubts import Doubt, Kind
from tokivision.web.stored import Stored

DIGITS = (2, 2, 1, 1, 3, 2)
ORDER = (0, 4, 1, 5, 3, 2)
# Its order is E A I H J F C D G B.
TEN = (2, 4, 1, 3, 4, 3, 5, 2, 1, 4)


def started(digits, hands=None):
    return Game.begin(Position(tuple(digits), hands))


def reading_of(digits, hands=None):
    slots = tuple(SlotReading(digit, 1) for digit in digits)
    return ClockReading(Ring(np.eye(3), len(digits)), slots, hands)


def told(game, *settings):
    """After a tap for each setting."""
    for setting in settings:
        game = game.changed(Change(settings=(setting,)))
    return game


def seen(game, *moves, is_sure=True):
    return game.observe(moves, game.start.position.digits, is_sure=is_sure)


def letters(slots):
    return "".join("ABCDEFGHIJKLM"[slot] for slot in slots)


def names(before, after):
    return [event.name for event in events(before, after, 0)]


def legal(digits, order):
    return all(
        digits[a] in ((a - b) % len(digits), (b - a) % len(digits)) for a, b in pairwise(order)
    )


@st.composite
def played_games(draw, most_slots=7):
    """A clock, and legal moves until none is left."""
    count = draw(st.integers(5, most_slots))
    digits = draw(st.lists(st.integers(1, count // 2), min_size=count, max_size=count))
    played = ()
    while choices := [s for s in range(count) if s not in played and legal(digits, (*played, s))]:
        played += (draw(st.sampled_from(choices)),)
    return tuple(digits), played


@given(played_games())
def test_each_order_given_wins_and_stuck_comes_once_at_the_losing_move(played_game):
    digits, played = played_game
    wins = [order for order in permutations(range(len(digits))) if legal(digits, order)]
    game, is_lost = started(digits), False
    for done in range(len(played) + 1):
        before, game = (game, seen(game, *played[:done])) if done else (None, game)
        first, *rest = events(before, game, done)
        endings = [win[done:] for win in wins if win[:done] == played[:done]]
        assert first.verdict.order in (endings or [None])
        expected = ["cleared"] * (endings == [()]) + ["stuck"] * (not endings and not is_lost)
        assert [event.name for event in rest] == expected
        is_lost = not endings


@given(played_games(13), st.booleans())
def test_the_advice_never_changes_for_a_player_who_follows_it(played_game, shortest):
    digits, played = played_game
    game = told(started(digits).with_shortest(shortest), f"{letters(played[:1])}=cleared")
    for step in range(1, len(game.route)):
        assert game.walk(step).route == game.route


def test_another_winning_line_is_planned_afresh():
    game = started((1, 1, 1, 1, 1))
    assert game.now.order == (0, 4, 3, 2, 1)
    [move] = map(event_of, events(game, seen(game, 2), 1))
    assert move.result.order == (1, 0, 4, 3)
    assert "another order" in move.result.message


def test_without_the_hands_no_order_is_guessed_until_they_are_seen():
    game = started((None, None, 1, 1, 1))
    [clock] = map(event_of, events(None, game, 0))
    assert (clock.result.order, clock.result.winning_next) == (None, (2, 4))
    [hands] = events(game, game.with_hands((1, 4)), 5)
    assert (hands.name, hands.verdict.order) == ("hands", (4, 3, 2))


def test_a_move_that_was_seen_outranks_the_hand_that_the_player_gave():
    game = started((None, None, 1, 1, 1)).changed(Change(hand="c"))
    assert (game.now.order, seen(game, 4).now.order) == ((2, 3, 4), (3, 2))


def test_looking_ahead_goes_to_the_end_and_back_to_the_last_move_that_was_seen():
    game = seen(started(DIGITS), 0)
    for step, left in ((2, ORDER[2:]), (99, ()), (5, ORDER[5:]), (-99, ORDER[1:])):
        game = game.preview(step)
        assert (game.verdict.order, game.now.order) == (left, ORDER[1:])


def test_steps_that_were_only_looked_at_lose_no_game():
    # With a 3 at D, the advised A E B leads nowhere, but other orders win.
    game = told(started(DIGITS).preview(3), "D=3")
    assert (game.at, game.verdict.order) == (0, (2, 1, 5, 3, 0, 4))
    assert told(game, "D=1").at == 3


def test_the_shortest_way_goes_on_from_where_the_player_stands():
    game = started(TEN).walk(3).with_shortest(True)
    assert letters(game.moves) == "EAI"
    assert game.verdict.order == solve_digits(TEN, played="E A I", shortest=True).order


def test_an_earlier_correction_is_kept_under_a_later_one():
    assert told(started(DIGITS), "C=3", "d=3", "D=2").start.position.digits == (2, 2, 3, 2, 3, 2)


def test_a_correction_that_makes_a_move_illegal_is_a_conflict_and_erases_nothing():
    game = told(started(TEN).walk(6), "A=3")
    assert (game.question.about, letters(game.question.slots)) == (Asking.CONFLICT, "I")
    assert (game.verdict.order, letters(game.moves)) == (None, "EAIHJF")
    assert letters(game.answer(0).moves) == "EA"
    assert game.answer(0).undo() == game


def test_a_disc_called_cleared_is_a_move_from_the_step_that_is_shown():
    game = started((4, 4, 4, 1, 3, 4, 2, 3, 4))
    played = told(game.preview(2), f"{letters(game.route[2:3])}=cleared")
    assert [event.removed for event in events(game, played, 0)] == list(game.route[:3])
    assert played.now.order == game.route[3:]


def test_a_disc_that_was_looked_past_and_is_called_cleared_keeps_the_step_that_is_shown():
    game = told(started(TEN).preview(5), "A=cleared")
    assert (game.made, game.at) == (2, 5)


@pytest.mark.parametrize(
    "undo", [Game.undo, lambda game: game.preview(0), lambda game: told(game, "D=1")]
)
def test_a_move_that_was_entered_can_be_taken_back(undo):
    game = started(DIGITS)
    lost = told(game, "D=cleared")
    assert (names(game, lost), lost.last_chance) == (["move", "stuck"], 0)
    assert undo(lost).now == game.now
    assert names(lost, undo(lost)) == ["clock"]


def test_a_disc_cleared_out_of_turn_offers_the_moves_that_explain_it_the_advised_first():
    game = told(started(TEN).walk(3), "F=cleared")
    assert (game.question.about, game.verdict.order) == (Asking.OUT_OF_TURN, None)
    assert list(map(letters, game.question.runs[:3])) == ["HJF", "HF", "JF"]
    assert (game.start.position.digits, game.question.settings) == (TEN, ())
    assert letters(game.answer(0).route) == "EAIHJFCDGB"


@pytest.mark.parametrize("marks", ["FJH", "FHJ", "CFJH"])
def test_discs_may_be_called_cleared_in_any_order(marks):
    game = told(started(TEN).walk(3), *(f"{label}=cleared" for label in marks))
    assert letters(game.moves) == "EAIHJFC"[: 3 + len(marks)]


def test_moves_that_nobody_named_never_lose_the_game():
    for step in range(1, len(TEN)):
        game = started(TEN).walk(step)
        for slot in set(game.verdict.order) - set(game.verdict.position.legal_moves):
            assert told(game, f"{letters([slot])}=cleared").now.outcome is not Outcome.LOST


def test_a_slot_of_a_game_under_way_may_have_been_cleared_before_the_picture():
    true = Position(TEN).after(4, 0, 8)
    game = told(Game.begin(reading_of((2, *true.digits[1:]), true.hands)), "A=cleared")
    game = game.answer(len(game.question.runs))
    assert (game.start.position, letters(game.route)) == (true, "HJFCDGB")


def test_cleared_changes_the_opening_where_the_opening_was_in_doubt():
    true = Position(TEN).after(4, 0, 8)
    doubted = reading_of((2, *true.digits[1:]), true.hands).doubting(0, Doubt(Kind.UNCLEAR))
    for taps in (["A=cleared"], ["A=2", "A=cleared"]):
        assert told(Game.begin(doubted), *taps).start.position == true


def test_the_camera_drops_entered_moves_only_when_it_is_sure_or_sees_others():
    game = started(TEN).walk(3)
    assert letters(seen(game, 4, is_sure=False).moves) == "EAI"
    assert letters(seen(game, 4).moves) == "E"
    assert letters(seen(game, 4, 8, is_sure=False).moves) == "EI"
    assert names(game, seen(game, 4, 8)) == ["clock", "move", "stuck"]
    assert names(game, seen(game, 4, 0, 8)) == []


def test_the_camera_may_take_its_own_moves_back():
    assert letters(seen(seen(started(TEN), 4, 0), 4, is_sure=False).moves) == "E"


def test_a_digit_that_the_camera_has_followed_past_outranks_a_correction():
    game = seen(Game.begin(reading_of(TEN)), 4, 0, 8)
    wrong = told(game, "A=3")
    assert (wrong.now, wrong.refuted, wrong.corrections.digits) == (game.now, (("A", 2),), ())
    assert told(game, "A=3", "A=3").now == told(game, "I=2").now == game.now
    # The last move may have been seen without its hands.
    assert told(game, "I=2", "I=2").corrections.digits == (("I", 2),)


def test_undo_leaves_a_settled_doubt_that_the_camera_has_borne_out():
    doubted = reading_of((3, *TEN[1:])).doubting(0, Doubt(Kind.UNCLEAR))
    game = seen(told(Game.begin(doubted), "A=2"), 4, 0, 8)
    assert game.undo().now == game.now


def test_moves_that_were_followed_with_a_disputed_digit_do_not_prove_it():
    game = seen(told(Game.begin(reading_of((3, *TEN[1:]))), "A=2"), 4, 0, 8)
    assert (game.disputed, game.undo().question.about) == ((("A", 3),), Asking.CONFLICT)


def test_a_loss_that_rests_on_one_changed_digit_is_asked_about():
    game = told(Game.begin(reading_of(TEN)).walk(3), "G=2")
    assert (game.question.about, game.disputed) == (Asking.SHAKY_LOSS, (("G", 5),))
    assert (game.answer(0).now.outcome, game.answer(0).disputed) == (Outcome.LOST, ())


def test_a_loss_that_rests_on_a_weakly_read_digit_is_asked_about():
    rift, reading = Rift(), reading_of(DIGITS).with_slot(5, SlotReading(2, 0.96))
    rift.begin(game := Game.begin(reading), reading.ring)
    # Starting at B loses, but would win with a 1 at F.
    found = rift.update(game := seen(game, 1)) + rift.update(game := seen(game, 1, 5))
    assert [event.name for event in found] == ["move", "unsure", "move"]
    assert [event.name for event in rift.update(game.answer(0))] == ["clock", "stuck"]
    # After B and D, no digit at F would help.
    assert names(seen(game, 1), seen(game, 1, 3)) == ["move", "stuck"]


def test_several_histories_are_asked_about_only_if_their_advice_differs():
    game = seen(started(TEN), 4, 0, 8).waver(((7, 9), (9,)))
    assert (game.question.about, game.verdict.order) == (Asking.MISSED_MOVES, None)
    assert letters(game.answer(0).verdict.order) == "FCDGB"
    assert seen(game, 4, 0, 8).verdict.order[0] == 7
    assert seen(started(TEN), 4, 8).waver(((), (7,))).now.outcome is Outcome.LOST


def test_another_number_of_slots_can_be_undone():
    game = Game.begin(reading_of(TEN)).walk(3)
    recounted = seen(game.recount(reading_of(DIGITS)), 0)
    assert (recounted.route, recounted.undo()) == (ORDER, game)


def test_a_digit_out_of_range_is_refused_at_once():
    with pytest.raises(BadInputError, match="values up to 5"):
        told(seen(Game.begin(reading_of(TEN)), 4, 0), "E=6")


def test_stepping_to_and_fro_for_ever_keeps_the_stored_game_short():
    game, steps = told(started(TEN), "G=5"), np.random.default_rng(1).integers(0, 11, 600).tolist()
    for step in steps:
        game = game.walk(step)
        assert letters(game.moves) == "EAIHJFCDGB"[:step]
    for _ in range(20):
        game = game.recount(reading_of(TEN)).walk(2)
        assert len(Stored(game).to_text()) < 10_000
