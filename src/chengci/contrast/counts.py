"""In how many posts of each slice each word is used."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
import polars as pl

from chengci.encode.corpus import Corpus, Shard
from chengci.measure.occurrences import context_of
from chengci.run.kernel import Array
from chengci.run.runner import Runner
from chengci.run.store import Shared
from chengci.segmentation.uses import first_uses
from chengci.segmentation.vocabulary import Lattice, Vocabulary

_LOW = 2**32 - 1
_MERGED_AT_LEAST = 2**22


@dataclass(frozen=True)
class Counts:
    """The non-zero cells, in order of word and then slice."""

    words: pl.Series
    word: Array
    slice: Array
    count: Array
    #: A use in each cell: its shard, in the high 32 bits, and its start.
    place: Array
    #: By slice: its posts, and its size in words, each counted once in a post.
    posts: Array
    size: Array

    def examples(self, cells: Array, corpus: Corpus) -> pl.Series:
        """For each cell, the text around one use of its word."""
        words = self.words.gather(self.word[cells])
        line_ends = np.flatnonzero(corpus.alphabet.encode_lines(words.to_list()) == 0)
        place = self.place[cells]
        places = pl.DataFrame(
            {"shard": place >> 32, "start": place & _LOW, "length": np.diff(line_ends, prepend=-1) - 1}
        )
        before, after = context_of(corpus, places, with_copies=True)
        return (before + words + after).str.replace_all(" +", " ").alias("example")


def count_posts(
    corpus: Corpus, runner: Runner, vocabulary: Vocabulary, is_wanted: Array, slice_of_post: pl.Series
) -> Counts:
    """`is_wanted` marks words of the vocabulary, and a post whose slice is null is left out."""
    # A copy counts once in each slice that it is in.
    is_first = pl.col("digest").is_null() | pl.struct("digest", "slice").is_first_distinct()
    posts = corpus.labels.select("digest", slice=slice_of_post)
    slices = posts.select(pl.when(is_first).then("slice").fill_null(-1).cast(pl.Int32)).to_series().to_numpy()
    slice_count = int(slices.max(initial=-1)) + 1
    numbered = [(number, shard, slices[shard.rows]) for number, shard in enumerate(corpus.shards)]
    numbered = [task for task in numbered if len(task[2])]
    task = partial(_count, shared=runner.share((vocabulary.over(corpus.alphabet), is_wanted)), slice_count=slice_count)

    size, parts, merged_rows = np.zeros(slice_count, np.int64), [], _MERGED_AT_LEAST
    for cells, part_size in runner.map(task, runner.split(numbered, 2, at_least=len(numbered) // 8), "Counting"):
        size += part_size
        parts.append(cells)
        if sum(part.height for part in parts) > 2 * merged_rows:
            parts = [_merge(parts)]
            merged_rows = max(parts[0].height, _MERGED_AT_LEAST)
    cells = _merge(parts)
    key = cells["key"].to_numpy()
    return Counts(
        vocabulary.words["word"], (key >> 32).astype(np.int32), (key & _LOW).astype(np.int32),
        cells["count"].to_numpy(), cells["place"].to_numpy(),
        np.bincount(slices[slices >= 0], minlength=slice_count), size,
    )  # fmt: skip


def _count(
    shards: Sequence[tuple[int, Shard, Array]], shared: Shared[tuple[Lattice, Array]], slice_count: int
) -> tuple[pl.DataFrame, Array]:
    lattice, is_wanted = shared.get()
    is_wanted = np.append(is_wanted, False)  # For the nodes whose row is -1.
    last_line, first_line = np.zeros(len(lattice.prefix), np.int64), 1
    size, parts = np.zeros(slice_count, np.int64), []
    for number, shard, slice_of_line in shards:
        ids = shard.load(with_copies=True)
        nodes, lengths = lattice.best_words(ids)
        starts, lines = first_uses(ids, nodes, lengths, lattice.first_unit, last_line, first_line)
        first_line += len(slice_of_line)
        slices, rows = slice_of_line[lines], lattice.row_of_node[nodes[starts]]
        size += np.bincount(slices + 1, minlength=slice_count + 1)[1:]
        kept = np.flatnonzero((slices >= 0) & is_wanted[rows])
        key, place = rows[kept].astype(np.int64) << 32 | slices[kept], np.int64(number << 32) | starts[kept]
        parts.append(pl.DataFrame({"key": key, "count": np.ones(len(kept), np.int64), "place": place}))
    return _merge(parts), size


def _merge(parts: list[pl.DataFrame]) -> pl.DataFrame:
    return pl.concat(parts).group_by("key").agg(pl.col("count").sum(), pl.col("place").min()).sort("key")
