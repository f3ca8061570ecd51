"""How a result was made, in one line."""

from pa_engine.analysis.configuration import Configuration
from pa_engine.analysis.results import Results
from pa_engine.network.kinds import KINDS


def made_with(results: Results) -> str:
    """The version, the settings that bear on this kind of network, and the data's hash."""
    made = results.provenance
    changed = Configuration(settings=results.settings).differences()
    stated = (*["threshold"] * KINDS[results.network.kind].broadcasts, "window", "runs", "seed", *changed)
    chosen = {name: made["settings"][name] for name in stated}
    shown = {name: ", ".join(value) if isinstance(value, list) else value for name, value in chosen.items()}
    settings = ", ".join(
        name.replace("_", " ") if value is True else f"{name} {value}" for name, value in shown.items()
    )
    hashes = f"SHA-256 of the {made['sha256_of']}: {made['sha256']}"
    hashes += f", and of the table of nodes: {made['nodes_sha256']}" if made["nodes_sha256"] else ""
    return f"Made with pa-engine {made['version']}: {settings}. {hashes}"
