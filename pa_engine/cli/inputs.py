"""From a command's arguments to a network and the choices for it."""

from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any

from pa_engine.analysis.whole import Analysis
from pa_engine.analysis.workspace import Workspace
from pa_engine.choices import DEFAULTS, MAX_FILE_BYTES, Choices
from pa_engine.cli.console import Report, note, progress_bar
from pa_engine.errors import InputError
from pa_engine.io.catalogue import entries
from pa_engine.loading import read
from pa_engine.sources import EXAMPLE, Source


def choices_from(options: dict[str, Any]) -> Choices:
    """The settings file's choices, if `options` names one, under the other options."""
    given, choices = {name: value for name, value in options.items() if name != "dask"}, DEFAULTS
    if (path := given.pop("settings", None)) is not None:
        try:
            with path.open("rb") as file:
                choices = Choices.from_json(file.read(MAX_FILE_BYTES + 1), path.name)
        except OSError as error:
            raise InputError(f"{path.name} cannot be opened: {error.strerror}.") from None
    return choices.changed(**given)


def is_public(file: str) -> bool:
    """Whether `file` names an example or a catalogue network. A file of that name comes first."""
    return (file.startswith(EXAMPLE) or file in entries()) and not Path(file).is_file()


def open_source(file: str, choices: Choices, report: Report) -> Source:
    """Read or load the network, and pass on what the reader has to say."""
    if is_public(file):
        if options := choices.differences("reading"):
            note(f"{file} is read as published, so --{next(iter(options)).replace('_', '-')} has no effect.")
        return Source.named(file, partial(report, f"Downloading {file}"))
    report("Reading the file", 0, 0)
    network = read(file, **vars(choices.reading))
    for remark in network.reading.notes if network.reading is not None and not choices.settings.hide_names else ():
        note(remark)
    return Source.of_file(network)


def cluster(address: str | None) -> AbstractContextManager[Executor | None]:
    """A client of the Dask scheduler at `address`; without one, no executor."""
    if address is None:
        return nullcontext()
    try:
        client: AbstractContextManager[Executor] = import_module("distributed").Client(address, timeout=10)
    except ImportError:
        raise InputError('--dask needs the dask extra. In the checkout, run: pip install ".[dask]"') from None
    except (OSError, ValueError):
        raise InputError(f"No Dask scheduler answers at {address}.") from None
    return client


@contextmanager
def analysing(file: str, options: dict[str, Any]) -> Iterator[tuple[Source, Choices, Analysis]]:
    """The analysis that the options ask for. Results asked for inside the block show their progress."""
    choices = choices_from(options)
    with cluster(options.get("dask")) as executor, progress_bar() as report:
        source = open_source(file, choices, report)
        report("Fitting", 0, 0)
        yield source, choices, Analysis.of(source.network, choices.settings, Workspace(executor, report))
