"""The page stays under 10 MB: each table takes a share of the room that is left, its best rows first."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from chengci.contrast.counts import Cells, Counts
from chengci.page.document import Json, size_of
from chengci.run.kernel import Array

#: The rest of the 10 MB is for the script, the style and the small parts.
BYTES = 9_700_000
_DECIMALS = 4
#: A step is written as one character, counted from this one. The longest must stop short of the surrogates.
_NO_STEP, MOST_PLACES = ord("?"), 50_000


@dataclass
class Room:
    left: int

    def fit(self, table: pl.DataFrame, share: float) -> pl.DataFrame:
        """As many of the first rows as fit into that share of what is left."""
        table = table.with_columns(pl.selectors.float().cast(pl.Float64).round(_DECIMALS).fill_nan(None))
        totals = np.append(0, row_sizes(table).cumsum())
        count = max(int(np.searchsorted(totals, share * self.left, "right")) - 1, 0)
        self.left -= int(totals[count])
        return table.head(count)

    def fit_counts(self, counts: Counts, words: pl.Series, place_of_slice: Array, share: float) -> list[list[object]]:
        """`[word, cells]` for as many of the words, in order, as fit. A slice whose place is -1 is left out.

        A cell is the step from the last place that had a count, and then its count in digits, unless that is 1.
        """
        ranks = words.to_frame("word").with_row_index("rank")
        ranked = counts.words.to_frame("word").join(ranks, on="word", how="left", maintain_order="left")
        rank_of_row = ranked["rank"].cast(pl.Int32).fill_null(-1).to_numpy()

        def placed(cells: Cells, most_rank: int) -> pl.DataFrame:
            rank, place = rank_of_row[cells.word], place_of_slice[cells.slice].astype(np.int32)
            rows = pl.DataFrame({"rank": rank, "place": place, "count": cells.count})
            return rows.filter((rank >= 0) & (rank < most_rank) & (place >= 0))

        # The matrix may be far larger than memory, so its rows are measured before any is gathered.
        lengths = pl.concat(counts.map(lambda cells: placed(cells, len(words)).group_by("rank").len())).sort("rank")
        too_many = lengths.filter(pl.col("len").cum_sum() > share * self.left)["rank"]
        most_rank = too_many[0] if len(too_many) else len(words)
        rows = pl.concat(counts.map(lambda cells: _written(placed(cells, most_rank)))).sort("rank")
        fitted = self.fit(pl.DataFrame({"word": words.gather(rows["rank"]), "cells": rows["cells"]}), share)
        return [list(row) for row in fitted.iter_rows()]


def _written(cells: pl.DataFrame) -> pl.DataFrame:
    """The cells of each rank, as one string."""
    steps = pl.Series([chr(_NO_STEP + step) for step in range(cells["place"].to_numpy().max(initial=0) + 1)])
    step = pl.col("place").diff().over("rank").fill_null(pl.col("place"))
    count = pl.when(pl.col("count") > 1).then(pl.col("count").cast(pl.String)).otherwise(pl.lit(""))
    written = cells.sort("rank", "place").select("rank", cells=pl.lit(steps).gather(step) + count)
    return written.group_by("rank").agg(pl.col("cells").str.join())


def row_sizes(table: pl.DataFrame) -> Array:
    """The bytes of each row on the page, which has no keys and spends five more on each `<`."""
    written = pl.struct(pl.all()).struct.json_encode().str
    sizes = written.len_bytes().cast(pl.Int64) + 5 * written.count_matches("<", literal=True)
    return table.select(sizes - sum(size_of(name) + 1 for name in table.columns)).to_series().to_numpy()


def by_column(table: pl.DataFrame) -> Json:
    """Truth values become 0 and 1, which are shorter."""
    return table.cast({pl.Boolean: pl.Int8}).to_dict(as_series=False)


def in_turn(*rankings: pl.Series) -> pl.Series:
    """The first word of each ranking, then the second of each, and so on, each word once.

    >>> in_turn(pl.Series(["甲", "乙", "丙"]), pl.Series(["丙", "丁"])).to_list()
    ['甲', '丙', '乙', '丁']
    """
    ranked = pl.concat(words.cast(pl.String).to_frame("word").with_row_index("rank") for words in rankings)
    return ranked.sort("rank", maintain_order=True)["word"].unique(maintain_order=True)
