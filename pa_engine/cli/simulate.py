"""`pa-engine simulate`."""

from dataclasses import MISSING, fields
from pathlib import Path
from typing import Annotated, Any
lazy import secrets

import typer

from pa_engine.errors import InputError
from pa_engine.outline.glossary import MEANINGS
from pa_engine.settings import EDGES, SEED, KindName
lazy from pa_engine.cli.console import note
lazy from pa_engine.cli.files import check_outputs, described, destination
lazy from pa_engine.io.files import save
lazy from pa_engine.io.limits import Limits
lazy from pa_engine.models.linear import simulate_kinds
lazy from pa_engine.models.linear.kind_parameters import PARAMETERS_OF


def _option(meaning: str, kinds: str, *names: str) -> Any:
    return typer.Option(*names, help=f"{meaning}.  [{kinds}]", show_default=False)


def simulate(
    *,
    kind: Annotated[
        KindName, typer.Option(help="Which model: citation is Price's, and undirected is Barabási and Albert's.")
    ] = "directed",
    alpha: Annotated[float | None, _option(MEANINGS["alpha"], "directed, two-mode")] = None,
    beta: Annotated[float | None, _option(MEANINGS["beta"], "directed, two-mode")] = None,
    gamma: Annotated[float | None, _option(MEANINGS["gamma"], "directed, two-mode")] = None,
    xi: Annotated[float | None, _option(MEANINGS["xi"], "directed, two-mode; default: 0")] = None,
    rho: Annotated[float | None, _option(MEANINGS["rho"], "directed; default: 0")] = None,
    delta_in: Annotated[
        float | None,
        _option(f"{MEANINGS['delta_in']}; inf for a uniform choice", "directed, two-mode; citation, with default 1"),
    ] = None,
    delta_out: Annotated[float | None, _option(MEANINGS["delta_out"], "directed, two-mode")] = None,
    no_repeats: Annotated[bool, _option("No pair has two edges", "two-mode", "--no-repeats")] = False,
    references: Annotated[float | None, _option("How many papers each one cites", "citation; default: 10")] = None,
    varied: Annotated[bool, _option("Let the lists vary in length about that mean", "citation", "--varied")] = False,
    half_life: Annotated[
        float | None, _option("A paper's weight halves with this many later papers", "citation; default: never")
    ] = None,
    delta: Annotated[
        float | None, _option("Added to each degree: from minus the edges per node to inf", "undirected; default: 0")
    ] = None,
    edges_per_node: Annotated[int | None, _option("The edges of each new node", "undirected; default: 3")] = None,
    between_old: Annotated[
        float | None, _option("The share of edges that join two existing nodes", "undirected; default: 0")
    ] = None,
    edges: Annotated[int, typer.Option(help=EDGES.help)],
    seed: Annotated[int | None, typer.Option(help=f"{SEED.help}  [default: a fresh one, which is printed]")] = None,
    output: Annotated[
        Path, typer.Option(metavar="FILE", help="A .csv, .csv.gz or .parquet file, or - for standard output.")
    ],
) -> None:
    """Grow a network from a model, and save its edges."""
    parameters = _parameters(
        kind,
        alpha=alpha,
        beta=beta,
        gamma=gamma,
        xi=xi,
        rho=rho,
        delta_in=delta_in,
        delta_out=delta_out,
        repeats=False if no_repeats else None,
        references=references,
        varied=varied or None,
        half_life=half_life,
        delta=delta,
        edges_per_node=edges_per_node,
        between_old=between_old,
    )
    check_outputs([], [output])
    Limits.for_this_machine().check_edges("The simulation", edges)
    seed = secrets.randbelow(10**9) if seed is None else seed
    network = simulate_kinds.simulate(parameters, edges, seed)
    save(network, destination(output))
    note(f"Saved {network.edges:,} edges among {network.nodes:,} nodes to {described(output)}, with seed {seed}.")


def _parameters(kind: KindName, **options: Any) -> Any:
    """The parameters of this kind's model, from the options that are not None."""

    def flags(names: list[str]) -> str:
        return ", ".join("--no-repeats" if name == "repeats" else f"--{name.replace('_', '-')}" for name in names)

    given = {name: value for name, value in options.items() if value is not None}
    defaults = {field.name: field.default for field in fields(PARAMETERS_OF[kind])}
    if strays := [name for name in given if name not in defaults]:
        raise InputError(f"--kind {kind} does not take {flags(strays)}. It takes {flags(list(defaults))}.")
    if missing := [name for name, default in defaults.items() if default is MISSING and name not in given]:
        raise InputError(f"A {kind} network needs {flags(missing)}. For another model, give --kind.")
    return PARAMETERS_OF[kind](**given)
