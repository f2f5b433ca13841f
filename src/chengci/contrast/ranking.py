"""Significant cells become the rows of a result."""

import polars as pl

from chengci.contrast.counts import Counts
from chengci.encode.corpus import Corpus
from chengci.run.kernel import Array


def best_rows(counts: Counts, cells: Array, figures: pl.DataFrame, corpus: Corpus, top: int | None) -> pl.DataFrame:
    """slice, word, the figures, cell and example: slices in order, and the best words first in each."""
    rows = pl.DataFrame({"slice": counts.slice[cells], "word": counts.words.gather(counts.word[cells])})
    rows = rows.hstack(figures).with_columns(cell=cells).sort("slice", "score", "word", descending=[False, True, False])
    if top:
        rows = rows.filter(pl.int_range(pl.len()).over("slice") < top)
    return rows.with_columns(counts.examples(rows["cell"].to_numpy(), corpus))
