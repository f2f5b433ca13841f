"""The steps of fitting the networks of `terms`, in their order."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import polars as pl

from chengci.lexicon import learning
from chengci.lexicon.job import Job, start_job
from chengci.models.network import Network
from chengci.models.terms.judging import NETWORK_INPUTS
from chengci.models.terms.strings import Strings
from chengci.options.lexicon import LearnOptions
from chengci.run.kernel import Array
from training import lists
from training.fit import Fit, named_layers
from training.labelled import candidate_labels, vocabulary_labels
from training.tagger.labels import LISTS_OF_GENRE
from training.tagger.planting import Inventor
from training.tagger.steps import kept_back_sentences
from training.terms import judge, spelling, votes
from training.terms.planting import Nursery
from training.terms.texts import LABELLED_GENRES, Text, marked_texts, natural_texts, refurnished_texts, renamed_texts
from training.texts import passages, whole_text

#: spaCy's names can be trusted only in text like that on which it was fitted.
_NEWS_GENRES = ("news", "headlines")
_FOLDS, _SEEDS = 2, 1500
#: A short clause, which a small word shows to be no name.
_SAYING = re.compile("(?<=[，。])(?=\\w*[的了不是很都也有我你])[\u4e00-\u9fff]{4,10}(?=[，。！])")


class CountedText(NamedTuple):
    """Counted as `chengci terms` counts it."""

    text: Text
    strings: Strings
    words: pl.DataFrame


def fit_terms(fit: Fit) -> None:
    kept_back = kept_back_sentences(fit)
    inventor = Inventor(fit, kept_back)
    with start_job("", LearnOptions(unwrap=False)) as job:
        texts = [
            *natural_texts(fit),
            *renamed_texts(fit),
            *refurnished_texts(fit, inventor),
            *marked_texts(fit, kept_back, inventor),
            *planted_texts(fit, inventor),
        ]
        counted = [count_text(text, job) for text in texts]
        print(f"counted {len(texts)} texts", flush=True)
        voted = gather_votes(fit, counted)
        speller, *by_fold = fit_spellers(fit, voted, inventor)
        features, examples = judge_examples(fit, counted, voted, list(map(Network, by_fold)), job)
    layers = named_layers("spelling", speller) | judge.fit_judges(features, examples, fit)
    fit.save("terms", layers, NETWORK_INPUTS)


def count_text(text: Text, job: Job) -> CountedText:
    corpus = replace(job, inputs=text.text).read()
    words = learning.learn_words(corpus, job.runner, job.plan)
    mentions = learning.start_tagging(corpus, job.runner, job.plan)
    strings = learning.term_strings(words, mentions, corpus, job.runner, job.plan)
    return CountedText(text, strings, words.rows.select("word", "prior", "cohesion"))


def _listed(fit: Fit, genre: str) -> set[str]:
    return {
        word for name in LISTS_OF_GENRE.get(genre, []) for word in lists.listed_terms(fit.data, name) if len(word) > 2
    }


def planted_texts(fit: Fit, inventor: Inventor) -> Iterator[Text]:
    labels, rng = candidate_labels(), fit.choices
    hosts = [each for each in passages(fit.data) if each[0] in LABELLED_GENRES]
    seeds = {
        kind: [inventor.name(kind, "") or "" for _ in range(_SEEDS)] for kind in ("person", "place", "organization")
    }
    seeds["organization"] += [inventor.branch() for _ in range(_SEEDS // 5)]
    seeds["work"] = [each for genre, text in hosts if genre != "laws" for each in votes.titles(text) if len(each) > 2]
    seeds["term"] = [inventor.name("term", "") or "" for _ in range(3 * _SEEDS)]
    seeds["role"] = [string for string, label in vocabulary_labels().items() if label == "role"]
    for string, label in labels.items():
        if label in seeds:
            seeds[label].append(string)
    nursery = Nursery([text for _, text in hosts], labels, rng)
    clauses = [each for genre, text in hosts if genre in ("news", "novels") for each in _SAYING.findall(text)]
    sayings = rng.choices(clauses, k=4 * _SEEDS) + lists.thuocl(fit.data)["chengyu"][: 2 * _SEEDS]
    sayings = [each for each in sayings if each not in labels]
    for genre in LABELLED_GENRES:
        host = "\n".join(text for of, text in hosts if of == genre)
        yield from (Text(genre, *each) for each in nursery.planted(host, seeds, sayings, fit.effort))


def gather_votes(fit: Fit, texts: list[CountedText]) -> dict[str, str]:
    """The kinds that spaCy allows each string, where no list knows better."""
    listed = {word for words in lists.thuocl(fit.data).values() for word in words}
    in_dictionary = {word for word, (count, _) in lists.jieba_entries().items() if count > 3}
    counted = {each.text.text: each.strings for each in texts}
    found: dict[str, str] = {}
    for genre, text in (each for each in passages(fit.data) if each[0] in LABELLED_GENRES):
        strings, lines = counted[text], text.split("\n")
        candidates = pl.DataFrame({"word": strings.words, "count": strings.counts}).head(len(strings.runs))
        for word, kinds in votes.spacy_labels(lines, fit.teachers.spacy(lines), candidates):
            if kinds in ("person", "place", "organization"):
                found |= {word: kinds} if genre in _NEWS_GENRES else {}
            elif word not in listed and not ("phrase" in kinds and word in in_dictionary):
                is_technical = genre not in (*_NEWS_GENRES, "novels")
                found[word] = kinds if is_technical else kinds.replace("phrase term", "phrase")
    return found


def fit_spellers(fit: Fit, voted: Mapping[str, str], inventor: Inventor) -> list[list[Array]]:
    """The first has seen every model-labelled candidate, and each of the others all but one fold of them."""
    others = [*spelling.listed_sources(fit.data, fit.choices), *spelling.invented_sources(inventor, fit)]
    others += [*spelling.story_sources(inventor, fit), *spelling.voted_sources(voted)]
    sure = list(spelling.labelled_sources(vocabulary_labels(), spelling.VOCABULARY_SHARES))
    for genre, share in (("news", 1.5), ("laws", 0.7), ("novels", 0.7)):
        titles = votes.titles(whole_text(fit.data, genre))
        others.append(spelling.of_kind(share, (t for t in titles if t not in lists.jieba_entries()), "work"))

    def fit_without(fold: int | None) -> list[Array]:
        labels = {word: label for word, label in candidate_labels().items() if judge.fold_of(word, _FOLDS) != fold}
        return spelling.fit_spelling(
            [*sure, *spelling.labelled_sources(labels, spelling.CANDIDATE_SHARES)], others, fit
        )

    return list(map(fit_without, [None, *range(_FOLDS)]))


def judge_examples(
    fit: Fit, texts: list[CountedText], voted: Mapping[str, str], spellers: list[Network], job: Job
) -> tuple[Array, pl.DataFrame]:
    phrases = {word for word, kinds in voted.items() if kinds in ("phrase", "piece phrase", "function")}
    listed = {genre: _listed(fit, genre) for genre in {each.text.genre for each in texts}}
    examples, features = [], []
    for text, strings, words in texts:
        labels = candidate_labels() if text.genre not in ("classical", "searches") else {}
        examples.append(judge.label_strings(text, strings, labels, listed[text.genre], phrases, fit.choices))
        features.append(judge.features_of(strings, words, examples[-1], spellers, job.runner))
    return np.concatenate(features), pl.concat(examples)
