"""Which words segmentation gives."""

from pathlib import Path
from typing import Literal

from chengci.options.declaration import Options, Parsed, option
from chengci.options.kinds import SWITCH, WORD_LISTS, WordLists, one_of


class TokenOptions(Options):
    mode: Literal["default", "search"] = option(
        one_of("default", "search"), "search also gives the listed words inside a long word.", "default"
    )
    stop_words: Parsed[WordLists, tuple[str | Path, ...]] = option(WORD_LISTS, "Drop these words after cutting.", ())
    drop_punctuation: bool = option(SWITCH, "Drop punctuation, signs and white space.", False)
    offsets: bool = option(SWITCH, "Give each word with its start and end. Lines are then written as JSON.", False)
