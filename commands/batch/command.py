"""`tokivision batch`: find the pictures, share them out, and report each as it comes."""

import json
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path

from ...api.results import Status
from ...errors import BadInputError
from ...i18n import _, cause_of, language, listed, ngettext, sentences
from ...parse.styles import PictureOptions
from .. import terminal
from .cards import PICTURE, Card, card_of
from .job import Recipe, Task, annotate_file, failure
from .ledger import Ledger, opened
from .plan import Plan, make_plan
from .reports import RESULTS, summary, write_reports
from .workers import core_count, run_all


def run_batch(
    paths: Sequence[str],
    out: Path,
    pictures: PictureOptions,
    *,
    shortest: bool = False,
    jobs: int | None = None,
    force: bool = False,
    prune: bool = False,
    as_json: bool = False,
) -> int:
    pictures.check()
    plan = make_plan(paths, pictures)
    failed = [card_of(failure(source, cause), public) for source, public, cause in plan.faults]
    if not plan.jobs:
        # Nothing is written, so a slip in a name does not wipe an earlier run's reports.
        raise BadInputError(
            sentences(*(card.message for card in failed), _about_videos(plan))
            or _("No pictures in {paths}. NAME.solved.EXT is passed over.", paths=listed(paths))
        )
    if plan.videos:
        terminal.warn(_about_videos(plan))
    recipe = Recipe(pictures, shortest, language())
    try:
        with opened(out) as ledger:
            tasks = ledger.find(plan.jobs)
            # Copies are about to move or go, so the last run's gallery would no longer be true.
            write_reports(out, failed, len(failed) + len(tasks))
            pruned = prune and _prune(ledger, tasks, plan)
            ledger.tidy(tasks)
            if force:
                ledger.reopen(tasks)
            cards = _work(ledger, tasks, failed, recipe, jobs or core_count(), as_json=as_json)
            if pruned:
                _tell_of_strangers(ledger)
    except OSError as error:
        message = _("Could not write in {out}: {cause}.", out=out, cause=cause_of(error))
        raise BadInputError(message) from error
    return max(card.status.exit_code for card in cards)


def _work(
    ledger: Ledger,
    tasks: Sequence[Task],
    failed: Sequence[Card],
    recipe: Recipe,
    jobs: int,
    *,
    as_json: bool,
) -> list[Card]:
    """Do what is still to do. However that ends, the reports tell what was done."""
    out, made_by, total = ledger.out, json.dumps(recipe), len(failed) + len(tasks)
    done = {task.name: ledger.finished(task, made_by) for task in tasks}
    to_do = [task for task in tasks if not done[task.name]]
    known = [*failed, *filter(None, done.values())]
    write_reports(out, known, total)
    if skipped := len(tasks) - len(to_do):
        terminal.warn("{count:,} already done; --force does them again.", count=skipped)
    work = run_all(partial(annotate_file, recipe), to_do, jobs)
    try:
        with _progress(total) as advance, closing(work):
            for card in known:
                _report(card, out, as_json=as_json)
                advance()
            for task, annotated in work:
                done[task.name] = card = ledger.keep(task, made_by, annotated)
                _report(card, out, as_json=as_json)
                advance()
    except KeyboardInterrupt:
        terminal.warn(_("The run was stopped. Run it again, without --force, to go on."))
        raise
    finally:
        cards = [*failed, *filter(None, done.values())]
        results, gallery = write_reports(out, cards, total)
        if results.name != RESULTS:
            terminal.warn("The results are in {path}, beside your own file.", path=results)
        last = _("{summary} See {path}", summary=summary(cards, total), path=gallery)
        (terminal.warn if as_json or sys.exception() else terminal.say)(last)
    return cards


def _prune(ledger: Ledger, tasks: Sequence[Task], plan: Plan) -> bool:
    """A folder that is mistyped, or whose drive is not there, has not lost its pictures."""
    if doubtful := [*(fault.source for fault in plan.faults), *plan.empty]:
        terminal.warn(
            "Nothing was pruned, because no picture was found in {paths}.",
            paths=listed(dict.fromkeys(doubtful)),
        )
        return False
    terminal.warn("Pictures removed from the folder: {count:,}.", count=ledger.prune(tasks))
    return True


def _tell_of_strangers(ledger: Ledger) -> None:
    for path in ledger.strangers():
        terminal.warn(
            "{path} was kept, since it may be a file of your own. Look at it before you publish"
            " the folder.",
            path=path,
        )


def _about_videos(plan: Plan) -> str:
    if not plan.videos:
        return ""
    return ngettext(
        "{name} is a video. Give it to `tokivision watch`.",
        "{count:,} files, such as {name}, are videos. Give each to `tokivision watch`.",
        len(plan.videos),
        name=plan.videos[0],
    )


def _report(card: Card, out: Path, *, as_json: bool) -> None:
    record = card.to_dict(out)
    if as_json:
        terminal.say_json(record)
    if card.status in (Status.BAD_INPUT, Status.UNAVAILABLE):
        is_named = card.message.startswith(card.source)
        terminal.warn(card.message if is_named else f"{card.source}: {card.message}")
    elif not as_json:
        # With the hands unknown, the message has the condition that goes with the order.
        steps = () if record.get("winning_next") else record.get("labels") or record.get("moves")
        terminal.say(f"{card.source}: {' '.join(map(str, steps or [card.message]))}")
        if PICTURE in card.remedy:
            terminal.warn("To correct it: {command}", command=card.command(out))


@contextmanager
def _progress(total: int) -> Iterator[Callable[[], None]]:
    """Gives the function that moves the bar on by one. Only a terminal gets a bar."""
    if not sys.stderr.isatty():
        yield lambda: None
        return
    from rich import progress
    from rich.console import Console

    with progress.Progress(
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TimeRemainingColumn(),
        console=Console(stderr=True, soft_wrap=True),
        transient=True,
        # Lines for the terminal go above the bar; those for a pipe must stay in the pipe.
        redirect_stdout=sys.stdout.isatty(),
    ) as bar:
        yield partial(bar.advance, bar.add_task("", total=total))
