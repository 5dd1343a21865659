"""Worker processes that hold one task each, so that a worker's death costs only that task.

The standard library's pools give up on every task, or wait for ever, when one worker dies. So does
Pebble's, if the worker is killed while it sends a picture: its workers share one pipe and one lock.
"""

import multiprocessing
import os
import signal
import sys
from collections.abc import Callable, Generator, Iterable
from contextlib import suppress
from itertools import islice
from multiprocessing.connection import Connection, wait

import cv2

from ...i18n import _
from .job import Annotated, Task, failure

Work = Callable[[Task], Annotated]

# The workers already fill the cores. Each library reads its variable as it is loaded.
_THREAD_SETTINGS = (
    "OPENBLAS_NUM_THREADS",
    "OMP_NUM_THREADS",
    "MKL_NUM_THREADS",
    "VECLIB_MAXIMUM_THREADS",
)
# Windows can wait on no more pipes than this; concurrent.futures has the same limit.
_MOST_ON_WINDOWS = 61
# A worker is given this many seconds to end by itself.
_SECONDS_TO_STOP = 2


def core_count() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def run_all(work: Work, tasks: Iterable[Task], count: int) -> Generator[tuple[Task, Annotated]]:
    """Each task with its outcome, as it comes. Closing the generator stops the workers."""
    os.environ.update(dict.fromkeys(_THREAD_SETTINGS, "1"))
    waiting, most = iter(tasks), min(count, _MOST_ON_WINDOWS) if os.name == "nt" else count
    workers = [_Worker(work, task) for task in islice(waiting, most)]
    try:
        while busy := [worker.pipe for worker in workers if not worker.pipe.closed]:
            ready = wait(busy)
            for worker in [worker for worker in workers if worker.pipe in ready]:
                task, outcome = worker.task, worker.outcome()
                # The next task goes out first, so that the worker does not wait for the caller.
                if following := next(waiting, None):
                    worker.give(following)
                else:
                    worker.pipe.close()
                yield task, outcome
    finally:
        for worker in workers:
            worker.pipe.close()
        for worker in workers:
            worker.stop()


class _Worker:
    def __init__(self, work: Work, task: Task) -> None:
        self._work = work
        self._start()
        self.give(task)

    def give(self, task: Task) -> None:
        if self.pipe.closed:
            self._start()
        self.task = task
        with suppress(OSError):  # If it has died, `outcome` says so.
            self.pipe.send((self._work, task))

    def outcome(self) -> Annotated:
        try:
            sent = self.pipe.recv()
        except (EOFError, OSError):
            self.pipe.close()
            self.stop()
            sent = _("its worker process died with code {code}", code=self._process.exitcode)
        return Annotated(failure(self.task.job.source, sent)) if isinstance(sent, str) else sent

    def stop(self) -> None:
        self._process.join(_SECONDS_TO_STOP)
        self._process.kill()
        self._process.join()

    def _start(self) -> None:
        # The only start method on Windows, and so the one used and tested everywhere.
        context = multiprocessing.get_context("spawn")
        self.pipe, far_end = context.Pipe()
        self._process = context.Process(target=_serve, args=(far_end,), daemon=True)
        # Inherited, outside Windows: Ctrl-C gets no traceback from a worker that is starting.
        handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
        try:
            self._process.start()
        finally:
            signal.signal(signal.SIGINT, handler)
        far_end.close()


def _serve(pipe: Connection) -> None:
    """Work until the pipe is closed, as it also is when the parent is killed."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # OpenCV's variable has no effect on Windows or macOS. Zero means no thread but this one.
    cv2.setNumThreads(0)
    with suppress(EOFError, OSError):
        while True:
            work, task = pipe.recv()
            try:
                outcome = work(task)
            except Exception as error:
                outcome = " ".join(f"{type(error).__name__}: {error}".split())
            pipe.send(outcome)
