"""What every command does first: check where results will go, and read the input."""

import os
from collections.abc import Iterable, Mapping, Sized
from pathlib import Path
from typing import Any, Literal

from chengci.encode.corpus import Corpus, build_corpus
from chengci.errors import ChengciError
from chengci.options import ReadOptions, TimeOptions, pick
from chengci.output.files import check_target
from chengci.read.columns import Request
from chengci.read.notes import Notes
from chengci.read.sources import File, Input, Source, list_sources
from chengci.run.runner import Runner


def request_for(
    options: Mapping[str, Any], time: Literal["no", "if evident", "yes"] = "no", by: Iterable[str] = ()
) -> Request:
    return Request(pick(ReadOptions, options), pick(TimeOptions, options), time, tuple(by))


def find_sources(inputs: Input, options: Mapping[str, Any], runner: Runner, notes: Notes) -> Iterable[Source]:
    """The input, checked against the files that the command will write."""
    targets = [Path(options[name]) for name in ("output", "plot") if options.get(name)]
    for target in targets:
        check_target(target)
    resolved = {target.expanduser().resolve() for target in targets}
    for name in ("known", "exclude", "include", "lexicon"):
        files = options.get(name) if isinstance(options.get(name), tuple) else [options.get(name)]
        for file in files or ():
            if isinstance(file, os.PathLike) and Path(file).resolve() in resolved:
                raise ChengciError(f"{file} is both read and written: choose another name for the output")

    def checked(source: Source) -> Source:
        if isinstance(source, File) and source.path in resolved:
            raise ChengciError(f"{source.name} is both read and written: choose another name for the output")
        return source

    sources = map(checked, list_sources(inputs, runner.store, notes))
    # A generator of texts stays lazy; anything else is listed first, so that progress has a total.
    return list(sources) if isinstance(inputs, Sized | os.PathLike) else sources


def open_corpus(inputs: Input, options: Mapping[str, Any], runner: Runner, request: Request | None = None) -> Corpus:
    notes = Notes()
    sources = find_sources(inputs, options, runner, notes)
    request, mixed = request or request_for(options), options["method"] == "auto"
    return build_corpus(sources, request, mixed, runner, notes, options["min_count"])
