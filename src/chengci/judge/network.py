"""The two small networks, fitted by `python -m training`."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from chengci.run.kernel import Array, kernel

WEIGHTS_FILE = Path(__file__).with_name("weights.npz")
#: The outputs: the log-odds of being a word, and the logarithms of three lattice weights over count / N.
IS_WORD, WEIGHT, OPENING, CLOSING = range(4)
_TILE = 256
_UNROLL = 8


@dataclass(frozen=True)
class Network:
    """Dense layers with rectifiers between them. A layer's last row is its bias."""

    layers: list[Array]

    def apply(self, features: Array) -> Array:
        """One row of outputs for each row of features.

        A kernel and not BLAS: its sums have one order, whichever batch a row is in and however many
        threads there are, so results are the same to the last bit.
        """
        rows = len(features)
        values = _to_tiles(features)
        for depth, layer in enumerate(self.layers, 1):
            values = _dense(values, layer, 0.0 if depth < len(self.layers) else -np.inf)
        width = self.layers[-1].shape[1]
        return values[:, :width].transpose(0, 2, 1).reshape(-1, width)[:rows]


@cache
def shipped() -> list[Network]:
    with np.load(WEIGHTS_FILE) as arrays:
        return [Network([arrays[name] for name in sorted(arrays) if name[0] == stage]) for stage in "01"]


def save(networks: list[Network], path: Path) -> None:
    arrays = {
        f"{stage}{depth}": layer for stage, each in enumerate(networks) for depth, layer in enumerate(each.layers)
    }
    np.savez(path, allow_pickle=False, **arrays)


@kernel
def _to_tiles(features: Array) -> Array:
    """By tile, feature and row in the tile, so that the innermost loops run over rows."""
    rows, width = features.shape
    tiles = np.zeros((-(-rows // _TILE), -(-width // _UNROLL) * _UNROLL, _TILE), np.float32)
    for tile in range(len(tiles)):
        for feature in range(width):
            for row in range(min(_TILE, rows - tile * _TILE)):
                tiles[tile, feature, row] = features[np.uint64(tile * _TILE + row), feature]
    return tiles


@kernel
def _dense(tiles: Array, layer: Array, least: float) -> Array:
    inputs, outputs = len(layer) - 1, layer.shape[1]
    result = np.zeros((len(tiles), -(-outputs // _UNROLL) * _UNROLL, _TILE), np.float32)
    weights = np.zeros((outputs, tiles.shape[1]), np.float32)
    for output in range(outputs):
        for input in range(inputs):
            weights[output, input] = layer[input, output]
    for tile in range(len(tiles)):
        for first in range(0, inputs, _UNROLL):
            x = tiles[tile, first : first + _UNROLL].reshape(-1)
            for output in range(outputs):
                a, b, c, d, e, f, g, h = weights[output, first : first + _UNROLL]
                for row in range(_TILE):
                    total = result[tile, output, row] + a * x[row] + b * x[row + _TILE]
                    total = total + c * x[row + 2 * _TILE] + d * x[row + 3 * _TILE] + e * x[row + 4 * _TILE]
                    total = total + f * x[row + 5 * _TILE] + g * x[row + 6 * _TILE] + h * x[row + 7 * _TILE]
                    result[tile, output, row] = total
        for output in range(outputs):
            for row in range(_TILE):
                result[tile, output, row] = max(result[tile, output, row] + layer[inputs, output], np.float32(least))
    return result
