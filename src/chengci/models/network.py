"""Dense layers, in a kernel of our own. Every fitted model runs on it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from chengci.run.kernel import Array, aligned_zeros, kernel
from chengci.run.runner import Runner

#: The rows that a layer works on at once.
TILE = 256
_UNROLL, _BATCH = 8, 2**12


@dataclass(frozen=True)
class Network:
    """Dense layers with rectifiers between them. A layer's last row is its bias."""

    layers: list[Array]

    def apply(self, features: Array) -> Array:
        """One row of outputs for each row of features.

        A kernel and not BLAS: its sums have one order, whichever batch a row is in and however many
        threads there are, so results are the same to the last bit.
        """
        return self.apply_to_tiles(to_tiles(features))[: len(features)]

    def apply_to_tiles(self, values: Array) -> Array:
        for depth, layer in enumerate(self.layers, 1):
            values = dense(values, layer, 0.0 if depth < len(self.layers) else -np.inf)
        return from_tiles(values, self.layers[-1].shape[1])


def softmax(scores: Array) -> Array:
    odds = np.exp(scores - scores.max(axis=1, keepdims=True))
    return np.asarray(odds / odds.sum(axis=1, keepdims=True))


def each_batch(runner: Runner, function: Callable[[slice], None], size: int, batch: int = _BATCH) -> None:
    """Call a function on slices that cover range(size), in parallel."""

    def run(starts: Sequence[int]) -> None:
        for start in starts:
            function(slice(start, start + batch))

    list(runner.map_here(run, runner.split(range(0, size, batch), 8), "Judging"))


def to_tiles(features: Array) -> Array:
    """By tile, feature and row in the tile, so that the innermost loops run over rows."""
    return _fill(new_tiles(*features.shape), features.astype(np.float32, copy=False))


def from_tiles(tiles: Array, width: int) -> Array:
    return tiles[:, :width].transpose(0, 2, 1).reshape(-1, width)


def dense(tiles: Array, layer: Array, least: float) -> Array:
    weights = np.zeros((layer.shape[1], tiles.shape[1]), np.float32)
    weights[:, : len(layer) - 1] = layer[:-1].T
    return _multiply(tiles, weights, layer[-1], least, new_tiles(len(tiles) * TILE, layer.shape[1]))


def new_tiles(rows: int, width: int) -> Array:
    return aligned_zeros((-(-rows // TILE), -(-width // _UNROLL) * _UNROLL, TILE), np.float32)


@kernel
def _fill(tiles: Array, features: Array) -> Array:
    rows, width = features.shape
    for tile in range(len(tiles)):
        for feature in range(width):
            for row in range(min(TILE, rows - tile * TILE)):
                tiles[tile, feature, row] = features[np.uint64(tile * TILE + row), feature]
    return tiles


@kernel
def _multiply(tiles: Array, weights: Array, biases: Array, least: float, result: Array) -> Array:
    outputs, inputs = weights.shape
    for tile in range(len(tiles)):
        for first in range(0, inputs, _UNROLL):
            x = tiles[tile, first : first + _UNROLL].reshape(-1)
            for output in range(outputs):
                a, b, c, d, e, f, g, h = weights[output, first : first + _UNROLL]
                for row in range(TILE):
                    total = result[tile, output, row] + a * x[row] + b * x[row + TILE]
                    total = total + c * x[row + 2 * TILE] + d * x[row + 3 * TILE] + e * x[row + 4 * TILE]
                    total = total + f * x[row + 5 * TILE] + g * x[row + 6 * TILE] + h * x[row + 7 * TILE]
                    result[tile, output, row] = total
        for output in range(outputs):
            for row in range(TILE):
                result[tile, output, row] = max(result[tile, output, row] + biases[output], np.float32(least))
    return result
