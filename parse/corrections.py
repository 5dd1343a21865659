"""What the player tells the reader about a picture."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from ..errors import BadInputError
from ..i18n import quoted
from ..solver.rules import COUNTS

_SETTING = re.compile(r"(?P<label>.+)[=:](?:(?P<digit>0*[1-9][0-9]{0,2})|0|-|_|x|cleared)", re.I)

Setting = tuple[str, int | None]


@dataclass(frozen=True)
class Corrections:
    digits: tuple[Setting, ...] = ()
    """Labels with their digits, or with None for a cleared slot."""
    count: int | None = None
    hand: str | None = None
    """The label of a slot that a hand points at, where the picture does not show the hands."""
    as_read: bool = False
    """True to take each doubtful slot's best guess."""

    def __post_init__(self) -> None:
        if self.count is not None and self.count not in COUNTS:
            raise BadInputError(
                "The count is given as {count}: the game's clocks have 5 to 13 slots.",
                count=self.count,
            )

    def then(self, later: "Corrections") -> "Corrections":
        """These with later ones on top. An empty `hand` takes the earlier one back."""
        hand = self.hand if later.hand is None else later.hand or None
        digits = tuple(dict(self.digits + later.digits).items())
        return Corrections(digits, later.count or self.count, hand, later.as_read or self.as_read)


NO_CORRECTIONS = Corrections()


def corrections_of(
    digits: Mapping[str, int | None] | None, count: int | None, *, as_read: bool
) -> Corrections:
    """From a program's arguments, as in {"C": 4}."""
    settings = [f"{label}={digit or 0}" for label, digit in (digits or {}).items()]
    return Corrections(tuple(map(parse_setting, settings)), count, as_read=as_read)


def parse_settings(settings: Sequence[str]) -> tuple[Setting, ...]:
    """Each is as typed: "C=4", "C=cleared", or several, as in "C=4, D=2"."""
    text = re.sub(r"\s*([=:])\s*", r"\1", unicodedata.normalize("NFKC", " ".join(settings)))
    return tuple(map(parse_setting, re.findall(r"[^\s,;、]+", text)))


def parse_setting(word: str) -> Setting:
    if not (setting := _SETTING.fullmatch(word)):
        raise BadInputError(
            "The correction {word} needs a label and its digit, as in C=4, or C=cleared.",
            word=quoted(word),
        )
    return setting["label"], int(setting["digit"] or 0) or None
