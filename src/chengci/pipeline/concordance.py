"""The run of `contexts`, which reads the text and learns nothing."""

import polars as pl

from chengci.contrast.aliases import read_aliases
from chengci.contrast.concordance import concordance
from chengci.contrast.strings import Finder
from chengci.errors import ChengciError
from chengci.options.contrast import AliasOptions
from chengci.pipeline.job import Job
from chengci.progress import counted, log
from chengci.read import Notes


def find_contexts(job: Job, word: str, margin: int, top: int | None) -> pl.DataFrame:
    if not isinstance(word, str):
        raise ChengciError(f"contexts takes the word first and the input second, not {word!r} first")
    finder = Finder.of([word], read_aliases(job.options.only(AliasOptions).aliases), job.plan.settings.script)
    notes = Notes()
    sources, request = job.sources(notes), job.request("if evident")
    table, total = concordance(sources, request, job.runner, notes, finder, finder.index[word], margin, top)
    if total:
        log.info("found %s", counted(total, "occurrence"))
    else:
        log.warning("%s does not occur in the input", word)
    return table
