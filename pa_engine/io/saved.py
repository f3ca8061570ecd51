"""What a saved network records beyond its edges, in columns that any program can pass over."""

import json
from contextlib import suppress
from typing import NamedTuple, Self

from pa_engine.io.options import KIND_NAMES
from pa_engine.io.table import Table
from pa_engine.settings import KindName

KIND = "network_kind"
COLUMN_NAMES = "column_names"
SOURCE_BORN, TARGET_BORN = BORN = ("source_born", "target_born")

_BY_MOMENTS, _REDUCED = "by moments", "reduced"


class Record(NamedTuple):
    """The fields of a `Network` that its edges do not give back."""

    kind: KindName
    by_moments: bool
    reduced: bool
    headings: tuple[str, str]

    @property
    def kind_cell(self) -> str:
        """What stands in every row, so that it survives sorting and filtering: "citation + by moments"."""
        return " + ".join([self.kind, *[_BY_MOMENTS] * self.by_moments, *[_REDUCED] * self.reduced])

    @property
    def names_cell(self) -> str:
        """What stands in the first row only. As a JSON list it is never a spreadsheet's formula."""
        return json.dumps(self.headings).replace(";", "\\u003b")

    @classmethod
    def of(cls, table: Table) -> Self | None:
        """The record in a table's first rows, if it has one."""
        cells = dict(zip(table.header or (), zip(*table.sample, strict=True), strict=False))
        written, *flags = cells.get(KIND, ("",))[0].split(" + ")
        names = ("", "")
        with suppress(ValueError, TypeError, RecursionError):
            first, second = json.loads(max(cells.get(COLUMN_NAMES, ("",))))
            names = str(first), str(second)
        kinds = (kind for kind in KIND_NAMES if kind == written)
        return next((cls(kind, _BY_MOMENTS in flags, _REDUCED in flags, names) for kind in kinds), None)
