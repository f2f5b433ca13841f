"""Longer terms take the occurrences that they cover. 人民法院 keeps many beside 最高人民法院, and 红斑狼 keeps none."""

import numpy as np

from chengci.models.terms.strings import Strings
from chengci.run.kernel import Array, kernel

#: A longer term takes none of its occurrences from a string at the first confidence, and all at the second.
_TAKES_NONE, _TAKES_ALL = 0.3, 0.7
#: From this one on a term is listed, since doubtful rows come last and do little harm. It then takes all from a
#: string that is still more doubtful.
TERM_CONFIDENCE = 0.25

#: A relative holds the string or lies inside it. It differs by a token or two, or by more. The side matters: beside a
#: frequent 黛玉, a rare 林黛玉 is a name and a rare 黛玉笑 is not.
RELATIVES = ("longer_at_start", "longer_at_end", "much_longer", "shorter_at_start", "shorter_at_end", "much_shorter")
#: Of the best such relative: the tagger's votes, alone, by occurrence and beside the string's own, and its spelling.
OF_RELATIVES = ("best_mention", "vote_rate", "share_of_votes", "likeness")


def relatives(strings: Strings, likeness: Array) -> Array:
    """By row, RELATIVES and OF_RELATIVES. Where the tagger mistook an edge, the right string has more votes."""
    votes, table = strings.votes.sum(axis=1), np.zeros((len(strings), len(RELATIVES), len(OF_RELATIVES)), np.float32)
    rates = votes / (strings.counts * strings.tagged_share + 0.5)
    kinds = np.where(strings.lengths[strings.outer] - strings.lengths[strings.inner] > 2, 2, strings.is_opening)
    _compare(table, strings.outer, strings.inner, kinds, np.stack([strings.best, rates, votes, likeness], axis=1))
    return table


@kernel
def _compare(table: Array, outer: Array, inner: Array, kinds: Array, figures: Array) -> None:
    for pair in range(len(outer)):
        for kind, row, other in ((kinds[pair], inner[pair], outer[pair]), (kinds[pair] + 3, outer[pair], inner[pair])):
            for column in range(4):
                value = figures[other, column] / (figures[other, 2] + figures[row, 2] + 0.2 if column == 2 else 1)
                table[row, kind, column] = max(table[row, kind, column], value)


def uses_alone(strings: Strings, confidence: Array, trust: Array) -> Array:
    """By row, the expected number of its uses that lie in no longer term. `trust` is a factor on its confidence."""
    claims = ((confidence - _TAKES_NONE) / (_TAKES_ALL - _TAKES_NONE)).clip(0, 1)
    claims, of_outer = claims[strings.outer], (confidence * trust)[strings.outer]
    claims[(of_outer >= TERM_CONFIDENCE) & (of_outer > (confidence * trust)[strings.inner])] = 1
    pairs = np.flatnonzero(claims)
    pairs = pairs[np.argsort(-strings.lengths[strings.outer[pairs]], kind="stable")]
    left = strings.counts.astype(np.float64)
    _take(left, strings.uses, strings.outer[pairs], strings.inner[pairs], claims[pairs])
    return np.asarray(np.minimum(left.clip(0), strings.uses))


@kernel
def _take(left: Array, uses: Array, outer: Array, inner: Array, claims: Array) -> None:
    """Longest first, so that a term takes only what longer ones have left to it."""
    for pair in range(len(outer)):
        row = outer[pair]
        left[inner[pair]] -= min(max(left[row], 0), uses[row]) * claims[pair]
