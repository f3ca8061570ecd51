"""From a table to a network: the one path that every format, frame and graph takes."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pa_engine.io import headings, node_names
from pa_engine.io.messages import Answer
from pa_engine.io.order import order_by_time
from pa_engine.io.reading import ReadAttempt
from pa_engine.io.roles import Roles, find_roles
from pa_engine.io.rows import check_first_row, gather, usable_edges
from pa_engine.io.table import Table, matches
from pa_engine.network.graph import Network, Order
from pa_engine.network.numbering import number_by_appearance
from pa_engine.words import quoted


def assemble(table: Table, attempt: ReadAttempt, sha256: Callable[[], str] | None = None) -> Network:
    """The network in a table, with the record of every choice. `sha256` waits for the hash of its file."""
    roles = find_roles(table, attempt)
    if table.bipartite:
        raise attempt.error(f"{table.bipartite} marks this network as bipartite.")
    _check_directed(table.undirected, attempt)
    cells = gather(table, roles, attempt)
    if "type" in cells.extras and matches(cells.extra("type"), "(?i)^(undirected|mutual)$").any():
        _check_directed(f"the column {quoted(roles.extras['type'].name)}", attempt)
    arrays, coded = usable_edges(table, roles, cells, attempt)
    order, ties = _put_in_order(arrays, coded.count, roles, attempt)
    sources, targets, old = number_by_appearance(arrays.pop("source"), arrays.pop("target"), coded.count)
    labels = node_names.with_labels(coded.labels(old), table.labels) if table.labels else coded.labels(old)
    if table.header is None and order == "unknown":
        check_first_row(table, len(sources), len(old), attempt)
    rows = arrays.get(headings.ROW_BEFORE_SHUFFLE) if ties == "shuffled" else None
    return Network(
        sources, targets, labels, arrays.get("time"), order, ties, rows, attempt.reading(sha256() if sha256 else None)
    )


def _check_directed(mark: str | None, attempt: ReadAttempt) -> None:
    if mark and not attempt.options.as_directed:
        raise attempt.ask(
            f"{mark} marks this network as undirected, and the model is directed.",
            Answer("Each edge points from its first node to its second", {"as_directed": True}),
        )
    if mark:
        attempt.chose("Direction", "The network is undirected. Each edge points as it is written.", note=True)


def _put_in_order(arrays: dict[str, NDArray[Any]], codes: int, roles: Roles, attempt: ReadAttempt) -> tuple[Order, Any]:
    """Reorder the arrays in place. Returns where the order comes from, and what became of the ties."""
    options, saved = attempt.options, arrays.pop(headings.EDGE_ORDER, None)
    cause = "There is no time column." if options.order is None else "As asked."
    unasked = saved is None and options.order is None and options.ties is None
    if "time" in arrays and unasked and _constant(arrays["time"]) and not _constant(arrays["source"]):
        cause = f"Every edge has the same time in {quoted(roles.time[0].name)}."
        attempt.notes.append(f"{cause} That gives no order.")
        del arrays["time"]
    if "time" not in arrays:
        if options.order == "file":
            attempt.chose("Order", "The order of the rows, as asked.")
            return "file", "kept"
        hint = 'If the rows are in the order in which the edges came, say so with `order="file"`.'
        attempt.chose("Order", f"Unknown. {cause} {hint}", order="unknown")
        return "unknown", "kept"

    order: Order = "file" if roles.time[0].key == headings.STEP and options.order != "time" else "time"
    was = "shuffled" if headings.ROW_BEFORE_SHUFFLE in arrays else "kept"
    rows: Any = None if saved is None or options.ties not in (None, was) else np.argsort(saved, kind="stable")
    if rows is not None and (np.diff(arrays["time"][rows]).astype(float) >= 0).all():
        ties, how, why = was, f"Within a time, by {quoted(headings.EDGE_ORDER)}.", "As when it was saved."
    else:
        ends = arrays["source"], arrays["target"]
        rows, ties, how, why, newest_first = order_by_time(*ends, arrays["time"], codes, options.ties)
        del ends
        arrays.pop(headings.ROW_BEFORE_SHUFFLE, None)
    for role in arrays:
        arrays[role] = np.ascontiguousarray(arrays[role][rows])
    if ties == "shuffled" and headings.ROW_BEFORE_SHUFFLE not in arrays:
        arrays[headings.ROW_BEFORE_SHUFFLE] = len(rows) - 1 - rows if newest_first else rows
    attempt.chose("Order", f"By {quoted(roles.time[0].name)}. {how}", order=order)
    done = "keep the file's order" if ties == "kept" else "are shuffled, with a fixed seed"
    attempt.chose("Ties", f"Edges of one time {done}. {why}", ties=ties)
    return order, ties


def _constant(values: NDArray[Any]) -> bool:
    return bool(values[0] == values[-1] and (values == values[0]).all())
