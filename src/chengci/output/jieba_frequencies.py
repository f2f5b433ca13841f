"""Frequencies that make jieba keep our entries whole, without breaking its own.

jieba takes the cut whose words have the greatest product of frequencies, and an entry replaces its own frequency.
So raising two words can split a third that is made of them, as 刑事 and 责任 would split 刑事责任.
"""

from typing import Any

import polars as pl

#: The sum of the frequencies in jieba's own dictionary.
_TOTAL = 60_101_967
#: The entries' uses are scaled to this share of it. A small lexicon counts as having this many uses.
_SHARE, _LEAST_USES = 0.5, 20_000
#: A word that jieba has rises at most this many times. More cuts news better, but splits long terms.
_MOST_RISE = 3
#: An entry is at least this many times as likely as its best parts, so that it also wins beside other words.
_MARGIN = 2
#: An included word is as frequent as 的 and 了, so that it wins over any word that overlaps it. Many share _TOTAL.
_INCLUDED = 1_000_000


def tune(entries: pl.DataFrame, jieba: Any) -> pl.Series:
    """`entries` has word, frequency and is_included. They are added to `jieba`, which then checks them."""
    words = entries["word"].to_list()
    # For a word that it has, this is jieba's own frequency, unless that is too low to keep the word whole.
    own = pl.Series([jieba.suggest_freq(word) for word in words], dtype=pl.Int64)
    is_known = pl.Series(map(jieba.has_word, words), dtype=pl.Boolean)
    scaled = pl.col("frequency") * (_TOTAL * _SHARE) / pl.col("frequency").sum().clip(_LEAST_USES)
    included = (_TOTAL / pl.col("is_included").sum().clip(1)).clip(upper_bound=_INCLUDED) * pl.col("is_included")
    wanted = pl.when(is_known).then(scaled.clip(upper_bound=own * _MOST_RISE)).otherwise(scaled.clip(included))
    frequencies = entries.select(pl.max_horizontal(wanted.cast(pl.Int64), own)).to_series().to_list()
    # Shortest first: by the turn of each word, its parts have their final frequencies.
    for row in sorted(range(len(words)), key=lambda row: len(words[row])):
        word = words[row]
        jieba.add_word(word, 1, None)
        frequencies[row] = max(frequencies[row], _MARGIN * jieba.suggest_freq(word))
        jieba.add_word(word, frequencies[row], None)
    return pl.Series("frequency", frequencies, pl.Int64)
