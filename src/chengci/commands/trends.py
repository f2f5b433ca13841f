"""`trends`: the words that are hot in each period."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from chengci.commands.command import command
from chengci.options.contrast import ContrastOptions
from chengci.options.declaration import Kind, Parsed, option
from chengci.options.kinds import Input, several
from chengci.options.lexicon import LexiconOptions
from chengci.options.output import ResultOptions
from chengci.options.periods import PeriodOptions

if TYPE_CHECKING:
    from polars import DataFrame


class TrendsOptions(LexiconOptions, ResultOptions, PeriodOptions):
    word: Parsed[str | Iterable[str], tuple[str, ...]] = option(
        Kind("WORD", "words", several, repeats=True), "Give this word's time series instead. May be repeated.", ()
    )


@command(TrendsOptions, "posts.csv --every day --top 10", "posts.csv --word 冰墩墩 --plot curve.png")
def trends(inputs: Input, options: TrendsOptions) -> "DataFrame":
    """Find the words that are hot in each period of timestamped posts.

    The columns are period, word, count, expected and score, then ratio, p_value, q_value, first (the word's
    first appearance) and example. With `word`, the result is the time series of those words instead.
    """
    from chengci.contrast.periods import Periods
    from chengci.pipeline import contrast
    from chengci.pipeline.job import start_job
    from chengci.pipeline.results import check_table

    check_table(options.output, options.plot)
    words = contrast.series_words(options.word, options.is_judged)
    with start_job(inputs, options) as job:
        corpus, groupings = contrast.read_labelled(job, options.only(ContrastOptions), "yes")
        periods = Periods.of(corpus, groupings, options.only(PeriodOptions))
        lexicon = contrast.for_trends(job.lexicon(corpus, contrast.MOST_MIN_COUNT), job)
        if words:
            table = contrast.series(corpus, job.runner, lexicon, periods, words)
        else:
            counts = contrast.count_slices(corpus, job.runner, lexicon, periods.slice_of_post)
            table = periods.hot_words(counts, corpus, options.top)
    return contrast.deliver(table, options.only(ResultOptions), options.fdr, shows_all=bool(options.top or words))
