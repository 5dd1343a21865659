"""Turns the page's requests into views, alike for the server and for the static site's worker.

A request has a `Change`, and the `game` of the last view if there was one. So nothing is kept here
for a still or a typed puzzle, and a picture is read only once.
"""

import base64
from collections.abc import Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from ..api.publish import result_of
from ..errors import BadInputError
from ..game.board import BoardGame
from ..game.game import Game
from ..game.verdicts import BoardInDoubt, FrogsVerdict, NoClock
from ..i18n import _, sentences
from ..parse.boards import looks_like_a_board
from ..parse.changes import Change, whole_number
from ..parse.digits import checked_digits, parse_digits
from ..solver.rules import Position
from ..text import page as words
from ..text.audience import Audience
from .display import upright_part
from .stored import Stored
from .views import Json, View, view_of

if TYPE_CHECKING:
    from ..vision.arrays import Image

Sent = Mapping[str, Any]
# These say where a frame lies in the camera's whole view, and how large that is.
_PLACE = ("x", "y", "width", "height")


def typed(sent: Sent, text: str) -> Json:
    """This needs neither numpy nor OpenCV."""
    change = Change.parse(sent)
    if sent.get("game"):
        return _changed(sent, change)
    if looks_like_a_board(text):
        return _reply(sent, change, Stored(BoardGame(text)))
    if not any(map(str.isdecimal, text)):
        raise BadInputError(
            _("That is not a puzzle. Type digits, as in 2 2 1 1 3 2, or a board, as in BBBB_AAAA.")
        )
    opening = Position(checked_digits(parse_digits(text)))
    return _reply(sent, change, Stored(Game.begin(opening, change.corrections)))


def picture(sent: Sent, image: "Image | None", *, diagrams: bool = True) -> Json:
    """`diagrams` is False where Tesseract cannot be had."""
    from ..game.picture import read_any_clock, recounted

    change = Change.parse(sent)
    if image is None:
        return _changed(sent, change)
    if sent.get("game"):
        stored = Stored.from_text(str(sent["game"]))
        if isinstance(stored.game, Game) and change.count:
            stored = replace(stored, game=recounted(stored.game, image, change.count))
        return _reply(sent, change, stored)
    size, corrections = (image.shape[1], image.shape[0]), change.corrections
    if reading := read_any_clock(image, change.count, diagrams=diagrams):
        # Only a puzzle that was stored under version 1 comes with these.
        counts = tuple(map(int, filter(str.isdecimal, str(sent.get("counts", "")).split())))
        return _reply(sent, change, Stored(Game.begin(reading, corrections, counts=counts), size))
    return _calculator(sent, change, image, diagrams=diagrams)


def _calculator(sent: Sent, change: Change, image: "Image", *, diagrams: bool) -> Json:
    from ..game.calculator import decide_display
    from ..vision.lcd.read import read_display

    display = read_display(image)
    verdict = decide_display(display) if display else NoClock()
    if display and isinstance(verdict, FrogsVerdict | BoardInDoubt):
        rival = verdict.rival if isinstance(verdict, BoardInDoubt) else None
        game = BoardGame(verdict.board, from_photo=True, rival=rival).correct(change.settings)
        size = image.shape[1], image.shape[0]
        return _reply(sent, change, Stored(game, size, display=upright_part(display)))
    result = result_of(verdict, Audience.PAGE)
    message = result.message if display else words.nothing_found(diagrams=diagrams)
    view = View(headline=_(words.HEADLINES[result.status]), message=message)
    return view.to_dict() | {"result": result.to_dict()}


def live(sent: Sent, frame: "Image | None") -> Json:
    """A frame of the camera's game, a change to it, or both."""
    from .live import camera_called

    camera = camera_called(str(sent.get("camera", "")))
    camera.follower.change(Change.parse(sent))
    if (milliseconds := whole_number(sent, "milliseconds")) is not None:
        x, y, width, height = (whole_number(sent, name) or 0 for name in _PLACE)
        camera.see(frame, milliseconds / 1000, (x, y), (width, height) if width * height else None)
    return camera.view()


def report(sent: Sent, image: "Image | None", *, diagrams: bool = True) -> Json:
    """The zip for a still's picture or, with none, for the camera's last clock."""
    from ..report.archive import report_on_still, truth_of
    from ..report.notes import report_notes
    from .live import camera_called

    whole = bool(whole_number(sent, "whole"))
    if image is None:
        made = camera_called(str(sent.get("camera", ""))).follower.report(whole=whole)
    elif (made := report_on_still(image, whole=whole, diagrams=diagrams)) and sent.get("game"):
        made = replace(made, truth=truth_of(Stored.from_text(str(sent["game"])).game))
    if not made:
        why = _("No puzzle was found to crop to. A report can only keep the whole picture.")
        return {"zip": None, "pictures": [], "text": "", "notes": why}
    data, pictures, text = replace(made, note=str(sent.get("note", ""))).pack()
    notes = sentences(*report_notes(made))
    return {
        "zip": base64.b64encode(data).decode(),
        "pictures": pictures,
        "text": text,
        "notes": notes,
    }


def _changed(sent: Sent, change: Change) -> Json:
    stored = Stored.from_text(str(sent.get("game")))
    if whole_number(sent, "lost_picture"):
        stored = replace(stored, size=None, display=None)
    game = stored.game
    game = game.correct(change.settings) if isinstance(game, BoardGame) else game.changed(change)
    return _reply(sent, change, replace(stored, game=game))


def _reply(sent: Sent, change: Change, stored: Stored) -> Json:
    game, plain = stored.game, whole_number(sent, "plain")
    if isinstance(game, Game) and change.shortest is not None:
        game = game.with_shortest(change.shortest)
    game = game.walk(change.step_from(game.at))
    as_diagram = stored.as_diagram if plain is None else bool(plain)
    stored = replace(stored, game=game, as_diagram=as_diagram)
    # The switch for the diagram is not offered for a board.
    size = None if as_diagram and isinstance(game, Game) else stored.size
    view = view_of(game, size, stored.display)
    result = result_of(game.start, Audience.PAGE)
    return view.to_dict() | {"game": stored.to_text(), "result": result.to_dict()}
