"""`pa-engine app`."""

from typing import Annotated

import typer

from pa_engine.cli.options import FILE_HELP, Fitting, Reading, Selection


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
    from pa_engine.cli.inputs import choices_from, cluster, is_public
    from pa_engine.dashboard.launcher import launch

    choices = choices_from(reading | selection | fitting)
    with cluster(selection.get("dask")) as executor:
        launch(file, file is not None and is_public(file), choices, executor, host, port, open_browser=not no_browser)
