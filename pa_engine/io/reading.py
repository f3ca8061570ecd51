"""The record of how a file was read."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from itertools import zip_longest
from typing import TYPE_CHECKING, Any, Literal

import pandas as pd

from pa_engine.io.headings import shown_names
from pa_engine.io.limits import Limits
from pa_engine.io.messages import Answer, NeedsChoice, ReadError
from pa_engine.io.options import ReadOptions
from pa_engine.settings import KindName

if TYPE_CHECKING:
    from pa_engine.io.node_dates import NodeTable

# A message that starts with one of these continues the file's name, as in "talk.csv is empty."
_PREDICATES = ("is ", "has ", "holds ", "looks ", "seems ", "cannot ", "does ", "promises ", "declares ")
_PREVIEW_ROWS, _PREVIEW_LETTERS = 20, 200
_LABELS = (
    "Kind",
    "Format",
    "Encoding",
    "Separator",
    "Header",
    "Columns used",
    "Columns unused",
    "Nodes",
    "Direction",
    "Date format",
    "Dates of nodes",
    "Order",
    "Ties",
    "Lines ignored",
    "Rows skipped",
)


@dataclass(frozen=True, eq=False)
class Reading:
    """What was read from a file.

    Attributes:
        name: The file's name, without its folder.
        sha256: The hash of the file's bytes, as `sha256sum` prints it. None for a frame or a graph.
        skipped_rows: How many rows were left out.
        preview: The first rows as text, under their column names.
        columns: The names that the column options take.
        members: The files of the archive, or the sheets of the workbook.
        options: The choices that were made. Reading again with them gives the same network.
        choices: Each choice as a label and a sentence. They quote the file: show them as plain text.
        notes: What the user should hear even without asking.
        kind_basis: Whether the kind of network was "told" by the file, "assumed" from a sign, or "given" as an option.
        kind_sentence: The kind and its basis, in a sentence or two.
        undated_nodes: How many nodes have no date of their own. This and the next two are None if none has one.
        undated_edges: How many edges were left out, as neither they nor their ends have a date.
        forward_citations: How many citations go to a paper that is dated later. None for other kinds.
        nodes_name: The name of the file or frame that gave the nodes' dates.
        nodes_sha256: The hash of that file.
        usual_headings: Whether the ends' headings are known words, and so cannot be names taken for a header.
    """

    name: str
    sha256: str | None = None
    skipped_rows: int = 0
    preview: pd.DataFrame = field(default_factory=pd.DataFrame, repr=False)
    columns: tuple[str, ...] = ()
    members: tuple[str, ...] = ()
    options: ReadOptions = field(default_factory=ReadOptions)
    choices: tuple[tuple[str, str], ...] = ()
    notes: tuple[str, ...] = ()
    kind_basis: Literal["told", "assumed", "given"] = "assumed"
    kind_sentence: str = ""
    undated_nodes: int | None = None
    undated_edges: int | None = None
    forward_citations: int | None = None
    nodes_name: str | None = None
    nodes_sha256: str | None = None
    usual_headings: bool = False


@dataclass
class ReadAttempt:
    """One attempt to read a file: the options and limits that it was given, and the choices made so far.

    `nodes` is the table of nodes that came with it, and `known_kind` the kind that a frame remembers. `sha256` waits
    for the hash of the file.
    """

    name: str
    options: ReadOptions
    limits: Limits
    nodes: NodeTable | None = None
    known_kind: KindName | None = None
    sha256: Callable[[], str | None] = lambda: None
    preview: pd.DataFrame = field(default_factory=pd.DataFrame)
    members: tuple[str, ...] = ()
    skipped_rows: int = 0
    made: dict[str, Any] = field(default_factory=dict)
    sentences: dict[str, list[str]] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    def chose(self, label: str, sentence: str, *, note: bool = False, **made: Any) -> None:
        """Record a choice under its label. `made` holds the options that repeat it, and a `note` is always shown."""
        self.sentences.setdefault(label, []).append(sentence)
        self.made.update(made)
        if note:
            self.notes.append(sentence)

    def saw(self, header: list[str] | None, rows: Sequence[Sequence[str]]) -> None:
        """Keep the first rows for show, whether or not the read succeeds."""
        columns = [
            [cell[:_PREVIEW_LETTERS] for cell in cells] for cells in zip_longest(*rows[:_PREVIEW_ROWS], fillvalue="")
        ]
        table = pd.DataFrame(dict(enumerate(columns)), dtype=str)
        self.preview = table.set_axis(shown_names(header, len(columns)), axis=1)

    def error(self, message: str, place: str = "") -> ReadError:
        """The error to raise about this file, or about one place in it."""
        if place:
            return ReadError(f"{self.name}, {place}: {message}")
        return ReadError(f"{self.name}{'' if message.startswith(_PREDICATES) else ':'} {message}")

    def ask(self, question: str, *answers: Answer, place: str = "", ranked: bool = True) -> NeedsChoice:
        """The error to raise when any of the `answers` would settle the matter. See `NeedsChoice`."""
        return NeedsChoice(str(self.error(question, place)), answers, ranked=ranked)

    def reading(self, **more: Any) -> Reading:
        """The record so far, with `more` of its fields."""
        labels = sorted(self.sentences, key=_LABELS.index)
        return Reading(
            name=self.name,
            skipped_rows=self.skipped_rows,
            preview=self.preview,
            columns=tuple(self.preview.columns),
            members=self.members,
            options=replace(self.options, **self.made),
            choices=tuple((label, " ".join(self.sentences[label])) for label in labels),
            notes=tuple(self.notes),
            **more,
        )
