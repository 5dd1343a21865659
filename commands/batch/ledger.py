"""The output folder: which picture each file in it was written for, and the results so far.

It replaces or deletes only a file that tokivision wrote and nobody has changed. A picture's old
files go before its entry changes, and the new ones come after. So whenever a run is killed, every
copy and preview in the folder has an entry, and a later run can remove it.
"""

import json
import os
import uuid
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

import filelock

from ...api.results import Status
from ...errors import BadInputError
from ...i18n import _, cause_of
from .. import patterns
from ..files import SOLVED_MARK, free_name, write_whole
from ..signature import is_signed, signed
from . import HIDDEN_FOLDER
from .cards import Card, card_of
from .entries import (
    CORRECTION_SUFFIX,
    Amendment,
    Entry,
    read_amendment,
    read_entry,
    write_amendment,
    write_entry,
)
from .job import Annotated, Task
from .plan import PREVIEW_MARK, Job, copy_name
from .stamps import Stamp, digest_of, file_digest, stamp_of

# The cause may lie outside the picture, and be gone by the next run.
_TRIED_AGAIN = (Status.BAD_INPUT, Status.UNAVAILABLE)


@contextmanager
def opened(out: Path) -> Iterator["Ledger"]:
    """One process at a time. The system lets go of the lock if that process is killed."""
    (out / HIDDEN_FOLDER).mkdir(parents=True, exist_ok=True)
    try:
        held = filelock.FileLock(out / HIDDEN_FOLDER / "folder.lock").acquire(blocking=False)
    except filelock.Timeout:
        raise BadInputError(
            "A batch is already writing in {out}. Try again when it has finished.", out=out
        ) from None
    with held:
        yield Ledger(out)


class Ledger:
    """Keeps an entry for each picture in a hidden folder, so that a stopped run goes on."""

    def __init__(self, out: Path) -> None:
        self.out, self._folder = out, out / HIDDEN_FOLDER
        files = (file for file in sorted(self._folder.iterdir()) if not file.suffix)
        self._entries = {file.name: entry for file in files if (entry := read_entry(file))}
        self._claimants: dict[str, set[str]] = defaultdict(set)
        for name, entry in self._entries.items():
            self._claimants[entry.copy.casefold()].add(name)

    def find(self, jobs: Sequence[Job]) -> list[Task]:
        """Pair each picture with its entry and its correction, whatever it was called before."""
        contents = {each.stamp.status: each.stamp.content for each in self._entries.values()}
        stamps = [stamp_of(job.source, self.out, contents) for job in jobs]
        self._recognise_legacies(jobs, stamps)
        names: dict[int, str] = {}
        free = dict(self._entries)
        for field in ("place", "way", "file", "namesake"):
            by_key = defaultdict(list)
            for name, entry in free.items():
                by_key[getattr(entry.stamp, field)].append(name)
            for at, stamp in enumerate(stamps):
                if at not in names and (key := getattr(stamp, field)) and by_key[key]:
                    names[at] = by_key[key].pop()
                    del free[names[at]]
        tasks = []
        for at, (job, stamp) in enumerate(zip(jobs, stamps, strict=True)):
            amendment = read_amendment(self.out, stamp.content) if stamp.content else None
            tasks.append(Task(job, stamp, names.get(at) or uuid.uuid4().hex, amendment))
        return tasks

    def prune(self, tasks: Sequence[Task]) -> int:
        """Remove all that is kept for every picture but these. Returns how many there were."""
        strays = self._entries.keys() - {task.name for task in tasks}
        count = len(strays - self._duplicates(tasks))
        for name in strays:
            self._forget(name)
        contents = {each.stamp.content for each in (*tasks, *self._entries.values())}
        for file in self._folder.glob(f"*{CORRECTION_SUFFIX}"):
            if file.stem not in contents:
                file.unlink()
        return count

    def tidy(self, tasks: Sequence[Task]) -> None:
        """Leave one copy of each of these pictures, under the name that this run gives it."""
        self._remove_litter()
        for name in self._duplicates(tasks):
            self._forget(name)
        for job, stamp, name, _amendment in tasks:
            if not (entry := self._entries.get(name)):
                continue
            if entry.stamp != stamp and stamp.content and entry.stamp.content == stamp.content:
                self._store(name, entry := replace(entry, stamp=stamp))
            copy = self._free_copy(name, job, Path(entry.copy).suffix)
            if copy != entry.copy and self._is_intact(entry):
                # Where it cannot be written it is missing, so it is done again and the cause told.
                with suppress(OSError):
                    data = (self.out / entry.copy).read_bytes()
                    self._replace_copy(name, replace(entry, copy=copy), data)

    def reopen(self, tasks: Sequence[Task]) -> None:
        """Mark these as still to do, for this run or, if it is stopped, for the next."""
        for task in tasks:
            if (entry := self._entries.get(task.name)) and entry.record:
                self._store(task.name, replace(entry, record=""))

    def finished(self, task: Task, recipe: str) -> Card | None:
        """Its card, if a run did this very picture in this very way, and what it wrote is there."""
        entry = self._entries.get(task.name)
        if not (entry and entry.record and _is_current(entry, task, recipe)):
            return None
        is_whole = self._is_intact(entry) and (self.out / _preview(task.name)).is_file()
        return self._card(task) if is_whole or not entry.digest else None

    def keep(self, task: Task, recipe: str, annotated: Annotated) -> Card:
        job, stamp, name, _amendment = task
        result, data, preview, remedy = annotated
        if result.status in _TRIED_AGAIN:
            old = self._entries.get(name)
            if old and not _is_current(old, task, recipe):
                self._remove(_preview(name))
                self._replace_copy(name, replace(old, digest=None, record=""), None)
            return card_of(result, job.public)
        record = json.dumps(replace(result, source=None).to_dict())
        made_by = _with_amendment(recipe, task)
        entry = Entry(stamp, job.copy, None, made_by, record, result.message, remedy)
        try:
            self._remove(_preview(name))
            if data and preview:
                copy = self._free_copy(name, job, Path(job.copy).suffix)
                entry = replace(entry, copy=copy, digest=digest_of(data := signed(data)))
                self._replace_copy(name, entry, data)
                write_whole(self.out / _preview(name), preview)
            else:
                self._replace_copy(name, entry, None)
        except OSError as error:
            message = _("Could not write {path}: {cause}.", path=entry.copy, cause=cause_of(error))
            return card_of(replace(result, status=Status.BAD_INPUT, message=message), job.public)
        return self._card(task)

    def adopt(self, source: str, copy: str, data: bytes, *, may_move: bool) -> str:
        """Take what `solve` drew as the picture's one copy, until a run draws it again.

        Returns its name: `copy` or, if it `may_move`, the one that the picture already has.
        """
        (task,) = self.find([Job(source, source, copy)])
        if may_move:
            old = self._entries.get(task.name)
            job = task.job._replace(copy=old.copy if old else copy)
            copy = self._free_copy(task.name, job, Path(copy).suffix)
        self._replace_copy(task.name, Entry(task.stamp, copy, digest_of(data)), data)
        return copy

    def strangers(self) -> list[Path]:
        """The annotated pictures in the folder that are no picture's copy, such as edited ones."""
        ours = {self.out / each.copy for each in self._entries.values() if each.digest}
        files = (folder / name for folder, names in patterns.walk(self.out) for name in names)
        return [file for file in files if file.stem.endswith(SOLVED_MARK) and file not in ours]

    def _recognise_legacies(self, jobs: Sequence[Job], stamps: Sequence[Stamp]) -> None:
        """Give an earlier release's entries, and their corrections, their pictures' contents."""
        by_size = defaultdict(list)
        for name, entry in self._entries.items():
            if entry.legacy:
                by_size[entry.legacy.size].append(name)
        for job, stamp in zip(jobs, stamps, strict=True):
            if not (by_size and stamp.content):
                continue
            for name in by_size.get((picture := Path(job.source)).stat().st_size, ()):
                entry = self._entries[name]
                is_in_place = entry.stamp.place == stamp.place or entry.stamp.way == stamp.way
                legacy = entry.legacy
                if legacy and legacy.is_of(picture, is_in_place=is_in_place, copy=entry.copy):
                    if legacy.amendment and not read_amendment(self.out, stamp.content):
                        write_amendment(self.out, stamp.content, Amendment(**legacy.amendment))
                    self._store(name, replace(entry, stamp=stamp, legacy=None))

    def _duplicates(self, tasks: Sequence[Task]) -> set[str]:
        """Further entries for these files. Another file with the same contents keeps its own."""
        keys = {key for task in tasks for key in _keys_of_the_file(task.stamp)}
        others = self._entries.keys() - {task.name for task in tasks}
        return {name for name in others if keys & _keys_of_the_file(self._entries[name].stamp)}

    def _card(self, task: Task) -> Card:
        entry, job = self._entries[task.name], task.job
        files = (entry.copy, _preview(task.name)) if entry.digest else (None, None)
        status = Status(json.loads(entry.record)["status"])
        return Card(
            status, job.source, job.public, entry.record, entry.message, entry.remedy, *files
        )

    def _store(self, name: str, entry: Entry) -> None:
        write_entry(self._folder / name, entry)
        self._entries[name] = entry
        self._claimants[entry.copy.casefold()].add(name)

    def _replace_copy(self, name: str, entry: Entry, data: bytes | None) -> None:
        self._remove_copy(name)
        self._store(name, entry)
        if data:
            write_whole(self.out / entry.copy, data)

    def _forget(self, name: str) -> None:
        self._remove(_preview(name))
        self._remove_copy(name)
        (self._folder / name).unlink()
        del self._entries[name]

    def _remove_copy(self, name: str) -> None:
        entry = self._entries.get(name)
        if entry and entry.digest and not self._is_taken(entry.copy, name):
            self._remove(entry.copy)

    def _remove(self, file: str) -> None:
        """With the folders that it leaves empty."""
        with suppress(FileNotFoundError, NotADirectoryError):
            (self.out / file).unlink()
        with suppress(OSError):
            for folder in Path(file).parents[:-1]:
                (self.out / folder).rmdir()

    def _remove_litter(self) -> None:
        """The half-written files of a run that was killed, and previews whose entries are lost."""
        previews = self.out / Path(_preview("")).parent
        folders = {(self.out / each.copy).parent for each in self._entries.values()}
        for folder in {self.out, self._folder, previews, *folders}:
            for file in folder.glob(".tokivision-*.part"):
                file.unlink(missing_ok=True)
        for file in self.out.glob(_preview("[0-9a-f]" * 32)):
            if file.name.partition(".")[0] not in self._entries:
                file.unlink()

    def _free_copy(self, name: str, job: Job, suffix: str) -> str:
        wanted = Path(job.copy).with_suffix(suffix)
        picture = wanted.with_name(Path(job.source).name)
        return free_name(
            lambda number: wanted.as_posix() if number == 1 else copy_name(picture, suffix, number),
            lambda copy: self._is_taken(copy, name),
        )

    def _is_taken(self, copy: str, name: str) -> bool:
        """Whether a file of the player's is there, or the copy of another picture than this."""
        if not os.path.lexists(path := self.out / copy):
            return False
        if not (digest := file_digest(path)):
            return True
        owners = {
            each
            for each in self._claimants[copy.casefold()]
            if (entry := self._entries.get(each))
            and (entry.copy.casefold(), entry.digest) == (copy.casefold(), digest)
        }
        return owners != {name} if owners else not is_signed(path)

    def _is_intact(self, entry: Entry) -> bool:
        return entry.digest is not None and file_digest(self.out / entry.copy) == entry.digest


def _is_current(entry: Entry, task: Task, recipe: str) -> bool:
    made_by = _with_amendment(recipe, task)
    return (entry.recipe, entry.stamp.content) == (made_by, task.stamp.content)


def _with_amendment(recipe: str, task: Task) -> str:
    return f"{recipe} {task.amendment}"


def _keys_of_the_file(stamp: Stamp) -> set[str]:
    return set(filter(None, (stamp.place, stamp.way, stamp.file)))


def _preview(name: str) -> str:
    return f"previews/{name}{PREVIEW_MARK}.jpg"
