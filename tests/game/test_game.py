"""A game's events given its moves, and its moves given what is seen."""

from itertools import pairwise, permutations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tokivision import solve_digits
from tokivision.api.publish import event_of
from tokivision.game.game import Game, events
from tokivision.game.verdicts import Outcome
from tokivision.parse.corrections import Corrections
from tokivision.solver.clock import first_order
from tokivision.solver.rules import Position
from tokivision.web.stored import Stored

DIGITS = (2, 2, 1, 1, 3, 2)
ORDER = (0, 4, 1, 5, 3, 2)


def started(digits):
    return Game.begin(Position(tuple(digits)))


def told(game, slot, digit):
    return game.tell(Corrections((("ABCDEFGHIJKLM"[slot], digit),)))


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
        before, game = (game, game.observe(played[done - 1])) if done else (None, game)
        first, *rest = events(before, game, done)
        endings = [win[done:] for win in wins if win[:done] == played[:done]]
        assert first.verdict.order in (endings or [None])
        expected = ["cleared"] * (endings == [()]) + ["stuck"] * (not endings and not is_lost)
        assert [event.name for event in rest] == expected
        is_lost = not endings


def test_another_winning_line_is_planned_afresh():
    game = started((1, 1, 1, 1, 1))
    assert game.now.order == (0, 4, 3, 2, 1)
    [move] = map(event_of, events(game, game.observe(2), 1))
    assert move.result.order == (1, 0, 4, 3)
    assert "another order" in move.result.message


def test_without_the_hands_no_order_is_guessed_until_they_are_seen():
    game = started((None, None, 1, 1, 1))
    [clock] = map(event_of, events(None, game, 0))
    assert (clock.result.order, clock.result.winning_next) == (None, (2, 4))
    [hands] = events(game, game.with_hands((1, 4)), 5)
    assert (hands.name, hands.verdict.order) == ("hands", (4, 3, 2))


def test_looking_ahead_goes_to_the_end_and_back_to_the_last_move_that_was_seen():
    game = started(DIGITS).observe(0)
    for step, left in ((2, ORDER[2:]), (99, ()), (5, ORDER[5:]), (-99, ORDER[1:])):
        game = game.look(step)
        assert (game.verdict.order, game.now.order) == (left, ORDER[1:])


def test_the_shortest_way_goes_on_from_where_the_player_stands():
    digits = (2, 4, 1, 3, 4, 3, 5, 2, 1, 4)
    game = started(digits).walk(3).with_shortest(True)
    assert game.route[:3] == (4, 0, 8)
    assert game.verdict.order == solve_digits(digits, played="E A I", shortest=True).order


def test_the_moves_made_outlast_a_correction_for_as_long_as_they_are_legal():
    game = started(DIGITS).walk(3)
    assert told(game, 2, 3).route[: told(game, 2, 3).at] == ORDER[:3]
    # With a 1 at E, B was no legal move.
    assert told(game, 4, 1).at == 2


def test_an_earlier_correction_is_kept_under_a_later_one():
    assert told(told(started(DIGITS), 2, 3), 3, 2).start.position.digits == (2, 2, 3, 2, 3, 2)


def test_a_disc_called_cleared_is_a_move_from_the_step_that_is_shown():
    game = started((4, 4, 4, 1, 3, 4, 2, 3, 4))
    ahead = game.look(2)
    played = told(ahead, ahead.verdict.order[0], None)
    assert [event.removed for event in events(game, played, 0)] == list(game.route[:3])
    assert played.now.order == game.route[3:]


@pytest.mark.parametrize("undo", [lambda game: game.look(0), lambda game: told(game, 3, 1)])
def test_a_move_that_was_entered_can_be_taken_back(undo):
    game = started(DIGITS)
    lost = told(game, 3, None)
    assert [event.name for event in events(game, lost, 0)] == ["move", "stuck"]
    assert undo(lost).now == game.now
    assert [event.name for event in events(lost, undo(lost), 0)] == ["clock"]


def test_steps_that_were_only_looked_at_lose_no_game():
    # With a 3 at D, the advised A E B leads nowhere, but other orders win.
    game = told(started(DIGITS).look(3), 3, 3)
    assert (game.at, game.verdict.order) == (0, (2, 1, 5, 3, 0, 4))


ACTIONS = st.tuples(
    st.sampled_from(["look", "walk", "observe", "clear", "digit", "shortest", "store"]),
    st.integers(0, 12),
    st.integers(1, 4),
)


@settings(max_examples=200)
@given(played_games(9), st.lists(ACTIONS, max_size=12))
def test_whatever_the_player_does_the_advice_is_true(played_game, actions):
    game = started(played_game[0])
    for action, number, digit in actions:
        slot, legal_moves = number % len(played_game[0]), game.now.position.legal_moves
        if action == "observe" and legal_moves:
            game = game.observe(legal_moves[number % len(legal_moves)])
        elif action in ("look", "walk"):
            game = getattr(game, action)(number)
        elif action in ("clear", "digit"):
            game = told(game, slot, digit if action == "digit" else None)
        elif action == "shortest":
            game = game.with_shortest(not game.shortest)
        elif action == "store":
            stored = Stored.from_text(Stored(game).to_text()).game
            assert stored.verdict == game.verdict
            game = stored

        position, order = game.start.position.after(*game.route[: game.at]), game.verdict.order
        assert game.seen <= game.made <= game.at
        assert game.verdict.position == position
        if order is not None:
            assert position.legal_start(order) == order
            assert position.after(*order).is_won
        if game.verdict.outcome is Outcome.LOST:
            made = game.now.position
            assert first_order(made.digits, made.hands) is None
