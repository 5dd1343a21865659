"""Names for the arrays that the stages pass to each other, and a statistic that they share."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

# OpenCV's stubs do not carry element types, so the docstrings give them.
Array = NDArray[Any]
# Height x width x 3, 8-bit BGR, upright.
Image = NDArray[Any]


def quantile(values: Array, share: float, axis: int = -1) -> Array:
    """The nearest rank. On small arrays, np.quantile spends ten times as long on its options."""
    rank = round(share * (values.shape[axis] - 1))
    return np.partition(values, rank, axis).take(rank, axis)
