"""Links and definitions. The aliases are model-labelled, and the rest is found by patterns of this suite's own."""

import lzma
import re
from itertools import combinations

import polars as pl

import chengci
from benchmarks.corpora import MB, Corpora
from benchmarks.timing import cli, heading, row, share

LONG = True
_FREQUENT = 5
_DEFINED = re.compile(
    r"(?m)(?:所[称稱][的之]?|^[（(]?[一二三四五六七八九十]+[）)、]\s*)([一-鿿]{2,12})(?:，?[是系係]指|[：，]指)"
)
#: The end of a Chinese name, and an English name or a short one in the bracket after it.
_PAIRED = re.compile(r"([一-鿿]{2})[（(](?:([A-Z][a-z]+(?: [A-Z][a-z]+)+)|(?:以下)?简称“?([一-鿿]{3,8})”?)[）)]")
#: A row of a prospectus's table of definitions.
_TABLED = re.compile(r"(?m)^([一-鿿]{4,6})\s*指\s*[一-鿿]{4,24}(公司|员会|易所)$")


def run(corpora: Corpora) -> None:
    _novels(corpora)
    laws = corpora.unpacked("large/laws.txt.xz")
    heading("Definitions", "Corpus", "Terms that are formally defined", "With a definition")
    for path in (laws, corpora.unpacked("domains/taiwan_laws.txt.xz")):
        entries = chengci.glossary(path).filter(pl.col("definition") != "")
        defined = set(_DEFINED.findall(path.read_text("utf-8")))
        row(path.stem, len(defined), len(defined & _entry_of_name(entries).keys()) / len(defined))
    heading("Stated pairs", "Corpus", "Pairs", "Linked")
    for path in (corpora.field("domains/java_guide.jsonl.xz"), corpora.unpacked("domains/prospectuses.txt.xz")):
        entry_of = _entry_of_name(chengci.glossary(path))
        pairs = {(end, (english or short).lower()) for end, english, short in _PAIRED.findall(path.read_text("utf-8"))}
        pairs |= {(end, short) for short, end in _TABLED.findall(path.read_text("utf-8"))}
        linked = [any(name.endswith(end) and name != other for name in entry_of.get(other, ())) for end, other in pairs]
        row(path.stem, len(pairs), sum(linked) / len(pairs))
    _abbreviations(corpora)
    heading("Cost", "Input", "`terms`", "`glossary`", "Time over `terms`", "Memory over `terms`")
    for size in (5, 50):
        terms, glossary = (cli(command, corpora.head(laws, size * MB)) for command in ("terms", "glossary"))
        row(f"{size} MB", terms, glossary, share(glossary, terms), f"{glossary.megabytes / terms.megabytes:.2f}")


def _entry_of_name(entries: pl.DataFrame) -> dict[str, list[str]]:
    names = ([word, *filter(None, aliases.split("、"))] for word, aliases in entries["word", "aliases"].rows())
    return {name.lower(): own for own in names for name in own}


def _novels(corpora: Corpora) -> None:
    heading("Aliases in novels", "Novel", "Aliases", "In the row of the usual name", "Pairs of people in one row")
    for name in ("sanguo", "hongloumeng", "xiyouji") if (corpora.data / "checklists").is_dir() else ():
        path, listed = corpora.data / f"novels/{name}.txt", corpora.data / f"checklists/{name}_aliases.tsv"
        text, entry_of = path.read_text("utf-8"), _entry_of_name(chengci.glossary(path))
        people = [line.split("\t") for line in listed.read_text("utf-8").splitlines()]
        joined = [
            each in entry_of.get(usual, ()) for usual, *own in people for each in own if text.count(each) >= _FREQUENT
        ]
        rows = [{entry_of[each][0] for each in own if each in entry_of} for own in people]
        row(name, len(joined), sum(joined) / len(joined), sum(bool(a & b) for a, b in combinations(rows, 2)))


def _abbreviations(corpora: Corpora) -> None:
    news = corpora.field("time/xinwenlianbo.jsonl.xz")
    terms, entry_of = chengci.terms(news), _entry_of_name(chengci.glossary(news))
    lines = lzma.decompress((corpora.data / "lists/abbreviations.tsv.xz").read_bytes()).decode().splitlines()
    pairs = [pair for pair in (line.split("\t")[:2] for line in lines) if all(each in terms for each in pair)]
    heading("Abbreviations in the news", "Pairs of which `terms` lists both", "Linked")
    row(len(pairs), sum(long in entry_of.get(short, ()) for short, long in pairs) / len(pairs))
