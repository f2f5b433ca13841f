"""The steps of fitting the tagger, in their order."""

from collections import defaultdict
from itertools import compress
from typing import NamedTuple

import numpy as np
import torch

from chengci.models.tagger import INPUTS, describe
from chengci.models.vectors import rows_of, shipped_vectors
from chengci.run.kernel import Array
from training.fit import Fit
from training.fitting import Schedule, descend, partial_label_loss
from training.tagger import labels, planting, rereading
from training.tagger.network import CHARACTER_DIMENSIONS, TaggerNetwork
from training.tagger.sentences import Reading, Sentence, stretches, tokens_of
from training.texts import passages
from training.vectors import components

SCHEDULE = Schedule(steps=12000, rate=6e-3, decay=0.12)
#: Each genre's share of what the network reads, in about per cent.
SHARES = {"news": 15, "headlines": 12, "wikipedia": 8, "wikipedia_tw": 9, "business": 8, "papers": 2, "laws": 2}
SHARES |= {"laws_tw": 1, "medicine": 8, "guide": 2, "recipes": 1, "novels": 12, "classical": 14, "searches": 2}
#: In thousands of characters, how much of each genre BERT reads. The rest of a genre has this part of its share.
_REREAD = {"news": 1000, "headlines": 700, "wikipedia": 520, "wikipedia_tw": 700, "business": 500, "novels": 500}
_REREAD |= {"papers": 70, "laws": 100, "laws_tw": 40, "medicine": 80, "guide": 80, "recipes": 20}
_UNREAD = 0.1
#: This part of each share is of sentences with other names planted in them.
_PLANTED = 0.33
#: The judge of terms gets the ends of a few parts of each genre: this share, or so many characters if that is less.
_PARTS, _KEPT_BACK, _MOST_KEPT_BACK = 3, 0.09, 70_000
_STRETCHES, _LENGTH, _SEARCHES, _LEAST_COUNT = 48, 160, 60_000, 3


class Marked(NamedTuple):
    """The sentences of one genre."""

    #: With the best marks that there are, and with only those of the first teachers.
    best: list[Sentence]
    others: list[Sentence]


def fit_tagger(fit: Fit) -> None:
    fit_network(fit, readings(fit, sentences_by_genre(fit)))


def sentences_by_genre(fit: Fit) -> dict[str, Marked]:
    (parts, reader), found = _first_marks(fit), {}
    for genre, (own, _) in parts.items():
        chosen = rereading.with_most_new_names(own, 1000 * _REREAD[genre])
        best = rereading.reread(chosen, reader, labels.known_strings(fit, genre))
        texts = {each.text for each in best}
        found[genre] = Marked(best, [each for each in own if each.text not in texts])
        print(f"marked {genre}", flush=True)
    return found | {"classical": Marked(_split(labels.classical_sentences(fit))[0], [])}


def kept_back_sentences(fit: Fit) -> dict[str, list[Sentence]]:
    """By genre. They are for the judge of terms, which must see the tagger err."""
    parts, reader = _first_marks(fit)
    found = {
        genre: rereading.reread(own, reader, labels.known_strings(fit, genre)) for genre, (_, own) in parts.items()
    }
    return found | {"classical": _split(labels.classical_sentences(fit))[1]}


def _first_marks(fit: Fit) -> tuple[dict[str, tuple[list[Sentence], list[Sentence]]], rereading.Reader]:
    """By genre, the tagger's sentences and those that are kept back. And BERT, tuned on the former."""
    lines: dict[str, list[str]] = defaultdict(list)
    for genre, text in passages(fit.data):
        lines[genre] += filter(None, text.split("\n"))
    parts = {genre: _split(labels.marked_sentences(fit, genre, own)) for genre, own in lines.items()}
    return parts, rereading.bert_reader(fit, {genre: own for genre, (own, _) in parts.items()})


def _split(sentences: list[Sentence]) -> tuple[list[Sentence], list[Sentence]]:
    share = min(_KEPT_BACK, _MOST_KEPT_BACK / sum(len(each.text) for each in sentences))
    is_kept_back = [at * _PARTS / len(sentences) % 1 > 1 - share for at in range(len(sentences))]
    return [*compress(sentences, (not each for each in is_kept_back))], [*compress(sentences, is_kept_back)]


def readings(fit: Fit, sentences: dict[str, Marked]) -> list[Reading]:
    inventor, rng = planting.Inventor(fit, {genre: own.best for genre, own in sentences.items()}), fit.choices
    found = [
        Reading(*tokens_of(list(planting.searches(inventor, rng, round(_SEARCHES * fit.effort)))), SHARES["searches"])
    ]
    for genre, (best, others) in sentences.items():
        # Where little was read again, terms matter more than names, and the first teachers marked those.
        unread = (0.7 if _REREAD.get(genre, 1000) <= 100 else _UNREAD) * bool(others)
        hosts = best + others * (unread > _UNREAD)
        hosts = [each for each in hosts if any(mark.is_sure for mark in each.marks)] or hosts
        count = round(fit.effort * 130_000 * SHARES[genre] / np.mean([len(each.text) for each in hosts])) + 1
        planted = [planting.replanted(host, genre, inventor, rng) for host in rng.choices(hosts, k=count)]
        real = 1 - _PLANTED
        for own, part in ((best, real * (1 - unread)), (others, real * unread), (planted, _PLANTED)):
            found += [Reading(*tokens_of(own), SHARES[genre] * part)] if own else []
    return found


def fit_network(fit: Fit, texts: list[Reading]) -> None:
    known = np.flatnonzero(np.bincount(np.concatenate([each.points for each in texts])) >= _LEAST_COUNT)
    known = known.astype(np.uint32)
    vectors, row_of_point = shipped_vectors(), rows_of(known)
    rows = np.concatenate([describe(each.points, row_of_point, vectors) for each in texts])
    network, draw = TaggerNetwork(_first_vectors(fit, known), vectors), stretches(texts, fit.rng)

    def loss() -> torch.Tensor:
        places, is_allowed = draw(_STRETCHES, _LENGTH)
        # The ends of a stretch lack their neighbours.
        return partial_label_loss(network(torch.from_numpy(rows[places])), is_allowed)[:, 6:-6].mean()

    descend(network.parameters(), loss, SCHEDULE, fit.effort)
    fit.save("tagger", network.arrays() | {"points": known}, {"tagger": INPUTS})


def _first_vectors(fit: Fit, points: Array) -> Array:
    """The principal components of BERT's."""
    bert = fit.teachers.character_vectors()
    table = np.stack([bert.get(character, bert["[UNK]"]) for character in ["[UNK]", *map(chr, points.tolist())]])
    reduced = components(table - table.mean(axis=0), CHARACTER_DIMENSIONS)
    return np.asarray(0.6 * reduced / reduced.std(axis=0))
