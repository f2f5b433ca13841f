"""How results leave: checked before the work, and written after it."""

from pathlib import Path

import polars as pl

from chengci.charts.chart import Chart, check_chart_file
from chengci.charts.contrast import groups_chart, series_chart, trends_chart
from chengci.errors import ChengciError, spelled
from chengci.lexicon.lexicon import Lexicon
from chengci.options.output import DICTIONARY_FORMATS, ResultOptions, WordListOptions
from chengci.output import screen
from chengci.output.files import is_screen, whole_file
from chengci.output.formats import check_suffix, table_format
from chengci.output.tables import save_table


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


def check_table(output: Path | None, chart: Path | None = None) -> None:
    check_chart_file(chart)
    if output:
        table_format(output)


def deliver_table(table: pl.DataFrame, output: Path | None, shows_all: bool = False) -> None:
    """A terminal gets the best rows, aligned, unless it `shows_all`. A file or a pipe gets every row."""
    if is_screen(output):
        screen.show(table, shows_all)
    elif output:
        save_table(table, output)


def deliver_result(table: pl.DataFrame, options: ResultOptions, shows_all: bool = False) -> None:
    deliver_table(table, options.output, shows_all)
    if options.plot:
        plot(table, options.plot)


def check_word_list(options: WordListOptions) -> None:
    check_table(None if options.format else options.output, options.plot)
    if options.format and options.output:
        check_suffix(options.output, options.format)
    if options.format in ("xlsx", "parquet") and is_screen(options.output):
        raise ChengciError(f"{spelled('format', options.format)} is not text: name a file in {spelled('output')}")


def deliver_word_list(lexicon: Lexicon, options: WordListOptions, min_confidence: float | None) -> None:
    output, format = options.output, options.format
    if is_screen(output) and not format:
        screen.show(lexicon.table, shows_all=bool(lexicon.options["top"]))
    elif output and format in DICTIONARY_FORMATS:
        lexicon.export(str(format), output, min_confidence)
    elif output:
        with whole_file(output) as file:
            lexicon.write(file, format or table_format(output))
    if options.plot:
        lexicon.plot(options.plot)
