"""`pa-engine simulate`."""

from pathlib import Path
from typing import Annotated

import typer

from pa_engine.outline.glossary import MEANINGS
from pa_engine.settings import EDGES, SEED


def simulate(
    *,
    alpha: Annotated[float, typer.Option(help=MEANINGS["alpha"])],
    beta: Annotated[float, typer.Option(help=MEANINGS["beta"])],
    gamma: Annotated[float, typer.Option(help=MEANINGS["gamma"])],
    xi: Annotated[float, typer.Option(help=MEANINGS["xi"])] = 0.0,
    rho: Annotated[float, typer.Option(help=MEANINGS["rho"])] = 0.0,
    delta_in: Annotated[float, typer.Option(help=f"{MEANINGS['delta_in']}; inf for a uniform choice")],
    delta_out: Annotated[float, typer.Option(help=MEANINGS["delta_out"])],
    edges: Annotated[int, typer.Option(help=EDGES.help)],
    seed: Annotated[int | None, typer.Option(help=f"{SEED.help}  [default: a fresh one, which is printed]")] = None,
    output: Annotated[Path, typer.Option(metavar="FILE", help="A .csv, .csv.gz or .parquet file.")],
) -> None:
    """Grow a network from the model, and save its edges."""
    import secrets

    from pa_engine.cli.console import note
    from pa_engine.io.files import save
    from pa_engine.io.limits import Limits
    from pa_engine.models.linear import simulate_edges as simulator
    from pa_engine.models.linear.parameters import Parameters

    parameters = Parameters(alpha=alpha, beta=beta, gamma=gamma, xi=xi, rho=rho, delta_in=delta_in, delta_out=delta_out)
    Limits.for_this_machine().check_edges("The simulation", edges)
    seed = secrets.randbelow(10**9) if seed is None else seed
    network = simulator.simulate(parameters, edges, seed)
    save(network, output)
    note(f"Saved {network.edges:,} edges among {network.nodes:,} nodes to {output}, with seed {seed}.")
