"""What a Japanese player reads has no English, and what a script reads has no Japanese."""

import json
import re
from dataclasses import replace

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import tokivision
from support import SAMPLES, run
from tokivision.api.publish import result_of
from tokivision.commands import terminal
from tokivision.game.reading import decide_reading
from tokivision.game.verdicts import BoardInDoubt, DisplayText, NoBoard, NoClock, Shown
from tokivision.i18n import speaking
from tokivision.text.audience import Audience
from tokivision.vision.clock.read import read_clock
from tokivision.vision.doubts import Doubt, Kind
from watching import stills

PHOTO = SAMPLES / "lcd" / "front.jpg"
# Commands, flags, Python's names, files and the calculator's own words.
NOT_PROSE = re.compile(
    r"`.*?`|--[a-z-]+|\S+\.(avi|png|jpg)|solve_\w+|\w+=\S*|None"
    r"|MJPG|HP 35s|CLEAR|\b[ABC_?]+h?\b",
    re.ASCII,
)


def english_in(text):
    return re.findall("[A-Za-z]{2,}", NOT_PROSE.sub("", text))


def assert_alike(call):
    """`call` takes a language, and gives a result."""
    japanese = call("ja")
    assert japanese.to_dict() == call("en").to_dict()
    assert (
        english_in(" ".join([japanese.message, *(vars(japanese).get("explanation") or ())])) == []
    )


@given(st.lists(st.sampled_from([None, 1, 1, 2, 2, 3, 3, 4]), min_size=2, max_size=9))
def test_any_typed_clock(digits):
    assert_alike(
        lambda lang: tokivision.solve_digits(digits, all_orders=True, explain=True, lang=lang)
    )


@pytest.mark.parametrize("audience", Audience)
def test_every_doubt_and_every_picture_with_no_answer(audience):
    def said(verdict, lang):
        with speaking(lang):
            return result_of(verdict, audience, "a.png")

    reading = read_clock(stills()["new"])
    of_a_slot = set(Kind) - {Kind.TOO_BRIGHT, Kind.TOO_SMALL, Kind.BLURRED, Kind.SEVERAL_CLOCKS}
    doubtful = [reading.doubting(1, Doubt(kind, (2, None))) for kind in of_a_slot]
    doubtful += [replace(doubtful[0], flaw=kind) for kind in set(Kind) - of_a_slot]
    doubtful += [replace(reading, rival_counts=(12,)), replace(reading, top_in_doubt=True)]
    verdicts = [
        *map(decide_reading, doubtful),
        *(NoBoard(shown, ("1", "2")) for shown in Shown if shown is not Shown.A_CLOCK),
        *(BoardInDoubt("BB?B_AAAA", (3,)), BoardInDoubt("B_A", rival="A_B"), BoardInDoubt("B_A")),
        *(NoClock(), DisplayText(None), DisplayText(("1?", ""), sure=False)),
    ]
    for verdict in verdicts:
        assert_alike(lambda lang, verdict=verdict: said(verdict, lang))
        way = "Something wrong?" if audience is Audience.PAGE else "tokivision report"
        assert way in said(verdict, "en").message


def test_slots_that_nothing_points_at_are_all_named_and_not_offered_as_a_choice():
    said = tokivision.solve_digits("1 1 3 2 2 3", explain=True, lang="ja")
    assert said.explanation[0].startswith("D、Eへは")
    assert said.to_dict()["explanation"][0].startswith("Nothing points at D or E,")


def test_the_calculator_in_python():
    assert_alike(lambda lang: tokivision.solve_frogs("BB_AA", hint=True, lang=lang))
    assert_alike(lambda lang: tokivision.solve_frogs_photo(PHOTO, lang=lang))
    assert tokivision.read_lcd(PHOTO, lang="ja").to_dict() == json.loads(
        run("lcd", PHOTO, "--json").stdout
    )


@pytest.mark.parametrize("typed", ["", "7", "2 0 1", "2 ? 1", "1 - 2 - 1", "123 456", "1 " * 201])
def test_an_error_in_python(typed):
    def refusal(lang):
        with pytest.raises(tokivision.BadInputError) as caught:
            tokivision.solve_digits(typed, lang=lang)
        return tokivision.ClockResult.from_error(caught.value)

    assert_alike(refusal)


def test_an_unknown_language_is_refused():
    with pytest.raises(tokivision.BadInputError, match="ja, not 'xx'"):
        tokivision.solve_digits("221132", lang="xx")
    assert run("solve", "221132", "--lang", "xx").returncode == 2


def test_a_command_keeps_its_first_two_lines_and_its_json():
    done = run("solve", "221132", "--all", "--explain", env={"LANGUAGE": "ja_JP.UTF-8"})
    assert done.stdout.startswith("Found\nA E B F D C\n")
    assert english_in(done.stdout) == ["Found"]
    failed, plain = (run("solve", "gone.png", "--json", "--lang", lang) for lang in ("ja", "en"))
    assert failed.stdout == plain.stdout
    assert failed.stderr == "gone.png：ファイルまたはフォルダーがありません。\n"


def test_a_game_of_leapfrogs():
    done = run("play", "B_A", "--lang", "ja", stdin="u 9 h 1 u 1 3 2")
    assert ("CLEAR !" in done.stdout, english_in(done.stdout)) == (True, [])


@pytest.mark.slow
def test_watching_with_labels_ends_with_a_line_for_each_clock():
    video = cv2.VideoWriter("game.avi", cv2.VideoWriter.fourcc(*"MJPG"), 5, (640, 360))
    for name in np.repeat(["new", "moved", "none", "new"], 5):
        video.write(stills()[name])
    video.release()
    done = run("watch", "game.avi", "--no-window", "--lang", "ja", "--labels", "あいうえおか")
    assert english_in(done.stdout + done.stderr) == []
    assert done.stdout.splitlines()[1].endswith("続きは い か え う。")
    first, second = done.stderr.splitlines()[-2:]
    assert re.fullmatch("時計1：2 2 1 1 3 2、[12]秒で中断。", first)
    assert re.fullmatch("時計2：2 2 1 1 3 2、[01]秒の時点で未クリア。", second)


@pytest.mark.parametrize(
    ("variables", "language"),
    [
        ({"LANG": "ja_JP.UTF-8"}, "ja"),
        ({"LANG": "ja_JP.UTF-8", "LC_ALL": "C"}, "en"),
        ({"LANG": "en_US.UTF-8", "LANGUAGE": "xx:ja:en"}, "ja"),
        ({"LANGUAGE": "ja", "LC_ALL": "C"}, "en"),
        ({"LANGUAGE": "ja", "LANG": "POSIX"}, "en"),
        ({"LANGUAGE": "ja", "LANG": "C", "LC_MESSAGES": "en_GB"}, "ja"),
    ],
)
def test_the_system_s_language(monkeypatch, variables, language):
    for name in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"):
        monkeypatch.setenv(name, variables.get(name, ""))
    assert terminal.system_language() == language
