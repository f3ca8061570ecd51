"""The files that a command reads and writes. `-` stands for standard input or output."""

import os
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import IO

from pa_engine.errors import InputError
lazy from pa_engine.io.write import is_read_only

STANDARD = Path("-")


def destination(path: Path) -> Path | IO[bytes]:
    """Where an output goes."""
    return sys.stdout.buffer if path == STANDARD else path


def described(path: Path) -> str:
    """An output, as a sentence names it."""
    return "standard output" if path == STANDARD else str(path)


def check_outputs(inputs: Iterable[Path | str | None], outputs: Iterable[Path | None], *, json: bool = False) -> None:
    """Before any work is done, refuse an output that would replace an input or another output, or cannot be written.

    With `json`, standard output is taken already.
    """
    paths = [path for path in outputs if path is not None]
    if paths.count(STANDARD) + json > 1:
        raise InputError("Only one result can go to standard output. Give the others a file's name.")
    taken = {_identity(Path(path)) for path in inputs if path is not None}
    for path in paths:
        if path == STANDARD:
            continue
        if (identity := _identity(path)) in taken:
            raise InputError(f"{path.name} is also read or written by this command. Choose another name.")
        if not _real(path).parent.is_dir():
            raise InputError(f"{path.name} cannot be written: there is no folder {path.parent}.")
        if _real(path).is_file() and is_read_only(_real(path)):
            raise InputError(f"{path.name} is read-only. Choose another name.")
        taken.add(identity)


def _identity(path: Path) -> object:
    """Equal for all names of one file, through links and other spellings too. `-` is the file on standard input."""
    try:
        status = os.fstat(0) if path == STANDARD else _real(path).stat()
    except OSError:
        return _real(path)
    return status.st_dev, status.st_ino


def _real(path: Path) -> Path:
    return Path(os.path.realpath(path.expanduser()))  # unlike `resolve`, this survives a loop of links
