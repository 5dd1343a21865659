"""The README's pictures of the page: `python -m benchmarks.screenshots [LANGUAGE]...`.

The page runs in Chromium at a phone's size, and its camera films a rendered game.
"""

from collections.abc import Iterator
from typing import Annotated

import cv2
import numpy as np
import typer
from playwright.sync_api import Page, ViewportSize

import tokivision
from samples.paint import write_jpeg
from samples.playthrough import Playthrough
from tokivision.i18n import languages
from tokivision.vision.arrays import Image
from tokivision.vision.picture import load

from .chromium import ROOT, as_base64, chromium, served, stand_in

_DIGITS = (2, 3, 1, 4, 2, 4, 1, 3, 2)
_SEED = 7
_MOVES = 2
_PHONE: ViewportSize = {"width": 390, "height": 720}
# The camera is held upright, and the clock's discs span this share of its view's width.
_VIEW = (720, 1280)
_SPAN = 0.64
_ROOM = (22, 18, 17)
_GUTTER = 20


def _filmed() -> list[Image]:
    """The clock before each move, and after the last."""
    game = Playthrough(_SEED)
    game.deal(_DIGITS)
    game.hold(1)
    for slot in (tokivision.solve_digits(_DIGITS).order or ())[:_MOVES]:
        game.walk_to(slot)
        game.clear(slot)
        game.hold(1)
    frames = list(game.frames())
    centres = np.array([(slot.x, slot.y) for slot in tokivision.solve_image(frames[0]).slots or ()])
    zoom = _SPAN * _VIEW[0] / np.ptp(centres[:, 0])
    shift = np.divide(_VIEW, 2) - zoom * (centres.min(axis=0) + centres.max(axis=0)) / 2
    to_view = np.column_stack([zoom * np.eye(2), shift])
    return [cv2.warpAffine(frame, to_view, _VIEW, borderValue=_ROOM) for frame in frames]


def _screens(page: Page, views: list[Image]) -> Iterator[Image]:
    """The first screen, a game that is followed, and that game once the phone is put down."""

    def shot() -> Image:
        return load(page.screenshot(animations="disabled"))

    page.wait_for_selector("#home")
    yield shot()
    page.click("#use-camera")
    for moves, view in enumerate(views):
        page.evaluate("(jpeg) => phone.show([jpeg])", as_base64(view))
        page.wait_for_selector(f"#order button:nth-child({moves + 1})[aria-current=step]")
    page.wait_for_selector("#stage:not(.put-down) #sight.locked")
    yield shot()
    page.evaluate("(jpeg) => phone.show([jpeg])", as_base64(np.full_like(views[0], _ROOM)))
    page.wait_for_selector("#stage.put-down #sight:not(.locked)")
    yield shot()


def main(codes: Annotated[list[str] | None, typer.Argument()] = None) -> None:
    views = _filmed()
    with chromium() as browser, served() as address:
        for code in codes or languages():
            with browser.new_context(
                viewport=_PHONE,
                device_scale_factor=1.5,
                is_mobile=True,
                has_touch=True,
                locale=code,
            ) as context:
                # This phone has one lens, so the page shows no list of them.
                context.add_init_script(stand_in(views[:1]) + "phone.lenses.length = 1;")
                (page := context.new_page()).goto(address)
                screens = list(_screens(page, views))
            gutter = np.full((len(screens[0]), _GUTTER, 3), 255, np.uint8)
            row = np.hstack([part for screen in screens for part in (gutter, screen)][1:])
            name = "page.jpg" if code == "en" else f"page.{code}.jpg"
            write_jpeg(ROOT / "docs" / "images" / name, row)


if __name__ == "__main__":
    typer.run(main)
