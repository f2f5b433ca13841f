"""From the options of `segment` to what the segmenter is asked for."""

import os
from functools import lru_cache
from pathlib import Path

from chengci.errors import ChengciError, spelled
from chengci.options.kinds import WordLists, several
from chengci.options.segmenting import TokenOptions
from chengci.read import read_words
from chengci.run.fork import refuse_forked_child
from chengci.segmentation.matching import Matcher
from chengci.segmentation.segmenter import Wanted


def wanted_by(mode: str, stop_words: WordLists | None, drop_punctuation: bool) -> Wanted:
    """A vectorizer asks once for each text, so the answer is kept until a file of stop words changes."""
    lists = () if stop_words is None else several(stop_words)
    stamps = tuple(file.stat().st_mtime_ns for file in _files(lists) if file.exists()) if lists else ()
    return _wanted(mode, lists, drop_punctuation, stamps)


@lru_cache(maxsize=8)
def _files(lists: tuple[str | Path, ...]) -> list[Path]:
    return [Path(each) for each in lists if isinstance(each, os.PathLike)]


@lru_cache(maxsize=8)
def _wanted(mode: str, lists: tuple[str | Path, ...], drop_punctuation: bool, stamps: tuple[int, ...]) -> Wanted:
    options = TokenOptions.of({"mode": mode, "drop_punctuation": drop_punctuation})
    if stamps:
        try:
            refuse_forked_child()
        except ChengciError:
            raise ChengciError(f"a forked process cannot read a file: give {spelled('stop_words')} as words") from None
    stop_words = Matcher(read_words(lists).to_list()) if lists else None
    return Wanted(options.mode == "search", stop_words, punctuation=not options.drop_punctuation)
