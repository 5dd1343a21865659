"""One listening socket, and the web server that answers on it."""

import asyncio
import errno
import logging
import socket
from contextlib import AbstractContextManager, nullcontext, suppress
from pathlib import Path

import uvicorn
from starlette.types import ASGIApp

from ...errors import BadInputError
from ...i18n import cause_of

# Requests that are under way get this many seconds to finish when the server stops.
_SECONDS_TO_STOP = 2


def listen(host: str, port: int, *, or_any_port: bool) -> socket.socket:
    """With `or_any_port`, a port that is taken is no error."""
    if or_any_port:
        with suppress(BadInputError):
            return listen(host, port, or_any_port=False)
        port = 0
    try:
        listening = socket.create_server((host, port))
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise BadInputError(
                "Another program is using port {port}. Is tokivision already running? If not,"
                " choose another port with --port.",
                port=port,
            ) from error
        raise BadInputError(
            "Could not listen on {host}, port {port}: {cause}. Choose another port with --port.",
            host=host,
            port=port,
            # Python adds the address again, in its own notation.
            cause=cause_of(error).partition(" (while")[0],
        ) from error
    # Otherwise a reply's body waits for its headers to be acknowledged, which costs a round trip.
    listening.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listening


class Listener:
    """It speaks HTTPS if it is given a certificate. Several can share one event loop."""

    def __init__(
        self, app: ASGIApp, listening: socket.socket, certificate: Path | None = None
    ) -> None:
        config = uvicorn.Config(
            app,
            log_config=None,
            log_level="error",
            proxy_headers=False,
            lifespan="off",
            ws="none",
            timeout_graceful_shutdown=_SECONDS_TO_STOP,
            ssl_certfile=certificate,
        )
        self._uvicorn, self._socket = _UvicornWithoutSignals(config), listening
        self._task: asyncio.Task[None] | None = None

    def start(self) -> None:
        self._task = asyncio.create_task(self._uvicorn.serve([self._socket]))

    def stop(self) -> None:
        """Any thread may call this."""
        self._uvicorn.should_exit = True

    async def stopped(self) -> None:
        """Wait for the end. Cancelling the wait leaves the server running."""
        if self._task:
            await asyncio.shield(self._task)
        self._socket.close()


class _UvicornWithoutSignals(uvicorn.Server):
    """Each server would take Ctrl-C for itself, and leave the others running."""

    def capture_signals(self) -> AbstractContextManager[None]:  # pyright: ignore[reportIncompatibleMethodOverride]
        return nullcontext()


def _is_a_fault(record: logging.LogRecord) -> bool:
    """A request that is cut off by a stop is none, though uvicorn logs it with a traceback."""
    error = record.exc_info and record.exc_info[1]
    was_cut_off = isinstance(error, asyncio.CancelledError | KeyboardInterrupt)
    return not (was_cut_off or "graceful shutdown" in record.getMessage())


logging.getLogger("uvicorn.error").addFilter(_is_a_fault)
