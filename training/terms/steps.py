"""The steps of fitting, in their order."""

import random
import re
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl

from chengci.judge.network import Network
from chengci.lexicon import learning
from chengci.pipeline.job import Job
from chengci.run.kernel import Array
from chengci.terminology.spelling import Vectors
from training.tagging import tagged
from training.terms import judge, lists, spelling, votes
from training.terms.invented import invented
from training.terms.judge import Counted
from training.terms.labelled import candidate_labels, vocabulary_labels
from training.terms.planting import Nursery
from training.terms.texts import training_texts
from training.texts import PASSAGES, passages, whole_text

#: spaCy's names can be trusted only in text like that on which it was fitted.
_NEWS_GENRES = ("news", "headlines")
_FOLDS = 2
#: A short clause, which a small word shows to be no name.
_SAYING = re.compile("(?<=[，。])(?=\\w*[的了不是很都也有我你])[\u4e00-\u9fff]{4,10}(?=[，。！])")


class Spellers(NamedTuple):
    """One network has seen every model-labelled candidate, and each of the others all but one fold of them."""

    full: Network
    by_fold: list[Network]


def count_text(genre: str, text: str, job: Job, planted: Mapping[str, str]) -> Counted:
    corpus = replace(job, inputs=text).read()
    words = learning.learn_words(corpus, job.runner, job.plan)
    runs = learning.count_terms(words, corpus, job.runner, job.plan)
    return Counted(genre, text, runs, words.pool.select("word", "confidence", "cohesion"), planted)


def natural_texts(data: Path, job: Job, rng: random.Random) -> list[Counted]:
    return [count_text(genre, text, job, {}) for genre, text in training_texts(data, rng)]


def planted_texts(data: Path, job: Job, rng: random.Random) -> list[Counted]:
    labels, hosts = candidate_labels(), list(passages(data))
    names = invented(data, rng)
    seeds = {kind: rng.sample(names[kind], 1500) for kind in ("person", "place", "organization", "role")}
    seeds["work"] = [
        title for genre, text in hosts if genre != "laws" for title in votes.titles(text) if len(title) > 2
    ]
    seeds["term"] = [term for terms in judge.listed_terms(data).values() for term in rng.sample(sorted(terms), 1000)]
    seeds["term"] += names["term"]
    for string, label in labels.items():
        if label in seeds:
            seeds[label].append(string)
    nursery = Nursery([text for _, text in hosts], labels, rng)
    clauses = [each for genre, text in hosts if genre in ("news", "novels") for each in _SAYING.findall(text)]
    sayings = [each for each in rng.sample(clauses, 6000) + lists.thuocl(data)["chengyu"][:3000] if each not in labels]
    return [
        count_text(genre, text, job, planted)
        for genre in PASSAGES
        for text, planted in nursery.planted("\n".join(text for of, text in hosts if of == genre), seeds, sayings)
    ]


def gather_votes(data: Path, cache: Path, texts: list[Counted]) -> dict[str, str]:
    """The kinds that spaCy allows each string, where no list knows better."""
    listed = {word for words in lists.thuocl(data).values() for word in words}
    in_dictionary = {word for word, (count, _) in lists.jieba_entries().items() if count > 3}
    counted = {each.text: each.runs for each in texts}
    found: dict[str, str] = {}
    for genre, text in passages(data):
        candidates = pl.DataFrame({"word": counted[text].strings, "count": counted[text].counts})
        for word, kinds in votes.spacy_labels(text, tagged(text, cache), candidates):
            if kinds in ("person", "place", "organization"):
                found |= {word: kinds} if genre in _NEWS_GENRES else {}
            elif word not in listed and not ("phrase" in kinds and word in in_dictionary):
                is_technical = genre not in (*_NEWS_GENRES, "novels")
                found[word] = kinds if is_technical else kinds.replace("phrase term", "phrase")
    return found


def fit_spellers(
    data: Path, voted: Mapping[str, str], vectors: Vectors, choices: random.Random, rng: np.random.Generator
) -> Spellers:
    others = [*spelling.listed_sources(data, invented(data, choices), choices), *spelling.voted_sources(voted)]
    sure = list(spelling.labelled_sources(vocabulary_labels(), spelling.VOCABULARY_SHARES))
    for genre, share in (("news", 1.5), ("laws", 0.7), ("novels", 0.7)):
        titles = votes.titles(whole_text(data, genre))
        others.append(spelling.of_kind(share, (t for t in titles if t not in lists.jieba_entries()), "work"))

    def fit_without(fold: int | None) -> Network:
        labels = {word: label for word, label in candidate_labels().items() if judge.fold_of(word, _FOLDS) != fold}
        seen = spelling.labelled_sources(labels, spelling.CANDIDATE_SHARES)
        return spelling.fit_spelling([*sure, *seen], others, vectors, rng)

    return Spellers(fit_without(None), list(map(fit_without, range(_FOLDS))))


def judge_examples(
    data: Path,
    texts: list[Counted],
    voted: Mapping[str, str],
    vectors: Vectors,
    spellers: Spellers,
    job: Job,
    rng: np.random.Generator,
) -> tuple[Array, pl.DataFrame]:
    labels, listed = candidate_labels(), judge.listed_terms(data)
    phrases = {word for word, kinds in voted.items() if kinds in ("phrase", "piece phrase", "function")}
    examples = [judge.label_runs(text, labels, listed.get(text.genre, set()), phrases, rng) for text in texts]
    features = [
        judge.features_of(text, rows, vectors, spellers.by_fold, job.runner)
        for text, rows in zip(texts, examples, strict=True)
    ]
    return np.concatenate(features), pl.concat(examples)
