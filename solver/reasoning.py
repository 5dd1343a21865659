"""A clock solved as a person would: what is forced, where to guess, and why a clock is lost.

Each deduction holds for every winning order that agrees with the guesses before it.
"""

from collections.abc import Iterator
from dataclasses import dataclass

from .clock import Budget, Digits, Hands, completions, pointers
from .links import START, Links, Pointers


@dataclass(frozen=True)
class Forced:
    """`slot` comes straight after `source`. With START as the source, it comes first."""

    source: int
    slot: int
    rivals: tuple[int, ...]
    """What else points at `slot`, but has been ruled out."""


@dataclass(frozen=True)
class OnlyMove:
    """The order so far ends at `source`, and `slot` is the only way on."""

    source: int
    slot: int


@dataclass(frozen=True)
class UnlessFirst:
    """Only `source` points at `slot`, so `slot` comes either straight after it or first."""

    source: int
    slot: int


@dataclass(frozen=True)
class Guess:
    """Nothing is forced after `source`. Of the choices, exactly `winners` win: take the first."""

    source: int
    choices: tuple[int, ...]
    winners: tuple[int, ...]


@dataclass(frozen=True)
class Unpointed:
    """Nothing points at these slots, and they cannot all be first."""

    slots: tuple[int, ...]


@dataclass(frozen=True)
class Island:
    """No pointer joins these slots to the others, in either direction."""

    slots: tuple[int, ...]


@dataclass(frozen=True)
class Unreachable:
    """The links so far leave no way to these slots."""

    slots: tuple[int, ...]


@dataclass(frozen=True)
class Refuted:
    """Going from `source` to `slot` loses."""

    source: int
    slot: int
    forces: tuple[Forced | OnlyMove, ...]
    dead_end: Unreachable | None
    """None where it takes more guesses to see."""


Deduction = Forced | OnlyMove | UnlessFirst | Guess | Unpointed | Island | Unreachable | Refuted


def deductions(digits: Digits, hands: Hands = None) -> Iterator[Deduction]:
    """The way to the first order, or the proof that there is none."""
    links, budget = Links.none_yet(pointers(digits, hands)), Budget()
    if flaw := _plain_flaw(links.targets):
        yield flaw
        return
    while True:
        forced, dead_end = _follow(links)
        yield from forced
        if dead_end:
            yield dead_end
        if dead_end or not links.sources:
            return
        latest = links.other_end[START]
        choices = tuple(links.choices(latest))
        winners = tuple(s for s in choices if any(completions(links.trying(latest, s), budget)))
        if not winners:
            yield from (Refuted(latest, s, *_follow(links.trying(latest, s))) for s in choices)
            return
        if latest == START and hands is None:
            yield from _unless_first(links.targets)
        yield Guess(latest, choices, winners)
        links.link(latest, winners[0])


def _follow(links: Links) -> tuple[tuple[Forced | OnlyMove, ...], Unreachable | None]:
    """Make every link that needs no guess, and see whether that leaves a slot out of reach."""
    made: list[Forced | OnlyMove] = []
    while True:
        for source, slot in links.forced():
            if source is None:
                return tuple(made), Unreachable((slot,))
            rivals = tuple(other for other in _pointing_at(slot, links.targets) if other != source)
            made.append(Forced(source, slot, rivals))
        if cut_off := links.cut_off():
            return tuple(made), Unreachable(tuple(sorted(cut_off)))
        latest = links.other_end[START]
        if len(choices := links.choices(latest)) != 1:
            return tuple(made), None
        links.link(latest, choices[0])
        made.append(OnlyMove(latest, choices[0]))


def _plain_flaw(targets: Pointers) -> Unpointed | Island | None:
    """A reason to give up that shows before any link is made."""
    slots = [slot for slot in targets if slot != START]
    unpointed = tuple(slot for slot in slots if not _pointing_at(slot, targets))
    if len(unpointed) > 1:
        return Unpointed(unpointed)
    island = slots[:1]
    for slot in island:
        island += {*targets[slot], *_pointing_at(slot, targets)}.difference(island)
    return Island(tuple(sorted(island))) if len(island) < len(slots) else None


def _unless_first(targets: Pointers) -> Iterator[UnlessFirst]:
    for slot in targets[START]:
        if len(sources := _pointing_at(slot, targets)) == 1:
            yield UnlessFirst(sources[0], slot)


def _pointing_at(slot: int, targets: Pointers) -> list[int]:
    return [source for source in targets if source != START and slot in targets[source]]
