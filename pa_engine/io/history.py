"""From rows of edges to a network: its kind, its nodes' dates and its order."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pa_engine.io import dating, headings, node_names
from pa_engine.io.edges import Edges
from pa_engine.io.kinds import Clues, ToldKind, tell_kind
from pa_engine.io.node_dates import NodeDates, NodeTable
from pa_engine.io.options import NO_TIME
from pa_engine.io.order import TieRule, directed_ties, order_by_time
from pa_engine.io.reading import ReadAttempt
from pa_engine.io.roles import Roles
from pa_engine.io.saved import Record
from pa_engine.io.signs import Signs
from pa_engine.io.table import Table
from pa_engine.network.graph import Network, Order
from pa_engine.network.moments import changes, name_ranks, order_within_moments
from pa_engine.network.numbering import number_by_appearance
from pa_engine.runtime.kernels import Mask
from pa_engine.settings import KindName
from pa_engine.words import counted, quoted

_ROWS = headings.ROW_BEFORE_SHUFFLE
_MODE_ATTRIBUTES = ("bipartite", "type")
_MODES = {"0": False, "false": False, "0.0": False, "1": True, "true": True, "1.0": True}


def network_of(
    arrays: dict[str, NDArray[Any]],
    coded: node_names.Coded,
    table: Table,
    roles: Roles,
    attempt: ReadAttempt,
    nodes: NodeTable | NodeDates | None,
) -> Network:
    """The network of `arrays`, which has an array for each role and is emptied."""
    sources, targets, old = number_by_appearance(arrays.pop("source"), arrays.pop("target"), coded.count)
    ids = coded.labels(old)
    edges = Edges(sources, targets, node_names.with_labels(ids, table.labels) if table.labels else ids, dict(arrays))
    del sources, targets
    if not table.labels:
        node_names.note_lookalikes(ids, attempt)
    arrays.clear()

    record, modes = Record.of(table), _modes(edges, ids, table)
    no_order = _drop_constant_time(edges, roles, record, attempt)
    dates = dating.date_nodes(edges, table, nodes, attempt)
    titles = roles.source.title or "", roles.target.title or ""
    plain = tuple(map(headings.key, titles)) == ("source", "target")
    names = record.headings if record else ("", "") if table.ends_first or plain else titles
    signs = Signs(edges.sources, edges.targets, edges.times, len(edges.labels))
    declared = _declared(edges, table, record, attempt.known_kind, has_modes=modes is not None)
    told = tell_kind(signs, Clues(declared, names, bool(table.labels), ids.dtype.kind == "i"), attempt)
    kind = told.name
    attempt.chose("Kind", told.sentence, kind=kind)

    record = record if record and record.kind == kind else None
    if record and record.reduced and kind == "directed":
        attempt.chose("Kind", "It was saved without its broadcasts, so it is not searched for them again.", note=True)
    if kind == "directed" and dates and not dates.gave_times:
        attempt.chose(
            "Dates of nodes", "Not used: a directed network goes by its edges' times.", note=bool(attempt.nodes)
        )
        dates = None
    if kind == "two-mode" and dates:
        dating.check_modes(dates, signs.column_sizes[2], attempt)
    if kind == "citation" and not record and signs.targets_cite and not signs.sources_cite:
        edges.turn(np.ones(len(edges.sources), np.bool_))
        names = names[1], names[0]
        attempt.chose("Direction", "The citing node stands second, so every edge was turned round.", note=True)
    elif kind == "undirected" and not record:
        _undirect(edges, signs, attempt)
    elif kind == "two-mode":
        _split_modes(edges, signs, None if record else modes, table, attempt)
    elif kind != "undirected" and table.undirected:
        attempt.chose("Direction", "The file is undirected. Each edge points as it is written.", note=True)
    del signs
    by_nodes = dates is not None and dates.gave_times
    if kind == "citation" and by_nodes:
        dating.date_undated_papers(edges)

    order, rule = (
        _without_times(no_order, attempt)
        if edges.times is None
        else _by_time(edges, kind, roles, record, by_nodes, attempt)
    )
    edges.renumber()
    labels, births, counts = dating.births_of(edges, dates, kind, attempt) if dates else (edges.labels, None, {})
    reading = attempt.reading(
        sha256=attempt.sha256(),
        kind_basis=told.basis,
        kind_sentence=told.sentence,
        nodes_name=attempt.nodes and attempt.nodes.attempt.name,
        nodes_sha256=attempt.nodes and attempt.nodes.attempt.sha256(),
        usual_headings=headings.are_usual(*names),
        **counts,
    )
    return Network(
        edges.sources,
        edges.targets,
        labels,
        edges.times,
        order,
        rule.ties,
        edges.columns.get(_ROWS) if kind == "directed" else None,
        reading,
        kind,
        rule.by_moments,
        births,
        names,
        reduced=record is not None and record.reduced,
    )


def _declared(
    edges: Edges, table: Table, record: Record | None, known: KindName | None, *, has_modes: bool
) -> ToldKind | None:
    """The kind that the file states."""
    if record:
        return ToldKind(record.kind, "told", "as it was saved")
    if known:
        return ToldKind(known, "told", "as the network was from which the frame came")
    if table.bipartite or has_modes:
        return ToldKind("two-mode", "told", f"as {table.bipartite or 'an attribute of its nodes'} says")
    if table.undirected:
        return ToldKind("undirected", "told", f"as {table.undirected} says")
    # `save` needs no record for these, and release 0.1.0 wrote none.
    stepped = table.header == ["source", "target", headings.STEP] and edges.times is not None
    if headings.EDGE_ORDER in (table.header or ()) or (stepped and changes(edges.columns["time"]).all()):
        return ToldKind("directed", "told", "as it has the columns of one that was saved")
    return None


def _modes(edges: Edges, ids: pd.Index[Any], table: Table) -> Mask | None:
    """Which nodes are of the second mode, if an attribute in NetworkX's or igraph's manner divides every edge."""
    for attribute in _MODE_ATTRIBUTES:
        if values := table.node_attributes.get(attribute):
            marks = [_MODES.get(str(values.get(str(node))).lower()) for node in ids.tolist()]
            modes = np.array(marks, np.bool_)
            if None not in marks and (modes[edges.sources] != modes[edges.targets]).all():
                return modes
    return None


def _split_modes(edges: Edges, signs: Signs, modes: Mask | None, table: Table, attempt: ReadAttempt) -> None:
    if modes is not None:
        edges.turn(modes[edges.sources])
    elif shared := signs.column_sizes[2]:
        if table.labels and table.undirected:
            raise attempt.error('has no attribute "bipartite" that gives each node its mode, as 0 or 1.')
        edges.split_modes()
        attempt.chose("Nodes", f"Each column has its own nodes, though {counted(shared, 'name')} can stand in either.")


def _undirect(edges: Edges, signs: Signs, attempt: ReadAttempt) -> None:
    """Keep one of an edge and its reverse if most have one, and put the end with the earlier name first."""
    if mirrors := signs.mirrors:
        edges.take(np.delete(np.arange(len(edges.sources)), mirrors.rows))
        gaps = f" So does one that is written one way: the file has {mirrors.missing:,}." if mirrors.missing else ""
        attempt.chose("Direction", f"An edge that is written both ways counts once.{gaps}", note=bool(gaps))
    ranks = name_ranks(edges.labels)
    edges.turn(ranks[edges.sources] > ranks[edges.targets])


def _drop_constant_time(edges: Edges, roles: Roles, record: Record | None, attempt: ReadAttempt) -> str:
    """Forget times that are all the same. Returns why there is no order, should there be none."""
    options, times = attempt.options, edges.times
    unasked = record is None and headings.EDGE_ORDER not in edges.columns and not (options.order or options.ties)
    if times is not None and unasked and _constant(times) and not _constant(edges.sources):
        cause = f"Every edge has the same time in {quoted(roles.time[0].name)}."
        attempt.notes.append(f"{cause} That gives no order.")
        del edges.columns["time"]
        attempt.made["time"] = NO_TIME
        return cause
    return "There is no time column." if options.order is None else "As asked."


def _constant(values: NDArray[Any]) -> bool:
    return bool(values[0] == values[-1] and (values == values[0]).all())


def _without_times(cause: str, attempt: ReadAttempt) -> tuple[Order, TieRule]:
    if attempt.options.order == "file":
        attempt.chose("Order", "The order of the rows, as asked.")
        return "file", TieRule("kept", False, "")
    hint = 'If the rows are in the order in which the edges came, say so with `order="file"`.'
    attempt.chose("Order", f"Unknown. {cause} {hint}", order="unknown")
    return "unknown", TieRule("kept", False, "")


def _by_time(
    edges: Edges, kind: KindName, roles: Roles, record: Record | None, by_nodes: bool, attempt: ReadAttempt
) -> tuple[Order, TieRule]:
    """Put the edges in order. Returns where that comes from, and what became of the ties."""
    asked = attempt.options.ties
    stepped = not by_nodes and roles.time[0].key == headings.STEP and attempt.options.order != "time"
    order: Order = "file" if stepped else "time"
    if rule := _as_saved(edges, record, asked):
        how = f"Within a time, by {quoted(headings.EDGE_ORDER)}."
    else:
        edges.columns.pop(_ROWS, None)
        rows, how, in_order, newest_first = order_by_time(edges.columns["time"])
        edges.take(rows)
        times = edges.columns["time"]
        if asked is not None:
            rule = TieRule(asked, asked == "shuffled", "As asked.")
        elif kind == "directed" and not by_nodes:
            rule = directed_ties(edges.sources, edges.targets, times, len(edges.labels), in_order=in_order)
        elif changes(times).all():
            rule = TieRule("kept", record.by_moments if record else not stepped, "No two edges share a time.")
        else:
            rule = TieRule("shuffled", True, "The file's order among them is not relied on.")
        if rule.ties == "shuffled":
            if kind == "directed":
                places = np.arange(len(times))[rows]
                edges.columns[_ROWS] = len(times) - 1 - places if newest_first else places
            edges.take(order_within_moments(edges.sources, edges.targets, times, name_ranks(edges.labels)))
    if by_nodes:
        attempt.chose("Order", "Each edge has the later date of its two ends.")
    else:
        attempt.chose("Order", f"By {quoted(roles.time[0].name)}. {how}", order=order)
    fate = "form one moment, whose order moves no estimate" if rule.by_moments else "keep the file's order"
    # No value of the option stands for rows that keep their order and still go by moments.
    repeated = None if rule.ties == "kept" and rule.by_moments else rule.ties
    attempt.chose("Ties", f"Edges of one time {fate}. {rule.why}", ties=repeated)
    return order, rule


def _as_saved(edges: Edges, record: Record | None, asked: str | None) -> TieRule | None:
    """Restore the order that `save` recorded, unless the user asks for other ties or the times contradict it."""
    saved = edges.columns.pop(headings.EDGE_ORDER, None)
    rule = TieRule("shuffled", True, "As when it was saved.")
    if _ROWS not in edges.columns:
        rule = TieRule("kept", record is not None and record.by_moments and asked is None, rule.why)
    if saved is None or asked not in (None, rule.ties):
        return None
    rows = np.argsort(saved, kind="stable")
    times = edges.columns["time"][rows]
    if (times[1:] < times[:-1]).any():
        return None
    edges.take(rows)
    return rule
