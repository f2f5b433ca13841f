"""The lattice: every way to cut a text into the words of a trie.

The words that start at a position are its longest match and that node's prefixes. Where two ideographs
form no node they may still be a word that was too rare to count, an *unseen pair*, whose weight is the
first one's `opening` times the second one's `closing`.
"""

import numpy as np

from chengci.run.kernel import Array, kernel, prefetch

#: Expected counts are summed as integers, so that they do not depend on how the corpus is sharded.
ONE = 2**8
#: A 32-bit tally cannot overflow in this many positions.
MOST_POSITIONS = 2**32 // ONE - 1
#: A node's tallies: its uses, how often a word boundary falls at each of its ends, then its neighbours' traits.
USES, LEFT_CUT, RIGHT_CUT, TRAITS = range(4)
#: A node's tallies fill one cache line.
WIDTH = 16
OPENING, CLOSING = range(2)
_AHEAD = 16
_BLOCK = 1024


@kernel
def tally_paths(
    ids: Array, nodes: Array, lengths: Array, prefix: Array, weight: Array, pair: Array,
    first_unit: int, traits: Array, tallies: Array, pair_tallies: Array,
) -> None:  # fmt: skip
    """Forward-backward: add each node's expected uses over all paths, a path weighing its words' product.

    If `tallies` is WIDTH wide, each occurrence also adds `traits[neighbour, side]` for both its sides.
    The sums are kept as ratios of one position's to the next, which need no logarithms and cannot underflow.
    """
    size = len(ids)
    ratio, cut = np.ones(size + 2), np.zeros(size + 2)
    words = np.empty(256, np.int32)
    width = tallies.shape[1]
    high = 0
    while high < size:
        # A block ends where no word can cross, and its nodes stay in the cache for all three passes.
        low, high = high, min(size, high + _BLOCK)
        while high < size and ids[high - 1] >= first_unit:
            high += 1
        for start in range(high - 1, low - 1, -1):
            later = nodes[max(start - _AHEAD, 0)]
            prefetch(weight, later)
            prefetch(prefix, later)
            prefetch(tallies, later * width)
            node, total = nodes[start], 0.0
            if lengths[start] == 1 and start + 1 < high:
                total = np.float64(pair[ids[start], OPENING]) * pair[ids[start + 1], CLOSING]
            for length in range(lengths[start], 0, -1):
                total = weight[node] + ratio[start + length] * total
                node = prefix[node]
            ratio[start] = 1 / total

        cut[low] = 1
        for start in range(low, high):
            node = nodes[start]
            for length in range(lengths[start], 0, -1):
                words[length], node = node, prefix[node]
            reach = cut[start]
            for length in range(1, lengths[start] + 1):
                reach *= ratio[start + length - 1]
                chance = reach * weight[words[length]]
                cut[start + length] += chance
                tallies[words[length], USES] += np.uint32(chance * ONE + 0.5)
            if lengths[start] == 1 and start + 1 < high:
                chance = reach * ratio[start + 1] * pair[ids[start], OPENING] * pair[ids[start + 1], CLOSING]
                cut[start + 2] += chance
                pair_tallies[ids[start], OPENING] += np.uint32(chance * ONE + 0.5)
                pair_tallies[ids[start + 1], CLOSING] += np.uint32(chance * ONE + 0.5)

        for start in range(low, high if width == WIDTH else low):
            node = nodes[start]
            before = ids[start - 1] if start else 0
            for length in range(lengths[start], 0, -1):
                after = ids[start + length] if start + length < size else 0
                for column in range(WIDTH):
                    tallies[node, column] += traits[before, 0, column] + traits[after, 1, column]
                tallies[node, LEFT_CUT] += np.uint32(cut[start] * ONE + 0.5)
                tallies[node, RIGHT_CUT] += np.uint32(cut[start + length] * ONE + 0.5)
                node = prefix[node]


@kernel
def best_path(ids: Array, nodes: Array, lengths: Array, prefix: Array, weight: Array, pair: Array) -> None:
    """Viterbi. Afterwards `nodes` and `lengths` hold the best word to start at each position."""
    size = len(ids)
    ratio = np.ones(size + 1)
    for start in range(size - 1, -1, -1):
        prefetch(weight, nodes[max(start - _AHEAD, 0)])
        prefetch(prefix, nodes[max(start - _AHEAD, 0)])
        node, best, best_node, best_length = nodes[start], 0.0, 0, 2
        if lengths[start] == 1 and start + 1 < size:
            best = np.float64(pair[ids[start], OPENING]) * pair[ids[start + 1], CLOSING]
        for length in range(lengths[start], 0, -1):
            best *= ratio[start + length]
            is_better = weight[node] >= best
            best = max(best, weight[node])
            best_node, best_length = (node, length) if is_better else (best_node, best_length)
            node = prefix[node]
        ratio[start] = 1 / best
        nodes[start], lengths[start] = best_node, best_length
