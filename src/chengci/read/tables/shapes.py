"""Grids, records and frames all become one kind of table."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, zip_longest
from typing import Any

import numpy as np
import polars as pl

from chengci.read.formats.content import Frames, Grid, Record, Records, Rows, as_rows
from chengci.read.notes import Notes, Unreadable
from chengci.read.tables.cells import as_strings, as_text, strings
from chengci.read.tables.columns import SAMPLE_ROWS, Choice, Heading
from chengci.read.tables.header import find_header
from chengci.read.tables.names import is_text_name, plain

_MOST_KEYS = 1000
#: Among the columns of a batch, the number of each row.
LINE = -1
Columns = dict[int, pl.Series]


@dataclass(frozen=True)
class Table:
    heading: Heading
    #: Gives the chosen columns, a batch of rows at a time. It can be called once.
    read: Callable[[Choice], Iterator[Columns]]


def tabulate(content: Grid | Records | Frames, name: str, expected: Iterable[str], notes: Notes) -> Table:
    """`expected` are names that would show a row to be the header."""
    if isinstance(content, Grid):
        return _from_grid(content, name, expected, notes)
    return _from_records(content, name) if isinstance(content, Records) else _from_frames(content, name)


def _from_grid(grid: Grid, name: str, expected: Iterable[str], notes: Notes) -> Table:
    first, later = _first_rows(grid.batches)
    blank = next((at for at, row in enumerate(first) if "".join(row).strip()), None)
    if blank is None:
        raise Unreadable(f"{name} is empty")
    start, header = find_header(first[blank : blank + SAMPLE_ROWS], expected)
    start += blank
    del first[:start]
    widths = sorted(len(row) for row in first[:SAMPLE_ROWS] if any(row))
    names = header or [str(place + 1) for place in range(widths[len(widths) // 2])]
    if header and widths and widths[0] == widths[-1] == len(names) + 1 and all(row[-1] for row in first[:50] if row):
        names = ["", *names]  # R writes no name over its row numbers.
    width = len(names)
    top = [row[:] for row in first[:SAMPLE_ROWS]]
    if named := [at for at, column in enumerate(names) if is_text_name(column)]:
        _mend_rows(top, width, named[-1], grid)  # Or the ends of texts would make the next column look like text.
    sample = [column[1:] for column in zip_longest(names, *(row[:width] for row in top), fillvalue="")]

    def read(choice: Choice) -> Iterator[Columns]:
        wanted = choice.used | {0, min(1, width - 1)}  # A repeated header is told by more than its text cell.
        done = start
        for batch in filter(len, chain([first], later)):
            if isinstance(batch, pl.DataFrame) and batch.width == width:
                columns = {at: batch.to_series(at) for at in wanted}
            else:
                rows = as_rows(batch)
                mended = _mend_rows(rows, width, choice.text[-1], grid)
                notes.count(mended, "row", f"of {name} had extra cells, which were read as part of the text")
                columns = {at: strings([row[at] if at < len(row) else None for row in rows]) for at in wanted}
            for at in choice.used.difference(choice.text) if grid.unmerged else ():
                if grid.unmerged and "" in columns[at]:
                    columns[at] = grid.unmerged(at)[done : done + len(batch)]
            columns[LINE] = _numbers(done, len(batch))
            done += len(batch)
            yield _without_header(columns, names) if header else columns

    return Table(Heading(name, names, sample), read)


def _mend_rows(rows: Rows, width: int, text: int, grid: Grid) -> int:
    """A row with too many cells had unquoted separators in its text. Returns the number of such rows."""
    overlong = 0
    for row in rows:
        if len(row) > width and any(row[width:]):
            stop = text + 1 + len(row) - width
            row[text:stop] = [grid.separator.join(row[text:stop])]
            overlong += 1
        elif grid.is_guess and 0 < len(row) <= text:
            row[:] = [*[""] * text, grid.separator.join(row)]
    return overlong


def _without_header(columns: Columns, names: list[str]) -> Columns:
    """Some crawlers write the header again on every run, with its byte order mark."""
    last = max(columns)
    if not columns[last].str.contains(names[last], literal=True).any():
        return columns
    repeats = (
        cells.str.strip_chars('\ufeff" \t') == names[at].strip('\ufeff"') for at, cells in columns.items() if at != LINE
    )
    is_data = pl.select(~pl.all_horizontal(repeats).fill_null(False)).to_series()
    return {at: cells.filter(is_data) for at, cells in columns.items()}


def _from_records(records: Records, name: str) -> Table:
    first, later = _first_rows(records.batches)
    if not first:
        raise Unreadable(f"{name} is empty")
    if len(first) == 1:
        first = _keyed_texts(first[0]) or first

    def spellings(batch: list[Record]) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for key in dict.fromkeys(chain.from_iterable(batch)):
            found.setdefault(plain(key), []).append(key)
        return found

    def cells(batch: list[Record], keys: list[str]) -> list[Any]:
        values = [record.get(keys[0]) for record in batch]
        for key in keys[1:]:
            values = [record.get(key) if value is None else value for record, value in zip(batch, values, strict=True)]
        return values

    top = first[:SAMPLE_ROWS]
    keys = list(spellings(top).values())
    if len(keys) > _MOST_KEYS:  # Then they are data, such as ids, and only the common ones can be columns.
        common = dict(Counter(chain.from_iterable(top)).most_common(_MOST_KEYS))
        keys = [each for each in keys if each[0] in common]
    names = [each[0] for each in keys]

    def read(choice: Choice) -> Iterator[Columns]:
        done = 0
        for batch in filter(None, chain([first], later)):
            found = spellings(batch)
            columns = {at: strings(cells(batch, found.get(plain(names[at]), keys[at]))) for at in choice.used}
            yield columns | {LINE: _numbers(done, len(batch))}
            done += len(batch)

    return Table(Heading(name, names, [list(map(as_text, cells(top, each))) for each in keys]), read)


def _keyed_texts(record: Record) -> list[Record]:
    """A lone object with many texts, and none named as such, has them under their ids or titles."""
    posts = [{"title": key.rpartition(".")[2], "text": as_text(value)} for key, value in record.items()]
    is_keyed = sum(not post["text"].isascii() for post in posts) > 20
    return posts if is_keyed and not any(is_text_name(post["title"]) for post in posts) else []


def _from_frames(frames: Frames, name: str) -> Table:
    later = map(_unnested, frames.batches)
    if (first := next(later, None)) is None:
        raise Unreadable(f"{name} is empty")

    def read(choice: Choice) -> Iterator[Columns]:
        done = 0
        for frame in chain([first], later):
            yield {at: as_strings(frame.to_series(at)) for at in choice.used} | {LINE: _numbers(done, len(frame))}
            done += len(frame)

    sample = [as_strings(column).fill_null("").to_list() for column in first.head(SAMPLE_ROWS)]
    return Table(Heading(name, first.columns, sample), read)


def _unnested(frame: pl.DataFrame) -> pl.DataFrame:
    while structs := [name for name, dtype in frame.schema.items() if dtype == pl.Struct]:
        frame = frame.unnest(structs, separator=".")
    return frame


def _first_rows(batches: Iterable[Any]) -> tuple[list[Any], Iterator[Any]]:
    later, first = iter(batches), []
    for batch in later:
        if isinstance(batch, pl.DataFrame) and len(batch) > 4 * SAMPLE_ROWS:
            batch, later = batch[: 4 * SAMPLE_ROWS], chain([batch[4 * SAMPLE_ROWS :]], later)
        first += as_rows(batch)
        if len(first) >= SAMPLE_ROWS:
            break
    return first, later


def _numbers(done: int, count: int) -> pl.Series:
    return pl.Series(np.arange(done + 1, done + count + 1))
