"""From runs of words to a table of terms, each with a type and a confidence."""

import numpy as np
import polars as pl

from chengci.judge.verdict import each_batch
from chengci.measure.candidates import LEFT, RIGHT
from chengci.options.thresholds import TYPES
from chengci.run.kernel import Array
from chengci.run.runner import Runner
from chengci.terminology import networks
from chengci.terminology.cues import TITLED
from chengci.terminology.evidence import gather, softmax
from chengci.terminology.features import feature_table
from chengci.terminology.runs import Runs
from chengci.terminology.spelling import KINDS, normalised, shipped_vectors, simplified
from chengci.terminology.surroundings import RIVALS, sample_occurrences

#: Confidence times a slowly rising function of the uses: a sure term comes before a doubtful one that is commoner.
SCORE = pl.col("confidence") * (pl.col("uses").clip(2) - 0.5).log(2)
#: A longer term takes none of a string's occurrences at the first confidence, and all that it covers at the second.
_TAKES_NONE, _TAKES_ALL = 0.3, 0.7
#: With fewer uses of its own, a string loses confidence in proportion.
_ENOUGH_USES = 2
_PERSON = TYPES.index("person")


def judge_terms(runs: Runs, words: pl.DataFrame, runner: Runner) -> pl.DataFrame:
    """A row for each of `runs`. `words` has the word, confidence and cohesion of what `discover` found."""
    table, nodes = runs.table, runs.nodes
    chances, uses, cohesion = np.zeros((len(runs), len(TYPES) + 1), np.float32), runs.uses, table.cohesion[nodes]
    if len(runs):
        evidence = gather(runs, words, shipped_vectors(), networks.shipped().spelling, runner)

        def judge(batch: slice) -> None:
            chances[batch] = softmax(networks.shipped().judge.apply(feature_table(evidence, batch)))

        each_batch(runner, judge, len(runs))
        _prefer_bare_names(evidence.strings, evidence.looks.kinds, chances)
        cohesion = np.where(table.length[nodes] > 1, cohesion, evidence.as_word[:, 1])
        del evidence
        uses = uses * _share_alone(runs, 1 - chances[:, -1], runner)
    return pl.DataFrame(
        {
            "word": runs.strings,
            "type": _names_of_types(chances),
            "count": runs.counts,
            "confidence": (1 - chances[:, -1].astype(float)) * np.minimum(uses / _ENOUGH_USES, 1),
            "parts": runs.parts(),
            "uses": np.rint(uses).astype(np.int64),
            "length": runs.lengths,
            "cohesion": cohesion,
            "freedom": table.freedom(nodes),
            "left_entropy": table.entropy[nodes, LEFT],
            "right_entropy": table.entropy[nodes, RIGHT],
        }
    )


def _prefer_bare_names(strings: pl.Series, kinds: Array, chances: Array) -> None:
    """裴望舒老师 is no term, but it is evidence for 裴望舒. 王老师 stays, since 王 alone names nobody."""
    rows = strings.alias("name").to_frame().with_row_index("row")
    titled = rows.select(titled="row", name=pl.col("name").str.extract(TITLED)).join(rows, on="name").sort("titled")
    for whole, name in titled.select("titled", "row").iter_rows():
        if kinds[name, _PERSON] > 0.5:
            doubt = min(chances[whole, -1], chances[name, -1])
            chances[[whole, name]] = 0
            chances[whole, -1], chances[name, -1], chances[name, _PERSON] = 1, doubt, 1 - doubt


def _share_alone(runs: Runs, confidence: Array, runner: Runner) -> Array:
    """Of each string's occurrences, the share that lies in no longer term. 人民法院 has many, and 红斑狼 none."""
    sample = sample_occurrences(runs, ((confidence - _TAKES_NONE) / (_TAKES_ALL - _TAKES_NONE)).clip(0, 1), runner)
    taken = np.maximum(*(sample.rivals[:, RIVALS.index(side)] for side in ("extends_left", "extends_right")))
    sampled = np.bincount(sample.rows, minlength=len(runs)).clip(1)
    return np.asarray(1 - np.bincount(sample.rows, taken, len(runs)) / 255 / sampled)


def types_by_spelling(strings: pl.Series) -> pl.Series:
    """For terms that a user names, and of which the corpus says too little."""
    kinds = _chances_by_spelling(strings)
    kinds[:, KINDS.index("term")] += kinds[:, len(TYPES) :].sum(axis=1)
    return _names_of_types(kinds)


def kinds_by_spelling(strings: pl.Series) -> pl.Series:
    """The likeliest of KINDS for each string."""
    return pl.Series("kind", KINDS).gather(_chances_by_spelling(strings).argmax(axis=1))


def _chances_by_spelling(strings: pl.Series) -> Array:
    return softmax(networks.shipped().spelling.apply(shipped_vectors().inputs(normalised(simplified(strings)))))


def _names_of_types(chances: Array) -> pl.Series:
    return pl.Series("type", TYPES).gather(chances[:, : len(TYPES)].argmax(axis=1))
