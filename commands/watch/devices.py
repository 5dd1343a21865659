"""`tokivision devices`: the capture devices, by name."""

from dataclasses import asdict

from ...api.results import SCHEMA
from ...i18n import _
from ...sources.devices import NO_DEVICE, find_devices
from ...sources.drivers import choose_driver
from .. import terminal


def list_devices(*, as_json: bool) -> int:
    devices = find_devices(choose_driver(None))
    for device in devices:
        if as_json:
            terminal.say_json({"schema": SCHEMA} | asdict(device))
        else:
            terminal.say(str(device))
    if not devices:
        terminal.warn(_(NO_DEVICE))
    return 0
