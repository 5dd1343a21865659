"""Where an annotated picture goes: a file, a batch's folder, or the system's viewer."""

import os
import sys
import tempfile
from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, TypeVar

import typer

from ..api.results import Result
from ..errors import BadInputError
from ..game.verdicts import ClockVerdict, Verdict
from ..i18n import _
from ..parse.arguments import CLIPBOARD, STANDARD_INPUT
from ..parse.corrections import NO_CORRECTIONS, Corrections
from ..parse.styles import Style
from . import terminal
from .files import is_folder, is_same_file, save, solved_name
from .inputs import Inputs

if TYPE_CHECKING:
    from ..vision.arrays import Image

ResultT = TypeVar("ResultT", bound=Result)


class PictureOptions(NamedTuple):
    """--out, --no-image, --show, --style and --crop."""

    out: str | None = None
    skip: bool = False
    show: bool = False
    style: Style = Style.FULL
    crop: bool = False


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
    """Writes one command's pictures. A failure costs only the picture, never the answer."""

    def __init__(
        self,
        options: PictureOptions,
        inputs: Inputs,
        corrections: Corrections = NO_CORRECTIONS,
    ) -> None:
        self._options, self._corrections = options, corrections
        self._inputs = [] if isinstance(inputs, str) else inputs
        self._names: Counter[str] = Counter()
        if options.out == STANDARD_INPUT:
            raise BadInputError(
                _("--out takes a file or a folder: standard output is for the answer.")
            )
        if len(self._inputs) > 1 and options.out and not is_folder(options.out):
            raise BadInputError(
                "--out {out}: several pictures need a folder, as in out/.", out=options.out
            )

    def deliver(self, result: ResultT, verdict: Verdict, image: "Image | None") -> ResultT:
        """Write and show the picture, and name it in the result.

        A typed puzzle has no image. Its diagram is drawn only if --out or --show asks for it.
        """
        options = self._options
        kept = not options.skip and (image is not None or options.out is not None)
        if not kept and not options.show:
            return result
        from ..draw.annotation import SVG, annotated_file
        from ..draw.lettering import font_notice

        out = options.out if kept else tempfile.mkdtemp(prefix="tokivision-")
        path = _destination(self._unique(_as_file(result.source)), out)
        suffix = path.suffix.lower()
        if not (data := annotated_file(verdict, image, options.style, suffix, crop=options.crop)):
            return result
        if suffix != SVG and (notice := font_notice(getattr(verdict, "labels", ()))):
            terminal.warn_once(notice)
        if self._corrections != NO_CORRECTIONS and isinstance(verdict, ClockVerdict):
            path = self._told_to_batch(result.source, verdict, path, data)
        if not self._write(path, data):
            return result
        if options.show and not open_in_viewer(path):
            terminal.warn("Could not open {path} in a viewer.", path=path)
        return replace(result, image=str(path))

    def write_stage(self, folder: Path, source: str | None, stage: str, image: "Image") -> None:
        from ..vision import picture

        self._write(folder / f"{_as_file(source).stem}.{stage}.png", picture.encode(image, ".png"))

    def _told_to_batch(
        self, source: str | None, verdict: ClockVerdict, path: Path, data: bytes
    ) -> Path:
        """A batch learns of a correction that is written in its folder, and may move the copy."""
        from .batch.entries import Amendment
        from .batch.ledger import ledger_above

        try:
            if source and (ledger := ledger_above(path)):
                amendment = Amendment.of(self._corrections, verdict.labels)
                return ledger.amend(source, amendment, path, data)
        except (OSError, BadInputError) as error:
            terminal.warn("The batch could not be told of the correction: {cause}", cause=error)
        return path

    def _unique(self, source: Path) -> Path:
        """The second shot.png of a command is treated as shot.2.png."""
        name = solved_name(source).casefold()
        self._names[name] += 1
        uses = self._names[name]
        return source.with_stem(f"{source.stem}.{uses}") if uses > 1 else source

    def _write(self, path: Path, data: bytes) -> bool:
        try:
            if any(is_same_file(path, name) for name in self._inputs):
                cause = _("it is an input, which is never overwritten")
                raise BadInputError("Could not write {path}: {cause}.", path=path, cause=cause)
            save(path, data)
        except BadInputError as error:
            terminal.warn(str(error))
            return False
        return True


def _as_file(source: str | None) -> Path:
    stand_ins = {None: "typed.png", STANDARD_INPUT: "stdin.png", CLIPBOARD: "clipboard.png"}
    return Path(stand_ins.get(source) or str(source))


def _destination(source: Path, out: str | None) -> Path:
    from ..draw.annotation import SVG
    from ..vision import picture

    path = Path(out or "")
    if not out or is_folder(out):
        return path / solved_name(source)
    if path.suffix.lower() in {*picture.WRITABLE_SUFFIXES, SVG}:
        return path
    return path.with_name(f"{path.name}.png")
