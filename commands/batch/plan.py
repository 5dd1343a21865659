"""Which pictures the arguments name, and where each one's annotated copy goes."""

import os
import re
from collections.abc import Iterator, Sequence
from itertools import count, takewhile
from pathlib import Path
from typing import NamedTuple

from ...i18n import _, cause_of
from ...vision.picture import SUFFIXES
from .. import patterns
from ..files import SOLVED_MARK, solved_name

PREVIEW_MARK = ".preview"
_OURS = re.compile(rf"(.*\{SOLVED_MARK}|[0-9a-f]{{32}}\{PREVIEW_MARK})", re.IGNORECASE | re.DOTALL)
_WILDCARD = re.compile(r"[*?[]")


class Job(NamedTuple):
    source: str
    copy: str
    """The path inside the output folder that its annotated copy takes, if that is free."""


class Plan(NamedTuple):
    jobs: list[Job]
    faults: dict[str, str]
    """Each argument or folder that could not be searched, and why."""


def make_plan(arguments: Sequence[str]) -> Plan:
    """The tree is mirrored from the deepest folder that holds every argument."""
    plan = Plan([], {})
    roots: set[Path] = set()
    sources: dict[str, str] = {}
    for argument in arguments:
        root, matches = _expand(argument)
        if not matches:
            plan.faults[argument] = _("no such file or folder, and nothing matches it")
        for match in matches:
            for file in filter(_is_input, _files(match, plan.faults)):
                roots.add(root)
                sources.setdefault(place_of(file), str(file))
    roots = {root.resolve() for root in roots} | {Path(place).parent for place in sources}
    # Several Windows drives have no folder in common.
    base = Path(os.path.commonpath(roots)) if len({root.anchor for root in roots}) == 1 else None

    taken: set[str] = set()
    # a.png has first claim on a.solved.png, before a.heic.
    for place in sorted(sources, key=lambda place: (_changes_format(Path(place)), place)):
        copies = possible_copies(_mirrored(Path(place), base))
        # The output's drive may ignore case even where the input's does not.
        copy = next(copy for copy in copies if copy.casefold() not in taken)
        taken.add(copy.casefold())
        plan.jobs.append(Job(sources[place], copy))
    plan.jobs.sort(key=lambda job: _as_people_sort(job.copy))
    return plan


def _as_people_sort(name: str) -> str:
    """2 comes before 10."""
    return re.sub(r"\d+", lambda number: f"{int(number[0]):030}", name.casefold())


def _expand(argument: str) -> tuple[Path, list[str]]:
    """The folder that an argument starts from, and the files and folders that it names."""
    name = os.path.expanduser(argument)  # noqa: PTH111 (never raises)
    path = Path(name)
    if os.path.lexists(name):
        return path if os.path.isdir(name) else path.parent, [name]  # noqa: PTH112 (never raises)
    # A folder that exists is no pattern, so "shots [PS3]/*.png" works.
    folders = list(takewhile(os.path.isdir, reversed(path.parents)))
    if not folders or not _WILDCARD.search(pattern := str(path.relative_to(folders[-1]))):
        return path, []
    return folders[-1], patterns.matches(folders[-1], pattern)


def _files(name: str, faults: dict[str, str]) -> Iterator[Path]:
    def note(error: OSError) -> None:
        faults[error.filename] = cause_of(error)

    if not os.path.isdir(name):  # noqa: PTH112 (never raises)
        yield Path(name)
        return
    for folder, files in patterns.walk(Path(name), on_error=note):
        yield from (folder / file for file in files)


def _is_input(file: Path) -> bool:
    """By its name. On a memory card, macOS leaves a file ._a.png of notes beside each a.png."""
    ours = _OURS.fullmatch(file.stem)
    return file.suffix.lower() in SUFFIXES and not ours and not file.name.startswith("._")


def place_of(file: Path) -> str:
    """One spelling for a file, however it was reached. A link keeps its own name."""
    return str(file.parent.resolve() / file.name)


def _mirrored(place: Path, base: Path | None) -> Path:
    if base:
        return place.relative_to(base)
    return Path("-".join(re.findall(r"\w+", place.drive)), *place.parts[1:])


def _changes_format(file: Path) -> bool:
    return not solved_name(file).endswith(file.suffix)


def possible_copies(file: Path) -> Iterator[str]:
    """a.solved.png, then a.heic.solved.png, a.heic.2.solved.png..."""
    yield file.with_name(solved_name(file)).as_posix()
    for number in count(1):
        stem = file.name if number == 1 else f"{file.name}.{number}"
        yield file.with_name(solved_name(file.with_stem(stem))).as_posix()
