"""`diff`: what changed between two lexicons."""

from pathlib import Path
from typing import TYPE_CHECKING

from chengci.commands.command import command
from chengci.options.output import OutputOptions

if TYPE_CHECKING:
    import polars as pl

    from chengci.lexicon.lexicon import Lexicon
    from chengci.options.kinds import Frame


@command(OutputOptions, "january.parquet february.parquet -o changes.xlsx")
def diff(
    old: "Lexicon | Frame | Path | str", new: "Lexicon | Frame | Path | str", options: OutputOptions
) -> "pl.DataFrame":
    """List the words that a new lexicon added or dropped, and those whose count or type changed.

    Each lexicon is a `Lexicon`, its table, or any file of one. The columns are word, change, old_count and new_count.
    """
    from chengci.lexicon.lexicon import as_lexicon
    from chengci.lexicon.merging import differences
    from chengci.pipeline.results import check_table, deliver_table
    from chengci.progress import log

    check_table(options.output)
    table = differences(as_lexicon(old).table, as_lexicon(new).table)
    log.info(", ".join(f"{(table['change'] == change).sum():,} {change}" for change in ("added", "dropped", "changed")))
    deliver_table(table, options.output)
    return table
