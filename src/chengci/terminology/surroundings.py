"""A sample of each string's occurrences: the words on either side, and the other strings that want its words."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from chengci.encode.corpus import Shard
from chengci.measure import trie
from chengci.run.kernel import Array, kernel
from chengci.run.runner import Runner
from chengci.run.store import Shared
from chengci.terminology.runs import Runs

#: A rival holds the string and goes further on one side, or it holds only one end of it, or it lies inside.
RIVALS = ("extends_left", "extends_right", "crosses_left", "crosses_right", "inside")
#: The occurrences that are sampled for one string, and for all of them together.
_FEWEST, _MOST, _ALL = 12, 64, 2**22
_RIVAL_COUNT = len(RIVALS)


@dataclass(frozen=True)
class Sample:
    """Occurrences in the order of their rows."""

    rows: Array
    #: By occurrence and side.
    neighbours: Array
    #: By occurrence and kind of rival: the greatest merit of such a rival, from 0 to 255.
    rivals: Array

    def of(self, batch: slice) -> "Sample":
        """Those of a batch of rows, with rows numbered from its start."""
        own = slice(*np.searchsorted(self.rows, np.array([batch.start, batch.stop], self.rows.dtype)))
        return Sample(self.rows[own] - batch.start, self.neighbours[own], self.rivals[own])

    def pairs(self, side: int) -> tuple[Array, Array]:
        """Each distinct pair of a row and its neighbour on one side."""
        keys = np.sort(self.rows.astype(np.int64) << 32 | self.neighbours[:, side])
        keys = keys[np.diff(keys, prepend=-1) > 0]
        return (keys >> 32).astype(np.int32), keys.astype(np.int32)


def sample_occurrences(runs: Runs, merit: Array, runner: Runner) -> Sample:
    """`merit` is by row, from 0 to 1. The same occurrences are chosen on every run."""
    table = runs.table
    is_kept = (runs.row_of_node >= 0) | (table.length <= 1)
    for size in range(int(table.length.max()), 2, -1):
        is_kept[table.prefix[is_kept & (table.length == size)]] = True
    nodes = np.flatnonzero(is_kept)
    prefix = (np.cumsum(is_kept) - 1).astype(np.int32)[table.prefix[nodes]]
    rows = runs.row_of_node[nodes]
    wanted = np.clip(_ALL // max(len(runs), 1), _FEWEST, _MOST)
    chances = np.append(np.minimum(wanted / runs.uses, 1) * 2**30, 0)
    by_node = np.stack([prefix, rows, chances[rows], np.append(merit * 255, 0)[rows]], axis=1).astype(np.int32)
    shared = runner.share((trie.build_edges(prefix, table.last_unit[nodes]), by_node))
    task = partial(_sample_shard, shared=shared, first_unit=runs.alphabet.first_unit)
    parts = list(runner.map(task, list(enumerate(runs.corpus.shards)), "Reading contexts"))
    columns = [np.concatenate(arrays) for arrays in zip(*parts, strict=True)]
    del parts
    order = _order(columns[0], len(runs))
    return Sample(*(column.take(order, axis=0) for column in columns))


def _sample_shard(task: tuple[int, Shard], shared: Shared[tuple[Array, Array]], first_unit: int) -> tuple[Array, ...]:
    number, shard = task
    edges, by_node = shared.get()
    ids = np.pad(shard.load(), 1)
    nodes, lengths = trie.longest_matches(edges, ids, first_unit)
    rows, starts, stops = _choose(nodes, lengths, by_node, number)
    return rows, np.stack([ids[starts - 1], ids[stops]], axis=1), _rivals(nodes, lengths, by_node, starts, stops)


@kernel
def _choose(nodes: Array, lengths: Array, by_node: Array, shard: int) -> tuple[Array, Array, Array]:
    """The row, start and end of each chosen occurrence."""
    chosen = np.empty((3, lengths.sum()), np.int32)
    count = 0
    for start in range(len(nodes)):
        node = nodes[start]
        digest = ((shard << 32) + start) * 0x2545F4914F6CDD1D
        lot = ((digest ^ digest >> 32) * 0x2545F4914F6CDD1D >> 33) & (2**30 - 1)
        for length in range(lengths[start], 0, -1):
            chosen[0, count], chosen[1, count], chosen[2, count] = by_node[node, 1], start, start + length
            count += lot < by_node[node, 2]
            node = by_node[node, 0]
    return chosen[0, :count].copy(), chosen[1, :count], chosen[2, :count]


@kernel
def _rivals(nodes: Array, lengths: Array, by_node: Array, starts: Array, stops: Array) -> Array:
    rivals = np.zeros((len(starts), _RIVAL_COUNT), np.uint8)
    reach = np.int64(lengths.max()) - 1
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
    return rivals


@kernel
def _order(rows: Array, row_count: int) -> Array:
    """A counting sort, which is several times as fast as NumPy's stable one."""
    cursors = np.zeros(row_count + 1, np.int64)
    for row in rows:
        cursors[row + 1] += 1
    cursors, order = np.cumsum(cursors), np.empty(len(rows), np.int32)
    for at in range(len(rows)):
        order[cursors[rows[at]]] = at
        cursors[rows[at]] += 1
    return order


@kernel
def sum_by(groups: Array, members: Array, values: Array, group_count: int) -> Array:
    """For each group, the sum of the `values` of its members, in a fixed order."""
    sums = np.zeros((group_count, values.shape[1]), np.float32)
    for at in range(len(groups)):
        for column in range(values.shape[1]):
            sums[groups[at], column] += values[members[at], column]
    return sums
