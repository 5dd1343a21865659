"""The network: that it runs as it was trained, what it is taught, and what it has never seen."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.calibration import bands, guesses, held_out_odds
from benchmarks.clock_cases import verdict
from covers import COVERS, covered
from samples.looks import LOOKS
from samples.stage import Stage
from support import ROOT
from tokivision import solve_image
from tokivision.vision.clock.reading import DISC_RADIUS, on_floor, slot_bearings
from tokivision.vision.clock.slots.network import WEIGHTS, Content, Oddity, run_network
from tokivision.vision.geometry import project
from training.doodles import doodles
from training.rings import examples
from training.temperature import best_temperature, log_loss
from training.tiles import labelled_tiles
from training.variations import varied

DIGITS = (2, 4, 1, 3, 4, 3, 5, 2, 1, 4)
ORDER = (4, 0, 8, 7, 9, 5, 2, 3, 6, 1)
WITNESS = np.load(ROOT / "tests" / "data" / "network.npz")


@pytest.mark.parametrize("platform", ["linux", "emscripten"])
def test_it_gives_what_pytorch_gave(platform, monkeypatch):
    monkeypatch.setattr("sys.platform", platform)
    outputs = run_network(WITNESS["tiles"].astype(np.float32))
    assert np.hstack(outputs) == pytest.approx(WITNESS["outputs"], abs=1e-3)


def test_its_weights_are_small_with_the_templates_and_tables_beside_them():
    assert sum(path.stat().st_size for path in WEIGHTS.parent.glob("*.npz")) <= 400_000


def test_a_seed_gives_the_same_tiles_again():
    assert all(map(np.array_equal, labelled_tiles(3), labelled_tiles(3)))


def test_training_tiles_say_what_the_network_finds_in_them():
    # The labels would still train some network if they were shifted or flipped the wrong way.
    tiles = labelled_tiles(2_000_001)
    tiles = varied(
        np.random.default_rng(0), tiles.rows(tiles.contents < Content.BARE), doodles(0, 9)
    )
    outputs = run_network(tiles.pixels)
    assert np.mean(outputs.contents.argmax(axis=1) == tiles.contents) > 0.8
    assert np.median(np.abs(outputs.offsets - tiles.offsets)) < 0.05
    mirrored = outputs.oddities[:, Oddity.MIRRORED]
    is_mirrored = tiles.oddities[:, Oddity.MIRRORED]
    assert np.median(mirrored[is_mirrored]) > 0 > np.median(mirrored[~is_mirrored])


@pytest.mark.parametrize("cover", COVERS)
@settings(max_examples=6)
@given(st.integers(0, 10**5), st.sampled_from(sorted(LOOKS)), st.integers(0, 4), st.integers(5, 9))
def test_a_disc_under_a_cover_of_an_untrained_kind_is_doubted(cover, seed, look, moves, step):
    rng, slot = np.random.default_rng(seed), ORDER[step]
    stage = Stage(rng, DIGITS, (800, 450), LOOKS[look])
    disc = on_floor(slot_bearings(len(DIGITS))[slot]) + on_floor(slot_bearings(16), DISC_RADIUS)
    frame = stage.frame(ORDER[:moves])
    result = solve_image(covered(rng, frame, project(stage.camera, disc).astype(np.int32), cover))
    assert verdict(result, DIGITS, ORDER[:moves]) == "refused"


@pytest.mark.parametrize("cover", COVERS)
def test_a_ring_of_things_that_are_not_discs_is_no_clock(cover):
    rng = np.random.default_rng(5)
    stage = Stage(rng, DIGITS, (800, 450))
    frame = stage.frame()
    for centre in on_floor(slot_bearings(len(DIGITS))):
        inside = project(stage.camera, centre + on_floor(slot_bearings(16), DISC_RADIUS))
        frame = covered(rng, frame, inside.astype(np.int32), cover)
    assert solve_image(frame).status == "not_found"


def test_the_best_temperature_undoes_a_known_excess_of_confidence():
    rng = np.random.default_rng(0)
    log_odds = rng.normal(0, 2, (3000, 4))
    truth = (log_odds + rng.gumbel(size=log_odds.shape)).argmax(axis=1)
    assert best_temperature(1.5 * log_odds, truth) == pytest.approx(1.5, abs=0.1)
    assert log_loss(0 * log_odds, truth) == pytest.approx(np.log(4))


@pytest.mark.slow
def test_on_held_out_tiles_the_log_loss_is_low_and_the_best_temperature_is_near_1():
    log_odds, truth = held_out_odds(range(3_000_000, 3_000_030))
    assert log_loss(log_odds, truth) < 0.41
    assert best_temperature(log_odds, truth) == pytest.approx(1, abs=0.1)


@pytest.mark.slow
def test_each_band_of_confidence_has_at_most_twice_the_errors_that_it_promises():
    made = list(guesses(examples(range(3_000_000, 3_000_080))))
    assert len(made) > 3500
    for is_cleared in (False, True):
        for band in bands([guess for guess in made if guess.is_cleared == is_cleared]):
            # Chance is allowed two standard deviations of a count of that size.
            allowed = 2 * band.promised
            assert band.wrong <= allowed + 2 * np.sqrt(allowed), band
