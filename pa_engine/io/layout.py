"""Where the table starts in a text file or a sheet: titles, comments and the header."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from itertools import chain, zip_longest
from typing import NamedTuple

from pa_engine.io import headings
from pa_engine.io.limits import COLUMNS
from pa_engine.io.messages import Answer
from pa_engine.io.reading import ReadAttempt
from pa_engine.io.table import ONE_COLUMN, kind_of, kind_of_column
from pa_engine.words import counted, quoted

COMMENT_MARKS = ("#", "%", "```")
PLAIN_COMMENT = re.compile(r"\s*([#%]+(\s|$)|```|#[-=*]{2})")

_LONGEST_TITLE = 30
_TOTALS = re.compile(r"\W*(((grand |sub)?totals?|sum|summe|gesamt\w*)\b[\W\d]*(rows?)?|\d+ rows?\b.*)", re.IGNORECASE)
_HEADERS = [set(pair) for pair in headings.PAIRS if len(pair[0]) > 2]
_TYPED = ("number", "date", "clock")


class Row(NamedTuple):
    """A row that is not empty: its line, its trimmed cells, and its text if it starts like a comment."""

    line: int
    cells: list[str]
    marked: str = ""


@dataclass(frozen=True)
class Shape:
    """What a usual row holds in each column: "number", "date", "clock" or "text"."""

    kinds: list[str]

    def clashes(self, cells: list[str]) -> list[bool]:
        """For each column of numbers or dates, whether this row has words there."""
        pairs = zip(self.kinds, cells, strict=False)
        return [kind_of(cell) == "text" for kind, cell in pairs if cell and kind in _TYPED]

    def fits(self, row: Row) -> bool:
        """Whether a row has a number or a date where the others have."""
        return any(kind in _TYPED and kind_of(cell) == kind for kind, cell in zip(self.kinds, row.cells, strict=False))

    def is_comment(self, row: Row) -> bool:
        """Whether a row is a comment, rather than an edge from a name such as #python."""
        if not row.marked:
            return False
        first, typed_first = row.cells[0], self.kinds[0] in _TYPED
        clashes = self.clashes(row.cells)[typed_first:]
        if PLAIN_COMMENT.match(row.marked) or sum(map(bool, row.cells)) < 2:
            return True
        if typed_first and kind_of(first.lstrip("#%")) == self.kinds[0]:
            return True
        if len(row.cells) != len(self.kinds):
            return any(clashes) or not clashes
        return any(clashes) and (typed_first or (all(clashes) and len(row.cells) > 2))


@dataclass(frozen=True)
class Layout:
    """A table's header, its first rows padded to one width, and what stands above them."""

    header: list[str] | None
    sample: list[list[str]]
    first_line: int
    shape: Shape
    header_row: list[str] | None
    comments: list[str]


def find_layout(rows: list[Row], attempt: ReadAttempt, split: Callable[[str], list[str]]) -> Layout:
    """Find the titles, comments and header among the first rows. `split` cuts a comment into cells."""
    if any(len(row.cells) > COLUMNS for row in rows):
        raise attempt.error(f"has more than the limit of {COLUMNS:,} columns. Put each edge on its own row.")
    plain = [row for row in rows if not PLAIN_COMMENT.match(row.marked)]
    attempt.saw(None, [row.cells for row in plain or rows])
    if len(plain) > 2 and is_totals(plain[-1].cells, [row.cells for row in plain[:-1]]):
        plain.pop()
    if not plain:
        raise attempt.error("holds only comments, and no edges." if rows else "is empty.")
    unmarked = [row for row in plain if not row.marked]
    usual = unmarked if len(unmarked) > max(len(plain) / 2, 1) else plain
    later = [row.cells for row in usual if sum(map(bool, row.cells)) > 1]
    later = later[len(later) // 2 :]
    if not later:
        marks = [mark for mark in ":>~^=/" if all(mark in row.cells[0] for row in usual)]
        raise attempt.ask(ONE_COLUMN, *(Answer(f"They are divided by {mark}", {"separator": mark}) for mark in marks))
    width = Counter(map(len, later)).most_common(1)[0][0]
    shape = Shape([kind_of_column(cells) for cells in list(zip_longest(*later, fillvalue=""))[:width]])
    body = [row for row in plain if not shape.is_comment(row)] or plain
    start, header = _start(body, shape, min(map(len, later)), attempt)
    # Files that were joined repeat their header. Where its words are nodes too, such a row is an edge.
    header_row = header.cells if header else None
    if header_row and _recurs(header_row, [row.cells for row in body[start:] if row.cells != header_row]):
        header_row = None
    data = [row for row in body[start:] if row.cells != header_row]
    if len(data) <= bool(attempt.options.header and header is None):
        raise attempt.error("has a header but no rows under it.")
    for row in data[1:]:
        heads = {cell.lower() for cell in row.cells[:2]} in _HEADERS
        if heads and not _recurs(row.cells, [other.cells for other in data if other != row]):
            raise attempt.error("a second table starts here. Give each table its own file.", f"line {row.line:,}")
    above = [row for row in rows if row.line < data[0].line and row is not header]
    comments = [row.marked.strip() for row in above if row.marked]
    if attempt.options.header is not False and not (header and headings.names_both_ends(header.cells)):
        header = _commented_header(above, width, split) or header
    if attempt.options.header and header is None:
        header, data = data[0], data[1:]
    for row in above if header is None and attempt.options.header is None else ():
        _check_title(row, [row.cells for row in data], attempt)
    if ignored := sum(header is None or row.line != header.line for row in above):
        attempt.chose("Lines ignored", f"{counted(ignored, 'line')} of titles or comments above the table.")
    sentence = f"Line {header.line:,} names the columns." if header else "None: the first row is an edge."
    attempt.chose("Header", sentence, header=header is not None)

    titles = header and _with_row_names([header.cells[0].lstrip("#% "), *header.cells[1:]], data)
    width = max(len(titles or ()), *(len(row.cells) for row in data))
    sample = [row.cells + [""] * (width - len(row.cells)) for row in data]
    titles = titles and titles + [""] * (width - len(titles))
    return Layout(titles, sample, data[0].line, shape, header_row, comments)


def is_totals(cells: list[str], above: list[list[str]]) -> bool:
    """Whether a table's last row sums it up, rather than being an edge of a node called Total."""
    words = {cell for cell in cells if kind_of(cell) == "text"}
    if not words and not any(cells[:2]):
        return any(cells) and all(any(row[:2]) for row in above)
    return bool(_TOTALS.fullmatch(" ".join(cells))) and all(words.isdisjoint(row) for row in above if row != cells)


def _check_title(row: Row, data: list[list[str]], attempt: ReadAttempt) -> None:
    """Ask about a title that could be an edge, or the header of one column of names that hold spaces."""
    parts, separator = re.split(r"[\s,;|]+", " ".join(row.cells).strip()), attempt.made.get("separator")
    if row.marked or _declares_size(parts, data, len(data[0])):
        return
    if len(parts) == len(data[0]) and _recurs(parts, data):
        spaces = separator == "\t" and parts == " ".join(row.cells).split() and " " not in "".join(chain(*data))
        raise attempt.ask(
            f"{quoted(' '.join(row.cells))} could be an edge that is written unlike the others. If so, mend it.",
            *[Answer("Spaces divide the columns too", {"separator": "space"})] * spaces,
            Answer("It is a title", {"header": False}),
            place=f"line {row.line:,}",
        )
    words = all(kind_of(cell) == "text" for cell in (*parts, *data[0]))
    if separator == " " and len(parts) == 1 and words and {r[0] for r in data}.isdisjoint(r[-1] for r in data):
        raise attempt.error(ONE_COLUMN)


def _start(rows: list[Row], shape: Shape, narrowest: int, attempt: ReadAttempt) -> tuple[int, Row | None]:
    """The index of the first edge, and the header."""
    start, header = 0, None
    for index, row in enumerate(rows[:_LONGEST_TITLE]):
        cells, clashes = row.cells, shape.clashes(row.cells)
        # Words above every column of numbers or dates make a header, if no row before it could be an edge.
        reached = index == start or (clashes and all(clashes) and not any(map(shape.fits, rows[start:index])))
        if not reached and not headings.names_both_ends(cells):
            continue
        below = [other.cells for other in rows[index + 1 :] if other.cells != cells]
        if len(cells) >= narrowest - 2 and _is_named_header(cells, below, any(clashes), late=index > start):
            start, header = index + 1, row
            break
        if not reached or not below or any(_recurs(skipped.cells, below) for skipped in rows[start:index]):
            continue
        lone = sum(map(bool, cells)) < 2 and (len(cells) < 2 or not _recurs(cells, below))
        if lone or _declares_size(cells, below, narrowest):
            start = index + 1
        elif _is_default_header(cells, below) or (all(clashes) and len(clashes) > 2 * _recurs(cells, below)):
            start, header = index + 1, row if narrowest - 1 <= len(cells) <= len(shape.kinds) else None
    if attempt.options.header is False:
        return (rows.index(header) if header else start), None
    if header is None and set(shape.kinds) <= {"text", ""}:
        return _text_header(rows, start, attempt)
    return start, header


def _recurs(cells: list[str], below: list[list[str]]) -> bool:
    """Whether one of a row's first two cells appears again below. A node's name would, and a column's would not."""
    first = set(cells[:2]) - {""}
    return any(not first.isdisjoint(row[:3]) for row in below)


def _is_named_header(cells: list[str], below: list[list[str]], clashes: bool, *, late: bool) -> bool:
    """Whether a row names both ends, and is neither a title nor an edge. A `late` one follows other rows."""
    sources, targets = headings.named_ends(cells)
    if not (sources and targets and below):
        return bool(sources and targets)
    sentence = len(cells) > max(map(len, below)) and bool({"from", "to"} & set(cells)) and sources[0] > 0
    source, target = headings.key(cells[sources[0]]), headings.key(cells[targets[0]])
    plainly = source in headings.SOURCES and target in headings.TARGETS and len(source + target) > 2
    if sentence or any(kind_of(cell) == "date" for cell in cells):
        return False
    if plainly and not late:
        return True
    if any(kind_of(cell) in _TYPED for cell in cells) or headings.names_both_ends(below[0]):
        return False
    return clashes or (not _recurs(cells, below) and (plainly or not late))


def _is_default_header(cells: list[str], below: list[list[str]]) -> bool:
    """Whether a row is a header from R or pandas: blank above the row numbers, or 0, 1, 2."""
    indexed = cells[0] == ""
    if indexed and all(cells[1:]) and len(cells) > 2 and not any(map(str.isdecimal, cells)):
        return all(row[0].isdecimal() for row in below) and not _recurs(cells, below)
    if cells[indexed:] != [str(number) for number in range(len(cells) - indexed)]:
        return False
    last = [row[-1] for row in below]
    large = len(cells) > 2 and all(len(cell) > 8 for cell in last)
    return indexed or large or all(kind_of(cell) in ("text", "date") for cell in last)


def _declares_size(cells: list[str], below: list[list[str]], narrowest: int) -> bool:
    """Whether a row gives the counts of nodes and edges. `below` may be only a sample."""
    if not all(cell.isdecimal() and len(cell) < 12 for cell in cells):
        return False
    as_matrix = len(cells) == 3 and cells[0] == cells[1]
    counts = str(len(below)) in cells or int(cells[-1]) > len(below) > 1000
    if len(cells) < narrowest or (as_matrix and all(len(row) == 2 for row in below)):
        return counts
    return as_matrix and cells[2] == str(len(below)) and 20 < len(below) < 1000


def _text_header(rows: list[Row], start: int, attempt: ReadAttempt) -> tuple[int, Row | None]:
    """The index of the first edge and the header, in a table of nothing but words. A header's words do not recur."""
    seen = Counter(cell for row in rows[start:] for cell in set(row.cells[:3]))
    apart = [index for index in range(start, len(rows)) if all(seen[c] == 1 for c in rows[index].cells[:2] if c)]
    if apart[:1] != [start]:
        return start, None
    last = apart[-1] if apart[-1] - start == len(apart) - 1 < len(rows) / 10 else start  # the others are titles
    first, second = [*rows[last].cells, ""][:2]
    generic = headings.is_generic(first) and {headings.is_generic(row.cells[0]) for row in rows[last + 1 :]} == {False}
    generic = generic or headings.chooses(first, second) or headings.chooses(second, first)
    known = headings.SOURCES | headings.TARGETS | headings.TIMES | headings.WEIGHTS | headings.PERIODS
    if attempt.options.header or generic or any(len(c) > 3 and headings.key(c) in known for c in rows[last].cells):
        return last + 1, rows[last]
    if len(rows) - start > 5 and not all(re.search(r"[\d@]", cell) for cell in (first, second)):
        raise attempt.ask(
            f"the row {quoted(first)}, {quoted(second)} could be column names or an edge.",
            Answer("It names the columns", {"header": True}),
            Answer("It is an edge", {"header": False}),
        )
    return start, None


def _commented_header(above: list[Row], width: int, split: Callable[[str], list[str]]) -> Row | None:
    for row in reversed([row for row in above if row.marked][-_LONGEST_TITLE:]):
        text = re.sub(r"^\s*[#%]+ *([\w ]+: *)?", "", row.marked)
        for cells in (split(text), re.split(r"[\s,;]+", text.strip())):
            if len(cells) == width and headings.names_both_ends(cells):
                return Row(row.line, cells)
    return None


def _with_row_names(header: list[str], data: list[Row]) -> list[str]:
    """R's write.table leaves the column of row names out of the header."""
    firsts = {row.cells[0] for row in data}
    wider = all(len(row.cells) == len(header) + 1 and row.cells[-1] for row in data)
    if wider and len(firsts) == len(data) and all(cell.isdecimal() for cell in firsts):
        last = data[0].cells[-1]
        if kind_of(last) != "clock" and not last.startswith("{"):
            return ["", *header]
    return header
