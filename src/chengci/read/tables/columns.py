"""Find a table's header, and choose its text, time and group columns."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import polars as pl

from chengci.errors import ChengciError
from chengci.options import ReadOptions, TimeOptions
from chengci.read.sources.decoding import Unreadable
from chengci.read.tables.dates import looks_like_dates

SAMPLE_ROWS = 2000
#: Groups that need no column of their own.
FROM_TIME, FROM_NAME = ("hour", "weekday"), "file"
_HEADER_WITHIN = 30
#: A column is evidently the text if it has this many times the characters of the next.
_EVIDENT = 3

_TEXT_NAME = re.compile(
    r"(微博|评论|弹幕|笔记|文章|帖子|评价|新闻|留言|回答)?(中文)?(正文|内容|內容|文本|全文)|评论|評論|评价|弹幕|短评|留言"
    r"|(comment|review|post|full|raw)?(text|content|body)s?|desc|description|(comment|review|sentence|message)s?"
)
_NEVER_TEXT = re.compile(
    r"^源|id$|name$|url|link|author|user|nick|avatar|location|city|source|昵称|姓名|用户|账号|作者|发布人|[评论发送布]{2}者"
    r"|链接|属地|城市|位置|来源|时间|日期|工具"
)
#: Best first. Crawl times such as `last_modify_ts` are left out on purpose.
_TIME_NAMES = [
    re.compile(pattern)
    for pattern in (
        "完整日期",
        "(微博|评论|笔记|弹幕)?(发布|评论|发送|发表|创建)(时间|日期)|created?(at|time|datetime|date)",
        "(publish|pub|post|comment)(ed)?(at|time|date)|时间|時間|time|datetime|timestamp",
        "日期|date|day",
    )
]
_CLOCK_NAMES = ("时间", "時間", "time", "发布时间", "评论时间")
_NEVER_TIME = re.compile("^源|modif|updat|crawl|birth|regist|抓取|爬取|采集|更新|生日|出生|注册")


@dataclass(frozen=True)
class Request:
    """What a command wants from its input."""

    options: ReadOptions
    times: TimeOptions
    time: Literal["no", "if evident", "yes"] = "no"
    by: tuple[str, ...] = ()

    @property
    def named_columns(self) -> list[str]:
        text = [str(column) for column in self.options["text_column"]]
        return [*text, *filter(None, [str(self.times["time_column"] or "")]), *self.by]

    @property
    def verbatim(self) -> "Request":
        """The same, but with no lines rejoined."""
        return replace(self, options=self.options | {"unwrap": False})

    @property
    def needs_table(self) -> bool:
        return self.time == "yes" or any(group != FROM_NAME for group in self.by)


@dataclass(frozen=True)
class Choice:
    """Indices of columns. A group that comes from the time or from the file's name has None."""

    text: list[int]
    time: int | None
    by: list[int | None]
    #: The time of day, where that has a column of its own.
    clock: int | None

    @property
    def used(self) -> list[int]:
        return list(
            dict.fromkeys(index for index in (*self.text, self.time, self.clock, *self.by) if index is not None)
        )

    def describe(self, names: Sequence[str]) -> str:
        text = " and ".join(repr(names[index]) for index in self.text)
        return f"text from column {text}" + ("" if self.time is None else f", time from {names[self.time]!r}")


def plain(name: str) -> str:
    """A column name without the case, width, spaces and underscores in which spellings differ."""
    return re.sub(r"[\s_\-\ufeff\"]+", "", unicodedata.normalize("NFKC", name)).casefold()


def is_known_name(cell: str, request: Request) -> bool:
    named = {plain(name) for name in request.named_columns if not name.isdecimal()}
    return len(cell) < 100 and (plain(cell) in named or _TEXT_NAME.fullmatch(plain(cell)) is not None)


def find_header(rows: Sequence[Sequence[str]], request: Request) -> tuple[int, list[str] | None]:
    """Where the data starts, and the names of the columns if a row gives them."""
    filled = [sum(bool(cell.strip()) for cell in row) for row in rows]
    usual = Counter(filter(None, filled)).most_common(1)[0][0]
    # Titles, notes and export details above a table fill fewer cells than its rows do.
    full = [index for index, count in enumerate(filled) if count >= usual or count > max(1, 0.7 * usual)]
    for place, index in enumerate(full[:_HEADER_WITHIN]):
        row, below = rows[index], [rows[other] for other in full[place + 1 : place + 200] if rows[other] != rows[index]]
        # 评论 may be a value as well as a name, but then it comes again in its column, or far down a list.
        has_name = any(
            is_known_name(cell, request) and not any(other[at : at + 1] == [cell] for other in below)
            for at, cell in enumerate(row)
        )
        is_header = (
            (has_name or _differs(row, below)) if place == 0 else has_name and (place < 4 or _differs(row, below))
        )
        if is_header and _could_be_names(row):
            return index + 1, [cell.strip() for cell in row]
    return min(index for index, row in enumerate(rows) if filled[index] and len(row) >= usual), None


def is_figure(cell: str) -> bool:
    return re.fullmatch(r"[\d\s.,:/+\-eE年月日T]+", cell) is not None and re.search(r"\d", cell) is not None


def _could_be_names(row: Sequence[str]) -> bool:
    figures = sum(map(is_figure, row))
    return 4 * figures < len(row) and not any(len(cell) > 80 or re.search("[。！]", cell) for cell in row)


def _differs(row: Sequence[str], below: Sequence[Sequence[str]]) -> bool:
    """Whether some cell is of another sort than its column: a label over figures, or ASCII over Chinese."""
    for index, cell in enumerate(row):
        column = [other[index] for other in below if index < len(other) and other[index].strip()]
        if cell.strip() and column and not is_figure(cell):
            over_figures = sum(map(is_figure, column)) > 0.9 * len(column)
            over_chinese = cell.isascii() and sum(map(str.isascii, column)) < 0.1 * len(column)
            if over_figures or over_chinese or (_NEVER_TEXT.search(plain(cell)) and len(cell) <= 4 and len(row) > 1):
                return True
    return False


def choose(names: Sequence[str], sample: Sequence[pl.Series], request: Request, table: str) -> Choice:
    def find(column: object, option: str) -> int:
        if (index := _lookup(names, str(column))) is None:
            raise _error(table, f"has no column {column!r} for {option}", names)
        return index

    text = [find(column, "--text-column") for column in request.options["text_column"]]
    derived = [group for group in request.by if group in (*FROM_TIME, FROM_NAME) and _lookup(names, group) is None]
    by = [None if group in derived else find(group, "--by") for group in request.by]
    text = text or _evident_text(names, sample, by, table)
    time = None
    needs_time = request.time == "yes" or any(group in FROM_TIME for group in derived)
    if needs_time or request.time == "if evident":
        named = request.times["time_column"]
        time = find(named, "--time-column") if named else _evident_time(names, sample)
        if time is None and needs_time:
            raise _error(table, "has no evident time column: choose one with --time-column", names)
    clocks = [index for index, column in enumerate(sample) if _is_clock(column) and plain(names[index]) in _CLOCK_NAMES]
    has_clock = time is None or not clocks or sample[time].str.contains(":").any()
    return Choice(text, time, by, None if has_clock else clocks[0])


def _is_clock(column: pl.Series) -> bool:
    return bool(2 * column.str.contains(r"^\s*\d\d?:\d\d(:\d\d)?\s*$").sum() > len(column))


def _lookup(names: Sequence[str], column: str) -> int | None:
    if column in names:
        return names.index(column)
    plain_names = [plain(name) for name in names]
    if plain(column) in plain_names:
        return plain_names.index(plain(column))
    return int(column) - 1 if column.isdecimal() and 1 <= int(column) <= len(names) else None


def _error(table: str, fault: str, names: Iterable[str]) -> ChengciError:
    listing = ", ".join(name if name == str(at) else f"{at} {name[:30]!r}" for at, name in enumerate(names, 1))
    return ChengciError(f"{table} {fault}; its columns are {listing}")


def _evident_text(names: Sequence[str], sample: Sequence[pl.Series], by: list[int | None], table: str) -> list[int]:
    # Distinct values only, so that a long category or a post repeated beside its comments weighs little.
    volume = [int(column.unique().str.count_matches(r"[\p{Han}\p{Hiragana}\p{Katakana}]").sum()) for column in sample]
    chinese = [index for index in range(len(names)) if volume[index] and index not in by]
    if not chinese:
        raise Unreadable(f"{table} has no Chinese text")
    leaves = [plain(name.rpartition(".")[2]) for name in names]
    named = [index for index in chinese if _TEXT_NAME.fullmatch(leaves[index])]
    outermost = min((names[index].count(".") for index in named), default=0)
    named = [index for index in named if names[index].count(".") == outermost]
    rivals = named or [index for index in chinese if not _NEVER_TEXT.search(leaves[index])]
    rivals.sort(key=lambda index: -volume[index])
    if not rivals or (len(rivals) > 1 and volume[rivals[0]] < _EVIDENT * volume[rivals[1]]):
        raise _error(table, "has no evident text column: choose one with --text-column", names)
    # A note's title and description are one post.
    has_title = leaves[rivals[0]] == "desc" and "title" in leaves
    return [leaves.index("title"), rivals[0]] if has_title else rivals[:1]


def _evident_time(names: Sequence[str], sample: Sequence[pl.Series]) -> int | None:
    filled = [
        index for index, column in enumerate(sample) if column.str.contains(r"\d").any() and not _is_clock(column)
    ]
    for pattern in _TIME_NAMES:
        if named := [index for index in filled if pattern.fullmatch(plain(names[index]))]:
            return named[0]
    dated = [i for i in filled if not _NEVER_TIME.search(plain(names[i])) and looks_like_dates(sample[i])]
    return dated[0] if len(dated) == 1 else None
