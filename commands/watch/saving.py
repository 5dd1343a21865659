"""What the S, W and U keys save in the current folder."""

from concurrent.futures import Future, ThreadPoolExecutor
from contextvars import copy_context
from pathlib import Path

from ...errors import TokivisionError
from ...i18n import _
from ...report.archive import Report
from ...vision import picture
from .. import terminal
from ..files import SOLVED_MARK, free_name, save
from ..report import save_report
from .scene import Scene

# A report is replayed before it is saved, which must not stall the game.
_WRITER = ThreadPoolExecutor(1)


def save_frame(scene: Scene, *, as_it_came: bool) -> None:
    """As it came, which `solve` can read, and as it is shown."""
    stem = free_name("tokivision-{:03}".format, lambda stem: any(Path().glob(f"{stem}.*")))
    if as_it_came:
        save(Path(f"{stem}.png"), picture.encode((scene.held or scene.frame).image, ".png"))
    save(Path(f"{stem}{SOLVED_MARK}.png"), picture.encode(scene.for_player, ".png"))


def start_report(made: Report | None) -> None:
    if not made:
        terminal.warn(_("No clock was found to crop to. Press U to report uncropped pictures."))
        return
    terminal.warn(_("Making a report..."))
    _WRITER.submit(copy_context().run, _finish_report, made).add_done_callback(Future.result)


def _finish_report(made: Report) -> None:
    try:
        save_report(made.checked())
    except TokivisionError as error:
        terminal.warn(str(error))
    if not all(excerpt.data for excerpt in made.excerpts):
        terminal.warn(_("If a clock was missed there, press U to report those frames uncropped."))
