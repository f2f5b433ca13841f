"""The page's tables of words and of terms, and what it shows of each word."""

from dataclasses import asdict

import polars as pl

from chengci.charts.lexicon import listed_part
from chengci.lexicon.pool import Pool
from chengci.linking.entries import Glossary
from chengci.page.document import Json
from chengci.page.room import Room, by_column, in_turn
from chengci.text.characters import from_points
from chengci.text.script import counterparts

_MOST_ROWS, _NEAR_MISSES = 40_000, 800
_WORD_COLUMNS = ("word", "count", "uses", "cohesion", "freedom", "confidence", "score")
_TERM_COLUMNS = ("word", "type", "count", "confidence", "score", "parts")


def describe_list(pool: Pool, room: Room, share: float) -> Json:
    """The listed rows, best first, then those that just missed. `new` is the rank among the new words, or 0.

    Where not all fit, new words are taken three times as fast as the others, since they are what people review.
    """
    wanted = _TERM_COLUMNS if "type" in pool.columns else _WORD_COLUMNS
    listed = pool.table.select(name for name in wanted if name in pool.columns)
    new = _new_words(pool).to_frame().with_row_index("new", 1)
    rows = listed.with_row_index("rank").join(new, on="word", how="left", maintain_order="left")
    rows = rows.with_columns(pl.col("new").fill_null(0), listed=True)
    urgency = pl.when(pl.col("new") > 0).then(pl.min_horizontal("rank", pl.col("new") // 3)).otherwise("rank")
    held = room.fit(rows.sort(urgency, "rank").head(_MOST_ROWS), share).sort("rank").drop("rank")
    missed = _near_misses(pool, listed).with_columns(new=pl.lit(0, pl.UInt32), listed=False)
    columns = by_column(pl.concat([held, room.fit(missed, share)]))
    return {"columns": columns, "total": rows.height, "total_new": rows.filter(pl.col("new") > 0).height}


def ranking_of(described: Json) -> pl.Series:
    """The words of a described list, in the order in which they deserve room."""
    rows = pl.DataFrame(described["columns"]).select("word", "new").cast({"new": pl.Int64})
    return in_turn(rows["word"], rows.filter(pl.col("new") > 0).sort("new")["word"])


def _new_words(pool: Pool) -> pl.Series:
    """What `--new` lists, less the words that it lists only because the user included them."""
    new = pool.filtered({"new": True})
    known = new.rows.filter("is_known")["word"]
    return new.table.filter(~pl.col("word").is_in(known.implode()))["word"]


def _near_misses(pool: Pool, listed: pl.DataFrame) -> pl.DataFrame:
    """The best rows that only a threshold or the review keeps off the list."""
    if not {"confidence", "score"} <= set(pool.columns):
        return listed.clear()
    tests = [test for option, test in pool.tests.items() if not option.startswith("min_") and option != "review"]
    missed = pool.rows.lazy().filter(~pool.is_listed, *tests).select(listed.columns)
    return missed.sort("score", "word", descending=[True, False], nulls_last=True).head(_NEAR_MISSES).collect()


def describe_glossary(glossary: Glossary, room: Room) -> Json:
    """The links between names, and the definitions, for the best terms first."""
    ranks = {word: rank for rank, word in enumerate(glossary.terms["word"])}
    links = sorted(
        (link[:2] for link in glossary.things.links), key=lambda pair: min(ranks.get(each, len(ranks)) for each in pair)
    )
    definitions = sorted(glossary.definitions.items(), key=lambda pair: ranks.get(pair[0], len(ranks)))
    tables = (
        pl.DataFrame(rows, dict.fromkeys(["word", "text"], pl.String), orient="row") for rows in (links, definitions)
    )
    return {name: room.fit(table, 0.03).rows() for name, table in zip(("links", "definitions"), tables, strict=True)}


def script_table() -> list[str]:
    """Traditional characters, and the simplified one of each, so that a search finds either."""
    return list(map(from_points, counterparts()))


def describe_distribution(pool: Pool) -> Json | None:
    everything = pool.origin.distribution
    if everything is None:
        return None
    return {**asdict(everything), "listed": listed_part(pool.table, everything).grids}
