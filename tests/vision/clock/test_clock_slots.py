"""What each slot shows, on a floor whose place is known."""

from dataclasses import replace
from functools import cache

import cv2
import numpy as np
import pytest

from benchmarks.clock_cases import PICTURES, REAL_DIGITS, REAL_FRAME
from samples import colours, conditions
from samples.clock import render
from samples.looks import BARE, LOOKS, Appearance, Look
from samples.stage import Stage
from support import needs_shared
from tokivision import solve_image
from tokivision.vision.clock.checks import checked
from tokivision.vision.clock.crop import Crop
from tokivision.vision.clock.reading import ClockReading, Ring, SlotReading, on_floor, slot_bearings
from tokivision.vision.clock.ring.fit import Fit
from tokivision.vision.clock.slots.light import measure_light
from tokivision.vision.clock.slots.read import read_ring
from tokivision.vision.doubts import Colours, Doubt, Kind
from tokivision.vision.geometry import project

DIGITS = (1, 5, 6, 2, 1, 3, 2, 3, 3, 4, 6, 1, 5)
GAME = (0, 12, 7, 4, 3, 1, 6)
MORE_LOOKS = {
    "shadows": Look(cleared=replace(BARE, shadow=0.5)),
    "dim and ghosts": Look(waiting=LOOKS["dim"].waiting, cleared=LOOKS["ghosts"].cleared),
}


@cache
def the_stage():
    return Stage(np.random.default_rng(7), DIGITS, (960, 540))


def moment_of(look="plain", played=GAME, standing_on=None):
    stage = the_stage()
    stage.look = (LOOKS | MORE_LOOKS)[look]
    return stage.moment(played, standing_on=standing_on)


def read(moment, spoil=lambda frame: frame):
    stage = the_stage()
    camera = stage.camera_at(moment)
    crop = Crop(spoil(stage.draw(moment)), camera)
    return checked(read_ring(crop, Fit(camera), len(DIGITS)).reading)


def under(condition):
    return lambda frame: condition(np.random.default_rng(3), frame)[0]


def with_slots(moment, appearances):
    slots = tuple(appearances.get(index, slot) for index, slot in enumerate(moment.slots))
    return replace(moment, slots=slots)


def left_after(played):
    return tuple(None if slot in played else digit for slot, digit in enumerate(DIGITS))


def outline(slot, radius):
    circle = on_floor(slot_bearings(len(DIGITS))[slot]) + on_floor(slot_bearings(32), radius)
    return project(the_stage().camera, circle).round().astype(np.int32)


@pytest.mark.parametrize("gains", [(0.34, 0.66, 1), (1, 0.5, 0.9), (1, 0.8, 0.45)])
def test_a_cast_is_taken_out_before_any_hue_is_judged(gains):
    reading = read(moment_of(played=()), lambda frame: cv2.transform(frame, np.diag(gains)))
    assert (reading.digits, reading.doubtful, reading.colours) == (DIGITS, (), Colours.TRUE)


def test_a_large_coloured_menu_is_no_cast():
    stage = the_stage()
    frame = stage.draw(moment_of(played=()))
    before = measure_light(Crop(frame, stage.camera), stage.camera).gains
    frame[:, :420] = (255, 120, 40)
    after = measure_light(Crop(frame, stage.camera), stage.camera).gains
    assert after == pytest.approx(before, abs=0.08)


@pytest.mark.parametrize("played", [(), GAME], ids=["new", "under way"])
@pytest.mark.parametrize(
    ("condition", "verdict"),
    [
        (colours.vivid, Colours.TRUE),
        (colours.swapped, Colours.SWAPPED),
        (colours.grey, Colours.USELESS),
    ],
)
def test_what_the_colours_are_worth_is_said_once(condition, verdict, played):
    reading = read(moment_of(played=played), under(condition))
    assert (reading.digits, reading.colours) == (left_after(played), verdict)
    assert reading.hands == ((4, 8) if played else None)
    assert Kind.WRONG_COLOUR not in {slot.doubt.kind for slot in reading.slots if slot.doubt}


@pytest.mark.parametrize("degrees", range(15, 360, 30))
def test_turned_hues_never_give_a_wrong_digit(degrees):
    turned = colours.hue_turn(degrees)
    reading = read(moment_of(played=()), lambda frame: cv2.transform(frame, turned))
    assert all(slot.doubt or slot.digit == d for slot, d in zip(reading.slots, DIGITS, strict=True))


@pytest.mark.parametrize(("degrees", "verdict"), [(-18, Colours.TRUE), (50, Colours.USELESS)])
def test_a_small_turn_of_the_hues_is_undone_and_a_large_one_is_not_trusted(degrees, verdict):
    turned = colours.hue_turn(degrees)
    assert read(moment_of(played=()), lambda frame: cv2.transform(frame, turned)).colours is verdict


def test_a_perfect_1_in_the_colour_of_a_4_is_doubted():
    def with_a_cyan_1(frame):
        disc = cv2.fillPoly(np.zeros(frame.shape[:2], np.uint8), [outline(4, 0.19)], (1,))
        return cv2.copyTo(cv2.transform(frame, colours.hue_turn(180)), disc, frame)

    reading = read(moment_of(played=()), with_a_cyan_1)
    assert (reading.doubtful, reading.slots[4].doubt) == ((4,), Doubt(Kind.WRONG_COLOUR, (1,)))


def test_a_5_that_a_spark_closes_is_not_taken_for_a_6():
    sample = render(8_001_303, "small")
    result = solve_image(sample.image)
    assert (result.digits, 7 in result.doubtful) == (sample.digits, True)


def test_a_2_that_overexposure_has_turned_yellow_is_read():
    sample = render(30_068, "sideways")
    result = solve_image(sample.image)
    assert (result.status, result.digits) == ("solved", sample.digits)


def test_the_orange_arcs_of_an_empty_rim_are_no_likely_2():
    sample = render(30_145, "midgame")
    result = solve_image(sample.image)
    assert result.digits[3] is None or result.slots[3].confidence <= 0.5


@pytest.mark.parametrize("moves", [1, 4, 6])
@pytest.mark.parametrize("look", LOOKS | MORE_LOOKS)
def test_every_look_is_worked_out_from_the_picture(look, moves):
    played = GAME[:moves]
    reading = read(moment_of(look, played, standing_on=played[-1] if moves == 4 else None))
    assert reading.digits == left_after(played)
    assert min(slot.confidence for slot in reading.slots) > 0.9


def test_cleared_discs_that_look_live_are_doubted():
    reading = read(with_slots(moment_of(), dict.fromkeys(GAME, Appearance())))
    assert reading.doubtful
    assert {slot for slot, each in enumerate(reading.slots) if each.cleared} <= set(GAME)


def test_a_1_with_no_rim_among_discs_that_have_one_is_doubted():
    moment = with_slots(moment_of(played=(12, 7)), {11: Appearance(rim=0)})
    assert read(moment).doubtful == (11,)


@pytest.mark.parametrize(("slot", "is_legal"), [(11, True), (9, False)])
def test_a_trace_is_believed_only_if_legal_moves_could_have_left_it(slot, is_legal):
    # M and then H were played. The 1 at L leads to M, and the 4 at J to neither.
    moment = moment_of("faded", (12, 7))
    reading = read(with_slots(moment, {slot: LOOKS["faded"].cleared}))
    assert reading.slots[slot].cleared == is_legal
    assert bool(reading.slots[slot].doubt) != is_legal


def test_no_trace_is_believed_while_the_hands_are_hidden():
    reading = read(replace(moment_of("faded", (12, 7)), hands=()))
    assert reading.doubtful == (7, 12)


@pytest.mark.parametrize("look", ["plain", "empty-rims", "ghosts"])
@pytest.mark.parametrize("brightness", [0, 0.6, 1, 1.4, 4])
def test_a_flat_cover_is_not_a_cleared_slot(look, brightness):
    def covered(frame):
        floor = np.median(frame[tuple(outline(6, 0.05).T[::-1])], axis=0)
        return cv2.fillPoly(frame, [outline(9, 0.24)], (floor * brightness).tolist())

    assert read(moment_of(look), covered).doubtful == (9,)


def test_a_panel_over_the_last_move_does_not_clear_its_neighbours():
    def panel(frame):
        corners = cv2.boundingRect(np.vstack([outline(slot, 0.3) for slot in (5, 6)]))
        return cv2.rectangle(frame, corners, (25, 22, 20), cv2.FILLED)

    assert 5 in read(moment_of(), panel).doubtful


def test_a_disc_that_the_edge_cuts_in_half_is_not_cleared():
    bottom = round(the_stage().centres()[6, 1]) + 5
    reading = read(moment_of("rimless", GAME[:2]), lambda frame: frame[:bottom])
    assert not reading.slots[6].cleared


def reading_of(slots, hands):
    known = [SlotReading(slot, 1) if not isinstance(slot, SlotReading) else slot for slot in slots]
    return ClockReading(Ring(np.eye(3), len(slots)), tuple(known), hands)


def test_a_weak_1_where_the_hands_spread_from_may_be_the_player():
    # Both A and D are midway between the hands, so D being cleared does not vouch for A.
    reading = checked(reading_of([SlotReading(1, 0.97), 2, 3, None, 1, 2], (1, 5)))
    assert reading.slots[0].doubt == Doubt(Kind.MAYBE_PLAYER, (1, None))


def test_a_weak_1_at_the_bottom_may_be_the_player_whose_move_sent_the_hands_back_to_a():
    reading = checked(reading_of([1, 2, 2, SlotReading(1, 0.97), 1, 3], (0,)))
    assert reading.slots[3].doubt == Doubt(Kind.MAYBE_PLAYER, (1, None))


def test_a_slot_is_cleared_on_the_word_of_the_hands_only_if_no_digit_is_likelier():
    hidden = SlotReading(None, 0.6, Doubt(Kind.AMBIGUOUS, (None, 1)))
    slot = checked(reading_of([hidden, 2, 1, 2, 1], (1, 4))).slots[0]
    assert (slot.cleared, slot.hidden) == (True, True)
    assert checked(reading_of([SlotReading(1, 0.97), 2, 1, 2, 1], (1, 4))).doubtful == (0,)


def test_an_arrow_that_passes_for_a_second_hand_clears_no_slot_of_a_new_clock():
    covered = SlotReading(None, 0.1, Doubt(Kind.COVERED))
    assert checked(reading_of([2, covered, 1, 2, 1], (0, 2))).doubtful == (1,)


@pytest.mark.parametrize("one", [SlotReading(1, 0.9999), SlotReading(1, 0.5, stated=True)])
def test_a_plain_or_stated_1_is_not_the_player(one):
    assert not checked(reading_of([one, 2, 3, None, 1, 2], (1, 5))).doubtful


def test_a_disc_that_is_one_of_two_digits_is_not_cleared_on_the_word_of_the_hands():
    unclear = SlotReading(2, 0.6, Doubt(Kind.AMBIGUOUS, (2, 1)))
    assert checked(reading_of([unclear, 2, 1, 2, 1], (1, 4))).doubtful == (0,)


@needs_shared
@pytest.mark.parametrize(
    "spoilers",
    [
        (colours.night_light,),
        (colours.filtered, conditions.small),
        (colours.vivid, conditions.soft),
        (colours.swapped, conditions.jpeg),
        (conditions.washed, conditions.soft),
        (colours.grey,),
    ],
    ids=lambda spoilers: " ".join(each.__name__ for each in spoilers),
)
def test_the_real_frame_in_any_colours(spoilers):
    image = cv2.imread(str(REAL_FRAME))
    for spoiler in spoilers:
        image = under(spoiler)(image)
    result = solve_image(image)
    assert (result.status, result.digits) == ("solved", REAL_DIGITS)


@needs_shared
@pytest.mark.parametrize(
    ("name", "slot", "digit"),
    [("faults/grey-cover-08", 7, 1), ("faults/grey-cover-10", 9, 5), ("looks/following-06", 3, 2)],
)
def test_a_hidden_disc_of_a_recomposed_frame_is_read_or_doubted(name, slot, digit):
    result = solve_image(PICTURES / f"{name}.jpg")
    assert slot in result.doubtful or result.digits[slot] == digit


def test_without_colour_a_5_that_is_shaped_like_a_6_is_read():
    sample = render(50577, "grey")
    result = solve_image(sample.image)
    assert (result.status, result.digits) == ("solved", sample.digits)
