"""What a command was given: a typed puzzle, files, standard input or the clipboard."""

import codecs
import os
import re
import sys
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from ..errors import BadInputError
from ..i18n import _
from ..parse.arguments import CLIPBOARD, STANDARD_INPUT, VIDEO_SUFFIXES

if TYPE_CHECKING:
    from ..vision.arrays import Image

# Several times the longest clock or board that is accepted.
MAX_TYPED_BYTES = 50_000


Inputs = str | list[str]
"""A typed puzzle, or the names of files."""


def load(name: str, command: str) -> "Image | str":
    """A picture or, from a pipe or the clipboard, a puzzle as text."""
    from ..vision import picture

    if name == CLIPBOARD:
        from .clipboard import clipboard_content

        return clipboard_content()
    if name != STANDARD_INPUT:
        _refuse_other_kinds(name, command)
        return picture.load(name)
    if not _is_text(data := _piped()):
        return picture.load(data, _("standard input"))
    text = data[:MAX_TYPED_BYTES].decode("utf-8-sig", "replace")
    if len(data) > MAX_TYPED_BYTES:
        raise BadInputError(_("standard input: longer than the limit of 50 kB for a typed puzzle."))
    if "\ufffd" in text:
        raise BadInputError(_("standard input: the text is not UTF-8."))
    return text


def _refuse_other_kinds(name: str, command: str) -> None:
    """Say where a folder, a video or a file of text should go."""
    from ..vision.picture import SUFFIXES

    if os.path.isdir(name):  # noqa: PTH112 (never raises)
        raise BadInputError(
            "{name}: a folder, not a picture. `tokivision batch` takes one.", name=name
        )
    if name.lower().endswith(VIDEO_SUFFIXES):
        raise BadInputError("{name}: a video. Give it to `tokivision watch`.", name=name)
    if command != "lcd" and Path(name).suffix.lower() not in SUFFIXES and _is_a_text_file(name):
        # A name that a shell would take apart stays out of the command.
        word = name if re.fullmatch(r"[\w./]+|\w[\w./-]+", name) else _("FILE")
        # PowerShell has no <, and both of Windows' shells have `type`.
        reader = f"tokivision {command} -"
        raise BadInputError(
            "{name}: text, not a picture. To solve a puzzle that is typed in it, use `{command}`.",
            name=name,
            command=f"type {word} | {reader}" if sys.platform == "win32" else f"{reader} < {word}",
        )


def _is_a_text_file(name: str) -> bool:
    with suppress(OSError, ValueError):
        if Path(name).is_file():
            with Path(name).open("rb") as file:
                return _is_text(file.read(MAX_TYPED_BYTES))
    return False


def _is_text(data: bytes) -> bool:
    """Every picture format has bytes near its start that text does not."""
    text = data[:MAX_TYPED_BYTES].decode("utf-8-sig", "replace")
    is_utf16 = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    return is_utf16 or (bool(text) and "".join(text.split()).isprintable())


def reads_from(name: str, path: Path) -> bool:
    """Whether an input, as the command was given it, is the file at this path."""
    if name == STANDARD_INPUT:
        # A pipe does not say where its bytes came from, so the contents are compared.
        with suppress(OSError):
            return path.stat().st_size == len(_piped()) > 0 and path.read_bytes() == _piped()
    for each in _paths_named_by(name):
        with suppress(OSError, ValueError):
            if path.samefile(each):
                return True
    return False


def _paths_named_by(name: str) -> list[str]:
    if name == CLIPBOARD:
        from .clipboard import copied_files

        return copied_files()
    if not name.lower().startswith("file:"):
        return [name]
    from urllib.parse import urlsplit
    from urllib.request import url2pathname

    # FFmpeg takes all that follows the colon as a path, where others decode an address.
    rest = name.partition(":")[2]
    return [name, rest, rest.removeprefix("//"), url2pathname(urlsplit(name).path)]


@cache
def _piped() -> bytes:
    from ..vision.picture import MAX_BYTES

    if sys.stdin is None or sys.stdin.isatty():
        raise BadInputError(_("standard input: nothing is piped in."))
    return sys.stdin.buffer.read(MAX_BYTES + 1)
