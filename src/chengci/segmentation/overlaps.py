"""Which words overlap a string where the segmenter does not use it."""

import numpy as np
import polars as pl

from chengci.encode.corpus import Corpus, Shard
from chengci.run.kernel import Array, kernel
from chengci.run.runner import Runner
from chengci.run.store import Shared
from chengci.segmentation.vocabulary import Lattice, Vocabulary


@kernel
def _overlapping(lengths: Array, is_inside: Array, is_start: Array, size: int, ids: Array) -> Array:
    """As lines, the words of the best path that overlap a marked occurrence without being it."""
    lines = np.zeros(2 * len(ids), np.uint32)
    end = at = 0
    while at < len(ids):
        stop = at + lengths[at]
        overlaps = False
        for inner in range(at, stop):
            overlaps |= is_inside[inner]
        if overlaps and not (is_start[at] and lengths[at] == size):
            for inner in range(at, stop):
                lines[end] = ids[inner]
                end += 1
            end += 1
        at = stop
    return lines[:end]


def overlapping_words(word: str, vocabulary: Vocabulary, corpus: Corpus, runner: Runner) -> pl.DataFrame:
    """The words that the best path uses where `word` occurs but is not used: word, count; commonest first."""
    alphabet = corpus.alphabet
    target = alphabet.encode_lines([word])[:-1]
    shared = runner.share(vocabulary.over(alphabet))
    tasks = [(shard, shared, target) for shard in corpus.shards]
    counts = [alphabet.decode_lines(lines).value_counts() for lines in runner.map(_overlapping_in, tasks, "Segmenting")]
    return pl.concat(counts).group_by("word").agg(pl.col("count").sum()).sort("count", "word", descending=[True, False])


def _overlapping_in(task: tuple[Shard, Shared[Lattice], Array]) -> Array:
    shard, shared, target = task
    ids = shard.load()
    starts = np.arange(max(0, len(ids) - len(target) + 1))
    for offset, id in enumerate(target):
        starts = starts[ids[starts + offset] == id]
    if not len(starts):
        return np.zeros(0, np.uint32)
    is_start, is_inside = np.zeros(len(ids), bool), np.zeros(len(ids), bool)
    is_start[starts] = True
    for offset in range(len(target)):
        is_inside[starts + offset] = True
    return _overlapping(shared.get().best_words(ids)[1], is_inside, is_start, len(target), ids)
