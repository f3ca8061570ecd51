"""Delimited text, read in blocks of lines.

A block of plain rows goes through a kernel: see `fast_columns`. Any other block is split line by line, which is
slower and handles comments, empty rows and odd quotes.
"""

import csv
import re
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import chain, islice, pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pa_engine.errors import InputError
from pa_engine.io import headings
from pa_engine.io.fast_columns import split_columns
from pa_engine.io.layout import COMMENT_MARKS, PLAIN_COMMENT, Layout, Row, find_layout, is_totals
from pa_engine.io.limits import LINE_BYTES
from pa_engine.io.messages import Answer
from pa_engine.io.options import SEPARATORS
from pa_engine.io.reading import ReadAttempt
from pa_engine.io.table import SAMPLE_ROWS, Batch, Table, kind_of, to_text
from pa_engine.io.text import count_lines
from pa_engine.words import quoted

csv.field_size_limit(max(csv.field_size_limit(), LINE_BYTES))

_Tabber = Callable[[bytes], bytes]

_RULE = "-+|:,; \t"  # the line under a header in Markdown, or from a database's shell
_KONECT = re.compile(r"%\s*(asym|sym|bip)\b(\s+[\w-]+)?\s*$")
_UNDIRECTED = re.compile(r"[#%]\s*undirected\b", re.IGNORECASE)


def read_delimited(text: Iterator[bytes], attempt: ReadAttempt) -> Table:
    """The table in these blocks of lines."""
    text = _whole_records(text)
    head = b"".join(islice(text, 2))  # the first block can be short
    lines = head.decode().split("\n")
    separator = attempt.options.separator or _separator(lines, attempt)
    name = next((f"{name}s" for name, known in SEPARATORS.items() if known == separator), quoted(separator))
    attempt.chose("Separator", f"{name.capitalize()}.", separator=separator)
    if separator == " " and (with_tabs := _printed_columns(lines, attempt) or _wide_gaps(lines)):
        attempt.chose("Separator", "The columns are aligned, so a cell can hold spaces.")
        head, text, separator = with_tabs(head), map(with_tabs, text), "\t"
        lines = head.decode().split("\n")
    rows = list(islice(split_rows(lines, 1, separator, attempt), SAMPLE_ROWS))
    layout = find_layout(rows, attempt, lambda line: _cells(line, separator, attempt))
    body = head.split(b"\n", layout.first_line - 1)[-1]
    table = rows_under(layout, chain([body], text), separator, attempt)
    return _apply_comments(table, layout.comments, attempt)


def rows_under(layout: Layout, text: Iterator[bytes], separator: str, attempt: ReadAttempt) -> Table:
    """The table in these blocks of lines, which start at the layout's first row of data."""

    def batches(wanted: list[int]) -> Iterator[Callable[[], Batch]]:
        line = layout.first_line
        for block, following in pairwise(chain(text, [b""])):
            if not following:  # many files end with empty lines, which must not cost them the quick way
                block = block.rstrip(b"\n") + b"\n"
                rest, feed, last = block[:-1].rpartition(b"\n")
                if is_totals(_cells(last.decode(), separator, attempt), layout.sample):
                    block = rest + feed or b"\n"
                    attempt.chose("Lines ignored", "The last row is left out as totals.", note=True)
            count = count_lines(block)
            if not block.isspace():
                yield partial(_parse, block, range(line, line + count), wanted, separator, layout, attempt)
            line += count

    return Table(layout.header, layout.sample, batches, separator=separator)


def split_rows(lines: list[str], first: int, separator: str, attempt: ReadAttempt) -> Iterator[Row]:
    """The rows that are not empty. A quoted cell can span lines."""
    index = 0
    while index < len(lines):
        line, number = lines[index], first + index
        marked = line if line.lstrip(" ").startswith(COMMENT_MARKS) else ""
        if '"' not in line or PLAIN_COMMENT.match(marked):
            cells, used = line.split(None if separator == " " else separator), 1
        else:
            cells, used = _quoted_row(lines, index, separator, attempt, number)
        index += used
        cells = [cell.strip() for cell in cells]
        if any(cells) and not ("---" in line and not line.strip(_RULE)):
            if attempt.options.recipients == "row" and not marked:
                yield from (Row(number, [cells[0], cell]) for cell in cells[1:] if cell)
            else:
                yield Row(number, cells, marked)


def _quoted_row(
    lines: list[str], index: int, separator: str, attempt: ReadAttempt, number: int
) -> tuple[list[str], int]:
    """The cells of the row that starts at `index`, and how many lines it takes."""
    line = lines[index].replace("\t", " ").strip() if separator == " " else lines[index]
    following = (lines[later] + "\n" for later in range(index + 1, len(lines)))
    parse = partial(csv.reader, delimiter=separator, skipinitialspace=True, strict=True)
    with suppress(csv.Error):
        reader = parse(chain([line + "\n"], following))
        return next(reader, []), reader.line_num
    with suppress(csv.Error):  # spaces after a closing quote, or quotes escaped as R and MySQL do
        tidy = re.sub(f'" +(?={re.escape(separator)}|$)', '"', line.replace('\\"', '""'))
        return next(parse([tidy]), []), 1
    if separator == "\t" or line.count('"') % 2 == 0:  # the quotes are part of the text
        return line.split(None if separator == " " else separator), 1
    raise attempt.error("a quote opens and never closes. Close or remove it.", f"line {number:,}")


def _cells(line: str, separator: str, attempt: ReadAttempt) -> list[str]:
    with suppress(InputError):
        for row in split_rows([line], 1, separator, attempt):
            return row.cells
    return []


def _separator(lines: list[str], attempt: ReadAttempt) -> str:
    """The separator that gives a known header, or else the most rows of one width."""
    lines = list(islice((line for line in lines if line.strip() and not PLAIN_COMMENT.match(line)), 200))
    lines = [line[:10_000] for line in lines]
    unquoted = re.sub(r'(?<![^\s,;|])"[^"\n]*"', "", "\n".join(lines))
    present = [separator for separator in SEPARATORS.values() if separator in unquoted]
    tables: dict[str, list[list[str]]] = {separator: [] for separator in present}
    for separator, rows in tables.items():
        with suppress(InputError):
            rows.extend(row.cells for row in split_rows(lines, 1, separator, attempt))

    def score(separator: str) -> tuple[bool, bool, float]:
        first, later = tables[separator][:10], tables[separator][len(tables[separator]) // 2 :]
        widths = Counter(len(cells) for cells in later if len(cells) > 1)
        divides = widths.total() > 0.6 * len(later)
        headers = [cells for cells in first if len(cells) > 1 and headings.names_both_ends(cells)]
        if separator == " ":
            headers = [c for c in headers if len(c) in widths and not re.search("[,;|]", "".join(c))]
            if not (divides and ((headers and "\t" not in tables) or _only_spaces_fit(later, tables))):
                return divides, False, 0
        evenness = max(widths.values(), default=0) / (widths.total() or 1)
        return divides, bool(headers) or separator == " ", evenness

    return max(present, key=score, default=",")


def _only_spaces_fit(rows: list[list[str]], tables: dict[str, list[list[str]]]) -> bool:
    """Whether spaces divide the ends, though another separator stands further along the lines."""
    tabbed = tables.get("\t", [])
    tabbed = tabbed[len(tabbed) // 2 :]
    if tabbed and len(set(map(len, rows))) == 1 and all("  " in "|".join(cells[:2]) for cells in tabbed):
        return True
    if not all(len(cells) > 1 and cells[0].isdecimal() and cells[1].isdecimal() for cells in rows):
        return False
    if not tabbed:
        return all(kind_of(cell) in ("number", "date") for cells in rows for cell in cells[2:3])
    mixed = any(" " in cell for cells in tabbed for cell in cells[:2])
    return mixed and all(kind_of(cell) == "number" for cells in rows for cell in cells)


def _printed_columns(lines: list[str], attempt: ReadAttempt) -> _Tabber | None:
    """What puts tabs between the cells, if the lines are a frame as pandas or R prints it, and spaces do not tell.

    Such lines are of one length. Each cell ends under the end of its heading, and the rows' numbers have none.
    """
    lines = [line for line in lines[:SAMPLE_ROWS] if line]
    table = [line for line in lines if len(line) == len(lines[len(lines) // 2]) and not PLAIN_COMMENT.match(line)]
    if len(table) < max(5, 0.8 * len(lines)) or any('"' in line or "\t" in line for line in table):
        return None
    header, *rows = table
    names_index = header[0] == rows[0][-1] == " " and " " not in (header[-1], rows[0][0], rows[1][-1])
    if outer := re.match(r"\S+  ", header):  # an index of several levels leaves a repeated value blank
        names_index |= any(row[: outer.end()].isspace() and len(row.split()) < len(header.split()) for row in rows)
    if names_index or any(set(row) == {".", " "} for row in rows):
        raise attempt.error("is a printed frame with a named index, or with rows left out. Save the frame as CSV.")
    if all(len(row.split()) == len(header.split()) for row in rows):
        return None
    ends = [word.end() for word in re.finditer(r"\S+", header)]
    ends = [end for end in ends if all(row[end - 1] != " " and not row[end : end + 1].strip() for row in rows)]
    numbers = [row.split()[0] for row in rows if row.strip()]
    width = max(map(len, numbers))
    numbered = header[:width].isspace() and all(map(str.isdecimal, numbers)) and len(set(numbers)) == len(rows)
    numbered = numbered and not any(row[0] == " " for row in rows)
    return partial(_with_tabs, cuts=[0] * numbered + ends) if len(ends) > 1 and ends[-1] == len(header) else None


def _wide_gaps(lines: list[str]) -> _Tabber | None:
    """The same where runs of spaces divide the cells, as a name of several words shows by standing in two columns."""
    rows = [re.split("  +", line.strip()) for line in lines[1:SAMPLE_ROWS] if line and not PLAIN_COMMENT.match(line)]
    columns = zip(*rows, strict=True) if len(set(map(len, rows))) == 1 else ()
    seen = Counter(cell for column in columns for cell in set(column) if " " in cell)
    shared = any(count > 1 and kind_of(cell) == "text" for cell, count in seen.items())
    return partial(re.compile(rb"(?<=\S)  +(?=\S)").sub, b"\t") if shared else None


def _with_tabs(block: bytes, cuts: list[int]) -> bytes:
    """The lines of a printed frame with a tab between the cells. A cut at 0 takes off the row's number."""
    lines = block.decode().split("\n")
    for place, line in enumerate(lines):
        if len(line) == cuts[-1]:
            start = line.find(" ") if cuts[0] == 0 else 0
            lines[place] = "\t".join(line[left:right] for left, right in pairwise([start, *filter(None, cuts)]))
    return "\n".join(lines).encode()


def _apply_comments(table: Table, comments: list[str], attempt: ReadAttempt) -> Table:
    """The table with what KONECT's or SNAP's comments say of its direction and columns."""
    mark = next(filter(None, map(_KONECT.match, comments)), None)
    if mark is None:
        attempt.chose("Format", "Delimited text.")
        undirected = next(filter(_UNDIRECTED.match, comments), None)
        return replace(table, undirected=undirected and f"the comment {quoted(undirected)}")
    attempt.chose("Format", "KONECT's edge list.")
    if table.header is None:
        width = len(table.sample[0])
        header = ["source", "target", headings.CHANGE if "dynamic" in mark[0] else "weight", "time", *[""] * width]
        table = replace(table, header=header[:width], ends_first=True)
    undirected, bipartite = (quoted(mark[0]) if mark[1] == word else None for word in ("sym", "bip"))
    return replace(table, undirected=undirected, bipartite=bipartite)


def _whole_records(text: Iterator[bytes]) -> Iterator[bytes]:
    """The same text in blocks that never end inside a quoted cell."""
    rest = b""
    for block in text:
        block = rest + block
        cut, odd = len(block), b'"' in block and block.count(b'"') % 2
        while odd and len(rest) < LINE_BYTES:
            start = block.rfind(b"\n", 0, block.rfind(b'"', 0, cut)) + 1
            cut, odd = start, odd ^ block.count(b'"', start, cut) % 2
        if cut < len(block) and not re.search(rb'(^|[\t;|, ])"', block[cut : block.find(b"\n", cut)]):
            cut = len(block)  # a quote inside a cell, as in 5" disk, opens nothing
        elif cut < len(block) // 2:
            cut = 0
        if cut:
            yield block[:cut]
        rest = block[cut:]
    if rest:
        yield rest


def _check_third_cells(block: bytes, lines: range, separator: str, layout: Layout, attempt: ReadAttempt) -> None:
    """Ask if nodes stand in a third column that the first rows did not have."""
    if np.count_nonzero(np.frombuffer(block, np.uint8) == ord(separator)) <= len(lines):
        return
    third = _parse(block, lines, [2], separator, layout, attempt)
    cells, names = to_text(third.columns[0]), pa.array({*chain(*layout.sample)} - {""}, pa.string())
    known = pc.is_in(cells, names)
    found = cells.filter(known).unique().to_pylist()
    if len(found) > 10 or any(kind_of(cell) == "text" for cell in found):  # a few numbers are weights
        raise attempt.ask(
            f"{quoted(found[0])} seems to be one more node. If names hold the separator, put them in quotes.",
            Answer("Each row lists a node and all its recipients", {"recipients": "row"}),
            Answer("Only the first two cells count", {"recipients": "one"}),
            place=f"line {third.lines[pc.index(known, True).as_py()]:,}",
        )


def _parse(
    block: bytes, lines: range, wanted: list[int], separator: str, layout: Layout, attempt: ReadAttempt
) -> Batch:
    if len(layout.sample[0]) == 2 > max(wanted) and attempt.options.recipients is None and lines.stop > SAMPLE_ROWS:
        _check_third_cells(block, lines, separator, layout, attempt)
    batch = None if attempt.options.recipients == "row" else split_columns(block, lines, wanted, separator)
    titles = pa.array(layout.header_row or [], pa.string())  # joined files repeat them
    if batch and not (batch.columns[0].type == titles.type and pc.is_in(batch.columns[0], titles).true_count):
        return batch
    cells: list[list[str]] = [[] for _ in wanted]
    numbers, ignored, width = [], [], max(wanted) + 1
    for row in split_rows(block.decode().split("\n"), lines.start, separator, attempt):
        if row.cells == layout.header_row or (row.marked and layout.shape.is_comment(row)):
            ignored.append(row.line)
            continue
        numbers.append(row.line)
        padded = row.cells if len(row.cells) >= width else row.cells + [""] * width
        for column, values in zip(wanted, cells, strict=True):
            values.append(padded[column])
    for values in cells[:2]:
        for number, cell in zip(numbers, values, strict=True):
            if "\n" in cell and separator in cell and "@" not in cell:
                raise attempt.error("a quote opens and swallows the next lines. Close it.", f"line {number:,}")
    return Batch([pa.array(values, pa.string()) for values in cells], np.array(numbers, np.int64), ignored)
