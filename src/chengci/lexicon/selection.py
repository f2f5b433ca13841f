"""Which rows of the pool are listed, and in what order.

The *pool* holds every word that a lexicon could list or that its segmenter needs.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl

from chengci.encode.units import keys, plain_spellings
from chengci.errors import ChengciError, spelled
from chengci.lexicon import novelty
from chengci.options.thresholds import ListOptions, TermFilterOptions
from chengci.read import fold_scripts, in_general_dictionary, read_words
from chengci.run.kernel import Array

COLUMNS = "word count cohesion freedom left_entropy right_entropy score uses confidence".split()
TERM_COLUMNS = "word type count score confidence parts uses cohesion freedom left_entropy right_entropy".split()
THRESHOLDS = ("min_count", "min_cohesion", "min_freedom", "min_confidence")
#: The pool's column that marks the words of each list.
MARKS = {"known": "in_known", "exclude": "excluded", "include": "included"}
#: The figures that dictionaries revise, and where a saved pool keeps the revision if it lacks rows that went into it.
REVISED = {"confidence": "revised_confidence", "score": "revised_score"}


@dataclass(frozen=True)
class Selection:
    #: The pool, with its confidence revised by the dictionaries.
    pool: pl.DataFrame
    #: Whether a row passes, by the option that would remove it.
    tests: dict[str, pl.Expr]
    options: TermFilterOptions

    def spelled(self, option: str) -> str:
        """One of `tests` as the caller would write it."""
        return spelled(option, getattr(self.options, option) if option in THRESHOLDS else None)

    @property
    def is_listed(self) -> pl.Expr:
        passes = pl.all_horizontal(True, *self.tests.values())
        is_in_text = pl.col("count").ne_missing(0) if "count" in self.pool.columns else pl.lit(True)
        return pl.when(is_included(self.pool)).then(is_in_text & self.tests.get("type", True)).otherwise(passes)

    @property
    def columns(self) -> list[str]:
        names = TERM_COLUMNS if "type" in self.pool.columns else COLUMNS
        return [name for name in names if name in self.pool.columns]

    def table(self, rows: Array) -> pl.DataFrame:
        return self.pool.select(self.columns)[rows]

    def removed(self) -> dict[str, int]:
        """How many rows each option removes, of those that the ones before it left."""
        counts, rows = {}, self.pool
        for option, passes in self.tests.items():
            before, rows = rows.height, rows.filter(passes)
            counts[option] = before - rows.height
        return counts


def score(is_judged: bool) -> pl.Expr:
    """Classic: count × cohesion × freedom. Otherwise the bits that the word saves, times its confidence."""
    if is_judged:
        # A post counts once. Lexicons saved as version 1 have only the uses.
        uses = pl.coalesce(pl.selectors.by_name("posts", "uses", require_all=False))
        return uses * pl.col("cohesion").clip(0.5) * pl.col("confidence")
    # Adding zero turns -0.0 into 0.0.
    return pl.col("count") * pl.col("cohesion") * pl.col("freedom") + 0.0


def listed_words(lists: Iterable[str | Path], script: str | None = None) -> pl.Series:
    """In the spelling of the lexicon, but for letter case."""
    return pl.Series("word", plain_spellings(fold_scripts(read_words(lists), script).to_list()), pl.String)


def mark_lists(pool: pl.DataFrame, lists: dict[str, pl.Series]) -> pl.DataFrame:
    marks = {MARKS[option]: keys(pool["word"]).is_in(keys(words).implode()) for option, words in lists.items()}
    return pool.with_columns(**marks)


def missing_from(pool: pl.DataFrame, words: pl.Series) -> pl.Series:
    return words.filter(~keys(words).is_in(keys(pool["word"]).implode()) & keys(words).is_first_distinct())


def with_unmeasured(pool: pl.DataFrame, words: pl.Series) -> pl.DataFrame:
    """Add the words that the pool lacks, with no figures."""
    missing = missing_from(pool, words)
    rows = missing.to_frame().with_columns(pl.lit(False).alias(name) for name in MARKS.values() if name in pool.columns)
    return pl.concat([pool, rows], how="diagonal")


def read_lists(options: ListOptions, script: str | None = None) -> dict[str, pl.Series]:
    return {option: listed_words(lists, script) for option in MARKS if (lists := getattr(options, option))}


def select(pool: pl.DataFrame, units: pl.DataFrame, options: TermFilterOptions) -> Selection:
    tests = {}
    for name in THRESHOLDS:
        if (least := getattr(options, name)) is not None:
            tests[name] = pl.col(_column(pool, name.removeprefix("min_"), name)) >= least
    if options.type:
        tests["type"] = pl.col(_column(pool, "type", "type")).is_in(options.type)
    if options.new or MARKS["known"] in pool.columns:
        general = in_general_dictionary(pool["word"]) if options.new else False
        pool = pool.with_columns(is_known=mark(pool, "known") | general)
        tests["new" if options.new else "known"] = ~pl.col("is_known")
        if REVISED["score"] in pool.columns:
            pool = pool.with_columns(pl.col(kept).alias(name) for name, kept in REVISED.items())
        elif not units.is_empty():
            pool = novelty.revised(pool, units, score(is_judged=True), has_general=options.new)
    if MARKS["include"] in pool.columns and not units.is_empty():  # The user has settled these.
        is_settled = mark(pool, "include")
        pool = pool.with_columns(confidence=pl.when(is_settled).then(1.0).otherwise("confidence"))
        pool = pool.with_columns(score=pl.when(is_settled).then(score(is_judged=True)).otherwise("score"))
    if MARKS["exclude"] in pool.columns:
        tests["exclude"] = ~mark(pool, "exclude")
    return Selection(pool, tests, options)


def rank(selection: Selection) -> Array:
    """The pool's listed rows, best first."""
    pool, options = selection.pool, selection.options
    rows = np.flatnonzero(pool.with_columns(is_listed=selection.is_listed)["is_listed"].fill_null(False).to_numpy())
    # A plain list of words has no score, and keeps its order.
    if options.sort != "score" or "score" in pool.columns:
        key = pool[_column(pool, options.sort, "sort")].cast(pl.Float64).fill_null(-np.inf).to_numpy()
        rows = _descending(rows, key, pool["word"])
    return rows[: options.top]


def _descending(rows: Array, key: Array, words: pl.Series) -> Array:
    """Only the rows that tie are sorted by word, which halves the time and memory of sorting by both."""
    rows = rows[np.argsort(-key[rows])]
    same_as_next = np.append(key[rows[1:]] == key[rows[:-1]], False)[: len(rows)]
    tied = np.flatnonzero(same_as_next | np.roll(same_as_next, 1))
    by_word = rows[tied][words.gather(rows[tied]).arg_sort().to_numpy()]
    rows[tied] = by_word[np.argsort(-key[by_word], kind="stable")]
    return rows


def _column(pool: pl.DataFrame, name: str, option: str) -> str:
    if name not in pool.columns:
        raise ChengciError(f"{spelled(option)} needs {name}, which this lexicon does not have")
    return name


def is_included(pool: pl.DataFrame) -> pl.Expr:
    return mark(pool, "include") & ~mark(pool, "exclude")


def mark(pool: pl.DataFrame, option: str) -> pl.Expr:
    return pl.col(MARKS[option]) if MARKS[option] in pool.columns else pl.lit(False)
