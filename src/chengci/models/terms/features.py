"""What the judge of terms sees of any string. Each feature is a function, and its docstring is its meaning."""

from functools import partial
from typing import TypeVar

import numpy as np
import polars as pl

from chengci.models.features import Feature, declared_in, input_names
from chengci.models.terms.evidence import Evidence
from chengci.models.terms.nesting import OF_RELATIVES, RELATIVES
from chengci.models.terms.run_features import RUN_FEATURES, RunRows
from chengci.models.terms.spelling import KINDS
from chengci.models.vectors import TAGS
from chengci.options.thresholds import TYPES
from chengci.run.kernel import Array

_JIEBA_TOTAL = 6e7
_SHAPES = {
    "all_latin": r"^[\p{Latin}\p{Greek}!-~ ]+$",
    "begins_with_latin": r"^[\p{Latin}\p{Greek}]",
    "ends_with_latin": r"[\p{Latin}\p{Greek}]$",
    "has_capital": r"\p{Lu}",
    "begins_with_digit": "^[0-9]",
    "ends_with_digit": "[0-9]$",
    "has_name_dot": "[·‧・•]",
    "has_gap": " ",
    "has_mark": r"[^\w ·‧・•]",
}


class StringRows:
    """Consecutive rows of the evidence."""

    def __init__(self, evidence: Evidence, rows: slice) -> None:
        self.evidence, self.strings, self.rows = evidence, evidence.strings, rows
        self.uses, self.counts = self.strings.uses[rows], self.strings.counts[rows]
        self.kinds = evidence.looks.kinds[rows]
        self.total = self.strings.runs.table.total

    def __len__(self) -> int:
        return len(self.uses)


STRING_FEATURES: list[Feature[StringRows]] = []
TAGGER_FEATURES: list[Feature[StringRows]] = []
_feature, _of_tagger = partial(declared_in, STRING_FEATURES), partial(declared_in, TAGGER_FEATURES)


@_feature(["log", "inverse_root", "share_of_occurrences", "once"])
def frequency(batch: StringRows) -> list[Array]:
    """How often it is used, and which share of the string's occurrences that is."""
    return [np.log(batch.uses), batch.uses**-0.5, batch.uses / batch.counts, batch.counts == 1]


@_feature(["log", "one", "two", "three"])
def size(batch: StringRows) -> list[Array]:
    """Its length in tokens."""
    lengths = batch.strings.lengths[batch.rows]
    return [np.log(lengths), lengths == 1, lengths == 2, lengths == 3]


@_of_tagger(["rate", "root_rate", "share"], TYPES)
def vote(batch: StringRows) -> list[Array]:
    """The share of its occurrences that the tagger marked as each type, and each type's share of the marks."""
    votes = batch.strings.votes[batch.rows]
    rates = np.minimum(votes / (batch.counts[:, None] * batch.strings.tagged_share + 0.2), 1)
    return [rates, np.sqrt(rates), votes / (votes.sum(axis=1, keepdims=True) + 0.2)]


@_of_tagger(["best", "best_squared", "log_odds", "log_votes", "rate_in_uses", "was_read"])
def mention(batch: StringRows) -> list[Array]:
    """The tagger's surest mention, its votes for all types, and how likely it is to have met the string at all."""
    best, votes = batch.strings.best[batch.rows].clip(0.02, 0.998), batch.strings.votes[batch.rows].sum(axis=1)
    share = batch.strings.tagged_share
    rate, was_read = np.minimum(votes / (batch.uses * share + 0.2), 1), 1 - (1 - share) ** batch.uses
    return [best, best**2, np.log(best / (1 - best)), np.log(votes + 0.3), rate, was_read]


@_of_tagger(["share", "share_squared", "rate_elsewhere"])
def covered(batch: StringRows) -> list[Array]:
    """The share of its occurrences that lie in longer spans, and the tagger's votes for it among the others."""
    share, votes = batch.strings.covered[batch.rows], batch.strings.votes[batch.rows].sum(axis=1)
    return [share, share**2, np.minimum(votes / (batch.counts * batch.strings.tagged_share * (1 - share) + 0.5), 1)]


@_of_tagger(RELATIVES, OF_RELATIVES)
def relative(batch: StringRows) -> list[Array]:
    """What the tagger and the spelling network make of the strings around it and inside it."""
    return [batch.evidence.relatives[batch.rows]]


@_feature(["confidence", "cohesion"])
def as_word(batch: StringRows) -> list[Array]:
    """What `discover` made of the string."""
    return [batch.evidence.as_word[batch.rows]]


@_feature(list(_SHAPES))
def shape(batch: StringRows) -> list[Array]:
    """Where it has letters, digits, dots, spaces and marks."""
    strings = batch.strings.words[batch.rows]
    mixed, table = strings.str.contains("[^一-鿿]").arg_true(), np.zeros((len(batch), len(_SHAPES)), bool)
    tests = {name: pl.first().str.contains(pattern) for name, pattern in _SHAPES.items()}
    table[mixed] = strings.gather(mixed).to_frame().select(**tests).to_numpy()
    return [table]


@_feature(["chance", "log_chance"], KINDS)
def spelling(batch: StringRows) -> list[Array]:
    """What the spelling network takes it for."""
    return [batch.kinds, np.log(batch.kinds + 1e-3)]


@_feature(["known", "log_frequency", "keyness", *TAGS])
def dictionary(batch: StringRows) -> list[Array]:
    """Its frequency and part of speech in jieba's dictionary, and how much more often this corpus has it."""
    entries = batch.evidence.entries[batch.rows]
    general = entries["frequency"].fill_null(0).to_numpy()
    tags = entries.select(pl.col("tag").eq_missing(tag).alias(tag) for tag in TAGS).to_numpy()
    keyness = np.log(batch.uses / (0.3 + (general + 3) * batch.total / _JIEBA_TOTAL))
    return [general > 0, np.log(general + 1), keyness, tags]


@_feature()
def topicality(batch: StringRows) -> list[Array]:
    """The cosine between its characters and those of the corpus's likely terms."""
    topics, topic = batch.evidence.looks.topics[batch.rows].astype(np.float32), batch.evidence.corpus_topic
    return [(topics * topic).sum(axis=1) / np.sqrt((topics**2).sum(axis=1) * (topic**2).sum() + 1)]


@_feature()
def corpus_size(batch: StringRows) -> list[Array]:
    """The logarithm of the number of characters, within the range of the texts that the judge was fitted on."""
    return [np.full(len(batch), np.log(np.clip(batch.total, 1e3, 7e6)))]


@_feature()
def is_unpunctuated(batch: StringRows) -> list[Array]:
    """Near 1 for a corpus with next to no punctuation, such as a log of searches."""
    return [np.full(len(batch), np.exp(-50 * batch.evidence.mark_share))]


@_feature(["itself", "known_word"])
def is_narration(batch: StringRows) -> list[Array]:
    """Near 1 where 他 and 她 are common. There an everyday word is a prop, and elsewhere it may be the subject."""
    degree = 1 - np.exp(-((batch.evidence.third_person_share / 0.004) ** 2))
    return [
        np.full(len(batch), degree),
        degree * batch.evidence.entries[batch.rows]["frequency"].is_not_null().to_numpy(),
    ]


CORPUS_INPUTS = input_names(STRING_FEATURES) + input_names(RUN_FEATURES)
INPUTS = CORPUS_INPUTS + input_names(TAGGER_FEATURES)
T = TypeVar("T", StringRows, RunRows)


def feature_table(evidence: Evidence, rows: slice) -> Array:
    """A row of INPUTS for each string. Those of runs are zero for a string that is none."""
    batch = StringRows(evidence, rows)
    as_run = np.zeros((len(batch), len(input_names(RUN_FEATURES))), np.float32)
    if (stop := min(rows.stop, len(evidence.strings.runs))) > rows.start:
        as_run[: stop - rows.start] = _values(RUN_FEATURES, RunRows(evidence, slice(rows.start, stop)))
    return np.hstack([_values(STRING_FEATURES, batch), as_run, _values(TAGGER_FEATURES, batch)])


def _values(features: list[Feature[T]], batch: T) -> Array:
    parts = [part.reshape(len(batch), -1) for feature in features for part in feature.compute(batch)]
    return np.concatenate(parts, axis=1, dtype=np.float32)
