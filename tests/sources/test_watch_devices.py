"""Capture devices, with stand-ins that behave as each driver's source says."""

import json
import os
import sys
import threading
import time
from contextlib import closing
from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from fakes.drivers import V4L2, AVFoundation, Card, DirectShow, MediaFoundation
from tokivision.commands.watch.devices import list_devices
from tokivision.errors import BadInputError, UnavailableError
from tokivision.sources import devices
from tokivision.sources.choose import choose_source
from tokivision.sources.drivers import DRIVERS, choose_driver
from tokivision.sources.stream import Patience, Stream
from watching import wait_for

STAND_INS = {
    cv2.CAP_DSHOW: DirectShow,
    cv2.CAP_MSMF: MediaFoundation,
    cv2.CAP_AVFOUNDATION: AVFoundation,
    cv2.CAP_V4L2: V4L2,
}


def camera(index=2, name="USB Video", path="card-path", **card):
    return SimpleNamespace(index=index, name=name, path=path, card=Card(**card))


CARD, OBS = camera(), camera(0, "OBS Virtual Camera", None)


@pytest.fixture(autouse=True)
def plugged(monkeypatch):
    """The devices that the system lists and opens. No test reaches a real one."""
    cameras = []

    def generate(api):
        for each in list(cameras):
            if isinstance(each, Exception):
                raise each
            yield each

    def capture(index=None, api=cv2.CAP_V4L2, settings=()):
        cards = (each.card for each in cameras if each.index == index)
        return STAND_INS[api](next(cards, Card(plugged=False)), settings)

    monkeypatch.setattr(devices.cv2_enumerate_cameras, "cameras_generator", generate)
    monkeypatch.setattr(cv2, "VideoCapture", capture)
    return cameras


def source(name=None, driver="v4l2", size=None):
    return choose_source(name, size, DRIVERS[driver])


def every_frame(seconds):
    return True


def take(items):
    deadline = time.monotonic() + 30
    return next(item for item in items if item or time.monotonic() > deadline)


def test_devices_are_listed_by_name_in_spite_of_a_bad_one(plugged, capsys):
    plugged += [CARD, OBS, OSError("broken")]
    assert list_devices(as_json=False) == 0
    printed = capsys.readouterr()
    assert printed.out == "0: OBS Virtual Camera\n2: USB Video\n"
    assert "broken" in printed.err
    list_devices(as_json=True)
    last = json.loads(capsys.readouterr().out.splitlines()[-1])
    assert last == {"schema": 1, "index": 2, "name": "USB Video", "path": "card-path"}


@pytest.mark.parametrize("typed", ["2", "USB Video", " usb ", "card-path"])
def test_a_device_is_chosen_by_index_name_or_path(plugged, typed):
    plugged += [CARD, OBS]
    assert source(typed).name == "USB Video"


@pytest.mark.parametrize("typed", ["1280x720", " 1280 × 720", "１２８０ｘ７２０"])
def test_a_size_as_people_type_it(typed):
    assert devices.parse_size(typed) == (1280, 720)


def test_with_no_source_the_only_device_is_taken(plugged):
    with pytest.raises(UnavailableError, match="No capture device"):
        source()
    plugged.append(CARD)
    assert source().name == "USB Video"
    plugged.append(OBS)
    with pytest.raises(BadInputError, match='0 for "OBS Virtual Camera" or 2 for "USB Video"'):
        source()


@pytest.mark.parametrize("typed", ["7", "Elgato", "/dev/video-absent", ""])
def test_a_missing_device_is_unavailable(plugged, typed):
    plugged.append(CARD)
    with pytest.raises(UnavailableError, match="There is 2: USB Video"):
        source(typed)


@pytest.mark.parametrize(
    ("system", "default"), [("win32", "dshow"), ("darwin", "avfoundation"), ("linux", "v4l2")]
)
def test_each_system_has_its_driver(monkeypatch, system, default):
    monkeypatch.setattr(sys, "platform", system)
    assert choose_driver(None) is choose_driver(f" {default.upper()}") is DRIVERS[default]


@pytest.mark.parametrize("driver", ["dshow", "v4l2"])
def test_one_start_gives_mjpg_and_the_mode_obtained_is_printed(plugged, capsys, driver):
    plugged.append(usb := camera())
    with closing(source("usb", driver, (1920, 1080)).frames(every_frame)) as frames:
        assert take(frames)
    mode = usb.card.mode
    assert (usb.card.starts, mode[cv2.CAP_PROP_FRAME_WIDTH]) == (1, 1920)
    opening, watching = capsys.readouterr().err.splitlines()
    assert opening == "Opening USB Video..."
    assert watching.startswith("Watching USB Video: 64x48, MJPG")


def test_media_foundation_is_asked_for_a_size_and_a_rate_but_no_format(plugged):
    plugged.append(usb := camera())
    with closing(source(driver="msmf").frames(every_frame)) as frames:
        assert take(frames)
    assert usb.card.refused == []
    assert (usb.card.mode[cv2.CAP_PROP_FRAME_HEIGHT], usb.card.mode[cv2.CAP_PROP_FPS]) == (720, 30)
    assert os.environ["OPENCV_VIDEOIO_MSMF_ENABLE_HW_TRANSFORMS"] == "0"


@pytest.mark.parametrize("driver", DRIVERS)
def test_a_slow_reader_gets_a_new_frame_with_its_true_number_and_time(plugged, driver):
    plugged.append(usb := camera(rate=30))
    with closing(source(driver=driver).frames(every_frame)) as frames:
        began = time.monotonic()
        first = take(frames)
        busy_from, missed = time.monotonic(), usb.card.taken + 8
        wait_for(lambda: usb.card.taken > missed)
        busy_for = time.monotonic() - busy_from
        frame = take(frames)
    assert first.number < missed <= frame.number <= frame.image[0, 0, 0] < usb.card.sent()
    assert busy_for <= frame.seconds - first.seconds <= frame.seconds <= time.monotonic() - began


def test_directshow_is_not_polled_in_a_spin(plugged, monkeypatch):
    plugged.append(usb := camera())
    grabs = []
    monkeypatch.setattr(DirectShow, "grab", lambda self: not grabs.append(1))
    with closing(source(driver="dshow").frames(every_frame)) as frames:
        take(frames)
        wait_for(lambda: len(grabs) > 10)
    assert len(grabs) <= usb.card.sent() + 1


@pytest.mark.parametrize("driver", ["dshow", "avfoundation"])
def test_a_card_that_outlasts_the_drivers_timeout_is_waited_for(plugged, driver):
    plugged.append(usb := camera(warm_up=1.5))
    chosen = source(driver=driver)
    starts = usb.card.starts
    with closing(chosen.frames(every_frame)) as frames:
        assert take(frames)
    assert usb.card.starts == starts + 1


def test_a_card_that_opens_and_sends_nothing_is_not_blamed_on_obs(plugged, monkeypatch):
    plugged.append(camera(warm_up=60))
    monkeypatch.setitem(vars(devices._PATIENCE), "seconds", 0.2)
    with pytest.raises(UnavailableError, match=r"No picture came.*console on") as raised:
        take(source(driver="dshow").frames(every_frame))
    assert "OBS" not in str(raised.value)


def test_a_busy_device_is_unavailable(plugged):
    plugged.append(camera(plugged=False))
    with pytest.raises(UnavailableError, match=r"Could not open USB Video.*OBS"):
        take(source().frames(every_frame))


def test_a_frame_of_one_channel_comes_in_three(plugged):
    plugged.append(camera(picture=np.full((48, 64), 7, np.uint8)))
    with closing(source(driver="dshow").frames(every_frame)) as frames:
        assert np.array_equal(take(frames).image, np.full((48, 64, 3), 7))


def test_macos_is_asked_from_the_main_thread_until_the_player_allows_it(
    plugged, monkeypatch, capsys
):
    plugged.append(usb := camera(plugged=False))
    monkeypatch.setattr(devices, "_PERMISSION_PAUSE", 0)
    with pytest.raises(UnavailableError, match="Privacy & Security") as raised:
        source(driver="avfoundation")
    assert "OBS" not in str(raised.value)
    assert "allow it" in capsys.readouterr().err

    threads = []

    def allowed_at_the_third_open(*_):
        threads.append(threading.current_thread())
        usb.card.plugged = len(threads) >= 3
        return AVFoundation(usb.card)

    monkeypatch.setattr(cv2, "VideoCapture", allowed_at_the_third_open)
    with closing(source(driver="avfoundation").frames(every_frame)) as frames:
        assert take(frames)
    assert threads[:3] == [threading.current_thread()] * 3


def filled(grey):
    return np.full((48, 64, 3), grey, np.uint8)


def take_until(frames, grey):
    return take(frame if frame and frame.image[0, 0, 0] == grey else None for frame in frames)


def test_a_driver_that_raises_is_reopened(plugged, monkeypatch):
    plugged.append(usb := camera(picture=filled(1)))

    def raise_until_restarted(self):
        if usb.card.starts == 1:
            raise cv2.error("the console was switched on")
        return True, filled(2)

    with closing(source().frames(every_frame)) as frames:
        take(frames)
        monkeypatch.setattr(V4L2, "retrieve", raise_until_restarted)
        assert take_until(frames, 2)


@pytest.mark.parametrize("driver", ["dshow", "v4l2"])
def test_a_replugged_card_is_found_at_its_new_index(plugged, capsys, driver):
    plugged.append(usb := camera(picture=filled(1)))
    with closing(source("2", driver).frames(every_frame)) as frames:
        take(frames)
        plugged[:] = [camera(5, path="another-port", picture=filled(2))]
        usb.card.plugged = False
        assert take_until(frames, 2)
    assert "Taking device 5" in capsys.readouterr().err


@pytest.mark.parametrize("paths", [("left", "right", "elsewhere"), (None, None, None)])
def test_an_unplugged_card_is_not_replaced_by_its_twin(plugged, paths):
    ours, twin = camera(0, path=paths[0], picture=filled(1)), camera(1, path=paths[1])
    plugged += [ours, twin]
    with closing(source("0").frames(every_frame)) as frames:
        take(frames)
        twin.index = 0
        plugged.remove(ours)
        ours.card.plugged = False
        assert sum(bool(next(frames)) for _ in range(20)) <= 1
        twin.index = 1
        plugged.append(camera(0, path=paths[2], picture=filled(2)))
        assert take_until(frames, 2)
    assert twin.card.starts == 0


def test_a_source_that_never_opens_does_not_hang():
    release = threading.Event()
    stuck = Stream("card", lambda: release.wait() and V4L2(Card()), Patience(0.2, "", ""))
    with pytest.raises(UnavailableError, match="No picture came from card"):
        take(stuck.frames(every_frame))
    release.set()
