"""A word's company: the words that share its sentences far more often than chance would have it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import polars as pl

from chengci.contrast.aliases import read_aliases
from chengci.contrast.lines import PostScan
from chengci.contrast.posts import Block, Posts
from chengci.contrast.statistic import Comparison, discoveries, rises
from chengci.contrast.strings import Finder
from chengci.encode.units import keys
from chengci.errors import ChengciError
from chengci.lexicon.contents import Contents
from chengci.lexicon.job import Job
from chengci.linking.entries import things_in
from chengci.linking.links import Things
from chengci.options.contrast import AliasOptions
from chengci.options.thresholds import TypeOptions
from chengci.progress import log
from chengci.read import Notes
from chengci.run.kernel import Array, kernel
from chengci.run.runner import Runner
from chengci.run.store import Shared
from chengci.text.characters import CODE_POINTS, fold_case, to_points

_ENDS_A_SENTENCE = np.zeros(CODE_POINTS, bool)
_ENDS_A_SENTENCE[to_points("\n。！？!?")] = True
#: So many of the most used words and terms can be company, and so many of the best terms lead.
_MOST_WORDS, _LEADING = 30_000, 60
_LEAST_RATIO = 1.5
#: A word is left out beside a longer one that has this share of its shared sentences.
_COVERED = 0.8


def possible_company(contents: Contents, types: Sequence[str]) -> list[str]:
    """The best first. A string is found inside other words too, so those that mostly stand there are left out."""
    entries = contents.typed_entries(types).filter(pl.col("word").str.len_chars() > 1)
    if "uses" in entries.columns:
        entries = entries.filter(
            (pl.col("uses") > 1) & (3 * pl.col("uses") >= pl.col("count")) | pl.col("uses").is_null()
        )
        entries = entries.filter(pl.col("uses").fill_null(2**40).rank("ordinal", descending=True) <= _MOST_WORDS)
    return entries["word"].to_list()


def find_related(job: Job, words: list[str], is_among: bool, fdr: float, top: int | None) -> pl.DataFrame:
    aliases, types = read_aliases(job.options.only(AliasOptions).aliases), job.options.only(TypeOptions).type
    Finder.of(words, aliases)  # Refuses a string that cannot be sought, before any reading.
    notes, settings = Notes(), job.plan.settings
    posts = Posts.read(job.sources(notes), replace(job.request(), source=True), job.runner, notes)
    contents = job.given or job.contents(posts.encode(settings), job.plan.with_terms())
    everything, wanted = possible_company(contents, []), possible_company(contents, types)
    if is_among:
        wanted = words or wanted[: 3 * _LEADING]
    things = things_in(PostScan(posts), job.runner, contents, words or wanted)
    finder = Finder.of([*words, *everything, *wanted], aliases, settings.script)
    if is_among:
        # Each thing by the best of its names.
        by_thing = {things.names(word)[0]: word for word in reversed(wanted)}
        words = wanted = words or [word for word in wanted if by_thing[things.names(word)[0]] == word][:_LEADING]
    meetings = Meetings.of(posts, finder, words)
    for word in (word for word in words if not meetings.counts[finder.index[word]]):
        log.warning("%s does not occur in the input", word)
    table = meetings.company(wanted, things, fdr, job.runner)
    if is_among:
        return table.filter(pl.concat_list("word", "related").list.sort().is_first_distinct())[:top]
    return table.filter(pl.int_range(pl.len()).over("word") < top) if top else table


@dataclass(frozen=True)
class Meetings:
    """In how many sentences each of the finder's names occurs, and in how many with each of some of them."""

    finder: Finder
    heads: Array
    counts: Array
    #: By head and name.
    together: Array

    @classmethod
    def of(cls, posts: Posts, finder: Finder, words: Sequence[str]) -> "Meetings":
        """A copied post counts once."""
        heads, size, digests = np.unique(finder.indices(words)), len(finder.names), posts.labels["digest"]
        is_first = digests.is_null() | digests.is_first_distinct()
        meetings = cls(finder, heads, np.zeros(size, np.int64), np.zeros((len(heads), size), np.int32))
        row_of_name = np.full(size, -1)
        row_of_name[heads] = np.arange(len(heads))
        tasks = [(block, is_first[block.rows].to_numpy()) for block in posts.blocks]
        for names, sentences in posts.runner.map(partial(_find, shared=posts.runner.share(finder)), tasks, "Counting"):
            _count(names, sentences, row_of_name, meetings.counts, meetings.together)
        return meetings

    def company(self, wanted: Sequence[str], things: Things, fdr: float, runner: Runner) -> pl.DataFrame:
        """word, related, together, count, score and more, best first. Only the `wanted` names are company."""
        if not len(self.heads):
            raise ChengciError("the input has too few terms to relate")
        names, is_wanted = pl.Series(self.finder.names, dtype=pl.String), np.zeros(len(self.counts), bool)
        is_wanted[self.finder.indices(wanted)] = True
        tests, totals = len(self.heads) * int(is_wanted.sum()), self.together.sum(axis=1)
        spelled = pl.DataFrame({"related": names, "key": keys(names)})
        # A long sentence has more of every word, so sizes are in words.
        sizes = (totals - self.together[np.arange(len(totals)), self.heads]).clip(1)
        rests = (self.counts.sum() - totals).clip(1)

        def of_heads(batch: Sequence[int]) -> pl.DataFrame:
            rows, others = np.nonzero(is_wanted & (self.together[batch] > 1))
            together = self.together[rows := np.take(batch, rows), others]
            comparison = Comparison(together, sizes[rows], self.counts[others] - together, rests[rows])
            found, figures = rises(comparison, tests, tests, fdr)
            return figures.rename({"count": "together"}).with_columns(
                *spelled[others[found]], word=names[self.heads[rows[found]]], count=self.counts[others[found]]
            )

        table = pl.concat(runner.map_here(of_heads, runner.split(range(len(self.heads)), 4), None))
        table = discoveries(_without_own_names(table, things), tests, fdr).filter(pl.col("ratio") >= _LEAST_RATIO)
        table = table.sort("score", "word", "related", descending=[True, False, False])
        return _without_pieces(table).select(
            "word", "related", "together", "count", "score", "expected", "ratio", "p_value", "q_value"
        )


def _without_own_names(table: pl.DataFrame, things: Things) -> pl.DataFrame:
    """A word is no company of a name that holds it, or that it holds."""
    pairs = [(word, fold_case(name)) for word in table["word"].unique() for name in things.names(word)]
    own = pl.DataFrame(pairs, {"word": pl.String, "own": pl.String}, orient="row")
    beside = table.select("word", "related", "key").join(own, "word")
    is_own = pl.col("key").str.contains(pl.col("own"), literal=True) | pl.col("own").str.contains(
        pl.col("key"), literal=True
    )
    return table.join(beside.filter(is_own), ["word", "related"], "anti", maintain_order="left")


def _without_pieces(table: pl.DataFrame) -> pl.DataFrame:
    parts = table["related"].unique().to_list() or ["\n"]
    wholes = table.select(
        "word", whole="related", most="together", related=pl.col("related").str.extract_many(parts, overlapping=True)
    )
    pairs = table.join(wholes.explode("related").filter(pl.col("related") != pl.col("whole")), ["word", "related"])
    return table.join(
        pairs.filter(pl.col("most") >= _COVERED * pl.col("together")),
        ["word", "related"],
        "anti",
        maintain_order="left",
    )


def _find(task: tuple[Block, Array], shared: Shared[Finder]) -> tuple[Array, Array]:
    block, is_first = task
    points = to_points(block.text() if is_first.all() else block.excerpt(np.flatnonzero(is_first)).decode())
    matches = shared.get().find_between(points, np.flatnonzero(_ENDS_A_SENTENCE.take(points)), as_tokens=True)
    return matches.name, matches.line


@kernel
def _count(names: Array, sentences: Array, row_of_name: Array, counts: Array, together: Array) -> None:
    last_sentence, own = np.full(len(counts), -1), np.empty(len(counts), np.uint32)
    size = 0
    for at in range(len(names)):
        if last_sentence[names[at]] != sentences[at]:
            last_sentence[names[at]], own[size] = sentences[at], names[at]
            size += 1
        if at + 1 == len(names) or sentences[at + 1] != sentences[at]:
            for head in range(size):
                counts[own[head]] += 1
                row = row_of_name[own[head]]
                for other in range(size if row >= 0 else 0):
                    together[np.uint64(row), own[other]] += 1
            size = 0
