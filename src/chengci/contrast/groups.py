"""Which group each post is in, and the words that mark each group."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches

import numpy as np
import polars as pl

from chengci.contrast.counts import Cells, Counts
from chengci.contrast.grouping import Grouping
from chengci.contrast.statistic import LEAST_COUNT, Comparison, discoveries, rises
from chengci.errors import ChengciError, spelled
from chengci.progress import counted, log
from chengci.read import natural_order
from chengci.run.kernel import Array

#: A smaller group is not ranked, though its posts count among the rest.
LEAST_POSTS = 10
_NAMED = 5


@dataclass(frozen=True)
class Groups:
    names: list[str]
    #: An index into the names, or null for a post that lacks a value.
    slice_of_post: pl.Series
    #: The title of each name, if the groups are chapters.
    titles: dict[str, str | None] | None = None

    @classmethod
    def of(cls, groupings: Sequence[Grouping], columns: Sequence[pl.Series]) -> "Groups":
        """Every combination of the groups that each grouping makes of its column."""
        named = [grouping.groups(values) for grouping, values in zip(groupings, columns, strict=True)]
        joined = pl.select(pl.concat_str(named, separator=" / ")).to_series()
        if joined.is_null().all():
            raise ChengciError(f"no row has a value in every column of {spelled('by')}")
        names = sorted(
            joined.drop_nulls().unique(), key=lambda name: (not name.startswith("<"), natural_order(name), name)
        )
        return cls(names, joined.cast(pl.Enum(names)).to_physical().cast(pl.Int32))

    @property
    def least_posts(self) -> int:
        """A chapter of a few long paragraphs is not a small group."""
        return LEAST_POSTS if self.titles is None else LEAST_COUNT

    def to_compare(self, pair: tuple[str, str] | None) -> "Groups":
        """All the groups, or only these two."""
        groups = self
        if pair:
            chosen = [self._index(name) for name in pair]
            slices = self.slice_of_post.replace_strict(chosen, [0, 1], default=None, return_dtype=pl.Int32)
            groups = replace(self, names=[self.names[index] for index in chosen], slice_of_post=slices)
        present = groups.slice_of_post.drop_nulls().unique()
        if len(present) < 2:
            names = [groups.names[at] for at in present]
            raise ChengciError(f"there is only one group, so there is nothing to compare it with: {names}")
        return groups

    def warn_of_small(self, posts: Array) -> None:
        if tiny := [self.names[index] for index in np.flatnonzero((posts > 0) & (posts < self.least_posts))]:
            examples = ", ".join(tiny[:_NAMED]) + ", ..." * (len(tiny) > _NAMED)
            log.warning(
                "%s with under %d posts not ranked: %s", counted(len(tiny), "group"), self.least_posts, examples
            )

    def marked(self, counts: Counts, fdr: float) -> pl.DataFrame:
        """`row`, `slice`, `place` and the figures of each word that marks a group against all the others."""
        is_ranked = counts.posts >= self.least_posts
        word_count, cell_count = counts.extent
        tests = word_count * int(is_ranked.sum())

        def compare(cells: Cells) -> pl.DataFrame:
            chosen = np.flatnonzero(is_ranked[cells.slice] & (cells.count > 1))
            count, size = cells.count[chosen], counts.size[cells.slice[chosen]]
            rest = np.bincount(cells.word, cells.count)[cells.word[chosen]] - count
            comparison = Comparison(count, size, rest, np.maximum(counts.size.sum() - size, 1))
            found, figures = rises(comparison, cell_count, tests, fdr)
            return cells.located(chosen[found]).hstack(figures)

        return discoveries(pl.concat(counts.map(compare)), tests, fdr)

    def named(self, rows: pl.DataFrame, slices: pl.Series) -> pl.DataFrame:
        """The rows with their `group` first, and a chapter's `title` after the first five columns."""
        names = pl.Series("group", self.names).gather(slices)
        named = rows.select(names, pl.all())
        if self.titles is None:
            return named
        return named.insert_column(5, names.replace_strict(self.titles, return_dtype=pl.String).alias("title"))

    def _index(self, name: str) -> int:
        folded = [each.casefold() for each in self.names]
        if name.casefold() not in folded:
            some = ", ".join(get_close_matches(name, self.names, _NAMED, 0))
            raise ChengciError(f"{spelled('compare')}: there is no group {name!r}; the groups include {some}")
        return folded.index(name.casefold())
