"""What the camera and the player have said about a game, and what that adds up to.

Nothing here knows the rules. game.py holds the sum against them.
"""

from dataclasses import dataclass, field, replace
from itertools import pairwise, takewhile
from typing import TYPE_CHECKING, Self

from ..parse.corrections import NO_CORRECTIONS, Corrections, Setting
from ..solver.clock import Order
from ..solver.rules import Position

if TYPE_CHECKING:
    from ..vision.clock.reading import ClockReading

# The page sends its whole game in the address of each request, so the list must not grow for ever.
_MOST_ENTRIES = 200
# Each of these holds a reading, and starts the game afresh.
_MOST_RECOUNTS = 2


@dataclass(frozen=True)
class Seen:
    """Every move that the camera has seen so far."""

    moves: Order
    digits: tuple[Setting, ...]
    """For each of those moves, the disc's label, and the digit that it proves or else None."""
    is_sure: bool = False
    """True if it is also sure that no other move has been made."""


@dataclass(frozen=True)
class SeenHands:
    """The hands of a game that was joined without them."""

    hands: tuple[int, ...]


@dataclass(frozen=True)
class Wavered:
    """The camera cannot choose between these lists of every move so far."""

    rivals: tuple[Order, ...]
    is_in_view: bool = True
    """False once the clock has gone out of sight, after which more moves may have been made."""


@dataclass(frozen=True)
class Unfollowed:
    """The camera is off for good, so the player may take back the moves that it saw."""


@dataclass(frozen=True)
class Entered:
    """The player keeps the first `kept` moves, and has made these after them."""

    kept: int
    moves: Order = ()
    mark: int | None = None
    """The disc that the player called cleared, if that was the tap. It may not be a legal move."""


@dataclass(frozen=True)
class Chose:
    """The player says which of the camera's rivals is true."""

    moves: Order


@dataclass(frozen=True)
class Corrected:
    """The player's word on the opening."""

    corrections: Corrections
    unmarks: int | None = None
    """A disc that the player had called cleared, and now takes back."""


@dataclass(frozen=True)
class Recounted:
    """The picture, read again with the number of slots that the player gave."""

    reading: "ClockReading"


@dataclass(frozen=True)
class Previewed:
    """The player looks ahead to the end of these moves, and does not say that they were made."""

    moves: Order


PlayersEntry = Entered | Chose | Corrected | Recounted | Previewed
Entry = Seen | SeenHands | Wavered | Unfollowed | PlayersEntry


@dataclass(frozen=True)
class Account:
    """The sum of a game's entries. Its moves may be illegal, since a correction erases none."""

    opening: "Position | ClockReading"
    hands: tuple[int, ...] | None = None
    """The opening's, if the camera found them later."""
    told: Corrections = NO_CORRECTIONS
    repeated: frozenset[Setting] = frozenset()
    """The corrections that the player has given twice."""
    seen: Order = ()
    seen_digits: tuple[Setting, ...] = ()
    """The digits that those moves prove, as in `Seen`. They outrank a correction."""
    moves: Order = ()
    """Those that were seen, and then those that were entered."""
    marks: tuple[int, ...] = ()
    """Discs that were called cleared while no hand pointed at them."""
    marked_last: int | None = None
    """The last move, if it was entered by calling its disc cleared."""
    previewed: Order = ()
    rivals: tuple[Order, ...] = ()
    rivals_in_view: bool = False
    chosen: Order | None = None
    overruled: tuple[int, ...] = field(default=(), compare=False)
    """Discs that the player had given as cleared, and that the latest entry shows are not."""

    @property
    def proved(self) -> tuple[Setting, ...]:
        return tuple((label, digit) for label, digit in self.seen_digits if digit)

    @property
    def open_rivals(self) -> tuple[Order, ...]:
        """The player's choice settles them. While they are in view, it must be the last word."""
        has_gone_on = self.moves != self.chosen or self.marks
        return self.rivals if self.chosen is None or (self.rivals_in_view and has_gone_on) else ()

    def after(self, entry: Entry) -> Self:
        account = replace(self, overruled=())
        match entry:
            case Seen():
                return account._seeing(entry)
            case SeenHands(hands):
                return replace(account, hands=hands, moves=self.seen, marks=(), previewed=())
            case Wavered(rivals, is_in_view):
                chosen = self.chosen if rivals == self.rivals else None
                return replace(account, rivals=rivals, rivals_in_view=is_in_view, chosen=chosen)
            case Unfollowed():
                return replace(account, seen=(), rivals_in_view=False)
            case Entered():
                return account._entering(entry)
            case Chose(moves):
                return replace(account._entering(Entered(0, moves)), chosen=moves)
            case Corrected():
                return account._correcting(entry)._unmarking(entry.unmarks)
            case Recounted(reading):
                return type(self)(reading, told=Corrections(count=reading.ring.count))
            case Previewed(moves):
                return replace(account, previewed=moves)

    def _seeing(self, entry: Seen) -> Self:
        seen = entry.moves
        # Until the camera is sure, the player may simply be ahead of it.
        may_be_ahead = not entry.is_sure and begins_with(seen, self.seen)
        moves = self.moves if may_be_ahead and begins_with(self.moves, seen) else seen
        marks = _without(self.marks, moves) if may_be_ahead else ()
        return replace(
            self,
            seen=seen,
            seen_digits=entry.digits,
            moves=moves,
            marks=marks,
            marked_last=self.marked_last if len(moves) > len(seen) else None,
            rivals=(),
            rivals_in_view=False,
            chosen=None,
            overruled=_without((*self.moves[len(self.seen) :], *self.marks), (*moves, *marks)),
        )

    def _entering(self, entry: Entered) -> Self:
        moves, mark = self.moves[: entry.kept] + entry.moves, entry.mark
        account = replace(self, moves=moves)
        if mark is None:
            return replace(account, marks=(), marked_last=None, previewed=())
        marks = _without(tuple(dict.fromkeys((*self.marks, mark))), moves)
        return replace(
            account, marks=marks, marked_last=mark if mark in entry.moves else self.marked_last
        )

    def _correcting(self, entry: Corrected) -> Self:
        given = entry.corrections
        repeated = self.repeated | set(given.digits) & set(self.told.digits)
        told = self.told.then(given)
        # A move proves the digit of the one before it. The last move may have been seen without its
        # hands, so its digit gives way to a player who insists.
        # With the camera off, saying it once is enough.
        insisted_on = dict(repeated & set(given.digits) if self.seen else given.digits)
        proved = tuple(
            (label, None if step >= len(self.seen) and label in insisted_on else digit)
            for step, (label, digit) in enumerate(self.seen_digits, 1)
        )
        return replace(self, told=told, repeated=repeated & set(told.digits), seen_digits=proved)

    def _unmarking(self, slot: int | None) -> Self:
        if slot in self.marks:
            return replace(self, marks=_without(self.marks, (slot,)))
        if self.moves[len(self.seen) :][-1:] == (slot,):
            return replace(self, moves=self.moves[:-1], marked_last=None)
        return self


def by_reading(entries: tuple[Entry, ...]) -> tuple[tuple[Entry, ...], tuple[Entry, ...]]:
    """The entries up to the picture's latest reading, and those since."""
    ends = (end for end, entry in enumerate(entries, 1) if isinstance(entry, Recounted))
    end = max(ends, default=0)
    return entries[:end], entries[end:]


def shortened(entries: tuple[Entry, ...]) -> tuple[Entry, ...]:
    """The same account in fewer entries, if they are many. Undo then passes old steps faster."""
    recounts = [place for place, entry in enumerate(entries) if isinstance(entry, Recounted)]
    if len(recounts) > _MOST_RECOUNTS:
        return entries[recounts[1] :]
    if len(entries) > _MOST_ENTRIES:
        for place, pair in enumerate(pairwise(entries)):
            match pair:
                case Entered(kept, moves, None), Entered(then_kept, then_moves, None):
                    both = Entered(
                        min(kept, then_kept), moves[: max(then_kept - kept, 0)] + then_moves
                    )
                    return (*entries[:place], both, *entries[place + 2 :])
    return entries


def begins_with(moves: Order, start: Order) -> bool:
    return moves[: len(start)] == start


def shared_start(one: Order, other: Order) -> int:
    """How many moves the two have in common before they part."""
    return len(list(takewhile(lambda pair: pair[0] == pair[1], zip(one, other, strict=False))))


def _without(slots: tuple[int, ...], unwanted: tuple[int | None, ...]) -> tuple[int, ...]:
    return tuple(slot for slot in slots if slot not in unwanted)
