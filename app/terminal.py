"""The only module that prints: results to standard output, all else to standard error."""

import io
import json
import re
import sys
from collections.abc import Iterable, Mapping

from .results import Result, Status

# Control and direction characters in a file name or label would drive the terminal.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def prepare_streams() -> None:
    """Escape what a legacy code page cannot show, instead of failing on it."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")


def printable(text: str) -> str:
    return _UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], text)


def say(*lines: str) -> None:
    for line in lines:
        print(printable(line))
    sys.stdout.flush()


def say_json(record: Mapping[str, object]) -> None:
    print(json.dumps(record), flush=True)


def warn(line: str) -> None:
    print(printable(line), file=sys.stderr, flush=True)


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
