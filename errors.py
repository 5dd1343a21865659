"""What can go wrong. Each message is one line, written for the player."""

from .i18n import _


class TokivisionError(Exception):
    """The base of every error that tokivision raises on purpose."""

    def __init__(self, *message: object, **fields: object) -> None:
        """With fields, the message is translated as by `_`."""
        super().__init__(*([_(str(message[0]), **fields)] if fields else message))


class BadInputError(TokivisionError):
    """The input is missing, unreadable, malformed or past a limit."""


class UnavailableError(TokivisionError):
    """A device, a system library or an outside program is missing."""
