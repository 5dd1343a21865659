"""A clock's verdict in a sentence or two: its message, its caption and the next step.

doubts.py is imported only where there is a reading, so that a typed clock never loads OpenCV.
"""

from collections.abc import Iterable, Iterator, Sequence

from ..game.verdicts import Asking, ClockVerdict, Limit, Listing, NoClock, Outcome
from ..i18n import N_, _, ended, listed, ngettext, sentences
from ..solver import clock
from ..solver.rules import COUNTS, largest_digit
from .audience import Audience
from .places import disc_name


def over_budget() -> str:
    return _("The search stopped at its budget of {budget:,} guesses.", budget=clock.BUDGET)


def clock_message(verdict: ClockVerdict, audience: Audience) -> str:
    if verdict.outcome is Outcome.IN_DOUBT:
        from .doubts import doubt_message

        said = [doubt_message(verdict, audience)]
    else:
        said = [_outcome(verdict), *_notes(verdict)]
    if verdict.guessed:
        guesses = listed(_guess(verdict, slot) for slot in verdict.guessed)
        said.append(_("Guessed: {guesses}.", guesses=guesses))
    return sentences(*said)


def no_clock_message(verdict: NoClock, source: str | None, audience: Audience) -> str:
    source = source or _("the picture")
    if verdict.shows_calculator:
        return _("{source} shows a calculator. Give it to `tokivision frogs`.", source=source)
    none = N_("No clock was found in {source}.")
    neither = N_("No clock or calculator was found in {source}.")
    return sentences(
        audience.say(command=none, python=none, page=neither, source=source),
        _("Get the whole clock in view, close up, sharp and unpaused."),
        audience.say(
            command=N_("Or type the digits, as in `tokivision solve 2 2 1 1 3 2`."),
            python=N_("Or pass the digits to solve_digits."),
            page=N_("Or type it in."),
        ),
        audience.how_to_report,
    )


def caption(verdict: ClockVerdict) -> str:
    """One line, to stand under a picture."""
    if verdict.outcome is Outcome.IN_DOUBT:
        from .doubts import headline

        return headline(verdict)
    if question := verdict.question:
        is_on_digits = question.about in (Asking.CONFLICT, Asking.SHAKY_LOSS)
        return _("Unsure about the digits") if is_on_digits else _("Unsure about your moves")
    if verdict.outcome is Outcome.OVER_BUDGET:
        return _("Unsure whether it has a solution")
    if verdict.outcome is Outcome.LOST:
        return _("No win is left: retry") if verdict.position.steps_done else _("No solution")
    if winners := _any_of(verdict, verdict.winning_next):
        return _("Take {slots} if a hand points there; if not, retry", slots=winners)
    order = "  ".join(verdict.labels[slot] for slot in verdict.order or ())
    return _("Order:  {order}", order=order) if order else _("Cleared!")


def next_step(verdict: ClockVerdict) -> str:
    """What to do now, for a player who takes a step at a time. It has no full stop."""
    if verdict.order and not verdict.winning_next:
        slot = verdict.order[0]
        return _("Next: {label}, {disc}", label=verdict.labels[slot], disc=disc_name(verdict, slot))
    return caption(verdict)


def missing_space(verdict: ClockVerdict) -> str | None:
    """A value of a whole turn or more is most often two digits that lack a space."""
    said = N_(
        "{label} is {digit}, which goes right round a clock of {count} slots. Is a space missing?"
    )
    for digit, label in zip(verdict.position.digits, verdict.labels, strict=True):
        if digit is not None and digit >= max(len(verdict.labels), 10):
            return _(said, label=label, digit=digit, count=len(verdict.labels))
    return None


def spelled(verdict: ClockVerdict, slots: Iterable[int]) -> str:
    return " ".join(verdict.labels[slot] for slot in slots)


def _any_of(verdict: ClockVerdict, slots: Sequence[int]) -> str:
    return listed((verdict.labels[slot] for slot in slots), "or") if slots else ""


def _guess(verdict: ClockVerdict, slot: int) -> str:
    assert verdict.reading
    label, digit = verdict.labels[slot], verdict.reading.digits[slot]
    return f"{label}={digit}" if digit else _("{label}=cleared", label=label)


def _outcome(verdict: ClockVerdict) -> str:
    if verdict.question:
        return ended(caption(verdict))
    if verdict.outcome is Outcome.OVER_BUDGET:
        return sentences(over_budget(), _("The clock may or may not have a solution."))
    if verdict.outcome is Outcome.LOST:
        return _why_lost(verdict)
    if winners := _any_of(verdict, verdict.winning_next):
        said = N_("The hands are not known. You can win if one points at {slots}; if not, retry.")
        return _(said, slots=winners)
    if not (order := verdict.order):
        return _("Every slot is cleared.")
    return ngettext(
        "{count} slot to clear, starting at {label}.",
        "{count} slots to clear, starting at {label}.",
        len(order),
        label=verdict.labels[order[0]],
    )


def _why_lost(verdict: ClockVerdict) -> str:
    if move := verdict.losing_move:
        return _(
            "Move {number}, {label}, was the losing move: {better} would have won."
            " No win is left, so retry.",
            number=move.number,
            label=verdict.labels[move.slot],
            better=_any_of(verdict, move.better),
        )
    if verdict.position.steps_done > len(verdict.played):
        return _("No win is left from here, so retry.")
    check = _("No order clears this clock. Check the digits, clockwise from the top.")
    return sentences(check, _missing_slot(verdict))


def _missing_slot(verdict: ClockVerdict) -> str | None:
    """A digit that only a larger clock has suggests that a slot was left out."""
    count, largest = len(verdict.labels), max(filter(None, verdict.position.digits), default=0)
    if count in COUNTS and largest_digit(count) < largest == largest_digit(count + 1):
        return _(
            "A clock of {count} slots never has a {digit}. Is a slot missing?",
            count=count,
            digit=largest,
        )
    return None


def _notes(verdict: ClockVerdict) -> Iterator[str]:
    if verdict.all_orders and verdict.orders:
        yield _how_many(verdict.all_orders)
    if not verdict.reading:
        return
    if verdict.outcome is Outcome.HANDS_NEEDED:
        for order in verdict.orders:
            first = verdict.labels[order[0]]
            yield _("From {label}: {order}.", label=first, order=spelled(verdict, order))
    from .doubts import reading_notes

    yield from reading_notes(verdict.reading, verdict.labels)


def _how_many(found: Listing[clock.Order]) -> str:
    count = len(found.items)
    if found.stopped_by is Limit.BUDGET:
        some = ngettext(
            "It found {count} order; more may exist.",
            "It found {count:,} orders; more may exist.",
            count,
        )
        return sentences(over_budget(), some)
    if found.stopped_by is Limit.LENGTH:
        return _("The list stops at the limit of {count:,} orders; there are more.", count=count)
    return ngettext(
        "The clock has {count} winning order.", "The clock has {count:,} winning orders.", count
    )
