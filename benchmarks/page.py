"""The static site against the same Python run natively: `python -m benchmarks.page`.

It needs Chromium, npm, git and ../shared.
"""

import base64
import gzip
import itertools
import math
import shutil
import subprocess
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import cv2
import numpy as np
import typer
from playwright.sync_api import Browser, Page

import tokivision
from samples import clock
from samples.phone import Phone
from tokivision.game.follow import Follower
from tokivision.vision.arrays import Image
from tokivision.vision.picture import encode, load
from tokivision.web import requests

from .chromium import ROOT, both_results, build_site, chromium, hosted, stand_in, video_frames
from .clock_cases import PICTURES
from .speed import ratio

# The start is compared with release 0.2, and a live frame with 0.3.
_RELEASE = "516facb"
_LAST_RELEASE = "5d5b339"
_PHOTO_SIZE = (4032, 3024)
# The page sends about ten frames a second.
_MILLISECONDS_APART = 100
# The video has thirty frames a second.
_FRAMES_APART = 3

_HOLD = """async (files) => {
    window.backend = await import("./page/backend.js");
    const bytes = (base64) => Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
    window.held = files.map((base64) => new Blob([bytes(base64)]));
    window.bitmaps = await Promise.all(held.map((file) => createImageBitmap(file)));
}"""
_SOLVE = "async () => (await backend.ask('picture', {}, held[0])).result.status"
_FOLLOW = """async ([game, interval]) => {
    let view;
    for (const [number, frame] of bitmaps.entries()) {
        const options = { camera: game, milliseconds: number * interval };
        view = await backend.ask("live", options, await createImageBitmap(frame));
    }
    return view.at;
}"""
# Where a large block lands shows how much of OpenCV's heap is in use.
_MEMORY = """async () => {
    const pyodide = await (await import("./python.js")).python;
    const top = cv._malloc(2 ** 25);
    cv._free(top);
    const objects = pyodide.runPython("import gc; gc.collect(); len(gc.get_objects())");
    return `Python's heap ${pyodide._module.HEAPU8.length >> 20} MiB, with ${objects} objects;`
        + ` OpenCV's ${(top / 2 ** 20).toFixed(1)} MiB`;
}"""


def _hold(page: Page, files: Sequence[bytes]) -> None:
    page.evaluate(_HOLD, [base64.b64encode(file).decode() for file in files])


@contextmanager
def _hosted_release(commit: str) -> Iterator[str]:
    with tempfile.TemporaryDirectory() as name:
        archive, clone, site = (Path(name, each) for each in ("clone.zip", "clone", "site"))
        subprocess.run(["git", "archive", "-o", archive, commit], cwd=ROOT, check=True)
        shutil.unpack_archive(archive, clone)
        build_site(site, clone).check_returncode()
        with hosted(site) as address:
            yield address


def agreement(page: Page) -> Iterator[str]:
    samples = Path(clock.__file__).parent
    for name, pictures in {
        "clock/real": PICTURES.glob("real/*"),
        "samples": samples.glob("*/*.jpg"),
        "hp35s/composed": PICTURES.parent.glob("hp35s/composed/*.jpg"),
    }.items():
        results = {path.name: both_results(page, path) for path in sorted(pictures)}
        differing = [file for file, (ours, theirs) in results.items() if ours != theirs]
        same = len(results) - len(differing)
        yield f"Same result as the command, {name}: {same} of {len(results)} {' '.join(differing)}"


def start_speed(browser: Browser, address: str, photo: Path) -> Iterator[str]:
    """The photo is chosen the moment that the page has opened."""

    def visit(address: str) -> None:
        with context.new_page() as page:
            page.goto(address)
            page.set_input_files("#file-input", photo)
            page.wait_for_selector("#order button", timeout=120_000)
            page.wait_for_function("() => navigator.serviceWorker.controller", timeout=120_000)

    # The first visit to each is the one that `ratio` makes to warm up.
    with _hosted_release(_RELEASE) as released, browser.new_context() as context:
        times = ratio(partial(visit, address), partial(visit, released), rounds=5)
    yield f"From opening the site again to a photo's answer, over {_RELEASE}: {times:.2f}"


def too_bright(browser: Browser, address: str) -> Iterator[str]:
    """The real frame through the stand-in camera, which starts five stops too high."""
    view = cv2.resize(load(PICTURES / "real/pc-10.jpg"), (1280, 720))
    seconds = []
    for rng in map(np.random.default_rng, range(5)):
        phone = Phone.random(rng)
        views = [phone.exposed(rng, view, 2**stops) for stops in range(5, -1, -1)]
        with browser.new_page() as page:
            page.add_init_script(stand_in(views, ["exposureMode", "exposureCompensation"]))
            page.goto(address)
            page.wait_for_selector("#loading", state="hidden", timeout=120_000)
            began = time.perf_counter()
            page.click("#use-camera")
            page.wait_for_selector("#order button")
            seconds.append(f"{time.perf_counter() - began:.1f}")
            assert page.text_content("#order") == "EAIHJFCDGB"
    yield f"Seconds to read a view that starts 32 times too bright: {', '.join(seconds)}"


def photo_speed(page: Page, file: Path) -> Iterator[str]:
    _hold(page, [file.read_bytes()])
    assert page.evaluate(_SOLVE) == tokivision.solve_image(file).status == "solved"
    times = ratio(partial(page.evaluate, _SOLVE), partial(tokivision.solve_image, file), rounds=9)
    yield f"A 12-megapixel photo, over `solve_image`: {times:.1f}"


def live_speed_and_memory(
    browser: Browser, page: Page, frames: Sequence[Image], live_frames: int
) -> Iterator[str]:
    games = map(str, itertools.count())

    def in_browser(tab: Page = page) -> int:
        return tab.evaluate(_FOLLOW, [next(games), _MILLISECONDS_APART])

    def natively() -> None:
        game = next(games)
        for number, frame in enumerate(frames):
            requests.live({"camera": game, "milliseconds": number * _MILLISECONDS_APART}, frame)

    def follower_alone() -> None:
        follower = Follower()
        for number, frame in enumerate(frames):
            follower.see(frame, number, number * _MILLISECONDS_APART / 1000)

    _hold(page, files := [encode(frame, ".png") for frame in frames])
    yield f"Moves followed in in-hand.mp4: {in_browser()} of 7"
    yield f"Memory: {page.workers[0].evaluate(_MEMORY)}"
    # Each replay is a new game. `ratio` plays one to warm up, and then the rounds.
    rounds = max(math.ceil(live_frames / len(frames) / 2) - 1, 1)
    for name, baseline in (("the same natively", natively), ("`Follower.see`", follower_alone)):
        yield f"A live frame with its marks, over {name}: {ratio(in_browser, baseline, rounds):.1f}"
    seen = 2 * (rounds + 1) * len(frames)
    yield f"Memory after {seen:,} more frames: {page.workers[0].evaluate(_MEMORY)}"
    with _hosted_release(_LAST_RELEASE) as released, browser.new_page() as other:
        other.goto(released)
        _hold(other, files)
        times = ratio(in_browser, partial(in_browser, other), rounds)
    yield f"A live frame with its marks, over the same in the site of {_LAST_RELEASE}: {times:.2f}"


def main(
    results: bool = True,
    photo: bool = True,
    live: bool = True,
    start: bool = True,
    bright: bool = True,
    live_frames: int = 2000,
) -> None:
    if not PICTURES.is_dir():
        raise SystemExit("This needs the third-party pictures in ../shared.")
    with tempfile.TemporaryDirectory() as name, chromium() as browser:
        build_site(site := Path(name, "site")).check_returncode()
        large = cv2.resize(clock.render(0, "tv-photo", 11).image, _PHOTO_SIZE)
        (picture := Path(name, "photo.jpg")).write_bytes(encode(large, ".jpg"))
        size = sum(
            len(gzip.compress(file.read_bytes(), 6)) for file in site.rglob("*.*") if file.is_file()
        )
        print(f"The site, gzipped: {size / 1e6:.1f} MB")
        with hosted(site) as address:
            page = browser.new_page()
            page.goto(address)
            frames = video_frames(PICTURES / "looks/in-hand.mp4")[::_FRAMES_APART]
            for line in itertools.chain(
                agreement(page) if results else (),
                photo_speed(page, picture) if photo else (),
                start_speed(browser, address, picture) if start else (),
                too_bright(browser, address) if bright else (),
                live_speed_and_memory(browser, page, frames, live_frames) if live else (),
            ):
                print(line, flush=True)


if __name__ == "__main__":
    typer.run(main)
