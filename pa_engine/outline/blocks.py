"""What an outline is made of. Each renderer draws these blocks in its own medium."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import pandas as pd

from pa_engine.analysis.results import Extra, Results
from pa_engine.outline.charts.spec import Chart
from pa_engine.outline.origin import Origin

Tone = Literal["text", "small", "verdict", "caution", "note", "problem"]


@dataclass(frozen=True)
class Title:
    """What a whole document or page is about, and the lines under that."""

    text: str
    leads: Sequence[str] = ()
    simulated: bool = False


@dataclass(frozen=True)
class Heading:
    """A heading, and a line under it."""

    text: str
    lead: str = ""


@dataclass(frozen=True)
class Text:
    """Paragraphs. Empty ones are not drawn."""

    paragraphs: Sequence[str]
    tone: Tone = "text"


@dataclass(frozen=True)
class Finding:
    """A question, its answer in a few words, and the evidence."""

    question: str
    headline: str
    text: str


@dataclass(frozen=True, eq=False)
class Table:
    """A table of text. The first column heads the rows, and a cell's further lines are small print.

    Attributes:
        numbers: The figures behind the text, for download.
        numeric: Whether the cells are figures, which align on the right.
    """

    label: str
    cells: pd.DataFrame
    numbers: pd.DataFrame | None = None
    numeric: bool = True
    origin: Origin | None = None

    def of_origin(self, origin: Origin) -> Table:
        """The table with this origin, unless it has one."""
        return self if self.origin else replace(self, origin=origin)

    def exported(self) -> pd.DataFrame:
        """Its numbers with their origin, for a file."""
        numbers = self.cells if self.numbers is None else self.numbers
        return numbers if self.origin is None else self.origin.beside(numbers)


@dataclass(frozen=True)
class Terms:
    """Terms, with a line on each."""

    meanings: Mapping[str, str]


@dataclass(frozen=True)
class Code:
    """Lines to copy, character for character."""

    lines: str


@dataclass(frozen=True)
class Cards:
    """Findings side by side."""

    findings: Sequence[Finding]


@dataclass(frozen=True)
class Row:
    """Blocks side by side; where there is no room, one under the other."""

    blocks: Sequence[Chart | Table | Text]


@dataclass(frozen=True)
class Control:
    """The place where the dashboard lets the user act. A document that cannot be clicked leaves it out."""

    name: str


Block = Title | Heading | Text | Table | Terms | Code | Cards | Row | Control
Writer = Callable[[Results], Iterable[Block]]


@dataclass(frozen=True)
class Section:
    """A function from results to blocks, and the slow results that must be gathered for it."""

    writer: Writer
    extras: tuple[Extra, ...] = ()

    def write(self, results: Results) -> Iterator[Block]:
        """The blocks. A chart or table that names no origin of its own gets that of the charted network."""
        origin = Origin.of(results, results.charted)
        for block in self.writer(results):
            if isinstance(block, Row):
                yield Row([item if isinstance(item, Text) else item.of_origin(origin) for item in block.blocks])
            else:
                yield block.of_origin(origin) if isinstance(block, Table) else block


def section(*extras: Extra) -> Callable[[Writer], Section]:
    """Make a `Section` of a function that reads these extras."""
    return lambda write: Section(write, extras)
