"""CSV and its kin, as lists of cells."""

import importlib.util
import io
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from typing import Any

import polars as pl

from chengci.read.formats.content import Grid, Rows
from chengci.read.sources.decoding import is_whole
from chengci.read.sources.streams import Stream
from chengci.read.tables.header import is_figure
from chengci.read.tables.names import is_text_name

SEPARATORS = "\t,;|，；"
#: A single column still has its quotes, so it is parsed with a separator that text never has.
_NO_SEPARATOR = "\x1f"
_SNIFFED_ROWS = 200
_WIDEST_FRAME = 100
#: Characters that may stand outside the cells of a small table.
_TITLES_AND_NOTES = 100
#: A quote that is still open after this many characters was never meant as one.
_LONGEST_CELL = 2**24


def _private_csv() -> Any:
    """The csv module's limit on a cell is global, so it is raised in a copy of the module that is ours alone."""
    spec: Any = importlib.util.find_spec("_csv")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    module.field_size_limit(_LONGEST_CELL)
    return module


_csv = _private_csv()


def recognises(stream: Stream) -> bool:
    """A file whose name does not say so is a table only if it is one throughout."""
    start, is_wanted = stream.start, stream.reader.wants_table
    top = "".join(start[:4096].split("\n", 10)[:10])
    separator = sniff(start) if is_wanted or any(each in top for each in "\t,;|") else None
    if separator is None or (is_wanted and separator.isascii()):
        return separator is not None
    end = start.rfind("\n")
    is_cut = not is_whole(start) and 2 * end > len(start)
    rows = list(filter(any, read_all(start[:end] if is_cut else start, separator)))
    if sum(len(row[0]) for row in rows if len(row) == 1) > _TITLES_AND_NOTES + len(start) / 50:
        return False
    if any(is_text_name(cell) for row in rows[:10] if len(row) > 1 for cell in row):
        return True
    # A table of contents has a column of figures too, so a .txt must not have one line of anything else.
    is_prose = stream.suffix in (".txt", ".text") and not is_wanted
    if len(rows) < 6 or (is_prose and any(not (row[0] and row[1:]) for row in rows)):
        return False
    return any(_are_labels(column, separator) for column in zip_longest(*rows[:_SNIFFED_ROWS], fillvalue=""))


def _are_labels(cells: Sequence[str], separator: str) -> bool:
    """Prose has commas and tabs too, but no column of figures, or of a few short values between tabs."""
    few = separator == "\t" and 3 * len(set(cells)) <= len(cells) and all(0 < len(cell) < 20 for cell in cells)
    return few or sum(map(is_figure, cells)) > 0.9 * len(cells)


def read(stream: Stream) -> Grid:
    separator = sniff(stream.start)
    is_guess = stream.suffix not in (".csv", ".tsv", ".tab", ".xls", ".xlsx")
    return Grid(_read_rows(stream, separator or _NO_SEPARATOR), separator or ",", is_guess)


def sniff(sample: str) -> str | None:
    """The separator that gives the most rows of one width, or None for a single column.

    CleverCSV took the Chinese comma for the separator in a fifth of our samples, at 40 times the cost. csv.Sniffer
    judges by the counts of characters in a line, which a title, or line breaks in cells, can mislead.
    """
    if declared := re.match(r'"?sep=(.)"?\n', sample):
        return declared[1]
    sample = sample.lstrip("\n")

    def evenness(separator: str) -> float:
        if separator not in sample[: 2**16]:
            return 0
        first = list(filter(any, _first_rows(sample, separator)))
        widths = list(map(len, first))
        named = [at for at, row in enumerate(first[:10]) if any(map(is_text_name, row))]
        if named == [0] and (separator.isascii() or widths[0] == 1):
            widths = [min(width, widths[0]) for width in widths]  # The text may have separators with no quotes.
        elif not separator.isascii() and first and first[0][-1].endswith("。") and not any(map(is_figure, first[0])):
            return 0  # Verse has a comma in each line.
        width, rows = max(Counter(widths).items(), key=lambda pair: (pair[1], pair[0]), default=(1, 0))
        # Chinese commas are punctuation unless nearly every row agrees, a header included.
        enough = 0.5 if separator.isascii() else 0.95
        return round(rows / len(widths), 1) if width > 1 and rows > enough * len(widths) else 0

    scores = {separator: evenness(separator) for separator in SEPARATORS}
    best = max(scores, key=scores.__getitem__)
    return best if scores[best] else None


def _first_rows(sample: str, separator: str) -> Rows:
    """One cell may have thousands of lines, so the sample grows until it has rows enough."""
    size = 2**14
    while True:
        rows, _ = _parse(sample[:size], separator, is_last=size >= len(sample) and is_whole(sample))
        if len(rows) >= _SNIFFED_ROWS or size >= len(sample):
            return rows[:_SNIFFED_ROWS]
        size *= 4


def read_all(text: str, separator: str | None) -> Rows:
    return _parse(text, separator or _NO_SEPARATOR, is_last=True)[0]


def _read_rows(stream: Stream, separator: str) -> Iterator[Rows | pl.DataFrame]:
    """Once the table's width is known, stretches of regular rows come as frames, which polars parses far faster."""
    text, width = "", 0
    # An unfinished row is parsed again only when it has doubled, which keeps the time linear.
    while text := text + (block := stream.text.read(at_least=len(text), whole_lines=True)):
        if 1 < width <= _WIDEST_FRAME and separator.isascii():
            frame, text = _regular_start(text, separator, width)
            yield frame
        rows, text = _parse(text, separator, is_last=not block)
        width = width or (len(rows[len(rows) // 2]) if rows else 0)
        yield rows


def _regular_start(text: str, separator: str, width: int) -> tuple[pl.DataFrame, str]:
    """The leading rows that are quoted by the book and have exactly `width` cells, and the text after them."""
    between = f"\\x{ord(separator):02x}"
    cell = f'(?:"(?:[^"]|"")*"|[^"\\n{between}]*)'
    whole = pl.Series([text])
    rest = whole.str.replace(f"^(?:{cell}(?:{between}{cell}){{{width - 1}}}\\n)*", "").item()
    data = whole.cast(pl.Binary).item()
    schema = dict.fromkeys(map(str, range(width)), pl.String)
    # A header of our own also stops polars from taking the first bytes for the mark of a compressed file.
    regular = f"{separator.join(schema)}\n".encode() + data[: len(data) - len(rest.encode())]
    return pl.read_csv(regular, separator=separator, schema=schema).fill_null(""), rest


def _parse(text: str, separator: str, is_last: bool) -> tuple[Rows, str]:
    """The rows, and the text of one that is unfinished.

    A row whose quotes do not pair up is taken as typed, so that it cannot swallow the rows after it.
    """
    lines = io.StringIO(text).readlines()
    rows: Rows = []
    used = 0
    while used < len(lines):
        remaining = map(lines.__getitem__, range(used, len(lines)))
        reader = _csv.reader(remaining, delimiter=separator, strict=True, skipinitialspace=True)
        taken = 0
        try:
            for row in reader:
                rows.append(row)
                taken = reader.line_num
        except _csv.Error:
            if used + reader.line_num == len(lines) and not is_last:
                return rows, "".join(lines[used + taken :])
            rows.append(lines[used + taken].rstrip("\n").split(separator))
            taken += 1
        used += taken
    return rows, ""
