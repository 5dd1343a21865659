"""What passes between a session and its outlets: scenes go out, and commands come in."""

from collections.abc import Iterable
from concurrent.futures import Future
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

from ...api.results import Event
from ...draw import raster, styles
from ...draw.annotation import with_drawable_labels
from ...draw.floor import floor_of
from ...draw.lettering import drawn_language, font_notice
from ...draw.marks import Drawing, Size
from ...game.follow import Snapshot
from ...game.game import Game
from ...game.verdicts import ClockVerdict
from ...i18n import _, language, speaking
from ...parse.changes import Change
from ...sources.frames import Frame
from ...text.events import live_caption
from ...vision.arrays import Image
from ...vision.clock.reading import Ring
from ...vision.geometry import shrink
from .. import terminal

# The longest side of the picture that is drawn on: more only slows the window.
_DRAWN_SIDE = 1280


@dataclass(frozen=True, eq=False)
class Scene:
    frame: Frame
    waiting: str
    """The caption while there is no game to guide. Whoever shows it translates it."""
    game: Game | None = None
    ring: Ring | None = None
    """Where the clock is in the frame. None while it is not being followed."""
    held: Snapshot | None = None
    """The last sharp picture, while following has stopped with an order still to play."""
    stopped: bool = False
    """Whether following has stopped. A folder's screenshots are never followed."""
    clock_number: int | None = None
    is_sharp: bool = False
    """Whether this very frame was looked at, and is a good picture of the clock."""
    covered: tuple[int, ...] = ()
    """The slots that something lies over in it."""

    @property
    def verdict(self) -> ClockVerdict | None:
        return self.game and self.game.verdict

    @property
    def size(self) -> Size:
        return self.frame.image.shape[1], self.frame.image.shape[0]

    @cached_property
    def guide(self) -> ClockVerdict | None:
        """None where there is nothing left to tell the player."""
        if self.verdict and self.verdict.order != () and (self.ring or self.held):
            return self.verdict
        return None

    @cached_property
    def annotated(self) -> Image:
        """The frame under the guide, at a size for a window."""
        return self.annotated_within(_DRAWN_SIDE)

    @cached_property
    def for_player(self) -> Image:
        """The same or, while following has stopped, the guide on the last sharp picture."""
        if self.held:
            return self._painted(self.held.image, self.held.ring, _DRAWN_SIDE)
        return self.annotated

    def annotated_within(self, side: int) -> Image:
        return self._painted(self.frame.image, self.ring, side)

    def _painted(self, image: Image, ring: Ring | None, side: int) -> Image:
        small = shrink(image, side)[0]
        size, guide = (small.shape[1], small.shape[0]), None
        if notice := font_notice(self.verdict.labels if self.verdict else ()):
            terminal.warn_once(notice)
        with speaking(drawn_language()):
            drawing, caption = styles.bare(size), _(self.waiting)
            if self.game and (self.ring or self.held):
                verdict = with_drawable_labels(self.game.verdict)
                caption = live_caption(self.game, verdict, stopped=bool(self.held))
                guide = self.guide and verdict
            if guide and ring:
                drawing = marks_over(guide, ring, size, language(), size[0] / image.shape[1])
            return raster.paint(styles.with_strip(drawing, caption, guide), small)


@lru_cache(maxsize=3)
def marks_over(
    guide: ClockVerdict, ring: Ring, size: Size, in_language: str, zoom: float = 1
) -> Drawing:
    """For a frame that was scaled by `zoom` to this size. Laying out costs more than painting."""
    return styles.overlay(guide, floor_of(ring).moved(zoom), size)


class Command(NamedTuple):
    """What a player asks, by a key or from the page. Only the session carries it out."""

    change: Change = Change()
    save: bool = False
    report: bool = False
    whole: bool = False
    """True to let a report hold uncropped pictures."""
    quit: bool = False
    done: Future[None] | None = None
    """For an asker who waits. It is given the error if the change is refused."""
    language: str | None = None
    """That of such an error, if it is not the terminal's."""


class Outlet:
    """Somewhere that the game is shown or told. Each kind overrides what it can do."""

    shows_video = False
    """True if it wants every frame, and not only those that the follower looks at."""
    has_viewer = False
    """True if somebody is watching it, so that a video must play at its own speed."""

    def tell(self, event: Event) -> None:
        pass

    def show(self, scene: Scene) -> None:
        pass

    def commands(self) -> Iterable[Command]:
        """What the player has asked for since the last call."""
        return ()

    def close(self) -> None:
        pass
