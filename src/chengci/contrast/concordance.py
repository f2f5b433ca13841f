"""Every occurrence of a word, with the text on each side exactly as its source has it."""

from functools import partial

import numpy as np
import polars as pl

from chengci.contrast.aliases import read_aliases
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
from chengci.run.kernel import Array, kernel

_QUOTATION = dict.fromkeys(["left", "word", "right"], pl.String)
_KEPT, _NO_LOT = ["lot", "post", "start", "stop"], 2**40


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
    wanted = wanted.with_columns(pl.col("slice").cast(pl.Int64), name=finder.indices(wanted["word"]))
    cells = wanted.select("name", "slice").unique().sort("name", "slice")
    firsts = np.searchsorted(cells["name"].to_numpy(), np.arange(len(finder.names) + 1))
    tables = firsts, cells["slice"].to_numpy(writable=True), slice_of_post.astype(np.int64)
    lot_of_post = (lots(0, np.arange(len(slice_of_post))) * _NO_LOT / 2).astype(np.int64)
    bars, kept = np.full(len(cells), _NO_LOT), np.full((len(cells), count, 4), _NO_LOT)
    found = posts.runner.map_here(lambda block: finder.find(block.text()), posts.blocks, "Searching")
    for block, matches in zip(posts.blocks, found, strict=True):
        _keep_luckiest(*matches._replace(line=matches.line + block.rows.start), *tables, lot_of_post, bars, kept)
    chosen = cells[np.arange(len(cells)).repeat(count)].hstack(pl.DataFrame(kept.reshape(-1, 4), _KEPT, orient="row"))
    chosen = chosen.filter(pl.col("lot") < _NO_LOT).sort("post", maintain_order=True)

    def quote(block: Block) -> pl.DataFrame:
        own = chosen[slice(*np.searchsorted(chosen["post"], [block.rows.start, block.rows.stop]))]
        text = block.text() if own.height else ""
        return own.hstack(_quoted(text, own["start"].to_numpy(), own["stop"].to_numpy(), EXAMPLE_MARGIN))

    quotations = pl.concat(posts.runner.map_here(quote, posts.blocks, "Quoting")).rename({"word": "spelling"})
    return wanted.join(quotations, ["name", "slice"], maintain_order="left_right").drop("name", "lot", "start", "stop")


@kernel
def _keep_luckiest(
    names: Array,
    posts: Array,
    starts: Array,
    stops: Array,
    firsts: Array,
    slices: Array,
    slice_of_post: Array,
    lot_of_post: Array,
    bars: Array,
    kept: Array,
) -> None:
    """A cell keeps its first occurrence in the posts of the lowest lots. A name's cells start at its `firsts`."""
    for at in range(len(names)):
        post, cell, last = np.int64(posts[at]), firsts[names[at]], firsts[names[at] + 1] - 1
        while cell < last:
            middle = (cell + last) // 2
            cell, last = (middle + 1, last) if slices[middle] < slice_of_post[post] else (cell, middle)
        if cell > last or lot_of_post[post] >= bars[cell] or slices[cell] != slice_of_post[post]:
            continue
        worst, is_new = 0, True
        for rank in range(kept.shape[1]):
            worst = rank if kept[cell, rank, 0] > kept[cell, worst, 0] else worst
            is_new &= kept[cell, rank, 1] != post
        bars[cell] = kept[cell, worst, 0]
        if is_new and lot_of_post[post] < bars[cell]:
            for column, value in enumerate((lot_of_post[post], post, np.int64(starts[at]), np.int64(stops[at]))):
                kept[cell, worst, column] = value


def _search(lines: Lines, finder: Finder, name: int, margin: int) -> pl.DataFrame:
    matches = finder.find(lines.searched)
    starts, stops = matches.start[matches.name == name], matches.stop[matches.name == name]
    return lines.located(starts).hstack(_quoted(lines.text, starts, stops, margin))


def _quoted(text: str, starts: Array, stops: Array, margin: int) -> pl.DataFrame:
    """A word that a hard wrap cut in two is shown whole."""
    return around(text, starts, stops, margin).with_columns(pl.col("word").str.replace_all(r"\s*\n\s*", ""))
