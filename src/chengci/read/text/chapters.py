"""The chapters of a book, from headings such as 第十二回, 第12章 and those of Markdown.

Blocks of text are read side by side, so there are two steps. `heading_lines` marks the lines of one block that could
be headings. `find_chapters` sees all those, and tells chapters from tables of contents and from mentions in the text.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, pairwise

import polars as pl

_DIGITS = {
    character: value
    for value, characters in enumerate(
        ["零〇○0", "一壹1", "二两兩贰貳2", "三叁參3", "四肆4", "五伍5", "六陆陸6", "七柒7", "八捌8", "九玖9"]
    )
    for character in characters
}
_MULTIPLES = {"十": 10, "拾": 10, "廿": 20, "卅": 30, "百": 100, "佰": 100, "千": 1000, "仟": 1000}
_NUMERAL = f"[{''.join([*_DIGITS, *_MULTIPLES])}０-９]{{1,8}}"
#: A book may count in several of these. Its chapters are in the first that it uses.
_DIVISIONS = ("回章话話", "节節集篇幕折出讲講", "卷部")
#: Before the number there may be marks, the book's name or a volume: `## 第1章`, `上卷 第一回`, `【第三章】`.
_NUMBERED = (
    rf"^(?:[^，。．！？：“”「」\s]{{1,16}}\s+){{0,2}}?[#*=【\[（(《☆★◎、]*(?:正文|第{_NUMERAL}[卷部])?"
    rf"(?:第 ?({_NUMERAL}) ?([{''.join(_DIVISIONS)}])|卷之?第?({_NUMERAL})|(?i:chapter) ?([0-9]{{1,4}}))"
)
_MARKDOWN = r"^(#{1,6})[ \t]+([^#\s].*)$"
#: A story may head its parts with a bare 一, 二 and 三. A bare Arabic number is more often a page's.
_BARE = "^[（(]?([一二三四五六七八九十]{1,3})[)）]?$"
_FENCE = "^(?:```|~~~)"
_AROUND_TITLE = " \t\u3000#*=:：、.．-—】]）)》"
_LONGEST_TITLE = 50
_ENDING = r"\W*[终終完]\W*"
_SENTENCE = "[。．；]|[，：:]$"


@dataclass(frozen=True)
class _Heading:
    row: int
    source: str
    number: int
    title: str
    #: Its place in `_DIVISIONS`, or its Markdown level.
    level: int
    #: False for a line that may be a sentence, such as 第四回中已经说过.
    is_sure: bool = True


def is_heading(line: str) -> bool:
    """
    >>> [is_heading(line) for line in ("上卷 第十二回 秉诚建大会", "## 安装", "第二回合他就输了。")]
    [True, True, False]
    """
    line = line.strip()
    heading = _numbered(0, "", line)
    return heading.is_sure if heading else re.match(_MARKDOWN, line) is not None


def heading_lines(lines: pl.Series) -> pl.Series:
    """The stripped lines that could be headings, and null for the others."""
    line, following = pl.first(), pl.first().shift(-1)
    could_be = line.str.contains(f"{_NUMBERED}|{_MARKDOWN}|{_BARE}|{_FENCE}")
    # Some editions print the title on the line below the number.
    is_title = ~could_be.shift(-1) & following.str.contains(r"^[^，。．！？；：,.!?]{2,24}$")
    whole = pl.when(line.str.contains(_NUMBERED + "$") & is_title).then(line + " " + following).otherwise(line)
    return lines.to_frame().select(pl.when(could_be).then(whole.str.head(4 * _LONGEST_TITLE))).to_series()


def find_chapters(lines: pl.DataFrame, each_source_apart: bool = False) -> pl.DataFrame:
    """row, source, number and title of each chapter, from the row, source and text of the `heading_lines`.

    Chapters keep the numbers that the book gives them. Where those start again, as in a new volume, the count goes on.
    With `each_source_apart`, it starts again with each source.
    """
    marked = list(_outside_code(lines.rows()))
    numbered, markdown = _numbered_chapters(marked), _markdown_chapters(marked)
    # In a folder of Markdown, one file that counts its chapters does not speak for all.
    covers_most = 2 * len({each.source for each in numbered}) >= len({each.source for each in markdown})
    is_numbered = covers_most and (not markdown or sum(each.is_sure for each in numbered) > 1)
    headings = (numbered if is_numbered else markdown) or _bare_chapters(marked)
    books = [list(book) for _, book in groupby(headings, lambda heading: each_source_apart and heading.source)]
    rows = [(each.row, each.source, each.number, each.title or None) for book in books for each in _counted_on(book)]
    schema = {"row": pl.Int64, "source": pl.String, "number": pl.Int64, "title": pl.String}
    return pl.DataFrame(rows, schema, orient="row")


def read_numeral(numeral: str) -> int:
    """
    >>> [read_numeral(each) for each in ("十二", "一百零八", "一二○", "廿一", "００７")]
    [12, 108, 120, 21, 7]
    """
    total = digits = 0
    for character in unicodedata.normalize("NFKC", numeral):
        if character in _MULTIPLES:
            total, digits = total + (digits or 1) * _MULTIPLES[character], 0
        else:
            digits = 10 * digits + _DIGITS[character]
    return total + digits


def _outside_code(lines: Sequence[tuple[int, str, str]]) -> Iterator[tuple[int, str, str]]:
    for _, of_one_source in groupby(lines, lambda line: line[1]):
        is_code = False
        for line in of_one_source:
            if re.match(_FENCE, line[2]):
                is_code = not is_code
            elif not is_code:
                yield line


def _numbered(row: int, source: str, line: str) -> _Heading | None:
    match = re.match(_NUMBERED, line)
    if not match or re.fullmatch(_ENDING, line[match.end() :]):
        return None
    numeral, division, volume, english = match.groups()
    level = next(level for level, names in enumerate(_DIVISIONS) if (division or ("卷" if volume else "章")) in names)
    rest = line[match.end() :]
    is_set_off = not rest or rest[0] in _AROUND_TITLE
    is_sentence = len(rest) > _LONGEST_TITLE or re.search(_SENTENCE, rest.rstrip("。") if is_set_off else rest)
    title = " ".join(re.split("[。．]", rest.strip(_AROUND_TITLE))[0].split())[:_LONGEST_TITLE]
    return _Heading(
        row, source, read_numeral(numeral or volume or english), title, level, is_set_off and not is_sentence
    )


def _numbered_chapters(lines: Sequence[tuple[int, str, str]]) -> list[_Heading]:
    headings = [heading for line in lines if (heading := _numbered(*line))]
    for level in range(len(_DIVISIONS)):
        chapters = _in_sequence(_without_contents([heading for heading in headings if heading.level == level]))
        if len(chapters) > 1:
            return chapters
    return []


def _markdown_chapters(lines: Sequence[tuple[int, str, str]]) -> list[_Heading]:
    """The highest level that has several headings. They have no numbers, so each is the first of its own run."""
    headings = [
        _Heading(row, source, 1, match[2].strip(_AROUND_TITLE[:5])[:_LONGEST_TITLE], len(match[1]))
        for row, source, line in lines
        if (match := re.match(_MARKDOWN, line))
    ]
    counts = Counter(heading.level for heading in headings)
    level = min((level for level, count in counts.items() if count > 1), default=0)
    return [heading for heading in headings if heading.level == level]


def _bare_chapters(lines: Sequence[tuple[int, str, str]]) -> list[_Heading]:
    headings = [
        _Heading(row, source, read_numeral(match[1]), "", 0, is_sure=False)
        for row, source, line in lines
        if (match := re.match(_BARE, line))
    ]
    chapters = _in_sequence(_without_contents(headings))
    return chapters if len(chapters) > 1 else []


def _without_contents(headings: list[_Heading]) -> list[_Heading]:
    """A table of contents is a rising run of headings with next to nothing between them."""
    runs = [headings[:1]] if headings else []
    for before, heading in pairwise(headings):
        # One line between may be a page number, a title or a volume's name.
        if heading.row - before.row <= 2 and heading.number > before.number:
            runs[-1].append(heading)
        else:
            runs.append([heading])
    last_row = {(heading.number, "".join(heading.title.split())[:2]): heading.row for heading in headings}
    kept: list[_Heading] = []
    for run in runs:
        come_again = sum(last_row[each.number, "".join(each.title.split())[:2]] > each.row for each in run)
        are_empty = sum(after.row - each.row == 1 for each, after in pairwise(run))
        goes_on = bool(kept) and run[0].number == kept[-1].number + 1
        is_contents = 2 * come_again > len(run) or (2 * are_empty > len(run) and not goes_on)
        kept += [] if len(run) > 1 and is_contents else run
    return kept


def _in_sequence(headings: list[_Heading]) -> list[_Heading]:
    """Drop repeated headings and mentions of chapters, and mend a misprinted number."""
    next_sure: list[int | None] = [None]
    for heading in reversed(headings[1:]):
        next_sure.append(heading.number if heading.is_sure else next_sure[-1])
    chapters: list[_Heading] = []
    for heading, following in zip(headings, reversed(next_sure), strict=False):
        last = chapters[-1].number if chapters else 0
        is_first_here = not chapters or chapters[-1].source != heading.source
        if not heading.is_sure:
            # A doubtful line is a heading only where the sequence lacks one.
            fits = heading.number == last + 1 or (is_first_here and heading.number == 1)
            chapters += [heading] if fits and following != heading.number else []
        elif is_first_here or heading.number == last + 1:
            chapters.append(heading)
        elif heading.number != last and following != last + 1:
            chapters.append(replace(heading, number=last + 1) if following == last + 2 else heading)
    return chapters


def _counted_on(chapters: list[_Heading]) -> Iterator[_Heading]:
    offset, last = 0, -1
    for chapter in chapters:
        if chapter.number + offset <= last:
            offset = last + 1 - chapter.number
        last = chapter.number + offset
        yield replace(chapter, number=last)
