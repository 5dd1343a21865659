"""What the player tells the reader: --set C=4 and --count N."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

from ..errors import BadInputError
from ..vision.clock.layout import COUNTS
from ..vision.clock.reading import ClockReading, SlotReading
from .labels import find_slot
from .wording import quoted

_SETTING = re.compile(r"(?P<label>.+)[=:](?:(?P<digit>0*[1-9][0-9]{0,2})|0|-|_|x|cleared)", re.I)


@dataclass(frozen=True)
class Corrections:
    settings: Sequence[str] = ()
    """Each as typed: "C=4", "C=cleared", or several, as in "C=4, D=2"."""
    count: int | None = None

    def __post_init__(self) -> None:
        if self.count is not None and self.count not in COUNTS:
            raise BadInputError(
                f"--count {self.count}: the game's clocks have {COUNTS[0]} to {COUNTS[-1]} slots."
            )
        self._parsed()

    def applied(self, reading: ClockReading, labels: Sequence[str]) -> ClockReading:
        for label, digit in self._parsed():
            reading = reading.with_slot(
                find_slot(label, labels), SlotReading(digit, 1, stated=True)
            )
        return reading

    def _parsed(self) -> list[tuple[str, int | None]]:
        text = unicodedata.normalize("NFKC", " ".join(self.settings))
        parsed = []
        for word in re.findall(r"[^\s,;、]+", re.sub(r"\s*([=:])\s*", r"\1", text)):
            if not (setting := _SETTING.fullmatch(word)):
                raise BadInputError(
                    f"--set {quoted(word)}: give a label and its digit, as in C=4, or C=cleared."
                )
            parsed.append((setting["label"], int(setting["digit"] or 0) or None))
        return parsed
