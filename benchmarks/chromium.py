"""Chromium and a static host on loopback, for the page's benchmark and its tests."""

import base64
import json
import shutil
import subprocess
import sys
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

import cv2
from playwright.sync_api import Browser, Error, Page, sync_playwright

from tokivision.api.publish import result_of
from tokivision.commands.serve.command import open_server
from tokivision.game.picture import decide_any_picture
from tokivision.text.audience import Audience
from tokivision.vision.arrays import Image
from tokivision.vision.picture import load

ROOT = Path(__file__).resolve().parent.parent
_OFFLINE = (
    "--disable-gpu --disable-quic --no-first-run --disable-background-networking"
    " --disable-component-update --disable-sync"
)
# Confidences and centres differ in their last places, since the arithmetic does.
_COMPARED = ("status", "digits", "order", "hands", "doubtful", "board", "moves")
_SOLVE = """async (base64) => {
    const backend = await import("./page/backend.js");
    const bytes = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
    return (await backend.ask("picture", {}, new Blob([bytes]))).result;
}"""
# This fills `steps` with each count of steps that the page shows, and the video's time by then.
RECORD_STEPS = """() => {
    window.steps = new Map();
    const count = document.getElementById("step-count");
    new MutationObserver(() => {
        const shown = count.textContent;
        if (shown && !steps.has(shown)) steps.set(shown, video.currentTime);
    }).observe(count, { childList: true });
}"""


@contextmanager
def chromium(camera: Path | None = None) -> Iterator[Browser]:
    """`camera` is a .y4m file, which Chromium plays as its camera."""
    flags = [*_OFFLINE.split(), "--use-fake-device-for-media-stream"]
    if camera:
        flags.append(f"--use-file-for-fake-video-capture={camera}")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags)


def pass_the_warning(page: Page, address: str) -> str:
    """Open the page as a player does, by Advanced and Proceed. Returns the warning's code."""
    with suppress(Error):
        page.goto(address)
    code = page.text_content("#error-code")
    page.click("#details-button")
    page.click("#proceed-link")
    page.wait_for_selector("#home")
    return code or ""


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, format: str, *args: object) -> None:
        pass


@contextmanager
def hosted(site: Path, kind: type[QuietHandler] = QuietHandler) -> Iterator[str]:
    """The site's address. It is served as a sub-folder, as GitHub Pages would serve it."""
    handler = partial(kind, directory=str(site.parent))
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/{site.name}/"
        finally:
            server.shutdown()


@contextmanager
def served(*, lan: bool = False) -> Iterator[str]:
    """Runs `tokivision serve`. Gives the page's address: with `lan`, the one for a phone."""
    said: list[str] = []
    server = open_server(0, open_browser=False, lan=lan, say=said.append)
    thread = threading.Thread(target=server.run)
    thread.start()
    try:
        yield [line.split()[-1] for line in said if "://" in line][-1]
    finally:
        server.stop()
        thread.join()


def build_site(folder: Path, clone: Path = ROOT) -> subprocess.CompletedProcess[str]:
    # With -S, nothing that is installed can be imported, as in a fresh clone.
    command = [sys.executable, "-S", "-m", "web", str(folder)]
    return subprocess.run(command, cwd=clone, capture_output=True, text=True)


def as_base64(image: Image, suffix: str = ".jpg") -> str:
    return base64.b64encode(cv2.imencode(suffix, image)[1].tobytes()).decode()


def stand_in(views: Sequence[Image], offers: Sequence[str] = ()) -> str:
    """The script that installs phone.js. `views` are for 0, -1, -2... stops of exposure."""
    script = Path(__file__).with_name("phone.js").read_text("utf-8")
    return f"{script}\nstandIn({json.dumps(list(map(as_base64, views)))}, {json.dumps(offers)});"


def video_frames(path: Path) -> list[Image]:
    video, frames = cv2.VideoCapture(str(path)), []
    while (read := video.read())[0]:
        frames.append(read[1])
    return frames


def write_y4m(path: Path, frames: Iterable[Image], rate: int) -> None:
    """The one format of video with a frame rate that Chromium's fake camera plays."""
    with path.open("wb") as file:
        for number, frame in enumerate(frames):
            if number == 0:
                height, width = frame.shape[:2]
                file.write(f"YUV4MPEG2 W{width} H{height} F{rate}:1 Ip C420jpeg\n".encode())
            file.write(b"FRAME\n" + cv2.cvtColor(frame, cv2.COLOR_BGR2YUV_I420).tobytes())


def both_results(page: Page, picture: Path) -> list[dict[str, Any]]:
    """What the page's backend makes of a picture, and then what the command does."""
    in_browser = page.evaluate(_SOLVE, base64.b64encode(picture.read_bytes()).decode())
    native = result_of(decide_any_picture(load(picture)), Audience.COMMAND).to_dict()
    return [{key: result.get(key) for key in _COMPARED} for result in (in_browser, native)]
