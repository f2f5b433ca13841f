"""What is done to a text's words once it is cut. A span is a row of start and end."""

from functools import cache

import numpy as np
import regex

from chengci.run.kernel import Array, kernel
from chengci.text import characters
from chengci.text.characters import BLANK, CODE_POINTS, NEW_LINE


@cache
def blanks() -> Array:
    """Which code points are white space."""
    return _table(r"[\s\x1c-\x1f]")


@cache
def punctuation() -> Array:
    """Which code points are white space, punctuation or signs. Emoji are not: they carry meaning."""
    return _table(r"[[\p{Z}\p{P}\p{S}\p{Cc}\p{Cf}]--\p{Emoji_Presentation}]")


def _table(pattern: str) -> Array:
    table = np.zeros(CODE_POINTS, bool)
    for run in regex.finditer(f"(?V1){pattern}+", characters.from_points(np.arange(0x20000, dtype=np.uint32))):
        table[run.start() : run.end()] = True
    return table


@kernel
def keeping_whole(cuts: Array, matches: Array) -> Array:
    """Make one word of each match that is cut. Of two that overlap, the first is kept whole."""
    kept = np.empty(len(cuts) + 2 * len(matches), np.int32)
    kept[0] = 0
    count, at, taken = 1, 1, 0
    for row in range(len(matches)):
        start, end = matches[row, 0], matches[row, 1]
        if start < taken:
            continue
        taken = end
        while cuts[at] <= start:
            kept[count] = cuts[at]
            count, at = count + 1, at + 1
        if cuts[at] >= end:
            continue
        if kept[count - 1] < start:
            kept[count] = start
            count += 1
        kept[count] = end
        count += 1
        while at < len(cuts) and cuts[at] <= end:
            at += 1
    rest = len(cuts) - at
    kept[count : count + rest] = cuts[at:]
    return kept[: count + rest]


@kernel
def with_inner(spans: Array, matches: Array) -> Array:
    """Each span, followed by the shorter matches inside it."""
    both, count, at = np.empty((len(spans) + len(matches), 2), np.int32), 0, 0
    for row in range(len(spans)):
        start, end = spans[row, 0], spans[row, 1]
        both[count, 0], both[count, 1] = start, end
        count += 1
        while at < len(matches) and matches[at, 0] < end:
            if matches[at, 0] >= start and matches[at, 1] <= end and matches[at, 1] - matches[at, 0] < end - start:
                both[count, 0], both[count, 1] = matches[at, 0], matches[at, 1]
                count += 1
            at += 1
    return both[:count]


@kernel
def is_among(spans: Array, matches: Array) -> Array:
    """Both are in order of start."""
    found, first = np.zeros(len(spans), np.bool_), 0
    for row in range(len(spans)):
        while first < len(matches) and matches[first, 0] < spans[row, 0]:
            first += 1
        at = first
        while at < len(matches) and matches[at, 0] == spans[row, 0]:
            found[row] |= matches[at, 1] == spans[row, 1]
            at += 1
    return found


@kernel
def is_made_of(spans: Array, points: Array, table: Array) -> Array:
    found = np.empty(len(spans), np.bool_)
    for row in range(len(spans)):
        at = spans[row, 0]
        while at < spans[row, 1] and table[points[at]]:
            at += 1
        found[row] = at == spans[row, 1]
    return found


@kernel
def spaced_text(points: Array, cuts: Array, is_blank: Array) -> Array:
    """The text with a space at each cut, except where there is white space already."""
    spaced = np.empty(len(points) + len(cuts), np.uint32)
    end, word = 0, 1
    was_blank = True
    for at in range(len(points)):
        point = points[at]
        blank = is_blank[point]
        is_cut = at == cuts[word]
        spaced[end] = BLANK
        end += is_cut & (not blank) & (not was_blank)
        spaced[end] = point
        end, word, was_blank = end + 1, word + is_cut, blank
    return spaced[:end]


@kernel
def spaced_words(points: Array, spans: Array) -> Array:
    """The words of each line with a space between them. No span holds a line end."""
    size = len(points) + len(spans)
    for row in range(len(spans)):
        size += spans[row, 1] - spans[row, 0]
    spaced, end, row = np.empty(size, np.uint32), 0, 0
    for at in range(len(points)):
        while row < len(spans) and spans[row, 0] == at:
            spaced[end] = BLANK
            end += end > 0 and spaced[end - 1] != NEW_LINE
            for inner in range(at, spans[row, 1]):
                spaced[end] = points[inner]
                end += 1
            row += 1
        spaced[end] = NEW_LINE
        end += points[at] == NEW_LINE
    return spaced[:end]
