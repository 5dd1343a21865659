"""The page against phone.js: a camera with a life of its own, speech and the wake lock."""

import json
import re
from functools import cache
from itertools import pairwise, takewhile

import cv2
import numpy as np
import pytest
from playwright.sync_api import expect

import tokivision
from benchmarks.chromium import as_base64, stand_in
from browsing import (
    button,
    enter,
    expect_order,
    expect_step,
    let_the_camera_run,
    saved_report,
    switch,
    tab,
)
from samples import clock
from samples.phone import Phone
from support import needs_program
from tokivision.i18n import catalogue
from watching import stills

pytestmark = [pytest.mark.slow, needs_program("chromium")]

ANDROID = ("exposureMode", "exposureCompensation", "focusMode", "zoom")
IPHONE = ("zoom",)
USUAL = {"width": 1280, "height": 720}
ALL_WORDS = """() => {
    const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
    const words = [...document.querySelectorAll("*")].flatMap((each) =>
        ["aria-label", "placeholder", "alt"].map((name) => each.getAttribute(name)));
    while (texts.nextNode()) words.push(texts.currentNode.data);
    return words.join(" ");
}"""
# Timers fire in order, so the camera's own shorter one has had its turns, however slow the machine.
FRAMES_TAKEN_MEANWHILE = """async () => {
    const { toBlob } = HTMLCanvasElement.prototype;
    let taken = 0;
    HTMLCanvasElement.prototype.toBlob = function (...given) {
        taken++;
        return toBlob.apply(this, given);
    };
    for (let turn = 0; turn < 3; turn++) await new Promise((resolve) => setTimeout(resolve, 300));
    return taken;
}"""
SAMPLE = clock.render(3, "clean", 10)
ORDER = tokivision.solve_digits(SAMPLE.digits).labels


@cache
def close_up(gain=1):
    view = cv2.resize(SAMPLE.image, (960, 540), interpolation=cv2.INTER_AREA)
    rng = np.random.default_rng(0)
    return view if gain == 1 else Phone.random(rng).exposed(rng, view, gain)


def from_the_sofa(left):
    """The television is 640 pixels wide, in a view of 2,560."""
    room = np.full((1440, 2560, 3), 20, np.uint8)
    room[540:900, left : left + 640] = cv2.resize(
        SAMPLE.image, (640, 360), None, 0, 0, cv2.INTER_AREA
    )
    return room


@pytest.fixture(scope="module")
def phone(browser, address):
    return lambda views=None, offers=(), **options: tab(
        browser, address, script=stand_in(views or [close_up()], offers), **options
    )


def aim(page):
    button(page, "Use the camera").click()
    expect_order(page, ORDER)
    expect(page.locator("#sight")).to_have_text("Following")


def applied_once_settled(page, name):
    """Each value that the control was given. It must then be left alone."""
    before = None
    while before != (before := page.evaluate("phone.applied.length")):
        assert before < 20, "It hunts."
        let_the_camera_run(page, 1500)
    values = [each[name] for each in page.evaluate("phone.applied") if name in each]
    return [value for value, last in zip(values, [None, *values], strict=False) if value != last]


def test_a_view_32_times_too_bright_is_turned_down_and_left_there(phone):
    with phone([close_up(2**stops) for stops in range(5, -1, -1)], ANDROID) as page:
        aim(page)
        stops = applied_once_settled(page, "exposureCompensation")
        assert all(later < earlier for earlier, later in pairwise([0, *stops]))
        assert stops[-1] <= -3
        assert page.evaluate("phone.settings.focusMode") == "continuous"
        # Nothing else that the page has set brightens the picture again.
        assert page.evaluate("phone.stops") == stops[-1]
        expect_step(page, 1)


def test_with_no_exposure_control_it_says_what_to_do(phone):
    with phone([close_up(400)], IPHONE) as page:
        button(page, "Use the camera").click()
        expect(page.locator("#words")).to_contain_text("Too bright: turn a light on, or step back")


def test_a_small_clock_is_zoomed_to_and_the_zoom_settles(phone):
    with phone([from_the_sofa(960)], IPHONE) as page:
        aim(page)
        zooms = applied_once_settled(page, "zoom")
        assert zooms == sorted(zooms)
        span = max(np.ptp(SAMPLE.centres, axis=0) / SAMPLE.image.shape[1::-1]) / 4
        assert 0.28 < span * zooms[-1] < 0.6
        expect(page.locator("#sight")).to_have_text("Following")
        expect_step(page, 1)


def test_with_no_zoom_a_part_of_a_finer_video_is_sent(phone):
    with phone([from_the_sofa(1700)]) as page:
        aim(page)
        assert applied_once_settled(page, "width") == [2560]
        expect(page.locator("#marks svg")).to_have_attribute("viewBox", "0 0 2560 1440")
        with page.expect_request("**/page/live?*x=*") as sent:
            pass
        assert "x=1280" in sent.value.url
        mark = page.evaluate(
            """() => {
                const box = document.querySelector('#marks .patch[data-slot="0"]').getBBox();
                return [box.x + box.width / 2, box.y + box.height / 2];
            }"""
        )
        top = SAMPLE.centres[0] * 640 / SAMPLE.image.shape[1] + (1700, 540)
        assert np.allclose(mark, top, atol=6)
        expect_step(page, 1)


def test_the_controls_outlast_a_change_of_size(phone):
    # The television is too near the edge for a second step of zoom, and starts too bright.
    room = from_the_sofa(1440)
    with phone([cv2.multiply(room, (4, 4, 4, 0)), cv2.add(room, room), room], ANDROID) as page:
        aim(page)
        assert applied_once_settled(page, "width") == [2560]
        applied, settings = page.evaluate("[phone.applied, phone.settings]")
        before = {}
        for each in takewhile(lambda each: "width" not in each, applied):
            before |= each
        assert before["zoom"] > 1
        assert settings["zoom"] == before["zoom"]
        assert settings["exposureCompensation"] <= before["exposureCompensation"] < 0
        assert settings["focusMode"] == "continuous"


@pytest.mark.parametrize(
    "mishap",
    [
        "phone.track.stop()",
        "phone.frozen = true",
        "Object.defineProperty(phone.track, 'muted', { value: true })",
    ],
)
def test_a_camera_that_another_app_took_comes_back_and_the_answer_stays(phone, mishap):
    with phone() as page:
        aim(page)
        page.evaluate(f"phone.taken = true; {mishap}; 0")
        expect(page.locator("#sight")).to_have_text("The camera has stopped")
        button(page, "Read again").click()
        button(page, "Next").click()
        expect_step(page, 2)
        page.evaluate("phone.taken = false")
        expect(page.locator("#sight")).to_have_text("Following")
        expect_step(page, 1)


def test_a_paused_video_plays_on_and_a_refused_camera_waits_for_a_tap(phone):
    with phone() as page:
        aim(page)
        page.evaluate("document.getElementById('video').pause()")
        expect(page.locator("#video")).to_have_js_property("paused", False)
        page.evaluate("phone.refusals = ['NotAllowedError']; phone.track.stop()")
        expect(page.locator("#sight")).to_have_text("The camera has stopped")
        page.wait_for_function("() => !phone.refusals.length")
        let_the_camera_run(page, 2500)
        assert page.evaluate("phone.asked.length") == 2
        button(page, "Start the camera").click()
        expect(page.locator("#sight")).to_have_text("Following")
        expect(button(page, "Start the camera")).to_be_hidden()


def test_a_screen_that_is_no_longer_shared_says_so_and_is_shared_again(phone):
    with phone(screen="desktop") as page:
        button(page, "Share a screen").click()
        expect_order(page, ORDER)
        page.evaluate("phone.track.stop()")
        expect(page.locator("#sight")).to_have_text("Sharing has stopped")
        button(page, "Share a screen").click()
        expect(page.locator("#sight")).to_have_text("Following")
        expect_step(page, 1)


def test_a_report_is_shared_or_else_saved(phone):
    with phone() as page:
        saved = []
        page.on("download", lambda download: saved.append(download.suggested_filename))
        aim(page)
        button(page, "Something wrong?").click()
        # Safari shares a zip, and the player may then cancel.
        for sheets, cancels in enumerate(("false", "true"), 1):
            page.evaluate(f"phone.sharesAnything = true; phone.cancelsShare = {cancels}")
            button(page, "Share").click()
            page.wait_for_function(f"() => phone.sheets === {sheets}")
        page.evaluate("phone.sharesAnything = false")
        with page.expect_download():
            button(page, "Share").click()
        expect(page.locator("#report-notes")).to_contain_text("so it has been saved")
        assert saved == ["tokivision-report.zip"]


def test_a_lens_is_tried_twice_is_remembered_and_falls_back(phone):
    with phone() as page:
        aim(page)
        page.evaluate("phone.refusals = ['NotReadableError']")
        page.select_option("#devices", "wide")
        page.wait_for_function("() => localStorage['tokivision 1 lens']")
        button(page, "New").click()
        aim(page)
        page.evaluate("phone.refusals = ['NotReadableError', 'NotReadableError']")
        page.select_option("#devices", "back")
        expect(page.get_by_role("alert")).to_contain_text("the last one is back")
        expect(page.locator("#devices")).to_have_value("wide")
        assert page.evaluate("phone.opened") == ["back", "wide", "wide", "wide"]

        page.evaluate("""localStorage['tokivision 1 lens'] = '"unplugged"'""")
        page.goto(page.url + "?again")
        aim(page)


def test_a_camera_granted_after_the_player_has_left_is_let_go(phone):
    with phone() as page:
        page.evaluate("phone.delay = 1000")
        button(page, "Use the camera").click()
        assert page.evaluate("phone.locks") == 1
        button(page, "New").click()
        page.wait_for_function("() => phone.track?.readyState === 'ended'")
        assert page.evaluate("phone.locks") == 0


def test_speech_and_the_wake_lock_are_asked_for_in_each_tap_until_they_are_held(phone):
    with phone() as page:
        page.evaluate("phone.delay = 1500; phone.savesBattery = true")
        button(page, "Use the camera").click()
        page.evaluate("phone.savesBattery = false")
        assert page.evaluate("phone.locks") == 0
        switch(page, "Speak each step").click()
        page.wait_for_function("() => phone.said.length")
        # Where every voice is the default, the browser is left to choose.
        assert page.evaluate("[phone.locks, phone.voice]") == [1, ["en", None]]


def show(page, image):
    page.evaluate("(jpeg) => phone.show([jpeg])", as_base64(image))


def wait_to_hear(page, words):
    page.wait_for_function("(words) => phone.said.at(-1)?.includes(words)", arg=words)


@pytest.mark.parametrize(
    ("locale", "new", "lost", "cleared", "second"),
    [
        ("en-GB", "New clock.", "Lost sight of it.", "Cleared!", "Clock 2"),
        ("ja-JP", *map(catalogue("ja").get, ("New clock.", "Lost sight of it.", "Cleared!")), "2"),
    ],
    ids=["en", "ja"],
)
def test_a_rift_is_told_aloud_in_the_browsers_language(phone, locale, new, lost, cleared, second):
    shown = []
    with phone([stills()["new"]], locale=locale) as page:
        page.click("#use-camera")
        page.click("#speak")
        wait_to_hear(page, new)
        for image, heard in ((stills()["moved"], "3"), (stills()["none"], lost)):
            show(page, image)
            wait_to_hear(page, heard)
            shown.append(page.evaluate(ALL_WORDS))
        page.locator("#order button").last.click()
        page.click("#next")
        wait_to_hear(page, cleared)
        show(page, close_up())
        wait_to_hear(page, new)
        expect(page.locator("#clock-title")).to_contain_text(second)
        said = page.evaluate("phone.said")
        assert sum(new in words for words in said) == 2
        assert page.evaluate("phone.voice[0]") == locale[:2]
        if locale == "ja-JP":
            words = set(re.findall("[A-Za-z]{2,}", " ".join([*shown, *said])))
            names = {"toki", "vision", "XIII", "QR", "English"}
            assert words == {*names, "BBBB", "AAAA", "back", "wide"}


def test_a_clock_that_comes_and_goes_is_said_to_be_lost_once_a_step(phone):
    with phone() as page:
        aim(page)
        page.click("#speak")
        for _ in range(2):
            show(page, close_up() * 0)
            expect(page.locator("#sight")).to_contain_text("Out of sight")
            let_the_camera_run(page, 900)
            show(page, close_up())
            expect(page.locator("#sight")).to_have_text("Following")
        assert page.evaluate("phone.said")[1:] == ["Lost sight of it."]


def test_the_language_can_be_switched_in_mid_game(phone):
    with phone() as page:
        enter(page, "2354224132")
        button(page, "Next").click()
        expect_step(page, 2)
        button(page, "New").click()
        page.select_option("#language", "ja")
        button(page, "前回の続き").click()
        expect(page.locator("#step-count")).to_have_text(re.compile("^[^a-z]*2[^a-z]*$"))
        expect(page.locator("html")).to_have_attribute("lang", "ja")


def test_a_disc_is_shown_as_soon_as_it_is_sure(phone):
    covered, centre = close_up().copy(), SAMPLE.centres[2] * 960 / SAMPLE.image.shape[1]
    cv2.circle(covered, centre.astype(int).tolist(), 32, (200, 200, 200), cv2.FILLED)
    with phone([covered]) as page:
        button(page, "Use the camera").click()
        others = [str(digit) for slot, digit in enumerate(SAMPLE.digits) if slot != 2]
        expect(page.locator("#marks .tag.quiet")).to_have_text(others)


def test_a_page_that_opens_with_speak_on_asks_for_a_tap(phone):
    with phone() as page:
        enter(page, "2354224132")
        button(page, "Next").click()
        expect_step(page, 2)
        switch(page, "Speak each step").click()
        button(page, "Next").click()
        expect_step(page, 3)
        assert page.evaluate("phone.said") == ["green 3, 10 o'clock", "orange 2, 6 o'clock"]
        page.reload()
        page.keyboard.press("Alt")
        button(page, "Tap to hear").click()
        expect(button(page, "Tap to hear")).to_be_hidden()
        assert page.evaluate("phone.said") == ["orange 2, 6 o'clock"]
        expect_step(page, 3)


def test_a_camera_that_never_answers_or_keeps_ending_is_no_dead_end(phone):
    with phone() as page:
        page.evaluate("phone.delay = 1e9")
        button(page, "Use the camera").click()
        expect(page.locator("#words")).to_contain_text("tap Reread")
        page.evaluate("phone.delay = 0")
        button(page, "Read again").click()
        expect_order(page, ORDER)
        page.evaluate("setInterval(() => phone.track.stop(), 20)")
        page.wait_for_function("() => phone.asked.length >= 4")
        earlier, later = page.evaluate("phone.asked.slice(2, 4)")
        assert later - earlier > 2000


def test_a_server_that_is_lost_is_not_following_and_a_report_holds_still(phone):
    with phone() as page:
        aim(page)
        held = []
        page.route("**/page/live?*", lambda route: route.abort() if held else held.append(route))
        expect(page.locator("body")).to_contain_class("waiting")
        while not held:
            page.wait_for_timeout(50)
        held[0].abort()
        expect(page.get_by_role("alert")).to_contain_text("cannot be reached")
        expect(page.locator("#sight")).to_be_hidden()
        page.unroute("**/page/live?*")
        expect(page.locator("#sight")).to_have_text("Following")
        expect(page.locator("#notice")).to_be_hidden()

        button(page, "Something wrong?").click()
        expect(button(page, "Save")).to_be_visible()
        shown = json.loads(page.text_content("#report-text"))
        show(page, stills()["none"])
        assert page.evaluate(FRAMES_TAKEN_MEANWHILE) == 0
        page.fill("#report-note", "It was late.")
        saved_report(page)
        assert json.loads(page.text_content("#report-text")) == shown | {"note": "It was late."}
        button(page, "Close").click()
        assert page.evaluate(FRAMES_TAKEN_MEANWHILE) > 0


STEER = """async ([offers, aims]) => {
    const { Steering } = await import("./page/steering.js");
    const settings = { zoom: offers.zoom?.min }, sent = [];
    const allows = ([name, value]) => offers[name] && !(value > offers[name].max);
    const steering = new Steering({
        getCapabilities: () => offers,
        getSettings: () => settings,
        async applyConstraints({ advanced = [] }) {
            Object.assign(settings, ...advanced.filter((set) => Object.entries(set).every(allows)));
        },
    });
    for (const [second, { size = [1280, 720], ...aim }] of aims.entries()) {
        Object.defineProperties(document.getElementById("video"), {
            videoWidth: { value: size[0], configurable: true },
            videoHeight: { value: size[1], configurable: true },
        });
        await new Promise((resolve) => setTimeout(resolve));
        steering.steer(aim, performance.now() + 1000 * (second + 1));
        sent.push({ ...settings, ...steering.window });
    }
    return sent;
}"""


def test_steering_outlasts_a_rift_a_turned_phone_and_a_control_that_is_not_met(phone):
    small, large = {"box": [0.45, 0.45, 0.55, 0.55]}, {"box": [0.2, 0.2, 0.8, 0.8]}
    zoom, exposure = {"min": 1, "max": 8}, {"min": -2, "max": 2, "step": 0.5}
    with phone() as page:

        def after(aims, **offers):
            return page.evaluate(STEER, [offers, aims])[-1]

        # A clock that ends was not lost by the zoom. One that goes as it is zoomed to was.
        assert after([small, *[large] * 5, *[{}] * 5] * 4 + [small], zoom=zoom)["zoom"] > 1
        assert after([small, *[{}] * 5] * 4 + [small], zoom=zoom)["zoom"] == 1
        # A webcam's zoom may start at 0.
        assert after([small] * 3, zoom={"min": 0, "max": 60})["zoom"] > 0
        fine = [small, small | {"size": [2560, 1440]}]
        for shift, left in ((0.1, 640), (0.2, 1152)):
            moved = fine[1] | {"box": [0.45 + shift, 0.45, 0.55 + shift, 0.55]}
            assert after([*fine, moved]) == {"zoom": None, "x": left, "y": 360, **USUAL}
        assert after([small, {"size": [1440, 2560]}])["height"] == 2560
        # This camera has no point of interest, and no exposure mode.
        offers = {"focusMode": ["continuous"], "exposureCompensation": exposure}
        darker = [large, large | {"stops": -1}]
        assert after(darker, **offers)["exposureCompensation"] == -1
        # A glance away says nothing of the game's light, but a clock that stays lost may.
        assert after([*darker, {"stops": 1}], **offers)["exposureCompensation"] == -1
        assert after([*darker, *[{"stops": 1}] * 5], **offers)["exposureCompensation"] == 0


def test_a_page_whose_script_does_not_come_says_so(phone):
    with phone() as page:
        expect(page.locator("#no-script")).to_have_count(0)
        page.route("**/marks.js", lambda route: route.abort())
        page.reload()
        expect(page.get_by_text("The page has not loaded")).to_be_visible()
