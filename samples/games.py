"""Seeded videos of whole games, in which the look, the player and the mishaps are all random."""

from collections.abc import Callable, Sequence

from numpy.random import Generator

from tokivision.solver.rules import COUNTS

from . import effects
from .clock import deal
from .effects import Effect
from .looks import Look
from .playthrough import Playthrough, losing_line

_SIZE = (768, 432)
# A capture card may change to this size in mid-game.
_OTHER_SIZE = (640, 480)
_RATES = (6, 6, 10, 15, 30, 60)

Covers = Callable[[Generator], Effect]


def usual_cover(rng: Generator) -> Effect:
    """A pause, a dark panel, or a dimmed screen."""
    covers = (
        effects.paused(rng.uniform(0.006, 0.03), rng.uniform(0.4, 1)),
        effects.random_panel(rng),
        effects.dimmed(rng.uniform(0, 0.3)),
    )
    return covers[rng.integers(len(covers))]


def unusual_cover(rng: Generator) -> Effect:
    """An interruption of a kind that the tracker's tables are never fitted on."""
    covers = (
        effects.blot(rng),
        effects.captions(rng),
        effects.vignette(rng.uniform(0.15, 0.4)),
        effects.torn(rng.uniform(0.2, 0.8), rng.uniform(0.02, 0.3)),
        effects.blocky(int(rng.integers(4, 16))),
        effects.tinted(rng.uniform(0.1, 1.2, 3)),
        effects.panel((0, 0, 1, 1), (255, 255, 255), rng.uniform(0.3, 0.95)),
    )
    return covers[rng.integers(len(covers))]


def random_game(
    seed: int,
    *,
    filmed: bool = False,
    looks: Callable[[Generator], Look] = Look.random,
    covers: Covers = usual_cover,
) -> Playthrough:
    """A game that is won. One in four is first lost by a wrong move, and dealt again.

    A `filmed` one is seen through a phone's exposure.
    """
    game = Playthrough(seed, _SIZE, _RATES[seed % len(_RATES)])
    rng = game.rng
    captures = (effects.unchanged, effects.unchanged, effects.soft(rng), effects.hand_held(rng))
    game.capture = captures[rng.integers(len(captures))]
    if filmed:
        game.capture = effects.through_a_phone(rng.spawn(1)[0], _SIZE)
    look = looks(rng)
    swing = rng.uniform(0.4, 0.95) * (rng.random() < 0.7)
    count = int(rng.choice(COUNTS))
    digits, order = deal(rng, count)
    game.deal(digits, look=look)
    if rng.random() < 0.25 and (mistake := losing_line(digits)):
        _play(game, mistake, swing, covers)
        game.fade_out(0.3)
        game.wait(0.3, effects.black)
        if rng.random() < 0.3:
            game.restart()
        else:
            digits, order = deal(rng, count)
            game.deal(digits, look=look)
    _play(game, order, swing, covers)
    game.leave()
    game.wait(0.5)
    return game


def random_rift(seed: int) -> Playthrough:
    """Two or three clocks in a row. Each comes by a cut, by a fade, or is dealt in place."""
    game = Playthrough(seed, _SIZE, _RATES[seed % len(_RATES)])
    rng = game.rng
    captures = (effects.unchanged, effects.soft(rng), effects.hand_held(rng))
    game.capture, look = captures[rng.integers(len(captures))], Look.random(rng)
    swing = rng.uniform(0.4, 0.95) * (rng.random() < 0.7)
    count, way = int(rng.choice(COUNTS[:5])), "cut"
    for _ in range(rng.integers(2, 4)):
        digits, order = deal(rng, count)
        game.deal(digits, look=look, in_place=way == "in place")
        _play(game, order, swing, usual_cover)
        count = count if rng.random() < 0.5 else int(rng.choice(COUNTS[:5]))
        if (way := rng.choice(["cut", "fade", "in place"])) == "fade":
            game.fade_out(0.4)
    return game


def _play(game: Playthrough, moves: Sequence[int], swing: float, covers: Covers) -> None:
    rng = game.rng
    if rng.random() < 0.2:
        game.wipe_in(rng.uniform(0.3, 1.5))
    game.wait(0.8)
    hidden = moves[int(rng.integers(len(moves))) :][: int(rng.choice([0, 0, 1, 2]))]
    cover = covers(rng)
    for slot in moves:
        game.cover = cover if slot in hidden else effects.unchanged
        if rng.random() < 0.12:
            # She stands on a disc, and thinks better of it.
            game.walk_to(int(rng.choice(game.position.legal_moves)), 0.3)
            game.wait(rng.uniform(0.5, 1.2))
        game.walk_to(slot, rng.uniform(0.3, 0.5))
        if rng.random() < 0.12 and slot not in hidden:
            game.wait(rng.uniform(0.5, 1.2), covers(rng))
        if rng.random() < 0.02 and game.capture is effects.unchanged:
            game.capture = effects.resized(_OTHER_SIZE)
        game.clear(slot, swing)
        game.wait(rng.uniform(0.2, 0.4))
    game.cover = effects.unchanged
    game.wait(1)
