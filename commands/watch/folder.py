"""Screenshots, in a folder or from Steam: each new one is solved, once it is fully written."""

import os
import time
import zlib
from collections.abc import Generator
from contextlib import closing
from dataclasses import replace
from itertools import count
from pathlib import Path

import watchfiles

from ...api.publish import result_of
from ...api.results import ClockResult, Event, EventName, Status
from ...errors import BadInputError, UnavailableError
from ...game.picture import read_any_clock
from ...game.verdicts import NoClock
from ...i18n import N_, _, sentences
from ...sources import steam
from ...sources.frames import Frame
from ...text.audience import Audience
from ...text.events import digit_row
from ...vision import picture
from ...vision.arrays import Image
from .. import terminal
from ..files import SOLVED_MARK
from .session import NO_PICTURE, Session

_POLL_MILLISECONDS = 100
# A file is read after it has rested for this many seconds.
_SETTLED = 0.2
# One that still does not decode is given up after this many.
_ABANDONED = 5.0

Changes = Generator[set[Path]]
"""The files that have appeared or changed, after each short wait."""


def changes_named(name: str | None) -> Changes | None:
    """For a folder, or `steam`. Any other source gives None."""
    if name and os.path.isdir(name):  # noqa: PTH112 (never raises)
        return changes_in(Path(name))
    if name and name.strip().lower() == steam.NAME and not os.path.lexists(name):
        return steam.changes(steam.installations(), _POLL_MILLISECONDS / 1000)
    return None


def watch_folder(changes: Changes, session: Session) -> None:
    """Until the player quits."""
    numbers, with_clock, began = count(), None, time.monotonic()
    session.show(NO_PICTURE, N_("Waiting for a screenshot"))
    with closing(new_screenshots(changes)) as screenshots:
        for screenshot in screenshots:
            # The follower forgets its clock when the player asks to read again.
            forgotten = None if session.follower.game else with_clock
            if wanted := screenshot or forgotten:
                seconds = round(time.monotonic() - began, 3)
                _solve(wanted[0], Frame(wanted[1], next(numbers), seconds), session)
                with_clock = wanted if session.follower.game else None
            session.obey()
            if session.quit:
                return


def _solve(path: Path, frame: Frame, session: Session) -> None:
    follower = session.follower
    try:
        follower.adopt(frame.image, read_any_clock(frame.image), frame.number, frame.seconds)
    except BadInputError as error:  # A diagram may have more slots than there are labels.
        terminal.warn("{name}: {message}", name=path.name, message=str(error))
        return
    verdict = follower.game.start if follower.game else NoClock()
    result = result_of(verdict, Audience.COMMAND, str(path))
    for name, message in _news(result).items():
        told = replace(result, message=_("{name}: {message}", name=path.name, message=message))
        session.tell(Event(name, frame.number, told, None, frame.seconds, follower.clock_number))
    session.show(frame, N_("No clock in this screenshot"))


def _news(result: ClockResult) -> dict[EventName, str]:
    """Each event's message, by its name."""
    if result.status is Status.NOT_FOUND:
        return {"not_found": _("No clock was found.")}
    if result.status is Status.UNSURE:
        return {"unsure": result.message}
    read = _("Clock: {digits}.", digits=digit_row(result.digits or ()))
    if result.status is Status.UNSOLVABLE:
        return {"clock": read, "stuck": result.message}
    order = _("Order: {order}.", order=" ".join(result.labels or ()))
    return {"clock": sentences(read, result.message if result.winning_next else order)}


def new_screenshots(changes: Changes) -> Generator[tuple[Path, Image] | None]:
    """Each screenshot that appears, or None after a short wait in vain."""
    changed_at: dict[Path, float] = {}
    checksums: dict[Path, int] = {}
    for paths in changes:
        now = time.monotonic()
        changed_at |= dict.fromkeys(sorted(filter(_is_screenshot, paths)), now)
        for path in [path for path, at in changed_at.items() if now - at > _SETTLED]:
            try:
                image = picture.load(path)
            except BadInputError as error:
                # Half a file does not decode, so the rest may be on its way.
                if now - changed_at[path] > _ABANDONED:
                    del changed_at[path]
                    if path.is_file():
                        terminal.warn(str(error))
                continue
            del changed_at[path]
            # A late last byte, or an indexer's touch, does not make it a new screenshot.
            if checksums.get(path) != (checksum := zlib.crc32(image.data)):
                checksums[path] = checksum
                yield path, image
        yield None


def changes_in(folder: Path) -> Changes:
    """Those in its sub-folders count too."""
    batches = watchfiles.watch(
        folder,
        watch_filter=None,
        rust_timeout=_POLL_MILLISECONDS,
        yield_on_timeout=True,
        ignore_permission_denied=True,
    )
    try:
        for number, batch in enumerate(batches):
            if number == 0:
                terminal.warn("Watching {folder} for new screenshots.", folder=folder)
            yield {Path(path) for change, path in batch if change != watchfiles.Change.deleted}
    except (OSError, RuntimeError) as error:
        raise UnavailableError(
            "{folder} cannot be watched: {cause}", folder=folder, cause=error
        ) from error


def _is_screenshot(path: Path) -> bool:
    """Not one of tokivision's own pictures, a hidden file, or Steam's small copy of each."""
    return (
        path.suffix.lower() in picture.SUFFIXES
        and not path.stem.endswith(SOLVED_MARK)
        and not path.name.startswith(".")
        and path.parent.name != "thumbnails"
    )
