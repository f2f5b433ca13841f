"""Read a sample of each hot word's posts, to learn which words go together."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np
import polars as pl

from chengci.contrast.company import MARGIN, Background
from chengci.contrast.counts import Cells, Counts, cell_keys
from chengci.contrast.posts import Posts
from chengci.contrast.ranking import around
from chengci.contrast.stories import Bursts
from chengci.contrast.strings import Finder
from chengci.progress import report_progress
from chengci.read import in_general_dictionary

#: Of a word's posts: so many from its period, and so many of the nearest before it and after it.
_POSTS_NOW, _POSTS_AROUND = 48, 16
_WORDS_AT_ONCE = 1000
_BACKGROUND_BYTES = 2**21
#: A word of the general dictionary is less likely to name a story.
_RARITY_IF_GENERAL = 0.5


@dataclass(frozen=True)
class Sample:
    slice: int
    bursts: Bursts
    #: For each of its words.
    scores: list[float]
    rarity: list[float]
    #: The text around the word, by the number of each sampled post of the period.
    contexts: list[dict[int, str]]


def sample_bursts(hot: pl.DataFrame, counts: Counts, posts: Posts, finder: Finder) -> Iterator[Sample]:
    """A sample for each slice of `hot`, which has `slice`, `word`, `row` and `score`, in order of slice."""
    hot = hot.with_columns(rarity=pl.when(in_general_dictionary(hot["word"])).then(_RARITY_IF_GENERAL).otherwise(1.0))
    chosen = pl.concat(counts.map(partial(_choose_posts, hot=hot, counts=counts)))
    hot = hot.join(chosen, ["row", "slice"], maintain_order="left")
    hot = hot.with_columns(at=pl.int_range(pl.len()).over("slice"), cell=pl.int_range(pl.len()))
    background = _background(posts)
    for batch in hot.with_columns(batch=pl.col("cell").min().over("slice") // _WORDS_AT_ONCE).partition_by("batch"):
        report_progress("Joining words", batch["cell"][0] / hot.height)
        contexts, meetings = _read(batch, posts, finder)
        contexts_of, meetings_of = (each.partition_by("slice", as_dict=True) for each in (contexts, meetings))
        for key, words in batch.partition_by("slice", as_dict=True).items():
            yield _sample(words, contexts_of[key], meetings_of[key], background, counts)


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


def _background(posts: Posts) -> Background:
    step = 1 + sum(block.stored.load().nbytes for block in posts.blocks) // _BACKGROUND_BYTES
    return Background.of("".join(text for _, text in posts.excerpts(np.arange(0, posts.labels.height, step))))


def _read(words: pl.DataFrame, posts: Posts, finder: Finder) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The context in each sampled post, and how many of each word's posts have each other word of its slice."""
    sampled = pl.concat(
        words.select("slice", "at", "row", post=name, is_now=name == "now").explode("post").drop_nulls()
        for name in ("now", "around")
    )
    contexts, found = [], []
    for numbers, text in posts.excerpts(sampled["post"].unique().sort().to_numpy()):
        matches = finder.find(text)
        spans = pl.DataFrame(
            {"post": numbers[matches.line], "row": matches.name, "start": matches.start, "stop": matches.stop}
        )
        spans = spans.unique(["post", "row"], keep="first", maintain_order=True)
        own = spans.join(sampled, ["post", "row"], maintain_order="left_right")
        texts = ["".join(around(text, start, stop, MARGIN)) for start, stop in own.select("start", "stop").rows()]
        contexts.append(own.select("slice", "at", "post", "is_now", text=pl.Series(texts, dtype=pl.String)))
        found.append(spans.select("post", "row"))
    others = words.select("slice", "row", other="at")
    meetings = sampled.drop("row").join(pl.concat(found), "post").join(others, ["slice", "row"])
    return pl.concat(contexts), meetings.group_by("slice", "at", "other").agg(now=pl.col("is_now").sum(), ever=pl.len())


def _sample(
    words: pl.DataFrame, contexts: pl.DataFrame, meetings: pl.DataFrame, background: Background, counts: Counts
) -> Sample:
    slice, count, total = words["slice"][0], words["count"].to_numpy(), words["total"].to_numpy()
    now, ever = np.zeros((2, words.height, words.height))
    pairs = meetings["at"].to_numpy(), meetings["other"].to_numpy()
    now[pairs], ever[pairs] = meetings["now"].to_numpy(), meetings["ever"].to_numpy()
    # A story may fill its period, so chance explains half at most. One more post makes a few posts less sure.
    chance = np.minimum(count / counts.posts[slice], 0.5)
    bursts = Bursts(
        words["word"].to_list(),
        count,
        specificity=count / total * words["rarity"].to_numpy(),
        together=(now / (now.diagonal()[:, None] + 1) - chance) / (1 - chance),
        ever_together=ever / ever.diagonal()[:, None] - total / counts.posts.sum(),
        alike=background.similarities(contexts["text"].to_list(), contexts["at"].to_numpy()),
    )
    texts: list[dict[int, str]] = [{} for _ in range(words.height)]
    for _, at, post, is_now, text in contexts.rows():
        if is_now:
            texts[at][post] = text
    return Sample(slice, bursts, words["score"].to_list(), words["rarity"].to_list(), texts)
