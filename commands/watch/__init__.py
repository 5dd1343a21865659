"""Follow a live game, and guide the player move by move."""

import logging

from ...sources import notices
from .. import terminal


class _ToTerminal(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        terminal.warn(record.getMessage())


notices.log.addHandler(_ToTerminal())
