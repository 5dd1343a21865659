"""The static site in Chromium, from a sub-folder of a plain host. The tests share one build."""

import gzip
import io
import json
import shutil
import threading
from contextlib import ExitStack
from pathlib import Path
from typing import ClassVar

import cv2
import numpy as np
import PIL.Image
import pytest
from playwright.sync_api import expect

import cv2_examples
import tokivision
from benchmarks.chromium import (
    RECORD_STEPS,
    QuietHandler,
    both_results,
    build_site,
    chromium,
    hosted,
    video_frames,
    write_y4m,
)
from browsing import (
    as_a_phone_saves,
    button,
    enter,
    expect_alike,
    expect_order,
    expect_step,
    on_a_desktop,
    saved_picture,
    saved_report,
    tab,
    upload,
)
from support import SAMPLES, SHARED, needs_program, needs_shared
from tokivision.report.archive import gist

pytestmark = [pytest.mark.slow, needs_program("chromium"), needs_program("npm")]

IN_HAND = SHARED / "clock/looks/in-hand.mp4"
RUN_PYTHON = """async (code) => {
    const { python, vision } = await import("./python.js");
    await vision;
    return (await python).runPython(code);
}"""


@pytest.fixture(scope="module")
def browser(site):
    camera = site.parent / "camera.y4m"
    if IN_HAND.exists():
        # At a third of its speed, so that a busy machine still sees every move.
        write_y4m(camera, video_frames(IN_HAND)[::2], 5)
    with chromium(camera) as browser:
        yield browser


@pytest.fixture(scope="module")
def loaded(browser, site):
    with hosted(site) as address, tab(browser, address) as page:
        yield page


def test_it_is_small_enough_and_has_its_licences(site):
    files = [path for path in site.rglob("*") if path.is_file()]
    assert sum(len(gzip.compress(path.read_bytes(), 6)) for path in files) <= 15e6
    licences = (site / "licences.txt").read_text("utf-8")
    for name in ("Mozilla Public", "PYTHON SOFTWARE FOUNDATION", "Apache License", "NumPy Dev"):
        assert name in licences


def test_a_folder_with_other_files_is_left_alone():
    Path("index.html").write_text("mine")
    done = build_site(Path.cwd())
    assert (done.returncode, "has other files" in done.stderr) == (2, True)
    assert [path.read_text() for path in Path().iterdir()] == ["mine"]


def test_opened_from_disk_it_says_that_it_needs_a_server(browser, site):
    with browser.new_page() as page:
        page.goto((site / "index.html").as_uri())
        expect(page.get_by_text("This needs a web server")).to_be_visible()


def test_it_can_be_added_to_a_home_screen(loaded):
    session = loaded.context.new_cdp_session(loaded)
    manifest = session.send("Page.getAppManifest")
    assert (manifest["errors"], manifest["manifest"]["startUrl"]) == ([], loaded.url)
    assert len(manifest["manifest"]["icons"]) == 2


def test_the_adapter_gives_what_opencv_gives(loaded):
    button(loaded, "Try a sample").click()
    expect(loaded.locator("#step-count")).to_have_text("Step 1 of 10")
    code = Path(cv2_examples.__file__).read_text("utf-8") + "\nresults()"
    adapted = json.loads(loaded.workers[0].evaluate(RUN_PYTHON, code))
    real = json.loads(cv2_examples.results())
    for example, ours, theirs in zip(cv2_examples.EXAMPLES, adapted, real, strict=True):
        assert [leaf[:2] for leaf in ours] == [leaf[:2] for leaf in theirs], example
        for (element, _, values), (_, _, expected) in zip(ours, theirs, strict=True):
            # One level of rounding, and in floats a 32nd of a pixel on the examples' slopes.
            slack = 1 if element.endswith("int8") else 0
            np.testing.assert_allclose(values, expected, 5e-3, slack + 1e-4, err_msg=example)


def test_a_function_that_the_adapter_lacks_is_named(loaded):
    with pytest.raises(Exception, match=r"cv2\.HoughCircles is not forwarded"):
        loaded.workers[0].evaluate(RUN_PYTHON, "import cv2; cv2.HoughCircles")


def test_the_samples_get_the_commands_results(loaded):
    for path in sorted(SAMPLES.glob("*/*.jpg")):
        ours, commands = both_results(loaded, path)
        assert ours == commands, path.name
        assert ours["status"] == "solved"


@needs_shared
def test_real_and_composed_pictures_get_the_commands_results(loaded):
    """benchmarks/page.py compares every composed photo. This takes one in each condition."""
    for path in [*SHARED.glob("clock/real/*.jpg"), *SHARED.glob("hp35s/composed/*-1.jpg")]:
        ours, commands = both_results(loaded, path)
        assert ours == commands, path.name


def test_a_screenshot_is_read_whatever_its_game_left_in_the_alpha_channel(loaded):
    image = cv2.imread(str(SAMPLES / "clocks/clean-05.jpg"))
    junk = np.random.default_rng(0).integers(0, 2, image.shape[:2], np.uint8)
    file = io.BytesIO()
    # Pillow uses all of PNG's filters.
    PIL.Image.fromarray(np.dstack([image[..., ::-1], junk])).save(file, "PNG")
    upload(loaded, file.getvalue())
    expect_order(loaded, tokivision.solve_digits("12221").labels)


def test_a_phones_photo_is_turned_and_shrunk(loaded):
    photo = cv2.resize(cv2.imread(str(SAMPLES / "clocks/clean-05.jpg")), (4096, 2304))
    upload(loaded, as_a_phone_saves(photo))
    expect_order(loaded, tokivision.solve_digits("12221").labels)
    expect(loaded.locator("#marks image")).to_have_attribute("width", "2048")


def test_the_annotated_picture_is_saved_as_the_command_draws_it(loaded):
    photo = as_a_phone_saves(on_a_desktop(cv2.imread(str(SAMPLES / "clocks/clean-05.jpg"))))
    for data in (photo, (SAMPLES / "lcd/front.jpg").read_bytes()):
        upload(loaded, data)
        expect_alike(saved_picture(loaded)[1], tokivision.annotate(data))


def test_a_diagram_and_a_non_picture_say_what_is_wrong(loaded):
    diagram = np.full((300, 300, 3), 255, np.uint8)
    for digit, place in zip("2211", [(140, 60), (240, 160), (140, 260), (40, 160)], strict=True):
        cv2.putText(diagram, digit, place, cv2.FONT_HERSHEY_SIMPLEX, 1.5, (0, 0, 0), 3)
    upload(loaded, cv2.imencode(".png", diagram)[1].tobytes())
    expect(loaded.get_by_role("status")).to_contain_text("needs the installed program")
    upload(loaded, b"words")
    expect(loaded.get_by_role("alert")).to_contain_text("not a picture that this browser can open")


@needs_shared
def test_a_hand_held_game_is_followed_to_its_end_through_the_camera(loaded):
    events = [json.loads(line) for line in IN_HAND.with_suffix(".jsonl").read_text().splitlines()]
    loaded.context.grant_permissions(["camera"])
    expect(loaded.locator("#loading")).to_be_hidden()
    loaded.evaluate(RECORD_STEPS)
    if loaded.is_visible("#guide"):
        button(loaded, "New").click()
    button(loaded, "Use the camera").click()
    expect_order(loaded, tokivision.solve_digits(events[0]["digits"]).labels)
    expect(loaded.locator("#step-text")).to_have_text("Cleared!")
    steps = [f"Step {number} of 7" for number in range(1, 8)]
    assert loaded.evaluate("[...steps.keys()]")[:8] == [*steps, "All 7 done"]

    button(loaded, "Something wrong?").click()
    report = saved_report(loaded)
    assert [event["event"] for event in gist(report.read)][:9] == [each["event"] for each in events]
    assert gist(report.replay()) == gist(report.read)
    button(loaded, "Close").click()
    button(loaded, "New").click()


def test_one_visit_serves_offline_and_a_new_build_waits_for_the_next(browser, site, tmp_path):
    copy = shutil.copytree(site, tmp_path / "site")
    with ExitStack() as host, tab(browser, host.enter_context(hosted(copy))) as page:
        # The vision runtimes are held back until a typed clock has its answer.
        held, address = [], page.url
        page.context.route("**/opencv.js", lambda route: held.append(route), times=1)
        enter(page, "221132")
        expect_order(page, "AEBFDC")
        expect(page.locator("#loading")).to_be_visible()
        held.pop().continue_()
        expect(page.locator("#loading")).to_be_hidden()
        page.wait_for_function("() => navigator.serviceWorker.controller")
        button(page, "New").click()

        for name, old, new in [
            ("index.html", "Point it at", "Aim it at"),
            ("service-worker.js", '"version": "', '"version": "new'),
        ]:
            (copy / name).write_text((copy / name).read_text("utf-8").replace(old, new), "utf-8")
        page.evaluate(
            """async () => {
                window.registration = await navigator.serviceWorker.ready;
                await registration.update();
            }"""
        )
        page.wait_for_function("() => registration.waiting")
        expect(page.locator("#hero h2")).to_contain_text("Point it at")

        host.close()
        page.goto("about:blank")
        page.wait_for_timeout(1000)
        page.goto(address)
        expect(page.locator("#hero h2")).to_contain_text("Aim it at")
        assert ["new" in name for name in page.evaluate("caches.keys()")] == [True]
        upload(page, (SAMPLES / "clocks/clean-05.jpg").read_bytes())
        expect_order(page, tokivision.solve_digits("12221").labels)


class UnreliableHost(QuietHandler):
    """It does not know WebAssembly's type, and a test can spoil the next download of a file."""

    spoilt: ClassVar = {}
    released = threading.Event()

    def guess_type(self, path):
        return "application/octet-stream" if path.endswith(".wasm") else super().guess_type(path)

    def copyfile(self, source, outputfile):
        if not (mishap := self.spoilt.pop(self.path.rpartition("/")[2], None)):
            return super().copyfile(source, outputfile)
        outputfile.write(source.read(100_000))
        if mishap == "stalls":
            self.released.wait()
        return None


def test_a_load_that_drops_or_stalls_says_so_and_is_tried_again(browser, site):
    UnreliableHost.spoilt["pyodide.asm.wasm"] = "drops"
    with hosted(site, UnreliableHost) as address, browser.new_page() as page:
        page.clock.install()
        page.goto(address)
        button(page, "Try a sample").click()
        expect(page.locator("#headline")).to_have_text("Not loaded")

        UnreliableHost.spoilt["opencv.wasm"] = "stalls"
        button(page, "Try again").click()
        expect(page.locator("#headline")).to_have_text("Getting ready…")
        while UnreliableHost.spoilt or page.is_hidden("#not-loaded"):
            page.wait_for_timeout(500)
            page.clock.fast_forward(0 if UnreliableHost.spoilt else 21_000)
        UnreliableHost.released.set()
        # The notice takes a place of its own, and covers nothing.
        button(page, "New").click(trial=True)

        button(page, "Try again").click()
        expect_step(page, 1)
        expect(page.locator("#not-loaded")).to_be_hidden()
