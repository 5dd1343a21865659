"""What was seen of a clock. Data only: solving and drawing are elsewhere.

Three coordinate frames are in use:

- image: pixels, y down.
- floor: the clock seen from above, in ring radii from its centre, with slot A at (0, -1).
  A bearing is an angle on the floor, in radians clockwise from slot A.
- tile: one disc seen from above and turned upright, in disc radii from its centre, y down.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Array
from ..doubts import Colours, Doubt, Kind
from ..geometry import project

# A disc's radius is this many ring radii, as measured on real frames.
DISC_RADIUS = 0.21
# The grey band begins this many ring radii from the hub.
HOLE_RADIUS = 0.72
# It ends this many from the hub.
BAND_RADIUS = 1.28
# No two discs are closer than this many ring radii. Thirteen of them stand 0.48 apart.
LEAST_SPACING = 0.36
# Two clocks are alike in size if the smaller has at least this share of the larger's width.
ALIKE_IN_SIZE = 0.75
# Two fits of one clock differ in size by less than this factor, however poor one of them is.
_MISFIT = 2.0
_QUARTER_TURN = np.array([0, -np.pi / 2])


def on_floor(bearings: Array | float, radius: Array | float = 1.0) -> Array:
    """Floor points (..., 2) at these bearings and distances from the centre."""
    return np.multiply(np.sin(np.add.outer(bearings, _QUARTER_TURN)), np.asarray(radius)[..., None])


def slot_bearings(count: int) -> Array:
    return np.arange(count) * (2 * np.pi / count)


def bearing_of(points: Array) -> Array:
    return np.arctan2(points[..., 0], -points[..., 1])


def wrapped(angles: Array) -> Array:
    """The same angles, from -pi to pi."""
    return (angles + np.pi) % (2 * np.pi) - np.pi


def spaced_out(points: Array) -> list[int]:
    """Of floor points, the best first, those that leave room for a disc at each better one."""
    kept: list[int] = []
    for index, row in enumerate(np.linalg.norm(points[:, None] - points, axis=-1)):
        if (row[kept] > LEAST_SPACING).all():
            kept.append(index)
    return kept


def size_of(floors: Array) -> Array:
    """For each homography from floor to image, the ring's radius in pixels, at the hub."""
    return np.sqrt(np.abs(np.linalg.det(floors) / floors[..., 2, 2] ** 3))


def is_part_of(floors: Array, clock: Array) -> Array:
    """Whether each floor is the floor of `clock` again, or something on it such as a disc.

    A much larger floor is not, since a guide's small picture may lie on top of the game.
    """
    x, y, depth = (floors[..., 2] @ np.linalg.inv(clock).T).T
    is_within = np.hypot(x, y) < (1 + DISC_RADIUS) * np.abs(depth)
    return is_within & (size_of(floors) < _MISFIT * size_of(clock))


@dataclass(frozen=True, eq=False)
class Ring:
    """Where the slots are."""

    to_image: Array
    """The homography from floor to image."""
    count: int
    disc_radius: float = DISC_RADIUS

    @property
    def mirrored(self) -> bool:
        """Whether the picture is a mirror image, in which the slots run counter-clockwise."""
        return bool(np.linalg.det(self.to_image / self.to_image[2, 2]) < 0)

    @property
    def size(self) -> float:
        """The ring's radius in pixels, as a mean of all directions."""
        return float(size_of(self.to_image))

    def is_same_place(self, other: "Ring") -> bool:
        """Whether the two rings are fits of one clock, as opposed to two clocks in one picture."""
        one, another = self.to_image, other.to_image
        return bool(is_part_of(one, another) and is_part_of(another, one))

    def centres(self) -> Array:
        """Each slot's centre in the image, (count, 2)."""
        return project(self.to_image, on_floor(slot_bearings(self.count)))


@dataclass(frozen=True)
class SlotReading:
    digit: int | None
    """The best guess. None for a cleared slot or, with a doubt, for no guess at all."""
    confidence: float
    doubt: Doubt | None = None
    hidden: bool = False
    """True for a covered slot that only the hands show to be cleared."""
    stated: bool = False
    """True where the player gave the digit. Nothing doubts that."""

    def doubted(self, doubt: Doubt) -> "SlotReading":
        if self.stated:
            return self
        return replace(self, confidence=min(self.confidence, 0.5), doubt=doubt)

    @property
    def clear_digit(self) -> int | None:
        return None if self.doubt else self.digit

    @property
    def is_trusted(self) -> bool:
        """False for a slot that is likely to be misread again."""
        return not (self.doubt or self.stated)

    @property
    def cleared(self) -> bool:
        return self.digit is None and self.doubt is None


@dataclass(frozen=True)
class ClockReading:
    ring: Ring
    slots: tuple[SlotReading, ...]
    hands: tuple[int, ...] | None = None
    """The one or two slots pointed at, or None where no hand could be read."""
    rival_counts: tuple[int, ...] = ()
    """Other numbers of slots that fit the picture about as well."""
    top_in_doubt: bool = False
    """True where another slot could as well be A."""
    in_game: bool = True
    """False for a diagram, where colours mean nothing and values have no upper limit."""
    colours: Colours = Colours.TRUE
    flaw: Kind | None = None
    """What is wrong with the picture, whether or not that has done any harm."""
    other_clocks: int = 0
    """How many more clocks the picture shows. None of them is larger than this one."""
    has_rival: bool = False
    """True where one of those differs from this one, and is so large that it may be meant."""

    @property
    def digits(self) -> tuple[int | None, ...]:
        return tuple(slot.digit for slot in self.slots)

    @property
    def doubtful(self) -> tuple[int, ...]:
        return tuple(index for index, slot in enumerate(self.slots) if slot.doubt)

    @property
    def possible_counts(self) -> list[int]:
        return sorted((self.ring.count, *self.rival_counts))

    @property
    def is_placed(self) -> bool:
        """Whether it is known which clock is meant, how many slots it has, and which is A."""
        return not (self.has_rival or self.rival_counts or self.top_in_doubt)

    @property
    def is_settled(self) -> bool:
        return self.is_placed and not self.doubtful

    @property
    def is_new_deal(self) -> bool:
        """Whether every disc is there, and the hands have not left A."""
        return self.hands == (0,) and all(self.digits)

    @property
    def cause(self) -> Kind | None:
        """What the player could change about the picture to settle its doubts."""
        if self.has_rival:
            return Kind.SEVERAL_CLOCKS
        if any(slot.doubt and slot.doubt.kind is Kind.CUT_OFF for slot in self.slots):
            return Kind.CUT_OFF
        return None if self.is_settled else self.flaw

    def with_slot(self, index: int, slot: SlotReading) -> "ClockReading":
        return replace(self, slots=(*self.slots[:index], slot, *self.slots[index + 1 :]))

    def doubting(self, index: int, doubt: Doubt) -> "ClockReading":
        """With this doubt on a slot, unless it has one already."""
        slot = self.slots[index]
        return self if slot.doubt else self.with_slot(index, slot.doubted(doubt))


def largest_of(readings: Sequence[ClockReading]) -> ClockReading:
    """The largest of one picture's clocks, with a record of the others."""
    largest, *others = sorted(readings, key=lambda reading: -reading.ring.size)
    if not others:
        return largest
    # A capture program's preview shows the same clock again, and then either will do.
    has_rival = any(
        other.ring.size >= ALIKE_IN_SIZE * largest.ring.size
        and (other.digits, other.hands) != (largest.digits, largest.hands)
        for other in others
    )
    return replace(largest, other_clocks=len(others), has_rival=has_rival)
