"""Merge lexicons for an export, under the user's lists."""

from collections.abc import Sequence

import polars as pl

from chengci.encode.units import keys
from chengci.lexicon import selection
from chengci.lexicon.lexicon import Lexicon
from chengci.lexicon.merging import merged
from chengci.options.thresholds import ListOptions
from chengci.read import in_general_dictionary


def merged_entries(lexicons: Sequence[Lexicon], options: ListOptions) -> pl.DataFrame:
    """The lists add to those that each lexicon was made with: they bring back nothing that it left out."""
    lists = selection.read_lists(options)
    entries = merged([lexicon.dictionary_entries() for lexicon in lexicons])

    def is_among(words: pl.Series) -> pl.Series:
        return keys(entries["word"]).is_in(keys(words).implode())

    if "include" in lists:
        entries = merged([entries, lists["include"].to_frame().with_columns(is_included=True)])
    if options.new:
        entries = entries.filter(~in_general_dictionary(entries["word"]) | pl.col("is_included"))
    if "known" in lists:
        entries = entries.filter(~is_among(lists["known"]) | pl.col("is_included"))
    if "exclude" in lists:
        entries = entries.filter(~is_among(lists["exclude"]))
    return entries
