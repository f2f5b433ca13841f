"""The figures of `trends`, `groups` and `report`, from one reading and one lexicon."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np
import polars as pl

from chengci.contrast import trends
from chengci.contrast.aliases import Aliases, read_aliases
from chengci.contrast.concordance import sample_quotations
from chengci.contrast.counts import Counts, Slicing, slice_sizes, string_uses, word_uses
from chengci.contrast.events import MOST_WORDS, find_events
from chengci.contrast.groups import Groups
from chengci.contrast.periods import Periods
from chengci.contrast.posts import Posts
from chengci.contrast.ranking import best_rows, examples
from chengci.contrast.slicing import Axes, Sliced, read_sliced, unasked_chapters
from chengci.contrast.strings import Finder
from chengci.encode.corpus import Corpus
from chengci.encode.units import keys, plain_spellings
from chengci.errors import spelled
from chengci.lexicon.contents import Contents
from chengci.lexicon.job import Job
from chengci.lexicon.learning import Plan
from chengci.lexicon.terms import Terms, vocabulary_with
from chengci.lexicon.words import Words
from chengci.options.contrast import ContrastOptions
from chengci.options.periods import PeriodOptions
from chengci.options.thresholds import TypeOptions
from chengci.progress import counted, log
from chengci.run.kernel import Array
from chengci.text.noise import is_noise

#: A burst is itself evidence of a word, so by default less confidence is asked.
_BURST_CONFIDENCE = 0.25
#: So few authors could never make a word stand out, as in one account's timeline or a chat between two.
_LEAST_AUTHORS = 5
#: Of the occurrences of each of a term's words.
_INSEPARABLE = 0.8
_LOCATION = ("row", "slice", "place", "word")


def analyse(
    job: Job, options: ContrastOptions, axes: Axes, pair: tuple[str, str] | None = None, words: Iterable[str] = ()
) -> "Analysis":
    """Read the input. `pair` chooses two groups, and `words` says that only their series will be asked for."""
    aliases, words = read_aliases(options.aliases), list(words)
    if words or aliases:
        Finder.of(words, aliases)  # Refuses a string that cannot be sought, before any reading.
    noise = [word for word in words if is_noise(word)] if job.plan.settings.clean is None else []
    if noise:
        log.info("the posts are not cleaned, since that would remove %s", noise[0])
    sliced = read_sliced(job, options, axes, clean=not noise)
    groups = sliced.groups.to_compare(pair) if sliced.groups and axes.groups else None
    plan = replace(job.plan if words else job.plan.with_terms(), is_to_compare=True)
    return Analysis(job, options, aliases, sliced, groups, plan)


def _inseparable(terms: Terms, words: Words) -> pl.DataFrame:
    """Doubtful terms whose words hardly occur without them. Apart, each word would get a row for the same posts."""
    doubtful = terms.filtered({"min_confidence": terms.origin.floors["min_confidence"]}).table
    doubtful = doubtful.join(terms.table, "word", "anti", maintain_order="left")
    alone = words.rows.select(part="word", alone="count")
    parts = doubtful.select("word", "count", part=pl.col("parts").str.split(" ")).explode("part").join(alone, "part")
    is_tight = (pl.len() > 1) & (pl.col("count") >= _INSEPARABLE * pl.col("alone")).all()
    return doubtful.join(parts.filter(is_tight.over("word")), "word", "semi", maintain_order="left")


@dataclass(frozen=True)
class Analysis:
    """Each part is computed when it is first asked for."""

    job: Job
    options: ContrastOptions
    aliases: Aliases
    sliced: Sliced
    groups: Groups | None
    plan: Plan

    @cached_property
    def periods(self) -> Periods | None:
        return self.sliced.periods or unasked_chapters(self.sliced.posts, self.options.only(PeriodOptions))

    @cached_property
    def posts(self) -> Posts:
        """Those that are learned from and counted."""
        everything, is_needed = self.sliced.posts, self.sliced.is_needed
        if is_needed is None:
            return everything
        log.info("the dates need %s", counted(int(is_needed.sum()), "post"))
        return everything.only(is_needed)

    @cached_property
    def corpus(self) -> Corpus:
        return self.posts.encode(self.job.plan.settings)

    @cached_property
    def contents(self) -> Contents:
        return self.job.contents(self.corpus, self.plan)

    @cached_property
    def by_author(self) -> bool:
        """Whether an author counts once for a word in a slice."""
        labels, groups = self.sliced.posts.labels, self.sliced.groups
        if not labels["author"].count():
            return False
        voices = pl.col("author").drop_nulls().n_unique() + pl.col("author").null_count()
        by_group = (
            labels.select("author", group=groups.slice_of_post if groups else 0).drop_nulls("group").group_by("group")
        )
        most = by_group.agg(voices)["author"].max()
        if most < (2 if self.options.author_column else _LEAST_AUTHORS):  # type: ignore[operator]
            log.info(
                "every post counts, since there are too few authors%s to count each once", " in a group" * bool(groups)
            )
            return False
        log.info(
            "an author counts once for a word in a period or group (%s counts posts)", spelled("author_column", "none")
        )
        return True

    @property
    def counted(self) -> str:
        """What a count is a number of."""
        return "author" if self.by_author else "post" if self.posts.labels["is_row"].any() else "line"

    def hot_words(self, top: int | None) -> pl.DataFrame:
        rows = best_rows(self._rising, self.period_counts.words, top)
        return self._in_periods(rows.with_columns(first=self._is_first(rows)))

    def falling_words(self, top: int | None) -> pl.DataFrame:
        counts = self._period_counts(trends.falling)
        return self._in_periods(best_rows(trends.falling(self._periods, counts, self.options.fdr), counts.words, top))

    def events(self, top: int | None) -> pl.DataFrame:
        hot = best_rows(self._rising, self.period_counts.words, MOST_WORDS)
        people = self.contents.typed_entries(["person"])["word"]
        hot = hot.with_columns(is_person=pl.col("word").is_in(people.implode()))
        finder = self.finder(hot["word"].unique(maintain_order=True))
        return find_events(hot, self._periods, self._strings(finder, *self._period_slicing), self.posts, finder, top)

    def series(self, words: Iterable[str]) -> pl.DataFrame:
        words = list(words)
        finder = self.finder(words)
        rows = list(dict.fromkeys(finder.indices(words).tolist()))
        table = trends.series(self._periods, self.string_counts(finder), rows)
        for word, count in table.group_by("word", maintain_order=True).agg(pl.col("count").sum()).rows():
            if not count:
                log.warning("no post of these periods has %s", word)
        return table

    def group_words(self, top: int | None) -> pl.DataFrame:
        assert self.groups
        counts = self.group_counts
        rows = best_rows(self.groups.marked(counts, self.options.fdr), counts.words, top)
        return self.groups.named(self._with_examples(rows, counts.uses.slicing), rows["slice"])

    def quotations(self, wanted: pl.DataFrame, slice_of_post: pl.Series | None, count: int) -> pl.DataFrame:
        """See `sample_quotations`. With no slices, all the posts are slice 0."""
        slices = (
            np.zeros(self.posts.labels.height, int)
            if slice_of_post is None
            else self.of_posts(slice_of_post).fill_null(2**30).to_numpy()
        )
        finder = self.finder(wanted["word"].unique(maintain_order=True).to_list())
        return sample_quotations(self.posts, finder, wanted, slices, count)

    def of_posts(self, values: pl.Series) -> pl.Series:
        """From a value for each post that was read to one for each of `posts`."""
        return values if self.sliced.is_needed is None else values.filter(self.sliced.is_needed)

    def finder(self, words: Iterable[str]) -> Finder:
        return Finder.of(words, self.aliases, self.job.plan.settings.script)

    def string_counts(self, finder: Finder) -> Counts:
        """By period, wherever the finder's names occur. Each author counts, even for words that another has said."""
        if not self.posts.labels["author"].count():
            return self._strings(finder, *self._period_slicing)
        return self._strings(finder, *self._slicing(self._periods.slice_of_post, self._periods.slices.height, True))

    @cached_property
    def period_counts(self) -> Counts:
        return self._period_counts(trends.rising)

    @cached_property
    def group_counts(self) -> Counts:
        assert self.groups
        slicing, size = self._slicing(self.groups.slice_of_post, len(self.groups.names))
        self.groups.warn_of_small(slicing.posts)
        return self._word_counts(self.contents.words, slicing, size, partial(self.groups.marked, fdr=self.options.fdr))

    def _period_counts(self, compare: Callable[[Periods, Counts, float], pl.DataFrame]) -> Counts:
        words, settings = self.contents.words, self.job.plan.settings
        if self.job.given is None and settings.min_confidence is None and settings.is_judged:
            words = words.filtered({"min_confidence": _BURST_CONFIDENCE})
        slicing, size = self._period_slicing
        trends.announce(self._periods, size)
        return self._word_counts(words, slicing, size, lambda counts: compare(self._periods, counts, self.options.fdr))

    @property
    def _periods(self) -> Periods:
        assert self.periods
        return self.periods

    @cached_property
    def _period_slicing(self) -> tuple[Slicing, Array]:
        return self._slicing(self._periods.slice_of_post, self._periods.slices.height)

    @cached_property
    def _rising(self) -> pl.DataFrame:
        return trends.rising(self._periods, self.period_counts, self.options.fdr)

    def _slicing(self, slice_of_post: pl.Series, slice_count: int, with_echoes: bool = False) -> tuple[Slicing, Array]:
        """And the size of each slice."""
        slicing = Slicing.of(self.posts.labels, self.of_posts(slice_of_post), slice_count, self.by_author, with_echoes)
        return slicing, slice_sizes(self.corpus, self.job.runner, self.contents.words.vocabulary, slicing)

    def _word_counts(
        self, words: Words, slicing: Slicing, size: Array, standing_out: Callable[[Counts], pl.DataFrame]
    ) -> Counts:
        """The aliases' names wherever they occur, and the listed terms and words where the best path has them."""
        vocabulary, listed = self.contents.words.vocabulary, words.table["word"]
        if pool := self.contents.terms:
            # A term takes posts from its parts. One that stands out nowhere would only hide them.
            is_default = self.job.given is None and self.job.plan.settings.min_confidence is None
            terms = pl.concat([pool.table, _inseparable(pool, self.contents.words)]) if is_default else pool.table
            terms = terms.filter(pl.col("uses").fill_null(2) > 1, pl.col("word").str.len_chars() > 1)
            finder = Finder.of(terms["word"], {})
            found = standing_out(self._strings(finder, slicing, size))["row"]
            terms = terms.filter(np.isin(finder.indices(terms["word"]), found))
            vocabulary = vocabulary_with(terms, vocabulary, pool.origin.units)
            listed = pl.concat([listed, terms["word"]])
        finder, types = self.finder([]), self.job.options.only(TypeOptions).type
        if types:
            wanted = keys(self.contents.typed_entries(types)["word"]).implode()
            others = keys(self.contents.typed_entries([])["word"]).implode()
            listed = listed.filter(keys(listed).is_in(wanted) | (~keys(listed).is_in(others) & ("word" in types)))
        spellings = pl.Series(plain_spellings(list(finder.index)), dtype=pl.String)
        vocabulary = vocabulary.insisting_on(spellings)
        known = vocabulary.words["word"]
        is_counted = keys(known).is_in(keys(listed).implode()) & ~keys(known).is_in(keys(spellings).implode())
        rows = np.where(is_counted, np.arange(len(known)) + len(finder.names), -1)
        uses = word_uses(self.corpus, self.job.runner, vocabulary, rows, slicing)
        if finder.names and types:
            names = pl.Series(finder.names)
            is_wanted = keys(names).is_in(wanted) | (~keys(names).is_in(others) & ("person" in types))
            uses += string_uses(self.posts, self.job.runner, replace(finder, is_wanted=is_wanted.to_numpy()), slicing)
        elif finder.names:
            uses += self._strings(finder, slicing, size).uses
        return Counts(pl.concat([pl.Series("word", finder.names, pl.String), known]), uses, size)

    def _strings(self, finder: Finder, slicing: Slicing, size: Array) -> Counts:
        return Counts(
            pl.Series("word", finder.names, pl.String), string_uses(self.posts, self.job.runner, finder, slicing), size
        )

    def _is_first(self, rows: pl.DataFrame) -> pl.Series:
        """Whether no earlier post of the group has the word: not inside a longer one, nor before the baseline."""
        finder = self.finder(rows.filter("first")["word"].unique(maintain_order=True))
        earliest = trends.earliest_slices(self._periods, self.sliced.posts, finder)
        if history := self.sliced.history:
            is_old = history.has_earlier(finder, self.job.plan.settings.script, self.job.runner)
            earliest = earliest.filter(~is_old[earliest["name"].to_numpy()])
        names = pl.Series([finder.index.get(word) for word in rows["word"]], dtype=pl.Int32)
        pairs = rows.select("slice", name=names).join(
            earliest.with_columns(is_first=True), ["name", "slice"], "left", maintain_order="left"
        )
        return pairs["is_first"].is_not_null() & rows["first"]

    def _with_examples(self, rows: pl.DataFrame, slicing: Slicing) -> pl.DataFrame:
        posts = slicing.post[rows["place"].to_numpy()]
        finder = self.finder(rows["word"].unique(maintain_order=True))
        return rows.select("word", pl.exclude(_LOCATION), examples(rows["word"], posts, self.posts, finder))

    def _in_periods(self, rows: pl.DataFrame) -> pl.DataFrame:
        return self._periods.named(
            self._with_examples(rows, self._period_slicing[0]), self._periods.slices[rows["slice"]]
        )
