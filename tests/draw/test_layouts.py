"""Where the tags and the picture go, over sizes, views, styles and crops."""

import cmath
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tokivision.draw import layout, raster, styles
from tokivision.draw.floor import floor_of
from tokivision.draw.marks import Halo, Tag
from tokivision.draw.shapes import Shape, Text, box
from tokivision.game.clock import ClockOptions, decide_digits
from tokivision.game.frogs import decide_board
from tokivision.game.reading import decide_reading
from tokivision.game.verdicts import BoardInDoubt
from tokivision.parse.styles import PictureOptions, Style, Theme
from tokivision.vision.clock.reading import ClockReading, Ring, SlotReading
from tokivision.vision.doubts import Doubt, Kind
from tokivision.vision.geometry import place, turn

# The game's own camera, for a ring of radius 1 about the origin.
GAME = np.array([[1, 0, 0], [0, 0.67, 0], [0, -0.27, 1]])
TEN = (2, 3, 5, 4, 2, 2, 4, 1, 3, 2)


def reading_of(digits, view):
    return ClockReading(Ring(view, len(digits)), tuple(SlotReading(digit, 1) for digit in digits))


@st.composite
def winnable_digits(draw):
    order = draw(st.permutations(range(count := draw(st.integers(5, 13)))))
    steps = zip(order, [*order[1:], order[0]], strict=True)
    hops = {slot: min((slot - to) % count, (to - slot) % count) for slot, to in steps}
    return tuple(hops[slot] for slot in range(count))


@st.composite
def pictured_clocks(draw):
    """A verdict, and the size of a picture that holds its clock with any margins, or with none."""
    digits = draw(winnable_digits())
    lean = np.array([[1, 0, 0], [0, 1, 0], [draw(st.floats(-0.12, 0.12)), 0, 1]])
    mirror = np.diag([draw(st.sampled_from([1, -1])), 1, 1])
    angle = draw(st.floats(-0.3, 0.3)) + draw(st.integers(0, 3)) * cmath.pi / 2
    floor = draw(st.sampled_from([GAME, GAME, np.eye(3)]))
    radius = draw(st.floats(70, 1500))
    view = place(0, 0, radius) @ turn(angle) @ lean @ mirror @ floor
    edge = np.array(floor_of(Ring(view, len(digits))).around(1))
    left, top, right, bottom = (radius * draw(st.floats(0, 1.5)) ** 3 for _ in range(4))
    size = round(np.ptp(edge.real) + left + right), round(np.ptp(edge.imag) + top + bottom)
    reading = reading_of(digits, place(left - edge.real.min(), top - edge.imag.min()) @ view)
    labels = draw(st.sampled_from([None, None, "numbers", "あいうえおかきくけこさしす"]))
    start = decide_reading(reading, options=ClockOptions(labels=labels))
    if draw(st.integers(0, 9)) == 9:
        for slot in draw(st.sets(st.integers(0, len(digits) - 1), min_size=1)):
            reading = reading.doubting(slot, Doubt(Kind.COVERED))
    played = [start.labels[slot] for slot in start.order[: draw(st.integers(0, 3))]]
    return decide_reading(reading, options=ClockOptions(labels=labels, played=played)), size


def disc_centres(drawing, verdict):
    if drawing.picture:
        floor = floor_of(verdict.reading.ring)
        return [drawing.picture(floor.centre(slot)) for slot in range(floor.count)]
    discs = [mark for mark in drawing.marks if isinstance(mark, Shape) and mark.slot is not None]
    return [np.mean(disc.points) for disc in discs[: len(verdict.labels)]]


def step_tags(drawing, verdict):
    """The strip's own tags, for doubtful digits, come last."""
    tags = [mark for mark in drawing.marks if isinstance(mark, Tag)]
    return tags[: len(verdict.order or verdict.doubtful)]


@settings(max_examples=150)
@given(
    pictured_clocks(),
    st.sampled_from(Style),
    st.sampled_from([None, True, False]),
    st.sampled_from([None, "none"]),
)
def test_every_tag_is_inside_covers_no_other_and_is_nearest_its_disc(clock, style, crop, labels):
    (verdict, size), options = clock, PictureOptions(style, labels, crop=crop)
    frames = layout.frames_of(verdict, size, options) if style is Style.ANIMATED else []
    for done, drawing in enumerate(frames or [layout.drawing_of(verdict, size, options)]):
        tags, centres = step_tags(drawing, verdict), disc_centres(drawing, verdict)
        assert {tag.slot for tag in tags} == set((verdict.order or verdict.doubtful)[done:])
        for tag in tags:
            first, last = tag.centre - tag.half_size, tag.centre + tag.half_size
            beyond = complex(*drawing.size) - last
            assert min(first.real, first.imag, beyond.real, beyond.imag) > -1e-6
            assert np.abs(np.array(centres) - tag.centre).argmin() == tag.slot
        for one, other in combinations(tags, 2):
            apart, reach = one.centre - other.centre, one.half_size + other.half_size
            assert abs(apart.real) >= reach.real or abs(apart.imag) >= reach.imag


@given(pictured_clocks(), st.sampled_from([Style.FULL, Style.STEPS]))
def test_in_a_crop_every_tag_is_outside_the_ring(clock, style):
    verdict, size = clock
    drawing = layout.drawing_of(verdict, size, PictureOptions(style, crop=True))
    centres = disc_centres(drawing, verdict)
    hub = drawing.picture(floor_of(verdict.reading.ring).at(0))
    for tag in step_tags(drawing, verdict):
        assert abs(tag.centre - hub) > 0.9 * abs(centres[tag.slot] - hub)


@pytest.mark.parametrize("style", [Style.FULL, Style.STEPS])
@pytest.mark.parametrize("quarter_turns", [0, 1])
@pytest.mark.parametrize(
    ("width", "crop", "is_cropped"),
    [(900, None, False), (1000, None, True), (3000, False, False), (600, True, True)],
)
def test_a_clock_under_half_the_width_is_cropped(style, quarter_turns, width, crop, is_cropped):
    """Seen from above, this one is 484 pixels across."""
    size = (width, 2000)[:: -1 if quarter_turns else 1]
    view = place(size[0] / 2, size[1] / 2, 200) @ turn(quarter_turns * np.pi / 2)
    verdict = decide_reading(reading_of(TEN, view))
    picture = layout.drawing_of(verdict, size, PictureOptions(style, crop=crop)).picture
    left, top, right, bottom = picture.part or (0, 0, *size)
    assert max(right - left, bottom - top) < 750 if is_cropped else (right, bottom) == size


def test_a_disc_that_is_cut_off_keeps_its_tag_beside_it():
    reading = reading_of(TEN, place(900, 300, 300) @ GAME).doubting(3, Doubt(Kind.CUT_OFF))
    verdict = decide_reading(reading)
    drawing = layout.drawing_of(verdict, (960, 640), PictureOptions(Style.STEPS))
    [tag] = drawing.marks
    assert disc_centres(drawing, verdict)[3].real < tag.centre.real < drawing.size[0]


def words(drawing):
    shapes = (shape for mark in drawing.marks for shape in drawing.shapes_of(mark))
    return [shape.text for shape in shapes if isinstance(shape, Text)]


@pytest.mark.parametrize("style", [Style.FULL, Style.STEPS, Style.DIAGRAM])
def test_with_no_labels_only_the_steps_numbers_are_written(style):
    verdict = decide_reading(reading_of(TEN, place(480, 240, 280) @ GAME))
    drawing = layout.drawing_of(verdict, (960, 540), PictureOptions(style, "none"))
    digits = TEN if style is Style.DIAGRAM else ()
    assert sorted(map(int, words(drawing))) == sorted([*digits, *range(1, 11)])


def test_with_no_labels_a_doubt_and_a_condition_are_still_told():
    options = PictureOptions(labels="none")
    doubted = reading_of(TEN, place(480, 240, 280) @ GAME).doubting(2, Doubt(Kind.COVERED))
    assert "C?" in words(layout.drawing_of(decide_reading(doubted), (960, 540), options))
    no_hands = decide_digits("2 _ 1 3 4 3 5 2 1 4")
    assert no_hands.order and no_hands.winning_next
    assert "if a hand points there" in words(layout.drawing_of(no_hands, None, options))[-1]
    first, *rest = layout.frames_of(no_hands, None, options)
    assert "if a hand points there" in words(first)[-1]
    assert {(frame.size, words(frame)[-1]) for frame in rest} == {(first.size, "")}


def contrast(one, other):
    """As WCAG defines it: by brightness alone, so it holds in grey too."""
    linear = [((np.array(colour) / 255 + 0.055) / 1.055) ** 2.4 for colour in (one, other)]
    dark, light = sorted(each @ [0.2126, 0.7152, 0.0722] + 0.05 for each in linear)
    return light / dark


@pytest.mark.parametrize("theme", Theme)
def test_a_diagram_can_be_read_in_grey(theme):
    drawing = layout.drawing_of(decide_digits(TEN), None, PictureOptions(theme=theme))
    palette = drawing.palette
    assert (raster.paint(drawing)[0, 0] == 255).all() == (theme is Theme.LIGHT)
    assert min(contrast(digit, palette.disc) for digit in palette.digits) > 4
    assert min(contrast(ink, palette.paper) for ink in (palette.ink, palette.faint)) > 7


def test_a_theme_changes_the_strip_and_not_the_marks_on_the_picture():
    verdict = decide_reading(reading_of(TEN, place(640, 320, 280) @ GAME))
    grey = np.full((720, 1280, 3), 99, np.uint8)
    dark, light = (
        raster.paint(layout.drawing_of(verdict, (1280, 720), PictureOptions(theme=theme)), grey)
        for theme in (Theme.DARK, Theme.LIGHT)
    )
    assert np.array_equal(dark[:719], light[:719])
    assert (np.median(dark[720:]) < 30, np.median(light[720:])) == (True, 255)


@given(winnable_digits())
def test_the_small_ring_numbers_every_step(digits):
    verdict = decide_digits(digits)
    tags = step_tags(styles.small_ring(verdict, 200), verdict)
    assert [(tag.slot, tag.word) for tag in reversed(tags)] == [
        (slot, str(step)) for step, slot in enumerate(verdict.order, 1)
    ]


def test_a_hint_does_not_pass_for_every_move():
    drawing = layout.drawing_of(decide_board("B_A", hint=True), None)
    assert words(drawing) == ["Move the frog in cell 1", "B", "1", "2", "A", "3"]


def test_a_doubtful_board_is_drawn_on_its_photo_with_the_cell_to_check():
    cells = tuple(box(complex(900 + 20 * cell, 500), 8 + 15j) for cell in range(9))
    drawing = layout.drawing_of(BoardInDoubt("BB?B_AAAA", (3,), cells=cells), (2000, 1500))
    [halo] = [mark for mark in drawing.marks if isinstance(mark, Halo)]
    assert np.mean(halo.outline) == pytest.approx(drawing.picture(940 + 500j))
    assert drawing.picture.part[2] - drawing.picture.part[0] < 400
    assert "?" in words(drawing)
