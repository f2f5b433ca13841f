"""Parquet, a slice at a time."""

from collections.abc import Iterator

import polars as pl

from chengci.read.formats.content import ROWS_AT_ONCE, Frames
from chengci.read.notes import Malformed
from chengci.read.sources.streams import Stream


def recognises(stream: Stream) -> bool:
    return stream.head.startswith(b"PAR1")


def read(stream: Stream) -> Frames:
    return Frames(_slices(stream))


def _slices(stream: Stream) -> Iterator[pl.DataFrame]:
    try:
        table = pl.scan_parquet(stream.seekable(), glob=False)
        rows = table.select(pl.len()).collect().item()
        for start in range(0, rows, 8 * ROWS_AT_ONCE):
            yield from table.slice(start, 8 * ROWS_AT_ONCE).collect().iter_slices(ROWS_AT_ONCE)
    except (pl.exceptions.PolarsError, OSError) as error:
        raise Malformed(f"cannot read {stream.name} as Parquet: {str(error).splitlines()[0]}") from error
