"""Discoveries become the rows of a result, each with an example."""

from itertools import pairwise

import numpy as np
import polars as pl

from chengci.contrast.posts import Posts
from chengci.contrast.strings import Finder
from chengci.run.kernel import Array

#: Characters of an example on each side of its word.
EXAMPLE_MARGIN = 24


def best_rows(found: pl.DataFrame, words: pl.Series, top: int | None) -> pl.DataFrame:
    """With their `word`: slices in order, and in each the words that stand out most first."""
    rows = found.with_columns(word=words.gather(found["row"])).sort("slice", -pl.col("score").abs(), "word")
    return rows.filter(pl.int_range(pl.len()).over("slice") < top) if top else rows


def examples(words: pl.Series, numbers: Array, posts: Posts, finder: Finder, margin: int = EXAMPLE_MARGIN) -> pl.Series:
    """For each word, the text around its first occurrence in the post of that number."""
    wanted = pl.DataFrame({"post": numbers.astype(np.int64), "name": finder.indices(words)}).with_row_index("order")
    parts = [pl.DataFrame(schema={"order": pl.UInt32, "example": pl.String})]
    for chosen, text in posts.excerpts(np.unique(numbers)):
        matches = finder.find(text)
        spans = pl.DataFrame({"post": chosen[matches.line].astype(np.int64), **matches._asdict()})
        spans = spans.unique(["post", "name"], keep="first").join(wanted, ["post", "name"])
        quoted = around(text, spans["start"].to_numpy(), spans["stop"].to_numpy(), margin)
        example = quoted.select(pl.concat_str(pl.all()).str.replace_all(r"\s+", " ")).to_series()
        parts.append(spans.select("order", example=example))
    return wanted.join(pl.concat(parts), "order", "left", maintain_order="left")["example"]


def around(text: str, starts: Array, stops: Array, margin: int) -> pl.DataFrame:
    """left, word and right: what stands before each span on its line, the span, and what follows."""
    margin = min(margin, len(text))
    edges = [each.tolist() for each in ((starts - margin).clip(0), starts, stops, stops + margin)]
    left, word, right = (
        pl.Series([text[start:stop] for start, stop in zip(*pair, strict=True)], dtype=pl.String)
        for pair in pairwise(edges)
    )
    left, right = left.str.split("\n").list.last(), right.str.split("\n").list.first()
    return pl.DataFrame({"left": left.str.strip_chars_start(), "word": word, "right": right.str.strip_chars_end()})
