"""The words for what is doubtful in a reading, and for what the player can do about it."""

from collections.abc import Iterator, Sequence

from ..game.verdicts import ClockVerdict
from ..i18n import N_, _, chained, ended, listed, ngettext, sentences
from ..vision.clock.reading import ClockReading, SlotReading
from ..vision.doubts import Colours, Kind
from .audience import Audience

_COLOUR_NOTES = {
    Colours.SWAPPED: N_("Red and blue are swapped in this picture."),
    Colours.USELESS: N_(
        "The picture does not have the game's colours, so the digits were read by shape alone."
    ),
}
_CAUSES = {
    Kind.TOO_BRIGHT: N_("The picture is too bright: turn a light on, or turn the exposure down."),
    Kind.TOO_SMALL: N_("The clock is too small: move closer, or zoom in."),
    Kind.BLURRED: N_("The picture is blurred: hold the camera still, and let it focus."),
    Kind.CUT_OFF: N_("The clock is cut off: get the whole clock in view."),
    Kind.SEVERAL_CLOCKS: N_(
        "The picture shows more than one, at about the same size. Crop it to the one that you"
        " want, or take a picture of only that one."
    ),
}
_REASONS = {
    Kind.COVERED: N_("{label} is covered or unreadable"),
    Kind.CUT_OFF: N_("{label} is only partly in the picture, and may be {guesses}"),
    Kind.NO_NUMBER: N_("{label} has no clear number"),
    Kind.UNCLEAR: N_("{label} is unclear, and may be {guesses}"),
    Kind.HALF_HIDDEN: N_("{label} is partly hidden, and may be {guesses}"),
    Kind.AMBIGUOUS: N_("{label} could be {guesses}"),
    Kind.WRONG_COLOUR: N_("{label} looks like a {guesses}, but is the wrong colour for one"),
    Kind.MAYBE_PLAYER: N_("{label} could be {guesses}, since your character may be standing on it"),
    Kind.UNSTEADY: N_("{label} keeps changing"),
    Kind.TOO_LARGE: N_("{label} looks like {guesses}, which a clock of {count} slots never has"),
    Kind.HANDS_SAY_CLEARED: N_("{label} does not look cleared, but the hands suggest that it is"),
    Kind.HANDS_SAY_PRESENT: N_("{label} shows no digit, though the hands have not moved"),
    Kind.UNWINNABLE: N_("{label} looks like {guesses}, but then the clock cannot be won"),
    Kind.MAYBE_LETTER: N_("{label} could be {guesses} or a letter"),
    Kind.UNLIKE_ITS_TWINS: N_("{label} does not look like the other {guesses}s"),
    Kind.STRAY_NUMBER: N_("{label} has another number beside it"),
    Kind.SEVERAL_RINGS: N_(
        "{label} was read from one of two rings of numbers, one round the other"
    ),
}


def doubt_message(verdict: ClockVerdict, audience: Audience) -> str:
    """What is in doubt, and how this audience can settle it."""
    reading, advice = _reading(verdict), doubt_advice(verdict, audience)
    if reading.is_placed and not reading.cause:
        return _("{headline}: {reasons}", headline=headline(verdict), reasons=advice)
    return sentences(ended(headline(verdict)), advice)


def doubt_advice(verdict: ClockVerdict, audience: Audience) -> str:
    """What follows the headline. The cause comes first, since a phone shows only a few lines."""
    reading = _reading(verdict)
    cause = cause_advice(reading, audience)
    if reading.has_rival:
        return sentences(cause)
    if reading.rival_counts:
        how = audience.say(
            command=N_("Count them, and run this again with the number, as in --count {count}."),
            python=N_("Count them, and pass the number, as in count={count}."),
            page=N_("Count them, and tap the number."),
            count=reading.ring.count,
        )
    elif reading.top_in_doubt:
        how = _("Hold the camera level, and get the walkway at the top of the clock in view.")
    elif any(_is_out_of_the_picture(slot) for slot in reading.slots):
        # Nobody can look at such a disc and say what it shows.
        return sentences(cause, *_picture_notes(reading))
    else:
        how = sentences(reasons(verdict), *_remedies(verdict, audience))
    return sentences(cause, how, *_picture_notes(reading), audience.how_to_report)


def cause_advice(reading: ClockReading, audience: Audience = Audience.COMMAND) -> str | None:
    """What would help, where the picture itself is why the reading is in doubt."""
    if reading.cause is Kind.TOO_BRIGHT and audience is Audience.PAGE:
        # The page has turned the exposure down already, where the browser allows that.
        return _("Too bright: turn a light on, or step back.")
    return reading.cause and _(_CAUSES[reading.cause])


def reading_notes(reading: ClockReading, labels: Sequence[str]) -> Iterator[str]:
    """What the player should check, in a reading that has no doubt."""
    if cleared := [labels[index] for index, slot in enumerate(reading.slots) if slot.cleared]:
        yield _("Read as cleared: {slots}.", slots=listed(cleared))
    for label, slot in zip(labels, reading.slots, strict=True):
        if slot.hidden:
            yield _("{label} is covered, but the hands show that it is cleared.", label=label)
    yield from _picture_notes(reading)


def headline(verdict: ClockVerdict) -> str:
    """What is in doubt, as a sentence with no stop. Each front end adds its own remedy."""
    reading = _reading(verdict)
    if reading.has_rival:
        return _("Unsure which clock to read")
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
    """Why each doubtful slot is in doubt."""
    said, count = [], len(verdict.labels)
    for label, slot in zip(verdict.labels, _reading(verdict).slots, strict=True):
        if _is_out_of_the_picture(slot):
            said.append(_("{label} is outside the picture", label=label))
        elif doubt := slot.doubt:
            guesses = listed([guess or _("cleared") for guess in doubt.guesses] or [""], "or")
            said.append(_(_REASONS[doubt.kind], label=label, guesses=guesses, count=count))
    return ended(chained(N_("{first}; {second}"), said))


def _reading(verdict: ClockVerdict) -> ClockReading:
    assert verdict.reading
    return verdict.reading


def _is_out_of_the_picture(slot: SlotReading) -> bool:
    return bool(slot.doubt and slot.doubt.kind is Kind.CUT_OFF and not slot.doubt.guesses)


def _picture_notes(reading: ClockReading) -> Iterator[str]:
    if reading.other_clocks:
        yield ngettext(
            "The picture shows another clock too. The larger one was read.",
            "The picture shows {count} other clocks too. The largest one was read.",
            reading.other_clocks,
        )
    if note := _COLOUR_NOTES.get(reading.colours):
        yield _(note)
    if reading.ring.mirrored:
        yield _("The picture is mirrored. The steps are for the clock as the game shows it.")


def _remedies(verdict: ClockVerdict, audience: Audience) -> Iterator[str]:
    digits, labels = verdict.position.digits, verdict.labels
    guesses = {labels[slot]: digits[slot] or _("DIGIT") for slot in verdict.doubtful}
    flags = " ".join(f"--set {label}={guess}" for label, guess in guesses.items())
    pairs = ", ".join(f'"{label}": {guess}' for label, guess in guesses.items())
    yield audience.say(
        command=N_("Check the picture, and run this again with what you see: {flags}."),
        python=N_("Check the picture, and pass what you see: corrections={pairs}."),
        page=N_("Tap each disc marked ? and say what it shows."),
        flags=flags,
        pairs=f"{{{pairs}}}",
    )
    if verdict.in_game:
        yield audience.say(
            command=N_("For a disc that is gone, write {label}=cleared."),
            python=N_("For a disc that is gone, pass None."),
            page="",
            label=next(iter(guesses)),
        )
    if len(verdict.best_guesses) == len(guesses):
        yield audience.say(
            command=N_("Or add --as-read to accept every guess."),
            python=N_("Or pass as_read=True to accept every guess."),
            page="",
        )
