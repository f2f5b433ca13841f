"""Discoveries become the rows of a result, each with an example."""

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
        quoted = [
            " ".join("".join(around(text, start, stop, margin)).split())
            for start, stop in spans.select("start", "stop").rows()
        ]
        parts.append(spans.select("order", example=pl.Series(quoted, dtype=pl.String)))
    return wanted.join(pl.concat(parts), "order", "left", maintain_order="left")["example"]


def around(text: str, start: int, stop: int, margin: int) -> tuple[str, str, str]:
    """What stands before a span on its line, the span, and what follows."""
    left, right = text[max(0, start - margin) : start], text[stop : stop + margin]
    return left.rpartition("\n")[2].lstrip(), text[start:stop], right.partition("\n")[0].rstrip()
