"""How alike the text around two words is.

Headlines often name a story in several ways and never in two at once: 撕咬 and 黑狗 share no post, but both stand
beside 女童. A word's *company* is the characters and pairs of characters around it, weighted by tf-idf.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from chengci.encode import characters
from chengci.run.kernel import Array, kernel

#: Characters on each side of a word.
MARGIN = 20
_FEATURES = 2**20
#: What is in one context of e^3, or 20, says nothing of a story.
_LEAST_IDF = 3
#: A feature counts for as much as it exceeds its expected count by this many standard deviations.
_DEVIATIONS = 2


@dataclass(frozen=True)
class Background:
    """The share of all contexts that have each feature."""

    rate: Array

    @classmethod
    def of(cls, text: str) -> "Background":
        """From a sample of the posts, one on each line."""
        width = 2 * MARGIN
        pieces = [line[at : at + width] for line in text.split("\n") for at in range(0, len(line), width)]
        _, features = _features_of(pieces)
        return cls((np.bincount(features, minlength=_FEATURES) + 1) / (len(pieces) + 1))

    def similarities(self, contexts: Sequence[str], word_of_context: Array) -> Array:
        """The cosine between the companies of each two words. The words are numbered from 0."""
        sizes = np.bincount(word_of_context)
        context, feature = _features_of(contexts)
        keys, counts = np.unique(feature * len(sizes) + word_of_context[context], return_counts=True)
        feature, word = np.divmod(keys, len(sizes))
        expected = self.rate[feature] * sizes[word]
        weight = np.sqrt((counts - expected - _DEVIATIONS * np.sqrt(expected)).clip(0))
        weight *= (-np.log(self.rate[feature]) - _LEAST_IDF).clip(0)
        norms = np.sqrt(np.bincount(word, weight**2, len(sizes))).clip(1)
        return _products(feature, word, weight / norms[word], len(sizes))


def _features_of(contexts: Sequence[str]) -> tuple[Array, Array]:
    points = characters.to_points("\n".join(contexts))
    is_unit = characters.kinds()[points] >= characters.HAN
    return _features(characters.caseless_forms()[points], is_unit, np.zeros(_FEATURES, np.int32))


@kernel
def _features(points: Array, is_unit: Array, last_line: Array) -> tuple[Array, Array]:
    """The line and hash of each character and each pair, once in a line."""
    lines, features = np.empty(2 * len(points), np.int64), np.empty(2 * len(points), np.int64)
    found = line = 0
    for at in range(len(points)):
        line += points[at] == ord("\n")
        for before in (0, np.int64(points[at - 1]) if at and is_unit[at - 1] else 0):
            feature = ((before * 0x9E3779B1 + points[at]) * 0x2545F4914F6CDD1D >> 32) % _FEATURES
            if is_unit[at] and last_line[feature] != line + 1:
                lines[found], features[found], last_line[feature] = line, feature, line + 1
                found += 1
    return lines[:found], features[:found]


@kernel
def _products(feature: Array, word: Array, weight: Array, word_count: int) -> Array:
    """The dot products of sparse vectors, whose entries come in order of feature."""
    products = np.zeros((word_count, word_count))
    for entry in range(len(feature)):
        other = entry + 1
        while weight[entry] and other < len(feature) and feature[other] == feature[entry]:
            products[word[entry], word[other]] += weight[entry] * weight[other]
            products[word[other], word[entry]] += weight[entry] * weight[other]
            other += 1
    return products
