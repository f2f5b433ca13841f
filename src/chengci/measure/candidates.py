"""The table of all candidates, as a trie with one entry for each node in every array."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from chengci.encode.alphabet import Alphabet
from chengci.measure import trie
from chengci.run.kernel import Array, kernel
from chengci.run.store import Store
from chengci.text.characters import LINE

LEFT, RIGHT = 0, 1
#: The last axis of `Candidates.shares`.
BESIDE_UNIT, VARIETY, COMMONEST = range(3)
_SPELLED_AT_ONCE = 2**16


@dataclass(eq=False)
class Candidates:
    """The first nodes are the alphabet's symbols, of which the marks have length and count 0."""

    alphabet: Alphabet
    #: N, the number of units in the corpus.
    total: int
    min_count: int
    #: The node without its last unit and the node without its first; 0 for a single unit.
    prefix: Array
    suffix: Array
    last_unit: Array
    length: Array
    count: Array
    cohesion: Array
    #: By node and side.
    entropy: Array
    #: By node and side: the share of occurrences beside a unit, the number of distinct units beside
    #: them, and the count of the commonest such unit, all over the count.
    shares: Array

    def __len__(self) -> int:
        return len(self.count)

    def freedom(self, nodes: Array) -> Array:
        freedom: Array = np.minimum(self.entropy[nodes, LEFT], self.entropy[nodes, RIGHT])
        return freedom

    @contextmanager
    def figures_set_aside(self, store: Store) -> Iterator[None]:
        """In this block only the symbols have cohesion, entropy and shares. With little memory the rest is on disk."""
        stored = {name: store.put(getattr(self, name)) for name in ("cohesion", "entropy", "shares")}
        vars(self).update({name: getattr(self, name)[: len(self.alphabet)].copy() for name in stored})
        yield
        vars(self).update({name: each.take() for name, each in stored.items()})

    def first_units(self) -> Array:
        first = self.last_unit.copy()
        for size in range(2, int(self.length.max()) + 1):
            nodes = np.flatnonzero(self.length == size)
            first[nodes] = first[self.prefix[nodes]]
        return first

    def contains(self, nodes: Array, is_wanted: Array) -> Array:
        """Whether each node has any of the symbols that `is_wanted` marks."""
        found = np.zeros(len(nodes), bool)
        return _contain(nodes.astype(np.int32, copy=False), is_wanted, self.prefix, self.last_unit, found)

    def find(self, words: Sequence[str]) -> Array:
        """The node of each word, or 0 where it is no candidate."""
        if not words:
            return np.zeros(0, np.int32)
        ids = self.alphabet.encode_lines(words)
        ends = np.flatnonzero(ids == LINE)
        starts = np.concatenate([[0], ends[:-1] + 1])
        nodes, lengths = trie.longest_matches(self._edges, ids, self.alphabet.first_unit)
        return np.where((lengths[starts] == ends - starts) & (self.count[nodes[starts]] > 0), nodes[starts], 0)

    @cached_property
    def _edges(self) -> Array:
        return trie.build_edges(self.prefix, self.last_unit)

    def spell(self, nodes: Array) -> pl.Series:
        parts = np.array_split(nodes.astype(np.int32), len(nodes) // _SPELLED_AT_ONCE + 1)
        lines = (_lines(part, self.prefix, self.last_unit, self.length) for part in parts)
        return pl.concat(map(self.alphabet.decode_lines, lines), rechunk=True)


def cohesion_of(count: Array, left_count: Array, right_count: Array, total: int) -> Array:
    """Pointwise mutual information of a split, in bits: log2(count · N / (left · right))."""
    bits: Array = np.log2(count * float(total) / (left_count * right_count.astype(float)))
    return bits


@kernel
def _contain(nodes: Array, is_wanted: Array, prefix: Array, last_unit: Array, found: Array) -> Array:
    for index, node in enumerate(nodes):
        while node:
            found[index] |= is_wanted[last_unit[node]]
            node = prefix[node]
    return found


@kernel
def _lines(nodes: Array, prefix: Array, last_unit: Array, length: Array) -> Array:
    end = 0
    for node in nodes:
        end += length[node] + 1
    ids = np.empty(end, np.uint32)
    end = 0
    for node in nodes:
        start, end = end, end + length[node] + 1
        ids[end - 1] = LINE
        for place in range(end - 2, start - 1, -1):
            ids[place], node = last_unit[node], prefix[node]
    return ids


@kernel
def weakest_splits(nodes: Array, prefix: Array, suffix: Array, length: Array, count: Array) -> tuple[Array, Array]:
    """The two parts of each node whose counts have the greatest product."""
    lefts, rights = np.empty(len(nodes), np.int32), np.empty(len(nodes), np.int32)
    prefixes = np.empty(256, np.int32)
    for index in range(len(nodes)):
        left = right = nodes[index]
        size = np.int64(length[left])
        for cut in range(size - 1, 0, -1):
            left = prefixes[cut] = prefix[left]
        greatest, lefts[index], rights[index] = 0.0, 0, 0
        for cut in range(1, size):
            right = suffix[right]
            product = float(count[prefixes[cut]]) * count[right]
            if product > greatest:
                greatest, lefts[index], rights[index] = product, prefixes[cut], right
    return lefts, rights
