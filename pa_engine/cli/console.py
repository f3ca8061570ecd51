"""Text, tables and progress on the terminal. Results go to standard output, all else to standard error."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from rich import box
from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn
from rich.table import Table
from rich.text import Text

if TYPE_CHECKING:
    import pandas as pd

Report = Callable[[str, int, int], None]


def note(message: str) -> None:
    """Tell the user something that is not a result."""
    print(_printable(message), file=sys.stderr)


def say(text: str = "", *, heading: bool = False) -> None:
    """Print a paragraph of the result."""
    console = _console()
    console.print(
        Text(_printable(f"\n{text}" if heading else text), style="bold" if heading else ""),
        width=min(console.width, 100),
    )


def say_table(frame: "pd.DataFrame") -> None:
    """Print a table of text. A cell's further lines are small print."""
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False)
    for place, name in enumerate(frame.columns):
        table.add_column(Text(str(name)), justify="right" if place else "left", overflow="fold")
    for row in frame.itertuples(index=False):
        parts = (_printable(str(cell)).partition("\n") for cell in row)
        table.add_row(*(Text.assemble(first, (gap + rest, "dim")) for first, gap, rest in parts))
    _console().print(table)


@contextmanager
def progress_bar() -> Iterator[Report]:
    """A bar that shows the task last reported, on a terminal only."""
    columns = TextColumn("{task.description}", markup=False), BarColumn(), TaskProgressColumn()
    quiet = not sys.stderr.isatty()
    with Progress(*columns, console=Console(stderr=True), transient=True, disable=quiet, redirect_stdout=False) as bar:
        task = bar.add_task("Working", total=None)
        yield lambda what, done, total: bar.update(task, description=what, completed=done, total=total or None)


def _console() -> Console:
    return Console(width=None if sys.stdout.isatty() else 160, highlight=False)


def _printable(text: str) -> str:
    """A name must not be able to steer the terminal."""
    return "".join(c if c == "\n" or not ("\0" <= c < " " or "\x7f" <= c < "\xa0") else "�" for c in text)
