"""Networks from files and from the catalogue, and back to files."""

import os
from typing import IO, Any

from pa_engine.io.catalogue import Progress, fetch_edges
from pa_engine.io.formats import read_edges
from pa_engine.io.limits import Limits
from pa_engine.io.options import ReadOptions
from pa_engine.io.unpack import File
from pa_engine.io.write import write_edges
from pa_engine.network import Network
from pa_engine.runtime.memory import MANY_EDGES, release_freed_memory


def read(file: File, *, name: str | None = None, limits: Limits | None = None, **options: Any) -> Network:
    """Read an edge list in any known format. `network.reading` tells every choice that was made.

    Args:
        file: A path, or an open file in binary or text mode, which is read from its start.
        name: What messages call the file. By default, its own name.
        limits: By default, what this machine's memory holds.
        **options: The fields of `ReadOptions`, such as `order="file"` for rows in order without times.

    Raises:
        NeedsChoice: The file can be read once an option is set.
        InputError: It cannot be read, or is past a limit.
    """
    edges = read_edges(file, name, ReadOptions(**options), limits or Limits.for_this_machine())
    if len(edges.sources) > MANY_EDGES:
        release_freed_memory()
    return Network(**vars(edges))


def load(name: str, *, progress: Progress | None = None, limits: Limits | None = None) -> Network:
    """A network from the catalogue, downloaded on first use and kept.

    `progress` is called with the bytes so far and the total, which is 0 if the server does not tell.

    Raises:
        InputError: The name is not in the catalogue, or the download failed or has the wrong counts.
    """
    return Network(**vars(fetch_edges(name, progress, limits or Limits.for_this_machine())))


def save(network: Network, file: str | os.PathLike[str] | IO[bytes], *, format: str | None = None) -> None:
    """Write a network so that `read` gives back its names, times and order.

    `format` is "csv", "csv.gz" or "parquet". By default the file's name decides, and without a name it is
    CSV. A path is replaced only once the new file is complete.
    """
    write_edges(network, file, format)
