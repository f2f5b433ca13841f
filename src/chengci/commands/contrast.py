"""`trends`, `groups` and their charts."""

from functools import cache
from pathlib import Path
from typing import Literal, Unpack

import polars as pl

from chengci.charts.chart import Chart, check_chart_file
from chengci.charts.contrast import groups_chart, series_chart, trends_chart
from chengci.commands.discover import given_lexicon
from chengci.commands.reading import open_corpus, request_for
from chengci.contrast.counts import Counts, count_posts
from chengci.contrast.groups import Groups
from chengci.contrast.periods import Periods
from chengci.contrast.slices import Grouping
from chengci.encode.corpus import Corpus
from chengci.encode.units import word_length
from chengci.errors import ChengciError
from chengci.lexicon.learning import Plan, learn
from chengci.lexicon.lexicon import Lexicon
from chengci.lexicon.selection import listed_words
from chengci.options import ContrastOptions, GroupsOptions, ResultOptions, TrendsOptions, resolve
from chengci.output import tables
from chengci.progress import counted, log
from chengci.read import Input
from chengci.run.runner import Runner, start

#: A word that bursts in one slice may be rare overall, so the count chosen from the corpus size is capped.
_MOST_MIN_COUNT = 10
_BURST_CONFIDENCE = 0.25


def trends(inputs: Input, /, **given: Unpack[TrendsOptions]) -> pl.DataFrame:
    """The words that are hot in each period, or with `word` the time series of some words.

    The columns are period, word, count, expected and score, then ratio, p_value, q_value, first (the word's
    first appearance) and example. The options are those of `chengci trends --help`.
    """
    options = resolve(TrendsOptions, given)
    _check_outputs(options)
    words = listed_words(options["word"]).unique(maintain_order=True).to_list()
    for word in words:
        word_length(word, mixed=options["method"] == "auto")
    with start(options) as runner:
        corpus, groupings, source = read_labelled(inputs, options, runner, "yes")
        periods = Periods.of(corpus, groupings, options)
        lexicon = for_trends(lexicon_for(source, corpus, runner), options)
        if words:
            table = _series(corpus, runner, lexicon, periods, words)
        else:
            table = periods.hot_words(
                count_slices(corpus, runner, lexicon, periods.slice_of_post), corpus, options["top"]
            )
    return _deliver(table, options, options["fdr"])


def groups(inputs: Input, /, **given: Unpack[GroupsOptions]) -> pl.DataFrame:
    """The words that mark each group of `by` against the rest, or with `compare` two groups against each other.

    The columns are group, word, count, expected and score, then ratio, p_value, q_value and example. The
    options are those of `chengci groups --help`.
    """
    options = resolve(GroupsOptions, given)
    if not options["by"]:
        raise ChengciError("groups needs --by: a column, or hour, weekday or file")
    _check_outputs(options)
    with start(options) as runner:
        corpus, groupings, source = read_labelled(inputs, options, runner, "no")
        slices = Groups.of(corpus, groupings, options, options["compare"])
        counts = count_slices(corpus, runner, lexicon_for(source, corpus, runner), slices.slice_of_post)
        table = slices.marked_words(counts, corpus, options["fdr"], options["top"])
    return _deliver(table, options, options["fdr"])


def plot(result: Lexicon | pl.DataFrame, output: Path | str | None = None) -> Chart:
    """The chart of what `discover`, `trends` or `groups` returned. It shows in a notebook, or is saved."""
    if isinstance(result, Lexicon):
        return result.plot(output)
    if not {"word", "count", "score"} <= set(result.columns) or not {"period", "group"} & set(result.columns):
        raise ChengciError("plot takes a Lexicon, or the table that trends or groups returned")
    draw = (
        groups_chart if "period" not in result.columns else series_chart if "posts" in result.columns else trends_chart
    )
    return draw(result).saved_to(output)


def read_labelled(
    inputs: Input, options: ContrastOptions, runner: Runner, time: Literal["no", "if evident", "yes"]
) -> tuple[Corpus, list[Grouping], Lexicon | Plan]:
    """The corpus with its times and groups, and the given lexicon or the plan to learn one."""
    groupings = [Grouping.parse(spec) for spec in options["by"]]  # type: ignore[union-attr]
    lexicon = given_lexicon(options)
    source = Plan.of({**options, "top": None}) if lexicon is None else lexicon
    if options["since"] or options["until"] or (time != "no" and options["time_column"]):
        time = "yes"
    request = request_for(options, time, (grouping.column for grouping in groupings))
    return open_corpus(inputs, options, runner, request), groupings, source


def lexicon_for(source: Lexicon | Plan, corpus: Corpus, runner: Runner) -> Lexicon:
    return learn(corpus, runner, source, _MOST_MIN_COUNT) if isinstance(source, Plan) else source


def for_trends(lexicon: Lexicon, options: ContrastOptions) -> Lexicon:
    """A burst is itself evidence of a word, so by default less confidence is asked."""
    is_default = options["lexicon"] is None and options["min_confidence"] is None and options["method"] == "auto"
    return lexicon.filter(min_confidence=_BURST_CONFIDENCE) if is_default else lexicon


def count_slices(corpus: Corpus, runner: Runner, lexicon: Lexicon, slice_of_post: pl.Series) -> Counts:
    """Count the listed words."""
    is_listed = lexicon.vocabulary.words["word"].is_in(lexicon.table["word"].implode())
    return count_posts(corpus, runner, lexicon.vocabulary, is_listed.to_numpy(), slice_of_post)


def _series(corpus: Corpus, runner: Runner, lexicon: Lexicon, periods: Periods, words: list[str]) -> pl.DataFrame:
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


def _check_outputs(options: ResultOptions) -> None:
    check_chart_file(options["plot"])
    if options["output"]:
        tables.format_of(Path(options["output"]))


def _deliver(table: pl.DataFrame, options: ResultOptions, fdr: float) -> pl.DataFrame:
    if table.is_empty():
        log.warning("no word stands out more than chance allows at --fdr %g; --fdr 1 ranks them all the same", fdr)
    else:
        log.info("found %s", counted(table.height, "row"))
    if options["output"]:
        tables.save_table(table, Path(options["output"]))
    if options["plot"]:
        plot(table, options["plot"])
    return table
