"""Tells a source that sends no picture from one whose picture has no clock."""

from ..i18n import _, sentences
from ..vision.blank import is_blank
from .frames import Frame, Source
from .screen import Screen, capture_advice

# The game's own fades to black are shorter than this many seconds.
_LASTING = 3.0


class Blanks:
    def __init__(self) -> None:
        self.lasting = False
        self.always = True
        self._since: float | None = None

    def just_became_lasting(self, frame: Frame) -> bool:
        if not is_blank(frame.image):
            self._since, self.always = None, False
        elif self._since is None:
            self._since = frame.seconds
        was_lasting = self.lasting
        self.lasting = self._since is not None and frame.seconds - self._since >= _LASTING
        return self.lasting and not was_lasting


def blank_advice(source: Source) -> str:
    if isinstance(source, Screen):
        causes = capture_advice()
    else:
        causes = _(
            "Is the console on? Try another --size. HDCP also does this:"
            " a PlayStation 3 keeps it on over HDMI, so use its component cable."
        )
    return sentences(_("Only blank frames are coming."), causes)
