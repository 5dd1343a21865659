"""The names of a clock's slots: making them, and finding the slot that a user means."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from string import ascii_uppercase

from ..errors import BadInputError
from ..i18n import ngettext, quoted

_SEPARATORS = re.compile(r"[\s,，、;；]+")
_ARROWS = re.compile(r"-*>|[→⇒＞]")
# Slots that are simply numbered: "numbers", the first number alone, or a range such as 1-10.
_NUMBERED = re.compile(r"numbers|(?P<first>[01])(?:(?:-|\.\.+)\d+)?")


def slot_labels(count: int, names: str | Sequence[str] | None = None) -> tuple[str, ...]:
    """A label for each slot: A to Z, then AA, AB..., unless names are given.

    A string of names is split at spaces or commas, or else into characters. Spare names are
    ignored, so that one alphabet serves clocks of every size.
    """
    if names is None or means_no_labels(names):
        return tuple(map(_letters, range(count)))
    if isinstance(names, str):
        if numbered := _NUMBERED.fullmatch(_folded(names)):
            first = int(numbered["first"] or 1)
            return tuple(str(first + slot) for slot in range(count))
        words = _words(names)
        names = list(words[0]) if len(words) == 1 else words
    labels = tuple(map(str, names[:count]))
    if len(labels) < count:
        raise BadInputError(
            ngettext(
                "The clock has {slots} slots but only {count} label: give one for each slot.",
                "The clock has {slots} slots but only {count} labels: give one for each slot.",
                len(labels),
                slots=count,
            )
        )
    for label, uses in Counter(labels).items():
        if uses > 1:
            raise BadInputError(
                "The label {label} is given to {uses} slots.", label=quoted(label), uses=uses
            )
    return labels


def means_no_labels(names: object) -> bool:
    """The word "none" leaves the labels out of a picture. Text keeps its letters."""
    return isinstance(names, str) and _folded(names) == "none"


def find_slot(text: str, labels: Sequence[str]) -> int:
    """The slot that a typed label names, whatever its case or width."""
    if text in labels:
        return labels.index(text)
    alike = [slot for slot, label in enumerate(labels) if _folded(label) == _folded(text)]
    if len(alike) != 1:
        raise BadInputError(
            "No slot is labelled {label}: the labels run from {first} to {last}.",
            label=quoted(text),
            first=labels[0],
            last=labels[-1],
        )
    return alike[0]


def find_slots(names: str | Sequence[str], labels: Sequence[str]) -> tuple[int, ...]:
    """The slots in a list such as "A I", "a,i", "A -> I" or, with one-letter labels, "AI"."""
    if isinstance(names, str):
        names = _words(_ARROWS.sub(" ", names))
        if all(len(label) == 1 for label in labels):
            names = "".join(names)
    return tuple(find_slot(str(name), labels) for name in names)


def _letters(slot: int) -> str:
    rounds, letter = divmod(slot, len(ascii_uppercase))
    return (_letters(rounds - 1) if rounds else "") + ascii_uppercase[letter]


def _words(text: str) -> list[str]:
    return [word for word in _SEPARATORS.split(unicodedata.normalize("NFC", text)) if word]


def _folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text).strip().casefold()
