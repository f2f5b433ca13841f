"""The strings that could be terms: the runs of words that repeat, and whatever else the tagger marked."""

from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np
import polars as pl

from chengci.encode.corpus import Corpus
from chengci.measure.occurrences import WordIndex
from chengci.models.terms.mentions import Tagging
from chengci.models.terms.runs import Runs, count_runs
from chengci.options.thresholds import TYPES
from chengci.run.kernel import Array, kernel
from chengci.run.memory import trim_heaps
from chengci.run.runner import Runner
from chengci.segmentation.vocabulary import Lattice, Vocabulary
from chengci.text.characters import GAP, LINE

#: A string that is no run needs one mention with this chance.
_LEAST_CHANCE = 0.15


@dataclass(frozen=True)
class Strings:
    """One row for each. The runs come first, in their own order."""

    runs: Runs
    words: pl.Series
    #: By row: its length in tokens, all its occurrences, and those in which it may be meant.
    lengths: Array
    counts: Array
    uses: Array
    #: By row: the expected number of mentions as each of TYPES, and the best chance of any one mention.
    votes: Array
    best: Array
    #: The share of the corpus that the tagger read, and the least count of a row.
    tagged_share: float
    min_count: int
    #: Each time that one row's string lies inside another's: the two rows, and whether it opens the other.
    outer: Array
    inner: Array
    is_opening: Array
    #: What cuts the strings that are no runs into words.
    lattice: Lattice
    corpus: Corpus

    def __len__(self) -> int:
        return len(self.words)

    @cached_property
    def covered(self) -> Array:
        """By row, the share of its occurrences that lie inside a longer span of the tagger's."""
        mentions = np.bincount(self.inner, self.votes.sum(axis=1)[self.outer], len(self))
        return np.minimum(mentions / (self.counts * self.tagged_share + 0.5), 1)

    def parts(self) -> pl.Series:
        """Each string's words, with spaces between."""
        alphabet = self.corpus.alphabet
        ids = alphabet.encode_lines(self.words[len(self.runs) :].to_list())
        is_start = _starts(self.lattice.best_words(ids)[1], np.zeros(len(ids), bool))
        cuts = np.flatnonzero(is_start & (ids > GAP) & (np.roll(ids, 1) > GAP))
        return pl.concat([self.runs.parts(), alphabet.decode_lines(np.insert(ids, cuts, GAP))])


def gather_strings(
    corpus: Corpus,
    runner: Runner,
    vocabulary: Vocabulary,
    tagged: Tagging,
    max_length: int,
    min_count: int,
    tagged_share: float,
) -> Strings:
    """Runs need `min_count`. So do the others, unless the tagger reads the whole corpus."""
    runs, lattice = count_runs(corpus, runner, vocabulary, max_length, min_count)
    trim_heaps()  # Counting was the peak, and polars cannot use what it has freed.
    mentions = tagged()
    others = mentions.filter(pl.col("best") >= _LEAST_CHANCE, ~pl.col("word").is_in(runs.strings.implode()))["word"]
    words = pl.concat([runs.strings, others])
    ids = corpus.alphabet.encode_lines(words.to_list())
    index = WordIndex.of_lines(ids, corpus.alphabet)
    nesting = runner.aside(partial(_nesting, index, ids))
    counts, least = index.counts(corpus, runner), 1 if tagged_share == 1 else min_count
    counts[: len(runs)] = np.maximum(counts[: len(runs)], runs.uses)
    is_kept = counts >= least
    words, counts = words.filter(is_kept), counts[is_kept]

    voted = words.to_frame("word").join(mentions, "word", "left", maintain_order="left").fill_null(0)
    votes, best = voted.select(TYPES).to_numpy(), voted["best"].to_numpy()
    uses = np.clip(np.rint(votes.sum(axis=1) / tagged_share), 1, counts).astype(np.int64)
    uses[: len(runs)] = runs.uses

    lengths, outer, inner, is_opening = nesting()
    row, pairs = np.cumsum(is_kept, dtype=np.int32) - 1, is_kept[outer] & is_kept[inner] & (inner != outer)
    nested = row[outer[pairs]], row[inner[pairs]], is_opening[pairs]
    return Strings(
        runs, words, lengths[is_kept], counts, uses, votes, best, tagged_share, least, *nested, lattice, corpus
    )


def _nesting(index: WordIndex, ids: Array) -> tuple[Array, Array, Array, Array]:
    """Of the lines that were indexed: their lengths, and `outer`, `inner` and `is_opening` as `Strings` has them."""
    ends = np.flatnonzero(ids == LINE)
    sizes = np.diff(ends, prepend=-1)
    line = np.arange(len(ends), dtype=np.int32).repeat(sizes)
    inner, starts, _ = index.places(ids)
    lengths = sizes - 1 - np.bincount(line[ids == GAP], minlength=len(ends))
    return lengths, line[starts], inner, ids[starts - 1] == LINE


@kernel
def _starts(lengths: Array, is_start: Array) -> Array:
    """Whether a word of the best path starts at each position."""
    at = 0
    while at < len(lengths):
        is_start[at] = True
        at += lengths[at]
    return is_start
