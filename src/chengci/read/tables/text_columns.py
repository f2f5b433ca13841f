"""Which columns of a table hold what people wrote, as opposed to tags, names and places."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import filterfalse

from chengci.read.tables.names import ASIDE, LABEL, PART, TEXT, plain

#: A column is evidently the text if it has this many times the characters of the next.
_EVIDENT = 3
#: Chinese characters in the mean cell. Names, places and tags are shorter than a sentence.
_SENTENCE, _CLAUSE = 8, 4
_CELL_START = 200
_NOT_CHINESE = re.compile("[^\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff]+")
_SENTENCE_MARK = re.compile("[。！？，!?…]")


@dataclass(frozen=True)
class _Column:
    index: int
    name: str
    #: Distinct values only, so that a long category or a post repeated beside its comments weighs little.
    values: set[str]
    volume: int
    #: Cells that are not empty.
    filled: int

    @property
    def leaf(self) -> str:
        return plain(self.name.rpartition(".")[2])

    @property
    def has_text_name(self) -> bool:
        return TEXT.fullmatch(self.leaf) is not None

    @property
    def is_label(self) -> bool:
        return LABEL.search(self.leaf) is not None and not self.has_text_name

    @property
    def length(self) -> float:
        return self.volume / len(self.values)

    @property
    def variety(self) -> float:
        return len(self.values) / self.filled

    @property
    def has_sentences(self) -> bool:
        marked = sum(_SENTENCE_MARK.search(value) is not None for value in self.values)
        return self.length >= _CLAUSE and 3 * marked >= len(self.values)

    @property
    def is_named_text(self) -> bool:
        return self.length >= _CLAUSE and (self.has_text_name or PART.fullmatch(self.leaf) is not None)


def has_chinese(cells: Sequence[str]) -> bool:
    return not all(map(_NOT_CHINESE.fullmatch, filterfalse(str.isascii, cells)))


def evident_text(names: Sequence[str], sample: Sequence[Sequence[str]], taken: Collection[int | None]) -> list[int]:
    """The main column of text with every other column of running text, or none if no column is evident."""
    columns = [
        _measure(index, name, sample[index])
        for index, name in enumerate(names)
        if index not in taken and has_chinese(sample[index])
    ]
    columns = [each for each in columns if each.volume and (each.has_text_name or not ASIDE.search(each.leaf))]
    # What lies deeper than the text is about something else, such as a quoted post or its author.
    depth = min((each.name.count(".") for each in columns if each.has_text_name), default=None)
    if depth is None:
        columns = [each for each in columns if not each.is_label or (each.has_sentences and each.length >= _SENTENCE)]
    else:
        columns = [each for each in columns if not each.is_label and each.name.count(".") <= depth]
    columns.sort(key=lambda column: -column.volume)
    if len(columns) < 2:
        return [column.index for column in columns]
    first, second = columns[:2]
    # A name such as 内容 may also stand over a handful of tags.
    named = [each for each in columns if each.has_text_name and (each.length >= _CLAUSE or each.variety > 0.2)]
    main = named[0] if named else first

    def is_running(column: _Column) -> bool:
        return column.is_named_text or column.has_sentences or (not named and column.length >= _SENTENCE)

    if not (named or main.has_text_name or is_running(main) or first.volume >= _EVIDENT * second.volume):
        return []
    others = [
        column.index
        for column in columns
        if is_running(column) and column.variety > main.variety / 5 and not _is_copy(column, main, sample)
    ]
    return sorted({main.index, *others})


def _measure(index: int, name: str, cells: Sequence[str]) -> _Column:
    filled = [cell[:_CELL_START] for cell in cells if cell]
    values = set(filled)
    return _Column(index, name, values, len(_NOT_CHINESE.sub("", "".join(values))), len(filled))


def _is_copy(column: _Column, main: _Column, sample: Sequence[Sequence[str]]) -> bool:
    """Whether a column is the main one again, cleaned or cut into words."""
    if column is main or not 0.5 < column.volume / main.volume < 2:
        return False
    pairs = [pair for pair in zip(sample[column.index][:100], sample[main.index], strict=False) if all(pair)]
    copies = 0
    for pair in pairs:
        shorter, longer = sorted((_NOT_CHINESE.sub("", cell[: 10 * _CELL_START]) for cell in pair), key=len)
        remaining = iter(longer)
        copies += all(character in remaining for character in shorter)
    return copies > 0.9 * len(pairs)
