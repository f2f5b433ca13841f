"""What goes on the report's page. Every figure comes from the code that gives it to the other commands."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import polars as pl

from chengci.contrast.analysis import Analysis, analyse
from chengci.contrast.lines import PostScan
from chengci.contrast.periods import Periods
from chengci.contrast.slicing import Axes
from chengci.encode.corpus import Corpus
from chengci.errors import spelled
from chengci.lexicon.contents import Contents
from chengci.lexicon.job import Job
from chengci.linking.entries import Glossary
from chengci.linking.links import Things
from chengci.linking.related import Meetings, possible_company
from chengci.options.periods import CHAPTER, PeriodOptions
from chengci.page import origin, slices
from chengci.page.document import Json, size_of
from chengci.page.passages import Passages, fill
from chengci.page.room import BYTES, MOST_PLACES, Room, in_turn
from chengci.page.words import describe_distribution, describe_glossary, describe_list, ranking_of, script_table
from chengci.progress import log
from chengci.read import general_dictionary

#: Rows for each period or group, unless `top` says otherwise.
_EACH = 10
#: An event's posts are quoted for its first few words.
_EVENT_WORDS = 3
_WITH_COMPANY = 400


def page_content(job: Job, options: PeriodOptions) -> Json:
    top = options.top or _EACH
    analysis = analyse(job, options, Axes(periods=True, groups=True))
    runner, corpus = job.runner, analysis.corpus
    # These hold the interpreter, which reading needs and learning seldom does.
    groundwork = runner.aside(lambda: (analysis.periods, script_table(), general_dictionary()))
    contents = _contents(job, analysis, corpus)
    periods, scripts, _ = groundwork()
    terms, scan = contents.terms, PostScan(analysis.posts)
    glossary = runner.aside(partial(Glossary.of, scan, runner, terms, is_listed=False)) if terms else None
    summary = _summary(job, analysis, contents) | {"each": top, "scripts": scripts}
    room = Room(max(BYTES - size_of(summary), BYTES // 10))
    page: Json = {
        "summary": summary,
        "words": describe_list(contents.words, room, 0.2),
        "distribution": describe_distribution(contents.words),
    }
    # The order in which words get room for their curves, counts and contexts.
    words = ranking_of(page["words"])
    if "type" in contents.main.columns:
        page["terms"] = describe_list(contents.main, room, 0.18)
        words = in_turn(ranking_of(page["terms"]), words)
    company = runner.aside(partial(_company, analysis, contents, words, glossary))
    passages = Passages(analysis, None, None)
    if analysis.groups:
        marked = analysis.group_words(top)
        words = in_turn(marked.sort("score", descending=True)["word"], words)
        page["groups"] = slices.describe_groups(analysis.groups, analysis.group_counts, marked, words, room)
        places = {analysis.groups.names.index(name): at for at, name in enumerate(page["groups"]["slices"]["name"])}
        passages = replace(
            passages, groups=analysis.groups.slice_of_post.replace_strict(places, default=None, return_dtype=pl.Int64)
        )
    if periods and _can_be_drawn(periods):
        page["timeline"], words = _timeline(analysis, periods, words, top, room)
        page["timeline"]["baseline"] = options.baseline
        places = dict(periods.calendar().with_row_index("at").drop_nulls("slice")["slice", "at"].rows())
        passages = replace(
            passages, periods=periods.slice_of_post.replace_strict(places, default=None, return_dtype=pl.Int64)
        )
        page["timeline"]["passages"] = passages.of_marks(_opened_first(page["timeline"]), passages.periods, room, 0.45)
    if analysis.groups:
        page["groups"]["passages"] = passages.of_marks(
            _opened_in_groups(page["groups"], words), passages.groups, room, 0.3
        )
    quoted = passages.of_words(words, room)
    page |= describe_glossary(glossary(), room) if glossary else {}
    page["company"] = room.fit(company(), 0.02).rows()
    page["passages"] = fill(room, quoted)
    return page


def _company(
    analysis: Analysis, contents: Contents, words: pl.Series, glossary: Callable[[], Glossary] | None
) -> pl.DataFrame:
    """Of the leading words."""
    leading, everything = words.head(_WITH_COMPANY).to_list(), possible_company(contents, [])
    if not leading:
        return pl.DataFrame(schema={"word": pl.String})
    meetings = Meetings.of(analysis.posts, analysis.finder([*leading, *everything]), leading)
    things = glossary().things if glossary else Things()
    table = meetings.company(everything, things, analysis.options.fdr, analysis.job.runner)
    return table.group_by("word", maintain_order=True).agg(pl.col("related").head(_EACH))


def _cells(rows: Json) -> pl.DataFrame:
    schema = {"word": pl.String, "slice": pl.Int64, "score": pl.Float64}
    return pl.DataFrame({"word": rows["word"], "slice": rows["at"], "score": rows["score"]}, schema)


def _opened_first(timeline: Json) -> pl.DataFrame:
    """Words in periods: each event's at its peak, and the hot ones, the strongest first."""
    cells, place = [_cells(timeline["hot"])], {period: at for at, period in enumerate(timeline["periods"])}
    events = timeline.get("events", {"words": [], "peak": [], "score": []})
    for rank in range(_EVENT_WORDS):
        words = [own[rank] if rank < len(own) else None for own in events["words"]]
        scores = [2 * score / (rank + 1) for score in events["score"]]
        cells.append(_cells({"word": words, "at": list(map(place.get, events["peak"])), "score": scores}))
    return pl.concat(cells).sort("score", descending=True, maintain_order=True).drop("score")


def _opened_in_groups(groups: Json, words: pl.Series) -> pl.DataFrame:
    """Each group's own words, and then the leading words in every group that is charted."""
    leading = (
        words.head(2000)
        .to_frame("word")
        .join(pl.DataFrame({"slice": groups["charted"]}, {"slice": pl.Int64}), how="cross", maintain_order="left_right")
    )
    return pl.concat(
        [_cells(groups["rows"]).sort("score", descending=True, maintain_order=True).drop("score"), leading]
    )


def _contents(job: Job, analysis: Analysis, corpus: Corpus) -> Contents:
    """Those of `discover` and `terms`. In a large corpus, trends and groups read less and need rarer words."""
    own = job.plan.with_terms()
    is_shared = len({(plan.min_count(corpus), plan.tagged_share(corpus)) for plan in (own, analysis.plan)}) == 1
    return analysis.contents if is_shared else job.contents(corpus, own)


def _can_be_drawn(periods: Periods) -> bool:
    if periods.slices.height < 2:
        if periods.every != CHAPTER:
            log.info("all posts fall in one period, so the page has no timeline; try a shorter %s", spelled("every"))
        return False
    if (count := periods.starts().height) > MOST_PLACES:
        advice = f"lengthen {spelled('every')}, or set {spelled('since')}"
        log.warning("the page has no timeline, since %s periods do not fit: %s", f"{count:,}", advice)
    return count <= MOST_PLACES


def _timeline(analysis: Analysis, periods: Periods, words: pl.Series, top: int, room: Room) -> tuple[Json, pl.Series]:
    """The timeline, and the words with the hot ones among them."""
    calendar, hot = periods.calendar(), analysis.hot_words(top)
    timeline = slices.describe_periods(periods, calendar, analysis.period_counts, room)
    timeline |= slices.describe_hot_words(calendar, hot, room)
    rankings = [hot.sort("score", descending=True, maintain_order=True)["word"], words]
    if periods.every != CHAPTER:
        timeline |= slices.describe_events(analysis.events(top), room)
        rankings.append(pl.Series([word for each in timeline["events"]["words"] for word in each], dtype=pl.String))
    words = in_turn(*rankings)

    finder = analysis.finder(words)
    names = pl.Series(finder.names, dtype=pl.String).gather(finder.indices(words))
    timeline["curves"] = slices.describe_curves(calendar, analysis.string_counts(finder), in_turn(names), room)
    pairs = zip(words, names, strict=True)
    timeline["aliases"] = [(word, name) for word, name in pairs if word != name or name in analysis.aliases]
    return timeline, words


def _summary(job: Job, analysis: Analysis, contents: Contents) -> Json:
    corpus, words, given = analysis.corpus, contents.words, job.options.changed()
    chosen = {name: words.options.get(name) for name in ("method", "max_length", "min_count", "min_confidence")}
    inputs = job.files[len(job.options.files("read")) :]
    row = "line" if analysis.counted == "line" else "post"
    return {
        "key": origin.corpus_key(inputs[0] if inputs else None, job.request(), analysis.sliced.posts),
        "sources": origin.source_names(job.inputs, corpus.names),
        "counted": analysis.counted,
        "row": row,
        "facts": {
            "characters": corpus.unit_count,
            f"{row}s": analysis.posts.labels.height,
            "candidates": words.origin.candidates,
            "listed_words": len(words.order),
            "listed_terms": len(contents.terms.order) if contents.terms else 0,
        },
        "settings": origin.flags(chosen | {name: given[name] for name in given if name not in ("output", "lang")}),
        "inputs": origin.input_names(job.inputs),
        "flags": origin.flags({name: given[name] for name in given if name != "review"}),
        "review": [] if (review := job.plan.lists.review) is None else review.rows(named=True),
    }
