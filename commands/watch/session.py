"""One follower between the pictures and the outlets, with the player's commands."""

from collections.abc import Iterable, Sequence

import numpy as np

from ...api.publish import event_of
from ...api.results import Event
from ...errors import BadInputError
from ...game.verdicts import NOTICES, GameEvent
from ...i18n import _, language, speaking
from ...report.archive import report_on_still
from ...report.clip import ClipFollower
from ...sources.frames import Frame
from ...text.clock import next_step
from ...text.events import LOOKING
from ...vision.clock.reading import Ring
from .. import terminal
from .saving import save_frame, start_report
from .scene import Command, Outlet, Scene

NO_PICTURE = Frame(np.zeros((540, 960, 3), np.uint8), -1, 0)
# The marks stay put until a disc has moved by this share of the ring's width. So they do not
# tremble, and need not be laid out again.
_STEADY = 0.004


class Session:
    """Screenshots are not followed and are already saved."""

    def __init__(
        self,
        name: str,
        follower: ClipFollower,
        outlets: Sequence[Outlet],
        *,
        of_screenshots: bool = False,
    ) -> None:
        self.name, self.follower, self.outlets = name, follower, outlets
        self._of_screenshots = of_screenshots
        self.saw_clock = self.quit = False
        self._scene = Scene(NO_PICTURE, LOOKING)

    def see(self, frame: Frame, waiting: str) -> None:
        """Follow the game through one more frame. `waiting` is the caption if there is none."""
        self._announce(self.follower.see(frame.image, frame.number, frame.seconds))
        self.show(frame, waiting)

    def show(self, frame: Frame, waiting: str) -> None:
        follower = self.follower
        if self._of_screenshots:
            ring, held = follower.snapshot and follower.snapshot.ring, None
        else:
            ring = _steadied(follower.ring, self._scene.ring)
            held = follower.snapshot if follower.stopped else None
        game, number = follower.game, follower.clock_number
        is_sharp = bool(follower.snapshot and follower.snapshot.image is frame.image)
        covered, stopped = follower.tracker.covered, follower.stopped
        self._scene = Scene(frame, waiting, game, ring, held, stopped, number, is_sharp, covered)
        self.saw_clock |= game is not None
        for outlet in self.outlets:
            outlet.show(self._scene)

    def tell(self, event: Event) -> None:
        for outlet in self.outlets:
            outlet.tell(event)

    def obey(self) -> None:
        """Do whatever the player has asked for since the last call."""
        for outlet in self.outlets:
            for command in outlet.commands():
                try:
                    self._carry_out(command)
                except BadInputError as error:
                    if command.done:
                        command.done.set_exception(error)
                    else:
                        terminal.warn(str(error))

    def _carry_out(self, command: Command) -> None:
        self.quit |= command.quit
        if command.save:
            save_frame(self._scene, as_it_came=not self._of_screenshots)
        if command.report and self._of_screenshots:
            start_report(report_on_still(self._scene.frame.image, whole=command.whole))
        elif command.report:
            start_report(self.follower.report(whole=command.whole))
        with speaking(command.language or language()):
            events = self.follower.change(command.change)
        self._announce(events)
        if (game := self.follower.game) is not self._scene.game:
            self.show(self._scene.frame, self._scene.waiting)
        if command.done:
            command.done.set_result(None)
        elif command.change.again:
            terminal.warn(_("Reading again."))
        elif (command.change.steps or command.change.undo) and game and not events:
            terminal.warn(next_step(game.verdict))

    def _announce(self, events: Iterable[GameEvent]) -> None:
        for event in events:
            self.tell(told := event_of(event, self.name))
            if event.name in NOTICES:
                terminal.warn(told.result.message)


def _steadied(ring: Ring | None, shown: Ring | None) -> Ring | None:
    if not (ring and shown) or ring.count != shown.count:
        return ring
    centres = ring.centres()
    moved = np.abs(centres - shown.centres()).max() / np.ptp(centres[:, 0])
    return ring if moved > _STEADY else shown
