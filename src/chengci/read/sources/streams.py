"""A named stream of bytes, which a format may read as bytes or as text."""

import io
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path
from typing import Protocol

from chengci.errors import ChengciError
from chengci.read.notes import Notes
from chengci.read.sources import decoding

#: Workbooks, documents and archives inside archives are held in memory whole.
MOST_WHOLE_BYTES = 2**32


class Readable(Protocol):
    def read(self, size: int, /) -> bytes: ...


@dataclass(frozen=True)
class Reader:
    """What a format needs to know of whoever reads it."""

    notes: Notes
    encoding: str | None = None
    #: Columns were asked for, so what could be a table is one.
    wants_table: bool = False


@dataclass
class Stream:
    name: str
    #: In lower case, and without the suffix of any compression.
    suffix: str
    head: bytes
    rest: Readable
    reader: Reader
    #: Found in a folder or an archive, so it is skipped if it cannot be read.
    optional: bool
    #: The file itself, if it is neither compressed nor in an archive.
    path: Path | None = None
    #: The names in a document that is a zip file, such as a docx.
    members: frozenset[str] = frozenset()
    _start: str | None = None
    _later: Iterator[str] = field(default_factory=lambda: iter(()))

    def whole(self) -> bytes:
        blocks = [self.head]
        while block := self.rest.read(decoding.BLOCK_BYTES):
            blocks.append(block)
            check_whole(self.name, len(blocks) * decoding.BLOCK_BYTES)
        return b"".join(blocks)

    def seekable(self) -> Path | io.BytesIO:
        return self.path or io.BytesIO(self.whole())

    @property
    def start(self) -> str:
        """The first block of text."""
        if self._start is None:
            self._later = decoding.decode(self.head, self.rest.read, self.name, self.reader.encoding, self.reader.notes)
            self._start = next(self._later, "")
        return self._start

    def blocks(self) -> Iterator[str]:
        return chain([self.start] if self.start else [], self._later)

    def line_blocks(self) -> Iterator[str]:
        """Blocks of whole lines."""
        pending: list[str] = []
        for block in self.blocks():
            if end := block.rfind("\n") + 1:
                yield "".join([*pending, block[:end]])
                pending.clear()
            pending.append(block[end:])
        if last := "".join(pending):
            yield last

    def lines(self) -> Iterator[str]:
        return chain.from_iterable(block.removesuffix("\n").split("\n") for block in self.line_blocks())


def check_whole(name: str, size: int) -> None:
    if size > MOST_WHOLE_BYTES:
        raise ChengciError(f"{name} unpacks to over {MOST_WHOLE_BYTES >> 30} GB: save it as text or CSV")
