"""The input as it is written, a batch of lines at a time, for whatever quotes it or says where something stands."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import groupby
from typing import TypeVar

import numpy as np
import polars as pl

from chengci.contrast.chapters import in_chapters
from chengci.contrast.posts import Block, Posts
from chengci.lexicon.job import Job
from chengci.read import Chunk, Notes, Request, Source, map_chunks, quotations
from chengci.run.kernel import Array
from chengci.run.store import Shared, Store
from chengci.text.chapters import find_chapters
from chengci.text.characters import NEW_LINE, to_points
from chengci.text.headings import heading_lines
from chengci.text.script import fold_script
from chengci.text.wrapping import hide_wrapping, stripped_lines

R = TypeVar("R")


@dataclass(frozen=True)
class Lines:
    #: source, line and any labels, for each line or post that is not empty. A `row` counts them in this batch,
    #: and `stop` is where the next one starts in the text.
    rows: pl.DataFrame
    #: All of them as written, and with the same positions but without wraps and in one script.
    text: str
    searched: str

    def rows_at(self, positions: Array) -> Array:
        return np.searchsorted(self.rows["stop"], positions, "right")

    def located(self, positions: Array) -> pl.DataFrame:
        return self.rows.drop("stop", "is_prose")[self.rows_at(positions)]


class Scan:
    """Passes over the input. After one, it knows the chapter of each row.

    If it `is_repeated`, the first pass leaves its batches in the spill folder, which is quicker than reading again.
    """

    def __init__(self, job: Job, sources: Iterable[Source], request: Request, notes: Notes, is_repeated: bool) -> None:
        self._job, self._sources, self._request, self._notes = job, sources, request, notes
        self._store = Store(job.runner.store.folder, 0) if is_repeated else None
        self._kept: list[tuple[Shared[Lines], int, int]] = []
        self._headings: list[pl.DataFrame] = []

    def map(self, function: Callable[[Lines], R], label: str) -> Iterator[tuple[R, int, int]]:
        """Each result, with the numbers of rows and of characters before its batch."""
        if self._kept:
            results = self._job.runner.map(partial(_apply_again, function=function), self._kept, label)
            yield from ((result, rows, size) for result, (_, rows, size) in zip(results, self._kept, strict=True))
            return
        apply, rows, size = partial(_apply, function=function, request=self._request, store=self._store), 0, 0
        batches = map_chunks(apply, self._sources, self._request, self._job.runner, self._notes, label)
        for result, headings, (own_rows, own_size), notes, kept in batches:
            self._kept += [(kept, rows, size)] if kept else []
            self._notes.add(notes)
            self._headings.append(headings.with_columns(pl.col("row") + rows))
            yield result, rows, size
            rows, size = rows + own_rows, size + own_size

    def with_chapters(self, table: pl.DataFrame) -> pl.DataFrame:
        """A table in order of `row` gets `chapter` and `title`, if the input is a book."""
        chapters = find_chapters(pl.concat(self._headings), self._request.heading, unasked=True)
        return in_chapters(table, chapters).rename({"number": "chapter"}) if chapters.height else table


class PostScan:
    """The same over posts that have been read already. They have no line numbers and no chapters."""

    def __init__(self, posts: Posts) -> None:
        self._posts = posts

    def map(self, function: Callable[[Lines], R], label: str) -> Iterator[tuple[R, int, int]]:
        size, blocks = 0, self._posts.blocks
        results = self._posts.runner.map(partial(_apply_to_block, function=function), blocks, label)
        for block, (result, own) in zip(blocks, results, strict=True):
            yield result, block.rows.start, size
            size += own


def _apply_to_block(block: Block, function: Callable[[Lines], R]) -> tuple[R, int]:
    text = block.text()
    stops = np.flatnonzero(to_points(text) == NEW_LINE) + 1
    rows = pl.DataFrame({"source": "", "line": 0, "row": np.arange(len(stops)), "stop": stops, "is_prose": False})
    return function(Lines(rows, text, text)), len(text)


def _apply_again(kept: tuple[Shared[Lines], int, int], function: Callable[[Lines], R]) -> R:
    return function(kept[0].get())


def _apply(
    chunks: list[Chunk], function: Callable[[Lines], R], request: Request, store: Store | None
) -> tuple[R, pl.DataFrame, tuple[int, int], Notes, Shared[Lines] | None]:
    notes = Notes()
    rows = quotations(chunks, request, notes).with_columns(pl.col("line").cast(pl.Int64), pl.col("text").fill_null(""))
    is_prose = pl.col("source").is_in([chunk.name for chunk in chunks if not chunk.is_table])
    lists = {chunk.name for chunk in chunks if not chunk.may_be_wrapped}
    rows = rows.filter(pl.col("text").str.strip_chars() != "").with_columns(
        row=pl.int_range(pl.len()), is_prose=is_prose
    )
    text, searched = [], []
    for (source, of_prose), lines in groupby(rows.select("source", "is_prose", "text").rows(), lambda row: row[:2]):
        text.append(own := "".join(f"{line}\n" for _, _, line in lines))
        if of_prose and source not in lists:
            own = hide_wrapping(own, stripped_lines(own), request.options.unwrap, request.heading)
        searched.append(own)
    prose = rows.filter("is_prose").select("row", "source", pl.col("text").str.strip_chars())
    whole, plain = "".join(text), fold_script("".join(searched), request.options.script)
    stop = (pl.col("text").str.len_chars().cast(pl.Int64) + 1).cum_sum()
    batch = Lines(rows.with_columns(stop=stop).drop("text"), whole, whole if plain == whole else plain)
    kept = store.share(batch) if store else None
    return function(batch), heading_lines(prose, request.heading), (rows.height, len(batch.text)), notes, kept
