"""Segment any text, seen or not, without losing a character."""

import numpy as np

from chengci.encode import characters
from chengci.encode.alphabet import Alphabet
from chengci.encode.characters import ATTACHED, DIGIT, FOREIGN, HAN, JOINER, KATAKANA, LETTER, LINE, MARK, SPACE
from chengci.run.kernel import Array, kernel
from chengci.segmentation.vocabulary import Vocabulary

#: Stand-ins in the alphabet for every ideograph, and every Latin run, that the lexicon lacks.
_UNSEEN_IDEOGRAPH, _UNSEEN_RUN = "⿕", "unseenrun"
_NUMERALS = "〇零一二三四五六七八九十百千万萬亿億"
_ZERO_WIDTH_JOINER = 0x200D
_IS_BLANK = np.array([chr(point).isspace() for point in range(0x3001)])


class Segmenter:
    def __init__(self, vocabulary: Vocabulary) -> None:
        words = [*vocabulary.units["word"], *vocabulary.words["word"]]
        alphabet = Alphabet.of([*words, _UNSEEN_IDEOGRAPH, _UNSEEN_RUN, _NUMERALS], mixed=True)
        self._lattice = vocabulary.over(alphabet)
        kinds, id_of_point = characters.kinds(), alphabet.id_of_point.copy()
        unseen_ideograph, _, unseen_run, _ = alphabet.encode_lines([_UNSEEN_IDEOGRAPH, _UNSEEN_RUN])
        id_of_point[(id_of_point == SPACE) & (kinds == HAN)] = unseen_ideograph
        # Runs are found by their hashes, in a sorted array.
        runs = alphabet.spellings[alphabet.first_run :]
        hashes = _hash_lines(characters.to_points("\n".join([*runs, ""])), characters.folded(), len(runs))
        order = np.argsort(hashes)
        run_ids = np.append(alphabet.first_run + order, unseen_run).astype(np.uint32)
        self._tables = (kinds, characters.folded(), id_of_point, hashes[order], run_ids)
        self._is_numeral = np.zeros(len(alphabet), bool)
        self._is_numeral[alphabet.encode_lines([_NUMERALS])[:-1]] = True

    def cuts(self, points: Array) -> Array:
        """Where each word starts, and then the end of the text."""
        ids, starts = _atoms(points, *self._tables)
        return _follow(ids, starts, self._lattice.best_words(ids)[1], self._is_numeral, points, self._tables[0])

    def spaced(self, text: str) -> bytes:
        """UTF-8 with a space between words, except where there is white space already."""
        points = characters.to_points(text)
        spaced = _insert_spaces(points, self.cuts(points), _IS_BLANK)
        return characters.from_points(spaced).encode("utf-8", "replace")


@kernel
def _hash(points: Array, folded: Array, start: int, stop: int) -> int:
    digest = 0
    for at in range(start, stop):
        digest = (digest ^ folded[points[at]]) * 0x100000001B3 + 0x2545F491
    return digest


@kernel
def _hash_lines(points: Array, folded: Array, count: int) -> Array:
    hashes = np.empty(count, np.int64)
    line = start = 0
    for at in range(len(points)):
        if points[at] == ord("\n"):
            hashes[line] = _hash(points, folded, start, at)
            line, start = line + 1, at + 1
    return hashes


@kernel
def _end_of_run(points: Array, kinds: Array, at: int) -> int:
    """Past a Latin word or a number, such as don't, 3.14, 1,000, 12:30 or 50%."""
    size = len(points)
    while at < size:
        point, before = points[at], kinds[points[at - 1]]
        after = kinds[points[at + 1]] if at + 1 < size else LINE
        if kinds[point] >= LETTER or kinds[point] == ATTACHED:
            goes_on = True
        elif before == DIGIT and point in (0x25, 0xFF05, 0x2030):  # % ％ ‰
            return at + 1
        elif before == after == DIGIT and point == 0x2C:  # A comma goes before exactly three digits.
            stop = at + 1
            while stop < min(size, at + 5) and kinds[points[stop]] == DIGIT:
                stop += 1
            goes_on = stop == at + 4
        elif before == after == DIGIT:
            goes_on = point in (0x2E, 0xFF0E, 0xB7, 0x3A, 0x2236)  # . ． · : ∶
        else:
            goes_on = before == after == LETTER and point in (0x27, 0x2019)  # ' ’
        if not goes_on:
            break
        at += 1
    return at


@kernel
def _atoms(
    points: Array, kinds: Array, folded: Array, id_of_point: Array, run_hashes: Array, run_ids: Array
) -> tuple[Array, Array]:
    """The id and start of each piece of text that no cut may enter."""
    size = len(points)
    ids, starts = np.empty(size, np.uint32), np.empty(size + 1, np.int32)
    count = start = 0
    while start < size:
        point, stop = points[start], start + 1
        kind, id = kinds[point], id_of_point[point]
        is_run = kind >= LETTER
        if is_run:
            stop = _end_of_run(points, kinds, stop)
        elif kind == JOINER and 0 < start < size - 1:
            is_run = HAN <= kinds[points[start - 1]] <= KATAKANA and HAN <= kinds[points[stop]] <= KATAKANA
        elif kind in (FOREIGN, SPACE):
            while stop < size and (kinds[points[stop]] == kind or kinds[points[stop]] == ATTACHED):
                stop += 1
        elif kind == MARK and point in (0x2014, 0x2026, 0x2E):  # — … .
            while stop < size and points[stop] == point:
                stop += 1
        if is_run:
            digest, low, high = _hash(points, folded, start, stop), 0, len(run_hashes)
            while low < high:
                middle = (low + high) // 2
                low, high = (middle + 1, high) if run_hashes[middle] < digest else (low, middle)
            is_known = low < len(run_hashes) and run_hashes[low] == digest
            id = run_ids[low] if is_known else run_ids[-1] if kind != JOINER else id
        while stop < size and kind > SPACE:
            if kinds[points[stop]] == ATTACHED:
                stop += 1
            elif points[stop] == _ZERO_WIDTH_JOINER and stop + 1 < size and kinds[points[stop + 1]] == MARK:
                stop += 2
            else:
                break
        ids[count], starts[count] = id, start
        count, start = count + 1, stop
    starts[count] = size
    return ids[:count], starts


@kernel
def _follow(ids: Array, starts: Array, lengths: Array, is_numeral: Array, points: Array, kinds: Array) -> Array:
    """Walk the best path. Numerals join, and so do katakana, since no lexicon holds every number or loanword."""
    cuts = np.empty(len(ids) + 1, np.int32)
    count = at = 0
    after_number = False
    while at < len(ids):
        is_number = is_numeral[ids[at]]
        if is_number:
            for inner in range(at + 1, at + lengths[at]):
                is_number &= is_numeral[ids[inner]]
        cuts[count] = starts[at]
        in_loanword = at > 0 and kinds[points[starts[at]]] == kinds[points[starts[at] - 1]] == KATAKANA
        count += not ((is_number and after_number) or in_loanword)
        at, after_number = at + lengths[at], is_number
    cuts[count] = starts[len(ids)]
    return cuts[: count + 1]


@kernel
def _insert_spaces(points: Array, cuts: Array, is_blank: Array) -> Array:
    spaced = np.empty(len(points) + len(cuts), np.uint32)
    end, word = 0, 1
    was_blank = True
    for at in range(len(points)):
        point = points[at]
        blank = point < len(is_blank) and is_blank[point]
        is_cut = at == cuts[word]
        spaced[end] = ord(" ")
        end += is_cut & (not blank) & (not was_blank)
        spaced[end] = point
        end, word, was_blank = end + 1, word + is_cut, blank
    return spaced[:end]
