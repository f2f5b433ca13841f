"""A sample of each string's occurrences: the words on either side, and the other strings that want its words."""

from dataclasses import dataclass
from functools import partial

import numpy as np
import polars as pl

from chengci.encode.corpus import Shard
from chengci.measure import trie
from chengci.measure.occurrences import lots
from chengci.models.terms.runs import Runs
from chengci.run.kernel import Array, kernel
from chengci.run.runner import Runner
from chengci.run.store import Shared

#: A rival holds the string and goes further on one side, or it holds only one end of it, or it lies inside.
RIVALS = ("extends_left", "extends_right", "crosses_left", "crosses_right", "inside")
#: The occurrences that are sampled for one string, and for all of them together.
_FEWEST, _MOST, _ALL = 12, 64, 2**21


@dataclass(frozen=True)
class Occurrences:
    """Occurrences in the order of their rows."""

    rows: Array
    #: By occurrence and side.
    neighbours: Array
    #: By occurrence and kind of rival: the greatest merit of such a rival, from 0 to 255.
    rivals: Array

    def of(self, batch: slice) -> "Occurrences":
        """Those of a batch of rows, with rows numbered from its start."""
        own = slice(*np.searchsorted(self.rows, np.array([batch.start, batch.stop], self.rows.dtype)))
        return Occurrences(self.rows[own] - batch.start, self.neighbours[own], self.rivals[own])

    def pairs(self, side: int) -> tuple[Array, Array]:
        """Each distinct pair of a row and its neighbour on one side."""
        words = self.neighbours[:, side].astype(np.int32)
        last_row = np.full(words.max(initial=0) + 1, -1, np.int32)
        is_first = _first_of_each_row(self.rows, words, last_row, np.empty(len(words), bool))
        return self.rows[is_first], words[is_first]

    def numbered_neighbours(self, is_wanted: Array) -> pl.Series:
        """By row, a list with a number for each distinct word on each side. Null for the rows that are not wanted."""
        own = is_wanted[self.rows]
        rows, numbers = self.rows[own], (2 * self.neighbours[own] + np.arange(2)).astype(np.uint16)
        pairs = pl.DataFrame({"row": rows.repeat(2), "neighbours": numbers.ravel()}).set_sorted("row")
        lists = pairs.group_by("row", maintain_order=True).agg(pl.col("neighbours").unique(maintain_order=True))
        every = pl.DataFrame({"row": np.arange(len(is_wanted), dtype=self.rows.dtype)})
        return every.join(lists, "row", "left", maintain_order="left")["neighbours"]


def sample_occurrences(runs: Runs, merit: Array, runner: Runner) -> Occurrences:
    """`merit` is by row, from 0 to 1. The same occurrences are chosen on every run."""
    table = runs.table
    is_kept = (runs.row_of_node >= 0) | (table.length <= 1)
    for size in range(int(table.length.max()), 2, -1):
        is_kept[table.prefix[is_kept & (table.length == size)]] = True
    nodes = np.flatnonzero(is_kept)
    prefix = (np.cumsum(is_kept) - 1).astype(np.int32)[table.prefix[nodes]]
    rows = runs.row_of_node[nodes]
    each = np.clip(_ALL // max(len(runs), 1), _FEWEST, _MOST)
    chances = np.append(np.minimum(each / runs.uses, 1) * 2**30, 0)
    by_node = np.stack([prefix, rows, chances[rows], np.append(merit * 255, 0)[rows]], axis=1).astype(np.int32)
    shared = runner.share((trie.build_edges(prefix, table.last_unit[nodes]), by_node))
    task = partial(_sample_shard, shared=shared, first_unit=runs.alphabet.first_unit)
    parts = list(runner.map(task, list(enumerate(runs.corpus.shards)), "Reading contexts"))
    columns = [np.concatenate(arrays) for arrays in zip(*parts, strict=True)]
    del parts, shared, task, by_node
    runner.release_freed()
    sizes = np.bincount(columns[0])
    order = _order(columns[0], np.cumsum(sizes) - sizes)
    sample = Occurrences(*(columns.pop(0).take(order, axis=0) for _ in range(len(columns))))
    runner.release_freed()
    return sample


def _sample_shard(task: tuple[int, Shard], shared: Shared[tuple[Array, Array]], first_unit: int) -> tuple[Array, ...]:
    number, shard = task
    edges, by_node = shared.get()
    ids = np.pad(shard.load(), 1)
    nodes, lengths = trie.longest_matches(edges, ids, first_unit)
    chosen, drawn = np.empty((3, int(lengths.sum()) + 1), np.int32), lots(number, np.arange(len(ids))) * 2**30
    rows, starts, stops = chosen[:, : _choose(nodes, lengths, by_node, drawn, chosen)]
    rivals = np.zeros((len(rows), len(RIVALS)), np.uint8)
    _find_rivals(nodes, lengths, by_node, starts, stops, int(lengths.max()) - 1, rivals)
    return rows.copy(), np.stack([ids[starts - 1], ids[stops]], axis=1), rivals


@kernel
def _choose(nodes: Array, lengths: Array, by_node: Array, drawn: Array, chosen: Array) -> int:
    """Write the row, start and end of each chosen occurrence, and return their number."""
    count = 0
    for start in range(len(nodes)):
        node = nodes[start]
        for length in range(lengths[start], 0, -1):
            chosen[0, count], chosen[1, count], chosen[2, count] = by_node[node, 1], start, start + length
            count += drawn[start] < by_node[node, 2]
            node = by_node[node, 0]
    return count


@kernel
def _find_rivals(
    nodes: Array, lengths: Array, by_node: Array, starts: Array, stops: Array, reach: int, rivals: Array
) -> None:
    for at in range(len(starts)):
        start, stop = starts[at], stops[at]
        for other in range(max(start - reach, 0), stop):
            node = nodes[other]
            for end in range(other + lengths[other], max(other, start), -1):
                if other < start:
                    kind = 0 if end >= stop else 2
                elif end > stop:
                    kind = 1 if other == start else 3
                else:
                    kind = 4 if end - other < stop - start else -1
                if kind >= 0:
                    rivals[at, kind] = max(rivals[at, kind], by_node[node, 3])
                node = by_node[node, 0]


@kernel
def _first_of_each_row(rows: Array, words: Array, last_row: Array, is_first: Array) -> Array:
    for at in range(len(rows)):
        is_first[at], last_row[words[at]] = last_row[words[at]] != rows[at], rows[at]
    return is_first


@kernel
def _order(rows: Array, cursors: Array) -> Array:
    """A counting sort, which is several times as fast as NumPy's stable one."""
    order = np.empty(len(rows), np.int32)
    for at in range(len(rows)):
        order[cursors[rows[at]]] = at
        cursors[rows[at]] += 1
    return order


def sum_by(groups: Array, members: Array, values: Array, group_count: int) -> Array:
    """For each group, the sum of the `values` of its members, in a fixed order."""
    return _add_up(groups, members, values, np.zeros((group_count, values.shape[1]), np.float32))


@kernel
def _add_up(groups: Array, members: Array, values: Array, sums: Array) -> Array:
    for at in range(len(groups)):
        for column in range(values.shape[1]):
            sums[groups[at], column] += values[members[at], column]
    return sums


@kernel
def sum_of_others(rows: Array, words: Array, own: Array, by_word: Array, usual: Array, sums: Array) -> Array:
    """For each row, the sum over its neighbours of the shares that their other rows have, and one usual row."""
    for at in range(len(rows)):
        row, word = rows[at], words[at]
        total = np.float32(0)
        for column in range(len(usual)):
            total += by_word[word, column]
        for column in range(len(usual)):
            sums[row, column] += (by_word[word, column] - own[row, column] + usual[column]) / total
    return sums
