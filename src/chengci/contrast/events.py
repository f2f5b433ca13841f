"""Join hot words into events: the stories of each period, followed over adjacent periods."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress, groupby

import polars as pl

from chengci.contrast.bursts import Sample, sample_bursts
from chengci.contrast.counts import Counts
from chengci.contrast.periods import Periods
from chengci.contrast.posts import Posts
from chengci.contrast.ranking import examples
from chengci.contrast.stories import GENERAL_WEIGHT, Story, find_stories
from chengci.contrast.strings import Finder

#: Only the strongest words of a period are joined, since each is compared with each.
MOST_WORDS = 200
#: An example is the whole post, up to this many characters on each side of the event's word.
_EXAMPLE_MARGIN = 140
#: An event goes on in an episode if their common words have this much of one's weight, and this much of the other's.
_MOST_WEIGHT, _SOME_WEIGHT = 0.5, 0.15
_CORE_WORDS = 3


@dataclass(frozen=True)
class _Episode:
    """One period of an event."""

    slice: int
    #: Each word's score, strongest first.
    scores: dict[str, float]
    #: The words that no other story of the period shares, with their weights.
    own: dict[str, float]
    typical_post: int

    @property
    def lead(self) -> str:
        return next(iter(self.own))


@dataclass(frozen=True, eq=False)
class _Event:
    episodes: list[_Episode]
    #: The sum of its episodes' weights, and its heaviest words.
    weights: Counter[str]
    core: list[str]

    @classmethod
    def of(cls, earlier: Sequence["_Event"], episode: _Episode) -> "_Event":
        weights = sum((event.weights for event in earlier), Counter(episode.own))
        episodes = sorted(
            [*(each for event in earlier for each in event.episodes), episode], key=lambda each: each.slice
        )
        return cls(episodes, weights, [word for word, _ in weights.most_common(_CORE_WORDS)])

    def goes_on_in(self, episode: _Episode) -> bool:
        """It is compared as a whole, and not by its last episode, or it would drift from one story to the next."""
        if self.episodes[0].slice == episode.slice:
            return False
        common = [word for word in episode.own if word in self.weights]
        least, most = sorted(
            sum(each[word] for word in common) / sum(each.values()) for each in (self.weights, episode.own)
        )
        return episode.lead == self.core[0] or (most > _MOST_WEIGHT and least > _SOME_WEIGHT)


def find_events(
    hot: pl.DataFrame, periods: Periods, counts: Counts, posts: Posts, finder: Finder, top: int | None
) -> pl.DataFrame:
    """`hot` has each slice's hot words, strongest first, with `is_person`. `counts` has every occurrence of them."""
    hot = hot.select("slice", "word", "score", "is_person", row=finder.indices(hot["word"]))
    episodes = [
        _episode(sample, story)
        for sample in sample_bursts(hot, counts, posts, finder)
        for story in find_stories(sample.bursts)
    ]
    events = _followed(episodes, periods)
    cells = [
        (finder.index[word], each.slice, at) for at, event in enumerate(events) for each in event for word in each.own
    ]
    uses = counts.uses.regrouped(pl.DataFrame(cells, dict.fromkeys(["row", "slice", "into"], pl.Int64), orient="row"))
    sizes = pl.concat(
        uses.map(lambda cells: pl.DataFrame({"event": cells.word, "slice": cells.slice, "count": cells.count}))
    )
    peak = pl.col("slice").sort_by(-pl.col("count"), "slice").first()
    totals = sizes.group_by("event").agg(pl.col("count").sum(), peak=peak)

    schema = dict.fromkeys(["start", "end", "peak", "count", "post"], pl.Int64)
    rows = pl.DataFrame(
        [_summary(events[at], count, peak) for at, count, peak in totals.rows()],
        schema | {"words": pl.String, "lead": pl.String, "score": pl.Float64},
    ).sort("peak", -pl.col("score"), "words", "start")
    if top:
        rows = rows.filter(pl.int_range(pl.len()).over("peak") < top)
    names = {name: periods.names(periods.slices["start"].gather(rows[name])) for name in ("start", "end", "peak")}
    return rows.select(
        *(names[name]["period"].alias(name) for name in names),
        "words",
        "count",
        "score",
        examples(rows["lead"], rows["post"].to_numpy(), posts, finder, _EXAMPLE_MARGIN),
        *periods.group_names(periods.slices[rows["peak"]]),
        *names["peak"].drop("period"),
    )


def _episode(sample: Sample, story: Story) -> _Episode:
    words, scores = sample.bursts.words, sample.scores.tolist()
    # A squared score is a log-likelihood, and those add up.
    weights = {words[at]: scores[at] ** 2 * GENERAL_WEIGHT ** sample.bursts.is_general[at] for at in story.own}
    return _Episode(
        sample.slice, {words[at]: scores[at] for at in story.words}, weights, sample.typical_post(story.own)
    )


def _followed(episodes: Sequence[_Episode], periods: Periods) -> list[list[_Episode]]:
    """An episode continues the events of the period before, or of the one before that: a story may pause."""
    slices = periods.slices.select("number", "start", reach=periods.later(periods.later(pl.col("start")))).rows()
    ended: list[_Event] = []
    running: list[_Event] = []
    for slice, of_slice in groupby(episodes, lambda episode: episode.slice):
        group, start, _ = slices[slice]
        is_over = [slices[event.episodes[-1].slice][::2] < (group, start) for event in running]
        ended += compress(running, is_over)
        running = [event for event, over in zip(running, is_over, strict=True) if not over]
        for episode in of_slice:
            words = set(episode.own)
            continued = [event for event in running if not words.isdisjoint(event.core) and event.goes_on_in(episode)]
            for event in continued:
                running.remove(event)
            running.append(_Event.of(continued, episode))
    return [event.episodes for event in ended + running]


def _summary(event: list[_Episode], count: int, peak: int) -> dict[str, object]:
    scores = sorted((pair for episode in event for pair in episode.scores.items()), key=lambda pair: -pair[1])
    at_peak = next(episode for episode in event if episode.slice == peak)
    return {
        "start": event[0].slice,
        "end": event[-1].slice,
        "peak": peak,
        "count": count,
        "words": "、".join(dict(scores)),
        "score": scores[0][1],
        "lead": at_peak.lead,
        "post": at_peak.typical_post,
    }
