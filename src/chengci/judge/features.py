"""What the networks see of a candidate: statistics of it and of its parts, never which characters it has.

Features are 16-bit fixed point. That halves their memory, and makes every sum over them exact.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np

from chengci.encode.characters import DIGIT, JOINER
from chengci.judge import lattice
from chengci.measure.candidates import RIGHT, Candidates, weakest_splits
from chengci.run.kernel import Array

SCALE = 1024
#: Calls a function on slices that cover range(size), in parallel.
Batcher = Callable[[Callable[[slice], None], int], None]


def _fixed(columns: Iterable[Array], rows: int) -> Array:
    columns = list(columns)
    table = np.empty((len(columns), rows), np.float32)
    for index, column in enumerate(columns):
        table[index] = column
    table *= SCALE
    return np.rint(table, out=table).clip(-(2**15), 2**15 - 1).astype(np.int16).T


def _fill(size: int, columns: Callable[[slice], list[Array]], each_batch: Batcher) -> Array:
    table = np.empty((size, len(columns(slice(0, 1)))), np.int16)

    def fill(batch: slice) -> None:
        table[batch] = _fixed(columns(batch), len(table[batch]))

    each_batch(fill, size)
    return table


def _floats(values: Array) -> Array:
    return values.astype(np.float32)


class CountFeatures:
    """What counting alone shows."""

    def __init__(self, candidates: Candidates, each_batch: Batcher) -> None:
        self.candidates = candidates
        self.profiles = _fill(len(candidates), self._profile, each_batch)
        self.profiles[candidates.length == 0] = 0
        self.first_unit = candidates.first_units()
        self._is_joiner = candidates.alphabet.kinds == JOINER
        self._corpus = _fixed(self._corpus_profile(), 1)

    def _profile(self, batch: slice) -> list[Array]:
        table = self.candidates
        count, cohesion = _floats(np.maximum(table.count[batch], 1)), _floats(table.cohesion[batch])
        entropy, shares = _floats(table.entropy[batch]), _floats(table.shares[batch])
        most_entropy = np.log2(count + 1)
        return [
            np.log(count),
            2 / np.sqrt(count),
            cohesion,
            cohesion / np.log2(table.total / count + 1),
            np.log(_floats(table.length[batch].clip(1, 8))),
            *entropy.T,
            *(entropy.T / most_entropy),
            *shares.reshape(-1, 6).T,
        ]

    def _corpus_profile(self) -> list[Array]:
        """Its size, and its style: how varied its characters are, how long its clauses, how repetitive."""
        table = self.candidates
        units = np.flatnonzero(table.length == 1)
        share = np.maximum(table.count[units], 1) / table.total
        values = [
            np.log(table.total),
            np.log(table.min_count),
            -(share * np.log(share)).sum(),
            5 * (share * table.shares[units, RIGHT, 0]).sum(),
            3 * table.count[table.length == 2].sum() / table.total,
        ]
        return [np.array(value) for value in values]

    def relatives(self, nodes: Array) -> list[Array]:
        """The node, its prefix and suffix, its first and last units, and the parts of its weakest split."""
        table = self.candidates
        parts = weakest_splits(nodes, table.prefix, table.suffix, table.length, table.count)
        return [nodes, table.prefix[nodes], table.suffix[nodes], self.first_unit[nodes], table.last_unit[nodes], *parts]

    def rows(self, relatives: list[Array]) -> list[Array]:
        table, kinds = self.candidates, self.candidates.alphabet.kinds
        nodes, prefix, suffix, first, last, left, right = relatives
        length, count = table.length[nodes], _floats(table.count[nodes])
        is_long = length > 1
        shape = [
            *(length == size for size in (1, 2, 3, 4)),
            kinds[first] == DIGIT,
            kinds[last] == DIGIT,
            table.contains(nodes, self._is_joiner),
            # Reduplication, as in 清清楚楚, 若隐若现 and 看了看.
            is_long & (last == table.last_unit[prefix]),
            is_long & (first == self.first_unit[suffix]),
            (length > 2) & (last == table.last_unit[table.prefix[prefix]]),
            (length > 2) & (first == self.first_unit[table.suffix[suffix]]),
            table.length[left] == 1,
            table.length[right] == 1,
            *(is_long * count / _floats(np.maximum(table.count[part], 1)) for part in (prefix, suffix, left, right)),
        ]
        corpus = np.broadcast_to(self._corpus, (len(nodes), self._corpus.shape[1]))
        return [_fixed(shape, len(nodes)), corpus, *(self.profiles.take(each, axis=0) for each in relatives[:5])]

    def traits(self, weight: Array) -> Array:
        """What each unit is like as a neighbour, in units of `lattice.ONE`.

        Averaged over a word's occurrences, these say something like its part of speech.
        """
        table, size = self.candidates, len(self.candidates.alphabet)
        count = np.maximum(table.count[:size], 1)
        traits = np.stack(
            [
                weight[:size] * table.total / count / 3,
                np.log(count / table.total * 1e5 + 1) / 10,
                *np.sqrt(1 - _floats(table.shares[:size, :, 0])).T,
                *(table.entropy[:size].T / 12),
            ],
            axis=1,
        ).clip(0, 1) * (table.length[:size, None] > 0)
        return np.asarray(np.rint(traits * lattice.ONE), np.uint32, order="C")


@dataclass(frozen=True)
class Contest:
    """The outcome of one pass over the lattice."""

    #: The candidates that took part, symbols first, and the row among them of each candidate (or 0).
    nodes: Array
    row_of_node: Array
    #: By row, and for unseen pairs by symbol, in units of `lattice.ONE`.
    tallies: Array
    pair_tallies: Array


class ContestFeatures:
    """What the first network and the first contest add: who wins occurrences, and how kin fare."""

    def __init__(self, counts: CountFeatures, contest: Contest, log_odds: Array, each_batch: Batcher) -> None:
        self._counts, self._contest = counts, contest
        table, nodes = counts.candidates, contest.nodes
        self._count = np.maximum(table.count[nodes], 1)
        self._is_long = table.length[nodes] > 1
        self._log_odds = log_odds[nodes].clip(-8, 8) * self._is_long
        # Whole numbers, so that the sums below are exact in any order.
        self._chance = np.rint(SCALE / (1 + np.exp(-self._log_odds))) * self._is_long
        self._kin = _fixed([*self._extensions(), *self._siblings()], len(nodes))
        self.profiles = np.hstack([_fill(len(nodes), self._profile, each_batch), self._kin])
        self.profiles[table.length[nodes] == 0] = 0
        del self._kin, self._chance, self._log_odds, self._count, self._contest
        self._row_of_node = contest.row_of_node

    def _profile(self, batch: slice) -> list[Array]:
        tallies = _floats(self._contest.tallies[batch]).T / lattice.ONE
        means = tallies / _floats(self._count[batch])
        return [
            2 * means[lattice.USES],
            np.log(means[lattice.USES] + 0.003),
            2 * self._chance[batch] / SCALE,
            np.log(tallies[lattice.USES] + 0.3),
            self._log_odds[batch],
            *(4 * means[[lattice.LEFT_CUT, lattice.RIGHT_CUT]]),
            *(4 * means[lattice.TRAITS :]),
        ]

    def _extensions(self) -> Iterable[Array]:
        """On each side: how much of a string goes to the words that are one unit longer, and how many those are."""
        table, contest = self._counts.candidates, self._contest
        size, uses = len(contest.nodes), contest.tallies[:, lattice.USES]
        for shorter in (table.suffix, table.prefix):
            rows = contest.row_of_node[shorter[contest.nodes]]
            words = _floats(np.bincount(rows, self._chance, size) / SCALE)
            yield _floats(2 * np.bincount(rows, uses, size) / lattice.ONE / self._count)
            yield _floats(2 * np.bincount(rows, self._chance * self._count, size) / SCALE / self._count)
            yield 2 * words / _floats(np.bincount(shorter, minlength=len(table))[contest.nodes] + 1)
            yield np.log(words + 0.5)

    def _siblings(self) -> Iterable[Array]:
        """How often the others of its length with the same last, or first, unit are used as words.

        For a single unit: how often it closes, or opens, an unseen pair.
        """
        table, contest = self._counts.candidates, self._contest
        symbols, nodes = len(table.alphabet), contest.nodes
        used = np.rint(contest.tallies[:, lattice.USES] / self._count * (SCALE / lattice.ONE)) * self._is_long
        size_class = (table.length.clip(2, 4) - 2).astype(np.int32)
        for edge, role in ((table.last_unit, lattice.CLOSING), (self._counts.first_unit, lattice.OPENING)):
            family = edge * 3 + size_class
            members = np.bincount(family[symbols:], minlength=3 * symbols)[family[nodes]]
            others = np.bincount(family[nodes], used, 3 * symbols)[family[nodes]] - used
            share = (others / SCALE + 0.1) / np.maximum(members, 1)
            share[:symbols] = contest.pair_tallies[:, role] / lattice.ONE / self._count[:symbols]
            yield _floats(2 * share)

    def rows(self, relatives: list[Array]) -> list[Array]:
        profiles = [self.profiles.take(self._row_of_node[each], axis=0) for each in relatives]
        return [*self._counts.rows(relatives), *profiles[:5], *(part[:, :4] for part in profiles[5:])]
