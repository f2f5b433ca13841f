"""Fold simplified and traditional characters into one script."""

import re
from functools import cache
from typing import Any

import polars as pl

#: Traditional text goes by way of simplified, so that variants such as 裏 and 裡 fall together too.
_STEPS = {"simplified": ["t2s"], "traditional": ["t2s", "s2tw"]}
_CONTEXT = 20
_BETWEEN = "\x1f"
_UNENCODABLE = re.compile("([\ud800-\udfff]+)")


def fold_script(text: str, script: str | None) -> str:
    """Each character keeps its position, so what is found in the result can be quoted from the original.

    >>> fold_script("霧隱港的頭髮", "simplified"), fold_script("雾隐港的头发", "traditional")
    ('雾隐港的头发', '霧隱港的頭髮')
    """
    if script is None:
        return text
    text = text.replace("\0", "\t")  # Some of OpenCC's converters stop at a NUL.
    pieces = _UNENCODABLE.split(text)
    for step in _STEPS[script]:
        pieces[::2] = map(_converter(step).convert, pieces[::2])
    folded = "".join(pieces)
    return (
        re.sub("(?<![原编专译论])著", lambda found: _particle(text, folded, found.start()), folded)
        if script == "simplified"
        else folded
    )


def fold_scripts(lines: pl.Series, script: str | None) -> pl.Series:
    if script is None:
        return lines
    text = _BETWEEN.join(lines.str.replace_all(_BETWEEN, "\t", literal=True).to_list())
    return pl.Series(lines.name, fold_script(text, script).split(_BETWEEN)[: len(lines)], pl.String)


def _particle(text: str, folded: str, at: int) -> str:
    """Taiwan writes 看著 for 看着. Its rules would harm simplified text, so they apply only amid traditional."""
    around = slice(max(0, at - _CONTEXT), at + _CONTEXT)
    if text[around] == folded[around] or _UNENCODABLE.search(text[around]):
        return "著"
    return str(_converter("tw2s").convert(text[around])[at - around.start])


@cache
def _converter(step: str) -> Any:
    import opencc

    return opencc.OpenCC(step)
