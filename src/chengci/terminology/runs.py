"""Count runs of words. The corpus is segmented, and the measuring engine then takes its words for units."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import polars as pl

from chengci.encode import evidence
from chengci.encode.alphabet import Alphabet
from chengci.encode.characters import GAP, HAN, JOINER, LETTER
from chengci.encode.corpus import Corpus, Shard
from chengci.encode.units import id_type
from chengci.measure import engine, trie
from chengci.measure.candidates import COMMONEST, LEFT, RIGHT, Candidates
from chengci.run.kernel import Array, kernel
from chengci.run.runner import Runner
from chengci.run.store import Shared, Store
from chengci.segmentation.vocabulary import Lattice, Vocabulary
from chengci.terminology.cues import STANDS_APART, TITLED, TITLES

#: In a large corpus a term has at most this many words. In a small one its words may all be single characters.
_MOST_WORDS, _SMALL_CORPUS = 8, 2**19
#: A run that has the same word beside it this often is only a part of the longer run, unless that word stands apart.
_ALWAYS = 0.97
#: A large corpus skips the runs under this share of the greatest cohesion that their count allows. They are over half
#: of all runs, and few are terms. In a small corpus of one subject, the parts of a term are too common for that.
_LEAST_COHESION, _LARGE_CORPUS = 0.22, 4_000_000
#: A title is a common word. A name needs a weight only in order to have an id.
_TITLE_WEIGHT, _NAME_WEIGHT = 1e-3, 1e-30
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
    """The strings that could be terms, one row each."""

    alphabet: WordAlphabet
    corpus: Corpus
    #: Every run of words, and its row or -1. A string that is cut in two ways has two nodes and one row.
    table: Candidates
    row_of_node: Array
    #: By row: the string, its commonest cut and that cut's first word, and its length in units.
    strings: pl.Series
    nodes: Array
    first_words: Array
    lengths: Array
    #: By row: the occurrences that begin and end with a word, and all occurrences.
    uses: Array
    counts: Array

    def __len__(self) -> int:
        return len(self.nodes)

    def parts(self) -> pl.Series:
        spelled = self.table.spell(self.nodes)
        return spelled.str.replace_all(f"{_WORD_END}( {_WORD_END})?", " ").str.strip_chars_end()


def count_runs(corpus: Corpus, runner: Runner, vocabulary: Vocabulary, max_length: int, min_count: int) -> Runs:
    alphabet, words = _segmented(corpus, runner, _with_names_and_titles(vocabulary))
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
    counts = np.maximum(count_strings(corpus, runner, strings.to_list()), uses)
    return Runs(alphabet, words, table, row_of_node, strings, nodes, first_words[nodes], lengths[nodes], uses, counts)


def _could_be_terms(table: Candidates, alphabet: WordAlphabet, first_words: Array, lengths: Array) -> Array:
    last_words, is_inner = table.last_unit, np.isin(alphabet.kinds, [GAP, JOINER])
    is_latin_word = (alphabet.kinds == LETTER) & (alphabet.words.str.len_chars().to_numpy() > 1)
    is_whole = ~is_inner[first_words] & ~is_inner[last_words] & ((lengths > 1) | is_latin_word[last_words])
    is_bound = table.shares[:, :, COMMONEST] >= _ALWAYS
    is_apart = alphabet.words.is_in(STANDS_APART).to_numpy()
    for side, shorter, added in ((LEFT, table.suffix, first_words), (RIGHT, table.prefix, last_words)):
        is_bound[shorter[is_apart[added] & (table.count >= _ALWAYS * table.count[shorter])], side] = False
    is_run = ~is_bound.any(axis=1)
    if table.total > _LARGE_CORPUS:
        is_run &= table.cohesion > _LEAST_COHESION * np.log2(table.total / table.count.clip(1))
    return np.asarray(is_whole & (is_run | (table.length == 1)))


def _titled(words: pl.DataFrame) -> pl.DataFrame:
    """word, name and title. A name that always comes with its title is one word with it, and would be no run."""
    halves = pl.col("word").str.extract_groups(TITLED).struct
    return words.select("word", name=halves[0], title=halves[1]).drop_nulls()


def _with_names_and_titles(vocabulary: Vocabulary) -> Vocabulary:
    """In an order of its own, since that of the pool depends on the partitions."""
    words = vocabulary.words.select("word", "weight")
    names = pl.DataFrame({"word": _titled(words)["name"]}).with_columns(weight=pl.lit(_NAME_WEIGHT, pl.Float32))
    titles = pl.DataFrame({"word": TITLES, "weight": _TITLE_WEIGHT}, words.schema)
    words = pl.concat([words, names.filter(pl.col("word").str.len_chars() > 1), titles])
    return replace(vocabulary, words=words.group_by("word").max().sort("word"))


def _halves(alphabet: WordAlphabet) -> Array:
    """By word: itself and 0, or the name and the title that it is made of."""
    ids = pl.DataFrame({"word": alphabet.words}).with_row_index("id")
    titled = _titled(ids).join(ids, on="word")
    for half in ("name", "title"):
        titled = titled.join(ids.rename({"word": half, "id": f"{half}_id"}), on=half)
    halves = np.stack([ids["id"].to_numpy(), np.zeros(len(ids), np.uint32)], axis=1)
    halves[titled["id"].to_numpy()] = titled.select("name_id", "title_id").to_numpy()
    return halves


def _segmented(corpus: Corpus, runner: Runner, vocabulary: Vocabulary) -> tuple[WordAlphabet, Corpus]:
    lattice = vocabulary.over(corpus.alphabet)
    symbols = len(corpus.alphabet)
    nodes = symbols + np.flatnonzero((lattice.row_of_node[symbols:] >= 0) & (lattice.weight[symbols:] > 0))
    id_of_node = np.zeros(len(lattice.prefix), np.uint32)
    id_of_node[:symbols] = np.arange(symbols)
    id_of_node[GAP], id_of_node[nodes] = symbols, symbols + 1 + np.arange(len(nodes))
    spellings = vocabulary.words["word"].gather(lattice.row_of_node[nodes])
    alphabet = WordAlphabet(corpus.alphabet, spellings, _depths(lattice.prefix)[nodes])
    shared = runner.share((lattice, _halves(alphabet)[id_of_node]))
    cut = partial(_cut, shared=shared, word_count=len(alphabet), store=runner.store)
    shards = list(runner.map(cut, corpus.shards, "Segmenting"))
    return alphabet, replace(corpus, alphabet=alphabet, shards=shards)


def _cut(shard: Shard, shared: Shared[tuple[Lattice, Array]], word_count: int, store: Store) -> Shard:
    lattice, words_of_node = shared.get()
    ids = shard.load()
    words = _follow(ids, *lattice.best_words(ids), words_of_node)
    is_present = np.zeros(word_count, bool)
    is_present[words] = True
    renumbering = np.flatnonzero(is_present).astype(id_type(word_count))
    own_ids = (np.cumsum(is_present) - 1).astype(id_type(len(renumbering))).take(words)
    return Shard(store.put(own_ids), renumbering, renumbering, len(words), shard.rows, evidence.NO_SPANS)


@kernel
def _follow(ids: Array, nodes: Array, lengths: Array, words_of_node: Array) -> Array:
    """The words of the best path. An unseen pair stays two characters."""
    words = np.empty(len(ids) + 1, np.uint32)
    count = at = 0
    while at < len(ids):
        node = nodes[at]
        if node > 0:
            words[count], words[count + 1] = words_of_node[node, 0], words_of_node[node, 1]
            count += 1 + (words_of_node[node, 1] > 0)
        else:
            for place in range(at, at + lengths[at]):
                words[count] = words_of_node[ids[place], 0]
                count += 1
        at += lengths[at]
    return words[:count]


@kernel
def _depths(prefix: Array) -> Array:
    """Of a trie whose nodes come after their prefixes."""
    depths = np.zeros(len(prefix), np.uint8)
    for node in range(1, len(prefix)):
        depths[node] = depths[prefix[node]] + 1
    return depths


def _lengths(table: Candidates, alphabet: WordAlphabet) -> Array:
    lengths: Array = (alphabet.lengths[table.last_unit] * (table.length > 0)).astype(np.int16)
    for size in range(2, int(table.length.max()) + 1):
        nodes = np.flatnonzero(table.length == size)
        lengths[nodes] += lengths[table.prefix[nodes]]
    return lengths


def count_strings(corpus: Corpus, runner: Runner, strings: Sequence[str]) -> Array:
    """Every occurrence, also those inside other words."""
    edges, prefix, nodes = trie.from_words(strings, corpus.alphabet)
    least = trie.least_symbol(edges, corpus.alphabet)
    count = partial(_count_longest, shared=runner.share(edges), least=least, node_count=len(prefix))
    counts = sum(runner.map(count, runner.split(corpus.shards, 2), "Counting terms"), np.zeros(len(prefix), np.int64))
    _add_to_prefixes(counts, prefix)
    return np.asarray(counts[nodes])


def _count_longest(shards: Sequence[Shard], shared: Shared[Array], least: int, node_count: int) -> Array:
    edges, counts = shared.get(), np.zeros(node_count, np.int64)
    for shard in shards:
        np.add.at(counts, trie.longest_matches(edges, shard.load(), least)[0], 1)
    return counts


@kernel
def _add_to_prefixes(counts: Array, prefix: Array) -> None:
    for node in range(len(prefix) - 1, 0, -1):
        counts[prefix[node]] += counts[node]
