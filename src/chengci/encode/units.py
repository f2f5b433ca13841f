"""Cut one block of text into symbols, and number them within the block.

A symbol is a unit or a mark. Most are single characters; a *run* is a unit that is spelled by a string:
Latin letters and digits, or the dot inside a foreign name.
"""

from dataclasses import dataclass

import numpy as np

from chengci.encode import characters
from chengci.encode.characters import CODE_POINTS, HAN, JOINER, KATAKANA, LETTER
from chengci.errors import ChengciError
from chengci.run.kernel import Array, kernel


@dataclass(frozen=True)
class Encoded:
    #: The text, as indices into `symbols`.
    ids: Array
    #: A code point, or CODE_POINTS plus an index into `runs`.
    symbols: Array
    runs: list[str]
    unit_count: int


def encode(text: str, mixed: bool) -> Encoded:
    """With `mixed`, runs of Latin letters and digits are units."""
    points = characters.to_points(text)
    # NumPy gets zeroed pages lazily, and few of these are touched; a kernel would clear them all.
    tables = np.zeros(CODE_POINTS, np.uint32), np.zeros(len(points) + 1, np.uint32)
    ids, symbols, spans, unit_count = _number(points, characters.kinds(), characters.folded(), mixed, *tables)
    spelled = "\n".join([text[start:stop] for start, stop in spans.tolist()])
    runs = characters.from_points(characters.folded()[characters.to_points(spelled)])
    return Encoded(ids.astype(id_type(len(symbols))), symbols.copy(), runs.split(), unit_count)


def word_length(word: str, mixed: bool) -> int:
    """In units. A string with anything else in it is refused."""
    block = encode(word, mixed)
    if not word or block.unit_count < len(block.ids):
        allowed = "Chinese characters, kana, Latin letters and digits" if mixed else "Chinese characters"
        raise ChengciError(f"{word!r} cannot be a word: a word is made of {allowed} only")
    return block.unit_count


def id_type(symbol_count: int) -> type[np.uint16 | np.uint32]:
    return np.uint16 if symbol_count <= 2**16 else np.uint32


@kernel
def _number(
    points: Array, kinds: Array, folded: Array, mixed: bool, id_of_point: Array, slots: Array
) -> tuple[Array, Array, Array, int]:
    """`id_of_point` and the hash table of runs, `slots`, hold ids plus one, so that zero means unseen."""
    size = len(points)
    ids = np.empty(size, np.uint32)
    symbols = np.empty(size, np.uint32)
    spans = np.empty((size, 2), np.uint32)
    length = symbol_count = run_count = unit_count = start = 0
    while start < size:
        point = points[start]
        kind = kinds[point]
        stop = start + 1
        is_run = mixed and kind >= LETTER
        if mixed and kind == JOINER and 0 < start < size - 1:
            is_run = HAN <= kinds[points[start - 1]] <= KATAKANA and HAN <= kinds[points[stop]] <= KATAKANA
        if not is_run:
            if id_of_point[point] == 0:
                symbols[symbol_count] = folded[point]
                symbol_count += 1
                id_of_point[point] = symbol_count
            ids[length] = id_of_point[point] - 1
        else:
            digest = np.int64(point)
            while stop < size and kinds[points[stop]] >= LETTER:
                digest = (digest * 1000003 + points[stop]) & 0xFFFFFFFFFF
                stop += 1
            slot = (digest * 40503) % len(slots)
            while slots[slot] and not _same(points, spans[symbols[slots[slot] - 1] - CODE_POINTS], start, stop):
                slot = (slot + 1) % len(slots)
            if slots[slot] == 0:
                symbols[symbol_count] = CODE_POINTS + run_count
                spans[run_count, 0], spans[run_count, 1] = start, stop
                symbol_count += 1
                run_count += 1
                slots[slot] = symbol_count
            ids[length] = slots[slot] - 1
        length += 1
        unit_count += is_run | (kind == HAN) | (mixed & (kind > HAN))
        start = stop
    return ids[:length], symbols[:symbol_count], spans[:run_count], unit_count


@kernel
def _same(points: Array, span: Array, start: int, stop: int) -> bool:
    if span[1] - span[0] != stop - start:
        return False
    offset = 0
    while start + offset < stop and points[span[0] + offset] == points[start + offset]:
        offset += 1
    return start + offset == stop
