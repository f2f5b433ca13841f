"""Read the posts for `trends`, `groups` and `report`, and put each into its period and its group."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import polars as pl

from chengci.contrast.chapters import Chapters
from chengci.contrast.grouping import Grouping
from chengci.contrast.groups import Groups
from chengci.contrast.history import History
from chengci.contrast.periods import Periods, is_within, no_post_within
from chengci.contrast.posts import Posts
from chengci.encode.corpus import prepare_to_encode
from chengci.errors import ChengciError, spelled
from chengci.lexicon.job import Job
from chengci.options.contrast import ContrastOptions
from chengci.options.periods import CHAPTER, PeriodOptions
from chengci.progress import counted, log
from chengci.read import Join, Notes, group_column


class Axes(NamedTuple):
    """What is compared. Periods alone need times, and each group then has periods of its own."""

    periods: bool = False
    groups: bool = False


@dataclass(frozen=True)
class Sliced:
    #: All that was cleaned. The periods and the groups have a slice for each of these.
    posts: Posts
    periods: Periods | None
    groups: Groups | None
    #: Under `since` and `until`, which posts are reported or in a baseline.
    is_needed: pl.Series | None
    history: History | None


def read_sliced(job: Job, options: ContrastOptions, axes: Axes, clean: bool = True) -> Sliced:
    periodic = options.only(PeriodOptions)
    is_limited, by_chapter = bool(options.since or options.until), periodic.every == CHAPTER
    if by_chapter and is_limited:
        raise ChengciError(f"{spelled('since')} and {spelled('until')} are dates, so they cannot choose chapters")
    groupings = [Grouping.parse(spec) for spec in options.by]
    join = _join(job, options, groupings)
    by = [join.on if join and each.column in join.columns else each.column for each in groupings]
    by += [CHAPTER] * by_chapter
    needs_time = not by_chapter and (is_limited or not axes.groups or (axes.periods and options.time_column))
    request = job.request("yes" if needs_time else "if evident" if axes.periods and not by_chapter else "no", by)
    request = replace(request, author=True, source=True, key=join.on if join else None)
    if not clean:
        request = replace(request, options=replace(request.options, clean=False))
    notes, history = Notes(), None
    prepare_to_encode(job.runner, job.plan.settings.is_judged)
    # Each group's baseline may reach back to another day, so trends within groups clean every post.
    if is_limited and (axes.groups or not groupings):
        baseline = periodic.baseline if axes.periods else 0
        history = History.read(job.sources(notes), request, job.runner, notes, periodic, baseline)
        periodic = replace(periodic, every=history.every)
        posts = Posts.read_parked(history.needed, request, job.runner, notes)
    else:
        posts = Posts.read(job.sources(notes), request, job.runner, notes)

    groups = _groups(posts, groupings, join, options.heading) if groupings else None
    periods = _periods(posts, None if axes.groups else groups, periodic, not axes.groups) if axes.periods else None
    if not is_limited:
        return Sliced(posts, periods, groups, None, None)
    is_reported = posts.labels.select(is_within(pl.col("time"), options)).to_series()
    if groups and axes.groups:
        if not is_reported.any():
            raise no_post_within(posts.labels["time"])
        groups = replace(groups, slice_of_post=pl.select(pl.when(is_reported).then(groups.slice_of_post)).to_series())
    return Sliced(posts, periods, groups, periods.is_needed() if periods else is_reported, history)


def _join(job: Job, options: ContrastOptions, groupings: list[Grouping]) -> Join | None:
    if options.join is None and options.on is None:
        return None
    if options.join is None or options.on is None or not groupings:
        raise ChengciError(
            f"{spelled('join')} names a table of users, {spelled('on')} its column of ids, "
            f"and {spelled('by')} the column to take from it: give all three"
        )
    return Join.read(options.join, options.on, [each.column for each in groupings], None)


def _groups(posts: Posts, groupings: list[Grouping], join: Join | None, heading: str | None) -> Groups:
    names = [each.column for each in groupings]
    columns = {name: posts.labels[group_column(position)] for position, name in enumerate(names)}
    if join:
        columns |= join.values(columns[next(iter(join.columns))])
    titles = None
    if CHAPTER in columns and columns[CHAPTER].is_null().all():  # No table has a column of that name.
        chapters = _chapters(posts, heading, each_source_apart="file" in names)
        columns[CHAPTER] = chapters.number_of_post
        titles = (
            {str(number): title for number, title in chapters.titles.rows()}
            if groupings == [Grouping(CHAPTER)]
            else None
        )
    return replace(Groups.of(groupings, [columns[name] for name in names]), titles=titles)


def _periods(posts: Posts, groups: Groups | None, options: PeriodOptions, is_needed: bool) -> Periods | None:
    if options.every == CHAPTER:
        column = posts.labels[group_column(len(options.by))]
        is_apart = groups is not None and "file" in options.by
        chapters = Chapters.of_column(column) if column.count() else _chapters(posts, options.heading, is_apart)
        if outside := chapters.number_of_post.null_count():
            log.warning("left out %s with no chapter", counted(outside, "row"))
        return Periods.of_chapters(chapters, groups, options)
    if is_needed or options.time_column or posts.labels["time"].is_not_null().any():
        return Periods.of_times(posts.labels["time"], groups, options)
    if options.heading:
        return Periods.of_chapters(_chapters(posts, options.heading, False), None, options)
    return None


def unasked_chapters(posts: Posts, options: PeriodOptions) -> Periods | None:
    """For an input that has no other periods."""
    if posts.labels["is_row"].any():  # Posts that happen to start like headings do not make a book.
        return None
    chapters = Chapters.of(posts, None, False, unasked=True)
    return Periods.of_chapters(chapters, None, options) if chapters.make_one_book else None


def _chapters(posts: Posts, heading: str | None, each_source_apart: bool) -> Chapters:
    chapters = Chapters.of(posts, heading, each_source_apart)
    if chapters.headings.is_empty():
        usual = f"each needs a heading on a line of its own, such as 第十二回, or else give {spelled('heading')}"
        raise ChengciError(f"found no chapters: {f'no line matches {heading}' if heading else usual}")
    front = (chapters.number_of_post == 0).sum()
    before = f"; chapter 0 has the {counted(int(front), 'line')} before a first heading" if front else ""
    log.info("found %s%s", counted(int((chapters.headings["number"] > 0).sum()), "chapter"), before)
    return chapters
