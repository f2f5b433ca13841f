"""Fit a classifier on labels that may name several classes, any of which would be right."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from chengci.judge.network import Network
from chengci.run.kernel import Array
from chengci.terminology.evidence import softmax
from training.layers import backward, falling_rate, for_raw_inputs, forward, random_layers

_BATCH = 512


@dataclass(frozen=True)
class Recipe:
    hidden: tuple[int, ...]
    steps: int
    #: On the standardised inputs, so that the network cannot learn its labels by heart.
    noise: float
    decay: float
    rate: float = 3e-3


#: From the predicted chances of a batch to the right ones.
Target = Callable[[Array], Array]
#: Draws a batch of so many inputs.
Draw = Callable[[int], tuple[Array, Target]]


def fit(draw: Draw, classes: int, recipe: Recipe, rng: np.random.Generator) -> Network:
    """Adam with a linearly falling rate, on standardised inputs."""
    sample = draw(20_000)[0].astype(np.float32)
    mean, spread = sample.mean(axis=0), sample.std(axis=0)
    spread = np.maximum(spread, 0.2 * np.median(spread))
    sizes = [len(mean), *recipe.hidden, classes]
    layers = random_layers(sizes, rng)
    momenta, squares = [0 * layer for layer in layers], [0 * layer for layer in layers]
    noise = recipe.noise * rng.standard_normal((2**14, len(mean)), np.float32)
    for step in range(1, recipe.steps + 1):
        inputs, target = draw(_BATCH)
        noisy = (inputs - mean) / spread + noise[rng.integers(len(noise) - _BATCH) :][:_BATCH]
        values, outputs = forward(layers, noisy)
        chances = softmax(outputs.clip(-30, 30))
        slopes = backward(layers, values, ((chances - target(chances)) / _BATCH).astype(np.float32))
        rate = falling_rate(recipe.rate, step, recipe.steps)
        for layer, slope, momentum, square in zip(layers, slopes, momenta, squares, strict=True):
            momentum += 0.1 * (slope - momentum)
            square += 0.01 * (slope * slope + 1e-16 - square)
            layer -= rate * (momentum / np.sqrt(square / (1 - 0.99**step)) + recipe.decay * layer)
    return for_raw_inputs(layers, mean, spread)


def within(allowed: Array, chances: Array) -> Array:
    """The chances, given that the class is one of those allowed."""
    kept = (chances + 1e-9) * allowed
    return np.asarray(kept / kept.sum(axis=1, keepdims=True))


def drawer(weights: Array, rng: np.random.Generator) -> Callable[[int], Array]:
    """Draws rows in proportion to their weights."""
    totals = np.cumsum(weights, dtype=np.float64)
    return lambda count: np.searchsorted(totals, rng.random(count) * totals[-1])
