"""Fit each digit's template to renders of it: `python -m training.templates`."""

import numpy as np
import typer

from tokivision.vision.clock.slots.network import Content
from tokivision.vision.clock.slots.templates import TEMPLATES, Templates, left_over, middles

from .tiles import Labelled, joined, labelled_tiles

# With more variations than this, a template would begin to reproduce marks too.
_VARIATIONS = 10
# Only discs within this many disc radii of their tile's centre are used.
_CENTRED = 0.12
# A lit disc that is not burnt has a log strength in this range.
_LIT = (-0.2, 0.5)


def fitted(tiles: Labelled) -> Templates:
    """The principal components of each digit's plain tiles, from dimmed to burnt."""
    is_plain = (tiles.contents < Content.BARE) & ~tiles.marked & ~tiles.oddities.any(axis=1)
    tiles = tiles.rows(is_plain & (np.abs(tiles.offsets).max(axis=1) < _CENTRED))
    values = middles(tiles.pixels)
    by_digit = [tiles.contents == digit for digit in range(Content.BARE)]
    means = np.array([values[rows].mean(axis=0) for rows in by_digit])
    variations = [np.linalg.eigh(np.cov(values[rows].T))[1].T[-_VARIATIONS:] for rows in by_digit]
    templates = Templates(means, np.array(variations), np.empty(0))
    left = left_over(values, tiles.contents, templates)
    is_lit = np.digitize(tiles.looks[:, 0], _LIT) == 1
    usual = [np.median(left[rows & is_lit], axis=0) for rows in by_digit]
    return templates._replace(usual=np.array(usual))


def save(templates: Templates) -> None:
    np.savez(TEMPLATES, **{name: a.astype(np.float16) for name, a in templates._asdict().items()})


def main(seed: int = 3000, stages: int = 200) -> None:
    """Render this many stages from `seed` up, and rewrite the templates."""
    save(fitted(joined([labelled_tiles(each) for each in range(seed, seed + stages)])))


if __name__ == "__main__":
    typer.run(main)
