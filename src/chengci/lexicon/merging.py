"""Several lexicons side by side: their sum, and their differences. Words are compared without regard to letter case."""

from collections.abc import Sequence

import polars as pl

from chengci.encode.units import keys, plain_spellings
from chengci.lexicon.contents import Contents
from chengci.lexicon.pool import listed_words
from chengci.options.thresholds import ListOptions

_FIGURES = {"type": pl.String, "count": pl.Int64, "uses": pl.Int64, "confidence": pl.Float64, "is_included": pl.Boolean}


def merged_entries(lexicons: Sequence[Contents], options: ListOptions) -> pl.DataFrame:
    """The lists add to those that each lexicon was made with. Only `include` brings back what one left out."""
    if options.review is not None:
        lexicons = [lexicon.filtered({"review": options.review}) for lexicon in lexicons]
    tables = [_unknown_entries(lexicon, options) for lexicon in lexicons]
    scripts = {lexicon.main.options.get("script") for lexicon in lexicons} - {None}
    script = scripts.pop() if len(scripts) == 1 else None
    included, excluded = listed_words(options.include, script), listed_words(options.exclude, script)
    entries = merged([*tables, included.to_frame().with_columns(is_included=True)])
    return entries.filter(~keys(entries["word"]).is_in(keys(excluded).implode()))


def _unknown_entries(lexicon: Contents, options: ListOptions) -> pl.DataFrame:
    entries = lexicon.dictionary_entries()
    if not options.new and not options.known:
        return entries
    unknown = lexicon.filtered({"new": options.new, "known": options.known}).dictionary_entries()
    return unknown.filter(pl.col("word").is_in(entries["word"].implode()))


def merged(tables: Sequence[pl.DataFrame]) -> pl.DataFrame:
    """Counts add up, and the best confidence stands. Spelling and type are those of the most frequent row."""
    frequency = pl.coalesce("uses", "count")
    rows = pl.concat(map(_keyed, tables)).with_columns(uses=frequency)
    if rows["key"].is_unique().all():
        return rows.drop("key")
    commonest = pl.col("word", "type").sort_by(frequency.fill_null(0), descending=True, maintain_order=True)
    summed = rows.group_by("key", maintain_order=True).agg(
        commonest.drop_nulls().first(),
        pl.col("count", "uses").sum().replace(0, None),
        # A row without a confidence is one that the user wrote.
        confidence=pl.when(~pl.col("confidence").has_nulls()).then(pl.col("confidence").max()),
        is_included=pl.col("is_included").any(),
    )
    return summed.drop("key")


def differences(old: pl.DataFrame, new: pl.DataFrame) -> pl.DataFrame:
    """The added words in the order of `new`, the dropped ones in that of `old`, then the most changed first."""
    before, after = (
        _keyed(table).unique("key", keep="first", maintain_order=True).select("key", "word", "count", "type")
        for table in (old, new)
    )
    before, after = (
        table.rename({name: f"{side}_{name}" for name in ("word", "count", "type")}).with_row_index(f"{side}_row")
        for table, side in ((before, "old"), (after, "new"))
    )
    old_count, new_count = pl.col("old_count"), pl.col("new_count")
    has_new_type = (pl.col("old_type") != pl.col("new_type")).fill_null(False)
    # The root of a count varies about equally by chance, whatever its size.
    shift = ((new_count / new_count.sum()).sqrt() - (old_count / old_count.sum()).sqrt()).abs()
    both = before.join(after, "key", how="full").with_columns(word=pl.coalesce("new_word", "old_word"), shift=shift)
    changes = {
        "added": both.filter(pl.col("old_row").is_null()).sort("new_row"),
        "dropped": both.filter(pl.col("new_row").is_null()).sort("old_row"),
        "changed": both.filter(has_new_type | (old_count != new_count)).sort(-pl.col("shift"), "word"),
    }
    types = ["old_type", "new_type"] if "type" in old.columns or "type" in new.columns else []
    table = pl.concat(rows.with_columns(change=pl.lit(change)) for change, rows in changes.items())
    return table.select("word", "change", "old_count", "new_count", *types)


def _keyed(table: pl.DataFrame) -> pl.DataFrame:
    """With a `key` to compare by, and all the figures, null where the table lacks them."""
    figures = (
        (pl.col(name) if name in table.columns else pl.lit(None)).cast(kind).alias(name)
        for name, kind in _FIGURES.items()
    )
    key = keys(pl.Series(plain_spellings(table["word"].to_list()), dtype=pl.String))
    return table.select("word", *figures, key=key).with_columns(pl.col("is_included").fill_null(False))
