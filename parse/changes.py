"""What a player asks of a game in progress, by a key or from the page."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

from ..errors import BadInputError
from .corrections import Corrections, parse_settings

_OF_A_CELL = re.compile(r"\d+=[ABC_]")


@dataclass(frozen=True, kw_only=True)
class Change:
    """None leaves a thing as it is."""

    settings: tuple[str, ...] = ()
    """Such as "C=4" for a disc, or "3=A" for a cell. A later one overrides an earlier."""
    count: int | None = None
    hand: str | None = None
    """The label of a slot that a hand points at, or "" to take that back."""
    shortest: bool | None = None
    at: int | None = None
    """The step to go to."""
    steps: int = 0
    """How many steps to go on from there. A negative number goes back."""
    undo: bool = False
    """True to remove the player's last entry."""
    answer: int | None = None
    """Which of the answers to the game's question the player chose, from 0."""
    again: bool = False
    """True to forget a game that is being followed, and read whatever is showing."""

    @classmethod
    def parse(cls, sent: Mapping[str, Any]) -> Self:
        """From JSON or from a query string, where every value is text."""
        numbers = {name: whole_number(sent, name) for name in ("count", "shortest", "at", "step")}
        settings = sent.get("set", ())
        if not isinstance(settings, list | tuple):
            raise BadInputError("The corrections must be a list.")
        return cls(
            settings=tuple(map(str, settings)),
            count=numbers["count"],
            hand=str(sent["hand"]) if "hand" in sent else None,
            shortest=None if numbers["shortest"] is None else bool(numbers["shortest"]),
            at=numbers["at"],
            steps=numbers["step"] or 0,
            undo=bool(whole_number(sent, "undo")),
            answer=whole_number(sent, "answer"),
            again=bool(whole_number(sent, "again")),
        )

    @property
    def corrections(self) -> Corrections:
        """For a clock. A board's cells are in `settings`."""
        of_discs = [each for each in self.settings if not _OF_A_CELL.fullmatch(each)]
        return Corrections(parse_settings(of_discs), self.count, self.hand)

    def step_from(self, step: int) -> int:
        return (step if self.at is None else self.at) + self.steps


def whole_number(sent: Mapping[str, Any], name: str) -> int | None:
    try:
        return int(sent[name]) if name in sent else None
    except (OverflowError, TypeError, ValueError):
        raise BadInputError("A count, a step or a switch must be a whole number.") from None
