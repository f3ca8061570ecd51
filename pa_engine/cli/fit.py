"""`pa-engine fit`."""

import json
from pathlib import Path
from typing import Annotated

import typer

from pa_engine.cli.options import File, Fitting, Json, Reading, Selection


def fit(
    file: File,
    reading: Reading,
    selection: Selection,
    fitting: Fitting,
    as_json: Json = False,
    checks: Annotated[bool, typer.Option("--checks", help="Also refit under a referee's choices.")] = False,
    sweep: Annotated[bool, typer.Option("--sweep", help="Also refit at a range of thresholds.")] = False,
    story: Annotated[
        int | None,
        typer.Option("--story", metavar="N", help="Also tell what happened in the full network's window N, from 1."),
    ] = None,
    save_reduced: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Save the reduced network as .csv, .csv.gz or .parquet."),
    ] = None,
) -> None:
    """Fit and test the model, with and without the broadcasters."""
    from pa_engine.cli.inputs import analysing
    from pa_engine.cli.summary import Extras, print_summary, save_reduced_network

    with analysing(file, reading | selection | fitting) as (source, choices, analysis):
        if save_reduced is not None:
            save_reduced_network(analysis, save_reduced)
        extras = Extras.of(analysis, checks=checks or choices.view.checks, sweep=sweep, story=story)
        analysis.complete()
    if as_json:
        print(json.dumps(analysis.to_dict() | extras.to_dict(), allow_nan=False))
    else:
        print_summary(source, analysis, extras)
