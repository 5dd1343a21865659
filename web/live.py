"""A game that is being followed, as the page shows it."""

from functools import lru_cache
from typing import Any

import numpy as np

from ..draw import styles
from ..draw.clock import sighting_marks
from ..draw.floor import floor_of
from ..draw.marks import Drawing, Size
from ..game.game import Game
from ..i18n import _, language
from ..report.clip import ClipFollower
from ..text import page as words
from ..vision.arrays import Image
from . import aim
from .stored import Stored
from .views import Json, View, painted, view_of

# A follower holds many frames, so the one that was used longest ago is forgotten. Two pages of
# one server may be live at once: a camera and a shared screen.
_CAMERAS = 2
# The static site puts the browser's own encoder here.
follower_options: dict[str, Any] = {}


def live_view(game: Game, number: int | None, *, stopped: bool) -> Json:
    """`number` is the clock's place in its rift."""
    sight = words.sight(game, stopped=stopped)
    return _view_of(game, language()) | {"sight": sight, "following": not stopped, "clock": number}


# Drawing a view costs more than following a frame.
@lru_cache(2 * _CAMERAS)
def _view_of(game: Game, in_language: str) -> Json:
    # After a reload the camera is off, so the game goes on as a typed one.
    stored = None if game.in_doubt else Stored(game.without_camera()).to_text()
    return view_of(game).to_dict() | {"game": stored}


class Camera:
    """One page's camera. Its frames may be only a part of the view that the page shows."""

    def __init__(self) -> None:
        self.follower = ClipFollower(**follower_options)
        self._frame: Image = np.zeros((1, 1, 3), np.uint8)
        self._origin, self._size = (0, 0), (1, 1)

    def see(self, frame: Image | None, seconds: float, origin: Size, size: Size | None) -> None:
        """With no frame, the camera gives none."""
        if frame is None:
            self._frame = np.zeros_like(self._frame)
        else:
            self._frame, self._origin = frame, origin
            self._size = size or (frame.shape[1], frame.shape[0])
        self.follower.see(self._frame, 0, seconds)

    def view(self) -> Json:
        follower = self.follower
        game, ring = follower.game, follower.tracker.whereabouts
        stops = aim.stops_wanted(self._frame, ring)
        if game:
            view = live_view(game, follower.clock_number, stopped=follower.stopped)
        else:
            headline, message = words.while_aiming(follower.tracker.sighting, too_bright=stops < 0)
            undo = _("Undo Reread") if follower.can_undo_reread else ""
            view = View(headline=headline, message=message, undo=undo).to_dict()
        needs = {"stops": stops, "box": ring and aim.box_of(ring, self._origin, self._size)}
        return view | {"overlay": self._overlay(), "idle": follower.tracker.idle, "aim": needs}

    def _overlay(self) -> str | None:
        follower = self.follower
        game, ring, sighting = follower.game, follower.ring, follower.tracker.sighting
        offset, marks = complex(*self._origin), []
        if sighting and (not game or game.in_doubt):
            digits = [slot.clear_digit for slot in sighting.slots]
            marks += sighting_marks(digits, floor_of(sighting.ring).moved(offset=offset))
        if game and ring:
            floor = floor_of(ring).moved(offset=offset)
            marks += styles.overlay(game.verdict, floor, self._size).marks
        return painted(Drawing(self._size, tuple(marks))) if marks else None


@lru_cache(_CAMERAS)
def camera_called(name: str) -> Camera:
    return Camera()
