"""Every occurrence of a word, with the text on each side exactly as its source has it."""

from functools import partial

import numpy as np
import polars as pl

from chengci.contrast.aliases import read_aliases
from chengci.contrast.counts import cell_keys
from chengci.contrast.lines import Lines, Scan
from chengci.contrast.periods import is_within
from chengci.contrast.posts import Block, Posts
from chengci.contrast.ranking import EXAMPLE_MARGIN, around
from chengci.contrast.strings import Finder
from chengci.errors import ChengciError
from chengci.lexicon.job import Job
from chengci.measure.occurrences import lots
from chengci.options.contrast import AliasOptions
from chengci.options.dates import SpanOptions
from chengci.progress import counted, log
from chengci.read import Notes
from chengci.run.kernel import Array

_QUOTATION = dict.fromkeys(["left", "word", "right"], pl.String)
_MERGE_EVERY = 4


def concordance(job: Job, word: str, margin: int, top: int | None) -> pl.DataFrame:
    """The first `top` occurrences. It reads the text, and learns nothing."""
    if not isinstance(word, str):
        raise ChengciError(f"contexts takes the word first and the input second, not {word!r} first")
    finder = Finder.of([word], read_aliases(job.options.only(AliasOptions).aliases), job.plan.settings.script)
    span = job.options.only(SpanOptions)
    notes, request = Notes(), job.request("yes" if span.since or span.until else "if evident")
    search = partial(_search, finder=finder, name=finder.index[word], margin=margin)
    scan, occurrences, total = Scan(job, job.sources(notes), request, notes, is_repeated=False), [], 0
    for found, rows, _ in scan.map(search, "Searching"):
        found = found.filter(is_within(pl.col("time"), span)) if span.since or span.until else found
        occurrences.append((found.head(max(0, top - total)) if top else found).with_columns(pl.col("row") + rows))
        total += found.height
    notes.say()
    if total:
        log.info("found %s", counted(total, "occurrence"))
    else:
        log.warning("%s does not occur in the input", word)
    if not occurrences:
        return pl.DataFrame(schema={"source": pl.String, "line": pl.Int64, **_QUOTATION})
    table = scan.with_chapters(pl.concat(occurrences))
    columns = [pl.col("source", "line", *_QUOTATION)]
    if table["time"].count():
        has_clock = (table["time"].dt.truncate("1d") != table["time"]).any()
        columns.append(pl.col("time").dt.strftime("%Y-%m-%dT%H:%M:%S" if has_clock else "%Y-%m-%d"))
    return table.select(*columns, pl.col("^(chapter|title)$"))


def sample_quotations(
    posts: Posts, finder: Finder, wanted: pl.DataFrame, slice_of_post: Array, count: int
) -> pl.DataFrame:
    """For each `word` in each `slice` that is wanted: up to `count` occurrences, from posts all over the slice.

    The result has those two columns, and post, left, spelling and right.
    """
    wanted = wanted.with_columns(key=cell_keys(finder.indices(wanted["word"]), wanted["slice"].to_numpy()))
    keys = np.append(np.unique(wanted["key"].to_numpy()), 2**62)
    # By key, the lot that an occurrence must beat. It falls as blocks are merged, and spares most of the quoting.
    bars, is_by_name = np.ones(len(keys), np.float32), not slice_of_post.any()
    place_of_name = np.searchsorted(keys, cell_keys(np.arange(len(finder.names)), np.zeros(len(finder.names), int)))

    def sample(block: Block) -> pl.DataFrame:
        matches = finder.find(text := block.text())
        post = matches.line + block.rows.start
        own = cell_keys(matches.name, slice_of_post[post])
        places = place_of_name[matches.name] if is_by_name else np.searchsorted(keys, own)
        drawn = lots(0, np.arange(block.rows.start, block.rows.stop))[matches.line]
        found = pl.DataFrame({"key": own, "post": post, "lot": drawn, "start": matches.start, "stop": matches.stop})
        found = _luckiest(found.filter((keys[places] == own) & (drawn <= bars[places])), count)
        return found.drop("start", "stop").hstack(
            _quoted(text, found["start"].to_numpy(), found["stop"].to_numpy(), EXAMPLE_MARGIN)
        )

    parts: list[pl.DataFrame] = []
    for part in posts.runner.map_here(sample, posts.blocks, "Quoting"):
        if len(parts := [*parts, part]) > _MERGE_EVERY:
            parts = [_luckiest(pl.concat(parts), count)]
            full = parts[0].group_by("key").agg(pl.col("lot").max(), pl.len()).filter(len=count)
            bars[np.searchsorted(keys, full["key"].to_numpy())] = full["lot"].to_numpy()
    quotations = _luckiest(pl.concat(parts), count).rename({"word": "spelling"}).sort("post")
    return wanted.join(quotations, "key", maintain_order="left_right").drop("key", "lot")


def _luckiest(found: pl.DataFrame, count: int) -> pl.DataFrame:
    distinct = found.unique(["key", "post"], keep="first", maintain_order=True).sort("lot", "post", maintain_order=True)
    return distinct.filter(pl.int_range(pl.len()).over("key") < count)


def _search(lines: Lines, finder: Finder, name: int, margin: int) -> pl.DataFrame:
    matches = finder.find(lines.searched)
    starts, stops = matches.start[matches.name == name], matches.stop[matches.name == name]
    return lines.located(starts).hstack(_quoted(lines.text, starts, stops, margin))


def _quoted(text: str, starts: Array, stops: Array, margin: int) -> pl.DataFrame:
    """A word that a hard wrap cut in two is shown whole."""
    rows = [around(text, start, stop, margin) for start, stop in zip(starts.tolist(), stops.tolist(), strict=True)]
    return pl.DataFrame(rows, _QUOTATION, orient="row").with_columns(pl.col("word").str.replace_all(r"\s*\n\s*", ""))
