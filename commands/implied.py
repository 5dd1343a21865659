"""The command that is meant where none is named: for a picture, or for a typed puzzle."""

import os
import re
from collections.abc import Container, Sequence
from itertools import takewhile

from ..parse.arguments import named_files
from ..parse.boards import looks_like_a_board

# With this hidden option, `solve` answers a calculator or a board too.
ANY_PUZZLE = "--any-puzzle"


def with_a_command(arguments: Sequence[str], commands: Container[str]) -> list[str]:
    """A first word that is no file and no puzzle is left to be refused as a mistyped command."""
    leading = list(takewhile(lambda word: not word.startswith("--"), arguments))
    # After an option there is no telling its value from the puzzle, so each word is tried.
    words = leading[:1] or [word for word in arguments if not word.startswith("--")]
    if any(word in commands for word in words):
        return list(arguments)
    texts = [" ".join(leading)] if leading else words
    if any(map(_is_a_board, texts)):
        return ["frogs", *arguments]
    is_a_file = "--clipboard" in arguments or any(named_files([word]) for word in words)
    if is_a_file or any(map(_is_a_clock, texts)):
        return ["solve", ANY_PUZZLE, *arguments]
    return list(arguments)


def _is_a_board(text: str) -> bool:
    """A word such as "bach" is more likely a mistyped command, and "AB" a value of --played."""
    is_a_word = text.isalpha() and len(re.findall("[abａｂ]", text, re.IGNORECASE)) < 4
    is_a_file = os.path.exists(text) or named_files(text.split())  # noqa: PTH110 (never raises)
    return looks_like_a_board(text) and not is_a_word and not is_a_file


def _is_a_clock(text: str) -> bool:
    """It has a digit before any letter, so that a slip further on is named by `solve`."""
    return bool(re.match(r"[\W_]*\d", text))
