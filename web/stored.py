"""A game as the page stores it: text that the script keeps and sends back, and never reads."""

import json
from dataclasses import asdict, astuple, dataclass, replace
from typing import TYPE_CHECKING, Any, Self

from ..draw.marks import Size
from ..errors import BadInputError
from ..game import history
from ..game.board import BoardGame
from ..game.game import Game
from ..i18n import _
from ..parse.corrections import NO_CORRECTIONS, Corrections
from ..parse.digits import checked_digits
from ..solver.rules import Position
from .display import Part

if TYPE_CHECKING:
    from ..vision.clock.reading import ClockReading

# Under version 1 the page stored no game, but the options that it had asked with. Under version 2
# a game had no entries, but one set of corrections and a route.
_VERSION = 3
# An entry is stored as one of these names, and then its fields in their order.
_ENTRIES: dict[str, type[history.Entry]] = {
    "seen": history.Seen,
    "hands": history.SeenHands,
    "wavered": history.Wavered,
    "unfollowed": history.Unfollowed,
    "entered": history.Entered,
    "chose": history.Chose,
    "corrected": history.Corrected,
    "recounted": history.Recounted,
    "previewed": history.Previewed,
}
_NAMES = {kind: name for name, kind in _ENTRIES.items()}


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
            game["opening"] = _opening_as_data(self.game.opening)
            game["entries"] = list(map(_entry_as_data, self.game.entries))
        return json.dumps([game, self.size, self.as_diagram, self.display], separators=(",", ":"))

    @classmethod
    def from_text(cls, text: str) -> Self:
        try:
            fields, size, plain, display = _tuples(json.loads(text))
            game_of = {2: _game_of_version_2, _VERSION: _game_of}[fields.pop("version")]
            if "from_photo" in fields:
                board = BoardGame(**fields)
                return cls(board.walk(board.at), size, plain, display)
            game = game_of(fields)
            # Working out the route tries every entry, so that damage shows here.
            if not {*game.route, *game.account.marks} <= {*range(len(game.start.labels))}:
                raise ValueError
            return cls(game, size, plain, display)
        except (AttributeError, LookupError, RecursionError, TypeError, ValueError):
            raise BadInputError(_("The saved game cannot be opened. Start it again.")) from None


def _game_of(fields: dict[str, Any]) -> Game:
    opening, entries = _opening_of(fields.pop("opening")), fields.pop("entries")
    return Game(opening, tuple(_entry_of(*entry) for entry in entries), **fields)


def _game_of_version_2(fields: dict[str, Any]) -> Game:
    """It opens at the step that it showed. Undo takes back its moves, and then its corrections."""
    told, moves = Corrections(**fields["corrections"]), fields["route"][: fields["at"]]
    corrections = [history.Corrected(told)] if told != NO_CORRECTIONS else []
    steps = (history.Entered(step, (slot,)) for step, slot in enumerate(moves))
    options = {name: fields[name] for name in ("shortest", "counts", "labels")}
    return Game(_opening_of(fields["opening"]), (*corrections, *steps), **options)


def _entry_as_data(entry: history.Entry) -> list[Any]:
    if isinstance(entry, history.Recounted):
        return ["recounted", _opening_as_data(entry.reading)]
    return [_NAMES[type(entry)], *astuple(entry)]


def _entry_of(name: str, *values: Any) -> history.Entry:  # noqa: ANN401
    if name == "corrected":
        return history.Corrected(Corrections(*values[0]), *values[1:])
    if name == "recounted":
        return history.Recounted(_reading_of(*values))
    return _ENTRIES[name](*values)


def _opening_of(data: dict[str, Any]) -> "Position | ClockReading":
    if "ring" in data:
        return _reading_of(data)
    return Position(checked_digits(data["digits"]), data["hands"])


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
