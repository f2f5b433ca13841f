"""The lines that could head a chapter, in each style that books use."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import PureWindowsPath
from typing import NamedTuple

import polars as pl

from chengci.text.numerals import NUMERAL, read_numeral

_DIVISIONS = ("回章话話", "节節集篇幕折出讲講", "卷部")
#: The styles, surest first. The first three are the `_DIVISIONS`, and Markdown has one for each level.
CHAPTER, SECTION, VOLUME, ORDINAL, MARKDOWN = range(5)
BARE, LISTED, ANNALS = range(MARKDOWN + 6, MARKDOWN + 9)
#: Before the number there may be marks, the book's name or a volume: `## 第1章`, `上卷 第一回`, `【第三章】`.
_NUMBERED = (
    rf"^(?:[^，。．！？：“”「」\s]{{1,16}}\s+){{0,2}}?[#*=【\[（(《☆★◎、]*(?:正文|第{NUMERAL}[卷部])?"
    rf"(?:第 ?({NUMERAL}) ?([{''.join(_DIVISIONS)}])|卷之?第?({NUMERAL})|(?i:chapter) ?([0-9]{{1,4}}))"
)
_MARKDOWN = r"^(#{1,6})[ \t]+([^#\s].*)$"
_FENCE = "^(?:```|~~~)"
_TITLE = "[^，。．！？；：,.!?:;]"
#: Short lines that are headings only in sequence, or among their like. A bare Arabic number is more often a page's.
_DOUBTFUL = {
    ORDINAL: rf"^(?P<title>{_TITLE}{{1,16}}?)\s*第(?P<number>{NUMERAL})$",
    BARE: "^[（(]?(?P<number>[一二三四五六七八九十]{1,3})[)）]?$",
    LISTED: rf"^(?P<number>[0-9]{{1,3}}|[一二三四五六七八九十]{{1,3}})[.．、]\s*(?P<title>[^0-9\s]{_TITLE}{{0,19}})$",
    ANNALS: "^(?P<title>[一-鿿]{1,12}(?:本[纪紀]|世家|列[传傳]|年表))$",
}
_ANY = "|".join([_NUMBERED, _MARKDOWN, _FENCE, *(re.sub(r"\?P<\w+>", "?:", each) for each in _DOUBTFUL.values())])
_AROUND_TITLE = " \t\u3000#*=:：、.．-—_】]）)》"
_LONGEST_TITLE = 50
_ENDING = r"\W*[终終完]\W*"
_SENTENCE = "[。．；]|[，：:]$"
#: Row, source and text.
Line = tuple[int, str, str]


class Heading(NamedTuple):
    row: int
    source: str
    style: int
    #: None in a style that has no numbers.
    number: int | None
    title: str
    #: False for a line that may be something else, such as 第四回中已经说过.
    is_sure: bool = True


def is_heading(line: str, pattern: str | None = None) -> bool:
    """
    >>> [is_heading(line) for line in ("上卷 第十二回 秉诚建大会", "## 安装", "第二回合他就输了。")]
    [True, True, False]
    """
    if pattern:
        return re.search(pattern, line) is not None
    heading = _numbered(0, "", line) if "第" in line or "卷" in line or line[:1] in "Cc" else None
    return heading.is_sure if heading else line[:1] == "#" and re.match(_MARKDOWN, line) is not None


def heading_lines(lines: pl.DataFrame, pattern: str | None = None) -> pl.DataFrame:
    """Of a block's stripped lines (row, source, text), those that could be headings, and the ends of each source."""
    line, following, source = pl.col("text"), pl.col("text").shift(-1), pl.col("source")
    is_end = source.ne_missing(source.shift()) | source.ne_missing(source.shift(-1))
    if pattern:
        search = re.compile(pattern).search
        return lines.filter(is_end | pl.Series([search(each) is not None for each in lines["text"]], dtype=pl.Boolean))
    # A name such as 李氏世家 has no number to show its sequence, so a sentence must follow it.
    is_mere_name = line.str.contains(_DOUBTFUL[ANNALS]) & ~following.str.contains("[。，]").fill_null(True)
    could_be = (fits := pl.col("fits")) & ~is_mere_name
    # The other patterns need only see these lines and the two after each.
    lines = lines.with_columns(fits=line.str.contains(_ANY), is_end=is_end)
    lines = lines.filter(fits | fits.shift(1, fill_value=False) | fits.shift(2, fill_value=False) | pl.col("is_end"))
    # Some editions print the title on the line below the number.
    is_title = ~could_be.shift(-1) & following.str.contains(f"^{_TITLE}{{2,24}}$")
    whole = pl.when(line.str.contains(_NUMBERED + "$") & is_title).then(line + " " + following).otherwise(line)
    lines = lines.with_columns(whole.str.head(4 * _LONGEST_TITLE), is_kept=could_be | pl.col("is_end"))
    return lines.filter("is_kept")[:, :3]


def read_headings(lines: Iterable[Line]) -> Iterator[Heading]:
    """A line may be a heading in two styles. A file with no numbered heading may have one for its name."""
    for source, grouped in groupby(lines, lambda line: line[1]):
        own = list(grouped)
        found = [heading for line in _outside_code(own) for heading in _in_each_style(*line)]
        named = _numbered(own[0][0], source, re.sub(r"^\d+[-_. ]+", "", PureWindowsPath(source).stem))
        if named and not any(heading.style == named.style and heading.is_sure for heading in found):
            yield Heading(named.row, source, named.style, named.number, named.title)
        yield from found


def read_own_headings(lines: Iterable[Line], pattern: str) -> Iterator[Heading]:
    """By the user's pattern. Its first group is the number if it is a numeral, and the whole line is the title."""
    for row, source, line in lines:
        if found := re.search(pattern, line):
            numeral = next((each for each in found.groups()[:1] if each and re.fullmatch(NUMERAL, each)), None)
            yield Heading(row, source, CHAPTER, read_numeral(numeral) if numeral else None, line[:_LONGEST_TITLE])


def _outside_code(lines: Iterable[Line]) -> Iterator[Line]:
    is_code = False
    for line in lines:
        if re.match(_FENCE, line[2]):
            is_code = not is_code
        elif not is_code:
            yield line


def _in_each_style(row: int, source: str, line: str) -> Iterator[Heading]:
    if numbered := _numbered(row, source, line):
        yield numbered
    if found := re.match(_MARKDOWN, line):
        title = found[2].strip(_AROUND_TITLE[:5])[:_LONGEST_TITLE]
        yield Heading(row, source, MARKDOWN + len(found[1]) - 1, None, title)
    for style, pattern in _DOUBTFUL.items():
        if found := re.match(pattern, line):
            numeral, title = map(found.groupdict().get, ("number", "title"))
            yield Heading(row, source, style, read_numeral(numeral) if numeral else None, title or "", False)
            break


def _numbered(row: int, source: str, line: str) -> Heading | None:
    match = re.match(_NUMBERED, line)
    if not match or re.fullmatch(_ENDING, line[match.end() :]):
        return None
    numeral, division, volume, english = match.groups()
    style = next(style for style, names in enumerate(_DIVISIONS) if (division or ("卷" if volume else "章")) in names)
    rest = line[match.end() :]
    is_set_off = not rest or rest[0] in _AROUND_TITLE
    is_sentence = len(rest) > _LONGEST_TITLE or re.search(_SENTENCE, rest.rstrip("。") if is_set_off else rest)
    title = " ".join(re.split("[。．]", rest.strip(_AROUND_TITLE))[0].split())[:_LONGEST_TITLE]
    number = read_numeral(numeral or volume or english)
    return Heading(row, source, style, number, title, is_set_off and not is_sentence)
