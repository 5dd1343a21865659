"""Whether a slot's stated confidence means what it says: `python -m benchmarks.calibration`."""

from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import typer

from tokivision.vision.arrays import Array
from tokivision.vision.clock.crop import Crop
from tokivision.vision.clock.ring.fit import Fit
from tokivision.vision.clock.slots.discs import SURE
from tokivision.vision.clock.slots.network import run_network
from tokivision.vision.clock.slots.read import read_ring
from training.doodles import doodles
from training.rings import Example, examples
from training.temperature import best_temperature, log_loss
from training.tiles import joined, labelled_tiles
from training.variations import varied

# The fit sees no seed this high.
UNSEEN_SEED = 2_000_000
_EDGES = (0.1, 0.5, 0.8, SURE, 0.98, 0.995, 1)


class Guess(NamedTuple):
    confidence: float
    is_right: bool
    is_cleared: bool


class Band(NamedTuple):
    """The guesses whose confidence lies in one range."""

    low: float
    high: float
    slots: int
    promised: float
    """How many of them their confidences expect to be wrong."""
    wrong: int


def held_out_odds(seeds: range) -> tuple[Array, Array]:
    """The network's log odds for tiles like those of training, and what each tile shows."""
    tiles = joined([labelled_tiles(seed) for seed in seeds])
    marks = doodles(seeds.start, len(tiles.pixels) // 3)
    tiles = varied(np.random.default_rng(seeds.start), tiles, marks)
    tiles = tiles.rows(tiles.oddities.sum(axis=1) == 0)
    return run_network(tiles.pixels).contents, tiles.contents


def guesses(pictures: Iterable[Example]) -> Iterator[Guess]:
    for picture in pictures:
        crop, fit = Crop(picture.image, picture.floor), Fit(picture.floor)
        reading = read_ring(crop, fit, len(picture.digits)).reading
        for index, slot in enumerate(reading.slots):
            truth = None if index in picture.played else picture.digits[index]
            yield Guess(slot.confidence, slot.digit == truth, slot.digit is None)


def bands(made: list[Guess]) -> Iterator[Band]:
    for low, high in pairwise(_EDGES):
        within = [guess for guess in made if low < guess.confidence <= high]
        promised = sum(1 - guess.confidence for guess in within)
        yield Band(low, high, len(within), promised, sum(not guess.is_right for guess in within))


def main(stages: int = 200, first_seed: int = UNSEEN_SEED) -> None:
    """Score the network on held-out tiles, and count the wrong slots at each confidence."""
    odds, truth = held_out_odds(range(first_seed, first_seed + stages // 2))
    print(f"Log loss on {len(truth)} tiles: {log_loss(odds, truth):.3f}")
    print(f"Best temperature: {best_temperature(odds, truth):.2f}\n")
    made = list(guesses(examples(range(first_seed, first_seed + stages))))
    print("| Read as | Confidence | Slots | Expected wrong | Wrong |\n|---|---|--:|--:|--:|")
    for name, is_cleared in (("A digit", False), ("Cleared", True)):
        for band in bands([guess for guess in made if guess.is_cleared == is_cleared]):
            figures = f"{band.slots} | {band.promised:.1f} | {band.wrong}"
            print(f"| {name} | {band.low} to {band.high} | {figures} |")


if __name__ == "__main__":
    typer.run(main)
