"""Fold simplified and traditional characters into one script."""

import re
from functools import cache
from typing import Any

#: Traditional text goes by way of simplified, so that variants such as 裏 and 裡 fall together too.
_STEPS = {"simplified": ["t2s"], "traditional": ["t2s", "s2tw"]}
_UNENCODABLE = re.compile("([\ud800-\udfff]+)")


def fold_script(text: str, script: str | None) -> str:
    """Each character keeps its position, so what is found in the result can be quoted from the original.

    >>> fold_script("霧隱港的頭髮", "simplified"), fold_script("雾隐港的头发", "traditional")
    ('雾隐港的头发', '霧隱港的頭髮')
    """
    if script is None:
        return text
    pieces = _UNENCODABLE.split(text)
    for step in _STEPS[script]:
        pieces[::2] = map(_converter(step).convert, pieces[::2])
    return "".join(pieces)


@cache
def _converter(step: str) -> Any:
    import opencc

    return opencc.OpenCC(step)
