"""`pa-engine contrast`."""

import json
from contextlib import ExitStack
from pathlib import Path
from typing import Annotated

import typer

from pa_engine.cli.files import STANDARD, check_outputs, destination
from pa_engine.cli.options import FILE_HELP, Fitting, Json, Reading, Selection
from pa_engine.errors import InputError
from pa_engine.settings import PartName
lazy from pa_engine.analysis import contrast as side_by_side
lazy from pa_engine.analysis.network_analysis import NetworkAnalysis
lazy from pa_engine.cli.inputs import analysing
lazy from pa_engine.io.write import save_document
lazy from pa_engine.outline.sections.contrast import contrast_blocks
lazy from pa_engine.render.latex import contrast_latex
lazy from pa_engine.render.terminal import print_outline


def contrast(
    files: Annotated[list[str], typer.Argument(metavar="FILE...", help=FILE_HELP, show_default=False)],
    reading: Reading,
    selection: Selection,
    fitting: Fitting,
    split: Annotated[
        str | None,
        typer.Option(metavar="WHEN", help="Cut one network at this date, time or step.  [default: in half]"),
    ] = None,
    network: Annotated[
        PartName | None,
        typer.Option(help="With or without the broadcasters.  [default: the one that each verdict is about]"),
    ] = None,
    latex: Annotated[Path | None, typer.Option(metavar="FILE", help="Also save the table as LaTeX.")] = None,
    as_json: Json = False,
) -> None:
    """Say whether networks, or two periods of one, grow differently. The options apply to every file."""
    check_outputs(files, [latex], json=as_json)
    if len(set(files)) < len(files) or (split is not None and len(files) > 1):
        raise InputError("Give several different files, or one with --split.")
    options = reading | selection | fitting | ({"network": network} if network else {})
    with ExitStack() as stack:
        parts: dict[str, NetworkAnalysis] = {}
        simulated: set[str] = set()
        for place, file in enumerate(files, 1):
            dataset, choices, analysis = stack.enter_context(analysing(file, options, [latex]))
            hidden = choices.settings.hide_names
            name = f"Network {place}" if hidden else dataset.title
            name = f"{name} ({place})" if name in parts else name
            own = {name: analysis.part(choices.view.network)}
            if len(files) == 1:
                own = side_by_side.split_at(own[name], split or choices.view.split)
            parts |= own
            simulated |= set(own) if dataset.simulated else set()
        result = side_by_side.contrast(parts, frozenset(simulated), name if len(files) == 1 and not hidden else "")
    if latex is not None:
        save_document(contrast_latex(result).encode(), destination(latex))
    if as_json:
        print(json.dumps(result.to_dict(), allow_nan=False))
    elif latex != STANDARD:
        print_outline(contrast_blocks(result))
