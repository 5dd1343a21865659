"""Turn a picture of a puzzle into its solution."""

from .app.api import solve_frogs_photo, solve_image
from .app.clock import solve_digits
from .app.frogs import solve_frogs
from .app.results import ClockResult, FrogsResult, Status
from .errors import BadInputError, TokivisionError, UnavailableError

__version__ = "0.1.0"

__all__ = [
    "BadInputError",
    "ClockResult",
    "FrogsResult",
    "Status",
    "TokivisionError",
    "UnavailableError",
    "solve_digits",
    "solve_frogs",
    "solve_frogs_photo",
    "solve_image",
]
