"""The strings from which the spelling network learns, each with the kinds that it may be."""

import random
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl
import rjieba
import torch

from chengci.models.terms.spelling import KINDS, spelling_inputs
from chengci.models.vectors import shipped_vectors
from chengci.run.kernel import Array
from chengci.text.function_words import CLASSES
from chengci.text.script import fold_scripts
from training import lists
from training.fit import Fit
from training.fitting import Dense, Schedule, descend, drawer, partial_label_loss
from training.labelled import KINDS_OF_LABEL, stock, vocabulary_labels
from training.tagger.planting import Inventor

SCHEDULE, _HIDDEN, _NOISE, _BATCH = Schedule(steps=7000, rate=3e-3, decay=0.05), (192, 48), 0.2, 512
# Each source's share of the examples, in about per cent.
_THUOCL_SHARES = {"medical": 8, "IT": 3, "law": 2, "food": 2, "animal": 1.5, "car": 0.7, "caijing": 1.5}
_THUOCL_SHARES |= {"diming": 2, "lishimingren": 1.5, "chengyu": 1, "poem": 0.5}
_INVENTED_SHARES, _INVENTED_EACH = {"person": 2, "place": 1, "organization": 2.5}, 12_000
VOCABULARY_SHARES = {"person": 1, "place": 0.7, "organization": 3, "work": 0.3, "role": 0.7, "term": 0.2}
VOCABULARY_SHARES |= {"borderline": 0.3}
CANDIDATE_SHARES = {"person": 3, "place": 1.5, "organization": 2.5, "work": 1, "role": 0.7, "term": 4}
CANDIDATE_SHARES |= {"borderline": 1.5, "none": 14}
_VOTE_SHARES = {"phrase": 20, "phrase term": 2, "piece phrase": 4, "person": 3, "place": 1.2, "organization": 0.8}
_VOTE_SHARES |= {"noun term role": 2, "verb": 1, "modifier": 0.5, "function": 0.5}
_NOUN = "noun term role"
#: From this frequency on, a noun of jieba's dictionary is an everyday one.
_COMMON = 300


class Source(NamedTuple):
    share: float
    #: A string, and its possible kinds with spaces between.
    examples: list[tuple[str, str]]


def of_kind(share: float, strings: Iterable[str], kinds: str) -> Source:
    return Source(share, [(string, kinds) for string in strings])


def invented_sources(inventor: Inventor, fit: Fit) -> Iterator[Source]:
    """Phrases are made of the same names, so that a name inside a string does not make it one."""
    rng, count = fit.choices, round(_INVENTED_EACH * fit.effort)
    names = {kind: [inventor.name(kind, "") or "" for _ in range(count)] for kind in _INVENTED_SHARES}
    yield from (of_kind(share, names[kind], kind) for kind, share in _INVENTED_SHARES.items())
    yield of_kind(0.4, (inventor.branch() for _ in range(count)), "organization place")
    yield of_kind(
        0.4,
        (rng.choice(CLASSES["and"].split()[:4]).join(inventor.word("n") for _ in "ab") for _ in range(count)),
        "phrase",
    )
    yield of_kind(0.8, stock("goods"), "term")
    yield of_kind(0.3, stock("brand"), "organization")
    every, small = [name for own in names.values() for name in own], " ".join(CLASSES.values()).split()
    roles = [word for word, label in vocabulary_labels().items() if label == "role"]
    yield of_kind(2.5, (name.join(rng.sample(["", rng.choice(small)], 2)) for name in every), "phrase")
    yield of_kind(0.5, (rng.choice(roles) + name for name in names["person"]), "phrase")
    yield of_kind(
        1.2, (name[-rng.randint(1, 6) :] + rng.choice(roles) for name in names["organization"]), "piece phrase"
    )


def story_sources(inventor: Inventor, fit: Fit) -> Iterator[Source]:
    """The names that fiction invents, and the words and phrases of narration that look like names."""
    rng, times, entries = fit.choices, range(round(_INVENTED_EACH * fit.effort)), lists.jieba_entries()
    verbs, nouns = (
        [word for word, (count, of) in entries.items() if of == kind and len(word) == 1 and count > _COMMON]
        for kind in ("verb", "noun")
    )
    in_names = Counter("".join(inventor.name("person", "") or "" for _ in times))
    plain_verbs = [verb for verb in verbs if in_names[verb] <= len(times) / 3000]

    def invented(ending: str) -> str:
        """It may say what the thing does, as 照妖镜 does. Before a known word, that verb would make a phrase."""
        heads = [inventor.stem(), rng.choice(stock("epithet")), inventor.word("n")[:2]]
        name = rng.choice([*heads, *[rng.choice(verbs) + rng.choice(nouns)] * 2]) + ending
        return invented(ending) if name[1:] in entries else name

    def deed() -> str:
        """After a surname and one character, a verb would make a full name."""
        name = inventor.name("person", "") or ""
        subject = name if len(name) > 2 and rng.random() < 0.5 else rng.choice("阿小老") + name[-1]
        return subject + rng.choice(plain_verbs)

    endings, counties = {inventor.site() for _ in times}, {name[:2] for name in lists.divisions(fit.data)}
    scenery = (
        w for w, (count, of) in entries.items() if len(w) == 2 and w[1] in endings and count > 20 and of != "place"
    )
    yield of_kind(0.8, (word for word in scenery if word not in counties), "noun")
    yield of_kind(0.5, (invented(inventor.site()) for _ in times), "place")
    yield of_kind(1, (invented(rng.choice([*stock("artefact"), *stock("technique")])) for _ in times), "term")
    yield of_kind(0.8, (inventor.quantity() for _ in times), "phrase")
    yield of_kind(0.8, (deed() for _ in times), "phrase")


def listed_sources(data: Path, rng: random.Random) -> Iterator[Source]:
    entries, thuocl = lists.jieba_entries(), lists.thuocl(data)
    for name, share in _THUOCL_SHARES.items():
        # The lists have everyday words too, such as 问题 and 管理.
        words = [word for word in thuocl[name] if len(word) > 3 or entries.get(word, (0, ""))[0] < 10 * _COMMON]
        yield Source(share, [(word, lists.thuocl_kind(word, name)) for word in words])
    # Without these, any common word of four characters would look like an idiom.
    technical = [word for name in ("medical", "IT", "law", "caijing") for word in thuocl[name]]
    yield of_kind(2.5, (word for word in technical if len(word) == 4 and entries.get(word, (0, ""))[0] > 3), "term")
    yield of_kind(3, lists.divisions(data), "place")
    yield of_kind(1.5, lists.ancient_names(data)[::8], "person")

    better_known = {word for words in thuocl.values() for word in words}

    def tagged(kind: str, least: int, most: int = 10**9, length: int = 1) -> list[str]:
        fits = (w for w, (count, of) in entries.items() if of == kind and least <= count < most and len(w) >= length)
        return [word for word in fits if len(word) < 3 or word not in better_known]

    yield of_kind(2.5, tagged("person", 2, 1000, 3), "person")
    yield of_kind(1.5, tagged("place", 2, 1000, 3), "place")
    yield of_kind(4, tagged("organization", 2, length=3), "organization")
    yield of_kind(2, tagged("noun", 5, _COMMON), "noun term role")
    yield of_kind(2, tagged("noun", _COMMON), "noun role")
    yield from (of_kind(2, tagged(kind, 10), kind) for kind in ("verb", "modifier", "function"))
    yield of_kind(1, (word for word in tagged("noun", 3, length=3) if word.endswith(tuple("员师官长"))), "role")
    whole = [*thuocl["medical"], *thuocl["IT"], *thuocl["law"], *tagged("organization", 2)]
    known = set(whole) | set(entries)
    yield of_kind(4, (piece for word in whole if (piece := _piece(word, rng)) and piece not in known), "piece")


def labelled_sources(labels: Mapping[str, str], shares: Mapping[str, float]) -> Iterator[Source]:
    for label, share in shares.items():
        yield of_kind(share, (string for string, of in labels.items() if of == label), KINDS_OF_LABEL.get(label, label))


def voted_sources(votes: Mapping[str, str]) -> Iterator[Source]:
    yield from labelled_sources(votes, _VOTE_SHARES)
    long_nouns = (word for word, kinds in votes.items() if kinds == _NOUN and len(word) > 3)
    yield of_kind(2, (word for word in long_nouns if word in lists.jieba_entries()), _NOUN)


def _piece(term: str, rng: random.Random) -> str | None:
    """The term from, or up to, a place inside one of its words."""
    boundaries = set(np.cumsum([len(word) for word in rjieba.cut(term, False)]).tolist())
    inner = [at for at in range(1, len(term)) if at not in boundaries]
    if len(term) < 4 or not inner or not re.fullmatch("[\u4e00-\u9fff]+", term):
        return None
    at = rng.choice(inner)
    piece = rng.choice([term[:at], term[at:]])
    return piece if len(piece) > 1 and len(rjieba.cut(piece, False)) > 1 else None


def fit_spelling(sure: list[Source], others: list[Source], fit: Fit) -> list[Array]:
    """Where one of the `sure` sources has a string, the others have no say on it."""
    settled = {string for source in sure for string, _ in source.examples}
    sources = sure + [Source(share, [each for each in rest if each[0] not in settled]) for share, rest in others]
    strings, kinds = zip(*(example for source in sources for example in source.examples), strict=True)
    inputs, allowed = (
        spelling_inputs(fold_scripts(pl.Series(strings), "simplified"), shipped_vectors()),
        _allowed(kinds),
    )
    choose = drawer(np.concatenate([np.full(len(each), share / len(each)) for share, each in sources if each]), fit.rng)
    sample = inputs[choose(20_000)]
    network = Dense(sample, 0.2 * float(np.median(sample.std(axis=0))), (*_HIDDEN, len(KINDS)), _NOISE)

    def loss() -> torch.Tensor:
        rows = choose(_BATCH)
        return partial_label_loss(network(inputs[rows]), torch.from_numpy(allowed[rows])).mean()

    descend(network.parameters(), loss, SCHEDULE, fit.effort)
    return network.layers()


def _allowed(kinds: Iterable[str]) -> Array:
    distinct, rows = np.unique(list(kinds), return_inverse=True)
    return np.array([[kind in each.split() for kind in KINDS] for each in distinct])[rows]
