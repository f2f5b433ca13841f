"""Read the input and apply a function to its chunks, on threads or on a cluster."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import TypeVar

from chengci.progress import report_progress
from chengci.read.chunks import Chunk, plan_tasks, read_chunks
from chengci.read.notes import Notes
from chengci.read.sources.listing import Source
from chengci.read.tables.columns import Request
from chengci.read.text.prose import BLOCK
from chengci.run.runner import Runner

R = TypeVar("R")


def map_chunks(
    function: Callable[[list[Chunk]], R], sources: Iterable[Source], request: Request, runner: Runner,
    notes: Notes, stage: str,
) -> Iterator[R]:  # fmt: skip
    """Results in the order of the input."""
    planned = plan_tasks(sources, request)
    tasks = list(planned) if isinstance(sources, list) else planned
    if runner.cluster:
        for results, task_notes in runner.map(partial(_read_task, function=function, request=request), tasks, stage):
            notes.add(task_notes)
            yield from results
        return

    # Decoding and parsing hold the GIL, so they stay on this thread while the others run the function.
    def batches() -> Iterator[list[Chunk]]:
        for done, task in enumerate(tasks):
            report_progress(stage, done / len(tasks) if isinstance(tasks, list) and len(tasks) > 1 else None)
            yield from _gather(read_chunks(task, request, notes))

    yield from runner.map_here(function, batches(), None)


def _read_task(task: list[Source], function: Callable[[list[Chunk]], R], request: Request) -> tuple[list[R], Notes]:
    notes = Notes()
    return [function(chunks) for chunks in _gather(read_chunks(task, request, notes))], notes


def _gather(chunks: Iterable[Chunk]) -> Iterator[list[Chunk]]:
    """Small files go together, since every batch has a fixed cost."""
    group: list[Chunk] = []
    size = 0
    for chunk in chunks:
        group.append(chunk)
        content = chunk.content
        size += (
            len(content) if isinstance(content, str) else len(content) + int(content["text"].str.len_bytes().sum()) // 3
        )
        if size >= BLOCK // 2:
            yield group
            group, size = [], 0
    if group:
        yield group
