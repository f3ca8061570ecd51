"""The analysis of a network with and without its broadcasters."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from pa_engine.analysis.network_analysis import NetworkAnalysis
from pa_engine.analysis.workspace import Workspace
from pa_engine.checks import Broadcasts, ModelComparison, Removal, can_find_broadcasts
from pa_engine.checks.broadcasts.chance import any_stands_out
from pa_engine.checks.diagnostics import begins_in_mid_life, looks_undirected, mailbox_owner
from pa_engine.errors import InputError
from pa_engine.models.history import forget_history
from pa_engine.network import Network, find_period, whole
from pa_engine.network.contacts import previous_contacts
from pa_engine.network.period import EMPTY_PERIOD
from pa_engine.network.pseudonyms import pseudonyms_of, without_names
from pa_engine.runtime.display import Displayed
from pa_engine.runtime.memory import MANY_EDGES
from pa_engine.runtime.serialize import plain
from pa_engine.runtime.version import __version__
from pa_engine.runtime.workers import both
from pa_engine.settings import PartName, Settings, default_window


@dataclass(frozen=True)
class Warnings:
    """Signs that the network is not what the model describes: see `diagnostics`."""

    undirected: bool
    mailbox_owner: str | None
    begins_in_mid_life: bool

    @classmethod
    def of(cls, network: Network) -> Warnings:
        """Look for each sign."""
        owner = mailbox_owner(network)
        name = None if owner is None else network.names(np.array([owner]))[0]
        return cls(looks_undirected(network), name, begins_in_mid_life(network))


@dataclass(frozen=True, eq=False, repr=False)
class Analysis(Displayed):
    """Each result is computed when it is first asked for. `analyze` asks for all but `models`.

    Attributes:
        words: What nodes and edges are called where it is displayed, unless a view says otherwise.
    """

    original: Network
    settings: Settings
    workspace: Workspace
    words: str | None = None

    @classmethod
    def of(cls, network: Network, settings: Settings, workspace: Workspace | None = None) -> Analysis:
        """Set an analysis up.

        Raises:
            InputError: If the settings name a node or a period that the network does not have.
        """
        if settings.hide_names:
            keep, drop = pseudonyms_of(network, settings.keep), pseudonyms_of(network, settings.drop)
            settings = replace(settings, keep=keep, drop=drop)
        analysis = cls(network, settings, workspace or Workspace())
        _ = analysis.removal
        if network.edges and analysis.full.period.start == analysis.full.period.stop:
            chosen = settings.since is not None or settings.until is not None
            raise InputError(EMPTY_PERIOD if chosen else "Every edge is a loop. Keep the loops.")
        return analysis

    def __repr__(self) -> str:
        return f"Analysis({self.network!r}, {len(self.broadcasts.accounts):,} broadcasters)"

    def varied(self, **changes: Any) -> Analysis:
        """The analysis under other settings, which shares every result that they leave alone."""
        return replace(self, settings=replace(self.settings, **changes))

    @property
    def network(self) -> Network:
        """The `original` network, but under pseudonyms if the settings hide the names."""
        return self.workspace.result(without_names, self.original) if self.settings.hide_names else self.original

    @property
    def removal(self) -> Removal:
        """Which edges the reduced network lacks."""
        return self.workspace.result(Removal.of, self.network, self.settings.rule)

    @property
    def removes_edges(self) -> bool:
        """Whether the reduced network differs from the full one."""
        return self.removal.removes_edges

    @property
    def broadcasts(self) -> Broadcasts:
        """The flagged senders and their bursts."""
        network, removal, full = self.network, self.removal, self.full
        # They are judged on the whole history, so the full network's fit serves only if it covers just that.
        found = len(removal.bursts) > 0 or (removal.removes_edges and can_find_broadcasts(network))
        serves = found and full.network is network.in_moment_order and full.period == whole(network)
        delta_out = full.point_fit("mle")["delta_out"].value if serves else None
        return self.workspace.result(Broadcasts.of, network, removal, delta_out)

    @property
    def warnings(self) -> Warnings:
        """Signs that the network is not what the model describes."""
        return self.workspace.result(Warnings.of, self.network.in_moment_order)

    @property
    def full(self) -> NetworkAnalysis:
        """The analysis of the network with its broadcasters."""
        return self._part("full", None)

    @property
    def reduced(self) -> NetworkAnalysis | None:
        """The analysis without them. Where broadcasts cannot be found, None unless nodes are dropped by hand."""
        removal = self.removal.without_findings if self.removes_edges else None
        return self._part("reduced", removal) if can_find_broadcasts(self.network) or self.removes_edges else None

    @property
    def parts(self) -> list[NetworkAnalysis]:
        """The full network's analysis, and the reduced one's if there is one."""
        return [part for part in (self.full, self.reduced) if part is not None]

    @property
    def has_broadcasts(self) -> bool:
        """Whether any flagged sender does more than a busy one would by chance."""
        if not self.broadcasts.beyond_chance.empty:
            return True
        if self.settings.detector == "runs" or not len(bursts := self.removal.bursts):
            return False
        return self.workspace.result(any_stands_out, self.network, bursts)

    @property
    def subject(self) -> NetworkAnalysis:
        """The network that the verdict is about.

        That is the reduced one if there are broadcasts or nodes dropped by hand, and it has a step left.
        """
        if self.removes_edges and (self.has_broadcasts or self.settings.drop):
            reduced = self.parts[-1]
            if reduced.period.stop > max(reduced.period.start, 1):
                return reduced
        return self.full

    @property
    def models(self) -> ModelComparison:
        """The ladder of models on the network that the verdict is about. See `compare_models`."""
        return self.subject.models

    def part(self, name: PartName | None) -> NetworkAnalysis:
        """The analysis of this name. None gives `subject`, and `reduced` the full one if there is no other."""
        return self.subject if name is None else self.full if name == "full" else self.parts[-1]

    @property
    def provenance(self) -> dict[str, Any]:
        """How the results were made: the version, the data's SHA-256, and the settings with the seed.

        The hash is the file's where there was one, and otherwise that of the edges. A file of nodes has its own.
        Nodes' dates from memory are in no file, so the hash is then that of the edges, which covers them.
        """
        reading = self.original.reading
        of_nodes = reading and reading.nodes_sha256
        of_file = reading.sha256 if reading and (of_nodes or not reading.nodes_name) else None
        return {
            "version": __version__,
            "sha256": of_file or self.original.sha256,
            "sha256_of": "file" if of_file else "edges",
            "nodes_sha256": of_nodes,
            "seed": self.settings.seed,
            "settings": plain(self.settings) | {"window": self.full.window},
            "reading": None if reading is None or self.settings.hide_names else plain(reading.options),
        }

    def _part(self, name: PartName, removal: Removal | None) -> NetworkAnalysis:
        settings, workspace, network = self.settings, self.workspace, self.network
        if removal is not None or settings.first_contacts or settings.no_loops:
            network = workspace.result(select_edges, network, removal, settings.first_contacts, settings.no_loops)
        network = network.in_moment_order
        period = workspace.result(find_period, network, settings.since, settings.until)
        window = settings.window or (default_window(period.stop - period.start) if name == "full" else self.full.window)
        return NetworkAnalysis(name, network, period, window, settings.runs, settings.seed, workspace)

    def complete(self) -> None:
        """Compute all that `to_dict` reports."""

        def estimate_the_rest() -> None:
            self.parts[-1].estimate()
            _ = self.broadcasts, self.warnings

        if self.network.edges <= MANY_EDGES:
            both(self.full.estimate, estimate_the_rest, self.network.edges if self.removes_edges else 0)
        else:  # one history at a time
            _ = self.broadcasts, self.warnings
            self.full.estimate()
            forget_history(self.full.network)
            estimate_the_rest()
            forget_history(self.parts[-1].network)
        for part in self.parts:
            _ = part.envelope(), part.snapshot

    def to_dict(self) -> dict[str, Any]:
        """Every result, as the values of strict JSON: what `pa-engine fit --json` prints."""
        reading, reduced = self.original.reading, self.reduced
        return {
            "input": {
                "edges": self.network.edges,
                "nodes": self.network.nodes,
                "kind": self.network.kind,
                "order": self.network.order,
                "ties": self.network.ties,
                "skipped_rows": reading.skipped_rows if reading is not None else 0,
                "by_moments": self.network.by_moments,
                **{
                    name: getattr(reading, name, None)
                    for name in ("undated_nodes", "undated_edges", "forward_citations")
                },
            },
            "verdict": {"network": self.subject.name, "broadcasts": self.has_broadcasts, **plain(self.warnings)},
            "broadcasters": plain(self.broadcasts.accounts),
            "full": self.full.to_dict(),
            "reduced": reduced and reduced.to_dict(),
            "provenance": self.provenance,
        }


def select_edges(network: Network, removal: Removal | None, first_contacts: bool, no_loops: bool) -> Network:
    """`network` without the edges of `removal`, and then without repeated contacts and loops if those are to go."""
    if removal is not None:
        network = removal.apply(network)
    network = network.in_moment_order
    if first_contacts:
        network = network.select(previous_contacts(network) < 0)
    return network.select(network.sources != network.targets) if no_loops else network
