"""A home network on the loopback interface, and a phone in it."""

import os
import sys
import threading
from contextlib import contextmanager
from pathlib import Path
from unittest.mock import patch

import httpx

from tokivision.commands.serve.command import open_server
from tokivision.commands.serve.phone import ADDRESS_VARIABLE

# It stands in for the computer's address in the network. macOS has only one loopback address.
LAN_HOST = "127.0.0.1" if sys.platform == "darwin" else "127.0.0.2"


@contextmanager
def home_network():
    """Commands that are started inside keep their certificate under the current folder."""
    folder = str(Path("settings").absolute())
    variables = {"win32": "LOCALAPPDATA", "darwin": "HOME"}
    settings = {ADDRESS_VARIABLE: LAN_HOST, variables.get(sys.platform, "XDG_CONFIG_HOME"): folder}
    with patch.dict(os.environ, settings):
        yield


def phone_client(**options):
    """A phone whose player has tapped past the certificate's warning."""
    return httpx.Client(**{"verify": False, "trust_env": False, "timeout": 60} | options)


@contextmanager
def served_in_network(*, lan):
    """Gives the addresses that `serve` printed: this computer's, and with `lan` the phone's."""
    said = []
    with home_network():
        server = open_server(0, open_browser=False, lan=lan, say=said.append)
        thread = threading.Thread(target=server.run)
        thread.start()
        try:
            yield [line.split()[-1] for line in said if "://" in line]
        finally:
            server.stop()
            thread.join()
