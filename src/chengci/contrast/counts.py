"""In how many posts of each slice each word is used."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

import numpy as np
import polars as pl

from chengci.encode.characters import LINE
from chengci.encode.corpus import Corpus, Shard
from chengci.run.kernel import Array, kernel
from chengci.run.runner import Runner
from chengci.run.store import Shared, Store, Stored
from chengci.segmentation.vocabulary import Lattice, Vocabulary

#: A cell is one row of integers. The shard and start are those of its first use.
_WORD, _SLICE, _COUNT, _SHARD, _START, _WIDTH = range(6)
#: A bucket holds the cells of about this many symbols of text, so it is compared within the cache and the budget.
_BUCKET_SYMBOLS, _MOST_BUCKETS = 2**20, 2**10
_SHARDS_IN_A_RUN = 4

R = TypeVar("R")


@dataclass(frozen=True)
class Cells:
    """All the non-zero cells of some words, in order of word and then slice."""

    table: Array

    @property
    def word(self) -> Array:
        return self.table[:, _WORD]

    @property
    def slice(self) -> Array:
        return self.table[:, _SLICE]

    @property
    def count(self) -> Array:
        return self.table[:, _COUNT]

    def located(self, chosen: Array) -> pl.DataFrame:
        columns = {"row": _WORD, "slice": _SLICE, "shard": _SHARD, "start": _START}
        return pl.DataFrame({name: self.table[chosen, column] for name, column in columns.items()})


@dataclass(frozen=True)
class Counts:
    """The matrix, in buckets by word. They lie in memory or in the spill folder, and are merged one at a time."""

    words: pl.Series
    #: The number of words that have a cell, and a number that the cells do not exceed.
    used_words: int
    most_cells: int
    #: By slice: its posts, and its size in words, each counted once in a post.
    posts: Array
    size: Array
    #: For each run of shards: its cells, and where each bucket starts in them.
    runs: list[tuple[Stored, Array]]
    runner: Runner

    def map(self, function: Callable[[Cells], R]) -> list[R]:
        buckets = range(len(self.runs[0][1]) - 1)
        return list(self.runner.map_here(lambda bucket: function(self._bucket(bucket)), buckets, "Comparing"))

    def around(self, row: int) -> Cells:
        """Cells among which are all of this word's."""
        return self._bucket(row % (len(self.runs[0][1]) - 1))

    def _bucket(self, bucket: int) -> Cells:
        return Cells(_merge([stored.rows(*starts[bucket : bucket + 2]) for stored, starts in self.runs]))


def count_posts(
    corpus: Corpus, runner: Runner, vocabulary: Vocabulary, is_wanted: Array, slice_of_post: pl.Series
) -> Counts:
    """`is_wanted` marks words of the vocabulary, and a post whose slice is null is left out."""
    # A copy counts once in each slice that it is in.
    digest_here = pl.col("digest") ^ pl.col("slice").hash()
    is_first = digest_here.is_null() | digest_here.is_first_distinct()
    posts = corpus.labels.select("digest", slice=slice_of_post)
    slices = posts.select(pl.when(is_first).then("slice").fill_null(-1).cast(pl.Int32)).to_series().to_numpy()
    post_counts = np.bincount(slices + 1)[1:]
    numbered = [(number, shard, slices[shard.rows].copy()) for number, shard in enumerate(corpus.shards)]
    numbered = [task for task in numbered if len(task[2])]

    lattice = vocabulary.over(corpus.alphabet)
    word_of_node = np.where(np.append(is_wanted, False)[lattice.row_of_node], lattice.row_of_node, -1)
    task = partial(
        _count, shared=runner.share((lattice, word_of_node)), slice_count=len(post_counts), store=runner.store,
        buckets=min(corpus.size // _BUCKET_SYMBOLS + 2, _MOST_BUCKETS),
    )  # fmt: skip
    size, is_used, runs = np.zeros(len(post_counts), np.int64), np.zeros(len(is_wanted), bool), []
    tasks = runner.split(numbered, 1, at_least=len(numbered) // _SHARDS_IN_A_RUN)
    for stored, starts, run_size, words in runner.map(task, tasks, "Counting"):
        size += run_size
        is_used[words] = True
        runs.append((stored, starts))
    most_cells = sum(int(starts[-1]) for _, starts in runs)
    return Counts(vocabulary.words["word"], int(is_used.sum()), most_cells, post_counts, size, runs, runner)


def _count(
    shards: Sequence[tuple[int, Shard, Array]], shared: Shared[tuple[Lattice, Array]], slice_count: int,
    store: Store, buckets: int,
) -> tuple[Stored, Array, Array, Array]:  # fmt: skip
    """A run's cells in order of bucket, where each bucket starts, the slices' sizes, and the words that it uses."""
    lattice, word_of_node = shared.get()
    size, parts = np.zeros(slice_count, np.int64), []
    for number, shard, slice_of_line in shards:
        ids = shard.load(with_copies=True)
        nodes, lengths = lattice.best_words(ids)
        parts.append(_uses(ids, nodes, lengths, lattice.first_unit, word_of_node, slice_of_line, number, size))
    cells = _merge(parts)
    bucket = (cells[:, _WORD] % buckets).astype(np.uint16)
    starts = np.concatenate([[0], np.cumsum(np.bincount(bucket, minlength=buckets))])
    words = np.flatnonzero(np.bincount(cells[:, _WORD]))
    return store.put(cells.take(np.argsort(bucket, kind="stable"), axis=0)), starts, size, words


def _merge(parts: list[Array]) -> Array:
    cells = np.concatenate(parts)
    # Posts often come in order of time or group already.
    if (cells[1:, _SLICE] < cells[:-1, _SLICE]).any():
        cells = _sorted_by(cells, _SLICE, np.empty_like(cells))
    cells = _sorted_by(cells, _WORD, np.empty_like(cells))
    return cells[: _add_up(cells)]


@kernel
def _uses(
    ids: Array, nodes: Array, lengths: Array, first_unit: int, word_of_node: Array, slice_of_line: Array,
    shard: int, size: Array,
) -> Array:  # fmt: skip
    """Walk the best path: a cell for a wanted word's first use in each line. Every word adds to `size`."""
    cells = np.empty((len(ids) + 1, _WIDTH), np.int32)
    last_line = np.full(len(word_of_node), -1, np.int32)
    found = line = at = 0
    while at < len(ids):
        node, slice = nodes[at], slice_of_line[line]
        if slice >= 0:
            is_first = (ids[at] >= first_unit) & (last_line[node] != line)
            last_line[node] = line
            size[slice] += is_first
            cells[found, _WORD], cells[found, _SLICE], cells[found, _COUNT] = word_of_node[node], slice, 1
            cells[found, _SHARD], cells[found, _START] = shard, at
            found += is_first & (word_of_node[node] >= 0)
        line += ids[at] == LINE
        at += lengths[at]
    return cells[:found]


@kernel
def _sorted_by(cells: Array, column: int, result: Array) -> Array:
    """A stable counting sort."""
    greatest = 0
    for row in range(len(cells)):
        greatest = max(greatest, cells[row, column])
    cursors = np.zeros(greatest + 2, np.int64)
    for row in range(len(cells)):
        cursors[cells[row, column] + 1] += 1
    for value in range(greatest):
        cursors[value + 1] += cursors[value]
    for row in range(len(cells)):
        place = cursors[cells[row, column]]
        cursors[cells[row, column]] += 1
        for field in range(_WIDTH):
            result[place, field] = cells[row, field]
    return result


@kernel
def _add_up(cells: Array) -> int:
    """Fold equal neighbours into the first of them, in place. Returns how many cells are left."""
    kept = 0
    for row in range(len(cells)):
        if kept and cells[row, _WORD] == cells[kept - 1, _WORD] and cells[row, _SLICE] == cells[kept - 1, _SLICE]:
            cells[kept - 1, _COUNT] += cells[row, _COUNT]
        else:
            for field in range(_WIDTH):
                cells[kept, field] = cells[row, field]
            kept += 1
    return kept
