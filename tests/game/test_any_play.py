"""A true game against a player who taps at random, and a camera that comes and goes.

Most seeds use a stand-in for the tracker, which draws no pixels. A few use the real one.
"""

import random
from functools import cache

import cv2
import numpy as np
import pytest

from samples.looks import LOOKS
from samples.stage import Stage
from tokivision.game import follow
from tokivision.game.follow import Follower
from tokivision.game.verdicts import Asking
from tokivision.parse.changes import Change
from tokivision.solver.clock import first_order, winning_next
from tokivision.solver.rules import Position
from tokivision.text.history import history_notes
from tokivision.vision.clock.reading import ClockReading, Ring, SlotReading
from tokivision.vision.clock.video.track import Locked, Moved
from tokivision.web.stored import Stored

LETTERS = "ABCDEFGHIJKLM"
RATE = 6
SIZE = (640, 360)
BLACK = np.zeros((*SIZE[::-1], 3), np.uint8)


class StandInTracker:
    """It keeps to Tracker's docstrings. A frame is the true moves, or None for a black one."""

    newcomer = None

    def __init__(self, digits, chance):
        self.reading = ClockReading(
            Ring(np.eye(3), len(digits)), tuple(SlotReading(digit, 1) for digit in digits)
        )
        self.chance, self.digits, self.reported, self.late = chance, None, (), 0
        self.ring = self.whereabouts = None
        self.is_sure = self.saw_sharply = False
        self.histories = ()

    def is_due(self, seconds):
        return True

    def correct(self, digits):
        self.digits, self.is_sure = digits, False

    def feed(self, moves, seconds):
        self.ring = self.whereabouts = None if moves is None else self.reading.ring
        self.is_sure, self.saw_sharply, self.histories = False, moves is not None, ()
        if not self.digits:
            self.digits = self.reading.digits
            return Locked(self.reading)
        if moves is None or any(self.digits[slot] != self.reading.digits[slot] for slot in moves):
            self.ring = None
            return None
        further = moves[len(self.reported) :]
        self.late += bool(further)
        # Some missed moves cannot be told from fewer, until the next is made.
        if len(further) > 1 and random.Random(str(moves)).random() < 0.4:
            self.histories = (further[:-1], further)
        if self.histories or (further and self.late < self.chance.randint(1, 5)):
            return None
        self.reported, self.late, self.is_sure = moves, 0, True
        return Moved(further) if further else None


def shown(game):
    """All that the player is told."""
    return game.verdict, game.route, game.at, game.made, game.question, game.corrections


class Sitting:
    def __init__(self, seed, most_slots):
        self.chance = chance = random.Random(seed)
        count, self.digits = chance.randint(5, most_slots), ()
        while not (self.digits and first_order(self.digits)):
            self.digits = tuple(chance.randint(1, count // 2) for _ in range(count))
        self.moves, self.witnessed, self.frame, self.in_view = (), (), 0, True
        self.wrong_digits = set()

    @property
    def truth(self):
        return Position(self.digits).after(*self.moves)

    def play(self, picture_of):
        self.picture_of, self.follower = picture_of, Follower()
        self.watch()
        actions = {
            self.move: 5,
            self.watch: 3,
            self.wait: 2,
            self.look_away: 2,
            self.tap_cleared: 4,
            self.tap_digit: 2,
            self.tap_step: 3,
            self.tap_answer: 2,
            self.undo: 2,
            self.switch: 1,
            self.reload: 1,
        }
        while self.truth.legal_moves:
            self.chance.choices([*actions], [*actions.values()])[0]()
            self.check_advice(self.follower.game)
        self.watch()

    def check_advice(self, game):
        order = game.verdict.order or ()
        assert not {*order} & {*self.witnessed, *game.moves, *game.account.marks}
        assert game.verdict.position.legal_start(order) == order
        assert not order or game.verdict.position.after(*order).is_won

    def wait(self, frames=2):
        for _ in range(frames):
            self.frame += 1
            picture = self.picture_of(self.moves if self.in_view else None)
            self.follower.see(picture, self.frame, self.frame / RATE)

    def move(self):
        legal, winning = self.truth.legal_moves, winning_next(self.truth.digits, self.truth.hands)
        self.moves += (
            self.chance.choice(winning if self.chance.random() < 0.9 and winning else legal),
        )
        self.wait(3)

    def look_away(self):
        self.in_view = False
        self.wait(4)

    def watch(self):
        """Within two seconds the advice is right, or it says that it is unsure."""
        self.in_view = True
        self.wait(2 * RATE)
        game, truth = self.follower.game, self.truth
        if game.question or "Unsure" in history_notes(game):
            return
        if (order := game.verdict.order) is None:
            assert first_order(truth.digits, truth.hands) is None
        else:
            assert truth.legal_start(order) == order
            assert truth.after(*order).is_won
            self.witnessed = self.moves[: game.seen]

    def tap(self, change):
        """Undo gives the game back. The tap is then made again."""
        before = self.follower.game
        self.follower.change(change)
        if self.follower.game != before:
            self.check_advice(self.follower.game)
            self.follower.change(Change(undo=True))
            assert shown(self.follower.game) == shown(before)
            self.follower.change(change)
        return self.follower.game

    def tap_cleared(self):
        slot = self.chance.randrange(len(self.digits))
        game = self.tap(Change(settings=(f"{LETTERS[slot]}=cleared",)))
        assert slot not in (game.verdict.order or ()) or slot in game.account.overruled

    def tap_digit(self):
        slot = self.chance.randrange(len(self.digits))
        digit = self.chance.choice(
            [self.digits[slot], self.chance.randint(1, len(self.digits) // 2)]
        )
        # A player who gives one wrong digit twice is believed.
        if (slot, digit) not in self.wrong_digits:
            self.tap(Change(settings=(f"{LETTERS[slot]}={digit}",)))
        if digit != self.digits[slot]:
            self.wrong_digits.add((slot, digit))

    def tap_step(self):
        jump = Change(at=self.chance.randint(0, len(self.digits)))
        self.tap(self.chance.choice([Change(steps=1), Change(steps=-1), jump]))

    def tap_answer(self):
        """Where the camera cannot tell, the player is believed, and so tells the truth."""
        game = self.follower.game
        if not (question := game.question) or not question.runs:
            return
        if question.about is not Asking.MISSED_MOVES:
            self.tap(Change(answer=self.chance.randrange(len(question.runs))))
        elif (run := self.moves[question.step :]) in question.runs:
            self.tap(Change(answer=question.runs.index(run)))

    def undo(self):
        self.follower.change(Change(undo=True))

    def switch(self):
        before = self.follower.game.without_previews()
        self.follower.change(Change(shortest=not before.shortest))
        assert self.follower.game.now.position == before.now.position

    def reload(self):
        """The page comes back at the moves that were made, and Undo still works there."""
        game = self.follower.game.without_previews()
        assert shown(Stored.from_text(Stored(game).to_text()).game)[1:] == shown(game)[1:]
        typed = Stored.from_text(Stored(self.follower.game.without_camera()).to_text()).game
        self.check_advice(typed)
        for one, other in ((typed, game), (typed.undo(), game.undo())):
            # Without the camera, nothing disputes the moves that the player chose.
            if not (other.question and other.question.about is Asking.MISSED_MOVES):
                assert (one.moves, one.now.order) == (other.moves, other.now.order)


def play_with_a_stand_in(seed, monkeypatch):
    sitting = Sitting(seed, 13)
    monkeypatch.setattr(follow, "Tracker", lambda _: StandInTracker(sitting.digits, sitting.chance))
    sitting.play(lambda moves: moves)


def play_with_the_tracker(seed):
    sitting = Sitting(seed, 9)
    look = LOOKS[sitting.chance.choice(["plain", "rimless", "dim", "faded"])]
    stage = Stage(np.random.default_rng(seed), sitting.digits, SIZE, look)
    cv2.setNumThreads(1)
    sitting.play(cache(lambda moves: BLACK if moves is None else stage.frame(moves)))


@pytest.mark.parametrize("seed", range(40))
def test_the_advice_is_true_whatever_the_player_does(seed, monkeypatch):
    play_with_a_stand_in(seed, monkeypatch)


@pytest.mark.slow
@pytest.mark.parametrize("seed", [*range(3), 8, 28, 98, 152, 209])
def test_the_advice_is_true_with_the_real_tracker(seed):
    play_with_the_tracker(seed)
