"""CSV and its kin, as lists of cells."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain

SEPARATORS = "\t,;|，；"
_SNIFFED_LINES = 200
#: A quote that is still open after this many characters was never meant as one.
_LONGEST_CELL = 2**24

Rows = list[list[str]]


def sniff(sample: str) -> str | None:
    """The separator that gives the most rows of one width, or None for a single column."""
    if declared := re.match(r'"?sep=(.)"?\n', sample):
        return declared[1]
    lines = _lines(sample[: 2**17])[:_SNIFFED_LINES]

    def evenness(separator: str) -> float:
        widths = [len(row) for row in _parse(lines, separator, is_last=True)[0] if any(row)]
        width, rows = max(Counter(widths).items(), key=lambda pair: (pair[1], pair[0]), default=(1, 0))
        # Chinese commas are punctuation unless nearly every row agrees, a header included.
        enough = 0.5 if separator.isascii() else 0.95
        return rows / len(widths) if width > 1 and rows > enough * len(widths) else 0

    best = max(SEPARATORS, key=lambda separator: round(evenness(separator), 1))
    return best if evenness(best) else None


def read_rows(blocks: Iterable[str], separator: str | None) -> Iterator[Rows]:
    csv.field_size_limit(max(csv.field_size_limit(), _LONGEST_CELL))
    pending: list[str] = []
    waiting = parsed_at = 0
    for block in chain(blocks, [""]):
        pending.append(block)
        waiting += len(block)
        # An unfinished row is parsed again only when it has doubled, which keeps the time linear.
        if waiting >= 2 * parsed_at or not block:
            lines = _lines("".join(pending))
            unfinished = [lines.pop()] if block and not lines[-1].endswith("\n") else []
            # A single column still has its quotes, so it is parsed with a separator that text never has.
            rows, used = _parse(lines, separator or "\x1f", is_last=not block)
            pending = lines[used:] + unfinished
            waiting = parsed_at = sum(map(len, pending))
            yield rows


def _lines(text: str) -> list[str]:
    return re.findall(r"[^\n]*\n|[^\n]+", text)


def _parse(lines: list[str], separator: str, is_last: bool) -> tuple[Rows, int]:
    """The rows, and how many lines they took.

    A row whose quotes do not pair up is taken as typed, so that it cannot swallow the rows after it.
    """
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
