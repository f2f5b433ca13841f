"""One `--by`: how the values of a column become the names of groups."""

import re
from dataclasses import dataclass
from itertools import pairwise, takewhile
from pathlib import PurePath

import polars as pl

from chengci.contrast.provinces import province_of
from chengci.errors import ChengciError
from chengci.progress import counted, log

_MISSING = ["", "na", "n/a", "#n/a", "nan", "null", "none", "-", "--", "\\n"]
#: A number, perhaps with a multiple and a unit: 25岁, 1.2万, 10w+.
_AMOUNT = r"^(-?[0-9]+(?:\.[0-9]+)?(?:e[+-]?[0-9]+)?) ?([千万萬亿億]|[kw]\b)?\p{L}*\+?$"
_MULTIPLES = {"千": 10**3, "k": 10**3, "万": 10**4, "萬": 10**4, "w": 10**4, "亿": 10**8, "億": 10**8}
_YEAR = r"(?:^|\D)((?:19|20)\d\d)(?:\d{4})?(?:\D|$)"
_NAMED = 5


@dataclass(frozen=True)
class Grouping:
    """A column as it is, cut at `edges`, or folded into decades of birth or into provinces."""

    column: str
    edges: tuple[float, ...] = ()
    fold: str | None = None

    @classmethod
    def parse(cls, spec: object) -> "Grouping":
        """
        >>> Grouping.parse("age:30,18")
        Grouping(column='age', edges=(18.0, 30.0), fold=None)
        """
        column, _, suffix = str(spec).replace("：", ":").rpartition(":")
        if column and (fold := suffix.lower().removesuffix("s")) in ("decade", "province"):
            return cls(column, fold=fold)
        if column and re.fullmatch(r"-?\d+(\.\d+)?( ?[,，] ?-?\d+(\.\d+)?)*", suffix):
            return cls(column, tuple(sorted({float(edge) for edge in re.split("[,，]", suffix)})))
        return cls(str(spec))

    def groups(self, values: pl.Series) -> pl.Series:
        """Each post's group, or null. The user is told what was left out."""
        values = values.cast(pl.String)
        distinct = values.drop_nulls().unique(maintain_order=True)
        names = values.replace_strict(distinct, self._names(distinct), default=None, return_dtype=pl.String)
        wanted = {"decade": "year of birth", None: "number" if self.edges else "value"}.get(self.fold, self.fold)
        unread = values.filter(names.is_null()).drop_nulls()
        unread = unread.filter(~unread.str.strip_chars().str.to_lowercase().is_in(_MISSING))
        tally = unread.alias("value").value_counts().sort(-pl.col("count").cast(pl.Int64), "value")
        listing = ", ".join(f"{value[:30]} ({count:,})" for value, count in tally.head(_NAMED).rows())
        examples = f": {listing}{', ...' * (tally.height > _NAMED)}" if listing else ""
        if names.is_null().all():
            raise ChengciError(f"no row has a {wanted} in {self.column!r}{examples}")
        if missing := names.null_count():
            log.warning("left out %s with no %s in %r%s", counted(missing, "row"), wanted, self.column, examples)
        return names

    def _names(self, distinct: pl.Series) -> pl.Series:
        text = distinct.str.normalize("NFKC").str.replace_all(r"\s+", " ").str.strip_chars()
        value = pl.first().str.replace(r"^(-?\d+)\.0+$", "$1")
        if self.fold == "province":
            return pl.Series(list(map(province_of, text)), dtype=pl.String)
        if self.fold == "decade":
            name = _decades(value)
        elif self.edges:
            name = _bins(value, self.edges)
        elif self.column == "file":
            return _file_names(distinct)
        elif self.column == "folder" and distinct.str.ends_with("/").all():
            return _folder_names(distinct)
        else:  # Spellings that differ only in letter case are one group.
            folded = value.str.to_lowercase()
            name = pl.when(~folded.is_in(_MISSING)).then(value.first().over(folded))
        return text.to_frame().select(name).to_series()


def _decades(value: pl.Expr) -> pl.Expr:
    decade = value.str.extract(_YEAR).cast(pl.Int64) // 10 * 10
    # 1900 is what systems write for an unknown birthday, and must not pass for 00后.
    name = pl.when(decade.is_between(1930, 2020)).then(pl.format("{}后", decade.cast(pl.String).str.slice(2)))
    return name.when(decade.is_not_null()).then(pl.format("{}s", decade))


def _bins(value: pl.Expr, edges: tuple[float, ...]) -> pl.Expr:
    parts = value.str.to_lowercase().str.replace_all(r"(\d),(\d{3})", "${1}${2}").str.extract_groups(_AMOUNT)
    number = parts.struct[0].cast(pl.Float64) * parts.struct[1].replace_strict(_MULTIPLES, default=1)
    low = [f"{edge:.15g}" for edge in edges]
    labels = [f"<{low[0]}", *(f"[{a}, {b})" for a, b in pairwise(low)), f"≥{low[-1]}"]
    return pl.lit(pl.Series(labels)).gather(pl.sum_horizontal((number >= edge for edge in edges), ignore_nulls=False))


def _file_names(paths: pl.Series) -> pl.Series:
    """Files go by their bare names, if those tell them apart."""
    names = pl.Series([PurePath(path).name for path in paths], dtype=pl.String)
    return names if names.n_unique() == len(paths) else paths


def _folder_names(paths: pl.Series) -> pl.Series:
    """Folders go by their paths from the one that holds them all, and that one by its own name.

    >>> _folder_names(pl.Series(["/books/鲁迅/", "/books/老舍/话剧/", "/books/"])).to_list()
    ['鲁迅', '老舍/话剧', 'books']
    """
    parts = [PurePath(path).parts for path in paths]
    shared = sum(1 for _ in takewhile(lambda names: len(set(names)) == 1, zip(*parts, strict=False)))
    return pl.Series(["/".join(each[shared:] or each[-1:]) or "." for each in parts], dtype=pl.String)
