"""Whether a phone keeps up with a game over a slow link: `python -m benchmarks.wifi`.

Chromium plays a video as its camera, at the video's own speed, and sends its frames to
`tokivision serve --lan` over HTTPS. It needs Linux, Chromium and ../shared.
"""

import json
import os
import statistics
import tempfile
from pathlib import Path
from typing import Any
from unittest.mock import patch

import cv2
import typer
from playwright.sync_api import Browser

from tokivision.commands.serve.phone import ADDRESS_VARIABLE

from .chromium import RECORD_STEPS, chromium, pass_the_warning, served, video_frames, write_y4m
from .clock_cases import PICTURES

_VIDEO = PICTURES / "looks/plain.mp4"
_RATE = 30
# The page asks a camera for this size, which is larger than the video's own.
_SIZE = (1280, 720)
# This loopback address stands in for the computer's address in the network.
_HOST = "127.0.0.2"
_WAITS = """() => performance.getEntriesByType("resource")
    .filter(({ name }) => name.includes("width=")).map(({ duration }) => duration)"""


def _link(megabits: float, delay: int) -> dict[str, Any]:
    rate = megabits * 1e6 / 8
    return {"latency": delay, "uploadThroughput": rate, "downloadThroughput": rate}


def _follow(browser: Browser, address: str, link: dict[str, Any] | None, seconds: float) -> str:
    events = map(json.loads, _VIDEO.with_suffix(".jsonl").read_text().splitlines())
    moves = [event["frame"] / _RATE for event in events if event["event"] == "move"]
    with browser.new_context(permissions=["camera"]) as context:
        page = context.new_page()
        pass_the_warning(page, address)
        if link:
            session = context.new_cdp_session(page)
            session.send("Network.enable")
            session.send("Network.emulateNetworkConditions", link | {"offline": False})
        page.evaluate(RECORD_STEPS)
        page.click("#use-camera")
        page.wait_for_function("(end) => video.currentTime > end", arg=seconds, polling=100)
        shown, waits = page.evaluate("Object.fromEntries(steps)"), page.evaluate(_WAITS)
    steps = [f"Step {step} of {len(moves)}" for step in range(2, len(moves) + 1)]
    after = zip([*steps, f"All {len(moves)} done"], moves, strict=True)
    delays = [shown[step] - move for step, move in after if step in shown]
    return (
        f"{len(delays)} of {len(moves)} moves shown, after"
        f" {' '.join(f'{delay:.2f}' for delay in delays)} s;"
        f" the first step at {min(shown.values(), default=float('nan')):.2f} s;"
        f" {len(waits) / seconds:.1f} frames a second, each answered in"
        f" {statistics.median(waits):.0f} ms"
    )


def main(megabits: float = 10, delay: int = 100, rounds: int = 3) -> None:
    """`delay` is the milliseconds that the link adds to each request."""
    if not _VIDEO.is_file():
        raise SystemExit("This needs the third-party pictures in ../shared.")
    links = {"No limit": None, f"{megabits:g} Mbit/s, {delay} ms": _link(megabits, delay)}
    with tempfile.TemporaryDirectory() as folder:
        frames, camera = video_frames(_VIDEO), Path(folder, "camera.y4m")
        write_y4m(camera, (cv2.resize(frame, _SIZE) for frame in frames), _RATE)
        settings = {ADDRESS_VARIABLE: _HOST, "XDG_CONFIG_HOME": folder}
        with (
            chromium(camera) as browser,
            patch.dict(os.environ, settings),
            served(lan=True) as address,
        ):
            for _ in range(rounds):
                for name, link in links.items():
                    outcome = _follow(browser, address, link, len(frames) / _RATE)
                    print(f"{name}: {outcome}", flush=True)


if __name__ == "__main__":
    typer.run(main)
