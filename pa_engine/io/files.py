"""The way in and the way out: `read` and `save`."""

import os
from collections.abc import Mapping
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import IO, Any

import pandas as pd

from pa_engine.errors import InputError
from pa_engine.io import in_memory, node_dates
from pa_engine.io.assemble import assemble
from pa_engine.io.formats import table_in_file
from pa_engine.io.limits import Limits, TooLarge
from pa_engine.io.messages import ReadError
from pa_engine.io.options import ReadOptions
from pa_engine.io.reading import ReadAttempt
from pa_engine.io.table import Table
from pa_engine.io.unpack import name_of
from pa_engine.io.write import FORMAT_OF_SUFFIX, saving_to, write_network
from pa_engine.network import Network
from pa_engine.runtime.memory import MANY_EDGES, release_freed_memory

type NetworkLike = Any
"""Whatever `read` takes. Some of it has no type that can be named without importing Polars or igraph."""


def read(
    file: NetworkLike, *, nodes: Any = None, name: str | None = None, limits: Limits | None = None, **options: Any
) -> Network:
    """Read a network from a file, a table, a list of edges or a graph. `network.reading` tells every choice made.

    Args:
        file: A path or an open file, which is read from its start; a pandas, Polars or Arrow table; an array or
            list of pairs, or of triples with a time; a NetworkX or igraph graph; or a `Network`, which is returned.
        nodes: The nodes' dates: a file or a frame with a column of names and one of dates, or a mapping or a series.
        name: What messages call the file. By default, its own name.
        limits: By default, what this machine's memory holds.
        **options: The fields of `ReadOptions`, such as `order="file"` for rows in order without times.

    Raises:
        NeedsChoice: The file can be read once an option is set.
        InputError: It cannot be read, or is past a limit.
    """
    if isinstance(file, Network):
        if given := [*options, *["nodes"] * (nodes is not None)]:
            raise InputError(f"A Network has been read already, so {', '.join(given)} cannot be set for it.")
        return file
    name = name or (name_of(file) if _is_file(file) else in_memory.describe(file))
    attempt = ReadAttempt(name, ReadOptions(**options), limits or Limits.for_this_machine())
    try:
        attempt.nodes = None if nodes is None else _node_table(nodes, attempt)
        with _table_in(file, attempt) as table:
            network = assemble(table, attempt)
    except (ReadError, MemoryError) as error:
        too_large = TooLarge(f"{name} does not fit in memory. Use a part of it.")
        failure = error if isinstance(error, ReadError) else too_large
        failure.reading = attempt.reading()
        raise failure from error.__cause__
    if network.edges > MANY_EDGES:
        release_freed_memory()
    return network


def _is_file(data: object) -> bool:
    # A frame with a column called "read" has that attribute too.
    return isinstance(data, str | os.PathLike) or (hasattr(data, "read") and not hasattr(type(data), "columns"))


def _table_in(data: Any, attempt: ReadAttempt) -> AbstractContextManager[Table]:
    return table_in_file(data, attempt) if _is_file(data) else nullcontext(in_memory.table_in(data, attempt))


def _node_table(nodes: Any, attempt: ReadAttempt) -> node_dates.NodeTable:
    named = _is_file(nodes) and (isinstance(nodes, str | os.PathLike) or hasattr(nodes, "name"))
    own = node_dates.attempt_for_dates(name_of(nodes) if named else "The table of nodes", attempt)
    if isinstance(nodes, pd.DataFrame) and nodes.index.name is None and not isinstance(nodes.index, pd.RangeIndex):
        nodes = nodes.rename_axis("index") if nodes.index.nlevels == 1 else nodes  # it may hold the names
    elif isinstance(nodes, Mapping | pd.Series):
        nodes = pd.DataFrame(list(nodes.items()), columns=["node", "date"], dtype=object)
    with node_dates.questions_as_errors(), _table_in(nodes, own) as table:
        return node_dates.NodeTable(table, own)


def save(network: Network, file: str | os.PathLike[str] | IO[bytes], *, format: str | None = None) -> None:
    """Write a network so that `read` gives back its kind, names, times, order and nodes' dates.

    `format` is "csv", "csv.gz" or "parquet". By default the file's name decides, and without a name it is
    CSV. A path is replaced only once the new file is complete.
    """
    is_path = isinstance(file, str | os.PathLike)
    path = Path(file if isinstance(file, str | os.PathLike) else str(getattr(file, "name", "")))
    format = format or FORMAT_OF_SUFFIX.get(path.suffix.lower(), path.suffix.lower() if is_path else "csv")
    if format not in FORMAT_OF_SUFFIX.values():
        raise InputError(f'A network is saved as .csv, .csv.gz or .parquet, not as "{format}".')
    with saving_to(file) as stream:
        write_network(network, stream, format)
