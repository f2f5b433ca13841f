"""A sheet of cells, some of which may be merged."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cache

import polars as pl

from chengci.read.formats.content import ROWS_AT_ONCE, Grid, Rows, Workbook
from chengci.read.tables.cells import strings

#: The column, the first row and the last row of cells that are merged downwards.
Merge = tuple[int, int, int]
#: Cells are not spread wider than this, so that a few tags cannot make a vast grid.
_MOST_COLUMNS = 256


def workbook(name: str, sheets: dict[str, Grid]) -> Workbook:
    return Workbook({name if len(sheets) == 1 else f"{name} [{sheet}]": grid for sheet, grid in sheets.items()})


def merged_grid(cells: pl.DataFrame | Rows, merges: Callable[[], Iterable[Merge]]) -> Grid:
    """`merges` is called only if a column of labels has gaps, since finding them may take a second reading."""
    known_merges = cache(lambda: list(merges()))

    @cache
    def unmerged(column: int) -> pl.Series:
        values = (
            cells.to_series(column).to_list()
            if isinstance(cells, pl.DataFrame)
            else ["".join(row[column : column + 1]) for row in cells]
        )
        for at, first, last in known_merges():
            if at == column and 0 <= first < len(values):
                values[first : last + 1] = [values[first]] * (min(last + 1, len(values)) - first)
        return strings(values)

    return Grid([cells[at : at + ROWS_AT_ONCE] for at in range(0, len(cells), ROWS_AT_ONCE)], unmerged=unmerged)


@dataclass
class Sheet:
    """Lays out cells that come one by one, as in markup, where those under a merged cell are not written."""

    rows: Rows = field(default_factory=list)
    merges: list[Merge] = field(default_factory=list)
    #: The last row that a merged cell covers, for each column.
    _covered: dict[int, int] = field(default_factory=dict)

    def add(self, text: str, across: int = 1, down: int = 1, column: int = 0) -> None:
        number, row = len(self.rows) - 1, self.rows[-1]
        row += [""] * (min(column, _MOST_COLUMNS) - len(row))
        while self._covered.get(len(row), -1) >= number:
            row.append("")
        across = max(1, min(across, _MOST_COLUMNS - len(row)))
        if down > 1:
            self.merges.append((len(row), number, number + down - 1))
            self._covered |= dict.fromkeys(range(len(row), len(row) + across), number + down - 1)
        row += [text, *[""] * (across - 1)]

    def grid(self) -> Grid:
        return merged_grid(self.rows, lambda: self.merges)


def whole_number(attribute: str | None, default: int) -> int:
    return int(attribute) if attribute and attribute.isdecimal() and len(attribute) < 9 else default
