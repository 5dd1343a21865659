"""Marks as data, and what the two painters make of them."""

import base64
import re
import subprocess
import sys
import unicodedata
from dataclasses import replace
from itertools import combinations, pairwise
from pathlib import Path
from xml.etree import ElementTree

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import tokivision
from support import SAMPLES, needs_japanese_font, run
from tokivision.commands import terminal
from tokivision.commands.output import Destination, PictureWriter
from tokivision.commands.watch.scene import marks_over
from tokivision.draw import lettering, raster, styles, svg
from tokivision.draw.annotation import annotation_of
from tokivision.draw.clock import guide_marks
from tokivision.draw.floor import DrawnFloor
from tokivision.draw.layout import drawing_of
from tokivision.draw.marks import Arrow, Drawing, Halo, Role, Tag
from tokivision.draw.palettes import DARK
from tokivision.draw.shapes import YELLOW
from tokivision.draw.stages import stage_pictures
from tokivision.game.clock import ClockOptions, decide_digits
from tokivision.game.frogs import decide_board
from tokivision.game.game import Game
from tokivision.game.reading import decide_reading
from tokivision.i18n import speaking
from tokivision.parse.styles import PictureOptions
from tokivision.solver.rules import Position
from tokivision.vision import picture
from tokivision.vision.clock.read import read_clock
from tokivision.vision.clock.reading import ClockReading, Ring, SlotReading
from tokivision.vision.clock.trace import Trace
from tokivision.vision.doubts import Doubt, Kind

CLOCKS = {5: (1, 2, 2, 2, 1), 13: (6, 2, 1, 2, 3, 5, 3, 1, 3, 4, 5, 5, 6)}
PICTURE = SAMPLES / "clocks" / "clean-10.jpg"
STILLS = "full", "steps", "diagram"
SIZE = 1280, 720
# The game's own camera.
CAMERA = np.array([[380, 0, 640], [0, 380, 300], [0, 0, 1]]) @ [
    [1, 0, 0],
    [0, 0.67, 0],
    [0, -0.27, 1],
]
SVG = "{http://www.w3.org/2000/svg}"


def scene(count, steps=0):
    verdict = Game.begin(Position(CLOCKS[count])).walk(steps).verdict
    return verdict, DrawnFloor(CAMERA.tolist(), count, 0.21)


def overlay(guide, floor, *, stepping):
    return Drawing(SIZE, guide_marks(guide, floor, SIZE, stepping=stepping))


def marks(drawing, kind):
    return [mark for mark in drawing.marks if isinstance(mark, kind)]


def nearest_slot(floor, point):
    return min(range(floor.count), key=lambda slot: abs(floor.centre(slot) - point))


def overlap(first, second):
    apart, reach = first.centre - second.centre, first.half_size + second.half_size
    return abs(apart.real) < reach.real and abs(apart.imag) < reach.imag


@pytest.mark.parametrize("count", CLOCKS)
def test_arrows_run_from_each_disc_to_the_next_and_none_fades(count):
    guide, floor = scene(count, 1)
    arrows = marks(overlay(guide, floor, stepping=False), Arrow)[::-1]
    ends = [tuple(nearest_slot(floor, arrow.curve[end]) for end in (0, -1)) for arrow in arrows]
    assert ends == list(pairwise((guide.previous, *guide.order)))
    assert [arrow.role for arrow in arrows[:2]] == [Role.NEXT, Role.STEP]
    for earlier, later in pairwise(arrows):
        assert earlier.width >= later.width
    assert arrows[-1].width > 0.6 * arrows[1].width
    assert {shape.opacity for arrow in arrows for shape in arrow.shapes(DARK)} == {1}
    # The head of one arrow and the tail of the next would look like one arrow with two heads.
    for earlier, later in pairwise(arrows):
        assert abs(earlier.curve[-1] - later.curve[0]) > 2 * later.width


def test_an_arrow_s_head_is_painted_at_its_end():
    arrow = Arrow(0, Role.NEXT, tuple(complex(x, 50) for x in range(20, 181, 10)), 8)
    painted = raster.paint(Drawing((200, 100), (arrow,)))
    thickness = (painted == YELLOW[::-1]).all(axis=-1).sum(axis=0)
    assert thickness[155] > 2 * thickness[45] > 0


@pytest.mark.parametrize("stepping", [False, True])
@pytest.mark.parametrize("count", CLOCKS)
def test_each_tag_stands_by_its_own_disc_with_its_step_and_letter(count, stepping):
    for steps in range(count):
        guide, floor = scene(count, steps)
        tags = marks(overlay(guide, floor, stepping=stepping), Tag)
        seen = {(nearest_slot(floor, tag.centre), tag.word, tag.label) for tag in tags}
        numbered = enumerate(guide.order, steps + 1)
        assert seen == {(slot, str(step), "ABCDEFGHIJKLM"[slot]) for step, slot in numbered}
        assert not any(overlap(*pair) for pair in combinations(tags, 2))


def test_while_stepping_the_next_disc_dominates():
    guide, floor = scene(13, 3)
    drawing = styles.overlay(guide, floor, SIZE)
    [arrow] = marks(drawing, Arrow)
    assert nearest_slot(floor, arrow.curve[0]) == guide.previous
    assert nearest_slot(floor, arrow.curve[-1]) == guide.order[0]
    hint, ring = marks(drawing, Halo)
    assert (ring.slot, hint.slot, ring.width > 4 * hint.width) == (*guide.order[:2], True)
    largest, second, *rest = sorted(marks(drawing, Tag), key=lambda tag: -tag.height)
    assert (largest.slot, second.slot) == guide.order[:2]
    assert {tag.role for tag in rest} == {Role.QUIET}


@pytest.mark.parametrize("zoom", [0.4, 1, 3])
@pytest.mark.parametrize("count", CLOCKS)
def test_no_digit_is_drawn_over(count, zoom):
    guide, floor = scene(count)
    floor, size = floor.moved(zoom), (round(1280 * zoom), round(720 * zoom))
    drawing = styles.full(guide, floor, size)
    painted = raster.paint(drawing, np.full((*size[::-1], 3), 99, np.uint8))
    for slot in range(count):
        for point in map(drawing.picture, floor.outline(slot, 0.55)):
            assert (painted[int(point.imag), int(point.real)] == 99).all()


@pytest.mark.parametrize("quarter_turns", [1, 2, 3])
def test_a_sideways_picture_is_drawn_upright(quarter_turns):
    guide, floor = scene(5)
    image = cv2.resize(cv2.imread(str(PICTURE)), SIZE)
    upright = raster.paint(styles.full(guide, floor, SIZE), image)
    for _ in range(quarter_turns):
        floor, image = floor.moved(1j, len(image)), cv2.rotate(image, cv2.ROTATE_90_CLOCKWISE)
    turned = raster.paint(styles.full(guide, floor, image.shape[1::-1]), image)
    assert turned.shape == upright.shape
    assert cv2.absdiff(turned, upright).mean() < 0.2


@given(st.sampled_from(list(CLOCKS)), st.floats(-300, 300), st.floats(-200, 200))
def test_tags_stay_inside_a_picture_that_may_not_grow(count, x, y):
    guide, floor = scene(count)
    floor = floor.moved(offset=complex(x, y))
    for tag in marks(styles.overlay(guide, floor, SIZE), Tag):
        first, last = tag.centre - tag.half_size, tag.centre + tag.half_size
        assert min(first.real, first.imag, SIZE[0] - last.real, SIZE[1] - last.imag) > -1e-6


def test_a_small_screen_s_drawings_keep_their_size_from_step_to_step():
    scenes = [scene(13, steps) for steps in range(14)]
    assert len({styles.close_up(*each, SIZE).size for each in scenes}) == 1
    assert len({styles.diagram(guide, stepping=True).size for guide, _ in scenes}) == 1


def test_a_slot_that_the_text_names_shows_its_letter():
    reading = ClockReading(Ring(CAMERA, 5), tuple(SlotReading(d, 1) for d in (None, None, 1, 1, 1)))
    doubted = reading.doubting(1, Doubt(Kind.COVERED))
    for each, words in ((doubted, {"B?"}), (reading, {"C", "E"})):
        drawing = styles.overlay(decide_reading(each), scene(5)[1], SIZE)
        assert {tag.word for tag in marks(drawing, Tag)} == words


def test_the_three_styles():
    image = cv2.imread(str(PICTURE))
    before = image.copy()
    full, steps, diagram = (tokivision.annotate(image, style=style) for style in STILLS)
    assert np.array_equal(image, before)
    assert (full.shape[0] > image.shape[0], steps.shape) == (True, image.shape)
    assert 0.02 < (steps != image).any(axis=-1).mean() < 0.2
    typed = tokivision.annotate(tokivision.solve_digits(tokivision.solve_image(image).digits))
    assert np.array_equal(diagram, typed)
    with pytest.raises(tokivision.BadInputError, match="full, steps, diagram or animated"):
        tokivision.annotate(image, style="fancy")


def test_a_picture_with_no_puzzle_is_annotated_with_nothing():
    blank = np.zeros((90, 160, 3), np.uint8)
    drawn = tokivision.annotate(blank)
    assert (drawn is not blank, np.array_equal(drawn, blank)) == (True, True)


@pytest.fixture
def no_fonts(monkeypatch):
    monkeypatch.setattr(lettering, "_font_for", lambda text: None)


def diagram_with(labels):
    return annotation_of(
        decide_digits(CLOCKS[5], ClockOptions(labels=labels)), None, PictureOptions()
    ).pixels


@needs_japanese_font
@pytest.mark.parametrize(("labels", "others"), [("あいうえお", "かきくけこ"), ("αβγδε", "бгджз")])
def test_labels_are_drawn_in_their_own_script(labels, others):
    assert lettering.font_notice(labels) is None
    assert not np.array_equal(diagram_with(labels), diagram_with("ABCDE"))
    # The boxes that stand for missing glyphs would all be alike.
    assert not np.array_equal(diagram_with(labels), diagram_with(labels[::-1]))
    assert not np.array_equal(diagram_with(labels), diagram_with(others))


@needs_japanese_font
def test_a_label_that_no_font_has_gives_way_to_letters_with_a_notice():
    labels = "あい\U00013000えお"
    assert np.array_equal(diagram_with(labels), diagram_with("ABCDE"))
    assert "A, B, C" in lettering.font_notice(labels)


@needs_japanese_font
@given(st.floats(-60, 120), st.floats(-30, 70))
def test_japanese_is_centred_and_may_run_off_the_picture(x, y):
    small, large = np.zeros((40, 60, 3), np.uint8), np.zeros((240, 460, 3), np.uint8)
    x, y = 2 * round(x / 2), 2 * round(y / 2)
    lettering.put_text(small, "時計", (x, y), 20, lettering.WHITE)
    lettering.put_text(large, "時計", (x + 200, y + 100), 20, lettering.WHITE)
    assert np.array_equal(small, large[100:140, 200:260])
    left, top, width, height = cv2.boundingRect(large[..., 0])
    assert (left + width / 2, top + height / 2) == pytest.approx((x + 200, y + 100), abs=2)


def test_a_font_is_found_where_its_name_is_stored_decomposed(monkeypatch):
    """macOS does so. Pillow's search compares names exactly, as this stand-in does."""
    name = next(name for name in lettering.SYSTEM_FONTS if "ヒラ" in name)
    stored = unicodedata.normalize("NFD", name)

    def truetype(sought, _size):
        if sought != stored:
            raise OSError("cannot open resource")
        return "the font"

    monkeypatch.setattr("PIL.ImageFont.truetype", truetype)
    assert (stored != name, lettering._system_font.__wrapped__(name)) == (True, "the font")


def test_with_no_font_a_picture_is_in_english_and_letters_and_says_so(no_fonts):
    with pytest.warns(UserWarning, match="フォント"):
        drawn = tokivision.annotate(PICTURE, labels="あいうえおかきくけこ", lang="ja")
    assert np.array_equal(drawn, tokivision.annotate(PICTURE))


def test_a_command_tells_of_a_missing_font_once(no_fonts, capsys):
    terminal.warn_once.cache_clear()
    writer = PictureWriter(Destination("out/"), PictureOptions(), [])
    verdict = decide_digits(CLOCKS[5], ClockOptions(labels="あいうえお"))
    for _ in range(2):
        writer.deliver(tokivision.solve_digits(CLOCKS[5]), verdict, None)
    said = capsys.readouterr().err
    assert (said.count("Wrote"), said.count("font is missing")) == (2, 1)


@pytest.mark.parametrize("shift", [0, -100j, 150j, 250j, 230, -230])
@pytest.mark.parametrize("steps", [0, 4])
def test_the_next_tag_is_the_largest_however_little_room_it_has(steps, shift):
    guide, floor = scene(13, steps)
    *others, first = marks(styles.steps(guide, floor.moved(offset=shift), SIZE), Tag)
    assert first.role is Role.NEXT
    assert first.height > max(tag.height for tag in others)


def test_a_step_cannot_be_taken_for_a_label_that_is_a_number():
    guide, floor = scene(13)
    numbered = replace(guide, labels=tuple(map(str, range(1, 14))))
    tags = marks(styles.steps(numbered, floor, SIZE), Tag)[::-1]
    assert [tag.word for tag in tags[:3] + tags[10:]] == [
        "1st",
        "2nd",
        "3rd",
        "11th",
        "12th",
        "13th",
    ]
    assert [(tag.note, tag.label) for tag in tags] == [("slot", str(n + 1)) for n in guide.order]


@pytest.fixture(scope="module")
def desktop():
    """A game's window, and a fine magenta pattern all over the rest."""
    game = cv2.imread(str(PICTURE))
    height, width = game.shape[:2]
    image = np.zeros((height + 600, width + 700, 3), np.uint8)
    image[np.arange(len(image)) % 16 < 8] = 255, 0, 255
    image[300:-300, 500:-200] = game
    return image


def pattern_share(image):
    return (np.abs(image - np.array([255, 0, 255])).max(axis=-1) < 30).mean()


@pytest.mark.parametrize("style", ["full", "steps"])
def test_crop_draws_on_the_clock_and_a_margin(desktop, style):
    assert pattern_share(tokivision.annotate(desktop, style=style, crop=False)) > 0.1
    cropped = tokivision.annotate(desktop, style=style, crop=True)
    assert pattern_share(cropped) < 0.002
    assert np.array_equal(cropped, tokivision.annotate(desktop, style=style))
    alone = tokivision.annotate(PICTURE, style=style, crop=True)
    assert alone.shape[1] == pytest.approx(cropped.shape[1], abs=8)


def test_an_svg_that_refers_to_a_whole_picture_shows_only_the_crop():
    guide = replace(scene(5)[0], reading=ClockReading(Ring(CAMERA, 5), (SlotReading(1, 1),) * 5))
    drawing = drawing_of(guide, (4000, 3000))
    _paper, image, mount, *_marks = ElementTree.fromstring(svg.paint(drawing, "a.png"))
    left, top, right, bottom = map(float, re.findall(r"[\d.]+", mount.get("d").split("Z")[1])[:4])
    shown = raster.paint(replace(drawing, marks=()), np.full((3000, 4000, 3), 255, np.uint8))
    assert (image.get("width"), mount.get("fill-rule")) == ("4000", "evenodd")
    assert cv2.boundingRect(np.uint8(shown[..., 0] == 255)) == (
        left,
        top,
        right - left,
        bottom - top,
    )


def test_a_cropped_svg_holds_only_the_crop(desktop):
    cv2.imwrite("desk.png", desktop)
    assert run("solve", "desk.png", "--out", "a.svg").returncode == 0
    held = ElementTree.parse("a.svg").getroot().find(f"{SVG}image").get("href").partition(",")[2]
    assert pattern_share(picture.load(base64.b64decode(held))) < 0.002


@pytest.mark.parametrize("found", [True, False])
def test_the_stages_show_nothing_legible_but_the_clock(desktop, found):
    image = desktop[:-300, :-200] if found else desktop[:300]
    read_clock(image, trace=(trace := Trace()))
    stages = dict(stage_pictures(image, trace))
    assert len(stages) == (4 if found else 1)
    assert all(pattern_share(stage) == 0 for stage in stages.values() if stage.ndim == 3)


@given(st.lists(st.text(min_size=1, max_size=6), min_size=5, max_size=5, unique=True))
def test_any_label_stays_text_in_svg(labels):
    verdict = decide_digits(CLOCKS[5], ClockOptions(labels=[*labels[:4], "<script>&あ"]))
    root = ElementTree.fromstring(svg.paint(drawing_of(verdict, None)).encode())
    assert {each.tag.removeprefix(SVG) for each in root.iter()} == {
        *("svg", "rect", "g", "polygon", "polyline", "text")
    }
    assert "<script>&あ" in [text.text for text in root.iter(f"{SVG}text")]


def test_the_next_frog_leaps_to_the_gap():
    drawing = drawing_of(decide_board("BB_BBAAAA"), None)
    [arrow], [tag] = marks(drawing, Arrow), marks(drawing, Tag)
    move = tokivision.solve_frogs("BB_BBAAAA").moves[0]
    assert (arrow.slot, tag.word) == (2, str(move))
    assert (arrow.curve[-1].real > arrow.curve[0].real) == (move < 3)


def test_marks_and_svg_need_only_the_standard_library():
    program = (
        "import sys; sys.modules.update(PIL=None, cv2=None, numpy=None);"
        "from tokivision.api import functions as api;"
        "from tokivision.draw import frogs, styles, svg;"
        "clock = styles.diagram(api.decide_digits('221132'), stepping=False);"
        "print(svg.paint(clock), svg.paint(frogs.diagram(api.decide_board('BB_AA'))))"
    )
    assert subprocess.check_output([sys.executable, "-c", program]).count(b"<svg") == 2


def test_out_writes_svg_that_holds_the_picture_and_its_labels():
    assert (
        run("solve", PICTURE, "--out", "a.SVG", "--labels", "あいうえおかきくけこ").returncode == 0
    )
    root = ElementTree.parse("a.SVG").getroot()
    assert root.find(f"{SVG}image").get("href").startswith("data:image/jpeg;base64,")
    assert "こ" in [text.text for text in root.iter(f"{SVG}text")]


@pytest.mark.parametrize("typed", [["solve", "221132"], ["frogs", "B" * 30 + "_" + "A" * 30]])
def test_typed_input_is_drawn_only_on_request(typed):
    run(*typed)
    assert not list(Path().iterdir())
    assert '"image": "d.png"' in run(*typed, "--out", "d.png", "--json").stdout
    assert cv2.imread("d.png").std() > 20


def test_a_live_guide_that_is_drawn_again_in_another_language_has_its_words():
    guide, ring, notes = scene(5)[0], Ring(CAMERA, 5), []
    for code in ("en", "ja"):
        with speaking(code):
            notes.append(marks(marks_over(guide, ring, SIZE, code), Tag)[-1].note)
    assert notes == ["st", "手目"]
