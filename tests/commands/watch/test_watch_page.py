"""`watch --page`: its events, its corrections, and the guide and the overlay in Chromium."""

import json
import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from itertools import count, islice
from urllib.parse import urlsplit

import cv2
import httpx
import numpy as np
import pytest
from playwright.sync_api import expect

from benchmarks.chromium import chromium
from browsing import button, expect_order, expect_step, tab
from fakes.network import home_network, phone_client
from samples import effects
from support import needs_program
from tokivision.commands.watch.outlets.page import Page
from tokivision.commands.watch.session import Session
from tokivision.draw.shapes import YELLOW
from tokivision.game.follow import Follower
from tokivision.parse.changes import Change
from tokivision.sources.frames import Frame
from watching import DIGITS, events, needs_posix, stills, wait_for_text, watching


class Watch:
    """A session with a page, to which the test shows one still after another."""

    def __init__(self, lan=False):
        self.said, follower = [], Follower()
        self.page = Page(0, lan=lan, open_browser=False, say=self.said.append)
        self.session = Session("card", follower, [self.page])
        self.address, self._numbers = self.said[0].split()[-1], count()
        self.client = httpx.Client(base_url=self.address, trust_env=False, timeout=60)

    def show(self, name, seconds=1.5, effect=effects.unchanged):
        image = effect(stills()[name].copy(), 0)
        for number in islice(self._numbers, round(10 * seconds)):
            self.session.see(Frame(image, number, number / 10), "Looking")

    @contextmanager
    def attending(self):
        done = threading.Event()

        def attend():
            while not done.wait(0.01):
                self.session.obey()

        with ThreadPoolExecutor() as threads:
            attended = threads.submit(attend)
            try:
                yield
            finally:
                done.set()
        attended.result()

    def close(self):
        self.client.close()
        self.page.close()


@pytest.fixture
def watch():
    with closing(Watch()) as watch:
        yield watch


@contextmanager
def listening(client, path="api/events"):
    with client.stream("GET", path) as reply:
        assert reply.headers["content-type"].startswith("text/event-stream")
        lines = reply.iter_lines()
        yield (json.loads(line[5:]) for line in lines if line.startswith("data:"))


def names(heard, number):
    return [event["event"] for event in islice(heard, number)]


def test_a_listener_gets_the_current_game_so_far_and_then_each_event(watch):
    with listening(watch.client) as early:
        watch.show("new")
        watch.show("moved")
        with listening(watch.client) as late:
            assert names(late, 2) == ["clock", "move"]
            watch.session.follower.change(Change(again=True))
            watch.show("new")
            assert names(late, 2) == ["abandoned", "clock"]
        with listening(watch.client) as latest:
            watch.show("moved")
            watch.page.close()
            assert [event["frame"] >= 30 for event in latest] == [True, True]
        assert names(early, 9) == ["clock", "move", "abandoned", "clock", "move"]


def test_a_listener_that_never_reads_holds_nothing_up(watch, capfd, caplog):
    address = urlsplit(watch.address)
    with socket.create_connection((address.hostname, address.port)) as deaf:
        deaf.sendall(f"GET /page/views HTTP/1.1\r\nHost: {address.netloc}\r\n\r\n".encode())
        assert deaf.recv(12) == b"HTTP/1.1 200"
        with listening(watch.client, "page/views") as views:
            # Far more than the sockets' buffers hold.
            for number in range(40):
                watch.page._views["en"].replace({"number": number, "filler": "x" * 500_000})
                assert any(view.get("number") == number for view in views)
        watch.show("new")
        with listening(watch.client) as heard:
            assert next(heard)["digits"] == DIGITS
        watch.page.close()
    assert capfd.readouterr().err + caplog.text == ""


def test_a_correction_is_a_new_clock_and_a_bad_one_changes_nothing(watch):
    def amend(body):
        return watch.client.post("page/amend", content=body)

    with watch.attending():
        assert "nothing to correct" in amend('{"set": ["A=1"]}').json()["message"]
        refused = watch.client.post("page/amend?lang=ja", content='{"set": ["A=1"]}')
        assert not refused.json()["message"].isascii()
    watch.show("new")
    with watch.attending(), listening(watch.client) as heard:
        assert next(heard)["digits"] == DIGITS
        bad = [b"\xff", "[]", "[" * 20_000, '{"set": ["Z=1"]}', '{"set": 5}', '{"step": "x"}']
        bad.append(r'{"set": ["\ud800=1"]}')
        assert [amend(body).status_code for body in bad] == [400] * len(bad)
        assert amend(" " * 60_000).status_code == 413
        assert amend('{"set": ["F=1"]}').status_code == 204
        corrected = next(heard)
    assert (corrected["event"], corrected["digits"]) == ("clock", [*DIGITS[:5], 1])


def test_a_doubt_is_settled_from_the_page_without_stopping(watch, capsys):
    over_d = effects.panel((0.38, 0.68, 0.62, 1), (230, 230, 230), opacity=1)
    watch.show("new", 3, over_d)
    assert capsys.readouterr().err.count("Unsure about slot D") == 1
    with watch.attending(), listening(watch.client, "page/views") as views:
        assert [slot["doubtful"] for slot in next(views)["slots"]].index(True) == 3
        assert watch.client.post("page/amend", json={"set": ["D=1"]}).status_code == 204
        assert next(views)["order"] == list("AEBFDC")
    watch.show("new", 1, over_d)
    watch.show("moved", 2, over_d)
    with listening(watch.client) as heard:
        watch.page.close()
        assert names(heard, 9) == ["clock", "move"]


def test_every_route_is_behind_the_guards():
    with home_network(), closing(Watch(lan=True)) as watch, phone_client() as client:
        for_phone, for_obs = (watch.said[line].split()[-1] for line in (1, -1))
        assert (for_phone[:6], for_obs[:16]) == ("https:", "http://127.0.0.1")
        for bare in (address.partition("?")[0] for address in (watch.address, for_phone)):
            for path in ("api/events", "page/views", "page/amend", "overlay", "overlay/marks"):
                assert client.get(bare + path).status_code == 403
        assert client.get(for_phone).status_code == 200
        assert client.get(for_obs, headers={"Origin": "http://other.example"}).status_code == 403
        assert client.get(for_obs).status_code == 200
        assert "top-left" in client.get(f"{for_obs}&corner=middle").text


@needs_posix
def test_the_stream_carries_the_lines_of_json(tmp_path):
    (tmp_path / "shots").mkdir()
    with watching("shots", "--page", "--port=0", "--no-open", "--no-window", "--json") as process:
        wait_for_text("err.txt", "Watching")
        address = (tmp_path / "err.txt").read_text().splitlines()[0].split()[-1]
        with (
            httpx.Client(base_url=address, trust_env=False, timeout=60) as client,
            listening(client) as heard,
        ):
            cv2.imwrite("shots/new.bmp", stills()["new"])
            first = next(heard)
            with listening(client, "page/views") as views:
                assert next(view for view in views if view["order"])["following"] is False
            assert client.post("page/amend", json={"set": ["F=1"]}).status_code == 204
            process.terminate()
            assert [first, *heard] == events()
        assert process.wait(60) == 130
    assert [event["digits"][5] for event in events() if event["event"] == "clock"] == [2, 1]


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.mark.slow
@needs_program("chromium")
def test_the_page_shows_and_speaks_each_step_and_takes_a_correction(watch, browser):
    watch.show("new")
    with tab(browser, watch.address) as page:
        expect_order(page, "AEBFDC")
        page.evaluate("said = []; speechSynthesis.speak = (words) => said.push(words.text); 0")
        page.get_by_role("switch", name="Speak each step").click()
        watch.show("moved")
        expect(page.locator("#step-key")).to_have_text("E")
        assert "green 3" in page.evaluate("said")[-1].lower()
        watch.show("none")
        page.reload()
        with watch.attending():
            button(page, "Next").click()
            expect(page.locator("#step-key")).to_have_text("B")
            expect(page.locator("#sight")).to_have_text("Out of sight: looking ahead")
            page.locator("#marks .patch[data-slot='5']").last.click()
            page.locator("#keys").get_by_text("3").click()
            expect(page.locator("#slots button").last).to_have_text("F3")


@pytest.mark.slow
@needs_program("chromium")
def test_next_steps_with_seven_tabs_open_and_after_the_watch_has_ended(watch, browser):
    watch.show("new")
    watch.show("none")
    with tab(browser, watch.address) as page:
        for other in [page.context.new_page() for _ in range(6)]:
            other.goto(watch.address)
            expect_step(other, 1, 6)
        with watch.attending():
            button(page, "Next").click()
            expect_step(page, 2, 6)
        watch.show("moved")
        expect(page.locator("#sight")).to_have_text("Following")
        watch.page.close()
        expect(page.locator("#sight")).to_have_text("The watch has stopped")
        expect(page.locator("#sight")).not_to_contain_class("locked")
        button(page, "Next").click()
        expect(page.locator("#step-key")).to_have_text("B")
        expect_step(page, 3, 6)


@pytest.mark.slow
@needs_program("chromium")
def test_a_new_clock_closes_the_keypad_and_a_joined_game_cannot_go_back(watch, browser):
    watch.show("moved", 3)
    with tab(browser, watch.address) as page:
        expect_step(page, 2, 6)
        expect(button(page, "Back")).to_be_disabled()
        page.locator("#marks .patch[data-slot='5']").last.click()
        expect(page.locator("#correction")).to_be_visible()
        watch.show("new", 3)
        expect_step(page, 1, 6)
        expect(page.locator("#correction")).to_be_hidden()


@pytest.mark.slow
@needs_program("chromium")
@pytest.mark.parametrize("query", ["", "?corner=bottom-left"])
def test_the_overlay_is_transparent_but_for_its_marks(watch, browser, query):
    def screenshot():
        png = np.frombuffer(page.screenshot(omit_background=True), np.uint8)
        return cv2.imdecode(png, cv2.IMREAD_UNCHANGED)

    with browser.new_page(viewport={"width": 1280, "height": 720}) as page:
        page.goto(f"{watch.address}overlay{query}")
        watch.show("new")
        watch.show("moved")
        page.wait_for_selector(".ring.next[data-slot='4']")
        shot = screenshot()
        if query:
            rows, columns = np.nonzero(shot[..., 3])
            assert rows.min() > 400
            assert columns.max() < 320
        else:
            # The overlay is twice the game's size. E's centre is clear, and yellow surrounds it.
            x, y = np.rint(2 * watch.session.follower.ring.centres()[4]).astype(int)
            yellow = (shot == (*YELLOW[::-1], 255)).all(axis=-1)
            assert shot[y, x, 3] == 0
            assert all(ray[:150].any() for ray in (yellow[y, x:], yellow[y, x::-1], yellow[y:, x]))
            assert (shot[..., 3] == 0).mean() > 0.8
        watch.show("none")
        page.wait_for_selector("svg", state="detached")
        assert not screenshot()[..., 3].any()
