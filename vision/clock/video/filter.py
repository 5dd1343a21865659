"""A forward filter over the legal positions of one clock: predict, update, commit.

A state is a position, whether the hands are swinging, whether they are hidden, the game's style,
and the arc of slots that is covered. The belief is an array with those five axes.
"""

from functools import lru_cache

import numpy as np

from ....solver.rules import Position
from ...arrays import Array
from .model import AT_REST, HIDDEN, STYLES, SWINGING, Tables, bins_of
from .observe import Observation

Moves = tuple[int, ...]

# Moves are reported once the position after them has this posterior.
_SURE = 0.995
# This is added to every counted chance, since the real game is not one of our renders.
_SURPRISE = 0.003
# This is the chance of a jump to any other position or style, which lets a mistake be mended.
_JUMP = 1e-6
# Frames repeat one another's errors, so an earlier frame's likelihood counts to this power.
_MEMORY = 0.2
# The picture is steady after this many frames in which no measure has changed by the next amount.
# Further frames are then passed over, or a still picture would prove anything in time.
_STEADY = 8
_CHANGE = 0.25
# To bound the work, it keeps this many positions before the first move, and this many after it.
_BEAM = (20, 10)

_NEW_DEAL = 0


@lru_cache(2)
class _Positions:
    """All that can follow an opening, as arrays with a row for each. The first is a new deal."""

    def __init__(self, opening: Position) -> None:
        slots, new_deal = range(len(opening.digits)), tuple(digit or 1 for digit in opening.digits)
        every = list(dict.fromkeys([Position(new_deal), opening, *opening.futures()]))
        self.rows = {position: row for row, position in enumerate(every)}
        self.cleared = np.array([[not digit for digit in each.digits] for each in every])
        self.steps = np.maximum(self.cleared.sum(axis=1) - opening.steps_done, 0)
        self.pointed = np.array([[at in (each.hands or (0,)) for at in slots] for each in every])
        self.ways_in: list[list[tuple[int, int]]] = [[] for _ in every]
        self.leads_to = np.eye(len(every), dtype=np.float32)
        """The chance that random legal moves from one position pass through another."""
        for row in reversed(range(self.rows[opening], len(every))):
            for slot in (moves := every[row].legal_moves):
                reached = self.rows[every[row].after(slot)]
                self.ways_in[reached].append((row, slot))
                self.leads_to[row] += self.leads_to[reached] / len(moves)


class Filter:
    def __init__(self, opening: Position, tables: Tables, moves: Moves = ()) -> None:
        self.moves = moves
        """The moves that have been committed to."""
        self._tables, self._positions = tables, _Positions(opening)
        self._at = self._positions.rows[opening.after(*moves)]
        arcs = _arcs(len(opening.digits))
        self._in_view, some = (~arcs.T).astype(np.float32), arcs.any(axis=1).astype(int)
        covers = (tables.covers + _SURPRISE)[:, None, some] / np.bincount(some)[some]
        self._covers = (covers / covers.sum()).astype(np.float32)
        self._rows = np.array([self._at])
        self._belief = np.zeros((1, 2, 2, len(STYLES), len(arcs)), np.float32)
        self._belief[0, 0, :, :-1] = self._covers
        self._visits = np.zeros(len(self._positions.rows))
        self._posterior = np.zeros_like(self._visits)
        """Of each position, whatever the rest of the state."""
        self._shown = self._strays = np.zeros_like(self._visits, bool)
        """The positions that the latest frame bears out, and those that it has a stray hand for."""
        self._measures, self._seconds, self._repeats, self._undecided = np.inf, 0.0, 0, 0
        self._hands_show = self._hand_moved = False

    @property
    def is_likely(self) -> bool:
        """Whether the latest frame most likely shows the position that has been committed to."""
        return bool(((self._posterior > 0.5) & (self._shown | ~self._strays))[self._at])

    @property
    def is_sure(self) -> bool:
        return bool(self._posterior[self._at] > _SURE and self._shown[self._at])

    @property
    def is_dealt_again(self) -> bool:
        return self._at != _NEW_DEAL == self._posterior.argmax()

    @property
    def histories(self) -> tuple[Moves, ...]:
        """The runs of further moves that fit a picture which has failed to settle them."""
        if self._undecided < _STEADY:
            return ()
        rows, done = np.flatnonzero(self._posterior > 1 - _SURE).tolist(), len(self.moves)
        runs = tuple(way[done:] for way in map(self._route, rows) if way[:done] == self.moves)
        return runs if len(runs) > 1 else ((), *runs) if any(runs) else ()

    def see(self, seen: Observation, seconds: float) -> None:
        """A frame that is left out, as in a pause, only lengthens the next prediction."""
        measures = np.concatenate([seen.ink, seen.hands, seen.covered])
        if np.abs(measures - self._measures).max() > _CHANGE:
            self._measures, self._repeats = measures, 0
        if is_news := self._repeats < _STEADY:
            self._repeats += 1
            slots, hands = self._likelihoods(seen)
            self._predict(abs(seconds - self._seconds) if self._visits.any() else 1, slots, hands)
            self._update(slots, hands)
        # Time stands still for as long as it is plain that nothing happens.
        self._seconds = seconds if is_news or self.is_sure else self._seconds
        best = self._posterior.argmax()
        self._undecided = self._undecided + 1 if best != self._at and self._shown[best] else 0

    def commit(self) -> bool:
        """Take up the likeliest position, if it is new, and the game has surely come that far."""
        row = int(self._posterior.argmax())
        reached = self._posterior[self._positions.leads_to[row] > 0].sum()
        if reached <= _SURE or not self._shown[row] or row in (self._at, _NEW_DEAL):
            return False
        # A veil can take a digit, or hide a hand. Only a move puts a hand somewhere else.
        if self._hands_show and not self._hand_moved:
            return False
        self._at, self.moves, self._hand_moved, self._undecided = row, self._route(row), False, 0
        self._rows, self._belief = np.array([row]), self._belief[self._rows == row]
        return True

    def _likelihoods(self, seen: Observation) -> tuple[Array, Array]:
        """In logs: (kind of slot, style, slot) against a covered one, and (position, row)."""
        tables, positions = self._tables, self._positions
        ink_bins, hand_bins = bins_of(seen)
        ink = tables.ink @ ink_bins.T + _SURPRISE
        # A cover that can be seen through may pass for any trace, for as long as it stays.
        ink = ink[:-1] / np.maximum(ink[-1], ink.mean(axis=0))
        # Every disc is lit until the first move. After it, a disc may be lit or waiting.
        cleared, waiting = ink[STYLES.T]
        slots = np.log(np.broadcast_arrays(cleared, np.maximum(waiting, ink[-1] / 3), ink[-1]))
        no_hand, hand = np.log(tables.hands[..., hand_bins] + _SURPRISE).swapaxes(0, 1)
        self._strays = (~positions.pointed & (hand > no_hand)[AT_REST]).any(axis=1)
        return slots, positions.pointed @ (hand - no_hand).T + no_hand.sum(axis=1)

    def _predict(self, elapsed: float, slots: Array, hands: Array) -> None:
        """Let time pass. The likelihoods only choose which positions are worth keeping."""
        positions, belief = self._positions, self._belief
        moved, rested, changed, dealt = (-np.expm1(-self._tables.rates * elapsed)).tolist()
        ahead = np.maximum(positions.steps - positions.steps[self._rows, None], 0)
        runs = np.append(1, moved * (moved * rested) ** np.arange(ahead.max()))
        transitions = positions.leads_to[self._rows] * runs[ahead]
        transitions /= transitions.sum(axis=1, keepdims=True)
        transitions[:, _NEW_DEAL] += dealt
        transitions += _JUMP / len(positions.rows)

        cleared, live = np.logaddexp(slots[:2], np.log(_SURPRISE))
        fits = (positions.cleared @ (cleared - live).T + live.sum(axis=1)).max(axis=1)
        prior = belief.reshape(len(belief), -1).sum(axis=1) @ transitions
        rows = np.argsort(-np.log(prior) - fits - hands.max(axis=1))[: _BEAM[bool(self.moves)]]

        # A move sets the hands swinging, perhaps before its digit goes. The next waits for them.
        into, same = transitions[:, rows].T.astype(np.float32), rows[:, None] == self._rows
        arrivals = np.einsum("rq,qhsa->rhsa", into * ~same, belief[:, 0] + rested * belief[:, 1])
        belief = np.einsum("r,rphsa->rphsa", (into * same).sum(axis=1), belief[same.argmax(axis=1)])
        belief[:, 1] += arrivals + _SURPRISE * belief[:, 0]
        belief[:, 0] += rested * belief[:, 1]
        belief[:, 1] *= 1 - rested
        styles = np.einsum("rphsa->rps", belief)[:, :, None, :, None]
        styles = changed * styles + _JUMP * styles.sum(axis=3, keepdims=True)
        self._rows, self._belief = rows, (1 - changed) * belief + styles * self._covers

    def _update(self, slots: Array, hands: Array) -> None:
        positions, rows = self._positions, self._rows
        at_rest = hands.argmax(axis=1) == AT_REST
        hands = (hands[rows] - hands.max())[:, [[AT_REST, HIDDEN], [SWINGING, HIDDEN]]]
        kinds = np.where(positions.cleared[rows], 0, 1 + (positions.steps[rows, None] == 0))
        each = slots[kinds, :, np.arange(kinds.shape[1])].astype(np.float32)
        slots = each.swapaxes(1, 2) @ self._in_view
        slots -= slots.max()

        posterior = np.einsum("rphsa,rsa->rpha", self._belief, np.exp(slots))
        posterior = posterior * np.exp(hands)[..., None]
        posterior /= posterior.sum()
        self._belief *= np.exp(_MEMORY * slots)[:, None, None]
        self._belief *= np.exp(_MEMORY * hands, dtype=np.float32)[..., None, None]
        self._belief /= self._belief.sum()

        self._posterior[:] = 0
        self._posterior[rows] = posterior.sum(axis=(1, 2, 3))
        self._visits += self._posterior
        # Where the hands cannot be made out, a steady picture of every slot will do instead.
        is_plain = self._repeats >= _STEADY and posterior[..., 0].sum() > 0.5
        self._shown = at_rest | is_plain & (~self._strays | positions.cleared.all(axis=1))
        self._hands_show |= at_rest[self._at]
        moved = self._strays[self._at] or (at_rest[self._posterior.argmax()] > at_rest[self._at])
        self._hand_moved = moved or (self._hand_moved and not self.is_sure)

    def _route(self, row: int) -> Moves:
        """Of two routes to one position, the one whose earlier positions were likelier."""
        moves: Moves = ()
        while ways := self._positions.ways_in[row]:
            row, slot = max(ways, key=lambda way: self._visits[way[0]])
            moves = (slot, *moves)
        return moves


def _arcs(count: int) -> Array:
    """(arcs, slots): no slot, runs of a few lengths from each slot, and then every slot."""
    offsets = (np.arange(count) - np.arange(count)[:, None]) % count
    runs = [offsets < length for length in (1, 2, 3, 4, 6) if length < count]
    return np.vstack([np.zeros(count, bool), *runs, np.ones(count, bool)])
