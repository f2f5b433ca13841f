"""Every rule that overrides a fitted model. A pool's column `rules` has a bit for each one that acted on a row."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from chengci.run.kernel import Array

RULES = {
    "glued phrase": "it is known words with a function word at an edge",
    "predicate": "it is a known verb or adjective with what goes with it",
    "free edge": "it is a known word and a character that mostly stands alone",
    "known part": "it is a compound of a known word",
    "same company": "it took the type of the names that have the same neighbours",
    "never marked": "it is one of the commonest words, and the tagger never took it for a person",
}


def rule_bits(acted: Mapping[str, Any]) -> Array:
    """From whether each of some rules acted on each row."""
    return np.bitwise_or.reduce([np.asarray(own, np.uint8) << list(RULES).index(name) for name, own in acted.items()])  # type: ignore[no-any-return]


def rules_named(bits: int) -> list[str]:
    return [f"{name}: {meaning}" for bit, (name, meaning) in enumerate(RULES.items()) if bits >> bit & 1]
