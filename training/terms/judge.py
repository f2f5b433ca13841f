"""Label the strings of each text, and fit the judge of terms on their features."""

import random
import zlib
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
import polars as pl
import torch

from chengci.models.network import Network
from chengci.models.terms.evidence import gather
from chengci.models.terms.features import CORPUS_INPUTS, INPUTS, feature_table
from chengci.models.terms.strings import Strings
from chengci.options.thresholds import TYPES
from chengci.run.kernel import Array
from chengci.run.runner import Runner
from training.fit import Fit, named_layers
from training.fitting import Dense, Schedule, descend, drawer
from training.tagger.sentences import Sentence
from training.terms.texts import Text
from training.terms.votes import titles

SCHEDULE, _HIDDEN, _BATCH = Schedule(steps=7000, rate=3e-3, decay=0.1), (64, 32), 1024
_NOISE, _CORPUS_NOISE = 0.6, 0.8
#: The right chances of each of TYPES and of none, and the weight of an example, by its label.
_TARGETS = {
    **{name: ({name: 1.0}, 1.0) for name in (*TYPES, "none")},
    "role": ({"term": 1.0}, 1.5),
    "borderline": ({"term": 0.5, "none": 0.5}, 1.0),
    "listed": ({"term": 0.9, "none": 0.1}, 0.6),
    "title": ({"work": 1.0}, 0.6),
    "phrase": ({"none": 1.0}, 0.4),
    "renamed": ({"person": 1.0}, 4.0),
    "thing": ({"term": 0.65, "none": 0.35}, 1.0),
    "prop": ({"none": 1.0}, 1.5),
    "no name": ({"none": 1.0}, 2.5),
    # The teachers' marks are wrong more often than the model's labels.
    **{f"marked {name}": ({name: 0.85, "none": 0.15}, 0.7) for name in TYPES},
    "unmarked": ({"none": 1.0}, 0.9),
}
#: Phrases are so many that a long text gives only this share of its own.
_PHRASE_SHARE, _LONG_TEXT = 0.08, 20_000
#: A string takes the type of its marks if they are this share of its occurrences.
_MOSTLY = 0.3
_AT_ONCE = 2**12


def label_strings(
    text: Text, strings: Strings, labels: Mapping[str, str], listed: set[str], phrases: set[str], rng: random.Random
) -> pl.DataFrame:
    """row, word and label, from the surest source that has the string."""
    planted, in_marks = text.planted, {title for title in titles(text.text) if len(title) > 2}
    phrase_share = _PHRASE_SHARE if len(text.text) > _LONG_TEXT else 0.5
    times = {seed: text.text.count(seed) for seed, label in planted.items() if label != "none"}
    marks = _marks_by_string(text.sentences)

    def label(string: str, count: int, is_tagged: bool) -> str | None:
        if string in planted:
            return planted[string]
        if any(seed in string or (string in seed and count <= most) for seed, most in times.items()):
            return None if string in labels else "phrase"
        if count == 1 and not text.sentences:  # Only a marked text has labels for a fair sample of these.
            return None
        if string in labels:
            return labels[string]
        if string in in_marks or string in listed:
            return "title" if string in in_marks else "listed"
        if text.genre == "searches":  # They are invented, so their marks are sure.
            return (
                (_label_by_marks(marks.get(string, Counter()), count) or "none")
                .replace("unmarked", "phrase")
                .split()[-1]
            )
        if text.sentences and (is_tagged or string in marks):
            return _label_by_marks(marks.get(string, Counter()), count)
        return "phrase" if string in phrases and rng.random() < phrase_share else None

    words = strings.words.to_list()
    found = pl.Series(map(label, words, strings.counts.tolist(), (strings.best > 0.15).tolist()), dtype=pl.String)
    return pl.DataFrame({"word": strings.words, "label": found}).with_row_index("row").drop_nulls()


def _marks_by_string(sentences: list[Sentence]) -> dict[str, Counter[str]]:
    """How often each string has each type. A doubtful mark has none."""
    found: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for text, marks in sentences:
        is_settled = np.zeros(len(text) + 1, bool)
        for start, stop, types, is_sure in sorted(marks, key=lambda mark: not mark.is_sure):
            if is_sure or not is_settled[start:stop].any():
                found[text[start:stop]][types.split()[0] if is_sure else ""] += 1
                is_settled[start:stop] = is_sure
    return found


def _label_by_marks(marks: Counter[str], count: int) -> str | None:
    sure = Counter({types: times for types, times in marks.items() if types})
    if sure and (sure.total() >= _MOSTLY * count or sure.total() > 2):
        return f"marked {sure.most_common(1)[0][0]}"
    return None if marks else "unmarked"


def fold_of(string: str, folds: int) -> int:
    return zlib.crc32(string.encode()) % folds


def features_of(
    strings: Strings, words: pl.DataFrame, examples: pl.DataFrame, spellers: Sequence[Network], runner: Runner
) -> Array:
    """Each string is read by the spelling network that never saw its label, as a user's strings will be."""
    rows, folds = examples["row"].to_numpy(), np.array([fold_of(word, len(spellers)) for word in examples["word"]])
    table = np.zeros((len(rows), len(INPUTS)), np.float32)
    for fold, speller in enumerate(spellers):
        if (is_own := folds == fold).any():
            evidence, starts = gather(strings, words, speller, runner), range(0, len(strings), _AT_ONCE)
            whole = np.concatenate([feature_table(evidence, slice(start, start + _AT_ONCE)) for start in starts])
            table[is_own] = whole[rows[is_own]]
    return table


def fit_judges(features: Array, examples: pl.DataFrame, fit: Fit) -> dict[str, Array]:
    """The corpus's judge learns from runs alone, and not from the marks that taught the tagger."""
    fit = replace(fit)  # Random numbers of their own, so that the judges can be tried alone on stored features.
    is_own = (features[:, INPUTS.index("cut.is_run")] > 0) & ~examples["label"].str.contains("marked").to_numpy()
    corpus = _fit(features[is_own, : len(CORPUS_INPUTS)], examples.filter(is_own), _CORPUS_NOISE, fit)
    return named_layers("judge", _fit(features, examples, _NOISE, fit)) | named_layers("corpus", corpus)


def _fit(features: Array, examples: pl.DataFrame, noise: float, fit: Fit) -> list[Array]:
    kinds = examples["label"].replace_strict(list(_TARGETS), range(len(_TARGETS)), return_dtype=pl.UInt8).to_numpy()
    targets = np.array([[chances.get(name, 0) for name in (*TYPES, "none")] for chances, _ in _TARGETS.values()])
    # A string that many texts have counts for more, but not in proportion.
    weights = examples.select(pl.len().over("word") ** -0.6).to_series().to_numpy()
    choose = drawer(weights * np.array([weight for _, weight in _TARGETS.values()])[kinds], fit.rng)
    sample = features[choose(20_000)]
    network = Dense(sample, 0.2 * float(np.median(sample.std(axis=0))), (*_HIDDEN, len(TYPES) + 1), noise)

    def loss() -> torch.Tensor:
        rows = choose(_BATCH)
        return torch.nn.functional.cross_entropy(
            network(features[rows]), torch.from_numpy(targets[kinds[rows]]).float()
        )

    descend(network.parameters(), loss, SCHEDULE, fit.effort)
    return network.layers()
