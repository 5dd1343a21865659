"""How a batch knows a picture again. A stamp holds only digests, so it can be published."""

import hashlib
import os
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from ...vision.picture import MAX_BYTES
from .plan import place_of


class Stamp(NamedTuple):
    """Two stamps are of one picture if they agree in any of the first four fields."""

    place: str
    """Its absolute path, which outlasts an edit."""
    way: str
    """Its size and the way to it from the output folder, which outlast moving the two together."""
    file: str | None = None
    """Its contents and its number on the disk, which outlast a new name."""
    namesake: str | None = None
    """Its contents and its name, which outlast being copied to another folder."""
    content: str | None = None
    """None where the file could not be read."""
    status: str | None = None
    """Its place, size and times. While these stay, the file need not be read again."""


def stamp_of(source: str, out: Path, contents: Mapping[str | None, str | None]) -> Stamp:
    """`contents` has the `content` of earlier stamps, by their `status`."""
    path = Path(source)
    place = place_of(path)
    way = way_from(out.resolve(), place)
    with suppress(OSError):
        found = path.stat()
        status = digest_of(f"{place} {found.st_size} {found.st_mtime_ns} {found.st_ctime_ns}")
        if found.st_size <= MAX_BYTES and (content := contents.get(status) or file_digest(path)):
            # Some network drives give every file the number 0.
            file = digest_of(f"{content} {found.st_ino}") if found.st_ino else None
            namesake = digest_of(f"{content} {path.name}")
            return Stamp(*whereabouts(place, way, found.st_size), file, namesake, content, status)
    return Stamp(*whereabouts(place, way, None))


def whereabouts(place: str, way: str, size: int | None) -> tuple[str, str]:
    """A stamp's `place` and `way`."""
    return digest_of(os.path.normcase(place)), digest_of(f"{size} {way}")


def way_from(start: Path, end: str) -> str:
    try:
        return Path(os.path.relpath(end, start)).as_posix()
    except ValueError:  # They are on two Windows drives.
        return end


def digest_of(data: bytes | str) -> str:
    data = data.encode(errors="surrogatepass") if isinstance(data, str) else data
    return hashlib.sha256(data).hexdigest()


def file_digest(path: Path) -> str | None:
    """None for what cannot be read, and for a pipe or a device, which could wait for ever."""
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                return hashlib.file_digest(file, "sha256").hexdigest()
    return None
