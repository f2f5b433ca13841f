"""The tagger: a small convolutional network that reads each sentence, and marks the names and terms in it.

Each token gets a tag: outside any span, or the first, an inner, the last or the only token of a span of some type.
"""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np

from chengci.models import network, weights
from chengci.models.vectors import Vectors, best_cut, general_index, hash_of, rows_of, shipped_vectors
from chengci.options.thresholds import TYPES
from chengci.run.kernel import Array, aligned_zeros, kernel
from chengci.text.characters import to_points
from chengci.text.script import fold_script

#: Tag 0 is outside. That of a token inside a span is `tag_of(type, place)`.
FIRST, INNER, LAST, ONLY = range(4)
TAG_COUNT = 1 + 4 * len(TYPES)
#: What is looked up for each token. The word is that of the likeliest cut into common words, and the entry
#: that of the likeliest cut by the general dictionary.
INPUTS: tuple[str, ...] = (
    "character",
    "pair",
    "word",
    "word_cluster",
    "place_in_word",
    "word_rarity",
    "in_title_marks",
)
INPUTS += ("entry_tag", "place_in_entry", "entry_rarity")
#: Pairs and words share this many rows, by their hashes.
HASHED_ROWS = 2**17
#: Each layer mixes a token with those this far to its left and right.
DILATIONS = (1, 2, 4, 1, 7, 1)
LONGEST_SPAN = 32
#: A span is given from this chance on.
_LEAST_CHANCE = 0.04
_REACH, _TYPE_COUNT, _TILES_AT_ONCE = sum(DILATIONS), len(TYPES), 8
#: A Latin run or a number is read as the first of these kinds that fits it.
_RUN_KINDS = {"4": r"\d{4}", "1": r"[\W\d]+", "D": ".", "E": r".*\d.*", "C": "[^a-z]+", "B": "[A-Z].*", "a": ".*"}
_SAME_MARKS = str.maketrans("「」『』‧・•．\t", "“”‘’···。 ")


def tag_of(type: int, place: int) -> int:
    return 1 + 4 * type + place


def points_of(spellings: Sequence[str]) -> Array:
    """The one code point as which the tagger reads each symbol, whatever its script or width.

    >>> "".join(map(chr, points_of(["霧", "，", "Redis", "2024", "\\n"])))
    '雾,B4\\n'
    """

    def plain(spelling: str) -> str:
        if len(spelling) > 1 or (spelling.isalnum() and spelling < "⺀"):
            return next(kind for kind, pattern in _RUN_KINDS.items() if re.fullmatch(pattern, spelling))
        return unicodedata.normalize("NFKC", spelling.translate(_SAME_MARKS))[0]

    return to_points(fold_script("\n".join(map(plain, spellings)), "simplified", in_doubt=True))[::2].copy()


def describe(points: Array, row_of_point: Array, vectors: Vectors) -> Array:
    """By token and input: the row to look up."""
    cuts = np.zeros((2, len(points) + 1, 4), np.int64)
    for index, cut in zip((vectors.index, general_index()), cuts, strict=True):
        best_cut(points, *index, cut)
    return _describe(points, row_of_point, cuts[0], cuts[1], np.empty((len(points), len(INPUTS)), np.int32))


@dataclass(frozen=True)
class Tagger:
    #: The code points that have rows of their own, and a table for each of INPUTS.
    points: Array
    tables: list[Array]
    #: The dense layers: one on the inputs, one for each of DILATIONS, and one that gives the tags' scores.
    layers: list[Array]
    #: By dilation: the weights of each feature's left neighbour, of itself and of its right neighbour.
    mixes: Array
    vectors: Vectors

    @classmethod
    def of(cls, arrays: dict[str, Array], layers: list[Array]) -> "Tagger":
        vectors = shipped_vectors()
        tables = arrays | {"word": arrays["pair"], "word_cluster": vectors.clusters}
        return cls(arrays["points"], [tables[name] for name in INPUTS], layers, arrays["mixes"], vectors)

    @cached_property
    def _row_of_point(self) -> Array:
        return rows_of(self.points)

    def spans(self, points: Array) -> tuple[Array, Array]:
        """The start, stop and type of each possible span of a text, and its chance. The text ends with a line end."""
        return likely_spans(self.chances(points), points)

    def chances(self, points: Array) -> Array:
        """By token, the chance of each tag."""
        rows = describe(np.pad(points, _REACH, constant_values=ord("\n")), self._row_of_point, self.vectors)
        return network.softmax(np.concatenate(list(self._scores(rows)))[: len(points)])

    def _scores(self, rows: Array) -> Iterator[Array]:
        """The tiles overlap, so that a token has the same neighbours wherever a tile ends."""
        step = network.TILE - 2 * _REACH
        starts = np.arange(0, len(rows) - 2 * _REACH, step)
        for first in range(0, len(starts), _TILES_AT_ONCE):
            places = (starts[first : first + _TILES_AT_ONCE, None] + np.arange(network.TILE)).ravel()
            looked_up = zip(self.tables, rows.take(places, axis=0, mode="clip").T, strict=True)
            values = network.to_tiles(
                np.hstack([table.take(own, axis=0) for table, own in looked_up], dtype=np.float32)
            )
            values = network.dense(values, self.layers[0], -np.inf)
            for dilation, mix, layer in zip(DILATIONS, self.mixes, self.layers[1:], strict=False):
                mixed = _mixed(values, mix, dilation, aligned_zeros(values.shape, np.float32))
                values += network.dense(mixed, layer, 0.0)
            scores = network.dense(values, self.layers[-1], -np.inf)[:, :TAG_COUNT, _REACH:-_REACH]
            yield scores.transpose(0, 2, 1).reshape(-1, TAG_COUNT)


@cache
def shipped_tagger() -> Tagger:
    fitted = weights.load("tagger")
    return Tagger.of(fitted.arrays, fitted.layers("tagger", INPUTS))


@kernel
def _describe(points: Array, row_of_point: Array, cut: Array, entries: Array, rows: Array) -> Array:
    start = stop = word = title_ends = entry = 0
    for at in range(len(points)):
        if at == stop:
            start, stop = at, at + cut[at, 1]
            word = 1 + (hash_of(points, start, stop) >> 3) % (HASHED_ROWS - 1) if stop - start > 1 else 0
        rows[at, 0] = row_of_point[points[at]]
        rows[at, 1] = 1 + hash_of(points, at, min(at + 2, len(points))) % (HASHED_ROWS - 1)
        rows[at, 2], rows[at, 3] = word, cut[start, 3]
        rows[at, 4] = 4 * min(stop - start - 1, 3) + 2 * (at == start) + (at == stop - 1)
        rows[at, 5], rows[at, 6] = cut[start, 2] // 10, at < title_ends
        entry = at if at == 0 or at == entry + entries[entry, 1] else entry
        size = entries[entry, 1]
        rows[at, 7], rows[at, 9] = entries[entry, 3], entries[entry, 2] // 10
        rows[at, 8] = 4 * min(size - 1, 3) + 2 * (at == entry) + (at == entry + size - 1)
        if points[at] == 0x300A:  # 《
            for later in range(at + 1, min(at + LONGEST_SPAN + 2, len(points))):
                if points[later] == 0x300B or points[later] == 10:
                    title_ends = later * (points[later] != 10)
                    break
    return rows


@kernel
def _mixed(tiles: Array, mix: Array, dilation: int, mixed: Array) -> Array:
    for tile in range(len(tiles)):
        for feature in range(tiles.shape[1]):
            left, own, right = mix[0, feature], mix[1, feature], mix[2, feature]
            values, sums = tiles[tile, feature], mixed[tile, feature]
            for at in range(len(values) - 2 * dilation):
                middle, last = np.uint64(at + dilation), np.uint64(at + 2 * dilation)
                sums[middle] = left * values[at] + own * values[middle] + right * values[last]
    return mixed


def likely_spans(chances: Array, points: Array) -> tuple[Array, Array]:
    """Forward and backward over the sequences of tags in which every span that opens also closes, within its line."""
    chances[points == ord("\n")] = 0
    chances[:, 0] += 1e-9
    # By the place before each token: the weight of being between spans, and then inside a span of each type.
    before, after = np.zeros((2, len(points) + 1, _TYPE_COUNT + 1))
    spans, found = np.empty((4 * len(points), 3), np.int32), np.empty(4 * len(points), np.float32)
    count = _find_spans(chances, before, after, spans, found)
    return spans[:count].copy(), found[:count].copy()


@kernel
def _find_spans(chances: Array, before: Array, after: Array, spans: Array, found: Array) -> int:
    size, count = len(chances), 0
    scale = np.empty(size)
    before[0, 0] = after[size, 0] = 1
    for at in range(size):
        total = before[at + 1, 0] = before[at, 0] * chances[at, 0]
        for kind in range(_TYPE_COUNT):
            tag, inside = 1 + 4 * kind, before[at, kind + 1]
            closed = before[at, 0] * chances[at, tag + ONLY] + inside * chances[at, tag + LAST]
            before[at + 1, 0] += closed
            before[at + 1, kind + 1] = before[at, 0] * chances[at, tag + FIRST] + inside * chances[at, tag + INNER]
            total += closed + before[at + 1, kind + 1]
        scale[at] = 1 / total
        for state in range(_TYPE_COUNT + 1):
            before[at + 1, state] *= scale[at]
    for at in range(size - 1, -1, -1):
        between = after[at + 1, 0] * scale[at]
        after[at, 0] = between * chances[at, 0]
        for kind in range(_TYPE_COUNT):
            tag, inside = 1 + 4 * kind, after[at + 1, kind + 1] * scale[at]
            after[at, 0] += between * chances[at, tag + ONLY] + inside * chances[at, tag + FIRST]
            after[at, kind + 1] = between * chances[at, tag + LAST] + inside * chances[at, tag + INNER]
            weight = before[at, 0]
            for last in range(at, min(at + LONGEST_SPAN, size)):
                closing, going_on = (ONLY, FIRST) if last == at else (LAST, INNER)
                chance = weight * scale[last] * chances[last, tag + closing] * after[last + 1, 0]
                if chance >= _LEAST_CHANCE and count < len(found):
                    spans[count, 0], spans[count, 1], spans[count, 2], found[count] = at, last + 1, kind, chance
                    count += 1
                weight *= scale[last] * chances[last, tag + going_on]
                if weight * after[last + 1, kind + 1] < _LEAST_CHANCE:
                    break
    return count
