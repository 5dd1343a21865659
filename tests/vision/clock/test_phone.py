"""A clock as a phone's camera shows it: burnt, small, blurred and grainy."""

import json
from dataclasses import replace

import cv2
import numpy as np
import pytest

from benchmarks.clock_cases import PICTURES, verdict
from benchmarks.following import SHARED_CLOCKS, filmed, follow_script, rendered, score
from samples.clock import render
from samples.games import random_game
from samples.looks import LOOKS
from samples.phone import Phone
from samples.playthrough import Playthrough
from samples.stage import Stage
from support import needs_shared, run
from tokivision import solve_image
from tokivision.game.follow import Follower
from tokivision.game.verdicts import Outcome
from tokivision.text.events import doubt_notice
from tokivision.vision.clock.checks import checked
from tokivision.vision.clock.read import read_clock
from tokivision.vision.geometry import place
from tokivision.web import requests

DIGITS = (2, 4, 1, 3, 4, 3, 5, 2, 1, 4)
ORDER = (4, 0, 8, 7, 9, 5, 2, 3, 6, 1)
PHONE = replace(Phone.random(np.random.default_rng(0)), shoulder=0, moire=0, grain=3)
STAGE = Stage(np.random.default_rng(7), DIGITS, (800, 450))


def exposed(image, gain, seed=0, **traits):
    return replace(PHONE, **traits).exposed(np.random.default_rng(seed), image, gain)


def with_a_disc_hidden(image, stage=STAGE):
    centre = stage.centres()[3].astype(int).tolist()
    return cv2.circle(image.copy(), centre, 40, (90, 40, 20), cv2.FILLED)


@pytest.mark.parametrize("gain", [1, 4, 10])
@pytest.mark.parametrize("moves", [0, 3])
def test_a_burnt_clock_is_read(gain, moves):
    result = solve_image(exposed(STAGE.frame(ORDER[:moves]), gain))
    assert (verdict(result, DIGITS, ORDER[:moves]), result.cause) == ("right", None)


def test_traces_that_a_phone_has_burnt_as_bright_as_discs_are_doubted():
    assert solve_image(render(10_000_303, "phone-looks").image).status == "unsure"


def test_a_digit_under_the_games_text_that_is_only_just_sure_gets_a_closer_look():
    sample = render(33_000_540, "phone")
    assert verdict(solve_image(sample.image), sample.digits) != "wrong"


def test_a_closer_look_makes_no_digit_sure_enough_for_a_retry():
    assert solve_image(render(34_000_769, "tone-mapped-looks").image).status == "unsure"


def test_grain_makes_no_rims_of_burnt_discs():
    small = cv2.resize(STAGE.frame(), None, fx=0.4, fy=0.4, interpolation=cv2.INTER_AREA)
    readings = [read_clock(exposed(small, 8, seed, grain=22)) for seed in range(8)]
    assert [each and each.is_placed and each.ring.count for each in readings] == [10] * 8


@pytest.mark.slow
@pytest.mark.parametrize("condition", ["phone", "phone-looks"])
def test_no_render_through_a_phone_is_read_wrongly(condition):
    samples = [render(seed, condition) for seed in range(30)]
    verdicts = [verdict(solve_image(each.image), each.digits, each.played) for each in samples]
    assert "wrong" not in verdicts
    assert verdicts.count("right") >= (28 if condition == "phone" else 21)


@needs_shared
def test_the_recomposed_views_of_a_phone():
    lines = (PICTURES / "cameras" / "truth.jsonl").read_text("utf-8").splitlines()
    verdicts = [
        verdict(solve_image(PICTURES / "cameras" / truth["file"]), truth["digits"])
        for truth in map(json.loads, lines)
    ]
    assert "wrong" not in verdicts
    assert verdicts.count("right") >= 29


@pytest.mark.parametrize(
    ("spoil", "cause", "advice"),
    [
        (lambda image: exposed(image, 12), "too_bright", "too bright"),
        (lambda image: cv2.resize(image, (320, 180), interpolation=3), "too_small", "too small"),
        (lambda image: cv2.GaussianBlur(image, (0, 0), 3.5), "blurred", "is blurred"),
        (lambda image: image[: round(STAGE.centres()[5, 1]) - 8], "cut_off", "whole clock"),
    ],
)
def test_a_doubt_names_what_is_wrong_with_the_picture_once(spoil, cause, advice):
    image = spoil(with_a_disc_hidden(STAGE.frame()))
    result = solve_image(image)
    assert (result.status, result.cause, result.message.count(advice)) == ("unsure", cause, 1)
    view = requests.picture({}, image)
    assert (view["result"]["cause"], view["message"].lower().count(advice)) == (cause, 1)


@pytest.mark.parametrize("white", [False, True])
def test_a_good_picture_is_not_blamed_for_a_cover(white):
    image = STAGE.frame()
    centre = STAGE.centres()[3].astype(int).tolist()
    result = solve_image(cv2.circle(image, centre, 45, (255 * white,) * 3, cv2.FILLED))
    assert (result.doubtful, result.cause) == ((3,), None)


def test_the_command_gives_the_cause():
    cv2.imwrite("burnt.png", exposed(with_a_disc_hidden(STAGE.frame()), 12))
    done = run("solve", "burnt.png", "--json", "--no-image")
    assert (done.returncode, json.loads(done.stdout)["cause"]) == (3, "too_bright")


def a_game(capture, look="plain", rate=10):
    game = Playthrough(1, (640, 360), rate)
    game.capture = capture
    game.deal(DIGITS, look=LOOKS[look])
    return game


def grainy(image, seconds, grain):
    return exposed(image, 1, round(1000 * seconds), grain=grain)


def test_a_clock_too_grainy_for_any_one_frame_is_read_within_two_seconds():
    def small_and_grainy(image, seconds):
        return grainy(cv2.resize(image, (288, 162), interpolation=cv2.INTER_AREA), seconds, 52)

    game = Playthrough(8, (640, 360), 10)
    game.capture = small_and_grainy
    game.deal(DIGITS)
    game.wait(2)
    readings = [read_clock(frame) for frame in game.frames()]
    assert not any(reading and checked(reading).is_settled for reading in readings)
    assert score(follow_script(game, Follower()), game.events, game.rate).exact


def test_a_doubt_that_is_in_every_frame_does_not_grow_into_certainty():
    def half_hidden(image, seconds):
        x, y = game.stage.centres()[3].astype(int)
        cv2.rectangle(image, (x - 45, y - 35), (x + 12, y + 35), (150, 130, 190), cv2.FILLED)
        return grainy(image, seconds, 4)

    game, follower = a_game(half_hidden), Follower()
    game.wait(5)
    alone = np.median([read_clock(game.frame(n)).slots[3].confidence for n in range(0, 50, 10)])
    assert follow_script(game, follower) == []
    assert (follower.game.verdict.outcome, follower.game.verdict.doubtful) == (
        Outcome.IN_DOUBT,
        (3,),
    )
    assert 0.1 < alone < 0.9
    assert follower.game.verdict.reading.slots[3].confidence < 0.9


def test_a_lasting_doubt_in_a_live_view_names_its_cause():
    game = a_game(lambda image, seconds: exposed(with_a_disc_hidden(image, game.stage), 12))
    game.wait(1.5)
    follow_script(game, follower := Follower())
    assert doubt_notice(follower.game.verdict).count("too bright") == 1


@pytest.mark.parametrize("look", ["plain", "ghosts"])
@pytest.mark.parametrize(("first", "last"), [(2, 10), (12, 1)])
def test_a_game_is_followed_while_the_phone_meters_again(look, first, last):
    def metering(image, seconds):
        gain = np.exp(np.interp(seconds, (0.8, 2.2), np.log([first, last])))
        return exposed(image, gain, round(1000 * seconds))

    game = a_game(metering, look, rate=6)
    game.wait(0.7)
    for slot in ORDER[:4]:
        game.walk_to(slot, 0.3)
        game.clear(slot)
        game.wait(0.7)
    assert score(follow_script(game, Follower()), game.events, game.rate).exact


def turned_down(stops, start, step):
    """A phone that loses a stop at `start`, and another after each `step` seconds."""

    def capture(image, seconds):
        lost = np.clip((seconds - start) // step + 1, 0, stops)
        return exposed(image, 8 / 2**lost, round(1000 * seconds))

    return capture


def zoomed_in(image, seconds):
    zoom = min(0.5 + seconds, 1.0)
    moved = place(320, 180, zoom) @ place(-320, -180)
    return exposed(cv2.warpPerspective(image, moved, (640, 360)), 8, round(1000 * seconds))


@pytest.mark.parametrize(
    "capture",
    [
        pytest.param(turned_down(5, 0.1, 0.2), id="five stops while it is sought"),
        pytest.param(turned_down(5, 1, 0.2), id="five stops during a move"),
        pytest.param(turned_down(3, 1, 0.5), id="three stops over two moves"),
        pytest.param(zoomed_in, id="twice the zoom while it is sought"),
    ],
)
def test_a_game_is_followed_while_the_page_steers_the_camera(capture):
    game, follower = a_game(capture, rate=6), Follower()
    game.wait(1)
    for slot in ORDER[:2]:
        game.walk_to(slot, 0.3)
        game.clear(slot)
        game.wait(0.7)
    assert score(follow_script(game, follower), game.events, game.rate).exact
    assert not follower.stopped


def test_a_clock_that_is_legible_only_for_a_moment_before_the_first_move_is_followed_exactly():
    def in_focus_late(image, seconds):
        return image if seconds >= 1 else cv2.GaussianBlur(image, (0, 0), 6)

    game = a_game(in_focus_late)
    game.wait(1.5)
    for slot in ORDER[:2]:
        game.clear(slot)
        game.wait(0.7)
    assert score(follow_script(game, Follower()), game.events, game.rate).exact


@pytest.mark.slow
def test_a_filmed_clock_that_is_too_burnt_to_be_sure_of_is_joined_after_its_first_move():
    game = random_game(11_000_007, filmed=True)
    (dealt, first, *later), (joined, *seen) = game.events, follow_script(game, Follower())
    left = [None if slot == first["removed"] else each for slot, each in enumerate(dealt["digits"])]
    assert (joined["event"], joined["digits"]) == ("clock", left)
    assert score(seen, later, game.rate).exact


@pytest.mark.slow
def test_a_filmed_game_whose_hands_swing_in_the_move_after_a_missed_one_is_followed_exactly():
    assert rendered(11_000_018, filmed=True).exact


@needs_shared
@pytest.mark.slow
@pytest.mark.parametrize("name", ["dull", "mixed"])
def test_a_recomposed_game_is_followed_through_a_phone(name):
    assert filmed(SHARED_CLOCKS / "looks" / f"{name}.mp4").exact
