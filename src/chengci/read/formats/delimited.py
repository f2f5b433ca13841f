"""CSV and its kin, as lists of cells."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain

import polars as pl

SEPARATORS = "\t,;|，；"
#: A single column still has its quotes, so it is parsed with a separator that text never has.
_NO_SEPARATOR = "\x1f"
_SNIFFED_LINES = 200
_WIDEST_FRAME = 100
#: A quote that is still open after this many characters was never meant as one.
_LONGEST_CELL = 2**24

Rows = list[list[str]]


def sniff(sample: str) -> str | None:
    """The separator that gives the most rows of one width, or None for a single column."""
    if declared := re.match(r'"?sep=(.)"?\n', sample):
        return declared[1]
    lines = _lines(sample.lstrip("\n")[: 2**17])[:_SNIFFED_LINES]

    def evenness(separator: str) -> float:
        widths = [len(row) for row in _parse(lines, separator, is_last=True)[0] if any(row)]
        width, rows = max(Counter(widths).items(), key=lambda pair: (pair[1], pair[0]), default=(1, 0))
        # Chinese commas are punctuation unless nearly every row agrees, a header included.
        enough = 0.5 if separator.isascii() else 0.95
        return rows / len(widths) if width > 1 and rows > enough * len(widths) else 0

    best = max(SEPARATORS, key=lambda separator: round(evenness(separator), 1))
    return best if evenness(best) else None


def read_all(text: str, separator: str | None) -> Rows:
    return _parse(_lines(text), separator or _NO_SEPARATOR, is_last=True)[0]


def read_rows(blocks: Iterable[str], separator: str | None) -> Iterator[Rows | pl.DataFrame]:
    """Once the table's width is known, stretches of regular rows come as frames, which polars parses far faster."""
    separator = separator or _NO_SEPARATOR
    pending: list[str] = []
    waiting = parsed_at = width = 0
    for block in chain(blocks, [""]):
        pending.append(block)
        waiting += len(block)
        # An unfinished row is parsed again only when it has doubled, which keeps the time linear.
        if block and waiting < 2 * parsed_at:
            continue
        text = "".join(pending)
        if 1 < width <= _WIDEST_FRAME and separator.isascii():
            frame, text = _regular_start(text, separator, width)
            yield frame
        lines = _lines(text)
        unfinished = [lines.pop()] if block and lines and not lines[-1].endswith("\n") else []
        rows, used = _parse(lines, separator, is_last=not block)
        pending = lines[used:] + unfinished
        waiting = parsed_at = sum(map(len, pending))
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


def _lines(text: str) -> list[str]:
    return re.findall(r"[^\n]*\n|[^\n]+", text)


def _parse(lines: list[str], separator: str, is_last: bool) -> tuple[Rows, int]:
    """The rows, and how many lines they took.

    A row whose quotes do not pair up is taken as typed, so that it cannot swallow the rows after it.
    """
    csv.field_size_limit(max(csv.field_size_limit(), _LONGEST_CELL))
    rows: Rows = []
    used = 0
    while used < len(lines):
        remaining = map(lines.__getitem__, range(used, len(lines)))
        reader = csv.reader(remaining, delimiter=separator, strict=True, skipinitialspace=True)
        taken = 0
        try:
            for row in reader:
                rows.append(row)
                taken = reader.line_num
        except csv.Error:
            if used + reader.line_num == len(lines) and not is_last:
                return rows, used + taken
            rows.append(lines[used + taken].rstrip("\n").split(separator))
            taken += 1
        used += taken
    return rows, used
