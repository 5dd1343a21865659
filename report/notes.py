"""What a player is told about a report before she sends it."""

from ..i18n import _, ngettext
from .archive import Report


def report_notes(report: Report) -> list[str]:
    if not report.is_cropped:
        notes = [_("It holds uncropped pictures: check them for anything private.")]
    else:
        notes = [_("It holds only the puzzle, with no file name or location.")]
    if left_out := sum(not look.data for look in report.looks):
        notes.append(
            ngettext(
                "{count} frame with no clock in it is left out.",
                "{count:,} frames with no clock in them are left out.",
                left_out,
            )
        )
    if report.faithful is False:
        notes.append(_("Cropping or compressing changed the result: it replays differently."))
    return notes
