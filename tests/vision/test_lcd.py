"""The display reader, on pictures whose text is known."""

import json

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.calculator_cases import REAL_LINES
from samples import calculator
from samples.calculator import photograph, render
from samples.lettering import BLACK, put_text
from samples.paint import clouds
from support import SHARED, needs_shared
from tokivision.api.publish import result_of
from tokivision.api.results import Status
from tokivision.game.calculator import decide_display_text
from tokivision.text.audience import Audience
from tokivision.vision.geometry import place, project, turn
from tokivision.vision.lcd.font import CELLS, CHARACTERS, GLYPHS
from tokivision.vision.lcd.read import read_display
from tokivision.vision.picture import load

SCREEN = ("123456789h", "BBBBCAAAAh")


def read_lcd(image):
    return result_of(decide_display_text(image), Audience.COMMAND)


@needs_shared
def test_font_has_the_devices_hexadecimal_dots():
    font = {(name, glyph.tobytes()) for name, glyph in zip(CHARACTERS, GLYPHS > 0, strict=True)}
    for name, rows in json.loads((SHARED / "hp35s/glyphs.json").read_text("utf-8")).items():
        assert (name[0], (np.array([list(row) for row in rows]) == "#").tobytes()) in font


@needs_shared
@pytest.mark.parametrize("quarter_turns", range(4))
@pytest.mark.parametrize("name", REAL_LINES)
def test_real_photos_are_read_exactly_any_way_up(name, quarter_turns):
    image = np.rot90(load(SHARED / "hp35s/real" / name), quarter_turns).copy()
    result = read_lcd(image)
    assert result.lines == REAL_LINES[name]
    assert result.status is (Status.SOLVED if any(result.lines) else Status.NOT_FOUND)
    assert read_display(image)


@pytest.mark.parametrize("start", range(0, len(CHARACTERS), CELLS))
def test_every_character_is_read(start):
    lines = ("0123456789", CHARACTERS[start : start + CELLS])
    result = read_lcd(photograph(lines, start, "close"))
    assert (result.status, result.lines) == (Status.SOLVED, lines)


@settings(max_examples=12)
@given(st.floats(0, 2 * np.pi), st.floats(0.6, 1.3))
def test_cells_follow_the_picture_as_it_turns(angle, zoom):
    image = photograph(SCREEN, 1, "front")
    upright = read_display(image).lines[1][4].corners
    moved = place(500, 500, zoom) @ turn(angle) @ place(*-upright[0])
    display = read_display(cv2.warpPerspective(image, moved, (1000, 1000)))
    assert display.text == SCREEN
    gap = next(cell for cell in display.lines[1] if cell.character == "C")
    assert gap.corners == pytest.approx(project(moved, upright), abs=2)


def test_a_smudged_cell_is_marked_and_the_reading_is_unsure():
    result = read_lcd(photograph(("", "3.14#59"), 1, "front"))
    assert (result.status, result.lines) == (Status.UNSURE, ("", "3.14?59"))


@pytest.mark.parametrize("condition", ["front", "dim", "emulator"])
@pytest.mark.parametrize("line", ["3.14~59", "3.1415~", "3.~~159"])
def test_a_whited_out_cell_is_marked_and_is_not_a_space(line, condition):
    result = read_lcd(photograph(("", line), 1, condition))
    assert result.status is Status.UNSURE
    assert result.lines[1] == line.replace("~", "?")


def test_a_character_that_the_font_lacks_is_not_taken_for_its_nearest(monkeypatch):
    glyphs = GLYPHS.copy()
    glyphs[CHARACTERS.index("+"), -1] = 1  # This makes it a plus-or-minus sign.
    monkeypatch.setattr(calculator, "GLYPHS", glyphs)
    result = read_lcd(photograph(("", "3.14+0.01"), 1, "front"))
    assert (result.status, result.lines) == (Status.UNSURE, ("", "3.14?0.01"))


def test_cells_under_a_finger_are_not_spaces():
    image = photograph(("", "3.14159265"), 1, "front")
    covered = np.concatenate([cell.corners for cell in read_display(image).lines[1][4:6]])
    left, top, width, height = cv2.boundingRect(covered.astype(np.float32))
    image[top - 2 : top + 3 * height, left - 2 : left + width + 2] = (20, 25, 40)
    result = read_lcd(image)
    assert (result.status, result.lines[1]) == (Status.UNSURE, "3.14??9265")


def test_a_label_of_ordinary_print_does_not_outweigh_a_short_text():
    label = np.full((260, 900, 3), 20, np.uint8)
    label[40:220, 170:730] = 200
    for y in (100, 170):
        put_text(label, "SERIAL NO 2048-C", (450, y), 40, BLACK)
    assert read_display(np.vstack([photograph(("", "12"), 1, "front"), label])).text == ("", "12")


def test_a_character_beyond_a_window_that_glare_has_shortened_is_not_dropped():
    sample = render(0, "on-print")
    assert read_display(sample.image).text == sample.lines


@pytest.mark.parametrize(("seed", "condition"), [(1, "dusty"), (2, "dusty"), (0, "pale-case")])
def test_scratches_and_the_print_on_the_case_are_not_text(seed, condition):
    assert read_display(photograph(("", ""), seed, condition)).text == ("", "")


@pytest.mark.parametrize("shape", [(1, 1), (1, 900), (900, 1), (3, 5000), (200, 600)])
def test_flat_and_noisy_pictures_have_no_display(shape):
    noise = np.random.default_rng(0).integers(0, 256, (*shape, 3), np.uint8)
    for image in (noise, np.full_like(noise, 200), np.zeros_like(noise)):
        result = read_lcd(image)
        assert (result.status, result.lines) == (Status.NOT_FOUND, None)


def test_ordinary_print_is_not_a_display():
    page = np.full((400, 900, 3), 240, np.uint8)
    for row, line in enumerate(SCREEN):
        put_text(page, line, (450, 150 + 60 * row), 40, BLACK)
    assert read_display(page) is None


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("width", [640, 840], ids=["16:9", "21:9"])
@pytest.mark.parametrize("light", [40, 170], ids=["a dark scene", "a pale scene"])
def test_a_television_in_a_room_is_not_a_display(seed, width, light):
    rng = np.random.default_rng(seed)
    screen = (light * (0.8 + 0.3 * clouds(rng, width, 360, 12, 3))).astype(np.uint8)
    put_text(screen, "TEMPORAL RIFT", (200, 60), 18, (255, 255, 255))
    television = cv2.copyMakeBorder(screen, *[14] * 4, cv2.BORDER_CONSTANT, value=(8, 8, 8))
    moved = place(600, 450) @ turn(rng.uniform(-0.6, 0.6)) @ place(-width / 2, -180)
    room = cv2.warpPerspective(television, moved, (1200, 900), borderValue=(110, 105, 115))
    assert read_display(room) is None
