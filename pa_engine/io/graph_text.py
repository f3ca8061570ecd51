"""GML, Pajek and Matrix Market.

NetworkX reads the first two into a graph, which loses the order of the edges and refuses or merges repeats.
SciPy refuses Matrix Market files that people have: with ids from 0, or comments among the entries.
"""

import html
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice

import numpy as np

from pa_engine.io.delimited import bipartite, rows_under, split_rows
from pa_engine.io.graph_xml import EdgeColumns
from pa_engine.io.layout import Layout, Shape
from pa_engine.io.limits import LINE_BYTES, NESTING
from pa_engine.io.reading import ReadAttempt
from pa_engine.io.table import SAMPLE_ROWS, Table, table_of
from pa_engine.words import quoted

_GML_TOKEN = re.compile(r'(\w++)\s++("[^"]*"|[^\s\[\]"]+)|(\w++)\s*+\[|(\])|#.*|(\w+|\S)')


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
                    edges.labels[fields.get("id", "")] = fields.get("label") or fields.get("name", "")
                fields = outer
            elif closed or stray:
                raise attempt.error(f"this GML file is cut off or damaged at {quoted(closed or stray)}.")
    if stack:
        raise attempt.error("this GML file is cut off: a list is never closed.")
    if graph.get("directed") != "1":
        edges.undirected = 'the lack of "directed 1"'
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
    """The arcs of a Pajek file. An interval such as [5-9] after an arc gives the time at which it came."""
    labels: dict[str, str] = {}
    rows: list[list[str]] = []
    section, undirected, row, networks = "", None, 0, 0
    for line in chain.from_iterable(block.decode().split("\n") for block in text):
        cells = line.split()
        if not cells or cells[0][0] == "%":
            continue
        if cells[0][0] == "*":
            section, row = cells[0].lower(), 0
            networks += section == "*vertices"
            if section == "*vertices" and len(cells) > 2 and cells[2].isdecimal():
                raise bipartite(attempt, quoted(line.strip()))
            if section in ("*partition", "*vector", "*permutation", "*cluster"):
                break
            if networks > 1:
                raise attempt.error("holds several networks. Save one of them as a .net file.")
            continue
        if section in ("*arcs", "*edges"):
            time = re.search(r"\[(\d+)", line) if "[" in line else None
            weight = cells[2] if len(cells) > 2 and cells[2][0] in "-.0123456789" else "1"
            rows.append([cells[0], cells[1] if len(cells) > 1 else "", weight, time[1] if time else ""])
        elif section == "*vertices":
            label = re.match(r'\s*\S+\s+(?:"([^"]*)"|(\S+))', line)
            labels[cells[0]] = (label[1] or label[2] or "") if label else ""
        elif section in ("*arcslist", "*edgeslist"):
            rows += ([cells[0], target, "1", ""] for target in cells[1:])
        elif section == "*matrix":
            row += 1
            rows += ([str(row), str(c), value, ""] for c, value in enumerate(cells, 1) if value.strip("0."))
        if section.startswith("*edges"):
            undirected = 'its "*Edges" section'
        if len(rows) > attempt.limits.edges:
            attempt.limits.check_edges(attempt.name, len(rows))
    attempt.chose("Format", "Pajek.")
    columns = [[row[column] for row in rows] for column in range(4)]
    header = ["source", "target", "weight", "time"][: 4 if any(columns[3]) else 3]
    details = {"labels": labels or {"": ""}, "undirected": undirected}
    return table_of(header, columns[: len(header)], unit="edge", ends_first=True, **details)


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
    if size.cells[0] != size.cells[1]:
        raise bipartite(attempt, f"its shape, {size.cells[0]} by {size.cells[1]},")
    attempt.chose("Format", "Matrix Market.")
    symmetry = next((word for word in banner if "symmetric" in word or word == "hermitian"), None)
    text = chain([head.split(b"\n", size.line)[-1]], text)
    if dense:
        table = _dense(text, int(size.cells[0]), symmetry, attempt)
    else:
        sample = [[*row.cells, "", ""][: 2 if "pattern" in banner else 3] for row in rows]
        header = ["source", "target", "weight"][: 2 if "pattern" in banner else 3]
        layout = Layout(header, sample, size.line + 1, Shape(["number"] * len(header)), None, [])
        table = replace(rows_under(layout, text, " ", attempt), promised=int(size.cells[2]))
    return replace(table, ends_first=True, undirected=symmetry and quoted(symmetry))


def _dense(text: Iterator[bytes], size: int, symmetry: str | None, attempt: ReadAttempt) -> Table:
    """A matrix written out column by column; a symmetric one has only its lower triangle."""
    attempt.limits.check_unpacked(attempt.name, 16 * size * size)
    below = np.triu_indices(size, symmetry == "skew-symmetric") if symmetry else np.indices((size, size))
    columns, rows = (indices.ravel() + 1 for indices in below)
    try:
        values = np.concatenate([np.array(block.split(), float) for block in text])
    except ValueError:
        raise attempt.error("this Matrix Market file has a value that is not a number.") from None
    if len(values) != len(rows):
        raise attempt.error(f"promises {len(rows):,} entries but has {len(values):,}. It may be cut off.")
    entries = [array[values != 0] for array in (rows, columns, values)]
    return table_of(["source", "target", "weight"], entries, unit="edge")
