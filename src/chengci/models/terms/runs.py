"""Count runs of words. The corpus is segmented, and the measuring engine then takes its words for units."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import polars as pl

from chengci.encode import evidence
from chengci.encode.alphabet import Alphabet
from chengci.encode.corpus import Corpus, Shard
from chengci.encode.units import id_type
from chengci.measure import engine
from chengci.measure.candidates import COMMONEST, Candidates
from chengci.run.kernel import Array, kernel
from chengci.run.runner import Runner
from chengci.run.store import Shared, Store
from chengci.segmentation.vocabulary import Lattice, Vocabulary
from chengci.text.characters import GAP, HAN, JOINER, LETTER

#: In a large corpus a term has at most this many words. In a small one its words may all be single characters.
_MOST_WORDS, _SMALL_CORPUS = 8, 2**19
#: A run that has the same word beside it this often is only a part of the longer run.
_ALWAYS = 0.97
#: A large corpus skips the runs under this share of the greatest cohesion that their count allows. They are over half
#: of all runs, and few are terms. In a small corpus of one subject, the parts of a term are too common for that.
_LEAST_COHESION, _LARGE_CORPUS = 0.22, 4_000_000
_WORD_END = "\t"


class WordAlphabet(Alphabet):
    """The symbols of an alphabet, then the gap as a unit, then words. A tab ends the spelling of each unit."""

    def __init__(self, alphabet: Alphabet, words: pl.Series, word_lengths: Array) -> None:
        self.first_unit, self.gap, self.variants = alphabet.first_unit, len(alphabet), []
        #: What each id stands for, and its length in the units of `alphabet`.
        self.words = pl.concat([pl.Series([*alphabet.spellings, " "]), words])
        self.lengths = np.concatenate([np.ones(self.gap, np.uint8), [0], word_lengths])
        self.spellings = [*alphabet.spellings[: self.first_unit], *(self.words[self.first_unit :] + _WORD_END)]
        self.kinds = np.concatenate([alphabet.kinds, [GAP], np.full(len(words), HAN)]).astype(np.uint8)


@dataclass(frozen=True)
class Runs:
    """The runs of whole words that repeat, one row each."""

    alphabet: WordAlphabet
    corpus: Corpus
    #: Every run of words, and its row or -1. A string that is cut in two ways has two nodes and one row.
    table: Candidates
    row_of_node: Array
    #: By row: the string, its commonest cut and that cut's first word.
    strings: pl.Series
    nodes: Array
    first_words: Array
    #: By row: the occurrences that begin and end with a word.
    uses: Array

    def __len__(self) -> int:
        return len(self.nodes)

    def parts(self) -> pl.Series:
        spelled = self.table.spell(self.nodes)
        return spelled.str.replace_all(f"{_WORD_END}( {_WORD_END})?", " ").str.strip_chars_end()


def count_runs(
    corpus: Corpus, runner: Runner, vocabulary: Vocabulary, max_length: int, min_count: int
) -> tuple[Runs, Lattice]:
    """Also gives the lattice that cut the corpus."""
    # The pool's order depends on the partitions.
    vocabulary = replace(vocabulary, words=vocabulary.words.sort("word"))
    lattice = vocabulary.over(corpus.alphabet)
    alphabet, words = _segmented(corpus, runner, vocabulary, lattice)
    most_words = max_length if corpus.size < _SMALL_CORPUS else min(max_length, _MOST_WORDS)
    table = engine.measure(words, runner, max(most_words, 2), min_count)
    first_words, lengths = table.first_units(), _lengths(table, alphabet)
    is_possible = (table.count >= min_count) & (lengths <= max_length)
    nodes = np.flatnonzero(is_possible & _could_be_terms(table, alphabet, first_words, lengths))
    cuts = pl.DataFrame({"cut": table.spell(nodes), "node": nodes, "uses": table.count[nodes]})
    cuts = cuts.with_columns(word=pl.col("cut").str.replace_all(_WORD_END, ""))
    # The engine's order of nodes depends on the partitions, so ties are settled by the words themselves.
    cuts = cuts.sort("word", "uses", "cut", descending=[False, True, False])
    rows = cuts["word"].rle_id().to_numpy().astype(np.int32)
    row_of_node = np.full(len(table), -1, np.int32)
    row_of_node[cuts["node"].to_numpy()] = rows
    best = cuts.filter(pl.col("word").is_first_distinct())
    nodes, strings = best["node"].to_numpy(), best["word"]
    uses = np.bincount(rows, cuts["uses"].to_numpy(), len(nodes)).astype(np.int64)
    return Runs(alphabet, words, table, row_of_node, strings, nodes, first_words[nodes], uses), lattice


def _could_be_terms(table: Candidates, alphabet: WordAlphabet, first_words: Array, lengths: Array) -> Array:
    last_words, is_inner = table.last_unit, np.isin(alphabet.kinds, [GAP, JOINER])
    is_latin_word = (alphabet.kinds == LETTER) & (alphabet.words.str.len_chars().to_numpy() > 1)
    is_whole = ~is_inner[first_words] & ~is_inner[last_words] & ((lengths > 1) | is_latin_word[last_words])
    is_run = table.shares[:, :, COMMONEST].max(axis=1) < _ALWAYS
    if table.total > _LARGE_CORPUS:
        is_run &= table.cohesion > _LEAST_COHESION * np.log2(table.total / table.count.clip(1))
    return np.asarray(is_whole & (is_run | (table.length == 1)))


def _segmented(corpus: Corpus, runner: Runner, vocabulary: Vocabulary, lattice: Lattice) -> tuple[WordAlphabet, Corpus]:
    symbols = len(corpus.alphabet)
    nodes = symbols + np.flatnonzero((lattice.row_of_node[symbols:] >= 0) & (lattice.weight[symbols:] > 0))
    id_of_node = np.zeros(len(lattice.prefix), np.uint32)
    id_of_node[:symbols] = np.arange(symbols)
    id_of_node[GAP], id_of_node[nodes] = symbols, symbols + 1 + np.arange(len(nodes))
    spellings = vocabulary.words["word"].gather(lattice.row_of_node[nodes])
    depths = _depths(lattice.prefix, np.zeros(len(lattice.prefix), np.uint8))
    alphabet = WordAlphabet(corpus.alphabet, spellings, depths[nodes])
    shared = runner.share((lattice, id_of_node))
    cut = partial(_cut, shared=shared, word_count=len(alphabet), store=runner.store)
    shards = list(runner.map(cut, corpus.shards, "Segmenting"))
    return alphabet, replace(corpus, alphabet=alphabet, shards=shards)


def _cut(shard: Shard, shared: Shared[tuple[Lattice, Array]], word_count: int, store: Store) -> Shard:
    lattice, word_of_node = shared.get()
    ids = shard.load()
    words = _follow(ids, *lattice.best_words(ids), word_of_node)
    is_present = np.zeros(word_count, bool)
    is_present[words] = True
    renumbering = np.flatnonzero(is_present).astype(id_type(word_count))
    own_ids = (np.cumsum(is_present) - 1).astype(id_type(len(renumbering))).take(words)
    return Shard(store.put(own_ids), renumbering, renumbering, len(words), shard.rows, evidence.NO_SPANS)


@kernel
def _follow(ids: Array, nodes: Array, lengths: Array, word_of_node: Array) -> Array:
    """The words of the best path. An unseen pair stays two characters."""
    words = np.empty(len(ids), np.uint32)
    count = at = 0
    while at < len(ids):
        if nodes[at] > 0:
            words[count] = word_of_node[nodes[at]]
            count += 1
        else:
            for place in range(at, at + lengths[at]):
                words[count] = word_of_node[ids[place]]
                count += 1
        at += lengths[at]
    return words[:count]


@kernel
def _depths(prefix: Array, depths: Array) -> Array:
    """Of a trie whose nodes come after their prefixes."""
    for node in range(1, len(prefix)):
        depths[node] = depths[prefix[node]] + 1
    return depths


def _lengths(table: Candidates, alphabet: WordAlphabet) -> Array:
    lengths: Array = (alphabet.lengths[table.last_unit] * (table.length > 0)).astype(np.int16)
    for size in range(2, int(table.length.max()) + 1):
        nodes = np.flatnonzero(table.length == size)
        lengths[nodes] += lengths[table.prefix[nodes]]
    return lengths
