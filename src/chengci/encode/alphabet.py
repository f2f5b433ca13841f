"""One numbering of the symbols of a whole corpus: the three boundaries, then marks, then units."""

from collections.abc import Iterable
from functools import cached_property

import numpy as np
import polars as pl

from chengci.encode.tokens import GAP_POINT
from chengci.encode.units import encode, id_type
from chengci.run.kernel import Array, kernel
from chengci.text import characters
from chengci.text.characters import CODE_POINTS, DIGIT, GAP, HAN, INVISIBLE, JOINER, LETTER, LINE, SPACE, fold_case

#: The ids of a line end, of white space and of the gap in `Spring Boot` are their kinds. They are boundaries.
FIRST_MARK = 3


class Alphabet:
    def __init__(self, points: Array, runs: Iterable[str], mixed: bool) -> None:
        """`points` are distinct and in order. Of the `runs` that differ only in letter case, the first is shown."""
        kinds = characters.kinds()[points]
        is_unit = (kinds == HAN) | ((kinds > HAN) & mixed)
        marks = points[~is_unit & (kinds > INVISIBLE)]
        singles = np.concatenate([[ord("\n"), ord(" "), ord(" ")], marks, points[is_unit]]).astype(np.uint32)
        shown: dict[str, str] = {}
        #: The other spellings of runs. Their ids follow the alphabet's own, and are only for `decode_lines`.
        self.variants = [run for run in runs if shown.setdefault(fold_case(run), run) != run]
        self.mixed = mixed
        self.first_unit = FIRST_MARK + len(marks)
        self.first_run = len(singles)
        self._id_of_run = {run: id for id, run in enumerate(sorted(shown), self.first_run)}
        self.spellings: list[str] = [*characters.from_points(singles), *map(shown.__getitem__, self._id_of_run)]
        self._id_of_variant = {run: id for id, run in enumerate(self.variants, len(self.spellings))}
        # A symbol that the corpus lacks reads as white space, which no candidate contains.
        self.id_of_point = np.full(CODE_POINTS, SPACE, np.uint32)
        self.id_of_point[singles] = np.arange(len(singles))
        self.id_of_point[[ord(" "), GAP_POINT]] = SPACE, GAP if mixed else SPACE

    @classmethod
    def of(cls, lines: Iterable[str], mixed: bool) -> "Alphabet":
        block = encode("\n".join(lines), mixed)
        return cls(np.unique(block.symbols[block.symbols < CODE_POINTS]), block.runs, mixed)

    def __len__(self) -> int:
        return len(self.spellings)

    def renumbering(self, symbols: Array, runs: list[str]) -> Array:
        """The corpus's id for each symbol of one block."""
        ids = np.empty(len(symbols), id_type(len(self) + len(self.variants)))
        is_run = symbols >= CODE_POINTS
        ids[~is_run] = self.id_of_point[symbols[~is_run]]
        ids[is_run] = [self._id_of_run.get(fold_case(run), SPACE) for run in runs]
        return ids

    def as_written(self, renumbering: Array, symbols: Array, runs: list[str]) -> Array:
        """A block's renumbering, with ids that keep each run's letter case."""
        variants = np.array([self._id_of_variant.get(run, 0) for run in runs], renumbering.dtype)
        if not variants.any():
            return renumbering
        ids = renumbering.copy()
        ids[np.flatnonzero(symbols >= CODE_POINTS)[variants > 0]] = variants[variants > 0]
        return ids

    def encode_lines(self, lines: Iterable[str]) -> Array:
        """Ids for other text, with a line end after each line."""
        block = encode("\n".join([*lines, ""]), self.mixed)
        renumbering = self.renumbering(block.symbols, block.runs)
        # In part of a word, a name's dot is still a unit, though it stands at the edge.
        for dot in characters.JOINERS:
            if dot in self._id_of_run:
                renumbering[block.symbols == ord(dot)] = self._id_of_run[dot]
        ids: Array = renumbering[block.ids]
        return ids

    def decode_lines(self, ids: Array) -> pl.Series:
        """The reverse of `encode_lines`."""
        text = _spell(ids.astype(np.uint32, copy=False), *self._utf8).tobytes()
        # Without a line of our own in front, polars would take a text that starts with x^ for a compressed file.
        return pl.read_lines(b"-\n" + text, name="word").to_series()[1:]

    @cached_property
    def _utf8(self) -> tuple[Array, Array]:
        """All the spellings, each followed by a NUL, and where each starts."""
        letters = np.frombuffer("\0".join([*self.spellings, *self.variants, ""]).encode(), np.uint8)
        return letters, np.concatenate([[0], np.flatnonzero(letters == 0) + 1])

    @cached_property
    def kinds(self) -> Array:
        """The kind of each symbol; a run is a JOINER, a LETTER run if it has any letter, or else a DIGIT run."""
        singles = characters.kinds()[characters.to_points("".join(self.spellings[: self.first_run]))]
        singles[:FIRST_MARK] = LINE, SPACE, GAP
        points = characters.to_points("".join(run + "\n" for run in self.spellings[self.first_run :]))
        inner = characters.kinds()[points]
        starts = np.flatnonzero(np.roll(inner == LINE, 1))
        has_letter = np.logical_or.reduceat(inner == LETTER, starts)
        runs = np.select([has_letter, inner[starts] == JOINER], [LETTER, JOINER], DIGIT)
        return np.concatenate([singles, runs.astype(np.uint8)])


@kernel
def _spell(ids: Array, letters: Array, starts: Array) -> Array:
    end = 0
    for id in ids:
        end += starts[id + 1] - starts[id] - 1
    text = np.empty(end, np.uint8)
    end = 0
    for id in ids:
        for letter in range(starts[id], starts[id + 1] - 1):
            text[end] = letters[letter]
            end += 1
    return text
