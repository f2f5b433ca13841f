"""The one tokeniser, for learning and for segmenting: it cuts text into the pieces that no word's edge may enter.

A token is one character or a *run*: Latin or Greek letters and digits with the signs that join them, or the dot
inside a foreign name. Invisible characters, accents and the typesetter's space go with the token before them.
"""

from typing import NamedTuple

import numpy as np

from chengci.run.kernel import Array, Int, inner_kernel, kernel
from chengci.text import characters
from chengci.text.characters import ATTACHED, DIGIT, GAP, HAN, INVISIBLE, JOINER, KATAKANA, LETTER, LINE, MARK, SPACE

#: The symbol of a GAP. No token keeps this code point, since all other white space becomes a plain space.
GAP_POINT = 0xA0
_ZERO_WIDTH_JOINER = 0x200D
_PLUS, _SHARP, _COMMA, _AT, _COLON, _SLASH, _DOT = b"+#,@:/."
#: A plus closes a run of up to this many characters, as in A+ and CD4+. After a longer one it means "and".
_SHORT_RUN = 3
_LONGEST_SCHEME = 8
#: As bits, the kinds that may not be tokens by themselves.
_NEEDS_CARE = sum(1 << kind for kind in (SPACE, INVISIBLE, ATTACHED, JOINER, LETTER, DIGIT))

# What an ASCII or folded sign may do in a run.
_JOINS_ANY, _JOINS_DIGITS, _JOINS_LETTERS, _ENDS_NUMBER, _IN_LINK, _ENDS_SENTENCE = (1 << n for n in range(6))
_ROLES = np.zeros(0x2240, np.uint8)
for _bit, _signs in {
    _JOINS_ANY: "-_./&@",
    _JOINS_DIGITS: ":∶·",
    _JOINS_LETTERS: "'’",
    _ENDS_NUMBER: "%‰",
    _IN_LINK: "".join(set(map(chr, range(0x21, 0x7F))) - set('"<>()[]{}`|\\^*')),
    _ENDS_SENTENCE: ".,;:!?'",
}.items():
    _ROLES[list(map(ord, _signs))] |= _bit


class Tokens(NamedTuple):
    #: A code point, or for a run the negative hash of its spelling. A link or an address is white space.
    symbols: Array
    kinds: Array
    #: Where each token starts, and then the end of the text.
    starts: Array


def tokenise(points: Array, forms: Array) -> Tokens:
    """`forms` says which code point each one counts as."""
    return Tokens(*_tokenise(points, characters.kinds(), forms, _ROLES))


def characters_as_tokens(points: Array) -> Tokens:
    """The classic method's: each character stands for itself."""
    symbols = characters.plain_forms(False).take(points).astype(np.int64)
    return Tokens(symbols, characters.kinds().take(points), np.arange(len(points) + 1, dtype=np.int32))


def spell_runs(points: Array, starts: Array, stops: Array) -> list[str]:
    """The plain spelling of the runs at these places."""
    lines = _run_lines(points, starts, stops, characters.kinds(), characters.plain_forms(True))
    return characters.from_points(lines).split()


@kernel
def _tokenise(points: Array, kinds: Array, forms: Array, roles: Array) -> tuple[Array, Array, Array]:
    size = len(points)
    symbols, token_kinds, starts = np.empty(size, np.int64), np.empty(size, np.uint8), np.empty(size + 1, np.int32)
    count = start = 0
    before: Int = LINE
    kind: Int
    symbol: Int
    while start < size:
        point, stop = points[np.uint64(start)], start + 1
        kind, symbol = np.int64(kinds[point]), np.int64(forms[point])
        is_after_joiner = points[np.uint64(max(start - 1, 0))] == _ZERO_WIDTH_JOINER
        if (_NEEDS_CARE >> kind) & 1 | is_after_joiner:
            after = kinds[points[np.uint64(stop)]] if stop < size else LINE
            is_after_cjk, is_before_cjk = HAN <= before <= KATAKANA, HAN <= after <= KATAKANA
            is_one_space = (point == 0x20 or point == GAP_POINT) and min(before, after) >= HAN
            is_emoji_part = is_after_joiner and before == MARK and kind == MARK
            is_silent = before > LINE and (kind == INVISIBLE or (kind == ATTACHED and before > GAP))
            if is_silent or is_emoji_part or (is_one_space and is_after_cjk != is_before_cjk):
                start = stop
                continue
            if kind >= LETTER:
                stop, is_address = _end_of_run(points, kinds, forms, roles, start)
                symbol, kind = _hash(points, kinds, forms, start, stop)
                if is_address:
                    symbol, kind = 0x20, SPACE
            elif kind == JOINER and is_after_cjk and is_before_cjk:
                symbol, _ = _hash(points, kinds, forms, start, stop)
            elif kind == JOINER:
                kind = MARK
            elif is_one_space and before >= LETTER:
                symbol, kind = GAP_POINT, GAP
            elif kind in (SPACE, INVISIBLE):
                while stop < size and kinds[points[stop]] in (SPACE, INVISIBLE, ATTACHED):
                    stop += 1
                symbol, kind = 0x20, SPACE
        at = np.uint64(count)
        symbols[at], token_kinds[at], starts[at] = symbol, kind, start
        count, start, before = count + 1, stop, kind
    starts[count] = size
    return symbols[:count], token_kinds[:count], starts[: count + 1]


@inner_kernel
def _role(roles: Array, point: Int) -> Int:
    return roles[point] if point < len(roles) else 0


@inner_kernel
def _end_of_run(points: Array, kinds: Array, forms: Array, roles: Array, start: int) -> tuple[int, bool]:
    """Past a word, number or address: GPT-4, C++, don't, 1,000, 12:30, 50%. And whether it is an address."""
    size, at, before, is_address = len(points), start + 1, kinds[points[start]], False
    while at < size:
        point, kind = forms[points[at]], kinds[points[at]]
        after = kinds[points[at + 1]] if at + 1 < size else LINE
        if kind >= LETTER or kind == ATTACHED or (kind == INVISIBLE and after >= LETTER):
            at, before = at + 1, kind if kind >= LETTER else before
            continue
        if _starts_link(points, start, at):
            while at < size and _role(roles, points[at]) & _IN_LINK:
                at += 1
            while _role(roles, points[at - 1]) & _ENDS_SENTENCE:
                at -= 1
            return at, True
        role = _role(roles, point)
        if before == DIGIT and role & _ENDS_NUMBER:
            return at + 1, is_address
        if point == _PLUS and at + 1 < size and forms[points[at + 1]] == point:
            at += 2
            continue
        if after < LETTER:
            is_plus = point == _PLUS and at - start <= _SHORT_RUN and kinds[points[start]] == LETTER
            is_sharp = point == _SHARP and at - start == 1 and before == LETTER
            return at + (is_plus or is_sharp), is_address
        if point == _COMMA and before == DIGIT:  # A comma goes before exactly three digits.
            stop = at + 1
            while stop < min(size, at + 5) and kinds[points[stop]] == DIGIT:
                stop += 1
            joins = stop == at + 4
        else:
            alike = (_JOINS_DIGITS if before == DIGIT else _JOINS_LETTERS) if before == after else 0
            joins = role & (_JOINS_ANY | alike) != 0
        if not joins:
            break
        at, is_address = at + 1, is_address or point == _AT
    return at, is_address


@inner_kernel
def _starts_link(points: Array, start: int, at: int) -> bool:
    """Whether a scheme such as `https` is followed by `://`, or `www` by a dot."""
    if at + 2 >= len(points) or at - start > _LONGEST_SCHEME:
        return False
    if points[at] == _COLON:
        return bool(points[at + 1] == points[at + 2] == _SLASH)
    is_www = at - start == 3 and points[start] == points[start + 1] == points[at - 1] and points[start] | 0x20 == 0x77
    return bool(is_www and points[at] == _DOT)


@inner_kernel
def _hash(points: Array, kinds: Array, forms: Array, start: int, stop: int) -> tuple[Int, Int]:
    """A run's symbol, and its kind: LETTER if it has any letter."""
    digest = np.int64(0)
    kind: Int = np.int64(DIGIT)
    for at in range(start, stop):
        if kinds[points[at]] != INVISIBLE:
            digest = (digest ^ np.int64(forms[points[at]])) * 0x2545F4914F6CDD1D + 0x9E3779B1
            digest ^= (digest >> 32) & 0xFFFFFFFF
            kind = LETTER if kinds[points[at]] == LETTER else kind
    return digest | -(2**63), kind


@kernel
def _run_lines(points: Array, starts: Array, stops: Array, kinds: Array, forms: Array) -> Array:
    size = len(starts)
    for run in range(len(starts)):
        size += stops[run] - starts[run]
    lines, end = np.empty(size, np.uint32), 0
    for run in range(len(starts)):
        for at in range(starts[run], stops[run]):
            lines[end] = forms[points[at]]
            end += kinds[points[at]] > INVISIBLE
        lines[end] = characters.NEW_LINE
        end += 1
    return lines[:end]
