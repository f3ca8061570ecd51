"""What is already in memory: data frames, Arrow tables, lists and arrays of edges, and graphs.

Each is recognised by its methods, so that Polars, igraph and NetworkX are never imported here.
"""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from itertools import chain, islice
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from pa_engine.errors import InputError
from pa_engine.io import saved
from pa_engine.io.options import KIND_NAMES
from pa_engine.io.reading import ReadAttempt
from pa_engine.io.table import Table, cell_text, table_of

_Attributes = dict[Any, list[Any]]  # for each attribute, its value for every edge or node
_EDGE_FIELDS = ["source", "target", "time"]


def describe(data: object) -> str:
    """What messages call this data."""
    if hasattr(data, "is_directed"):
        return "The graph"
    return "The frame" if hasattr(data, "__arrow_c_stream__") else "The edge list"


def table_in(data: Any, attempt: ReadAttempt) -> Table:
    """The table of edges in `data`. Raises `InputError`, which says what is accepted, for anything else."""
    if isinstance(data, type):
        raise _refusal(f"the class {data.__name__}")
    if isinstance(data, np.ndarray):
        return _array(data, attempt)
    if isinstance(data, pd.DataFrame):
        attempt.chose("Format", "A data frame.")
        attempt.known_kind = next((kind for kind in KIND_NAMES if kind == data.attrs.get(saved.KIND)), None)
        return _frame(data)
    if hasattr(data, "__arrow_c_stream__"):
        return _arrow(data, attempt)
    if hasattr(data, "is_multigraph"):
        return _networkx(data, attempt)
    if hasattr(data, "get_edgelist"):
        return _igraph(data, attempt)
    # A NetworkX view of edges is a mapping too.
    if isinstance(data, Iterable) and (_is_networkx(data) or not isinstance(data, Mapping | bytes | bytearray)):
        return _edges(data, attempt)
    raise _refusal("None" if data is None else f"a value of type {type(data).__name__}")


def _refusal(what: str) -> InputError:
    return InputError(
        f"A network cannot be read from {what}. Give a Network, a path or an open file, a pandas, Polars or Arrow "
        "table, an array or list of edges (pairs, or triples with a time), or a NetworkX or igraph graph."
    )


def _is_networkx(data: object) -> bool:
    return type(data).__module__.startswith("networkx.")


def _frame(frame: pd.DataFrame) -> Table:
    """A frame's columns, and after them its index if that has a name or holds dates."""
    header = [str(name) for name in frame.columns]
    columns: list[Any] = [frame.iloc[:, column].array for column in range(frame.shape[1])]
    for level, name in enumerate(frame.index.names):
        values = frame.index.get_level_values(level)
        if (name is not None and name not in frame.columns) or isinstance(values, pd.DatetimeIndex):
            header.append("index" if name is None else str(name))
            columns.append(values.array)
    columns = [np.asarray(c) if isinstance(c, pd.arrays.NumpyExtensionArray) else c for c in columns]
    return table_of(header, columns, unit="row")


def _arrow(data: Any, attempt: ReadAttempt) -> Table:
    try:
        table = pa.RecordBatchReader.from_stream(data).read_all()
    except pa.ArrowException:  # a single column has the same interface
        raise _refusal(f"a value of type {type(data).__name__}") from None
    attempt.chose("Format", "A data frame.")
    return table_of(table.column_names, [column.combine_chunks() for column in table.columns], unit="row")


def _array(array: Any, attempt: ReadAttempt) -> Table:
    if array.dtype.names and array.ndim == 1:
        return table_in(pd.DataFrame(array), attempt)
    if array.ndim != 2 or array.shape[1] not in (2, 3):
        raise _refusal(f"an array of shape {array.shape}")
    attempt.chose("Format", "An array of edges.")
    return replace(_frame(pd.DataFrame(array, columns=_EDGE_FIELDS[: array.shape[1]])), ends_first=True)


def _edges(data: Iterable[Any], attempt: ReadAttempt) -> Table:
    edges = list(islice(data, attempt.limits.edges + 1))
    attempt.limits.check_edges(attempt.name, len(edges))
    widths = {len(edge) if isinstance(edge, tuple | list) or np.ndim(edge) == 1 else 0 for edge in edges} or {2}
    if widths not in ({2}, {3}):
        raise _refusal(f"a {type(data).__name__} whose items are not all pairs or all triples")
    if widths == {3} and _is_networkx(data):
        raise _refusal("a view of a graph's edges, whose third value need not be a time")
    attempt.chose("Format", "A list of edges.")
    # Named tuples, as from `itertuples`, say what their values are.
    fields = getattr(edges[0], "_fields", None) if edges else None
    header = list(fields or _EDGE_FIELDS[: widths.pop()])
    return table_of(header, list(zip(*edges, strict=True)), unit="edge", ends_first=not fields)


def _networkx(graph: Any, attempt: ReadAttempt) -> Table:
    attempt.chose("Format", "A NetworkX graph.")
    edges, number = list(graph.edges(data=True)), {node: place for place, node in enumerate(graph)}
    pairs = [(number[source], number[target]) for source, target, _ in edges]
    undirected = None if graph.is_directed() else f"its class, {type(graph).__name__},"
    return _graph(graph, pairs, _by_key([data for *_, data in edges]), _by_key(graph.nodes.values()), undirected)


def _by_key(records: Collection[Mapping[Any, Any]]) -> _Attributes:
    return {key: [record.get(key) for record in records] for key in dict.fromkeys(chain.from_iterable(records))}


def _igraph(graph: Any, attempt: ReadAttempt) -> Table:
    attempt.chose("Format", "An igraph graph.")
    of_edges, of_nodes = ({key: items[key] for key in items.attributes()} for items in (graph.es, graph.vs))
    nodes = [n if name is None else name for n, name in enumerate(of_nodes.get("name", range(graph.vcount())))]
    return _graph(nodes, graph.get_edgelist(), of_edges, of_nodes, None if graph.is_directed() else "igraph")


def _graph(nodes: Any, pairs: list[Any], of_edges: _Attributes, of_nodes: _Attributes, undirected: str | None) -> Table:
    """The table of a graph whose `pairs` are places in `nodes`. So nodes that print alike, as 1 and "1", stay apart."""
    header = ["source", "target", *map(str, of_edges)]
    columns = [*([pair[end] for pair in pairs] for end in (0, 1)), *of_edges.values()]
    labels = {str(place): str(node) for place, node in enumerate(nodes)}
    table = table_of(header, columns, unit="edge", ends_first=True, labels=labels, undirected=undirected)
    for key, values in of_nodes.items():
        if not any(map(pd.api.types.is_list_like, values[:1])):  # a feature vector dates nothing, and is slow to spell
            table.node_attributes[str(key)] = dict(zip(labels, map(cell_text, values), strict=True))
    return table
