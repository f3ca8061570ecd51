"""`pa-engine app`."""

from pathlib import Path
from typing import Annotated

import typer

from pa_engine.cli.options import FILE_HELP, Fitting, Reading, Selection
from pa_engine.errors import InputError
lazy from pa_engine.analysis.datasets import public_titles
lazy from pa_engine.cli.given import choices_from, cluster
lazy from pa_engine.dashboard.launcher import launch


def app(
    reading: Reading,
    selection: Selection,
    fitting: Fitting,
    file: Annotated[str | None, typer.Argument(metavar="[FILE]", help=FILE_HELP, show_default=False)] = None,
    port: Annotated[int | None, typer.Option(min=1, max=65535, help="By default the first free one from 8501.")] = None,
    host: Annotated[str, typer.Option(help="Any but loopback lets others in, under a server's limits.")] = "127.0.0.1",
    no_browser: Annotated[bool, typer.Option("--no-browser", help="Do not open a browser.")] = False,
) -> None:
    """Open the dashboard."""
    choices, opening = choices_from(reading | selection | fitting), None if file is None else _opening(file)
    with cluster(selection.get("dask")) as executor:
        launch(opening, choices, executor, host, port, open_browser=not no_browser)


def _opening(file: str) -> Path | str:
    if Path(file).is_file():
        return Path(file).resolve()

    if file not in public_titles():
        raise InputError(f"There is no file {file}, and no example or catalogue network of that name.")
    return file
