"""What every command that reads text does first: start the workers, read the input, and get a lexicon."""

import os
from collections.abc import Iterable, Iterator, Sized
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from chengci.encode.corpus import Corpus, build_corpus
from chengci.lexicon.contents import Contents
from chengci.lexicon.learning import Plan, learn
from chengci.lexicon.lexicon import contents_of
from chengci.options.contrast import HeadingOptions
from chengci.options.dates import TimeOptions
from chengci.options.declaration import Options
from chengci.options.lexicon import LexiconOptions, Settings
from chengci.options.reading import ReadOptions
from chengci.options.running import RunOptions
from chengci.options.thresholds import ThresholdOptions
from chengci.output.files import can_be_lost, refuse_overwriting
from chengci.read import File, Input, Notes, Request, Source, list_sources
from chengci.run.fork import refuse_forked_child
from chengci.run.memory import share_one_heap
from chengci.run.runner import Runner, start


@dataclass(frozen=True)
class Job:
    """One run of a command. It hands each stage that stage's own options."""

    inputs: Input
    options: Options
    runner: Runner
    plan: Plan
    #: The lexicon that the caller gave, under any thresholds and lists that came with it.
    given: Contents | None
    #: The files met so far.
    files: list[Path]

    def sources(self, notes: Notes) -> Iterable[Source]:
        """The input, checked against the files that the command will write."""
        targets = [target for target in self.options.files("written") if can_be_lost(target)]

        def checked(sources: list[Source]) -> list[Source]:
            files = [source.path for source in sources if isinstance(source, File)]
            self.files.extend(files)
            refuse_overwriting(files, targets)
            return sources

        found = list_sources(self.inputs, self.runner.store, notes)
        # A generator of texts stays lazy; anything else is listed first, so that progress has a total.
        if isinstance(self.inputs, Sized | os.PathLike):
            return checked(list(found))
        return (checked([source])[0] for source in found)

    def request(self, time: Literal["no", "if evident", "yes"] = "no", by: Iterable[str] = ()) -> Request:
        reading, times, heading = (
            self.options.only(ReadOptions),
            self.options.only(TimeOptions),
            self.options.only(HeadingOptions).heading,
        )
        return Request(reading, times, time, tuple(by), heading=heading, spill_dir=self.runner.store.folder)

    def read(self, request: Request | None = None) -> Corpus:
        notes = Notes()
        return self.encode(self.sources(notes), notes, request)

    def encode(self, sources: Iterable[Source], notes: Notes, request: Request | None = None) -> Corpus:
        request, settings = request or self.request(), self.plan.settings
        return build_corpus(sources, request, settings.is_judged, self.runner, notes, settings.min_count)

    def contents(self, corpus: Corpus, plan: Plan | None = None) -> Contents:
        """Those of the given lexicon, or else the corpus's own."""
        return self.given or learn(corpus, self.runner, plan or self.plan).made_from(self.files)


@contextmanager
def start_job(inputs: Input, options: Options) -> Iterator[Job]:
    """Faults in the options, the word lists and a given lexicon show before any text is read."""
    refuse_forked_child()
    if options.only(RunOptions).memory:
        share_one_heap()  # Before polars starts threads, whose heaps would stay.
    given = None
    if isinstance(options, LexiconOptions) and options.lexicon is not None:
        given = contents_of(options.lexicon)
        if script := options.script or given.main.options.get("script"):
            given, options = given.in_script(script), replace(options, script=script)
        if changes := options.only(ThresholdOptions).changed():
            given = given.filtered(changes)
    plan = Plan.of(options.only(Settings))
    with start(options.only(RunOptions)) as runner:
        yield Job(inputs, options, runner, plan, given, options.files("read"))
