"""Turn a picture of a puzzle into its solution."""

from .api.drawing import animate, annotate, to_svg
from .api.functions import (
    follow,
    read_lcd,
    solve_digits,
    solve_frogs,
    solve_frogs_photo,
    solve_image,
)
from .api.results import ClockResult, Event, FrogsResult, LcdResult, Status
from .errors import BadInputError, TokivisionError, UnavailableError

__version__ = "0.4.0"

__all__ = [
    "BadInputError",
    "ClockResult",
    "Event",
    "FrogsResult",
    "LcdResult",
    "Status",
    "TokivisionError",
    "UnavailableError",
    "animate",
    "annotate",
    "follow",
    "read_lcd",
    "solve_digits",
    "solve_frogs",
    "solve_frogs_photo",
    "solve_image",
    "to_svg",
]
