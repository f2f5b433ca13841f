"""What each network's inputs are on one fixed text.

A fit records them beside the weights. If a later change to the code moves them, a test fails, and asks for a new fit.
"""

from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
import polars as pl

from chengci.lexicon.job import start_job
from chengci.lexicon.learning import learn_words, start_tagging, term_strings
from chengci.measure import engine
from chengci.models import tagger, vectors, weights
from chengci.models.terms import features, judging, spelling
from chengci.models.terms.evidence import gather
from chengci.models.words import verdict
from chengci.options.lexicon import LearnOptions
from chengci.run.kernel import Array

TEXT = Path(__file__).with_name("probe.txt")
#: By input: the mean and the spread of its values.
Probe = dict[str, list[float]]


def _summary(network: str, names: Sequence[str], table: Array) -> Probe:
    figures = np.stack([table.mean(axis=0, dtype=float), table.std(axis=0, dtype=float)], axis=1)
    return {
        f"{network}.{name}": [float(f"{each:.6g}") for each in own] for name, own in zip(names, figures, strict=True)
    }


def _words() -> Probe:
    probe: Probe = {}
    with start_job(TEXT, LearnOptions(workers=1)) as job:
        corpus = job.read()
        rounds = verdict.Rounds(engine.measure(corpus, job.runner, 8, 2), corpus, job.runner, 8, np.zeros(0, np.int32))
        for (name, inputs), network in zip(verdict.INPUTS.items(), verdict.shipped_networks(), strict=True):
            probe |= _summary(name, inputs, rounds.inputs(rounds.shortlist))
            getattr(rounds, name)(network)
    return probe


def _vectors() -> Probe:
    """Words are found by their hashes, so the way of hashing must not change."""
    points = spelling.normalised(pl.Series([TEXT.read_text("utf-8")[:30]]))
    return {"hash": [vectors.hash_of(points, 0, len(points)) % 97, 0]}


def _tagger() -> Probe:
    points, fitted = tagger.points_of([*TEXT.read_text("utf-8"), "Redis", "2024", "5G", "霧"]), tagger.shipped_tagger()
    return _summary("tagger", tagger.INPUTS, tagger.describe(points, vectors.rows_of(fitted.points), fitted.vectors))


def _terms() -> Probe:
    with start_job(TEXT, LearnOptions(workers=1)) as job:
        words = learn_words(corpus := job.read(), job.runner, job.plan)
        strings = term_strings(words, start_tagging(corpus, job.runner, job.plan), corpus, job.runner, job.plan)
        evidence = gather(strings, words.rows, judging.shipped("spelling"), job.runner)
        table = features.feature_table(evidence, slice(0, len(strings)))
    looks = spelling.spelling_inputs(evidence.entries["word"], vectors.shipped_vectors())
    return _summary("spelling", spelling.INPUTS, looks) | _summary("judge", features.INPUTS, table)


PROBES: dict[str, Callable[[], Probe]] = {"words": _words, "vectors": _vectors, "tagger": _tagger, "terms": _terms}


def drifted(name: str) -> list[str]:
    """The inputs whose values are no longer those that these weights were fitted on."""
    then, now = weights.load(name).record["probe"], PROBES[name]()
    return [each for each in now | then if not np.allclose(now.get(each, np.nan), then.get(each, np.nan), 0.005, 0.002)]


def forget_weights() -> None:
    for cached in (weights.load, vectors.shipped_vectors, tagger.shipped_tagger, judging.shipped):
        cached.cache_clear()
