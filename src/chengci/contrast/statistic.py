"""How surprising a word's count in a slice is, given its count in a baseline.

The score is the signed square root of the log-likelihood ratio G² (Dunning 1993), so it reads like a
z-score. Unlike a log-odds z-score it does not collapse when the baseline count is zero, which is just the
case of a new word. Significance is exact, and false discoveries are held to a share by the step-up rule of
Benjamini and Hochberg (1995).
"""

import math
from dataclasses import dataclass

import numpy as np
import polars as pl

from chengci.run.kernel import Array, kernel

#: Added to the baseline count, so that a word that is absent there has a finite ratio.
SMOOTHING = 0.5
#: One post is never a trend.
LEAST_COUNT = 2


@dataclass(frozen=True)
class Comparison:
    """Cells beside their baselines: `count` of `size` words against `base_count` of `base_size`."""

    count: Array
    size: Array
    base_count: Array
    base_size: Array

    def __getitem__(self, cells: Array) -> "Comparison":
        return Comparison(self.count[cells], self.size[cells], self.base_count[cells], self.base_size[cells])

    @property
    def expected(self) -> Array:
        expected: Array = (self.base_count + SMOOTHING) * self.size / self.base_size
        return expected

    @property
    def score(self) -> Array:
        """
        >>> Comparison(*np.array([[4, 92], [1e4, 1e4], [1, 33], [1e4, 1e4]])).score.round(2).tolist()
        [1.09, 5.32]
        """
        base_count = self.base_count + SMOOTHING
        pooled = (self.count + base_count) / (self.size + self.base_size)
        half_g2 = self.count * np.log(np.maximum(self.count, 1) / (pooled * self.size))
        half_g2 += base_count * np.log(base_count / (pooled * self.base_size))
        score: Array = np.sign(self.count - self.expected) * np.sqrt(2 * half_g2.clip(0))
        return score

    @property
    def p_value(self) -> Array:
        """If both rates were equal, the chance that so many of all the uses would fall in the slice."""
        share = self.size / (self.size + self.base_size)
        return _binomial_tails(self.count.astype(np.int64), (self.count + self.base_count).astype(np.int64), share)

    def figures(self, p_value: Array | None = None) -> pl.DataFrame:
        """With a `p_value` that is known already, or else its own."""
        expected = self.expected
        return pl.DataFrame(
            {
                "count": self.count,
                "expected": expected,
                "score": self.score,
                "ratio": self.count / expected,
                "p_value": self.p_value if p_value is None else p_value,
            }
        )


def rises(comparison: Comparison, most_cells: int, tests: int, fdr: float) -> tuple[Array, pl.DataFrame]:
    """The cells that are over their baselines and could be discoveries, and their figures.

    `tests` counts every pair of word and slice, the empty cells too.
    """
    is_rise = comparison.count * comparison.base_size > (comparison.base_count + SMOOTHING) * comparison.size
    cells = np.flatnonzero(is_rise & (comparison.count >= LEAST_COUNT))
    p_value = comparison[cells].p_value
    # No greater p-value can pass, whatever its rank.
    can_pass = (p_value <= fdr * most_cells / max(tests, 1)) | (fdr >= 1)
    return cells[can_pass], comparison[cells[can_pass]].figures(p_value[can_pass])


def falls(comparison: Comparison, fdr: float) -> tuple[Array, pl.DataFrame]:
    """The cells that are under their baselines and could be discoveries. Their `p_value` is of so few uses."""
    cells = np.flatnonzero(comparison.count * comparison.base_size < comparison.base_count * comparison.size)
    under = comparison[cells]
    p_value = Comparison(under.base_count, under.base_size, under.count, under.size).p_value
    return cells[p_value <= fdr], under[p_value <= fdr].figures(p_value[p_value <= fdr])


def discoveries(rows: pl.DataFrame, tests: int, fdr: float) -> pl.DataFrame:
    """Of all the rises or falls, those that pass, with a `q_value` after the `p_value`."""
    q_value = (pl.col("p_value") * tests / pl.int_range(1, pl.len() + 1)).cum_min(reverse=True).clip(0, 1)
    rows = rows.sort("p_value").insert_column(rows.get_column_index("p_value") + 1, q_value.alias("q_value"))
    return rows.filter(pl.col("q_value") <= fdr)


@kernel
def _binomial_tails(successes: Array, trials: Array, chances: Array) -> Array:
    """P(X ≥ k), summed from k outwards on whichever side the terms fall."""
    tails = np.empty(len(successes))
    for cell in range(len(successes)):
        k, n, chance = successes[cell], trials[cell], chances[cell]
        if k == 0:
            tails[cell] = 1
            continue
        is_upper = k > n * chance
        if not is_upper:
            k, chance = n - k + 1, 1 - chance
        term = math.exp(
            math.lgamma(n + 1.0)
            - math.lgamma(k + 1.0)
            - math.lgamma(n - k + 1.0)
            + k * math.log(chance)
            + (n - k) * math.log1p(-chance)
        )
        tail = 0.0
        while term > tail * 1e-12:
            tail += term
            term *= (n - k) / (k + 1) * chance / (1 - chance)
            k += 1
        tails[cell] = tail if is_upper else 1 - tail
    return tails
