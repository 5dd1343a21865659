"""What can go wrong. Each message is one line, written for the player."""


class TokivisionError(Exception):
    """The base of every error that tokivision raises on purpose."""


class BadInputError(TokivisionError):
    """The input is missing, unreadable, malformed or past a limit."""


class UnavailableError(TokivisionError):
    """A device, a system library or an outside program is missing."""
