"""A tuned BERT reads the marked sentences again, and its names replace those of the other teachers."""

import hashlib
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache

import numpy as np
import torch

from chengci.models.tagger import likely_spans
from chengci.options.thresholds import TYPES
from training.fit import Fit
from training.tagger.bert import BertTagger
from training.tagger.labels import without_overlaps
from training.tagger.sentences import Mark, Reading, Sentence, located_points, tokens_of
from training.teachers import Span

#: Each genre's share of what BERT is tuned on.
_SHARES = {"news": 27, "wikipedia": 14, "wikipedia_tw": 12, "business": 13, "headlines": 11, "novels": 13}
_SHARES |= {"laws": 2, "laws_tw": 1, "medicine": 4, "papers": 2, "guide": 1}
#: A span is sure from the first of these chances on, and doubtful from the second.
_SURE, _DOUBTFUL = 0.55, 0.25
#: A type may be the right one if it has this share of its span's chance.
_POSSIBLE_TYPE = 0.3
#: From lines to their spans. The label has the types, and a question mark before them if the span is doubtful.
Reader = Callable[[Sequence[str]], list[list[Span]]]


def bert_reader(fit: Fit, sentences: Mapping[str, list[Sentence]]) -> Reader:
    """Its weights and its spans are cached under a hash of what it was tuned on. Only a new line wakes it."""
    texts = [Reading(*tokens_of(_with_names(genre, sentences[genre])), share) for genre, share in _SHARES.items()]
    taught = repr((fit.seed, fit.effort, _SHARES)).encode() + b"".join(each.allowed.tobytes() for each in texts)
    name = "bert-" + hashlib.sha256(taught).hexdigest()[:12]

    @cache
    def tuned() -> BertTagger:
        # With random numbers of its own, so that the later fits get the same ones whatever the cache holds.
        with torch.random.fork_rng():
            own, path = replace(fit), fit.teachers.cache / f"{name}.pt"
            bert = BertTagger(*fit.teachers.bert())
            if not path.exists():
                bert.tune(own, texts)
                path.parent.mkdir(parents=True, exist_ok=True)
                torch.save(bert.bfloat16().state_dict(), path)
        bert.bfloat16().load_state_dict(torch.load(path))
        return bert.eval()

    return lambda lines: fit.teachers.cached(name, lambda batch: _spans(tuned(), batch), lines)


def _with_names(genre: str, sentences: list[Sentence]) -> list[Sentence]:
    """Half of the news names nothing but countries."""
    is_named = (any(mark.types in ("person", "organization") for mark in each.marks) for each in sentences)
    return [each for each, own in zip(sentences, is_named, strict=True) if own or genre != "news"]


def _spans(bert: BertTagger, lines: list[str]) -> Iterator[list[Span]]:
    points, starts = located_points(lines)
    by_place: defaultdict[tuple[int, int], dict[str, float]] = defaultdict(dict)
    for (first, stop, kind), chance in zip(*likely_spans(bert.chances(points), points), strict=True):
        by_place[int(starts[first]), int(starts[stop])][TYPES[kind]] = chance
    offsets = np.cumsum([0, *(len(line) + 1 for line in lines)])
    found: list[list[Span]] = [[] for _ in lines]
    for (start, stop), chances in sorted(by_place.items()):
        row, total = int(np.searchsorted(offsets, start, "right")) - 1, sum(chances.values())
        best, *others = sorted(chances, key=lambda name: -chances[name])
        types = " ".join([best, *(name for name in others if chances[name] >= _POSSIBLE_TYPE * total)])
        if total >= _DOUBTFUL:
            found[row].append((start - int(offsets[row]), stop - int(offsets[row]), "?" * bool(total < _SURE) + types))
    yield from found


def with_most_new_names(sentences: Sequence[Sentence], characters: int) -> list[Sentence]:
    """BERT is slow, so it reads where the most names come for the first time."""
    seen: set[str] = set()
    densities = []
    for text, marks in sentences:
        names = {text[mark.start : mark.stop] for mark in marks if mark.types not in ("term", "work")}
        densities.append(sum(len(name) for name in names - seen) / (len(text) + 10))
        seen |= names
    order = np.argsort(-np.array(densities), kind="stable")
    sizes = np.cumsum([len(sentences[at].text) for at in order])
    return [sentences[at] for at in np.sort(order[sizes <= characters])]


def reread(sentences: Sequence[Sentence], reader: Reader, known: Mapping[str, str]) -> list[Sentence]:
    """`known` has the labels of lists and of the language model, which BERT does not overrule."""
    spans = reader([each.text for each in sentences])
    return [Sentence(each.text, _marks(each, own, known)) for each, own in zip(sentences, spans, strict=True)]


def _marks(sentence: Sentence, spans: list[Span], known: Mapping[str, str]) -> list[Mark]:
    """Terms stay as they were marked, since BERT was shown too few to know better."""
    text, marks = sentence
    doubts = [mark for mark in marks if not mark.is_sure and mark.types == "term"]
    sure: list[Mark] = []
    for start, stop, label in spans:
        types = known.get(text[start:stop], label.lstrip("?"))
        if types not in ("none", "borderline"):
            is_sure = label[0] != "?" and types != "term"
            (sure if is_sure else doubts).append(Mark(start, stop, types, is_sure))
    for mark in (mark for mark in marks if mark.is_sure):
        is_kept = text[mark.start : mark.stop] in known or mark.types == "work"
        sure += [mark] * is_kept
        doubts += [mark._replace(is_sure=False)] * (not is_kept and "term" in mark.types)
    return doubts + without_overlaps(sorted(sure, key=lambda mark: (mark.start - mark.stop, mark.types != "work")))
