"""Every option, declared once. The functions take them as keywords, and the command line is built from them."""

import codecs
import math
import operator
import os
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from difflib import get_close_matches
from functools import cache
from pathlib import Path
from typing import Annotated, Any, Literal, TypeAlias, TypedDict, TypeVar, cast, get_type_hints
from zoneinfo import ZoneInfo

from chengci.errors import ChengciError

#: A file, or words and files in any mix.
WordLists: TypeAlias = Path | Iterable[str | Path]
#: Names, or positions counted from 1.
Columns: TypeAlias = str | int | Iterable[str | int]
MAX_LENGTH = 32
LEAST_MEMORY = 2**20
TABLE_FORMATS = ("tsv", "csv", "xlsx", "jsonl", "parquet")
DICTIONARY_FORMATS = ("jieba", "ik", "hanlp", "pkuseg", "ltp", "rime", "hf")


@dataclass(frozen=True)
class Kind:
    """What values an option takes. `parse` accepts the command line's text as well as Python values."""

    placeholder: str
    expected: str
    parse: Callable[[Any], Any]
    repeats: bool = False


@dataclass(frozen=True)
class Option:
    kind: Kind
    help: str
    default: Any = None


def _within(value: Any, low: float, high: float) -> Any:
    if not low <= value <= high:
        raise ValueError(value)
    return value


def _whole(low: int, high: float = 2**62) -> Kind:
    def parse(value: Any) -> Any:
        return _within(int(value) if isinstance(value, str) else operator.index(value), low, high)

    return Kind("N", f"a whole number from {low}" + (f" to {high}" if high < 2**62 else " up"), parse)


def _one_of(*choices: str) -> Kind:
    return Kind("|".join(choices), f"one of {', '.join(choices)}", lambda v: choices[choices.index(v.lower())])


def _several(values: Any) -> tuple[Any, ...]:
    if hasattr(values, "columns"):  # A table of words.
        values = values["word"] if "word" in values.columns else None
    return (values,) if isinstance(values, str | int | os.PathLike) else tuple(values)


def _size(value: Any) -> int:
    number, prefix = re.findall(r"^([\d.]+) ?([KMGT]?)I?B?$", str(value).upper())[0]
    return int(_within(float(number) * 1024 ** " KMGT".index(prefix or " "), LEAST_MEMORY, math.inf))


def _period(value: Any) -> str:
    """As polars spells it: `10m`, `1h`, `1d`, `1w`, `1mo`, `1y`."""
    number, name = re.findall(r"^([1-9]\d{0,3})? ?([a-z]+?)s?$", value.lower())[0]
    names = {"m": "minute min", "h": "hour", "d": "day", "w": "week", "mo": "month", "y": "year"}
    [unit] = [unit for unit, spellings in names.items() if name in (unit, *spellings.split())]
    return f"{number or 1}{unit}"


def _moment(value: Any, *, end: bool = False) -> datetime:
    """As an `end`, a bare day means the whole of that day."""
    if isinstance(value, datetime):
        return value
    text = re.sub(r"(?<!\d)(\d)(?!\d)", r"0\1", str(value).replace("/", "-"))
    moment = datetime.fromisoformat(text)
    return moment + timedelta(days=1, microseconds=-1) if end and len(text) <= 10 else moment


def _pair(value: Any) -> tuple[str, str]:
    first, second = dict.fromkeys(map(str, _several(value)))
    return first, second


def _scheduler(value: Any) -> Any:
    if not isinstance(value, str) and not hasattr(value, "get_executor"):
        raise TypeError(value)
    return value


def _encoding(value: Any) -> str:
    "".encode(value)
    return codecs.lookup(value).name


SWITCH = Kind("", "True or False", lambda value: {True: True, False: False}[value])
PAIR = Kind("A B", "two different groups", _pair)
FILES = Kind("FILE", "a Path, or a list of words and Paths", _several, repeats=True)
_FILE = Kind("FILE", "a file name", Path)
_NUMBER = Kind("X", "a number", lambda value: _within(float(value), -math.inf, math.inf))
_SHARE = Kind("P", "a number from 0 to 1", lambda value: _within(float(value), 0, 1))
_COLUMNS = Kind("COLUMN", "column names or positions", _several, repeats=True)
_COLUMN = Kind("COLUMN", "a column name or position", str)
_DATE = "a date such as 2024-05-31 or 2024-05-31T18:00"


class ReadOptions(TypedDict, total=False):
    text_column: Annotated[
        Columns, Option(_COLUMNS, "A table's text column, by name or position. Default: the evident one.", ())
    ]
    encoding: Annotated[
        str | None, Option(Kind("NAME", "an encoding such as utf-8 or gbk", _encoding), "Encoding. Default: detected.")
    ]
    clean: Annotated[
        bool | None, Option(SWITCH, "Remove @names, links, emoticons and markup. Default: in tables only.")
    ]
    dedupe: Annotated[bool | None, Option(SWITCH, "Count copied posts once. Default: in tables only.")]
    unwrap: Annotated[bool | None, Option(SWITCH, "Rejoin hard-wrapped prose. Default: where it is evident.")]


class RunOptions(TypedDict, total=False):
    memory: Annotated[
        Any,
        Option(
            Kind("SIZE", "a size such as 500M or 2G", _size),
            "Memory budget, such as 2G; the rest spills to disk. Default: 60% of what is free.",
        ),
    ]
    workers: Annotated[int | None, Option(_whole(1, 1024), "Threads. Default: one for each core.")]
    scheduler: Annotated[
        Any, Option(Kind("ADDRESS", "an address or a Dask Client", _scheduler), "Run on this Dask cluster.")
    ]
    spill_dir: Annotated[
        Path | str | None, Option(Kind("DIR", "a folder", Path), "Where spill files go. Default: the temporary folder.")
    ]


class ThresholdOptions(TypedDict, total=False):
    min_count: Annotated[int | None, Option(_whole(1), "Least count. Default: from the corpus size.")]
    min_cohesion: Annotated[float | None, Option(_NUMBER, "Least cohesion, in bits. Default: 0 for classic.")]
    min_freedom: Annotated[float | None, Option(_NUMBER, "Least freedom, in bits.")]
    min_confidence: Annotated[float | None, Option(_SHARE, "Least confidence. Default: 0.5 for auto.")]
    new: Annotated[bool, Option(SWITCH, "Leave out the words of a general dictionary.", False)]
    known: Annotated[WordLists, Option(FILES, "Leave out the words of your own dictionary.", ())]
    exclude: Annotated[WordLists, Option(FILES, "Never list these words.", ())]
    include: Annotated[WordLists, Option(FILES, "List these words whatever their figures.", ())]


class FilterOptions(ThresholdOptions, total=False):
    sort: Annotated[
        Literal["score", "count", "confidence", "cohesion", "freedom"],
        Option(_one_of("score", "count", "confidence", "cohesion", "freedom"), "Order, highest first.", "score"),
    ]
    top: Annotated[int | None, Option(_whole(1), "Keep the first N rows.")]


class MethodOptions(TypedDict, total=False):
    method: Annotated[
        Literal["auto", "classic"],
        Option(_one_of("auto", "classic"), "auto judges each word; classic is the article's method.", "auto"),
    ]
    max_length: Annotated[
        int | None, Option(_whole(1, MAX_LENGTH), "Longest word, in units. Default: 8, or 5 for classic.")
    ]


class LearnOptions(RunOptions, ReadOptions, ThresholdOptions, MethodOptions, total=False):
    """What every command needs in order to learn a lexicon."""


class OutputOptions(TypedDict, total=False):
    output: Annotated[Path | str | None, Option(_FILE, "Write to this file. A table takes the format of its suffix.")]


class ResultOptions(OutputOptions, total=False):
    plot: Annotated[Path | str | None, Option(_FILE, "Also draw a chart, as .png, .svg or .html.")]


class DiscoverOptions(RunOptions, ReadOptions, FilterOptions, MethodOptions, ResultOptions, total=False):
    format: Annotated[
        str | None, Option(_one_of(*TABLE_FORMATS, *DICTIONARY_FORMATS), "A table, or a tool's dictionary.")
    ]


class ExportOptions(OutputOptions, total=False):
    format: Annotated[str, Option(_one_of(*DICTIONARY_FORMATS), "The tool that will load the dictionary.")]
    min_confidence: Annotated[
        float | None, Option(_SHARE, "Least confidence. Default: 0.8 for jieba, 0.9 for pkuseg and ltp, else none.")
    ]


class LexiconOptions(LearnOptions, total=False):
    lexicon: Annotated[
        Any, Option(Kind("FILE", "a file", lambda value: value), "Use this lexicon instead of learning one.")
    ]


class SegmentOptions(LexiconOptions, OutputOptions, total=False):
    pass


class TimeOptions(TypedDict, total=False):
    time_column: Annotated[str | int | None, Option(_COLUMN, "The time column. Default: the evident one.")]
    timezone: Annotated[
        str,
        Option(
            Kind("ZONE", "a time zone such as Asia/Shanghai or UTC", lambda value: ZoneInfo(str(value)).key),
            "The time zone that days are counted in.",
            "Asia/Shanghai",
        ),
    ]
    date_order: Annotated[
        Literal["dmy", "mdy", "ymd"] | None,
        Option(_one_of("dmy", "mdy", "ymd"), "How to read a date such as 01/02/2024."),
    ]
    year: Annotated[int | None, Option(_whole(1000, 9999), "The year of dates that have none.")]
    since: Annotated[date | str | None, Option(Kind("DATE", _DATE, _moment), "The first day or moment to report.")]
    until: Annotated[
        date | str | None,
        Option(Kind("DATE", _DATE, lambda value: _moment(value, end=True)), "The last day or moment to report."),
    ]


class ContrastOptions(TimeOptions, LexiconOptions, total=False):
    by: Annotated[
        Columns,
        Option(
            _COLUMNS,
            "Group by COLUMN, by bins as in age:18,30,45, by COLUMN:decade of birth, or by hour, weekday or file.",
            (),
        ),
    ]
    top: Annotated[int | None, Option(_whole(1), "Keep the first N rows of each period or group.")]
    fdr: Annotated[float, Option(_SHARE, "The share of false discoveries to allow.", 0.05)]


class PeriodOptions(ContrastOptions, total=False):
    every: Annotated[
        str | None,
        Option(
            Kind("PERIOD", "a period such as 10m, hour, day, week or month", _period),
            "Period: 10m, hour, day, week, month... Default: day, or hour for under three days.",
        ),
    ]
    baseline: Annotated[int, Option(_whole(1, 100_000), "How many earlier periods to compare with.", 90)]


class TrendsOptions(PeriodOptions, ResultOptions, total=False):
    word: Annotated[
        str | Iterable[str],
        Option(
            Kind("WORD", "words", _several, repeats=True), "Give this word's time series instead. May be repeated.", ()
        ),
    ]


class GroupsOptions(ContrastOptions, ResultOptions, total=False):
    compare: Annotated[tuple[str, str] | None, Option(PAIR, "Compare these two groups with each other.")]


class ReportOptions(PeriodOptions, OutputOptions, total=False):
    lang: Annotated[Literal["zh", "en"], Option(_one_of("zh", "en"), "The page's language.", "zh")]


Options = TypeVar("Options", bound=Mapping[str, Any])


@cache
def declared(group: type) -> dict[str, Option]:
    return {name: hint.__metadata__[0] for name, hint in get_type_hints(group, include_extras=True).items()}


def flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def resolve(group: type[Options], given: Mapping[str, Any]) -> Options:
    """Check the given options and fill in the defaults of the rest.

    >>> resolve(MethodOptions, {"max_length": "6"})
    {'method': 'auto', 'max_length': 6}
    """
    options = declared(cast(type, group))
    resolved = {name: option.default for name, option in options.items()}
    for name, value in given.items():
        if name not in options:
            hint = "".join(f"; did you mean {match!r}?" for match in get_close_matches(name, options, 1))
            raise TypeError(f"unknown option {name!r}{hint}")
        if value is not None:
            kind = options[name].kind
            try:
                resolved[name] = kind.parse(value)
            except (ValueError, TypeError, LookupError, AttributeError, OSError):
                raise ChengciError(f"{flag(name)} must be {kind.expected}, not {value!r}") from None
    return cast(Options, resolved)


def pick(group: type[Options], options: Mapping[str, Any]) -> Options:
    """The options of one group, out of resolved ones; those that are absent take their defaults."""
    members = declared(cast(type, group))
    return cast(Options, {name: options.get(name, option.default) for name, option in members.items()})
