"""Parquet files."""

from collections.abc import Callable, Iterator
from functools import partial

import pyarrow as pa
import pyarrow.compute as pc
lazy import pyarrow.parquet

from pa_engine.io.reading import ReadAttempt
from pa_engine.io.table import BATCH_ROWS, SAMPLE_ROWS, Batch, Table, sample_of, to_arrow
from pa_engine.io.unpack import ByteSource, damage_reported


def read_parquet(source: ByteSource, attempt: ReadAttempt) -> Table:
    """A Parquet file, of which only the columns in use are read whole."""
    attempt.chose("Format", "Parquet.")
    source = source.made_seekable()
    with damage_reported(attempt, "Parquet file", UnicodeError, pa.ArrowException), source.open() as stream:
        file = pyarrow.parquet.ParquetFile(stream)
        attempt.limits.check_edges(attempt.name, file.metadata.num_rows)
        groups = [file.metadata.row_group(group) for group in range(file.num_row_groups)]
        attempt.limits.check_unpacked(attempt.name, sum(group.total_byte_size for group in groups))
        header = file.schema_arrow.names
        # Text stays in its dictionary until its size is known: one long value can fill a million rows.
        texts = [f.name for f in file.schema_arrow if f.type in (pa.string(), pa.large_string(), pa.binary())]
        opened = partial(pyarrow.parquet.ParquetFile, read_dictionary=texts)
        first = next(opened(stream).iter_batches(SAMPLE_ROWS), None)
        attempt.limits.check_unpacked(attempt.name, sum(map(_plain_size, first.columns)) if first else 0)
        sample = sample_of(first.columns) if first else []

    def batches(wanted: list[int]) -> Iterator[Callable[[], Batch]]:
        row, size = 1, 0
        with damage_reported(attempt, "Parquet file", UnicodeError, pa.ArrowException), source.open() as stream:
            for batch in opened(stream).iter_batches(8 * BATCH_ROWS, columns=[header[c] for c in wanted]):
                size += sum(map(_plain_size, batch.columns))
                attempt.limits.check_unpacked(attempt.name, size)
                yield partial(_decoded, [batch[header[c]] for c in wanted], range(row, row + len(batch)))
                row += len(batch)

    return Table(header, sample, batches, unit="row")


def _decoded(columns: list[pa.Array], rows: range) -> Batch:
    return Batch([to_arrow(column) for column in columns], rows)


def _plain_size(array: pa.Array) -> int:
    if pa.types.is_dictionary(array.type) and not pa.types.is_primitive(array.type.value_type):
        return int(pc.sum(pc.binary_length(array.dictionary).take(array.indices)).as_py() or 0)
    return int(array.nbytes)
