"""`tokivision serve`: open the sockets, say where the page is, and run the server."""

import asyncio
import io
import logging
import secrets
import socket
from collections.abc import Callable, Sequence
from contextlib import suppress

import segno
import typer
import uvicorn
from starlette.applications import Starlette
from starlette.routing import BaseRoute

from ...errors import BadInputError, UnavailableError
from ...i18n import _, cause_of
from .. import terminal
from .server import LOOPBACK, Backend, create_app

DEFAULT_PORT = 8132
# Set aside for examples, so it is nobody's address and takes the default route.
_ELSEWHERE = ("192.0.2.1", 9)
_SECONDS_TO_STOP = 2


class Server:
    """The page's server, with its sockets open."""

    def __init__(self, app: Starlette, sockets: list[socket.socket], address: str) -> None:
        self.address = address
        """Where the page is on this computer, with any token."""
        config = uvicorn.Config(
            app,
            log_level="error",
            proxy_headers=False,
            lifespan="off",
            ws="none",
            timeout_graceful_shutdown=_SECONDS_TO_STOP,
        )
        self._uvicorn, self._sockets = uvicorn.Server(config), sockets

    def run(self) -> None:
        """Serve until Ctrl-C, or until another thread calls `stop`."""
        # A request that is cut off by the stop is no fault, though uvicorn would log a traceback.
        logging.getLogger("uvicorn.error").filters = [lambda _: not self._uvicorn.should_exit]
        # Windows' default loop stops listening if a client drops while it is being accepted.
        with asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:
            runner.run(self._uvicorn.serve(self._sockets))

    def stop(self) -> None:
        self._uvicorn.should_exit = True


def serve(port: int | None, *, open_browser: bool, lan: bool) -> None:
    server = open_server(port, open_browser=open_browser, lan=lan)
    terminal.warn(_("Ctrl-C stops the server."))
    server.run()


def open_server(
    port: int | None,
    *,
    open_browser: bool,
    lan: bool,
    routes: Sequence[BaseRoute] = (),
    backend: Backend = "serve",
    say: Callable[[str], None] = terminal.say,
) -> Server:
    """Listen, and say where. `routes` are served beside the page's, behind the same guards."""
    lan_hosts = [lan_address()] if lan else []
    token = secrets.token_urlsafe(16) if lan else None
    sockets = _listen([LOOPBACK, *lan_hosts], port)
    ending = f":{sockets[0].getsockname()[1]}/{f'?token={token}' if token else ''}"
    address = f"http://{LOOPBACK}{ending}"

    say(_("On this computer: {address}", address=address))
    for host in lan_hosts:
        on_lan = f"http://{host}{ending}"
        say(_("On a phone in the same network: {address}", address=on_lan))
        for line in _qr_code(on_lan):
            say(line)
    if open_browser and typer.launch(address) != 0:
        terminal.warn(_("Could not open a browser. Open the address above in one."))
    return Server(create_app(lan_hosts, token, routes, backend), sockets, address)


def lan_address() -> str:
    """This machine's address in its network. Connecting a UDP socket sends nothing."""
    try:
        with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
            probe.connect(_ELSEWHERE)
            return probe.getsockname()[0]
    except OSError as error:
        raise UnavailableError(
            "--lan: this computer is not on a network ({cause}).", cause=cause_of(error)
        ) from error


def _listen(hosts: Sequence[str], port: int | None) -> list[socket.socket]:
    """One port on every host. Unless one was asked for, any will do when the usual is taken."""
    if port is None:
        with suppress(BadInputError):
            return _listen(hosts, DEFAULT_PORT)
    sockets: list[socket.socket] = []
    try:
        for host in dict.fromkeys(hosts):
            sockets.append(socket.create_server((host, port or 0)))
            port = sockets[0].getsockname()[1]
    except OSError as error:
        raise BadInputError(
            "Could not listen on port {port}: {cause}. Choose another with --port.",
            port=port,
            cause=cause_of(error),
        ) from error
    return sockets


def _qr_code(text: str) -> list[str]:
    drawn = io.StringIO()
    segno.make_qr(text).terminal(drawn, compact=True)
    return drawn.getvalue().splitlines()
