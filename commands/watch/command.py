"""`tokivision watch`: put a source, a follower and the outlets together."""

from contextlib import ExitStack, closing, suppress
from pathlib import Path
from string import ascii_uppercase

import cv2

from ...errors import BadInputError
from ...i18n import _, ended
from ...parse.labels import slot_labels
from ...report.clip import ClipFollower
from ...solver.rules import COUNTS
from ...sources.choose import choose_source
from ...sources.devices import parse_size
from ...sources.drivers import choose_driver
from ...sources.frames import Source
from ...sources.screen import Screen
from ...text.events import summary
from .. import terminal
from ..files import check_writable
from .folder import changes_named, watch_folder
from .keys import KEY_HELP, terminal_keys
from .outlets.console import Console
from .outlets.recorder import Recorder
from .outlets.window import Window, why_no_window
from .scene import Outlet
from .session import Session
from .stopping import stopped_as_by_ctrl_c
from .video import watch_video


def watch(
    name: str | None,
    *,
    window: bool = False,
    page: bool = False,
    port: int | None = None,
    lan: bool = False,
    open_browser: bool = False,
    record: Path | None = None,
    force: bool = False,
    size: str | None = None,
    backend: str | None = None,
    shortest: bool = False,
    labels: str | None = None,
    as_json: bool = False,
) -> None:
    wanted_size, driver = parse_size(size) if size else None, choose_driver(backend)
    screenshots = changes_named(name)
    if record and screenshots:
        raise BadInputError(_("--record needs video, and a folder has only screenshots."))
    if record:
        check_writable(record, [name] if name else [], force=force)
    # The pictures are too small to share out: OpenCV's threads would only take the game's cores.
    cv2.setNumThreads(1)
    follower = ClipFollower(shortest=shortest, labels=_for_every_clock(labels))
    with stopped_as_by_ctrl_c(), terminal_keys() as keys, ExitStack() as stack:
        source = None if screenshots else choose_source(name, wanted_size, driver)
        outlets: list[Outlet] = [Console(keys, as_json=as_json, of_video=bool(source))]

        def add(outlet: Outlet) -> None:
            outlets.append(stack.enter_context(closing(outlet)))

        if source and record:
            add(Recorder(record, source))
        if page or lan or port is not None:
            from .outlets.page import Page  # A watch with no page need not wait for it to load.

            say = terminal.warn if as_json else terminal.say
            add(Page(port, lan=lan, open_browser=open_browser, say=say))
        if window and (opened := _window_for(source)):
            add(opened)
        if keys:
            terminal.warn(ended(_(KEY_HELP)))
        if source:
            stack.callback(_summarise, follower)
            watch_video(source, Session(source.name, follower, outlets), may_rest=not record)
        elif name and screenshots:
            watch_folder(screenshots, Session(name, follower, outlets, of_screenshots=True))


def _for_every_clock(labels: str | None) -> str | None:
    """Letters make up a short list, so that a large clock does not end the watch in mid-rift."""
    given = slot_labels(COUNTS[0], labels)  # Labels that suit no clock are refused at once.
    try:
        for count in COUNTS:
            given = slot_labels(count, labels)
    except BadInputError:
        terminal.warn("Slots after the first {count} are labelled by letters.", count=len(given))
        taken = {label.upper() for label in given}
        letters = (letter for letter in ascii_uppercase[len(given) :] if letter not in taken)
        return " ".join([*given, *letters])
    return labels


def _window_for(source: Source | None) -> Outlet | None:
    if isinstance(source, Screen):
        with suppress(ImportError):
            from .outlets.inset import Inset

            return Inset(source)
        terminal.warn(
            _("The small diagram needs Python's tkinter. Install python3-tk, or use --page.")
        )
    elif reason := why_no_window():
        terminal.warn(reason)
    else:
        return Window()
    return None


def _summarise(follower: ClipFollower) -> None:
    for number, clock in enumerate(follower.rift.clocks, 1):
        # A terminal that was closed has nobody left to tell.
        with suppress(OSError):
            terminal.warn(summary(number, clock))
