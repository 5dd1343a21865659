"""Look again at a floor whose place is nearly known, at a fraction of the cost of a search."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from ..arrays import Image
from .fit import Fit, refine
from .read import read_slots
from .reading import ClockReading, on_floor, slot_bearings
from .view import View

# In ring radii: twice as far as the camera sways between two looks.
_REACH = 0.06
_RAYS = on_floor(slot_bearings(48))
# In ring radii, across the hole's edge and short of the discs, about a pixel of the view apart.
_ACROSS_EDGE = np.linspace(-0.04, 0.04, 11)


@dataclass(frozen=True, eq=False)
class Look:
    fit: Fit
    reading: ClockReading
    crispness: float
    """How steep the hole's edge is. Blur, dimming and other scenes lower it; moves do not."""


def follow(image: Image, fit: Fit, digits: Sequence[int | None]) -> Look:
    """Read the floor near `fit`, holding on to the discs that `digits` says are left."""
    discs = slot_bearings(len(digits))[[digit is not None for digit in digits]]
    view = View(image, fit.floor)
    fit = refine(view, replace(fit, bearings=discs), reach=_REACH, slide=False)
    return Look(fit, read_slots(view, fit, len(digits)), _crispness(view, fit))


def _crispness(view: View, fit: Fit) -> float:
    """The median over all bearings, so that a menu's sharp lettering counts for nothing."""
    points = _RAYS[:, None] * (fit.hole_radius + _ACROSS_EDGE)[:, None]
    grey = cv2.cvtColor(view.at(view.colour, fit.floor, points), cv2.COLOR_BGR2GRAY)
    return float(np.median(grey[:, 2:] - grey[:, :-2], axis=0).max())
