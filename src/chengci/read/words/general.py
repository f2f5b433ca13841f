"""The general dictionary: jieba's, through rjieba."""

from functools import cache
from typing import Any

import polars as pl


@cache
def general_dictionary() -> Any:
    """The shared instance will not do, since its users add words to it."""
    import rjieba

    return rjieba.Jieba()


def in_general_dictionary(words: pl.Series) -> pl.Series:
    """Traditional spellings count as their simplified ones."""
    import opencc

    has_word = general_dictionary().has_word
    spellings = words.to_list()
    unknown = [row for row, word in enumerate(spellings) if not has_word(word)]
    for config in ("t2s", "tw2s"):
        simplified = opencc.OpenCC(config).convert("\n".join(spellings[row] for row in unknown)).split("\n")
        unknown = [row for row, word in zip(unknown, simplified, strict=False) if not has_word(word)]
    return pl.repeat(True, len(words), eager=True).scatter(pl.Series(unknown, dtype=pl.UInt32), False)
