"""Merge lexicons for an export, under the user's lists."""

from collections.abc import Sequence

import polars as pl

from chengci.encode.units import keys
from chengci.lexicon.lexicon import Lexicon
from chengci.lexicon.merging import merged
from chengci.lexicon.selection import listed_words
from chengci.options.thresholds import ListOptions


def merged_entries(lexicons: Sequence[Lexicon], options: ListOptions) -> pl.DataFrame:
    """The lists add to those that each lexicon was made with. Only `include` brings back what one left out."""
    tables = [_unknown_entries(lexicon, options) for lexicon in lexicons]
    scripts = {lexicon.options.get("script") for lexicon in lexicons} - {None}
    script = scripts.pop() if len(scripts) == 1 else None
    included, excluded = listed_words(options.include, script), listed_words(options.exclude, script)
    entries = merged([*tables, included.to_frame().with_columns(is_included=True)])
    return entries.filter(~keys(entries["word"]).is_in(keys(excluded).implode()))


def _unknown_entries(lexicon: Lexicon, options: ListOptions) -> pl.DataFrame:
    entries = lexicon.dictionary_entries()
    if not options.new and not options.known:
        return entries
    unknown = lexicon.filter(new=options.new, known=options.known).dictionary_entries()
    return unknown.filter(pl.col("word").is_in(entries["word"].implode()))
