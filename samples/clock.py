"""Seeded pictures of the game's clock, each with its answer."""

import json
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.random import Generator

from tokivision.solver.clock import first_order
from tokivision.solver.rules import largest_digit
from tokivision.vision.arrays import Array, Image
from tokivision.vision.clock.reading import DISC_RADIUS, on_floor, slot_bearings
from tokivision.vision.geometry import project, shrink

from . import colours, conditions, marks
from .camera import low_camera
from .disc import DiscStyle
from .looks import Look
from .paint import write_jpeg
from .stage import Stage

# What may happen to any frame, in mid-game too.
_EVERYDAY = {
    "clean": conditions.clean,
    "jpeg": conditions.jpeg,
    "small": conditions.small,
    "soft": conditions.soft,
    "washed": conditions.washed,
    "boxed": conditions.boxed,
    "ultrawide": conditions.ultrawide,
    "4k": conditions.uhd,
    "desktop": conditions.desktop,
    "tv-photo": conditions.tv_photo,
}
_HARDER = {
    "askew": conditions.askew,
    "sideways": conditions.sideways,
    "bright-room": conditions.bright_room,
    "dimmed": conditions.dimmed,
    "web-page": conditions.web_page,
    "mirrored": conditions.mirrored,
    "night-light": colours.night_light,
    "filtered": colours.filtered,
    "vivid": colours.vivid,
    "swapped": colours.swapped,
    "grey": colours.grey,
}
_PHONE = {
    "phone": conditions.phone,
    "phone-looks": conditions.phone,
    "moire": conditions.moire,
    "moire-looks": conditions.moire,
    "tone-mapped": conditions.tone_mapped,
    "tone-mapped-looks": conditions.tone_mapped,
}
_AFTER_A_MARK = (conditions.clean, conditions.clean, conditions.jpeg, conditions.small)
_AFTER_A_MARK += (conditions.soft, conditions.soft, conditions.washed, conditions.phone)
EVERYDAY_CONDITIONS = (*_EVERYDAY, "midgame")
HARDER_CONDITIONS = ("looks", "low-view", *_HARDER)
PHONE_CONDITIONS = tuple(_PHONE)
# A condition's place here is part of its seed, so new ones go at the end.
CONDITIONS = EVERYDAY_CONDITIONS + HARDER_CONDITIONS + PHONE_CONDITIONS
# The committed pictures: seed, condition and number of slots.
_SAMPLES = (
    (7, "clean", 10),
    (1, "clean", 5),
    (2, "clean", 13),
    (3, "jpeg", 8),
    (4, "small", 11),
    (5, "soft", 12),
    (6, "washed", 7),
    (8, "boxed", 9),
    (9, "ultrawide", 6),
    (10, "desktop", 8),
    (13, "tv-photo", 11),
    (12, "midgame", 12),
)
_SAMPLE_WIDTH = 960


@dataclass(frozen=True)
class Sample:
    image: Image
    digits: tuple[int, ...]
    played: tuple[int, ...]
    centres: Array


def deal(rng: Generator, count: int) -> tuple[tuple[int, ...], tuple[int, ...]]:
    """A clock as the game deals it, and an order that wins it."""
    while True:
        digits = tuple(rng.integers(1, largest_digit(count) + 1, count).tolist())
        if order := first_order(digits):
            return digits, order


def render(seed: int, condition: str, count: int | None = None) -> Sample:
    """A mid-game picture keeps three discs or more.

    "midgame" only takes the cleared discs away, and "looks" draws the rest in a random look too.
    Those and "low-view" change the frame itself, which then meets an everyday condition.
    The phone's conditions draw the discs in the widest range of styles.
    """
    rng = np.random.default_rng([seed, CONDITIONS.index(condition)])
    digits, order = deal(rng, count or int(rng.integers(5, 14)))
    played, standing_on = (), None
    if condition.endswith(("midgame", "looks")):
        played = order[: rng.integers(1, len(order) - 2)]
        standing_on = played[-1] if rng.random() < 0.5 else None
    spoil, style = (_EVERYDAY | _HARDER).get(condition), None
    if condition in PHONE_CONDITIONS:
        spoil, style = _PHONE[condition], DiscStyle.wide(rng)
    spoil = spoil or _EVERYDAY[str(rng.choice(list(_EVERYDAY)))]
    look = Look.random(rng) if condition.endswith("looks") else None
    stage = Stage(rng, digits, look=look, style=style)
    if condition == "low-view":
        stage.camera = low_camera(rng, stage.size)
    image, moved = spoil(rng, stage.frame(played, standing_on=standing_on))
    return Sample(image, digits, played, project(moved, stage.centres(standing_on)))


def render_marked(seed: int, kind: str) -> Sample:
    """A frame with a mark of this kind, which then meets one of the commonest conditions.

    One in three is in mid-game, in a random look, and its mark may be on a cleared slot.
    """
    rng = np.random.default_rng([seed, marks.KINDS.index(kind), 1])
    digits, order = deal(rng, int(rng.integers(5, 14)))
    played = order[: rng.integers(1, len(order) - 2)] if rng.random() < 1 / 3 else ()
    stage = Stage(rng, digits, look=Look.random(rng), style=DiscStyle.wide(rng))
    frame, centres = stage.frame(played), stage.centres()
    beside = project(stage.camera, np.add(on_floor(slot_bearings(len(digits))), (DISC_RADIUS, 0)))
    radii = np.linalg.norm(beside - centres, axis=1)
    marks.mark(rng, frame, kind, centres[list(order)], radii[list(order)])
    image, moved = _AFTER_A_MARK[rng.integers(len(_AFTER_A_MARK))](rng, frame)
    return Sample(image, digits, played, project(moved, centres))


def redraw(folder: Path) -> None:
    """Write the committed pictures and their answers."""
    folder.mkdir(parents=True, exist_ok=True)
    truth = []
    for seed, condition, count in _SAMPLES:
        sample, name = render(seed, condition, count), f"{condition}-{count:02}.jpg"
        write_jpeg(folder / name, shrink(sample.image, _SAMPLE_WIDTH)[0])
        truth.append(json.dumps({"file": name, "digits": sample.digits, "played": sample.played}))
    (folder / "truth.jsonl").write_text("\n".join(truth) + "\n", encoding="utf-8", newline="\n")
