"""`tokivision serve`: open the sockets, say where the page is, and run the server."""

import asyncio
from collections.abc import Callable, Sequence

import typer
from starlette.routing import BaseRoute

from ...i18n import _
from .. import terminal
from .guard import Guard, new_token
from .listener import Listener, listen
from .phone import PhoneLink
from .server import Backend, create_app

DEFAULT_PORT = 8132
LOOPBACK = "127.0.0.1"


class Server:
    """The page's server, with its sockets open: one for this computer, and perhaps a phone's."""

    def __init__(self, local: Listener, phone: PhoneLink, address: str) -> None:
        self.address = address
        """Where the page is on this computer, with any token."""
        self._local, self._phone = local, phone

    def run(self) -> None:
        """Serve until Ctrl-C, or until another thread calls `stop`."""
        # Windows' default loop stops listening if a client drops while it is being accepted.
        with asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:
            runner.run(self._serve())

    def stop(self) -> None:
        self._local.stop()

    async def _serve(self) -> None:
        self._local.start()
        self._phone.start()
        try:
            await self._local.stopped()
        finally:
            self._local.stop()
            await asyncio.gather(self._local.stopped(), self._phone.close())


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
    listening = listen(LOOPBACK, DEFAULT_PORT if port is None else port, or_any_port=port is None)
    local_port = listening.getsockname()[1]
    app = create_app(routes, backend)
    phone = PhoneLink(app, local_port, or_any_port=not port)
    app.add_route("/page/phone", phone.endpoint, methods=["POST"])
    token = new_token() if lan else None
    invitation = phone.open(token).for_terminal() if token else []
    address = f"http://{LOOPBACK}:{local_port}/{f'?token={token}' if token else ''}"

    for line in (_("On this computer: {address}", address=address), *invitation):
        say(line)
    if open_browser and typer.launch(address) != 0:
        terminal.warn(_("Could not open a browser. Open the address above in one."))
    return Server(Listener(Guard(app, {LOOPBACK, "localhost"}, token), listening), phone, address)
