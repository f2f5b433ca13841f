"""The general dictionary: jieba's. Its words come from the file in that package, and rjieba cuts and tags by it."""

from functools import cache
from importlib.metadata import distribution
from pathlib import Path
from typing import Any

import polars as pl

from chengci.text.script import fold_scripts


def general_file() -> Path:
    """Each line has a word, its frequency and its tag. The package itself is never imported."""
    return Path(str(distribution("jieba").locate_file("jieba/dict.txt")))


@cache
def general_words() -> pl.DataFrame:
    schema = {"word": pl.String, "frequency": pl.Int64, "tag": pl.String}
    table = pl.read_csv(general_file(), has_header=False, separator=" ", quote_char=None, schema=schema)
    # One word is in it twice. Hashes find that with a fifth of the memory.
    return table.with_row_index("line").filter(pl.col("word").hash().is_last_distinct())


@cache
def general_dictionary() -> Any:
    """The shared instance will not do, since its users add words to it."""
    import rjieba

    return rjieba.Jieba()


def entries_of(words: pl.Series) -> pl.DataFrame:
    """word, frequency and tag, in simplified characters. The last two are null for a word that it lacks."""
    # Hashes are far quicker to look up than strings.
    near = general_words().filter(pl.col("word").hash().is_in(words.hash().implode())).drop("line")
    return words.to_frame("word").join(near, "word", "left", maintain_order="left")


def general_entries(words: pl.Series) -> pl.DataFrame:
    """The same in either script."""
    return entries_of(fold_scripts(words, "simplified", in_doubt=True)).with_columns(word=words)


def in_general_dictionary(words: pl.Series) -> pl.Series:
    """Traditional spellings count as their simplified ones."""
    both = entries_of(pl.concat([words, fold_scripts(words, "simplified", in_doubt=True)]))["tag"].is_not_null()
    return (both[: len(words)] | both[len(words) :]).alias(words.name)
