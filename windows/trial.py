"""Unpack the download where there is no Python, and use it as players do."""

import json
import re
import shutil
import ssl
import sys
import threading
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from subprocess import Popen
from typing import Any
from urllib.request import HTTPSHandler, ProxyHandler, build_opener

from .system import PROJECT, Windows, windows_in

_SAMPLES = PROJECT / "samples"
_CLOCK = "clean-10.jpg"
# A program that has not printed what is awaited after this many seconds is stopped.
_PATIENCE = 300
# This second address of the computer itself stands in for its address in the home network.
_PHONE_HOST = "127.0.0.2"


@dataclass(frozen=True)
class App:
    windows: Windows
    exe: Path

    def run(self, *arguments: str, exit_code: int = 0, **variables: str) -> str:
        return self.windows.run(self.exe, *arguments, exit_code=exit_code, **variables)

    @contextmanager
    def running(self, *arguments: str, **variables: str) -> Iterator[Popen[str]]:
        with self.windows.start(self.exe, *arguments, **variables) as process:
            deadline = threading.Timer(_PATIENCE, process.kill)
            deadline.start()
            try:
                yield process
            finally:
                deadline.cancel()
                process.kill()


def try_download(download: Path, work: Path) -> None:
    # Players' folders have spaces, and letters from outside Windows' code page.
    unpacked = work / "時計 downloads"
    with zipfile.ZipFile(download) as archive:
        archive.extractall(unpacked)
    shutil.copy(_SAMPLES / "clocks" / _CLOCK, work)
    with windows_in(work) as windows:
        app = App(windows, unpacked / "tokivision/tokivision.exe")
        for trial in (solve, refuse_a_heic, batch, watch_a_video, watch_a_folder, open_the_page):
            trial(app)
            print(f"Passed: {trial.__name__.replace('_', ' ')}.", flush=True)


def solve(app: App) -> None:
    _expect_the_clock(app.run("solve", _CLOCK, "--json"))
    _expect(any(app.windows.folder.glob("*.solved.jpg")), "a solved picture", "none")
    refusal = app.run("solve", "absent.png", "--lang", "ja", exit_code=2)
    _expect("absent.png" in refusal and not refusal.isascii(), "a message in Japanese", refusal)


def refuse_a_heic(app: App) -> None:
    """Its decoder may not be bundled."""
    (app.windows.folder / "phone.heic").write_bytes(b"\0\0\0\x18ftypheic\0\0\0\0mif1heic")
    refusal = app.run("solve", "phone.heic", exit_code=4)
    _expect("JPEG" in refusal, "advice to use a JPEG", refusal)


def batch(app: App) -> None:
    shutil.copy(_SAMPLES / "lcd/front.jpg", app.windows.folder)
    _expect_the_clock(app.run("batch", _CLOCK, "front.jpg", "--out=out", "--jobs=2", "--json"))
    _expect((app.windows.folder / "out/index.html").is_file(), "a gallery", "none")


def watch_a_video(app: App) -> None:
    folder = app.windows.folder
    (folder / "game.mjpeg").write_bytes((folder / _CLOCK).read_bytes() * 25)
    _expect_the_clock(app.run("watch", "game.mjpeg", "--record", "recording.mp4", "--json"))


def watch_a_folder(app: App) -> None:
    (screenshots := app.windows.folder / "screenshots").mkdir()
    with app.running("watch", "screenshots", "--no-window", "--json", "--lang=en") as watch:
        _read_until(watch, "Watching")
        shutil.copy(app.windows.folder / _CLOCK, screenshots)
        _expect_the_clock(_read_until(watch, r"\{.*"))


def open_the_page(app: App) -> None:
    """As after a double click, and then "Use my phone"."""
    picture = (app.windows.folder / _CLOCK).read_bytes()
    variables = {"BROWSER": "cmd /c echo Opened %s", "TOKIVISION_ADDRESS": _PHONE_HOST}
    with app.running(**variables) as server:
        page = _read_until(server, r"(?<=Opened )http://127\.0\.0\.1:\d+/")
        for name in ("", "page/page.js", "page/catalogues.js"):
            _fetch(page + name)
        for_phone = json.loads(_fetch(f"{page}page/phone?turn=on", b""))["address"]
        _expect(for_phone.startswith(f"https://{_PHONE_HOST}:"), "an HTTPS address", for_phone)
        _expect_the_clock(_fetch(for_phone.replace("/?", "/api/solve?"), picture))


def _fetch(address: str, body: bytes | None = None) -> str:
    """As a phone does once its player has tapped past the certificate's warning."""
    trusting = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    trusting.check_hostname, trusting.verify_mode = False, ssl.CERT_NONE
    opener = build_opener(ProxyHandler({}), HTTPSHandler(context=trusting))
    with opener.open(address, body, timeout=_PATIENCE) as reply:
        return reply.read().decode()


def _read_until(process: Popen[str], pattern: str) -> str:
    printed = ""
    for line in process.stdout or ():
        if found := re.search(pattern, line):
            return found[0]
        printed += line
    sys.exit(f"Expected {pattern}, but got:\n{printed}")


def _expect_the_clock(output: str) -> None:
    truths = _records((_SAMPLES / "clocks/truth.jsonl").read_text("utf-8"))
    [digits] = (truth["digits"] for truth in truths if truth["file"] == _CLOCK)
    _expect(any(each.get("digits") == digits for each in _records(output)), f"{digits}", output)


def _records(text: str) -> list[dict[str, Any]]:
    return [json.loads(line) for line in text.splitlines() if line.startswith("{")]


def _expect(holds: bool, wanted: str, got: object) -> None:
    if not holds:
        sys.exit(f"Expected {wanted}, but got:\n{got}")
