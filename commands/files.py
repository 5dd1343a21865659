"""The one rule for writing a file, and the names that files are given.

A file is replaced only if it is empty, is named NAME.solved.EXT, or is one that tokivision wrote
and nobody has changed since. `--force` replaces any other. An input is never replaced.
"""

import os
from collections.abc import Callable, Iterable
from itertools import count
from pathlib import Path
from typing import TypeVar

from ..errors import BadInputError
from ..i18n import cause_of
from ..parse.styles import DEFAULT_PICTURE, PictureOptions
from . import terminal
from .inputs import reads_from
from .signature import is_signed, signed

SOLVED_MARK = ".solved"

Name = TypeVar("Name", str, Path)


def check_writable(path: Path, inputs: Iterable[str] = (), *, force: bool = False) -> None:
    """Refuse to replace a file of the player's. Call it before any work is done.

    `inputs` are as the command was given them: a path, a file:// address, `-` or the clipboard.
    """
    if not os.path.lexists(path):
        return
    if any(reads_from(name, path) for name in inputs):
        raise BadInputError(
            "{path} is an input, which is never replaced. Choose another name.", path=path
        )
    if not (force or _is_replaceable(path)):
        raise BadInputError(
            "{path} already exists, and may be a file of your own. Choose another name, or add"
            " --force to replace it.",
            path=path,
        )


def save(path: Path, data: bytes, inputs: Iterable[str] = (), *, force: bool = False) -> None:
    """Write a picture or a report by the rule, signed so that it can be replaced, and say so."""
    check_writable(path, inputs, force=force)
    try:
        write_whole(path, signed(data))
    except OSError as error:
        cause = cause_of(error)
        raise BadInputError("Could not write {path}: {cause}.", path=path, cause=cause) from error
    terminal.warn("Wrote {path}", path=path)


def write_whole(path: Path, data: bytes) -> None:
    """Write a file so that it appears whole or not at all. The caller must know that it may."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".tokivision-{os.getpid()}.part")
    try:
        partial.write_bytes(data)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def free_name(
    name_for: Callable[[int], Name], is_taken: Callable[[Name], object] = os.path.lexists
) -> Name:
    """The first of `name_for(1)`, `name_for(2)`... that is not taken."""
    return next(name for name in map(name_for, count(1)) if not is_taken(name))


def numbered(path: Path, number: int) -> Path:
    """shot.png for 1, and then shot.2.png, shot.3.png..."""
    return path.with_stem(f"{path.stem}.{number}") if number > 1 else path


def solved_name(source: Path, options: PictureOptions = DEFAULT_PICTURE) -> str:
    return f"{source.stem}{SOLVED_MARK}{options.suffix_for(source.suffix)}"


def is_folder(out: str) -> bool:
    """Whether --out names a folder, which need not exist yet."""
    return out.endswith(("/", os.sep)) or os.path.isdir(out)  # noqa: PTH112 (never raises)


def _is_replaceable(path: Path) -> bool:
    try:
        is_named_solved = path.stem.lower().endswith(SOLVED_MARK)
        return path.is_file() and (is_named_solved or not path.stat().st_size or is_signed(path))
    except OSError:
        return False
