"""Tells a source that sends no picture from one whose picture has no clock."""

import cv2
import numpy as np

from ..i18n import _, sentences
from .frames import Frame, Source
from .screen import Screen, capture_advice

# An encoder's noise spreads a blank frame over this many grey levels.
_BLANK_RANGE = 8
# The game's own fades to black are shorter than this many seconds.
_LASTING = 3.0


class Blanks:
    def __init__(self) -> None:
        self.lasting = False
        self.always = True
        self._since: float | None = None

    def just_became_lasting(self, frame: Frame) -> bool:
        sparse = cv2.resize(frame.image, (64, 36), interpolation=cv2.INTER_NEAREST)
        if np.ptp(cv2.cvtColor(sparse, cv2.COLOR_BGR2GRAY)) > _BLANK_RANGE:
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
