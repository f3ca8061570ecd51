"""Every choice that a reader makes, as an option that overrides it."""

import codecs
from dataclasses import dataclass, fields
from typing import Literal, get_args, get_origin

from pa_engine.errors import InputError
from pa_engine.settings import KindName

ORDERS = ("time", "file", "nodes", "unknown")
KIND_NAMES: tuple[KindName, ...] = get_args(KindName)
NAMED_DATE_FORMATS = ("iso", "epoch_s", "epoch_ms", "epoch_us", "epoch_ns", "excel", "number")
SEPARATORS = {"tab": "\t", "semicolon": ";", "pipe": "|", "comma": ",", "space": " "}
NO_TIME = "none"


@dataclass(frozen=True)
class ReadOptions:
    """How to read an edge list. None and False leave a choice to the reader.

    Attributes:
        source: The senders' column: its name, or its number counted from 1. A name comes first.
        target: The recipients' column.
        time: The column of times, or "none".
        order: "time" sorts by time, "file" takes the rows as they stand, "nodes" takes the nodes' numbers for their
            dates, and "unknown" claims no order.
        ties: Whether edges of one time are in order and so "kept", or have none and go by moments: "shuffled".
        weight: A column whose value is that many edges.
        separator: One character, or a name in `SEPARATORS`. A space stands for any run of spaces and tabs.
        header: Whether a row names the columns.
        encoding: A codec that Python knows, such as "cp1250".
        date_format: A `strptime` pattern, or one of `NAMED_DATE_FORMATS`.
        day_first: Whether 01/02/2024 is 1 February.
        member: The file in an archive, or the sheet in a workbook.
        skip_bad_rows: Leave out the rows with an empty end or an unreadable time, however many they are.
        placeholders: Whether to "skip" or "keep" the rows with an end such as NA or -1, or a date such as 9999-12-31.
        recipients: Whether a row has "one" recipient, or its "cell" or the rest of the "row" lists several.
        kind: The kind of network: "directed", "citation", "undirected" or "two-mode".
        node_date: The column or attribute that holds the nodes' dates, or "none". A column of the edge list
            dates each edge's target.
    """

    source: str | int | None = None
    target: str | int | None = None
    time: str | int | None = None
    order: Literal["time", "file", "nodes", "unknown"] | None = None
    ties: Literal["kept", "shuffled"] | None = None
    weight: str | int | None = None
    separator: str | None = None
    header: bool | None = None
    encoding: str | None = None
    date_format: str | None = None
    day_first: bool | None = None
    member: str | None = None
    skip_bad_rows: bool = False
    placeholders: Literal["skip", "keep"] | None = None
    recipients: Literal["one", "cell", "row"] | None = None
    kind: KindName | None = None
    node_date: str | int | None = None

    def __post_init__(self) -> None:
        for option in fields(self):
            allowed = [word for form in get_args(option.type) if get_origin(form) is Literal for word in get_args(form)]
            if allowed and (value := getattr(self, option.name)) not in (None, *allowed):
                raise InputError(f'--{option.name} is one of {", ".join(allowed)}, not "{value}".')
        if self.separator is not None:
            separator = {**SEPARATORS, "\\t": "\t"}.get(self.separator, self.separator)
            if len(separator) != 1 or not separator.isascii() or separator in '"\r\n\0':
                raise InputError(f'`separator` is one character or one of {", ".join(SEPARATORS)}, not "{separator}".')
            object.__setattr__(self, "separator", separator)
        if self.date_format not in (None, *NAMED_DATE_FORMATS) and "%" not in str(self.date_format):
            raise InputError(
                f"`date_format` is a pattern such as %d.%m.%Y or one of {', '.join(NAMED_DATE_FORMATS)}, "
                f'not "{self.date_format}".'
            )
        if self.encoding is not None:
            try:
                "".encode(self.encoding)  # unlike a look-up, this refuses codecs that are not for text
                codecs.getincrementaldecoder(self.encoding)
            except LookupError, ValueError:
                raise InputError(f'"{self.encoding}" is not an encoding. Try utf-8 or cp1252.') from None
