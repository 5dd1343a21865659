"""What the tracker observes of a rendered game, kept with the truth so that it is drawn once."""

from dataclasses import astuple
from pathlib import Path
from typing import NamedTuple

import numpy as np

from samples.playthrough import Label, Playthrough
from tokivision.vision.clock.read import find_clock
from tokivision.vision.clock.video.align import Aligner
from tokivision.vision.clock.video.lock import is_legible
from tokivision.vision.clock.video.observe import Observation, Observer

# Frames are recorded this many seconds apart, as the tracker takes them.
_STEP = 0.09


class Frame(NamedTuple):
    seconds: float
    label: Label
    seen: Observation


# The legible frames of one attempt at one clock.
Recording = list[Frame]


def record(game: Playthrough) -> list[Recording]:
    """The labels say when a clock is dealt and a move is made, so no filter is needed."""
    attempts: list[list[tuple[int, Label]]] = []
    for number in range(0, len(game), int(np.ceil(_STEP * game.rate))):
        if not (label := game.label(number)):
            continue
        last = attempts[-1][-1][1] if attempts else None
        if not last or last.digits != label.digits or len(last.played) > len(label.played):
            attempts.append([])
        attempts[-1].append((number, label))
    return [recording for each in attempts if (recording := _record_attempt(game, each))]


def _record_attempt(game: Playthrough, labels: list[tuple[int, Label]]) -> Recording:
    for number, label in labels:
        if label.played:
            break
        attempt = None if label.covered.any() else find_clock(game.frame(number), quick=True)
        if attempt and attempt.reading.is_placed and attempt.reading.digits == label.digits:
            aligner = Aligner(game.frame(number), attempt.reading.ring.to_image)
            observer = Observer(aligner.latest, attempt.reading)
            return _observe(game, [each for each in labels if each[0] >= number], aligner, observer)
    return []


def _observe(
    game: Playthrough, labels: list[tuple[int, Label]], aligner: Aligner, observer: Observer
) -> Recording:
    frames, usual, played = [], observer.observe(aligner.latest), ()
    for number, label in labels:
        image, is_plain = game.frame(number), not (label.covered.any() or label.swinging)
        found = aligner.find(image)
        if not found and is_plain and (attempt := find_clock(image, quick=True)):
            found = aligner.find(image, attempt.reading.ring.to_image)
        if found and is_legible(seen := observer.observe(found), usual):
            frames.append(Frame(number / game.rate, label, seen))
            if is_plain and label.played != played:
                aligner.remember()
                usual, played = seen, label.played
    return frames


def save(path: Path, recordings: list[Recording]) -> None:
    arrays = {}
    for index, frames in enumerate(recordings):
        last = frames[-1].label
        arrays[f"{index} clock"] = np.array([*last.digits, -1, *last.played])
        arrays[f"{index} frames"] = np.array(
            [(t, len(it.played), it.swinging, it.hands_covered) for t, it, _ in frames]
        )
        slots = [(it.label.covered, *astuple(it.seen)[:-2]) for it in frames]
        arrays[f"{index} slots"] = np.rint(100 * np.array(slots)).astype(np.int16)
    np.savez_compressed(path, allow_pickle=False, **arrays)


def load(path: Path) -> list[Recording]:
    """Measures are kept to a hundredth. Exposure and crispness, which no filter reads, are not."""
    recordings = []
    with np.load(path) as stored:
        for index in range(len(stored.files) // 3):
            clock = stored[f"{index} clock"].tolist()
            digits, played = tuple(clock[: clock.index(-1)]), tuple(clock[clock.index(-1) + 1 :])
            rows = zip(stored[f"{index} frames"], stored[f"{index} slots"] / 100, strict=True)
            recordings.append(
                [
                    Frame(
                        float(seconds),
                        Label(digits, played[: int(done)], swinging > 0, covered > 0, hidden > 0),
                        Observation(*measures),
                    )
                    for (seconds, done, swinging, hidden), (covered, *measures) in rows
                ]
            )
    return recordings
