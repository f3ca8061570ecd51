"""`pa-engine fit`."""

from pathlib import Path
from typing import Annotated

import typer

from pa_engine.cli.files import STANDARD
from pa_engine.cli.options import File, Fitting, Json, Reading, Selection, StoryOption
lazy from pa_engine.cli.inputs import analysing
lazy from pa_engine.cli.outputs import analysis_json, check_requests, save_reduced_network
lazy from pa_engine.outline.blocks import Text
lazy from pa_engine.outline.documents import fit_sections
lazy from pa_engine.outline.sections import about, over_time
lazy from pa_engine.render.gathering import written
lazy from pa_engine.render.terminal import print_outline

_HINTS = {
    "order": "If the rows are in the order in which the edges arrived, add --order file. If the nodes are numbered as "
    "they arrived, as by a graph generator, add --order nodes; if a table has their dates, --nodes FILE."
}
_MORE = "Add --all for the broadcasters, the change points, the snapshot and the tails, or --json for every number."


def fit(
    file: File,
    reading: Reading,
    selection: Selection,
    fitting: Fitting,
    as_json: Json = False,
    everything: Annotated[
        bool, typer.Option("--all", help="Also print the broadcasters, the change points, the snapshot and the tails.")
    ] = False,
    checks: Annotated[bool, typer.Option("--checks", help="Also refit under a referee's choices.")] = False,
    sweep: Annotated[bool, typer.Option("--sweep", help="Also refit at a range of thresholds.")] = False,
    story: StoryOption = None,
    save_reduced: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Save the reduced network as .csv, .csv.gz or .parquet.")
    ] = None,
) -> None:
    """Fit and test the model, with and without the broadcasters."""
    asked = {name: value for name, value in {"checks": checks, "story": story}.items() if value}
    with analysing(file, reading | selection | fitting | asked, [save_reduced], json=as_json) as (
        dataset,
        choices,
        analysis,
    ):
        view = choices.view
        check_requests(analysis, story, view.network, sweep)
        if save_reduced is not None:
            save_reduced_network(analysis, save_reduced)
        if save_reduced == STANDARD:
            return
        if as_json:
            printed = analysis_json(analysis, view, sweep=sweep)
        else:
            sections = fit_sections(
                history=analysis.full.has_history, everything=everything, checks=view.checks, sweep=sweep
            )
            blocks = written(analysis, sections, dataset=dataset, hints=_HINTS)
            blocks += [] if view.story is None else written(analysis, [over_time.story], view)
            blocks += written(analysis, [about.provenance]) if everything else [Text([_MORE], "small")]
    if as_json:
        print(printed)
    else:
        print_outline(blocks)
