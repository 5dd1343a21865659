"""Fit the tables that tell live discs from cleared slots: `python -m training.looks`.

They are counted from what the network makes of renders, so they are fitted again after it is. The
renders have looks of their own, from a wide family. Those of `samples/looks.py` are held out.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations, product
from typing import NamedTuple

import cv2
import numpy as np
import typer
from numpy.random import Generator

from samples.looks import Appearance, Look
from tokivision.solver.rules import hands_after
from tokivision.vision.arrays import Array
from tokivision.vision.clock.crop import Crop
from tokivision.vision.clock.reading import slot_bearings
from tokivision.vision.clock.slots.light import measure_light
from tokivision.vision.clock.slots.looks import LEVELS, RIM, TABLES, Measures, Tables, measured
from tokivision.vision.clock.slots.network import Content
from tokivision.vision.clock.slots.oddities import in_true_colours, put_right
from tokivision.vision.clock.slots.tiles import cut_tiles

from .rings import Example, examples

# This is the share of each kind among the tiles of training, which the network's chances assume.
_TRAINED_ON = np.array([0.58, 0.13, 0.29])
# Counts are spread over this many levels each way, since the game's look is none of the rendered.
_SPREAD = 1.0
# This share of each table is then spread over all levels, so that no look is impossible.
_ANY_LEVEL = 0.003
# The parts of a look are counted as if they erred apart, which they do not. So the least variance
# is widened by this factor, and a slot has at least this chance of being unlike its group.
_WIDER = 2
_LEAST_UNLIKE = 0.03


class Seen(NamedTuple):
    """What the network made of one picture, and the truth."""

    measures: Measures
    looks_bare: Array
    kinds: Array
    cleared: Array
    offered: Array


def any_look(rng: Generator) -> Look:
    """It assumes only that a player can tell the cleared slots, and that those are the fainter."""

    def share() -> float:
        return rng.choice([0, 1, 1, rng.random(), rng.random()])

    digit = min(rng.uniform(0.38, 1.6), 1)
    offered = Appearance(
        rim=max(rng.uniform(0, 1.7), 1), beam=rng.uniform(0.15, 0.7) * (rng.random() < 0.25)
    )
    waiting = Appearance(digit * share(), digit, min(rng.uniform(0.3, 2), 1))
    trace = rng.uniform(0.1, min(0.5, 0.75 * digit))
    cleared = (
        Appearance(trace * share(), trace, share()),
        Appearance(trace * share(), trace, share()),
        Appearance(rim=0, digit=0),
        Appearance(rim=rng.random(), digit=0),
        Appearance(rim=0, digit=0, shadow=rng.uniform(0.2, 0.8)),
    )
    return Look(offered, waiting, cleared[rng.integers(len(cleared))])


def seen(example: Example) -> Seen:
    count, played, crop = len(example.digits), example.played, Crop(example.image, example.floor)
    tiles = cut_tiles(crop, example.floor, measure_light(crop, example.floor), slot_bearings(count))
    hands = hands_after(count, played[-1], example.digits[played[-1]]) if played else (0,)
    cleared, under_a_hand = (np.isin(np.arange(count), each) for each in (played, hands))
    kinds = np.digitize(example.contents, (Content.BARE, Content.OTHER))
    colours, outputs = in_true_colours(tiles.pixels)
    measures = measured(outputs, put_right(tiles.pixels, colours))
    looks_bare = outputs.chances[:, Content.BARE] > 0.5
    return Seen(measures, looks_bare, kinds, cleared, under_a_hand & ~cleared)


def fitted(pictures: Sequence[Seen]) -> Tables:
    live, cleared = np.ones(len(_TRAINED_ON)), np.ones((2, len(_TRAINED_ON)))
    parts, levels = LEVELS.shape
    usual, waiting = np.zeros((2, parts, levels))
    offered, traces, empty = np.zeros((3, parts, levels, levels))
    each_part = np.arange(parts)
    for picture in pictures:
        live += np.bincount(picture.kinds[~picture.cleared], minlength=len(live))
        left = picture.kinds[picture.cleared]
        # A trace may be too faint to be seen.
        shown = np.where((left == 0) & picture.looks_bare[picture.cleared], 1, left)
        cleared[int(0 not in left)] += np.bincount(shown, minlength=len(live))
        values = picture.measures.levels
        for value in values[picture.kinds == 0]:
            usual[each_part, _nearest_levels(value)] += 1
        others, *groups = _groups(picture)
        if not others.any():
            continue
        given = _nearest_levels(values[others].mean(axis=0))
        waiting[each_part, given] += 1
        for counts, members in zip((offered, traces, empty), groups, strict=True):
            if members.any():
                counts[each_part, given, _nearest_levels(values[members].mean(axis=0))] += 1
    return Tables(
        _shares(live) / _TRAINED_ON,
        _shares(cleared) / _TRAINED_ON,
        _smoothed(usual[:, None])[:, 0],
        _smoothed(waiting[:, None])[:, 0],
        _smoothed(offered),
        _smoothed(traces),
        _smoothed(empty)[RIM],
        np.array([_scatter(np.array(list(_pairs(pictures, part)))) for part in each_part]),
    )


def _groups(picture: Seen) -> tuple[Array, Array, Array, Array]:
    """Masks of the waiting discs, those under a hand, the traces, and the empty cleared slots."""
    digit, cleared = picture.kinds == 0, picture.cleared
    empty = cleared & ~digit & (picture.kinds < len(_TRAINED_ON) - 1)
    return digit & ~cleared & ~picture.offered, digit & picture.offered, digit & cleared, empty


def _nearest_levels(value: Array) -> Array:
    return np.abs(LEVELS - value[:, None]).argmin(axis=1)


def _shares(counts: Array) -> Array:
    return counts / counts.sum(axis=-1, keepdims=True)


def _smoothed(counts: Array) -> Array:
    """(parts, rows, levels): each row as chances."""
    border = cv2.BORDER_REFLECT
    spread = np.array([cv2.GaussianBlur(c, (0, 0), _SPREAD, borderType=border) for c in counts])
    # A row with hardly a count takes after all the rows together.
    spread += _shares(spread.sum(axis=1, keepdims=True))
    return (1 - _ANY_LEVEL) * _shares(spread) + _ANY_LEVEL / counts.shape[-1]


def _pairs(pictures: Iterable[Seen], part: int) -> Iterator[tuple[Array, Array]]:
    """For neighbours in a group: the gap between their levels, and the network's variance in it."""
    for picture in pictures:
        levels, variances = (each[:, part] for each in picture.measures)
        for members in _groups(picture)[: 4 if part == RIM else 3]:
            for one, other in combinations(np.flatnonzero(members)[:3], 2):
                yield levels[one] - levels[other], variances[one] + variances[other]


def _scatter(pairs: Array) -> tuple[float, float, float]:
    """The likeliest row of `Tables.scatter`, widened. None is much finer than a level."""
    gaps, variances = pairs.T
    span = np.ptp(LEVELS, axis=1).mean()

    def log_likelihood(scatter: tuple[float, float, float]) -> float:
        least, share, unlike = scatter
        variance = 2 * least + share * variances
        alike = np.exp(-0.5 * gaps**2 / variance) / np.sqrt(2 * np.pi * variance)
        return np.log((1 - 2 * unlike) * alike + 2 * unlike / span).sum()

    finest = (0.6 * span / LEVELS.shape[1]) ** 2
    choices = (finest * 1.5 ** np.arange(6), 0.03 * 1.6 ** np.arange(10), 0.004 * 2 ** np.arange(5))
    best = max(product(*(each.tolist() for each in choices)), key=log_likelihood)
    return _WIDER * best[0], best[1], max(best[2], _LEAST_UNLIKE)


def save(tables: Tables) -> None:
    np.savez(TABLES, **{name: table.astype(np.float32) for name, table in tables._asdict().items()})


def main(seed: int = 6000, stages: int = 400) -> None:
    """Render this many stages from `seed` up, and rewrite the tables."""
    pictures = examples(range(seed, seed + stages), looks=any_look)
    save(fitted(list(map(seen, pictures))))


if __name__ == "__main__":
    typer.run(main)
