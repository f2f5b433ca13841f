"""A table of users, whose columns the posts take by their ids."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import polars as pl

from chengci.errors import ChengciError, spelled
from chengci.progress import counted, log
from chengci.read.lookup import read_table
from chengci.read.tables.names import plain

#: A spreadsheet or a float column keeps 15 or 16 digits. What it made of a longer id stands for many ids.
_ROUNDED = r"^\d(\.\d+)?[eE]\+?\d+$|^(9\d{15}|\d{17,})\.0+$"
_THOUSANDS = r"^[1-9]\d{0,2}([,\s]\d{3})+$"


@dataclass(frozen=True)
class Join:
    name: str
    #: The column of ids in the posts.
    on: str
    ids: pl.Series
    #: Those of the wanted columns that the table has, by the names under which they were asked for.
    columns: dict[str, pl.Series]

    @classmethod
    def read(cls, source: Any, on: str, wanted: Sequence[str], encoding: str | None) -> "Join":
        """`on` names the column of ids, or is `a=b` where the posts call it a and the table b."""
        in_posts, _, in_table = (part.strip() for part in on.partition("="))
        key = in_table or in_posts
        table = read_table(source, [key, *wanted], encoding)
        name = "the joined frame" if hasattr(source, "columns") else str(source)
        by_plain_name = {plain(column.name): column for column in reversed(table.get_columns())}
        listing = f"its columns are {', '.join(map(repr, table.columns))}"
        if plain(key) not in by_plain_name:
            raise ChengciError(
                f"{name} has no column {key!r} for {spelled('on')}; {listing}. "
                "If the two tables name it differently, give both names, as in uid=id"
            )
        columns = {each: by_plain_name[plain(each)] for each in wanted if plain(each) in by_plain_name}
        if not columns:
            raise ChengciError(f"{spelled('by')} names no column of {name}; {listing}")
        return cls(name, in_posts, _exact(by_plain_name[plain(key)]), columns)

    def values(self, ids: pl.Series) -> dict[str, pl.Series]:
        """Each column's value for the posts with these ids, and null where there is none."""
        ids = ids.cast(pl.String)
        exact = _exact(ids)
        is_unmatched = ~exact.is_in(self.ids.drop_nulls().implode()).fill_null(False)
        has_rounded = ids.str.contains(_ROUNDED).any() or self.ids.has_nulls()
        cause = "; an id that is empty, or rounded as in 4.75E+15, matches nothing" if has_rounded else ""
        if is_unmatched.all():
            raise ChengciError(f"no {self.on!r} of the posts is in {self.name}, not {ids.first()!r} either{cause}")
        if unmatched := ids.filter(is_unmatched).to_list():
            rows = counted(len(unmatched), "row")
            log.warning("%s with no match in %s, such as %s %r%s", rows, self.name, self.on, unmatched[0], cause)
        return {name: self._looked_up(exact, name) for name in self.columns}

    def _looked_up(self, ids: pl.Series, name: str) -> pl.Series:
        """A crawler may list a user again on every run, but rows that disagree give no value."""
        pairs = pl.DataFrame({"id": self.ids, "value": self.columns[name].str.strip_chars()})
        pairs = pairs.drop_nulls().filter(pl.col("value") != "").unique(maintain_order=True)
        doubtful = pairs.filter(pl.col("id").is_duplicated())["id"].unique(maintain_order=True)
        if len(doubtful):
            log.warning(
                "%s with different values of %r in %s, such as %r, got none",
                counted(len(doubtful), "id"),
                name,
                self.name,
                doubtful[0],
            )
        return ids.to_frame("id").join(pairs.unique("id", keep="none"), "id", "left", maintain_order="left")["value"]


def _exact(ids: pl.Series) -> pl.Series:
    """Without what is added to keep a spreadsheet from rounding them, and null where they were rounded.

    >>> _exact(pl.Series(["4750000000000001\\t", "'007", '="12"', "12.0", "1,234", "4.75E+15"])).to_list()
    ['4750000000000001', '007', '12', '12', '1234', None]
    """
    bare = pl.first().str.strip_chars().str.replace(r"^['`]|^=\"(.*)\"$", "${1}")
    bare = pl.when(bare.str.contains(_THOUSANDS)).then(bare.str.replace_all(r"\D", "")).otherwise(bare)
    exact = pl.when(~bare.str.contains(_ROUNDED) & (bare != "")).then(bare.str.replace(r"^(\d+)\.0+$", "${1}"))
    return ids.to_frame().select(exact).to_series()
