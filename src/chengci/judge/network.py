"""The small networks, fitted by `python -m training`."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import zip_longest
from pathlib import Path

import numpy as np

from chengci.errors import ChengciError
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


def shipped(inputs: Sequence[Sequence[str]]) -> list[Network]:
    return load(WEIGHTS_FILE, tuple(map(tuple, inputs)))


@cache
def load(path: Path, inputs: tuple[tuple[str, ...], ...]) -> list[Network]:
    """`inputs` names each network's features, in order. Weights that were fitted on others are refused."""
    with np.load(path) as arrays:
        for stage, names in enumerate(inputs):
            fitted = arrays[f"inputs{stage}"].tolist() if f"inputs{stage}" in arrays else []
            for expected, found in zip_longest(names, fitted, fillvalue="nothing"):
                if expected != found:
                    raise ChengciError(f"{path} was fitted on {found} where the code gives {expected}: fit it again")
        layers = sorted(name for name in arrays if name.startswith("layer"))
        return [Network([arrays[n] for n in layers if n.startswith(f"layer{stage}.")]) for stage in range(len(inputs))]


def save(networks: Sequence[Network], inputs: Sequence[Sequence[str]], path: Path) -> None:
    arrays = {f"inputs{stage}": np.array(names) for stage, names in enumerate(inputs)}
    for stage, network in enumerate(networks):
        arrays |= {f"layer{stage}.{depth}": layer for depth, layer in enumerate(network.layers)}
    np.savez_compressed(path, allow_pickle=False, **arrays)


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
