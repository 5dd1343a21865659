"""From a verdict to the drawing that the options ask for, or to the frames of its animation."""

from ..errors import BadInputError
from ..game.verdicts import BoardInDoubt, ClockVerdict, FrogsVerdict, Verdict
from ..parse.styles import DEFAULT_PICTURE, PictureOptions, Style
from . import frogs, styles
from .floor import floor_of
from .marks import Drawing, Size

# Ten frogs a side take this many moves. A thousand take a million.
MOST_FRAMES = 120


def drawing_of(
    verdict: Verdict, size: Size | None, options: PictureOptions = DEFAULT_PICTURE
) -> Drawing | None:
    """`size` is that of the picture that was read. With none, the puzzle gets its diagram.

    None where there is nothing to draw.
    """
    size = None if options.style == Style.DIAGRAM else size
    only_tags = options.style == Style.STEPS
    if isinstance(verdict, ClockVerdict):
        if not (size and verdict.reading):
            return styles.captioned_diagram(verdict, options)
        style = styles.steps if only_tags else styles.full
        return style(verdict, floor_of(verdict.reading.ring), size, options)
    if isinstance(verdict, FrogsVerdict | BoardInDoubt):
        if not (size and verdict.cells):
            return frogs.diagram(verdict, options)
        return (frogs.steps if only_tags else frogs.full)(verdict, size, options)
    return None


def frames_of(verdict: Verdict, size: Size | None, options: PictureOptions) -> list[Drawing]:
    """One for each step, all of one size. Empty for a puzzle that has no steps to show."""
    size = None if options.style == Style.DIAGRAM else size
    if isinstance(verdict, ClockVerdict) and verdict.order:
        _check_length(len(verdict.order))
        if size and verdict.reading:
            return styles.frames_on_picture(verdict, floor_of(verdict.reading.ring), size, options)
        return styles.diagram_frames(verdict, options)
    if isinstance(verdict, FrogsVerdict) and verdict.moves_to_tell:
        _check_length(count := len(verdict.moves_to_tell))
        if size and verdict.cells:
            return [frogs.full(verdict, size, options, frame=made) for made in range(count)]
        return [frogs.diagram(verdict, options, made) for made in range(count)]
    return []


def _check_length(steps: int) -> None:
    if steps > MOST_FRAMES:
        raise BadInputError(
            "The solution has {count:,} steps, and an animation is limited to {limit}.",
            count=steps,
            limit=MOST_FRAMES,
        )
