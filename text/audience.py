"""Who reads a message. The facts are the same for each, and the remedy differs."""

from enum import Enum, auto

from ..i18n import _


class Audience(Enum):
    COMMAND = auto()
    PYTHON = auto()
    PAGE = auto()

    def say(self, *, command: str, python: str, page: str, **fields: object) -> str:
        """The message for this audience, translated. Mark each with N_, or leave it empty."""
        message = {Audience.COMMAND: command, Audience.PYTHON: python, Audience.PAGE: page}[self]
        return message and _(message, **fields)

    @property
    def how_to_report(self) -> str:
        if self is Audience.PAGE:
            return _('To report a misreading, tap "Something wrong?"')
        return _("To report a misreading, use `tokivision report`.")
