"""The only module that prints: results to standard output, all else to standard error."""

import errno
import io
import json
import os
import re
import sys
from collections.abc import Iterable, Iterator, Mapping
from functools import cache

from ..api.results import Result, Status
from ..errors import UnavailableError
from ..i18n import _, best_language, cause_of

# Control and direction characters in a file name or label would drive the terminal.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


class OutputClosedError(Exception):
    """Whatever was reading standard output, such as `head`, has stopped."""


def prepare_streams() -> None:
    """Escape what an encoding cannot show, instead of failing on it.

    Windows gives a pipe or a file a legacy code page, so there they get UTF-8, as its console has.
    """
    legacy = sys.platform == "win32" and not os.environ.get("PYTHONIOENCODING")
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8" if legacy else None, errors="backslashreplace")


def system_language() -> str:
    """By gettext's variables or, where Windows has none of them, by its display language."""
    chosen = next(filter(None, map(os.environ.get, ("LC_ALL", "LC_MESSAGES", "LANG"))), "")
    # Scripts set LC_ALL=C to get English, and gettext then ignores LANGUAGE.
    tags = chosen if chosen in ("C", "POSIX") else os.environ.get("LANGUAGE") or chosen
    if not tags and sys.platform == "win32":
        import ctypes
        import locale

        tags = locale.windows_locale.get(ctypes.windll.kernel32.GetUserDefaultUILanguage(), "")
    return best_language(tags.split(":"))


def printable(text: str) -> str:
    return _UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], text)


def say(*lines: str) -> None:
    _write("".join(f"{printable(line)}\n" for line in lines))


def say_json(record: Mapping[str, object]) -> None:
    _write(f"{json.dumps(record)}\n")


def _write(text: str) -> None:
    try:
        print(text, end="", flush=True)
    except OSError as error:
        # Python flushes again as it exits, and would complain again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        # Windows reports a closed pipe as an invalid argument.
        if error.errno in (errno.EPIPE, errno.EINVAL):
            raise OutputClosedError from error
        raise UnavailableError(
            "Could not write the output: {cause}.", cause=cause_of(error)
        ) from error


def typed_lines(prompt: str) -> Iterator[str]:
    """Standard input, a line at a time. Only a person at a terminal is prompted."""
    while sys.stdin is not None:
        try:
            yield input(prompt if sys.stdin.isatty() else "")
        except EOFError:
            return


def warn(line: str, /, **fields: object) -> None:
    """With fields, the line is translated as by `_`."""
    print(printable(_(line, **fields) if fields else line), file=sys.stderr, flush=True)


warn_once = cache(warn)


def report(result: Result, account: Iterable[str] = (), *, as_json: bool) -> int:
    """Print a result as JSON, or as its account for a person. Returns the exit code.

    A result with no account is a failure, and its message goes to standard error.
    """
    if as_json:
        say_json(result.to_dict())
        if result.status in (Status.BAD_INPUT, Status.UNAVAILABLE):
            warn(result.message)
    elif lines := list(account):
        say(*lines)
    else:
        warn(result.message)
    return result.status.exit_code
