"""The routes. /api/solve is public; those under /page/ serve the page alone, and may change."""

import asyncio
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from contextvars import copy_context
from pathlib import Path
from typing import Literal

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import BaseRoute, Route

from ... import web
from ...api.publish import result_of
from ...errors import BadInputError, TokivisionError, UnavailableError
from ...game.picture import decide_any_picture
from ...i18n import _
from ...text.audience import Audience
from ...vision import picture
from ...vision.arrays import Image
from ...vision.picture import limits
from ...web import catalogues, requests
from ...web.annotated import annotated
from ..inputs import MAX_TYPED_BYTES
from .guard import as_json, refusal

# The command that feeds the page.
Backend = Literal["serve", "watch"]
_Solve = Callable[[bytes, Request], Response]

# The types are given, because Windows' registry often calls a script text/plain.
_MEDIA_TYPES = {
    ".css": "text/css",
    ".html": "text/html",
    ".jpg": "image/jpeg",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
}
# These two bound the memory. Further requests wait, unread.
_UPLOADS_AT_ONCE = 4
_DECODED_AT_ONCE = 2
# A phone that leaves the network in mid-upload must not keep its place.
_STALL_SECONDS = 10
# Nor must one that trickles: after that long, it has to average this many bytes a second.
_SLOWEST = 10_000


def create_app(routes: Sequence[BaseRoute], backend: Backend) -> Starlette:
    """It checks nobody: each listener puts a `Guard` of its own in front."""
    uploads = asyncio.Semaphore(_UPLOADS_AT_ONCE)
    threads = ThreadPoolExecutor(_DECODED_AT_ONCE)

    def solving(path: str, solve: _Solve, *, is_text: bool = False) -> Route:
        check_size = check_typed_size if is_text else _check_picture_size

        async def endpoint(request: Request) -> Response:
            check_size(int(request.headers.get("content-length", 0)))
            # Text is small, so it need not wait behind pictures.
            async with nullcontext() if is_text else uploads:
                body = await read_body(request, check_size)
                return await asyncio.wrap_future(
                    threads.submit(copy_context().run, solve, body, request)
                )

        return Route(path, endpoint, methods=["POST"])

    return Starlette(
        routes=[
            *routes,
            solving("/api/solve", _solve),
            solving("/page/picture", _view_picture),
            solving("/page/typed", _view_typed, is_text=True),
            solving("/page/live", _view_live),
            solving("/page/report", _report),
            solving("/page/annotated", _annotated),
            solving("/page/jpeg", _as_jpeg),
            *_page_files(backend),
        ],
        exception_handlers={HTTPException: _refuse, TokivisionError: _refuse},
    )


def _solve(body: bytes, _request: Request) -> Response:
    verdict = decide_any_picture(picture.load(body))
    return as_json(result_of(verdict, Audience.COMMAND).to_dict())


def _view_typed(body: bytes, request: Request) -> Response:
    return as_json(requests.typed(_options(request), body.decode(errors="replace")))


def _view_picture(body: bytes, request: Request) -> Response:
    is_a_change = not body and "game" in request.query_params
    return as_json(requests.picture(_options(request), None if is_a_change else _image(body)))


def _view_live(body: bytes, request: Request) -> Response:
    return as_json(requests.live(_options(request), _image(body) if body else None))


def _report(body: bytes, request: Request) -> Response:
    return as_json(requests.report(_options(request), _image(body) if body else None))


def _annotated(body: bytes, request: Request) -> Response:
    return as_json(annotated(_options(request), _image(body) if body else None))


def _as_jpeg(body: bytes, _request: Request) -> Response:
    """Most browsers cannot show a HEIC or a TIFF themselves."""
    return Response(picture.encode(_image(body), ".jpg"), media_type="image/jpeg")


def _options(request: Request) -> dict[str, str | list[str]]:
    return {**request.query_params, "set": request.query_params.getlist("set")}


def _image(body: bytes) -> Image:
    # An error is this name, a colon and the cause.
    return picture.load(body, _("That could not be opened"))


async def read_body(request: Request, check_size: Callable[[int], None]) -> bytes:
    """Counted as it comes, since a chunked upload declares no length."""
    body, chunks, began, behind = bytearray(), request.stream(), time.monotonic(), 0.0
    try:
        while chunk := await asyncio.wait_for(anext(chunks), _STALL_SECONDS - behind):
            body += chunk
            behind = max(time.monotonic() - began - len(body) / _SLOWEST, 0)
            check_size(len(body))
    except (TimeoutError, ClientDisconnect):
        raise HTTPException(408, _("The upload stopped, or was too slow.")) from None
    return bytes(body)


def _check_picture_size(size: int) -> None:
    try:
        limits.check_byte_count(size, "the picture")
    except BadInputError as error:
        raise HTTPException(413, str(error)) from error


def check_typed_size(size: int) -> None:
    if size > MAX_TYPED_BYTES:
        message = _("The text is longer than the limit of {most:,} bytes.", most=MAX_TYPED_BYTES)
        raise HTTPException(413, message)


async def _refuse(request: Request, error: Exception) -> Response:
    if not isinstance(error, HTTPException):
        return refusal(request, 503 if isinstance(error, UnavailableError) else 400, str(error))
    response = refusal(request, error.status_code, error.detail)
    response.headers.update(error.headers or {})
    return response


def _page_files(backend: Backend) -> Iterator[Route]:
    folder = Path(web.__file__).with_name("page")
    yield file_route("/", folder / "index.html")
    yield file_route("/page/backend.js", folder / f"{backend}-backend.js")
    yield Route(
        "/page/catalogues.js", Response(catalogues.script(), media_type=_MEDIA_TYPES[".js"])
    )
    for file in folder.iterdir():
        if file.suffix in _MEDIA_TYPES:
            yield file_route(f"/page/{file.name}", file)


def file_route(path: str, file: Path) -> Route:
    content = file.read_bytes()

    async def endpoint(_request: Request) -> Response:
        return Response(content, media_type=_MEDIA_TYPES[file.suffix])

    return Route(path, endpoint)
