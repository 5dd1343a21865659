"""A picture's result as one run shows it: in full to the player, and with no path in public."""

import json
import re
import shlex
import sys
from pathlib import Path
from typing import Any, NamedTuple

from ...api.results import Result, Status
from .plan import public_name

# In a remedy, these stand for the picture and the output folder. No real argument holds a NUL.
PICTURE, OUT = "\0picture", "\0out"
# Even between double quotes, these mean something to the Command Prompt or to PowerShell.
_LIVE_ON_WINDOWS = re.compile('[%!$`"“”„]')


class Card(NamedTuple):
    """Its two files are given from the output folder."""

    status: Status
    source: str
    public: str
    record: str
    message: str
    remedy: tuple[str, ...] = ()
    copy: str | None = None
    preview: str | None = None

    def to_dict(self, out: Path) -> dict[str, Any]:
        image = self.copy and str(out / self.copy)
        return json.loads(self.record) | {"source": self.source, "image": image}

    def command(self, out: Path) -> str:
        """What settles its doubt, ready to paste into this system's shell. Empty with no doubt."""
        paths = {PICTURE: _as_argument(self.source), OUT: _as_argument(str(out))}
        return " ".join(_quoted(paths.get(word, word)) for word in self.remedy)

    def published(self) -> "Card":
        record = json.loads(self.record)
        record["message"] = self._without_paths(record["message"])
        message = self._without_paths(self.message)
        return self._replace(source=self.public, record=json.dumps(record), message=message)

    def works_in_public(self, out: Path) -> bool:
        """Whether the names in its published command still lead to the picture and the folder."""
        pairs = (Path(self.source), Path(self.public)), (out, public_name(out))
        return PICTURE not in self.remedy or all(a.resolve() == b.resolve() for a, b in pairs)

    def _without_paths(self, message: str) -> str:
        return message.replace(self.source, self.public)


def card_of(failure: Result, public: str) -> Card:
    record = json.dumps(failure.to_dict())
    return Card(failure.status, failure.source or public, public, record, failure.message)


def _as_argument(path: str) -> str:
    return f"./{path}" if path.startswith("-") else path


def _quoted(word: str) -> str:
    if sys.platform != "win32":
        return shlex.quote(word)
    # No quoting tames those characters in both shells, but tokivision takes ? for any character.
    word = _LIVE_ON_WINDOWS.sub("?", word)
    return word if re.fullmatch(r"[\w.=:/\\-]+", word) else f'"{word}"'
