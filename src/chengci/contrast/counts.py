"""In how many posts of each slice each word is used."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
import polars as pl

from chengci.encode.characters import LINE
from chengci.encode.corpus import Corpus, Shard
from chengci.measure.occurrences import context_of
from chengci.run.kernel import Array, kernel
from chengci.run.runner import Runner
from chengci.run.store import Shared
from chengci.segmentation.vocabulary import Lattice, Vocabulary

#: A cell is one row of integers. The shard and start are those of its first use.
_WORD, _SLICE, _COUNT, _SHARD, _START, _WIDTH = range(6)
_MERGED_AT_LEAST, _RANGES = 2**22, 64


@dataclass(frozen=True)
class Counts:
    #: The vocabulary, and each word's length in units.
    words: pl.Series
    lengths: Array
    #: The non-zero cells, in order of word and then slice.
    cells: Array
    #: By slice: its posts, and its size in words, each counted once in a post.
    posts: Array
    size: Array

    @property
    def word(self) -> Array:
        return self.cells[:, _WORD]

    @property
    def slice(self) -> Array:
        return self.cells[:, _SLICE]

    @property
    def count(self) -> Array:
        return self.cells[:, _COUNT]

    def examples(self, chosen: Array, corpus: Corpus) -> pl.Series:
        """For each chosen cell, the text around one use of its word."""
        cells = self.cells[chosen]
        words, lengths = self.words.gather(cells[:, _WORD]), self.lengths[cells[:, _WORD]]
        places = pl.DataFrame({"shard": cells[:, _SHARD], "start": cells[:, _START], "length": lengths})
        before, after = context_of(corpus, places, with_copies=True)
        return (before + words + after).alias("example")


def count_posts(
    corpus: Corpus, runner: Runner, vocabulary: Vocabulary, is_wanted: Array, slice_of_post: pl.Series
) -> Counts:
    """`is_wanted` marks words of the vocabulary, and a post whose slice is null is left out."""
    # A copy counts once in each slice that it is in.
    digest_here = pl.col("digest") ^ pl.col("slice").hash()
    is_first = digest_here.is_null() | digest_here.is_first_distinct()
    posts = corpus.labels.select("digest", slice=slice_of_post)
    slices = posts.select(pl.when(is_first).then("slice").fill_null(-1).cast(pl.Int32)).to_series().to_numpy()
    slice_count = int(slices.max(initial=-1)) + 1
    numbered = [(number, shard, slices[shard.rows].copy()) for number, shard in enumerate(corpus.shards)]
    numbered = [task for task in numbered if len(task[2])]

    lattice = vocabulary.over(corpus.alphabet)
    word_of_node = np.where(np.append(is_wanted, False)[lattice.row_of_node], lattice.row_of_node, -1)
    task = partial(_count, shared=runner.share((lattice, word_of_node)), slice_count=slice_count)
    size, parts, merged = np.zeros(slice_count, np.int64), [], _MERGED_AT_LEAST
    for cells, part_size in runner.map(task, runner.split(numbered, 2, at_least=len(numbered) // 4), "Counting"):
        size += part_size
        parts.append(cells)
        if sum(map(len, parts)) > 4 * merged:
            parts = [_merge_by_word(parts, runner)]
            merged = max(len(parts[0]), _MERGED_AT_LEAST)
    words = vocabulary.words["word"]
    lengths = np.diff(np.flatnonzero(corpus.alphabet.encode_lines(words.to_list()) == LINE), prepend=-1) - 1
    post_counts = np.bincount(slices[slices >= 0], minlength=slice_count)
    return Counts(words, lengths, _merge_by_word(parts, runner), post_counts, size)


def _count(
    shards: Sequence[tuple[int, Shard, Array]], shared: Shared[tuple[Lattice, Array]], slice_count: int
) -> tuple[Array, Array]:
    lattice, word_of_node = shared.get()
    size, parts = np.zeros(slice_count, np.int64), []
    for number, shard, slice_of_line in shards:
        ids = shard.load(with_copies=True)
        nodes, lengths = lattice.best_words(ids)
        parts.append(_uses(ids, nodes, lengths, lattice.first_unit, word_of_node, slice_of_line, number, size))
    return _merge(parts), size


def _merge_by_word(parts: list[Array], runner: Runner) -> Array:
    """Parts that are already in order merge a range of words at a time, in parallel and within the cache."""
    largest = max(parts, key=len)
    bounds = [0, *np.unique(largest[:: len(largest) // _RANGES + 1, _WORD])[1:], 2**31 - 1]
    pieces = [np.split(part, np.searchsorted(part[:, _WORD], bounds[1:-1])) for part in parts]
    merged = list(runner.map_here(_merge, map(list, zip(*pieces, strict=True)), None))
    del largest, pieces, parts[:]
    return np.concatenate(merged)


def _merge(parts: list[Array]) -> Array:
    cells = np.concatenate(parts)
    # Posts often come in order of time or group already.
    if (cells[1:, _SLICE] < cells[:-1, _SLICE]).any():
        cells = _sorted_by(cells, _SLICE, np.empty_like(cells))
    cells = _sorted_by(cells, _WORD, np.empty_like(cells))
    return cells[: _add_up(cells)].copy()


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
