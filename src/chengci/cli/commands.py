"""The commands: each passes its flags to the function of the same name, and shows what comes back."""

import os
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import chengci
from chengci import options
from chengci.cli import terminal
from chengci.cli.flags import Command, flags_of

if TYPE_CHECKING:
    import polars as pl

_inputs = click.argument("inputs", nargs=-1, metavar="INPUT...", type=click.Path(path_type=Path, readable=False))


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(package_name="chengci")
def cli() -> None:
    """Build a Chinese lexicon from raw text, and put it to work.

    INPUT is any mix of files, folders and globs, or - for standard input: text, CSV, Excel, JSON, Parquet,
    docx, epub, html or pdf, compressed or not, in any usual encoding.

    \b
    Start with:
      chengci discover novel.txt --new
    """


@contextmanager
def _running(flags: dict[str, Any], shows_progress: bool = True) -> Iterator[None]:
    with terminal.reporting(flags.pop("quiet"), shows_progress):
        if flags.get("output") == "-":
            flags["output"] = None
        if flags.get("memory"):  # polars' allocator would keep freed pages, which is a little faster.
            os.environ.setdefault("_RJEM_MALLOC_CONF", "dirty_decay_ms:0,muzzy_decay_ms:0")
        terminal.announce_compiling()
        yield


def _or_standard_input(inputs: tuple[Path, ...]) -> list[Path]:
    if not inputs and sys.stdin.isatty():
        raise click.UsageError("name at least one input file or folder")
    return list(inputs) or [Path("-")]


def _show_rows(table: "pl.DataFrame", flags: dict[str, Any], shows_all: bool) -> None:
    from chengci.output.tables import write_table

    if flags["output"]:
        return
    if sys.stdout.isatty():
        terminal.show(table, shows_all)
    else:
        write_table(table, sys.stdout.buffer, "tsv")


@cli.command(cls=Command)
@_inputs
@flags_of(options.DiscoverOptions)
def discover(inputs: tuple[Path, ...], **flags: Any) -> None:
    """List the words of a corpus, best first.

    \b
      chengci discover novel.txt --new            only what a dictionary lacks
      chengci discover posts/ -o words.xlsx       every word, for a spreadsheet
      chengci discover a.csv -o lexicon.parquet   a saved lexicon, for segment and export
    """
    format = (flags["format"] or "").lower()
    if format in ("xlsx", "parquet") and not flags["output"] and sys.stdout.isatty():
        raise click.UsageError(f"--format {format} is not text: add -o FILE")
    with _running(flags):
        lexicon = chengci.discover(_or_standard_input(inputs), **flags)
    if flags["output"]:
        return
    if format in options.DICTIONARY_FORMATS:
        with terminal.reporting(quiet=True):
            sys.stdout.buffer.write(lexicon.export(format, min_confidence=flags["min_confidence"]).encode())
    elif format or not sys.stdout.isatty():
        lexicon.write(sys.stdout.buffer, format or "tsv")
    else:
        terminal.show(lexicon.table, shows_all=bool(flags["top"]))


@cli.command(cls=Command)
@click.argument("word")
@_inputs
@flags_of(options.LearnOptions)
def explain(word: str, inputs: tuple[Path, ...], **flags: Any) -> None:
    """Show why WORD is listed or not: its figures, neighbours, rivals and contexts.

    \b
      chengci explain 天大圣 xiyouji.txt
    """
    with _running(flags):
        explanation = chengci.explain(word, _or_standard_input(inputs), **flags)
    print(explanation)


@cli.command(cls=Command)
@_inputs
@flags_of(options.SegmentOptions)
def segment(inputs: tuple[Path, ...], **flags: Any) -> None:
    """Cut text into words: one line out for each line in, words joined by a space.

    \b
      chengci segment novel.txt                            learn from the text itself
      chengci segment new.txt --lexicon lexicon.parquet    use a saved lexicon
    """
    with _running(flags, shows_progress=bool(flags["output"]) or not sys.stdout.isatty()):
        from chengci.commands.segment import spaced_lines

        if flags["output"]:
            chengci.segment(_or_standard_input(inputs), **flags)
        else:
            checked = options.resolve(options.SegmentOptions, flags)
            with closing(spaced_lines(_or_standard_input(inputs), checked)) as blocks:
                sys.stdout.buffer.writelines(blocks)


@cli.command(cls=Command)
@click.argument("lexicon")
@flags_of(options.ExportOptions)
def export(lexicon: str, **flags: Any) -> None:
    """Turn any LEXICON file that chengci wrote, edited or not, into another tool's dictionary.

    \b
      chengci export words.xlsx --format jieba -o user.dict
    """
    with _running(flags, shows_progress=False):
        text = chengci.export(lexicon, **flags)
    if not flags["output"]:
        sys.stdout.buffer.write(text.encode())


@cli.command(cls=Command)
@_inputs
@flags_of(options.TrendsOptions)
def trends(inputs: tuple[Path, ...], **flags: Any) -> None:
    """Find the words that are hot in each period of timestamped posts.

    \b
      chengci trends posts.csv --every day --top 10
      chengci trends posts.csv --word 冰墩墩 --plot curve.png
    """
    with _running(flags):
        table = chengci.trends(_or_standard_input(inputs), **flags)
    _show_rows(table, flags, shows_all=bool(flags["top"] or flags["word"]))


@cli.command(cls=Command)
@_inputs
@flags_of(options.GroupsOptions)
def groups(inputs: tuple[Path, ...], **flags: Any) -> None:
    """Find the words that mark each group of posts.

    \b
      chengci groups reviews.csv --by city --top 10
      chengci groups posts.csv --by age:18,30,45 --by gender
      chengci groups a.txt b.txt --by file
    """
    with _running(flags):
        table = chengci.groups(_or_standard_input(inputs), **flags)
    _show_rows(table, flags, shows_all=bool(flags["top"]))


@cli.command(cls=Command)
@_inputs
@flags_of(options.ReportOptions)
def report(inputs: tuple[Path, ...], **flags: Any) -> None:
    """Write one offline page in which to see, check and choose the words.

    \b
      chengci report novel.txt -o report.html
      chengci report posts.csv --by city --lang en -o report.html
    """
    with _running(flags):
        page = chengci.report(_or_standard_input(inputs), **flags)
    print(f"chengci: wrote {page}", file=sys.stderr)
