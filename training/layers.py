"""The arithmetic that fitting any of our networks needs. A layer's last row is its bias."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from chengci.judge.network import Network
from chengci.run.kernel import Array


def random_layers(sizes: Sequence[int], rng: np.random.Generator) -> list[Array]:
    return [(rng.standard_normal((a + 1, b)) / np.sqrt(a)).astype(np.float32) for a, b in pairwise(sizes)]


def forward(layers: Sequence[Array], inputs: Array) -> tuple[list[Array], Array]:
    """What each layer takes in, and what the last one gives."""
    values = [inputs]
    for layer in layers[:-1]:
        values.append(np.maximum(values[-1] @ layer[:-1] + layer[-1], 0))
    return values, values[-1] @ layers[-1][:-1] + layers[-1][-1]


def backward(layers: Sequence[Array], values: Sequence[Array], gradient: Array) -> list[Array]:
    """The slope of the loss for each layer, from its gradient at the outputs."""
    slopes = []
    for depth in reversed(range(len(layers))):
        slopes.append(np.vstack([values[depth].T @ gradient, gradient.sum(axis=0)]))
        if depth:
            gradient = (gradient @ layers[depth][:-1].T) * (values[depth] > 0)
    return slopes[::-1]


def falling_rate(rate: float, step: int, steps: int) -> float:
    return rate * min(step / 100, 1) * (1.01 - step / steps)


def for_raw_inputs(layers: list[Array], mean: Array, spread: Array) -> Network:
    """Fold the standardisation that they were fitted under into the first layer."""
    layers[0][-1] -= (mean / spread) @ layers[0][:-1]
    layers[0][:-1] /= spread[:, None]
    return Network(layers)
