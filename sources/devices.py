"""Capture devices: listing them, picking one, and finding it again after replugging."""

import os
import re
import time
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import cv2_enumerate_cameras

from ..errors import BadInputError, UnavailableError
from ..i18n import N_, _, listed, quoted, sentences
from . import notices
from .drivers import Driver, Size
from .stream import Patience, Stream

# The consoles draw the game at this size. Left to itself, a driver picks 640x480.
_USUAL_SIZE = (1280, 720)
# Windows can take 20 seconds to open a device.
_PATIENCE = Patience(
    30,
    N_("Is another program, such as OBS, using it? Close that, or watch OBS's virtual camera."),
    N_("Is the console on, and the card's cable in? Try another --size."),
)
# A device is tried this many times, which gives the player half a minute to allow it.
_PERMISSION_ATTEMPTS = 10
# This many seconds pass between attempts.
_PERMISSION_PAUSE = 3.0
NO_DEVICE = N_(
    "No capture device was found. Plug one in or, for a game on this computer, run"
    " `tokivision watch screen` or `tokivision watch steam`."
)


@dataclass(frozen=True)
class Device:
    index: int
    name: str
    path: str | None

    def __str__(self) -> str:
        return f"{self.index}: {self.name}"


def find_devices(driver: Driver) -> list[Device]:
    """No device is opened for capture, so one that is busy or broken does not hide the rest."""
    devices = []
    try:
        for camera in cv2_enumerate_cameras.cameras_generator(driver.api):  # pyright: ignore[reportAttributeAccessIssue]
            name = (camera.name or "").strip() or f"Device {camera.index}"
            devices.append(Device(camera.index, name, camera.path or None))
    except (OSError, ValueError, RuntimeError) as error:
        notices.warn("A device could not be listed, so the list may be short: {cause}", cause=error)
    return sorted(devices, key=lambda device: device.index)


def choose_device(wanted: str | None, devices: Sequence[Device]) -> Device:
    """By index, path, name or a part of a name. With nothing wanted, the only device."""
    matches = devices if wanted is None else _matching(wanted, devices)
    if len(matches) == 1:
        return matches[0]
    if matches:
        choices = (_('{index} for "{name}"', index=each.index, name=each.name) for each in matches)
        raise BadInputError("Say which device to watch: {choices}.", choices=listed(choices, "or"))
    if wanted is None:
        raise UnavailableError(_(NO_DEVICE))
    unknown = _("No capture device, file or folder is called {name}.", name=quoted(wanted))
    there = (
        _("There is {devices}.", devices=listed(devices)) if devices else _("None is plugged in.")
    )
    raise UnavailableError(sentences(unknown, there))


def device_source(wanted: str | None, driver: Driver, size: Size | None) -> Stream:
    devices = find_devices(driver)
    device = choose_device(wanted, devices)
    twins = [each for each in devices if each.name == device.name and each != device]
    if driver.asks_permission:
        _await_permission(device, driver)

    def connect() -> cv2.VideoCapture:
        nonlocal device
        now = _found_again(device, twins, find_devices(driver))
        if now is None:
            return cv2.VideoCapture()
        if now.path != device.path:
            notices.warn(
                "{name} has gone. Taking device {index}, of the same name.",
                name=device.name,
                index=now.index,
            )
        device = now
        return driver.open(device.index, size or _USUAL_SIZE)

    return Stream(device.name, connect, _PATIENCE, grab_waits=driver.grab_waits)


def _found_again(
    device: Device, twins: Sequence[Device], devices: Sequence[Device]
) -> Device | None:
    """Replugging can change its index and its path. Others of its name must not pass for it."""
    namesakes = [each for each in devices if each.name == device.name]
    for each in namesakes:
        if each.path and each.path == device.path:
            return each
    if len(namesakes) <= len(twins):
        return None
    taken = {twin.path for twin in twins if twin.path}
    candidates = [each for each in namesakes if each.path not in taken]
    return min(candidates, key=lambda each: each.index != device.index, default=None)


def _await_permission(device: Device, driver: Driver) -> None:
    """OpenCV can put the system's question only from the main thread, and fails meanwhile."""
    for attempt in range(_PERMISSION_ATTEMPTS):
        capture = cv2.VideoCapture(device.index, driver.api)
        opened = capture.isOpened()
        capture.release()
        if opened:
            return
        if attempt == 0:
            notices.warn(_("If macOS asks whether this terminal may use the camera, allow it."))
        time.sleep(_PERMISSION_PAUSE)
    raise UnavailableError(
        "Could not open {name}. Allow your terminal to use the camera, under System Settings >"
        " Privacy & Security > Camera.",
        name=device.name,
    )


def parse_size(text: str) -> Size:
    typed = unicodedata.normalize("NFKC", text)
    if not (match := re.fullmatch(r"\s*([1-9]\d{1,3})\s*[xX×*]\s*([1-9]\d{1,3})\s*", typed)):
        raise BadInputError("--size {text}: give a width and a height, as in 1280x720.", text=text)
    return int(match[1]), int(match[2])


def _matching(wanted: str, devices: Sequence[Device]) -> list[Device]:
    text = wanted.strip().casefold()
    if text.isdecimal():
        return [device for device in devices if str(device.index) == text]
    paths = wanted, os.path.realpath(wanted)
    exact = [each for each in devices if each.path in paths or each.name.casefold() == text]
    return exact or [each for each in devices if text and text in each.name.casefold()]
