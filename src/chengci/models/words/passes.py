"""One pass over the corpus, in which the shortlisted candidates share out its characters."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from chengci.encode.corpus import Corpus, Shard
from chengci.measure import trie
from chengci.measure.candidates import Candidates
from chengci.measure.engine import CANDIDATE_BYTES, default_min_count
from chengci.run.kernel import Array, aligned_zeros, kernel
from chengci.run.runner import Runner
from chengci.run.store import Shared, Store, Stored
from chengci.segmentation import lattice
from chengci.text.characters import LINE, SPACE

#: Each pass reads a sample in which a string of the default least count occurs at least this often, and one of a
#: lower least count half as often. So a small corpus is read whole.
_FIRST_SAMPLE, _SECOND_SAMPLE = 3, 4
#: The sample is made of clauses. Without punctuation, it is made of stretches of this length.
_LONGEST_CLAUSE = 256
#: A task's tallies are added to the others' once for this much text.
_LONG_RUN = 2**25


@dataclass(frozen=True)
class PathTallies:
    #: The shortlist, symbols first, and the row in it of each candidate (or 0).
    nodes: Array
    row_of_node: Array
    #: By row and column of `lattice`, and for unseen pairs by symbol. They are in units of `lattice.ONE`.
    sums: Array
    pairs: Array

    def column(self, column: int) -> Array:
        return self.sums[:, column].astype(np.float32) / lattice.ONE

    def means(self, rows: slice | Array) -> Array:
        """The sums, over the occurrences that the pass saw."""
        sums = self.sums[rows].astype(np.float32)
        return np.asarray(sums / np.maximum(sums[:, lattice.SEEN, None], 1))


class _Task(NamedTuple):
    edges: Array
    weights: lattice.Weights
    traits: Array
    #: One clause in this many is read.
    period: int


def tally(
    candidates: Candidates, nodes: Array, weight: Array, pair: Array, traits: Array, corpus: Corpus, runner: Runner
) -> PathTallies:
    """With `traits` it is the first pass, which also tallies each occurrence's surroundings."""
    row_of_node = np.zeros(len(candidates), np.int32)
    row_of_node[nodes] = np.arange(len(nodes))
    prefix = row_of_node[candidates.prefix[nodes]]
    rarest = min(max(candidates.min_count, default_min_count(candidates.total)), 2 * candidates.min_count)
    task = _Task(
        trie.build_edges(prefix, candidates.last_unit[nodes]),
        lattice.Weights(prefix, weight[nodes], pair, candidates.alphabet.first_unit),
        traits,
        period=max(1, rarest // (_FIRST_SAMPLE if len(traits) else _SECOND_SAMPLE)),
    )
    # Each further thread needs tallies of its own.
    spare = (runner.table_bytes - len(candidates) * CANDIDATE_BYTES) // (4 * len(nodes) * _width(traits))
    runner = replace(runner, thread_count=min(runner.thread_count, 2 + spare))
    # Where no count can overflow 32 bits, runs are long and the first one's tallies become the totals.
    is_narrow = candidates.count.max() <= lattice.MOST_POSITIONS
    run_size = _LONG_RUN if is_narrow else lattice.MOST_POSITIONS // 2
    runs = runner.split(corpus.shards, 1, at_least=corpus.size // run_size + 1)
    results = runner.map(
        partial(_tally, shared=runner.share(task), outbox=runner.outbox),
        runs if is_narrow else _short_enough(runs),
        "Weighing occurrences",
    )
    wide_enough: Any = np.uint32 if is_narrow else np.uint64
    sums, pairs = (part.take().astype(wide_enough, copy=False) for part in next(results))
    for part, pair_part in results:
        sums += part.take()
        pairs += pair_part.take()
        del part
    return PathTallies(nodes, row_of_node, sums, pairs)


def _width(traits: Array) -> int:
    return lattice.WIDTH if len(traits) else lattice.NARROW


def _short_enough(runs: list[Sequence[Shard]]) -> list[Sequence[Shard]]:
    """Shards differ in size, so an even split by their number may still leave a run too long."""
    fits = [sum(shard.size for shard in run) <= lattice.MOST_POSITIONS for run in runs]
    return [
        part for run, fit in zip(runs, fits, strict=True) for part in ([run] if fit else [[shard] for shard in run])
    ]


def _tally(shards: Sequence[Shard], shared: Shared[_Task], outbox: Store) -> tuple[Stored, Stored]:
    edges, weights, traits, period = shared.get()
    sums = aligned_zeros((len(weights.prefix), _width(traits)), np.uint32)
    pairs = np.zeros(weights.pair.shape, np.uint32)
    for shard in shards:
        ids = shard.load() if period == 1 else _sample(shard.load(), weights.first_unit, period, len(traits) << 32)
        lattice.tally_paths(ids, *trie.longest_matches(edges, ids, weights.first_unit), weights, traits, sums, pairs)
    return outbox.put(sums), outbox.put(pairs)


@kernel
def _sample(ids: Array, first_unit: int, period: int, clause: int) -> Array:
    """Every line end, and clauses drawn by a hash of their numbers, so that no rhythm in the text can bias them."""
    kept = np.empty(len(ids), ids.dtype)
    end = 0
    for block in range(0, len(ids), _LONGEST_CLAUSE):
        first = clause
        for at in range(np.uint64(block), np.uint64(min(block + _LONGEST_CLAUSE, len(ids)))):
            digest = clause * 0x2545F4914F6CDD1D
            lot = (digest ^ digest >> 32) * 0x2545F4914F6CDD1D >> 32 & 0xFFFFFFFF
            kept[np.uint64(end)] = ids[at]
            end += (lot * period < 2**32) | (ids[at] == LINE)
            clause += ids[at] < first_unit
        if clause == first:
            clause += 1
            kept[max(end - 1, 0)] = min(kept[max(end - 1, 0)], SPACE)
    return kept[:end]
