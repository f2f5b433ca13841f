"""Which words are listed, and in what order. None of these needs the corpus to be counted again."""

from collections.abc import Iterable
from pathlib import Path
from typing import Literal, TypeAlias, get_args

from chengci.options.declaration import Kind, Options, Parsed, option
from chengci.options.kinds import NUMBER, SHARE, SWITCH, TABLE, WORD_LISTS, Frame, WordLists, one_of, several, whole

_Lists = Parsed[WordLists, tuple[str | Path, ...]]
TermType: TypeAlias = Literal["person", "place", "organization", "work", "term"]
TYPES: tuple[str, ...] = get_args(TermType)
#: A review may add types, so a name is checked only against a lexicon.
SOME_TYPES = Kind(
    "T", "names of types", lambda values: tuple(each.strip().lower() for each in several(values)), repeats=True
)


class ListOptions(Options, section="Lexicon"):
    new: bool = option(SWITCH, "Leave out the words of a general dictionary.", False)
    known: _Lists = option(WORD_LISTS, "Leave out the words of your own dictionary.", ())
    exclude: _Lists = option(WORD_LISTS, "Never list these words.", ())
    include: _Lists = option(WORD_LISTS, "List these words whatever their figures.", ())
    review: Parsed[Path | str | Frame | None, Path | Frame | None] = option(
        TABLE, "Follow and learn from this table's columns word, keep, list, type and same_as."
    )


class ThresholdOptions(ListOptions, section="Lexicon"):
    min_count: int | None = option(whole(1), "Least count. Default: from the corpus size.")
    min_cohesion: float | None = option(NUMBER, "Least cohesion, in bits. Default: 0 for classic.")
    min_freedom: float | None = option(NUMBER, "Least freedom, in bits.")
    min_confidence: float | None = option(SHARE, "Least confidence. Default: 0.5 for words, 0.25 for terms.")


class FilterOptions(ThresholdOptions):
    sort: Literal["score", "count", "confidence", "cohesion", "freedom"] = option(
        one_of("score", "count", "confidence", "cohesion", "freedom"), "Order, highest first.", "score"
    )
    top: int | None = option(whole(1), "Keep the first N rows.")


class TypeOptions(Options):
    type: Parsed[str | Iterable[str], tuple[str, ...]] = option(
        SOME_TYPES, f"Only this type: {', '.join(TYPES)}, one of your review's, or word for whatever is no term.", ()
    )


class TermFilterOptions(FilterOptions):
    type: Parsed[str | Iterable[str], tuple[str, ...]] = option(
        SOME_TYPES, f"List only this type: {', '.join(TYPES)}, or one that your review adds.", ()
    )
