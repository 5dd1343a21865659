"""`watch --page`: the live guide, the overlay for OBS, and the stream of events."""

import asyncio
import json
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from pathlib import Path
from queue import SimpleQueue
from urllib.parse import urlsplit

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from .... import web
from ....api.results import Event
from ....draw import styles, svg
from ....draw.marks import Drawing
from ....errors import BadInputError
from ....game.game import Game
from ....i18n import _, language, languages, listed, speaking
from ....parse.changes import Change
from ....text.events import LOOKING
from ....web.live import live_view
from ....web.views import View, view_of
from ...serve.command import open_server
from ...serve.server import check_typed_size, file_route, read_body
from ..scene import Command, Outlet, Scene, marks_over
from ..session import NO_PICTURE
from .feed import Feed

# A listener may fall this many events behind, which is several games.
_EVENT_BACKLOG = 200
# The corner's ring is drawn this many pixels across, and the overlay scales it.
_RING_SIDE = 360
_OVERLAY_FILES = Path(web.__file__).with_name("overlay")
_CORNERS = ("top-right", "top-left", "bottom-right", "bottom-left")


class Page(Outlet):
    """The server has a thread of its own. Its commands wait for the watch's."""

    has_viewer = True

    def __init__(
        self,
        port: int | None,
        *,
        lan: bool,
        open_browser: bool,
        say: Callable[[str], None],
    ) -> None:
        self._events = Feed(_EVENT_BACKLOG)
        self._marks, self._ring = Feed(1), Feed(1)
        self._views = {code: Feed(1) for code in languages()}
        self._game: Game | None = None
        self._commands: SimpleQueue[Command] = SimpleQueue()
        self._drawn: object = None
        self._show_view(Scene(NO_PICTURE, LOOKING))
        self._server = open_server(
            port,
            open_browser=open_browser,
            lan=lan,
            routes=self._routes(),
            backend="watch",
            say=say,
        )
        overlay = urlsplit(self._server.address)._replace(path="/overlay").geturl()
        say(_("For OBS: {address}", address=overlay))
        self._thread = threading.Thread(target=self._server.run, daemon=True)
        self._thread.start()

    def tell(self, event: Event) -> None:
        # Each screenshot in a folder stands alone, so one that is not read also ends the game.
        starts_over = event.event in ("clock", "unsure", "not_found")
        self._events.publish(event.to_dict(), starts_over=starts_over)

    def show(self, scene: Scene) -> None:
        self._show_view(scene)
        guide, ring = scene.guide, scene.ring
        if (guide, ring) != self._drawn:
            self._drawn = guide, ring
            marks = guide and ring and marks_over(guide, ring, scene.size, language())
            self._marks.replace(_as_svg(marks, paper=False))
            small = guide and ring and styles.small_ring(guide, _RING_SIDE)
            self._ring.replace(_as_svg(small, paper=True))

    def commands(self) -> Iterator[Command]:
        while not self._commands.empty():
            command = self._commands.get()
            if command.done and command.done.set_running_or_notify_cancel():
                yield command

    def close(self) -> None:
        for feed in (self._events, *self._views.values(), self._marks, self._ring):
            feed.close()
        self._server.stop()
        self._thread.join()

    def _show_view(self, scene: Scene) -> None:
        self._game = game = scene.game
        for code, feed in self._views.items():
            with speaking(code):
                if game:
                    feed.replace(live_view(game, scene.clock_number, stopped=scene.stopped))
                    continue
                message = _("Each step will show here. Turn on Speak to hear it too.")
                feed.replace(View(headline=_(scene.waiting), message=message).to_dict())

    async def _listen(self, request: Request) -> Response:
        return await self._views[language()].endpoint(request)

    def _steps(self, request: Request) -> Response:
        """The view of every step, for a page that the watch may leave alone."""
        steps = range(game.seen, len(game.route) + 1) if (game := self._game) else ()
        return JSONResponse([view_of(game.preview(step)).to_dict() for step in steps if game])

    def _routes(self) -> list[Route]:
        overlay = file_route("/overlay", _OVERLAY_FILES / "overlay.html")

        async def checked_overlay(request: Request) -> Response:
            if request.query_params.get("corner", "") not in ("", *_CORNERS):
                raise HTTPException(400, f"corner must be {listed(_CORNERS, 'or')}.")
            return await overlay.endpoint(request)

        return [
            Route("/api/events", self._events.endpoint),
            Route("/page/views", self._listen),
            Route("/page/steps", self._steps, methods=["POST"]),
            Route("/page/amend", self._change, methods=["POST"]),
            Route("/overlay", checked_overlay),
            Route("/overlay/marks", self._marks.endpoint),
            Route("/overlay/ring", self._ring.endpoint),
            file_route("/overlay/overlay.css", _OVERLAY_FILES / "overlay.css"),
            file_route("/overlay/overlay.js", _OVERLAY_FILES / "overlay.js"),
        ]

    async def _change(self, request: Request) -> Response:
        try:
            change = json.loads(await read_body(request, check_typed_size))
        except (ValueError, RecursionError):
            change = None
        if not isinstance(change, dict):
            raise HTTPException(400, "A change must be a JSON object.")
        done: Future[None] = Future()
        try:
            self._commands.put(Command(Change.parse(change), done=done, language=language()))
            await asyncio.wrap_future(done)
        except BadInputError as error:
            raise HTTPException(400, str(error)) from error
        return Response(status_code=204)


def _as_svg(drawing: Drawing | None, *, paper: bool) -> dict[str, str]:
    return {"svg": svg.paint(drawing, paper=paper) if drawing else ""}
