"""Names for the arrays that the stages pass to each other."""

from typing import Any

from numpy.typing import NDArray

# OpenCV's stubs do not carry element types, so the docstrings give them.
Array = NDArray[Any]
# Height x width x 3, 8-bit BGR, upright.
Image = NDArray[Any]
