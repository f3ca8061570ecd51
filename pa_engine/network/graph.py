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
from pa_engine.network.numbering import count_ends, count_nodes, number_by_appearance
from pa_engine.runtime.display import Displayed
from pa_engine.runtime.kernels import Ints, Longs, Mask, kernel
from pa_engine.settings import KindName

if TYPE_CHECKING:
    from pa_engine.io.reading import Reading

Order = Literal["time", "file", "unknown"]
Ties = Literal["kept", "shuffled"]


@dataclass(frozen=True, eq=False, repr=False)
class Network(Displayed):
    """A validated, read-only edge list. Get one from `read`, `from_frame` or `simulate`.

    Repeated edges and loops count. Every node has an edge, and nodes are numbered by first appearance,
    so an end is new exactly when its number is not below the count of nodes so far.

    Attributes:
        sources: Each edge's sender. Of an edge's two ends, the sender appears first.
        targets: Each edge's recipient.
        labels: Each node's name, as integers or text. Nodes without names go by their numbers.
        times: Each edge's time, never falling: UTC dates, or numbers. With order `file` they are step
            numbers, and None stands for 0, 1, 2, ….
        order: Where the order comes from: the times, the file's rows, or nowhere.
        ties: Whether edges of one time keep the file's order.
        rows: With shuffled ties, each edge's place among the file's edges, from the end if newest is first.
        reading: How the file was read, if there was one.
        kind: The kind of network, which decides its sides.
        by_moments: Whether the edges that share a time form one moment, within which their order counts for nothing.
        births: Each node's date on the scale of `times`, as far as a table of nodes gave it; otherwise NaT or NaN.
            Nodes of that table that have no edge are numbered after all the others.
        headings: What the file calls the sources and the targets; empty if it does not say.
    """

    sources: Ints
    targets: Ints
    labels: "pd.Index[Any] | None" = None
    times: NDArray[Any] | None = None
    order: Order = "file"
    ties: Ties = "kept"
    rows: Longs | None = None
    reading: "Reading | None" = None
    kind: KindName = "directed"
    by_moments: bool = False
    births: NDArray[Any] | None = None
    headings: tuple[str, str] = ("", "")

    def __post_init__(self) -> None:
        arrays = [a for a in (self.sources, self.targets, self.times, self.rows) if a is not None]
        if any(array.shape != (len(self.sources),) for array in arrays):
            raise InputError(f"Every edge needs one value in each array, but got {[a.shape for a in arrays]}.")
        if self.sources.dtype != np.int32 or self.targets.dtype != np.int32:
            raise InputError("A Network's ends are int32 node numbers. For names, use Network.from_frame.")
        for array in arrays:
            array.flags.writeable = False
        if self.nodes < 0:
            raise InputError("Nodes must be numbered by first appearance. Network.from_frame does that.")
        if self.labels is not None and len(self.labels) != self.nodes:
            raise InputError(f"There are {self.nodes:,} nodes but {len(self.labels):,} labels.")
        if self.order == "time" and self.times is None:
            raise InputError('A network with order "time" needs times.')
        if self.times is not None and not (self.times[1:] >= self.times[:-1]).all():
            raise InputError("Edges must be in time order. Network.from_frame sorts them.")

    @classmethod
    def from_frame(cls, frame: pd.DataFrame, **options: Any) -> "Network":
        """The network with an edge for each row, read by the same rules as a file.

        Takes the fields of `ReadOptions`, such as `source`, `target`, `time` and `order`.
        """
        from pa_engine.io.files import read

        return read(frame, **options)

    @classmethod
    def from_networkx(cls, graph: Any, **options: Any) -> "Network":
        """The network of a NetworkX graph's edges, whose attributes count as columns.

        A graph does not remember the order of its edges, so that comes from a time or `step` attribute.
        """
        return cls.from_frame(graph, **options)

    def to_frame(self) -> pd.DataFrame:
        """The edges in order: source, target, and time (UTC) or step. In an unknown order, just the ends."""
        from pa_engine.io.write import edge_columns

        return pd.DataFrame(edge_columns(self))

    def to_networkx(self) -> Any:
        """A `MultiDiGraph`. Each edge has its time or step, and `edge_order` if some share a time."""
        import networkx

        from pa_engine.io.write import edge_columns, order_columns

        frame = pd.DataFrame(edge_columns(self) | order_columns(self, always=True))
        attributes: Any = list(frame.columns[2:]) or None
        return networkx.from_pandas_edgelist(frame, edge_attr=attributes, create_using=networkx.MultiDiGraph)

    def __repr__(self) -> str:
        return f"Network({self.edges:,} edges, {self.nodes:,} nodes, order={self.order!r})"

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
        return with_edges if self.births is None or with_edges < 0 else len(self.births)

    @cached_property
    def moments(self) -> Longs | None:
        """The first edge of each moment, and then the number of edges. None if every edge is a moment of its own."""
        if self.by_moments and self.times is not None:
            begins = self.times[1:] != self.times[:-1]
        elif self.kind == "directed" or self.order == "unknown" or self.edges == 0:
            return None
        else:
            begins = ~_continues_arrival(self.sources, self.targets)[1:]
        return None if begins.all() else np.flatnonzero(np.concatenate([[True], begins, [True]]))

    @property
    def nbytes(self) -> int:
        """The memory of its arrays, plus the 13 bytes an edge that a fit keeps for as long as the network lives."""
        parts = (self.sources, self.targets, self.labels, self.times, self.rows)
        return 13 * self.edges + sum(int(part.nbytes) for part in parts if part is not None)

    @property
    def dated(self) -> bool:
        """Whether the times are dates."""
        return self.times is not None and self.times.dtype.kind == "M"

    @cached_property
    def sha256(self) -> str:
        """A hash of everything that an analysis depends on: ends, names, times and order."""
        digest = hashlib.sha256(f"{self.order} {self.ties} {self.edges}".encode())
        for array in (self.sources, self.targets, self.times, self.rows):
            if array is not None:
                digest.update(array.dtype.str.encode())
                digest.update(np.ascontiguousarray(array).view(np.uint8).data)
        if self.labels is not None:
            whole = self.labels.dtype.kind in "iu"
            digest.update(self.labels.to_numpy().tobytes() if whole else repr(self.labels.tolist()).encode())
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

    def numbers(self, names: Sequence[str]) -> NDArray[Any]:
        """The nodes that have these names; -1 for a name that none has."""
        labels = pd.RangeIndex(self.nodes) if self.labels is None else self.labels
        if labels.dtype.kind in "iu":  # spelling out millions of numbers would take seconds
            numbers = [int(name) if re.fullmatch(r"0|-?[1-9][0-9]{0,19}", name) else None for name in names]
            found = np.flatnonzero(labels.isin([n for n in numbers if n is not None]))
        else:
            found = np.flatnonzero(labels.isin(names))
        nodes = dict(zip(self.names(found), found.tolist(), strict=True))
        return np.array([nodes.get(name, -1) for name in names], np.int64)

    def times_at(self, edges: NDArray[Any]) -> NDArray[Any]:
        """The times of these edges; their step numbers where there are no times."""
        return edges if self.times is None else self.times.take(edges)

    def require_history(self, purpose: str) -> None:
        """Raise `InputError` unless the order of the edges is known."""
        if self.order == "unknown":
            raise InputError(
                f"{purpose} needs the order of the edges, and these have no times. If the rows are in the "
                'order in which the edges arrived, read them with order="file" (--order file).'
            )

    def select(self, keep: Mask) -> "Network":
        """The network of the edges that `keep` marks, without the nodes that are left with no edge.

        Names and times stay. Without times, each edge keeps its step number in this network.
        """
        if keep.all():
            return self
        if self.times is None and self.order != "unknown":
            return self._take(keep, np.flatnonzero(keep))
        return self._take(keep, None if self.times is None or self.order == "unknown" else self.times[keep])

    def with_ties_ordered(self, keys: NDArray[Any]) -> "Network":
        """The same edges, with those of one time sorted by `keys`."""
        if self.times is None:
            return self
        return self._take(np.lexsort((keys, self.times)), self.times)

    def _take(self, edges: NDArray[Any], times: NDArray[Any] | None) -> "Network":
        sources, targets, old = number_by_appearance(self.sources[edges], self.targets[edges], self.nodes)
        labels = pd.Index(old.astype(np.int64)) if self.labels is None else self.labels.take(old)
        rows = None if self.rows is None else self.rows[edges]
        return replace(self, sources=sources, targets=targets, labels=labels, times=times, rows=rows, reading=None)


@kernel
def _continues_arrival(sources: Ints, targets: Ints) -> Mask:
    """For each edge, whether it is one more of the first consecutive edges of a newcomer."""
    continues, nodes, first, second = np.zeros(len(sources), np.bool_), 0, -1, -1
    for edge in range(len(sources)):
        source, target = sources[edge], targets[edge]
        first, second = (first if first in (source, target) else -1), (second if second in (source, target) else -1)
        continues[edge] = max(first, second) >= 0
        if not continues[edge]:
            first, second = (source if source >= nodes else -1), (target if target >= nodes else -1)
        nodes = max(nodes, source + 1, target + 1)
    return continues
