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
    #: By name, whether its matches are given.
    is_wanted: Array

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
        is_wanted = np.ones(len(names), bool)
        return cls(list(names), index, matcher, np.array(name_of_spelling, np.int32), alias_count, is_wanted)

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
        return self.find_between(points, np.flatnonzero(points == characters.NEW_LINE), as_tokens)

    def find_between(self, points: Array, ends: Array, as_tokens: bool) -> Matches:
        """Where a `line` is whatever one of these positions ends."""
        spans, spellings = self.matcher.search(points, as_tokens)
        found, free_from = np.empty((4, len(spans)), np.int32), np.zeros(len(self.names), np.int32)
        tables = self.name_of_spelling, self.alias_count, self.is_wanted, np.append(ends, len(points))
        return Matches(*found[:, : _without_overlaps(spans, spellings, *tables, free_from, found)])


@kernel
def _without_overlaps(
    spans: Array,
    spellings: Array,
    name_of_spelling: Array,
    alias_count: int,
    is_wanted: Array,
    ends: Array,
    free_from: Array,
    found: Array,
) -> int:
    """Write the matches that start after the last one of their name, or for an alias after the last of any alias."""
    count = line = 0
    for match in range(len(spans)):
        name, start, stop = name_of_spelling[spellings[match]], spans[match, 0], spans[match, 1]
        rival = 0 if name < alias_count else name
        while ends[line] < start:
            line += 1
        if start >= free_from[rival]:
            free_from[rival] = stop
            found[0, count], found[1, count], found[2, count], found[3, count] = name, line, start, stop
            count += is_wanted[name]
    return count
