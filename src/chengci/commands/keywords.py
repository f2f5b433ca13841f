"""`keywords`: the best terms of each post or file."""

from dataclasses import replace
from typing import TYPE_CHECKING

from chengci.commands.command import command
from chengci.options.declaration import option
from chengci.options.kinds import Input, whole
from chengci.options.lexicon import LexiconOptions
from chengci.options.output import OutputOptions
from chengci.options.thresholds import TypeOptions

if TYPE_CHECKING:
    from polars import DataFrame

#: Up to this many characters, a string that one document repeats is worth counting.
_SMALL_CORPUS = 2_000_000


class KeywordsOptions(LexiconOptions, TypeOptions, OutputOptions):
    top: int = option(whole(1), "Keywords for each document.", 5)


@command(KeywordsOptions, "papers.csv -o keywords.xlsx", "notes/ --top 10", "new.csv --lexicon terms.parquet")
def keywords(inputs: Input, options: KeywordsOptions) -> "DataFrame":
    """Give the best terms of each post or file, with the corpus as the background.

    The columns are source, line and keywords, which are joined by 、 with the best first.
    """
    from chengci.commands.delivery import check_table, deliver_table
    from chengci.contrast.lines import Scan
    from chengci.lexicon.job import start_job
    from chengci.linking.entries import things_in
    from chengci.linking.keywords import Keywords, find_keywords
    from chengci.read import Notes

    check_table(options.output)
    with start_job(inputs, options) as job:
        contents, plan, sources = job.given, job.plan.with_terms(), list(job.sources(notes := Notes()))
        if contents is None:
            corpus = job.encode(sources, notes)
            least = plan.settings.min_count or (2 if corpus.unit_count < _SMALL_CORPUS else None)
            contents = job.contents(corpus, replace(plan, settings=replace(plan.settings, min_count=least)))
        contents.typed_entries(options.type)  # It refuses an unknown type.
        scan = Scan(job, sources, job.request(), notes, is_repeated=contents.terms is not None)
        candidates = Keywords.of(contents, options.type, things_in(scan, job.runner, contents))
        table = find_keywords(scan, job.runner, candidates, options.top)
        if job.given:
            notes.say()
    deliver_table(table, options.output)
    return table
