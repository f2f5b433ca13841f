"""Mark real sentences by what the teachers, the lists and the model-labelled strings say of them."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import pairwise

import polars as pl

from chengci.options.thresholds import TYPES
from chengci.text.function_words import CONJUNCTIONS, TITLES
from training import lists
from training.fit import Fit
from training.labelled import candidate_labels, stock
from training.tagger.sentences import ANY_TYPE, Mark, Sentence
from training.teachers import Span
from training.texts import PARALLEL, read

_TYPE_OF_LAC = {"PER": "person", "LOC": "place", "ORG": "organization", "nw": "work", "nz": "term work organization"}
_TYPE_OF_LAC |= {"nr": "person", "ns": "place", "nt": "organization"}
_TYPE_OF_SPACY = {"@PERSON": "person", "@ORG": "organization", **dict.fromkeys(["@GPE", "@LOC", "@FAC"], "place")}
_TITLE = re.compile("《([^《》\n]{1,32})》")
_TITLED = re.compile(f"(..+?)(?:{'|'.join(TITLES)})")
_NOUNS = ("n", "nz", "vn", "an")
#: The lists of THUOCL whose entries are terms in each genre. Elsewhere only their longer entries are.
LISTS_OF_GENRE = {
    "medicine": ["medical"],
    "guide": ["IT"],
    "laws": ["law"],
    "recipes": ["food"],
    "papers": ["medical", "IT"],
}
#: From this frequency in jieba's dictionary on, a noun is an everyday one.
EVERYDAY = 150
#: A string that occurs this often is judged by the share of its occurrences that LAC marks.
_SEVERAL, _SELDOM, _MOSTLY = 4, 0.25, 0.6
#: A classical sentence may name someone whom the translation names this many sentences away.
_NEARBY = 4


def marked_sentences(fit: Fit, genre: str, lines: Sequence[str]) -> list[Sentence]:
    lac, spacy = fit.teachers.lac(lines), fit.teachers.spacy(lines)
    votes, known = _votes(lines, lac), known_strings(fit, genre)
    # What LAC mostly marks is a name also where it missed it.
    known = {name: types for name, (types, share) in votes.items() if share >= _MOSTLY and len(name) > 1} | known
    found = _occurrences(lines, [string for string, types in known.items() if types in TYPES])
    return [
        Sentence(line, list(_marks(line, words, others, places, votes, known, genre)))
        for line, words, others, places in zip(lines, lac, spacy, found, strict=True)
        if words
    ]


def known_strings(fit: Fit, genre: str) -> dict[str, str]:
    """The type of each, or else none or borderline."""
    known = {
        word: "term"
        for name in ("medical", "IT", "law", "food", "animal", "caijing")
        for word in lists.listed_terms(fit.data, name)
        if name in LISTS_OF_GENRE.get(genre, []) or (len(word) > 2 and name in ("medical", "animal", "food"))
    }
    known |= (
        dict.fromkeys(stock("goods"), "term") | dict.fromkeys(stock("brand"), "organization")
        if genre == "business"
        else {}
    )
    known |= candidate_labels(genre)
    return {string: label.replace("role", "term") for string, label in known.items()}


def _votes(lines: Sequence[str], lac: Sequence[list[Span]]) -> dict[str, tuple[str, float]]:
    """For the strings that occur several times: LAC's usual type, and the share of occurrences that it marks."""
    tallies: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for line, words in zip(lines, lac, strict=True):
        for start, stop, tag in words:
            if tag in _TYPE_OF_LAC:
                tallies[line[start:stop]][_TYPE_OF_LAC[tag]] += 1
    seen = Counter(word for own in _occurrences(lines, list(tallies)) for _, word in own)
    # An occurrence inside a longer name says nothing against it.
    for (name, types), inner in zip(tallies.items(), _occurrences(list(tallies), list(tallies)), strict=True):
        seen.subtract({word: types.total() for _, word in inner if word != name})
    return {
        name: (types.most_common(1)[0][0], types.total() / seen[name])
        for name, types in tallies.items()
        if seen[name] >= _SEVERAL
    }


def _occurrences(lines: Sequence[str], strings: list[str]) -> Iterator[list[tuple[int, str]]]:
    """For each line, the start and spelling of each string in it."""
    found = pl.Series(lines, dtype=pl.String).str.extract_many(strings or ["\n"], overlapping=True)
    for line, own in zip(lines, found.to_list(), strict=True):
        yield [(start, word) for word in dict.fromkeys(own) for start in _find_all(word, line)]


def _find_all(word: str, line: str) -> Iterator[int]:
    at = line.find(word)
    while at >= 0:
        yield at
        at = line.find(word, at + len(word))


def _marks(
    line: str,
    words: list[Span],
    spacy: list[Span],
    places: list[tuple[int, str]],
    votes: Mapping[str, tuple[str, float]],
    known: Mapping[str, str],
    genre: str,
) -> Iterator[Mark]:
    """First the doubts, and then the sure spans, of which the longest hold."""
    entries, is_old = lists.jieba_entries(), genre == "novels"
    entities = {(start, stop): _TYPE_OF_SPACY[label] for start, stop, label in spacy if label in _TYPE_OF_SPACY}
    sure, may_be_term = [], set()
    for start, stop, tag in words:
        word, label = line[start:stop], known.get(line[start:stop])
        is_rare = entries.get(word, (0, ""))[0] < EVERYDAY and len(word) > 1
        if label == "borderline" or (tag in _NOUNS and is_rare and label != "none"):
            yield Mark(start, stop, ANY_TYPE if is_old else "term", False)
        if tag in _NOUNS and label != "none" and len(word) > 1:
            may_be_term |= {(start, stop)}
    yield from (
        Mark(*place, types, False) for place, types in entities.items() if known.get(line[slice(*place)]) != "none"
    )
    for start, stop, tag in words if is_old else _bare_names(line, words, spacy):
        word = line[start:stop]
        if tag not in _TYPE_OF_LAC or known.get(word) in ("none", "borderline"):
            continue
        types, share = votes.get(word, (_TYPE_OF_LAC[tag], None))
        is_agreed = (start, stop) in entities
        is_trusted = (is_agreed or (not is_old and tag not in ("nr", "ns", "nt"))) if share is None else share > _SELDOM
        if word in known or is_trusted:
            sure.append(Mark(start, stop, known.get(word) or (types if is_old else _TYPE_OF_LAC[tag])))
        elif share is None or share > _SELDOM / 2:
            yield Mark(start, stop, ANY_TYPE, False)
    edges = {edge for start, stop, _ in words + spacy for edge in (start, stop)}
    for start, word in places:
        # In older Chinese the teachers' words mean little.
        if {start, start + len(word)} <= edges or (is_old and known[word] != "term") or len(word) > 3:
            sure.append(Mark(start, start + len(word), known[word]))
    titles = [Mark(*found.span(1), "work") for found in _TITLE.finditer(line)]
    # Among the labelled names of a novel, a longer span of LAC's has mostly taken in a verb.
    ranked = sorted(
        sure, key=lambda mark: (is_old and line[mark.start : mark.stop] not in known, mark.start - mark.stop)
    )
    chosen = without_overlaps([*titles, *ranked])
    for mark in chosen:
        beside = [place for place in may_be_term if mark.stop == place[0] or mark.start == place[1]]
        if mark.types == "term" and beside:  # It may be only a part of a longer term.
            yield from (Mark(*place, "term", False) for place in beside)
    yield from chosen


def _bare_names(line: str, words: list[Span], spacy: list[Span]) -> Iterator[Span]:
    """LAC takes a title into a name, and joins two names over a conjunction."""
    entities = [(start, stop) for start, stop, label in spacy if label in _TYPE_OF_SPACY]
    for start, stop, tag in words:
        if tag == "PER" and (titled := _TITLED.fullmatch(line, start, stop)):
            stop = titled.end(1)
        inside = [(first, last) for first, last in entities if start <= first and last <= stop]
        between = {line[stop:start] for (_, stop), (start, _) in pairwise(inside)}
        if (
            tag in ("PER", "LOC")
            and between
            and between <= CONJUNCTIONS
            and (inside[0][0], inside[-1][1]) == (start, stop)
        ):
            yield from ((first, last, tag) for first, last in inside)
        else:
            yield start, stop, tag


def without_overlaps(marks: Iterable[Mark]) -> list[Mark]:
    """The first of any that overlap."""
    taken: set[int] = set()
    chosen = []
    for mark in marks:
        if taken.isdisjoint(own := range(mark.start, mark.stop)):
            taken.update(own)
            chosen.append(mark)
    return chosen


def classical_sentences(fit: Fit) -> list[Sentence]:
    """The names that the teachers find in a modern translation, looked up in its original."""
    rows = [row for line in read(fit.data, PARALLEL).split("\n")[1:] if len(row := line.split("\t")) == 3 and all(row)]
    modern = [row[2] for row in rows]
    lac = fit.teachers.lac(modern)
    votes = _votes(modern, lac)
    names = [dict(_names(*each, votes)) for each in zip(modern, lac, fit.teachers.spacy(modern), strict=True)]
    sentences = []
    for at, (_, text, translation) in enumerate(rows):
        nearby = {name: types for own in names[max(0, at - _NEARBY) : at + _NEARBY] for name, types in own.items()}
        own = {name: types for name, types in nearby.items() if types and name in translation} | names[at]
        doubts: list[Mark] = []
        sure = [Mark(*found.span(1), "work") for found in _TITLE.finditer(text)]
        for name, types in sorted(own.items(), key=lambda pair: -len(pair[0])):
            form = next((each for each in _short_forms(name, types) if each in text), None)
            for start in _find_all(form, text) if form else []:
                assert form
                is_sure = types and (len(form) > 1 or text.count(form) <= translation.count(name))
                (sure if is_sure else doubts).append(Mark(start, start + len(form), types or ANY_TYPE, bool(is_sure)))
        sentences.append(Sentence(text, doubts + without_overlaps(sure)))
    return sentences


def _names(
    line: str, words: list[Span], spacy: list[Span], votes: Mapping[str, tuple[str, float]]
) -> Iterator[tuple[str, str]]:
    """Each with its type, or with none if it is doubtful. The teachers' organizations are here mostly offices."""
    entities = {line[start:stop] for start, stop, label in spacy if label in _TYPE_OF_SPACY}
    yield from ((name, "") for name in sorted(entities) if votes.get(name, ("", 1))[1] > _SELDOM / 2)
    for start, stop, tag in words:
        word = line[start:stop]
        types, share = votes.get(word, (_TYPE_OF_LAC.get(tag, ""), None))
        is_sure = (
            tag in ("PER", "LOC", "ORG") if share is None else share > (_SELDOM if tag in _TYPE_OF_LAC else _MOSTLY)
        )
        if is_sure and types in TYPES:
            yield word, types.replace("organization", "term")
        elif tag in _TYPE_OF_LAC:
            yield word, ""


def _short_forms(name: str, types: str) -> list[str]:
    """A translation gives a person's surname or a ruler's state, and a place's rank, where the original may not."""
    if types == "person":
        return [name, name[1:], name[2:]][: len(name)]
    return [name, name[:-1]] if types == "place" and name[-1] in "国郡县州城地朝" and len(name) > 1 else [name]
