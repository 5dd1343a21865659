"""The pictures in the README and docs/: the product's own output, on rendered input."""

from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np

from tokivision import animate, annotate, solve_digits, solve_frogs_photo, solve_image
from tokivision.commands.watch.scene import Scene
from tokivision.draw import animation
from tokivision.draw.palettes import DARK
from tokivision.draw.stages import stage_pictures
from tokivision.game.follow import Follower
from tokivision.sources.frames import Frame
from tokivision.text.events import LOOKING
from tokivision.vision.arrays import Image
from tokivision.vision.clock.read import read_clock
from tokivision.vision.clock.trace import Trace
from tokivision.vision.picture import encode, load

from . import effects
from .glyphs import STROKES, draw_strokes
from .lettering import WHITE, put_text
from .paint import write_jpeg
from .playthrough import Playthrough

_PANEL_WIDTH = 600
_PANEL_HEIGHT = 340
_TITLE_HEIGHT = 36
_KEY_SIDE = 150
# A digit's square in the key reaches this many disc radii from its middle.
_KEY_REACH = 1.15
_ANIMATION_SIZE = (640, 360)
_ANIMATION_RATE = 6
_ANIMATION_COLOURS = 96


def redraw(samples: Path, folder: Path) -> None:
    _redraw_styles(samples, folder)
    (folder / "digits.png").write_bytes(encode(_digit_key(), ".png"))
    frames = list(_watched_game())
    times = [1000 // _ANIMATION_RATE] * len(frames)
    (folder / "guide.gif").write_bytes(animation.encode(frames, ".gif", times, _ANIMATION_COLOURS))
    image = load(samples / "clocks" / "clean-10.jpg")
    read_clock(image, trace=(trace := Trace()))
    panels = [_panel(*stage) for stage in stage_pictures(image, trace)]
    write_jpeg(folder / "stages.jpg", np.vstack([np.hstack(panels[:2]), np.hstack(panels[2:])]))


def _redraw_styles(samples: Path, folder: Path) -> None:
    """Each is what the command beside it in docs/pictures.md writes."""
    clocks, photo = samples / "clocks", samples / "lcd" / "front.jpg"
    write_jpeg(folder / "solved.jpg", annotate(clocks / "clean-10.jpg"))
    steps = annotate(clocks / "desktop-08.jpg", style="steps", labels="none")
    write_jpeg(folder / "steps.jpg", steps)
    diagram = annotate(solve_digits("2354224132"), theme="light", labels="none")
    (folder / "diagram.png").write_bytes(encode(diagram, ".png"))
    five = clocks / "clean-05.jpg"
    (folder / "animated.gif").write_bytes(animate(solve_image(five), five))
    (folder / "frogs.webp").write_bytes(animate(solve_frogs_photo(photo), photo, format="webp"))


def _digit_key() -> Image:
    """The game's six digits, upright and each on a disc, over the numbers that they stand for."""
    cards, middle = [], _KEY_SIDE // 2
    for digit, strokes in STROKES.items():
        card = np.full((_KEY_SIDE * 4 // 3, _KEY_SIDE, 3), DARK.paper[::-1], np.uint8)
        radius = round(middle / _KEY_REACH)
        for colour, width in ((DARK.disc, cv2.FILLED), (WHITE, 2)):
            cv2.circle(card, (middle, middle), radius, colour[::-1], width, cv2.LINE_AA)
        ink = draw_strokes(
            (np.multiply(0.9, line) for line in strokes), _KEY_SIDE, _KEY_REACH, 0.17
        )[..., None]
        card[:_KEY_SIDE] = card[:_KEY_SIDE] * (1 - ink) + ink * DARK.digits[digit - 1][::-1]
        put_text(card, str(digit), (middle, 1.13 * _KEY_SIDE), _KEY_SIDE / 5, WHITE)
        cards.append(card)
    return np.hstack(cards)


def _watched_game() -> Iterator[Image]:
    """What the window of `watch` shows while a short game is won, with a pause after two moves."""
    game, follower = Playthrough(7, _ANIMATION_SIZE, _ANIMATION_RATE), Follower()
    game.deal((2, 3, 1, 2, 3, 1, 2))
    game.wait(1.5)
    for step, slot in enumerate(solve_digits(game.stage.digits).order or ()):
        if step == 2:
            game.wait(1.5, effects.paused(0.015, 0.7))
        game.walk_to(slot, 0.5)
        game.clear(slot)
        game.wait(0.8)
    for number, image in enumerate(game.frames()):
        frame = Frame(image, number, number / game.rate)
        follower.see(image, number, frame.seconds)
        held = follower.snapshot if follower.stopped else None
        if follower.game:
            yield Scene(frame, LOOKING, follower.game, follower.ring, held).for_player


def _panel(title: str, picture: Image) -> Image:
    scale = min((_PANEL_WIDTH - 10) / picture.shape[1], _PANEL_HEIGHT / picture.shape[0])
    small = cv2.resize(picture, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    panel = np.full((_TITLE_HEIGHT + _PANEL_HEIGHT, _PANEL_WIDTH, 3), 30, np.uint8)
    left = (_PANEL_WIDTH - small.shape[1]) // 2
    panel[_TITLE_HEIGHT:][: len(small), left : left + small.shape[1]] = small
    put_text(panel, title, (_PANEL_WIDTH / 2, _TITLE_HEIGHT / 2), 15, WHITE)
    return panel
