"""Turn a picture of a puzzle into its solution."""

from .errors import TokivisionError

__version__ = "0.1.0"

__all__ = ["TokivisionError"]
