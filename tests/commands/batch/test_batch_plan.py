"""Which files a batch takes, and where their copies go. No picture is read."""

import os
import tempfile
from pathlib import Path, PureWindowsPath

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tokivision.commands.batch.plan import make_plan, public_name
from tokivision.parse.styles import Format, PictureOptions


def touch(*names):
    for path in map(Path, names):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch()


def copies(*arguments, **options):
    jobs = make_plan(arguments, PictureOptions(**options)).jobs
    return {Path(job.source).as_posix(): Path(job.copy).as_posix() for job in jobs}


def test_a_folder_is_mirrored_without_what_is_no_input():
    touch("in/a.PNG", "in/deep/er/a.jpg", "in/notes.txt", "in/._a.png", "in/.trash/b.png")
    touch("in/a.solved.png", "in/out/deep/a.solved.jpg", "in/folder.png/c.webp")
    assert copies("in") == {
        "in/a.PNG": "a.solved.PNG",
        "in/deep/er/a.jpg": "deep/er/a.solved.jpg",
        "in/folder.png/c.webp": "folder.png/c.solved.webp",
    }


def test_one_stem_in_several_formats():
    touch("a.heic", "a.png", "a.jpg", "a.gif", "a.gif.png", "b.heic")
    assert copies(".") == {
        "a.png": "a.solved.png",
        "a.jpg": "a.solved.jpg",
        "a.heic": "a.heic.solved.png",
        "a.gif.png": "a.gif.solved.png",
        "a.gif": "a.gif.2.solved.png",
        "b.heic": "b.solved.png",
    }


@pytest.mark.parametrize("arguments", [("x", "y"), ("x/a.png", "y/a.png"), ("*/a.p?g",), ("**",)])
def test_two_files_of_one_name(arguments):
    touch("x/a.png", "y/a.png")
    assert copies(*arguments) == {"x/a.png": "x/a.solved.png", "y/a.png": "y/a.solved.png"}


def test_numbers_are_in_order_and_previews_are_no_input():
    touch("10.png", "2.png", "1.png", "b.preview.jpg", f"out/previews/{'0' * 32}.preview.jpg")
    assert list(copies(".")) == ["1.png", "2.png", "10.png", "b.preview.jpg"]


def test_a_file_named_in_several_ways_is_done_once():
    touch("x/a.png")
    assert copies("x", "x/*.png", "x/../x/a.png", str(Path.cwd() / "x" / "*")) == {
        "x/a.png": "a.solved.png"
    }


def test_patterns_that_climb_stay_inside_the_output(monkeypatch):
    touch("here/sub/b.png", "there/a.png")
    monkeypatch.chdir("here")
    assert copies("../there/*.png") == {"../there/a.png": "a.solved.png"}
    assert copies("*/../../there/*.png") == {"sub/../../there/a.png": "there/a.solved.png"}


def test_brackets_in_a_name_that_exists_are_no_pattern():
    touch("shot [1].png", "shot 1.png", "[PS3]/a.png", "P/b.png")
    assert list(copies("shot [1].png")) == ["shot [1].png"]
    assert list(copies("shot [12].png")) == ["shot 1.png"]
    assert list(copies("[PS3]/*.png")) == list(copies("[PS3]")) == ["[PS3]/a.png"]


@pytest.mark.skipif(os.name != "posix", reason="needs symbolic links")
def test_a_pattern_follows_links_but_not_in_circles():
    touch("g/a.jpg", "elsewhere/b.jpg")
    for link, target in (("g/here", "."), ("g/again", "."), ("g/away", "../elsewhere")):
        Path(link).symlink_to(target)
    assert list(copies("g/**/*.jpg").values()) == ["a.solved.jpg", "away/b.solved.jpg"]
    assert list(copies("g")) == ["g/a.jpg"]


def test_an_argument_that_names_nothing_is_a_fault():
    touch("a.png")
    plan = make_plan(["gone.png", "a.png", "*.jpg", "x" * 300 + "/*"], PictureOptions())
    assert [fault.source for fault in plan.faults] == ["gone.png", "*.jpg", "x" * 300 + "/*"]
    assert [job.source for job in plan.jobs] == ["a.png"]


def test_hidden_pictures_are_passed_over_unless_they_are_named_and_no_copy_is_hidden():
    touch("in/.hidden.jpg", "in/a.jpg", ".steam/b.jpg")
    assert copies("in") == copies("in/*.jpg") == {"in/a.jpg": "a.solved.jpg"}
    assert copies("in/.hidden.jpg", ".steam") == {
        "in/.hidden.jpg": "in/hidden.solved.jpg",
        ".steam/b.jpg": "steam/b.solved.jpg",
    }


def test_one_format_for_all_gives_each_picture_a_name_of_its_own():
    touch("a.png", "a.jpg")
    assert copies(".", format=Format.SVG) == {"a.jpg": "a.solved.svg", "a.png": "a.png.solved.svg"}


@pytest.mark.parametrize(
    ("arguments", "names"),
    [
        (["~/shots"], ["shots/a.png"]),
        (["~"], ["b.png", "shots/a.png"]),
        (["~/*.png", "~/shots/a.png"], ["a.png", "b.png"]),
        (["../serah/shots"], ["shots/a.png"]),
        (["../photos"], ["../photos/c.png"]),
        (["~/shots", "../photos"], ["../photos/c.png", "shots/a.png"]),
        (["game/ps3"], ["game/ps3/d.png"]),
    ],
)
def test_no_public_name_says_where_a_folder_is(arguments, names, monkeypatch):
    touch("serah/shots/a.png", "serah/b.png", "photos/c.png", "here/game/ps3/d.png")
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(Path("serah").resolve()))
    monkeypatch.chdir("here")
    jobs = make_plan(arguments, PictureOptions()).jobs
    assert [Path(job.public).as_posix() for job in jobs] == names
    assert not [job for job in jobs if "serah" in job.copy or ".." in job.copy]


@pytest.mark.parametrize(
    ("given", "public"),
    [("C:/Users/Serah/shots", "shots"), ("//nas/pics/ps3", "ps3"), ("D:/", "."), ("D:x", "x")],
)
def test_a_windows_drive_is_no_part_of_a_public_name(given, public):
    assert public_name(PureWindowsPath(given)) == Path(public)


NAMES = st.tuples(
    st.sampled_from(["", "x/", "X/", "x/y/"]),
    st.sampled_from(["a", "A", "a.heic", "a.heic.2", "a.png", "[a]", "時計"]),
    st.sampled_from([".png", ".PNG", ".jpg", ".heic", ".gif"]),
).map("".join)


@given(st.sets(NAMES, min_size=1, max_size=25))
def test_every_picture_gets_a_copy_of_its_own_that_is_no_input(names):
    with tempfile.TemporaryDirectory() as folder:
        touch(*(Path(folder, name) for name in names))
        present = [path for path in Path(folder).rglob("*") if path.is_file()]
        made = copies(folder)
        assert len({copy.lower() for copy in made.values()}) == len(present)
        touch(*(Path(folder, copy) for copy in made.values()))
        assert copies(folder) == made
