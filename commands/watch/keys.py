"""The player's keys, and reading them from the terminal without waiting for Enter."""

import os
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from ...game.game import MOST_ANSWERS
from ...i18n import N_
from ...parse.changes import Change
from .scene import Command

KEY_HELP = N_(
    "Space steps on, B steps back, Z undoes, R reads again, S saves, W reports a fault, Q quits"
)
NEXT = Command(Change(steps=1))
BACK = Command(Change(steps=-1))
QUIT = Command(quit=True)
_KEYS = {
    " ": NEXT,
    "n": NEXT,
    "b": BACK,
    "z": Command(Change(undo=True)),
    **{str(answer + 1): Command(Change(answer=answer)) for answer in range(MOST_ANSWERS)},
    "r": Command(Change(again=True)),
    "s": Command(save=True),
    "w": Command(report=True),
    "u": Command(report=True, whole=True),
    "q": QUIT,
    "\x1b": QUIT,
    # The right and left arrows, in a POSIX terminal and in Windows' console.
    "\x1b[c": NEXT,
    "\x1b[d": BACK,
    "\xe0m": NEXT,
    "\xe0k": BACK,
}
# Arrows and function keys come as several characters, some of them letters: in a POSIX terminal
# after Escape, and in Windows' console after one of two marks.
_ONE_KEY = re.compile(r"\x1b[\[O][\d;]*.|[\x1b\x00\xe0]?.", re.DOTALL)


def keys_in(typed: str) -> list[Command]:
    names = map(str.lower, _ONE_KEY.findall(typed))
    return [_KEYS[name] for name in names if name in _KEYS]


@contextmanager
def terminal_keys() -> Iterator[Callable[[], list[Command]] | None]:
    """A function that gives the keys pressed since its last call. None without a terminal."""
    if sys.stdin is None or not sys.stdin.isatty():
        yield None
    elif sys.platform == "win32":
        import msvcrt

        yield lambda: keys_in("".join(msvcrt.getwch() for _key in iter(msvcrt.kbhit, 0)))
    elif not _in_foreground():
        yield None
    else:
        with _unbuffered():
            yield _posix_keys


if sys.platform != "win32":
    import select
    import termios
    import tty

    def _in_foreground() -> bool:
        """A background job that touches the terminal is stopped."""
        try:
            return os.tcgetpgrp(sys.stdin.fileno()) == os.getpgrp()
        except OSError:
            return False

    @contextmanager
    def _unbuffered() -> Iterator[None]:
        before = termios.tcgetattr(sys.stdin)
        tty.setcbreak(sys.stdin)
        try:
            yield
        finally:
            if _in_foreground():
                termios.tcsetattr(sys.stdin, termios.TCSAFLUSH, before)

    def _posix_keys() -> list[Command]:
        if not _in_foreground() or not select.select([sys.stdin], [], [], 0)[0]:
            return []
        return keys_in(os.read(sys.stdin.fileno(), 1024).decode("ascii", "replace"))
