"""`tokivision batch`: find the pictures, share them out, and report each as it comes."""

import json
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path

from ...api.results import Status
from ...errors import BadInputError
from ...i18n import _, cause_of, language, listed, sentences
from ...parse.styles import PictureOptions
from .. import terminal
from .job import Recipe, annotate_file, failure
from .ledger import Card, Ledger, card_of
from .plan import make_plan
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
    recipe = Recipe(pictures.style, pictures.labels, shortest, bool(pictures.crop), language())
    return batch(paths, out, recipe, jobs=jobs, force=force, prune=prune, as_json=as_json)


def batch(
    paths: Sequence[str],
    out: Path,
    recipe: Recipe,
    *,
    jobs: int | None,
    force: bool,
    prune: bool = False,
    as_json: bool,
) -> int:
    plan = make_plan(paths)
    faults = [failure(*fault) for fault in plan.faults.items()]
    if not plan.jobs and (faults or not prune):
        # Nothing is written, so a slip in a name does not wipe an earlier run's reports.
        raise BadInputError(
            sentences(*(fault.message for fault in faults))
            or _("No pictures in {paths}. NAME.solved.EXT is passed over.", paths=listed(paths))
        )
    try:
        ledger, made_by = Ledger(out), json.dumps(recipe)
        tasks = [ledger.find(job) for job in plan.jobs]
        done = {task.name: ledger.finished(task, made_by) for task in tasks}
        to_do = [task for task in tasks if force or not done[task.name]]
        failed, total = list(map(card_of, faults)), len(faults) + len(done)
        # This gallery is true however the run ends, since it shows no picture that will change.
        known = failed if force else [*failed, *filter(None, done.values())]
        write_reports(ledger, known, total)
        if prune:
            terminal.warn("Pictures removed from the folder: {count:,}.", count=ledger.prune(tasks))
        if skipped := len(tasks) - len(to_do):
            terminal.warn("{count:,} already done; --force does them again.", count=skipped)
        work = run_all(partial(annotate_file, recipe), to_do, jobs or core_count())
        try:
            with _progress(total) as advance, closing(work):
                for card in known:
                    _report(card, advance, as_json=as_json)
                for task, annotated in work:
                    # If it is stopped while its files change, it is not finished.
                    done[task.name] = None
                    done[task.name] = card = ledger.keep(task, made_by, annotated)
                    _report(card, advance, as_json=as_json)
        except KeyboardInterrupt:
            terminal.warn(_("The run was stopped. Run it again, without --force, to go on."))
            raise
        finally:
            cards = [*failed, *filter(None, done.values())]
            results, gallery = write_reports(ledger, cards, total)
            if results.name != RESULTS:
                terminal.warn("The results are in {path}, beside your own file.", path=results)
            last = _("{summary} See {path}", summary=summary(cards, total), path=gallery)
            (terminal.warn if as_json or sys.exception() else terminal.say)(last)
    except OSError as error:
        message = _("Could not write in {out}: {cause}.", out=out, cause=cause_of(error))
        raise BadInputError(message) from error
    return max((card.status.exit_code for card in cards), default=0)


def _report(card: Card, advance: Callable[[], None], *, as_json: bool) -> None:
    record = json.loads(card.record)
    source = record["source"]
    if as_json:
        terminal.say_json(record)
    if card.status in (Status.BAD_INPUT, Status.UNAVAILABLE):
        is_named = card.message.startswith(source)
        terminal.warn(card.message if is_named else f"{source}: {card.message}")
    elif not as_json:
        # With the hands unknown, the message has the condition that goes with the order.
        steps = () if record.get("winning_next") else record.get("labels") or record.get("moves")
        terminal.say(f"{source}: {' '.join(map(str, steps or [card.message]))}")
    advance()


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
