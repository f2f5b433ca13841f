"""What goes on the report's page."""

import hashlib
from pathlib import PurePath
from typing import Any

from chengci.contrast.groups import Groups
from chengci.contrast.periods import Periods
from chengci.encode.corpus import Corpus
from chengci.errors import as_flag, spelled
from chengci.lexicon.lexicon import Lexicon
from chengci.options.periods import PeriodOptions
from chengci.page import content
from chengci.pipeline.contrast import MOST_MIN_COUNT, count_slices, for_trends, read_labelled
from chengci.pipeline.job import Job
from chengci.progress import log

_NAMED_FILES = 5


def page_content(job: Job, options: PeriodOptions) -> dict[str, Any]:
    runner, top = job.runner, options.top or content.EACH
    corpus, groupings = read_labelled(job, options, "if evident")
    groups = Groups.of(corpus, groupings, options, None) if groupings else None
    lexicon = job.lexicon(corpus, MOST_MIN_COUNT)
    words = content.choose_words(lexicon)
    page: dict[str, Any] = {
        "summary": _summary(corpus, lexicon) | {"each": top},
        "words": content.describe_words(words, corpus, runner),
        "distribution": content.describe_distribution(lexicon),
    }
    if "time" in corpus.labels.columns and (options.time_column or corpus.labels["time"].is_not_null().any()):
        periods = Periods.of(corpus, [], options)
        if periods.slices.height > 1:
            counts = count_slices(corpus, runner, for_trends(lexicon, job), periods.slice_of_post)
            page["trends"] = content.describe_trends(
                periods, counts, periods.hot_words(counts, corpus, top), words["word"]
            )
        else:
            log.info("all posts fall in one period, so the page has no hot words; try a shorter %s", spelled("every"))
    if groups:
        counts = count_slices(corpus, runner, lexicon, groups.slice_of_post)
        marked = groups.marked_words(counts, corpus, options.fdr, top)
        page["groups"] = content.describe_groups(groups, counts, marked, words["word"])
    return page


def _summary(corpus: Corpus, lexicon: Lexicon) -> dict[str, Any]:
    """Files go by their bare names, since the page will be sent to other people."""

    def shown(value: Any) -> str:
        if isinstance(value, tuple | list):
            return ", ".join(PurePath(str(item)).name for item in value[:_NAMED_FILES]) + " …" * (
                len(value) > _NAMED_FILES
            )
        return str(value)

    settings = [
        as_flag(name, value if isinstance(value, bool) else shown(value))
        for name, value in lexicon.options.items()
        if value not in (None, (), []) and name != "sort" and (name != "new" or value)
    ]
    identity = f"{corpus.unit_count} {corpus.size} {len(corpus.alphabet)}"
    return {
        # Decisions are stored under this, so they follow the corpus and not the page's file name or options.
        "key": hashlib.sha256(identity.encode()).hexdigest()[:16],
        "sources": shown(corpus.names),
        "units": corpus.unit_count,
        "posts": corpus.labels.height,
        "candidates": lexicon.origin.candidates,
        "listed": len(lexicon),
        "settings": settings,
    }
