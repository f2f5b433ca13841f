"""Label the runs of each text, and fit the judge of terms on their features."""

import re
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl

from chengci.judge.network import Network
from chengci.options.thresholds import TYPES
from chengci.run.kernel import Array
from chengci.run.runner import Runner
from chengci.terminology.evidence import gather
from chengci.terminology.features import feature_names, feature_table
from chengci.terminology.runs import Runs
from chengci.terminology.spelling import Vectors
from training.terms import lists
from training.terms.fitting import Recipe, Target, drawer, fit
from training.terms.votes import titles

RECIPE = Recipe(hidden=(64, 32), steps=5000, noise=0.8, decay=0.1)
#: The right chances of each of TYPES and of none, and the weight of an example, by its label.
_TARGETS = {
    **{name: ({name: 1.0}, 1.0) for name in (*TYPES, "none")},
    "role": ({"term": 1.0}, 1.5),
    "borderline": ({"term": 0.5, "none": 0.5}, 1.0),
    "listed": ({"term": 0.9, "none": 0.1}, 0.6),
    "title": ({"work": 1.0}, 0.6),
    "phrase": ({"none": 1.0}, 0.4),
}
_LIST_OF_GENRE = {"medicine": "medical", "guide": "IT", "laws": "law", "recipes": "food"}
#: Phrases are so many that a long text gives only this share of its own.
_PHRASE_SHARE, _LONG_TEXT = 0.08, 20_000
_AT_ONCE = 2**12


@dataclass(frozen=True)
class Counted:
    """One training text, counted as `chengci terms` counts it."""

    genre: str
    text: str
    runs: Runs
    words: pl.DataFrame
    #: The labels of the terms that were planted in it.
    planted: Mapping[str, str]


def listed_terms(data: Path) -> dict[str, set[str]]:
    """By genre. The legal list also has names of laws and courts, which are of other types."""
    return {
        genre: {
            word
            for word in lists.thuocl(data)[name]
            if len(word) > 2 and lists.thuocl_kind(word, name) == "term" and not re.search("(法|例|定|门|关|院)$", word)
        }
        for genre, name in _LIST_OF_GENRE.items()
    }


def label_runs(
    counted: Counted, labels: Mapping[str, str], listed: set[str], phrases: set[str], rng: np.random.Generator
) -> pl.DataFrame:
    """row, word and label, from the surest source that has the string."""
    planted, in_marks = counted.planted, {title for title in titles(counted.text) if len(title) > 2}
    strings, counts = counted.runs.strings.to_list(), counted.runs.counts.tolist()
    phrase_share = _PHRASE_SHARE if len(counted.text) > _LONG_TEXT else 0.5
    times = {seed: counted.text.count(seed) for seed, label in planted.items() if label != "none"}

    def label(string: str, count: int) -> str | None:
        if string in planted:
            return planted[string]
        if any(seed in string or (string in seed and count <= most) for seed, most in times.items()):
            return None if string in labels else "phrase"
        if string in labels:
            return labels[string]
        if string in in_marks or string in listed:
            return "title" if string in in_marks else "listed"
        return "phrase" if string in phrases and rng.random() < phrase_share else None

    rows = pl.DataFrame(
        {"word": strings, "label": list(map(label, strings, counts))}, dict.fromkeys(["word", "label"], pl.String)
    )
    return rows.with_row_index("row").drop_nulls()


def fold_of(string: str, folds: int) -> int:
    return zlib.crc32(string.encode()) % folds


def features_of(
    counted: Counted, examples: pl.DataFrame, vectors: Vectors, spellers: Sequence[Network], runner: Runner
) -> Array:
    """Each string is read by the spelling network that never saw its label, as a user's strings will be."""
    rows, folds = examples["row"].to_numpy(), np.array([fold_of(word, len(spellers)) for word in examples["word"]])
    table = np.zeros((len(rows), len(feature_names())), np.float32)
    for fold, speller in enumerate(spellers):
        if (is_own := folds == fold).any():
            evidence = gather(counted.runs, counted.words, vectors, speller, runner)
            starts = range(0, len(counted.runs), _AT_ONCE)
            whole = np.concatenate([feature_table(evidence, slice(start, start + _AT_ONCE)) for start in starts])
            table[is_own] = whole[rows[is_own]]
    return table


def fit_judge(features: Array, examples: pl.DataFrame, rng: np.random.Generator, recipe: Recipe = RECIPE) -> Network:
    kinds = examples["label"].replace_strict(list(_TARGETS), range(len(_TARGETS)), return_dtype=pl.UInt8).to_numpy()
    targets = np.array([[chances.get(name, 0) for name in (*TYPES, "none")] for chances, _ in _TARGETS.values()])
    # A string that many texts have counts for more, but not in proportion.
    weights = examples.select(pl.len().over("word") ** -0.6).to_series().to_numpy()
    choose = drawer(weights * np.array([weight for _, weight in _TARGETS.values()])[kinds], rng)

    def draw(count: int) -> tuple[Array, Target]:
        rows = choose(count)
        return features[rows], lambda _: targets[kinds[rows]]

    return fit(draw, len(TYPES) + 1, recipe, rng)
