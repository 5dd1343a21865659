"""--explain: the solver's deductions, put into sentences."""

from collections.abc import Iterator, Sequence

from ..game.verdicts import ClockVerdict
from ..i18n import N_, _, listed, sentences, series
from ..solver.links import START
from ..solver.reasoning import (
    Deduction,
    Forced,
    Guess,
    Island,
    OnlyMove,
    Refuted,
    UnlessFirst,
    Unpointed,
    Unreachable,
)
from .clock import over_budget

# By whether the guess is at the start, and whether it has just two choices.
_GUESSES = {
    (True, True): N_("A guess is needed for the {first} slot: {choices}."),
    (True, False): N_("A guess is needed for the {first} slot."),
    (False, True): N_("A guess is needed after {source}: {choices}."),
    (False, False): N_("A guess is needed after {source}."),
}
_DEAD_ENDS = {
    Unpointed: N_("Nothing points at {slots}, and only one slot can be {first}."),
    Island: N_("No move leads from {slots} to the other slots, or back."),
    Unreachable: N_("No way is left to reach {slots}."),
}


def explanation(verdict: ClockVerdict) -> Iterator[str]:
    """One line for each deduction, then the conclusion."""
    assert verdict.explanation
    steps = verdict.explanation.items
    first = _("first") if verdict.position.hands is None else _("next")
    yield from (_sentence(step, verdict.labels, first) for step in steps)
    if verdict.explanation.stopped_by:
        yield sentences(over_budget(), _("The explanation ends here."))
    elif not steps:
        return
    elif not isinstance(steps[-1], Forced | OnlyMove | Guess):
        yield _("So no order can clear every slot.")
    elif any(isinstance(step, Guess) for step in steps):
        yield _("Every slot is now linked: follow the links to read off the order.")
    else:
        yield _("Every slot is now linked, with no guess: this is the only order.")


def _sentence(step: Deduction, labels: Sequence[str], first: str) -> str:
    def named(slots: Sequence[int], conjunction: str = "and") -> str:
        return listed((labels[slot] for slot in slots), conjunction)

    def link(source: int, slot: int) -> str:
        if source == START:
            return _("{slot} {first}", slot=labels[slot], first=first)
        return f"{labels[source]} -> {labels[slot]}"

    def on_link(message: str, source: int, slot: int, **more: str) -> str:
        ends = {"source": "" if source == START else labels[source], "slot": labels[slot]}
        return _(message, link=link(source, slot), first=first, **ends, **more)

    match step:
        case Forced(source, slot, ()):
            opens = N_("Nothing points at {slot}, so it must be {first}.")
            follows = N_("Only {source} points at {slot}, so {link}.")
            return on_link(opens if source == START else follows, source, slot)
        case Forced(source, slot, rivals):
            opens = N_("{rivals} can no longer lead to {slot}, so it must be {first}.")
            follows = N_("{rivals} can no longer lead to {slot}, so {link}.")
            return on_link(
                opens if source == START else follows, source, slot, rivals=named(rivals)
            )
        case UnlessFirst(source, slot):
            said = N_("Only {source} points at {slot}, so {link}, unless {slot} is first.")
            return on_link(said, source, slot)
        case OnlyMove(source, slot):
            opens = N_("There is only one way on, so {link}.")
            follows = N_("There is only one way on from {source}, so {link}.")
            return on_link(opens if source == START else follows, source, slot)
        case Guess(source, choices, winners):
            need = _GUESSES[source == START, len(choices) == 2]
            any_wins = N_("Take {link} (every choice can win).")
            take = any_wins if winners == choices else N_("Take {link} (only {winners} can win).")
            fields = {"choices": named(choices, "or"), "winners": named(winners)}
            return sentences(
                *(on_link(each, source, winners[0], **fields) for each in (need, take))
            )
        case Unpointed(slots) | Island(slots) | Unreachable(slots):
            return _(_DEAD_ENDS[type(step)], slots=named(slots, "none"), first=first)
        case Refuted(source, slot, forces, dead_end):
            links = series(link(forced.source, forced.slot) for forced in forces)
            trial = N_("Try {link}: that forces {links}.") if links else N_("Try {link}.")
            ending = dead_end and _sentence(dead_end, labels, first)
            ending = ending or _("Every further guess ends in a dead end.")
            return sentences(on_link(trial, source, slot, links=links), ending)
