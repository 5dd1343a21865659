"""A scripted video of the game being played, with the events that it should give.

`python -m samples.playthrough game.mp4` writes one, and its events beside it.
"""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import typer

from tokivision.solver.clock import all_orders, first_order
from tokivision.solver.rules import Position
from tokivision.vision.arrays import Array, Image
from tokivision.vision.clock.reading import on_floor, slot_bearings, wrapped
from tokivision.vision.geometry import project

from . import effects
from .clock import deal
from .effects import Effect
from .looks import Look
from .paint import clouds, to_bytes
from .stage import Moment, Stage

RATE = 30
# Radians a second: the camera swings to and fro in three seconds.
_SWAY = 2.1
# The share of a swing in which the hands meet at the chosen disc, before they part.
_MEETING = 0.4
# A cover is looked for at these distances from the hub, in ring radii.
_ACROSS_A_DIGIT = np.array([0.9, 1, 1.1])
_ALONG_A_HAND = np.array([0.1, 0.25, 0.4])


@dataclass(frozen=True)
class _Shot:
    scene: tuple[Stage, Moment] | None
    cover: Effect
    capture: Effect
    played: tuple[int, ...]
    swinging: bool


@dataclass(frozen=True, eq=False)
class Label:
    """What a frame truly shows."""

    digits: tuple[int, ...]
    played: tuple[int, ...]
    swinging: bool
    covered: Array
    """For each slot, whether anything lies over its digit."""
    hands_covered: bool


class Playthrough:
    """A script, written a step at a time. Frames are drawn only as they are asked for."""

    def __init__(self, seed: int, size: tuple[int, int] = (1280, 720), rate: float = RATE) -> None:
        self.rng, self.size, self.rate = np.random.default_rng(seed), size, rate
        self.events: list[dict[str, Any]] = []
        self.cover: Effect = effects.unchanged
        """What the game lays over the frames that are added from now on."""
        self.capture: Effect = effects.unchanged
        """What then happens to those frames on their way to the tracker."""
        self._shots: list[_Shot] = []
        self._stage: Stage | None = None
        self._played: tuple[int, ...] = ()
        self._feet: Array = np.zeros(2)
        self._lost = False
        self._scenery = cv2.resize(to_bytes(255 * clouds(self.rng, 320, 180, 24, 3)), size)

    def __len__(self) -> int:
        return len(self._shots)

    @property
    def stage(self) -> Stage:
        assert self._stage
        return self._stage

    @property
    def position(self) -> Position:
        return Position(self.stage.digits).after(*self._played)

    def deal(
        self,
        digits: Sequence[int],
        played: Sequence[int] = (),
        look: Look | None = None,
        *,
        in_place: bool = False,
    ) -> None:
        """`in_place` keeps the last clock's floor and camera."""
        stage = Stage(self.rng, digits, self.size, look)
        self._stage = self.stage.with_discs_of(stage) if in_place else stage
        self.restart(played)

    def restart(self, played: Sequence[int] = ()) -> None:
        """The same clock again, in the same look."""
        self._played, self._lost, self._feet = tuple(played), False, self.stage.start
        self._expect("clock", digits=list(self.position.digits))

    def clear(self, slot: int, swing: float = 0) -> None:
        """Make a legal move. The hands take `swing` seconds over it, or jump."""
        assert slot in self.position.legal_moves
        before = self._moment()
        self._played += (slot,)
        self._expect("move", removed=slot)
        position = self.position
        if position.is_won:
            self._expect("cleared")
        elif not self._lost and first_order(position.digits, position.hands) is None:
            self._lost = True
            self._expect("stuck")
        for share in self._shares(swing):
            self._add(self._mid_swing(before, slot, share), swinging=share < 1)

    def leave(self) -> None:
        """Go to a scene with no clock."""
        self._stage = None

    def hold(self, frames: int, effect: Effect | None = None) -> None:
        """Let frames pass, under `effect` in place of the usual cover."""
        for _ in range(frames):
            self._add(self._moment() if self._stage else None, effect)

    def wait(self, seconds: float, effect: Effect | None = None) -> None:
        self.hold(round(seconds * self.rate), effect)

    def walk_to(self, slot: int, seconds: float = 0) -> None:
        """The player ends up somewhere near the middle of the slot."""
        start = self._feet
        goal = on_floor(self._bearing(slot)) + self.rng.uniform(-0.08, 0.08, 2)
        for share in self._shares(seconds):
            self._feet = start + share * (goal - start)
            self.hold(1)
        self._feet = goal

    def fade_out(self, seconds: float) -> None:
        for share in self._shares(seconds):
            self.hold(1, effects.dimmed(1 - share))

    def wipe_in(self, seconds: float) -> None:
        for share in self._shares(seconds):
            self.hold(1, effects.wipe(share))

    def frame(self, number: int) -> Image:
        shot, seconds = self._shots[number], number / self.rate
        if shot.scene:
            stage, moment = shot.scene
            image = stage.draw(replace(moment, sway=_SWAY * seconds))
        else:
            image = np.roll(self._scenery, round(120 * seconds), axis=1)
        return shot.capture(shot.cover(image, seconds), seconds)

    def label(self, number: int) -> Label | None:
        """None for a frame with no clock."""
        shot, seconds = self._shots[number], number / self.rate
        if not shot.scene:
            return None
        stage, moment = shot.scene
        camera = stage.camera_at(replace(moment, sway=_SWAY * seconds))
        width, height = self.size
        # A cover is wherever it would change a white picture.
        mask = shot.cover(np.full((height, width, 3), 255, np.uint8), seconds)[..., 1] < 255

        def share_covered(bearings: Array, radii: Array) -> Array:
            points = project(camera, on_floor(bearings[:, None], radii))
            x, y = np.clip(points, 0, (width - 1, height - 1)).astype(int).T
            return mask[y, x].mean(axis=0)

        covered = share_covered(slot_bearings(len(stage.digits)), _ACROSS_A_DIGIT) > 0
        hidden = share_covered(np.array(moment.hands), _ALONG_A_HAND).any()
        return Label(stage.digits, shot.played, shot.swinging, covered, bool(hidden))

    def frames(self) -> Iterator[Image]:
        return map(self.frame, range(len(self)))

    def write(self, path: Path) -> None:
        video = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"mp4v"), self.rate, self.size)
        for image in self.frames():
            video.write(image)
        video.release()

    def _add(
        self, moment: Moment | None, effect: Effect | None = None, *, swinging: bool = False
    ) -> None:
        scene = (self.stage, moment) if moment else None
        self._shots.append(_Shot(scene, effect or self.cover, self.capture, self._played, swinging))

    def _moment(self) -> Moment:
        return replace(self.stage.moment(self._played), feet=self._feet)

    def _mid_swing(self, before: Moment, slot: int, share: float) -> Moment:
        """The hands meet at the slot while it fades. Then they part, and their discs light up."""
        after, look, bearing = self._moment(), self.stage.look, self._bearing(slot)
        unlit = [look.waiting if digit else look.cleared for digit in self.position.digits]
        if share < _MEETING:
            part = share / _MEETING
            hands = before.hands + part * wrapped(bearing - np.array(before.hands))
            slots = (old.towards(new, part) for old, new in zip(before.slots, unlit, strict=True))
        else:
            part = (share - _MEETING) / (1 - _MEETING)
            apart = part * self._bearing(self.stage.digits[slot])
            hands, slots = [bearing - apart, bearing + apart], unlit
        return replace(after, slots=tuple(slots), hands=tuple(hands))

    def _bearing(self, slot: int) -> float:
        return 2 * np.pi * slot / len(self.stage.digits)

    def _shares(self, seconds: float) -> list[float]:
        """How far on each frame is, in something that takes this long."""
        frames = round(seconds * self.rate)
        return [(frame + 1) / frames for frame in range(frames)]

    def _expect(self, event: str, **details: object) -> None:
        self.events.append({"frame": len(self), "event": event, **details})


def losing_line(digits: Sequence[int]) -> tuple[int, ...]:
    """The shortest run of legal moves that throws the game away. Some clocks have none."""
    futures = Position(tuple(digits)).futures().items()
    return next((way for end, way in futures if first_order(end.digits, end.hands) is None), ())


def playthrough(seed: int, size: tuple[int, int] = (1280, 720)) -> Playthrough:
    """A game that is lost, then one that is paused, and won by the last of its winning orders."""
    game = Playthrough(seed, size)
    game.wait(0.7)
    digits, _ = deal(game.rng, int(game.rng.integers(7, 14)))
    game.deal(digits)
    game.wait(1)
    for slot in losing_line(digits):
        _walk_and_clear(game, slot)
    game.fade_out(0.3)
    game.wait(0.3, effects.black)

    digits, _ = deal(game.rng, int(game.rng.integers(5, 14)))
    *_, order = all_orders(digits)
    pause_before = game.rng.choice(order)
    game.deal(digits)
    game.wait(1)
    for slot in order:
        if slot == pause_before:
            game.wait(0.7, effects.paused())
        _walk_and_clear(game, slot)
    game.leave()
    game.wait(0.7)
    return game


def _walk_and_clear(game: Playthrough, slot: int) -> None:
    game.walk_to(slot, 0.3)
    game.clear(slot)
    game.wait(0.5)


def main(video: Path, seed: int = 1) -> None:
    """Render a game as an MP4 video, and write the events that it should give beside it."""
    script = playthrough(seed)
    script.write(video)
    lines = "".join(f"{json.dumps(event)}\n" for event in script.events)
    video.with_suffix(".jsonl").write_text(lines, encoding="utf-8")


if __name__ == "__main__":
    typer.run(main)
