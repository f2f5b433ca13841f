"""What kind of character each code point is."""

from functools import cache

import numpy as np
import regex

from chengci.run.kernel import Array

CODE_POINTS = 0x110000
# The order matters: kernels test ranges of kinds.
LINE, SPACE, MARK, ATTACHED, FOREIGN, JOINER, HAN, HIRAGANA, KATAKANA, LETTER, DIGIT = range(11)

JOINERS = "·‧・•"
# A later pattern overrides an earlier one.
_PATTERNS = {
    # Letters of other scripts are marks to discovery, but segmentation keeps their words whole.
    FOREIGN: r"\p{L}",
    # Accents, variation selectors and skin tones belong to the character before them.
    ATTACHED: r"[\p{M}\p{Emoji_Modifier}]",
    # U+FFFD stands for damaged bytes, and Cf holds zero-width spaces and byte order marks.
    SPACE: r"[\s\p{Cc}\p{Cf}\p{Cs}\ufffd]",
    LINE: r"\n",
    JOINER: f"[{JOINERS}]",
    HAN: r"\p{Script=Han}",
    HIRAGANA: r"\p{Script=Hiragana}",
    KATAKANA: r"[\p{Script=Katakana}ーｰﾞﾟ]",
    LETTER: r"[\p{Script=Latin}&&\p{L}]",
    DIGIT: "[0-9０-９]",
}
_FULL_WIDTH = [*range(ord("０"), ord("９") + 1), *range(ord("Ａ"), ord("Ｚ") + 1), *range(ord("ａ"), ord("ｚ") + 1)]
#: For `str.translate`: full-width letters and digits become ASCII.
HALF_WIDTH = {point: point - 0xFEE0 for point in _FULL_WIDTH}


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
    return table


@cache
def folded() -> Array:
    """The code point that each one counts as."""
    table = np.arange(CODE_POINTS, dtype=np.uint32)
    table[list(HALF_WIDTH)] = list(HALF_WIDTH.values())
    return table
