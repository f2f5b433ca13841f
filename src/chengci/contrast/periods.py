"""The words that are hot in each period, against the periods just before it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from chengci.contrast.counts import Cells, Counts
from chengci.contrast.ranking import best_rows
from chengci.contrast.slices import Grouping, default_period, group_of_posts, is_within, period_names
from chengci.contrast.statistic import Comparison, discoveries, rises
from chengci.encode.corpus import Corpus
from chengci.errors import ChengciError
from chengci.options.periods import PeriodOptions
from chengci.progress import counted, log
from chengci.run.kernel import Array

MOST_SERIES_ROWS = 5_000_000


@dataclass(frozen=True)
class Periods:
    """A slice is one period of one group. Only those with posts exist, so a baseline skips the empty ones."""

    every: str
    #: By slice, in order of group and time: group (null without --by), start, is_shown, and two slices:
    #: the group's first, and the first of the baseline.
    slices: pl.DataFrame
    slice_of_post: pl.Series
    options: PeriodOptions

    @classmethod
    def of(cls, corpus: Corpus, groupings: Sequence[Grouping], options: PeriodOptions) -> "Periods":
        times = corpus.labels["time"]
        if times.is_null().all():
            raise ChengciError("no row has a date that can be read: choose another --time-column")
        months = set(times.dt.month().drop_nulls().unique())
        is_one_year = options["year"] and (times.dt.year() == options["year"]).all()
        if is_one_year and months >= {1, 12} and not months & {5, 6, 7, 8}:
            raise ChengciError(
                "the dates seem to run across New Year, so one --year would misorder them: add the years to the file"
            )
        every = options["every"] or default_period(times)
        group, names = (
            group_of_posts(corpus.labels, groupings)
            if groupings
            else (pl.zeros(len(times), pl.Int32, eager=True), [None])
        )
        posts = pl.DataFrame({"number": group, "start": times.dt.truncate(every)})
        slices = posts.drop_nulls().unique().sort("number", "start").with_columns(slice=pl.int_range(pl.len()))
        first = pl.col("slice").min().over("number")
        slices = slices.with_columns(
            group=pl.lit(pl.Series(names, dtype=pl.String)).gather("number"),
            is_shown=is_within(pl.col("start"), options, every),
            first=first,
            baseline=pl.max_horizontal(first, pl.col("slice") - options["baseline"]),
        )
        if not slices["is_shown"].any():
            raise ChengciError(
                f"no post lies between --since and --until: they run from {times.min()!s} to {times.max()!s}"
            )
        slice_of_post = posts.join(slices, on=["number", "start"], how="left", maintain_order="left")["slice"]
        return cls(every, slices, slice_of_post, options)

    def _compare(self, cells: Cells, size: Array, word: Array, slice: Array) -> tuple[Comparison, Array]:
        """Any cells beside their trailing baselines, and whether the word had been used before each."""
        keys = cells.word.astype(np.int64) << 32 | cells.slice
        running, sizes = (np.concatenate([[0], np.cumsum(cells.count)]), np.concatenate([[0], np.cumsum(size)]))
        baseline, first = (self.slices[name].to_numpy()[slice] for name in ("baseline", "first"))

        def before(stop: Array) -> Array:
            total: Array = running[np.searchsorted(keys, word.astype(np.int64) << 32 | stop)]
            return total

        so_far = before(slice)
        comparison = Comparison(
            before(slice + 1) - so_far, size[slice].astype(float), so_far - before(baseline),
            (sizes[slice] - sizes[baseline]).astype(float),
        )  # fmt: skip
        return comparison, so_far > before(first)

    def hot_words(self, counts: Counts, corpus: Corpus, top: int | None) -> pl.DataFrame:
        sizes = np.concatenate([[0], np.cumsum(counts.size)])
        is_tested = (sizes[:-1] > sizes[self.slices["baseline"].to_numpy()]) & (counts.size > 0)
        if not is_tested.any():
            advice = (
                "choose a shorter --every"
                if corpus.labels["time"].drop_nulls().n_unique() > 1
                else "they all have the same date"
            )
            raise ChengciError(f"all posts fall in one period, so there is no baseline: {advice}")
        # Every period is tested, so that --since and --until do not change a row.
        tests, fdr = counts.used_words * int(is_tested.sum()), self.options["fdr"]

        def compare(cells: Cells) -> pl.DataFrame:
            chosen = np.flatnonzero(is_tested[cells.slice] & (cells.count > 1))
            comparison, is_old = self._compare(cells, counts.size, cells.word[chosen], cells.slice[chosen])
            found, figures = rises(comparison, counts.most_cells, tests, fdr)
            return cells.located(chosen[found]).hstack(figures).with_columns(first=~is_old[found])

        found = discoveries(pl.concat(counts.map(compare)), tests, fdr)
        rows = best_rows(found.filter(self.slices["is_shown"].gather(found["slice"])), counts.words, corpus, top)
        log.info(
            "compared %s with up to %d before each", counted(int(is_tested.sum()), "period"), self.options["baseline"]
        )
        return self._named(rows, self.slices[rows["slice"]])

    def calendar(self, starts: pl.Series, series_count: int = 1) -> pl.Series:
        """The start of every period from the first of `starts` to the last."""
        first, last = pl.lit(starts).min(), pl.lit(starts).max()
        periods = pl.select((last - first) / (first.dt.offset_by(self.every) - first)).item()
        if periods * series_count > MOST_SERIES_ROWS:
            raise ChengciError(
                f"the series would have over {MOST_SERIES_ROWS:,} rows: lengthen --every, or set --since"
            )
        return pl.select(start=pl.datetime_range(first, last, self.every).cast(starts.dtype)).to_series()

    def series(self, counts: Counts, word: str) -> pl.DataFrame:
        """A row for every period from the first to the last, the empty ones included."""
        groups = self.slices.select("number", "group").unique(maintain_order=True)
        calendar = self.calendar(self.slices.filter("is_shown")["start"], groups.height)
        grid = groups.join(calendar.to_frame(), how="cross", maintain_order="left_right")
        slice = np.arange(self.slices.height)
        row = counts.words.index_of(word) or 0
        comparison, _ = self._compare(counts.around(row), counts.size, np.full(len(slice), row), slice)
        tested = np.flatnonzero((comparison.base_size > 0) & (comparison.size > 0))
        figures = comparison[tested].figures().drop("count").with_columns(slice=tested)
        rows = self.slices.select("number", "start", "slice", count=comparison.count, posts=counts.posts)
        rows = rows.join(figures, on="slice", how="left")
        rows = grid.join(rows, on=["number", "start"], how="left", maintain_order="left")
        rows = rows.with_columns(pl.col("count", "posts").fill_null(0), word=pl.lit(word))
        return self._named(
            rows.select("slice", "word", "count", "expected", "score", "ratio", "p_value", "posts"), rows
        )

    def _named(self, rows: pl.DataFrame, slices: pl.DataFrame) -> pl.DataFrame:
        named = rows.select(period_names(slices["start"], self.every), pl.exclude("slice"))
        return named.insert_column(5, slices["group"]) if self.slices["group"].is_not_null().any() else named
