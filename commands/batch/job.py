"""What a worker does with one picture. It writes nothing: the ledger decides where files go."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from ... import __version__
from ...api.publish import result_of
from ...api.results import ClockResult, Result, Status
from ...draw.annotation import annotation_of
from ...errors import TokivisionError
from ...game.clock import ClockOptions
from ...game.picture import decide_any_picture
from ...game.verdicts import BoardInDoubt, ClockVerdict, Verdict
from ...i18n import _, speaking
from ...parse.corrections import NO_CORRECTIONS, Corrections
from ...parse.styles import PictureOptions, Style
from ...text.audience import Audience
from ...vision import picture
from ...vision.doubts import Kind
from ...vision.geometry import shrink
from .cards import OUT, PICTURE
from .entries import Amendment
from .plan import Job
from .stamps import Stamp

# Browsers do not show these, so the preview has to stand in for the copy.
UNSHOWN = (".tif", ".tiff")
# A card in the gallery is about half this wide, and a phone's screen has two pixels for each.
_PREVIEW_SIDE = 640
_STAND_IN_SIDE = 1920
# This makes a preview about 35 kB, a third of its size at the default quality.
_PREVIEW_QUALITY = 75


class Recipe(NamedTuple):
    """The command's options. A picture that was done in another way is done again."""

    pictures: PictureOptions
    shortest: bool
    language: str
    version: str = __version__


class Task(NamedTuple):
    """One picture of a run."""

    job: Job
    stamp: Stamp
    """It is from before the reading, so a file that changes meanwhile is done again."""
    name: str
    """Its entry's."""
    amendment: Amendment | None


class Annotated(NamedTuple):
    """A result, with the bytes of its annotated copy and of a JPEG preview."""

    result: Result
    copy: bytes | None = None
    preview: bytes | None = None
    remedy: tuple[str, ...] = ()
    """The words of a command that settles a doubt, with PICTURE and OUT in place of the paths."""


def annotate_file(recipe: Recipe, task: Task) -> Annotated:
    source = task.job.source
    with speaking(recipe.language):
        # Reading a pipe or a device could wait for ever.
        if Path(source).is_fifo() or Path(source).is_char_device():
            return Annotated(failure(source, _("not an ordinary file")))
        try:
            with picture.enough_memory(source):
                return _annotate(recipe, task.job, task.amendment)
        except TokivisionError as error:
            return Annotated(ClockResult.from_error(error, source))


def failure(source: str, cause: str) -> Result:
    message = _("{name}: {cause}.", name=source, cause=cause)
    return ClockResult(status=Status.BAD_INPUT, source=source, message=message)


def _annotate(recipe: Recipe, job: Job, amendment: Amendment | None) -> Annotated:
    image, drawing = picture.load(job.source), recipe.pictures
    suffix = Path(job.copy).suffix.lower()
    corrections = amendment.corrections(drawing.labels) if amendment else NO_CORRECTIONS
    options = ClockOptions(labels=drawing.labels, shortest=recipe.shortest)
    verdict = decide_any_picture(image, corrections, options)
    # With no name in its message, the result holds however a later run spells the path.
    result = replace(result_of(verdict, Audience.COMMAND), source=job.source)
    if not (drawn := annotation_of(verdict, image, drawing)):
        return Annotated(result)
    shown, remedy = drawn, ()
    if result.status is Status.UNSURE:
        remedy = tuple(_remedy(verdict, corrections, drawing))
        # To settle a doubt, the player must see the puzzle itself, close up and with its labels.
        close_up = PictureOptions(Style.FULL, theme=drawing.theme, crop=True)
        shown = annotation_of(verdict, image, close_up) or drawn
    small = shrink(shown.pixels, _STAND_IN_SIDE if suffix in UNSHOWN else _PREVIEW_SIDE)[0]
    preview = picture.encode(small, ".jpg", _PREVIEW_QUALITY)
    return Annotated(result, drawn.file(suffix), preview, remedy)


def _remedy(verdict: Verdict, told: Corrections, drawing: PictureOptions) -> Iterator[str]:
    """It holds the best guesses. A new correction replaces the last, so it holds that one too."""
    if isinstance(verdict, BoardInDoubt):
        yield from ("tokivision", "frogs", verdict.board)
    if not (isinstance(verdict, ClockVerdict) and (reading := verdict.reading)):
        return
    # Nobody can look at a disc outside the picture and say what it shows.
    can_be_told = reading.is_placed and verdict.doubtful and reading.cause is not Kind.CUT_OFF
    if not (reading.rival_counts or can_be_told):
        return
    yield from ("tokivision", "solve", PICTURE)
    if told.count or reading.rival_counts:
        yield from ("--count", str(reading.ring.count))
    digits = {label: digit or "cleared" for label, digit in told.digits}
    for slot in verdict.doubtful if reading.is_placed else ():
        guess = verdict.best_guesses.get(slot, _("DIGIT"))
        digits[verdict.labels[slot]] = guess or "cleared"
    for label, digit in digits.items():
        yield from ("--set", f"{label}={digit}")
    if drawing.labels and drawing.shows_labels:
        yield from ("--labels", drawing.labels)
    if drawing.crop:
        yield "--crop"
    yield from ("--out", OUT)
