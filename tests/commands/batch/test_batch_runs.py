"""Random runs of batch, solve, correct, rename, prune and kill, on one output folder.

The commands are the real ones. Only reading and drawing are stood in for, to make them quick.
"""

import json
import os
import tempfile
from contextlib import ExitStack, chdir, contextmanager, redirect_stdout, suppress
from io import StringIO
from itertools import count
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import unquote

import numpy as np
import pytest
from batches import Gallery, in_this_process, save
from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule

from tokivision.commands.batch import command, job
from tokivision.commands.output import Destination
from tokivision.commands.solve import solve
from tokivision.draw import annotation
from tokivision.errors import BadInputError
from tokivision.game import picture as deciding
from tokivision.game.clock import ClockOptions, decide_digits
from tokivision.parse.corrections import Corrections
from tokivision.parse.styles import Format, PictureOptions
from tokivision.vision import picture

FOLDERS = ("shots", "photos")
NAMES = ("a.png", "b.png", "ps3/a.png", "a.bmp")
PICTURES = st.integers(0, 7)
ARGUMENTS = st.sampled_from([(0,), (1,), (0, 1), (0, 1), (0, "typo"), ("empty",), (1, "empty")])
KILLS = st.none() | st.integers(0, 45)
CROPPED_SIDE, WHOLE_SIDE = 8, 16


def number_in(image):
    """Each picture is filled with a grey of its own."""
    return int(image[0, 0, 0])


def read(image, corrections, *_):
    return decide_digits(f"{dict(corrections.digits).get('A', 1)} 2 1 1 3 2", ClockOptions())


def draw(verdict, image, options):
    """A copy gives its picture's number in words, and a preview by its width."""
    side = CROPPED_SIDE if options.crop else WHOLE_SIDE
    text = f"{'cropped' if options.crop else 'uncropped'} {number_in(image)} ".encode()
    preview = np.zeros((side, number_in(image), 3), np.uint8)
    return SimpleNamespace(pixels=preview, file=lambda _: text)


class Killed(BaseException):
    pass


@contextmanager
def killed_after(changes):
    """After so many changes to the disk the process is dead, and cannot even tidy up."""
    made = count()

    def mortal(change):
        def changing(*arguments, **options):
            if changes is not None and next(made) >= changes:
                raise Killed
            return change(*arguments, **options)

        return changing

    with pytest.MonkeyPatch.context() as patch, suppress(Killed):
        for name in ("write_bytes", "replace", "unlink"):
            patch.setattr(Path, name, mortal(getattr(Path, name)))
        yield
    # A half-written file is named by its process, and the next process would be another.
    for file in Path().rglob("*.part"):
        file.replace(file.with_name(".tokivision-1.part"))


class Folder(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.stack = ExitStack()
        self.stack.enter_context(chdir(self.stack.enter_context(tempfile.TemporaryDirectory())))
        self.stack.enter_context(redirect_stdout(StringIO()))
        patch = self.stack.enter_context(pytest.MonkeyPatch.context())
        patch.setattr(command, "run_all", in_this_process)
        for module in (job, deciding):
            patch.setattr(module, "decide_any_picture", read)
        for module in (job, annotation):
            patch.setattr(module, "annotation_of", draw)
        self.folders, self.numbers = list(FOLDERS), count(1)
        self.own, self.corrections = {}, {}
        Path("empty").mkdir()
        for path in [Path(folder, name) for folder in FOLDERS for name in NAMES[:3]]:
            self.draw_afresh(path)

    @initialize(corrected=st.lists(PICTURES, min_size=1, max_size=3))
    def begin_with_something_to_lose(self, corrected):
        self.batch((0, 1), absolute=False, crop=False, prune=False, force=False)
        for which in corrected:
            self.solve(which, digit=3, kill=None)

    def teardown(self):
        try:
            self.batch((0, 1), absolute=False, crop=True, prune=True, force=False)
        finally:
            self.stack.close()

    def draw_afresh(self, path):
        save(path, np.full((4, 4, 3), next(self.numbers), np.uint8))
        self.own[path] = path.read_bytes()

    def pictures(self, *folders):
        return sorted(path for path in self.own if path.parts[0] in (folders or self.folders))

    def pick(self, which):
        return self.pictures()[which % len(self.pictures())]

    @rule(
        arguments=ARGUMENTS,
        absolute=st.booleans(),
        crop=st.booleans(),
        prune=st.booleans(),
        force=st.booleans(),
        kind=st.sampled_from([None, None, Format.SVG]),
        kill=KILLS,
    )
    def batch(self, arguments, absolute, crop, prune, force, kind=None, kill=None):
        folders = [self.folders[each] if each in (0, 1) else each for each in arguments]
        given = [str(Path(each).resolve()) if absolute else each for each in folders]
        numbers = [number_in(picture.load(path)) for path in self.pictures(*folders)]
        prunes = prune and all(map(self.pictures, folders))
        if prunes:
            self.corrections = {n: d for n, d in self.corrections.items() if n in numbers}
        look = PictureOptions(crop=crop, format=kind)
        with killed_after(kill), suppress(BadInputError):
            command.run_batch(given, Path("out"), look, force=force, prune=prune)
            self.check_the_gallery(numbers)
            if prunes and crop:
                self.check_that_all_is_cropped(len(numbers))
            return
        assert kill is not None or not numbers

    def check_the_gallery(self, numbers):
        records = map(json.loads, Path("out/results.jsonl").read_text().splitlines())
        shown = {}
        for record in filter(lambda record: record["image"], records):
            shown[int(Path(record["image"]).read_text().split()[1])] = record["digits"][0]
        assert sorted(shown) == sorted(numbers)
        assert all(shown[n] == digit for n, digit in self.corrections.items() if n in shown)
        copied = [int(path.read_text().split()[1]) for path in self.copies()]
        previewed = [picture.load(path).shape[1] for path in Path("out/previews").iterdir()]
        assert (len(copied), len(previewed)) == (len(set(copied)), len(set(previewed)))
        gallery = Gallery("out/index.html")
        assert all(Path("out", unquote(to)).is_file() for to in gallery.links if to[0] != "#")

    def check_that_all_is_cropped(self, pictures):
        files = [path for path in Path("out").rglob("*") if path.is_file()]
        assert not [path for path in files if path.read_bytes().startswith(b"uncropped")]
        sides = [len(picture.load(path)) for path in Path("out/previews").iterdir()]
        assert (sides, len(self.copies())) == ([CROPPED_SIDE] * pictures, pictures)

    def copies(self):
        return [path for path in Path("out").rglob("*.solved.*") if path not in self.own]

    @rule(which=PICTURES, digit=st.sampled_from([None, 2, 3]), kill=st.none() | st.integers(2, 9))
    def solve(self, which, digit, kill):
        """With a digit, it is a correction. That takes two changes to the disk."""
        path, told = self.pick(which), Corrections((("A", digit),) if digit else ())
        with killed_after(kill):
            options = ClockOptions(), PictureOptions(), Destination("out")
            solve([str(path)], told, *options, any_puzzle=False, debug=None, as_json=True)
        if digit:
            self.corrections[number_in(picture.load(path))] = digit

    @rule(which=PICTURES, folder=st.sampled_from([0, 1]), name=st.sampled_from(NAMES[:3]))
    def rename_a_picture(self, which, folder, name):
        old = self.pick(which)
        new = Path(self.folders[folder], name).with_suffix(old.suffix)
        new.parent.mkdir(exist_ok=True)
        if len(self.pictures(old.parts[0])) > 1:
            self.own[old.replace(new)] = self.own.pop(old)

    @rule(folder=st.sampled_from([0, 1]))
    def rename_a_folder(self, folder):
        old, new = self.folders[folder], f"day{next(self.numbers)}"
        for path in self.pictures(old):
            self.own[Path(new, *path.parts[1:])] = self.own.pop(path)
        self.folders[folder] = Path(old).rename(new).name

    @rule(which=PICTURES)
    def change_a_time(self, which):
        os.utime(self.pick(which), (0, 1e9 + next(self.numbers)))

    @rule(folder=st.sampled_from([0, 1]), name=st.sampled_from(NAMES))
    def take_a_picture(self, folder, name):
        self.draw_afresh(Path(self.folders[folder], name))

    @rule(name=st.sampled_from(["a.solved.png", "b.solved.png", "ps3/a.solved.png", "notes.txt"]))
    def write_a_file_of_ones_own(self, name):
        path = Path("out", name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f"mine {next(self.numbers)}")
        self.own[path] = path.read_bytes()

    @invariant()
    def no_file_of_the_users_has_changed(self):
        assert {path: path.read_bytes() for path in self.own} == self.own

    @invariant()
    def the_folder_does_not_say_where_it_is(self):
        for path in Path("out").rglob("*"):
            text = str(path).encode() + (path.read_bytes() if path.is_file() else b"")
            assert Path.cwd().name.encode() not in text


TestFolder = Folder.TestCase
TestFolder.settings = settings(
    max_examples=int(os.environ.get("BATCH_RUNS", 15)),
    stateful_step_count=20,
    # Shrinking a failure takes minutes, and its twenty steps can be read as they are.
    phases=[Phase.generate],
    suppress_health_check=list(HealthCheck),
)


@pytest.mark.parametrize("changes", range(20, 32))
def test_a_run_that_is_killed_at_any_moment_leaves_nothing_that_cannot_be_pruned(changes):
    """The moments span the writing of a picture, whose copy the last batch names differently."""
    folder = Folder()
    folder.batch((0,), absolute=False, crop=False, prune=False, force=False, kill=changes)
    folder.teardown()
