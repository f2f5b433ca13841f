"""The words that mark each group."""

from collections.abc import Sequence
from dataclasses import dataclass
from difflib import get_close_matches

import numpy as np
import polars as pl

from chengci.contrast.counts import Cells, Counts
from chengci.contrast.ranking import best_rows
from chengci.contrast.slices import Grouping, group_of_posts, is_within
from chengci.contrast.statistic import Comparison, discoveries, rises
from chengci.encode.corpus import Corpus
from chengci.errors import ChengciError
from chengci.options.contrast import ContrastOptions
from chengci.progress import counted, log

#: A smaller group is not ranked, though its posts count among the rest.
LEAST_POSTS = 10
_NAMED = 5


@dataclass(frozen=True)
class Groups:
    names: list[str]
    slice_of_post: pl.Series

    @classmethod
    def of(
        cls, corpus: Corpus, groupings: Sequence[Grouping], options: ContrastOptions, pair: tuple[str, str] | None
    ) -> "Groups":
        group, names = group_of_posts(corpus.labels, groupings)
        posts = corpus.labels.with_columns(group=group)
        if options["since"] or options["until"]:
            group = posts.select(pl.when(is_within(pl.col("time"), options)).then("group")).to_series()
            if group.is_null().all():
                raise ChengciError("no post lies between --since and --until")
        if pair:
            group = group.replace_strict(
                [_index(name, names) for name in pair], [0, 1], default=None, return_dtype=pl.Int32
            )
            names = [names[_index(name, names)] for name in pair]
        if group.drop_nulls().n_unique() < 2:
            raise ChengciError(f"there is only one group, so there is nothing to compare it with: {names[:1]}")
        return cls(names, group)

    def marked_words(self, counts: Counts, corpus: Corpus, fdr: float, top: int | None) -> pl.DataFrame:
        """Each group against all the others."""
        is_ranked = counts.posts >= LEAST_POSTS
        if tiny := [self.names[index] for index in np.flatnonzero(~is_ranked & (counts.posts > 0))]:
            examples = ", ".join(tiny[:_NAMED]) + ", ..." * (len(tiny) > _NAMED)
            log.warning("%s with under %d posts not ranked: %s", counted(len(tiny), "group"), LEAST_POSTS, examples)
        tests = counts.used_words * int(is_ranked.sum())

        def compare(cells: Cells) -> pl.DataFrame:
            chosen = np.flatnonzero(is_ranked[cells.slice] & (cells.count > 1))
            count, size = cells.count[chosen].astype(np.int64), counts.size[cells.slice[chosen]].astype(float)
            rest = np.bincount(cells.word, cells.count)[cells.word[chosen]] - count
            comparison = Comparison(count, size, rest, np.maximum(counts.size.sum() - size, 1))
            found, figures = rises(comparison, counts.most_cells, tests, fdr)
            return cells.located(chosen[found]).hstack(figures)

        rows = best_rows(discoveries(pl.concat(counts.map(compare)), tests, fdr), counts.words, corpus, top)
        return rows.select(pl.lit(pl.Series(self.names)).gather("slice").alias("group"), pl.exclude("slice"))


def _index(name: str, names: list[str]) -> int:
    folded = [each.casefold() for each in names]
    if name.casefold() not in folded:
        some = get_close_matches(name, names, _NAMED, 0)
        raise ChengciError(f"--compare: there is no group {name!r}; the groups include {', '.join(some)}")
    return folded.index(name.casefold())
