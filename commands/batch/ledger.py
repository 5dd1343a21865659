"""The output folder: which picture each file in it was written for, and the results so far.

It replaces or deletes a file only if that is, byte for byte, what it wrote for one picture.
"""

import json
import os
import uuid
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable
from contextlib import suppress
from dataclasses import replace
from itertools import chain, count
from pathlib import Path
from typing import NamedTuple

from ...api.results import Result, Status
from ...i18n import _, cause_of
from ..files import solved_name, write_whole
from .entries import FORMAT, Amendment, Entry, Stamp, digest_of, file_digest, read_entry, stamp_of
from .job import Annotated, Task
from .plan import PREVIEW_MARK, Job, possible_copies

_FOLDER = ".tokivision"
# The cause may lie outside the picture, and be gone by the next run.
_TRIED_AGAIN = (Status.BAD_INPUT, Status.UNAVAILABLE)


class Card(NamedTuple):
    """A result as this run shows it. Its two files are given from the output folder."""

    status: Status
    record: str
    message: str
    copy: str | None = None
    preview: str | None = None


def card_of(result: Result) -> Card:
    return Card(result.status, json.dumps(result.to_dict()), result.message)


class Ledger:
    """Keeps an entry for each picture in a hidden folder, so that a stopped run goes on."""

    def __init__(self, out: Path) -> None:
        self.out, self._folder = out, out / _FOLDER
        self._folder.mkdir(parents=True, exist_ok=True)
        files = (file for file in sorted(self._folder.iterdir()) if not file.suffix)
        self._entries = {file.name: entry for file in files if (entry := read_entry(file))}
        self._claims = Counter((each.copy, each.digest) for each in self._entries.values())
        self._names: dict[str, list[str]] = defaultdict(list)
        for name, entry in self._entries.items():
            self._names[entry.stamp.place].append(name)
            self._names[entry.stamp.way].append(name)
        self._found: set[str] = set()

    def find(self, job: Job) -> Task:
        """Other arguments may have mirrored it into other folders, each with its own entry."""
        stamp, folder = stamp_of(job.source, self.out), Path(job.copy).parent
        known = self._known(stamp)
        here = (name for name, entry in known.items() if Path(entry.copy).parent == folder)
        self._found.add(name := next(here, uuid.uuid4().hex))
        told = (each.amendment for each in known.values() if each.stamp.content == stamp.content)
        return Task(job, stamp, name, next(filter(None, told), None))

    def finished(self, task: Task, recipe: str) -> Card | None:
        """Its card, if a run did this very file in this very way, and what it wrote is there."""
        entry = self._entries.get(task.name)
        if not entry or (entry.recipe, entry.stamp.content) != (recipe, task.stamp.content):
            return None
        is_whole = self._is_intact(entry) and (self.out / _preview(task.name)).is_file()
        return self._card(task) if is_whole or not entry.digest else None

    def keep(self, task: Task, recipe: str, annotated: Annotated) -> Card:
        job, stamp, name, amendment = task
        result, copy, preview = annotated
        old = self._entries.get(name) or Entry(stamp, job.copy)
        entry = Entry(stamp, old.copy, old.digest, amendment)
        if copy and preview:
            try:
                entry.copy, entry.digest = self._write_copy(old, job.source, copy), digest_of(copy)
                write_whole(self.out / _preview(name), preview)
            except OSError as error:
                path = self.out / entry.copy
                message = _("Could not write {path}: {cause}.", path=path, cause=cause_of(error))
                result = replace(result, status=Status.BAD_INPUT, message=message)
        elif result.status not in _TRIED_AGAIN or stamp.content not in (None, old.stamp.content):
            self._remove_files(name, old)
            entry.digest = None
        if result.status not in _TRIED_AGAIN:
            entry.recipe, entry.message = recipe, result.message
            entry.record = json.dumps(replace(result, source=None).to_dict())
        self._store(name, entry)
        return self._card(task) if entry.recipe else card_of(result)

    def prune(self, tasks: Iterable[Task]) -> int:
        """Remove what was written for every picture but these. Returns how many there were."""
        keys = (key for each in tasks for key in (each.stamp.place, each.stamp.way))
        strays = self._entries.keys() - {name for key in keys for name in self._names[key]}
        for name in strays:
            self._remove_files(name, entry := self._entries.pop(name))
            self._claims[entry.copy, entry.digest] -= 1
            (self._folder / name).unlink()
        return len(strays)

    def amend(self, source: str, amendment: Amendment, path: Path, data: bytes) -> Path:
        """Have the next run read a picture with the corrections that `solve` was given.

        `solve` is about to write `data` at `path`. Unless the player chose that name, it is sent
        to the picture's own copy.
        """
        stamp, typed = stamp_of(source, self.out), path.resolve()
        known = self._known(stamp)
        names = sorted(known, key=lambda name: self.out / known[name].copy != typed)
        for name in names:
            old = known[name]
            entry = Entry(stamp, old.copy, old.digest, amendment)
            if self.out / old.copy == typed:
                entry.digest = digest_of(data)
            elif name == names[0] and path.name == solved_name(Path(source)):
                entry.copy, entry.digest = self._write_copy(old, source, data), digest_of(data)
                path = path.parent / os.path.relpath(self.out / entry.copy, typed.parent)
            self._store(name, entry)
        return path

    def write_reports(
        self, reports: dict[str, bytes], recognised: Callable[[Path], Iterable[str]]
    ) -> list[Path]:
        """Each takes its own name or, past a file that is not ours, NAME.2.EXT and so on.

        With no list of the last reports, as 0.1 kept none, `recognised` names those that are ours.
        """
        listing = self._folder / "reports.json"
        try:
            ours = set(dict(json.loads(listing.read_bytes())["reports"]).values())
        except (OSError, ValueError, TypeError, LookupError):
            ours = {file_digest(self.out / name) for name in recognised(self.out)}
        paths, digests = [], {}
        for name, data in reports.items():
            names = chain([name], (name.replace(".", f".{number}.") for number in count(2)))
            paths.append(self.out / self._first_free(names, {*ours, digest_of(data)}))
            # Both are ours, whenever the run is killed.
            digests |= {name: digest_of(data), f"{name} before": file_digest(paths[-1])}
        write_whole(listing, json.dumps({"format": FORMAT, "reports": digests}).encode())
        for path, data in zip(paths, reports.values(), strict=True):
            write_whole(path, data)
        return paths

    def _known(self, stamp: Stamp) -> dict[str, Entry]:
        names = self._names.get(stamp.place, []) + self._names.get(stamp.way, [])
        return {name: self._entries[name] for name in names if name not in self._found}

    def _card(self, task: Task) -> Card:
        entry = self._entries[task.name]
        files = (entry.copy, _preview(task.name)) if entry.digest else (None, None)
        paths = {"source": task.job.source, "image": files[0] and str(self.out / files[0])}
        record = json.loads(entry.record) | paths
        return Card(Status(record["status"]), json.dumps(record), entry.message, *files)

    def _store(self, name: str, entry: Entry) -> None:
        if old := self._entries.get(name):
            self._claims[old.copy, old.digest] -= 1
        self._claims[entry.copy, entry.digest] += 1
        self._entries[name] = entry
        entry.write(self._folder / name)

    def _write_copy(self, old: Entry, source: str, data: bytes) -> str:
        others = possible_copies(Path(old.copy).with_name(Path(source).name))
        is_own = self._is_own(old)
        copy = (
            old.copy if is_own else self._first_free(chain([old.copy], others), {digest_of(data)})
        )
        write_whole(self.out / copy, data)
        return copy

    def _first_free(self, names: Iterable[str], digests: Collection[str | None]) -> str:
        """The first name that holds nothing, or a file with one of these digests."""
        return next(
            name
            for name in names
            if not os.path.lexists(self.out / name)
            or (file_digest(self.out / name) or "") in digests
        )

    def _remove_files(self, name: str, entry: Entry) -> None:
        for file in [_preview(name), *[entry.copy] * self._is_own(entry)]:
            with suppress(OSError):
                (self.out / file).unlink()
                for folder in Path(file).parents[:-1]:
                    (self.out / folder).rmdir()

    def _is_intact(self, entry: Entry) -> bool:
        return entry.digest is not None and file_digest(self.out / entry.copy) == entry.digest

    def _is_own(self, entry: Entry) -> bool:
        """Two pictures of one name share a copy for as long as it comes out alike."""
        return self._claims[entry.copy, entry.digest] == 1 and self._is_intact(entry)


def ledger_above(path: Path) -> Ledger | None:
    """That of the batch whose output folder holds `path`, if there is one."""
    return next((Ledger(out) for out in path.resolve().parents if (out / _FOLDER).is_dir()), None)


def _preview(name: str) -> str:
    return f"previews/{name}{PREVIEW_MARK}.jpg"
