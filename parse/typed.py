"""What keyboards and editors do to any puzzle that is typed."""

import re
import unicodedata

# Editors turn a hyphen into a dash, and a Japanese keyboard's key gives ー.
_DASHES = re.compile("[ー−‐–—]")
# A byte-order mark, and the spaces and direction marks of no width that chat programs add.
_INVISIBLE = re.compile("[\ufeff\u200b-\u200f\u2060]")


def plain(text: str) -> str:
    """With ordinary characters for the full-width ones, and one kind of dash."""
    return _DASHES.sub("-", _INVISIBLE.sub("", unicodedata.normalize("NFKC", text)))


def filled_lines(text: str) -> list[str]:
    """Without blank lines, a spreadsheet's rows of empty cells, or a chat's fence around code."""
    return [line for line in text.splitlines() if not re.fullmatch(r"[\s,;]*|```[a-z]*", line)]
