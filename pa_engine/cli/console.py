"""The two streams of a command: results go to standard output, and notes to standard error."""

import io
import os
import sys
from contextlib import suppress
from typing import IO, Any

from pa_engine.errors import InputError
lazy from pa_engine.render.terminal import printable


def note(message: str) -> None:
    """Tell the user something that is not a result."""
    if sys.stderr is not None:  # or `print` would take standard output
        with suppress(OSError):
            print(printable(message), file=sys.stderr, flush=True)


def checked_output() -> io.TextIOWrapper:
    """Standard output in UTF-8, on which a failed write is an `InputError` and not a traceback."""
    output = io.BufferedWriter(_Output(getattr(sys.stdout, "buffer", None)))
    return io.TextIOWrapper(output, "utf-8", "replace", line_buffering=True)


class _Output(io.RawIOBase):
    def __init__(self, stream: IO[bytes] | None) -> None:
        self._stream, self._failed = stream, False

    def writable(self) -> bool:
        return True

    def isatty(self) -> bool:
        return self._stream is not None and self._stream.isatty()

    def fileno(self) -> int:
        return super().fileno() if self._stream is None else self._stream.fileno()

    def write(self, data: Any) -> int:
        if self._failed:  # that has been said once
            return len(data)
        self._failed = True
        if self._stream is None:
            raise InputError("The result cannot be written: standard output is closed.")
        try:
            self._stream.write(data)
            self._stream.flush()
        except OSError as error:
            os.dup2(os.open(os.devnull, os.O_WRONLY), self.fileno())  # Python flushes it once more as it exits
            cause = "it is closed" if isinstance(error, BrokenPipeError) else str(error.strerror).lower()
            raise InputError(f"The result cannot be written to standard output: {cause}.") from None
        self._failed = False
        return len(data)
