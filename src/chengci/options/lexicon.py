"""Where a command's lexicon comes from: it is learned, or it is given."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

from chengci.options.declaration import Kind, Options, option
from chengci.options.method import MethodOptions
from chengci.options.reading import ReadOptions
from chengci.options.running import RunOptions
from chengci.options.thresholds import FilterOptions, ThresholdOptions

if TYPE_CHECKING:
    from chengci.lexicon.lexicon import Lexicon
    from chengci.options.kinds import Frame

_LEXICON = Kind(
    "FILE", "a file", lambda value: Path(value) if isinstance(value, str | os.PathLike) else value, file="read"
)


class Settings(ReadOptions, FilterOptions, MethodOptions):
    """What shapes a lexicon, and is saved with it."""


class LearnOptions(RunOptions, ReadOptions, ThresholdOptions, MethodOptions):
    """What a command needs in order to read a corpus and learn its lexicon."""


class _GivenLexicon(Options, section="Lexicon"):
    lexicon: "Lexicon | Frame | Path | str | None" = option(
        _LEXICON, "Use this lexicon instead of learning one.", excludes=("method", "max_length")
    )


class LexiconOptions(LearnOptions, _GivenLexicon):
    """The same, for a command that can also be given a lexicon."""
