"""What `solve` writes in a batch's folder: a picture's correction, and its annotated copy."""

import os
from collections.abc import Sequence
from pathlib import Path

from ...errors import BadInputError
from ...game.verdicts import ClockVerdict, Verdict
from ...i18n import cause_of
from ...parse.corrections import NO_CORRECTIONS, Corrections
from ..files import SOLVED_MARK
from ..signature import signed
from . import HIDDEN_FOLDER


def told_to_batch(
    source: str,
    verdict: Verdict,
    corrections: Corrections,
    path: Path,
    data: bytes,
    inputs: Sequence[str],
    *,
    named: bool,
) -> Path:
    """Call it before `data` is saved at `path`. Returns where to save it instead.

    In a batch's folder a picture has one copy, which goes where the batch keeps it, unless the
    player has `named` the file. Elsewhere, this does nothing and loads nothing.
    """
    place = path.parent.resolve() / path.name
    out = next((each for each in place.parents if os.path.isdir(each / HIDDEN_FOLDER)), None)  # noqa: PTH112 (never raises)
    is_corrected = corrections != NO_CORRECTIONS and isinstance(verdict, ClockVerdict)
    # A batch may have been sent to the home folder, and not all that lies below that is its own.
    if not out or not (is_corrected or out == place.parent):
        return path
    from .entries import Amendment, write_amendment
    from .ledger import opened
    from .stamps import file_digest

    if not (content := file_digest(Path(source))):
        return path
    try:
        # This needs no lock, so a picture can be corrected while its batch is still running.
        if is_corrected and isinstance(verdict, ClockVerdict):
            write_amendment(out, content, Amendment.of(corrections, verdict.labels))
        # An input that is itself a copy must not be replaced, wherever the batch keeps it.
        if not _is_a_copy(path) or any(_is_a_copy(Path(name).resolve()) for name in inputs):
            return path
        with opened(out) as ledger:
            wanted = place.relative_to(out).as_posix()
            copy = ledger.adopt(source, wanted, signed(data), may_move=not named)
    except OSError as error:
        raise BadInputError(
            "Could not write in {out}: {cause}.", out=out, cause=cause_of(error)
        ) from error
    return path.parent / os.path.relpath(out / copy, place.parent)


def _is_a_copy(path: Path) -> bool:
    return path.stem.lower().endswith(SOLVED_MARK)
