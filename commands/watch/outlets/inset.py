"""The small ring that `watch screen` keeps in a corner of the game.

It is a Tk window. OpenCV's windows take the focus as they open, and a game that loses the focus
stops hearing the pad.
"""

import sys
import tkinter
from collections.abc import Iterator
from contextlib import contextmanager

import cv2

from ....draw import raster, styles
from ....draw.floor import floor_of
from ....draw.lettering import drawn_language
from ....game.verdicts import ClockVerdict
from ....i18n import speaking
from ....sources.screen import Box, Screen
from ... import terminal
from ..corners import clear_corner
from ..scene import Command, Outlet, Scene

# Through a pause the ring stays for this many seconds, or as many after a step by key.
_STAYS_SECONDS = 60


class Inset(Outlet):
    def __init__(self, screen: Screen) -> None:
        self._screen = screen
        self._root: tkinter.Tk | None = None
        self._box: Box | None = None
        self._last_box: Box | None = None
        self._guide: ClockVerdict | None = None
        self._needed_at = 0.0
        self._broken = False
        if sys.platform == "darwin":
            # There Tk takes the focus as it starts, and whenever it shows a window. So it does both
            # now, while the player is in the terminal. Later the window only changes its opacity.
            with self._giving_up_on_failure():
                self._root = _bare_window()
                _set_visible(self._root, False)
                self._root.deiconify()
                self._root.update()

    def show(self, scene: Scene) -> None:
        if self._broken:
            return
        guide, box = scene.guide, None
        if scene.ring or guide != self._guide:
            self._needed_at = scene.frame.seconds
        ring = scene.held.ring if scene.held else scene.ring
        if guide and ring and scene.frame.seconds - self._needed_at < _STAYS_SECONDS:
            box = clear_corner(
                floor_of(ring), scene.size, self._last_box, is_showing=bool(self._box)
            )
            self._last_box = box or self._last_box
        if (guide, box) != (self._guide, self._box):
            self._guide, self._box = guide, box
            self._screen.ignore(box)
            with self._giving_up_on_failure():
                self._redraw()

    def commands(self) -> list[Command]:
        """It takes no keys, but this is when it draws itself."""
        if self._root:
            self._root.update()
        return []

    def close(self) -> None:
        if self._root:
            self._root.destroy()
            self._root = None

    @contextmanager
    def _giving_up_on_failure(self) -> Iterator[None]:
        try:
            yield
        except tkinter.TclError as error:
            self._broken = True
            self._screen.ignore(None)
            terminal.warn(
                "The small diagram cannot be shown ({cause}). Use --page instead.", cause=error
            )

    def _redraw(self) -> None:
        if not (self._guide and self._box):
            if self._root:
                _set_visible(self._root, False)
            return
        root = self._root = self._root or _bare_window()
        left, top, side = self._box
        area = self._screen.area
        with speaking(drawn_language()):
            picture = raster.paint(styles.small_ring(self._guide, side))
        root.tk.call("ring", "configure", "-data", cv2.imencode(".ppm", picture)[1].tobytes())
        root.geometry(f"{side}x{side}+{area['left'] + left}+{area['top'] + top}")
        _set_visible(root, True)


def _set_visible(root: tkinter.Tk, visible: bool) -> None:
    if sys.platform == "darwin":
        root.attributes("-alpha", float(visible))
    elif visible:
        root.deiconify()
        root.lift()
    else:
        root.withdraw()


def _bare_window() -> tkinter.Tk:
    """One that the window manager leaves alone, and so never gives the focus.

    On Windows, make it after the first frame: mss has by then asked to count in true pixels.
    """
    root = tkinter.Tk(className="tokivision")
    root.withdraw()
    root.overrideredirect(True)
    root.attributes("-topmost", True)
    if sys.platform == "win32":
        root.attributes("-disabled", True)  # Or a click would activate it.
    root.tk.call("image", "create", "photo", "ring")
    tkinter.Label(root, image="ring", borderwidth=0).pack()
    return root
