"""Each period against those just before it: the words that rose, those that fell, and the series of given words."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from chengci.contrast.counts import Cells, Counts, cell_keys
from chengci.contrast.periods import Periods
from chengci.contrast.posts import Block, Posts
from chengci.contrast.statistic import Comparison, discoveries, falls, rises
from chengci.contrast.strings import Finder
from chengci.errors import ChengciError, spelled
from chengci.progress import counted, log
from chengci.run.kernel import Array

#: Last week's story is a small part of a long baseline, so a fall is also sought against these shorter ones.
_SHORT_BASELINES = (1, 3, 7)
#: With fewer posts expected, even none at all is no surprise: e^-3 is 0.05.
_LEAST_EXPECTED = 3
_CELLS_AT_ONCE = 2**17


@dataclass(frozen=True)
class _History:
    """Some words' cells, with running totals over the slices."""

    cells: Cells
    size: Array

    @cached_property
    def _counts(self) -> Array:
        return np.concatenate([[0], np.cumsum(self.cells.count)])

    def position(self, word: Array, slice: Array) -> Array:
        """Of this cell, or else of the next."""
        return np.searchsorted(self.cells.keys, cell_keys(word, slice))

    def count(self, word: Array, start: Array, stop: Array) -> Array:
        count: Array = self._counts[self.position(word, stop)] - self._counts[self.position(word, start)]
        return count

    def compare(self, word: Array, slice: Array, baseline: Array) -> Comparison:
        """`baseline` has the first slice of each slice's baseline."""
        count, base_count = self.count(word, slice, slice + 1), self.count(word, baseline[slice], slice)
        return Comparison(count, self.size[slice], base_count, _base_sizes(self.size, baseline)[slice])


def announce(periods: Periods, size: Array) -> None:
    """Say what is compared, or why nothing can be."""
    tested = periods.slices.filter(_tested(periods, size))
    if periods.slices["start"].n_unique() == 1:
        raise ChengciError(
            f"all posts fall in one period, so there is no baseline: choose a shorter {spelled('every')}, "
            f"or another {spelled('time_column')} if they all have one date"
        )
    if tested.is_empty():
        raise ChengciError("no period that is reported has an earlier one to be compared with")
    longest = (tested["slice"] - tested["baseline"]).max()
    log.info("compared %s with up to %d before each", counted(tested.height, "period"), longest)


def rising(periods: Periods, counts: Counts, fdr: float) -> pl.DataFrame:
    """`row`, `slice`, `place` and the figures of each hot word, and whether it is the word's `first` cell."""
    baseline, first = (periods.slices[name].to_numpy() for name in ("baseline", "first"))
    is_tested = _tested(periods, counts.size)
    word_count, cell_count = counts.extent
    tests = word_count * int(is_tested.sum())

    def compare(cells: Cells) -> pl.DataFrame:
        history = _History(cells, counts.size)
        chosen = np.flatnonzero(is_tested[cells.slice] & (cells.count > 1))
        found, figures = rises(
            history.compare(cells.word[chosen], cells.slice[chosen], baseline), cell_count, tests, fdr
        )
        word, slice = cells.word[chosen[found]], cells.slice[chosen[found]]
        return (
            cells.located(chosen[found])
            .hstack(figures)
            .with_columns(first=history.count(word, first[slice], slice) == 0)
        )

    return discoveries(pl.concat(counts.map(compare)), tests, fdr)


def falling(periods: Periods, counts: Counts, fdr: float) -> pl.DataFrame:
    """The same for the words that faded, with the number of periods in the `baseline` that shows it best."""
    longest, slices = periods.slices["baseline"].to_numpy(), np.arange(periods.slices.height)
    is_tested = _tested(periods, counts.size)
    most = int((slices - longest).max())
    lengths = [length for length in _SHORT_BASELINES if length < most] + [most]

    def compare(cells: Cells) -> tuple[pl.DataFrame, int]:
        history, parts, tests = _History(cells, counts.size), [], 0
        for length in lengths:
            baseline = np.maximum(longest, slices - length)
            for last, slice in _could_fall(history, baseline, length, is_tested):
                if length < most:
                    last, slice = _just_dropped(history, last, slice, baseline)
                found, figures = falls(history.compare(cells.word[last], slice, baseline), fdr)
                tests += len(slice)
                # The example is from the last period that had the word.
                rows = cells.located(last[found]).with_columns(slice=slice[found]).hstack(figures)
                parts.append(rows.with_columns(baseline=(slice - baseline[slice])[found]))
        return pl.concat(parts), tests

    # A cell that could never be significant is no test (Tarone 1990).
    parts, tests = zip(*counts.map(compare), strict=True)
    found = discoveries(pl.concat(parts), sum(tests), fdr)
    return found.sort("score", "baseline").unique(["row", "slice"], keep="first")


def series(periods: Periods, counts: Counts, rows: Sequence[int]) -> pl.DataFrame:
    """For each of these words, a row for every period from the first to the last, the empty ones included."""
    slices, baseline = np.arange(periods.slices.height), periods.slices["baseline"].to_numpy()
    groups = periods.slices.select("number", "group").unique(maintain_order=True)
    calendar = periods.starts(groups.height * len(rows))
    grid = groups.join(calendar, how="cross", maintain_order="left_right")
    grid = grid.join(
        periods.slices.select("number", "start", "slice", posts=counts.posts),
        ["number", "start"],
        "left",
        maintain_order="left",
    )

    def of_word(cells: Cells, row: int) -> pl.DataFrame:
        comparison = _History(cells, counts.size).compare(np.full(len(slices), row), slices, baseline)
        tested = np.flatnonzero((comparison.base_size > 0) & (comparison.size > 0))
        figures = comparison[tested].figures().drop("count").with_columns(slice=tested)
        occurrences, own = np.zeros(len(slices), np.int64), cells.word == row
        occurrences[cells.slice[own]] = np.diff(cells.starts)[own]
        totals = pl.DataFrame({"slice": slices, "count": comparison.count, "occurrences": occurrences})
        table = grid.join(totals.join(figures, "slice", "left"), "slice", "left", maintain_order="left")
        table = table.with_columns(pl.col("count", "posts", "occurrences").fill_null(0), word=pl.lit(counts.words[row]))
        columns = "word", "count", "expected", "score", "ratio", "p_value", "posts", "occurrences"
        return periods.named(table.select(columns), table)

    parts = counts.map(lambda cells: {row: of_word(cells, row) for row in np.intersect1d(rows, cells.word).tolist()})
    tables = {row: table for part in parts for row, table in part.items()}
    nothing = Cells.of(np.zeros(0, np.int64), counts.uses.slicing)
    return pl.concat(tables[row] if row in tables else of_word(nothing, row) for row in rows)


def earliest_slices(periods: Periods, posts: Posts, finder: Finder) -> pl.DataFrame:
    """Each `name` of the finder, with the first `slice` of each group in which it occurs."""

    def slices_in(block: Block) -> pl.DataFrame:
        matches = finder.find(block.text())
        slices = periods.slice_of_post[block.rows].gather(matches.line)
        return pl.DataFrame({"name": matches.name, "slice": slices}).drop_nulls().unique()

    found = pl.concat(posts.runner.map_here(slices_in, posts.blocks if finder.names else posts.blocks[:1], None))
    found = found.with_columns(periods.slices["number"].gather(found["slice"]))
    return found.group_by("name", "number").agg(pl.col("slice").min()).drop("number")


def _base_sizes(size: Array, baseline: Array) -> Array:
    running = np.concatenate([[0], np.cumsum(size)])
    sizes: Array = running[:-1] - running[baseline]
    return sizes


def _tested(periods: Periods, size: Array) -> Array:
    """Whether each slice is reported, and has a baseline."""
    has_baseline = _base_sizes(size, periods.slices["baseline"].to_numpy()) > 0
    is_tested: Array = periods.slices["is_shown"].to_numpy() & has_baseline & (size > 0)
    return is_tested


def _just_dropped(history: _History, last: Array, slice: Array, baseline: Array) -> tuple[Array, Array]:
    """The cells whose word was still at half its rate in the period before, so that a burst fades only once."""
    word = history.cells.word[last]
    share = history.size[slice - 1] / _base_sizes(history.size, baseline)[slice]
    was_used = 2 * history.count(word, slice - 1, slice) >= share * history.count(word, baseline[slice], slice)
    return last[was_used], slice[was_used]


def _could_fall(history: _History, baseline: Array, length: int, is_tested: Array) -> Iterator[tuple[Array, Array]]:
    """In parts: a word's cell, and a later slice whose baseline holds enough of the word to show a fall."""
    cells, base_size = history.cells, _base_sizes(history.size, baseline)
    share = np.divide(history.size, base_size, out=np.zeros(len(baseline)), where=is_tested & (base_size > 0))
    # A baseline's count can only drop between one cell of a word and its next.
    most_count = history.count(cells.word, np.maximum(cells.slice + 1 - length, 0), cells.slice + 1)
    most_share = (
        pl.Series(share).shift(-1, fill_value=0).reverse().rolling_max(length, min_samples=1).reverse().to_numpy()
    )
    is_last = np.diff(cells.word, append=-1) != 0
    reach = np.minimum(np.where(is_last, len(share) - 1, np.roll(cells.slice, -1)) - cells.slice, length)
    reach[most_count * most_share[cells.slice] < _LEAST_EXPECTED] = 0
    cuts = np.searchsorted(np.cumsum(reach), np.arange(_CELLS_AT_ONCE, reach.sum(), _CELLS_AT_ONCE))
    for part in np.split(np.arange(len(reach)), cuts):
        last = np.repeat(part, reach[part])
        slice = cells.slice[last] + 1 + np.arange(len(last)) - np.searchsorted(last, last)
        count = history.count(cells.word[last], baseline[slice], slice)
        could = count * share[slice] >= _LEAST_EXPECTED
        yield last[could], slice[could]
