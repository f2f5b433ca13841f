"""Running text: rejoin hard-wrapped lines, and cut it into blocks where no word is harmed."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise

import regex

from chengci.read.text.chapters import is_heading

#: Characters in a block. It is fixed, so that no result depends on memory or workers.
BLOCK = 2**19
_SAMPLE = 2**16
_NARROWEST, _WIDEST = 10, 200
#: A wrapped line may fall this far short, since wide letters and closing marks move the break.
_FULL, _OVERFULL = 0.85, 1.5
_FEWEST_FULL = 5
_INVISIBLE = "\u200b"
_SENTENCE_MARKS = "。！？!?．"
_CLOSERS = _SENTENCE_MARKS + '：:…”’」』）)"'
#: In order of preference: after a line, after a mark that ends every token, or between two ideographs.
_LAST_CUTS = [regex.compile(f"(?r){cut}") for cut in (r"\n", r"[\s，。！？、；]", r"\p{Han}(?=\p{Han})")]


def wrap_width(sample: str, forced: bool = False) -> int | None:
    """The width at which prose was wrapped, or None if line ends mean something, as in a list of titles."""
    lines = list(filter(None, map(str.strip, sample[:_SAMPLE].split("\n"))))
    if len(lines) < (1 if forced else _FEWEST_FULL):
        return None
    width = sorted(map(len, lines))[len(lines) * 9 // 10]
    shortest, longest = _FULL * width, _OVERFULL * width
    full = [line for line in lines if shortest <= len(line) <= longest]
    is_evident = (
        _NARROWEST <= width <= _WIDEST
        and len(full) >= max(_FEWEST_FULL, 0.35 * len(lines))
        and sum(line[-1] not in _CLOSERS for line in full) >= 0.55 * len(full)
        and sum(any(mark in line[:-1] for mark in _SENTENCE_MARKS) for line in full) >= 0.15 * len(full)
    )
    return width if is_evident or forced else None


def unwrap(blocks: Iterable[str], width: int) -> Iterator[str]:
    """Join each full line to the next. A sentence that is cut short goes on past blank lines and indents.

    >>> "".join(unwrap(["他姓孙，名悟\\n\\n  空。\\n完\\n"], 6))
    '他姓孙，名悟空。\\n完\\n'
    """
    last = ""  # The last character of a full line that waits for its next.
    for block in cut_blocks(blocks):
        pieces = []
        for line in block.splitlines():
            text = line.strip()
            if ("第" in text or "卷" in text or text[:1] in "#Cc") and text and is_heading(text):
                pieces.append("\n" * bool(last) + text + "\n")
                last = ""
                continue
            if last and last in _CLOSERS and (not text or line[0].isspace()):
                pieces.append("\n")
            elif last and not text:
                continue
            elif last and re.fullmatch("[A-Za-z]{2}", last + text[0]):
                pieces.append(" ")
            last = text[-1] if _FULL * width <= len(text) <= _OVERFULL * width else ""
            pieces.append(text if last else text + "\n")
        yield "".join(pieces)
    if last:
        yield "\n"


def hide_wrapping(text: str, unwrap: bool | None) -> str:
    """Where prose is hard-wrapped, its line ends become invisible characters. Every position stays."""
    width = None if unwrap is False else wrap_width(text, forced=bool(unwrap))
    if width is None:
        return text
    lines = text.split("\n")
    for at, (line, following) in enumerate(pairwise([line.strip() for line in lines])):
        if (
            following
            and _FULL * width <= len(line) <= _OVERFULL * width
            and not (line[-1].isascii() and following[0].isascii())
        ):
            lines[at] = lines[at].rstrip().ljust(len(lines[at]) + 1, _INVISIBLE)
            lines[at + 1] = lines[at + 1].lstrip().rjust(len(lines[at + 1]), _INVISIBLE)
        else:
            lines[at] += "\n"
    return "".join(lines)


def cut_blocks(texts: Iterable[str]) -> Iterator[str]:
    """The same text in blocks of about BLOCK characters, with a line end at the very end."""
    pending = ""
    for text in texts:
        pending += text
        start = 0
        while len(pending) - start > BLOCK:
            found = (cut.search(pending, start + BLOCK // 2, start + BLOCK) for cut in _LAST_CUTS)
            stop = next((match.end() for match in found if match), start + BLOCK)
            yield pending[start:stop]
            start = stop
        pending = pending[start:]
    if pending:
        yield pending if pending.endswith("\n") else pending + "\n"
