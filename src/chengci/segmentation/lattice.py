"""The lattice: every way to cut a text into the words of a trie.

The words that start at a position are its longest match and that node's prefixes. Where two ideographs
form no node they may still be a word that was too rare to count, an *unseen pair*, whose weight is the
first one's `opening` times the second one's `closing`.

Most matches have one or two units, in no order that a processor can predict. So those lengths take no branch here.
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
    ratio, cut, pair_weight = np.empty(size + 2), np.empty(size + 2), np.empty(size)
    pending = np.empty((size, 3), np.uint32)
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
        following = 1.0
        for start in range(high - 1, low - 1, -1):
            later = nodes[_at(max(start - _AHEAD, 0))]
            prefetch(weight, later)
            prefetch(prefix, later)
            prefetch(tallies, later * width)
            node, longest, longer = _at(nodes[_at(start)]), lengths[_at(start)], 0.0
            for length in range(longest, 2, -1):
                longer = ratio[_at(start + length - 1)] * (weight[node] + longer)
                node = _at(prefix[node])
            two = pair_weight[_at(start)] = _pair_weight(ids, start, high, node, longest, weight, pair)
            following = ratio[_at(start)] = 1 / (weight[ids[_at(start)]] + following * (two + longer))

        cut[low], one = 1, 0.0
        for start in range(low, high):
            node, longest = _at(nodes[_at(start)]), lengths[_at(start)]
            for length in range(longest, 2, -1):
                words[_at(length)], node = node, _at(prefix[node])
            first, second = _at(ids[_at(start)]), ids[_at(min(start + 1, size - 1))]
            reach = cut[_at(start)] = cut[_at(start)] + one
            reach *= ratio[_at(start)]
            one = reach * weight[first]
            reach *= ratio[_at(start + 1)]
            two = reach * pair_weight[_at(start)]
            cut[_at(start + 2)] += two
            is_seen = np.uint32(longest > 1)
            tallies[first, USES] += _whole(one)
            tallies[first, SEEN] += np.uint32(ONE)
            tallies[node, USES] += _whole(two) * is_seen
            tallies[node, SEEN] += np.uint32(ONE) * is_seen
            pair_tallies[first, OPENING] += _whole(two) * (is_seen ^ np.uint32(1))
            pair_tallies[second, CLOSING] += _whole(two) * (is_seen ^ np.uint32(1))
            likeliest = first * _at(one > 0.5) | node * (_at(two > 0.5) & is_seen)
            for length in range(3, longest + 1):
                reach *= ratio[_at(start + length - 1)]
                word = _at(words[_at(length)])
                chance = reach * weight[word]
                cut[_at(start + length)] += chance
                tallies[word, USES] += _whole(chance)
                tallies[word, SEEN] += np.uint32(ONE)
                likeliest = word if chance > 0.5 else likeliest
            if width == NARROW:
                tallies[likeliest, REPEATS] += np.uint32(ONE * (tallies[likeliest, _LAST_POST] == post))
                tallies[likeliest, _LAST_POST] = post
                post_size += ids[_at(start)] >= first_unit
                is_over = (ids[_at(start)] == 0) | (post_size >= _LONGEST_POST)
                post, post_size = post + np.uint32(is_over), post_size * (not is_over)
        cut[high] += one
        if width == NARROW:
            tallies[0, _LAST_POST] = post
            continue
        # Each round takes one word from each position, and keeps the positions that have a shorter one.
        active = _at(high - low)
        for index in range(active):
            begin = _at(low) + index
            pending[index, 0], pending[index, 1], pending[index, 2] = begin, nodes[begin], begin + lengths[begin]
        while active:
            kept = _at(0)
            for index in range(active):
                begin, node, stop = _at(pending[index, 0]), _at(pending[index, 1]), _at(pending[index, 2])
                before, after = _at(ids[begin - _at(1)] if begin else 0), _at(ids[stop] if stop < size else 0)
                tallies[node, LEFT_CUT] += _whole(cut[begin])
                tallies[node, RIGHT_CUT] += _whole(cut[stop])
                for column in range(TRAIT_COUNT // 2):
                    sums[node, TRAITS // 2 + column] += traits[before, column]
                    sums[node, (TRAITS + TRAIT_COUNT) // 2 + column] += traits[after, column]
                pending[kept, 0], pending[kept, 1], pending[kept, 2] = begin, prefix[node], stop - _at(1)
                kept += _at(stop - begin > 1)
            active = kept


@inner_kernel
def _pair_weight(ids: Array, start: int, stop: int, node: Int, longest: Int, weight: Array, pair: Array) -> float:
    """Of the two units from `start` on, whether they are this node or an unseen pair."""
    unseen = np.float64(pair[ids[_at(start)], OPENING]) * pair[ids[_at(min(start + 1, stop - 1))], CLOSING]
    return float(weight[_at(node)] * (longest > 1) + unseen * ((longest == 1) & (start + 1 < stop)))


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
    ratio, following = np.empty(size), 1.0
    for start in range(size - 1, -1, -1):
        prefetch(weight, nodes[_at(max(start - _AHEAD, 0))])
        prefetch(prefix, nodes[_at(max(start - _AHEAD, 0))])
        node, longest, best, best_node, best_length = nodes[_at(start)], lengths[_at(start)], 0.0, 0, 0
        for length in range(longest, 2, -1):
            if weight[_at(node)] >= best:
                best, best_node, best_length = weight[_at(node)], node, length
            best *= ratio[_at(start + length - 1)]
            node = prefix[_at(node)]
        first, two = ids[_at(start)], _pair_weight(ids, start, size, node, longest, weight, pair)
        is_two = two >= best
        best_node += (node * (longest > 1) - best_node) * is_two
        best_length += (2 - best_length) * is_two
        best = max(best, two) * following
        is_one = weight[first] >= best
        nodes[_at(start)] = best_node + (first - best_node) * is_one
        lengths[_at(start)] = best_length + (1 - best_length) * is_one
        following = ratio[_at(start)] = 1 / max(best, weight[first])
