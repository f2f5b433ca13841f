"""Discoveries become the rows of a result."""

import numpy as np
import polars as pl

from chengci.encode.characters import LINE
from chengci.encode.corpus import Corpus
from chengci.measure.occurrences import context_of


def best_rows(found: pl.DataFrame, words: pl.Series, corpus: Corpus, top: int | None) -> pl.DataFrame:
    """slice, word, the figures and an example: slices in order, and the best words first in each."""
    rows = found.with_columns(word=words.gather(found["row"])).sort(
        "slice", "score", "word", descending=[False, True, False]
    )
    if top:
        rows = rows.filter(pl.int_range(pl.len()).over("slice") < top)
    lengths = np.diff(np.flatnonzero(corpus.alphabet.encode_lines(words.to_list()) == LINE), prepend=-1) - 1
    places = rows.select("shard", "start", length=pl.Series(lengths).gather(rows["row"]))
    before, after = context_of(corpus, places, with_copies=True)
    figures = pl.exclude("slice", "word", "row", "shard", "start")
    return rows.select("slice", "word", figures, example=before + rows["word"] + after)
