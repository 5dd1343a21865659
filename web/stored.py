"""A game as the page stores it: text that the script keeps and sends back, and never reads."""

import json
from dataclasses import asdict, dataclass, replace
from typing import TYPE_CHECKING, Any, Self

from ..draw.marks import Size
from ..errors import BadInputError
from ..game.board import BoardGame
from ..game.game import Game
from ..i18n import _
from ..parse.corrections import Corrections
from ..parse.digits import checked_digits
from ..solver.rules import Position
from .display import Part

if TYPE_CHECKING:
    from ..vision.clock.reading import ClockReading

# Under version 1 the page stored no game, but the options that it had asked with.
_VERSION = 2


@dataclass(frozen=True)
class Stored:
    game: Game | BoardGame
    size: Size | None = None
    """The picture's, if the game has one."""
    as_diagram: bool = False
    """True to show a diagram in place of the picture."""
    display: Part | None = None
    """Where a calculator's display is in the picture."""

    def to_text(self) -> str:
        game = vars(replace(self.game)) | {"version": _VERSION}
        if isinstance(self.game, Game):
            game["corrections"] = asdict(self.game.corrections)
            game["opening"] = _opening_as_data(self.game.opening)
        return json.dumps([game, self.size, self.as_diagram, self.display], separators=(",", ":"))

    @classmethod
    def from_text(cls, text: str) -> Self:
        try:
            fields, size, plain, display = _tuples(json.loads(text))
            if fields.pop("version") != _VERSION:
                raise ValueError
            game = BoardGame(**fields) if "from_photo" in fields else _game_of(fields)
            return cls(game.walk(game.at), size, plain, display)
        except (AttributeError, LookupError, RecursionError, TypeError, ValueError):
            raise BadInputError(_("The saved game cannot be opened. Start it again.")) from None


def _game_of(fields: dict[str, Any]) -> Game:
    opening, corrections = fields.pop("opening"), Corrections(**fields.pop("corrections"))
    if "ring" in opening:
        game = Game(_reading_of(opening), corrections, **fields)
    else:
        position = Position(checked_digits(opening["digits"]), opening["hands"])
        game = Game(position, corrections, **fields)
    if not game.in_doubt and game.start.position.legal_start(game.route) != game.route:
        raise ValueError
    return game


def _opening_as_data(opening: "Position | ClockReading") -> dict[str, Any]:
    data = asdict(opening)
    if not isinstance(opening, Position):
        data["ring"]["to_image"] = opening.ring.to_image.tolist()
    return data


def _reading_of(data: dict[str, Any]) -> "ClockReading":
    import numpy as np

    from ..vision.clock.reading import ClockReading, Ring, SlotReading
    from ..vision.doubts import Colours, Doubt, Kind

    def slot_of(slot: dict[str, Any]) -> SlotReading:
        doubt = slot["doubt"] and Doubt(Kind(slot["doubt"]["kind"]), slot["doubt"]["guesses"])
        return replace(SlotReading(**slot), doubt=doubt)

    to_image = np.array(data["ring"]["to_image"], float).reshape(3, 3)
    return replace(
        ClockReading(**data),
        ring=replace(Ring(**data["ring"]), to_image=to_image),
        slots=tuple(map(slot_of, data["slots"])),
        colours=Colours(data["colours"]),
        flaw=data["flaw"] and Kind(data["flaw"]),
    )


def _tuples(data: Any) -> Any:  # noqa: ANN401
    """JSON's lists as the tuples that a frozen value needs."""
    if isinstance(data, dict):
        return {key: _tuples(value) for key, value in data.items()}
    return tuple(map(_tuples, data)) if isinstance(data, list) else data
