"""The chapters of a book.

Blocks of text are read side by side, so there are two steps. `heading_lines` marks the lines of one block that could
be headings. `find_chapters` sees all those, and tells chapters from tables of contents, sections and mere mentions.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from statistics import median
from typing import TypeAlias

import polars as pl

from chengci.text.headings import BARE, MARKDOWN, ORDINAL, Heading, Line, read_headings, read_own_headings

#: Chapters in one style, whose numbers do not start again.
Volume: TypeAlias = list[Heading]
#: More volumes than this, with fewer chapters each, are documents of their own, as laws are.
_MOST_VOLUMES, _FEWEST_IN_A_VOLUME = 30, 15
_SCHEMA = {"row": pl.Int64, "source": pl.String, "number": pl.Int64, "title": pl.String}
#: Headings in another style are sections, and no volume, if the chapters are this many times as long.
_SECTIONS_IN_A_CHAPTER = 2


def find_chapters(
    marked: pl.DataFrame, pattern: str | None = None, each_source_apart: bool = False, unasked: bool = False
) -> pl.DataFrame:
    """row, source, number and title of each chapter, from the `heading_lines`. What is in no chapter is number 0.

    Chapters keep the numbers that the book gives them. Where those start again, as in a new volume, the count goes on.
    With `each_source_apart`, it starts again with each source. `unasked`, it finds none in a heap of documents.
    """
    lines: list[Line] = marked.rows()
    books = [list(own) for _, own in groupby(lines, lambda line: each_source_apart and line[1])]
    volumes = [_volumes(book, pattern) for book in books]
    chapters = [each for own in volumes for each in _counted_on(own)]
    if unasked and not pattern and _are_documents([volume for own in volumes for volume in own]):
        chapters = []
    return pl.DataFrame(list(_with_fronts(chapters, lines)) if chapters else [], _SCHEMA, orient="row")


def is_heap(marked: pl.DataFrame) -> bool:
    """Whether these `heading_lines` are of many documents that each count their own few chapters."""
    return _are_documents(_volumes(marked.rows(), None))


def _are_documents(volumes: list[Volume]) -> bool:
    return len(volumes) > _MOST_VOLUMES and sum(map(len, volumes)) < _FEWEST_IN_A_VOLUME * len(volumes)


def _volumes(lines: list[Line], pattern: str | None) -> list[Volume]:
    if pattern:
        return _in_sequence(_without_contents(list(read_own_headings(lines, pattern))))
    styles: dict[int, list[Heading]] = {}
    for heading in read_headings(lines):
        styles.setdefault(heading.style, []).append(heading)
    found = {style: _in_sequence(_without_contents(styles[style])) for style in sorted(styles)}
    for style in found.keys() - range(ORDINAL):
        found[style] = [volume for volume in found[style] if len(volume) > 1]
        # Numbered lists are everywhere. Headings are nearly all in sequence, but for a table of contents.
        if not styles[style][0].is_sure and 2 * sum(map(len, found[style])) < len(styles[style]):
            found[style] = []
    # In a folder of Markdown, one file that counts its chapters does not speak for all.
    sources = {style: len({each.source for volume in own for each in volume}) for style, own in found.items()}
    most = max((count for style, count in sources.items() if MARKDOWN <= style < BARE), default=0)
    chosen: list[Volume] = []
    for style, volumes in found.items():
        if sum(map(len, volumes)) > 1 and (style >= MARKDOWN or 2 * sources[style] >= most):
            chosen += _beside(chosen, volumes, lines[-1][0] - lines[0][0] + 1)
    return sorted(chosen, key=lambda volume: volume[0].row)


def _beside(chosen: list[Volume], volumes: list[Volume], rows: int) -> list[Volume]:
    """The volumes of another style, unless they are sections of the chosen ones, groups of them, or a mere list."""
    if not chosen:
        is_doubtful = not any(heading.is_sure for volume in volumes for heading in volume)
        covered = sum(_length(volume) * len(volume) for volume in volumes) if is_doubtful else rows
        return volumes if 3 * covered >= rows else []
    spans = sorted((volume[0].row, volume[-1].row) for volume in chosen)
    for volume in volumes:
        before = bisect_right(spans, volume[-1].row, key=lambda span: span[0])
        if before and spans[before - 1][1] >= volume[0].row:
            return []
    usual = median(map(_length, chosen))
    return [volume for volume in volumes if len(volume) > 1 and _SECTIONS_IN_A_CHAPTER * _length(volume) > usual]


def _length(volume: Volume) -> float:
    """The lines in a chapter, on average."""
    return (volume[-1].row - volume[0].row) / max(len(volume) - 1, 1)


def _without_contents(headings: list[Heading]) -> list[Heading]:
    """A table of contents is a rising run of headings with next to nothing between them."""
    runs = [headings[:1]] if headings else []
    for before, heading in pairwise(headings):
        # One line between may be a page number, a title or a volume's name.
        is_close = heading.row - before.row <= 2 and heading.source == before.source
        if is_close and (heading.number or 1) > (before.number or 0):
            runs[-1].append(heading)
        else:
            runs.append([heading])
    last_row = {_identity(heading): heading.row for heading in headings}
    kept: list[Heading] = []
    for run in runs:
        come_again = sum(last_row[_identity(each)] > each.row for each in run)
        are_empty = sum(after.row - each.row == 1 for each, after in pairwise(run))
        goes_on = bool(kept) and run[0].number == (kept[-1].number or 0) + 1
        is_contents = 2 * come_again > len(run) or (2 * are_empty > len(run) and not goes_on)
        kept += [] if len(run) > 1 and is_contents else run
    return kept


def _identity(heading: Heading) -> tuple[int | None, str]:
    """A table of contents may cut a title short, or add a page number to it."""
    return heading.number, "".join(heading.title.split())[: 2 if heading.number else None]


def _in_sequence(headings: list[Heading]) -> list[Volume]:
    """Drop repeated headings and mentions of chapters, and open a volume wherever the numbers start again."""
    next_sure: list[int | None] = [None]
    for heading in reversed(headings[1:]):
        next_sure.append(heading.number if heading.is_sure else next_sure[-1])
    volumes: list[Volume] = [[]]
    seen: set[int] = set()
    for heading, following in zip(headings, reversed(next_sure), strict=False):
        last = volumes[-1][-1].number or 0 if seen else 0
        is_first_here = not seen or volumes[-1][-1].source != heading.source
        number = last + 1 if heading.number is None else heading.number
        if not heading.is_sure:
            # A doubtful line is a heading only where the sequence lacks one. A file's first may have any number.
            may_open = is_first_here or heading.style >= ORDINAL
            fits = number == last + 1 or (may_open and number == 1) or (is_first_here and heading.style == ORDINAL)
            if not fits or following == number:
                continue
        elif number in seen and not is_first_here and (number == last or following == last + 1):
            continue
        elif number != last + 1 and following == last + 2 and not is_first_here:
            number = last + 1  # A misprint.
        if number in seen and (is_first_here or number <= min(seen) or following in seen):
            volumes.append([])
            seen = set()
        volumes[-1].append(heading._replace(number=number))
        seen.add(number)
    return [volume for volume in volumes if volume]


def _counted_on(volumes: list[Volume]) -> Iterator[Heading]:
    highest = -1
    for volume in volumes:
        numbers = [heading.number or 0 for heading in volume]
        offset = max(0, highest + 1 - min(numbers))
        highest = max(numbers) + offset
        yield from (each._replace(number=number + offset) for each, number in zip(volume, numbers, strict=True))


def _with_fronts(chapters: list[Heading], lines: Sequence[Line]) -> Iterator[tuple[int, str, int | None, str | None]]:
    """What comes before a source's first heading is part 0, but for a lone title, which goes with the chapter."""
    by_source: dict[str, list[Heading]] = {}
    for chapter in chapters:
        by_source.setdefault(chapter.source, []).append(chapter)
    for source, own_lines in groupby(lines, lambda line: line[1]):
        (row, _, first_line), own = next(own_lines), by_source.pop(source, [])
        if own and own[0].row <= row + (not re.search("[。．！？，]", first_line)):
            own[0] = own[0]._replace(row=row)
        else:
            yield row, source, 0, None
        yield from ((each.row, source, each.number, each.title or None) for each in own)
