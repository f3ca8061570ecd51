"""A progress bar on standard error, for the command line and the library."""

import sys
from typing import Any

from tqdm import tqdm

_QUIET_SECONDS = 0.5


class ProgressBar:
    """A `TaskProgress` that draws a task once it has taken a while, and only in a terminal or a notebook."""

    def __init__(self) -> None:
        self._bar: Any = None

    def __call__(self, task: str, done: int, total: int) -> None:
        if self._bar is None or self._bar.desc != task:
            self.close()
            hidden = not (type(sys.stderr).__module__.startswith("ipykernel") or (sys.stderr and sys.stderr.isatty()))
            # A task of unknown length is not reported again, so it shows at once.
            layout, delay = ("{desc} {bar:30} {percentage:3.0f}%", _QUIET_SECONDS) if total else ("{desc}…", 0)
            self._bar = tqdm(desc=task, total=total, bar_format=layout, delay=delay, leave=False, disable=hidden)
            self._bar.desc = task  # a hidden bar keeps none
        self._bar.update(done - self._bar.n)
        if done == total > 0:
            self.close()

    def close(self) -> None:
        """Take the bar away."""
        if self._bar is not None:
            self._bar.close()
        self._bar = None
