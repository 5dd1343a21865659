"""`watch steam`, on folders that are laid out as Steam's are."""

import sys
from contextlib import closing, nullcontext
from itertools import islice
from pathlib import Path
from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from support import run
from tokivision.commands.watch import folder
from tokivision.commands.watch.command import watch
from tokivision.errors import BadInputError
from tokivision.sources import steam
from watching import DIGITS, events, stills, wait_for_text, watching

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs a Linux home folder")
FLATPAK = ".var/app/com.valvesoftware.Steam/.local/share/Steam"


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.delenv("XDG_DATA_HOME", raising=False)
    return tmp_path


def screenshot(root, user, name, image=None, game=292140):
    path = Path(root, f"userdata/{user}/760/remote/{game}/screenshots", name)
    path.parent.mkdir(parents=True, exist_ok=True)
    cv2.imwrite(str(path), np.zeros((9, 16, 3), np.uint8) if image is None else image)
    return path


def test_a_players_first_screenshot_is_solved():
    Path(".local/share/Steam").mkdir(parents=True)
    with watching("steam", "--json", "--no-window"):
        wait_for_text("err.txt", "press the screenshot key")
        screenshot(".local/share/Steam", 1234, "20261229160000_1.jpg", stills()["new"])
        wait_for_text("out.txt", "\n")
    assert [(event["event"], event["digits"]) for event in events()] == [("clock", DIGITS)]


def test_only_new_screenshots_of_this_game_are_taken_from_every_user_and_every_steam():
    screenshot(".local/share/Steam", 1, "old.jpg")
    Path(FLATPAK).mkdir(parents=True)
    Path(".steam").mkdir()
    Path(".steam/steam").symlink_to("../.local/share/Steam")
    with closing(folder.new_screenshots(folder.changes_named("Steam"))) as shots:
        assert next(shots) is None
        screenshot(".local/share/Steam", 1, "a-another-game.jpg", game=292120)
        screenshot(".local/share/Steam", 1, "thumbnails/a-small.jpg")
        screenshot(".local/share/Steam", 1, "first.jpg")
        screenshot(".local/share/Steam", 2, "second.jpg")
        screenshot(FLATPAK, 3, "third.jpg")
        # Every file was there at the same look, so they all come before the next wait.
        first = next(filter(None, islice(shots, 300)))
        names = [path.name for path, _image in [first, *iter(shots.__next__, None)]]
    assert sorted(names) == ["first.jpg", "second.jpg", "third.jpg"]


def test_a_screenshot_that_is_still_being_written_is_reported_as_it_grows(home):
    with closing(steam.changes([home], 0)) as changes:
        assert next(changes) == set()
        path = screenshot(home, 1, "slow.jpg")
        assert [next(changes), next(changes)] == [{path}, set()]
        path.write_bytes(path.read_bytes() + b"more")
        assert next(changes) == {path}
        path.unlink()
        assert next(changes) == set()


def test_with_no_steam_it_says_where_it_looked(home):
    done = run("watch", "steam", "--no-window")
    assert done.returncode == 4
    assert all(str(home / place) in done.stderr for place in (".local/share/Steam", FLATPAK))


def test_screenshots_cannot_be_recorded():
    Path(".local/share/Steam").mkdir(parents=True)
    with pytest.raises(BadInputError, match="needs video"):
        watch("steam", record=Path("out.mp4"))


def test_a_file_named_steam_is_a_file():
    Path("steam").touch()
    assert folder.changes_named("steam") is None


def test_on_windows_the_registry_says_where_steam_is(home, monkeypatch):
    values = {(1, r"Software\Valve\Steam"): {"SteamPath": (f"{home}/games/steam", 1)}}
    registry = SimpleNamespace(
        HKEY_CURRENT_USER=1,
        OpenKey=lambda *key: nullcontext(values[key]),
        QueryValueEx=lambda key, name: key[name],
    )
    monkeypatch.setitem(sys.modules, "winreg", registry)
    monkeypatch.setattr(steam, "sys", SimpleNamespace(platform="win32"))
    monkeypatch.setenv("PROGRAMFILES(X86)", str(home / "programs"))
    for place in (places := [home / "games/steam", home / "programs/Steam"]):
        place.mkdir(parents=True)
    assert steam.installations() == places
