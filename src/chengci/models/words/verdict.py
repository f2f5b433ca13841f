"""Judge every candidate, in three rounds.

The first network sees only counts, and rules out the hopeless. After it and after the second, the shortlisted
candidates share out the text's characters in a pass over the lattice, and the next network sees how that went.
"""

from dataclasses import dataclass, replace

import numpy as np

from chengci.encode.corpus import Corpus
from chengci.measure.candidates import Candidates
from chengci.models import weights
from chengci.models.network import Network, each_batch, from_tiles
from chengci.models.words import features, passes, spelling, usage
from chengci.models.words.counted import CORPUS, STRING, Counted
from chengci.run.kernel import Array
from chengci.run.runner import Runner
from chengci.segmentation import lattice
from chengci.text.characters import HAN, LETTER

_COUNTED = [*features.names(CORPUS), *features.names(STRING)]
_USED = [*_COUNTED, *features.names(usage.COMPANY), *features.names(usage.USAGE)]
#: The inputs of each round's network.
INPUTS = {"first": _COUNTED, "second": _USED, "third": _USED}
#: The outputs: the log-odds of being a word, and the logarithms of three lattice weights over count / N.
IS_WORD, WEIGHT, OPENING, CLOSING = range(4)

#: For each pass, the log-odds under which a candidate is left off the shortlist. That loses few words.
_HOPELESS = -3, -2.5
#: A pair this many times over `min_count` stays on it anyway, or it would be taken for an unseen pair.
_COMMON_PAIR = 8
#: A long string that is likely a word weighs at least this, over its share of the text, so that its parts do not
#: take all its occurrences.
_LEAST_WEIGHT = 0.5
#: A segmenter needs the candidates with at least this many uses.
_USED_AT_ALL = 0.3


@dataclass(frozen=True)
class Verdict:
    confidence: Array
    uses: Array
    #: Its uses, counting one for each post or paragraph.
    posts: Array
    weight: Array
    #: By symbol: the opening and closing weights for unseen pairs.
    pair: Array
    #: Could be listed: a Latin word or two or more units, not too long, and with no name's dot at an edge.
    is_eligible: Array
    in_lattice: Array


class Rounds:
    """The judge's state between rounds. Training stops at each to fit its network."""

    def __init__(
        self, candidates: Candidates, corpus: Corpus, runner: Runner, max_length: int, included: Array
    ) -> None:
        """`included` are nodes that the user declared to be words."""
        self.candidates, self._corpus, self._runner = candidates, corpus, runner
        self.counted = Counted(candidates, runner)
        #: The candidates that the next network judges, and the tables of its inputs.
        self.shortlist, self._tables = np.arange(len(candidates), dtype=np.int32), self.counted.tables
        self._log_odds, self._weight = np.empty((2, len(candidates)), np.float32)
        self._pair = np.empty((len(candidates.alphabet), 2), np.float32)
        self._loanwords = spelling.loanwords(candidates, self.counted.first_unit)
        self._included = np.concatenate([included[candidates.length[included] > 1], self._loanwords])
        self._is_eligible = (candidates.length > 1) & (candidates.length <= max_length)
        self._is_eligible &= ~spelling.has_dot_at_an_edge(candidates, self.counted.first_unit)
        self._is_possible = self._is_eligible & ~spelling.is_misspelled(candidates, self.counted.first_unit)

    def inputs(self, nodes: Array) -> Array:
        """For training: a row for each node."""
        width = sum(len(table.names) for table in self._tables)
        return from_tiles(self._tiles(nodes), width)[: len(nodes)].astype(np.int16)

    def first(self, judge: Network) -> None:
        self._weigh(judge)
        tallies = self._tally(usage.traits(self.candidates, self._weight), _HOPELESS[0])
        self._is_possible[spelling.pieces_of_numbers(self.counted, tallies)] = False
        self._tables = [*self.counted.tables, usage.company_table(tallies, self._runner)]
        # The next step is the peak of memory, and needs only the first two tallies.
        tallies = replace(tallies, sums=tallies.sums[:, : lattice.SEEN + 1].copy())
        self._runner.release_freed()
        self._tables.append(usage.usage_table(self.counted, tallies, self._log_odds, self._runner))

    def second(self, judge: Network) -> None:
        self._weigh(judge)
        del self._tables[-1]
        candidates, weight, included = self.candidates, self._weight, self._included
        self._favour_long_words()
        weight[(candidates.length > 1) & ~self._is_possible] = 0
        weight[included] = np.maximum(weight[included], candidates.count[included] / candidates.total)
        self._tallies = self._tally(lattice.NO_TRAITS, _HOPELESS[1])
        self._tables.append(usage.usage_table(self.counted, self._tallies, self._log_odds, self._runner))

    def third(self, judge: Network) -> Verdict:
        self._weigh(judge)
        self._favour_long_words()
        self._weight[self._tallies.row_of_node == 0] = 0
        uses, posts = np.zeros((2, len(self.candidates)), np.float32)
        tallies, count = self._tallies, self.candidates.count[self.shortlist]
        seen, used = tallies.column(lattice.SEEN), tallies.column(lattice.USES)
        # A string that the sample missed is taken to be used.
        uses[self.shortlist] = np.where(seen > 0, used * (count / seen.clip(1)), count)
        posts[self.shortlist] = uses[self.shortlist] * (1 - tallies.column(lattice.REPEATS) / used.clip(1)).clip(0)
        posts[self._included] = self.candidates.count[self._included]
        odds = np.exp(self._log_odds.clip(-40, 40)) * self._is_possible
        odds[self._loanwords] = np.maximum(odds[self._loanwords], spelling.LOANWORD_ODDS)
        self._free_latin_runs(odds, uses, posts)
        latin, latin_odds = spelling.latin_words(self.candidates, uses)
        odds[latin], self._is_eligible[latin] = latin_odds, True
        return Verdict(
            odds / (1 + odds), uses, posts, self._weight, self._pair, self._is_eligible, uses >= _USED_AT_ALL
        )

    def _free_latin_runs(self, odds: Array, *tallies: Array) -> None:
        """A string such as 用ChatGPT写 that is no word gives its uses back to the run inside it."""
        table = self.candidates
        is_run = table.alphabet.kinds == LETTER
        doubted = self.shortlist[(odds[self.shortlist] < 1) & (table.length[self.shortlist] > 1)]
        nodes = parts = np.setdiff1d(doubted[table.contains(doubted, is_run)], self._included)
        while parts.any():
            is_hit = is_run[table.last_unit[parts]]
            for tally in tallies:
                # Whole numbers add up alike in any order.
                np.add.at(tally, table.last_unit[parts[is_hit]], np.rint(tally[nodes[is_hit]]))
            parts = table.prefix[parts]
        for values in (self._weight, *tallies):
            values[nodes] = 0

    def _favour_long_words(self) -> None:
        likely = np.flatnonzero((self._log_odds > 0) & (self.candidates.length > 2) & self._is_possible)
        least = _LEAST_WEIGHT * self.candidates.count[likely] / self.candidates.total
        self._weight[likely] = np.maximum(self._weight[likely], least)

    def _tiles(self, nodes: Array) -> Array:
        return features.input_tiles(self._tables, self.counted.relatives(nodes))

    def _weigh(self, judge: Network) -> None:
        def weigh_batch(batch: slice) -> None:
            nodes = self.shortlist[batch]
            outputs = judge.apply_to_tiles(self._tiles(nodes))[: len(nodes)]
            self._log_odds[nodes] = outputs[:, IS_WORD]
            if outputs.shape[1] > WEIGHT:
                self._weight[nodes], pair = lattice_weights(self.candidates, nodes, outputs)
                is_symbol = nodes < len(self._pair)
                self._pair[nodes[is_symbol]] = pair[is_symbol]

        each_batch(self._runner, weigh_batch, len(self.shortlist))

    def _tally(self, traits: Array, hopeless: float) -> passes.PathTallies:
        self.shortlist = _shortlist(self.candidates, self._log_odds > hopeless, self._included)
        return passes.tally(
            self.candidates, self.shortlist, self._weight, self._pair, traits, self._corpus, self._runner
        )


def shipped_networks() -> list[Network]:
    return [Network(weights.load("words").layers(name, inputs)) for name, inputs in INPUTS.items()]


def judge(candidates: Candidates, corpus: Corpus, runner: Runner, max_length: int, included: Array) -> Verdict:
    first, second, third = shipped_networks()
    rounds = Rounds(candidates, corpus, runner, max_length, included)
    with candidates.figures_set_aside(runner.store):
        runner.release_freed()
        rounds.first(first)
        rounds.second(second)
        verdict = rounds.third(third)
        del rounds
    return verdict


def lattice_weights(candidates: Candidates, nodes: Array, outputs: Array) -> tuple[Array, Array]:
    """Each node's weight, and its opening and closing weights (zero unless it is one ideograph)."""
    share = (np.maximum(candidates.count[nodes], 1) / candidates.total).astype(np.float32)
    weights = share[:, None] * np.exp(outputs[:, WEIGHT:].clip(-30, 10))
    length, kind = candidates.length[nodes], candidates.alphabet.kinds[candidates.last_unit[nodes]]
    can_pair = (length == 1) & (kind == HAN)
    return np.where(length > 0, weights[:, 0], np.float32(1)), weights[:, 1:] * can_pair[:, None]


def _shortlist(candidates: Candidates, is_hopeful: Array, included: Array) -> Array:
    """Every symbol, then the hopeful candidates and their prefixes, commonest first for the cache's sake."""
    length, count = candidates.length, candidates.count
    is_in = is_hopeful | ((length == 2) & (count >= _COMMON_PAIR * candidates.min_count))
    is_in[included] = True
    for size in range(int(length.max()), 2, -1):
        is_in[candidates.prefix[is_in & (length == size)]] = True
    nodes = np.flatnonzero(is_in & (length > 1))
    rarity = (64 - np.log2(count[nodes])).astype(np.uint8)
    symbols = np.arange(len(candidates.alphabet))
    return np.concatenate([symbols, nodes[np.argsort(rarity, kind="stable")]]).astype(np.int32)
