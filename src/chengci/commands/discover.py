"""`discover` and `export`."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Unpack

import polars as pl

from chengci.charts.chart import check_chart_file
from chengci.commands.reading import open_corpus, output_files, refuse_overwriting
from chengci.errors import ChengciError
from chengci.lexicon.learning import Plan, learn
from chengci.lexicon.lexicon import Lexicon
from chengci.lexicon.saving import Contents
from chengci.options import (
    DICTIONARY_FORMATS,
    DiscoverOptions,
    ExportOptions,
    LexiconOptions,
    ThresholdOptions,
    declared,
    pick,
    resolve,
)
from chengci.output import tables
from chengci.output.files import whole_file
from chengci.read import Input
from chengci.run.runner import start


def discover(inputs: Input, /, **given: Unpack[DiscoverOptions]) -> Lexicon:
    """Find the words of a corpus.

    >>> discover("吃葡萄不吐葡萄皮不吃葡萄倒吐葡萄皮", method="classic", top=1).words
    ['葡萄']

    `inputs` is a `str` of text, a `Path` (a file, folder or glob), an iterable of either, or a polars or
    pandas frame. The options are those of `chengci discover --help`, with underscores.
    """
    options = resolve(DiscoverOptions, given)
    plan = Plan.of(options)
    output = options["output"] and Path(options["output"])
    format = options["format"] or (tables.format_of(output) if output else None)
    check_chart_file(options["plot"])
    with start(options) as runner:
        lexicon = learn(open_corpus(inputs, options, runner), runner, plan)
    if output and format in DICTIONARY_FORMATS:
        lexicon.export(format, output, options["min_confidence"])
    elif output and format:
        with whole_file(output) as file:
            lexicon.write(file, format)
    if options["plot"]:
        lexicon.plot(options["plot"])
    return lexicon


def as_lexicon(lexicon: Lexicon | pl.DataFrame | Path | str) -> Lexicon:
    if isinstance(lexicon, str | os.PathLike):
        return Lexicon.load(lexicon)
    if isinstance(lexicon, pl.DataFrame) and "word" in lexicon.columns:
        return Lexicon(Contents(lexicon.drop_nulls("word").unique("word", keep="first", maintain_order=True), {}))
    if not isinstance(lexicon, Lexicon):
        raise ChengciError(f"a lexicon must be a Lexicon, its table or a file, not {type(lexicon).__name__}")
    return lexicon


def given_lexicon(options: LexiconOptions) -> Lexicon | None:
    """The lexicon of `--lexicon`, under any thresholds and lists that were given with it."""
    if options["lexicon"] is None:
        return None
    if options["max_length"] is not None:
        raise ChengciError("--max-length shapes a new lexicon, so it cannot go with --lexicon")
    thresholds: Mapping[str, Any] = pick(ThresholdOptions, options)
    changes = {name: value for name, value in thresholds.items() if value != declared(ThresholdOptions)[name].default}
    lexicon = as_lexicon(options["lexicon"])
    return lexicon.filter(**changes) if changes else lexicon


def export(lexicon: Lexicon | pl.DataFrame | Path | str, /, **given: Unpack[ExportOptions]) -> str:
    """Turn a lexicon, or any file of one, into the dictionary of another tool.

    Returns the dictionary's text, which is also written to `output` if that is given.
    """
    options = resolve(ExportOptions, given)
    if isinstance(lexicon, str | os.PathLike):
        refuse_overwriting(lexicon, output_files(options))
    return as_lexicon(lexicon).export(**options)
