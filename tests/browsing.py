"""What the page's tests share: its server, a tab that checks itself, and a player's actions."""

import io
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import cv2
import numpy as np
import PIL.ExifTags
import PIL.Image
from playwright.sync_api import expect

from benchmarks.reports import open_report
from tokivision.vision import picture

TOUCH = {"is_mobile": True, "has_touch": True}
SCREENS = {
    "phone": {"viewport": {"width": 360, "height": 640}} | TOUCH,
    "small": {"viewport": {"width": 320, "height": 568}} | TOUCH,
    "short": {"viewport": {"width": 375, "height": 553}} | TOUCH,
    "sideways": {"viewport": {"width": 844, "height": 340}} | TOUCH,
    "desktop": {"viewport": {"width": 1280, "height": 800}},
}
# Only a test that fails waits this long, and a busy machine may need it.
PATIENCE = 120_000

expect.set_options(timeout=PATIENCE)


@contextmanager
def tab(browser, address, screen="phone", script="", **options):
    """The page must also throw nothing, and load nothing from elsewhere."""
    with browser.new_context(**SCREENS[screen], **options) as context:
        context.add_init_script(script)
        page, faults = context.new_page(), []
        context.set_default_timeout(PATIENCE)
        page.on("pageerror", lambda error: faults.append(error))
        context.on("request", lambda sent: faults.append(sent.url) if is_foreign(sent) else None)

        def is_foreign(sent):
            return not sent.url.startswith((address, "blob:", "data:"))

        page.goto(address)
        yield page
    assert not faults


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def disc(page, slot):
    return page.locator(f'#marks .patch[data-slot="{slot}"]').last


def key(page, name):
    return page.locator("#correction").get_by_role("button", name=str(name), exact=True)


def paste(page, filling, event="new ClipboardEvent('paste', {clipboardData: data, bubbles: true})"):
    page.evaluate(
        f"() => {{ const data = new DataTransfer(); {filling};"
        f" document.body.dispatchEvent({event}) }}"
    )


def let_the_camera_run(page, milliseconds=0):
    """Until a frame that was taken so much later, by the page's own clock, has been dealt with."""
    later = page.evaluate("performance.now()") + milliseconds

    def is_late(sent):
        taken = parse_qs(urlsplit(sent.url).query).get("milliseconds", [0])
        return int(taken[0]) > later

    # One frame is sent only once the one before has been answered and shown.
    for _ in range(2):
        page.wait_for_event("request", is_late)


def settle(page):
    page.wait_for_selector("main[aria-busy=false] #guide")


def upload(page, data):
    """From the home screen, so that there is a change to wait for."""
    if page.is_visible("#guide"):
        button(page, "New").click()
    with page.expect_file_chooser() as chooser:
        button(page, "Choose a picture").click()
    chooser.value.set_files({"name": "a", "mimeType": "image/jpeg", "buffer": data})


def enter(page, text):
    if page.is_visible("#guide"):
        button(page, "New").click()
    if page.is_visible("#home"):
        button(page, "Type it").click()
    page.fill("#text", text)
    page.keyboard.press("Enter")


def expect_order(page, order):
    expect(page.locator("#order button")).to_have_text([str(key) for key in order])


def expect_step(page, number, total=10):
    expect(page.locator("#step-count")).to_have_text(f"Step {number} of {total}")


def switch(page, name):
    return page.get_by_role("switch", name=name)


def saved_report(page):
    with page.expect_download() as download:
        button(page, "Save").click()
    download.value.save_as("report.zip")
    return open_report(Path("report.zip"))


def saved_picture(page, once="#save"):
    """Its name and its pixels."""
    page.wait_for_selector(once)
    with page.expect_download() as download:
        button(page, "Save the picture").click()
    return download.value.suggested_filename, picture.load(download.value.path())


def expect_alike(saved, drawn):
    """A browser's lettering differs from the command's, so each patch's mean colour is compared."""
    assert saved.shape == drawn.shape
    patches = [cv2.resize(each, (10, 8), None, 0, 0, cv2.INTER_AREA) for each in (saved, drawn)]
    assert cv2.absdiff(*patches).max() < 25


def on_a_desktop(image):
    desktop = np.full((900, 1920, 3), 90, np.uint8)
    desktop[:, :300] = (0, 255, 0)
    desktop[200:740, 800:1760] = cv2.resize(image, (960, 540), None, 0, 0, cv2.INTER_AREA)
    return desktop


def jpeg(image):
    return picture.encode(image, ".jpg")


def as_a_phone_saves(image):
    """A JPEG that is stored on its side, with a tag that says to turn it."""
    exif, file = PIL.Image.Exif(), io.BytesIO()
    exif[PIL.ExifTags.Base.Orientation] = 6
    PIL.Image.fromarray(np.rot90(image[..., ::-1])).save(file, "JPEG", quality=92, exif=exif)
    return file.getvalue()


def with_no_hands(reading):
    """As a ring of 1s with A cleared, which either neighbour of A would win."""
    digits = [None] + [1] * (reading.ring.count - 1)
    slots = (replace(slot, digit=digit) for slot, digit in zip(reading.slots, digits, strict=True))
    return replace(reading, slots=tuple(slots), hands=None)
