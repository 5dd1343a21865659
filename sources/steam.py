"""Where Steam saves the game's screenshots."""

import os
import sys
import time
from collections.abc import Generator, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from ..errors import UnavailableError
from ..i18n import _, series
from . import notices

NAME = "steam"
# Each user has a folder. 760 is Steam's own number for screenshots, and 292140 is the game's.
_SCREENSHOT_FOLDERS = "userdata/*/760/remote/292140/screenshots"
_UNDER_A_LINUX_HOME = (
    ".local/share/Steam",
    # This is a link to wherever Steam really is.
    ".steam/steam",
    ".var/app/com.valvesoftware.Steam/.local/share/Steam",
    ".var/app/com.valvesoftware.Steam/data/Steam",
    "snap/steam/common/.local/share/Steam",
)


def installations() -> list[Path]:
    """Steam's own folders. There may be several, as with a Flatpak beside a package."""
    places = list(dict.fromkeys(_usual_places()))
    found = list(dict.fromkeys(place.resolve() for place in filter(os.path.isdir, places)))
    if not found:
        raise UnavailableError(
            "Steam was not found. tokivision looked in {places}. If you know where your"
            " screenshots are saved, give that folder to `tokivision watch`.",
            places=series([str(place) for place in places]),
        )
    return found


def changes(installed: Sequence[Path], interval: float) -> Generator[set[Path]]:
    """Every `interval` seconds, the screenshots that have appeared or grown.

    The folders are listed again and again, because Steam makes each only when it is first needed.
    """
    old, sizes = _files(installed), dict[Path, int]()
    notices.warn(_("Watching Steam's screenshots. At a clock, press the screenshot key (F12)."))
    while True:
        time.sleep(interval)
        before, sizes = sizes, {}
        for folder, name in _files(installed) - old:
            with suppress(OSError):
                sizes[folder / name] = (folder / name).stat().st_size
        yield {path for path, size in sizes.items() if size != before.get(path)}


def _files(installed: Sequence[Path]) -> set[tuple[Path, str]]:
    files: set[tuple[Path, str]] = set()
    for steam in installed:
        # A folder may be deleted as it is listed.
        with suppress(OSError):
            for folder in steam.glob(_SCREENSHOT_FOLDERS):
                # Making a path of each of thousands of names would take ten times as long.
                files.update((folder, name) for name in os.listdir(folder))  # noqa: PTH208
    return files


def _usual_places() -> Iterator[Path]:
    if sys.platform == "win32":
        import winreg

        with (
            suppress(OSError),
            winreg.OpenKey(winreg.HKEY_CURRENT_USER, r"Software\Valve\Steam") as key,
        ):
            yield Path(winreg.QueryValueEx(key, "SteamPath")[0])
        yield Path(os.environ.get("PROGRAMFILES(X86)", r"C:\Program Files (x86)"), "Steam")
    elif sys.platform == "darwin":
        yield Path.home() / "Library/Application Support/Steam"
    else:
        yield from (Path.home() / place for place in _UNDER_A_LINUX_HOME)
        if data := os.environ.get("XDG_DATA_HOME"):
            yield Path(data, "Steam")
