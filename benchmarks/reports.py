"""Replays players' reports against their truth: `python -m benchmarks.reports FILE_OR_FOLDER`.

A report comes from a stranger, so nothing in it is unpacked to disk or taken on trust.
"""

import json
import math
import re
import zipfile
import zlib
from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import typer

from tokivision.commands import terminal
from tokivision.errors import BadInputError, TokivisionError
from tokivision.parse.changes import Change
from tokivision.report.archive import (
    INDEX,
    MAX_FRAMES,
    UNKNOWN,
    VERSION,
    Facts,
    Report,
    gist,
    read_still,
)
from tokivision.report.excerpts import Excerpt
from tokivision.vision.picture.limits import MAX_PIXELS

MAX_BYTES = 50_000_000
_PICTURE = re.compile(r"[0-9]{4}\.(png|jpg)")
# A clip's frame has at most this many pixels, which is an 8K screen.
_MAX_FRAME_PIXELS = 7680 * 4320


class Judgement(NamedTuple):
    word: str
    """Right; wrong, with confidence; or refused, as a damaged file or a reading in doubt is."""
    reason: str


def open_report(path: Path) -> Report:
    """A BadInputError says why it is refused."""
    try:
        files = _files_in(path)
        index = json.loads(files.pop(INDEX))
        if index["version"] != VERSION:
            raise BadInputError(f"It is of version {index['version']!r:.20}, not {VERSION}.")
        return _report_of(index, files)
    except (
        *(zipfile.BadZipFile, zlib.error, OSError, EOFError, RuntimeError),
        *(LookupError, TypeError, ValueError, OverflowError),
    ) as error:
        raise BadInputError(f"It is damaged, or is no report ({error!r:.100}).") from error


def _files_in(path: Path) -> dict[str, bytes]:
    too_large = BadInputError(f"It is over the limit of {MAX_BYTES // 10**6} MB.")
    if path.stat().st_size > MAX_BYTES:
        raise too_large
    with zipfile.ZipFile(path) as archive:
        members = archive.infolist()
        for member in members:
            _check_name(member.filename)
            # Only these are unpacked no further than the size that they declare.
            _require(member.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED), "method")
        if sum(member.file_size for member in members) > MAX_BYTES:
            raise too_large
        return {each.filename: archive.open(each).read(each.file_size + 1) for each in members}


def _check_name(name: str) -> None:
    if re.search(r"[/\\:]|\.\.", name):
        raise BadInputError(f"It has a path that may lead outside it: {name!r:.100}.")
    if name != INDEX and not _PICTURE.fullmatch(name):
        raise BadInputError(f"It holds a file that no report does: {name!r:.100}.")


def _report_of(index: Facts, files: dict[str, bytes]) -> Report:
    read, truth, listed = index["read"], dict(index["truth"]), index["looks"]
    is_clip = isinstance(read, list)
    if len(listed) > MAX_FRAMES:
        raise BadInputError(f"It is over the limit of {MAX_FRAMES:,} frames.")
    excerpts = [
        _excerpt_of(excerpt, files, _MAX_FRAME_PIXELS if is_clip else MAX_PIXELS)
        for excerpt in listed
    ]
    _require(excerpts and (is_clip or len(excerpts) == 1), "looks")
    # These two raise on anything that is not in the form of what was read.
    _found(read)
    gist(read)
    kinds = {"digits": list, "moves": list, "board": str}
    _require(all(type(value) is kinds[key] for key, value in truth.items()), "truth")
    _require(isinstance(labels := index.get("labels"), str | None), "labels")
    return Report(excerpts, read, truth, str(index["note"]), index["faithful"], labels)


def _excerpt_of(excerpt: Facts, files: dict[str, bytes], most_pixels: int) -> Excerpt:
    width, height = map(int, excerpt["size"])
    if width * height > most_pixels:
        raise BadInputError(f"A picture is over the limit of {most_pixels // 10**6} megapixels.")
    left, top, right, bottom = map(int, excerpt["box"] or (0, 0, width, height))
    _require(0 <= left < right <= width and 0 <= top < bottom <= height, "box")
    _require(math.isfinite(excerpt["seconds"]), "seconds")
    if excerpt["file"]:
        _check_name(excerpt["file"])
    box = (left, top, right, bottom) if excerpt["box"] else None
    data = files.pop(excerpt["file"]) if excerpt["file"] else b""
    changes = tuple(map(_change_of, excerpt["changes"]))
    blanked = bool(excerpt.get("blanked"))
    return Excerpt(
        (width, height), box, data, int(excerpt["frame"]), excerpt["seconds"], changes, blanked
    )


def _change_of(fields: Facts) -> Change:
    sent = {key: value for key, value in dict(fields).items() if value is not None}
    return Change.parse(sent | {"set": fields["settings"], "step": fields["steps"]})


def _require(holds: object, field: str) -> None:
    if not holds:
        raise ValueError(f"bad {field}")


def _found(read: Facts | list[Facts]) -> Facts:
    """What was given with confidence, in the form of a truth."""
    if isinstance(read, dict):
        is_sure = read["outcome"] != "in_doubt"
        return {key: read[key] for key in ("digits", "board") if is_sure and read.get(key)}
    found: Facts = {}
    for event in read:
        if event["event"] == "clock":
            found = {"digits": event["digits"], "moves": []}
        elif event["event"] == "move" and found:
            found["moves"].append(event["removed"])
    names = [event["event"] for event in read if event["event"] in ("clock", "move", "unsure")]
    return {} if names[-1:] == ["unsure"] else found


def _is_in_doubt(read: Facts | list[Facts]) -> bool:
    if isinstance(read, dict):
        return read["outcome"] == "in_doubt"
    return any(event["event"] == "unsure" for event in read)


def _agrees(found: Any, true: Any) -> bool:  # noqa: ANN401
    if found is None or len(found) != len(true):
        return False
    return all(other in (one, UNKNOWN) for one, other in zip(found, true, strict=True))


def replay(report: Report, *, corrected: bool = True) -> Facts | list[Facts]:
    """What is read now, in the form of the report's `read`."""
    if isinstance(report.read, dict):
        return read_still(report.excerpts[0].restored())[0]
    unaided = [excerpt._replace(changes=()) for excerpt in report.excerpts]
    return (report if corrected else replace(report, excerpts=unaided)).replay()


def judge(path: Path) -> Judgement:
    """The truth must be read with confidence, and unaided. With none, nothing may have changed."""
    try:
        report = open_report(path)
        replayed = replay(report, corrected=not report.truth)
    except TokivisionError as error:
        return Judgement("refused", str(error))
    found, seen = _found(replayed), _found(report.read)
    is_as_seen = gist(replayed) == gist(report.read)
    if not found and (report.truth or not is_as_seen or _is_in_doubt(replayed)):
        return Judgement("refused", f"Nothing is read with confidence: {replayed}.")
    if not report.truth:
        if is_as_seen:
            return Judgement("right", "It has no truth, and replays as the player saw it.")
        return Judgement("wrong", f"It has no truth, and now gives {found}.")
    for key, true in report.truth.items():
        if (key != "moves" or isinstance(replayed, list)) and not _agrees(found.get(key), true):
            given = found.get(key, "nothing with confidence")
            return Judgement("wrong", f"The truth is {key} {true}, and it gives {given}.")
    # Where the player saw the right clock and names no moves, those that she saw are still due.
    moves = seen.get("moves", []) if seen.get("digits") == found.get("digits") else []
    if "moves" not in report.truth and found.get("moves", [])[: len(moves)] != moves:
        return Judgement("wrong", f"The player saw moves {moves}, and it gives {found['moves']}.")
    return Judgement("right", "It gives the truth.")


def main(given: Path) -> None:
    """Exits 1 if a report is wrong, and otherwise 2 if one is refused or there is none."""
    terminal.prepare_streams()
    counts: Counter[str] = Counter()
    folder = given.parent if given.is_file() else given
    for path in [given] if given.is_file() else sorted(given.rglob("*.[zZ][iI][pP]")):
        word, reason = judge(path)
        counts[word] += 1
        terminal.say(f"{path.relative_to(folder)}: {word}. {reason:.400}")
    if not counts:
        terminal.warn(f"There is no report, NAME.zip, in {folder}.")
        raise typer.Exit(2)
    terminal.say(", ".join(f"{counts[word]} {word}" for word in ("right", "wrong", "refused")))
    raise typer.Exit(1 if counts["wrong"] else 2 if counts["refused"] else 0)


if __name__ == "__main__":
    typer.run(main)
