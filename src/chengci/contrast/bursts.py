"""Read a sample of each hot word's posts, to learn which words go together."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import pairwise

import numpy as np
import polars as pl

from chengci.contrast.company import Contexts, background_rates, features_around
from chengci.contrast.counts import Cells, Counts, cell_keys
from chengci.contrast.posts import Posts
from chengci.contrast.stories import Bursts
from chengci.contrast.strings import Finder
from chengci.progress import report_progress
from chengci.read import in_general_dictionary
from chengci.run.kernel import Array

#: Of a word's posts: so many from its period, and so many of the nearest before it and after it.
_POSTS_NOW, _POSTS_AROUND = 48, 16
#: The weaker words of a busy period get smaller samples.
_MAIN_WORDS = 30
_WORDS_AT_ONCE = 1000
_BACKGROUND_BYTES = 2**21


@dataclass(frozen=True)
class Sample:
    slice: int
    bursts: Bursts
    #: For each of its words.
    scores: Array
    contexts: Contexts
    #: For each word, the contexts from the period: a row of the post's number and the context's span.
    posts: list[Array]

    def typical_post(self, words: Sequence[int]) -> int:
        """Of the first word's posts, the one that is most like the posts of all these words."""
        rows = np.concatenate([self.posts[word] for word in words])
        return int(rows[self.contexts.most_typical(rows[:, 1:].copy(), len(self.posts[words[0]])), 0])


def sample_bursts(hot: pl.DataFrame, counts: Counts, posts: Posts, finder: Finder) -> Iterator[Sample]:
    """A sample for each slice of `hot`, which has `slice`, `word`, `row`, `score` and `is_person`."""
    hot = hot.with_columns(is_general=in_general_dictionary(hot["word"]))
    chosen = pl.concat(counts.map(partial(_choose_posts, hot=hot, counts=counts)))
    hot = hot.join(chosen, ["row", "slice"], maintain_order="left").with_row_index("cell")
    is_minor, now, near = pl.int_range(pl.len()).over("slice") >= _MAIN_WORDS, pl.col("now"), pl.col("around")
    hot = hot.with_columns(
        pl.when(is_minor & (now.list.len() > _POSTS_AROUND)).then(now.list.gather_every(3)).otherwise(now),
        pl.when(is_minor).then(near.list.gather_every(4)).otherwise(near),
        heat=pl.col("count").sum().over("row"),
    )
    step = 1 + sum(block.stored.load().nbytes for block in posts.blocks) // _BACKGROUND_BYTES
    rates = background_rates("".join(text for _, text in posts.excerpts(np.arange(0, posts.labels.height, step))))
    for batch in hot.with_columns(batch=pl.col("cell").min().over("slice") // _WORDS_AT_ONCE).partition_by("batch"):
        report_progress("Joining words", batch["cell"][0] / hot.height)
        words = batch.with_columns(cell=pl.int_range(pl.len()))
        contexts, features, meetings = _read(words, posts, finder)
        yield from _samples(words, contexts, Contexts.of(features, rates), meetings, counts)


def _choose_posts(cells: Cells, hot: pl.DataFrame, counts: Counts) -> pl.DataFrame:
    """For each hot cell: its `count`, its word's `total`, and the numbers of its posts `now` and `around`."""
    _, chosen, _ = np.intersect1d(
        cells.keys, cell_keys(hot["row"].to_numpy(), hot["slice"].to_numpy()), return_indices=True
    )
    slicing = counts.uses.slicing
    # One post for each voice, so that a busy account does not decide what a word goes with.
    voices = np.concatenate([[0], np.cumsum(cells.count)])
    cell_of_use = np.repeat(np.arange(len(cells.word)), np.diff(cells.starts))
    is_new = np.diff(cell_keys(cell_of_use, slicing.voice[cells.places]), prepend=-1) != 0
    posts = slicing.post[cells.places[is_new]]
    firsts, lasts = (voices[np.searchsorted(cells.word, cells.word[chosen], side)] for side in ("left", "right"))
    now, near = [], []
    for first, start, stop, last in zip(firsts, voices[chosen], voices[chosen + 1], lasts, strict=True):
        now.append(posts[start : stop : -((start - stop) // _POSTS_NOW)].tolist())
        near.append(
            [
                *posts[max(first, start - _POSTS_AROUND) : start].tolist(),
                *posts[stop : min(last, stop + _POSTS_AROUND)].tolist(),
            ]
        )
    return cells.located(chosen).select(
        "row",
        "slice",
        count=cells.count[chosen],
        total=lasts - firsts,
        now=pl.Series(now, dtype=pl.List(pl.UInt32)),
        around=pl.Series(near, dtype=pl.List(pl.UInt32)),
    )


def _read(words: pl.DataFrame, posts: Posts, finder: Finder) -> tuple[pl.DataFrame, Array, pl.DataFrame]:
    """Each cell's contexts, their features, and how many of its posts have each other word of its slice."""
    sampled = pl.concat(
        words.select("slice", "cell", "row", post=name, is_now=name == "now").explode("post").drop_nulls()
        for name in ("now", "around")
    )
    spans, features = [], []
    for numbers, text in posts.excerpts(sampled["post"].unique().sort().to_numpy()):
        matches = finder.find(text)
        _, firsts = np.unique(cell_keys(matches.line, matches.name), return_index=True)
        post, row = numbers[matches.line[firsts]], matches.name[firsts]
        # Only a word that its post was sampled for needs a context.
        here = sampled.filter(pl.col("post").is_between(numbers[0], numbers[-1]))
        is_own = np.isin(cell_keys(post, row), cell_keys(here["post"].to_numpy(), here["row"].to_numpy()))
        sizes = np.zeros(len(firsts), np.int64)
        found, sizes[is_own] = features_around(text, matches.start[firsts[is_own]], matches.stop[firsts[is_own]])
        spans.append(pl.DataFrame({"post": post, "row": row, "size": sizes}))
        features.append(found)
    present = pl.concat(spans).with_columns(stop=pl.col("size").cum_sum())
    contexts = sampled.join(present, ["post", "row"]).with_columns(start=pl.col("stop") - pl.col("size"))
    others = words.select("slice", "row", other="cell")
    pairs = sampled.drop("row").join(present.select("post", "row"), "post").join(others, ["slice", "row"])
    meetings = pairs.group_by("cell", "other").agg(now=pl.col("is_now").sum(), ever=pl.len())
    return contexts.sort("cell", ~pl.col("is_now"), "post"), np.concatenate(features), meetings.sort("cell")


def _samples(
    words: pl.DataFrame, located: pl.DataFrame, contexts: Contexts, meetings: pl.DataFrame, counts: Counts
) -> Iterator[Sample]:
    names, slices = words["word"].to_list(), words["slice"].to_numpy()
    figures = "count", "total", "heat", "score", "is_general", "is_person"
    count, total, heat, scores, is_general, is_person = (words[name].to_numpy() for name in figures)
    rows = located.select("post", "start", "stop").cast(pl.Int64).to_numpy(order="c")
    met = meetings.cast(pl.Int64).to_numpy()
    first_row, first_met = (np.searchsorted(each["cell"], np.arange(len(names) + 1)) for each in (located, meetings))
    # A story may fill its period, so chance explains half at most.
    chance, overall = np.minimum(count / counts.posts[slices], 0.5), total / counts.posts.sum()
    for start, stop in pairwise([*np.flatnonzero(np.diff(slices, prepend=-1)).tolist(), len(names)]):
        own, pairs = slice(start, stop), met[first_met[start] : first_met[stop]]
        now, ever = tallies = np.zeros((2, stop - start, stop - start))
        tallies[:, pairs[:, 0] - start, pairs[:, 1] - start] = pairs[:, 2:].T
        bursts = Bursts(
            names[own],
            count[own],
            ever.diagonal(),
            is_general[own],
            is_person[own],
            burstiness=heat[own] / total[own],
            # One more post makes a share of a few posts less sure.
            together=(now / (now.diagonal()[:, None] + 1) - chance[own]) / (1 - chance[own]),
            ever_together=ever / ever.diagonal()[:, None] - overall[own],
            alike=contexts.similarities(
                rows[first_row[start] : first_row[stop], 1:].copy(), first_row[start : stop + 1] - first_row[start]
            ),
        )
        posts = [rows[first : first + int(size)] for first, size in zip(first_row[own], now.diagonal(), strict=True)]
        yield Sample(int(slices[start]), bursts, scores[own], contexts, posts)
