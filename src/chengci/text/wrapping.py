"""Hard-wrapped prose. Its line ends cut words in two, but in a list of titles or sentences they mean something."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from chengci.text.headings import is_heading

#: It takes the place of a line end that was only a wrap.
HIDDEN = "\u200b"
#: Each stretch of about this many characters is judged by itself.
_STRETCH = 2**16
_NARROWEST, _WIDEST = 10, 200
#: A wrapped line may fall this far short, since wide letters and closing marks move the break.
_FULL, _OVERFULL = 0.85, 1.5
_FEWEST_FULL = 5
_SENTENCE_MARKS = "。！？!?．"
_CLOSERS = _SENTENCE_MARKS + '：:…”’」』）)"'
#: A wrap falls anywhere, so the text across it is at least this much like the text inside a line.
_ALIKE = 0.5
#: With fewer pairs expected to come again, it says nothing that none does.
_TELLING_PAIRS = 4


def stripped_lines(text: str) -> list[str]:
    return list(map(str.strip, text.split("\n")))


def hide_wrapping(text: str, stripped: list[str], unwrap: bool | None, heading: str | None) -> str:
    """The line ends that are only wraps, and the indents and blank lines after them, become `HIDDEN`.

    Every character keeps its position. `unwrap` is the option, and `heading` the user's pattern for headings.

    >>> text = "他姓孙，名悟\\n\\n  空。\\n完\\n"
    >>> hide_wrapping(text, stripped_lines(text), unwrap=True, heading=None).replace(HIDDEN, "_")
    '他姓孙，名悟____空。\\n完\\n'
    """
    if unwrap is False:
        return text
    count = len(text) // _STRETCH + 1
    ends = [len(stripped) * part // count for part in range(count + 1)]
    widths = [_wrap_width(list(filter(None, stripped[start:stop])), bool(unwrap)) for start, stop in pairwise(ends)]
    if not any(widths):
        return text
    width_of_line = np.repeat(widths, np.diff(ends)).tolist()
    return "".join(_joined(text.split("\n"), stripped, width_of_line, heading))[: len(text)]


def _joined(lines: list[str], stripped: list[str], widths: list[int], heading: str | None) -> Iterator[str]:
    """A full line is joined to the next. A sentence that is cut short goes on past blank lines and indents."""
    last, gap = "", ""  # The last character of a full line, and the white space since the last text.
    for line, text, width in zip(lines, stripped, widths, strict=True):
        if not text:
            gap += line + "\n"
            continue
        indent = line.index(text[0])
        stands_alone = width and is_heading(text, heading)
        is_new_paragraph = last in _CLOSERS and (indent or gap.count("\n") > 1)
        gap += line[:indent]
        if last and not stands_alone and not is_new_paragraph:
            gap = (" " if re.fullmatch("[A-Za-z]{2}", last + text[0]) else "").ljust(len(gap), HIDDEN)
        yield gap + text
        last = text[-1] if _FULL * width <= len(text) <= _OVERFULL * width and not stands_alone else ""
        gap = line[indent + len(text) :] + "\n"
    yield gap


def _wrap_width(lines: list[str], forced: bool) -> int:
    """The width at which these lines were wrapped, or 0."""
    if len(lines) < (1 if forced else _FEWEST_FULL):
        return 0
    lengths = sorted(map(len, lines))
    width = lengths[len(lines) * 9 // 10]
    if forced or not _NARROWEST <= width <= _WIDEST:
        return width * forced
    shortest, longest = _FULL * width, _OVERFULL * width
    if bisect_right(lengths, longest) - bisect_left(lengths, shortest) < max(_FEWEST_FULL, 0.35 * len(lines)):
        return 0
    full = [line for line in lines if shortest <= len(line) <= longest]
    is_evident = (
        sum(line[-1] not in _CLOSERS for line in full) >= 0.55 * len(full)
        and sum(any(mark in line[:-1] for mark in _SENTENCE_MARKS) for line in full) >= 0.15 * len(full)
        and _run_on(lines, shortest)
    )
    return width if is_evident else 0


def _run_on(lines: list[str], shortest: float) -> bool:
    """Whether the pairs of characters across the ends of full lines are like those inside lines."""
    points = np.frombuffer("".join(lines).encode("utf-32-le", "surrogatepass"), np.uint32).astype(np.int64)
    lengths = np.array(list(map(len, lines)))
    ends = np.cumsum(lengths)[:-1] - 1
    is_han = (points >= 0x3400) & (points < 0xA000)
    pairs, is_pair = points[:-1] << 21 | points[1:], is_han[:-1] & is_han[1:]
    wraps = ends[lengths[:-1] >= shortest]
    across = pairs[wraps[is_pair[wraps]]]
    if len(across) < _ALIKE * len(wraps) * is_pair.mean():
        return False
    inside, counts = np.unique(np.delete(pairs, ends)[np.delete(is_pair, ends)], return_counts=True)
    expected = len(across) * counts[counts > 1].sum() / max(counts.sum(), 1)
    return bool(expected < _TELLING_PAIRS or np.isin(across, inside).sum() >= _ALIKE * expected)
