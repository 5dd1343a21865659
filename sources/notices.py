"""What a source has to say while it runs. `watch` prints it, and a program may listen to it."""

import logging

from ..i18n import _

log = logging.getLogger("tokivision.sources")
log.addHandler(logging.NullHandler())


def warn(line: str, /, **fields: object) -> None:
    """With fields, the line is translated as by `_`."""
    log.warning("%s", _(line, **fields) if fields else line)
