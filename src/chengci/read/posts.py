"""Turn chunks into text to learn from: one line for each post, with its noise removed and its labels read."""

import logging
from dataclasses import dataclass

import polars as pl

from chengci.errors import ChengciError
from chengci.read.chunks import Chunk
from chengci.read.notes import Notes
from chengci.read.tables.columns import FROM_NAME, Request
from chengci.read.tables.dates import parse_times
from chengci.read.tables.frames import group_column
from chengci.read.text.noise import remove_noise

#: A shorter post, such as 很好看, is what many people say and not a copy.
SHORTEST_COPY = 8
_text = pl.col("text")


@dataclass(frozen=True)
class Batch:
    text: str
    #: One row for each line: a `digest` (null if the line is never a copy), `is_post` (false for prose), the
    #: `time` and the groups. None when all is prose and nothing needs them.
    labels: pl.DataFrame | None


def prepare(chunks: list[Chunk], request: Request, notes: Notes) -> Batch:
    prose = [chunk.content for chunk in chunks if isinstance(chunk.content, str)]
    if len(prose) == len(chunks) and not (request.options["clean"] or request.options["dedupe"] or request.by):
        return Batch("".join(prose), None)
    posts = pl.concat([_posts(chunk, request, notes) for chunk in chunks])
    return Batch(posts["text"].str.join("\n").item() + "\n" if len(posts) else "", posts.drop("text"))


def on_one_line(texts: pl.Series) -> pl.Series:
    return texts.str.replace_all("\n", " ", literal=True).str.replace_all("\r", " ", literal=True)


def _posts(chunk: Chunk, request: Request, notes: Notes) -> pl.DataFrame:
    if is_table := not isinstance(chunk.content, str):
        posts = chunk.content
        assert not isinstance(posts, str)
        texts = on_one_line(posts["text"])
    else:
        posts = pl.DataFrame({"text": str(chunk.content).encode(errors="replace").decode().split("\n")})
        texts = posts["text"]
    clean, dedupe = request.options["clean"], request.options["dedupe"]
    if is_table if clean is None else clean:
        texts = remove_noise(texts)
    posts = posts.with_columns(text=texts.str.strip_chars())
    is_blank = posts["text"] == ""
    if is_table:
        notes.count(int(is_blank.sum()), "row", "had no text", level=logging.INFO)
    posts = posts.filter(~is_blank)

    can_be_copy = (_text.str.len_chars() >= SHORTEST_COPY) & (is_table if dedupe is None else dedupe)
    labels: dict[str, pl.Expr] = {"digest": pl.when(can_be_copy).then(_text.hash()), "is_post": pl.lit(is_table)}
    time = pl.lit(None, pl.Datetime("ms"))
    if "time" in posts.columns:
        time = pl.lit(_read_times(posts["time"], chunk, request, notes))
    if request.time != "no":
        labels["time"] = time
    derived = {FROM_NAME: pl.lit(chunk.name), "hour": time.dt.strftime("%H"), "weekday": time.dt.strftime("%u %a")}
    for position, group in enumerate(request.by):
        name = group_column(position)
        labels[name] = (pl.col(name) if name in posts.columns else derived[group]).cast(pl.Categorical)
    return posts.with_columns(**labels).select("text", *labels)


def _read_times(values: pl.Series, chunk: Chunk, request: Request, notes: Notes) -> pl.Series:
    options = request.times | {"date_order": request.times["date_order"] or chunk.date_order}
    try:
        times = parse_times(values, options, chunk.name)
    except ChengciError as error:
        if request.needs_table:
            raise
        notes.count(len(values), "row", f"left out of the trends: {error}")
        return pl.repeat(None, len(values), dtype=pl.Datetime("ms"), eager=True)
    unread = values.filter(times.is_null()).fill_null("").str.strip_chars()
    spelled = unread.filter(unread != "")
    notes.count(len(unread) - len(spelled), "row", "left out of the periods for an empty time")
    notes.count(len(spelled), "row", "left out of the periods for a time that is no date", str(spelled.first()))
    return times
