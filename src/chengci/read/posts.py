"""Turn chunks into lines with their labels: cleaned to learn from, or as they stand to quote."""

import logging
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import chain, groupby
from typing import Literal

import numpy as np
import polars as pl

from chengci.errors import ChengciError, spelled
from chengci.read.chunks import Chunk
from chengci.read.notes import Notes, Reason, count_chinese
from chengci.read.request import Request, group_column
from chengci.read.tables.cells import strings
from chengci.read.tables.dates import parse_times
from chengci.text.markdown import remove_markup, without_front_matter
from chengci.text.noise import remove_noise
from chengci.text.script import fold_scripts
from chengci.text.spacing import close_gaps, is_spaced
from chengci.text.wrapping import HIDDEN, hide_wrapping

#: A shorter post, such as 很好看, is what many people say and not a copy.
SHORTEST_COPY = 8
#: What sites write for an author whom they do not name.
_NOBODY = ["", "0", "-", "nan", "null", "None", "NULL", "匿名", "匿名用户", "未知", "账号已注销", "已注销"]
_TIME_GROUPS = {"hour": "%H", "weekday": "%u %a", "month": "%Y-%m", "year": "%Y"}
_MARKUP = Reason("Markdown's front matter, images and tags")
_text = pl.col("text")


@dataclass(frozen=True)
class Batch:
    text: str
    #: One row for each line: a `digest` (null if the line is never a copy), whether it `is_row` of a table, and the
    #: `time`, `author` and groups that were asked for. None when all is prose and nothing needs them.
    labels: pl.DataFrame | None


def prepare(chunks: list[Chunk], request: Request, notes: Notes) -> Batch:
    """The text to learn from, a line for each post."""
    chunks = [_as_read(chunk, request, notes) for chunk in chunks]
    options, last = request.options, chunks[-1].content
    has_labels = request.by or request.source or options.dedupe or any(each.is_table or each.date for each in chunks)
    labels = None
    if has_labels or options.clean or options.script or any(each.is_markdown for each in chunks):
        posts = pl.concat([_cleaned(run, request, notes) for run in _alike(chunks)])
        text, labels = str(posts["text"].str.join("\n").item()), posts.drop("text") if has_labels else None
    else:  # No step of cleaning applies, so the text need not go through polars.
        text = "\n".join(filter(None, chain.from_iterable(each.lines for each in chunks)))
    goes_on = not has_labels and not str(last)[-1].isspace()  # A very long line goes on in the next batch.
    return Batch(text + "\n" * bool(text and not goes_on), labels)


def quotations(chunks: list[Chunk], request: Request, notes: Notes) -> pl.DataFrame:
    """Each line or post as it stands: `source`, `line`, `text`, and the labels that were asked for.

    A post keeps its line breaks.
    """
    runs = [(run, _lines(run)) for run in _alike(chunks)]
    return pl.concat(rows.select("source", "line", "text", **_labels(rows, run, request, notes)) for run, rows in runs)


def on_one_line(texts: pl.Series, gap: str = " ") -> pl.Series:
    return texts.str.replace_all("[\r\n]", gap)


def _alike(chunks: list[Chunk]) -> Iterator[list[Chunk]]:
    """Runs of chunks that are treated the same way. Each call to polars has a fixed cost, which they share."""
    kinds = groupby(chunks, lambda chunk: (chunk.is_table, chunk.is_markdown, chunk.date_order, bool(chunk.date)))
    return (list(run) for _, run in kinds)


def _as_read(chunk: Chunk, request: Request, notes: Notes) -> Chunk:
    """A chunk without its hard wraps, its front matter, and a space after every character."""
    content, options = chunk.content, request.options
    if isinstance(content, str) and chunk.is_markdown and chunk.line == 1 and options.clean is not False:
        content = without_front_matter(content)
        notes.leave_out(count_chinese(chunk.texts) - count_chinese(content), _MARKUP)
        chunk = replace(chunk, content=content)
    if isinstance(content, str) and chunk.may_be_wrapped:
        joined = hide_wrapping(content, chunk.lines, options.unwrap, request.heading)
        if joined is not content:
            notes.chose(chunk.name, f"rejoined hard-wrapped lines ({spelled('unwrap', False)} keeps them)")
            content = joined.replace(HIDDEN, "")
    if options.clean is not False and is_spaced(content if isinstance(content, str) else _start_of(content["text"])):
        notes.chose(chunk.name, f"removed the space after each character ({spelled('clean', False)} keeps them)")
        if isinstance(content, str):
            content = close_gaps(content)
        else:
            content = content.with_columns(text=strings(list(map(close_gaps, content["text"]))))
    return chunk if content is chunk.content else replace(chunk, content=content)


def _start_of(texts: pl.Series) -> str:
    return "\n".join(texts.head(50).to_list())


def _lines(run: list[Chunk]) -> pl.DataFrame:
    """A row for each line or post, with its `source`, `line` and `text`, and a table's other columns as strings."""
    names = pl.Series("source", [chunk.name for chunk in run])
    if frames := [chunk.content for chunk in run if not isinstance(chunk.content, str)]:
        sources = names.gather(np.repeat(np.arange(len(run)), list(map(len, frames))))
        return pl.concat(frames, how="diagonal", rechunk=True).with_columns(sources)
    texts = strings([chunk.content for chunk in run]).str.strip_suffix("\n").str.split("\n")
    prose = pl.DataFrame({"source": names, "line": [chunk.line for chunk in run], "text": texts})
    if run[0].date:
        prose = prose.with_columns(time=pl.Series([chunk.date for chunk in run]))
    return prose.with_columns(line=pl.int_ranges("line", pl.col("line") + _text.list.len())).explode("line", "text")


def _cleaned(run: list[Chunk], request: Request, notes: Notes) -> pl.DataFrame:
    rows, is_table = _lines(run), run[0].is_table
    clean, dedupe = request.options.clean, request.options.dedupe
    texts = rows["text"]
    noise = Reason(f"@names, faces and other noise ({spelled('clean', False)} keeps them)")
    for is_wanted, remove, reason in (
        (run[0].is_markdown and clean is not False, remove_markup, _MARKUP),
        (is_table if clean is None else clean, remove_noise, noise),
    ):
        if is_wanted:
            before, texts = texts, remove(texts)
            is_changed = before.str.len_bytes() != texts.str.len_bytes()
            notes.leave_out(count_chinese(before.filter(is_changed)) - count_chinese(texts.filter(is_changed)), reason)
    if is_table:
        texts = on_one_line(texts, "\t")
    texts = fold_scripts(texts, request.options.script)
    posts = rows.with_columns(text=texts.str.strip_chars()).filter(_text != "")
    if is_table:
        notes.count(len(rows) - len(posts), "row", "had no text", level=logging.INFO)
    digest = pl.lit(None, pl.UInt64)
    if is_table if dedupe is None else dedupe:
        digest = pl.when(_text.str.len_chars() >= SHORTEST_COPY).then(_text.hash())
    return posts.select("text", digest=digest, is_row=is_table, **_labels(posts, run, request, notes))


def _labels(posts: pl.DataFrame, run: list[Chunk], request: Request, notes: Notes) -> dict[str, pl.Expr]:
    labels: dict[str, pl.Expr] = {}
    time = pl.lit(None, pl.Datetime("ms"))
    if "time" in posts.columns:
        time = pl.lit(_read_times(posts.select("source", "time"), run[0].date_order, request, notes))
    if request.time != "no":
        labels["time"] = time
    if request.author:
        author = pl.col("author").str.strip_chars() if "author" in posts.columns else pl.lit(None, pl.String)
        labels["author"] = pl.when(~author.is_in(_NOBODY)).then(author.hash())
    if request.source:
        labels["source"] = pl.col("source").cast(pl.Categorical)
    derived = {name: time.dt.strftime(format) for name, format in _TIME_GROUPS.items()} | {
        "file": pl.col("source"),
        "folder": ("./" + pl.col("source").str.replace_all("\\", "/", literal=True)).str.replace("[^/]*$", ""),
        "chapter": pl.lit(None, pl.String),  # Only the whole book shows which lines are its headings.
    }
    for position, group in enumerate(request.by):
        name = group_column(position)
        labels[name] = (pl.col(name) if name in posts.columns else derived[group]).cast(pl.Categorical)
    return labels


def _read_times(
    posts: pl.DataFrame, date_order: Literal["dmy", "mdy"] | None, request: Request, notes: Notes
) -> pl.Series:
    values = posts["time"]
    options = replace(request.times, date_order=request.times.date_order or date_order)
    try:
        times = parse_times(values, options, str(posts["source"].first()))
    except ChengciError as error:
        files = posts.with_columns(file=posts["source"].rle_id()).partition_by("file")
        if len(files) > 1:  # Find the file at fault.
            return pl.concat(_read_times(file, date_order, request, notes) for file in files)
        if request.needs_table:
            raise
        notes.count(len(values), "row", f"left out of the trends: {error}")
        return pl.repeat(None, len(values), dtype=pl.Datetime("ms"), eager=True)
    unread = values.filter(times.is_null()).fill_null("").str.strip_chars()
    written = unread.filter(unread != "")
    notes.count(len(unread) - len(written), "row", "left out of the periods for an empty time")
    notes.count(len(written), "row", "left out of the periods for a time that is no date", str(written.first()))
    return times
