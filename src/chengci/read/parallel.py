"""Read the input and apply a function to its chunks, on threads or on a cluster."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import TypeVar

import numpy as np

from chengci.errors import ChengciError
from chengci.progress import report_progress
from chengci.read.chunks import Chunk, read_chunks, reader_for
from chengci.read.formats.content import gathered
from chengci.read.formats.registry import PLAIN, SUFFIXES, format_of
from chengci.read.notes import Notes
from chengci.read.request import Request
from chengci.read.sources import decoding
from chengci.read.sources.containers import open_file
from chengci.read.sources.files import File, Span
from chengci.read.sources.listing import Source
from chengci.run.runner import Runner
from chengci.text.blocks import BLOCK

R = TypeVar("R")
#: What one worker reads at a time.
TASK_BYTES, _PIECES = 2**24, 64
#: In these, the byte 0x0A is always a line end.
_SPLITTABLE_ENCODINGS = ("utf-8", "utf-8-sig", "gb18030", "gbk", "gb2312", "big5", "big5hkscs", "cp932", "euc_jis_2004")


def map_chunks(
    function: Callable[[list[Chunk]], R],
    sources: Iterable[Source],
    request: Request,
    runner: Runner,
    notes: Notes,
    stage: str,
) -> Iterator[R]:
    """Results in the order of the input."""
    parts = (part for source in sources for part in _split(source, request))
    planned = gathered(parts, lambda part: part.size, TASK_BYTES)
    tasks = list(planned) if isinstance(sources, list) else planned
    if runner.cluster:
        for results, task_notes in runner.map(partial(_read_task, function=function, request=request), tasks, stage):
            notes.add(task_notes)
            yield from results
    else:
        # Decoding and parsing hold the GIL, so they stay on this thread while the others run the function.
        yield from runner.map_here(function, _batches(tasks, request, notes, stage), None)
    notes.check()


def _batches(tasks: Iterable[list[Source]], request: Request, notes: Notes, stage: str) -> Iterator[list[Chunk]]:
    for done, task in enumerate(tasks):
        report_progress(stage, done / len(tasks) if isinstance(tasks, list) and len(tasks) > 1 else None)
        yield from _gather(read_chunks(task, request, notes))


def _read_task(task: list[Source], function: Callable[[list[Chunk]], R], request: Request) -> tuple[list[R], Notes]:
    notes = Notes()
    return [function(chunks) for chunks in _gather(read_chunks(task, request, notes))], notes


def _gather(chunks: Iterable[Chunk]) -> Iterator[list[Chunk]]:
    return gathered(chunks, lambda chunk: chunk.characters, BLOCK // 2)


def _split(file: Source, request: Request) -> Iterator[Source]:
    """A large plain file becomes parts, so that workers can read them side by side."""
    if not (
        isinstance(file, File) and file.size > 2 * TASK_BYTES and (encoding := _splittable_encoding(file, request))
    ):
        yield file
        return
    with file.path.open("rb") as stream:
        start, line = 0, 1
        while start < file.size:
            # Small pieces stay in the processor's cache.
            pieces = (np.frombuffer(stream.read(-(-TASK_BYTES // _PIECES)), np.uint8) for _ in range(_PIECES))
            lines = sum(np.count_nonzero(piece == ord("\n")) for piece in pieces) + 1
            while (rest := stream.readline(decoding.BLOCK_BYTES)) and not rest.endswith(b"\n"):
                pass
            stop = min(stream.tell(), file.size)
            yield replace(file, span=Span(start, encoding, line), size=stop - start)
            start, line = stop, line + int(lines)


def _splittable_encoding(file: File, request: Request) -> str | None:
    """The encoding of a file whose lines stand alone, or None for any other file."""
    with suppress(ChengciError):
        for stream in open_file(file, reader_for(request, Notes()), SUFFIXES):
            if not stream.path or request.needs_table or format_of(stream) is not PLAIN:
                break
            encoding = stream.reader.encoding or decoding.detect(stream.head, file.name)
            return encoding if encoding in _SPLITTABLE_ENCODINGS else None
    return None
