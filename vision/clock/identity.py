"""Which clock is which: the game, the next one, or a guide's picture of a clock beside them."""

from .reading import ALIKE_IN_SIZE, ClockReading, Ring
from .trace import Attempt

# One clock is told from another by no fewer clear digits than this.
_MIN_WITNESSES = 4
# This many bystanders are remembered.
_REMEMBERED = 4


def is_another_clock(seen: ClockReading, known: ClockReading) -> bool:
    """Whether these are plainly not the known clock's discs."""
    if not seen.is_placed or sum(bool(slot.clear_digit) for slot in seen.slots) < _MIN_WITNESSES:
        return False
    if seen.ring.count != known.ring.count:
        return True
    others = sum(
        old.is_trusted and new.clear_digit not in (None, old.digit)
        for new, old in zip(seen.slots, known.slots, strict=True)
    )
    # In a game under way, the player can pass for one digit.
    return others > (0 if seen.is_new_deal else 1)


class Bystanders:
    """The clocks that have been seen beside the game. Each is passed over until it is played."""

    def __init__(self) -> None:
        self._known: list[ClockReading] = []

    def add(self, reading: ClockReading) -> None:
        others = (each for each in self._known if not each.ring.is_same_place(reading.ring))
        self._known = [reading, *others][:_REMEMBERED]

    def choose(
        self, attempts: list[Attempt], game: Ring | None, in_sight: bool, has_moved: bool
    ) -> Attempt | None:
        """The clock to attend to, of those in one frame, which come with the largest first.

        `game` is where the clock that is being followed last was. It gives way to a larger clock,
        or to one that is being played, unless it is in sight and has been played itself.
        """
        chosen = None
        for attempt in attempts:
            seen = attempt.reading
            if game and seen.ring.is_same_place(game):
                chosen = attempt
                continue
            known = [each for each in self._known if _is_same_picture(seen, each)]
            is_larger = game and not known and ALIKE_IN_SIZE * seen.ring.size > game.size
            is_better = is_larger or any(_has_been_played(seen, each) for each in known)
            if is_better and not (in_sight and has_moved):
                return attempt
            # While the game is paused or off the screen, a much smaller clock is not the next one.
            is_beside = chosen or in_sight or (game and seen.ring.size < game.size / 2)
            if not known and is_beside:
                self.add(seen)
            elif not known:
                chosen = attempt
        return chosen


def _is_same_picture(seen: ClockReading, known: ClockReading) -> bool:
    smaller, larger = sorted([seen.ring.size, known.ring.size])
    return smaller > ALIKE_IN_SIZE * larger and not is_another_clock(seen, known)


def _has_been_played(seen: ClockReading, known: ClockReading) -> bool:
    has_lost_a_disc = seen.digits.count(None) > known.digits.count(None)
    return seen.is_settled and has_lost_a_disc and seen.hands != known.hands
