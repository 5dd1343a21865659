"""From a reading to a verdict, and that verdict in each front end's words. No picture is read."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from plain_clock import plain_orders

from tokivision import solve_digits
from tokivision.api.publish import event_of, result_of
from tokivision.game.clock import decide_digits, decide_position
from tokivision.game.game import Game
from tokivision.game.reading import decide_reading
from tokivision.game.verdicts import GameEvent, Outcome
from tokivision.parse.corrections import Corrections
from tokivision.solver.rules import Position
from tokivision.text.audience import Audience
from tokivision.vision.clock.reading import ClockReading, Ring, SlotReading
from tokivision.vision.doubts import Doubt, Kind

WINNABLE, UNWINNABLE = (2, 2, 1, 1, 3, 2), (2, 2, 2, 2, 2, 2)
AS_READ = Corrections(as_read=True)


def reading_of(digits, **changes):
    slots = tuple(SlotReading(digit, 1) for digit in digits)
    return ClockReading(Ring(np.eye(3), len(digits)), slots, **changes)


def doubted(digits, slot, kind=Kind.UNCLEAR):
    return reading_of(digits).doubting(slot, Doubt(kind, (digits[slot],)))


def test_it_takes_more_to_say_retry_than_to_give_an_order():
    fairly_sure = SlotReading(2, 0.95)
    assert decide_reading(reading_of(WINNABLE).with_slot(1, fairly_sure)).outcome is Outcome.WINS
    assert decide_reading(reading_of(UNWINNABLE)).outcome is Outcome.LOST
    verdict = decide_reading(reading_of(UNWINNABLE).with_slot(1, fairly_sure))
    assert (verdict.outcome, verdict.doubtful) == (Outcome.IN_DOUBT, (1,))


def test_a_digit_that_the_player_gave_is_not_doubted():
    reading = doubted(UNWINNABLE, 1)
    assert decide_reading(reading, Corrections((("b", 2),))).outcome is Outcome.LOST


@pytest.mark.parametrize(
    ("digits", "winners", "picture_status"),
    [((None, None, 3, 2, 1, 3), 1, "solved"), ((None, None, 1, 1, 1), 2, "unsure")],
)
def test_unknown_hands_have_one_rule_and_keep_their_statuses(digits, winners, picture_status):
    seen, followed = decide_reading(reading_of(digits)), decide_position(Position(digits))
    assert replace(seen, reading=None) == followed == decide_digits(digits)
    assert len(seen.winning_next) == winners

    order = plain_orders(digits)[0]
    picture = result_of(seen, Audience.COMMAND)
    event = event_of(GameEvent("clock", 0, followed)).result
    assert picture.order == event.order == (order if winners == 1 else None)
    assert (picture.status, event.status) == (picture_status, "solved")
    assert (solve_digits(digits).status, solve_digits(digits).order) == ("solved", order)


def test_the_player_can_say_where_a_hand_is():
    reading = reading_of((None, None, 1, 1, 1))
    assert decide_reading(reading).choices == (2, 4)
    assert decide_reading(reading, Corrections(hand="E")).order == (4, 3, 2)


def test_as_read_takes_the_guesses_and_says_so():
    reading = doubted(WINNABLE, 4)
    assert decide_reading(reading).outcome is Outcome.IN_DOUBT
    result = result_of(decide_reading(reading, AS_READ), Audience.COMMAND)
    assert (result.order, result.guessed) == (solve_digits(WINNABLE).order, (4,))
    assert "Guessed: E=3." in result.message


def test_as_read_leaves_a_slot_with_no_guess_in_doubt():
    reading = doubted(WINNABLE, 4).with_slot(2, SlotReading(None, 0, Doubt(Kind.COVERED)))
    verdict = decide_reading(reading, AS_READ)
    assert (verdict.outcome, verdict.doubtful, verdict.guessed) == (Outcome.IN_DOUBT, (2,), (4,))


@pytest.mark.parametrize("digits", [UNWINNABLE, (2, 5, 1, 1, 3, 2)], ids=["lost", "too large"])
def test_as_read_never_says_retry_or_takes_an_impossible_digit(digits):
    assert decide_reading(doubted(digits, 1), AS_READ).outcome is Outcome.IN_DOUBT


# These are said of a whole picture. test_phone.py and test_two_clocks.py have their words.
FLAWS = {Kind.TOO_BRIGHT, Kind.TOO_SMALL, Kind.BLURRED, Kind.SEVERAL_CLOCKS}


@pytest.mark.parametrize("kind", sorted({*Kind} - FLAWS))
def test_each_doubt_is_worded_with_its_audience_s_remedy(kind):
    verdict = decide_reading(doubted(WINNABLE, 4, kind))
    command, python, page = (result_of(verdict, audience).message for audience in Audience)
    cause = ". The clock is cut off: get the whole clock in view." if kind is Kind.CUT_OFF else ":"
    assert command.startswith(f"Unsure about slot E{cause} E ")
    assert "--set E=3" in command
    assert 'corrections={"E": 3}' in python
    assert "--" not in python + page
    assert "=" not in page


def test_a_doubtful_count_is_worded_with_its_audience_s_remedy():
    verdict = decide_reading(reading_of(WINNABLE, rival_counts=(12,)))
    assert "--count 6" in result_of(verdict, Audience.COMMAND).message
    assert "count=6" in result_of(verdict, Audience.PYTHON).message


def test_a_doubtful_top_gives_no_order():
    result = result_of(decide_reading(reading_of(WINNABLE, top_in_doubt=True)), Audience.COMMAND)
    assert (result.status, result.order) == ("unsure", None)


@given(st.integers(0, 10))
def test_stepping_agrees_with_playing(steps):
    digits = (2, 3, 5, 4, 2, 2, 4, 1, 3, 2)
    start = solve_digits(digits)
    stepped = Game.begin(Position(digits)).walk(steps).verdict
    played = solve_digits(digits, played=start.labels[:steps])
    assert (stepped.order, stepped.position.digits) == (played.order, played.digits)
    assert stepped.previous == (start.order[steps - 1] if steps else None)
