"""What tokivision.exe runs. It is the command, and also serves a player who has no terminal."""

import ctypes
import multiprocessing
import os
import sys
import traceback
from contextlib import suppress

from tokivision import cli
from tokivision.api.results import Status
from tokivision.commands import terminal
from tokivision.i18n import _, speaking
from tokivision.parse.arguments import VIDEO_SUFFIXES


def main() -> int:
    given, is_alone = sys.argv[1:], has_own_window()
    is_a_drop = is_alone and bool(given) and all(map(os.path.exists, given))
    terminal.prepare_streams()
    with speaking(terminal.system_language()):
        if is_alone and not given:
            terminal.warn(_("Keep this window open while you play. Close it to quit."))
        code = _run(_command_for_dropped(given) if is_a_drop else given or ["serve"])
        if is_a_drop and code == Status.UNSURE.exit_code:
            terminal.warn(
                _("To correct it by hand, double-click tokivision.exe and use the page that opens.")
            )
        # Windows closes the window as the program ends, before anybody could read it.
        if is_alone and (code or is_a_drop) and code != cli.EXIT_INTERRUPTED:
            terminal.warn(_("Press Enter to close this window."))
            with suppress(EOFError, KeyboardInterrupt):
                input()
    return code


def has_own_window() -> bool:
    """Whether Windows opened a console for this program alone, as it does on a double click."""
    if sys.platform != "win32" or not (sys.stdin.isatty() and sys.stderr.isatty()):
        return False
    kernel = ctypes.windll.kernel32
    programs = kernel.GetConsoleProcessList((ctypes.c_ulong * 2)(), 2)
    return programs == 1 and bool(kernel.GetConsoleWindow())


def _command_for_dropped(paths: list[str]) -> list[str]:
    first = paths[0]
    if len(paths) == 1 and (os.path.isdir(first) or first.lower().endswith(VIDEO_SUFFIXES)):  # noqa: PTH112 (never raises)
        return ["watch", first]
    # The picture is shown and not kept, because Windows may have chosen any folder to start in.
    return [*paths, "--show", "--no-image"]


def _run(arguments: list[str]) -> int:
    sys.argv[1:] = arguments
    try:
        cli.main()
    except SystemExit as stop:
        return int(stop.code or 0)
    except Exception:
        traceback.print_exc()
        return 1
    return 0


if __name__ == "__main__":
    # A worker of `batch` is this same program, started again.
    multiprocessing.freeze_support()
    sys.exit(main())
