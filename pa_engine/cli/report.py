"""`pa-engine report`."""

from pathlib import Path
from typing import Annotated

import typer

from pa_engine.cli.files import described, destination
from pa_engine.cli.options import File, Fitting, Json, Reading, Selection, SingleNodes, StoryOption
from pa_engine.settings import Overlay, PartName
lazy from pa_engine.analysis.contrast import check_split
lazy from pa_engine.analysis.nodes import check_nodes_view
lazy from pa_engine.analysis.results import Results
lazy from pa_engine.cli.console import note
lazy from pa_engine.cli.inputs import analysing
lazy from pa_engine.cli.outputs import analysis_json, check_requests, save_reduced_network
lazy from pa_engine.io.write import save_document
lazy from pa_engine.render.latex import estimates_latex
lazy from pa_engine.render.report import report_html


def report(
    file: File,
    output: Annotated[Path, typer.Option(metavar="FILE", help="The HTML file to write, or -.")],
    reading: Reading,
    selection: Selection,
    fitting: Fitting,
    single_nodes: SingleNodes,
    network: Annotated[
        PartName | None, typer.Option(help="The network in the charts.  [default: the verdict's]")
    ] = None,
    overlay: Annotated[Overlay | None, typer.Option(help="How degrees are drawn.  [default: binned]")] = None,
    limit_law: Annotated[bool, typer.Option("--limit-law", help="Lay the limit law over the degrees.")] = False,
    checks: Annotated[bool, typer.Option("--checks", help="Add the fits under a referee's choices.")] = False,
    sweep: Annotated[bool, typer.Option("--sweep", help="Add the table of the fits at other thresholds.")] = False,
    story: StoryOption = None,
    model: Annotated[
        str | None, typer.Option(metavar="NAME", help="The model shown close up.  [default: the best for the degrees]")
    ] = None,
    split: Annotated[
        str | None, typer.Option(metavar="WHEN", help="Also compare the periods before and after this time.")
    ] = None,
    save_reduced: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also save the reduced network as .csv, .csv.gz or .parquet.")
    ] = None,
    latex: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also save the estimates as a LaTeX table.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Write the analysis as one HTML file that works offline and prints well."""
    view: dict[str, object] = {"network": network, "overlay": overlay, "limit_law": limit_law, "checks": checks}
    view |= {"story": story, "model": model, "split": split}
    options = reading | selection | fitting | single_nodes | {name: value for name, value in view.items() if value}
    with analysing(file, options, [output, latex, save_reduced], json=as_json) as (dataset, choices, analysis):
        check_requests(analysis, story, choices.view.network, sweep)
        check_nodes_view(analysis, choices.view)
        check_split(analysis, choices.view)
        if save_reduced is not None:
            save_reduced_network(analysis, save_reduced)
        save_document(report_html(analysis, choices.view, dataset, sweep=sweep), destination(output))
        if latex is not None:
            save_document(estimates_latex(Results.of(analysis, ["test"])).encode(), destination(latex))
        printed = analysis_json(analysis, choices.view, sweep=sweep) if as_json else None
    if printed:
        print(printed)
    note(f"Saved the report to {described(output)}.")
