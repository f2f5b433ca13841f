"""Dense layers, in a kernel of our own. Every fitted model runs on it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from chengci.run.kernel import Array, aligned_zeros, inner_kernel, kernel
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


def each_batch(runner: Runner, function: Callable[[slice], None], size: int) -> None:
    """Call a function on slices that cover range(size), in parallel."""
    batch = _BATCH // 2 if runner.is_frugal else _BATCH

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
    result = new_tiles(len(tiles) * TILE, layer.shape[1])
    weights = np.zeros((result.shape[1], tiles.shape[1]), np.float32)
    weights[: layer.shape[1], : len(layer) - 1] = layer[:-1].T
    _multiply(tiles.ravel(), weights.ravel(), layer[-1], least, result.ravel(), tiles.shape[1], result.shape[1])
    return result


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
def _multiply(
    tiles: Array, weights: Array, biases: Array, least: float, result: Array, inputs: int, outputs: int
) -> None:
    """Eight inputs go into two outputs at a time, which fills the processor's registers. The arrays are flat."""
    for tile in range(len(tiles) // (inputs * TILE)):
        for first in range(0, inputs, _UNROLL):
            for output in range(0, len(biases), 2):
                one = _eight(weights, output * inputs + first, 1)
                other = _eight(weights, (output + 1) * inputs + first, 1)
                for row in range(TILE):
                    values = _eight(tiles, (tile * inputs + first) * TILE + row, TILE)
                    at = np.uint64((tile * outputs + output) * TILE + row)
                    result[at] = _sum(result[at], one, values)
                    result[at + np.uint64(TILE)] = _sum(result[at + np.uint64(TILE)], other, values)
        for output in range(len(biases)):
            for row in range(TILE):
                at = np.uint64((tile * outputs + output) * TILE + row)
                result[at] = max(result[at] + biases[output], np.float32(least))


@inner_kernel
def _eight(flat: Array, start: int, step: int) -> tuple[float, ...]:
    a, s = np.uint64(start), np.uint64(step)
    b, c, d = a + s + s, a + s + s + s + s, a + s + s + s + s + s + s
    return flat[a], flat[a + s], flat[b], flat[b + s], flat[c], flat[c + s], flat[d], flat[d + s]


@inner_kernel
def _sum(total: float, w: tuple[float, ...], x: tuple[float, ...]) -> float:
    total = total + w[0] * x[0] + w[1] * x[1] + w[2] * x[2] + w[3] * x[3]
    return total + w[4] * x[4] + w[5] * x[5] + w[6] * x[6] + w[7] * x[7]
