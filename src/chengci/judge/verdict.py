"""Judge every candidate, in two rounds.

In each round a network weighs the candidates, and they then compete for each occurrence in the corpus. The
first network sees only counts, and rules out the hopeless. The second also sees how the first contest went.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from chengci.encode.characters import HAN
from chengci.encode.corpus import Corpus, Shard
from chengci.judge import lattice, network, spelling
from chengci.judge.features import Contest, ContestFeatures, CountFeatures
from chengci.judge.network import Network
from chengci.measure import trie
from chengci.measure.candidates import Candidates
from chengci.run.kernel import Array
from chengci.run.runner import Runner
from chengci.run.store import Shared, Store, Stored

#: Log-odds under which a candidate takes no part in the contests.
_HOPELESS = -3.5
#: A pair this many times over `min_count` takes part anyway, or it would be taken for an unseen pair.
_COMMON_PAIR = 8
_NEARLY_ALL, _LONGER_FAVOUR = 0.9, 3
#: A word that is used in less than this share of its occurrences loses odds, by the square of the shortfall.
_USUAL_SHARE, _PRIOR_USES = 0.6, 2
_BATCH = 2**12
_LONG_RUN = 2**25


@dataclass(frozen=True)
class Weighing:
    """A network's word on each candidate."""

    log_odds: Array
    weight: Array
    #: By symbol: the opening and closing weights for unseen pairs.
    pair: Array


@dataclass(frozen=True)
class Verdict:
    confidence: Array
    uses: Array
    weight: Array
    pair: Array
    #: Could be listed: two or more units, not too long, and with no name's dot at an edge.
    is_eligible: Array
    #: Wins enough occurrences that a segmenter needs it.
    in_lattice: Array


def judge(
    candidates: Candidates,
    corpus: Corpus,
    runner: Runner,
    max_length: int,
    included: Array,
    networks: Sequence[Network] | None = None,
) -> Verdict:
    """`included` are nodes that the user declared to be words."""
    first, second = networks or network.shipped()
    counts = CountFeatures(candidates, partial(each_batch, runner))
    loanwords = spelling.loanwords(candidates, counts.first_unit)
    included = np.concatenate([included[candidates.length[included] > 1], loanwords])
    weighing, nodes, features = first_round(first, counts, corpus, runner, included)
    weigh(second, counts, features.rows, nodes, weighing, runner)
    is_eligible = (candidates.length > 1) & (candidates.length <= max_length)
    is_eligible &= ~spelling.has_dot_at_an_edge(candidates, counts.first_unit)
    is_possible = is_eligible & ~spelling.is_misspelled(candidates, counts.first_unit)
    del features, counts

    weighing.log_odds[loanwords] = np.maximum(weighing.log_odds[loanwords], 3)
    weight = weighing.weight
    weight[(candidates.length > 1) & ~is_possible] = 0
    weight[included] = np.maximum(weight[included], candidates.count[included] / candidates.total)
    contest = compete(candidates, nodes, weighing, None, corpus, runner)
    uses = np.zeros(len(candidates), np.float32)
    uses[nodes] = contest.tallies[:, lattice.USES] / lattice.ONE
    # A string that the last contest hardly uses, as 哈尔 beside 哈尔滨, has lost to others after all.
    used_share = (uses + _PRIOR_USES) / (candidates.count + _PRIOR_USES).astype(np.float32)
    odds = np.exp(weighing.log_odds.clip(-40, 40)) * is_possible * np.minimum(used_share / _USUAL_SHARE, 1) ** 2
    latin, latin_odds = spelling.latin_words(candidates)
    odds[latin], is_eligible[latin] = latin_odds * np.minimum(used_share[latin] / _USUAL_SHARE, 1) ** 2, True
    confidence = odds / (1 + odds + _odds_of_longer(candidates, nodes, odds))
    return Verdict(confidence, uses, weight, weighing.pair, is_eligible, uses >= 0.3)


def _odds_of_longer(candidates: Candidates, nodes: Array, odds: Array) -> Array:
    """A string that hardly occurs outside a longer one, as 二维 in 二维码, is a word only if that one is not."""
    rival = np.zeros_like(odds)
    lengths = candidates.length[nodes]
    for size in range(int(lengths.max()), 2, -1):
        longer = nodes[lengths == size]
        for shorter in (candidates.prefix[longer], candidates.suffix[longer]):
            # Only one extension on a side can take most of a string, so no index repeats.
            covers = candidates.count[longer] >= _NEARLY_ALL * candidates.count[shorter]
            best = np.maximum(odds[longer[covers]], rival[longer[covers]])
            rival[shorter[covers]] = np.maximum(rival[shorter[covers]], best)
    return rival * _LONGER_FAVOUR


def first_round(
    first: Network, counts: CountFeatures, corpus: Corpus, runner: Runner, included: Array
) -> tuple[Weighing, Array, ContestFeatures]:
    """The first weights, the candidates that stay in the running, and what their contest showed."""
    candidates = counts.candidates
    size, symbols = len(candidates), len(candidates.alphabet)
    weighing = Weighing(np.empty(size, np.float32), np.empty(size, np.float32), np.empty((symbols, 2), np.float32))
    weigh(first, counts, counts.rows, np.arange(size, dtype=np.int32), weighing, runner)
    nodes = _contestants(candidates, weighing.log_odds, included)
    contest = compete(candidates, nodes, weighing, counts.traits(weighing.weight), corpus, runner)
    return weighing, nodes, ContestFeatures(counts, contest, weighing.log_odds, partial(each_batch, runner))


def each_batch(runner: Runner, function: Callable[[slice], None], size: int) -> None:
    def run(starts: Sequence[int]) -> None:
        for start in starts:
            function(slice(start, start + _BATCH))

    list(runner.map_here(run, runner.split(range(0, size, _BATCH), 8), "Judging"))


def weigh(
    judge: Network,
    counts: CountFeatures,
    rows: Callable[[list[Array]], list[Array]],
    nodes: Array,
    weighing: Weighing,
    runner: Runner,
) -> None:
    """Write the network's word on `nodes` into `weighing`."""

    def weigh_batch(batch: slice) -> None:
        chosen = nodes[batch]
        outputs = judge.apply(np.hstack(rows(counts.relatives(chosen))))
        weight, pair = lattice_weights(counts.candidates, chosen, outputs)
        weighing.log_odds[chosen], weighing.weight[chosen] = outputs[:, network.IS_WORD], weight
        is_symbol = chosen < len(weighing.pair)
        weighing.pair[chosen[is_symbol]] = pair[is_symbol]

    each_batch(runner, weigh_batch, len(nodes))


def lattice_weights(candidates: Candidates, nodes: Array, outputs: Array) -> tuple[Array, Array]:
    """Each node's weight, and its opening and closing weights (zero unless it is one ideograph)."""
    share = (np.maximum(candidates.count[nodes], 1) / candidates.total).astype(np.float32)
    weights = share[:, None] * np.exp(outputs[:, network.WEIGHT :].clip(-30, 10))
    length, kind = candidates.length[nodes], candidates.alphabet.kinds[candidates.last_unit[nodes]]
    can_pair = (length == 1) & (kind == HAN)
    return np.where(length > 0, weights[:, 0], np.float32(1)), weights[:, 1:] * can_pair[:, None]


def _contestants(candidates: Candidates, log_odds: Array, included: Array) -> Array:
    """Every symbol, then the hopeful candidates and their prefixes, commonest first for the cache's sake."""
    length, count = candidates.length, candidates.count
    is_in = (log_odds > _HOPELESS) | ((length == 2) & (count >= _COMMON_PAIR * candidates.min_count))
    is_in[included] = True
    for size in range(int(length.max()), 2, -1):
        is_in[candidates.prefix[is_in & (length == size)]] = True
    nodes = np.flatnonzero(is_in & (length > 1))
    rarity = (64 - np.log2(count[nodes])).astype(np.uint8)
    symbols = np.arange(len(candidates.alphabet))
    return np.concatenate([symbols, nodes[np.argsort(rarity, kind="stable")]]).astype(np.int32)


def compete(
    candidates: Candidates, nodes: Array, weighing: Weighing, traits: Array | None, corpus: Corpus, runner: Runner
) -> Contest:
    row_of_node = np.zeros(len(candidates), np.int32)
    row_of_node[nodes] = np.arange(len(nodes))
    prefix = row_of_node[candidates.prefix[nodes]]
    width = 1 if traits is None else lattice.WIDTH
    arrays = (
        trie.build_edges(prefix, candidates.last_unit[nodes]), prefix, weighing.weight[nodes], weighing.pair,
        lattice.NO_TRAITS if traits is None else traits,
    )  # fmt: skip
    task = partial(
        _tally, shared=runner.share(arrays), first_unit=candidates.alphabet.first_unit,
        width=width, outbox=runner.outbox,
    )  # fmt: skip
    # Where no count can overflow 32 bits, runs are long and the first one's tallies become the totals.
    is_narrow = candidates.count.max() <= lattice.MOST_POSITIONS
    run_size = _LONG_RUN if is_narrow else lattice.MOST_POSITIONS // 2
    runs = runner.split(corpus.shards, 1, at_least=corpus.size // run_size + 1)
    results = runner.map(task, runs if is_narrow else _short_enough(runs), "Weighing occurrences")
    wide_enough: Any = np.uint32 if is_narrow else np.uint64
    tallies, pair_tallies = (part.take().astype(wide_enough, copy=False) for part in next(results))
    for part, pair_part in results:
        tallies += part.take()
        pair_tallies += pair_part.take()
        del part
    return Contest(nodes, row_of_node, tallies, pair_tallies)


def _short_enough(runs: list[Sequence[Shard]]) -> list[Sequence[Shard]]:
    """Shards differ in size, so an even split by their number may still leave a run too long."""
    fits = [sum(shard.size for shard in run) <= lattice.MOST_POSITIONS for run in runs]
    return [
        part for run, fit in zip(runs, fits, strict=True) for part in ([run] if fit else [[shard] for shard in run])
    ]


def _tally(
    shards: Sequence[Shard], shared: Shared[tuple[Array, ...]], first_unit: int, width: int, outbox: Store
) -> tuple[Stored, Stored]:
    edges, prefix, weight, pair, traits = shared.get()
    tallies, pair_tallies = lattice.new_tallies(len(prefix), width), np.zeros(pair.shape, np.uint32)
    for shard in shards:
        ids = shard.load()
        nodes, lengths = trie.longest_matches(edges, ids, first_unit)
        lattice.tally_paths(ids, nodes, lengths, prefix, weight, pair, first_unit, traits, tallies, pair_tallies)
    return outbox.put(tallies), outbox.put(pair_tallies)
