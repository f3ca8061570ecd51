"""Edges that come one at a time, each with its own attributes, and the forms of JSON that hold such records."""

import json
import re
from collections.abc import Iterable
from dataclasses import replace
from itertools import chain
from typing import Any

from pa_engine.io.headings import names_both_ends
from pa_engine.io.limits import COLUMNS, MB
from pa_engine.io.reading import ReadAttempt
from pa_engine.io.table import Table, table_of
from pa_engine.io.text import not_decoded
from pa_engine.io.unpack import ByteSource

_JSON_GROWTH = 8  # bytes of memory for a byte of the file
_BETWEEN = re.compile(r"([\s,]|(#|//|```).*)*+")


class EdgeColumns:
    """Edges and nodes with whatever attributes each has, gathered as columns."""

    def __init__(self, attempt: ReadAttempt, columns: tuple[str, ...] = ("source", "target")) -> None:
        self.attempt = attempt
        self.columns: dict[str, list[str | None]] = {name: [] for name in columns}
        self.count = 0
        self.labels: dict[str, str] = {}
        self.node_attributes: dict[str, dict[str, str]] = {}
        self.undirected: str | None = None

    def add(self, edge: dict[str, str]) -> None:
        """Append one edge."""
        self.count += 1
        if self.count % 1024 == 0 or not edge.keys() <= self.columns.keys():
            new = [name for name in edge if name not in self.columns]
            if (width := len(self.columns) + len(new)) > COLUMNS:
                raise self.attempt.error(f"its edges have more than the limit of {COLUMNS:,} attributes.")
            self.attempt.limits.check_edges(self.attempt.name, self.count)
            self.attempt.limits.check_unpacked(self.attempt.name, 8 * self.count * width)
            self.columns |= {name: [None] * (self.count - 1) for name in new}
        for name, column in self.columns.items():
            column.append(edge.get(name))

    def add_node(self, node: str, attributes: dict[str, str]) -> None:
        """Record a node's label and its other attributes."""
        self.labels[node] = next(filter(None, map(attributes.get, ("label", "Label", "name", "Name"))), "")
        for name, value in attributes.items():
            self.node_attributes.setdefault(name, {})[node] = value

    def table(self) -> Table:
        """The edges so far. `labels` is never empty, which says that ids such as 12 and 12.0 stay apart."""
        table = table_of(list(self.columns), list(self.columns.values()), unit="edge", ends_first=True)
        labels = self.labels or {"": ""}
        return replace(table, labels=labels, node_attributes=self.node_attributes, undirected=self.undirected)


def read_json(source: ByteSource, attempt: ReadAttempt) -> Table:
    """JSON Lines, a list of records or of pairs (alone, or in an object), or a graph's nodes and links."""
    values = _values(source, attempt)
    whole: Any = values[0] if len(values) == 1 else values
    if isinstance(whole, dict) and (elements := _cytoscape_elements(whole.get("elements"))):
        whole["nodes"], whole["links"] = ([e for e in elements if ("source" in e) == link] for link in (False, True))
    whole = _unwrapped(whole)
    records, about = _records_in(whole, attempt), whole if isinstance(whole, dict) else {}
    graph = isinstance(about.get("nodes"), list) and all({"source", "target"} <= _fields(r).keys() for r in records[:1])
    edges = EdgeColumns(attempt) if graph else EdgeColumns(attempt, ())
    for record in records:
        edges.add(_fields(record))
    if about.get("directed") is False or _fields(about.get("options")).get("type") == "undirected":
        edges.undirected = "its field ‘directed’" if "directed" in about else "its field ‘type’"
    attempt.chose("Format", "JSON, in node-link form." if graph else "JSON records.")
    if not graph:
        header = list(edges.columns) if records and isinstance(records[0], dict) else None
        return table_of(header, list(edges.columns.values()), unit="record", undirected=edges.undirected)
    nodes, ends = list(map(_fields, about["nodes"])), {*edges.columns["source"], *edges.columns["target"]} - {None}
    key = next((key for key in ("id", "key", "name") if ends <= {node.get(key) for node in nodes}), "id")
    for place, node in enumerate(nodes):
        edges.add_node(node.pop(key, str(place)), node)  # without ids, D3's links count the nodes
    return edges.table()


def _unwrapped(whole: Any, depth: int = 3) -> Any:
    """The one inner object that holds the records, as in {"data": {"messages": […]}}, or else the whole."""
    if not (depth and isinstance(whole, dict)) or _lists(whole) or _names_ends(whole):
        return whole
    inner = [found for value in whole.values() if _lists(found := _unwrapped(value, depth - 1))]
    return inner[0] if len(inner) == 1 else whole


def _cytoscape_elements(elements: Any) -> list[dict[str, str]]:
    """The nodes and edges, which Cytoscape writes in one list or in two, each under "data"."""
    listed = elements if isinstance(elements, list) else chain(*_lists(elements))
    return [_fields(element["data"]) for element in listed if isinstance(element, dict) and "data" in element]


def _records_in(whole: Any, attempt: ReadAttempt) -> list[Any]:
    """The edges' records, in any layout that pandas writes, under a header row, or in the pages of an API."""
    if not isinstance(whole, dict):
        if whole and isinstance(whole[0], list) and _names_ends(whole[0]) and not _names_ends(whole[-1]):
            return _under(whole[0], whole[1:])
        if whole and not _names_ends(whole[0]) and any(_names_ends(inner[0]) for inner in _lists(whole[0])):
            return [record for page in whole for inner in _lists(page) if _names_ends(inner[0]) for record in inner]
        return list(whole)
    values = list(whole.values())
    lists = [whole[name] for name in ("links", "edges") if isinstance(whole.get(name), list)] or _lists(whole)
    if len(lists) == 1:
        return _under(whole["columns"], lists[0]) if isinstance(whole.get("columns"), list) else lists[0]
    if not lists and any(isinstance(value, str) for value in values):
        return [whole]
    if _names_ends(list(whole)) and all(isinstance(v, dict | list) and len(v) == len(values[0]) for v in values):
        columns = (column.values() if isinstance(column, dict) else column for column in values)
        return _under(list(whole), map(list, zip(*columns, strict=True)))
    if not lists and all(isinstance(value, dict) for value in values) and values and _names_ends(list(values[0])):
        return values
    raise attempt.error("is JSON, but not one list of edges. Save the edges as records, or as JSON Lines.")


def _lists(record: Any) -> list[list[Any]]:
    """An object's lists of records."""
    values = record.values() if isinstance(record, dict) else ()
    return [value for value in values if isinstance(value, list) and value and isinstance(value[0], dict | list)]


def _names_ends(names: Any) -> bool:
    """Whether an object's own fields, or a list's items, name a sender and a recipient."""
    return isinstance(names, dict | list) and all(isinstance(n, str) for n in names) and names_both_ends(list(names))


def _under(header: list[Any], rows: Iterable[Any]) -> list[Any]:
    return [dict(zip(map(str, header), row, strict=False)) if isinstance(row, list) else row for row in rows]


def _values(source: ByteSource, attempt: ReadAttempt) -> list[Any]:
    """The file's JSON values, with numbers as they are written. Arrow's reader would round long ids."""
    with source.open() as stream:
        data = bytearray()
        while chunk := stream.read(MB):
            data += chunk
            attempt.limits.check_unpacked(attempt.name, _JSON_GROWTH * len(data))
    decoder, values, end = json.JSONDecoder(parse_int=str, parse_float=str, strict=False), [], 0
    try:
        text = data.decode(attempt.options.encoding or json.detect_encoding(data))
        while (gap := _BETWEEN.match(text, end)) and gap.end() < len(text):
            value, end = decoder.raw_decode(text, gap.end())
            values.append(value)
    except UnicodeError:
        raise not_decoded(bytes(data), attempt) from None
    except json.JSONDecodeError as error:
        raise attempt.error("the JSON is cut off or damaged. Save it again.", f"line {error.lineno:,}") from None
    except RecursionError:
        raise attempt.error("its JSON is nested too deeply.") from None
    return values


def _fields(record: Any, prefix: str = "", depth: int = 3) -> dict[str, str]:
    """A record as cells. A field of an inner object is named like user.name, and a list's items are divided by ";"."""
    fields: dict[str, str] = {}
    pairs = record.items() if isinstance(record, dict) else enumerate(record if isinstance(record, list) else [record])
    for name, value in pairs:
        if isinstance(value, dict) and depth:
            fields |= _fields(value, f"{prefix}{name}.", depth - 1)
        elif isinstance(value, list) and depth and all(isinstance(item, dict) for item in value):
            items = [_fields(item, f"{prefix}{name}.", depth - 1) for item in value]
            fields |= {key: "; ".join(i[key] for i in items if key in i) for key in dict.fromkeys(chain(*items))}
        elif value is not None:
            text = "; ".join(map(str, value)) if isinstance(value, list) else str(value)
            fields[f"{prefix}{name}"] = text if text.isascii() else text.encode(errors="replace").decode()
    return fields
