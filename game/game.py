"""A clock game in progress. A still, a typed clock, the camera and `watch` all hold this value.

It stores the opening and what has been said since. All else is computed from those.
docs/maintainers/history.md has the rules.
"""

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache, reduce
from typing import TYPE_CHECKING, NamedTuple, Self

from ..parse.changes import Change
from ..parse.corrections import NO_CORRECTIONS, Corrections, Setting
from ..parse.labels import find_slot, slot_labels
from ..solver.clock import Order
from ..solver.rules import Position
from .clock import ClockOptions, decide_typed
from .history import (
    Account,
    Chose,
    Corrected,
    Entered,
    Entry,
    PlayersEntry,
    Previewed,
    Recounted,
    Seen,
    SeenHands,
    Unfollowed,
    Wavered,
    begins_with,
    by_reading,
    shared_start,
    shortened,
)
from .questions import explanations, only_explanation, shaky_slots
from .verdicts import Asking, ClockVerdict, Outcome, Question

if TYPE_CHECKING:
    from ..vision.clock.reading import ClockReading

# A question offers at most this many answers, which fit on a phone.
MOST_ANSWERS = 4


class _Standing(NamedTuple):
    moves: Order
    question: Question | None = None


@dataclass(frozen=True)
class Game:
    """Make one with `begin`. Each method gives a new game.

    `seen`, `made` and `at` are places along the route, and `seen <= made <= at`.
    """

    opening: "Position | ClockReading"
    """The clock as it was typed or first read."""
    entries: tuple[Entry, ...] = ()
    shortest: bool = False
    counts: tuple[int, ...] = ()
    """The numbers of slots that the player was offered, and may choose from again."""
    labels: str | None = None
    """As for --labels."""

    @classmethod
    def begin(
        cls,
        opening: "Position | ClockReading",
        corrections: Corrections = NO_CORRECTIONS,
        *,
        shortest: bool = False,
        counts: tuple[int, ...] = (),
        labels: str | None = None,
    ) -> Self:
        if not isinstance(opening, Position) and opening.rival_counts:
            counts = tuple(opening.possible_counts)
        game = cls(opening, (), shortest, counts, labels)
        return game._checked() if corrections == NO_CORRECTIONS else game.correct(corrections)

    # The opening

    @cached_property
    def account(self) -> Account:
        return reduce(Account.after, self.entries, Account(self.opening))

    @cached_property
    def corrections(self) -> Corrections:
        """Those that are in force: what the player told, except where the camera saw otherwise."""
        account, read = self.account, self._digits_beyond_doubt
        told, digits = account.told, dict(account.told.digits)
        for label, digit in account.proved:
            if digits.get(label, read.get(label)) != digit:
                digits[label] = digit
                if read.get(label) == digit:
                    del digits[label]
        is_hand_wrong = account.seen and self._labels[account.seen[0]] != told.hand
        return replace(
            told, digits=tuple(digits.items()), hand=None if is_hand_wrong else told.hand
        )

    @cached_property
    def start(self) -> ClockVerdict:
        """The verdict on the corrected opening."""
        return self._opening_with(self.corrections)

    @property
    def in_doubt(self) -> bool:
        return self.start.outcome is Outcome.IN_DOUBT

    @property
    def refuted(self) -> tuple[Setting, ...]:
        """Each disc whose correction the camera's moves disprove, with the digit that it had."""
        told = dict(self.account.told.digits)
        return tuple(each for each in self.account.proved if told.get(*each) != each[1])

    @cached_property
    def disputed(self) -> tuple[Setting, ...]:
        """Each disc that was beyond doubt and was corrected only once, with its first digit."""
        settled = dict(self.account.repeated)
        read = self._digits_beyond_doubt
        return tuple(
            (label, read[label])
            for label, digit in self.corrections.digits
            if label not in settled and digit and read.get(label) not in (None, digit)
        )

    # The moves

    @property
    def moves(self) -> Order:
        """Those that were made."""
        return self._standing.moves

    @property
    def question(self) -> Question | None:
        """What the player must settle before there is any advice."""
        return self._standing.question

    @cached_property
    def route(self) -> Order:
        """The moves, the steps that were looked ahead through, and then the advice."""
        return self._shown + (self.verdict.order or ())

    @property
    def seen(self) -> int:
        """How many moves a camera saw. They cannot be taken back."""
        return len(self.account.seen)

    @property
    def made(self) -> int:
        """Those, and the moves that the player entered."""
        return len(self.moves)

    @property
    def at(self) -> int:
        """The step that is shown. Beyond `made`, the player is looking ahead."""
        return len(self._shown)

    @property
    def is_won(self) -> bool:
        return self.now.order == ()

    @property
    def last_chance(self) -> int | None:
        """In a lost game, the latest step that the player can go back to and still win from."""
        if self.now.outcome is not Outcome.LOST:
            return None
        earlier = reversed(range(self.seen, self.made))
        return next((step for step in earlier if self.verdict_at(step).orders), None)

    # The advice

    @cached_property
    def now(self) -> ClockVerdict:
        """The verdict after the moves that were made."""
        if not self.question:
            return self._after(self.moves)
        gone = (*self.moves, *self.account.marks)
        digits = enumerate(self.start.position.digits)
        return ClockVerdict(
            outcome=Outcome.MOVES_IN_DOUBT,
            position=Position(tuple(None if slot in gone else digit for slot, digit in digits)),
            labels=self.start.labels,
            reading=self.start.reading,
            question=self.question,
        )

    @cached_property
    def verdict(self) -> ClockVerdict:
        """The verdict to show."""
        return self.now if self.at == self.made else self._after(self._shown)

    def verdict_at(self, step: int) -> ClockVerdict:
        return self.now if self.question else self._after(self.route[:step])

    # What the camera says

    def observe(self, moves: Order, digits: tuple[int | None, ...], *, is_sure: bool) -> Self:
        """`moves` are all that were seen, in a clock that was followed with these digits."""
        proofs = tuple(self._proof(self._labels[slot], digits[slot]) for slot in moves)
        entry = Seen(moves, proofs, is_sure)
        if self.account.after(entry) == self.account:
            return self
        if not is_sure or moves == self.account.seen:
            return self._with(entry)
        # The camera has gone past every move that was entered, so Undo has no use for them.
        earlier, current = by_reading(self.entries)
        kept = (each for each in current if not isinstance(each, Entered | Chose | Wavered))
        return replace(self, entries=(*earlier, *kept, entry))

    def _proof(self, label: str, digit: int | None) -> Setting:
        """A tracker that was given a wrong digit may find moves to suit it. Those prove nothing."""
        is_as_read = self._digits_beyond_doubt.get(label, digit) == digit
        return label, digit if is_as_read or (label, digit) in self.account.repeated else None

    def waver(self, runs: tuple[Order, ...]) -> Self:
        """Any of these runs may follow the moves that were seen. With none, it cannot tell now."""
        account = self.account
        rivals = tuple(account.seen + run for run in runs)
        # The order of the answers must not change under the player's finger.
        if not runs or {*rivals} == {*account.rivals}:
            rivals = account.rivals
        entry = Wavered(rivals, is_in_view=bool(runs))
        return self if account.after(entry) == account else self._with(entry)

    def with_hands(self, hands: tuple[int, ...]) -> Self:
        return self._with(SeenHands(hands))

    def without_camera(self) -> Self:
        """As a typed game, at the moves that were made. Its doubts must have been settled."""
        _, entries = by_reading(self.without_previews().entries)
        # A corrected disc starts with the digit that was read, so that Undo still brings that back.
        start, read, told = self.start.position, self._digits_beyond_doubt, self.account.told
        corrected = dict((*told.digits, *self.corrections.digits))
        digits = tuple(
            read.get(label, digit) if label in corrected else digit
            for label, digit in zip(self._labels, start.digits, strict=True)
        )
        opening = Position(digits, None if self.corrections.hand else start.hands)
        return replace(self, opening=opening, entries=(*entries, Unfollowed()), counts=())

    # What the player says

    def changed(self, change: Change) -> Self:
        """Do all that a change asks, but for its steps and its number of slots."""
        game = self if change.shortest is None else self.with_shortest(change.shortest)
        if change.undo:
            game = game.undo()
        if change.answer is not None:
            game = game.answer(change.answer)
        told = replace(change.corrections, count=None)
        return game if told == NO_CORRECTIONS else game.tell(told)

    def with_shortest(self, shortest: bool) -> Self:
        return self if shortest == self.shortest else replace(self, shortest=shortest)

    def walk(self, step: int) -> Self:
        """Go to this step of the route, and take the moves up to it as made."""
        moves = self.route[: max(step, self.seen)]
        if self.in_doubt or self.question or moves == self.moves == self._shown:
            return self
        return self._entering(moves)

    def preview(self, step: int) -> Self:
        """Show this step of the route. Looking back past a move that was entered takes it back."""
        moves = self.route[: max(step, self.seen)]
        if len(moves) < self.made:
            return self.walk(step)
        return self if self.question or moves == self._shown else self._with(Previewed(moves))

    def without_previews(self) -> Self:
        kept = tuple(each for each in self.entries if not isinstance(each, Previewed))
        return self if len(kept) == len(self.entries) else replace(self, entries=kept)

    def tell(self, told: Corrections) -> Self:
        """Take the player's word on discs. Once the opening is settled, "cleared" means a move."""
        if self.in_doubt or all(digit for _, digit in told.digits):
            return self.correct(told)
        game = self.correct(Corrections(hand=told.hand)) if told.hand is not None else self
        for label, digit in told.digits:
            setting = Corrections(((label, digit),))
            is_move = not (digit or game.in_doubt)
            game = (
                game._marking(find_slot(label, self._labels)) if is_move else game.correct(setting)
            )
        return game

    def correct(self, given: Corrections) -> Self:
        """Change the opening. A digit for a disc that was just called cleared takes that back."""
        slots = {find_slot(label, self._labels): digit for label, digit in given.digits}
        digits = tuple((self._labels[slot], digit) for slot, digit in slots.items())
        unmarked = (slot for slot, digit in slots.items() if self._is_unmarked_by(slot, digit))
        entry = Corrected(replace(given, digits=digits), next(unmarked, None))
        # A digit that is out of range is refused, even where the camera would overrule it.
        self._opening_with(self.corrections.then(entry.corrections))
        return self._with(entry)

    def recount(self, reading: "ClockReading") -> Self:
        return self._with(Recounted(reading))._checked()

    def answer(self, number: int) -> Self:
        """Choose an answer to the question: one of its runs or, after those, its correction."""
        if not (question := self.question):
            return self
        if 0 <= number < len(question.runs):
            moves = self.moves[: question.step] + question.runs[number]
            is_a_rival = question.about is Asking.MISSED_MOVES
            return self._with(Chose(moves)) if is_a_rival else self._entering(moves)
        if number == len(question.runs) and question.settings:
            return self.correct(Corrections(question.settings))
        return self

    @property
    def last_entry(self) -> PlayersEntry | None:
        """The player's, which is what `undo` removes."""
        return next((each for each in self.entries[::-1] if isinstance(each, PlayersEntry)), None)

    def undo(self) -> Self:
        if not (last := self.last_entry):
            return self
        place = max(place for place, each in enumerate(self.entries) if each is last)
        # What the camera saw of one reading says nothing about another.
        later = () if isinstance(last, Recounted) else self.entries[place + 1 :]
        return replace(self, entries=self.entries[:place] + later)

    def _with(self, entry: Entry) -> Self:
        return replace(self, entries=shortened((*self.entries, entry)))

    def _checked(self) -> Self:
        """Raises a BadInputError now, if the opening cannot be decided."""
        self._opening_with(self.corrections)
        return self

    def _entering(self, moves: Order, mark: int | None = None) -> Self:
        kept = shared_start(self.account.moves, moves)
        return self._with(Entered(kept, moves[kept:], mark))

    def _marking(self, slot: int) -> Self:
        """The disc is judged from the step that is shown."""
        firm, shown = self.account.moves, self._shown
        if self.start.position.digits[slot] is None:
            return self.correct(Corrections(((self._labels[slot], None),)))
        if slot in self.moves:
            return self._entering(firm, slot)
        if slot in shown:
            return self._entering(shown[: shown.index(slot) + 1], slot)
        if self._may_follow(shown, slot):
            return self._entering((*shown, slot), slot)
        if not shown and self._labels[slot] not in self._digits_beyond_doubt:
            return self.correct(Corrections(((self._labels[slot], None),)))
        return self._entering(shown if self.at > self.made else firm, slot)

    def _may_follow(self, moves: Order, slot: int) -> bool:
        return {*self.account.marks} <= {*moves} and self._is_legal((*moves, slot))

    def _is_unmarked_by(self, slot: int, digit: int | None) -> bool:
        if slot == self.account.marked_last:
            return digit == self.start.position.digits[slot]
        return slot in self.account.marks

    # Holding the account against the rules

    @cached_property
    def _standing(self) -> _Standing:
        moves, marks = self.account.moves, self.account.marks
        if self.in_doubt:
            return _Standing(moves)
        if not self._is_legal(moves):
            return _Standing(moves, self._on_conflict(moves))
        if question := self._on_missed_moves():
            return _Standing(moves, question)
        if marks:
            return self._explaining(moves, marks)
        return _Standing(moves, self._on_shaky_loss(moves))

    def _on_conflict(self, moves: Order) -> Question:
        step = len(self.start.position.legal_start(moves))
        going_back = ((),) if step >= self.seen else ()
        number = self.start.position.steps_done + step + 1
        return Question(Asking.CONFLICT, (moves[step],), step, going_back, step_number=number)

    def _on_missed_moves(self) -> Question | None:
        rivals = list(filter(self._is_legal, self.account.open_rivals))
        verdicts = map(self._after, (*rivals, self.account.moves))
        if not rivals or len({(each.outcome, each.order) for each in verdicts}) == 1:
            return None
        runs = tuple(rival[self.seen :] for rival in rivals[:MOST_ANSWERS])
        return Question(Asking.MISSED_MOVES, (), self.seen, runs)

    def _explaining(self, moves: Order, marks: tuple[int, ...]) -> _Standing:
        """Moves that nobody named are taken as made only if there is no other way, and they win."""
        start = self.start.position
        runs = explanations(start.after(*moves), marks)
        if (run := only_explanation(runs, marks)) and self._after(moves + run).orders:
            return _Standing(moves + run)
        # The player has most likely followed the advice.
        advice = self._after(moves).order or ()
        runs.sort(key=lambda run: not begins_with(advice, run))
        was_under_way = start.steps_done or start.hands
        misread = ((self._labels[marks[0]], None),) if was_under_way and len(marks) == 1 else ()
        offered = tuple(runs[: MOST_ANSWERS - len(misread)])
        return _Standing(moves, Question(Asking.OUT_OF_TURN, marks, len(moves), offered, misread))

    def _on_shaky_loss(self, moves: Order) -> Question | None:
        """Retry costs the attempt, so it is not said on a digit that may be wrong."""
        if self._after(moves).outcome is not Outcome.LOST:
            return None
        disputed = {self._labels.index(label): digit for label, digit in self.disputed}
        slots = shaky_slots(self.start, moves, disputed)
        again = tuple((self._labels[slot], self.start.position.digits[slot]) for slot in slots)
        return Question(Asking.SHAKY_LOSS, slots, len(moves), (), again) if slots else None

    @cached_property
    def _shown(self) -> Order:
        """Steps that were only looked at give way to a correction, and lose no game."""
        ahead = self.account.previewed
        if self.in_doubt or self.question or not begins_with(ahead, self.moves):
            return self.moves
        return ahead if self._is_legal(ahead) and self._after(ahead).orders else self.moves

    def _is_legal(self, moves: Order) -> bool:
        return self.start.position.legal_start(moves) == moves

    def _after(self, moves: Order) -> ClockVerdict:
        start = self.start
        if self.in_doubt or not moves:
            return start
        position = start.position.after(*moves)
        if start.order and begins_with(start.order, moves):
            verdict = replace(start, position=position, orders=(start.order[len(moves) :],))
        else:
            # The rest of a first or a shortest order is the first or the shortest from there. So
            # a new search never changes the advice for a player who follows it.
            verdict = _decided(position, NO_CORRECTIONS, self._options)
        return replace(verdict, reading=start.reading, previous=moves[-1])

    def _opening_with(self, corrections: Corrections) -> ClockVerdict:
        opening, hands = self.account.opening, self.account.hands
        return _decided(replace(opening, hands=hands or opening.hands), corrections, self._options)

    @property
    def _options(self) -> ClockOptions:
        return ClockOptions(shortest=self.shortest, labels=self.labels)

    @cached_property
    def _labels(self) -> tuple[str, ...]:
        return slot_labels(len(self.account.opening.digits), self.labels)

    @cached_property
    def _digits_beyond_doubt(self) -> dict[str, int | None]:
        """By label, as they were read or typed."""
        unaided = self._opening_with(NO_CORRECTIONS)
        digits = enumerate(unaided.position.digits)
        return {self._labels[slot]: digit for slot, digit in digits if slot not in unaided.doubtful}


@lru_cache(maxsize=64)
def _decided(
    opening: "Position | ClockReading", corrections: Corrections, options: ClockOptions
) -> ClockVerdict:
    if isinstance(opening, Position):
        return decide_typed(opening, corrections, options)
    from .reading import decide_reading  # A typed clock must not load OpenCV.

    return decide_reading(opening, corrections, options)
