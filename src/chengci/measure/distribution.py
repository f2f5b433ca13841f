"""How candidates spread over frequency, cohesion and freedom, in bins: millions of points stay drawable."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np

from chengci.run.kernel import Array

AXES = ("count", "cohesion", "freedom")
PAIRS = list(combinations(range(len(AXES)), 2))
BINS = 36
_AT_ONCE = 2**18


@dataclass(frozen=True)
class Distribution:
    #: The least and greatest value on each axis; the count's are logarithms to base 10.
    ranges: list[list[float]]
    #: For each of PAIRS, the number of candidates by bin of the first axis and bin of the second.
    grids: list[list[list[int]]]

    @classmethod
    def of(cls, count: Array, cohesion: Array, freedom: Array) -> "Distribution":
        ends = [(values.min(), values.max()) if len(values) else (1, 1) for values in (count, cohesion, freedom)]
        ranges = [[float(low), float(max(high, low + 1))] for low, high in (np.log10(ends[0]), *ends[1:])]
        return cls(ranges, _grids(ranges, count, cohesion, freedom))

    def of_part(self, count: Array, cohesion: Array, freedom: Array) -> "Distribution":
        """Some of the candidates, in the same bins."""
        return Distribution(self.ranges, _grids(self.ranges, count, cohesion, freedom))


def _grids(ranges: list[list[float]], count: Array, cohesion: Array, freedom: Array) -> list[list[list[int]]]:
    cube = np.zeros(BINS**3, np.int64)
    for start in range(0, len(count), _AT_ONCE):
        part = slice(start, start + _AT_ONCE)
        cell = np.zeros(len(count[part]), np.int32)
        for values, (low, high) in zip((np.log10(count[part]), cohesion[part], freedom[part]), ranges, strict=True):
            cell = cell * BINS + ((values - low) * (BINS / (high - low))).astype(np.int32).clip(0, BINS - 1)
        cube += np.bincount(cell, minlength=BINS**3)
    return [cube.reshape(BINS, BINS, BINS).sum(3 - first - second).tolist() for first, second in PAIRS]
