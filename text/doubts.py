"""A reading's doubts and notes, put to the player."""

from collections.abc import Iterator, Sequence

from ..game.verdicts import ClockVerdict
from ..i18n import N_, _, chained, ended, listed, ngettext, sentences
from ..vision.clock.reading import ClockReading
from ..vision.doubts import Colours, Kind
from .audience import Audience

_COLOUR_NOTES = {
    Colours.SWAPPED: N_("Red and blue are swapped in this picture."),
    Colours.USELESS: N_("The picture's colours are no help, so the digits were read by shape."),
}
_CAUSES = {
    Kind.TOO_BRIGHT: N_("The picture is too bright: turn a light on, or turn the exposure down."),
    Kind.TOO_SMALL: N_("The clock is too small: move closer, or zoom in."),
    Kind.BLURRED: N_("The picture is blurred: hold the camera still, and let it focus."),
    Kind.CUT_OFF: N_("The clock is cut off: get the whole ring in view."),
}
_REASONS = {
    Kind.COVERED: N_("{label} is covered or unreadable"),
    Kind.CUT_OFF: N_("{label} is cut off by the picture's edge"),
    Kind.NO_NUMBER: N_("{label} has no clear number"),
    Kind.UNCLEAR: N_("{label} is unclear, perhaps {guesses}"),
    Kind.HALF_HIDDEN: N_("{label} is half hidden, perhaps {guesses}"),
    Kind.AMBIGUOUS: N_("{label} could be {guesses}"),
    Kind.WRONG_COLOUR: N_("{label} has the shape of {guesses} but not its colour"),
    Kind.MAYBE_PLAYER: N_("{label} could be {guesses} with the player on it"),
    Kind.UNSTEADY: N_("{label} keeps changing"),
    Kind.TOO_LARGE: N_("{label} looks like {guesses}, which a clock of {count} slots never has"),
    Kind.HANDS_SAY_CLEARED: N_("{label} may be cleared, going by the hands"),
    Kind.HANDS_SAY_PRESENT: N_("{label} shows no digit, though the hands have not moved"),
    Kind.UNWINNABLE: N_("{label} may not be {guesses}, since the clock as read cannot be won"),
    Kind.MAYBE_LETTER: N_("{label} could be {guesses} or a letter"),
    Kind.UNLIKE_ITS_TWINS: N_("{label} does not look like the other {guesses}s"),
    Kind.STRAY_NUMBER: N_("{label} is beside a number that fits no slot"),
    Kind.SEVERAL_RINGS: N_("{label} is in one of several rings of numbers (crop to one)"),
}


def doubt_message(verdict: ClockVerdict, audience: Audience) -> str:
    """What is in doubt, and how this audience can settle it."""
    reading, advice = _reading(verdict), doubt_advice(verdict, audience)
    if _reasons_lead(reading):
        return _("{headline}: {reasons}", headline=headline(verdict), reasons=advice)
    return sentences(ended(headline(verdict)), advice)


def doubt_advice(verdict: ClockVerdict, audience: Audience) -> str:
    """What follows the headline."""
    reading = _reading(verdict)
    said = [cause_advice(reading, audience)]
    if reading.rival_counts:
        how = audience.say(
            command=N_("Settle it as in --count {count}."),
            python=N_("Settle it as in count={count}."),
            page=N_("Count them, and choose."),
            count=reading.ring.count,
        )
        said.append(how)
    elif reading.top_in_doubt:
        said.append(_("Take the picture level, with the walkway in it."))
    else:
        said.insert(0 if _reasons_lead(reading) else 1, reasons(verdict))
        said += [*_picture_notes(reading), *_remedies(verdict, audience)]
    return sentences(*said, audience.how_to_report)


def cause_advice(reading: ClockReading, audience: Audience = Audience.COMMAND) -> str | None:
    """What would help, where the picture itself is why the reading is in doubt."""
    if reading.cause is Kind.TOO_BRIGHT and audience is Audience.PAGE:
        # The page has turned the exposure down already, if the browser lets anyone do so.
        return _("Too bright: turn a light on, or step back.")
    return reading.cause and _(_CAUSES[reading.cause])


def reading_notes(reading: ClockReading, labels: Sequence[str]) -> Iterator[str]:
    """What the player should check, in a reading that has no doubt."""
    if cleared := [labels[index] for index, slot in enumerate(reading.slots) if slot.cleared]:
        yield _("Read as cleared: {slots}.", slots=listed(cleared))
    for label, slot in zip(labels, reading.slots, strict=True):
        if slot.hidden:
            yield _("{label} is covered, but the hands have spread from it.", label=label)
    yield from _picture_notes(reading)


def headline(verdict: ClockVerdict) -> str:
    """What is in doubt, as a sentence with no stop. Each front end adds its own remedy."""
    reading = _reading(verdict)
    if reading.rival_counts:
        counts = listed(reading.possible_counts, "or")
        return _("Unsure whether the clock has {counts} slots", counts=counts)
    if reading.top_in_doubt:
        return _("Unsure which slot is at the top")
    names = [verdict.labels[slot] for slot in reading.doubtful]
    return ngettext(
        "Unsure about slot {slots}", "Unsure about slots {slots}", len(names), slots=listed(names)
    )


def reasons(verdict: ClockVerdict) -> str:
    said, count = [], len(verdict.labels)
    for label, slot in zip(verdict.labels, _reading(verdict).slots, strict=True):
        if doubt := slot.doubt:
            guesses = listed([guess or _("cleared") for guess in doubt.guesses] or [""], "or")
            said.append(_(_REASONS[doubt.kind], label=label, guesses=guesses, count=count))
    return ended(chained(N_("{first}; {second}"), said))


def _reading(verdict: ClockVerdict) -> ClockReading:
    assert verdict.reading
    return verdict.reading


def _reasons_lead(reading: ClockReading) -> bool:
    """A flaw of the whole picture comes before them, since a phone shows only a few lines."""
    return reading.is_placed and reading.cause in (None, Kind.CUT_OFF)


def _picture_notes(reading: ClockReading) -> Iterator[str]:
    if note := _COLOUR_NOTES.get(reading.colours):
        yield _(note)
    if reading.ring.mirrored:
        yield _("The picture is mirrored: labels and places are as on the game's own screen.")


def _remedies(verdict: ClockVerdict, audience: Audience) -> Iterator[str]:
    digits, labels = verdict.position.digits, verdict.labels
    guesses = {labels[slot]: digits[slot] or "DIGIT" for slot in verdict.doubtful}
    flags = " ".join(f"--set {label}={guess}" for label, guess in guesses.items())
    pairs = ", ".join(f'"{label}": {guess}' for label, guess in guesses.items())
    if verdict.in_game:
        command = N_("Look, then confirm or correct: {flags} (or =cleared).")
        python = N_("Look, then pass corrections={pairs} (None if cleared).")
    else:
        command = N_("Look, then confirm or correct: {flags}.")
        python = N_("Look, then pass corrections={pairs}.")
    page = N_("Tap each disc marked ? and say what it shows.")
    yield audience.say(command=command, python=python, page=page, flags=flags, pairs=f"{{{pairs}}}")
    if len(verdict.best_guesses) == len(guesses):
        flag = {Audience.COMMAND: "--as-read", Audience.PYTHON: "as_read=True"}.get(audience)
        yield _("{flag} takes every guess.", flag=flag) if flag else ""
