"""Which of one period's hot words tell the same story.

Words are joined where they are used in the same posts, as in MABED (Guille and Favre 2015), or keep the same company.
Two words that never meet, though both are used with some general word, are *strangers* and stay apart.
"""

from dataclasses import dataclass
from difflib import SequenceMatcher

import numpy as np

from chengci.run.kernel import Array

#: Either is enough to join two words: so like a company, or this share of one's posts, beyond chance, with the other.
ALIKE, TOGETHER = 0.06, 0.5
#: Two words never meet if each has this many posts in the period, and under this share of its posts has the other.
STRANGER_POSTS, STRANGER_SHARE = 5, 0.03
#: A word is much used with another in this share of its posts. So much more specific a word holds a story together.
MUCH_USED, ANCHOR_SPECIFICITY = 0.3, 1.25


@dataclass(frozen=True)
class Bursts:
    """A period's hot words, strongest first. In the square arrays, a row is about the posts of that word."""

    words: list[str]
    #: Posts in the period.
    count: Array
    #: High for a word that is seldom used outside the period.
    specificity: Array
    #: The share of a word's posts in the period that have each other word, beyond chance.
    together: Array
    #: The same for its posts in and around the period.
    ever_together: Array
    #: The cosine of their companies.
    alike: Array


@dataclass(frozen=True)
class Story:
    #: Indices of bursts, strongest first.
    words: list[int]
    #: Those that no other story uses much. The story's posts are the posts of these.
    own: list[int]


def find_stories(bursts: Bursts) -> list[Story]:
    strangers = _strangers(bursts)
    ties = np.maximum(bursts.alike / ALIKE, np.maximum(bursts.together, bursts.together.T) / TOGETHER)
    stories = []
    for words in _clusters(ties, strangers):
        is_rival = strangers[words].any(axis=0)
        is_shared = bursts.together[is_rival] >= MUCH_USED
        own = [word for word in words if not is_shared[:, word].any()]
        stories.append(Story(words, own or words))
    return stories


def _strangers(bursts: Bursts) -> Array:
    """Pairs of words that never meet, and are both much used with some general word but with no specific one."""
    is_large = bursts.count >= STRANGER_POSTS
    never_meet = np.outer(is_large, is_large) & (
        np.maximum(bursts.ever_together, bursts.ever_together.T) < STRANGER_SHARE
    )
    share_word, share_anchor = np.zeros_like(never_meet), np.zeros_like(never_meet)
    for third, specificity in enumerate(bursts.specificity):
        is_with = bursts.together[:, third] >= MUCH_USED
        is_vaguer = is_with & (ANCHOR_SPECIFICITY * bursts.specificity < specificity)
        share_word |= np.outer(is_with, is_with)
        share_anchor |= np.outer(is_with, is_vaguer)
    strangers: Array = never_meet & share_word & ~share_anchor & ~share_anchor.T
    for one, other in np.argwhere(strangers):  # Two spellings of a name never meet either: 核污水 and 核污染水.
        strangers[one, other] = SequenceMatcher(None, bursts.words[one], bursts.words[other]).ratio() <= 0.5
    return strangers & strangers.T


def _clusters(ties: Array, strangers: Array) -> list[list[int]]:
    """Join the closest two clusters while their tie is 1 or more.

    That tie is halfway between their strongest and their mean tie. The strongest alone would chain stories together,
    and the mean alone would split a large story into its sides.
    """
    members = [[word] for word in range(len(ties))]
    strongest, total, sizes = ties.copy(), ties.copy(), np.ones(len(ties))
    is_barred = strangers | np.eye(len(ties), dtype=bool)
    while True:
        tie = np.where(is_barred, 0, (strongest + total / np.outer(sizes, sizes)) / 2)
        kept, gone = sorted(divmod(int(tie.argmax()), len(ties)))
        if tie[kept, gone] < 1:
            return [sorted(cluster) for cluster in members if cluster]
        for table, join in ((strongest, np.maximum), (total, np.add), (is_barred, np.logical_or)):
            table[kept] = table[:, kept] = join(table[kept], table[gone])
        is_barred[gone] = is_barred[:, gone] = True
        sizes[kept] += sizes[gone]
        members[kept], members[gone] = members[kept] + members[gone], []
