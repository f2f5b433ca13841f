"""`groups`: the words that mark each group of posts."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from chengci.commands.command import command
from chengci.errors import ChengciError, spelled
from chengci.options.contrast import ContrastOptions
from chengci.options.declaration import Kind, Parsed, option
from chengci.options.kinds import Input, several
from chengci.options.lexicon import LexiconOptions
from chengci.options.output import ResultOptions

if TYPE_CHECKING:
    from polars import DataFrame


def _pair(value: object) -> tuple[str, str]:
    first, second = dict.fromkeys(map(str, several(value)))
    return first, second


class GroupsOptions(LexiconOptions, ResultOptions, ContrastOptions):
    compare: Parsed[Sequence[str | int] | None, tuple[str, str] | None] = option(
        Kind("A B", "two different groups", _pair, arity=2), "Compare these two groups with each other."
    )


@command(
    GroupsOptions, "reviews.csv --by city --top 10", "posts.csv --by age:18,30,45 --by gender", "a.txt b.txt --by file"
)
def groups(inputs: Input, options: GroupsOptions) -> "DataFrame":
    """Find the words that mark each group of posts.

    Each group of `by` is set against the rest, or with `compare` two groups against each other. The columns
    are group, word, count, expected and score, then ratio, p_value, q_value and example.
    """
    from chengci.contrast.groups import Groups
    from chengci.pipeline import contrast
    from chengci.pipeline.job import start_job
    from chengci.pipeline.results import check_table

    if not options.by:
        raise ChengciError(f"groups needs {spelled('by')}: a column, or hour, weekday or file")
    check_table(options.output, options.plot)
    with start_job(inputs, options) as job:
        corpus, groupings = contrast.read_labelled(job, options.only(ContrastOptions), "no")
        slices = Groups.of(corpus, groupings, options.only(ContrastOptions), options.compare)
        lexicon = job.lexicon(corpus, contrast.MOST_MIN_COUNT)
        counts = contrast.count_slices(corpus, job.runner, lexicon, slices.slice_of_post)
        table = slices.marked_words(counts, corpus, options.fdr, options.top)
    return contrast.deliver(table, options.only(ResultOptions), options.fdr, shows_all=bool(options.top))
