"""How alike the text around two words is.

Headlines often name a story in several ways and never in two at once: 撕咬 and 黑狗 share no post, but both stand
beside 女童. A word's *company* is the characters and pairs of characters around it, weighted by tf-idf.
"""

from dataclasses import dataclass

import numpy as np

from chengci.encode import characters
from chengci.encode.characters import HAN
from chengci.run.kernel import Array, kernel

#: Characters on each side of a word.
_MARGIN = 20
#: A *feature* is the hash of a character or of a pair.
_FEATURES = 2**20
#: What is in one context of e^3, or 20, says nothing of a story.
_LEAST_IDF = 3
#: A feature counts for as much as it exceeds its expected count by this many standard deviations.
_DEVIATIONS = 2
#: A context with fewer features is not preferred for being short, so that a bare word is no typical post.
_SHORT = 40
_LINE_END = ord("\n")


def features_around(text: str, starts: Array, stops: Array) -> tuple[Array, Array]:
    """The distinct features around each span of the text, on its line, and how many each span has."""
    tables = characters.kinds(), characters.caseless_forms(), np.zeros(_FEATURES, np.int32)
    return _features(characters.to_points(text), starts.astype(np.int64), stops.astype(np.int64), *tables)


def background_rates(text: str) -> Array:
    """The share of all contexts that have each feature, from a sample of the posts, one on each line."""
    ends = np.flatnonzero(characters.to_points(text) == _LINE_END)
    starts = np.concatenate([[0], ends[:-1] + 1])
    line = np.repeat(np.arange(len(ends)), -((starts - ends) // (2 * _MARGIN)))
    piece = np.arange(len(line)) - np.searchsorted(line, line)
    middles = np.minimum(starts[line] + (2 * piece + 1) * _MARGIN, ends[line])
    features, _ = features_around(text, middles, middles)
    return (np.bincount(features, minlength=_FEATURES) + 1) / (len(middles) + 1)


@dataclass(frozen=True)
class Contexts:
    """A context is a span of `features`."""

    features: Array
    rates: Array
    #: A zero for each feature. The kernels count in it, and leave it as they found it.
    scratch: Array

    @classmethod
    def of(cls, features: Array, rates: Array) -> "Contexts":
        return cls(features, rates, np.zeros(_FEATURES))

    def similarities(self, spans: Array, firsts: Array) -> Array:
        """The cosine between the companies of each two words. `firsts` cuts the spans into those of each word."""
        return _similarities(self.features, spans, firsts, self.rates, self.scratch)

    def most_typical(self, spans: Array, candidates: int) -> int:
        """Which of the first contexts has most in common with all the others."""
        return _most_typical(self.features, spans, candidates, self.rates, self.scratch)


@kernel
def _features(
    points: Array, starts: Array, stops: Array, kinds: Array, forms: Array, last_span: Array
) -> tuple[Array, Array]:
    features, sizes = np.empty(2 * np.sum(stops - starts + 2 * _MARGIN), np.int32), np.zeros(len(starts), np.int64)
    found = 0
    for span in range(len(starts)):
        at, before = starts[span], np.int64(0)
        while at > max(0, starts[span] - _MARGIN) and points[at - 1] != _LINE_END:
            at -= 1
        while at < min(len(points), stops[span] + _MARGIN) and points[at] != _LINE_END:
            point = np.int64(forms[points[at]]) if kinds[points[at]] >= HAN else np.int64(0)
            for first in (0, before):
                feature = ((first * 0x9E3779B1 + point) * 0x2545F4914F6CDD1D >> 32) % _FEATURES
                if point and last_span[feature] != span + 1:
                    features[found], last_span[feature] = feature, span + 1
                    found += 1
                    sizes[span] += 1
            at, before = at + 1, point
    return features[:found], sizes


@kernel
def _similarities(features: Array, spans: Array, firsts: Array, rates: Array, scratch: Array) -> Array:
    words, room = len(firsts) - 1, np.sum(spans[:, 1] - spans[:, 0])
    entries, weights, starts = np.empty(room + 1, np.int32), np.empty(room), np.zeros(words + 1, np.int64)
    products, norms, end = np.zeros((words, words)), np.zeros(words), 0
    for word in range(words):
        for span in range(firsts[word], firsts[word + 1]):
            for feature in features[spans[span, 0] : spans[span, 1]]:
                entries[end] = feature
                end += scratch[feature] == 0
                scratch[feature] += 1
        starts[word + 1] = end
        for entry in range(starts[word], end):
            rate = rates[entries[entry]]
            expected = rate * (firsts[word + 1] - firsts[word])
            excess = scratch[entries[entry]] - expected - _DEVIATIONS * np.sqrt(expected)
            weights[entry] = scratch[entries[entry]] = np.sqrt(max(excess, 0)) * max(-np.log(rate) - _LEAST_IDF, 0)
            norms[word] += weights[entry] ** 2
        norms[word] = np.sqrt(max(norms[word], 1))
        for other in range(word):
            product = 0.0
            for entry in range(starts[other], starts[other + 1]):
                product += weights[entry] * scratch[entries[entry]]
            products[word, other] = products[other, word] = product / (norms[word] * norms[other])
        for entry in range(starts[word], end):
            scratch[entries[entry]] = 0
    return products


@kernel
def _most_typical(features: Array, spans: Array, candidates: int, rates: Array, scratch: Array) -> int:
    for span in range(len(spans)):
        for feature in features[spans[span, 0] : spans[span, 1]]:
            scratch[feature] += 1
    best, best_score = 0, -1.0
    for span in range(candidates):
        common = 0.0
        for feature in features[spans[span, 0] : spans[span, 1]]:
            # Its own use counts a little, so that of two posts with as much in common the fuller one wins.
            common += (scratch[feature] - 0.9) * -np.log(rates[feature])
        score = common / np.sqrt(max(spans[span, 1] - spans[span, 0], _SHORT))
        if score > best_score:
            best, best_score = span, score
    for span in range(len(spans)):
        for feature in features[spans[span, 0] : spans[span, 1]]:
            scratch[feature] = 0
    return best
