"""Find given words in a text, character by character, wherever the tokeniser would put its edges.

Letter case, width, invisible characters and the typesetter's space make no difference. A match never starts or ends
between two letters or digits, so `Java` is not found in `JavaScript`.
"""

from collections.abc import Sequence
from functools import cache

import numpy as np

from chengci.encode.tokens import GAP_POINT
from chengci.measure import trie
from chengci.run.kernel import Array, inner_kernel, kernel
from chengci.text import characters
from chengci.text.characters import CODE_POINTS, HAN, INVISIBLE, KATAKANA, LETTER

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
        self._word_of_node = np.full(len(self._prefix), -1, np.int32)
        spelled, firsts = np.unique(nodes, return_index=True)
        self._word_of_node[spelled[spelled > _OTHER]] = firsts[spelled > _OTHER]
        self._counts = _word_counts(self._prefix, self._word_of_node >= 0)
        #: For each word, the index of the first that is spelled alike, or -1 if it has nothing to match.
        self.first_alike = self._word_of_node[nodes]

    def find(self, points: Array) -> Array:
        """The start and end of every match, by start, and the longest first."""
        return self._match(points, as_tokens=True)[0]

    def search(self, points: Array, as_tokens: bool = False) -> tuple[Array, Array]:
        """The same, and each match's word, as a reader would search: `GPT` is also found in `ChatGPT` and `GPT4`."""
        spans, nodes = self._match(points, as_tokens)
        return spans, self._word_of_node.take(nodes)

    def _match(self, points: Array, as_tokens: bool) -> tuple[Array, Array]:
        folded, places = _fold(points, kinds := characters.kinds(), characters.caseless_forms())
        nodes, lengths = trie.longest_matches(self._edges, self._id_of_point.take(folded), _OTHER + 1)
        return _matches(nodes, lengths, self._prefix, self._counts, places, points, kinds, _capitals(), as_tokens)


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
    nodes: Array,
    lengths: Array,
    prefix: Array,
    counts: Array,
    places: Array,
    points: Array,
    kinds: Array,
    is_capital: Array,
    as_tokens: bool,
) -> tuple[Array, Array]:
    starts, count, most = np.empty(len(nodes) + 1, np.int32), 0, 0
    for start in range(len(nodes)):
        words = counts[np.uint64(nodes[start])]
        starts[count] = start
        count, most = count + (words > 0), most + words
    found, found_nodes, rows = np.empty((most, 2), np.int32), np.empty(most, np.int32), 0
    for start in starts[:count]:
        node, stop = nodes[start], np.int64(start) + lengths[start]
        before, first = points[places[max(start - 1, 0)]], points[places[start]]
        if start and not _is_edge(kinds[before], kinds[first], is_capital[before], is_capital[first], as_tokens):
            continue
        while counts[node]:
            end = places[stop - 1] + 1
            while end < len(points) and kinds[points[end]] == INVISIBLE:
                end += 1
            last, after = points[places[stop - 1]], points[end] if end < len(points) else np.uint32(0)
            is_edge = _is_edge(kinds[last], kinds[after], is_capital[last], is_capital[after], as_tokens)
            if is_edge and counts[node] > counts[prefix[node]]:
                found[rows, 0], found[rows, 1] = places[start], end if as_tokens else places[stop - 1] + 1
                found_nodes[rows] = node
                rows += 1
            node, stop = prefix[node], stop - 1
    return found[:rows], found_nodes[:rows]


@inner_kernel
def _is_edge(kind: int, next_kind: int, is_capital: bool, is_next_capital: bool, as_tokens: bool) -> bool:
    """It takes no arrays, since counting their references would cost more than all the rest."""
    return min(kind, next_kind) < LETTER or (not as_tokens and (kind != next_kind or is_next_capital > is_capital))


@cache
def _capitals() -> Array:
    return np.asarray(characters.plain_forms(True) != characters.caseless_forms())
