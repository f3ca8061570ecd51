"""The analysis of a network with and without its broadcasters."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from typing import Any, TypeVar

import numpy as np

from pa_engine.analysis.network_analysis import NetworkAnalysis
from pa_engine.analysis.workspace import Workspace
from pa_engine.checks.broadcasts.accounts import Broadcasts, Removal, can_find_broadcasts
from pa_engine.checks.broadcasts.chance import any_stands_out
from pa_engine.checks.diagnostics import begins_in_mid_life, looks_undirected, mailbox_owner
from pa_engine.errors import InputError
from pa_engine.models.history import forget_history
from pa_engine.network import Network
from pa_engine.network.contacts import previous_contacts
from pa_engine.network.period import find_period
from pa_engine.network.pseudonyms import pseudonyms_of, without_names
from pa_engine.runtime.memory import MANY_EDGES
from pa_engine.runtime.serialize import plain
from pa_engine.runtime.version import __version__
from pa_engine.runtime.workers import both
from pa_engine.settings import PartName, Settings, default_window

_Result = TypeVar("_Result")


@dataclass(frozen=True)
class Warnings:
    """Signs that the network is not what the model describes: see `diagnostics`."""

    undirected: bool
    mailbox_owner: str | None
    begins_in_mid_life: bool


@dataclass(frozen=True, eq=False, repr=False)
class Analysis:
    """Each result is computed when it is first asked for. `analyze` asks for them all.

    Attributes:
        original: The network as it was given.
        network: The same, but under pseudonyms if the settings hide the names.
        key: Equal for analyses of the same network that share a cache.
    """

    original: Network
    network: Network
    settings: Settings
    workspace: Workspace
    key: Hashable

    @classmethod
    def of(cls, network: Network, settings: Settings, workspace: Workspace | None = None) -> "Analysis":
        """Set an analysis up.

        Raises:
            InputError: If the settings name an account or a period that the network does not have.
        """
        workspace = workspace or Workspace()
        key = (network.sha256 if workspace.cache is not None else id(network), settings.hide_names)
        shown = network
        if settings.hide_names:
            shown = workspace.remember((key, "hidden"), lambda: without_names(network))
            keep, drop = pseudonyms_of(network, settings.keep), pseudonyms_of(network, settings.drop)
            settings = replace(settings, keep=keep, drop=drop)
        analysis = cls(network, shown, settings, workspace, key)
        _ = analysis.removal
        if network.edges and analysis.full.period.start == analysis.full.period.stop:
            chosen = settings.since is not None or settings.until is not None
            raise InputError(
                "No edge lies in the chosen period. Widen it, and check that it starts before it ends."
                if chosen
                else "Every edge is a loop. Keep the loops."
            )
        return analysis

    def __repr__(self) -> str:
        return f"Analysis({self.network!r}, {len(self.broadcasts.accounts):,} broadcasters)"

    def varied(self, **changes: Any) -> "Analysis":
        """The analysis under other settings, which shares every result that they leave alone."""
        return replace(self, settings=replace(self.settings, **changes))

    def remember(self, what: Hashable, compute: Callable[[], _Result]) -> _Result:
        """Compute once what depends only on the network and `what`."""
        return self.workspace.remember((self.key, what), compute)

    @property
    def removal(self) -> Removal:
        """Which edges the reduced network lacks."""
        rule = self.settings.rule
        return self.remember(("removal", rule), lambda: Removal.of(self.network, rule))

    @property
    def removes_edges(self) -> bool:
        """Whether the reduced network differs from the full one."""
        return bool(self.removal.key)

    @property
    def broadcasts(self) -> Broadcasts:
        """The flagged accounts and their bursts."""
        found = ("broadcasts", self.removal.found_key, self.removal.key)
        return self.remember(found, lambda: Broadcasts.of(self.network, self.removal))

    @property
    def warnings(self) -> Warnings:
        """Signs that the network is not what the model describes."""

        def check() -> Warnings:
            owner = mailbox_owner(self.network)
            name = None if owner is None else self.network.names(np.array([owner]))[0]
            return Warnings(looks_undirected(self.network), name, begins_in_mid_life(self.network))

        return self.remember("warnings", check)

    @property
    def full(self) -> NetworkAnalysis:
        """The analysis of the network with its broadcasters."""
        return self._part("full", "")

    @property
    def reduced(self) -> NetworkAnalysis | None:
        """The analysis without them. None where the order is unknown, or ties were shuffled."""
        return self._part("reduced", self.removal.key) if can_find_broadcasts(self.network) else None

    @property
    def parts(self) -> list[NetworkAnalysis]:
        """The full network's analysis, and the reduced one's if there is one."""
        return [part for part in (self.full, self.reduced) if part is not None]

    @property
    def has_broadcasts(self) -> bool:
        """Whether any flagged account does more than a busy one would by chance."""
        if not self.broadcasts.beyond_chance.empty:
            return True
        if self.settings.detector == "runs" or not len(bursts := self.removal.bursts):
            return False
        return self.remember(("stands out", self.settings.rule), lambda: any_stands_out(self.network, bursts))

    @property
    def subject(self) -> NetworkAnalysis:
        """The network that the verdict is about.

        That is the reduced one if there are broadcasts or accounts dropped by hand, and it has a step left.
        """
        if self.removal.key and (self.has_broadcasts or self.settings.drop):
            reduced = self.parts[-1]
            if reduced.period.stop > max(reduced.period.start, 1):
                return reduced
        return self.full

    def part(self, name: PartName | None) -> NetworkAnalysis:
        """The analysis of this name, as far as there is one; None gives the verdict's."""
        return self.subject if name is None else self.full if name == "full" else self.parts[-1]

    @property
    def provenance(self) -> dict[str, Any]:
        """How the results were made: the version, the data's SHA-256, and the settings with the seed.

        The hash is the file's where there was one, and otherwise that of the edges.
        """
        reading = self.original.reading
        of_file = reading.sha256 if reading is not None else None
        return {
            "version": __version__,
            "sha256": of_file or self.original.sha256,
            "sha256_of": "file" if of_file else "edges",
            "seed": self.settings.seed,
            "settings": plain(self.settings) | {"window": self.full.window},
            "reading": None if reading is None or self.settings.hide_names else plain(reading.options),
        }

    def filtered(self, network: Network) -> Network:
        """`network` without the repeated contacts and the loops that the settings leave out."""
        if self.settings.first_contacts:
            network = network.select(previous_contacts(network) < 0)
        return network.select(network.sources != network.targets) if self.settings.no_loops else network

    def _part(self, name: PartName, removed: str) -> NetworkAnalysis:
        settings = self.settings
        edges = (removed, settings.first_contacts, settings.no_loops)
        network = self.network
        if any(edges):
            network = self.remember(
                ("network", edges),
                lambda: self.filtered(network.select(self.removal.kept(network)) if removed else network),
            )
        moments = (settings.since, settings.until)
        period = self.remember(("period", edges, moments), lambda: find_period(network, *moments))
        window = settings.window or (default_window(period.stop - period.start) if name == "full" else 0)
        key = (self.key, edges, period)
        return NetworkAnalysis(
            name,
            network,
            period,
            window or self.full.window,
            settings.runs,
            settings.seed,
            key,
            self.workspace,
        )

    def complete(self) -> None:
        """Compute all that `to_dict` reports."""

        def estimate_the_rest() -> None:
            self.parts[-1].estimate()
            _ = self.broadcasts, self.warnings

        if self.network.edges <= MANY_EDGES:
            both(self.full.estimate, estimate_the_rest, self.network.edges if self.removal.key else 0)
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
                "order": self.network.order,
                "ties": self.network.ties,
                "skipped_rows": reading.skipped_rows if reading is not None else 0,
            },
            "verdict": {
                "network": self.subject.name,
                "broadcasts": self.has_broadcasts,
                **plain(self.warnings),
            },
            "broadcasters": plain(self.broadcasts.accounts),
            "full": self.full.to_dict(),
            "reduced": reduced and reduced.to_dict(),
            "provenance": self.provenance,
        }
