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
        start = ends[line - 1] + 1 if line else 0
        size = ends[line] - start
        if size == 0:
            continue
        for slot, at in enumerate((0, min(1, size - 1), max(size - 2, 0), size - 1)):
            _add(table, line, slot, characters, row_of_point[points[start + at]])
        for at in range(size):
            _add(table, line, 4, characters, row_of_point[points[start + at]])
        rarity, cluster = look_up(hash_of(points, start, start + size), buckets, words)
        best_cut(points[start : start + size], buckets, words, cut)
        at = last = word_count = singles = 0
        while at < size:
            _add(table, line, 8, clusters, np.uint16(cut[at, 3]))
            for usage in range(USAGE_DIMENSIONS):
                table[line, _FIRST_USAGE + usage] = max(table[line, _FIRST_USAGE + usage], clusters[cut[at, 3], usage])
            at, last, word_count, singles = at + cut[at, 1], at, word_count + 1, singles + (cut[at, 1] == 1)
        _add(table, line, 5, clusters, np.uint16(cluster))
        _add(table, line, 6, clusters, np.uint16(cut[0, 3]))
        _add(table, line, 7, clusters, np.uint16(cut[last, 3]))
        for slot, count in ((4, size), (8, word_count)):
            for column in range(np.uint64(slot * DIMENSIONS), np.uint64((slot + 1) * DIMENSIONS)):
                table[line, column] = np.int32(table[line, column] / np.float32(count))

        at = _FIRST_USAGE + USAGE_DIMENSIONS
        for least in (1, 2, 3, 4, 5, 7):
            table[line, at] = 64 * (size > least)
            at += 1
        for figure in (min(word_count, 6), min(singles, 6), min(cut[0, 1], 4), min(cut[last, 1], 4), 2 * (cluster > 0)):
            table[line, at] = 32 * figure
            at += 1
        for figure in (rarity, cut[0, 2], cut[last, 2], cut[0, 0] // size):
            table[line, at] = figure
            at += 1
    return table


@inner_kernel
def _add(table: Array, line: int, slot: int, vectors: Array, row: Int) -> None:
    for dimension in range(vectors.shape[1]):  # A constant would be unrolled, and not vectorised.
        table[line, np.uint64(slot * DIMENSIONS + dimension)] += vectors[row, dimension]
