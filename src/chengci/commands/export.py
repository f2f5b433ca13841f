"""`export`: lexicons as another tool's dictionary."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

from chengci.commands.command import command
from chengci.errors import ChengciError
from chengci.options.dictionaries import DictionaryOptions
from chengci.options.thresholds import ListOptions

if TYPE_CHECKING:
    from chengci.lexicon.lexicon import Lexicon
    from chengci.options.kinds import Frame

_Lexicon: TypeAlias = "Lexicon | Frame | Path | str"


class ExportOptions(ListOptions, DictionaryOptions):
    pass


@command(
    ExportOptions,
    "words.xlsx --format jieba -o user.dict",
    "january.parquet february.parquet --exclude rejected.txt --format ik -o user.dic",
)
def export(lexicons: "_Lexicon | Sequence[_Lexicon]", options: ExportOptions) -> str:
    """Turn one or more lexicons, or any files of them, edited or not, into another tool's dictionary.

    Several lexicons are given as a list, and merged. Returns the dictionary's text, which is also written to `output`
    if that is given.
    """
    from chengci.lexicon.lexicon import as_lexicon
    from chengci.output.dictionaries import write_dictionary
    from chengci.pipeline.exporting import merged_entries

    several = lexicons if isinstance(lexicons, list | tuple) else [lexicons]
    if not several:
        raise ChengciError("export needs at least one lexicon")
    given = list(map(as_lexicon, several))
    if options.output:
        for lexicon in given:
            lexicon.checked_target(options.output)
    entries = merged_entries(given, options.only(ListOptions))
    return write_dictionary(entries, options.only(DictionaryOptions))
