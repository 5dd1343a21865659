"""A Leapfrogs game in progress on the page."""

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Self

from ..errors import BadInputError
from ..i18n import _
from ..parse.boards import OPENING
from ..solver import frogs
from .frogs import decide_board
from .verdicts import BoardInDoubt, FrogsVerdict

# The longest answer has a million moves, and is asked for again at every step.
_decided = lru_cache(maxsize=1)(decide_board)


@dataclass(frozen=True)
class BoardGame:
    opening: str
    """As it would be typed. A photo's has `?` for each doubtful cell."""
    from_photo: bool = False
    rival: str | None = None
    """Another board that the photo shows, until the player says which is meant."""
    at: int = 0

    @cached_property
    def start(self) -> FrogsVerdict | BoardInDoubt:
        if not self.from_photo:
            return _decided(self.opening)
        if self.rival or sorted(self.opening) != sorted(OPENING):
            doubtful = (cell for cell, frog in enumerate(self.opening, 1) if frog not in OPENING)
            return BoardInDoubt(self.opening, tuple(doubtful), self.rival)
        # The moves are for the calculator's keys, though the cells' corners are not kept.
        return replace(_decided(self.opening), cells=((),) * len(self.opening))

    @property
    def route(self) -> tuple[int, ...]:
        return self.start.moves or () if isinstance(self.start, FrogsVerdict) else ()

    @property
    def verdict(self) -> FrogsVerdict | BoardInDoubt:
        if not (isinstance(self.start, FrogsVerdict) and self.route):
            return self.start
        board = self.start.board
        for move in self.route[: self.at]:
            board = frogs.after(board, move)
        return replace(self.start, board=board, moves=self.route[self.at :])

    def walk(self, step: int) -> Self:
        return replace(self, at=min(max(step, 0), len(self.route)))

    def correct(self, settings: tuple[str, ...]) -> Self:
        """Each setting is a cell and what it shows, as in "3=A"."""
        cells = {str(cell): frog for cell, frog in enumerate(self.opening, 1)}
        for cell, frog in (setting.partition("=")[::2] for setting in settings):
            if cell not in cells or frog not in set("ABC_"):
                raise BadInputError(_("A correction needs a cell and what it shows, as in 3=A."))
            cells[cell] = frog.replace("C", frogs.GAP)
        return (
            replace(self, opening="".join(cells.values()), rival=None, at=0) if settings else self
        )
