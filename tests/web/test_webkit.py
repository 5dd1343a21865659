"""The static site in WebKitGTK, which has Safari's engine. Its sessions are private windows."""

import base64
import os
import socket
import subprocess
import time
from contextlib import suppress

import cv2
import httpx
import numpy as np
import pytest

import browsing
import tokivision
from benchmarks.chromium import as_base64, hosted, stand_in
from support import SAMPLES, needs_program
from tokivision.vision import picture
from watching import running, x_display

pytestmark = [pytest.mark.slow, needs_program("WebKitWebDriver"), needs_program("Xvfb")]

PICTURE = cv2.imread(str(SAMPLES / "clocks/clean-05.jpg"))
ORDER = "".join(tokivision.solve_digits("12221").labels)
CHOOSE = """
    const files = new DataTransfer();
    const bytes = Uint8Array.from(atob(arguments[0]), (character) => character.charCodeAt(0));
    files.items.add(new File([bytes], "a"));
    const input = document.getElementById("file-input");
    input.files = files.files;
    input.dispatchEvent(new Event("change"));
"""


def eventually(condition):
    deadline = time.monotonic() + browsing.PATIENCE / 1000
    while not (met := condition()) and time.monotonic() < deadline:
        time.sleep(0.2)
    return met


# WebDriver has no way to take a download.
CATCH_DOWNLOAD = """
    const { createObjectURL } = URL, blobs = new Map();
    URL.createObjectURL = (blob) => {
        const url = createObjectURL(blob);
        blobs.set(url, blob);
        return url;
    };
    HTMLAnchorElement.prototype.click = function () {
        const reader = new FileReader();
        reader.onload = () => (window.saved = reader.result);
        reader.readAsDataURL(blobs.get(this.href));
    };
"""


class Window:
    """The little of WebDriver that these tests need."""

    def __init__(self, client):
        self._client, self._session = client, "/session"
        self._session += "/" + self.send("", capabilities={})["sessionId"]

    def send(self, path, **body):
        reply = self._client.post(self._session + path, json=body)
        assert reply.is_success, reply.text
        return reply.json()["value"]

    def run(self, script, *arguments):
        return self.send("/execute/sync", script=script, args=arguments)

    def click(self, selector):
        # A panel that has just appeared ignores taps.
        time.sleep(0.4)
        [found] = self.send("/element", using="css selector", value=selector).values()
        self.send(f"/element/{found}/click")

    def choose(self, image, suffix):
        self.run(CHOOSE, as_base64(image, suffix))

    def expect(self, name, text):
        # A screen that is hidden keeps the words of the test before.
        script = """
            const element = document.getElementById(arguments[0]);
            return element.closest("[hidden]") ? null : element.textContent;
        """
        assert eventually(lambda: self.run(script, name) == text), self.run(script, "guide")

    def close(self):
        self._client.delete(self._session)


@pytest.fixture(scope="module")
def opened(site):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    # WebKit's own sandbox cannot start inside a container.
    flags = {
        "WEBKIT_DISABLE_SANDBOX_THIS_IS_DANGEROUS": "1",
        "WEBKIT_DISABLE_COMPOSITING_MODE": "1",
    }
    with (
        hosted(site) as address,
        x_display() as display,
        running(
            *("WebKitWebDriver", f"--port={port}"),
            env=os.environ | flags | {"DISPLAY": display},
            stderr=subprocess.DEVNULL,
        ),
        httpx.Client(base_url=f"http://127.0.0.1:{port}", trust_env=False, timeout=120) as client,
    ):

        def is_listening():
            with suppress(httpx.ConnectError):
                return client.get("/status").is_success

        assert eventually(is_listening)
        window = Window(client)
        try:
            window.send("/url", url=address)
            # This driver does not wait for the page's modules.
            assert eventually(lambda: window.run("return !document.getElementById('home').hidden"))
            yield window
        finally:
            window.close()


@pytest.fixture
def window(opened):
    if not opened.run("return document.getElementById('guide').hidden"):
        opened.click("#guide .home")
    return opened


def test_a_typed_clock_and_then_a_photo_that_outlasts_a_reload(window):
    window.click("#type")
    for digit in "221132":
        window.click(f'#keypad [value="{digit}"]')
    window.click("#solve")
    window.expect("order", "AEBFDC")
    assert window.run("return getComputedStyle(stage).webkitUserSelect") == "none"

    window.click("#guide .home")
    window.choose(PICTURE, ".jpg")
    window.expect("order", ORDER)
    window.click("#next")
    window.expect("step-count", "Step 2 of 5")
    window.send("/refresh")
    window.expect("order", ORDER)
    assert window.run("return marks.querySelector('image').href.baseVal").startswith("blob:")
    window.click("#next")
    window.expect("step-count", "Step 3 of 5")


def test_the_annotated_picture_is_saved(window):
    window.choose(PICTURE, ".jpg")
    assert eventually(lambda: window.run("return !document.getElementById('save').hidden"))
    window.run(CATCH_DOWNLOAD)
    window.click("#save")
    assert eventually(lambda: window.run("return window.saved"))
    saved = picture.load(base64.b64decode(window.run("return saved").partition(",")[2]))
    browsing.expect_alike(saved, tokivision.annotate(PICTURE))


def test_a_screenshot_whose_alpha_is_all_0(window):
    window.choose(np.dstack([PICTURE, np.zeros(PICTURE.shape[:2], np.uint8)]), ".png")
    window.expect("step-count", "Step 1 of 5")


def test_the_live_guide_follows_a_canvas_stream(window):
    window.run(stand_in([PICTURE], ["zoom"]))
    window.click("#use-camera")
    window.expect("sight", "Following")
    window.expect("order", ORDER)
    window.run("phone.taken = true; phone.track.stop()")
    window.expect("sight", "The camera has stopped")
    window.run("phone.taken = false")
    window.expect("sight", "Following")
