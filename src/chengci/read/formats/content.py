"""What a format gives: prose, or a table in one of three shapes."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any, TypeAlias, TypeVar

import polars as pl

T = TypeVar("T")
Rows: TypeAlias = list[list[str]]
Record: TypeAlias = dict[str, Any]
ROWS_AT_ONCE = 2**15


@dataclass(frozen=True)
class Prose:
    blocks: Iterable[str]
    is_markdown: bool = False


@dataclass(frozen=True)
class Grid:
    """Cells that may have a title, a header, both or neither. A frame is a faster form of rows."""

    batches: Iterable[Rows | pl.DataFrame]
    separator: str = " "
    #: Only its start showed it to be a table, so prose may follow.
    is_guess: bool = False
    #: Gives a whole column with the value of each merged cell in all its rows.
    unmerged: Callable[[int], pl.Series] | None = None

    def rows(self) -> Rows:
        return [row for batch in self.batches for row in as_rows(batch)]


@dataclass(frozen=True)
class Workbook:
    """Each sheet under a name for messages. A sheet can be read twice."""

    sheets: dict[str, Grid]


@dataclass(frozen=True)
class Records:
    """Rows with their own keys. A log has `text` and, where it knows them, `time`, `author` and `offset`."""

    batches: Iterable[list[Record]]


@dataclass(frozen=True)
class Frames:
    batches: Iterable[pl.DataFrame]


Content: TypeAlias = Prose | Grid | Workbook | Records | Frames


def as_rows(batch: Any) -> list[Any]:
    return [list(row) for row in batch.rows()] if isinstance(batch, pl.DataFrame) else batch


def gathered(items: Iterable[T], size_of: Callable[[T], int], enough: int) -> Iterator[list[T]]:
    """Lists that each reach a size. Every batch has a fixed cost, which small items share."""
    group: list[T] = []
    size = 0
    for item in items:
        group.append(item)
        size += size_of(item)
        if size >= enough:
            yield group
            group, size = [], 0
    if group:
        yield group


def batched(rows: Iterable[T]) -> Iterator[list[T]]:
    rows = iter(rows)
    while batch := list(islice(rows, ROWS_AT_ONCE)):
        yield batch
