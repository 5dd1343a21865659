"""An annotated picture's name, and a safe write."""

import os
from pathlib import Path

from ..errors import BadInputError
from ..i18n import cause_of
from . import terminal

SOLVED_MARK = ".solved"


def solved_name(source: Path) -> str:
    from ..vision import picture

    writable = source.suffix.lower() in picture.WRITABLE_SUFFIXES
    return f"{source.stem}{SOLVED_MARK}{source.suffix if writable else '.png'}"


def write_whole(path: Path, data: bytes) -> None:
    """Write a file so that it appears whole or not at all."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".tokivision-{os.getpid()}.part")
    try:
        partial.write_bytes(data)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def save(path: Path, data: bytes) -> None:
    """Write a file for the player, and say so."""
    try:
        write_whole(path, data)
    except OSError as error:
        cause = cause_of(error)
        raise BadInputError("Could not write {path}: {cause}.", path=path, cause=cause) from error
    terminal.warn("Wrote {path}", path=path)


def is_folder(out: str) -> bool:
    """Whether --out names a folder, which need not exist yet."""
    return out.endswith(("/", os.sep)) or os.path.isdir(out)  # noqa: PTH112 (never raises)


def is_same_file(path: Path, name: str) -> bool:
    if all(map(os.path.exists, (path, name))):
        return path.samefile(name)
    return os.path.realpath(path) == os.path.realpath(name)
