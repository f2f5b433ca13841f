"""Gather what the corpus, the spelling and the general dictionary say of each string."""

from dataclasses import dataclass
from functools import partial

import numpy as np
import polars as pl

from chengci.encode.alphabet import FIRST_MARK
from chengci.measure.candidates import COMMONEST, LEFT, RIGHT
from chengci.models.network import Network, each_batch, softmax
from chengci.models.terms.cues import CUES, cues_of
from chengci.models.terms.nesting import relatives
from chengci.models.terms.spelling import KINDS, VECTORS, spelling_inputs
from chengci.models.terms.strings import Strings
from chengci.models.terms.surroundings import Occurrences, sample_occurrences, sum_by
from chengci.models.vectors import DIMENSIONS, shipped_vectors
from chengci.read import entries_of
from chengci.run.kernel import Array
from chengci.run.runner import Runner
from chengci.text.script import fold_scripts

#: The kinds before this one are names or terms.
TERM_KINDS = KINDS.index("role") + 1
_TOPIC = slice(VECTORS.index("mean_character") * DIMENSIONS, (VECTORS.index("mean_character") + 1) * DIMENSIONS)


@dataclass(frozen=True)
class Looks:
    """What the spelling network makes of some strings."""

    #: By string: the chance of each of KINDS, and the mean vector of its characters.
    kinds: Array
    topics: Array


def look_at(strings: pl.Series, network: Network, runner: Runner) -> Looks:
    """`strings` are in simplified characters."""
    looks = Looks(np.empty((len(strings), len(KINDS)), np.float32), np.empty((len(strings), DIMENSIONS), np.int8))

    def look(batch: slice) -> None:
        inputs = spelling_inputs(strings[batch], shipped_vectors())
        looks.kinds[batch], looks.topics[batch] = softmax(network.apply(inputs)), inputs[:, _TOPIC]

    each_batch(runner, look, len(strings))
    return looks


@dataclass(frozen=True)
class Evidence:
    strings: Strings
    #: By row: the `word` in simplified characters, with its `frequency` and `tag` in the general dictionary.
    entries: pl.DataFrame
    #: By row: its looks, and its confidence and cohesion as a word, or 0.
    looks: Looks
    as_word: Array
    #: By row: what `nesting.relatives` says of the strings around it and inside it.
    relatives: Array
    #: The rest is of the runs alone.
    sample: Occurrences
    #: By row: the share of its occurrences that are all that stands between 《 and 》.
    title_shares: Array
    #: By word: its cue, the chance of each kind, and its confidence.
    cues: Array
    word_kinds: Array
    word_confidence: Array
    #: By side and word: the sum of the kinds of the strings that have it as a neighbour.
    company: list[Array]
    #: The same for the strings that begin, or end, with the word.
    families: list[Array]
    #: The mean kinds and topic of the strings that stand out in this corpus.
    corpus_kinds: Array
    corpus_topic: Array
    #: The share of all neighbours that are punctuation.
    mark_share: float
    #: The share of the text that the words 他 and 她 make up.
    third_person_share: float


def gather(strings: Strings, words: pl.DataFrame, network: Network, runner: Runner) -> Evidence:
    """`words` has the word, prior and cohesion of what `discover` found."""
    runs = strings.runs
    alphabet, table = runs.alphabet, runs.table
    simplified, spellings = (
        fold_scripts(each, "simplified") for each in (strings.words, alphabet.words.str.replace("\n", " "))
    )

    def figures(of: pl.Series) -> Array:
        joined = of.alias("word").to_frame().join(words, on="word", how="left", maintain_order="left")
        return joined.select(pl.col("prior", "cohesion").fill_null(0).cast(pl.Float32)).to_numpy()

    looked_up = runner.aside(lambda: (entries_of(simplified), figures(strings.words), figures(alphabet.words)[:, 0]))
    runner.release_freed()
    looks = look_at(simplified, network, runner)
    kinds, row_of_word = looks.kinds[: len(runs)], runs.row_of_node[: len(alphabet)]
    word_kinds = looks.kinds[row_of_word] * (row_of_word >= 0)[:, None]
    others = np.flatnonzero((row_of_word < 0) & (table.count[: len(alphabet)] > 0))
    word_kinds[others] = look_at(spellings.gather(others), network, runner).kinds
    entries, as_word, word_confidence = looked_up()

    # A string that nearly always has the same neighbour has little claim on its words.
    liberty = np.minimum(2 * (1 - table.shares[runs.nodes, :, COMMONEST].max(axis=1).astype(np.float32)), 1)
    likeness = looks.kinds[:, :TERM_KINDS].sum(axis=1)
    merit = likeness[: len(runs)] * liberty
    related = runner.aside(partial(relatives, strings, likeness))
    sample = sample_occurrences(runs, merit, runner)
    company = runner.aside(lambda: [sum_by(*sample.pairs(side)[::-1], kinds, len(alphabet)) for side in (LEFT, RIGHT)])
    rows, weights = np.arange(len(runs), dtype=np.int32), np.log(runs.uses) * liberty
    cues = cues_of(spellings, alphabet.kinds, alphabet.first_unit)
    is_title = (cues[sample.neighbours] == [CUES.index("title_opening"), CUES.index("title_closing")]).all(axis=1)
    is_mark = (sample.neighbours >= FIRST_MARK) & (sample.neighbours < alphabet.first_unit)
    sampled = np.bincount(sample.rows, minlength=len(runs)).clip(1)
    runner.release_freed()
    return Evidence(
        strings=strings,
        entries=entries,
        looks=looks,
        as_word=as_word,
        relatives=related(),
        sample=sample,
        title_shares=np.bincount(sample.rows[is_title], minlength=len(runs)) / sampled,
        cues=cues,
        word_kinds=word_kinds,
        word_confidence=word_confidence,
        families=[sum_by(edge, rows, kinds, len(alphabet)) for edge in (runs.first_words, table.last_unit[runs.nodes])],
        mark_share=(np.count_nonzero(is_mark) + 5) / (is_mark.size + 50),
        third_person_share=table.count[np.flatnonzero(spellings.is_in(["他", "她"]))].sum() / (table.total + 300),
        corpus_kinds=_weighted_mean(kinds, weights),
        corpus_topic=_weighted_mean(looks.topics[: len(runs)], weights * merit**2),
        company=company(),
    )


def _weighted_mean(table: Array, weights: Array) -> Array:
    """Not by BLAS, whose sums depend on its threads."""
    weights = weights + 1e-6
    return np.array([(column * weights).sum() / (weights.sum() + 1e-12) for column in table.T], np.float32)
