"""Broadcasters, and the reduced network."""

import warnings
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from pa_engine.checks.broadcasts.chance import chance_runs
from pa_engine.checks.broadcasts.detectors import FIRST, LAST, SENDER, SIZE, find_bursts, longest_runs, mark_bursts
from pa_engine.checks.diagnostics import mailbox_owner
from pa_engine.errors import InputError
from pa_engine.network import Network
from pa_engine.network.kinds import KINDS
from pa_engine.runtime.display import Displayed
from pa_engine.runtime.kernels import Longs
from pa_engine.settings import THRESHOLD, BroadcastRule

COARSE_TIMES = (
    "The times are too coarse to order the edges, which hides true runs and can make false ones. "
    "So no account is flagged, and there is no reduced network."
)
NOT_A_LOG = (
    "Only a directed log has broadcasts, and this network is of the kind {kind}. "
    "A long list of references or ratings is none. To leave a node out, drop it by name."
)


class CoarseTimesWarning(UserWarning):
    """Broadcasts cannot be found. If the file's rows are in true order, read it with `ties="kept"`."""


def can_find_broadcasts(network: Network) -> bool:
    """Whether this kind of network has broadcasts, and the order of its edges is known well enough to find them."""
    return KINDS[network.kind].broadcasts and network.order != "unknown" and network.ties == "kept"


def _require_log(network: Network, purpose: str) -> None:
    if not KINDS[network.kind].broadcasts:
        raise InputError(NOT_A_LOG.format(kind=network.kind))
    network.require_history(purpose)


def require_exact_order(network: Network, purpose: str) -> None:
    """Raise `InputError`, with the reason, unless `can_find_broadcasts`."""
    _require_log(network, purpose)
    if not can_find_broadcasts(network):
        raise InputError(COARSE_TIMES)


class Removal(NamedTuple):
    """Which edges a rule removes from a network.

    Attributes:
        bursts: The bursts that the rule found, in the form of `detectors`.
        accounts: The nodes that lose all that they sent; outside the directed kind, all their edges.
        parts: The bursts that are removed, if the rule removes bursts and not accounts.
    """

    bursts: Longs
    accounts: Longs
    parts: Longs

    @classmethod
    def of(cls, network: Network, rule: BroadcastRule) -> Removal:
        """Apply `rule`. Unless `can_find_broadcasts`, it removes only the nodes that the rule drops by name.

        Raises:
            InputError: If the rule keeps or drops an account that the network does not have, or drops one
                where the order of the edges is unknown.
        """
        keep, drop = _nodes_named(network, rule.keep), _nodes_named(network, rule.drop)
        none = np.zeros((0, 4), np.int64)
        if rule.drop:
            network.require_history("Dropping a node")
        # Removing edges joins runs that were apart, so a second search would find false ones.
        if network.reduced or not can_find_broadcasts(network):
            return cls(none, np.unique(drop), none)
        bursts = find_bursts(network, rule)
        if len(bursts) and (owner := mailbox_owner(network)) is not None:
            bursts = bursts[bursts[:, SENDER] != owner]
        going = bursts[~np.isin(bursts[:, SENDER], keep)]
        if rule.remove == "bursts":
            return cls(bursts, np.sort(drop), going)
        return cls(bursts, np.union1d(going[:, SENDER], drop), none)

    @property
    def removes_edges(self) -> bool:
        """Whether any edge goes."""
        return len(self.accounts) + len(self.parts) > 0

    @property
    def without_findings(self) -> Removal:
        """Without the bursts found, so that it is equal for all the rules that remove the same edges."""
        return self._replace(bursts=self.bursts[:0])

    def apply(self, network: Network) -> Network:
        """The network of the edges that stay."""
        if not self.removes_edges:
            return network
        removed = np.zeros(network.nodes, np.bool_)
        removed[self.accounts] = True
        marked = removed.take(network.sources)
        if not KINDS[network.kind].broadcasts:
            marked |= removed.take(network.targets)
        mark_bursts(network.sources, self.parts, network.nodes, marked)
        return replace(network.select(~marked), reduced=KINDS[network.kind].broadcasts)


@dataclass(frozen=True, eq=False)
class Broadcasts(Displayed):
    """What a rule found.

    Attributes:
        accounts: See `find_broadcasters`.
        bursts: A row for each burst: `node`, `first_edge`, `last_edge`, the times `start` and `end`, `size`.
    """

    accounts: pd.DataFrame
    bursts: pd.DataFrame

    @classmethod
    def of(cls, network: Network, removal: Removal, delta_out: float | None = None) -> Broadcasts:
        """Describe the accounts that `removal` found or was told to drop. δ̂_out is fitted if it is not given."""
        bursts = removal.bursts
        nodes = np.union1d(bursts[:, SENDER], removal.accounts)
        longest, begins, sent, by_chance = (np.zeros(len(nodes), np.int64),) * 4
        if len(nodes):
            sent = network.degrees("out" if KINDS[network.kind].broadcasts else "all")[nodes]
        if len(nodes) and can_find_broadcasts(network):
            longest, begins = (a[nodes].astype(np.int64) for a in longest_runs(network.sources, network.nodes))
            by_chance = np.minimum(chance_runs(network, nodes, sent, delta_out), sent)
        largest = np.zeros(len(nodes), np.int64)
        np.maximum.at(largest, np.searchsorted(nodes, bursts[:, SENDER]), bursts[:, SIZE])
        accounts = pd.DataFrame(
            {
                "node": pd.array(network.names(nodes), "str"),
                "longest_run": longest,
                "chance_run": by_chance,
                "run_first_edge": begins,
                "run_start": network.times_at(begins),
                "largest_burst": largest,
                "sent": sent,
                "share": sent / max(network.edges, 1),
                "flagged": largest > 0,
                "removed": np.isin(nodes, np.append(removal.accounts, removal.parts[:, SENDER])),
            }
        )
        timeline = {
            "node": accounts["node"].array.take(np.searchsorted(nodes, bursts[:, SENDER])),
            "first_edge": bursts[:, FIRST],
            "last_edge": bursts[:, LAST],
            "start": network.times_at(bursts[:, FIRST]),
            "end": network.times_at(bursts[:, LAST]),
            "size": bursts[:, SIZE],
        }
        by_size = accounts.sort_values(["largest_burst", "sent"], ascending=False, ignore_index=True)
        return cls(by_size, pd.DataFrame(timeline))

    @cached_property
    def beyond_chance(self) -> pd.DataFrame:
        """The flagged accounts whose longest run is longer than chance would give them."""
        accounts = self.accounts
        return accounts[accounts["flagged"] & (accounts["longest_run"] > accounts["chance_run"])]


def find_broadcasters(network: Network, threshold: int = THRESHOLD.default, **rule: Any) -> pd.DataFrame:
    """The accounts with a run of at least `threshold` consecutive edges, longest first.

    Other keywords are those of `BroadcastRule`. An account that is on over 95% of the edges owns the mailbox, and is
    never flagged.

    Returns a row for each account: `node` (its name), `longest_run`, `chance_run` (the longest that chance
    would give it), `run_first_edge` and `run_start` (where and when its longest began), `largest_burst` (by
    the rule's detector), `sent`, `share` (of all edges), `flagged` (false if only dropped by hand) and
    `removed`.

    Raises:
        InputError: If the order of the edges is unknown, or the network is not directed.
    """
    _require_log(network, "Finding broadcasters")
    if not can_find_broadcasts(network):
        warnings.warn(COARSE_TIMES, CoarseTimesWarning, stacklevel=2)
    return Broadcasts.of(network, _searched(network, threshold, rule)).accounts


def remove_broadcasters(network: Network, threshold: int = THRESHOLD.default, **rule: Any) -> Network:
    """The reduced network: without the edges that broadcasters sent, and the nodes that this leaves without an edge.

    Broadcasters stay as recipients, and there is no second search. Other keywords are those of `BroadcastRule`.

    Raises:
        InputError: If the order of the edges is unknown, ties were shuffled, or the network is not directed.
    """
    require_exact_order(network, "Removing broadcasters")
    return _searched(network, threshold, rule).apply(network)


def _searched(network: Network, threshold: int, rule: dict[str, Any]) -> Removal:
    """What the rule removes. Asked for outright, it also searches a network that is reduced already."""
    network = replace(network, reduced=False) if network.reduced else network
    return Removal.of(network, BroadcastRule(threshold=threshold, **rule))


def _nodes_named(network: Network, names: tuple[str, ...]) -> Longs:
    nodes = network.numbers(names) if names else np.zeros(0, np.int64)
    if (nodes < 0).any():
        raise InputError(f'There is no account "{names[nodes.argmin()]}" to keep or drop. Check its spelling.')
    return nodes
