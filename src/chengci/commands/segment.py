"""`segment`: cut files or texts into words."""

from collections.abc import Generator, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import Any, Unpack

import numpy as np

from chengci.commands.discover import given_lexicon
from chengci.commands.reading import find_sources, request_for
from chengci.encode.corpus import build_corpus
from chengci.lexicon.learning import Plan, learn
from chengci.lexicon.lexicon import Lexicon
from chengci.options import SegmentOptions, resolve
from chengci.output.files import whole_file
from chengci.output.tables import refuse_table_suffix
from chengci.read import Chunk, Input, Notes, Source, is_empty, is_frame, map_chunks, on_one_line, read_chunks
from chengci.run.runner import Runner, start
from chengci.run.store import Shared, Store, Stored
from chengci.segmentation.segmenter import Segmenter


def segment(inputs: Input, /, **given: Unpack[SegmentOptions]) -> list[Any] | None:
    """Cut text into words, with `lexicon` or else with one learned from the text itself.

    A `str` gives a list of words, and a list of `str` a list of those; files and frames give a list for
    each line or row. With `output`, the lines are streamed to that file instead, words joined by spaces.
    """
    options = resolve(SegmentOptions, given)
    if options["output"]:
        refuse_table_suffix(Path(options["output"]), "segment writes plain text")
        with whole_file(Path(options["output"])) as file:
            file.writelines(spaced_lines(inputs, options))
        return None
    inputs = list(inputs) if isinstance(inputs, Iterator) else inputs
    with start(options) as runner:
        lexicon, sources, notes = _prepare(inputs, options, runner)
        if _is_text(inputs):
            return lexicon.segment(inputs)
        text = "".join(map(_lines, read_chunks(sources, request_for(options).verbatim, notes)))
    _say(notes, options)
    return lexicon.segment(text.split("\n")[:-1])


def spaced_lines(inputs: Input, options: SegmentOptions) -> Generator[bytes]:
    """The segmented input as UTF-8, a block at a time."""
    with start(options) as runner:
        lexicon, sources, notes = _prepare(inputs, options, runner)
        cut = partial(_cut, segmenter=runner.share(lexicon.segmenter), outbox=runner.outbox)
        last = b"\n"
        for stored in map_chunks(cut, sources, request_for(options).verbatim, runner, notes, "Segmenting"):
            block = stored.take().tobytes()
            # A very long line comes in blocks, which end where words end.
            yield block if last.isspace() or block[:1].isspace() else b" " + block
            last = block[-1:]
    _say(notes, options)


def _is_text(inputs: Input) -> bool:
    if isinstance(inputs, str) or is_frame(inputs) or not isinstance(inputs, Iterable):
        return isinstance(inputs, str)
    return all(isinstance(each, str) or is_empty(each) for each in inputs)


def _prepare(inputs: Input, options: SegmentOptions, runner: Runner) -> tuple[Lexicon, list[Source], Notes]:
    notes, lexicon, plan = Notes(), given_lexicon(options), Plan.of(options)
    sources = list(find_sources(inputs, options, runner, notes))
    if lexicon is None:
        corpus = build_corpus(sources, request_for(options), plan.is_judged, runner, notes, options["min_count"])
        lexicon = learn(corpus, runner, plan)
    return lexicon, sources, notes


def _say(notes: Notes, options: SegmentOptions) -> None:
    """Learning has read the same input and said it all."""
    if options["lexicon"] is not None:
        notes.say()


def _lines(chunk: Chunk) -> str:
    if isinstance(chunk.content, str):
        return chunk.content
    return str(on_one_line(chunk.content["text"]).str.join("\n").item()) + "\n"


def _cut(chunks: list[Chunk], segmenter: Shared[Segmenter], outbox: Store) -> Stored:
    spaced = np.frombuffer(segmenter.get().spaced("".join(map(_lines, chunks))), np.uint8)
    return outbox.put(spaced)
