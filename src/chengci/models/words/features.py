"""How the inputs of the judge of words are laid out.

A network sees statistics of a candidate and of its relatives, never which characters it has. The features
themselves are in `counted.py` and `usage.py`. To add one, add a line there and run `python -m training words`.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeVar

import numpy as np

from chengci.models.features import Feature
from chengci.models.network import TILE, each_batch, new_tiles
from chengci.run.kernel import Array, kernel, prefetch
from chengci.run.runner import Runner

T = TypeVar("T")

#: Features are 16-bit fixed point. That halves their memory, and holds values from -32 to 32.
SCALE = 1024


class Relatives(NamedTuple):
    """For 中国人民 these are itself, 中国人, 国人民, 中, 民, 中国 and 人民. A missing one is node 0."""

    own: Array
    prefix: Array
    suffix: Array
    first: Array
    last: Array
    #: The two parts of its weakest split.
    left: Array
    right: Array


ALL = " ".join(Relatives._fields)
ENDS, AFFIXES = "own first last", "own prefix suffix"
NEAR = "own prefix suffix first last"


class FeatureTable:
    """The values of some features, with one row for each of some candidates."""

    def __init__(
        self, features: Sequence[Feature[T]], source: Callable[[slice], T], row_of_node: Array, runner: Runner
    ) -> None:
        self._row_of_node = row_of_node
        self._values = np.empty((int(row_of_node.max()) + 1, len(features)), np.int16)
        self._columns = [np.flatnonzero([each in f.of.split() for f in features]) for each in Relatives._fields]
        self.names = names(features)

        def fill(batch: slice) -> None:
            figures, rows = source(batch), self._values[batch]
            columns = np.empty(rows.shape[::-1], np.float32)
            for column, feature in zip(columns, features, strict=True):
                column[:] = feature.compute(figures)
            columns *= SCALE
            rows[:] = np.rint(columns, out=columns).clip(-(2**15), 2**15 - 1, out=columns).astype(np.int16).T

        each_batch(runner, fill, len(self._values))
        # The first row stands for a relative that is missing, or off the shortlist.
        self._values[0] = 0

    def gather(self, relatives: Relatives, tiles: Array, start: int) -> int:
        """Write its columns of the network's inputs from `start` on, and return where they end."""
        for nodes, columns in zip(relatives, self._columns, strict=True):
            if len(columns):
                _gather(self._values, self._row_of_node, nodes, columns, tiles, start)
                start += len(columns)
        return start


def names(features: Sequence[Feature[T]]) -> list[str]:
    """In the order of a network's inputs."""
    return [f"{relative}.{f.name}" for relative in Relatives._fields for f in features if relative in f.of.split()]


def input_tiles(tables: Sequence[FeatureTable], relatives: Relatives) -> Array:
    tiles, start = new_tiles(len(relatives.own), sum(len(table.names) for table in tables)), 0
    for table in tables:
        start = table.gather(relatives, tiles, start)
    return tiles


@kernel
def _gather(values: Array, row_of_node: Array, nodes: Array, columns: Array, tiles: Array, start: int) -> None:
    rows = np.empty(TILE, np.uint32)
    for tile in range(len(tiles)):
        size = min(TILE, len(nodes) - tile * TILE)
        for index in range(size):
            rows[index] = row_of_node[np.uint64(nodes[np.uint64(tile * TILE + index)])]
            prefetch(values, rows[index] * values.shape[1])
        for place in range(len(columns)):
            column = np.uint64(columns[place])
            for index in range(size):
                tiles[tile, np.uint64(start + place), index] = values[rows[index], column]
