"""The public word lists, as strings of each kind."""

import lzma
import re
from collections import defaultdict
from functools import cache
from pathlib import Path

from chengci.read import general_words

_EVERYDAY = 300
_KIND_OF_LIST = {"diming": "place", "lishimingren": "person", "chengyu": "modifier", "poem": "phrase"}
_ORGANIZATION = re.compile(
    "..(公司|银行|集团|委员会|协会|交易所|..事务所|法院|检察院|大学|学院|医院|学校|中学|小学|厂|局)$"
)
_KIND_OF_TAG = {
    **dict.fromkeys(["nr", "nrt", "nrfg"], "person"),
    "ns": "place",
    "nt": "organization",
    **dict.fromkeys(["n", "vn", "ng"], "noun"),
    "v": "verb",
    **dict.fromkeys(["a", "ad", "an", "b", "d", "z", "o"], "modifier"),
    **dict.fromkeys(["r", "c", "p", "m", "mq", "q", "f", "t", "s", "u", "y", "e", "uj", "ul", "uz"], "function"),
}


def _rows(path: Path) -> list[list[str]]:
    return [line.split("\t") for line in lzma.decompress(path.read_bytes()).decode().split("\n") if line]


def transliterations() -> list[str]:
    return [word for _, word, _, tag in general_words().rows() if tag == "nrt" and len(word) < 6]


@cache
def jieba_entries() -> dict[str, tuple[int, str]]:
    """The frequency and kind of each word. The kind is empty where jieba's tag does not settle it."""
    return {word: (frequency, _KIND_OF_TAG.get(tag, "")) for _, word, frequency, tag in general_words().rows()}


@cache
def thuocl(data: Path) -> dict[str, list[str]]:
    """By the name of the list."""
    lists = defaultdict(list)
    for word, name in _rows(data / "lists/thuocl.tsv.xz")[1:]:
        lists[name].append(word)
    return lists


def thuocl_kind(word: str, name: str) -> str:
    return "organization" if _ORGANIZATION.search(word) else _KIND_OF_LIST.get(name, "term")


@cache
def listed_terms(data: Path, name: str) -> list[str]:
    """Those entries of one list that are terms. The lists also have everyday words, laws and courts."""
    return [
        word
        for word in thuocl(data)[name]
        if jieba_entries().get(word, (0, ""))[0] < (_EVERYDAY if name != "medical" else 5 * _EVERYDAY)
        and thuocl_kind(word, name) == "term"
        and not (name == "law" and re.search("(法|例|定|门|关|院)$", word))
    ]


def ancient_names(data: Path) -> list[str]:
    return [row[0] for row in _rows(data / "lists/ancient_names.txt.xz")]


def divisions(data: Path) -> list[str]:
    """Each name in full, without its ending, and after that of the division above it."""
    names = []
    for province, city, county in _rows(data / "lists/divisions.tsv.xz")[1:]:
        full = [name for name in (province, city, county) if not re.search("辖|^县$", name)]
        names += [*full, *(name[:-1] for name in full if len(name) == 3), "".join(full[:2]), "".join(full[-2:])]
    return list(dict.fromkeys(names))
