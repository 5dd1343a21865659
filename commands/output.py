"""Where an annotated picture goes: a file, a batch's folder, or the system's viewer."""

import os
import sys
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, TypeVar

import typer

from ..api.results import ClockResult, FrogsResult, LcdResult, Result
from ..errors import BadInputError, TokivisionError
from ..game.verdicts import Verdict
from ..i18n import _
from ..parse.arguments import CLIPBOARD, STANDARD_INPUT
from ..parse.corrections import NO_CORRECTIONS, Corrections
from ..parse.styles import DEFAULT_PICTURE, SVG, WRITABLE_SUFFIXES, PictureOptions, Style
from . import terminal
from .batch.guest import told_to_batch
from .files import check_writable, free_name, is_folder, numbered, save, solved_name
from .inputs import Inputs

if TYPE_CHECKING:
    from ..vision.arrays import Image

ResultT = TypeVar("ResultT", bound=Result)


class Destination(NamedTuple):
    """--out, --no-image, --show and --force."""

    out: str | None = None
    skip: bool = False
    show: bool = False
    force: bool = False


def failure(command: str, error: TokivisionError, source: str | None = None) -> Result:
    """An error as a result, whose JSON has the keys of the command that was asked for."""
    kinds = {"solve": ClockResult, "frogs": FrogsResult, "lcd": LcdResult}
    return kinds.get(command, Result).from_error(error, source)


def open_in_viewer(path: Path) -> bool:
    if sys.platform != "win32":
        return typer.launch(str(path.resolve())) == 0
    # Typer would run `start`, which is no program but a word of the shell's.
    try:
        os.startfile(path.resolve())
    except OSError:
        return False
    return True


class PictureWriter:
    """Writes one command's pictures.

    A wrong --out is refused at once. A later failure costs only the picture, never the answer.
    """

    def __init__(
        self,
        destination: Destination,
        options: PictureOptions,
        inputs: Inputs,
        corrections: Corrections = NO_CORRECTIONS,
    ) -> None:
        self._destination, self._corrections = destination, corrections
        self._inputs = [] if isinstance(inputs, str) else inputs
        self._used_names: set[str] = set()
        out = None if destination.skip else destination.out
        if out == STANDARD_INPUT:
            raise BadInputError(
                _("--out takes a file or a folder: standard output is for the answer.")
            )
        self._file = _named_file(out, options) if out and not is_folder(out) else None
        options.check(self._file.suffix if self._file else None)
        self._options = options
        if self._file and len(self._inputs) > 1:
            raise BadInputError("--out {out}: several pictures need a folder, as in out/.", out=out)
        if self._file:
            check_writable(self._file, self._inputs, force=destination.force)

    def deliver(self, result: ResultT, verdict: Verdict, image: "Image | None") -> ResultT:
        """Write and show the picture, and name it in the result.

        A typed puzzle has no image. Its diagram is drawn only if an option asks for a picture.
        """
        out, skip, show, _force = self._destination
        is_asked_for = (
            out is not None or self._options.format or self._options.style is Style.ANIMATED
        )
        kept = not skip and (image is not None or is_asked_for)
        if not kept and not show:
            # Labels other than "none" are for the text too.
            looks = self._options._replace(labels=None)
            if not skip and (looks != DEFAULT_PICTURE or not self._options.shows_labels):
                terminal.warn(_("To draw a typed puzzle, add --out NAME.png or --show."))
            return result
        from ..draw.annotation import annotation_of
        from ..draw.lettering import font_notice

        path = self._file or Path(
            (out or "") if kept else _temporary_folder(), self._new_name(_as_file(result.source))
        )
        if not (annotation := annotation_of(verdict, image, self._options)):
            return result
        try:
            data = annotation.file(path.suffix)
        except BadInputError as error:
            terminal.warn(str(error))
            return result
        if path.suffix.lower() != SVG and (notice := font_notice(getattr(verdict, "labels", ()))):
            terminal.warn_once(notice)
        try:
            if source := result.source:
                told, named = self._corrections, bool(self._file)
                path = told_to_batch(source, verdict, told, path, data, self._inputs, named=named)
        except BadInputError as error:
            terminal.warn("The picture was not saved. {cause}", cause=error)
            return result
        if not self._write(path, data):
            return result
        if show and not open_in_viewer(path):
            terminal.warn("Could not open {path} in a viewer.", path=path)
        return replace(result, image=str(path))

    def write_stage(self, folder: Path, source: str | None, stage: str, image: "Image") -> None:
        from ..vision import picture

        self._write(folder / f"{_as_file(source).stem}.{stage}.png", picture.encode(image, ".png"))

    def _new_name(self, source: Path) -> str:
        """The second shot.png of a command is treated as shot.2.png."""
        name = free_name(
            lambda number: solved_name(numbered(source, number), self._options),
            lambda name: name.casefold() in self._used_names,
        )
        self._used_names.add(name.casefold())
        return name

    def _write(self, path: Path, data: bytes) -> bool:
        try:
            save(path, data, self._inputs, force=self._destination.force)
        except BadInputError as error:
            terminal.warn(str(error))
            return False
        return True


def _as_file(source: str | None) -> Path:
    stand_ins = {None: "typed.png", STANDARD_INPUT: "stdin.png", CLIPBOARD: "clipboard.png"}
    return Path(stand_ins.get(source) or str(source))


def _named_file(out: str, options: PictureOptions) -> Path:
    """A name that does not end in a picture's suffix is given one."""
    suffix = Path(out).suffix.lower()
    if suffix not in WRITABLE_SUFFIXES:
        path = Path(out + options.suffix_for(""))
        if suffix[1:].isalpha():
            terminal.warn(
                "A picture cannot be saved as {suffix}, so it goes to {path}.",
                suffix=suffix,
                path=path,
            )
        return path
    if options.format and suffix.replace("jpeg", "jpg") != f".{options.format}":
        raise BadInputError(
            "--out {out} and --format {format} name different kinds of file. Leave --format out.",
            out=out,
            format=options.format,
        )
    return Path(out)


def _temporary_folder() -> str:
    import tempfile  # It is slow to load, and seldom wanted.

    return tempfile.mkdtemp(prefix="tokivision-")
