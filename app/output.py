"""Where an annotated picture goes: its name, a safe write, and the system's viewer."""

import os
import tempfile
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TypeVar

import typer

from ..errors import BadInputError
from ..vision import picture
from ..vision.arrays import Image
from . import terminal
from .results import Result

ResultT = TypeVar("ResultT", bound=Result)

SOLVED_MARK = ".solved"


@dataclass(frozen=True)
class PictureOptions:
    """--out, --no-image and --show."""

    out: str | None = None
    skip: bool = False
    show: bool = False


def solved_name(source: Path) -> str:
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


def write_picture(path: Path, image: Image) -> None:
    write_whole(path, picture.encode(image, path.suffix.lower()))


def deliver(
    result: ResultT, draw: Callable[[], Image], source: Path, options: PictureOptions
) -> ResultT:
    """Write and show the picture, and name it in the result. A failure costs only the picture."""
    if options.skip and not options.show:
        return result
    path = _destination(source, tempfile.mkdtemp() if options.skip else options.out)
    try:
        if path.exists() and source.exists() and path.samefile(source):
            raise BadInputError("it is the input, which is never overwritten")
        write_picture(path, draw())
    except (OSError, BadInputError) as error:
        terminal.warn(f"Could not write {path}: {getattr(error, 'strerror', None) or error}.")
        return result
    if options.show and typer.launch(str(path.resolve())) != 0:
        terminal.warn(f"Could not open {path} in a viewer.")
    return replace(result, image=str(path))


def _destination(source: Path, out: str | None) -> Path:
    if out is None:
        return Path(solved_name(source))
    path = Path(out)
    if out.endswith(("/", os.sep)) or os.path.isdir(path):  # noqa: PTH112 (never raises)
        return path / solved_name(source)
    if path.suffix.lower() in picture.WRITABLE_SUFFIXES:
        return path
    return path.with_name(f"{path.name}.png")
