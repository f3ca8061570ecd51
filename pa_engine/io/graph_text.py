"""GML, Pajek, Matrix Market and the edge lists of NetworkX.

NetworkX reads the first two into a graph, which loses the order of the edges and refuses or merges repeats.
SciPy refuses Matrix Market files that people have: with ids from 0, or comments among the entries. A damaged
one can crash it.
"""

import html
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice
from typing import Any

import numpy as np

from pa_engine.io.delimited import rows_under, split_rows
from pa_engine.io.layout import Layout, Shape
from pa_engine.io.limits import LINE_BYTES, NESTING
from pa_engine.io.reading import ReadAttempt
from pa_engine.io.records import EdgeColumns
from pa_engine.io.table import SAMPLE_ROWS, Table, table_of
from pa_engine.words import quoted

_GML_TOKEN = re.compile(r'(\w++)\s++("[^"]*"|[^\s\[\]"]+)|(\w++)\s*+\[|(\])|#.*|(\w+|\S)')
_NO_NETWORK = ("*partition", "*vector", "*permutation", "*cluster", "*hierarchy")
_NETWORKX_EDGE = re.compile(r"([^{]{1,999}?)([ \t,;|])([^{]{1,999}?)\2(\{.*\})\s*")
_ATTRIBUTE = re.compile(r"'([^']*)': (?:'([^']*)'|[\w.]+\(([^()]*)\)|([^,}]*))")


def read_gml(text: Iterator[bytes], attempt: ReadAttempt) -> Table:
    """The edges of a GML file, repeats included whether or not it declares them."""
    edges, graph = EdgeColumns(attempt), dict[str, str]()
    fields: dict[str, str] = {}
    stack: list[tuple[str, dict[str, str]]] = []
    for part in _gml_parts(text):
        for key, value, opened, closed, stray in _GML_TOKEN.findall(part):
            if key:
                fields[key] = html.unescape(value[1:-1]) if value[0] == '"' else value
            elif opened:
                stack.append((opened, fields))
                fields = graph if opened == "graph" else {}
                if len(stack) > NESTING:
                    raise attempt.error(f"its lists are nested deeper than the limit of {NESTING} levels.")
            elif closed and stack:
                name, outer = stack.pop()
                if name == "edge":
                    edges.add(fields)
                elif name == "node":
                    edges.add_node(fields.pop("id", ""), fields)
                fields = outer
            elif closed or stray:
                raise attempt.error(f"this GML file is cut off or damaged at {quoted(closed or stray)}.")
    if stack:
        raise attempt.error("this GML file is cut off: a list is never closed.")
    if graph.get("directed") != "1":
        edges.undirected = "the lack of the line ‘directed 1’"
    attempt.chose("Format", "GML.")
    return edges.table()


def _gml_parts(text: Iterator[bytes]) -> Iterator[str]:
    """The text, cut only where a list closes at the end of a line and outside quotes."""
    rest = b""
    for block in text:
        rest += block
        cut = len(rest) if len(rest) > LINE_BYTES else rest.rfind(b"]\n") + 1
        if rest.count(b'"', 0, cut) % 2 == 0 or cut == len(rest):
            yield rest[:cut].decode()
            rest = rest[cut:]
    yield rest.decode()


def read_pajek(text: Iterator[bytes], attempt: ReadAttempt) -> Table:
    """The arcs of a Pajek file. An interval such as [5-9] after an arc or a vertex gives the time at which it came."""
    edges, section, skipping, first_mode, bipartite = EdgeColumns(attempt), "", False, 0, None
    row = 0
    for line in chain.from_iterable(block.decode().split("\n") for block in text):
        cells = line.split()
        if not cells or cells[0][0] == "%":
            continue
        time = {"time": found[1]} if "[" in line and (found := re.search(r'\[(\d+)[^"]*$', line)) else {}
        if cells[0][0] == "*":
            section, row = cells[0].lower(), 0
            skipping = section in _NO_NETWORK or (skipping and section != "*network")
            if section == "*vertices" and edges.count and not skipping:
                raise attempt.error("holds several networks. Save one of them as a .net file.")
            if section == "*vertices" and len(cells) > 2 and cells[2].isdecimal():
                first_mode, bipartite = int(cells[2]), quoted(line.strip())
        elif section == "*vertices" and not skipping:
            label = re.match(r'\s*\S+\s+(?:"([^"]*)"|([^\s\[]+))', line)
            edges.add_node(cells[0], {"label": (label[1] or label[2] or "") if label else "", **time})
        elif section == "*matrix" and not skipping:
            row += 1
            for column, value in enumerate(cells, first_mode + 1):  # with two modes, the columns are the second
                if value.strip("0."):
                    edges.add({"source": str(row), "target": str(column), "weight": value})
        elif section.startswith(("*arcs", "*edges")) and not skipping:
            source, *rest = cells[cells[0][-1] == ":" and len(cells) > 1 :]  # "2:" numbers a relation
            lists = section.endswith("list")
            weight = rest[1] if len(rest) > 1 and rest[1][0] in "-.0123456789" and not lists else "1"
            for target in rest if lists else rest[:1] or [""]:
                edges.add({"source": source, "target": target, "weight": weight, **time})
            edges.undirected = "its section of edges" if section[1] == "e" else edges.undirected
    if bipartite:
        nodes = {*edges.columns["source"], *edges.columns["target"]}
        edges.node_attributes["bipartite"] = {n: str(int(int(n) > first_mode)) for n in nodes if n and n.isdecimal()}
    attempt.chose("Format", "Pajek.")
    return replace(edges.table(), bipartite=bipartite)


def read_networkx(text: Iterator[bytes], attempt: ReadAttempt) -> Table:
    """Lines such as 1 2 {'time': 5}, whose attributes become columns."""
    edges = EdgeColumns(attempt)
    for number, line in enumerate(chain.from_iterable(block.decode().split("\n")[:-1] for block in text), 1):
        if found := _NETWORKX_EDGE.fullmatch(line):
            attributes = {name: "".join(value).strip("'") for name, *value in _ATTRIBUTE.findall(found[4])}
            if found[2] in found[3]:
                raise attempt.error("a name holds the separator. Write the edges with another one.", f"line {number:,}")
            edges.add(attributes | {"source": found[1], "target": found[3]})
        elif line.strip() and line[0] != "#":
            raise attempt.error("this is no edge with attributes, as the first lines are.", f"line {number:,}")
    attempt.chose("Format", "NetworkX's edge list.")
    return replace(edges.table(), labels={})


def read_matrix_market(text: Iterator[bytes], attempt: ReadAttempt) -> Table:
    """An edge from row to column for each entry. The values are weights."""
    head = next(text)
    lines = head.decode().split("\n")
    banner = lines[0].lower().split()
    entries = (row for row in split_rows(lines, 1, " ", attempt) if not row.marked)
    size, rows = next(entries, None), islice(entries, SAMPLE_ROWS)
    dense = "array" in banner
    if size is None or len(size.cells) != 3 - dense or not all(cell.isdecimal() for cell in size.cells):
        raise attempt.error("this Matrix Market file lacks the line that gives its size.")
    attempt.chose("Format", "Matrix Market.")
    (height, width), text = map(int, size.cells[:2]), chain([head.split(b"\n", size.line)[-1]], text)
    symmetry = next((word for word in banner if "symmetric" in word or word == "hermitian"), None)
    header = ["source", "target", "weight"][: 2 if "pattern" in banner else 3]
    if dense:
        table = table_of(header, _dense_entries(text, height, width, symmetry, attempt), unit="edge")
    else:
        sample = [[*row.cells, "", ""][: len(header)] for row in rows]
        layout = Layout(header, sample, size.line + 1, Shape(["number"] * len(header)), None, [])
        table = replace(rows_under(layout, text, " ", attempt), promised=int(size.cells[2]))
    bipartite = None if height == width else f"its shape, {height} by {width},"
    return replace(table, ends_first=True, undirected=symmetry and quoted(symmetry), bipartite=bipartite)


def _dense_entries(
    text: Iterator[bytes], height: int, width: int, symmetry: str | None, attempt: ReadAttempt
) -> list[Any]:
    """Rows, columns and values of a matrix written column by column. A symmetric one has only its lower triangle."""
    attempt.limits.check_unpacked(attempt.name, 16 * max(height, 1) * max(width, 1))
    places = np.triu_indices(width, symmetry == "skew-symmetric", height) if symmetry else np.indices((width, height))
    columns, rows = (indices.ravel() + 1 for indices in places)
    try:
        values = np.concatenate([np.array(block.split(), float) for block in text])
    except ValueError:
        raise attempt.error("this Matrix Market file has a value that is not a number.") from None
    if len(values) != len(rows):
        raise attempt.error(f"promises {len(rows):,} entries but has {len(values):,}. It may be cut off.")
    return [array[values != 0] for array in (rows, columns, values)]
