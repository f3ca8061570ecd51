"""The record of how a file was read."""

from dataclasses import dataclass


@dataclass(frozen=True, eq=False)
class Reading:
    """What was read from a file.

    Attributes:
        name: The file's name, without its folder.
        sha256: Of the file's bytes, as `sha256sum` prints it. None for a frame or a graph.
        skipped_rows: How many rows were left out.
    """

    name: str
    sha256: str | None = None
    skipped_rows: int = 0
