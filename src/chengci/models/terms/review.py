"""Learn from a user's review: terms like the accepted ones rise, and terms like the rejected ones fall.

A logistic regression tells each list from the corpus's other terms, and its score shifts every term's log-odds. It
needs only the table of terms, so a saved lexicon can learn without its corpus.
"""

from collections.abc import Callable

import numpy as np
import polars as pl

from chengci.models.terms.spelling import spelling_inputs
from chengci.models.vectors import shipped_vectors
from chengci.options.thresholds import TYPES
from chengci.run.kernel import Array
from chengci.text.script import fold_scripts

#: At most this many examples of a list are used, against this many of the other terms.
MOST_EXAMPLES = 3000
#: The penalty on the weights is this for one example, and grows by this power of their number.
_PENALTY, _PENALTY_GROWTH = 50, 0.3
#: Being unlike the examples says less than being like them, since a list is never complete.
_UNLIKE = 0.5
#: Likeness begins this far from a usual term towards the examples, which score higher than their unseen kin.
_ALIKE = 0.3
#: So many decisions have half the say that many would have.
_FEW = 8
_FIGURE_WEIGHT, _STEPS, AT_ONCE = 3, 15, 2**13


def reviewed_confidence(terms: pl.DataFrame, is_accepted: Array, is_rejected: Array) -> Array:
    """`terms` has the judge's confidence as its `prior`."""
    prior, shift = terms["prior"].to_numpy().clip(1e-3, 1 - 1e-3), np.zeros(len(terms))
    lists = [(own, sign, int(own.sum())) for own, sign in ((is_accepted, 1), (is_rejected, -1)) if own.any()]
    usual = terms[usual_rows(terms)]
    likenesses = [_likeness(terms.filter(own).gather_every(size // MOST_EXAMPLES + 1), usual) for own, _, size in lists]
    for start in range(0, len(terms), AT_ONCE):
        traits = traits_of(terms[start : start + AT_ONCE])
        for likeness, (_, sign, count) in zip(likenesses, lists, strict=True):
            alike = likeness(traits)
            shift[start : start + AT_ONCE] += sign * np.maximum(alike, _UNLIKE * alike) * count / (count + _FEW)
    limit = np.log1p((is_accepted | is_rejected).sum() / _FEW)
    # The surer the judge, the more decisions it takes to move a row.
    shift = shift.clip(-limit, limit) * (4 * prior * (1 - prior)) ** (_FEW / (_FEW + (is_accepted | is_rejected).sum()))
    return np.asarray(prior / (prior + (1 - prior) * np.exp(-shift)))


def usual_rows(terms: pl.DataFrame) -> Array:
    """Evenly spaced, in proportion to how likely each is to be listed."""
    totals = np.cumsum(terms["prior"].to_numpy().clip(1e-3) * np.log(terms["uses"].to_numpy() + 2))
    return np.asarray(np.searchsorted(totals, (np.arange(MOST_EXAMPLES) + 0.5) / MOST_EXAMPLES * totals[-1]))


def traits_of(terms: pl.DataFrame) -> Array:
    most_entropy = (pl.col("count") + 1).log(2)
    figures = terms.select(
        *((pl.col("type") == name).alias(name) for name in TYPES),
        pl.col("prior", "cohesion"),
        pl.col("left_entropy", "right_entropy") / most_entropy,
        pl.col("uses") / pl.col("count"),
    )
    spelling = spelling_inputs(fold_scripts(terms["word"], "simplified"), shipped_vectors())
    return np.hstack([spelling, *[figures.cast(pl.Float32).fill_null(0).to_numpy()] * _FIGURE_WEIGHT**2])


def standardiser(sample: Array) -> Callable[[Array], Array]:
    mean, spread = sample.mean(axis=0), sample.std(axis=0) + 0.01
    return lambda rows: ((rows - mean) / spread).clip(-4, 4)


def _likeness(examples: pl.DataFrame, usual: pl.DataFrame) -> Callable[[Array], Array]:
    """From traits to a figure that is above zero for a term that is like the examples."""
    both, is_example = pl.concat([examples, usual]), np.arange(len(examples) + len(usual)) < len(examples)
    standardised = standardiser(traits := traits_of(both))
    traits, width = standardised(traits), traits.shape[1]
    # People review frequent terms first. These columns take that bias, and are then left out.
    uses = both["uses"].to_numpy() + 1
    inputs = np.column_stack([traits, np.ones(len(both)), np.log(uses), uses**-0.5])
    penalties = np.append(np.full(width, _PENALTY * len(examples) ** _PENALTY_GROWTH), [0.1] * 3)
    costs = np.where(is_example, 1, 2 * len(examples) / len(usual))
    weights = _logistic_regression(inputs, is_example, costs, penalties)[:width]
    low, high = (np.median(traits[rows] @ weights) for rows in (~is_example, is_example))
    # BLAS sums in an order that depends on its threads. Rounding hides that.
    return lambda rows: np.round(standardised(rows) @ weights - low - _ALIKE * (high - low), 4)


def _logistic_regression(inputs: Array, targets: Array, costs: Array, penalties: Array) -> Array:
    """By Böhning's bound on the curvature, which needs one inverse for all steps."""
    step = np.linalg.inv((inputs.T * costs) @ inputs / 4 + np.diag(penalties))
    weights = np.zeros(inputs.shape[1])
    for _ in range(_STEPS):
        errors = 1 / (1 + np.exp(-inputs @ weights)) - targets
        weights -= step @ (inputs.T @ (costs * errors) + penalties * weights)
    return weights
