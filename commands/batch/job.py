"""What a worker does with one picture. It writes nothing: the ledger decides where files go."""

from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from ... import __version__
from ...api.publish import result_of
from ...api.results import ClockResult, Result, Status
from ...draw.annotation import annotated
from ...errors import TokivisionError
from ...game.clock import ClockOptions
from ...game.picture import decide_any_picture
from ...i18n import ENGLISH, _, speaking
from ...parse.corrections import NO_CORRECTIONS
from ...parse.styles import Style
from ...text.audience import Audience
from ...vision import picture
from ...vision.geometry import shrink
from .entries import Amendment, Stamp
from .plan import Job

# Browsers do not show these, so the preview has to stand in for the copy.
UNSHOWN = (".tif", ".tiff")
# A card in the gallery is about half this wide, and a phone's screen has two pixels for each.
_PREVIEW_SIDE = 640
_STAND_IN_SIDE = 1920
# This makes a preview about 35 kB, a third of its size at the default quality.
_PREVIEW_QUALITY = 75


class Recipe(NamedTuple):
    """The command's options. A picture that was done in another way is done again."""

    style: Style = Style.FULL
    labels: str | None = None
    shortest: bool = False
    crop: bool = False
    language: str = ENGLISH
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
    """A result, with the bytes of its annotated copy and of that copy's JPEG preview."""

    result: Result
    copy: bytes | None = None
    preview: bytes | None = None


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
    image, suffix = picture.load(job.source), Path(job.copy).suffix.lower()
    corrections = amendment.corrections(recipe.labels) if amendment else NO_CORRECTIONS
    options = ClockOptions(labels=recipe.labels, shortest=recipe.shortest)
    verdict = decide_any_picture(image, corrections, options)
    # With no name in its message, the result holds however a later run spells the path.
    result = replace(result_of(verdict, Audience.COMMAND), source=job.source)
    if (drawn := annotated(verdict, image, recipe.style, crop=recipe.crop)) is None:
        return Annotated(result)
    small = shrink(drawn, _STAND_IN_SIDE if suffix in UNSHOWN else _PREVIEW_SIDE)[0]
    preview = picture.encode(small, ".jpg", _PREVIEW_QUALITY)
    return Annotated(result, picture.encode(drawn, suffix), preview)
