import os
import subprocess
import sys
from random import Random

import cv2
import numpy as np
import PIL.Image
import PIL.ImageDraw
import pytesseract
import pytest
from hypothesis import given
from hypothesis import strategies as st

from samples.diagram import CONDITIONS, draw, render, render_decoy
from samples.diagram_styles import STYLES
from samples.lettering import BLACK, put_text
from support import SHARED, needs_program, needs_shared
from tokivision import annotate, solve_digits, solve_image
from tokivision.errors import UnavailableError
from tokivision.game import picture as game_picture
from tokivision.vision import picture
from tokivision.vision.clock.reading import ClockReading, Ring, SlotReading, on_floor, slot_bearings
from tokivision.vision.diagram import numbers, tesseract
from tokivision.vision.diagram.glyphs import cut_glyph
from tokivision.vision.diagram.marks import Marks, find_marks, heights
from tokivision.vision.diagram.read import read_diagram
from tokivision.vision.diagram.rings import find_rings
from tokivision.vision.diagram.shapes import shape_allows
from tokivision.vision.doubts import Doubt, Kind

needs_tesseract = needs_program("tesseract")


def page(side=600):
    return np.full((side, side, 3), 255, np.uint8)


def places(count, radius=200):
    return 300 + on_floor(slot_bearings(count), radius)


def ring_of(texts, image=None, radius=200, height=30, circle=0):
    """A plain diagram in the built-in font, the same on every machine."""
    image = page() if image is None else image
    for text, place in zip(texts, places(len(texts), radius), strict=True):
        if circle:
            cv2.circle(image, place.round().astype(int), circle, BLACK, 2, cv2.LINE_AA)
        put_text(image, str(text), place, height, BLACK)
    return image


def glyph_of(text):
    sheet = PIL.Image.fromarray(page(200))
    PIL.ImageDraw.Draw(sheet).text((60, 60), text, BLACK, font_size=56)
    image = np.asarray(sheet)
    return cut_glyph(image, find_marks(image).boxes[0])


def trusted(reading):
    """The digits, if a caller would act on them."""
    return reading.digits if reading and not any(slot.doubt for slot in reading.slots) else None


@pytest.fixture
def tesseract_calls(monkeypatch):
    calls, real = [], pytesseract.image_to_data

    def counted(*arguments, **options):
        calls.append(os.environ.get("OMP_THREAD_LIMIT"))
        return real(*arguments, **options)

    monkeypatch.delenv("OMP_THREAD_LIMIT", raising=False)
    monkeypatch.setattr(pytesseract, "image_to_data", counted)
    return calls


@pytest.fixture
def without_tesseract(monkeypatch, tmp_path):
    for name in (tesseract.SETTING, "PROGRAMFILES", "LOCALAPPDATA"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("PATH", str(tmp_path))


@given(st.integers(4, 20), st.floats(0.88, 1.15), st.floats(150, 900))
def test_a_ring_of_marks_is_recovered(count, aspect, radius):
    centres = 1000 + on_floor(slot_bearings(count), radius) * (aspect, 1)
    marks = np.tile(centres, 2) + radius / 30 * np.array([-1, -2, 1, 2])
    assert find_rings(Marks(marks, np.ones(count, bool), marks))[0].members.tolist() == list(
        range(count)
    )


@needs_tesseract
@pytest.mark.parametrize(
    "condition",
    [pytest.param(each, marks=[pytest.mark.slow] * (each in STYLES)) for each in CONDITIONS],
)
def test_rendered_diagrams(condition):
    diagram = render(3, condition)
    reading = read_diagram(diagram.image)
    assert trusted(reading) == diagram.digits
    assert (reading.in_game, reading.hands) == (False, None)
    radius = np.ptp(diagram.centres[:, 1]) / 2
    assert np.abs(reading.ring.centres() - diagram.centres).max() < 0.08 * radius


@needs_tesseract
@needs_shared
def test_a_guides_diagram_with_side_labels():
    image = picture.load(SHARED / "clock/plain/diagram-221132.png")
    assert trusted(read_diagram(image)) == (2, 2, 1, 1, 3, 2)


@needs_tesseract
@needs_shared
def test_thickly_outlined_discs_with_small_digits():
    assert solve_image(SHARED / "clock/faults/outlined-discs.png").digits == (2, 2, 2, 2, 1)


@pytest.mark.parametrize("count", [5, 6, 9])
@pytest.mark.parametrize("shape", ["circle", "box"])
def test_the_two_edges_of_a_thick_outline_do_not_crowd_the_numbers_out(count, shape):
    image = ring_of("212212312"[:count], height=20)
    for centre in places(count).round().astype(int):
        if shape == "circle":
            cv2.circle(image, centre, 55, BLACK, 7)
        else:
            cv2.rectangle(image, centre - 40, centre + 40, BLACK, 7)
    rings = find_rings(find_marks(image))
    assert [len(ring.found) for ring in rings if ring.height < 30] == [count]


def test_the_arcs_of_faint_circles_are_no_marks():
    image = ring_of("2331213", height=20)
    for centre, grey in zip(places(7).round().astype(int), range(190, 224, 5), strict=True):
        cv2.circle(image, centre, 36, (grey,) * 3, 1, cv2.LINE_AA)
    assert sum(heights(find_marks(image).boxes) < 60) == 7


def test_a_photo_beside_the_diagram_does_not_crowd_it_out():
    image, centres = draw("22113", "beside-a-photo", Random(1))
    rings = [Ring(ring.to_image, len(ring.members)) for ring in find_rings(find_marks(image))]
    assert any(ring.count == 5 and np.abs(ring.centres() - centres).max() < 4 for ring in rings)


@needs_tesseract
def test_italic_ones_are_not_sevens():
    digits, image = (1, 2, 1, 3, 1, 2), page()
    for digit, (x, y) in zip(digits, places(6).round().astype(int), strict=True):
        tile = page(80)
        put_text(tile, str(digit), (40, 40), 34, BLACK)
        lean = np.array([[1, -0.25, 10], [0, 1, 0]])
        leaned = cv2.warpAffine(tile, lean, (80, 80), borderMode=cv2.BORDER_REPLICATE)
        image[y - 40 : y + 40, x - 40 : x + 40] = leaned
    assert trusted(read_diagram(image)) == digits


@needs_tesseract
def test_numbers_that_are_off_centre_in_tight_circles():
    image = ring_of("221132", height=40)
    for centre in places(6).round().astype(int):
        cv2.circle(image, centre - (6, 0), 36, BLACK, 2, cv2.LINE_AA)
    assert trusted(read_diagram(image)) == (2, 2, 1, 1, 3, 2)


@needs_tesseract
def test_labels_are_no_doubt_where_some_are_missing():
    image = ring_of("3 1 4526", ring_of("22113241", radius=170), radius=250)
    assert trusted(read_diagram(image)) == (2, 2, 1, 1, 3, 2, 4, 1)


@needs_tesseract
def test_a_diagram_wins_over_a_doubtful_clock_of_the_game(monkeypatch):
    slots = (SlotReading(None, 0, Doubt(Kind.COVERED)),) * 13
    misread = ClockReading(Ring(np.eye(3), 13), slots, hands=(0,))
    monkeypatch.setattr(game_picture, "read_clock", lambda *_, **__: misread)
    assert game_picture.read_any_clock(ring_of("221132")).digits == (2, 2, 1, 1, 3, 2)
    assert game_picture.read_any_clock(page()) is misread


@needs_tesseract
def test_our_own_diagram_is_read_back():
    digits = (2, 3, 5, 4, 2, 2, 4, 1, 3, 2)
    assert solve_image(annotate(solve_digits(digits), theme="light")).digits == digits


@needs_tesseract
def test_twenty_slots_take_one_single_threaded_run(tesseract_calls):
    digits = (*range(1, 11), 1, 1, 11, 7, 7, 10, 42, 8, 3, 3)
    assert trusted(read_diagram(ring_of(digits, radius=250, height=22))) == digits
    assert tesseract_calls == ["1"]


@needs_tesseract
def test_the_disc_radius_encloses_the_drawn_circle():
    reading = read_diagram(ring_of("12213", circle=50))
    assert 50 <= reading.ring.disc_radius * 200 <= 60


@needs_tesseract
def test_tight_circles_on_a_large_screen():
    screen = np.full((1080, 1920, 3), 255, np.uint8)
    screen[:600, :600] = ring_of("2332213", radius=90, height=16, circle=14)
    assert trusted(read_diagram(screen)) == (2, 3, 3, 2, 2, 1, 3)


@needs_tesseract
def test_shaded_paper():
    stripes = np.abs(np.arange(600) % 100 - 50) * 2.5 + 125
    paper = np.broadcast_to(stripes[:, None, None], (600, 600, 3)).astype(np.uint8, order="C")
    assert trusted(read_diagram(ring_of("221132", np.roll(paper, 25, 0)))) == (2, 2, 1, 1, 3, 2)


@needs_tesseract
def test_slot_numbers_are_not_taken_for_the_clock():
    image = ring_of("123456", ring_of("221132", radius=150, height=24), radius=240)
    assert trusted(read_diagram(image)) == (2, 2, 1, 1, 3, 2)


@needs_tesseract
def test_of_two_clocks_the_larger_is_read_and_two_alike_are_unsure():
    small = ring_of("12312", radius=120, height=34)
    result = solve_image(np.hstack([small, ring_of("221132")]))
    assert (result.status, result.digits) == ("solved", (2, 2, 1, 1, 3, 2))
    assert "another clock" in result.message
    result = solve_image(np.hstack([ring_of("221132"), ring_of("12312")]))
    assert (result.status, result.cause) == ("unsure", "several_clocks")


@needs_tesseract
def test_a_ring_of_numbers_round_another_is_a_doubt():
    reading = read_diagram(ring_of("313321", ring_of("221132", radius=150, height=24), radius=240))
    assert reading.slots[0].doubt.kind is Kind.SEVERAL_RINGS


@needs_tesseract
@pytest.mark.parametrize("odd", [" ", "S", "?", "0"])
def test_a_slot_without_a_number_is_a_doubt_and_is_not_dropped(odd):
    reading = read_diagram(ring_of(f"231{odd}4213"))
    assert [bool(slot.doubt) for slot in reading.slots] == [slot == 3 for slot in range(8)]


@needs_tesseract
def test_a_number_between_two_slots_is_a_doubt():
    image = ring_of("221132")
    put_text(image, "3", places(12)[3], 30, BLACK)
    assert Doubt(Kind.STRAY_NUMBER) in [slot.doubt for slot in read_diagram(image).slots]


@needs_tesseract
@pytest.mark.parametrize("seed", range(2))
def test_a_half_filled_table_is_not_trusted(seed):
    random, table = Random(seed), page()
    for cell in random.sample(range(49), 22):
        put_text(table, str(random.randint(1, 3)), 60 * np.array(divmod(cell, 7)) + 50, 25, BLACK)
    assert trusted(read_diagram(table)) is None


@needs_tesseract
def test_half_of_a_number_is_not_trusted():
    digits = (12, 2, 3, 1, 4, 2, 3, 1)
    image = ring_of(digits)
    assert trusted(read_diagram(image)) == digits
    cv2.line(image, (200, 100), (288, 100), BLACK, 3)
    reading = read_diagram(image)
    assert (reading.doubtful, reading.digits[1:]) == ((0,), digits[1:])


@needs_tesseract
def test_a_digit_that_touches_its_circle_is_not_left_out():
    digits = (2, 27, 3, 1, 4, 2, 3, 1)
    image = ring_of(digits, height=40)
    cv2.circle(image, places(8)[1].round().astype(int), 39, BLACK, 2, cv2.LINE_AA)
    reading = read_diagram(image)
    assert (reading.doubtful, reading.digits[2:]) == ((1,), digits[2:])


@needs_tesseract
@pytest.mark.parametrize("seed", range(13))
def test_rings_of_other_things(seed):
    assert read_diagram(render_decoy(seed).image) is None


@needs_tesseract
def test_letters_that_look_like_digits():
    assert trusted(read_diagram(draw("SZBSGZ", "light", Random(0))[0])) is None


@pytest.mark.parametrize(
    ("digit", "slip"),
    [(1, 7), (7, 1), (5, 6), (6, 5), (3, 8), (8, 3), (5, 3), (3, 5), (1, 11), (11, 1), (1, 4)],
)
def test_shape_rules_out_the_usual_slips(digit, slip):
    glyph = glyph_of(str(digit))
    assert shape_allows(glyph, digit)
    assert not shape_allows(glyph, slip)


def test_glyphs_that_look_alike_must_read_alike():
    ring = [numbers.GlyphText(glyph_of("2"), (vote,) * 3, str(vote)) for vote in (2, 2, 3)]
    assert {frozenset(numbers.judge(own, ring).doubt.guesses) for own in ring} == {
        frozenset((2, 3))
    }


def test_glyphs_that_look_different_must_read_differently():
    ring = [numbers.GlyphText(glyph_of(text), (2, 2, 2), "2") for text in "225"]
    assert [bool(numbers.judge(own, ring).doubt) for own in ring] == [False, False, True]


def test_a_dropped_or_split_line_does_not_shift_the_others(monkeypatch):
    words = {"top": [20, 180, 182], "height": [40, 40, 38], "text": ["4", "1", "2"]}
    monkeypatch.setattr(tesseract, "_run", lambda sheet: words)
    assert tesseract.read_lines([np.zeros((40, 30), np.float32)] * 3) == ["4", "", "12"]


@needs_shared
@pytest.mark.parametrize(
    "pattern", ["clock/none/*", "clock/real/*", "clock/recomposed/*-08.jpg", "hp35s/real/*"]
)
def test_photos_and_game_frames_need_no_tesseract(pattern, without_tesseract):
    paths = sorted(SHARED.glob(pattern))
    assert paths
    assert [path.name for path in paths if read_diagram(picture.load(path))] == []


def test_noise_text_tables_and_specks_need_no_tesseract(without_tesseract):
    random, text, table = np.random.default_rng(0), page(), page()
    for row in range(9):
        put_text(text, "move 2 to 1 or 3 if a 4 is left", (300, 60 * row + 50), 20, BLACK)
        for column in range(9):
            put_text(
                table, str(random.integers(1, 5)), (60 * column + 50, 60 * row + 50), 25, BLACK
            )
    noises = [
        random.integers(0, 256, (*size, 3), np.uint8) for size in [(1, 1), (2, 3000), (400, 400)]
    ]
    assert not any(read_diagram(image) for image in [text, table, page(), *noises])


def test_pytesseract_is_not_imported_for_other_pictures():
    program = (
        "import sys, numpy; from tokivision.vision.diagram.read import read_diagram;"
        "read_diagram(numpy.zeros((99, 99, 3), 'uint8')); sys.exit('pytesseract' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", program]).returncode == 0


def test_a_missing_program_is_explained(without_tesseract):
    with pytest.raises(UnavailableError, match=r"install.*tesseract.*TOKIVISION_TESSERACT"):
        read_diagram(ring_of("221132"))


@needs_tesseract
def test_the_setting_names_the_program_or_its_folder(monkeypatch):
    program = tesseract.find_program()
    monkeypatch.setenv("PATH", "")
    for setting in (program, f'"{program}"', os.path.dirname(program)):  # noqa: PTH120
        monkeypatch.setenv(tesseract.SETTING, setting)
        assert tesseract.find_program() == program


def test_a_wrong_setting_is_named(monkeypatch):
    monkeypatch.setenv(tesseract.SETTING, "nowhere")
    with pytest.raises(UnavailableError, match="TOKIVISION_TESSERACT is set to nowhere"):
        tesseract.find_program()


def test_windows_default_folder_is_searched(without_tesseract, monkeypatch, tmp_path):
    program = tmp_path / "Tesseract-OCR" / ("tesseract.exe" if os.name == "nt" else "tesseract")
    program.parent.mkdir()
    program.touch(0o755)
    monkeypatch.setenv("PROGRAMFILES", str(tmp_path))
    assert program.samefile(tesseract.find_program())


@needs_tesseract
def test_missing_language_data_is_one_line(monkeypatch, tmp_path):
    monkeypatch.setenv("TESSDATA_PREFIX", str(tmp_path))
    with pytest.raises(UnavailableError, match=r"^[^\n]*eng[^\n]*$"):
        read_diagram(ring_of("221132"))


@needs_tesseract
def test_blank_circles_between_the_numbers_are_slots_too():
    reading = read_diagram(ring_of(["2", "", "3", "", "2", "", "5", "", "3", ""], circle=34))
    assert (reading.ring.count, reading.doubtful) == (10, (1, 3, 5, 7, 9))
