"""Whether a frame shows anything at all."""

import numpy as np

from .arrays import Image

# An encoder's noise spreads a blank frame over this many grey levels.
_BLANK_RANGE = 8
# A frame is sampled in about this many rows.
_ROWS = 36


def is_blank(image: Image) -> bool:
    """Whether the frame is all of one colour, whichever that is."""
    step = max(len(image) // _ROWS, 1)
    planes = np.ascontiguousarray(image[::step, ::step].reshape(-1, 3).T)
    return bool(np.ptp(planes, axis=1).max() <= _BLANK_RANGE)
