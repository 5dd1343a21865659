"""A report of a failure: one zip file that is safe to send, and that can be replayed.

docs/report.md describes it. benchmarks/reports.py opens one, and judges it against its truth.
"""

import io
import json
import platform
import sys
import zipfile
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from .. import __version__
from ..errors import BadInputError
from ..game.board import BoardGame
from ..game.calculator import decide_display
from ..game.follow import Follower
from ..game.game import Game
from ..game.picture import read_any_clock
from ..game.reading import decide_reading
from ..game.verdicts import BoardInDoubt, FrogsVerdict, GameEvent
from ..vision.arrays import Image
from ..vision.crops import Box, around_display, around_ring
from ..vision.lcd.read import read_display
from .excerpts import Excerpt, cut, png

VERSION = 1
INDEX = "report.json"
MAX_FRAMES = 5000
MAX_NOTE = 2000
# In a truth, this stands for a slot or a cell that the player has not vouched for.
UNKNOWN = "?"
# A still is shrunk to this many pixels. The readers shrink it further.
_LONGEST_SIDE = 2048
# A replay need not repeat these events, which turn on one frame's sharpness or on an earlier clock.
_PASSING = ("stopped", "resumed", "abandoned")

Facts = dict[str, Any]


class Packed(NamedTuple):
    data: bytes
    """The zip file."""
    pictures: list[tuple[int, int]]
    """Where each picture's own file starts and ends in `data`, so that it can be shown."""
    text: str
    """All else that it holds."""


@dataclass(frozen=True)
class Report:
    excerpts: Sequence[Excerpt]
    read: Facts | list[Facts]
    """What was read in a still, or a clip's events."""
    truth: Facts = field(default_factory=dict)
    """Any of `digits`, `moves` and `board`, on the player's word."""
    note: str = ""
    faithful: bool | None = None
    """Whether a replay gave `read` when the report was made. None if that was not tried."""
    labels: str | None = None
    """As for --labels. The player's changes name slots by them."""

    @property
    def is_cropped(self) -> bool:
        return all(excerpt.box or not excerpt.data for excerpt in self.excerpts)

    def replay(self) -> list[Facts]:
        """A clip's events, as they are read now."""
        follower, events = Follower(labels=self.labels), []
        for excerpt in self.excerpts:
            events += follower.see(excerpt.restored(), excerpt.frame, excerpt.seconds)
            for change in excerpt.changes:
                with suppress(BadInputError):
                    events += follower.change(change)
        return list(map(event_facts, events))

    def checked(self) -> "Report":
        """For a clip. A still is checked as it is made."""
        return replace(self, faithful=gist(self.replay()) == gist(self.read))

    def pack(self) -> Packed:
        stream, spans, excerpts = io.BytesIO(), [], []
        with zipfile.ZipFile(stream, "w") as archive:
            for excerpt in self.excerpts:
                fields = excerpt._asdict()
                data, name = fields.pop("data"), None
                if data:
                    name = f"{len(spans):04}.{'png' if data[1:4] == b'PNG' else 'jpg'}"
                    # A bare ZipInfo has no date.
                    archive.writestr(zipfile.ZipInfo(name), data)
                    spans.append((stream.tell() - len(data), stream.tell()))
                seconds = round(excerpt.seconds - self.excerpts[0].seconds, 6)
                changes = list(map(vars, excerpt.changes))
                excerpts.append({"file": name} | fields | {"seconds": seconds, "changes": changes})
            index = {
                "version": VERSION,
                "program": __version__,
                "platform": f"{sys.platform} {platform.machine()}",
                "python": platform.python_version(),
                "note": self.note[:MAX_NOTE],
                "truth": self.truth,
                "read": self.read,
                "faithful": self.faithful,
                "labels": self.labels,
                "looks": excerpts,
            }
            text = json.dumps(index, ensure_ascii=False).encode(errors="replace").decode()
            archive.writestr(zipfile.ZipInfo(INDEX), text, zipfile.ZIP_DEFLATED)
        return Packed(stream.getvalue(), spans, text)


def report_on_still(image: Image, *, whole: bool = False, diagrams: bool = True) -> Report | None:
    """None where there is no puzzle to crop to, unless the `whole` picture is asked for."""
    read, box = read_still(image, diagrams=diagrams)
    if not (box or whole):
        return None
    box = None if whole else box
    part = cut(image, box, _LONGEST_SIDE)
    kept = Excerpt((image.shape[1], image.shape[0]), box, png(part))
    again, _ = read_still(kept.restored(part), diagrams=diagrams)
    return Report([kept], read, faithful=again == read)


def gist(read: Facts | list[Facts]) -> object:
    """As much of what was read as a faithful replay repeats."""
    if isinstance(read, dict):
        return read
    return [event | {"frame": None} for event in read if event["event"] not in _PASSING]


def event_facts(event: GameEvent) -> Facts:
    digits = list(event.verdict.position.digits)
    return {"event": event.name, "frame": event.frame, "digits": digits, "removed": event.removed}


def truth_of(game: Game | BoardGame | None) -> Facts:
    """The puzzle with the player's corrections. Empty for a clock that has had none."""
    if isinstance(game, BoardGame):
        return {"board": game.opening}
    if not game or not (game.corrections.digits or game.corrections.count):
        return {}
    digits = enumerate(game.start.position.digits)
    return {"digits": [UNKNOWN if slot in game.start.doubtful else each for slot, each in digits]}


def read_still(image: Image, *, diagrams: bool = True) -> tuple[Facts, Box | None]:
    """What is read, and where the puzzle is."""
    if reading := read_any_clock(image, diagrams=diagrams):
        verdict = decide_reading(reading)
        digits, hands = verdict.position.digits, verdict.position.hands
        facts = {
            "outcome": verdict.outcome.name.lower(),
            "digits": list(digits),
            "hands": hands and list(hands),
            "doubtful": list(verdict.doubtful),
        }
        return facts, around_ring(reading.ring, image)
    if not (display := read_display(image)):
        return {"outcome": "not_found"}, None
    photo = decide_display(display)
    outcome = {FrogsVerdict: "board", BoardInDoubt: "in_doubt"}.get(type(photo), "no_board")
    facts = {"outcome": outcome, "board": getattr(photo, "board", None), "lines": [*display.text]}
    return facts, around_display(display, image)
