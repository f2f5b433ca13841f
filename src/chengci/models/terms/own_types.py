"""The user's own types: a term takes the label of the examples that have its spelling and its neighbours."""

import numpy as np
import polars as pl

from chengci.models.terms.review import AT_ONCE, MOST_EXAMPLES, standardiser, traits_of, usual_rows
from chengci.models.terms.spelling import INPUTS
from chengci.models.terms.surroundings import sum_by
from chengci.options.thresholds import TYPES
from chengci.run.kernel import Array

#: A term takes a user's only type from this many standard deviations above the usual terms on.
_OF_ONE_TYPE, _RIDGE = 3.6, 4.4
#: That falls by this much each time that the number of types doubles.
_WIDENING = 1.5
#: If the examples themselves fall short of that, from this share of the way to them.
_OF_THE_EXAMPLES = 0.55
#: The end of a term tells more of its type than its start, or its figures.
_TELLING, _FIGURES = {"first_": 0.5, "second_": 0.5, "last_": 1.3, "mean_character": 1.3}, 0.7
#: Beside a term's traits, which weigh 1.
_NEIGHBOURS, _CHARACTERS = 0.9, 1.1
_COMPONENTS, _MOST_CHARACTERS = 64, 1000


class _Having:
    """A sparse table of which terms have which things. A rare thing weighs more, and each row has a length of 1."""

    def __init__(self, lists: pl.Series) -> None:
        pairs = lists.to_frame("thing").with_row_index("row").explode("thing").drop_nulls().unique(maintain_order=True)
        self._rows = pairs["row"].to_numpy().astype(np.int32)
        self._columns = (pairs["thing"].rank("dense") - 1).to_numpy().astype(np.int32)
        self._rarity = np.log(len(lists) / (np.bincount(self._columns) + 1)).clip(0).astype(np.float32)
        lengths = np.sqrt(np.bincount(self._rows, self._rarity[self._columns] ** 2, len(lists)))
        self._scale = (1 / (lengths + 1e-6)).astype(np.float32)

    def components(self) -> Array:
        """By term, its place along the main axes of the table. They are found by subspace iteration."""
        axes = np.random.default_rng(0).standard_normal((len(self._rarity), _COMPONENTS), np.float32)
        for _ in range(3):
            places = self._times(axes) * self._scale[:, None]
            axes = np.linalg.qr(sum_by(self._columns, self._rows, places, len(axes)) * self._rarity[:, None])[0]
        return self._times(axes)

    def _times(self, axes: Array) -> Array:
        weighed = np.ascontiguousarray(axes * self._rarity[:, None])
        return np.asarray(sum_by(self._rows, self._columns, weighed, len(self._scale)) * self._scale[:, None])

    def commonest_in(self, rows: Array) -> Array:
        counts = np.bincount(self._columns[np.isin(self._rows, rows)])
        return np.argsort(-counts, kind="stable")[: min(np.count_nonzero(counts), _MOST_CHARACTERS)]

    def dense(self, rows: Array, columns: Array) -> Array:
        distinct, order = np.unique(rows, return_inverse=True)
        place, table = np.full(len(self._rarity), -1), np.zeros((len(distinct), len(columns)), np.float32)
        place[columns] = np.arange(len(columns))
        own = np.flatnonzero(np.isin(self._rows, distinct) & (place[self._columns] >= 0))
        its_rows, its_columns = self._rows[own], self._columns[own]
        table[np.searchsorted(distinct, its_rows), place[its_columns]] = self._rarity[its_columns]
        return np.asarray(table[order] * self._scale[rows, None])


def with_own_types(terms: pl.DataFrame) -> pl.Series:
    """The `type` of each term, or the user's own label in `given_type` whose examples it is most like.

    It is ridge regression on the examples. Those of the usual types compete too, and keep their like as they are.
    """
    given, usual = terms["given_type"].is_not_null().arg_true().to_numpy(), usual_rows(terms)
    given = given[:: len(given) // MOST_EXAMPLES + 1]
    labels, owners = np.unique(terms["given_type"].gather(given).to_numpy(), return_inverse=True)
    scores = _scores(terms, given, np.eye(len(labels))[owners] / np.bincount(owners) ** 0.5, usual)
    best = scores.round(4).argmax(axis=1)
    standing_out = (scores - np.median(scores[usual], axis=0)) / (scores[usual].std(axis=0) + 1e-9)
    # The more types of their own there are, the more of the corpus they are meant to cover.
    is_own = ~np.isin(labels, TYPES)
    least = _OF_ONE_TYPE - _WIDENING * np.log2(is_own.sum())
    # In a small corpus the examples are much of the background, and do not stand that far out themselves.
    if (typical := np.median(standing_out[given, owners])) <= least:
        least = _OF_THE_EXAMPLES * typical
    is_taken = is_own[best] & (standing_out[np.arange(len(best)), best].round(3) > least)
    return terms["type"].zip_with(pl.Series(~is_taken), pl.Series(labels.tolist()).gather(best))


def _scores(terms: pl.DataFrame, given: Array, targets: Array, usual: Array) -> Array:
    word = pl.col("word")
    pieces = pl.concat_list(word.str.split(""), word.str.tail(1) + "$", word.str.tail(1) + "$$", word.str.tail(2) + "$")
    characters = _Having(terms.select(pieces).to_series())
    company, columns = _Having(terms["neighbours"]).components(), characters.commonest_in(given)
    company = _unit(company - company[usual].mean(axis=0)) * company.any(axis=1, keepdims=True)
    standardised = standardiser(traits_of(terms[usual]))
    telling = [next((own for start, own in _TELLING.items() if name.startswith(start)), 1) for name in INPUTS]

    def described(rows: Array) -> Array:
        traits = standardised(traits_of(terms[rows]))
        traits *= np.pad(telling, (0, traits.shape[1] - len(telling)), constant_values=_FIGURES)
        return np.hstack([_unit(traits), _NEIGHBOURS * company[rows], _CHARACTERS * characters.dense(rows, columns)])

    examples = described(given)
    fitted = examples.T @ np.linalg.solve(examples @ examples.T + _RIDGE * np.eye(len(given)), targets)
    batches = np.split(np.arange(len(terms)), range(AT_ONCE, len(terms), AT_ONCE))
    return np.concatenate([described(rows) @ fitted for rows in batches])


def _unit(rows: Array) -> Array:
    return np.asarray(rows / (np.linalg.norm(rows, axis=1, keepdims=True) + 1e-9))
