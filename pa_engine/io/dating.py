"""Date the edges by their nodes, and give the network its nodes' dates."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from pa_engine.io import node_dates, node_names
from pa_engine.io.edges import Edges
from pa_engine.io.messages import ReadError
from pa_engine.io.node_dates import NodeDates, NodeTable, no_dates
from pa_engine.io.options import NO_TIME
from pa_engine.io.reading import ReadAttempt
from pa_engine.io.saved import BORN, SOURCE_BORN, TARGET_BORN
from pa_engine.io.table import Table, whole_numbers
from pa_engine.settings import KindName
from pa_engine.words import counted, quoted

_FEW_UNDATED = 0.5


@dataclass(frozen=True)
class Dating:
    """What dating the nodes left over. The ends' own dates are in the columns `BORN` of the edges.

    Attributes:
        edgeless: The dated nodes that have no edge.
        gave_times: Whether the edges had no times, and took those of their ends.
        undated_edges: How many edges were then left out.
        by_name: Whether the dates were looked up by name, which cannot tell two modes apart.
    """

    edgeless: NodeDates
    gave_times: bool = False
    undated_edges: int = 0
    by_name: bool = False


def date_nodes(edges: Edges, table: Table, nodes: NodeTable | NodeDates | None, attempt: ReadAttempt) -> Dating | None:
    """Give the ends their dates, and edges without times the later of the two. None if no node has a date.

    `nodes` is a table of nodes or, where the edge list has the ends' dates in its columns, its edgeless nodes.
    """
    if isinstance(nodes, NodeDates):
        if edges.times is None:
            return None
        edgeless, by_name = nodes.without(edges.labels), False
    elif (dates := _find(edges, table, nodes, attempt)) is None:
        return None
    else:
        born = dates.of(edges.labels)
        if np.isnan(born).all():
            raise attempt.error(
                f"none of its nodes, such as {quoted(str(edges.labels[0]))}, has a date in {dates.origin}. "
                "Both must call a node by the same name."
            )
        edges.columns |= {SOURCE_BORN: born[edges.sources], TARGET_BORN: born[edges.targets]}
        edgeless, by_name = dates.without(edges.labels), nodes is not None
        order = edgeless.names.argsort()
        edgeless = NodeDates(edgeless.names[order], edgeless.dates[order], dates.origin)
    if (times := edges.times) is not None:
        for role in BORN:  # a column that dates only the targets takes the sources as born when they first send
            given = edges.columns.get(role, times if times.dtype.kind == "M" else times.astype(float))
            edges.columns[role] = node_dates.on_scale_of(times, given, attempt)
        return Dating(edgeless._replace(dates=node_dates.on_scale_of(times, edgeless.dates, attempt)), by_name=by_name)
    later = np.fmax(*(edges.columns[role] for role in BORN))
    if (undated := np.isnan(later)).any():
        edges.take(~undated)
        later = later[~undated]
    whole = later.dtype.kind == "f" and np.abs(later).max() < 2**62 and (later == np.floor(later)).all()
    edges.columns["time"] = later.astype(np.int64) if whole else later
    return Dating(edgeless, True, int(np.count_nonzero(undated)), by_name)


def _find(edges: Edges, table: Table, nodes: NodeTable | None, attempt: ReadAttempt) -> NodeDates | None:
    options = attempt.options
    if options.order in ("file", "unknown") or options.node_date == NO_TIME:
        if nodes is not None:
            other = f'`node_date="{NO_TIME}"`' if options.node_date == NO_TIME else f'`order="{options.order}"`'
            raise attempt.error(f"a table of nodes gives it an order in time, which {other} rules out. Use only one.")
        return None
    if nodes is not None:
        with node_dates.questions_as_errors():
            return node_dates.from_table(nodes, edges.labels, attempt)
    if options.order == "nodes" and options.node_date is None:
        listed = pd.Index([node for node in table.labels if node], dtype="str")
        names = node_names.with_labels(listed, table.labels) if len(listed) > len(edges.labels) else edges.labels
        return node_dates.from_numbers(names, attempt)
    if options.node_date is None:
        return _unasked(edges, table, attempt)
    if (dates := node_dates.from_attributes(table, attempt)) is None:
        raise attempt.error(
            f"has no attribute of nodes called {quoted(str(options.node_date))}, nor such a column beside one of "
            "times. If `node_date` is a column of a table of nodes, give that with `nodes`."
        )
    return dates


def _unasked(edges: Edges, table: Table, attempt: ReadAttempt) -> NodeDates | None:
    """An attribute that is named for a date, if most nodes have it and it agrees with the edges' own times."""
    try:
        dates = node_dates.from_attributes(table, attempt)
        if dates is not None and edges.times is not None:
            node_dates.on_scale_of(edges.times, dates.dates, attempt)
    except ReadError:
        if edges.times is None:
            raise
        dates = None
    if dates is None or np.isnan(dates.of(edges.labels)).mean() > _FEW_UNDATED or len(np.unique(dates.dates)) < 2:
        attempt.made.pop("node_date", None)
        if edges.times is None and attempt.options.order == "time":
            raise attempt.error("has no column of times. Name one with `time`.")
        return None
    if edges.times is None:
        attempt.notes.append(
            f'The nodes are dated by {dates.origin}. If that is not when they joined, use `node_date="{NO_TIME}"`.'
        )
    return dates


def check_modes(dating: Dating, shared_names: int, attempt: ReadAttempt) -> None:
    """Refuse a table of nodes for a two-mode network in which one name can be two nodes."""
    if dating.by_name and shared_names:
        raise attempt.error(
            f"has {counted(shared_names, 'name')} in both modes, so a table of nodes cannot say which is meant. "
            "Give the modes different names, or leave out `nodes`."
        )


def date_undated_papers(edges: Edges) -> None:
    """Move all the citations of a paper without a date to the time of its latest, before which it cannot be."""
    undated, times = np.isnan(edges.columns[SOURCE_BORN]), edges.columns["time"]
    if undated.any():
        times[undated] = pd.Series(times[undated]).groupby(edges.sources[undated]).transform("max").to_numpy()


def births_of(
    edges: Edges, dating: Dating, kind: KindName, attempt: ReadAttempt
) -> tuple[pd.Index[Any], NDArray[Any] | None, dict[str, Any]]:
    """The labels with the edgeless nodes, the dates of all, and the counts for a `Reading`.

    The edges are in their final order. A directed network takes only its edges' times from its nodes.
    """
    times, count = edges.columns["time"], len(edges.labels)
    births = no_dates(count, edges.columns[SOURCE_BORN].dtype)
    for ends, role in ((edges.sources, SOURCE_BORN), (edges.targets, TARGET_BORN)):
        dated = ~np.isnan(edges.columns[role])
        births[ends[dated]] = edges.columns[role][dated]
    citing = births[edges.sources] if dating.gave_times else times
    forward = int(np.count_nonzero(births[edges.targets] > citing)) if kind == "citation" else None
    first_edges = np.searchsorted(np.maximum.accumulate(np.maximum(edges.sources, edges.targets)), np.arange(count))
    births = np.where(births > times[first_edges], times[first_edges], births)

    undated, edgeless = int(np.count_nonzero(np.isnan(births))), dating.edgeless
    joining = len(edgeless.names) if kind in ("citation", "undirected") else 0
    left_out = len(edgeless.names) - joining
    attempt.chose("Dates of nodes", f"Dated by {edgeless.origin}.")
    for number, noun, fate, note in (
        (joining, "dated node", "with no edge, which can be chosen from then on", False),
        (left_out, "dated node", "with no edge, left out", False),
        (undated, "node", "with no date, taken as born when first seen", True),
        (dating.undated_edges, "edge", "with no date at either end, left out", True),
        (forward, "citation", "that point forward in time" if forward != 1 else "that points forward in time", True),
    ):
        if number:
            attempt.chose(
                "Dates of nodes", f"There {'is' if number == 1 else 'are'} {counted(number, noun)} {fate}.", note=note
            )
    counts = {"undated_nodes": undated, "undated_edges": dating.undated_edges, "forward_citations": forward}
    if not joining:
        return edges.labels, None if kind == "directed" else births, counts
    return _joined(edges.labels, edgeless.names), np.append(births, edgeless.dates.astype(births.dtype)), counts


def _joined(labels: pd.Index[Any], more: pd.Index[Any]) -> pd.Index[Any]:
    """One index: of integers if all are, else of text."""
    if labels.dtype.kind == "i" and more.dtype.kind != "i":
        numbers = whole_numbers(pa.array(more.tolist(), pa.string()))
        more = more if numbers is None else pd.Index(numbers)
    if labels.dtype.kind == more.dtype.kind == "i":
        return labels.append(more)
    return labels.astype("str").append(more.astype("str"))
