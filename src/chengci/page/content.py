"""The data that the page shows, cut to a size that a browser opens at once."""

from dataclasses import asdict
from typing import Any

import numpy as np
import polars as pl

from chengci.charts.lexicon import listed_part
from chengci.contrast.counts import Cells, Counts
from chengci.contrast.groups import LEAST_POSTS, Groups
from chengci.contrast.periods import Periods
from chengci.contrast.slices import period_names
from chengci.encode.corpus import Corpus
from chengci.lexicon.lexicon import Lexicon
from chengci.measure.candidates import LEFT, RIGHT
from chengci.measure.occurrences import survey
from chengci.run.runner import Runner

#: The table holds the best listed words, the best new words, and the best of those that just missed.
BEST, NEW, NEAR_MISSES = 7000, 1200, 800
NEIGHBOURS, CONTEXTS = 6, 3
#: Rows for each period or group, and in all.
EACH, MOST_CONTRAST_ROWS = 10, 9000
CURVE_POINTS, MOST_CURVE_CELLS = 200, 300_000
PLOTTED_GROUPS, PLOTTED_WORDS = 30, 1000

Json = dict[str, Any]


def choose_words(lexicon: Lexicon) -> pl.DataFrame:
    """The page's words, best first, with `listed`, and `new`: the rank among new words, or null."""
    listed = lexicon.table
    new = lexicon.filter(new=True).table["word"]
    pool = lexicon.selection.pool.select(listed.columns)
    missed = pool.join(listed, on="word", how="anti").clear()
    if "confidence" in pool.columns and "score" in pool.columns:
        tests = [test for option, test in lexicon.selection.tests.items() if not option.startswith("min_")]
        missed = lexicon.selection.pool.filter(True, *tests).select(listed.columns).join(listed, on="word", how="anti")
        missed = missed.sort("score", "word", descending=[True, False]).head(NEAR_MISSES)
    is_chosen = (pl.int_range(pl.len()) < BEST) | pl.col("word").is_in(new.head(NEW).implode())
    rows = pl.concat([listed.filter(is_chosen).with_columns(listed=True), missed.with_columns(listed=False)])
    ranks = new.to_frame().with_row_index("new", 1)
    return rows.join(ranks, on="word", how="left", maintain_order="left")


def describe_words(words: pl.DataFrame, corpus: Corpus, runner: Runner) -> Json:
    found = survey(corpus, runner, words["word"].to_list(), CONTEXTS)
    pair = pl.concat_list(pl.col("neighbour").fill_null(""), pl.col("count").cast(pl.String))
    for side, name in ((LEFT, "left"), (RIGHT, "right")):
        rows = found.neighbours.filter(pl.col("side") == side).group_by("word").head(NEIGHBOURS)
        words = words.join(rows.group_by("word").agg(pair.alias(name)), on="word", how="left", maintain_order="left")
    contexts = found.contexts.group_by("word").agg(contexts=pl.concat_list("before", "after"))
    words = words.join(contexts, on="word", how="left", maintain_order="left")
    return _columns(words.drop("left_entropy", "right_entropy", strict=False))


def describe_distribution(lexicon: Lexicon) -> Json | None:
    everything = lexicon.origin.distribution
    return everything and {**asdict(everything), "listed": listed_part(lexicon.table, everything).grids}  # type: ignore[return-value]


def describe_trends(periods: Periods, counts: Counts, hot: pl.DataFrame, words: pl.Series) -> Json:
    shown = _strongest(hot)
    # Long runs of periods are drawn in steps of several.
    starts = periods.slices["start"]
    calendar = periods.calendar(starts)
    step = -(-len(calendar) // CURVE_POINTS)
    point_of_slice = calendar.search_sorted(starts).to_numpy() // step
    by_heat = shown.sort("score", descending=True)["word"]
    return {
        "rows": _columns(shown.select("period", "word", "count", "expected", "score", "first", "example")),
        "step": step,
        "points": period_names(calendar.gather_every(step), periods.every).to_list(),
        "curves": _sparse(counts, pl.concat([by_heat, words]), point_of_slice, MOST_CURVE_CELLS),
    }


def describe_groups(groups: Groups, counts: Counts, marked: pl.DataFrame, words: pl.Series) -> Json:
    shown = _strongest(marked)
    largest = np.argsort(-counts.posts, kind="stable")[:PLOTTED_GROUPS]
    largest = largest[counts.posts[largest] >= LEAST_POSTS]
    place = np.full(len(counts.posts), -1)
    place[largest] = np.arange(len(largest))
    names = [groups.names[index] for index in largest]
    plotted = pl.concat([shown.filter(pl.col("group").is_in(names))["word"], words.head(PLOTTED_WORDS)])
    return {
        "rows": _columns(shown.select("group", "word", "count", "expected", "score", "example")),
        "posts": list(zip(groups.names, counts.posts.tolist(), strict=False)),
        "plotted": names,
        "sizes": counts.size[largest].tolist(),
        "counts": _sparse(counts, plotted, place, MOST_CURVE_CELLS),
    }


def _strongest(rows: pl.DataFrame) -> pl.DataFrame:
    return rows.filter(pl.col("score").rank("ordinal", descending=True) <= MOST_CONTRAST_ROWS)


def _sparse(counts: Counts, words: pl.Series, place_of_slice: Any, most_cells: int) -> list[Any]:
    """`[word, [place, count, place, count...]]` for as many of the words, in order, as the limit allows."""
    wanted = pl.DataFrame({"word": words.unique(maintain_order=True)}).with_row_index("rank")
    known = pl.DataFrame({"word": counts.words}).with_row_index("row")
    rank_of_row = known.join(wanted, on="word", how="left", maintain_order="left")["rank"].cast(pl.Int32).fill_null(-1)

    def add_up(cells: Cells) -> pl.DataFrame:
        rank, place = rank_of_row.to_numpy()[cells.word], place_of_slice[cells.slice].astype(np.int64)
        rows = pl.DataFrame({"rank": rank, "place": place, "count": cells.count}).filter((rank >= 0) & (place >= 0))
        return rows.group_by("rank", "place").agg(pl.col("count").sum())

    cells = pl.concat(counts.map(add_up)).sort("rank", "place")
    lists = cells.group_by("rank", maintain_order=True).agg(pl.len(), cells=pl.concat_list("place", "count").explode())
    lists = lists.filter(pl.col("len").cum_sum() <= most_cells)
    return list(zip(wanted["word"].gather(lists["rank"]), lists["cells"].to_list(), strict=True))


def _columns(table: pl.DataFrame) -> Json:
    # Downwards, so that no figure climbs over a threshold.
    rounded = table.with_columns(((pl.selectors.float() * 1000).floor() / 1000).round(3).fill_nan(None))
    return rounded.to_dict(as_series=False)
