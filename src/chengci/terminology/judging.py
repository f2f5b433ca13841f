"""From runs of words to a table of terms, each with a type and a confidence."""

import numpy as np
import polars as pl

from chengci.judge.verdict import each_batch
from chengci.measure.candidates import LEFT, RIGHT
from chengci.options.thresholds import TYPES
from chengci.run.kernel import Array
from chengci.run.memory import release_freed
from chengci.run.runner import Runner
from chengci.terminology import networks
from chengci.terminology.evidence import gather, softmax
from chengci.terminology.features import feature_table
from chengci.terminology.names import agree_on_types, drop_phrases, prefer_bare_names, trust_speakers, trust_title_marks
from chengci.terminology.nesting import uses_alone
from chengci.terminology.runs import Runs
from chengci.terminology.spelling import KINDS, normalised, shipped_vectors, simplified

#: Confidence times a slowly rising function of the uses: a sure term comes before a doubtful one that is commoner.
SCORE = pl.col("confidence") * (pl.col("uses").clip(2) - 0.5).log(2)
#: With fewer uses of its own, a string loses confidence in proportion.
_ENOUGH_USES = 2


def judge_terms(runs: Runs, words: pl.DataFrame, runner: Runner) -> pl.DataFrame:
    """A row for each of `runs`. `words` has the word, confidence and cohesion of what `discover` found."""
    table, nodes = runs.table, runs.nodes
    chances, uses, cohesion = np.zeros((len(runs), len(TYPES) + 1), np.float32), runs.uses, table.cohesion[nodes]
    if len(runs):
        evidence = gather(runs, words, shipped_vectors(), networks.shipped().spelling, runner)

        def judge(batch: slice) -> None:
            chances[batch] = softmax(networks.shipped().judge.apply(feature_table(evidence, batch)))

        each_batch(runner, judge, len(runs))
        prefer_bare_names(evidence.strings, evidence.looks.kinds, chances)
        trust_speakers(evidence.sample, runs.alphabet.words, runs.alphabet.first_unit, chances)
        drop_phrases(evidence.strings, runs.uses, chances)
        trust_title_marks(evidence.title_shares, chances)
        cohesion = np.where(table.length[nodes] > 1, cohesion, evidence.as_word[:, 1])
        agree_on_types(chances, evidence.sample, len(runs.alphabet))
        del evidence
        release_freed()
        uses = uses_alone(runs, 1 - chances[:, -1])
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
