"""What kind of character each code point is, and which ones count as the same."""

import unicodedata
from functools import cache

import numpy as np
import regex

from chengci.run.kernel import Array

CODE_POINTS = 0x110000

# The order matters: kernels test ranges of kinds. GAP is one space between two Latin runs, as in Spring Boot.
LINE, SPACE, GAP, INVISIBLE, MARK, ATTACHED, FOREIGN, JOINER, HAN, HIRAGANA, KATAKANA, LETTER, DIGIT = range(13)

#: For kernels, in which `ord` would be slow to compile.
NEW_LINE, BLANK = b"\n "
JOINERS = "·‧・•"
NUMERALS = "〇零一二三四五六七八九十百千万萬亿億"
#: The micro sign and the final sigma.
ONE_LETTER_TWO_FORMS = {"µ": "μ", "ς": "σ"}
_LETTER_FORMS = str.maketrans(ONE_LETTER_TWO_FORMS)

# A later pattern overrides an earlier one.
_PATTERNS = {
    # Letters of other scripts are marks to discovery, but segmentation keeps their words whole.
    FOREIGN: r"\p{L}",
    # Accents, variation selectors and skin tones belong to the character before them.
    ATTACHED: r"[\p{M}\p{Emoji_Modifier}]",
    # U+FFFD stands for damaged bytes.
    SPACE: r"[\s\p{Cc}\p{Cs}\ufffd]",
    # Zero-width spaces, soft hyphens, byte order marks and direction marks.
    INVISIBLE: r"\p{Cf}",
    LINE: r"\n",
    JOINER: f"[{JOINERS}]",
    HAN: r"\p{Script=Han}",
    HIRAGANA: r"\p{Script=Hiragana}",
    KATAKANA: r"[\p{Script=Katakana}ーｰﾞﾟ]",
    LETTER: r"[[[\p{Script=Latin}\p{Script=Greek}]&&\p{L}]µⅠ-ⅿ]",
    DIGIT: "[0-9０-９]",
}

_FULL_WIDTH = [*range(ord("０"), ord("９") + 1), *range(ord("Ａ"), ord("Ｚ") + 1), *range(ord("ａ"), ord("ｚ") + 1)]
_FULL_WIDTH_SIGNS = "＋－．／＃％＆＿"
#: Kangxi radicals and compatibility ideographs, which Unicode normalises.
_DOUBLES = [*range(0x2F00, 0x2FD6), *range(0xF900, 0xFADA), *range(0x2F800, 0x2FA1E)]
#: The radicals that it does not normalise, though fonts draw them as these ideographs and PDFs then spell with them.
_RADICALS = str.maketrans(
    "⺟⺠⻁⻄⻅⻆⻉⻋⻑⻓⻔⻘⻙⻚⻛⻜⻝⻢⻣⻤⻥⻦⻧⻨⻩⻪⻫⻬⻭⻮⻯⻰⻲⻳",
    "母民虎西见角贝车長长门青韦页风飞食马骨鬼鱼鸟卤麦黄黾斉齐歯齿竜龙亀龟",
)


def to_points(text: str) -> Array:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)


def from_points(points: Array) -> str:
    return str(points.data, "utf-32-le", "surrogatepass")


@cache
def kinds() -> Array:
    """The kind of every code point. The planes after the fourth hold no letters."""
    table = np.full(CODE_POINTS, MARK, np.uint8)
    everything = from_points(np.arange(0x40000, dtype=np.uint32))
    for kind, pattern in _PATTERNS.items():
        for run in regex.finditer(f"(?V1){pattern}+", everything, endpos=None if kind == HAN else 0x20000):
            table[run.start() : run.end()] = kind
    table[0xE0000:0xE01F0] = ATTACHED  # Tags, and the selectors of an ideograph's variants.
    return table


@cache
def plain_forms(mixed: bool) -> Array:
    """The code point that each one is written as. The classic method changes only the width of letters and digits."""
    table = np.arange(CODE_POINTS, dtype=np.uint32)
    table[_FULL_WIDTH] -= 0xFEE0
    if mixed:
        table[to_points(_FULL_WIDTH_SIGNS)] -= 0xFEE0
        table[_DOUBLES] = to_points(unicodedata.normalize("NFKC", "".join(map(chr, _DOUBLES))))
        table[list(_RADICALS)] = list(_RADICALS.values())
    return table


@cache
def caseless_forms() -> Array:
    """The code point that each one counts as in the default method: its plain form, in lower case."""
    table = plain_forms(True).copy()
    letters = np.flatnonzero(kinds() == LETTER)
    table[letters] = [ord(fold_case(chr(point))[0]) for point in table[letters].tolist()]
    return table


def fold_case(text: str) -> str:
    """
    >>> fold_case("B站") == fold_case("b站"), fold_case("µm") == fold_case("μM")
    (True, True)
    """
    return text.lower().translate(_LETTER_FORMS)
