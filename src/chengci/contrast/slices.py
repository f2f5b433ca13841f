"""Which group and which period each post belongs to."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import pairwise
from pathlib import PurePath
from typing import Any
from zoneinfo import ZoneInfo

import polars as pl

from chengci.errors import ChengciError
from chengci.options.contrast import ContrastOptions
from chengci.progress import counted, log
from chengci.read import FROM_NAME, group_column, natural_order

_MISSING = ["", "na", "n/a", "#n/a", "nan", "null", "none", "-", "--", "\\n"]
#: A number, perhaps with a multiple and a unit: 25岁, 1.2万, 10w+.
_AMOUNT = r"^(-?[0-9]+(?:\.[0-9]+)?(?:e[+-]?[0-9]+)?) ?([千万萬亿億]|[kw]\b)?\p{L}*\+?$"
_MULTIPLES = {"千": 10**3, "k": 10**3, "万": 10**4, "萬": 10**4, "w": 10**4, "亿": 10**8, "億": 10**8}
_YEAR = r"(?:^|\D)((?:19|20)\d\d)(?:\d{4})?(?:\D|$)"


@dataclass(frozen=True)
class Grouping:
    """One `--by`: a column as it is, cut at `edges`, or as decades of birth."""

    column: str
    edges: tuple[float, ...] = ()
    is_decade: bool = False

    @classmethod
    def parse(cls, spec: object) -> "Grouping":
        """
        >>> Grouping.parse("age:30,18")
        Grouping(column='age', edges=(18.0, 30.0), is_decade=False)
        """
        column, _, suffix = str(spec).replace("：", ":").rpartition(":")
        if column and suffix.lower() in ("decade", "decades"):
            return cls(column, is_decade=True)
        if column and re.fullmatch(r"-?\d+(\.\d+)?( ?[,，] ?-?\d+(\.\d+)?)*", suffix):
            return cls(column, tuple(sorted({float(edge) for edge in re.split("[,，]", suffix)})))
        return cls(str(spec))

    def names(self, values: pl.Series) -> pl.Series:
        """The group of each distinct value, or null."""
        text = values.str.normalize("NFKC").str.replace_all(r"\s+", " ").str.strip_chars()
        value = pl.lit(text.str.replace(r"^(-?\d+)\.0+$", "$1"))
        name: Any
        if self.is_decade:
            decade = value.str.extract(_YEAR).cast(pl.Int64) // 10 * 10
            # 1900 is what systems write for an unknown birthday, and must not pass for 00后.
            name = pl.when(decade.is_between(1930, 2020)).then(pl.format("{}后", decade.cast(pl.String).str.slice(2)))
            name = name.when(decade.is_not_null()).then(pl.format("{}s", decade))
        elif self.edges:
            parts = value.str.to_lowercase().str.replace_all(r"(\d),(\d{3})", "${1}${2}").str.extract_groups(_AMOUNT)
            number = parts.struct[0].cast(pl.Float64) * parts.struct[1].replace_strict(_MULTIPLES, default=1)
            low = [f"{edge:.15g}" for edge in self.edges]
            labels = [f"<{low[0]}", *(f"[{a}, {b})" for a, b in pairwise(low)), f"≥{low[-1]}"]
            place = pl.sum_horizontal((number >= edge for edge in self.edges), ignore_nulls=False)
            name = pl.lit(pl.Series(labels)).gather(place)
        elif self.column == FROM_NAME and (short := _short_names(values)) is not None:
            name = pl.lit(short)
        else:  # Spellings that differ only in letter case are one group.
            spelled = pl.DataFrame({"name": pl.select(value).to_series()})
            folded = pl.col("name").str.to_lowercase()
            return spelled.select(
                pl.when(~folded.is_in(_MISSING)).then(pl.col("name").first().over(folded))
            ).to_series()
        return pl.select(name).to_series()


def _short_names(paths: pl.Series) -> pl.Series | None:
    """Files go by their bare names, if those tell them apart."""
    stems = pl.Series([PurePath(path).name for path in paths], dtype=pl.String)
    return stems if stems.n_unique() == len(paths) else None


def group_of_posts(labels: pl.DataFrame, groupings: Sequence[Grouping]) -> tuple[pl.Series, list[str]]:
    """Each post's index among the names of the groups, or null if it lacks a value."""
    columns = []
    for position, grouping in enumerate(groupings):
        values = labels[group_column(position)].cast(pl.String)
        distinct = values.drop_nulls().unique(maintain_order=True)
        columns.append(values.replace_strict(distinct, grouping.names(distinct), default=None, return_dtype=pl.String))
        wanted = "year of birth" if grouping.is_decade else "number" if grouping.edges else "value"
        if (missing := columns[-1].null_count()) == labels.height:
            raise ChengciError(f"no row has a {wanted} in {grouping.column!r}")
        if missing:
            log.warning("left out %s with no %s in %r", counted(missing, "row"), wanted, grouping.column)
    joined = pl.select(pl.concat_str(columns, separator=" / ")).to_series()
    if joined.is_null().all():
        raise ChengciError("no row has a value in every --by column")
    names = sorted(joined.drop_nulls().unique(), key=lambda name: (not name.startswith("<"), natural_order(name), name))
    return joined.cast(pl.Enum(names)).to_physical().cast(pl.Int32), names


def default_period(times: pl.Series) -> str:
    span: Any = times.max() - times.min()  # type: ignore[operator]
    has_clock = (times.dt.truncate("1d") != times).any()
    return "1h" if has_clock and span < timedelta(days=3) else "1d"


def period_names(starts: pl.Series, every: str) -> pl.Series:
    return starts.dt.strftime("%Y-%m-%dT%H:%M" if every.endswith(("m", "h")) else "%Y-%m-%d").alias("period")


def is_within(times: pl.Expr, options: ContrastOptions, every: str = "1ms") -> pl.Expr:
    """Whether the period that starts at each time overlaps `--since` to `--until`."""

    def local(moment: Any) -> pl.Expr:
        assert isinstance(moment, datetime)
        if moment.tzinfo:
            moment = moment.astimezone(ZoneInfo(options["timezone"])).replace(tzinfo=None)
        return pl.lit(moment).cast(pl.Datetime("ms"))

    since, until = options["since"], options["until"]
    within = times.is_not_null()
    if since:
        within &= times >= local(since).dt.truncate(every)
    if until:
        within &= times <= local(until)
    return within
