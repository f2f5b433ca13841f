"""Read sources as chunks: blocks of prose, or frames of posts."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import accumulate, chain, pairwise, zip_longest
from typing import Literal

import polars as pl

from chengci.errors import ChengciError
from chengci.read.formats import delimited, documents, records
from chengci.read.notes import Notes
from chengci.read.sources import decoding
from chengci.read.sources.containers import Opened, open_file
from chengci.read.sources.decoding import BLOCK_BYTES, Unreadable
from chengci.read.sources.listing import File, Frame, Source, Text
from chengci.read.tables import columns, dates
from chengci.read.tables import frames as tables
from chengci.read.tables.columns import Request
from chengci.read.text import prose

#: What one worker reads at a time.
TASK_BYTES = 2**24
#: In these, the byte 0x0A is always a line end.
_SPLITTABLE_ENCODINGS = ("utf-8", "utf-8-sig", "gb18030", "gbk", "gb2312", "big5", "big5hkscs")
_REFUSALS = {"unknown": "is not a kind of file that chengci reads", "tar": "is a tar archive: unpack it first"}


@dataclass(frozen=True)
class Chunk:
    name: str
    #: Prose that ends with a line end, unless the next chunk goes on with the line; or a table's rows.
    content: str | pl.DataFrame
    #: Whether day or month comes first, as far as the table has shown.
    date_order: Literal["dmy", "mdy"] | None = None


def read_chunks(sources: Iterable[Source], request: Request, notes: Notes) -> Iterator[Chunk]:
    for source in sources:
        if isinstance(source, Text):
            # Documents of equal length look like wrapped lines, but must never be joined.
            yield from _prose(
                source.name, iter([source.text]), request if source.is_one_document else request.verbatim, notes
            )
        elif isinstance(source, Frame):
            yield from _chunks(source.name, tables.from_frames(source.slices(), source.name, request, notes))
        else:
            for opened in open_file(source):
                try:
                    yield from _read_opened(opened, source.encoding or request.options["encoding"], request, notes)
                except Unreadable as error:
                    if not opened.optional:
                        raise
                    notes.skipped.append(str(error))


def plan_tasks(sources: Iterable[Source], request: Request) -> Iterator[list[Source]]:
    """Split large plain files and gather small ones, so that workers can read them side by side."""
    task: list[Source] = []
    size = 0
    for source in sources:
        for part in _split(source, request) if isinstance(source, File) else [source]:
            task.append(part)
            size += part.size
            if size >= TASK_BYTES:
                yield task
                task, size = [], 0
    if task:
        yield task


def _split(file: File, request: Request) -> Iterator[File]:
    encoding = _splittable_encoding(file, request) if file.size > 2 * TASK_BYTES else None
    if encoding is None:
        yield file
        return
    with file.path.open("rb") as stream:
        start = 0
        while start < file.size:
            stream.seek(start + TASK_BYTES)
            while (line := stream.readline(BLOCK_BYTES)) and not line.endswith(b"\n"):
                pass
            stop = min(stream.tell(), file.size)
            yield replace(file, span=(start, stop), size=stop - start, encoding=encoding)
            start = stop


def _splittable_encoding(file: File, request: Request) -> str | None:
    """The encoding of a file whose lines stand alone, or None for any other file."""
    for opened in open_file(file):
        if opened.plain and opened.format == "text":
            try:
                encoding = request.options["encoding"] or decoding.detect(opened.head, file.name)
            except Unreadable:
                return None
            head = opened.head.decode(encoding, "replace")
            is_prose = _text_format(head, request) == "text" and not _wrap_width(head, request)
            return encoding if is_prose and encoding in _SPLITTABLE_ENCODINGS else None
        break
    return None


def _read_opened(opened: Opened, encoding: str | None, request: Request, notes: Notes) -> Iterator[Chunk]:
    name, format = opened.name, opened.format
    if format in _REFUSALS or not opened.head:
        raise Unreadable(f"{name} {_REFUSALS.get(format, 'is empty')}")
    if format == "excel":
        yield from _read_workbook(opened, request, notes)
    elif format == "parquet":
        frames = tables.read_parquet(opened.plain.path if opened.plain else opened.whole(), name)
        yield from _chunks(name, tables.from_frames(frames, name, request, notes))
    elif format in ("docx", "epub", "pdf"):
        yield from _prose(name, iter([documents.extract(opened.whole(), format, name)]), request, notes)
    else:
        blocks = decoding.decode(opened.head, opened.rest, name, encoding, notes)
        head = next(blocks, "")
        blocks = chain([head], blocks)
        if opened.plain and opened.plain.span:  # Its whole file was found to be unwrapped prose.
            yield from _chunks(name, prose.cut_blocks(blocks))
        else:
            yield from _read_text(
                name, _text_format(head, request) if format == "text" else format, head, blocks, request, notes
            )


def _read_text(
    name: str, format: str, head: str, blocks: Iterator[str], request: Request, notes: Notes
) -> Iterator[Chunk]:
    if format == "json":
        return _chunks(name, tables.from_records(records.read_records(blocks, name), name, request, notes))
    if format == "csv":
        separator = delimited.sniff(head)
        rows = delimited.read_rows(blocks, separator)
        return _chunks(name, tables.from_rows(rows, separator or ",", name, request, notes))
    if format == "html":
        blocks = iter([documents.extract("".join(blocks).encode(), format, name)])
    return _prose(name, blocks, request, notes)


def _text_format(head: str, request: Request) -> str:
    """What standard input holds, or a file whose name does not say."""
    if records.starts_like_json(head):
        return "json"
    if request.needs_table:
        return "csv" if delimited.sniff(head) else "text"
    top = head[:4096].split("\n")[:10]
    if not any(separator in line for line in top for separator in "\t,;|"):
        return "text"
    separator = delimited.sniff(head)
    if separator is None or not separator.isascii():
        return "text"
    cells = [cell for line in top for cell in line.split(separator)]
    has_header = any(columns.is_known_name(cell, request) for cell in cells)
    # Prose has commas too, but no column of figures.
    rows = [row for row in delimited.read_all(head[: 2**15], separator) if len(row) > 1]
    has_figures = len(rows) > 5 and any(
        sum(map(columns.is_figure, column)) > 0.9 * len(rows) for column in zip_longest(*rows, fillvalue="")
    )
    return "csv" if has_header or has_figures or request.options["text_column"] else "text"


def _read_workbook(opened: Opened, request: Request, notes: Notes) -> Iterator[Chunk]:
    """The largest sheet that has the wanted columns, and every other one that has the same."""
    faults: list[ChengciError] = []
    chosen: dict[str, Iterator[pl.DataFrame]] = {}
    sheets, columns_read = tables.read_sheets(opened.whole(), opened.name), None
    for name in sorted(sheets, key=lambda name: -sheets[name].estimated_size()):
        trial = Notes()
        try:
            next(tables.from_rows(sheets[name].iter_slices(columns.SAMPLE_ROWS * 8), " ", name, request, trial), None)
        except ChengciError as error:
            faults.append(error)
            continue
        columns_read = columns_read or trial.choices.keys()
        if trial.choices.keys() == columns_read:
            chosen[name] = tables.from_rows(
                sheets[name].iter_slices(columns.SAMPLE_ROWS * 8), " ", name, request, notes
            )
        else:
            faults.append(Unreadable(f"{name} has other columns than the largest sheet"))
    if not chosen:
        raise faults[0] if faults else Unreadable(f"{opened.name} is empty")
    notes.skipped += map(str, faults)
    for name in filter(chosen.__contains__, sheets):
        yield from _chunks(name, chosen[name])


def _wrap_width(head: str, request: Request) -> int | None:
    unwrap = request.options["unwrap"]
    return None if unwrap is False else prose.wrap_width(head, forced=bool(unwrap))


def _prose(name: str, blocks: Iterator[str], request: Request, notes: Notes) -> Iterator[Chunk]:
    if request.needs_table:
        raise Unreadable(f"{name} is not a table, so it has no time or group column")
    head = next(blocks, "")
    blocks = chain([head], blocks)
    if width := _wrap_width(head, request):
        notes.chose(name, "rejoined hard-wrapped lines (--no-unwrap keeps them)")
        blocks = prose.unwrap(blocks, width)
    return _chunks(name, prose.cut_blocks(blocks))


def _chunks(name: str, contents: Iterable[str | pl.DataFrame]) -> Iterator[Chunk]:
    date_order = None
    for content in contents:
        if isinstance(content, str):
            yield Chunk(name, content)
            continue
        if "time" in content.columns:
            date_order = date_order or dates.evident_order(content["time"])
        # Rows may be whole articles, so frames too are cut by their characters.
        block = content["text"].str.len_bytes().cast(pl.Int64).fill_null(0).cum_sum() // (3 * prose.BLOCK)
        for start, stop in pairwise(accumulate(block.unique_counts(), initial=0)):
            yield Chunk(name, content[start:stop], date_order)
