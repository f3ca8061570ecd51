"""A progress bar on standard error, for the command line and the library."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from tqdm import tqdm

from pa_engine.runtime.workers import TaskProgress

_QUIET_SECONDS = 1.0


@contextmanager
def progress_bar() -> Iterator[TaskProgress]:
    """A bar that shows the task last reported, once the work has taken a second. Only a terminal or notebook gets it."""
    watched = "ipykernel" in sys.modules or sys.stderr.isatty()
    with tqdm(delay=_QUIET_SECONDS, leave=False, disable=not watched, miniters=0) as bar:

        def report(task: str, done: int, total: int) -> None:
            bar.desc, bar.total = task, total or None
            bar.bar_format = "{desc} {bar:30} {percentage:3.0f}%" if total else "{desc}…"
            bar.update(done - bar.n)

        yield report
