"""What a batch stores in its hidden folder. None of it holds a path outside the output folder.

There is an entry for each picture, and a correction for each picture's contents that has one.
"""

import json
from dataclasses import asdict, dataclass
from pathlib import Path, PureWindowsPath
from typing import Any, Self

from ...parse.corrections import Corrections
from ...parse.labels import find_slot, slot_labels
from ..files import write_whole
from . import HIDDEN_FOLDER
from .migrations import Legacy, upgraded
from .stamps import Stamp

# The version of everything that is stored. migrations.py reads the earlier ones.
FORMAT = 4
CORRECTION_SUFFIX = ".correction"


@dataclass(frozen=True)
class Amendment:
    """Corrections that were given to `solve`, kept so that a batch reads the picture with them.

    It names slots by number, from 0, since the batch may have other labels than `solve` had.
    """

    size: int
    """The number of slots that were read."""
    count: int | None
    digits: list[tuple[int, int | None]]
    hand: int | None
    as_read: bool

    @classmethod
    def of(cls, corrections: Corrections, labels: tuple[str, ...]) -> Self:
        digits = [(find_slot(label, labels), digit) for label, digit in corrections.digits]
        hand = None if corrections.hand is None else find_slot(corrections.hand, labels)
        return cls(len(labels), corrections.count, digits, hand, corrections.as_read)

    def corrections(self, names: str | None) -> Corrections:
        labels = slot_labels(self.size, names)
        digits = tuple((labels[slot], digit) for slot, digit in self.digits)
        hand = None if self.hand is None else labels[self.hand]
        return Corrections(digits, self.count, hand, self.as_read)


@dataclass(frozen=True, slots=True)
class Entry:
    stamp: Stamp
    copy: str
    """The annotated copy's path inside the output folder."""
    digest: str | None = None
    """The copy's digest as it was written. None where the picture has no copy."""
    recipe: str | None = None
    """The version, the options and the correction that made the copy and `record`."""
    record: str = ""
    """The result's JSON, with no `source` or `image`. Empty where it must be made again."""
    message: str = ""
    """Its message in the player's language."""
    remedy: tuple[str, ...] = ()
    """As in `Annotated`."""
    legacy: Legacy | None = None
    """What an earlier release knew of the picture, until the picture is seen again."""


def write_stored(file: Path, fields: dict[str, Any]) -> None:
    write_whole(file, json.dumps({"format": FORMAT} | fields).encode())


def write_entry(file: Path, entry: Entry) -> None:
    write_stored(file, asdict(entry))


def read_entry(file: Path) -> Entry | None:
    """None for a file that is damaged, or of a later format. An earlier format is rewritten."""
    try:
        stored = json.loads(file.read_bytes())
        if earlier := upgraded(file, stored):
            stamp, copy, digest, legacy = earlier
            write_entry(file, entry := Entry(stamp, copy, digest, legacy=legacy))
        elif stored.pop("format") == FORMAT:
            legacy = stored.pop("legacy")
            entry = Entry(Stamp(*stored.pop("stamp")), legacy=legacy and Legacy(*legacy), **stored)
        else:
            return None
        # The folder may have come from someone else.
        copy = PureWindowsPath(f"x/{entry.copy}")
        return None if ".." in copy.parts or Path(entry.copy).anchor else entry
    except (OSError, ValueError, TypeError, LookupError, AttributeError):
        return None


def write_amendment(out: Path, content: str, amendment: Amendment) -> None:
    write_stored(_amendment_file(out, content), {"amendment": asdict(amendment)})


def read_amendment(out: Path, content: str) -> Amendment | None:
    try:
        return Amendment(**json.loads(_amendment_file(out, content).read_bytes())["amendment"])
    except (FileNotFoundError, ValueError, TypeError, LookupError):
        return None


def _amendment_file(out: Path, content: str) -> Path:
    return out / HIDDEN_FOLDER / f"{content}{CORRECTION_SUFFIX}"
