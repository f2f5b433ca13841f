"""The passages of the page. Each knows its period and its group, so that it can stand under the right mark."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from chengci.contrast.analysis import Analysis
from chengci.measure.candidates import LEFT, RIGHT
from chengci.measure.occurrences import survey
from chengci.page.room import Room, row_sizes

_CONTEXTS, _NEIGHBOURS = 3, 6
#: A word with one short context takes about this much, so no more words than would fit are looked up.
_LEAST_BYTES = 80
#: Where room is short, only the first words have several contexts and their neighbours. So many always do.
_LEAST_IN_FULL = 1500


@dataclass(frozen=True)
class Passages:
    analysis: Analysis
    #: By post that was read: its place among the page's periods, and among its groups.
    periods: pl.Series | None
    groups: pl.Series | None

    def _contexts(self, wanted: pl.DataFrame, places: pl.Series | None) -> pl.DataFrame:
        """The text before and after a word, its period and its group, then its spelling there if that is another."""
        found = self.analysis.quotations(wanted, places, _CONTEXTS)
        labels = [
            pl.lit("")
            if own is None
            else pl.lit(self.analysis.of_posts(own).gather(found["post"]).cast(pl.String).fill_null(""))
            for own in (self.periods, self.groups)
        ]
        parts = pl.concat_list("left", "right", *labels)
        context = pl.when(pl.col("spelling") == pl.col("word")).then(parts).otherwise(pl.concat_list(parts, "spelling"))
        return found.with_columns(contexts=context).group_by("word", "slice", maintain_order=True).agg("contexts")

    def of_marks(self, wanted: pl.DataFrame, places: pl.Series | None, room: Room, share: float) -> pl.DataFrame:
        """`wanted` has each `word` with a place as its `slice`, those that people open first at the top."""
        wanted = wanted.drop_nulls().unique(maintain_order=True).head(int(share * room.left) // _LEAST_BYTES)
        return room.fit(self._contexts(wanted, places).drop("slice"), share)

    def of_words(self, words: pl.Series, room: Room) -> pl.DataFrame:
        """Contexts from all over the text, and for the first words the commonest neighbours."""
        table, runner = words.head(room.left // _LEAST_BYTES).to_frame("word"), self.analysis.job.runner
        runner.release_freed()
        contexts = self._contexts(table.with_columns(slice=0), None).drop("slice")
        table = table.join(contexts, on="word", how="left", maintain_order="left")
        runner.release_freed()
        # With their neighbours, still fewer will be in full.
        surveyed = table["word"].head(_how_many_in_full(table, room, step=8)).to_list()
        neighbours = survey(self.analysis.corpus, runner, surveyed, 0, _NEIGHBOURS).neighbours
        runner.release_freed()
        pair = pl.concat_list(pl.col("neighbour").fill_null(""), pl.col("count").cast(pl.String))
        for side, name in ((LEFT, "left"), (RIGHT, "right")):
            own = neighbours.filter(pl.col("side") == side).group_by("word").agg(pair.explode().alias(name))
            table = table.join(own, on="word", how="left", maintain_order="left")
        return table


def fill(room: Room, table: pl.DataFrame) -> pl.DataFrame:
    """The passages `of_words` take all the room that is left."""
    in_full = _how_many_in_full(table, room)
    return room.fit(pl.concat([table[:in_full], _brief(table[in_full:])]), 1)


def _brief(table: pl.DataFrame) -> pl.DataFrame:
    return table.with_columns(pl.col("contexts").list.head(1), pl.when(False).then(pl.col("^(left|right)$")))


def _how_many_in_full(table: pl.DataFrame, room: Room, step: int = 1) -> int:
    """With a `step` it is an estimate, from one row in so many."""
    sample = table.gather_every(step)
    full, brief = row_sizes(sample), row_sizes(_brief(sample))
    fitting = np.searchsorted(np.cumsum(full - brief), room.left / step - brief.sum(), "right")
    return max(_LEAST_IN_FULL, step * int(fitting))
