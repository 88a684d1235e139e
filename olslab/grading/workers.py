"""Mark in parallel, in processes that each keep a warm sandbox of their own."""

import multiprocessing.connection
import os
import signal
import threading
from collections.abc import Generator, Iterable
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, ProcessPoolExecutor, wait
from dataclasses import asdict, dataclass
from itertools import islice
from pathlib import Path
from typing import Any

from olslab.grading import pages
from olslab.grading.assignment import Assignment
from olslab.grading.layout import Placed
from olslab.grading.marking import Marker
from olslab.grading.runner import Launcher


@dataclass(frozen=True)
class Settings:
    """What every worker needs. `private` is what the sandbox must not show."""

    assignment: Assignment
    sandboxed: bool
    private: list[Path]
    seconds: float

    def launcher(self) -> Launcher:
        """A launcher that has rehearsed the blank problem set."""
        blank = [c.text for c in self.assignment.cells if c.kind == "code" and c.role != "check"]
        return Launcher(self.sandboxed, self.private, blank)


_marker: Marker | None = None


def _mark(settings: Settings, placed: list[Placed]) -> dict[str, Any]:
    global _marker
    _marker = _marker or Marker(settings.assignment, settings.launcher(), settings.seconds)
    if not placed:  # a file that could not be read
        return {}
    try:
        student_id, marks, run = _marker.mark(placed)
    except Exception as error:  # one submission must not stop the batch
        _marker.launcher.close()
        _marker = None
        return {"problem": f"the grader failed on it ({error})"}
    return {
        "student_id": student_id,
        "marks": {name: asdict(mark) for name, mark in marks.items()},
        "page": pages.marked(settings.assignment, placed, marks, run),
    }


def _live_while(parent_is_there: Any) -> None:
    """End this worker, and its sandbox with it, as soon as the grader lets go of the pipe."""

    def watch() -> None:
        multiprocessing.connection.wait([parent_is_there])
        os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()


def mark_all(
    settings: Settings, jobs: Iterable[tuple[Any, list[Placed]]], workers: int
) -> Generator[tuple[Any, dict[str, Any]], None, None]:
    """Mark each (label, cells) and yield (label, result), holding only a few at a time."""
    context = multiprocessing.get_context("spawn")
    watched, held = context.Pipe(duplex=False)
    jobs, running = iter(jobs), dict[Future, Any]()
    with ProcessPoolExecutor(workers, context, _live_while, (watched,)) as pool, held:
        while True:
            for label, placed in islice(jobs, 4 * workers - len(running)):
                running[pool.submit(_mark, settings, placed)] = label
            if not running:
                return
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                if isinstance(future.exception(), BrokenExecutor):
                    raise OSError("A worker was killed. What was finished is saved; grade again.")
                yield running.pop(future), future.result()
