"""A patch to cells: fit the grid to the ink, even out the contrast, and judge each cell."""

from typing import NamedTuple

import cv2
import numpy as np

from ..arrays import Array, Image, quantile
from ..geometry import project
from . import decode, find, grid, layout
from .font import CELLS, CHARACTERS, LINES
from .reading import BLANK, SURE, Cell, Display

# This many patch pixels is wider than a character, so that a blurred one is still ink.
_STROKE = 21
_LUMA = np.array([0.114, 0.587, 0.299])
# The mix of colours leans this much towards plain grey, which JPEG keeps sharper than colour.
_LUMA_PULL = 0.002
# The grid is fitted in this many steps to tell which way is up.
_ROUGH_STEPS = 2
# It then takes this many to settle.
_FINE_STEPS = 3
# It may then move along its lines by this many cells, which is as far as the patch reaches.
_MOST_SHIFT = 2
# A character that the grid misses by a dot still correlates with a glyph by this much.
_SOME_FIT = 0.6
# Smudges and print correlate with a glyph by about 0.6, which is under this.
_POOR_FIT = 0.68
# A real character correlates by nearly this.
_GOOD_FIT = 0.88
# A cell with less than this share of the text's darkness is blank, unless glare has faded a
# character that still fits well.
_FAINT = 0.3
# With less than this share, it is blank whatever it looks like.
_INVISIBLE = 0.1
# This stands in for the text's darkness where there is only dust and noise.
_PALEST_TEXT = 0.3
# Paper that is darker than this share of the text's paper is the case.
_OFF_GLASS = 0.6
# A line is unbroken if every row of a tile has this share of its darkest ink.
_UNBROKEN = 0.7
# A cell with this share of a character's shade is not blank. An unlit cell has a third of it.
_BLOTTED = 0.9
# This quantile of a cell's grey levels is its paper, whatever character it shows.
_BETWEEN_DOTS = 0.75
# Glare leaves a character too faint to see once the paper is this near to white, as a share of how
# far from white the text's paper is.
_WASHED_OUT = 0.2
# Light does not grow this many times from a character to the next cell, unless something is on it.
_BRIGHT_SPOT = 1.12
# A dot is wrong if it is this far from what its glyph has. Real photos' dots are within 0.7.
_WRONG_DOT = 0.85
# That is known only where a dot's log darkness varies by less than this across the cell.
_EVEN_CONTRAST = 0.25
# A character with a wrong dot is too doubtful to print, but may still be one of a board's three.
_NEAR_MISS = SURE / 2
_AT_THE_ENDS = np.isin(np.arange(LINES * CELLS) % CELLS, (0, CELLS - 1))
_IS_SIGN = np.array([not character.isalnum() for character in CHARACTERS])


class _Fit(NamedTuple):
    grid: Array
    found: decode.Match


class _Surroundings(NamedTuple):
    """One value for each cell."""

    is_on_the_case: Array
    light: Array
    """The grey level of its paper."""
    is_evenly_lit: Array


def read_patch(patch: Image, to_image: Array) -> Display:
    ink, paper = find.ink_and_paper(_even_grey(patch), _STROKE)
    ink[paper < _OFF_GLASS * np.percentile(paper[layout.WINDOW][::4, ::4], 20)] = 0
    rough = [_fitted(ink, guess, _ROUGH_STEPS) for guess in grid.first_guesses(ink)]
    if not rough:
        return Display()
    fit = max(rough, key=_plausibility)
    contrast = _contrast(patch, fit)
    ink /= contrast
    fit = _over_all_the_text(ink, paper, _fitted(ink, fit.grid, _FINE_STEPS))
    around = _Surroundings(
        _is_on_the_case(ink, paper, fit),
        quantile(grid.tiles(cv2.cvtColor(patch, cv2.COLOR_BGR2GRAY), fit.grid), _BETWEEN_DOTS),
        np.ptp(np.log(grid.tiles(contrast, fit.grid)), axis=1) < _EVEN_CONTRAST,
    )
    cells = _cells(fit.found, around, project(to_image, grid.outlines(fit.grid)))
    return Display((cells[:CELLS], cells[CELLS:]))


def _even_grey(patch: Image) -> Array:
    """The mix of the colours in which the glass varies least, so that a blue reflection fades.

    Ink darkens all the glass's colours alike, so any mix that keeps the glass's level keeps it.
    """
    colours = patch[layout.WINDOW][::4, ::4].reshape(-1, 3)
    glass = colours.mean(axis=0) + 1
    pull = _LUMA_PULL * glass @ glass
    spread = np.cov(colours.T) + pull * np.eye(3)
    mix, along = np.linalg.solve(spread, np.c_[pull * _LUMA, glass]).T
    mix += along * ((_LUMA - mix) @ glass) / (along @ glass)
    return cv2.transform(patch, mix[None])


def _fitted(ink: Array, guess: Array, steps: int) -> _Fit:
    """Read the cells, and move the grid so that the ink lies on what was read, by turns."""
    gradients = [cv2.Sobel(ink, -1, dx, 1 - dx, scale=1 / 8) for dx in (1, 0)]
    found = decode.match(grid.tiles(ink, guess))
    for _ in range(steps):
        slopes = np.array([grid.tiles(gradient, guess) for gradient in gradients])
        guess = grid.improved(guess, slopes, found.errors, np.maximum(found.fit - 0.4, 1e-3))
        found = decode.match(grid.tiles(ink, guess))
    return _Fit(guess, found)


def _over_all_the_text(ink: Array, paper: Array, fit: _Fit) -> _Fit:
    """Glare makes a window seem short, and then the grid stops before the text's last cells."""
    for step, ahead, behind in ((1, -1, 0), (-1, 0, -1)):
        for _ in range(_MOST_SHIFT):
            filled = _filled_columns(ink, paper, fit)
            if filled[behind] or not filled[ahead]:
                break
            moved = grid.shifted(fit.grid, step)
            trial = _Fit(moved, decode.match(grid.tiles(ink, moved)))
            if not _filled_columns(ink, paper, trial)[ahead]:
                break
            fit = _fitted(ink, moved, _ROUGH_STEPS)
    return fit


def _filled_columns(ink: Array, paper: Array, fit: _Fit) -> Array:
    """Whether each column has some sort of character. The window's edge may pass for one."""
    found = fit.found
    is_dark = found.darkness > _FAINT * np.average(found.darkness, weights=_votes(found))
    is_character = is_dark & (found.fit > _SOME_FIT) & ~_is_on_the_case(ink, paper, fit)
    return is_character.reshape(-1, CELLS).any(axis=0)


def _is_on_the_case(ink: Array, paper: Array, fit: _Fit) -> Array:
    """Whether each tile reaches onto the case or something as dark, or over the window's frame."""
    papers = grid.tiles(paper, fit.grid)
    text_paper = np.average(papers.mean(axis=1), weights=_votes(fit.found))
    # A character ends above and below, and a frame runs on.
    rows = grid.tiles(ink, fit.grid).reshape(len(papers), len(grid.TILE_DOWN), -1).max(axis=2)
    is_frame = _AT_THE_ENDS & (rows.min(axis=1) > _UNBROKEN * rows.max(axis=1))
    return is_frame | (papers.min(axis=1) < _OFF_GLASS * text_paper)


def _plausibility(fit: _Fit) -> float:
    # Text such as "O O" reads the same upside down, but then leaves no room for annunciators.
    return _votes(fit.found).sum() * max(1 - grid.off_centre(fit.grid), 0.5)


def _votes(found: decode.Match) -> Array:
    """How much each cell looks like a character."""
    return np.maximum(found.fit - _POOR_FIT, 0) ** 2 * np.sqrt(found.darkness.clip(0)) + 1e-9


def _contrast(patch: Image, fit: _Fit) -> Array:
    """How dark a dot is at each pixel, relative to the rest.

    A reflection both tints the paper and fades the ink, and its edge may cut through a character.
    The cells show how the one goes with the other, and the paper's colour then shows the edge.
    """
    square = np.ones((_STROKE, _STROKE), np.uint8)
    paper = cv2.morphologyEx(cv2.blur(patch, (3, 3)), cv2.MORPH_CLOSE, square)
    tint = cv2.LUT(paper, np.log(np.arange(256, dtype=np.float32) + 16))
    tints = grid.tiles(tint, fit.grid).mean(axis=1)
    darkness = np.log(np.maximum(fit.found.darkness, 1e-3))
    weights = (fit.found.fit - _POOR_FIT).clip(1e-6, 0.1) * 10
    usual = np.average(tints, axis=0, weights=weights)
    weighted = (tints - usual).T * weights
    # The ridge keeps an evenly lit display's contrast even.
    slopes = np.linalg.solve(weighted @ (tints - usual) + 0.01 * np.eye(3), weighted @ darkness)
    return np.exp(cv2.transform(tint, np.r_[slopes, -slopes @ usual][None]).clip(-1, 1))


def _cells(found: decode.Match, around: _Surroundings, corners: Array) -> tuple[Cell, ...]:
    votes = _votes(found)
    text_darkness = np.average(found.darkness, weights=votes)
    likeness = ((found.fit - _POOR_FIT) / (_GOOD_FIT - _POOR_FIT)).clip(0, 1)
    least = np.where(likeness > 0.5, _INVISIBLE, _FAINT) * max(text_darkness, _PALEST_TEXT)
    is_legible = (likeness > 0.5) & (found.darkness >= least)
    off_glass = around.is_on_the_case & (likeness == 0)
    blank = off_glass | (found.darkness < least)
    blotted = found.shade > _BLOTTED * np.average(found.shade, weights=votes)
    has_text = likeness.max() == 1
    hidden = _is_whited_out(around.light, is_legible) | (blotted & ~off_glass & has_text)
    # The grid may overhang the window by a cell. Further in, a dark thing lies over the text.
    hidden |= off_glass & _beside(is_legible) & ~_AT_THE_ENDS
    leads = decode.leads(found)
    confidence = np.minimum(leads.min(axis=1), likeness)
    # A sign is a stroke or two, which the edge of the window or of a reflection can draw too.
    is_faint = found.darkness < _FAINT * text_darkness
    confidence[_IS_SIGN[found.glyph] & (is_faint | around.is_on_the_case)] = 0
    # The nearest glyph may still be the wrong one, since the font lacks the rarer characters.
    is_unknown = (decode.worst_dots(found) > _WRONG_DOT) & around.is_evenly_lit
    confidence[is_unknown] = np.minimum(confidence[is_unknown], _NEAR_MISS)
    return tuple(
        Cell(BLANK, float(not hidden[index]), {}, corners[index])
        if blank[index]
        else Cell(
            CHARACTERS[found.glyph[index]],
            float(confidence[index]),
            dict(zip(CHARACTERS, leads[index].tolist(), strict=True)),
            corners[index],
        )
        for index in range(len(corners))
    )


def _is_whited_out(light: Array, is_legible: Array) -> Array:
    """Whether each cell's paper is so much brighter than the text's that it could hide some."""
    if not is_legible.any():
        return is_legible
    light = light.astype(float)
    usual, brightest = np.median(light[is_legible]), light[is_legible].max()
    is_washed_out = (255 - light < _WASHED_OUT * (255 - usual)) & (light > brightest)
    # A spot outshines the cells on both sides of it, and a wider patch outshines all of the text.
    is_spot = light > _BRIGHT_SPOT * np.minimum(_beside(light), brightest)
    return is_washed_out | (is_spot & _beside(is_legible))


def _beside(values: Array) -> Array:
    """For each cell, the greater of its two neighbours' values in its line."""
    lines = np.pad(values.reshape(-1, CELLS), ((0, 0), (1, 1)))
    return np.maximum(lines[:, :-2], lines[:, 2:]).ravel()
