"""Cut files or texts into words."""

from collections.abc import Generator, Iterable
from functools import partial
from typing import Any

import numpy as np

from chengci.lexicon.lexicon import Lexicon
from chengci.pipeline.job import Job
from chengci.read import Chunk, Input, Notes, Source, is_empty, is_frame, map_chunks, on_one_line, read_chunks
from chengci.run.store import Shared, Store, Stored
from chengci.segmentation.segmenter import Segmenter


def word_lists(job: Job) -> list[Any]:
    lexicon, sources, notes = _prepare(job)
    if _is_text(job.inputs):
        return lexicon.segment(job.inputs)
    text = "".join(map(_lines, read_chunks(sources, job.request().verbatim, notes)))
    _say(notes, job)
    return lexicon.segment(text.split("\n")[:-1])


def spaced_lines(job: Job) -> Generator[bytes]:
    """The segmented input as UTF-8, a block at a time."""
    lexicon, sources, notes = _prepare(job)
    cut = partial(_cut, segmenter=job.runner.share(lexicon.segmenter), outbox=job.runner.outbox)
    last = b"\n"
    for stored in map_chunks(cut, sources, job.request().verbatim, job.runner, notes, "Segmenting"):
        block = stored.take().tobytes()
        # A very long line comes in blocks, which end where words end.
        yield block if last.isspace() or block[:1].isspace() else b" " + block
        last = block[-1:]
    _say(notes, job)


def _is_text(inputs: Input) -> bool:
    if isinstance(inputs, str) or is_frame(inputs) or not isinstance(inputs, Iterable):
        return isinstance(inputs, str)
    return all(isinstance(each, str) or is_empty(each) for each in inputs)


def _prepare(job: Job) -> tuple[Lexicon, list[Source], Notes]:
    notes = Notes()
    sources = list(job.sources(notes))
    return job.lexicon(job.encode(sources, notes)) if job.given is None else job.given, sources, notes


def _say(notes: Notes, job: Job) -> None:
    """Learning has read the same input and said it all."""
    if job.given is not None:
        notes.say()


def _lines(chunk: Chunk) -> str:
    if isinstance(chunk.content, str):
        return chunk.content
    return str(on_one_line(chunk.content["text"]).str.join("\n").item()) + "\n"


def _cut(chunks: list[Chunk], segmenter: Shared[Segmenter], outbox: Store) -> Stored:
    spaced = np.frombuffer(segmenter.get().spaced("".join(map(_lines, chunks))), np.uint8)
    return outbox.put(spaced)
