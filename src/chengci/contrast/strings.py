"""Find given strings and aliases wherever they occur, inside longer words too."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from chengci.contrast.aliases import Aliases
from chengci.errors import ChengciError
from chengci.run.kernel import Array, kernel
from chengci.segmentation.matching import Matcher
from chengci.text import characters
from chengci.text.script import fold_script

_LONGEST = 200


class Matches(NamedTuple):
    """In the order of the text."""

    #: An index into the finder's names.
    name: Array
    line: Array
    #: Offsets into the whole text.
    start: Array
    stop: Array


@dataclass(frozen=True)
class Finder:
    names: list[str]
    #: The index among the names of each string that was asked for.
    index: Mapping[str, int]
    matcher: Matcher
    name_of_spelling: Array
    #: The first names are those of the aliases.
    alias_count: int
    #: By name, if the matches of some are not to be given.
    is_wanted: Array | None = None

    @classmethod
    def of(cls, strings: Iterable[str], aliases: Aliases, script: str | None = None) -> "Finder":
        """A string that is among the aliases stands for its name. With a `script`, the text must be in that script.

        Of overlapping aliases only the first and longest counts, so 林黛玉 is not also 黛玉. Other strings are
        found independently, so 台风海葵 is also 台风.
        """
        spellings = [(spelling, name) for name, others in aliases.items() for spelling in others]
        spellings += [(string, string) for string in strings]
        text = "".join(f"{' '.join(spelling.split())}\n" for spelling, _ in spellings)
        if script:  # Alone, 后面 does not show its script, so it is sought as it is and as 後面.
            text, spellings = fold_script(text, script) + fold_script(text, script, in_doubt=True), spellings * 2
        matcher = Matcher(text.split("\n")[:-1])
        names: dict[str, int] = {}
        name_of_spelling = []
        for (spelling, _), first in zip(spellings, matcher.first_alike.tolist(), strict=True):
            if first < 0 or len(spelling) > _LONGEST:
                raise ChengciError(f"cannot look for {spelling[:20]!r}: a word has 1 to {_LONGEST} characters")
            name_of_spelling.append(names.setdefault(spellings[first][1], len(names)))
        index = dict(zip((spelling for spelling, _ in spellings), name_of_spelling, strict=True))
        alias_count = sum(name in aliases for name in names)
        return cls(list(names), index, matcher, np.array(name_of_spelling, np.int32), alias_count)

    def indices(self, strings: Iterable[str]) -> Array:
        return np.array([self.index[string] for string in strings], np.int32)

    def find(self, text: str, as_tokens: bool = False) -> Matches:
        """
        >>> finder = Finder.of(["gpt", "90后"], {"黛玉": ("黛玉", "林黛玉")})
        >>> text = "林黛玉问ChatGPT\\n1990后的90 后"
        >>> [(finder.names[name], text[start:stop]) for name, _, start, stop in zip(*finder.find(text))]
        [('黛玉', '林黛玉'), ('gpt', 'GPT'), ('90后', '90 后')]
        """
        points = characters.to_points(text)
        spans, spelling = self.matcher.search(points, as_tokens)
        start, stop = np.ascontiguousarray(spans.T)
        name = self.name_of_spelling[spelling]
        kept = _without_overlaps(name, start, stop, len(self.names), self.alias_count)
        kept = kept if self.is_wanted is None else kept & self.is_wanted[name]
        name, start, stop = name[kept], start[kept], stop[kept]
        return Matches(name, stretch_numbers(start, points == ord("\n")), start, stop)


def stretch_numbers(positions: Array, is_end: Array) -> Array:
    """For positions that are in order: how many lines or sentences end before each."""
    before = np.searchsorted(positions, np.flatnonzero(is_end).astype(positions.dtype), "right")
    return np.arange(len(before) + 1).repeat(np.diff(before, prepend=0, append=len(positions)))


@kernel
def _without_overlaps(names: Array, starts: Array, stops: Array, name_count: int, alias_count: int) -> Array:
    """Whether each match starts after the last one of its name, or for an alias after the last of any alias."""
    is_kept, free_from = np.zeros(len(names), np.bool_), np.zeros(name_count, np.int64)
    for match in range(len(names)):
        rival = 0 if names[match] < alias_count else names[match]
        if starts[match] >= free_from[rival]:
            is_kept[match], free_from[rival] = True, stops[match]
    return is_kept
