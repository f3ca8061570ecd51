"""What a command's options stand for. This module imports nothing heavy."""

from concurrent.futures import Executor
from contextlib import AbstractContextManager, nullcontext
from importlib import import_module
from typing import Any

from pa_engine.analysis.configuration import DEFAULTS, MAX_FILE_BYTES, Configuration
from pa_engine.errors import InputError


def choices_from(options: dict[str, Any]) -> Configuration:
    """The settings file's choices, if `options` names one, under the other options."""
    given, choices = {name: value for name, value in options.items() if name not in ("dask", "nodes")}, DEFAULTS
    if (path := given.pop("settings", None)) is not None:
        try:
            with path.open("rb") as file:
                choices = Configuration.from_json(file.read(MAX_FILE_BYTES + 1), path.name)
        except OSError as error:
            raise InputError(f"{path.name} cannot be opened: {error.strerror}.") from None
    return choices.changed(**given)


def cluster(address: str | None) -> AbstractContextManager[Executor | None]:
    """A client of the Dask scheduler at `address`; without one, no executor."""
    if address is None:
        return nullcontext()
    try:
        client: AbstractContextManager[Executor] = import_module("distributed").Client(address, timeout=10)
    except ImportError:
        raise InputError('--dask needs the dask extra. In the checkout, run: pip install ".[dask]"') from None
    except OSError, ValueError:
        raise InputError(f"No Dask scheduler answers at {address}.") from None
    return client
