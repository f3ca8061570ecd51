"""GraphML and GEXF, streamed through expat so that the edges keep their order and their repeats."""

import re
from typing import Any
from xml.parsers import expat

from pa_engine.errors import InputError
from pa_engine.io.limits import LINE_BYTES, MB, NESTING, megabytes
from pa_engine.io.reading import ReadAttempt
from pa_engine.io.records import EdgeColumns
from pa_engine.io.table import Table
from pa_engine.io.unpack import ByteSource
from pa_engine.words import quoted

_OTHER_XML = "is a web page or other XML, and neither GraphML nor GEXF."
_GEXF_FIELDS = ("start", "startopen", "timestamp", "weight", "label", "kind")


class _Handler:
    """Expat's handlers for both formats, which share the elements `graph`, `node` and `edge`."""

    def __init__(self, parser: Any, attempt: ReadAttempt) -> None:
        self.parser, self.attempt, self.edges = parser, attempt, EdgeColumns(attempt)
        self.root, self.depth, self.default = "", 0, "undirected"
        self.titles: dict[tuple[str, str], str] = {}
        self.defaults: dict[str, dict[str, str]] = {"edge": {}, "node": {}}
        self.scope = self.field = ""
        self.open: list[dict[str, str]] = []  # the attributes of the edge or the nodes that are being read
        self.spells: list[str] = []
        self.text: list[str] = []

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        self.depth += 1
        if self.depth > NESTING:
            raise self.attempt.error(f"its XML is nested deeper than the limit of {NESTING} levels.")
        get, tag = attributes.get, tag.rpartition(":")[2]
        self.root = self.root or tag
        if self.root not in ("graphml", "gexf"):
            raise self.attempt.error(_OTHER_XML)
        if tag in ("edge", "node"):
            own = {end: get(end, "").strip() for end in (("source", "target") if tag == "edge" else ("id",))}
            self.open.append(own | self.defaults[tag] | {n: attributes[n] for n in _GEXF_FIELDS if n in attributes})
            # A list of times is <[1, 4]>, and one of intervals <[1, 3]; [4, 9]>.
            self.spells = re.findall(r"[^\s<>\[\],]+", attributes["timestamps"]) if "timestamps" in attributes else []
            self.spells += re.findall(r"[\[(]\s*([^,]+),", attributes["intervals"]) if "intervals" in attributes else []
            if tag == "edge" and (get("type") or get("directed") or self.default) not in ("directed", "true", "1"):
                self.edges.undirected = "the type of its edges"
        elif tag == "data":
            self._collect(self.titles.get(("", get("key", "")), get("key", "")))
        elif tag == "attvalue" and self.open:
            key = get("for") or get("id", "")
            self._set(self.titles.get(("edge" if "source" in self.open[-1] else "node", key), key), get("value", ""))
        elif tag in ("spell", "slice", "timestamp"):
            self.spells.append(get("start") or get("timestamp") or get("value", ""))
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
        tag = tag.rpartition(":")[2]
        if tag in ("data", "default"):
            self.parser.CharacterDataHandler = None
            if tag == "data" and self.open:
                self._set(self.field, "".join(self.text))
            elif tag == "default" and self.field not in ("source", "target", "id"):
                self.defaults["node" if self.scope == "node" else "edge"][self.field] = "".join(self.text)
        elif tag == "edge":
            edge = self.open.pop()
            for start in self.spells or [""]:  # each spell of a GEXF edge is one more time that it came
                self.edges.add(edge | {"start": start} if self.spells else edge)
        elif tag == "node":
            node = self.open.pop() | ({"start": self.spells[0]} if self.spells else {})
            self.edges.add_node(node.pop("id"), node)

    def _collect(self, field: str) -> None:
        self.field, self.text = field, []
        self.parser.CharacterDataHandler = self.text.append

    def _set(self, name: str, value: str) -> None:
        self.open[-1][f"{name} (attribute)" if name in ("source", "target", "id") else name] = value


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
                chunk = stream.read(MB)
        parser.Parse(b"", True)
    except expat.ExpatError as error:
        if not handler.root:
            raise attempt.error(_OTHER_XML) from None
        cause = f"the XML is cut off or damaged ({expat.ErrorString(error.code)}). Save it again."
        raise attempt.error(cause, f"line {error.lineno:,}") from None
    except (LookupError, ValueError) as error:
        if "encoding" not in str(error) or isinstance(error, InputError):
            raise
        raise attempt.error("is in an encoding that is not read for XML. Save it as UTF-8.") from None
    edges = handler.edges
    if handler.root == "gexf" and "start" in edges.columns and "time" not in edges.columns:
        edges.columns = {"time" if name == "start" else name: c for name, c in edges.columns.items()}
    attempt.chose("Format", "GEXF." if handler.root == "gexf" else "GraphML.")
    return edges.table()
