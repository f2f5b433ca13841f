"""The table of all candidates, as a trie with one entry for each node in every array."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from chengci.encode.alphabet import Alphabet
from chengci.encode.characters import LINE
from chengci.measure import trie
from chengci.run.kernel import Array, kernel

LEFT, RIGHT = 0, 1
_SPELLED_AT_ONCE = 2**17


@dataclass(frozen=True)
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
        entropy = self.entropy.take(nodes, axis=0)
        freedom: Array = np.minimum(entropy[:, LEFT], entropy[:, RIGHT])
        return freedom

    def find(self, words: Sequence[str]) -> Array:
        """The node of each word, or 0 where it is no candidate."""
        if not words:
            return np.zeros(0, np.int32)
        ids = self.alphabet.encode_lines(words)
        ends = np.flatnonzero(ids == LINE)
        starts = np.concatenate([[0], ends[:-1] + 1])
        edges = trie.build_edges(self.prefix, self.last_unit)
        nodes, lengths = trie.longest_matches(edges, ids, self.alphabet.first_unit)
        return np.where((lengths[starts] == ends - starts) & (self.length[nodes[starts]] > 0), nodes[starts], 0)

    def spell(self, nodes: Array) -> pl.Series:
        letters = np.frombuffer("\n".join(self.alphabet.spellings[2:]).encode() + b"\n", np.uint8)
        bounds = np.concatenate([[0, 0, 0], np.flatnonzero(letters == ord("\n")) + 1])
        parts = [pl.Series("word", [], pl.String)]
        for start in range(0, len(nodes), _SPELLED_AT_ONCE):
            lines = _spell(nodes[start : start + _SPELLED_AT_ONCE], self.prefix, self.last_unit, letters, bounds)
            parts.append(pl.read_lines(lines.tobytes(), name="word").to_series())
        return pl.concat(parts)


@kernel
def _spell(nodes: Array, prefix: Array, last_unit: Array, letters: Array, bounds: Array) -> Array:
    """The words as lines of UTF-8, written from the end because links lead from the last unit to the first."""
    end = len(nodes)
    for node in nodes:
        while node:
            end += bounds[last_unit[node] + 1] - bounds[last_unit[node]] - 1
            node = prefix[node]
    lines = np.empty(end, np.uint8)
    for index in range(len(nodes) - 1, -1, -1):
        node = nodes[index]
        end -= 1
        lines[end] = 10
        while node:
            for byte in range(bounds[last_unit[node] + 1] - 2, bounds[last_unit[node]] - 1, -1):
                end -= 1
                lines[end] = letters[byte]
            node = prefix[node]
    return lines


@kernel
def weakest_splits(nodes: Array, prefix: Array, suffix: Array, length: Array, count: Array) -> tuple[Array, Array]:
    """The two parts of each node whose counts have the greatest product."""
    lefts, rights = np.zeros(len(nodes), np.int32), np.zeros(len(nodes), np.int32)
    prefixes = np.empty(256, np.int32)
    for index in range(len(nodes)):
        left = right = nodes[index]
        size = np.int64(length[left])
        for cut in range(size - 1, 0, -1):
            left = prefixes[cut] = prefix[left]
        greatest = 0.0
        for cut in range(1, size):
            right = suffix[right]
            product = float(count[prefixes[cut]]) * count[right]
            if product > greatest:
                greatest, lefts[index], rights[index] = product, prefixes[cut], right
    return lefts, rights
