"""What the words of a command line mean: which command, and which files or typed puzzle."""

import glob
import os
import re
from collections.abc import Container, Sequence
from itertools import takewhile

from ..errors import BadInputError
from ..i18n import _
from ..parse.arguments import CLIPBOARD, named_files
from ..parse.boards import looks_like_a_board
from .files import SOLVED_MARK
from .inputs import Inputs

# With this hidden option, `solve` answers a calculator or a board too.
ANY_PUZZLE = "--any-puzzle"


def with_a_command(arguments: list[str], commands: Container[str]) -> list[str]:
    """A first word that is no file and no puzzle is left to be refused as a mistyped command."""
    if arguments[:1] == ["help"]:
        return [*arguments[1:2], "--help"]
    leading = list(takewhile(lambda word: not word.startswith("--"), arguments))
    # After an option there is no telling its value from the puzzle, so each word is tried.
    words = leading[:1] or [word for word in arguments if not word.startswith("--")]
    if any(word in commands for word in words):
        return arguments
    texts = [" ".join(leading)] if leading else words
    if any(map(_is_a_board, texts)):
        return ["frogs", *arguments]
    is_a_file = "--clipboard" in arguments or any(named_files([word]) for word in words)
    if is_a_file or any(_is_a_clock(text) or _existing_name(text) for text in texts):
        return ["solve", ANY_PUZZLE, *arguments]
    return arguments


def inputs_of(arguments: list[str] | None, *, clipboard: bool, played: str = "") -> Inputs:
    text = joined(arguments or [])
    if bool(arguments) == clipboard:
        raise BadInputError(
            _("Give a picture, a typed puzzle or --clipboard: just one (see --help).")
        )
    if not arguments:
        return [CLIPBOARD]
    if played and (strays := [word for word in arguments if _is_a_stray_move(word)]):
        raise BadInputError(
            'Put all the moves in one pair of quotes, as in --played "{moves}".',
            moves=" ".join([played, *strays]),
        )
    if files := named_files(arguments):
        return files
    if not (_is_a_clock(text) or _is_a_board(text)) and (name := _existing_name(text)):
        raise BadInputError(
            "{text}: there is no such file. Did you mean {name}?", text=text, name=name
        )
    return text


def joined(arguments: Sequence[str]) -> str:
    """Unknown options are let through, so that -3 can be named as a bad digit. Catch real ones."""
    for argument in arguments:
        if argument.startswith("--") and argument[2:].lower().strip("ab-"):
            raise BadInputError("No such option: {argument} (see --help)", argument=argument)
    return " ".join(arguments)


def _is_a_stray_move(word: str) -> bool:
    return len(word) == 1 and word.isalpha() and not named_files([word])


def _existing_name(text: str) -> str | None:
    """The file with this name, or with this name and a suffix, since Windows hides suffixes."""
    if os.path.exists(text):  # noqa: PTH110 (never raises)
        return text
    longer = glob.glob(f"{glob.escape(text)}.*") if text else []  # noqa: PTH207 (never raises)
    return min((name for name in longer if SOLVED_MARK not in name), default=None)


def _is_a_board(text: str) -> bool:
    """A word such as "bach" is more likely a mistyped command, and "AB" a value of --played."""
    is_a_word = text.isalpha() and len(re.findall("[abａｂ]", text, re.IGNORECASE)) < 4
    is_a_file = os.path.exists(text) or named_files(text.split())  # noqa: PTH110 (never raises)
    return looks_like_a_board(text) and not is_a_word and not is_a_file


def _is_a_clock(text: str) -> bool:
    """It has a digit before any letter, so that a slip further on is named by `solve`."""
    return bool(re.match(r"[\W_]*\d", text))
