"""Which pictures the arguments name, what each is called in public, and where its copy goes."""

import os
import re
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

from ...i18n import _, cause_of
from ...parse.arguments import VIDEO_SUFFIXES
from ...parse.styles import PictureOptions
from ...vision.picture import SUFFIXES
from .. import patterns
from ..files import SOLVED_MARK, free_name

PREVIEW_MARK = ".preview"
_OURS = re.compile(rf"(.*\{SOLVED_MARK}|[0-9a-f]{{32}}\{PREVIEW_MARK})", re.IGNORECASE | re.DOTALL)
_WILDCARD = re.compile(r"[*?[]")


class Job(NamedTuple):
    source: str
    public: str
    """What the gallery and results.jsonl call it."""
    copy: str
    """The path inside the output folder that its annotated copy takes, if that is free."""


class Fault(NamedTuple):
    """An argument or a folder that could not be searched."""

    source: str
    public: str
    cause: str


class Plan(NamedTuple):
    jobs: list[Job]
    faults: list[Fault]
    empty: list[str]
    """The folders and patterns that were given and have no picture."""
    videos: list[str]


def make_plan(arguments: Sequence[str], options: PictureOptions) -> Plan:
    plan = Plan([], [], [], [])
    starts: set[Path] = set()
    pictures: dict[str, tuple[Path, Path]] = {}
    for argument in arguments:
        given = Path(os.path.expanduser(argument))  # noqa: PTH111 (never raises)
        root, matches = _expand(given)
        # An empty argument, as from a variable that was not set, is not the current folder.
        if not (matches and argument):
            cause = _("no such file or folder, and nothing matches it")
            plan.faults.append(Fault(argument, str(public_name(given)), cause))
            continue
        # Of a file or a pattern, the folder was not given: it is above what was.
        start = public_name(root) if root == given or _is_modest(root) else Path()
        errors: list[OSError] = []
        files = [file for match in matches for file in _files(match, errors)]
        for error in errors:
            public = start / Path(error.filename).relative_to(root)
            plan.faults.append(Fault(error.filename, str(public), cause_of(error)))
        plan.videos.extend(str(file) for file in files if file.suffix.lower() in VIDEO_SUFFIXES)
        for file in (found := list(filter(_is_input, files))):
            if (place := place_of(file)) not in pictures:
                starts.add(_visible(start))
                pictures[place] = file, start / file.relative_to(root)
        if not found and not os.path.isfile(given):  # noqa: PTH113 (never raises)
            plan.empty.append(argument)
    plan.jobs.extend(_jobs(list(pictures.values()), starts, options))
    plan.jobs.sort(key=lambda job: _as_people_sort(job.copy))
    return plan


def _jobs(
    pictures: list[tuple[Path, Path]], starts: set[Path], options: PictureOptions
) -> Iterator[Job]:
    """The public names are mirrored from the deepest folder that holds them all."""
    folders = starts | {_visible(public).parent for _file, public in pictures}
    base, taken = Path(os.path.commonpath(folders or [""])), set()

    def claim(picture: tuple[Path, Path]) -> tuple[bool, Path]:
        """a.png has first claim on a.solved.png, before a.heic."""
        return options.suffix_for(picture[0].suffix) != picture[0].suffix, picture[0]

    for file, public in sorted(pictures, key=claim):
        mirrored = _visible(public).relative_to(base)
        names = partial(copy_name, mirrored, options.suffix_for(file.suffix))
        # The output's drive may ignore case even where the input's does not.
        copy = free_name(names, lambda name: name.casefold() in taken)
        taken.add(copy.casefold())
        yield Job(str(file), str(public), copy)


def public_name(given: Path) -> Path:
    """A path as it may be published: with no folder that tells where it is on this computer."""
    if _is_modest(given) or all(part == ".." for part in given.parts[:-1]):
        return Path() if given.anchor else given
    return Path() if given == Path(os.path.expanduser("~")) else Path(given.name)  # noqa: PTH111


def _is_modest(path: Path) -> bool:
    """Whether it names only what lies inside the current folder."""
    return not path.anchor and ".." not in path.parts


def _visible(public: Path) -> Path:
    """With no way upward, and nothing hidden, which would be left behind when it is copied."""
    return Path(*(part.lstrip(".") for part in Path(os.path.normpath(public)).parts))


def copy_name(picture: Path, suffix: str, number: int) -> str:
    """a.solved.png for 1, and then a.heic.solved.png, a.heic.2.solved.png..."""
    stem = {1: picture.stem, 2: picture.name}.get(number, f"{picture.name}.{number - 1}")
    return picture.with_name(f"{stem.lstrip('.')}{SOLVED_MARK}{suffix}").as_posix()


def place_of(file: Path) -> str:
    """One spelling for a file, however it was reached. A link keeps its own name."""
    return str(file.parent.resolve() / file.name)


def _as_people_sort(name: str) -> str:
    """2 comes before 10."""
    return re.sub(r"\d+", lambda number: f"{int(number[0]):030}", name.casefold())


def _expand(path: Path) -> tuple[Path, list[str]]:
    """The folder that an argument starts from, and the files and folders that it names."""
    if os.path.lexists(path):
        return path if os.path.isdir(path) else path.parent, [str(path)]  # noqa: PTH112 (never raises)
    # A folder that exists is no pattern, so "shots [PS3]/*.png" works.
    folders = list(takewhile(os.path.isdir, reversed(path.parents)))
    if not folders or not _WILDCARD.search(pattern := str(path.relative_to(folders[-1]))):
        return path, []
    return folders[-1], patterns.matches(folders[-1], pattern)


def _files(name: str, errors: list[OSError]) -> Iterator[Path]:
    if not os.path.isdir(name):  # noqa: PTH112 (never raises)
        yield Path(name)
        return
    for folder, files in patterns.walk(Path(name), on_error=errors.append):
        yield from (folder / file for file in files if not file.startswith("."))


def _is_input(file: Path) -> bool:
    """By its name. On a memory card, macOS leaves a file ._a.png of notes beside each a.png."""
    ours = _OURS.fullmatch(file.stem)
    return file.suffix.lower() in SUFFIXES and not ours and not file.name.startswith("._")
