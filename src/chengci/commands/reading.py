"""What every command does first: check where results will go, and read the input."""

import os
from collections.abc import Iterable, Mapping, Sized
from pathlib import Path
from typing import Any, Literal

from chengci.encode.corpus import Corpus, build_corpus
from chengci.errors import ChengciError
from chengci.lexicon.selection import MARKS
from chengci.options import ReadOptions, TimeOptions, pick
from chengci.output.files import check_target
from chengci.read import File, Input, Notes, Request, Source, list_sources
from chengci.run.runner import Runner


def request_for(
    options: Mapping[str, Any], time: Literal["no", "if evident", "yes"] = "no", by: Iterable[str] = ()
) -> Request:
    return Request(pick(ReadOptions, options), pick(TimeOptions, options), time, tuple(by))


def output_files(options: Mapping[str, Any]) -> list[Path]:
    return [Path(options[name]) for name in ("output", "plot") if options.get(name)]


def refuse_overwriting(read: Path | str, targets: Iterable[Path]) -> None:
    if any(Path(read).expanduser().resolve() == target.expanduser().resolve() for target in targets):
        raise ChengciError(f"{read} is both read and written: choose another name for the output")


def find_sources(inputs: Input, options: Mapping[str, Any], runner: Runner, notes: Notes) -> Iterable[Source]:
    """The input, checked against the files that the command will write."""
    targets = output_files(options)
    for target in targets:
        check_target(target)
    # In a word list a str is a word, but as a lexicon it names a file.
    lists = [item for name in MARKS for item in options.get(name, ()) if isinstance(item, os.PathLike)]
    for file in [*lists, options.get("lexicon")]:
        if isinstance(file, str | os.PathLike):
            refuse_overwriting(os.fspath(file), targets)
    resolved = {target.expanduser().resolve() for target in targets}

    def checked(source: Source) -> Source:
        if isinstance(source, File) and source.path in resolved:  # Listed files are resolved already.
            refuse_overwriting(source.path, targets)
        return source

    sources = map(checked, list_sources(inputs, runner.store, notes))
    # A generator of texts stays lazy; anything else is listed first, so that progress has a total.
    return list(sources) if isinstance(inputs, Sized | os.PathLike) else sources


def open_corpus(inputs: Input, options: Mapping[str, Any], runner: Runner, request: Request | None = None) -> Corpus:
    notes = Notes()
    sources = find_sources(inputs, options, runner, notes)
    request, mixed = request or request_for(options), options["method"] == "auto"
    return build_corpus(sources, request, mixed, runner, notes, options["min_count"])
