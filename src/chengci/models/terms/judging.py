"""From the strings of a corpus to a table of terms, each with a type and a confidence."""

from functools import cache

import numpy as np
import polars as pl

from chengci.measure.candidates import LEFT, RIGHT
from chengci.models import weights
from chengci.models.network import Network, each_batch, softmax
from chengci.models.rules import rule_bits
from chengci.models.terms import spelling
from chengci.models.terms.agreement import agree_on_types
from chengci.models.terms.evidence import gather
from chengci.models.terms.features import CORPUS_INPUTS, INPUTS, feature_table
from chengci.models.terms.nesting import uses_alone
from chengci.models.terms.spelling import KINDS, spelling_inputs
from chengci.models.terms.strings import Strings
from chengci.models.vectors import shipped_vectors
from chengci.options.thresholds import TYPES
from chengci.run.kernel import Array
from chengci.run.runner import Runner
from chengci.text.script import fold_scripts

#: The spelling network scores each of KINDS. The others score each of TYPES, and then being no term.
NETWORK_INPUTS = {"spelling": spelling.INPUTS, "judge": INPUTS, "corpus": CORPUS_INPUTS}
#: The tagger repeats an error at every occurrence. So a second judge, who never hears of it, has a say on each run:
#: half of this much at two uses, and nearly all of it at many. It cannot see a string for the end of many rare names.
_CORPUS_SAY = 0.7
#: A factor on the confidence of a string that is no run. The judge knows those only from the teachers, who err too.
_TAGGER_ALONE = 0.77
#: 众人 speaks as people do. Above this frequency in the general dictionary, such a word keeps this much confidence.
_COMMONEST, _NEVER_MARKED = 6000, 0.2
_PERSON, _SELDOM = TYPES.index("person"), 0.003
#: From this confidence on, a term may take a review's own type, and so keeps the neighbours by which that is learned.
MAY_TAKE_A_TYPE = 0.2


@cache
def shipped(name: str) -> Network:
    return Network(weights.load("terms").layers(name, NETWORK_INPUTS[name]))


def judge_terms(strings: Strings, words: pl.DataFrame, runner: Runner) -> pl.DataFrame:
    """A row for each string. `words` has the word, prior and cohesion of what `discover` found."""
    runs = strings.runs
    table, nodes = runs.table, runs.nodes
    chances, uses, cohesion = np.zeros((len(strings), len(TYPES) + 1), np.float32), strings.uses, table.cohesion[nodes]
    judged_types, neighbours = np.zeros(len(strings), int), pl.Series(dtype=pl.List(pl.UInt16))
    is_never_marked = np.zeros(len(strings), bool)
    parts = runner.aside(strings.parts)
    trust = np.where(np.arange(len(strings)) < len(runs), 1, _TAGGER_ALONE)
    if len(strings):
        evidence = gather(strings, words, shipped("spelling"), runner)
        runner.release_freed()
        corpus_say = (_CORPUS_SAY * (1 - 1 / runs.uses) * (1 - strings.covered[: len(runs)] ** 2))[:, None]

        def judge(batch: slice) -> None:
            features = feature_table(evidence, batch)
            chances[batch] = softmax(shipped("judge").apply(features))
            if len(say := corpus_say[batch]):
                own = chances[batch][: len(say)]
                own += say * (softmax(shipped("corpus").apply(features[: len(say), : len(CORPUS_INPUTS)].copy())) - own)

        each_batch(runner, judge, len(strings))
        cohesion = np.where(table.length[nodes] > 1, cohesion, evidence.as_word[: len(runs), 1])
        judged_types = chances[:, : len(TYPES)].argmax(axis=1)
        agree_on_types(chances[: len(runs)], evidence.sample, len(runs.alphabet))
        is_person = chances[:, : len(TYPES)].argmax(axis=1) == _PERSON
        is_common = evidence.entries["frequency"].fill_null(0).to_numpy() > _COMMONEST
        is_seldom = strings.votes[:, _PERSON] < _SELDOM * strings.tagged_share * strings.counts
        is_never_marked = is_common & is_person & is_seldom
        neighbours = evidence.sample.numbered_neighbours(1 - chances[:, -1] >= MAY_TAKE_A_TYPE)
        del evidence
        runner.release_freed()
        uses = uses_alone(strings, 1 - chances[:, -1], trust)
    # With less than one use of its own, or two if the tagger never marked it, a string loses confidence in proportion.
    support = np.minimum(uses / (2 - strings.best.clip(0, 0.5) * 2), 1) * trust
    support[is_never_marked] *= _NEVER_MARKED
    figures = {
        "cohesion": cohesion,
        "freedom": table.freedom(nodes),
        "left_entropy": table.entropy[nodes, LEFT],
        "right_entropy": table.entropy[nodes, RIGHT],
    }
    is_retyped = judged_types != chances[:, : len(TYPES)].argmax(axis=1)
    judged = {
        "word": strings.words,
        "type": _names_of_types(chances),
        "count": strings.counts,
        "prior": (1 - chances[:, -1].astype(float)) * support,
        "parts": parts(),
        "uses": np.rint(uses).astype(np.int64),
        "length": strings.lengths,
        "neighbours": neighbours,
        "rules": rule_bits({"same company": is_retyped, "never marked": is_never_marked}),
    }
    unmeasured = len(strings) - len(runs)
    return pl.DataFrame(
        judged | {name: pl.Series(own).extend_constant(None, unmeasured) for name, own in figures.items()}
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
    return softmax(shipped("spelling").apply(spelling_inputs(fold_scripts(strings, "simplified"), shipped_vectors())))


def _names_of_types(chances: Array) -> pl.Series:
    return pl.Series("type", TYPES).gather(chances[:, : len(TYPES)].argmax(axis=1))
