"""The window that mirrors the game, and whether there is a display to put it on."""

import re
import subprocess
import sys

import cv2

from ....i18n import _
from ..keys import BACK, KEY_HELP, NEXT, QUIT, keys_in
from ..scene import Command, Outlet, Scene

# This stays English: on Windows, OpenCV garbles a title that is not ASCII.
TITLE = f"tokivision ({KEY_HELP})"
# The window opens this many pixels wide.
_WIDTH = 960
# These are the arrow keys' codes under X, Windows and macOS.
_ARROWS = {0xFF53: NEXT, 0x270000: NEXT, 0xF703: NEXT, 0xFF51: BACK, 0x250000: BACK, 0xF702: BACK}


def why_no_window() -> str | None:
    if re.search(r"GUI: +NONE", cv2.getBuildInformation()):
        return _(
            "This OpenCV has no windows (replace opencv-python-headless with opencv-python),"
            " so the moves are given here only."
        )
    try:
        _try_a_window()
    except (cv2.error, subprocess.SubprocessError):
        return _("There is no display for a window, so the moves are given here only.")
    return None


def _try_a_window() -> None:
    if sys.platform == "win32":
        cv2.namedWindow(TITLE)
        cv2.destroyWindow(TITLE)
        return
    # Elsewhere OpenCV aborts the whole process if it finds no display, so another process tries.
    probe = [sys.executable, "-P", "-c", "import cv2; cv2.namedWindow('tokivision')"]
    subprocess.run(probe, input=b"", capture_output=True, timeout=20, check=True)


class Window(Outlet):
    """It opens with its first picture."""

    shows_video = has_viewer = True

    def __init__(self) -> None:
        self._opened = self._seen = False

    def show(self, scene: Scene) -> None:
        image = scene.for_player
        if not self._opened:
            self._opened = True
            cv2.namedWindow(TITLE, cv2.WINDOW_NORMAL | cv2.WINDOW_KEEPRATIO | cv2.WINDOW_GUI_NORMAL)
            cv2.resizeWindow(TITLE, _WIDTH, _WIDTH * image.shape[0] // image.shape[1])
        cv2.imshow(TITLE, image)

    def commands(self) -> list[Command]:
        """This is also when the window draws itself. Closing it is quitting."""
        if not self._opened:
            return []
        code = cv2.pollKey()
        # GTK puts the state of Num Lock and the like above the low 16 bits.
        pressed = [_ARROWS[code]] if code in _ARROWS else keys_in(chr(code & 0xFFFF))
        visible = _visible()
        self._seen |= visible
        return [QUIT] if self._seen and not visible else pressed

    def close(self) -> None:
        if self._opened:
            cv2.destroyAllWindows()


def _visible() -> bool:
    try:
        return cv2.getWindowProperty(TITLE, cv2.WND_PROP_VISIBLE) >= 1
    except cv2.error:  # Qt raises once its last window has gone.
        return False
