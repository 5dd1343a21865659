"""Count the filter's tables in rendered games, and rewrite them: `python -m training.following`.

Each game is drawn and observed once. Its recording is kept under build/, so a second fit takes
seconds. Delete that folder after a change to the network, the observer or the renderer.
"""

from collections.abc import Iterable
from pathlib import Path

import cv2
import numpy as np
import typer
from numpy.random import Generator

from samples import effects
from samples.games import random_game, usual_cover
from samples.looks import Appearance, Look
from samples.paint import colour
from tokivision.solver.rules import Position
from tokivision.vision.arrays import Array
from tokivision.vision.clock.video import model
from tokivision.vision.clock.video.model import LEVELS, Tables, bins_of

from .recordings import Recording, load, record, save

CACHE = Path(__file__).resolve().parents[1] / "build" / "recordings"
# The filter's tests replay these games, each of which once misled a tracker.
TESTED = {
    seed: CACHE.parents[1] / "tests" / "data" / "recordings" / f"{seed}.npz"
    for seed in (8, 905, 10_000_012, 12_000_185, 13_000_090, 14_000_089)
}
# No benchmark or test draws a seed this high.
FIRST_SEED = 30_000_000
# One game in this many is seen through a phone.
_FILMED = 30


def plain_look(rng: Generator) -> Look:
    """Discs that only fade. Grey traces, pale discs, shadows and brighter rims are held out."""
    trace = rng.uniform(0.05, 0.5) * (rng.random() < 0.8)
    waiting = min(rng.uniform(trace + 0.3, 1.3), 1)
    return Look(
        offered=Appearance(beam=rng.uniform(0.25, 0.7) * (rng.random() < 0.3)),
        waiting=Appearance(rim=waiting * (rng.random() < 0.6), digit=waiting),
        cleared=Appearance(rim=rng.choice([0, trace, rng.random() * (trace < 0.3)]), digit=trace),
        following=rng.uniform(0.1, 0.3) * (rng.random() < 0.35),
    )


def any_panel(rng: Generator) -> effects.Effect:
    """Mostly a panel of any size, place, colour and opacity, since those must be weighed."""
    if rng.random() < 0.3:
        return usual_cover(rng)
    (left, top), (width, height) = rng.uniform(0.1, 0.6, 2), rng.uniform(0.15, 0.5, 2)
    ink = colour(rng.uniform(0, 360), rng.uniform(0, 0.6), rng.uniform(0, 0.7) ** 2)
    box = (left, top, left + width, top + height)
    return effects.panel(box, ink, min(rng.uniform(0.6, 1.1), 1))


def recordings_of(seed: int) -> list[Recording]:
    if not (path := CACHE / f"{seed}.npz").exists():
        game = random_game(seed, filmed=seed % _FILMED == 0, looks=plain_look, covers=any_panel)
        CACHE.mkdir(parents=True, exist_ok=True)
        save(path, record(game))
    return load(path)


def fit(recordings: Iterable[Recording]) -> Tables:
    ink = np.zeros((len(LEVELS) + 1, len(model.INK_EDGES) + 2))
    hands = np.zeros((3, 2, len(model.HAND_EDGES) + 1))
    covers, events, seconds = np.zeros((2, 2)), np.zeros(4), np.zeros(4)
    for frames in recordings:
        labels = [frame.label for frame in frames]
        positions = [Position(label.digits).after(*label.played) for label in labels]
        slots = range(len(labels[0].digits))
        cleared = np.array([[not digit for digit in each.digits] for each in positions])
        pointed = np.array([[at in (each.hands or (0,)) for at in slots] for each in positions])
        covered = np.array([label.covered for label in labels])
        swinging = np.array([label.swinging for label in labels])
        hidden = np.array([label.hands_covered for label in labels])
        ink_bins, hand_bins = map(np.array, zip(*(bins_of(it.seen) for it in frames), strict=True))

        lit = ~cleared & (pointed | ~cleared.any(axis=1, keepdims=True))
        plain, inks = ~covered & ~swinging[:, None], np.array([each.seen.ink for each in frames])
        for kind in (cleared & plain, ~cleared & ~lit & plain):
            ink[_level_of(inks[kind])] += ink_bins[kind].sum(axis=0)
        ink[len(LEVELS) - 1] += ink_bins[lit & plain].sum(axis=0)
        ink[len(LEVELS)] += ink_bins[covered].sum(axis=0)
        rows = np.select([hidden, swinging], [model.HIDDEN, model.SWINGING], model.AT_REST)
        np.add.at(hands, (rows[:, None], pointed.astype(int), hand_bins), 1)
        np.add.at(covers, (hidden.astype(int), covered.any(axis=1).astype(int)), 1)

        gaps = np.diff([frame.seconds for frame in frames])
        changes = np.diff(covered.any(axis=1)).sum()
        events += (len(labels[-1].played), (swinging[:-1] & ~swinging[1:]).sum(), changes, 1)
        seconds += (gaps.sum(), gaps[swinging[:-1]].sum(), gaps.sum(), gaps.sum())
    ink, hands = (each / each.sum(axis=-1, keepdims=True) for each in (ink, hands))
    return Tables(ink, hands, events / seconds, covers / covers.sum())


def _level_of(inks: Array) -> int:
    """The level that is nearest to what one game's slots of one kind usually measure."""
    return int(np.abs(LEVELS - np.median(inks)).argmin()) if len(inks) else 0


def main(games: int = 120, first_seed: int = FIRST_SEED) -> None:
    """Fit the filter's tables on this many games, and record the tests' games again."""
    cv2.setNumThreads(1)
    seeds = range(first_seed, first_seed + games)
    tables = fit(recording for seed in seeds for recording in recordings_of(seed))
    np.savez_compressed(model.TABLES, allow_pickle=False, **tables._asdict())
    for seed, path in TESTED.items():
        save(path, record(random_game(seed)))


if __name__ == "__main__":
    typer.run(main)
