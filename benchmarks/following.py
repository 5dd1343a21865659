"""How well games are followed: `python -m benchmarks.following`. A game takes about two seconds."""

import json
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial
from itertools import count
from multiprocessing import get_context
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import typer

from samples import effects
from samples.games import Covers, random_game, random_rift, unusual_cover, usual_cover
from samples.playthrough import Playthrough
from tokivision.api.publish import event_of
from tokivision.game.follow import Follower
from tokivision.game.verdicts import NOTICES
from tokivision.vision.arrays import Image

SHARED_CLOCKS = Path(__file__).resolve().parents[2] / "shared" / "clock"
SHARED_RATE = 30
# Nothing was fitted or tuned on the million seeds that start here.
UNSEEN_SEED = 25_000_000

Json = dict[str, Any]
_REAL_CLOCK = {"event": "clock", "digits": [2, 4, 1, 3, 4, 3, 5, 2, 1, 4]}
# The videos that have no events of their own beside them. The wipe uncovers the last digit's
# middle in its frame 64.
_EVENTS_OF = {"panel": [_REAL_CLOCK | {"frame": 0}], "wipe": [_REAL_CLOCK | {"frame": 64}]}


@dataclass(frozen=True)
class Score:
    false_events: int
    missed_events: int
    delays: tuple[float, ...]
    """Seconds from the start of each true event to its report."""

    @property
    def exact(self) -> bool:
        return not self.false_events and not self.missed_events


def score(events: Iterable[Json], truth: Sequence[Json], rate: float) -> Score:
    """An event is false unless it has begun, and comes after those that were matched before it."""
    delays, false_events, unmatched = [], 0, list(truth)
    for event in (each for each in events if each["event"] not in NOTICES):
        for index, wanted in enumerate(unmatched):
            details = (event[key] == value for key, value in wanted.items() if key != "frame")
            if all(details) and wanted["frame"] <= event["frame"]:
                delays.append((event["frame"] - wanted["frame"]) / rate)
                unmatched = unmatched[index + 1 :]
                break
        else:
            false_events += 1
    return Score(false_events, len(truth) - len(delays), tuple(delays))


def follow_script(game: Playthrough, follower: Follower, start: int = 0) -> list[Json]:
    """The game's events from this frame on. Only the frames that are looked at are drawn."""
    return [
        event_of(event).to_dict()
        for number in range(start, len(game))
        if follower.is_due(number / game.rate)
        for event in follower.see(game.frame(number), number, number / game.rate)
        if event.name not in NOTICES
    ]


def rendered(seed: int, *, filmed: bool = False, covers: Covers = usual_cover) -> Score:
    game = random_game(seed, filmed=filmed, covers=covers)
    return score(follow_script(game, Follower()), game.events, game.rate)


def rift(seed: int) -> Score:
    game = random_rift(seed)
    return score(follow_script(game, Follower()), game.events, game.rate)


def recomposed(
    video: Path, stride: int = 1, spoil: Callable[[Image, float], Image] | None = None
) -> Score:
    """A video of ../shared, thinned to one frame in `stride`."""
    follower, events = Follower(), []
    for number, image in _frames(video, stride):
        if follower.is_due(seconds := number / SHARED_RATE):
            events += follower.see(spoil(image, seconds) if spoil else image, number, seconds)
    return score((event_of(event).to_dict() for event in events), _truth(video), SHARED_RATE)


def joined(videos: Sequence[Path]) -> tuple[Score, list[float]]:
    """Videos of ../shared with no gap between them: their score, and the delay of each clock."""
    follower, events, truth, now = Follower(), [], [], 0
    for video in videos:
        truth += [event | {"frame": now + event["frame"]} for event in _truth(video)]
        for _, image in _frames(video, 1):
            events += follower.see(image, now, now / SHARED_RATE)
            now += 1
    found = [event_of(event).to_dict() for event in events]
    clocks = score(found, [each for each in truth if each["event"] == "clock"], SHARED_RATE)
    return score(found, truth, SHARED_RATE), list(clocks.delays)


def filmed(video: Path, seed: int = 0) -> Score:
    """A video of ../shared through a phone's exposure, at ten frames a second."""
    capture = cv2.VideoCapture(str(video))
    height, width = capture.read()[1].shape[:2]
    rng = np.random.default_rng([seed, *video.stem.encode()])
    return recomposed(video, 3, effects.through_a_phone(rng, (width, height)))


def _frames(video: Path, stride: int) -> Iterator[tuple[int, Image]]:
    capture = cv2.VideoCapture(str(video))
    for number in count():
        if not capture.grab():
            return
        if number % stride == 0:
            yield number, capture.retrieve()[1]


def _has_truth(video: Path) -> bool:
    return video.stem in (*_EVENTS_OF, "roll") or video.with_suffix(".jsonl").exists()


def _truth(video: Path) -> list[Json]:
    if video.stem in _EVENTS_OF:
        return _EVENTS_OF[video.stem]
    source = SHARED_CLOCKS / "recomposed" / "playthrough" if video.stem == "roll" else video
    lines = source.with_suffix(".jsonl").read_text(encoding="utf-8").splitlines()
    return [json.loads(line) for line in lines]


def _row(name: str, scores: Sequence[Score]) -> str:
    delays = sorted(delay for each in scores for delay in each.delays) or [float("nan")]
    cells = (
        name,
        len(scores),
        sum(each.exact for each in scores),
        sum(each.false_events for each in scores),
        sum(each.missed_events for each in scores),
        f"{delays[len(delays) // 2]:.2f}",
        f"{delays[-1]:.2f}",
    )
    return f"| {' | '.join(map(str, cells))} |"


def print_table(games: int, first_seed: int) -> int:
    """Returns the number of false events. A rendered move may wait behind a pause for seconds."""
    print("\nGames\n\n| Videos | Games | Exact | False | Missed | Median delay, s | Longest, s |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    videos = [each for each in sorted(SHARED_CLOCKS.glob("*/*.mp4")) if _has_truth(each)]
    seeds = range(first_seed, first_seed + games)
    videos_of_looks = [each for each in SHARED_CLOCKS.glob("looks/*.mp4") if each.stem != "in-hand"]
    os.environ.update(OMP_NUM_THREADS="1", OPENCV_FOR_THREADS_NUM="1")
    with ProcessPoolExecutor(mp_context=get_context("spawn")) as pool:
        rows = {
            "recomposed, 30 frames a second": list(pool.map(recomposed, videos)),
            "recomposed, 6 frames a second": list(pool.map(recomposed, videos, [5] * len(videos))),
            "rendered": list(pool.map(rendered, seeds)),
            "rendered rifts": list(pool.map(rift, seeds[: games // 5])),
            "rendered, with unusual interruptions": list(
                pool.map(partial(rendered, covers=unusual_cover), seeds[: games // 10])
            ),
            "recomposed, through a phone": list(pool.map(filmed, videos_of_looks)),
            "rendered, through a phone": list(
                pool.map(partial(rendered, filmed=True), seeds[: games // 10])
            ),
        }
    print("\n".join(_row(name, scores) for name, scores in rows.items() if scores))
    return sum(each.false_events for scores in rows.values() for each in scores)


def main(games: int = 200, first_seed: int = UNSEEN_SEED) -> None:
    """Follow this many rendered games, fewer of each other kind, and any videos in ../shared."""
    raise typer.Exit(1 if print_table(games, first_seed) else 0)


if __name__ == "__main__":
    typer.run(main)
