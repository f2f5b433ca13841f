"""Fit one network on two losses: is this candidate a word, and does the lattice cut this passage rightly?"""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from chengci.judge import lattice, network, verdict
from chengci.judge.features import SCALE, ContestFeatures, CountFeatures
from chengci.judge.network import Network
from chengci.measure import trie
from chengci.measure.candidates import Candidates
from chengci.run.kernel import Array
from training.labels import Labels

STEPS = 6000
_LEARNING_RATE, _DECAY = 3e-3, 5e-4
#: A step takes some candidates from each of several texts, and a passage from each of a few.
_TEXTS, _CANDIDATES, _PASSAGES, _PASSAGE_WORDS = 12, 100, 2, 300
_MOST_CANDIDATES, _MOST_PASSAGES = 40_000, 120
_PASSAGE_WEIGHT = 1e-3
#: Noise on the standardised features, so that the networks cannot learn the teacher's quirks by heart.
_NOISE = 0.3


@dataclass(frozen=True)
class Passage:
    """A small lattice, renumbered over just the nodes that occur in it."""

    nodes: Array
    ids: Array
    longest: Array
    lengths: Array
    prefix: Array
    #: By node: the teacher's uses, openings and closings.
    right: Array

    def gradient(self, candidates: Candidates, outputs: Array) -> Array:
        """Of the teacher's path's negative log-likelihood: the expected counts less the teacher's."""
        weight, pair = verdict.lattice_weights(candidates, self.nodes, outputs)
        uses, pairs = np.zeros((len(self.nodes), 1), np.uint32), np.zeros((len(self.nodes), 2), np.uint32)
        first_unit = int(np.searchsorted(self.nodes, candidates.alphabet.first_unit))
        lattice.tally_paths(
            self.ids, self.longest, self.lengths, self.prefix, weight, pair, first_unit, lattice.NO_TRAITS, uses, pairs
        )
        return (np.hstack([uses, pairs]) / lattice.ONE - self.right) * (candidates.length[self.nodes, None] > 0)


class Lesson:
    """A sample of one text's candidates and passages, with their features."""

    def __init__(
        self, counts: CountFeatures, features: CountFeatures | ContestFeatures, contestants: Array,
        labels: Labels, rng: np.random.Generator,
    ) -> None:  # fmt: skip
        self.candidates, self.labels = candidates, _ = counts.candidates, labels
        is_in = np.zeros(len(candidates), bool)
        is_in[contestants] = True
        # Users meet frequent words first.
        chance = np.minimum(candidates.count, 1000) ** 0.7 * (labels.cost > 0) * is_in
        size = min(_MOST_CANDIDATES, 3 * np.count_nonzero(chance))
        self.sample = rng.choice(len(candidates), size, p=chance / chance.sum()) if size else np.zeros(1, int)
        edges = trie.build_edges(candidates.prefix * is_in, candidates.last_unit)
        words = min(_PASSAGE_WORDS, len(labels.starts) - 1)
        firsts = rng.integers(0, len(labels.starts) - words, min(_MOST_PASSAGES, len(labels.starts) // words))
        self.passages = [self._passage(slice(first, first + words), edges, is_in) for first in firsts]
        self._nodes = np.unique(np.concatenate([self.sample, *(each.nodes for each in self.passages)]))
        self._rows = np.hstack(features.rows(counts.relatives(self._nodes.astype(np.int32))))

    def rows(self, nodes: Array) -> Array:
        return self._rows[np.searchsorted(self._nodes, nodes)]

    def _passage(self, words: slice, edges: Array, is_in: Array) -> Passage:
        labels, prefix = self.labels, self.candidates.prefix
        bounds = labels.starts[words.start : words.stop + 1]
        # A word that was ruled out cannot be cut rightly.
        is_lost = np.repeat(~is_in[labels.nodes[words]], np.diff(bounds))
        ids = np.append(np.where(is_lost, 0, labels.ids[bounds[0] : bounds[-1]]), 0).astype(labels.ids.dtype)
        longest, lengths = trie.longest_matches(edges, ids, self.candidates.alphabet.first_unit)
        nodes = np.unique(longest)
        while len(more := np.union1d(nodes, prefix[nodes])) > len(nodes):
            nodes = more

        def local(of: Array) -> Array:
            return np.searchsorted(nodes, of).astype(np.int32)

        pair_starts = labels.starts[words][labels.is_unseen_pair[words]]
        used = (labels.nodes[words] * is_in[labels.nodes[words]], labels.ids[pair_starts], labels.ids[pair_starts + 1])
        right = np.stack([np.bincount(local(each), minlength=len(nodes)) for each in used], axis=1)
        return Passage(nodes, local(ids), local(longest), lengths, local(prefix[nodes]), right)


def fit(lessons: list[Lesson], hidden: tuple[int, ...], rng: np.random.Generator) -> Network:
    """Adam with a linearly falling rate, on standardised features."""
    sample = np.concatenate([lesson.rows(lesson.sample[:2000]) for lesson in lessons]).astype(np.float32)
    mean, spread = sample.mean(axis=0), np.maximum(sample.std(axis=0), 0.2 * SCALE)
    sizes = [len(mean), *hidden, network.CLOSING + 1]
    layers = [(rng.standard_normal((a + 1, b)) / np.sqrt(a)).astype(np.float32) for a, b in pairwise(sizes)]
    layers[-1] *= 0.1
    layers[-1][-1, network.WEIGHT :] = -1
    momenta, squares = [0 * layer for layer in layers], [0 * layer for layer in layers]
    noise = rng.standard_normal((2**15, len(mean)), np.float32)
    # Larger texts come up more often. Scraps are many, and must not crowd them out.
    totals = np.array([lesson.candidates.total for lesson in lessons])
    shares = np.minimum(totals, 3e5) ** 0.45 * np.where(totals < 2000, 0.1, 1)

    for step in range(1, STEPS + 1):
        chosen = [lessons[index] for index in rng.choice(len(lessons), _TEXTS, p=shares / shares.sum())]
        samples = [(lesson, rng.choice(lesson.sample, _CANDIDATES)) for lesson in chosen]
        passages = [(lesson, lesson.passages[rng.integers(len(lesson.passages))]) for lesson in chosen[:_PASSAGES]]
        rows = [lesson.rows(nodes) for lesson, nodes in samples] + [lesson.rows(p.nodes) for lesson, p in passages]
        values = [(np.concatenate(rows) - mean) / spread]
        values[0] += _NOISE * noise[rng.integers(len(noise) // 2) :][: len(values[0])]
        for layer in layers:
            values.append(values[-1] @ layer[:-1] + layer[-1])
            if layer is not layers[-1]:
                np.maximum(values[-1], 0, out=values[-1])

        gradient = _output_gradient(values.pop(), samples, passages)
        rate = _LEARNING_RATE * min(step / 100, 1) * (1.01 - step / STEPS)
        for layer, momentum, square in reversed(list(zip(layers, momenta, squares, strict=True))):
            inputs = values.pop()
            slope = np.vstack([inputs.T @ gradient + _DECAY * layer[:-1], gradient.sum(axis=0)])
            if values:
                gradient = (gradient @ layer[:-1].T) * (inputs > 0)
            momentum += 0.1 * (slope - momentum)
            square += 0.01 * (slope * slope - square)
            layer -= rate * momentum / (np.sqrt(square / (1 - 0.99**step)) + 1e-7)

    layers[0][-1] -= (mean / spread) @ layers[0][:-1]
    layers[0][:-1] /= spread[:, None]
    return Network(layers)


def _output_gradient(
    outputs: Array, samples: list[tuple[Lesson, Array]], passages: list[tuple[Lesson, Passage]]
) -> Array:
    gradient = np.zeros_like(outputs)
    is_word = np.concatenate([lesson.labels.is_word[nodes] for lesson, nodes in samples])
    cost = np.concatenate([lesson.labels.cost[nodes] for lesson, nodes in samples])
    start = len(cost)
    chance = 1 / (1 + np.exp(-outputs[:start, network.IS_WORD].clip(-30, 30)))
    gradient[:start, network.IS_WORD] = (chance - is_word) * cost / start
    for lesson, passage in passages:
        rows = slice(start, start := start + len(passage.nodes))
        gradient[rows, network.WEIGHT :] = _PASSAGE_WEIGHT * passage.gradient(lesson.candidates, outputs[rows])
    return gradient
