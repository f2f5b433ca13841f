"""Tables of every format become frames with the columns `text`, `time` and one for each group."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import Any

import polars as pl

from chengci.errors import ChengciError
from chengci.read.formats.delimited import Rows
from chengci.read.formats.records import Record
from chengci.read.notes import Notes
from chengci.read.sources.decoding import Unreadable
from chengci.read.tables import columns
from chengci.read.tables.cells import as_strings, strings
from chengci.read.tables.columns import SAMPLE_ROWS, Choice, Request

_ROWS_AT_ONCE = 2**15


def group_column(position: int) -> str:
    return f"by{position}"


def from_rows(
    batches: Iterable[Rows | pl.DataFrame], separator: str, name: str, request: Request, notes: Notes
) -> Iterator[pl.DataFrame]:
    """A grid that may have a title, a header, both or neither."""
    sample, later = _sample(batches)
    del sample[: next((at for at, row in enumerate(sample) if "".join(row).strip()), 0)]
    if not any(cell.strip() for row in sample for cell in row):
        raise Unreadable(f"{name} is empty")
    start, header = columns.find_header(sample[:SAMPLE_ROWS], request)
    del sample[:start]
    widths = sorted(len(row) for row in sample[:SAMPLE_ROWS] if any(row))
    names = header or [str(place + 1) for place in range(widths[len(widths) // 2])]
    width = len(names)
    if header and widths and widths[0] == widths[-1] == width + 1 and all(row[-1] for row in sample[:50] if row):
        names, width = ["", *names], width + 1  # R writes no name over its row numbers.

    def column(rows: Rows, index: int) -> pl.Series:
        return strings([row[index] if index < len(row) else None for row in rows])

    choice = _choose(names, [column(sample[:SAMPLE_ROWS], index) for index in range(width)], request, name, notes)
    wanted = {*choice.used, 0, min(1, width - 1)}  # A repeated header is told by more than its text cell.
    for batch in filter(len, chain([sample], later)):
        if isinstance(batch, pl.DataFrame) and batch.width == width:
            used = {index: batch.to_series(index) for index in wanted}
        else:
            rows = as_rows(batch)
            overlong = _fold_extra_cells(rows, width, choice.text[-1], separator)
            notes.count(overlong, "row", f"of {name} had extra cells, which were read as part of the text")
            used = {index: column(rows, index) for index in wanted}
        frame = _select(used, choice)
        if header:  # Some crawlers write the header again on every run, with its byte order mark.
            spellings = ("{}", " {}", "\ufeff{}", '\ufeff"{}"')
            repeats = (used[at].is_in([each.format(names[at]) for each in spellings]) for at in wanted)
            frame = frame.filter(~pl.all_horizontal(repeats).fill_null(False))
        yield frame


def _fold_extra_cells(rows: Rows, width: int, text: int, separator: str) -> int:
    """A row with too many cells had unquoted separators in its text. Returns the number of such rows."""
    overlong = [row for row in rows if len(row) > width and any(row[width:])]
    for row in overlong:
        stop = text + 1 + len(row) - width
        row[text:stop] = [separator.join(row[text:stop])]
    return len(overlong)


def from_records(batches: Iterable[list[Record]], name: str, request: Request, notes: Notes) -> Iterator[pl.DataFrame]:
    sample, later = _sample(batches)
    if not sample:
        raise Unreadable(f"{name} is empty")

    def column(records: list[Record], keys: Iterable[str], wanted: str) -> pl.Series:
        spellings = [key for key in keys if columns.plain(key) == columns.plain(wanted)] or [wanted]
        values = [strings([record.get(key) for record in records]) for key in spellings]
        return pl.select(pl.coalesce(values)).to_series()

    keys = dict.fromkeys(chain.from_iterable(sample[:SAMPLE_ROWS]))
    names = list({columns.plain(key): key for key in keys}.values())
    choice = _choose(names, [column(sample[:SAMPLE_ROWS], keys, key) for key in names], request, name, notes)
    for records in chain([sample], later):
        keys = dict.fromkeys(chain.from_iterable(records))
        yield _select({index: column(records, keys, names[index]) for index in choice.used}, choice)


def from_frames(frames: Iterable[pl.DataFrame], name: str, request: Request, notes: Notes) -> Iterator[pl.DataFrame]:
    choice = None
    for frame in frames:
        if choice is None:
            sample = [as_strings(column) for column in frame.head(SAMPLE_ROWS)]
            choice = _choose(frame.columns, sample, request, name, notes)
        yield _select({index: as_strings(frame.to_series(index)) for index in choice.used}, choice)


def read_parquet(source: Any, name: str) -> Iterator[pl.DataFrame]:
    try:
        table = pl.scan_parquet(source, glob=False)
        rows = table.select(pl.len()).collect().item()
        for start in range(0, rows, 8 * _ROWS_AT_ONCE):
            yield from table.slice(start, 8 * _ROWS_AT_ONCE).collect().iter_slices(_ROWS_AT_ONCE)
    except (pl.exceptions.PolarsError, OSError) as error:
        raise ChengciError(f"cannot read {name} as Parquet: {str(error).splitlines()[0]}") from error


def read_sheets(data: bytes, name: str) -> dict[str, pl.DataFrame]:
    """Each visible sheet's cells, under a name for messages."""
    import fastexcel

    try:
        book = fastexcel.read_excel(data)
        sheets = [book.load_sheet(sheet, header_row=None, dtypes="string") for sheet in book.sheet_names]
        frames = {
            sheet.name: sheet.to_polars().fill_null("")
            for sheet in sheets
            if sheet.height and sheet.visible == "visible"
        }
    except fastexcel.FastExcelError as error:
        raise Unreadable(f"{name} is not a workbook that can be read: {str(error).splitlines()[0]}") from error
    return {name if len(frames) == 1 else f"{name} [{sheet}]": frame for sheet, frame in frames.items()}


def as_rows(batch: Any) -> list[Any]:
    return [list(row) for row in batch.rows()] if isinstance(batch, pl.DataFrame) else list(batch)


def _sample(batches: Iterable[Any]) -> tuple[list[Any], Iterator[Any]]:
    later, sample = iter(batches), []
    for batch in later:
        sample += as_rows(batch)
        if len(sample) >= SAMPLE_ROWS:
            break
    return sample, later


def _choose(names: Sequence[str], sample: list[pl.Series], request: Request, name: str, notes: Notes) -> Choice:
    if list(names[:3]) == ["word", "count", "cohesion"] and not request.options["text_column"]:
        raise Unreadable(f"{name} is a lexicon, not a corpus")
    choice = columns.choose(names, sample, request, name)
    notes.chose(name, choice.describe(names))
    return choice


def _select(used: dict[int, pl.Series], choice: Choice) -> pl.DataFrame:
    text, *others = (used[index].fill_null("") for index in reversed(choice.text))
    for other in others:  # A title is often the start of its post, and must not count twice.
        text = pl.select(
            pl.when(pl.lit(text).str.contains(pl.lit(other), literal=True)).then(text).otherwise(other + " " + text)
        ).to_series()
    time = {} if choice.time is None else {"time": used[choice.time]}
    if choice.clock is not None:
        time["time"] += " " + used[choice.clock].fill_null("")
    groups = {group_column(at): used[index] for at, index in enumerate(choice.by) if index is not None}
    return pl.DataFrame({"text": text, **time, **groups})
