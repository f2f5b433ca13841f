"""A table becomes frames of posts: `line`, `text`, and whichever of `time`, `author` and the groups were asked for."""

from collections.abc import Iterator

import polars as pl

from chengci.errors import ChengciError
from chengci.read.formats.content import Frames, Grid, Records, Workbook
from chengci.read.notes import Notes, Unreadable
from chengci.read.request import Request, group_column
from chengci.read.tables.columns import Choice, choose, written
from chengci.read.tables.shapes import LINE, Columns, tabulate
from chengci.read.tables.time_columns import DAY_ZERO


def read_posts(content: Grid | Records | Frames, name: str, request: Request, notes: Notes) -> Iterator[pl.DataFrame]:
    table = tabulate(content, name, request.named_columns, notes)
    choice = choose(table.heading, request)
    notes.chose(name, choice.describe(table.heading.names))
    return (_posts(columns, choice) for columns in table.read(choice))


def choose_sheets(book: Workbook, name: str, request: Request, notes: Notes) -> dict[str, Grid]:
    """The largest sheet that has the wanted columns, and every other one that has the same, in the book's order."""
    faults: list[ChengciError] = []
    choices: dict[str, str] = {}
    for sheet in sorted(book.sheets, key=lambda sheet: -sum(map(len, book.sheets[sheet].batches))):
        try:
            heading = tabulate(book.sheets[sheet], sheet, request.named_columns, notes).heading
            choice = choose(heading, request).describe(heading.names)
            if not any(map(any, heading.sample)):
                raise Unreadable(f"{sheet} is empty")
            if choices and choice not in choices.values():
                raise Unreadable(f"{sheet} has other columns than the largest sheet")
            choices[sheet] = choice
        except ChengciError as error:
            faults.append(error)
    if not choices:
        raise faults[0] if faults else Unreadable(f"{name} is empty")
    notes.skipped += map(str, faults)
    return {sheet: grid for sheet, grid in book.sheets.items() if sheet in choices}


def _posts(columns: Columns, choice: Choice) -> pl.DataFrame:
    posts = {"line": columns[LINE], "text": _joined([columns[index] for index in choice.text])}
    if choice.date:
        posts["time"] = pl.Series([choice.date] * len(columns[LINE]), dtype=pl.String)
    if choice.time is not None:
        posts["time"] = columns[choice.time]
    if choice.clock is not None:
        clock = columns[choice.clock].fill_null("").str.replace(DAY_ZERO, "")
        posts["time"] = posts["time"].str.strip_suffix(" 00:00:00") + " " + clock
    if choice.author is not None:
        posts["author"] = columns[choice.author]
    posts |= {group_column(at): columns[index] for at, index in enumerate(choice.by) if index is not None}
    frame = pl.DataFrame(posts)
    return frame if choice.kind is None else frame.filter(written(columns[choice.kind]))


def _joined(parts: list[pl.Series]) -> pl.Series:
    """The parts of a post go on lines of their own. A title that its text repeats is left out."""
    text, *earlier = (part.fill_null("") if part.has_nulls() else part for part in reversed(parts))
    for part in earlier:
        both = pl.DataFrame({"part": part, "text": text})
        first, rest = pl.col("part"), pl.col("text")
        text = both.select(
            pl.when(rest.str.contains(first, literal=True))
            .then(rest)
            .when(first.str.starts_with(rest))
            .then(first)
            .otherwise(first + "\n" + rest)
        ).to_series()
    return text
