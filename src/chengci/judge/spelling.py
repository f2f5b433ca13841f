"""What orthography settles, whatever the networks say. They were fitted on Chinese alone."""

import re

import numpy as np

from chengci.encode.characters import HIRAGANA, JOINER, KATAKANA, LETTER
from chengci.measure.candidates import Candidates
from chengci.run.kernel import Array

_NEVER_FIRST = "々ーぁぃぅぇぉっゃゅょんァィゥェォッャュョン"
_POLITE_PREFIXES = "おご"
#: Not one letter, a key or a hash, nor a measure such as 10ml or 5g. 5G and 3D are words.
_LATIN_WORD = re.compile(r"\D.{1,31}|\d[A-Z]")
#: A Latin run has even odds when it is beside an ideograph this often, and in this share of its occurrences.
_USES_IN_CHINESE, _SHARE_IN_CHINESE = 1.5, 0.15


def latin_words(candidates: Candidates) -> tuple[Array, Array]:
    """The Latin runs that could be words, and the odds that each is one: Chinese sentences must use it.

    It is then beside an ideograph, which `of` in `Out of Memory` never is.
    """
    alphabet = candidates.alphabet
    runs = np.flatnonzero((alphabet.kinds == LETTER) & (candidates.count[: len(alphabet)] > 0))
    nodes = runs[np.array([bool(_LATIN_WORD.fullmatch(alphabet.spellings[run])) for run in runs], bool)]
    share = candidates.shares[nodes, :, 0].max(axis=1).astype(np.float32)
    return nodes, share * candidates.count[nodes] / _USES_IN_CHINESE * np.minimum(share / _SHARE_IN_CHINESE, 1) ** 4


def has_dot_at_an_edge(candidates: Candidates, first: Array) -> Array:
    is_joiner = candidates.alphabet.kinds == JOINER
    return np.asarray(is_joiner[first] | is_joiner[candidates.last_unit])


def is_misspelled(candidates: Candidates, first: Array) -> Array:
    """It starts in the middle of a syllable, or glues a Japanese particle to a noun."""
    alphabet, last = candidates.alphabet, candidates.last_unit

    def among(characters: str) -> Array:
        return np.isin(np.arange(len(alphabet)), alphabet.encode_lines([characters]))

    is_bad: Array = among(_NEVER_FIRST)[first]
    if (is_hiragana := alphabet.kinds == HIRAGANA).any():
        is_bad |= (is_hiragana & ~among(_POLITE_PREFIXES))[first] & ~is_hiragana[last]
        is_bad |= (alphabet.kinds == KATAKANA)[first] & is_hiragana[last]
    return is_bad


def loanwords(candidates: Candidates, first: Array) -> Array:
    """The nodes that are whole runs of katakana, and long or common enough for that to be no accident."""
    is_katakana, count = candidates.alphabet.kinds == KATAKANA, candidates.count
    if not is_katakana.any():
        return np.zeros(0, np.int32)
    nodes = np.flatnonzero(is_katakana[first] & (candidates.length > 1))
    nodes = nodes[~candidates.contains(nodes, ~is_katakana & (np.arange(len(is_katakana)) > 0))]
    sides = (
        np.bincount(shorter[nodes], count[nodes], len(count))[nodes]
        for shorter in (candidates.prefix, candidates.suffix)
    )
    is_whole = np.maximum(*sides) < 0.3 * count[nodes]
    return nodes[is_whole & (candidates.length[nodes] + count[nodes] >= 7)].astype(np.int32)
