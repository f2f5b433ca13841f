"""What a string looks like, whatever the corpus: a name, a technical term, a verb, a phrase, a piece.

A network reads learned vectors of the string's characters and of the common words in it.
"""

import numpy as np
import polars as pl

from chengci.models.vectors import DIMENSIONS, USAGE_DIMENSIONS, Vectors, best_cut, hash_of, look_up
from chengci.options.thresholds import TYPES
from chengci.run.kernel import Array, Int, inner_kernel, kernel
from chengci.text.characters import to_points

#: What the network tells apart. A role is a title or a job, and a piece begins or ends inside a word.
KINDS = (*TYPES, "role", "noun", "verb", "modifier", "function", "phrase", "piece")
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
_LONGEST_STRING = 32
_FIRST_USAGE = len(VECTORS) * DIMENSIONS


def spelling_inputs(strings: pl.Series, vectors: Vectors) -> Array:
    """A row of INPUTS for each string, which must be in simplified characters."""
    points, table = normalised(strings).copy(), np.zeros((len(strings), len(INPUTS)), np.int16)
    tables = vectors.row_of_point, vectors.characters, *vectors.index, vectors.clusters
    return _inputs(points, np.flatnonzero(points == ord("\n")), *tables, table)


def normalised(strings: pl.Series) -> Array:
    """Code points with a line end after each string, in which `a` stands for a Latin run and `1` for a number."""
    runs = strings.str.replace_all(r"[!-~]*[\p{Latin}\p{Greek}][!-~\p{Latin}\p{Greek}]*", "a")
    runs = runs.str.replace_all(r"[0-9][!-@]*", "1").str.replace_all(r"[‧・•]", "·").str.replace_all(r"\s", "")
    return to_points((runs.str.head(_LONGEST_STRING) + "\n").str.join("").item())


@kernel
def _inputs(
    points: Array,
    ends: Array,
    row_of_point: Array,
    characters: Array,
    buckets: Array,
    words: Array,
    clusters: Array,
    table: Array,
) -> Array:
    cut = np.empty((_LONGEST_STRING + 1, 4), np.int64)
    for line in range(len(ends)):
        string, row = points[ends[line - 1] + 1 if line else 0 : ends[line]], table[line]
        size = len(string)
        if size == 0:
            continue
        for slot, at in enumerate((0, min(1, size - 1), max(size - 2, 0), size - 1)):
            _add(row, slot, characters[row_of_point[string[at]]])
        for point in string:
            _add(row, 4, characters[row_of_point[point]])
        rarity, cluster = look_up(hash_of(string, 0, size), buckets, words)
        _add(row, 5, clusters[cluster])

        best_cut(string, buckets, words, cut)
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


@inner_kernel
def _add(row: Array, slot: Int, vector: Array) -> None:
    for dimension in range(DIMENSIONS):
        row[np.uint64(slot * DIMENSIONS + dimension)] += vector[dimension]
