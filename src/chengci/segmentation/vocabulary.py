"""A lexicon's words and weights, laid out as a lattice over some alphabet."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from chengci.encode.alphabet import Alphabet
from chengci.encode.characters import HAN
from chengci.judge import lattice
from chengci.measure import trie
from chengci.run.kernel import Array

_ALWAYS_WINS = 1e15
UNIT_SCHEMA = {
    "word": pl.String, "count": pl.Int64, "uses": pl.Int64,
    "weight": pl.Float32, "opening": pl.Float32, "closing": pl.Float32,
}  # fmt: skip


@dataclass(frozen=True)
class Lattice:
    edges: Array
    prefix: Array
    weight: Array
    pair: Array
    #: The row of the vocabulary's words that each node spells, or -1.
    row_of_node: Array
    first_unit: int

    def best_words(self, ids: Array) -> tuple[Array, Array]:
        """The node and length of the word that would start at each position."""
        nodes, lengths = trie.longest_matches(self.edges, ids, self.first_unit)
        lattice.best_path(ids, nodes, lengths, self.prefix, self.weight, self.pair)
        return nodes, lengths


@dataclass(frozen=True)
class Vocabulary:
    #: word, weight.
    words: pl.DataFrame
    #: Single units, as in UNIT_SCHEMA. Empty for a lexicon that is only a list of words.
    units: pl.DataFrame

    @classmethod
    def from_counts(cls, words: pl.Series, counts: pl.Series) -> "Vocabulary":
        """A unigram model, for a lexicon without learned weights."""
        counts = counts.fill_null(1).clip(1)
        weights = (counts / (3 * counts.sum() + 1000)).cast(pl.Float32)
        return cls(pl.DataFrame({"word": words, "weight": weights}), pl.DataFrame(schema=UNIT_SCHEMA))

    def insisting_on(self, word: str) -> "Vocabulary":
        """It wins wherever it occurs."""
        insisted = pl.DataFrame({"word": [word], "weight": [_ALWAYS_WINS]}, schema=self.words.schema)
        return Vocabulary(pl.concat([self.words.filter(pl.col("word") != word), insisted]), self.units)

    def over(self, alphabet: Alphabet) -> Lattice:
        units = self.units["word"].to_list()
        edges, prefix, nodes = trie.from_words(units + self.words["word"].to_list(), alphabet)
        unit_nodes, word_nodes = nodes[: len(units)], nodes[len(units) :]
        weight, pair = np.zeros(len(prefix), np.float32), np.zeros((len(alphabet), 2), np.float32)
        weight[: len(alphabet)], pair[:] = self._unseen_unit()
        is_single = unit_nodes < len(alphabet)
        weight[unit_nodes[is_single]] = self.units["weight"].to_numpy()[is_single]
        pair[unit_nodes[is_single]] = self.units.select("opening", "closing").to_numpy()[is_single]
        pair[alphabet.kinds != HAN] = 0
        word_weights = self.words["weight"].to_numpy()
        weight[word_nodes[word_weights > 0]] = word_weights[word_weights > 0]
        weight[: alphabet.first_unit] = 1
        row_of_node = np.full(len(prefix), -1, np.int32)
        row_of_node[word_nodes] = np.arange(len(word_nodes))
        row_of_node[: alphabet.first_unit] = -1
        return Lattice(edges, prefix, weight, pair, row_of_node, alphabet.first_unit)

    def _unseen_unit(self) -> tuple[float, tuple[float, float]]:
        """An unseen unit behaves like the rarest ones. With none to go by, it yields to every word."""
        rare = self.units.filter(pl.col("opening") > 0).sort("count", "word").head(200)
        if rare.is_empty():
            lightest = self.words.select(pl.col("weight").filter(pl.col("weight") > 0).min()).item() or 1
            return lightest**0.5 / 2, (0, 0)
        weight, opening, closing = rare.select(pl.col("weight", "opening", "closing").median()).row(0)
        return weight, (opening, closing)
