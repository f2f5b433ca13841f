"""What the judge of terms sees of a string. Each feature is a function, and its docstring is its meaning."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
import polars as pl

from chengci.measure.candidates import LEFT, RIGHT
from chengci.read import general_dictionary
from chengci.run.kernel import Array
from chengci.terminology.cues import CUES
from chengci.terminology.evidence import Evidence
from chengci.terminology.spelling import KINDS
from chengci.terminology.surroundings import RIVALS, sum_by, sum_of_others

_SIDES = ("left", "right")
_TAGS = ("n", "nr", "nrt", "nrfg", "ns", "nt", "nz", "j", "l", "i", "vn", "v", "a", "d", "m", "t")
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
}


class Batch:
    """Consecutive rows of the evidence."""

    def __init__(self, evidence: Evidence, rows: slice) -> None:
        runs = evidence.runs
        self.evidence, self.runs, self.table = evidence, runs, runs.table
        self.rows = slice(rows.start, min(rows.stop, len(runs)))
        self.nodes, self.uses, self.kinds = runs.nodes[rows], runs.uses[rows], evidence.looks.kinds[rows]
        self.edges = (runs.first_words[rows], runs.table.last_unit[self.nodes])
        self.is_compound = runs.table.length[self.nodes] > 1
        self.sample = evidence.sample.of(self.rows)
        self.sampled = np.bincount(self.sample.rows, minlength=len(self))[:, None].clip(1)

    def __len__(self) -> int:
        return len(self.nodes)

    def mean(self, members: Array, values: Array) -> Array:
        """Over each row's sampled occurrences."""
        return np.asarray(sum_by(self.sample.rows, members, values, len(self)) / self.sampled)


class Feature(NamedTuple):
    columns: list[str]
    compute: Callable[[Batch], Sequence[Array]]


FEATURES: list[Feature] = []


def _feature(*axes: Sequence[str]) -> Callable[[Callable[[Batch], Sequence[Array]]], None]:
    """The function returns columns, or tables of them: one for each combination of the `axes`."""

    def declare(compute: Callable[[Batch], Sequence[Array]]) -> None:
        columns = [compute.__name__]
        for axis in axes:
            columns = [f"{column}.{name}" for column in columns for name in axis]
        FEATURES.append(Feature(columns, compute))

    return declare


def feature_names() -> list[str]:
    return [column for feature in FEATURES for column in feature.columns]


def feature_table(evidence: Evidence, rows: slice) -> Array:
    batch = Batch(evidence, rows)
    return np.concatenate(
        [part.reshape(len(batch), -1) for feature in FEATURES for part in feature.compute(batch)],
        axis=1,
        dtype=np.float32,
    )


@_feature(["log", "inverse_root", "on_word_boundaries", "in_commonest_cut"])
def frequency(batch: Batch) -> list[Array]:
    """How often it is used, and which share of the string's occurrences that is."""
    uses = batch.uses
    return [np.log(uses), uses**-0.5, uses / batch.runs.counts[batch.rows], batch.table.count[batch.nodes] / uses]


@_feature(["units", "two_units", "three_units", "words", "one_word", "first_is_one_unit", "last_is_one_unit"])
def size(batch: Batch) -> list[Array]:
    """Its length, and that of the words at its ends."""
    units, lengths = batch.runs.lengths[batch.rows], batch.runs.alphabet.lengths
    words = batch.table.length[batch.nodes].clip(1, 6).astype(np.float32)
    return [np.log(units), units == 2, units == 3, np.log(words), words == 1, *(lengths[e] == 1 for e in batch.edges)]


@_feature(list(_SHAPES))
def shape(batch: Batch) -> list[Array]:
    """Where it has letters, digits, dots and spaces."""
    strings = batch.runs.strings[batch.rows]
    return [strings.str.contains(pattern).to_numpy() for pattern in _SHAPES.values()]


@_feature(["bits", "normalised", "as_word", "confidence_as_word"])
def cohesion(batch: Batch) -> list[Array]:
    """How firmly its words hold together, and what `discover` made of the string."""
    bits, as_word = batch.table.cohesion[batch.nodes] * batch.is_compound, batch.evidence.as_word[batch.rows]
    return [bits, bits / np.log2(batch.table.total / batch.uses + 1), as_word[:, 1], as_word[:, 0]]


@_feature(["entropy", "normalised", "beside_word", "variety", "commonest"], _SIDES)
def freedom(batch: Batch) -> list[Array]:
    """How varied the words beside it are."""
    entropy, shares = batch.table.entropy[batch.nodes], batch.table.shares[batch.nodes]
    return [entropy, entropy / np.log2(batch.table.count[batch.nodes, None] + 1), shares.transpose(0, 2, 1)]


@_feature(["first_word", "last_word", "prefix", "suffix"], ["share", "log_share", "inward_entropy", "outward_entropy"])
def part(batch: Batch) -> list[Array]:
    """How much of a part's occurrences it takes, and how free that part is on each side."""
    table, columns = batch.table, []
    parts = (*batch.edges, table.prefix[batch.nodes], table.suffix[batch.nodes])
    for nodes, inward in zip(parts, (RIGHT, LEFT, RIGHT, LEFT), strict=True):
        count = np.maximum(table.count[nodes], 1)
        share, entropy = table.count[batch.nodes] / count, table.entropy[nodes] / np.log2(count + 1)[:, None]
        columns += [share, np.log(share), entropy[:, inward], entropy[:, 1 - inward]]
    return [column * batch.is_compound for column in columns]


@_feature(["chance", "log_chance"], KINDS)
def spelling(batch: Batch) -> list[Array]:
    """What the spelling network takes it for."""
    return [batch.kinds, np.log(batch.kinds + 1e-3)]


@_feature(["first", "last"], [*KINDS, "confidence"])
def edge_word(batch: Batch) -> list[Array]:
    """What the spelling network and `discover` make of the word at each end."""
    evidence = batch.evidence
    return [of[edge] for edge in batch.edges for of in (evidence.word_kinds, evidence.word_confidence)]


@_feature(["known", "log_frequency", "keyness", *_TAGS])
def dictionary(batch: Batch) -> list[Array]:
    """Its frequency and part of speech in jieba's dictionary, and how much more often this corpus has it."""
    jieba, strings = general_dictionary(), batch.evidence.strings[batch.rows].to_list()
    known = [row for row, string in enumerate(strings) if jieba.has_word(string)]
    general, tags = np.zeros(len(batch)), np.zeros((len(batch), len(_TAGS) + 1), bool)
    general[known] = [jieba.suggest_freq(strings[row]) for row in known]
    names = pl.Series([jieba.tag(strings[row], False)[0][1] for row in known], dtype=pl.String)
    tags[known, names.replace_strict(_TAGS, range(len(_TAGS)), default=len(_TAGS)).cast(pl.Int64).to_numpy()] = True
    keyness = np.log(batch.uses / (0.3 + (general + 3) * batch.table.total / _JIEBA_TOTAL))
    return [general > 0, np.log(general + 1), keyness, tags[:, :-1]]


@_feature(_SIDES, CUES)
def cue(batch: Batch) -> list[Array]:
    """The root of the share of its occurrences that have each kind of mark or small word beside them."""
    cells = batch.sample.rows[:, None] * len(CUES) + batch.evidence.cues[batch.sample.neighbours]
    tallies = (np.bincount(side, minlength=len(batch) * len(CUES)).reshape(len(batch), -1) for side in cells.T)
    return [np.sqrt(tally / batch.sampled) for tally in tallies]


@_feature()
def in_title_marks(batch: Batch) -> list[Array]:
    """The root of the share of its occurrences that are all that stands between 《 and 》."""
    return [np.sqrt(batch.evidence.title_shares[batch.rows])]


@_feature(_SIDES, KINDS)
def neighbour(batch: Batch) -> list[Array]:
    """What the spelling network makes of the words beside it."""
    return [batch.mean(words.astype(np.int32), batch.evidence.word_kinds) for words in batch.sample.neighbours.T]


@_feature(_SIDES, KINDS)
def company(batch: Batch) -> list[Array]:
    """The kinds of the other strings that have the same neighbours, over those of the whole corpus."""
    columns, usual = [], batch.evidence.corpus_kinds
    for side in (LEFT, RIGHT):
        rows, words = batch.sample.pairs(side)
        sums = sum_of_others(rows, words, batch.kinds, batch.evidence.company[side], usual)
        columns.append(np.log((_shares(sums, usual) + 0.01) / (usual + 0.01)))
    return columns


@_feature(["first", "last"], [*KINDS, "size"])
def family(batch: Batch) -> list[Array]:
    """The kinds and the number of the other strings that begin, or end, with the same word."""
    columns = []
    for sums, edge in zip(batch.evidence.families, batch.edges, strict=True):
        others = sums[edge] - batch.kinds
        columns += [_shares(others, batch.evidence.corpus_kinds), np.log(others.sum(axis=1) + 1)]
    return columns


@_feature(RIVALS)
def rival(batch: Batch) -> list[Array]:
    """The mean merit of the best other string that overlaps its occurrences in each way."""
    return [batch.mean(np.arange(len(batch.sample.rows), dtype=np.int32), batch.sample.rivals) / 255]


@_feature()
def topicality(batch: Batch) -> list[Array]:
    """The cosine between its characters and those of the corpus's likely terms."""
    topics, topic = batch.evidence.looks.topics[batch.rows].astype(np.float32), batch.evidence.corpus_topic
    return [(topics * topic).sum(axis=1) / np.sqrt((topics**2).sum(axis=1) * (topic**2).sum() + 1)]


@_feature()
def corpus_size(batch: Batch) -> list[Array]:
    """The logarithm of the number of characters, within the range of the texts that the judge was fitted on."""
    return [np.full(len(batch), np.log(np.clip(batch.table.total, 1e3, 7e6)))]


def _shares(sums: Array, usual: Array) -> Array:
    """As if one usual string were among them."""
    return np.asarray((sums + usual) / (sums.sum(axis=1, keepdims=True) + 1))
