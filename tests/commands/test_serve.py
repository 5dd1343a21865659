"""The server, over loopback only."""

import asyncio
import http.client
import json
import os
import re
import select
import signal
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

import httpx
import numpy as np
import pytest
import uvicorn

import tokivision
from benchmarks.chromium import served
from samples import calculator, clock
from support import COMMAND, HEIC, run
from tokivision.commands.serve import command, server
from tokivision.errors import UnavailableError
from tokivision.vision import picture
from tokivision.vision.picture import limits


def jpeg(image):
    return picture.encode(image, ".jpg")


@pytest.fixture(scope="module")
def sample():
    return clock.render(3, "clean", 10)


@pytest.fixture(scope="module")
def photo():
    return calculator.render(1, "front")


@pytest.fixture(scope="module")
def client():
    with served() as address, httpx.Client(base_url=address, trust_env=False, timeout=60) as client:
        yield client


@contextmanager
def posting(client, header, value):
    """A request whose body the test sends itself, or never."""
    with closing(http.client.HTTPConnection("127.0.0.1", client.base_url.port, timeout=20)) as link:
        link.putrequest("POST", "/api/solve")
        link.putheader(header, value)
        link.endheaders()
        yield link


def test_the_reply_is_the_command_lines_json_whatever_the_content_type(client, sample):
    Path("a.jpg").write_bytes(data := jpeg(sample.image))
    printed = json.loads(run("solve", "a.jpg", "--json", "--no-image").stdout)
    assert printed["digits"] == list(sample.digits)
    for kind in ("image/png", "application/x-www-form-urlencoded"):
        reply = client.post("/api/solve", content=data, headers={"Content-Type": kind})
        assert (reply.status_code, reply.json()) == (200, printed | {"source": None})
    assert [path.name for path in Path().iterdir()] == ["a.jpg"]


def test_a_calculator_photo_gets_the_frogs_json(client, photo):
    reply = client.post("/api/solve", content=jpeg(photo.image)).json()
    assert reply == tokivision.solve_frogs(photo.board).to_dict()


@pytest.mark.parametrize(
    ("route", "body", "code", "cause"),
    [
        ("/api/solve", b"", 400, "empty"),
        ("/api/solve", __file__.encode(), 400, "not a picture"),
        ("/api/solve", jpeg(np.zeros((64, 64, 3), np.uint8))[:-30], 400, "damaged"),
        ("/page/picture?count=x", HEIC, 400, "whole number"),
        ("/page/picture?set=C", HEIC, 400, "a label and its digit"),
        ("/page/typed", b"2 0 \xff", 400, "Number 3"),
        ("/page/typed", b"1 " * 30_000, 413, "50,000 bytes"),
        ("/page/server.py", b"", 404, "Not Found"),
    ],
    ids=range(8),
)
def test_bad_input_gets_a_4xx_with_its_cause(client, route, body, code, cause):
    reply = client.post(route, content=body)
    assert (reply.status_code, reply.json()["status"]) == (code, "bad_input")
    assert cause in reply.json()["message"]


def test_an_upload_past_the_limit_is_refused_before_its_end(client, monkeypatch):
    with posting(client, "Content-Length", "200000001") as link:
        reply = link.getresponse()
        assert reply.status == 413
        assert "200 MB" in json.load(reply)["message"]
    monkeypatch.setattr(limits, "MAX_BYTES", 10)
    with posting(client, "Transfer-Encoding", "chunked") as link:
        link.send(b"b\r\n01234567890\r\n")
        assert link.getresponse().status == 413


def test_a_stalled_upload_loses_its_place(client, monkeypatch):
    monkeypatch.setattr(server, "_STALL_SECONDS", 0.05)
    with posting(client, "Content-Length", "10") as link:
        assert link.getresponse().status == 408


def test_uploads_that_trickle_hold_up_no_typed_clock_and_lose_their_places(client, monkeypatch):
    with ExitStack() as stack:
        links = [stack.enter_context(posting(client, "Content-Length", "9999")) for _ in range(4)]
        sockets = [link.sock for link in links]
        assert client.post("/page/typed", content="221132").status_code == 200
        assert select.select(sockets, [], [], 0)[0] == []
        monkeypatch.setattr(server, "_STALL_SECONDS", 0.5)
        for _ in range(100):
            if not (unanswered := set(sockets) - set(select.select(sockets, [], [], 0)[0])):
                break
            for each in unanswered:
                each.send(b"x")
            time.sleep(0.05)
        assert not unanswered
        assert [link.getresponse().status for link in links] == [408] * 4


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals")
@pytest.mark.parametrize("times", [pytest.param(1, marks=pytest.mark.slow), 2])
def test_ctrl_c_during_an_upload_is_quiet(times):
    arguments = [*COMMAND, "serve", "--no-open", "--port=0"]
    with subprocess.Popen(arguments, stdout=-1, stderr=-1, text=True) as process:
        address = process.stdout.readline().split()[-1]
        with (
            httpx.Client(base_url=address, trust_env=False, timeout=60) as client,
            posting(client, "Content-Length", "9999"),
        ):
            client.get("/")
            for _ in range(times):
                process.send_signal(signal.SIGINT)
                time.sleep(0.2)
            errors = process.communicate(timeout=60)[1]
    assert (process.returncode, errors) == (130, "Ctrl-C stops the server.\n")


def test_a_refusal_is_in_the_page_s_language_and_in_english_for_a_script(client):
    japanese, long = {"Accept-Language": "ja"}, b"1 " * 30_000
    assert "上限" in client.post("/page/typed?lang=ja", content=long).json()["message"]
    assert "empty" in client.post("/api/solve?lang=ja", headers=japanese).json()["message"]
    turned_away = client.get("/", headers=japanese | {"Host": "x.example", "Accept": "text/html"})
    assert ('lang="ja"' in turned_away.text, "開いて" in turned_away.text) == (True, True)


def test_a_lone_surrogate_in_a_saved_game_is_refused(client):
    game = client.post("/page/typed", content="BB_AA").json()["game"].replace("B_", "B\\ud800")
    reply = client.post("/page/typed", params={"game": game})
    assert (reply.status_code, "\ud800" in reply.json()["message"]) == (400, True)


def test_only_two_pictures_are_decoded_at_once(client, monkeypatch):
    decoding, counts = set(), []

    def load(data):
        decoding.add(data)
        time.sleep(0.1)
        counts.append(len(decoding))
        decoding.remove(data)
        raise UnavailableError("Install it.")

    monkeypatch.setattr(picture, "load", load)
    with ThreadPoolExecutor(6) as pool:
        replies = list(pool.map(lambda text: client.post("/api/solve", content=text), "abcdef"))
    assert max(counts) <= 2
    assert [reply.status_code for reply in replies] == [503] * 6


@pytest.mark.parametrize(
    ("headers", "code"),
    [
        ({"Host": "localhost:1", "Origin": "http://localhost:1"}, 200),
        ({"Host": "other.example"}, 403),
        ({"Host": "localhost.other.example"}, 403),
        ({"Origin": "http://other.example"}, 403),
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Origin": "null"}, 403),
    ],
)
def test_a_foreign_host_or_origin_is_refused(client, headers, code):
    assert client.post("/api/solve", content=HEIC, headers=headers).status_code == code


def test_a_taken_port_is_an_error_only_if_it_was_asked_for(client, monkeypatch):
    taken = client.base_url.port
    done = run("serve", "--no-open", "--port", taken)
    assert (done.returncode, f"using port {taken}. Is tokivision" in done.stderr) == (2, True)
    monkeypatch.setattr(command, "DEFAULT_PORT", taken)
    other = command.open_server(None, open_browser=False, lan=False)
    other.stop()
    other.run()
    assert httpx.URL(other.address).port != taken


def test_the_loop_is_not_the_one_that_windows_would_choose(monkeypatch):
    """That one stops listening if a client drops while it is being accepted."""
    loops = []

    async def serve(self, sockets):
        loops.append(asyncio.get_running_loop())
        sockets[0].close()

    monkeypatch.setattr(asyncio.events, "new_event_loop", lambda: pytest.fail("the default loop"))
    monkeypatch.setattr(uvicorn.Server, "serve", serve)
    command.open_server(0, open_browser=False, lan=False).run()
    assert isinstance(loops[0], asyncio.SelectorEventLoop)


def test_the_page_and_every_file_that_it_names_are_served(client):
    pending, seen = ["/"], set()
    while pending:
        seen.add(path := pending.pop())
        reply = client.get(path)
        assert reply.status_code == 200, path
        named = re.findall(r'["`](?:\./|page/)([\w-]+\.\w+)["?]', reply.text)
        pending += {f"/page/{name}" for name in named} - seen
    assert {"/page/backend.js", "/page/page.css", "/page/sample.jpg"} < seen
    assert client.get("/page/page.js").headers["content-type"].startswith("text/javascript")
