"""The texts on which the judge of terms is fitted: many genres and sizes, in order and shuffled."""

import random
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

import polars as pl

from chengci.read import general_words
from chengci.text.function_words import TITLES
from training import lists
from training.fit import Fit
from training.labelled import candidate_labels, stock
from training.tagger.planting import Inventor, replanted, searches
from training.tagger.sentences import Sentence
from training.texts import passages, whole_text

#: These have model-labelled candidates.
LABELLED_GENRES = ("medicine", "guide", "news", "recipes", "headlines", "laws", "novels")
#: By genre, the sizes in thousands of characters of texts made of scattered sentences, as a sample of posts is.
_SCATTERED = {
    "medicine": [30, 200],
    "guide": [50, 200],
    "news": [50, 150, 500],
    "headlines": [50, 150, 400, 1000],
    "laws": [100, 1000],
}
_EXCERPTS = [1, 1, 2, 2, 4, 4, 10, 10, 30, 100]
#: The tagger reads only a sample of these.
_LARGE = {"laws": 7000, "news": 2500, "headlines": 3000, "novels": 2500}
#: In sentences, of the texts whose every name is marked.
_MARKED = [10, 20, 20, 40, 40, 80, 80, 160, 400, 1500, 10**6]
_RENAMED, _MOST_RENAMED = [1, 1, 2, 3, 5, 10, 30, 200], 10
_REFURNISHED = [2, 2, 3, 3, 3, 5, 5, 5, 10, 10, 10, 30]
#: The share of things that become a place or a person with a title, or any strange string in a story would be a thing.
_NO_THING = 0.35
#: The frequencies in the general dictionary of the nouns that furnish any story.
_EVERYDAY = range(20, 3000)
#: In sentences, of the texts in which a place may become a quantity, and the share of places that do.
_COUNTED, _COUNTED_SHARE = [30, 60, 60, 120, 120, 300], 0.2
_SEARCHES = [300, 1000, 2000, 5000, 10_000, 40_000]


@dataclass(frozen=True)
class Text:
    genre: str
    text: str
    #: The labels of the terms that were planted in it.
    planted: Mapping[str, str] = field(default_factory=dict)
    #: Its sentences, if they are marked and the tagger was not fitted on them.
    sentences: list[Sentence] = field(default_factory=list)


def natural_texts(fit: Fit) -> Iterator[Text]:
    tagged, rng = [Text(*each) for each in passages(fit.data) if each[0] in LABELLED_GENRES], fit.choices
    yield from tagged
    for genre in LABELLED_GENRES:
        own = "\n".join(each.text for each in tagged if each.genre == genre)
        for thousands in _some(_EXCERPTS, fit):
            start = rng.randrange(max(1, len(own) - 1000 * thousands))
            yield Text(genre, own[start : start + 1000 * thousands])
    for genre, sizes in _SCATTERED.items():
        text = whole_text(fit.data, genre)
        sentences = re.findall("[^。\n]+。?", text)
        for thousands in _some(sizes, fit):
            yield Text(
                genre, "\n".join(rng.sample(sentences, int(len(sentences) * min(1000 * thousands / len(text), 1))))
            )
    for genre, thousands in _LARGE.items():
        if genre != "novels":
            yield Text(genre, whole_text(fit.data, genre)[-1000 * thousands :])
        else:
            yield Text(genre, "\n".join(each.text for each in tagged if each.genre == genre)[: 1000 * thousands])


def renamed_texts(fit: Fit) -> Iterator[Text]:
    """Novels whose people go by everyday words, such as 鸳鸯, or by what is no name, such as 那怪 and 众人."""
    rng, labels = fit.choices, candidate_labels("novels")
    people = [name for name, label in labels.items() if label == "person" and len(name) == 2]
    words = general_words().filter(pl.col("frequency").is_between(10, 3000), pl.col("word").str.len_chars() == 2)
    nouns, numbers = (words.filter(pl.col("tag").is_in(tags))["word"].to_list() for tags in (["n", "nz", "ns"], ["m"]))
    commonest = general_words().filter(pl.col("frequency") > 6000, pl.col("word").str.len_chars() == 2)
    common = commonest.filter(pl.col("tag").is_in(["n", "m", "r", "d"]))["word"].to_list()
    for passage in (text for genre, text in passages(fit.data) if genre == "novels"):
        for thousands in _some(_RENAMED, fit):
            start = rng.randrange(max(1, len(passage) - 1000 * thousands))
            text, planted = passage[start : start + 1000 * thousands], {}
            counts = Counter(pl.Series([text]).str.extract_many(people, leftmost=True).item())
            for name in (name for name, count in counts.most_common(_MOST_RENAMED) if count > 3):
                # Nothing would tell a silent person from a thing.
                if len(re.findall(f"{name}(?:笑?道|曰|说)", text)) < max(2, counts[name] / 10):
                    continue
                phrase = rng.choice("那那那这众") + rng.choice(nouns)[-rng.choice([1, 2]) :]
                names = [(rng.choice(each), "renamed") for each in (nouns, numbers)]
                others = [(each, "no name") for each in (phrase, rng.choice(common))]
                new, label = rng.choices(names + others, [8, 1, 3, 3])[0]
                if new not in text:
                    text, planted[new] = text.replace(name, new), label
            yield Text("novels", text, planted)


def refurnished_texts(fit: Fit, inventor: Inventor) -> Iterator[Text]:
    """Stories whose things have invented names, which look like a person's, or are everyday objects, and so props."""
    rng, words = fit.choices, general_words().filter(pl.col("word").str.len_chars() == 2, tag="n")["word"].to_list()
    props = [each for each in (*stock("goods"), *lists.listed_terms(fit.data, "medical")) if len(each) < 4]
    props = [each for each in props if each in lists.jieba_entries()]
    everyday = [each for each in words if lists.jieba_entries()[each][0] in _EVERYDAY]
    for passage in (text for genre, text in passages(fit.data) if genre == "novels"):
        # What is handled or counted, and never speaks.
        things = set(re.findall("(?<=[把将拿取的个只件])(?=(..))", passage)) & set(words)
        things -= set(re.findall("(..)(?:笑?道|曰|说|问|听|见)", passage))
        for thousands in _some(_REFURNISHED, fit):
            start = rng.randrange(max(1, len(passage) - 1000 * thousands))
            text, planted = passage[start : start + 1000 * thousands], {}
            counts = Counter(pl.Series([text]).str.extract_many(sorted(things) or ["\n\n"], leftmost=True).item())
            for at, (thing, count) in enumerate(counts.most_common(2 * _MOST_RENAMED)):
                invented = rng.choice([inventor.stem(), rng.choice(words)[0] + rng.choice(words)[1]])
                is_named = count > 1 and at < _MOST_RENAMED and rng.random() < 0.6
                prop = rng.choice(props if count < 4 and rng.random() < 0.5 else everyday)
                new, label = (invented, "thing") if is_named else (prop, "prop")
                if is_named and rng.random() < _NO_THING:
                    new, label, person = inventor.stem() + inventor.site(), "place", inventor.name("person", "") or ""
                    if rng.random() < 0.5 and len(person) > 2:
                        new, label, planted[person] = person + rng.choice(TITLES), "no name", "person"
                if new not in text and (is_named or count < 12):
                    text, planted[new] = text.replace(thing, new), label
            yield Text("novels", text, planted)


def marked_texts(fit: Fit, sentences: dict[str, list[Sentence]], inventor: Inventor) -> Iterator[Text]:
    """Here the judge sees the tagger's real errors, among names that occur once too."""
    rng = fit.choices

    def text_of(genre: str, own: list[Sentence]) -> Text:
        return Text(genre, "\n".join(each.text for each in own), sentences=own)

    for genre, own in sentences.items():
        for size in _some(_MARKED, fit):
            start = rng.randrange(max(1, len(own) - size))
            yield text_of(genre, own[start : start + size])
        for size in _some(_COUNTED, fit):
            start = rng.randrange(max(1, len(own) - size))
            yield _with_quantities(genre, own[start : start + size], inventor, rng)
        yield text_of(genre, [replanted(each, genre, inventor, rng) for each in own[:1000]])
    for size in _some(_SEARCHES, fit):
        yield text_of("searches", list(searches(inventor, rng, size, _shop(fit, inventor, 20 + size // 40))))


def _with_quantities(genre: str, sentences: list[Sentence], inventor: Inventor, rng: random.Random) -> Text:
    """Where a place stood, the tagger takes 一座桥 for one. Only its spelling says that it is none."""
    lines, planted = [], {}
    for text, marks in sentences:
        places = [mark for mark in marks if mark.is_sure and mark.types == "place"]
        if places and rng.random() < _COUNTED_SHARE:
            mark, quantity = rng.choice(places), inventor.quantity()
            text, planted[quantity] = text[: mark.start] + quantity + text[mark.stop :], "no name"
        lines.append(text)
    return Text(genre, "\n".join(lines), planted)


def _shop(fit: Fit, inventor: Inventor, size: int) -> list[list[str]]:
    """Its goods, brands and qualities. Many are ones that neither the tagger nor the spelling network has seen."""
    rng, foreign = fit.choices, lists.transliterations()
    goods, brands, qualities = (rng.choices(stock(kind), k=size) for kind in ("goods", "brand", "quality"))
    goods += [
        rng.choice([inventor.word("n") + each[-2:], inventor.name("term", "recipes") or each]) for each in goods[::3]
    ]
    brands = brands[::2] + [rng.choice([rng.choice(foreign), inventor.stem(), inventor.branch()]) for _ in brands[::2]]
    return [goods, brands, qualities]


def _some(sizes: list[int], fit: Fit) -> list[int]:
    return sizes[: 1 + int(fit.effort * len(sizes))]
