"""What a string looks like, whatever the corpus: a name, a technical term, a verb, a phrase, a piece.

A network reads learned vectors of the string's characters and of the common words in it.
"""

from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

import numpy as np
import polars as pl

from chengci.encode.characters import CODE_POINTS, from_points, to_points
from chengci.options.thresholds import TYPES
from chengci.run.kernel import Array, Int, kernel

VECTORS_FILE = Path(__file__).with_name("vectors.npz")
#: What the network tells apart. A role is a title or a job, and a piece begins or ends inside a word.
KINDS = (*TYPES, "role", "noun", "verb", "modifier", "function", "phrase", "piece")
#: The length of a vector. The first few dimensions of a word's say how it is used, and the rest what it is about.
DIMENSIONS, USAGE_DIMENSIONS = 44, 20
#: The inputs that are vectors, in order.
VECTORS = (
    "first_character",
    "second_character",
    "last_character_but_one",
    "last_character",
    "mean_character",
    "whole_word",
    "first_word",
    "last_word",
    "mean_word",
)
#: The inputs that are single numbers. "Words" are those of the likeliest cut into two or more common words.
SCALARS = (
    *(f"longer_than_{size}" for size in (1, 2, 3, 4, 5, 7)),
    "words",
    "one_character_words",
    "first_word_length",
    "last_word_length",
    "is_common_word",
    "rarity",
    "first_word_rarity",
    "last_word_rarity",
    "cut_rarity",
)
INPUTS = (
    *(f"{name}_{at}" for name in VECTORS for at in range(DIMENSIONS)),
    *(f"greatest_usage_{at}" for at in range(USAGE_DIMENSIONS)),
    *SCALARS,
)
#: Rarity is the logarithm of a word's rank in general Chinese, in tenths. This is that of an unknown word.
UNKNOWN_RARITY = 150
_LONGEST_WORD, _LONGEST_STRING = 7, 32
_BUCKET_SHIFT = 14
_INPUT_COUNT, _FIRST_USAGE = len(INPUTS), len(VECTORS) * DIMENSIONS


@dataclass(frozen=True)
class Vectors:
    """Row 0 of each table stands for anything unknown."""

    #: The code points that have rows, from row 1 on.
    points: Array
    characters: Array
    #: For each common word, in order of its hash: the step from the hash before, its rarity, and its row of `clusters`.
    hash_steps: Array
    rarities: Array
    word_clusters: Array
    clusters: Array

    def inputs(self, points: Array) -> Array:
        """A row of INPUTS for each line of what `normalised` returned."""
        return _inputs(points, *self._tables)

    @cached_property
    def _tables(self) -> tuple[Array, ...]:
        row_of_point = np.zeros(CODE_POINTS, np.uint16)
        row_of_point[self.points] = np.arange(1, len(self.points) + 1)
        hashes = np.cumsum(self.hash_steps, dtype=np.int64)
        buckets = np.append(0, np.cumsum(np.bincount(hashes >> _BUCKET_SHIFT, minlength=2 ** (32 - _BUCKET_SHIFT))))
        words = np.stack([hashes, self.rarities, self.word_clusters], axis=1).astype(np.uint32)
        return row_of_point, self.characters, buckets.astype(np.uint32), words, self.clusters


@cache
def shipped_vectors() -> Vectors:
    with np.load(VECTORS_FILE) as arrays:
        return Vectors(**arrays)


def simplified(strings: pl.Series) -> pl.Series:
    """Each traditional character becomes its simplified one."""
    import opencc

    if strings.is_empty():
        return strings
    points = to_points(strings.str.join("\n").item())
    present = np.flatnonzero(np.bincount(points)).astype(np.uint32)
    present = present[present > ord("⺀")]
    converted = to_points(opencc.OpenCC("t2s").convert(" ".join(from_points(present))))[::2]
    if np.array_equal(converted, present):
        return strings
    table = np.arange(int(present[-1]) + 1, dtype=np.uint32)
    table[present] = converted
    return pl.Series(from_points(table[points]).split("\n"))


def normalised(strings: pl.Series) -> Array:
    """Code points with a line end after each string, in which `a` stands for a Latin run and `1` for a number."""
    runs = strings.str.replace_all(r"[!-~]*[\p{Latin}\p{Greek}][!-~\p{Latin}\p{Greek}]*", "a")
    runs = runs.str.replace_all(r"[0-9][!-@]*", "1").str.replace_all(r"[‧・•]", "·").str.replace_all(r"\s", "")
    return to_points((runs.str.head(_LONGEST_STRING) + "\n").str.join("").item())


def hash_words(strings: pl.Series) -> Array:
    points = normalised(strings)
    ends = np.flatnonzero(points == ord("\n"))
    return np.array([_hash(points, start, end) for start, end in zip([0, *(ends + 1)], ends, strict=False)])


@kernel
def _hash(points: Array, start: Int, stop: Int) -> int:
    digest = 0
    for at in range(start, stop):
        digest = (digest + int(points[at])) * 0x2545F4914F6CDD1D
        digest ^= digest >> 29
    return (digest >> 16) & 0xFFFFFFFF


@kernel
def _look_up(points: Array, start: Int, stop: Int, buckets: Array, words: Array) -> tuple[int, int]:
    """The rarity and cluster of a word."""
    digest = _hash(points, start, stop)
    for row in range(buckets[digest >> _BUCKET_SHIFT], buckets[(digest >> _BUCKET_SHIFT) + 1]):
        if words[row, 0] == digest:
            return int(words[row, 1]), int(words[row, 2])
    return UNKNOWN_RARITY, 0


@kernel
def _cut(string: Array, buckets: Array, words: Array, cut: Array) -> None:
    """By position: the total rarity of the best cut from there, and its first word's length, rarity, cluster."""
    size = len(string)
    cut[size, 0] = 0
    for start in range(size - 1, -1, -1):
        cut[start, 0] = 2**30
        for length in range(1, min(size - start, _LONGEST_WORD, max(size - 1, 1)) + 1):
            rarity, cluster = _look_up(string, start, start + length, buckets, words)
            # A word's chance is about a twelfth of one over its rank.
            total = rarity + 25 + cut[start + length, 0]
            if (cluster or length == 1) and total < cut[start, 0]:
                cut[start, 0], cut[start, 1], cut[start, 2], cut[start, 3] = total, length, rarity, cluster


@kernel
def _inputs(
    points: Array, row_of_point: Array, characters: Array, buckets: Array, words: Array, clusters: Array
) -> Array:
    ends = np.flatnonzero(points == ord("\n"))
    table = np.zeros((len(ends), _INPUT_COUNT), np.int16)
    cut = np.zeros((_LONGEST_STRING + 1, 4), np.int64)
    for line in range(len(ends)):
        string, row = points[ends[line - 1] + 1 if line else 0 : ends[line]], table[line]
        size = len(string)
        if size == 0:
            continue
        for slot, at in enumerate((0, min(1, size - 1), max(size - 2, 0), size - 1)):
            _add(row, slot, characters[row_of_point[string[at]]])
        for point in string:
            _add(row, 4, characters[row_of_point[point]])
        rarity, cluster = _look_up(string, 0, size, buckets, words)
        _add(row, 5, clusters[cluster])

        _cut(string, buckets, words, cut)
        at = last = word_count = singles = 0
        while at < size:
            _add(row, 8, clusters[cut[at, 3]])
            for usage in range(USAGE_DIMENSIONS):
                row[_FIRST_USAGE + usage] = max(row[_FIRST_USAGE + usage], clusters[cut[at, 3], usage])
            at, last, word_count, singles = at + cut[at, 1], at, word_count + 1, singles + (cut[at, 1] == 1)
        _add(row, 6, clusters[cut[0, 3]])
        _add(row, 7, clusters[cut[last, 3]])
        for dimension in range(DIMENSIONS):
            row[4 * DIMENSIONS + dimension] /= size
            row[8 * DIMENSIONS + dimension] /= word_count

        at = _FIRST_USAGE + USAGE_DIMENSIONS
        for least in (1, 2, 3, 4, 5, 7):
            row[at] = 64 * (size > least)
            at += 1
        for figure in (min(word_count, 6), min(singles, 6), min(cut[0, 1], 4), min(cut[last, 1], 4), 2 * (cluster > 0)):
            row[at] = 32 * figure
            at += 1
        row[at], row[at + 1], row[at + 2], row[at + 3] = rarity, cut[0, 2], cut[last, 2], cut[0, 0] // size
    return table


@kernel
def _add(row: Array, slot: Int, vector: Array) -> None:
    for dimension in range(DIMENSIONS):
        row[np.uint64(slot * DIMENSIONS + dimension)] += vector[dimension]
