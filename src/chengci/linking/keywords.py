"""The terms that say most about each post or file, with the corpus as the background."""

from dataclasses import dataclass
from functools import partial
from itertools import groupby

import numpy as np
import polars as pl

from chengci.contrast.lines import Lines, Scan
from chengci.contrast.strings import Finder
from chengci.lexicon.contents import Contents
from chengci.lexicon.pool import IS_EXCLUDED
from chengci.linking.links import Things
from chengci.read import general_entries
from chengci.run.kernel import Array
from chengci.run.runner import Runner
from chengci.run.store import Shared

#: The general dictionary stands for this many characters of background, so that a single document has one too.
_GENERAL_SIZE, _GENERAL_TOTAL = 1e6, 1e8
#: The powers of a score's factors. An author's keywords are doubtful terms nearly as often as sure ones.
_CONFIDENCE, _RARITY, _ALONE = 0.4, 2, 0.6
#: A plain word counts as a term of this confidence, and a factor for strings of 2, 3, 4, 5, 6 and more characters.
_WORD_CONFIDENCE, _BY_LENGTH = 0.02, (0.6, 0.9, 1.2, 1.1, 1.1, 0.8)
#: A mention at the very start or end, where a title stands, counts as this many more.
_AT_AN_END, _END = 0.7, 30
_SHORTLIST = 4


@dataclass(frozen=True)
class Keywords:
    finder: Finder
    #: By name: all of a score that does not depend on the document, and a number that the names of one thing share.
    weights: Array
    things: list[int]

    @classmethod
    def of(cls, contents: Contents, types: tuple[str, ...], things: Things) -> "Keywords":
        rows = contents.words.table.with_columns(
            type=pl.coalesce(pl.col("^type$"), pl.lit("word")), confidence=_WORD_CONFIDENCE
        )
        if contents.terms:
            is_wanted = (
                ~IS_EXCLUDED
                & ~pl.col("is_known")
                & (pl.col("confidence") >= _WORD_CONFIDENCE)
                & pl.col("uses").ne_missing(0)
            )
            rejected = contents.terms.rows.filter(IS_EXCLUDED)["word"].implode()
            rows = pl.concat(
                [contents.terms.rows.filter(is_wanted), rows.filter(~pl.col("word").is_in(rejected))],
                how="diagonal_relaxed",
            )
        rows = rows.filter(pl.col("word").str.len_chars() > 1).unique("word", keep="first", maintain_order=True)
        rows = rows.filter(pl.col("type").is_in(types)) if types else rows
        count = pl.coalesce(pl.col("^count$"), 1).clip(1)
        general = general_entries(rows["word"])["frequency"].fill_null(0) * _GENERAL_SIZE / _GENERAL_TOTAL
        rarity = ((contents.main.origin.units + _GENERAL_SIZE) / (count + pl.lit(general) + 1)).log().clip(0.1)
        by_length = pl.lit(pl.Series(_BY_LENGTH)).gather(
            (pl.col("word").str.len_chars() - 2).clip(0, len(_BY_LENGTH) - 1)
        )
        alone = pl.coalesce(pl.col("^uses$"), count).clip(1) / count
        weight = pl.col("confidence") ** _CONFIDENCE * rarity**_RARITY * alone**_ALONE * by_length
        finder = Finder.of(rows["word"], {}, contents.main.options.get("script"))
        weights = np.zeros(len(finder.names))
        np.maximum.at(weights, finder.indices(rows["word"]), rows.with_columns(weight=weight)["weight"].to_numpy())
        numbers: dict[str, int] = {}
        return cls(finder, weights, [numbers.setdefault(things.names(name)[0], len(numbers)) for name in finder.names])

    def best(self, mentions: pl.DataFrame, top: int) -> dict[int, str]:
        """From `document`, `name`, `count` and `bonus` to each document's keywords."""
        score = (
            (pl.col("count") + pl.col("bonus")).log1p()
            * pl.col("count").sqrt()
            * self.weights[mentions["name"].to_numpy()]
        )
        ranked = mentions.with_columns(score=score).sort("document", "score", "name", descending=[False, True, False])
        ranked = ranked.filter(pl.int_range(pl.len()).over("document") < _SHORTLIST * top)
        rows = groupby(ranked["document", "name", "count"].iter_rows(), lambda row: row[0])
        return {document: "、".join(self._chosen([row[1:] for row in own], top)) for document, own in rows}

    def _chosen(self, ranked: list[tuple[int, int]], top: int) -> list[str]:
        """No two are one thing, and none has all its mentions inside another."""
        chosen: dict[str, int] = {}
        things = set()
        for name, count in ranked:
            word = self.finder.names[name]
            if self.things[name] not in things and not any(
                (word in other and count <= own) or (other in word and own <= count) for other, own in chosen.items()
            ):
                chosen[word] = count
                things.add(self.things[name])
                if len(chosen) == top:
                    break
        return list(chosen)


def find_keywords(scan: Scan, runner: Runner, candidates: Keywords, top: int) -> pl.DataFrame:
    """source, line and keywords. A file of prose may span batches, so its mentions are added up at the end."""
    parts, of_files = [], []
    for (documents, mentions), _, _ in scan.map(
        partial(_of_batch, shared=runner.share(candidates), top=top), "Finding keywords"
    ):
        parts.append(documents)
        of_files.append(mentions)
    if not parts:
        return pl.DataFrame(schema={"source": pl.String, "line": pl.Int64, "keywords": pl.String})
    table = (
        pl.concat(parts)
        .filter(~pl.col("is_prose") | pl.struct("source", "is_prose").is_first_distinct())
        .with_row_index("document")
    )
    mentions = (
        pl.concat(of_files)
        .join(table.filter("is_prose"), "source")
        .group_by("document", "name")
        .agg(pl.col("count").sum(), pl.col("bonus").max())
    )
    of_file = pl.col("document").replace_strict(candidates.best(mentions, top), default="", return_dtype=pl.String)
    return table.select("source", "line", keywords=pl.when("is_prose").then(of_file).otherwise("keywords"))


def _of_batch(lines: Lines, shared: Shared[Keywords], top: int) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The documents that begin here, with the keywords of those that are posts, and the mentions in the others."""
    candidates, rows = shared.get(), lines.rows
    matches = candidates.finder.find(lines.searched, as_tokens=True)
    is_first = ~pl.col("is_prose") | (pl.col("source") != pl.col("source").shift()).fill_null(True)
    rows = rows.with_columns(document=is_first.cum_sum().cast(pl.Int64), is_first=is_first)
    rows = rows.with_columns(
        start=pl.col("stop").shift(fill_value=0).min().over("document"), stop=pl.col("stop").max().over("document")
    )
    found = rows.select("document", "is_prose", "start", "stop")[lines.rows_at(matches.start)]
    is_at_an_end = (matches.start < found["start"].to_numpy() + _END) | (matches.stop > found["stop"].to_numpy() - _END)
    found = found.with_columns(name=matches.name, bonus=_AT_AN_END * is_at_an_end)
    mentions = found.group_by("document", "is_prose", "name").agg(pl.len().alias("count"), pl.col("bonus").max())
    keywords = pl.col("document").replace_strict(
        candidates.best(mentions.filter(~pl.col("is_prose")), top), default="", return_dtype=pl.String
    )
    documents = rows.filter("is_first").select("document", "source", "line", "is_prose", keywords=keywords)
    in_files = mentions.filter("is_prose").join(documents, "document").select("source", "name", "count", "bonus")
    return documents.drop("document"), in_files
