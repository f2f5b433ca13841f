"""A trie in flat arrays.

Node `s` is the single symbol `s`. Every later node is its `parent` followed by its `last` symbol, and
`edges` is a hash table whose rows are (parent, symbol, child). Node 0, a line end, stands for "none".
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from chengci.encode.alphabet import Alphabet
from chengci.run.kernel import Array, Int, inner_kernel, kernel, prefetch
from chengci.text.characters import GAP

_MATCH_BLOCK = 2048


class WordTrie(NamedTuple):
    edges: Array
    prefix: Array
    #: The node of each word.
    nodes: Array


def from_words(words: Sequence[str], alphabet: Alphabet) -> WordTrie:
    return from_lines(alphabet.encode_lines(words), len(alphabet))


def from_lines(ids: Array, symbol_count: int) -> WordTrie:
    """`ids` has a line end after each word."""
    is_symbol = ids != 0
    inner = int(np.count_nonzero(is_symbol[1:] & is_symbol[:-1]))
    edges, prefix = _empty_edges(inner), np.zeros(symbol_count + inner, np.int32)
    nodes = np.zeros(len(ids) - np.count_nonzero(is_symbol), np.int32)
    return WordTrie(edges, prefix[: _add_lines(edges, prefix, ids, symbol_count, nodes)], nodes)


def least_symbol(edges: Array, alphabet: Alphabet) -> int:
    """For `longest_matches`: the gap's id if some word holds a gap or a mark, and otherwise the first unit's."""
    used = edges[edges[:, 2] > 0, :2]
    return GAP if ((used >= GAP) & (used < alphabet.first_unit)).any() else alphabet.first_unit


def _empty_edges(capacity: int) -> Array:
    return np.zeros((2 * capacity + 16, 3), np.int32)


def build_edges(parent: Array, last: Array) -> Array:
    edges = _empty_edges(int(np.count_nonzero(parent)))
    _add_nodes(edges, parent, last)
    return edges


@inner_kernel
def _home(size: int, parent: Int, symbol: Int) -> np.uint64:
    digest = ((np.int64(parent) * 0x9E3779B1 + symbol) * 0x2545F4914F6CDD1D >> 32) & 0xFFFFFFFF
    return np.uint64(digest * size >> 32)


@inner_kernel
def _slot(edges: Array, parent: Int, symbol: Int) -> np.uint64:
    """The row of this edge, or the empty row where it would go."""
    slot = _home(len(edges), parent, symbol)
    while edges[slot, 2] != 0 and (edges[slot, 0] != parent or edges[slot, 1] != symbol):
        slot = slot + np.uint64(1) if slot + np.uint64(1) < len(edges) else np.uint64(0)
    return slot


@kernel
def _add_nodes(edges: Array, parent: Array, last: Array) -> None:
    for node in range(len(parent)):
        if parent[node]:
            slot = _slot(edges, parent[node], last[node])
            edges[slot, 0], edges[slot, 1], edges[slot, 2] = parent[node], last[node], node


@kernel
def _add_lines(edges: Array, parent: Array, ids: Array, node_count: int, ends: Array) -> int:
    """Add each line of `ids` to the trie and write its node to `ends`. Returns the new number of nodes."""
    line = 0
    node = np.int32(0)
    for id in ids:
        symbol = np.int32(id)
        if symbol == 0:
            ends[line] = node
            line += 1
        if symbol == 0 or node == 0:
            node = symbol
            continue
        slot = _slot(edges, node, symbol)
        if edges[slot, 2] == 0:
            edges[slot, 0], edges[slot, 1], edges[slot, 2] = node, symbol, node_count
            parent[node_count] = node
            node_count += 1
        node = edges[slot, 2]
    return node_count


@kernel
def link_suffixes(edges: Array, parent: Array, last: Array, suffix: Array, nodes: Array) -> None:
    """Set the node of each string without its first symbol. The parents' links must be set already."""
    for node in nodes:
        shorter = suffix[parent[node]]
        suffix[node] = edges[_slot(edges, shorter, last[node]), 2] if shorter else last[node]


@kernel
def longest_matches(edges: Array, ids: Array, first_unit: int) -> tuple[Array, Array]:
    """The deepest node that starts at each position, and its length.

    All the matches in a block grow one symbol at a time. Their lookups are independent and free of
    branches, so the processor overlaps the cache misses.
    """
    size = len(ids)
    nodes, lengths = np.empty(size, np.int32), np.empty(size, np.uint8)
    room = min(size, _MATCH_BLOCK) + 1
    growing, slots, unsure = np.empty(room, np.uint32), np.empty(room, np.uint32), np.empty(room, np.uint32)
    one, slot_count = np.uint64(1), np.uint64(len(edges))
    for block in range(0, size, _MATCH_BLOCK):
        active = np.uint64(0)
        for start in range(np.uint64(block), np.uint64(min(size, block + _MATCH_BLOCK))):
            nodes[start], lengths[start] = ids[start], 1
            growing[active] = start
            active += np.uint64(ids[start] >= first_unit)
        length = one
        while active and length < 255:
            while active and growing[active - one] + length >= size:
                active -= one
            probing = np.uint64(0)
            for index in range(active):
                start = growing[index]
                following = np.int32(ids[start + length])
                slot = _home(len(edges), nodes[start], following)
                prefetch(edges, np.int64(slot) * 3)
                slots[probing], unsure[probing] = slot, start
                probing += np.uint64(following >= first_unit)
            while probing:
                collided = np.uint64(0)
                for index in range(probing):
                    start, slot = unsure[index], np.uint64(slots[index])
                    child, node = edges[slot, 2], nodes[start]
                    is_hit = ((edges[slot, 0] ^ node) | (edges[slot, 1] ^ np.int32(ids[start + length]))) == 0
                    nodes[start] = node ^ ((child ^ node) & -np.int32(is_hit))
                    lengths[start] += is_hit
                    slots[collided], unsure[collided] = (slot + one) * np.uint64(slot + one < slot_count), start
                    collided += np.uint64(child != 0) & np.uint64(not is_hit)
                probing = collided
            grown = np.uint64(0)
            for index in range(active):
                growing[grown] = growing[index]
                grown += np.uint64(lengths[growing[index]] > length)
            active = grown
            length += one
    return nodes, lengths
