"""Short vectors for characters and for common words, which both the tagger and the judge of terms read."""

from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np

from chengci.models import weights
from chengci.read import general_words
from chengci.run.kernel import Array, Int, inner_kernel, kernel
from chengci.text.characters import CODE_POINTS, to_points

#: The length of a vector. The first few dimensions of a word's say how it is used, and the rest what it is about.
DIMENSIONS, USAGE_DIMENSIONS = 44, 20
#: Rarity is the logarithm of a word's rank in general Chinese, in tenths. This is that of an unknown word.
UNKNOWN_RARITY = 150
#: The parts of speech of the general dictionary that the models tell apart.
TAGS = ("n", "nr", "nrt", "nrfg", "ns", "nt", "nz", "j", "l", "i", "vn", "v", "a", "d", "m", "t")
_LONGEST_WORD, _BUCKET_SHIFT = 7, 14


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

    @cached_property
    def index(self) -> tuple[Array, Array]:
        return _index(np.cumsum(self.hash_steps, dtype=np.int64), self.rarities, self.word_clusters)

    @cached_property
    def row_of_point(self) -> Array:
        return rows_of(self.points)


@cache
def shipped_vectors() -> Vectors:
    return Vectors(**weights.load("vectors").arrays)


@cache
def general_index() -> tuple[Array, Array]:
    """The general dictionary. In place of a cluster it has a word's place in TAGS, counted from 1."""
    words = general_words()
    hashes = hashes_of(to_points(words["word"].str.join("\n").item() + "\n"))
    rarities = np.rint(10 * np.log(5e6 / words["frequency"].to_numpy()))
    tags = words["tag"].replace_strict(TAGS, range(1, len(TAGS) + 1), default=len(TAGS) + 1).to_numpy()
    order = np.sort(hashes << 20 | np.arange(len(hashes))) & (2**20 - 1)
    return _index(hashes[order], rarities[order], tags[order])


def _index(hashes: Array, rarities: Array, clusters: Array) -> tuple[Array, Array]:
    """For `look_up`: the buckets of hashes, and each word's hash, rarity and cluster.

    A bucket has where it starts, and a bit for the last five bits of each of its hashes, which settles most misses.
    """
    buckets = np.zeros((2 ** (32 - _BUCKET_SHIFT) + 1, 2), np.uint32)
    buckets[1:, 0] = np.cumsum(np.bincount(hashes >> _BUCKET_SHIFT, minlength=len(buckets) - 1))
    np.bitwise_or.at(buckets[:, 1], hashes >> _BUCKET_SHIFT, (1 << (hashes & 31)).astype(np.uint32))
    return buckets, np.stack([hashes, rarities, clusters], axis=1, dtype=np.uint32, casting="unsafe")


def rows_of(points: Array) -> Array:
    """By code point: its place among these, counted from 1, or 0."""
    rows = np.zeros(CODE_POINTS, np.uint16)
    rows[points] = np.arange(1, len(points) + 1)
    return rows


@kernel
def hash_of(points: Array, start: Int, stop: Int) -> int:
    state = digest = 0
    for at in range(start, stop):
        state, digest = _hash_on(state, points[at])
    return digest


@inner_kernel
def _hash_on(state: int, point: Int) -> tuple[int, int]:
    """The state after one more point, and the hash so far."""
    state = (state + int(point)) * 0x2545F4914F6CDD1D
    state ^= state >> 29
    return state, (state >> 16) & 0xFFFFFFFF


def hashes_of(lines: Array) -> Array:
    return _hash_lines(lines.copy(), np.flatnonzero(lines == ord("\n")))


@kernel
def _hash_lines(lines: Array, ends: Array) -> Array:
    for line in range(len(ends) - 1, -1, -1):
        ends[line] = hash_of(lines, ends[line - 1] + 1 if line else 0, ends[line])
    return ends


@inner_kernel
def look_up(digest: int, buckets: Array, words: Array) -> tuple[int, int]:
    """The rarity and cluster of the word with this hash."""
    row, stop = np.int64(buckets[digest >> _BUCKET_SHIFT, 0]), buckets[(digest >> _BUCKET_SHIFT) + 1, 0]
    while row < stop and words[row, 0] != digest:
        row += 1
    return (int(words[row, 1]), int(words[row, 2])) if row < stop else (UNKNOWN_RARITY, 0)


@kernel
def best_cut(string: Array, buckets: Array, words: Array, cut: Array) -> None:
    """By position: the total rarity of the best cut from there, and its first word's length, rarity, cluster."""
    size = len(string)
    cut[size, 0] = 0
    for start in range(size - 1, -1, -1):
        cut[start, 0], state = 2**30, 0
        for length in range(1, min(size - start, _LONGEST_WORD, max(size - 1, 1)) + 1):
            state, digest = _hash_on(state, string[start + length - 1])
            if length > 1 and not buckets[digest >> _BUCKET_SHIFT, 1] >> (digest & 31) & 1:
                continue
            rarity, cluster = look_up(digest, buckets, words)
            # A word's chance is about a twelfth of one over its rank.
            total = rarity + 25 + cut[start + length, 0]
            if (cluster or length == 1) and total < cut[start, 0]:
                cut[start, 0], cut[start, 1], cut[start, 2], cut[start, 3] = total, length, rarity, cluster
