"""From a command's arguments to a network and its analysis."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from pa_engine.analysis.analysis import Analysis
from pa_engine.analysis.configuration import Configuration
from pa_engine.analysis.datasets import EXAMPLE, Dataset
from pa_engine.analysis.workspace import Workspace
from pa_engine.cli.console import note
from pa_engine.cli.given import choices_from, cluster
from pa_engine.io.catalogue import entries
from pa_engine.io.files import read
from pa_engine.render.progress import ProgressBar
from pa_engine.runtime.workers import TaskProgress


def is_public(file: str) -> bool:
    """Whether `file` names an example or a catalogue network. A file of that name comes first."""
    return (file.startswith(EXAMPLE) or file in entries()) and not Path(file).is_file()


def open_source(file: str, choices: Configuration, report: TaskProgress) -> Dataset:
    """Read or load the network, and pass on what the reader has to say."""
    if is_public(file):
        if options := choices.differences("reading"):
            note(f"{file} is read as published, so --{next(iter(options)).replace('_', '-')} has no effect.")
        return Dataset.named(file, partial(report, f"Downloading {file}"))
    report("Reading the file", 0, 0)
    network = read(file, **vars(choices.reading))
    for remark in network.reading.notes if network.reading is not None and not choices.settings.hide_names else ():
        note(remark)
    return Dataset.of_file(network)


@contextmanager
def analysing(file: str, options: dict[str, Any]) -> Iterator[tuple[Dataset, Configuration, Analysis]]:
    """The analysis that the options ask for. Results asked for inside the block show their progress."""
    choices = choices_from(options)
    with cluster(options.get("dask")) as executor, closing(ProgressBar()) as report:
        source = open_source(file, choices, report)
        report("Fitting", 0, 0)
        yield source, choices, Analysis.of(source.network, choices.settings, Workspace(executor, report))
