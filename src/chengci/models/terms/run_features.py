"""What the judge of terms sees of a run of words in the corpus. Each feature's docstring is its meaning."""

from functools import partial

import numpy as np

from chengci.measure.candidates import LEFT, RIGHT
from chengci.models.features import Feature, declared_in
from chengci.models.terms.cues import CUES
from chengci.models.terms.evidence import Evidence
from chengci.models.terms.spelling import KINDS
from chengci.models.terms.surroundings import RIVALS, sum_by, sum_of_others
from chengci.run.kernel import Array

_SIDES = ("left", "right")


class RunRows:
    """Consecutive rows of the evidence, all of them runs."""

    def __init__(self, evidence: Evidence, rows: slice) -> None:
        runs = evidence.strings.runs
        self.evidence, self.runs, self.table = evidence, runs, runs.table
        self.rows = rows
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


RUN_FEATURES: list[Feature[RunRows]] = []
_feature = partial(declared_in, RUN_FEATURES)


@_feature(["is_run", "share_in_commonest_cut", "words", "one_word", "first_is_one_unit", "last_is_one_unit"])
def cut(batch: RunRows) -> list[Array]:
    """The words that it is made of."""
    lengths, words = batch.runs.alphabet.lengths, batch.table.length[batch.nodes].clip(1, 6).astype(np.float32)
    share = batch.table.count[batch.nodes] / batch.uses
    return [words > 0, share, np.log(words), words == 1, *(lengths[edge] == 1 for edge in batch.edges)]


@_feature(["bits", "normalised"])
def cohesion(batch: RunRows) -> list[Array]:
    """How firmly its words hold together."""
    bits = batch.table.cohesion[batch.nodes] * batch.is_compound
    return [bits, bits / np.log2(batch.table.total / batch.uses + 1)]


@_feature(["entropy", "normalised", "beside_word", "variety", "commonest"], _SIDES)
def freedom(batch: RunRows) -> list[Array]:
    """How varied the words beside it are."""
    entropy, shares = batch.table.entropy[batch.nodes], batch.table.shares[batch.nodes]
    return [entropy, entropy / np.log2(batch.table.count[batch.nodes, None] + 1), shares.transpose(0, 2, 1)]


@_feature(["first_word", "last_word", "prefix", "suffix"], ["share", "log_share", "inward_entropy", "outward_entropy"])
def part(batch: RunRows) -> list[Array]:
    """How much of a part's occurrences it takes, and how free that part is on each side."""
    table, columns = batch.table, []
    parts = (*batch.edges, table.prefix[batch.nodes], table.suffix[batch.nodes])
    for nodes, inward in zip(parts, (RIGHT, LEFT, RIGHT, LEFT), strict=True):
        count = np.maximum(table.count[nodes], 1)
        share, entropy = table.count[batch.nodes] / count, table.entropy[nodes] / np.log2(count + 1)[:, None]
        columns += [share, np.log(share), entropy[:, inward], entropy[:, 1 - inward]]
    return [column * batch.is_compound for column in columns]


@_feature(["first", "last"], [*KINDS, "confidence"])
def edge_word(batch: RunRows) -> list[Array]:
    """What the spelling network and `discover` make of the word at each end."""
    evidence = batch.evidence
    return [of[edge] for edge in batch.edges for of in (evidence.word_kinds, evidence.word_confidence)]


@_feature(_SIDES, CUES)
def cue(batch: RunRows) -> list[Array]:
    """The root of the share of its occurrences that have each kind of mark or small word beside them."""
    cells = batch.sample.rows[:, None] * len(CUES) + batch.evidence.cues[batch.sample.neighbours]
    tallies = (np.bincount(side, minlength=len(batch) * len(CUES)).reshape(len(batch), -1) for side in cells.T)
    return [np.sqrt(tally / batch.sampled) for tally in tallies]


@_feature(["root_share", "log_times", "opens_clause"])
def speaker(batch: RunRows) -> list[Array]:
    """How often it opens a clause and then speaks, as in 行者道."""
    opens = batch.sample.neighbours[:, LEFT] < batch.runs.alphabet.first_unit
    speaks = batch.evidence.cues[batch.sample.neighbours[:, RIGHT]] == CUES.index("speech")
    spoken, opened = (
        np.bincount(batch.sample.rows, each, len(batch)) / batch.sampled[:, 0] for each in (opens & speaks, opens)
    )
    return [np.sqrt(spoken), np.log1p(spoken * batch.uses), opened]


@_feature()
def in_title_marks(batch: RunRows) -> list[Array]:
    """The root of the share of its occurrences that are all that stands between 《 and 》."""
    return [np.sqrt(batch.evidence.title_shares[batch.rows])]


@_feature(_SIDES, KINDS)
def neighbour(batch: RunRows) -> list[Array]:
    """What the spelling network makes of the words beside it."""
    return [batch.mean(words.astype(np.int32), batch.evidence.word_kinds) for words in batch.sample.neighbours.T]


@_feature(_SIDES, KINDS)
def company(batch: RunRows) -> list[Array]:
    """The kinds of the other strings that have the same neighbours, over those of the whole corpus."""
    columns, usual = [], batch.evidence.corpus_kinds
    for side in (LEFT, RIGHT):
        rows, words = batch.sample.pairs(side)
        sums = sum_of_others(rows, words, batch.kinds, batch.evidence.company[side], usual, np.zeros_like(batch.kinds))
        columns.append(np.log((_shares(sums, usual) + 0.01) / (usual + 0.01)))
    return columns


@_feature(["first", "last"], [*KINDS, "size"])
def family(batch: RunRows) -> list[Array]:
    """The kinds and the number of the other strings that begin, or end, with the same word."""
    columns = []
    for sums, edge in zip(batch.evidence.families, batch.edges, strict=True):
        others = sums[edge] - batch.kinds
        columns += [_shares(others, batch.evidence.corpus_kinds), np.log(others.sum(axis=1) + 1)]
    return columns


@_feature(RIVALS)
def rival(batch: RunRows) -> list[Array]:
    """The mean merit of the best other string that overlaps its occurrences in each way."""
    return [batch.mean(np.arange(len(batch.sample.rows), dtype=np.int32), batch.sample.rivals) / 255]


def _shares(sums: Array, usual: Array) -> Array:
    """As if one usual string were among them."""
    return np.asarray((sums + usual) / (sums.sum(axis=1, keepdims=True) + 1))
