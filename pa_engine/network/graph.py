"""A multigraph of some kind, and the order in which it grew."""

import hashlib
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pa_engine.errors import InputError
from pa_engine.network.kinds import KINDS, Side
from pa_engine.network.moments import changes, continues_arrival, name_ranks, order_within_moments
from pa_engine.network.numbering import count_ends, count_nodes, number_by_appearance
from pa_engine.runtime.display import Displayed
from pa_engine.runtime.kernels import Ints, Longs, Mask
from pa_engine.settings import KindName
lazy from pa_engine.io.files import read
lazy from pa_engine.io.write import edge_frame, networkx_graph

if TYPE_CHECKING:
    from pa_engine.io.reading import Reading

Order = Literal["time", "file", "unknown"]
Ties = Literal["kept", "shuffled"]


@dataclass(frozen=True, eq=False, repr=False)
class Network(Displayed):
    """A validated, read-only edge list. Get one from `read`, `from_frame` or `simulate`.

    Repeated edges and loops count. Nodes are numbered by first appearance, so an end is new
    exactly when its number is not below the count of nodes so far.

    Attributes:
        sources: Each edge's sender. Of an edge's two ends, the sender appears first.
        targets: Each edge's recipient.
        labels: Each node's name, as integers or text. Nodes without names go by their numbers. In a
            two-mode network a source and a target can have the same name.
        times: Each edge's time, never falling: UTC dates, or numbers. With order `file` they are step
            numbers, and None stands for 0, 1, 2, ….
        order: Where the order comes from: the times, the file's rows, or nowhere.
        ties: Whether edges of one time keep the file's order. Shuffled ones go `by_moments`.
        rows: In a directed network with shuffled ties, each edge's place in the file, counted from its oldest end.
        reading: How the file was read, if there was one.
        kind: The kind of network, which decides its sides.
        by_moments: Whether the edges that share a time form one moment, within which their order counts for nothing.
        births: Each node's date on the scale of `times`, as a date or a float; NaT or NaN if it has none. It is
            never after the node's first edge. Only dated nodes can lack an edge, and are numbered after all others.
        headings: What the file calls the sources and the targets; empty if it does not say.
        reduced: Whether broadcasts have been removed from it already.
    """

    sources: Ints
    targets: Ints
    # Quoted, because `inspect.signature` could not evaluate this or `reading`.
    labels: "pd.Index[Any] | None" = None  # noqa: UP037
    times: NDArray[Any] | None = None
    order: Order = "file"
    ties: Ties = "kept"
    rows: Longs | None = None
    reading: "Reading | None" = None  # noqa: UP037
    kind: KindName = "directed"
    by_moments: bool = False
    births: NDArray[Any] | None = None
    headings: tuple[str, str] = ("", "")
    reduced: bool = False

    def __post_init__(self) -> None:
        arrays = [a for a in (self.sources, self.targets, self.times, self.rows) if a is not None]
        if any(array.shape != (len(self.sources),) for array in arrays):
            raise InputError(f"Every edge needs one value in each array, but got {[a.shape for a in arrays]}.")
        if self.sources.dtype != np.int32 or self.targets.dtype != np.int32:
            raise InputError("A Network's ends are int32 node numbers. For names, use Network.from_frame.")
        for array in arrays:
            array.flags.writeable = False
        if self.kind not in KINDS:
            raise InputError(f'kind is one of {", ".join(KINDS)}, not "{self.kind}".')
        if self.ties == "shuffled":
            object.__setattr__(self, "by_moments", True)
        if self.births is not None:
            self.births.flags.writeable = False
        if self.nodes < 0:
            raise InputError("Nodes must be numbered by first appearance. Network.from_frame does that.")
        if self.labels is not None and len(self.labels) != self.nodes:
            raise InputError(f"There are {self.nodes:,} nodes but {len(self.labels):,} labels.")
        if self.births is not None and len(self.births) != self.nodes:
            raise InputError(f"There are {self.nodes:,} nodes but {len(self.births):,} dates of nodes.")
        if self.order == "time" and self.times is None:
            raise InputError('A network with order "time" needs times.')
        if self.times is not None and not (self.times[1:] >= self.times[:-1]).all():
            raise InputError("Edges must be in time order. Network.from_frame sorts them.")

    @classmethod
    def from_frame(cls, frame: pd.DataFrame, **options: Any) -> Network:
        """The network with an edge for each row, read by the same rules as a file.

        Takes the fields of `ReadOptions`, such as `source`, `target`, `time` and `order`.
        """
        return read(frame, **options)

    @classmethod
    def from_networkx(cls, graph: Any, **options: Any) -> Network:
        """The network of a NetworkX graph's edges, whose attributes count as columns.

        A graph does not remember the order of its edges, so that comes from a time or `step` attribute.
        """
        return cls.from_frame(graph, **options)

    def to_frame(self) -> pd.DataFrame:
        """The edges in order: source, target, and time (UTC) or step. In an unknown order, just the ends.

        Any kind but the directed one is also noted in the frame's `attrs`, where `from_frame` finds it.
        """
        return edge_frame(self)

    def to_networkx(self) -> Any:
        """A `MultiDiGraph`, or a `MultiGraph` if undirected. Each edge has its time or step.

        Edges also carry what `from_networkx` needs to give the network back. Nodes have their `date` if it is
        known and, in a two-mode network, `bipartite` and their `distinct_names`.
        """
        return networkx_graph(self)

    def __repr__(self) -> str:
        kind = "" if self.kind == "directed" else f", kind={self.kind!r}"
        return f"Network({self.edges:,} edges, {self.nodes:,} nodes, order={self.order!r}{kind})"

    @property
    def edges(self) -> int:
        """The number of edges."""
        return len(self.sources)

    @property
    def sides(self) -> tuple[Side, ...]:
        """The sides on which this kind of network chooses among its nodes."""
        return KINDS[self.kind].sides

    @cached_property
    def nodes(self) -> int:
        """The number of nodes."""
        with_edges = count_nodes(self.sources, self.targets)
        return with_edges if self.births is None or with_edges < 0 else max(with_edges, len(self.births))

    @cached_property
    def moments(self) -> Longs | None:
        """The first edge of each moment, and then the number of edges. None if every edge is a moment of its own."""
        if self.by_moments and self.times is not None:
            begins = changes(self.times)
        elif self.kind == "directed" or self.order == "unknown":
            return None
        elif self.kind == "citation":  # a paper can be cited before its own references come
            begins = changes(self.sources)
        else:
            begins = ~continues_arrival(self.sources, self.targets)
        if self.order == "time" and not self.by_moments:
            begins |= changes(self.times_at(np.arange(self.edges)))
        return None if begins.all() else np.append(np.flatnonzero(begins), self.edges)

    @property
    def nbytes(self) -> int:
        """The memory of its arrays, plus that of the history which a fit keeps for as long as the network lives."""
        edge_by_edge = self.kind == "directed" and not self.by_moments and self.births is None
        # By moments, each end also has its m and its place in the moment, and each node its entry into a pool.
        history = 13 * self.edges if edge_by_edge else 37 * self.edges + 12 * self.nodes
        parts = (self.sources, self.targets, self.labels, self.times, self.rows, self.births)
        return history + sum(int(part.nbytes) for part in parts if part is not None)

    @property
    def dated(self) -> bool:
        """Whether the times are dates."""
        return self.times is not None and self.times.dtype.kind == "M"

    @cached_property
    def sha256(self) -> str:
        """A hash of everything that an analysis depends on: the kind, ends, names, times, order and nodes' dates."""
        # A directed network with fine times adds no facts, so that it has the hash that release 0.1.0 gave it.
        more = [self.kind, self.by_moments, self.reduced, *self.headings * (self.kind == "two-mode")]
        plain = more == ["directed", False, False] and self.births is None
        digest = hashlib.sha256(f"{self.order} {self.ties} {self.edges}{'' if plain else more}".encode())
        # What a file spells out and a simulation leaves implied hashes alike.
        steps = None if self.order == "file" and _counts_up(self.times) else self.times
        rows = None if _counts_up(self.rows) else self.rows
        for array in (self.sources, self.targets, steps, rows, self.births):
            if array is not None:
                digest.update(array.dtype.str.encode())
                digest.update(np.ascontiguousarray(array).view(np.uint8).data)
            elif not plain:
                digest.update(b"none")
        if self._labels.dtype.kind not in "iu":
            digest.update(repr(self._labels.tolist()).encode())
        elif steps is not None or not _counts_up(self._labels.to_numpy()):
            digest.update(self._labels.to_numpy().tobytes())
        return digest.hexdigest()

    def ends(self, side: Side) -> Ints:
        """The recipients (`in`) or the senders (`out`), in edge order. For `all`, each edge's two ends in turn."""
        if side == "all":
            return np.column_stack([self.sources, self.targets]).ravel()
        return self.targets if side == "in" else self.sources

    def degrees(self, side: Side) -> Longs:
        """Every node's final degree on one side."""
        return count_ends(self.ends(side), self.nodes).astype(np.int64)

    def names(self, nodes: NDArray[Any]) -> list[str]:
        """The names of these nodes, as text."""
        return [str(name) for name in (nodes if self.labels is None else self.labels.take(nodes)).tolist()]

    def distinct_names(self, nodes: NDArray[Any]) -> list[str]:
        """Names that no two nodes share. Where the two modes have names in common, as in "user 181" and "film 181"."""
        if not self._shares_names:
            return self.names(nodes)
        modes = (self.degrees("in") > 0)[nodes].tolist()
        return [self._prefixes[mode] + name for mode, name in zip(modes, self.names(nodes), strict=True)]

    @cached_property
    def _shares_names(self) -> bool:
        return self.kind == "two-mode" and not self._labels.is_unique

    @property
    def _prefixes(self) -> tuple[str, str]:
        first, second = self.headings if len(set(self.headings) - {""}) == 2 else ("source", "target")
        return f"{first} ", f"{second} "

    def numbers(self, names: Sequence[str]) -> NDArray[Any]:
        """The nodes that have these names or `distinct_names`, or -1. A name in both modes stands for the source."""
        prefixes = self._prefixes if self._shares_names else ()
        wanted = [*names, *(name.removeprefix(prefix) for prefix in prefixes for name in names)]
        if self._labels.dtype.kind in "iu":  # spelling out millions of numbers would take seconds
            numbers = [int(name) for name in wanted if re.fullmatch(r"0|-?[1-9][0-9]{0,19}", name)]
            found = np.flatnonzero(self._labels.isin(numbers))
        else:
            found = np.flatnonzero(self._labels.isin(wanted))
        if prefixes:
            found = found[np.argsort(self.degrees("out")[found] > 0)]
        nodes = dict(zip(self.names(found) + self.distinct_names(found), 2 * found.tolist(), strict=True))
        return np.array([nodes.get(name, -1) for name in names], np.int64)

    def times_at(self, edges: NDArray[Any]) -> NDArray[Any]:
        """The times of these edges; their step numbers where there are no times."""
        return edges if self.times is None else self.times.take(edges)

    def require_history(self, purpose: str) -> None:
        """Raise `InputError` unless the order of the edges is known."""
        if self.order == "unknown":
            raise InputError(
                f"{purpose} needs the order of the edges, and these have no times. If the rows are in the "
                'order in which the edges arrived, read them with `order="file"`.'
            )

    def select(self, keep: Mask) -> Network:
        """The network of the edges that `keep` marks, without the nodes that are left with no edge or date.

        Names and times stay. Without times, each edge keeps its step number in this network.
        """
        if keep.all():
            return self
        if self.times is None and self.order != "unknown":
            return self._take(keep, np.flatnonzero(keep))
        return self._take(keep, None if self.times is None or self.order == "unknown" else self.times[keep])

    def with_ties_ordered(self, keys: NDArray[Any]) -> Network:
        """The same edges, with those of one time sorted by `keys`."""
        if self.times is None:
            return self
        return self._take(np.lexsort((keys, self.times)), self.times)

    @property
    def in_moment_order(self) -> Network:
        """The network in an order that owes nothing to the file's within a moment.

        That is this one, except for a log with coarse times, whose rows keep their order for the sake of runs.
        """
        is_log = self.kind == "directed" and self.ties == "kept"
        return self._shuffled if is_log and self.moments is not None else self

    @cached_property
    def _shuffled(self) -> Network:
        times = self.times_at(np.arange(self.edges))
        rows = order_within_moments(self.sources, self.targets, times, name_ranks(self._labels))
        return replace(self._take(rows, self.times), ties="shuffled", rows=rows)

    @property
    def _labels(self) -> pd.Index[Any]:
        return pd.RangeIndex(self.nodes) if self.labels is None else self.labels

    def _take(self, edges: NDArray[Any], times: NDArray[Any] | None) -> Network:
        sources, targets, old = number_by_appearance(self.sources[edges], self.targets[edges], self.nodes)
        births = self.births
        if births is not None:
            waiting = ~np.isnan(births)
            waiting[old] = False
            old = np.append(old, np.flatnonzero(waiting))
            births = births[old]
        labels = pd.Index(old.astype(np.int64)) if self.labels is None else self.labels.take(old)
        rows = None if self.rows is None else self.rows[edges]
        return replace(
            self, sources=sources, targets=targets, labels=labels, times=times, rows=rows, births=births, reading=None
        )


def _counts_up(values: NDArray[Any] | None) -> bool:
    """Whether the values are 0, 1, 2, …."""
    return values is not None and values.dtype.kind == "i" and np.array_equal(values, np.arange(len(values)))
