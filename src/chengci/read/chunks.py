"""Read sources as chunks: blocks of prose, or frames of posts."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import accumulate, chain, pairwise
from typing import Literal

import polars as pl

from chengci.errors import spelled
from chengci.read.formats.content import ROWS_AT_ONCE, Content, Frames, Prose, Workbook
from chengci.read.formats.registry import SUFFIXES, format_of
from chengci.read.notes import Malformed, Notes, Unreadable
from chengci.read.request import Request
from chengci.read.sources.containers import open_file
from chengci.read.sources.listing import Frame, Source, Text
from chengci.read.sources.streams import Reader, Stream
from chengci.read.tables import dates
from chengci.read.tables.frames import choose_sheets, read_posts
from chengci.read.tables.time_columns import date_in_name
from chengci.read.text import prose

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
    #: Whether day or month comes first, as far as the table has shown.
    date_order: Literal["dmy", "mdy"] | None = None
    #: False for a list of texts, whose line ends are never hard wraps.
    is_one_document: bool = True
    #: Whether it goes on with the last line of the chunk before it.
    continues: bool = False

    @property
    def is_table(self) -> bool:
        return not isinstance(self.content, str)

    @property
    def characters(self) -> int:
        return len(self.content) + (
            0 if isinstance(self.content, str) else int(self.content["text"].estimated_size()) // 3
        )


def read_chunks(sources: Iterable[Source], request: Request, notes: Notes) -> Iterator[Chunk]:
    reader = reader_for(request, notes)
    for source in sources:
        if isinstance(source, Text):
            # Documents of equal length look like wrapped lines, but must never be joined.
            as_given = request if source.is_one_document else request.verbatim
            for chunk in _prose(source.name, Prose([source.text]), as_given, notes, source.line):
                yield replace(chunk, is_one_document=source.is_one_document)
        elif isinstance(source, Frame):
            yield from _chunks(source.name, Frames(source.frame.iter_slices(ROWS_AT_ONCE)), request, notes)
        elif source.span:  # Its whole file was found to be unwrapped prose.
            for stream in open_file(source, replace(reader, encoding=source.span.encoding)):
                yield from _prose(source.name, Prose(stream.blocks()), request.verbatim, notes, source.span.line)
        else:
            for stream in open_file(source, reader, SUFFIXES):
                yield from _read_stream(stream, request, notes)


def reader_for(request: Request, notes: Notes) -> Reader:
    return Reader(notes, request.options.encoding, request.needs_table or bool(request.text_columns))


def wrap_width(start: str, request: Request) -> int | None:
    unwrap = request.options.unwrap
    return None if request.is_verbatim or unwrap is False else prose.wrap_width(start, forced=bool(unwrap))


def _read_stream(stream: Stream, request: Request, notes: Notes) -> Iterator[Chunk]:
    has_begun = False
    try:
        try:
            for chunk in _chunks(stream.name, format_of(stream).read(stream), request, notes):
                has_begun = True
                yield chunk
        except RecursionError:
            raise Malformed(f"{stream.name} is nested hundreds of levels deep, which no table is") from None
    except (Unreadable, Malformed) as error:
        is_malformed = isinstance(error, Malformed)
        if has_begun or not stream.optional or (is_malformed and len(stream.head) > _MOST_SKIPPED_BYTES):
            raise
        (notes.malformed if is_malformed else notes.skipped).append(str(error))
    notes.files += has_begun


def _chunks(name: str, content: Content, request: Request, notes: Notes) -> Iterator[Chunk]:
    if isinstance(content, Prose):
        yield from _prose(name, content, request, notes)
    elif isinstance(content, Workbook):
        for sheet, grid in choose_sheets(content, name, request, notes).items():
            yield from _chunks(sheet, grid, request, notes)
    else:
        date_order = None
        for posts in filter(len, read_posts(content, name, request, notes)):
            if "time" in posts.columns:
                date_order = date_order or dates.evident_order(posts["time"])
            yield from (Chunk(name, part, date_order=date_order) for part in _cut_rows(posts))


def _cut_rows(posts: pl.DataFrame) -> list[pl.DataFrame]:
    """Rows may be whole articles, so frames too are cut by their characters."""
    if posts["text"].estimated_size() < 3 * prose.BLOCK:
        return [posts]
    block = posts["text"].str.len_bytes().cast(pl.Int64).cum_sum() // (3 * prose.BLOCK)
    return [posts[start:stop] for start, stop in pairwise(accumulate(block.unique_counts(), initial=0))]


def _prose(name: str, content: Prose, request: Request, notes: Notes, line: int = 1) -> Iterator[Chunk]:
    date = date_in_name(name) if request.needs_time else None
    if request.needs_table and not (date and not request.needs_columns):
        raise Unreadable(f"{name} is not a table, so it has no time or group column")
    blocks: Iterator[str] = iter(content.blocks)
    start = next(blocks, "")
    blocks = chain([start], blocks)
    if width := wrap_width(start, request):
        notes.chose(name, f"rejoined hard-wrapped lines ({spelled('unwrap', False)} keeps them)")
        blocks = prose.unwrap(blocks, width)
    continues = False
    for block in prose.cut_blocks(blocks):
        yield Chunk(name, block, line, content.is_markdown, date, continues=continues)
        line, continues = line + block.count("\n"), not block.endswith("\n")
