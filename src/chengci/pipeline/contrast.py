"""The steps that `trends`, `groups` and `report` share."""

from collections.abc import Iterable
from functools import cache
from typing import Literal

import polars as pl

from chengci.contrast.counts import Counts, count_posts
from chengci.contrast.periods import Periods
from chengci.contrast.slices import Grouping
from chengci.encode.corpus import Corpus
from chengci.encode.units import word_length
from chengci.errors import spelled
from chengci.lexicon.lexicon import Lexicon
from chengci.lexicon.selection import listed_words
from chengci.options.contrast import ContrastOptions
from chengci.options.output import ResultOptions
from chengci.pipeline.job import Job
from chengci.pipeline.results import deliver_result
from chengci.progress import counted, log
from chengci.run.runner import Runner

#: A word that bursts in one slice may be rare overall, so the count chosen from the corpus size is capped.
MOST_MIN_COUNT = 10
_BURST_CONFIDENCE = 0.25


def read_labelled(
    job: Job, options: ContrastOptions, time: Literal["no", "if evident", "yes"]
) -> tuple[Corpus, list[Grouping]]:
    """The corpus with its times and groups."""
    groupings = [Grouping.parse(spec) for spec in options.by]
    if options.since or options.until or (time != "no" and options.time_column):
        time = "yes"
    return job.read(job.request(time, (grouping.column for grouping in groupings))), groupings


def for_trends(lexicon: Lexicon, job: Job) -> Lexicon:
    """A burst is itself evidence of a word, so by default less confidence is asked."""
    is_default = job.given is None and job.options.min_confidence is None and job.options.is_judged
    return lexicon.filter(min_confidence=_BURST_CONFIDENCE) if is_default else lexicon


def series_words(given: Iterable[str], is_judged: bool) -> list[str]:
    """The words whose series is asked for. One that no text could hold is refused before any reading."""
    words = listed_words(given).unique(maintain_order=True).to_list()
    for word in words:
        word_length(word, mixed=is_judged)
    return words


def count_slices(corpus: Corpus, runner: Runner, lexicon: Lexicon, slice_of_post: pl.Series) -> Counts:
    """Count the listed words."""
    is_listed = lexicon.vocabulary.words["word"].is_in(lexicon.table["word"].implode())
    return count_posts(corpus, runner, lexicon.vocabulary, is_listed.to_numpy(), slice_of_post)


def series(corpus: Corpus, runner: Runner, lexicon: Lexicon, periods: Periods, words: list[str]) -> pl.DataFrame:
    """A listed word counts where it is used, as it does among the hot words; any other wherever it occurs."""
    listed = cache(lambda: count_slices(corpus, runner, lexicon, periods.slice_of_post))
    parts = []
    for word in words:
        if word in lexicon:
            counts = listed()
        else:
            vocabulary = lexicon.vocabulary.insisting_on(word)
            is_word = (vocabulary.words["word"] == word).to_numpy()
            counts = count_posts(corpus, runner, vocabulary, is_word, periods.slice_of_post)
        parts.append(periods.series(counts, word))
        if not parts[-1]["count"].sum():
            log.warning("no post of these periods uses %s", word)
    return pl.concat(parts)


def deliver(table: pl.DataFrame, options: ResultOptions, fdr: float, shows_all: bool) -> pl.DataFrame:
    if table.is_empty():
        advice = f"{spelled('fdr', 1)} ranks them all the same"
        log.warning("no word stands out more than chance allows at %s; %s", spelled("fdr", fdr), advice)
    else:
        log.info("found %s", counted(table.height, "row"))
    deliver_result(table, options, shows_all)
    return table
