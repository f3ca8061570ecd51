"""From a command's arguments to a network and its analysis."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from pa_engine.analysis.analysis import Analysis
from pa_engine.analysis.configuration import Configuration
from pa_engine.analysis.datasets import EXAMPLE, Dataset
from pa_engine.analysis.workspace import Workspace
from pa_engine.cli.console import note
from pa_engine.cli.files import check_outputs
from pa_engine.cli.given import choices_from, cluster
from pa_engine.errors import InputError
from pa_engine.io.catalogue import entries, is_kept
from pa_engine.io.files import read
from pa_engine.io.messages import as_flags
from pa_engine.render.progress import ProgressBar
from pa_engine.runtime.workers import TaskProgress


def is_public(file: str) -> bool:
    """Whether `file` names an example or a catalogue network. A file of that name comes first."""
    return (file.startswith(EXAMPLE) or file in entries()) and not Path(file).is_file()


def open_source(file: str, choices: Configuration, report: TaskProgress, nodes: Path | None = None) -> Dataset:
    """Read or load the network."""
    if is_public(file):
        if options := choices.differences("reading") | ({"nodes": nodes} if nodes else {}):
            note(f"{file} is read as published, so --{next(iter(options)).replace('_', '-')} has no effect.")
        if file in entries() and not is_kept(file):
            note(f"Downloading {file}: {entries()[file].download_size}. It is kept for the next time.")
        return Dataset.named(file, partial(report, f"Downloading {file}"))
    report("Reading the file", 0, 0)
    if file == "-" and (sys.stdin is None or sys.stdin.isatty()):
        raise InputError("Nothing comes in on standard input. Pipe an edge list in, or name a file in place of -.")
    given, name = (sys.stdin.buffer, "Standard input") if file == "-" else (file, None)
    network = read(given, nodes=nodes, name=name, **vars(choices.reading))
    return Dataset.of_file(network)


@contextmanager
def analysing(
    file: str, options: dict[str, Any], outputs: Iterable[Path | None] = (), *, json: bool = False
) -> Iterator[tuple[Dataset, Configuration, Analysis]]:
    """The analysis that the options ask for, once the command's `outputs` are found safe to write.

    Results asked for inside the block show their progress.
    """
    check_outputs([file, options.get("settings"), options.get("nodes")], outputs, json=json)
    choices = choices_from(options)
    with cluster(options.get("dask")) as executor, closing(ProgressBar()) as report:
        source = open_source(file, choices, report, options.get("nodes"))
        reading = source.network.reading
        for remark in reading.notes if reading is not None and not choices.settings.hide_names else ():
            note(as_flags(remark))
        report("Fitting", 0, 0)
        yield source, choices, Analysis.of(source.network, choices.settings, Workspace(executor, report))
