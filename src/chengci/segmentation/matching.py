"""Find given words in a text, character by character, wherever the tokeniser would put its edges.

Letter case, width, invisible characters and the typesetter's space make no difference. A match never starts or ends
between two letters or digits, so `Java` is not found in `JavaScript`.
"""

from collections.abc import Sequence

import numpy as np

from chengci.encode import characters
from chengci.encode.characters import CODE_POINTS, HAN, INVISIBLE, KATAKANA, LETTER
from chengci.encode.tokens import GAP_POINT
from chengci.measure import trie
from chengci.run.kernel import Array, kernel

#: The ids of a line end and of every character that no word has.
_LINE, _OTHER = 0, 1


class Matcher:
    """
    >>> matcher = Matcher(["银行", "中国人民银行", "k线", "Java"])
    >>> matcher.find(characters.to_points("中国人民银行K 线 JavaScript")).tolist()
    [[0, 6], [4, 6], [6, 9]]
    """

    def __init__(self, words: Sequence[str]) -> None:
        points = characters.to_points("\n".join([*words, ""]))
        folded, _ = _fold(points, characters.kinds(), characters.caseless_forms())
        used = np.setdiff1d(folded, [ord("\n")])
        self._id_of_point = np.full(CODE_POINTS, _OTHER, np.uint32)
        self._id_of_point[used], self._id_of_point[ord("\n")] = np.arange(len(used)) + _OTHER + 1, _LINE
        self._edges, self._prefix, nodes = trie.from_lines(self._id_of_point[folded], len(used) + _OTHER + 1)
        is_word = np.zeros(len(self._prefix), bool)
        is_word[nodes[nodes > _OTHER]] = True
        self._counts = _word_counts(self._prefix, is_word)

    def find(self, points: Array) -> Array:
        """The start and end of every match, by start, and the longest first."""
        kinds = characters.kinds()
        folded, places = _fold(points, kinds, characters.caseless_forms())
        nodes, lengths = trie.longest_matches(self._edges, self._id_of_point.take(folded), _OTHER + 1)
        return _matches(nodes, lengths, self._prefix, self._counts, places, points, kinds)


@kernel
def _fold(points: Array, kinds: Array, forms: Array) -> tuple[Array, Array]:
    """The characters that count, and the place of each."""
    folded, places = np.empty(len(points), np.uint32), np.empty(len(points), np.int32)
    count = 0
    for at in range(len(points)):
        point = forms[points[at]]
        if point == 0x20 or point == GAP_POINT:
            point = 0x20
            if 0 < at < len(points) - 1:
                before, after = kinds[points[at - 1]], kinds[points[at + 1]]
                if HAN <= min(before, after) <= KATAKANA and max(before, after) >= LETTER:
                    continue
        folded[count], places[count] = point, at
        count += kinds[point] != INVISIBLE
    return folded[:count], places[:count]


@kernel
def _word_counts(prefix: Array, is_word: Array) -> Array:
    """How many words each node starts with, itself among them. A node comes after its prefix."""
    counts = is_word.astype(np.uint8)
    for node in range(len(prefix)):
        counts[node] += counts[prefix[node]]
    return counts


@kernel
def _matches(
    nodes: Array, lengths: Array, prefix: Array, counts: Array, places: Array, points: Array, kinds: Array
) -> Array:
    starts, count, most = np.empty(len(nodes) + 1, np.int32), 0, 0
    for start in range(len(nodes)):
        words = counts[np.uint64(nodes[start])]
        starts[count] = start
        count, most = count + (words > 0), most + words
    found, rows = np.empty((most, 2), np.int32), 0
    for start in starts[:count]:
        node, stop = nodes[start], np.int64(start) + lengths[start]
        if start and min(kinds[points[places[start - 1]]], kinds[points[places[start]]]) >= LETTER:
            continue
        while counts[node]:
            end = places[stop - 1] + 1
            while end < len(points) and kinds[points[end]] == INVISIBLE:
                end += 1
            is_edge = end == len(points) or min(kinds[points[places[stop - 1]]], kinds[points[end]]) < LETTER
            if is_edge and counts[node] > counts[prefix[node]]:
                found[rows, 0], found[rows, 1] = places[start], end
                rows += 1
            node, stop = prefix[node], stop - 1
    return found[:rows]
