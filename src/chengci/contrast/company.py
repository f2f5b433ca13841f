"""How alike the text around two words is.

Headlines often name a story in several ways and never in two at once: 撕咬 and 黑狗 share no post, but both stand
beside 女童. A word's *company* is the characters and pairs of characters around it, weighted by tf-idf.
"""

from dataclasses import dataclass

import numpy as np

from chengci.run.kernel import Array, kernel
from chengci.text import characters
from chengci.text.characters import HAN, NEW_LINE

#: Characters on each side of a word.
_MARGIN = 20
#: A *feature* is the hash of a character or of a pair.
_FEATURES = 2**20
#: What is in one context of 20 says nothing of a story.
_MOST_RATE = 0.05
#: A feature counts for as much as it exceeds its expected count by this many standard deviations.
_DEVIATIONS = 2
#: A context with fewer features is not preferred for being short, so that a bare word is no typical post.
_SHORT = 40


def features_around(text: str, starts: Array, stops: Array) -> tuple[Array, Array]:
    """The distinct features around each span of the text, on its line, and how many each span has."""
    tables = characters.kinds(), characters.caseless_forms(), np.zeros(_FEATURES, np.int32)
    return _features(characters.to_points(text), starts.astype(np.int64), stops.astype(np.int64), *tables)


def background_rates(text: str) -> Array:
    """The share of all contexts that have each feature, from a sample of the posts, one on each line."""
    ends = np.flatnonzero(characters.to_points(text) == NEW_LINE)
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
    #: Two rows with a zero for each feature. The kernels work in them, and leave them as they found them.
    scratch: Array

    @classmethod
    def of(cls, features: Array, rates: Array) -> "Contexts":
        return cls(features, rates, np.zeros((2, _FEATURES), np.int32))

    def similarities(self, spans: Array, firsts: Array) -> Array:
        """The cosine between the companies of each two words. `firsts` cuts the spans into those of each word."""
        products = _similarities(self.features, spans, firsts, self.rates, *self.scratch)
        # A word with next to no company is like no other.
        norms = np.sqrt(products.diagonal().clip(1))
        cosines: Array = (products + products.T) / np.outer(norms, norms)
        np.fill_diagonal(cosines, 1)
        return cosines

    def most_typical(self, spans: Array, candidates: int) -> int:
        """Which of the first contexts has most in common with all the others."""
        return _most_typical(self.features, spans, candidates, self.rates, self.scratch[0])


@kernel
def _features(
    points: Array, starts: Array, stops: Array, kinds: Array, forms: Array, last_span: Array
) -> tuple[Array, Array]:
    features, sizes = np.empty(2 * np.sum(stops - starts + 2 * _MARGIN), np.int32), np.zeros(len(starts), np.int64)
    found = 0
    for span in range(len(starts)):
        at, before = starts[span], np.int64(0)
        while at > max(0, starts[span] - _MARGIN) and points[at - 1] != NEW_LINE:
            at -= 1
        while at < min(len(points), stops[span] + _MARGIN) and points[at] != NEW_LINE:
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
def _similarities(features: Array, spans: Array, firsts: Array, rates: Array, counts: Array, latest: Array) -> Array:
    """An *entry* is a feature of a word. `latest` and `earlier` link the entries of each feature, counted from 1."""
    words, room = len(firsts) - 1, np.sum(spans[:, 1] - spans[:, 0]) + 2
    feature_of, word_of, earlier = np.empty((3, room), np.int32)
    weights, products, end = np.empty(room), np.zeros((words, words)), 1
    for word in range(words):
        start = stop = end
        for span in range(firsts[word], firsts[word + 1]):
            for feature in features[spans[span, 0] : spans[span, 1]]:
                feature_of[stop] = feature
                stop += counts[feature] == 0
                counts[feature] += 1
        for feature in feature_of[start:stop]:
            expected = rates[feature] * (firsts[word + 1] - firsts[word])
            excess = counts[feature] - expected - _DEVIATIONS * np.sqrt(expected)
            counts[feature] = 0
            if excess > 0 and rates[feature] < _MOST_RATE:
                feature_of[end], word_of[end], earlier[end] = feature, word, latest[feature]
                weights[end] = np.sqrt(excess) * np.log(_MOST_RATE / rates[feature])
                other = latest[feature] = end
                while other:
                    products[word, word_of[other]] += weights[end] * weights[other]
                    other = earlier[other]
                end += 1
    for feature in feature_of[1:end]:
        latest[feature] = 0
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
