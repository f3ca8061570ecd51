"""`pa-engine compare`."""

import json
from pathlib import Path
from typing import Annotated

import typer

from pa_engine.cli.files import STANDARD, described, destination
from pa_engine.cli.options import File, Json, Reading, Scored, Selection
from pa_engine.errors import InputError
from pa_engine.settings import LADDER_RUNS, PartName, ladder_runs
lazy from pa_engine.analysis.results import Results
lazy from pa_engine.checks.broadcasts.accounts import require_exact_order
lazy from pa_engine.cli.console import note
lazy from pa_engine.cli.inputs import analysing
lazy from pa_engine.io.files import save
lazy from pa_engine.outline.documents import comparison_blocks
lazy from pa_engine.render.terminal import print_outline


def compare(
    file: File,
    reading: Reading,
    selection: Selection,
    period: Scored,
    network: Annotated[
        PartName | None,
        typer.Option(help="With or without the broadcasters.  [default: the one that the verdict is about]"),
    ] = None,
    runs: Annotated[
        int | None, typer.Option(metavar="N", help=f"{LADDER_RUNS.help}  [default: {LADDER_RUNS.default}]")
    ] = None,
    as_json: Json = False,
    simulate: Annotated[
        str | None, typer.Option(metavar="MODEL", help="Also save a synthetic network from this model, to --output.")
    ] = None,
    output: Annotated[Path | None, typer.Option(metavar="FILE", help="A .csv, .csv.gz or .parquet file.")] = None,
) -> None:
    """Say why the linear model misses, and fit models that do better."""
    if (simulate is None) != (output is None):
        raise InputError("--simulate and --output go together, as in --simulate free --output synthetic.csv.")
    with analysing(file, reading | selection | period, [output], json=as_json) as (dataset, choices, analysis):
        if network == "reduced":
            require_exact_order(analysis.network, "--network reduced")
        analysis = analysis.varied(runs=ladder_runs(analysis.settings.runs) if runs is None else runs)
        part = analysis.part(network or choices.view.network)
        if simulate is not None and output is not None:
            save(synthetic := part.synthetic(simulate), destination(output))
            saved = f"{synthetic.edges:,} edges from the model {simulate}"
            note(f"Saved {saved} to {described(output)}, with seed {part.seed}.")
            if output == STANDARD:
                return
        comparison = part.compared_models(part.runs)
    if as_json:
        about = {"network": part.name, "edges": part.network.edges, "nodes": part.network.nodes}
        print(json.dumps(about | comparison.to_dict() | {"provenance": analysis.provenance}, allow_nan=False))
    else:
        print_outline(comparison_blocks(Results.of(analysis, dataset=dataset), comparison, part.name))
