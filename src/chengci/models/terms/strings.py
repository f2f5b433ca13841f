"""The strings that could be terms: the runs of words that repeat, and whatever else the tagger marked."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from chengci.encode.corpus import Corpus
from chengci.measure.occurrences import WordIndex, count_words
from chengci.models.terms.mentions import Mentions
from chengci.models.terms.runs import Runs, count_runs
from chengci.options.thresholds import TYPES
from chengci.run.kernel import Array, kernel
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
    tagged: Mentions,
    max_length: int,
    min_count: int,
    tagged_share: float,
) -> Strings:
    """Runs need `min_count`. So do the others, unless the tagger reads the whole corpus."""
    runs, lattice = count_runs(corpus, runner, vocabulary, max_length, min_count)
    mentions = tagged()
    others = mentions.filter(pl.col("best") >= _LEAST_CHANCE, ~pl.col("word").is_in(runs.strings.implode()))["word"]
    counts = count_words(corpus, runner, pl.concat([runs.strings, others]).to_list())
    least = 1 if tagged_share == 1 else min_count
    is_kept = counts[len(runs) :] >= least
    words = pl.concat([runs.strings, others.filter(is_kept)])
    counts = np.concatenate([np.maximum(counts[: len(runs)], runs.uses), counts[len(runs) :][is_kept]])
    voted = words.to_frame("word").join(mentions, "word", "left", maintain_order="left").fill_null(0)
    votes = voted.select(TYPES).to_numpy()
    uses = np.clip(np.rint(votes.sum(axis=1) / tagged_share), 1, counts).astype(np.int64)
    uses[: len(runs)] = runs.uses

    ids = corpus.alphabet.encode_lines(words.to_list())
    ends = np.flatnonzero(ids == LINE)
    lengths = np.diff(ends, prepend=-1) - 1
    inner, starts, _ = WordIndex.of(words.to_list(), corpus.alphabet).places(ids)
    outer = np.searchsorted(ends, starts).astype(np.int32)
    nesting = outer[inner != outer], inner[inner != outer], (starts == (ends - lengths)[outer])[inner != outer]
    lengths -= np.bincount(np.searchsorted(ends, np.flatnonzero(ids == GAP)), minlength=len(words))
    best = voted["best"].to_numpy()
    return Strings(runs, words, lengths, counts, uses, votes, best, tagged_share, least, *nesting, lattice, corpus)


@kernel
def _starts(lengths: Array, is_start: Array) -> Array:
    """Whether a word of the best path starts at each position."""
    at = 0
    while at < len(lengths):
        is_start[at] = True
        at += lengths[at]
    return is_start
