"""`pa-engine nodes`."""

import json
from typing import Annotated

import typer

from pa_engine.cli.options import File, Json, Reading, Scored, Selection, SingleNodes
from pa_engine.errors import InputError
from pa_engine.settings import PartName
lazy from pa_engine.analysis.nodes import check_nodes_view
lazy from pa_engine.analysis.results import Results
lazy from pa_engine.checks.broadcasts.accounts import require_exact_order
lazy from pa_engine.cli.inputs import analysing
lazy from pa_engine.outline.blocks import Text
lazy from pa_engine.outline.documents import node_sections
lazy from pa_engine.outline.sections import about, answer
lazy from pa_engine.render.gathering import written
lazy from pa_engine.render.terminal import print_outline
lazy from pa_engine.runtime.serialize import plain

_MORE = "Add --json for every node, or --node NAME for one node's degree over time."


def nodes(
    file: File,
    reading: Reading,
    selection: Selection,
    period: Scored,
    asked: SingleNodes,
    network: Annotated[
        PartName | None,
        typer.Option(help="With or without the broadcasters.  [default: the one that the verdict is about]"),
    ] = None,
    as_json: Json = False,
) -> None:
    """Find who is chosen more than their degree predicts, and who will be next."""
    options = reading | selection | period | asked | ({"network": network} if network else {})
    with analysing(file, options, json=as_json) as (dataset, choices, analysis):
        view = choices.view
        analysis.network.require_history("Fitness")
        if network == "reduced":
            require_exact_order(analysis.network, "--network reduced")
        check_nodes_view(analysis, view)
        results = Results.of(analysis, ["fitness", "forecast", "node"], view, dataset)
        if "horizon" in asked and isinstance(results.forecast, str):
            raise InputError(results.forecast)
        blocks = (
            [] if as_json else written(analysis, [answer.title, *node_sections(view), about.provenance], view, dataset)
        )
    if as_json:
        part, found = results.charted, {name: getattr(results, name) for name in ("fitness", "forecast", "node")}
        reasons = {name: result for name, result in found.items() if isinstance(result, str)}
        printed: dict[str, object] = {"network": part.name, "edges": part.network.edges, "nodes": part.network.nodes}
        printed |= found | dict.fromkeys(reasons) | {"reasons": reasons, "provenance": analysis.provenance}
        print(json.dumps(plain(printed), allow_nan=False))
    else:
        print_outline([*blocks, Text([_MORE], "small")])
