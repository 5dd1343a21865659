"""What watching costs: `python -m benchmarks.watch [frame] [idle] [delay] [memory]`.

Costs are CPU time. All but the first need a POSIX system and ffmpeg, and `delay` needs Chromium.
`memory` takes two minutes, so it runs only when it is named.
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing, contextmanager
from itertools import islice
from pathlib import Path

# As the command does, before numpy loads: idle BLAS threads spin, and would count as work.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import cv2
import httpx

from benchmarks.chromium import chromium
from samples.playthrough import playthrough
from tests.fakes.drivers import Card, DirectShow
from tokivision.commands.watch.outlets.page import Page
from tokivision.commands.watch.scene import Outlet
from tokivision.commands.watch.session import Session
from tokivision.commands.watch.video import watch_video
from tokivision.report.clip import ClipFollower
from tokivision.sources.choose import choose_source
from tokivision.sources.drivers import DRIVERS
from tokivision.sources.frames import USUAL_RATE, Frame, Source, Wanted
from tokivision.sources.stream import Patience, Stream
from tokivision.vision.arrays import Image

HD = (1280, 720)
FULL_HD = (1920, 1080)
SHARED = Path(__file__).resolve().parents[2] / "shared/clock"
RECOMPOSED = SHARED / "recomposed/playthrough.mp4"
RIMLESS = SHARED / "looks/rimless.mp4"
LONG_RUN = 20_000
WARM_UP = 2_000
IDLE_SECONDS = 8
# In the page, this notes when each step's words have been painted.
NOTE_EACH_STEP = """() => {
    window.painted = {};
    const count = document.querySelector("#step-count");
    new MutationObserver(() => {
        const step = count.textContent.match(/Step (\\d+)/)?.[1] ?? "done";
        requestAnimationFrame(() => setTimeout(() => (painted[step] ??= Date.now() / 1000)));
    }).observe(count.parentNode, { childList: true, subtree: true });
}"""


def source_named(name: Path) -> Source:
    return choose_source(str(name), None, DRIVERS["v4l2"])


def follow(source: Source, follower: ClipFollower | None = None, *outlets: Outlet) -> None:
    watch_video(source, Session(source.name, follower or ClipFollower(), outlets))


def video_frames(video: Path) -> Iterator[Image]:
    capture = cv2.VideoCapture(str(video))
    while (read := capture.read())[0]:
        yield read[1]


def rendered(folder: Path) -> Path:
    if not (video := folder / "rendered.mp4").exists():
        playthrough(1, HD).write(video)
    return video


@contextmanager
def played_into(fifo: Path, *source: str | Path) -> Iterator[None]:
    """ffmpeg stands in for a card, with raw video at its own speed."""
    output = ["-c:v", "rawvideo", "-f", "nut", fifo]
    with subprocess.Popen(["ffmpeg", "-nostdin", "-v", "quiet", "-y", *source, *output]) as ffmpeg:
        try:
            yield
        finally:
            ffmpeg.kill()


def frame(folder: Path) -> Iterator[str]:
    """A 1080p frame, decoding included, beside a PNG of the video's clock. The median of three."""
    videos = {"rendered": rendered(folder), "recomposed": RECOMPOSED, "rimless": RIMLESS}
    for kind, original in videos.items():
        if not original.exists():
            continue
        video = enlarged(original, folder / "enlarged.mp4")
        png = cv2.imencode(".png", next(islice(video_frames(video), 30, None)))[1]
        frames = cv2.VideoCapture(str(video)).get(cv2.CAP_PROP_FRAME_COUNT)
        rounds = []
        for _ in range(3):
            start = time.process_time()
            for _ in range(10):
                cv2.imdecode(png, cv2.IMREAD_COLOR)
            between = time.process_time()
            follow(source_named(video))
            decode, each = (between - start) / 10, (time.process_time() - between) / frames
            rounds.append((each / decode, 1000 * each, 1000 * decode))
        ratio, each, decode = statistics.median_low(rounds)
        yield f"A 1080p frame, {kind}: {each:.1f} ms; a PNG: {decode:.1f} ms; ratio {ratio:.2f}"


def enlarged(video: Path, copy: Path) -> Path:
    writer = cv2.VideoWriter(str(copy), cv2.VideoWriter.fourcc(*"mp4v"), USUAL_RATE, FULL_HD)
    for image in video_frames(video):
        writer.write(cv2.resize(image, FULL_HD, interpolation=cv2.INTER_CUBIC))
    writer.release()
    return copy


def idle(folder: Path) -> Iterator[str]:
    """Scenery with no clock."""
    still, fifo = folder / "scenery.bmp", folder / "idle"
    os.mkfifo(fifo)
    for size in (HD, FULL_HD):
        scenery = playthrough(1, size).frame(0)
        cv2.imwrite(str(still), scenery)
        looped = "-framerate", "30", "-i", still, "-vf", "format=yuyv422,loop=-1:1,realtime"
        with played_into(fifo, *looped):
            yield f"Idle, {size[1]}p30 through a FIFO: {share_of_a_core(source_named(fifo)):.2f}"
        yield f"Idle, {size[1]}p60 from DirectShow's stand-in: {share_of_a_core(card(scenery)):.2f}"


def card(picture: Image) -> Source:
    return Stream(
        "card",
        lambda: DirectShow(Card(picture)),  # pyright: ignore[reportArgumentType]
        Patience(30, "", ""),
        grab_waits=DRIVERS["dshow"].grab_waits,
    )


def share_of_a_core(source: Source) -> float:
    """With --page, and a listener to its events and one to its views."""
    follower, timed = ClipFollower(), Timed(source)
    said: list[str] = []
    with closing(Page(0, lan=False, open_browser=False, say=said.append)) as page:
        for path in ("api/events", "page/views"):
            address, options = said[0].split()[-1] + path, {"timeout": None, "trust_env": False}
            threading.Thread(target=httpx.get, args=[address], kwargs=options).start()
        follow(timed, follower, page)
    return timed.share


class Timed:
    """A live source, cut short, with the share of a core that was used after its first second."""

    live, rate = True, USUAL_RATE

    def __init__(self, source: Source) -> None:
        self.name, self._source, self.share = source.name, source, 0.0

    def frames(self, wanted: Wanted) -> Generator[Frame | None]:
        with closing(self._source.frames(wanted)) as frames:
            yield next(filter(None, frames))
            for length in (1, IDLE_SECONDS):
                start, cpu = time.monotonic(), time.process_time()
                while (seconds := time.monotonic() - start) < length:
                    yield next(frames)
                self.share = (time.process_time() - cpu) / seconds


def delay(folder: Path) -> Iterator[str]:
    """From each event's line on standard output to its step being painted in Chromium."""
    video, fifo = RIMLESS if RIMLESS.exists() else rendered(folder), folder / "game"
    os.mkfifo(fifo)
    command = [sys.executable, "-m", "tokivision", "watch", fifo, "--page", "--port=0"]
    command += ["--no-open", "--no-window", "--json"]
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    printed: dict[str, float] = {}
    with chromium() as browser:
        page = browser.new_page(viewport={"width": 390, "height": 700})
        with subprocess.Popen(command, text=True, **pipes) as watch:  # pyright: ignore
            assert watch.stdout and watch.stderr
            page.goto(watch.stderr.readline().split()[-1])
            page.wait_for_timeout(1000)  # Loading the page must not compete with the game.
            page.evaluate(NOTE_EACH_STEP)
            length = cv2.VideoCapture(str(video)).get(cv2.CAP_PROP_FRAME_COUNT) / USUAL_RATE
            threading.Timer(length + 3, watch.terminate).start()
            with played_into(fifo, "-i", video, "-vf", "format=yuyv422,realtime"):
                for event in map(json.loads, watch.stdout):
                    step = event["digits"].count(None) + 1 if event["order"] else "done"
                    printed.setdefault(str(step), time.time())
        painted = page.evaluate("painted")
    delays = [painted[step] - at for step, at in printed.items() if step in painted]
    yield (
        f"From event to page, {video.name}: {len(delays)} of {len(printed)} steps shown;"
        f" median {statistics.median(delays):.3f} s, at most {max(delays):.3f} s"
    )


def memory(folder: Path) -> Iterator[str]:
    follow(source := Looped(rendered(folder)))
    first, last = source.megabytes[0], source.megabytes[-1]
    yield (
        f"Memory: {first:.0f} MB at frame {WARM_UP:,}, {last:.0f} MB at frame {LONG_RUN:,},"
        f" at most {max(source.megabytes):.0f} MB; ratio {last / first:.2f}"
    )


class Looped:
    """A video over and over, as one long session, with the memory in use as it goes."""

    name, live, rate = "loop", False, USUAL_RATE

    def __init__(self, video: Path) -> None:
        self._video = video
        self.megabytes: list[float] = []

    def frames(self, wanted: Wanted) -> Generator[Frame | None]:
        images = (image for _ in range(LONG_RUN) for image in video_frames(self._video))
        for number, image in enumerate(islice(images, LONG_RUN), 1):
            yield Frame(image, number, number / self.rate)
            if number % WARM_UP == 0:
                listed = subprocess.check_output(["ps", "-o", "rss=", "-p", str(os.getpid())])
                self.megabytes.append(int(listed) / 1024)


def main(names: Sequence[str]) -> None:
    parts = {part.__name__: part for part in (frame, idle, delay, memory)}
    cv2.setNumThreads(1)
    cv2.utils.logging.setLogLevel(0)  # pyright: ignore[reportAttributeAccessIssue]
    with tempfile.TemporaryDirectory() as folder:
        for name in names or (["frame"] if sys.platform == "win32" else ["frame", "idle", "delay"]):
            for figure in parts[name](Path(folder)):
                print(figure, flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
