"""What is settled about a winning order, and what follows from it.

A link says that one slot is cleared straight after another. Every slot needs a link into it,
no slot has two links out, and links never close a loop. The search prunes with these rules, and
the explanation tells them.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Self

# Stands before the first slot cleared, and points at every slot that may be first.
START = -1

Pointers = Mapping[int, Sequence[int]]


@dataclass
class Links:
    targets: Pointers
    """What each slot, and START, points at."""
    following: dict[int, int]
    """The links: each slot, and the one cleared straight after it."""
    sources: dict[int, tuple[int, ...]]
    """Each slot with no link into it, and the slots that could still lead to it."""
    other_end: dict[int, int]
    """For a slot at either end of a chain of links, the slot at the other end."""
    pressing: list[int]
    """Slots that have been left with fewer than two sources."""

    @classmethod
    def none_yet(cls, targets: Pointers) -> Self:
        sources: dict[int, tuple[int, ...]] = {slot: () for slot in targets if slot != START}
        for source, slots in targets.items():
            for slot in slots:
                sources[slot] += (source,)
        pressing = [slot for slot in sources if len(sources[slot]) < 2]
        return cls(targets, {}, sources, {slot: slot for slot in targets}, pressing)

    def trying(self, source: int, slot: int) -> Self:
        """A copy with one more link."""
        parts = self.following.copy(), self.sources.copy(), self.other_end.copy()
        trial = type(self)(self.targets, *parts, self.pressing.copy())
        trial.link(source, slot)
        return trial

    def link(self, source: int, slot: int) -> None:
        self.following[source] = slot
        del self.sources[slot]
        for target in self.targets[source]:
            self._rule_out(source, target)
        head, tail = self.other_end[source], self.other_end[slot]
        self.other_end[head], self.other_end[tail] = tail, head
        self._rule_out(tail, head)

    def _rule_out(self, source: int, slot: int) -> None:
        sources = self.sources.get(slot, ())
        if source in sources:
            at = sources.index(source)
            self.sources[slot] = sources[:at] + sources[at + 1 :]
            if len(sources) <= 2:
                self.pressing.append(slot)

    def forced(self) -> Iterator[tuple[int | None, int]]:
        """Link each slot that has one source left, and yield the links as (source, slot).

        A slot that has none left ends it, with None for its source.
        """
        while self.pressing:
            slot = self.pressing.pop(0)
            if slot in self.sources:
                if not self.sources[slot]:
                    yield None, slot
                    return
                source = self.sources[slot][0]
                self.link(source, slot)
                yield source, slot

    def choices(self, source: int) -> list[int]:
        """Where a slot with no link out could still lead."""
        return [slot for slot in self.targets[source] if source in self.sources.get(slot, ())]

    def chain(self) -> tuple[int, ...]:
        """The order, as far as it is linked from START."""
        order, slot = [], START
        while (slot := self.following.get(slot)) is not None:
            order.append(slot)
        return tuple(order)

    def cut_off(self) -> set[int]:
        """The chains, by their first slots, that can no longer be reached from START."""
        unreached, heads = set(self.sources), [START]
        while heads:
            reached = unreached.intersection(self.choices(self.other_end[heads.pop()]))
            unreached -= reached
            heads += reached
        return unreached
