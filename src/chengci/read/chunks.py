"""Read sources as chunks: blocks of prose, or frames of posts."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate, pairwise
from typing import Literal

import polars as pl

from chengci.progress import counted
from chengci.read.formats.content import Content, Prose, Workbook
from chengci.read.formats.registry import SUFFIXES, format_of
from chengci.read.notes import Malformed, Notes, Reason, Unreadable, count_chinese
from chengci.read.request import Request
from chengci.read.sources.containers import open_file
from chengci.read.sources.decoding import BLOCK_BYTES
from chengci.read.sources.listing import PythonTable, Source, Text
from chengci.read.sources.streams import Reader, Stream
from chengci.read.tables.frames import choose_sheets, read_posts
from chengci.read.tables.shapes import tabulate
from chengci.read.tables.time_columns import date_in_name
from chengci.text.blocks import BLOCK, cut_blocks
from chengci.text.wrapping import stripped_lines

#: A larger file is too much of a corpus to leave out for a fault.
_MOST_SKIPPED_BYTES = 2**20


@dataclass(frozen=True)
class Chunk:
    name: str
    #: Prose that ends with a line end, unless the next chunk goes on with the line; or a table's rows.
    content: str | pl.DataFrame
    #: The number of the first line of prose. A table has a `line` column.
    line: int = 1
    is_markdown: bool = False
    #: The date in the name of a file of prose, where times are needed.
    date: str | None = None
    #: Whether day or month comes first, if the table shows it.
    date_order: Literal["dmy", "mdy"] | None = None
    #: False for a list of texts, whose line ends are never hard wraps.
    may_be_wrapped: bool = True

    @property
    def is_table(self) -> bool:
        return not isinstance(self.content, str)

    @property
    def texts(self) -> str | pl.Series:
        return self.content if isinstance(self.content, str) else self.content["text"]

    @cached_property
    def lines(self) -> list[str]:
        """Of prose, stripped."""
        return stripped_lines(str(self.content))

    @property
    def characters(self) -> int:
        return len(self.content) + (
            0 if isinstance(self.content, str) else int(self.content["text"].estimated_size()) // 3
        )


def read_chunks(sources: Iterable[Source], request: Request, notes: Notes) -> Iterator[Chunk]:
    reader = reader_for(request, notes)
    for source in sources:
        if isinstance(source, Text):
            for chunk in _prose(source.name, Prose([source.text]), request, source.line):
                yield replace(chunk, may_be_wrapped=source.is_one_document)
        elif isinstance(source, PythonTable):
            yield from _chunks(source.name, source.content, request, reader)
        elif source.span:  # Its whole file was found to be plain prose.
            for stream in open_file(source, replace(reader, encoding=source.span.encoding)):
                yield from _prose(source.name, Prose(stream.blocks()), request, source.span.line)
        else:
            for stream in open_file(source, reader, SUFFIXES):
                yield from _read_stream(stream, request, notes)


def reader_for(request: Request, notes: Notes) -> Reader:
    return Reader(notes, request.options.encoding, request.needs_table or bool(request.text_columns), request.spill_dir)


def _read_stream(stream: Stream, request: Request, notes: Notes) -> Iterator[Chunk]:
    # Notes of its own, since the shared ones also grow while its chunks are cleaned.
    own, given, has_begun = Notes(), 0, False
    stream.reader = replace(stream.reader, notes=own)
    try:
        try:
            format = format_of(stream)
            for chunk in _chunks(stream.name, format.read(stream), request, stream.reader):
                has_begun = True
                given += count_chinese(chunk.texts) if stream.held else 0
                yield chunk
        except RecursionError:
            raise Malformed(f"{stream.name} is nested hundreds of levels deep, which no table is") from None
    except (Unreadable, Malformed) as error:
        is_malformed = isinstance(error, Malformed)
        if has_begun or not stream.optional or (is_malformed and len(stream.head) > _MOST_SKIPPED_BYTES):
            raise
        more = "over " * (len(stream.head) >= BLOCK_BYTES)
        (notes.malformed if is_malformed else notes.skipped).append(
            f"{error} ({more}{counted(len(stream.head), 'byte')})"
        )
        return
    rest = stream.held - given - own.total_left_out
    own.leave_out(rest, Reason(format.rest, is_loss=rest > given), stream.name)
    own.files += has_begun
    notes.add(own)


def _chunks(name: str, content: Content, request: Request, reader: Reader) -> Iterator[Chunk]:
    if isinstance(content, Prose):
        yield from _prose(name, content, request)
        return
    if isinstance(content, Workbook):
        tables = choose_sheets(content, name, request, reader)
    else:
        tables = [tabulate(content, name, request.named_columns, reader)]
    for table in tables:
        choice, batches = read_posts(table, request, reader.notes)
        for posts in filter(len, batches):
            yield from (Chunk(table.heading.table, part, date_order=choice.date_order) for part in _cut_rows(posts))


def _cut_rows(posts: pl.DataFrame) -> list[pl.DataFrame]:
    """Rows may be whole articles, so frames too are cut by their characters."""
    if posts["text"].estimated_size() < 3 * BLOCK:
        return [posts]
    block = posts["text"].str.len_bytes().cast(pl.Int64).cum_sum() // (3 * BLOCK)
    return [posts[start:stop] for start, stop in pairwise(accumulate(block.unique_counts(), initial=0))]


def _prose(name: str, content: Prose, request: Request, line: int = 1) -> Iterator[Chunk]:
    date = date_in_name(name) if request.needs_time else None
    if request.needs_table and not (date and not request.needs_columns):
        raise Unreadable(f"{name} is not a table, so it has no time or group column")
    for block in cut_blocks(content.blocks):
        yield Chunk(name, block, line, content.is_markdown, date)
        line += block.count("\n")
