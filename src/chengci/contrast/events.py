"""Join hot words into events: the stories of each period, followed over adjacent periods."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import polars as pl

from chengci.contrast.bursts import Sample, sample_bursts
from chengci.contrast.counts import Counts
from chengci.contrast.periods import Periods
from chengci.contrast.posts import Posts
from chengci.contrast.ranking import examples
from chengci.contrast.stories import Story, find_stories
from chengci.contrast.strings import Finder

#: Only the strongest words of a period are joined, since each is compared with each.
MOST_WORDS = 200
#: An example is the whole post, up to this many characters on each side of the event's word.
_EXAMPLE_MARGIN = 140


@dataclass(frozen=True)
class _Episode:
    """One period of an event."""

    slice: int
    #: Each word's score, strongest first.
    scores: dict[str, float]
    #: The words that no other story of the period shares, and each one's part of their weight.
    own: dict[str, float]
    typical_post: int

    @property
    def lead(self) -> str:
        return next(iter(self.own))


def find_events(
    hot: pl.DataFrame, periods: Periods, counts: Counts, posts: Posts, finder: Finder, top: int | None
) -> pl.DataFrame:
    """`hot` has each slice's hot words, strongest first, and `counts` every occurrence of those words."""
    hot = hot.select("slice", "word", "score", row=finder.indices(hot["word"]))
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
    words = sample.bursts.words
    # A squared score is a log-likelihood, and those add up.
    weights = {words[at]: sample.scores[at] ** 2 * sample.rarity[at] for at in story.own}
    total = sum(weights.values()) or 1
    return _Episode(
        sample.slice,
        {words[at]: sample.scores[at] for at in story.words},
        {word: weight / total for word, weight in weights.items()},
        _typical([sample.contexts[at] for at in story.own]),
    )


def _typical(contexts: Sequence[dict[int, str]]) -> int:
    """Of the first word's posts, the one that has most pairs of characters in common with the story's other posts."""
    pairs = {post: set(pairwise(text)) for each in reversed(contexts) for post, text in each.items()}
    uses = Counter(pair for each in pairs.values() for pair in each)
    # The root keeps a mere mention and a long post from winning by their length.
    return max(
        contexts[0], key=lambda post: sum(uses[pair] - 1 for pair in pairs[post]) / (len(pairs[post]) + 1) ** 0.25
    )


def _followed(episodes: Sequence[_Episode], periods: Periods) -> list[list[_Episode]]:
    """An episode continues the one most like it in the period before, or the one before that: a story may pause."""
    slices = periods.slices.select("number", "start", reach=periods.later(periods.later(pl.col("start")))).rows()
    events: list[list[_Episode]] = []
    by_word: dict[str, tuple[_Episode, list[_Episode]]] = {}
    for episode in episodes:
        group, start, _ = slices[episode.slice]
        earlier = [by_word[word] for word in episode.own if word in by_word]
        earlier = [pair for pair in earlier if slices[pair[0].slice][0] == group and start <= slices[pair[0].slice][2]]
        likeness, event = max(
            ((_likeness(episode, other), event) for other, event in earlier), key=lambda pair: pair[0], default=(0, [])
        )
        if likeness <= 0.5:
            events.append(event := [])
        event.append(episode)
        by_word.update(dict.fromkeys(episode.own, (episode, event)))
    return events


def _likeness(one: _Episode, other: _Episode) -> float:
    """The part of either's weight that is in the words of both. The same leading word is enough by itself."""
    common = [word for word in one.own if word in other.own]
    return max(sum(each.own[word] for word in common) for each in (one, other)) + (one.lead == other.lead)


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
