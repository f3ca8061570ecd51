"""An outline as text, for the terminal and for `print`. A chart stands as its finding."""

import io
import re
from collections.abc import Iterable, Iterator
from typing import assert_never

import numpy as np
import pandas as pd
import rich.table
import rich.text
from rich import box
from rich.console import Console, RenderableType

from pa_engine.outline.blocks import Block, Cards, Code, Control, Heading, Row, Table, Terms, Text, Title
from pa_engine.outline.charts.spec import Chart

_PROSE_WIDTH, _FILE_WIDTH = 110, 160
_NARROW_TABLE = 3  # with no more columns than this, a cell's small print stays on its line
_COLUMN_WIDTH = 11  # with its gap; any narrower, and a figure would break in two


def print_outline(blocks: Iterable[Block], console: Console | None = None) -> None:
    """Print the blocks, by default to standard output."""
    console = console or Console(highlight=False)
    if not console.is_terminal:
        console.width = _FILE_WIDTH
    paragraphs = [lines for block in blocks for lines in map(list, _paragraphs(block, console.width)) if lines]
    for place, lines in enumerate(paragraphs):
        for line in lines:
            console.print(line, width=min(console.width, _PROSE_WIDTH) if isinstance(line, rich.text.Text) else None)
        if place + 1 < len(paragraphs):
            console.print()


def outline_text(blocks: Iterable[Block]) -> str:
    """The blocks as plain text."""
    print_outline(blocks, Console(file=(file := io.StringIO()), force_terminal=False, force_jupyter=False))
    return "\n".join(line.rstrip() for line in file.getvalue().splitlines())


def printable(text: str) -> str:
    """The text without control characters, with which a name could steer the terminal."""
    return re.sub(r"[\0-\t\v-\x1f\x7f-\x9f]", "�", text)


def _paragraphs(block: Block | Chart, width: int) -> Iterator[Iterable[RenderableType]]:
    """The lines of a block, in groups that stand apart. A table too wide comes in parts, each with the first column."""
    match block:
        case Title(text, leads, simulated):
            yield [*_lines([f"{text} (simulated)" if simulated else text], "bold"), *_lines(leads)]
        case Heading(text, lead):
            yield [*_lines([text], "bold"), *_lines([lead])]
        case Text(paragraphs, tone):
            yield _lines(paragraphs, "dim" if tone == "small" else "")
        case Cards(findings):
            for finding in findings:
                yield [*_lines([f"{finding.question} {finding.headline}."], "bold"), *_lines([finding.text])]
        case Terms(meanings):
            yield _lines(f"{term}: {meaning}" for term, meaning in meanings.items())
        case Code(lines):
            yield _lines([lines])
        case Table(_, cells, _, numeric):
            others = np.arange(1, len(cells.columns))
            for part in np.array_split(others, 1 + len(others) // max(width // _COLUMN_WIDTH, 2)):
                yield [_table(cells.iloc[:, [0, *part]], numeric, narrow=len(cells.columns) <= _NARROW_TABLE)]
        case Chart():
            yield _lines([f"{block.title}."])
        case Row(blocks):
            for item in blocks:
                yield from _paragraphs(item, width)
        case Control():
            pass
        case _:
            assert_never(block)


def _lines(texts: Iterable[str], style: str = "") -> list[rich.text.Text]:
    return [rich.text.Text(printable(text), style) for text in texts if text]


def _table(texts: pd.DataFrame, numeric: bool, *, narrow: bool) -> rich.table.Table:
    table = rich.table.Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False)
    for place, name in enumerate(texts.columns):
        right = place and numeric and not narrow
        table.add_column(rich.text.Text(printable(str(name))), justify="right" if right else "left", overflow="fold")
    for row in texts.itertuples(index=False):
        table.add_row(*(_cell(printable(str(cell)), narrow=narrow) for cell in row))
    return table


def _cell(text: str, *, narrow: bool) -> rich.text.Text:
    first, *lines = text.split("\n")
    small_print = f" ({'; '.join(lines)})" if narrow else "\n" + "\n".join(lines)
    return rich.text.Text.assemble(first, (small_print * any(lines), "dim"))
