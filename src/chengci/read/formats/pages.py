"""Web pages: their text as a browser shows it, or their tables."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from chengci.read.formats.content import Prose, Workbook
from chengci.read.formats.sheets import Sheet, whole_number, workbook
from chengci.read.notes import Malformed
from chengci.read.sources.streams import Stream

#: Old pages leave hundreds of tags open.
MOST_DEPTH = 5000
_START = re.compile(
    r"(?is)\s*(?:<\?xml[^>]*>\s*)?(?:<!--.{0,999}?-->\s*)*<(?:!doctype html|html|head|body|meta|style|table)\b"
)
#: `rt` and `rp` hold the pinyin over a character.
_UNSEEN = frozenset("script style title template noscript select rt rp rtc".split())
_INLINE = _UNSEEN | frozenset(
    "a abbr b bdi bdo big cite code del dfn em font i ins kbd mark nobr q rb ruby s samp small span strike strong sub "
    "sup time tt u var wbr".split()
)
_CELLS = ("td", "th")


def recognises(stream: Stream) -> bool:
    return _START.match(stream.start) is not None


def read(stream: Stream) -> Prose | Workbook:
    """Sites export a table as a page named .xls. Any other page is prose, unless columns were asked for."""
    if stream.suffix not in (".xls", ".xlsx") and not (stream.reader.wants_table and "<table" in stream.start.lower()):
        return Prose(page_text(stream.blocks(), stream.name))
    tables = _Tables(stream.name)
    for _ in _parse(stream.blocks(), tables):
        pass
    return workbook(
        stream.name, {f"table {at}": sheet.grid() for at, sheet in enumerate(tables.sheets, 1) if sheet.rows}
    )


def page_text(blocks: Iterable[str], name: str) -> Iterator[str]:
    """A line for each paragraph."""
    text, unfinished = _Text(name), ""
    for is_last in _parse(blocks, text):
        *lines, unfinished = (unfinished + text.take() + "\n" * is_last).split("\n")
        if block := "".join(f"{line}\n" for line in map(str.strip, lines) if line):
            yield block


def _parse(blocks: Iterable[str], target: Any) -> Iterator[bool]:
    """Gives way after each block, and says whether it was the last. No tree is built, so a page may be of any size."""
    from lxml import etree

    parser = etree.HTMLParser(target=target, encoding="utf-8", huge_tree=True)
    parser.feed(b" ")
    for at, block in enumerate(blocks):
        if at:
            yield False
        parser.feed(block.encode())
    parser.close()
    yield True


class _Text:
    """What lxml calls as it parses."""

    def __init__(self, name: str) -> None:
        self._name, self._depth, self._unseen = name, 0, 0
        self._pieces: list[str] = []

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        self._depth += 1
        if self._depth > MOST_DEPTH:
            raise Malformed(f"{self._name} is nested over {MOST_DEPTH:,} levels deep, which no page is")
        self._unseen += tag in _UNSEEN
        if tag not in _INLINE:
            self._pieces.append("\t" if tag in _CELLS or tag == "img" else "\n")

    def end(self, tag: str) -> None:
        self._depth -= 1
        self._unseen -= tag in _UNSEEN
        if tag not in _INLINE and tag not in _CELLS and tag != "img":
            self._pieces.append("\n")

    def data(self, text: str) -> None:
        if not self._unseen:
            self._pieces.append(text)

    def close(self) -> None:
        pass

    def take(self) -> str:
        text, self._pieces = "".join(self._pieces), []
        return text


class _Tables(_Text):
    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.sheets: list[Sheet] = []
        self._open: list[Sheet] = []
        self._spans = [1, 1]

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        super().start(tag, attributes)
        if tag == "table":
            self.sheets.append(Sheet())
            self._open.append(self.sheets[-1])
        elif self._open and (tag == "tr" or (tag in _CELLS and not self._open[-1].rows)):
            self._open[-1].rows.append([])
        if tag in _CELLS:
            self.take()
            self._spans = [whole_number(attributes.get(name), 1) for name in ("colspan", "rowspan")]

    def end(self, tag: str) -> None:
        super().end(tag)
        if tag == "table":
            self._open.pop()
        elif tag in _CELLS and self._open:
            self._open[-1].add(self.take().strip(), *self._spans)
