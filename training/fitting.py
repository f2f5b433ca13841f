"""Fit one network on two losses: is this candidate a word, and does the lattice cut this passage rightly?"""

from typing import NamedTuple

import numpy as np

from chengci.judge import network
from chengci.judge.features import SCALE
from chengci.judge.network import Network
from chengci.run.kernel import Array
from training.examples import Examples, Passage
from training.layers import backward, falling_rate, for_raw_inputs, forward, random_layers

_LEARNING_RATE, _DECAY = 3e-3, 2e-4
#: A step takes some candidates from each of several texts, and a passage from each of a few.
_TEXTS, _CANDIDATES, _PASSAGES = 12, 100, 2
_PASSAGE_WEIGHT = 1e-3
#: Noise on the standardised features, so that the networks cannot learn the teachers' quirks by heart.
_NOISE = 0.15


class Recipe(NamedTuple):
    #: Of each layer. With one output, the network only says whether a candidate is a word.
    widths: tuple[int, ...]
    steps: int
    #: What listing a non-word costs, on the scale of `Labels.cost`.
    junk_cost: float


def fit(texts: list[Examples], recipe: Recipe, rng: np.random.Generator) -> Network:
    """Adam with a linearly falling rate, on standardised features."""
    sample = np.concatenate([text.rows(text.sample[:2000]) for text in texts]).astype(np.float32)
    mean, spread = sample.mean(axis=0), np.maximum(sample.std(axis=0), 0.2 * SCALE)
    sizes = [len(mean), *recipe.widths]
    layers = random_layers(sizes, rng)
    layers[-1] *= 0.1
    layers[-1][-1, network.WEIGHT :] = -1
    momenta, squares = [0 * layer for layer in layers], [0 * layer for layer in layers]
    noise = rng.standard_normal((2**15, len(mean)), np.float32)
    # Larger texts come up more often. Scraps are many, and must not crowd them out.
    totals = np.array([text.candidates.total for text in texts])
    shares = np.minimum(totals, 3e5) ** 0.45 * np.where(totals < 2000, 0.17, 1)
    passage_count = _PASSAGES if recipe.widths[-1] > network.WEIGHT else 0

    for step in range(1, recipe.steps + 1):
        chosen = [texts[index] for index in rng.choice(len(texts), _TEXTS, p=shares / shares.sum())]
        samples = [(text, rng.choice(text.sample, _CANDIDATES)) for text in chosen]
        passages = [(text, text.passages[rng.integers(len(text.passages))]) for text in chosen[:passage_count]]
        rows = [text.rows(nodes) for text, nodes in samples] + [text.rows(p.nodes) for text, p in passages]
        inputs = (np.concatenate(rows) - mean) / spread
        inputs += _NOISE * noise[rng.integers(len(noise) // 2) :][: len(inputs)]
        values, outputs = forward(layers, inputs)
        slopes = backward(layers, values, _output_gradient(outputs, samples, passages, recipe.junk_cost))
        rate = falling_rate(_LEARNING_RATE, step, recipe.steps)
        for layer, slope, momentum, square in zip(layers, slopes, momenta, squares, strict=True):
            slope[:-1] += _DECAY * layer[:-1]
            momentum += 0.1 * (slope - momentum)
            square += 0.01 * (slope * slope - square)
            layer -= rate * momentum / (np.sqrt(square / (1 - 0.99**step)) + 1e-7)

    return for_raw_inputs(layers, mean, spread)


def _output_gradient(
    outputs: Array, samples: list[tuple[Examples, Array]], passages: list[tuple[Examples, Passage]], junk_cost: float
) -> Array:
    gradient = np.zeros_like(outputs)
    is_word = np.concatenate([text.labels.is_word[nodes] for text, nodes in samples])
    cost = np.concatenate([text.labels.cost[nodes] for text, nodes in samples])
    start = len(cost)
    chance = 1 / (1 + np.exp(-outputs[:start, network.IS_WORD].clip(-30, 30)))
    gradient[:start, network.IS_WORD] = (chance * (1 - is_word) * junk_cost - (1 - chance) * is_word * cost) / start
    for text, passage in passages:
        rows = slice(start, start := start + len(passage.nodes))
        gradient[rows, network.WEIGHT :] = _PASSAGE_WEIGHT * passage.gradient(text.candidates, outputs[rows])
    return gradient
