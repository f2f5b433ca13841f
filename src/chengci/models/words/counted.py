"""The features that counting alone gives."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from chengci.measure.candidates import BESIDE_UNIT, COMMONEST, LEFT, RIGHT, VARIETY, Candidates, weakest_splits
from chengci.models.features import Feature
from chengci.models.words.features import AFFIXES, ALL, ENDS, NEAR, FeatureTable, Relatives
from chengci.run.kernel import Array
from chengci.run.runner import Runner
from chengci.text.characters import DIGIT, HAN, JOINER, KATAKANA, LETTER

#: The networks were fitted on corpora up to this size and least count. A larger one is shown to them as this.
_LARGEST_CORPUS, _LARGEST_MIN_COUNT = 8_000_000, 12


class Counted:
    """The candidates, their relatives, and the tables of these features."""

    def __init__(self, candidates: Candidates, runner: Runner) -> None:
        self.candidates = candidates
        self.first_unit = candidates.first_units()
        nodes = np.arange(len(candidates), dtype=np.int32)
        self._parts = np.empty((2, len(nodes)), np.int32)

        def describe(batch: slice) -> _Strings:
            figures = (candidates.prefix, candidates.suffix, candidates.length, candidates.count)
            self._parts[:, batch] = weakest_splits(nodes[batch], *figures)
            return _Strings(self, nodes[batch])

        self.tables = [
            FeatureTable(CORPUS, lambda batch: _Corpus.of(candidates), np.ones_like(nodes), runner),
            FeatureTable(STRING, describe, nodes, runner),
        ]

    def relatives(self, nodes: Array) -> Relatives:
        table, nodes = self.candidates, nodes.astype(np.int32, copy=False)
        parts = self._parts.take(nodes, axis=1)
        return Relatives(
            nodes, table.prefix[nodes], table.suffix[nodes], self.first_unit[nodes], table.last_unit[nodes], *parts
        )


@dataclass(frozen=True)
class _Corpus:
    candidates: Candidates
    #: Its ideographs and kana, and each one's share of the text.
    units: Array
    share: Array
    #: The counts of the candidates that are two of those.
    pair_counts: Array

    @classmethod
    def of(cls, table: Candidates) -> "_Corpus":
        is_character = (table.alphabet.kinds >= HAN) & (table.alphabet.kinds <= KATAKANA)
        units = np.flatnonzero(is_character & (table.count[: len(is_character)] > 0))
        pairs = np.flatnonzero(table.length == 2)
        pairs = pairs[is_character[table.prefix[pairs]] & is_character[table.last_unit[pairs]]]
        return cls(table, units, table.count[units] / table.total, table.count[pairs])


CORPUS: list[Feature[_Corpus]] = [
    Feature("corpus_size", "log N", lambda c: np.log(min(c.candidates.total, _LARGEST_CORPUS))),
    Feature("least_count", "log of the least count", lambda c: np.log(min(c.candidates.min_count, _LARGEST_MIN_COUNT))),
    Feature("character_entropy", "how varied the characters are", lambda c: -(c.share * np.log(c.share)).sum()),
    Feature(
        "clause_length",
        "the share of characters that a unit follows: high if clauses are long or unpunctuated",
        lambda c: 5 * (c.share * c.candidates.shares[c.units, RIGHT, BESIDE_UNIT]).sum(),
    ),
    Feature(
        "repetitiveness",
        "the share of the text in pairs that reach the least count",
        lambda c: 3 * c.pair_counts.sum() / c.candidates.total,
    ),
]


class _Strings:
    """The figures of a batch of candidates."""

    def __init__(self, counted: Counted, nodes: Array) -> None:
        self.table, self.first_unit, self.kin = counted.candidates, counted.first_unit, counted.relatives(nodes)
        self.count, self.length = self.count_of(nodes), self.table.length[nodes]
        self.cohesion = self.table.cohesion[nodes].astype(np.float32) * (self.length > 1)
        self.entropy, self.shares = (each[nodes].astype(np.float32) for each in (self.table.entropy, self.table.shares))

    def count_of(self, nodes: Array) -> Array:
        return np.maximum(self.table.count[nodes], 1).astype(np.float32)

    def share_of(self, part: Array) -> Array:
        return np.asarray((self.length > 1) * self.count / self.count_of(part))

    def has(self, kind: int) -> Array:
        return self.table.contains(self.kin.own, self.table.alphabet.kinds == kind)

    def is_digits(self, units: Array) -> Array:
        return np.asarray(self.table.alphabet.kinds[units] == DIGIT)

    @cached_property
    def most_entropy(self) -> Array:
        return np.asarray(np.log2(self.count + 1))

    def repeats(self, distance: int) -> Array:
        """Whether its first or its last unit comes again this far away."""
        start = end = self.kin.own
        for _ in range(distance):
            start, end = self.table.suffix[start], self.table.prefix[end]
        is_same = (self.first_unit[start] == self.kin.first) | (self.table.last_unit[end] == self.kin.last)
        return np.asarray(is_same & (self.length > distance))


def _sides(side: int, name: str) -> list[Feature[_Strings]]:
    return [
        Feature(f"{name}_entropy", "the entropy of its neighbours there", lambda s: s.entropy[:, side], ALL),
        Feature(
            f"{name}_freedom",
            "that entropy, over the most that its count allows",
            lambda s: s.entropy[:, side] / s.most_entropy,
            ENDS,
        ),
        Feature(
            f"{name}_enclosed",
            "how often a unit, not a mark, is its neighbour",
            lambda s: s.shares[:, side, BESIDE_UNIT],
            NEAR,
        ),
        Feature(f"{name}_variety", "distinct neighbours per occurrence", lambda s: s.shares[:, side, VARIETY]),
        Feature(f"{name}_commonest", "the commonest neighbour's share", lambda s: s.shares[:, side, COMMONEST], NEAR),
    ]


STRING: list[Feature[_Strings]] = [
    Feature("log_count", "log of its count", lambda s: np.log(s.count), ALL),
    Feature("uncertainty", "1 / √count: how far its other figures may be off", lambda s: 2 / np.sqrt(s.count)),
    Feature("cohesion", "the mutual information of its weakest split", lambda s: s.cohesion, AFFIXES),
    Feature(
        "relative_cohesion",
        "cohesion, over the most that its count allows",
        lambda s: s.cohesion / np.log2(s.table.total / s.count + 1).clip(1),
    ),
    Feature("log_length", "log of its length, up to 8", lambda s: np.log(s.length.clip(1, 8), dtype=np.float32)),
    *_sides(LEFT, "left"),
    *_sides(RIGHT, "right"),
    Feature("one_unit", "it is one unit", lambda s: s.length == 1, "own left right"),
    Feature("two_units", "it has two units", lambda s: s.length == 2),
    Feature("three_units", "it has three units", lambda s: s.length == 3),
    Feature("four_units", "it has four units, as idioms do", lambda s: s.length == 4),
    Feature("opens_with_number", "its first unit is a number", lambda s: s.is_digits(s.kin.first)),
    Feature("closes_with_number", "its last unit is a number", lambda s: s.is_digits(s.kin.last)),
    Feature("has_letters", "it holds a Latin run", lambda s: s.has(LETTER)),
    Feature("has_dot", "it holds the dot of a foreign name", lambda s: s.has(JOINER)),
    Feature("doubled", "an outer unit is doubled, as in 清清楚楚", lambda s: s.repeats(1)),
    Feature("echoed", "an outer unit comes again after one other, as in 若隐若现", lambda s: s.repeats(2)),
    Feature("share_of_prefix", "its count over its prefix's", lambda s: s.share_of(s.kin.prefix)),
    Feature("share_of_suffix", "its count over its suffix's", lambda s: s.share_of(s.kin.suffix)),
    Feature("share_of_left", "its count over its left part's", lambda s: s.share_of(s.kin.left)),
    Feature("share_of_right", "its count over its right part's", lambda s: s.share_of(s.kin.right)),
]
