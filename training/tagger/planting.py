"""Sentences whose names are swapped for others of the same type, and short texts made only of names and terms.

No invented name follows a template for any scored corpus. They are made of the lists and of the teachers' own names.
"""

import random
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence

import polars as pl
import rjieba

from chengci.read import general_words
from training import lists
from training.fit import Fit
from training.labelled import stock
from training.tagger.labels import EVERYDAY, LISTS_OF_GENRE
from training.tagger.sentences import Mark, Sentence

OLD_GENRES = ("novels", "classical")
_REWORDED, _REWORDED_TAGS = 0.3, ("n", "v", "vn", "a", "d", "i", "l", "z", "b")


class Inventor:
    def __init__(self, fit: Fit, sentences: Mapping[str, list[Sentence]]) -> None:
        """The sentences of the modern genres supply the parts of firms, sites and people."""
        self._rng, self._data = fit.choices, fit.data
        found: defaultdict[str, dict[str, None]] = defaultdict(dict)
        for text, marks in (each for genre, own in sentences.items() if genre not in OLD_GENRES for each in own):
            for mark in marks:
                found[mark.types if mark.is_sure else ""][text[mark.start : mark.stop]] = None
        self._found = {types: list(names) for types, names in found.items()}
        self._full_names = [name for name in self._found["person"] if len(name) == 3]
        self._villages, self._divisions = lists.thuocl(fit.data)["diming"], lists.divisions(fit.data)
        self._ancients, self._foreign = lists.ancient_names(fit.data), lists.transliterations()
        self._bodies = [word for word, (_, kind) in lists.jieba_entries().items() if kind == "organization"]
        words = general_words().filter(pl.col("frequency") > 4, pl.col("word").str.len_chars() > 1)
        copies = pl.col("word").repeat_by((pl.col("frequency") ** 0.35).cast(pl.UInt32)).explode()
        self._words = {tag: words.filter(tag=tag).select(copies)["word"].to_list() for tag in _REWORDED_TAGS}

    def word(self, tag: str) -> str:
        return self._of(self._words[tag])

    def name(self, types: str, genre: str) -> str | None:
        """None for a span that should stay as it is."""
        if types not in ("person", "place", "organization", "term"):
            return None
        maker: Callable[[str], str] = getattr(self, f"_{'old_' * (genre in OLD_GENRES)}{types}")
        return maker(genre)

    def _one(self, *choices: str) -> str:
        return self._rng.choice(choices)

    def _of(self, strings: Sequence[str]) -> str:
        return self._rng.choice(strings)

    def stem(self) -> str:
        """The names of villages are made of the same characters as those of firms and buildings."""
        return self._of(self._villages)[:2]

    def branch(self) -> str:
        """A firm's short name that says only where it is."""
        return self._of(self._divisions)[:2] + self.stem()

    def site(self) -> str:
        """The last character of a place's name."""
        return self._of([*stock("old_site"), *stock("landform")])

    def quantity(self) -> str:
        """Such as 一座桥, which ends as a name does."""
        return self._of(stock("quantifier")) + self._of(stock("classifier")) + self._one(self.site(), self.word("n"))

    def _with_new_head(self, name: str, head: str) -> str:
        first, *rest = rjieba.cut(name)
        return head + ("".join(rest) or first[-1])

    def _person(self, genre: str) -> str:
        surname, first, last = (self._of(self._full_names)[at] for at in range(3))
        foreign = "·".join(self._of(self._foreign) for _ in range(self._rng.choice([1, 1, 2])))
        japanese = self._of(stock("japanese_surname")) + self._of(stock("japanese_name"))
        familiar = self._of(stock("familiar")).format(surname=surname, name=last)
        return self._one(*[surname + first + last] * 5, surname + last, foreign, foreign, japanese, familiar)

    def _place(self, genre: str) -> str:
        site = self._with_new_head(self._of(self._found["place"]), self.stem())
        return self._one(self._of(self._divisions), self._of(self._villages), site, site)

    def _organization(self, genre: str) -> str:
        body = self._of(self._rng.choice([self._found["organization"], self._bodies]))
        place = self._of(self._divisions)[: self._rng.choice([2, 3])]
        firm = self.stem() + self._of(stock("trade"))
        form = self._of(stock("legal_form"))
        return self._one(
            body,
            self._with_new_head(body, self._one(self.stem(), place, place + self.stem())),
            self._with_new_head(body, place + self.stem()),
            self._one("", place) + firm,
            self._one("", place) + firm + form,
            self._one(f"{firm[:2]}（{place[:2]}）{firm[2:]}{form}", firm + self._of(stock("bracketed_form"))),
            self._of(stock("brand")),
        )

    def _term(self, genre: str) -> str:
        name = self._of(LISTS_OF_GENRE.get(genre, ["medical", "IT", "law", "food", "animal", "caijing"]))
        term = self._of(lists.listed_terms(self._data, name))
        is_chemical = name == "medical" and term[-1] in "酸酶素胺醇酮啶苷酯碱" and self._rng.random() < 0.3
        return self._of(stock("locant")) + "-" + term if is_chemical else term

    def _old_person(self, genre: str) -> str:
        name = self._of(self._ancients)
        if genre == "classical":
            return self._one(name, name, name, name[1:])
        familiar = self._of(stock("old_familiar")).format(surname=name[0], name=name[-1])
        return self._one(name, name, name, name[-2:], familiar, self._person(genre))

    def _old_place(self, genre: str) -> str:
        county = self._of(self._divisions)[:2]
        return self._one(county, county, county[0] + "州", self.stem() + self._of(stock("old_site")))

    def _old_organization(self, genre: str) -> str:
        return self._one(self.stem(), self._of(stock("epithet"))) + self._of(stock("sect"))

    def _old_term(self, genre: str) -> str:
        technique = self._one(self.stem(), self._of(stock("epithet"))) + self._of(stock("technique"))
        return self._of(stock("office")) if genre == "classical" else self._one(technique, self._of(stock("office")))


def replanted(sentence: Sentence, genre: str, inventor: Inventor, rng: random.Random) -> Sentence:
    """Most of its sure spans get another name. A place in a novel may become a sect, since those are so few."""
    text, done = "", 0
    marks: list[Mark] = []

    def reworded(between: str) -> str:
        """With other words of the same parts of speech, so that the tagger meets the whole dictionary."""
        result = ""
        for word, tag in rjieba.tag(between, False) if genre != "classical" else [(between, "")]:
            if len(word) > 1 and tag in _REWORDED_TAGS and rng.random() < _REWORDED:
                word = inventor.word(tag)
                if tag in ("n", "vn", "l") and lists.jieba_entries()[word][0] < EVERYDAY:
                    marks.append(Mark(len(text + result), len(text + result + word), "term", False))
            result += word
        return result

    for mark in sorted(sentence.marks, key=lambda mark: (mark.start, not mark.is_sure)):
        covered = any(other.is_sure and other.start < mark.stop and mark.start < other.stop for other in sentence.marks)
        if mark.start < done or (covered and not mark.is_sure):
            continue
        types = "organization" if genre == "novels" and mark.types == "place" and rng.random() < 0.3 else mark.types
        is_swapped = mark.is_sure and mark.stop - mark.start > 1 and rng.random() < 0.8
        name = inventor.name(types, genre) if is_swapped else None
        text += reworded(sentence.text[done : mark.start])
        own = name or sentence.text[mark.start : mark.stop]
        marks.append(Mark(len(text), len(text) + len(own), types if name else mark.types, mark.is_sure))
        text, done = text + own, mark.stop
    return Sentence(text + reworded(sentence.text[done:]), marks)


def searches(
    inventor: Inventor, rng: random.Random, count: int, shop: list[list[str]] | None = None
) -> Iterator[Sentence]:
    """What people type into a shop's search box: goods with a brand and some qualities, and no punctuation."""
    goods, brands, qualities = shop or (
        rng.sample(each, len(each)) for each in map(stock, ("goods", "brand", "quality"))
    )
    for _ in range(count):
        unknown = (inventor.name("person", "") or "")[-2:] if rng.random() < 0.5 else inventor.stem()
        parts = [(rng.choice(qualities), "") for _ in range(rng.choice([0, 1, 1, 2, 3]))]
        parts.insert(rng.randint(len(parts) // 2, len(parts)), (rng.choice(goods), "term"))
        if rng.random() < 0.4:
            parts.insert(0, (rng.choice(brands) if rng.random() < 0.8 else unknown, "organization"))
        text, marks = "", []
        for part, types in parts:
            marks += [Mark(len(text), len(text) + len(part), types)] if types else []
            text += part + " " * (rng.random() < 0.03)
        yield Sentence(text.strip(), marks)
