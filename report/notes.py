"""What a player is told about a report before sending it."""

from ..i18n import _, ngettext
from .archive import Report


def report_notes(report: Report) -> list[str]:
    if not report.is_cropped:
        notes = [_("It holds uncropped pictures: check them for anything private.")]
    else:
        notes = [
            _(
                "It holds only the part round the puzzle, with no file name or location. Anything"
                " that lay on the puzzle when it was read may be in it too."
            )
        ]
    if blanked := sum(excerpt.blanked for excerpt in report.excerpts):
        notes.append(
            ngettext(
                "In {count} frame, something that came over the clock is painted grey.",
                "In {count:,} frames, something that came over the clock is painted grey.",
                blanked,
            )
        )
    if left_out := sum(not excerpt.data for excerpt in report.excerpts):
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
