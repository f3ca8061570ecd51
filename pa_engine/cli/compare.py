"""`pa-engine compare`."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from pa_engine.cli.options import File, Json, Reading, Selection
from pa_engine.errors import InputError
from pa_engine.settings import LADDER_RUNS, ladder_runs

if TYPE_CHECKING:
    from pa_engine.checks.model_comparison import ModelComparison


def compare(
    file: File,
    reading: Reading,
    selection: Selection,
    network: Annotated[
        Literal["full", "reduced"] | None,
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
    """Say why the paper's model misses, and fit models that do better."""
    from pa_engine.checks.broadcasts.accounts import require_exact_order
    from pa_engine.checks.model_comparison import simulate_ladder
    from pa_engine.cli.console import note, say
    from pa_engine.cli.inputs import analysing
    from pa_engine.io.files import save
    from pa_engine.models.ladder.fitting import fit_ladder
    from pa_engine.outline.details import made_with
    from pa_engine.outline.models import WHOLE_HISTORY

    if (simulate is None) != (output is None):
        raise InputError("--simulate and --output go together, as in --simulate free --output synthetic.csv.")
    with analysing(file, reading | selection) as (source, choices, analysis):
        if network == "reduced":
            require_exact_order(analysis.network, "--network reduced")
        if (analysis.settings.since, analysis.settings.until) != (None, None):
            note(WHOLE_HISTORY)
        name = analysis.part(network or choices.view.network).name
        runs = ladder_runs(analysis.settings.runs) if runs is None else runs
        analysis = analysis.varied(runs=runs, since=None, until=None)
        part, workspace = analysis.part(name), analysis.workspace
        ladder = fit_ladder(part.network, workspace.reporter("Fitting the models"))
        if simulate is not None and output is not None:
            save(ladder.simulate(simulate, part.seed), output)
            note(f"Saved {part.network.edges:,} edges from the model {simulate} to {output}, with seed {part.seed}.")
        progress = workspace.reporter("Simulating the models")
        comparison = simulate_ladder(ladder, runs, part.seed, workspace.executor, progress)
    if as_json:
        about = {"network": name, "edges": part.network.edges, "nodes": part.network.nodes}
        print(json.dumps(about | comparison.to_dict() | {"provenance": analysis.provenance}, allow_nan=False))
    else:
        say(source.title + (" (simulated)" if source.simulated else ""), heading=True)
        say(f"The {name} network has {part.network.edges:,} edges and {part.network.nodes:,} nodes.")
        _print_comparison(comparison, name)
        say()
        say(made_with(analysis))


def _print_comparison(comparison: "ModelComparison", network: str) -> None:
    from pa_engine.cli.console import say, say_table
    from pa_engine.outline import models as words

    ladder = comparison.ladder
    sides = {side: fitted for side, fitted in ladder.sides.items() if not fitted.too_few}
    say("Verdict", heading=True)
    for sentence in (*words.cautions(ladder), *words.verdict(comparison, network)):
        say(sentence)
    say("Is attachment linear here?", heading=True)
    for side, fitted in sides.items():
        say(f"{words.linearity(fitted, side)}.")
    if "recency" in ladder.models:
        say("Popular, or just recently active?", heading=True)
        for side, fitted in sides.items():
            say(f"{words.recency(fitted, side)}. {words.lean(fitted, side)}".strip())
    say(words.ASSOCIATION)
    say("Which model does better?", heading=True)
    say_table(words.scores_table(comparison))
    say()
    for term in (*ladder.models, "Misfit", "Gain", "By chance"):
        say(f"{term}: {(words.MODELS | words.TERMS)[term]}")
    say(words.SCORES_NOTE)
