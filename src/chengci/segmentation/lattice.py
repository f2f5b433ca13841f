"""The lattice: every way to cut a text into the words of a trie.

The words that start at a position are its longest match and that node's prefixes. Where two ideographs
form no node they may still be a word that was too rare to count, an *unseen pair*, whose weight is the
first one's `opening` times the second one's `closing`.
"""

from typing import NamedTuple

import numpy as np

from chengci.run.kernel import Array, Int, inner_kernel, kernel, prefetch

#: Expected counts are summed as integers, so that they do not depend on how the corpus is sharded.
ONE = 2**8
#: A 32-bit tally cannot overflow in this many positions.
MOST_POSITIONS = 2**32 // ONE - 1
#: A node's tallies in the first pass: its uses, its occurrences, how often a word's edge falls at each of its ends,
#: then its neighbours' traits.
USES, SEEN, LEFT_CUT, RIGHT_CUT, TRAITS = range(5)
#: Traits for each side. A node's tallies then fill one cache line.
TRAIT_COUNT, WIDTH = 6, 16
#: In the second pass, the first two are followed by the uses that repeat one in the same post, and the last such post.
REPEATS, _LAST_POST, NARROW = 2, 3, 4
OPENING, CLOSING = range(2)
NO_TRAITS = np.zeros((0, TRAIT_COUNT), np.uint32)
#: A longer line, such as a whole book on one, counts as several posts.
_LONGEST_POST = 1024
_AHEAD = 16
_BLOCK = 1024


class Weights(NamedTuple):
    #: By node.
    prefix: Array
    weight: Array
    #: By symbol.
    pair: Array
    first_unit: int


def tally_paths(
    ids: Array, nodes: Array, lengths: Array, weights: Weights, traits: Array, tallies: Array, pair_tallies: Array
) -> None:
    """Forward-backward: add each node's expected uses over all paths, a path weighing its words' product.

    If `tallies` is WIDTH wide, each occurrence also adds the `traits` of its two neighbours.
    """
    # No tally overflows, so two can be added at once as one 64-bit number.
    doubles = traits.view(np.uint64), tallies.view(np.uint64)
    _tally_paths(ids, nodes, lengths, *weights, *doubles, tallies, pair_tallies)


@kernel
def _tally_paths(
    ids: Array,
    nodes: Array,
    lengths: Array,
    prefix: Array,
    weight: Array,
    pair: Array,
    first_unit: int,
    traits: Array,
    sums: Array,
    tallies: Array,
    pair_tallies: Array,
) -> None:
    """The sums are kept as ratios of one position's to the next, which need no logarithms and cannot underflow."""
    size = len(ids)
    ratio, cut = np.empty(size + 2), np.empty(size + 2)
    for at in range(size + 2):
        ratio[at], cut[at] = 1, 0
    # Node 0 keeps the number of posts so far, from one call to the next.
    post, post_size = tallies[0, _LAST_POST] + np.uint32(1), 0
    words = np.empty(256, np.uint32)
    width = tallies.shape[1]
    high = 0
    while high < size:
        # A block ends where no word can cross, and its nodes stay in the cache for all three passes.
        low, high = high, min(size, high + _BLOCK)
        while high < size and ids[high - 1] >= first_unit:
            high += 1
        for start in range(high - 1, low - 1, -1):
            later = nodes[_at(max(start - _AHEAD, 0))]
            prefetch(weight, later)
            prefetch(prefix, later)
            prefetch(tallies, later * width)
            node, longest, total = _at(nodes[_at(start)]), lengths[_at(start)], 0.0
            if longest == 1 and start + 1 < high:
                total = np.float64(pair[ids[_at(start)], OPENING]) * pair[ids[_at(start + 1)], CLOSING]
            for length in range(longest, 0, -1):
                total = weight[node] + ratio[_at(start + length)] * total
                node = _at(prefix[node])
            ratio[_at(start)] = 1 / total

        cut[low] = 1
        for start in range(low, high):
            node, longest, reach = _at(nodes[_at(start)]), lengths[_at(start)], cut[_at(start)]
            for length in range(longest, 0, -1):
                words[_at(length)], node = node, _at(prefix[node])
            likeliest = np.uint32(0)
            for length in range(1, longest + 1):
                reach *= ratio[_at(start + length - 1)]
                chance = reach * weight[words[_at(length)]]
                cut[_at(start + length)] += chance
                tallies[words[_at(length)], USES] += _whole(chance)
                tallies[words[_at(length)], SEEN] += np.uint32(ONE)
                likeliest = words[_at(length)] if chance > 0.5 else likeliest
            if width == NARROW:
                tallies[likeliest, REPEATS] += np.uint32(ONE * (tallies[likeliest, _LAST_POST] == post))
                tallies[likeliest, _LAST_POST] = post
                post_size += ids[_at(start)] >= first_unit
                is_over = (ids[_at(start)] == 0) | (post_size >= _LONGEST_POST)
                post, post_size = post + np.uint32(is_over), post_size * (not is_over)
            if longest == 1 and start + 1 < high:
                first, second = ids[_at(start)], ids[_at(start + 1)]
                chance = reach * ratio[_at(start + 1)] * pair[first, OPENING] * pair[second, CLOSING]
                cut[_at(start + 2)] += chance
                pair_tallies[first, OPENING] += _whole(chance)
                pair_tallies[second, CLOSING] += _whole(chance)
        if width == NARROW:
            tallies[0, _LAST_POST] = post
            continue
        for start in range(low, high):
            node, before = _at(nodes[_at(start)]), _at(ids[_at(start - 1)] if start else 0)
            for stop in range(start + lengths[_at(start)], start, -1):
                after = _at(ids[_at(stop)] if stop < size else 0)
                tallies[node, LEFT_CUT] += _whole(cut[_at(start)])
                tallies[node, RIGHT_CUT] += _whole(cut[_at(stop)])
                for column in range(TRAIT_COUNT // 2):
                    sums[node, TRAITS // 2 + column] += traits[before, column]
                    sums[node, (TRAITS + TRAIT_COUNT) // 2 + column] += traits[after, column]
                node = _at(prefix[node])


@inner_kernel
def _at(index: Int) -> np.uint64:
    """An unsigned index spares the check for one that counts from the end."""
    return np.uint64(index)


@inner_kernel
def _whole(chance: float) -> np.uint32:
    return np.uint32(np.int32(chance * ONE + 0.5))


@kernel
def best_path(ids: Array, nodes: Array, lengths: Array, prefix: Array, weight: Array, pair: Array) -> None:
    """Viterbi. Afterwards `nodes` and `lengths` hold the best word to start at each position."""
    size = len(ids)
    ratio = np.empty(size + 1)
    ratio[size] = 1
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
