"""Fold simplified and traditional characters into one script. This is the only use of OpenCC."""

import re
from functools import cache
from typing import Any

import numpy as np
import polars as pl

#: For each script, the conversion of text in the other one, and that which only folds its own variants (裏 and 裡).
_CONVERSIONS = {"simplified": ("tw2s", None), "traditional": ("s2tw", "t2tw")}
_BETWEEN = "\x1f"
_UNENCODABLE = re.compile("([\0\ud800-\udfff]+)")
#: Taiwan writes 看著 for 看着. OpenCC takes the 著 of these words for that particle too.
_NO_PARTICLE = re.compile("(?<=[土原編專譯論])著")
#: What a character says of the text around it. A few that are rare in traditional text, such as 机 and 涂, only hint.
_UNSEEN, _NEITHER, _SIMPLIFIED, _TRADITIONAL, _HINTS_SIMPLIFIED = range(5)
_SIGNS = np.zeros(0x110000, np.uint8)
#: In Big5, the characters from here on are the less common ones.
_RARE_IN_BIG5 = b"\xc9"


def fold_script(text: str, script: str | None, in_doubt: bool = False) -> str:
    """Each character keeps its position, so what is found in the result can be quoted from the original.

    乾, 于 and 范 belong to both scripts. Such a character is converted if the nearest one in its line that belongs to
    one script is of the other. With none in the line, it is converted only `in_doubt`.

    >>> fold_script("霧隱港的頭髮", "simplified"), fold_script("雾隐港的头发", "traditional")
    ('雾隐港的头发', '霧隱港的頭髮')
    >>> fold_script("于謙和范閒", "traditional"), fold_script("李承乾见了乾隆", "simplified")
    ('于謙和范閒', '李承乾见了乾隆')
    """
    if script is None:
        return text
    points, (conversion, own_conversion) = _points(text), _CONVERSIONS[script]
    signs = _signs_of(points)
    own = _converted(text, own_conversion) if own_conversion else text
    others = [_TRADITIONAL] if script == "simplified" else [_SIMPLIFIED, _HINTS_SIMPLIFIED]
    if not in_doubt and not any((signs == sign).any() for sign in others):
        return own
    folded, converted = _points(own).copy(), _points(_converted(text, conversion))
    kept = [found.start() for found in _NO_PARTICLE.finditer(text)]
    changed = np.setdiff1d(np.flatnonzero(converted != folded), kept, assume_unique=True)
    lines = np.cumsum((points == ord("\n")) | (points == ord(_BETWEEN)))
    is_other = np.full(len(changed), in_doubt)
    if script == "traditional":
        is_other |= np.isin(lines[changed], lines[signs == _HINTS_SIMPLIFIED])
    if len(marks := np.flatnonzero((signs == _SIMPLIFIED) | (signs == _TRADITIONAL))):
        sides = marks[(np.searchsorted(marks, changed) + np.array([[-1], [0]])).clip(0, len(marks) - 1)]
        distances = np.where(lines[sides] == lines[changed], abs(sides - changed), len(points))
        nearest = np.where(distances[0] <= distances[1], *sides)
        is_other = np.where(distances.min(axis=0) < len(points), signs[nearest] == others[0], is_other)
    folded[changed[is_other]] = converted[changed[is_other]]
    return str(folded.data, "utf-32-le", "surrogatepass")


def fold_scripts(lines: pl.Series, script: str | None, in_doubt: bool = False) -> pl.Series:
    if script is None:
        return lines
    text = str(lines.str.replace_all(_BETWEEN, "\t", literal=True).str.join(_BETWEEN).item())
    folded = fold_script(text, script, in_doubt)
    return lines if folded == text else pl.Series(lines.name, folded.split(_BETWEEN), pl.String)


@cache
def counterparts() -> tuple[Any, Any]:
    """The code points of traditional characters, and of the simplified one of each."""
    points = np.arange(0x4E00, 0x9FA6, dtype=np.uint32)
    simplified = _points(_converted("\n".join(map(chr, points.tolist())), "tw2s"))[::2]
    return points[points != simplified], simplified[points != simplified]


def _points(text: str) -> Any:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)


def _signs_of(points: Any) -> Any:
    for point in np.unique(points[_SIGNS[points] == _UNSEEN]).tolist():
        _SIGNS[point] = _sign_of(chr(point))
    return _SIGNS[points]


def _sign_of(character: str) -> int:
    """A character shows its script if the other script writes it otherwise, and its standard lacks it."""
    if _converted(character, "t2s") != character:
        return _TRADITIONAL if character == "後" or not character.encode("gb2312", "ignore") else _NEITHER
    if _converted(character, "s2t") == character:
        return _NEITHER
    in_big5 = character.encode("big5", "ignore")
    return _SIMPLIFIED if not in_big5 else _HINTS_SIMPLIFIED if in_big5 >= _RARE_IN_BIG5 else _NEITHER


def _converted(text: str, conversion: str) -> str:
    """Some of OpenCC's converters stop at a NUL, and none takes half of an emoji."""
    pieces = _UNENCODABLE.split(text)
    pieces[::2] = map(_converter(conversion).convert, pieces[::2])
    return "".join(pieces)


@cache
def _converter(conversion: str) -> Any:
    import opencc

    return opencc.OpenCC(conversion)
