"""The likeliest way to cut any text, seen or not, into the words of a vocabulary."""

import numpy as np

from chengci.encode.alphabet import Alphabet
from chengci.encode.tokens import GAP_POINT, Tokens, tokenise
from chengci.measure import trie
from chengci.run.kernel import Array, kernel
from chengci.segmentation.fallback import add_weights, general_words_for, language_of
from chengci.segmentation.vocabulary import Vocabulary
from chengci.text import characters
from chengci.text.characters import FOREIGN, HAN, KATAKANA, LETTER, MARK, NUMERALS, SPACE
from chengci.text.script import counterparts

#: Stand-ins in the alphabet for every ideograph, and every Latin run, that the lexicon lacks.
_UNSEEN_IDEOGRAPH, _UNSEEN_RUN = "⺀", "unseenrun"
#: Other numerals are of kind 1, and these of kind 2.
_POWERS = "十百千万萬亿億"


class BestPath:
    def __init__(self, vocabulary: Vocabulary) -> None:
        words = [_UNSEEN_IDEOGRAPH, _UNSEEN_RUN, NUMERALS, *vocabulary.spellings()]
        general, language = general_words_for(vocabulary), language_of(vocabulary)
        alphabet = Alphabet.of(
            [*words, characters.from_points(np.flatnonzero(np.bincount(general.points)).astype(np.uint32))], mixed=True
        )
        ids, symbols = alphabet.encode_lines(words), _tokens(characters.to_points("\n".join([*words, ""]))).symbols
        both = trie.from_lines(
            np.concatenate([ids[5 + len(NUMERALS) :], alphabet.id_of_point[general.points]]), len(alphabet)
        )
        self._lattice = vocabulary.laid_out(both, alphabet)
        if vocabulary.barred is not None:
            self._lattice.weight[len(alphabet) :] *= language.words
            self._lattice.pair[:, 0] *= language.pairs
        if len(general.points):
            add_weights(
                self._lattice,
                general,
                both.nodes[len(words) - 3 :],
                alphabet.encode_lines(vocabulary.marked("is_listed")),
            )
        unseen_ideograph, _, unseen_run = ids[:3]
        id_of_point = alphabet.id_of_point.copy()
        id_of_point[(id_of_point == SPACE) & (characters.kinds() == HAN)] = unseen_ideograph
        if len(general.points):
            _read_other_script(id_of_point, vocabulary)
        # Runs are found by their hashes, in a sorted array.
        hashes, firsts = np.unique(symbols[symbols < 0], return_index=True)
        self._tables = (id_of_point, hashes, np.append(ids[symbols < 0][firsts], unseen_run).astype(np.uint32))
        self._numerals = np.zeros(len(alphabet), np.uint8)
        self._numerals[alphabet.encode_lines([NUMERALS])[:-1]] = [1 + (each in _POWERS) for each in NUMERALS]

    def cuts(self, points: Array) -> Array:
        """Where each word starts, and then the end of the text."""
        tokens = _tokens(points)
        ids = _ids(tokens.symbols, tokens.kinds, *self._tables)
        return _follow(*tokens, ids, self._lattice.best_words(ids)[1], self._numerals, points)


def _read_other_script(id_of_point: Array, vocabulary: Vocabulary) -> None:
    """A character that the corpus lacked is read as the one that it had for it: 們 as 们, or the reverse."""
    own = characters.to_points("".join(unit for unit in vocabulary.units["word"].to_list() if len(unit) == 1))
    for lacked, had in (counterparts(), counterparts()[::-1]):
        is_new = ~np.isin(lacked, own) & np.isin(had, own)
        id_of_point[lacked[is_new]] = id_of_point[had[is_new]]


def _tokens(points: Array) -> Tokens:
    return tokenise(points, characters.caseless_forms())


@kernel
def _ids(symbols: Array, kinds: Array, id_of_point: Array, run_hashes: Array, run_ids: Array) -> Array:
    ids = np.empty(len(symbols), np.uint32)
    for at in range(len(symbols)):
        symbol = symbols[at]
        if symbol >= 0:
            ids[at] = id_of_point[np.uint64(symbol)]
            continue
        low, high = 0, len(run_hashes)
        while low < high:
            middle = (low + high) // 2
            low, high = (middle + 1, high) if run_hashes[middle] < symbol else (low, middle)
        is_known = low < len(run_hashes) and run_hashes[low] == symbol
        ids[at] = run_ids[low] if is_known else run_ids[-1] if kinds[at] >= LETTER else SPACE
    return ids


@kernel
def _follow(
    symbols: Array, kinds: Array, starts: Array, ids: Array, lengths: Array, numerals: Array, points: Array
) -> Array:
    """Walk the best path. No lexicon holds every number, loanword or length of 哈哈哈哈, so their pieces join."""
    cuts = np.empty(len(points) + 1, np.int32)
    size, count, at, previous = len(ids), 0, 0, 0
    after_number = False
    while at < size:
        stop = at + lengths[at]
        digits = at
        while digits < stop and numerals[ids[digits]]:
            digits += 1
        if digits > at and after_number and numerals[ids[at]] + numerals[ids[at - 1]] > 2:
            stop = digits  # 十户 must not take the end of 一百二十.
        is_number = digits == stop
        joins = is_number and after_number
        if at > 0 and kinds[at] == kinds[at - 1] and kinds[at] in (KATAKANA, FOREIGN):
            joins = True
        elif at > 0 and symbols[at] == symbols[at - 1] and kinds[at] == MARK:
            joins = symbols[at] in (0x2014, 0x2026, 0x2E)  # — … .
        elif at > 0 and symbols[at] == symbols[at - 1] and kinds[at] == HAN:
            first, last = at - 1, at
            while first > 0 and first > at - 4 and symbols[first - 1] == symbols[at]:
                first -= 1
            while last + 1 < size and last < at + 3 and symbols[last + 1] == symbols[at]:
                last += 1
            # In 好好好看 the third 好 opens a word of its own.
            joins |= last - first >= 2 and last >= stop - 1 and symbols[previous] == symbols[at]
        cuts[count] = starts[at]
        count += not joins
        # The typesetter's space is inside a word only when the word goes on after it.
        ending = points[np.uint64(starts[stop] - 1)]
        if (ending == 0x20 or ending == GAP_POINT) and kinds[stop - 1] >= HAN:
            cuts[count] = starts[stop] - 1
            count += 1
        previous, at, after_number = at, stop, is_number
    cuts[count] = starts[size]
    return cuts[: count + 1]
