"""The way in for a phone: HTTPS on the home network, open only while the player wants it."""

import asyncio
import io
import os
import socket
from contextlib import suppress
from dataclasses import dataclass
from ipaddress import IPv4Address

import segno
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.types import ASGIApp

from ...errors import BadInputError, UnavailableError
from ...i18n import _, cause_of, quoted
from .guard import Guard, as_json, new_token
from .listener import Listener, listen

# It chooses among the computer's addresses, as where a VPN has taken the default route.
ADDRESS_VARIABLE = "TOKIVISION_ADDRESS"
# This address is set aside for examples, so it is nobody's and takes the default route.
_ELSEWHERE = ("192.0.2.1", 9)


@dataclass(frozen=True)
class Invitation:
    """What the player needs to connect a phone."""

    host: str
    address: str

    def advice(self) -> list[str]:
        return [
            _(
                "The phone will warn that the connection is not private. That is expected, because"
                " your computer made its own certificate."
            ),
            _('On an iPhone, tap "Show Details", "visit this website" and "Visit Website".'),
            _('On Android, tap "Advanced" and "Proceed to {host}".', host=self.host),
            _(
                "If the page does not open, put the phone on the same Wi-Fi as this computer, and"
                " let tokivision through the computer's firewall."
            ),
        ]

    def for_terminal(self) -> list[str]:
        code = io.StringIO()
        segno.make_qr(self.address).terminal(code, compact=True)
        link = _("On a phone in the same network: {address}", address=self.address)
        return [link, *code.getvalue().splitlines(), *self.advice()]

    def for_page(self) -> dict[str, object]:
        code = segno.make_qr(self.address).svg_data_uri(light="white", omitsize=True)
        return {"address": self.address, "code": code, "advice": self.advice()}


@dataclass(frozen=True)
class _Opened:
    invitation: Invitation
    guard: Guard
    listener: Listener


class PhoneLink:
    """Until `open`, nothing listens on the network."""

    def __init__(self, app: ASGIApp, port: int, *, or_any_port: bool) -> None:
        self._app, self._port, self._or_any_port = app, port, or_any_port
        self._opened: _Opened | None = None
        self._switching = asyncio.Lock()

    def open(self, token: str) -> Invitation:
        """Listen. Requests wait until `start` is called in the event loop."""
        # The library for certificates is slow to load, and only a phone needs it.
        from .certificate import certificate_for

        ip = lan_address()
        host, certificate = str(ip), certificate_for(ip)
        listening = listen(host, self._port, or_any_port=self._or_any_port)
        address = f"https://{host}:{listening.getsockname()[1]}/?token={token}"
        invitation, guard = Invitation(host, address), Guard(self._app, {host}, token)
        self._opened = _Opened(invitation, guard, Listener(guard, listening, certificate))
        return invitation

    def start(self) -> None:
        if self._opened:
            self._opened.listener.start()

    async def close(self) -> None:
        opened, self._opened = self._opened, None
        if opened:
            # A connection that is still shaking hands outlasts the listener.
            opened.guard.revoke_token()
            opened.listener.stop()
            await opened.listener.stopped()

    async def endpoint(self, request: Request) -> Response:
        """`?turn=on` or `?turn=off`. The reply is the invitation, or null while none is open."""
        # Plain HTTP is spoken only on the loopback address, and so only to this computer.
        if request.scope["scheme"] != "http":
            raise HTTPException(403, _("Only the computer's own page can do that."))
        async with self._switching:
            turn = request.query_params.get("turn")
            if turn == "off":
                await self.close()
            elif turn == "on" and not self._opened:
                self.open(new_token())
                self.start()
            return as_json(self._opened and self._opened.invitation.for_page())


def lan_address() -> IPv4Address:
    """This computer's address in its network. Connecting a UDP socket sends nothing."""
    if chosen := os.environ.get(ADDRESS_VARIABLE, "").strip():
        return _parse_address(chosen)
    try:
        with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
            probe.connect(_ELSEWHERE)
            return IPv4Address(probe.getsockname()[0])
    except OSError as error:
        raise UnavailableError(
            "A phone cannot connect, because this computer is not on a network ({cause}).",
            cause=cause_of(error),
        ) from error


def _parse_address(text: str) -> IPv4Address:
    with suppress(ValueError):
        if not (address := IPv4Address(text)).is_unspecified:
            return address
    raise BadInputError(
        "{variable} is {text}. Set it to this computer's address, such as 192.168.1.20.",
        variable=ADDRESS_VARIABLE,
        text=quoted(text),
    )
