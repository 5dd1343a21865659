"""The entries of earlier releases: 0.1 gave its format no number, 0.2 wrote 2, and 0.3 wrote 3."""

from pathlib import Path
from typing import Any, NamedTuple

from .stamps import Stamp, digest_of, file_digest, way_from, whereabouts

# 0.1 wrote each copy just before its entry. FAT's times, and a copied folder's, are this far out.
_SECONDS_OF_SLACK = 2
# These formats may be uncompressed, so two different pictures often have the same number of bytes.
_OF_FIXED_SIZE = (".bmp", ".tif", ".tiff", ".ppm", ".pgm", ".pnm", ".tga")


class Legacy(NamedTuple):
    """Those releases knew a picture by its size and time, and kept its correction in its entry."""

    size: int
    modified: int
    amendment: dict[str, Any] | None

    def is_of(self, picture: Path, *, is_in_place: bool, copy: str) -> bool:
        """Whether this is the picture that was seen, though it may have been moved or copied."""
        found = picture.stat()
        if found.st_size != self.size:
            return False
        has_its_time = found.st_mtime_ns == self.modified
        if picture.suffix.lower() in _OF_FIXED_SIZE:
            return is_in_place and has_its_time
        return is_in_place or has_its_time or Path(copy).name.startswith(f"{picture.stem}.")


class Upgraded(NamedTuple):
    stamp: Stamp
    copy: str
    digest: str | None
    legacy: Legacy | None


def upgraded(file: Path, stored: object) -> Upgraded | None:
    """What is worth keeping of an entry in an earlier format. What would leak is deleted."""
    match stored:
        case {"format": 3, "stamp": [place, way, seen], "amendment": told, **rest}:
            size, modified = map(int, seen.split()) if seen else (None, None)
            legacy = _legacy(size, modified, told)
            return Upgraded(Stamp(place, way), rest["copy"], rest["digest"], legacy)
        case {"format": 2, "stamp": seen, "amendment": told, **rest}:
            # Its preview may show a picture with no puzzle.
            file.with_suffix(".jpg").unlink(missing_ok=True)
            stamp = Stamp(*whereabouts(seen["place"], seen["from_out"], seen["size"]))
            legacy = _legacy(seen["size"], seen["modified"], told)
            return Upgraded(stamp, rest["copy"], rest["digest"], legacy)
        case [str(seen), {"image": str(image), "source": str(source)}]:
            return _from_first_format(file, seen, image, source)
        case [_, {"image": None}]:
            # It records no copy, and it holds an absolute path.
            file.unlink()
    return None


def _legacy(size: int | None, modified: int | None, told: dict[str, Any] | None) -> Legacy | None:
    return None if size is None or modified is None else Legacy(size, modified, told)


def _from_first_format(file: Path, seen: str, image: str, source: str) -> Upgraded:
    """The file is named by a digest of the copy's path, with which `image` ends."""
    _version, size, modified, place = seen.split(" ", 3)
    parts = Path(image).parts
    at = [digest_of(str(Path(*parts[at:])))[:32] for at in range(len(parts))].index(file.name)
    out_as_typed, copy = Path(*parts[:at]), Path(*parts[at:])
    digest = file_digest(path := file.parents[1] / copy)
    if digest and path.stat().st_mtime > file.stat().st_mtime + _SECONDS_OF_SLACK:
        digest = None
    stamp = Stamp(*whereabouts(place, way_from(out_as_typed, source), int(size)))
    return Upgraded(stamp, copy.as_posix(), digest, Legacy(int(size), int(modified), None))
