"""What goes on the report's page."""

import polars as pl

from chengci.encode.corpus import Corpus
from chengci.errors import spelled
from chengci.lexicon.lexicon import Lexicon
from chengci.measure.occurrences import survey
from chengci.options.periods import PeriodOptions
from chengci.page import origin, slices
from chengci.page.document import Json
from chengci.page.room import BYTES, Room, in_turn
from chengci.page.words import describe_distribution, describe_list, describe_passages, ranking_of
from chengci.pipeline.contrast import analyse
from chengci.pipeline.job import Job
from chengci.progress import log

#: Rows for each period or group, unless `top` says otherwise.
_EACH = 10
_CONTEXTS, _NEIGHBOURS, _LEADING_CURVES = 3, 6, 3


def page_content(job: Job, options: PeriodOptions) -> Json:
    runner, top, room = job.runner, options.top or _EACH, Room(BYTES)
    analysis = analyse(job, options, "if evident")
    corpus, periods, groups = analysis.corpus, analysis.periods, analysis.groups
    lexicon = analysis.lexicon if groups or periods else job.lexicon(corpus)
    page: Json = {
        "summary": _summary(job, corpus, lexicon, analysis.posts.labels.height) | {"each": top},
        "words": describe_list(lexicon, room, 0.22),
        "distribution": describe_distribution(lexicon),
    }
    words = ranking_of(page["words"])
    if periods and periods.slices.height > 1:
        counts, hot, calendar = analysis.period_counts, analysis.hot_words(top), periods.calendar()
        hottest = hot.sort("score", descending=True)["word"].unique(maintain_order=True)
        words = in_turn(hottest, words)
        page["timeline"] = {
            "every": periods.every,
            "baseline": options.baseline,
            "end": periods.names(periods.starts().select(periods.later(pl.col("start").last())).to_series())[
                "period"
            ].item(),
            "leading": words.head(_LEADING_CURVES).to_list(),
            **slices.describe_periods(calendar, counts, room),
            **slices.describe_hot_words(calendar, hot, room),
            "curves": slices.describe_curves(calendar, counts, words, room),
        }
    elif periods:
        log.info("all posts fall in one period, so the page has no hot words; try a shorter %s", spelled("every"))
    if groups:
        counts, marked = analysis.group_counts, analysis.group_words(top)
        words = in_turn(marked.sort("score", descending=True)["word"], words)
        page["groups"] = slices.describe_groups(groups.names, counts, marked, words, room)
    found = survey(corpus, runner, words.to_list(), _CONTEXTS, _NEIGHBOURS)
    quotations = found.contexts.select("word", left="before", spelling="word", right="after")
    page["passages"] = describe_passages(words, quotations, found.neighbours, room)
    return page


def _summary(job: Job, corpus: Corpus, lexicon: Lexicon, posts: int) -> Json:
    given = job.options.changed()
    chosen = {name: lexicon.options.get(name) for name in ("method", "max_length", "min_count", "min_confidence")}
    included, excluded = (job.plan.lists.get(name, pl.Series(dtype=pl.String)) for name in ("include", "exclude"))
    inputs = job.files[len(job.options.files("read")) :]
    return {
        "key": origin.corpus_key(inputs[0] if inputs else None, corpus),
        "sources": origin.source_names(corpus.names),
        "counted": "post",
        "facts": {
            "characters": corpus.unit_count,
            "posts": posts,
            "candidates": lexicon.origin.candidates,
            "listed_words": len(lexicon),
        },
        "settings": origin.flags(chosen | given),
        "command": origin.next_command(job.inputs, given),
        "included": included.filter(~included.is_in(excluded.implode())).to_list(),
        "has_rejected": any(origin.is_download("exclude", each) for each in job.plan.settings.exclude),
    }
