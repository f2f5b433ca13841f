"""`export`: a lexicon as another tool's dictionary."""

from pathlib import Path
from typing import TYPE_CHECKING

from chengci.commands.command import command
from chengci.options.dictionaries import DictionaryOptions

if TYPE_CHECKING:
    from chengci.lexicon.lexicon import Lexicon
    from chengci.options.kinds import Frame


@command(DictionaryOptions, "words.xlsx --format jieba -o user.dict")
def export(lexicon: "Lexicon | Frame | Path | str", options: DictionaryOptions) -> str:
    """Turn a lexicon, or any file of one, edited or not, into another tool's dictionary.

    Returns the dictionary's text, which is also written to `output` if that is given.
    """
    from chengci.lexicon.lexicon import as_lexicon

    return as_lexicon(lexicon).export(**vars(options))
