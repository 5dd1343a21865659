"""Who may use the server: its own page, and on the network only whoever holds the token."""

import json
import secrets
from collections.abc import Collection

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ...api.results import ClockResult, Status
from ...i18n import _, best_language, language, speaking

_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data: blob:;"
    " base-uri 'none'; frame-ancestors 'none'",
    "Cache-Control": "no-store",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
_REFUSAL_PAGE = """<!doctype html>
<html lang="{}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="dark">
<title>tokivision</title>
<h1>{}</h1>
"""


def new_token() -> str:
    return secrets.token_urlsafe(16)


def as_json(content: object, code: int = 200) -> Response:
    """In ASCII, since a player's text may have a lone surrogate, which UTF-8 cannot hold."""
    return Response(json.dumps(content), code, media_type="application/json")


def refusal(request: Request, code: int, message: str) -> Response:
    """The page is told in the player's language, and a script in English."""
    status = Status.UNAVAILABLE if code == 503 else Status.BAD_INPUT
    reply = ClockResult(status=status, message=message).to_dict()
    return as_json(reply | {"message": message} if "/page/" in request.url.path else reply, code)


def _turned_away(request: Request, message: str) -> ASGIApp:
    """A person who opens or reloads the page gets a page, and a script gets JSON."""
    if request.method == "GET" and "text/html" in request.headers.get("accept", ""):
        return HTMLResponse(_REFUSAL_PAGE.format(language(), message), 403)
    return refusal(request, 403, message)


class Guard:
    """A site that the player visits can aim requests here, but not with this Host and Origin.

    A request that is let in is answered in its own language.
    """

    def __init__(self, app: ASGIApp, hosts: Collection[str], token: str | None) -> None:
        self._app, self._hosts, self._token = app, hosts, token

    def revoke_token(self) -> None:
        """From now on, nobody is let in."""
        self._token = new_token()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope)
        host = request.headers.get("host", "").lower()
        name, _colon, port = host.partition(":")
        # A browser shares its cookies among a host's ports, and so among servers.
        cookie = f"tokivision-{port}"
        token = request.query_params.get("token")
        in_address, scheme = self._is_token(token), scope["scheme"]
        secure = "; Secure" if scheme == "https" else ""

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(_HEADERS)
                if in_address:
                    headers["Set-Cookie"] = f"{cookie}={token}; HttpOnly; SameSite=Lax{secure}"
            await send(message)

        accepted = request.headers.get("accept-language", "").split(",")
        with speaking(best_language([request.query_params.get("lang", ""), *accepted])):
            reason = None
            if name not in self._hosts:
                reason = _("Unknown Host. Open the address that tokivision printed.")
            elif request.headers.get("origin") not in (None, f"{scheme}://{host}"):
                reason = _("A page of another Origin may not use this server.")
            elif self._token and not (in_address or self._is_token(request.cookies.get(cookie))):
                reason = _("The token is missing or out of date. Scan the QR code again.")
            app = _turned_away(request, reason) if reason else self._app
            await app(scope, receive, send_with_headers)

    def _is_token(self, given: str | None) -> bool:
        if self._token is None or given is None:
            return False
        return secrets.compare_digest(given.encode(), self._token.encode())
