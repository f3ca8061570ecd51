"""The command line. Commands import the engine only when they run, so that `--help` answers at once."""

import signal
import sys
from contextlib import closing, redirect_stdout
from typing import Annotated

import typer

from pa_engine.cli.app import app
from pa_engine.cli.compare import compare
from pa_engine.cli.console import checked_output, note
from pa_engine.cli.contrast import contrast
from pa_engine.cli.fit import fit
from pa_engine.cli.nodes import nodes
from pa_engine.cli.options import with_option_groups
from pa_engine.cli.report import report
from pa_engine.cli.simulate import simulate
from pa_engine.errors import InputError
from pa_engine.io.messages import as_flags
from pa_engine.runtime.version import __version__

commands = typer.Typer(
    add_completion=False, no_args_is_help=True, rich_markup_mode=None, pretty_exceptions_enable=False
)
for command in (app, fit, compare, contrast, nodes, report, simulate):
    commands.command(no_args_is_help=command is not app)(with_option_groups(command))


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"pa-engine {__version__}")
        raise typer.Exit


@commands.callback()
def _common(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """Did this network grow by preferential attachment, how strongly, when did that change, and who stands out?"""


def main() -> None:
    """Run a command. Bad input ends it with one message and exit status 2."""
    if sys.stderr is not None:
        sys.stderr.reconfigure(encoding="utf-8", errors="replace")  # type: ignore[union-attr]
    # By default these signals end the process at once, which would leave a half-written file behind.
    for ending in {"SIGTERM", "SIGHUP"} & signal.Signals.__members__.keys():
        if signal.getsignal(signal.Signals[ending]) == signal.SIG_DFL:
            signal.signal(signal.Signals[ending], lambda number, _: sys.exit(128 + number))
    try:
        with closing(checked_output()) as output, redirect_stdout(output):
            commands(prog_name="pa-engine")
    except (InputError, MemoryError) as error:
        said = as_flags(str(error), error.reading.name if hasattr(error, "reading") else "")
        note(said if isinstance(error, InputError) else "There is not enough memory for a network of this size.")
        sys.exit(2)
