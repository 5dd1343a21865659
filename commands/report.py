"""`tokivision report`, and the saving of a report that `watch` shares with it."""

from . import watch  # noqa: F401 (it quietens OpenCV, and must do so before that loads)

# isort: split
import os
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from ..api.results import Status
from ..errors import BadInputError
from ..i18n import _
from ..parse.boards import looks_like_a_board, parse_board
from ..parse.digits import checked_digits, parse_digits
from ..parse.labels import find_slots, slot_labels
from ..report.archive import MAX_NOTE, Facts, Report, report_on_still
from ..report.clip import ClipFollower
from ..report.notes import report_notes
from ..sources.frames import VideoFile
from ..vision import picture
from . import terminal
from .files import check_writable, free_name, is_folder, save


def report(
    name: str,
    out: str,
    *,
    digits: str | None,
    played: str,
    note: str,
    whole: bool,
    force: bool = False,
) -> int:
    truth = _truth(digits, played)
    if len(note) > MAX_NOTE:
        raise BadInputError(_("The note is over the limit of {most:,} characters.", most=MAX_NOTE))
    check_writable(_path_for(out), [name], force=force)
    is_video = os.path.isfile(name) and Path(name).suffix.lower() not in {"", *picture.SUFFIXES}  # noqa: PTH113 (never raises)
    with picture.enough_memory(name):
        made = (
            _on_video(name, whole) if is_video else report_on_still(picture.load(name), whole=whole)
        )
    if not made:
        terminal.warn(
            "No puzzle was found in {name}, so there is nothing to crop to."
            " If nothing in it is private, add --whole.",
            name=name,
        )
        return Status.NOT_FOUND.exit_code
    save_report(replace(made, truth=truth, note=note), out, force=force)
    if made.faithful is False and not whole:
        terminal.warn(_("If nothing in the picture is private, try --whole."))
    return 0


def save_report(made: Report, out: str = "", *, force: bool = False) -> None:
    save(_path_for(out), made.pack().data, force=force)
    for line in report_notes(made):
        terminal.warn(line)
    terminal.warn(_("Nothing was sent. Look inside it, then attach it to a new issue."))


def _path_for(out: str) -> Path:
    """The file that --out names, or the first free name in a folder: by default the current one."""
    if not out or is_folder(out):
        return free_name(lambda number: Path(out, f"tokivision-report-{number:03}.zip"))
    return Path(out if out.lower().endswith(".zip") else f"{out}.zip")


def _on_video(name: str, whole: bool) -> Report | None:
    follower = ClipFollower(crop=not whole)
    with closing(VideoFile(name).frames(follower.is_due)) as frames:
        for frame in filter(None, frames):
            follower.see(frame.image, frame.number, frame.seconds)
    made = follower.report(whole=whole)
    return made and made.checked()


def _truth(digits: str | None, played: str) -> Facts:
    if digits is None:
        if played:
            raise BadInputError(_("--played needs --digits too."))
        return {}
    if looks_like_a_board(digits):
        return {"board": parse_board(digits)}
    values = checked_digits(parse_digits(digits))
    moves = list(find_slots(played, slot_labels(len(values), None)))
    return {"digits": list(values)} | ({"moves": moves} if moves else {})
