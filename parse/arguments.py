"""Whether a command's arguments are files, or a puzzle typed out."""

import os
import re
from collections.abc import Sequence

VIDEO_SUFFIXES = (".avi", ".flv", ".m4v", ".mkv", ".mov", ".mp4", ".webm", ".wmv")
STANDARD_INPUT = "-"
# Stands where a file name would. Windows allows no such name.
CLIPBOARD = "<clipboard>"

# A folder or a suffix, with a letter that no board has: 2/3/5 and BBBB.AAAA are typed puzzles.
_LIKE_A_PATH = re.compile(
    r"^(?=.*[^\W\d_abch]).*[/\\] | \.(?=\w*[^\W\d_abch])[a-z0-9]{2,5}$", re.IGNORECASE | re.VERBOSE
)


def named_files(arguments: Sequence[str]) -> list[str]:
    """The files that the arguments name, which may be missing or `-`. Empty for a typed puzzle.

    A stray file called `2` does not turn `2 3 5 4` into files: they must all exist for that.
    """
    unquoted = " ".join(arguments)
    # os.path.exists, unlike Path.exists, does not raise on a board too long to be a name.
    if unquoted == STANDARD_INPUT or os.path.exists(unquoted):  # noqa: PTH110
        return [unquoted]
    if all(map(os.path.exists, arguments)) or any(map(_LIKE_A_PATH.search, arguments)):
        return list(arguments)
    return []
