"""GraphML and GEXF, streamed through expat so that the edges keep their order and their repeats."""

from typing import Any
from xml.parsers import expat

from pa_engine.errors import InputError
from pa_engine.io.limits import LINE_BYTES, MB, NESTING, megabytes
from pa_engine.io.reading import ReadAttempt
from pa_engine.io.table import Table, table_of
from pa_engine.io.unpack import ByteSource
from pa_engine.words import quoted

_MOST_ATTRIBUTES = 100
_LABELS = ("label", "name")
_GEXF_FIELDS = ("start", "startopen", "timestamp", "weight", "label", "kind")


class EdgeColumns:
    """Edges with whatever attributes each has, gathered as columns."""

    def __init__(self, attempt: ReadAttempt) -> None:
        self.attempt = attempt
        self.columns: dict[str, list[str | None]] = {"source": [], "target": []}
        self.count = 0
        self.labels: dict[str, str] = {}
        self.undirected: str | None = None

    def add(self, edge: dict[str, str]) -> None:
        """Append one edge."""
        if not edge.keys() <= self.columns.keys():
            self.columns |= {name: [None] * self.count for name in edge if name not in self.columns}
            if len(self.columns) > _MOST_ATTRIBUTES:
                raise self.attempt.error(f"its edges have more than the limit of {_MOST_ATTRIBUTES} attributes.")
        for name, column in self.columns.items():
            column.append(edge.get(name))
        self.count += 1
        if self.count > self.attempt.limits.edges:
            self.attempt.limits.check_edges(self.attempt.name, self.count)

    def table(self) -> Table:
        """The edges so far. `labels` is never empty, which tells `assemble` not to merge ids such as 12 and 12.0."""
        return table_of(
            list(self.columns),
            list(self.columns.values()),
            unit="edge",
            ends_first=True,
            labels=self.labels or {"": ""},
            undirected=self.undirected,
        )


class _Handler:
    """Expat's handlers for both formats, which share the elements `graph`, `node` and `edge`."""

    def __init__(self, parser: Any, attempt: ReadAttempt) -> None:
        self.parser, self.attempt, self.edges = parser, attempt, EdgeColumns(attempt)
        self.root, self.depth, self.default = "", 0, "undirected"
        self.titles: dict[tuple[str, str], str] = {}
        self.defaults: dict[str, str] = {}
        self.scope = self.field = self.node = ""
        self.edge: dict[str, str] | None = None
        self.spells: list[str] = []
        self.text: list[str] = []

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        self.depth += 1
        if self.depth > NESTING:
            raise self.attempt.error(f"its XML is nested deeper than the limit of {NESTING} levels.")
        get = attributes.get
        if tag == "edge":
            self.edge = {"source": get("source", ""), "target": get("target", ""), **self.defaults}
            if len(attributes) > 2:
                self.edge.update((name, attributes[name]) for name in _GEXF_FIELDS if name in attributes)
            if (get("type") or get("directed") or self.default) not in ("directed", "true", "1"):
                self.edges.undirected = "the type of its edges"
        elif tag == "data":
            self._collect(self.titles.get(("", get("key", "")), get("key", "")))
        elif tag == "node":
            self.node = get("id", "").strip()
            self.edges.labels[self.node] = get("label", "")
        elif tag == "attvalue" and self.edge is not None:
            key = get("for") or get("id", "")
            self._set(self.titles.get(("edge", key), key), get("value", ""))
        elif tag in ("spell", "slice", "timestamp") and self.edge is not None:
            self.spells.append(get("start") or get("timestamp") or get("value", ""))
        elif self.depth == 1:
            self.root = tag
        elif tag == "graph":
            self.default = get("edgedefault") or get("defaultedgetype") or self.default
        elif tag == "key":
            self.scope, self.field = get("for", "all"), get("attr.name") or get("id", "")
            self.titles["", get("id", "")] = self.field
        elif tag == "attributes":
            self.scope = get("class", "")
        elif tag == "attribute":
            self.field = self.titles[self.scope, get("id", "")] = get("title") or get("id", "")
        elif tag == "default":
            self._collect(self.field)
        elif tag == "hyperedge":
            raise self.attempt.error("has hyperedges, but an edge must have one sender and one recipient.")

    def end(self, tag: str) -> None:
        self.depth -= 1
        if tag in ("data", "default"):
            self.parser.CharacterDataHandler = None
            text = "".join(self.text)
            if tag == "default":
                if self.scope in ("edge", "all") and self.field not in ("source", "target"):
                    self.defaults[self.field] = text
            elif self.edge is not None:
                self._set(self.field, text)
            elif self.node and self.field.lower() in _LABELS and not self.edges.labels[self.node]:
                self.edges.labels[self.node] = text
        elif tag == "edge" and self.edge is not None:
            # Each spell of a GEXF edge is one more time that it came.
            for start in self.spells:
                self.edges.add({**self.edge, "start": start})
            if not self.spells:
                self.edges.add(self.edge)
            self.edge, self.spells = None, []
        elif tag == "node":
            self.node = ""

    def _collect(self, field: str) -> None:
        self.field, self.text = field, []
        self.parser.CharacterDataHandler = self.text.append

    def _set(self, name: str, value: str) -> None:
        if self.edge is not None:
            self.edge[f"{name} (attribute)" if name in ("source", "target") else name] = value


def read_xml(source: ByteSource, attempt: ReadAttempt) -> Table:
    """The edges of a GraphML or GEXF file. Entities are refused, never expanded."""

    def refuse_entity(name: str, *_: Any) -> None:
        raise attempt.error(f"declares the XML entity {quoted(name)}. Entities are not expanded: remove it.")

    parser = expat.ParserCreate(attempt.options.encoding)
    handler = _Handler(parser, attempt)
    parser.buffer_text = True
    parser.StartElementHandler, parser.EndElementHandler = handler.start, handler.end
    parser.EntityDeclHandler = parser.SkippedEntityHandler = refuse_entity
    try:
        with source.open() as stream:
            untagged, chunk = 0, stream.read(MB).lstrip(b" \t\r\n")
            while chunk:
                untagged = 0 if b"<" in chunk else untagged + len(chunk)
                if untagged > LINE_BYTES:
                    raise attempt.error(f"an XML value is longer than the limit of {megabytes(LINE_BYTES)}.")
                parser.Parse(chunk, False)
                if handler.root not in ("", "graphml", "gexf"):
                    raise attempt.error("is a web page or other XML, and neither GraphML nor GEXF.")
                chunk = stream.read(MB)
        parser.Parse(b"", True)
    except expat.ExpatError as error:
        if handler.root not in ("graphml", "gexf"):
            raise attempt.error("is a web page or other XML, and neither GraphML nor GEXF.") from None
        cause = f"the XML is cut off or damaged ({expat.ErrorString(error.code)}). Save it again."
        raise attempt.error(cause, f"line {error.lineno:,}") from None
    except InputError:
        raise
    except (LookupError, ValueError):
        raise attempt.error("is in an encoding that is not read for XML. Save it as UTF-8.") from None
    edges = handler.edges
    if handler.root == "gexf" and "start" in edges.columns and "time" not in edges.columns:
        edges.columns = {"time" if name == "start" else name: c for name, c in edges.columns.items()}
    attempt.chose("Format", "GEXF." if handler.root == "gexf" else "GraphML.")
    return edges.table()
